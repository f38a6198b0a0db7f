//! Where a changed workbook goes, by the rule that the input is never changed unless the player says so.

use std::path::{Path, PathBuf};

use crate::problem::Error;
use crate::xlsx::{self, Overwrite};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// A free name beside the input.
    Beside,
    File {
        path: PathBuf,
        force: bool,
    },
    /// Over the input, with a backup.
    InPlace,
}

/// A workbook that has been written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Saved {
    pub path: PathBuf,
    pub backup: Option<PathBuf>,
}

impl Destination {
    /// The file to write, checked as far as can be without writing. A default name has `label` before its
    /// extension, in place of an earlier `turn-07`.
    pub fn settle(&self, input: &Path, label: &str) -> Result<(PathBuf, Overwrite), Error> {
        let (path, overwrite) = match self {
            Self::Beside => (xlsx::free_name(&labelled(input, label)), Overwrite::Never),
            Self::InPlace => (input.to_owned(), Overwrite::KeepBackup),
            Self::File { path, force } => {
                check_name(input, path).map_err(|why| Error::new(format!("cannot write {}: {why}", path.display())))?;
                (path.clone(), if *force { Overwrite::Replace } else { Overwrite::Never })
            }
        };
        xlsx::check_save(&path, overwrite)?;
        Ok((path, overwrite))
    }

    pub fn save(&self, input: &Path, label: &str, bytes: &[u8]) -> Result<Saved, Error> {
        let (path, overwrite) = self.settle(input, label)?;
        Ok(Saved { backup: xlsx::save(&path, bytes, overwrite)?, path })
    }
}

fn check_name(input: &Path, output: &Path) -> Result<(), String> {
    if input.canonicalize().is_ok_and(|input| output.canonicalize().is_ok_and(|output| input == output)) {
        return Err("it is the input. Choose another name, or use --in-place, which keeps a backup".to_owned());
    }
    // Excel refuses a workbook whose content does not match its extension.
    let extension = |path: &Path| path.extension().map(|it| it.to_string_lossy().to_lowercase());
    let wanted = extension(input).filter(|it| it == "xlsm").unwrap_or_else(|| "xlsx".to_owned());
    if extension(output).as_ref() == Some(&wanted) || output.is_dir() {
        return Ok(());
    }
    Err(format!("Excel would not open it under that name. Give a name that ends in .{wanted}"))
}

/// A file's name without its extension, or the turn that an earlier run put in it.
pub fn plain_stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_turn = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit() || b == b'-');
    stem.rsplit_once(".turn-").filter(|(_, turn)| is_turn(turn)).map_or(&*stem, |(name, _)| name).to_owned()
}

fn labelled(input: &Path, label: &str) -> PathBuf {
    let extension = input.extension().map_or("xlsx".into(), |it| it.to_string_lossy());
    input.with_file_name(format!("{}.{label}.{extension}", plain_stem(input)))
}

impl From<xlsx::SaveError> for Error {
    fn from(error: xlsx::SaveError) -> Self {
        Self::new(format!("{error}."))
    }
}

impl From<xlsx::Error> for Error {
    fn from(error: xlsx::Error) -> Self {
        Self::new(format!("{error}."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_default_name_gives_the_turn_once() {
        let name = |input| labelled(Path::new(input), "turn-09");
        assert_eq!(name("a/hemlock.xlsx"), Path::new("a/hemlock.turn-09.xlsx"));
        assert_eq!(name("hemlock.turn-07-2.xlsm"), Path::new("hemlock.turn-09.xlsm"));
        assert_eq!(name("st. mary.turn-about.xlsx"), Path::new("st. mary.turn-about.turn-09.xlsx"));
    }
}
