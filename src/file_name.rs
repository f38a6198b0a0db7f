//! The name of a file, with any folders before it. Here names are only taken apart and put together: what they stand
//! for, on a disk or in a browser's memory, is known to a `Store` alone.

use std::fmt;
use std::path::{Component, Path, PathBuf};

/// What a default output's name has before the count of turns, or of battles: `hemlock.turn-07.xlsx`.
pub const TURN: &str = "turn";
pub const BATTLE: &str = "battle";

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileName(PathBuf);

impl FileName {
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The folder that it is in.
    pub fn folder(&self) -> Self {
        self.0.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new(".")).into()
    }

    pub fn join(&self, name: &str) -> Self {
        Self(self.0.join(name))
    }

    /// As [`FileName::join`], and as a player would write it: without `./`, and with this system's slashes.
    pub fn within(&self, name: &str) -> Self {
        let path: PathBuf = self.0.join(name).components().filter(|step| *step != Component::CurDir).collect();
        if path.as_os_str().is_empty() { ".".into() } else { Self(path) }
    }

    /// Another name in the same folder.
    pub fn beside(&self, name: &str) -> Self {
        Self(self.0.with_file_name(name))
    }

    /// The name without its folders.
    pub fn last(&self) -> String {
        self.0.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn stem(&self) -> String {
        self.0.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        self.0.extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// The extension of a workbook that is saved from this one, or from this template.
    pub fn workbook_extension(&self) -> &'static str {
        if matches!(self.extension().as_str(), "xlsm" | "xltm") { "xlsm" } else { "xlsx" }
    }

    /// With another stem. A name that has no extension gets `.xlsx`.
    pub fn with_stem(&self, stem: &str) -> Self {
        let extension = self.0.extension().unwrap_or("xlsx".as_ref());
        self.beside(&format!("{stem}.{}", extension.to_string_lossy()))
    }

    /// This name, then `name-2.ext`, `name-3.ext` and so on.
    pub fn and_copies(&self) -> impl Iterator<Item = Self> {
        let copies = (2_u64..).map(|copy| self.with_stem(&format!("{}-{copy}", self.stem())));
        std::iter::once(self.clone()).chain(copies)
    }

    /// The stem of `hemlock.turn-07` or `hemlock.turn-07-2` without its label, then its number and that of the copy.
    pub fn numbered(&self, label: &str) -> Option<(String, [u32; 2])> {
        let stem = self.stem();
        let (name, numbers) = stem.rsplit_once(&format!(".{label}-"))?;
        let (number, copy) = numbers.split_once('-').unwrap_or((numbers, "1"));
        Some((name.to_owned(), [number.parse().ok()?, copy.parse().ok()?]))
    }

    /// The stem without the count that an earlier run put in it.
    pub fn plain_stem(&self, label: &str) -> String {
        match self.numbered(label) {
            Some((name, _)) => name,
            None => self.stem(),
        }
    }

    /// With this count in place of any earlier one.
    pub fn labelled(&self, label: &str, count: usize) -> Self {
        self.with_stem(&format!("{}.{label}-{count:02}", self.plain_stem(label)))
    }

    /// Whether it is a workbook's, and not that of a backup, or of litter that a program leaves beside one.
    pub fn is_workbook(&self) -> bool {
        let is_backup = self.stem().ends_with(".backup") || self.numbered("backup").is_some();
        matches!(self.extension().as_str(), "xlsx" | "xlsm") && !self.is_litter() && !is_backup
    }

    pub fn is_litter(&self) -> bool {
        ["~$", ".~lock.", "._"].iter().any(|start| self.last().starts_with(start))
    }

    /// The way from this folder to a file, with forward slashes. Both are whole names. On another drive it is the
    /// file's own.
    pub fn way_to(&self, file: &Self) -> String {
        let from = self.0.components();
        let to = file.0.components();
        let shared = from.clone().zip(to.clone()).take_while(|(a, b)| a == b).count();
        if shared == 0 {
            return file.to_string();
        }
        let steps = from.skip(shared).map(|_| Component::ParentDir).chain(to.skip(shared));
        steps.map(|step| step.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
    }
}

impl<P: Into<PathBuf>> From<P> for FileName {
    fn from(path: P) -> Self {
        Self(path.into())
    }
}

impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display().fmt(f)
    }
}

impl serde::Serialize for FileName {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_default_name_gives_the_turn_once() {
        let name = |input| FileName::from(input).labelled(TURN, 9).0;
        assert_eq!(name("a/hemlock.xlsx"), Path::new("a/hemlock.turn-09.xlsx"));
        assert_eq!(name("hemlock.turn-07-2.xlsm"), Path::new("hemlock.turn-09.xlsm"));
        assert_eq!(name("st. mary.turn-about.xlsx"), Path::new("st. mary.turn-about.turn-09.xlsx"));
    }
}
