//! Paths as they are kept in books that may be moved to another folder, or another system.

use std::path::{Component, Path, PathBuf};

use crate::words::fold;

/// The folder that a file is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A path from a folder, as a player would write it: without `./`, and with this system's slashes.
pub fn within(folder: &Path, path: &str) -> PathBuf {
    let path: PathBuf = folder.join(path).components().filter(|step| *step != Component::CurDir).collect();
    if path.as_os_str().is_empty() { PathBuf::from(".") } else { path }
}

/// A name as part of a file's: `St. Mary's Ford` gives `st-marys-ford`.
pub fn slug(name: &str) -> String {
    let words: Vec<String> = name.split([' ', '-', '_', '/']).map(fold).filter(|word| !word.is_empty()).collect();
    let slug: String = words.join("-").chars().take(40).collect();
    if slug.is_empty() { "battle".to_owned() } else { slug }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether the name is a workbook's, and not that of a lock file or other litter that a program leaves beside one.
pub fn is_workbook(path: &Path) -> bool {
    matches!(extension(path).as_str(), "xlsx" | "xlsm") && !is_litter(path)
}

/// The workbooks in a folder, in order and without their backups.
pub fn workbooks_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut found: Vec<_> = entries.map(|entry| within(folder, &entry.file_name().to_string_lossy())).collect();
    found.retain(|path| is_workbook(path) && !is_backup(path) && path.is_file());
    found.sort();
    found
}

pub fn is_litter(path: &Path) -> bool {
    ["~$", ".~lock.", "._"].iter().any(|start| file_name(path).starts_with(start))
}

/// The whole path, with links followed as far as it exists.
pub fn whole(path: &Path) -> PathBuf {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    path.canonicalize().unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(_), Some(name)) => whole(folder_of(path)).join(name),
        _ => path.to_owned(),
    })
}

/// The way from a folder to a path, with forward slashes. On another drive it is the whole path.
pub fn relative(folder: &Path, path: &Path) -> String {
    let (folder, path) = (whole(folder), whole(path));
    let shared = folder.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.to_string_lossy().into_owned();
    }
    let steps = folder.components().skip(shared).map(|_| Component::ParentDir).chain(path.components().skip(shared));
    steps.map(|step| step.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The number in a name such as `hemlock.turn-07` or `hemlock.turn-07-2`, with the number of the copy, and the
/// name without them.
pub fn numbered<'s>(stem: &'s str, label: &str) -> Option<(&'s str, [u32; 2])> {
    let (name, numbers) = stem.rsplit_once(&format!(".{label}-"))?;
    let (number, copy) = numbers.split_once('-').unwrap_or((numbers, "1"));
    Some((name, [number.parse().ok()?, copy.parse().ok()?]))
}

/// `hemlock.backup.xlsx` or `hemlock.backup-2.xlsx`.
pub fn is_backup(path: &Path) -> bool {
    stem(path).ends_with(".backup") || numbered(&stem(path), "backup").is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_between_folders_is_found_before_they_exist() {
        let top = tempfile::tempdir().unwrap();
        assert_eq!(relative(&top.path().join("out/1"), &top.path().join("fields/a.xlsx")), "../../fields/a.xlsx");
        assert_eq!(relative(top.path(), top.path()), "");
    }
}
