//! The file system, as a store.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::Path;

use super::save::{SaveError, check_save};
use super::staging::DiskFiles;
use super::{holder, names};
use crate::file_name::FileName;
use crate::problem::{Error, Problem};
use crate::sorting::ColdSort;
use crate::store::{FileKind, Overwrite, StagedFiles, Store};
use crate::xlsx::{MAX_FILE_BYTES, XlsxError};

pub struct Disk;

impl Disk {
    /// Deletes a file of ours that has a successor, unless it is no longer these bytes or is open in a spreadsheet
    /// program.
    pub fn withdraw(&self, name: &FileName, bytes: &[u8], successor: &FileName) {
        if !self.holds(name, bytes) || self.check(name, Overwrite::Replace).is_err() {
            return;
        }
        // A power cut must not take the one before the other has reached the disk.
        let synced = File::options().write(true).open(successor.path()).and_then(|file| file.sync_all());
        if synced.is_ok() {
            // It is only clutter if it stays.
            let _ = fs::remove_file(name.path());
        }
    }
}

impl Store for Disk {
    fn read(&self, name: &FileName) -> Result<Vec<u8>, Error> {
        let read = match names::check(name.path()) {
            // Reading a device would wait for ever.
            Err(why) if !name.path().is_file() => Err(Error::new(format!("{why}."))),
            _ => read_file(name.path()).map_err(Error::from),
        };
        read.map_err(|why| why.in_file(name))
    }

    fn caution(&self, name: &FileName) -> Option<Problem> {
        holder::caution(name.path()).map(Problem::general)
    }

    fn kind(&self, name: &FileName) -> Option<FileKind> {
        let path = name.path();
        // This is of a link itself, whereas `path` is asked about what it leads to.
        let entry = path.symlink_metadata().ok()?;
        let kind = if entry.is_file() || path.is_file() {
            FileKind::File
        } else if entry.is_dir() {
            FileKind::Folder
        } else if path.is_dir() {
            FileKind::Shortcut
        } else {
            FileKind::Other
        };
        Some(kind)
    }

    fn list(&self, folder: &FileName) -> Result<Vec<FileName>, String> {
        let entries = fs::read_dir(folder.path()).map_err(|why| why.to_string())?;
        let mut names: Vec<FileName> = entries.flatten().map(|entry| entry.path().into()).collect();
        names.cold_sort();
        Ok(names)
    }

    fn matching(&self, pattern: &str) -> Vec<FileName> {
        let options =
            glob::MatchOptions { case_sensitive: false, require_literal_leading_dot: true, ..Default::default() };
        let Ok(paths) = glob::glob_with(pattern, options) else { return Vec::new() };
        paths.flatten().map(FileName::from).collect()
    }

    /// Links are followed as far as the path exists.
    fn whole(&self, name: &FileName) -> FileName {
        let path = if name.path().as_os_str().is_empty() { Path::new(".") } else { name.path() };
        if let Ok(whole) = path.canonicalize() {
            return whole.into();
        }
        match path.file_name() {
            Some(last) => self.whole(&name.folder()).path().join(last).into(),
            None => name.clone(),
        }
    }

    fn check(&self, name: &FileName, overwrite: Overwrite) -> Result<(), Error> {
        Ok(check_save(name.path(), overwrite)?)
    }

    fn files(&self) -> Box<dyn StagedFiles> {
        Box::new(DiskFiles::default())
    }
}

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>, XlsxError> {
    let failed = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => XlsxError::Missing,
        _ => XlsxError::Unreadable(error.to_string()),
    };
    let metadata = fs::metadata(path).map_err(failed)?;
    if metadata.is_dir() {
        return Err(XlsxError::Folder);
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(XlsxError::FileTooBig);
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)).map_err(failed)?;
    Ok(bytes)
}

impl From<SaveError> for Error {
    fn from(error: SaveError) -> Self {
        Self::new(format!("{error}."))
    }
}
