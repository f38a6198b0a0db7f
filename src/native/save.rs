//! Writes a file whole or not at all: first under a temporary name on the same disk, then by renaming.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Disk;
use super::holder::{self, Lock};
use super::litter::{TemporaryFile, TemporaryFolder};
use super::mark::MarkOfTheWeb;
use super::names::{self, BadName};
use super::staging::StagingFolders;
use crate::file_name::FileName;
use crate::store::{Overwrite, Store};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct SaveError {
    pub path: PathBuf,
    pub cause: SaveCause,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SaveCause {
    #[error("it already exists. Choose another name, or add --force to replace it")]
    Exists,
    #[error("it is a folder or a device, not a file. Give the name of a file")]
    NotAFile,
    #[error("it is open in Excel or another program. Close it there and try again")]
    InUse,
    #[error(
        "it is open in {}. Close it there and try again. If it is not open, delete the hidden file {} beside it",
        .0.program, .0.file.display()
    )]
    Locked(Lock),
    #[error(transparent)]
    Name(#[from] BadName),
    #[error("its name is too long, or is not one that this disk allows. Choose a shorter or a plainer one")]
    UnfitName,
    #[error("the file is read-only. Choose another name, or clear Read-only in the file's properties")]
    ReadOnlyFile,
    #[error("its folder is read-only, or you may not write there. Choose another folder")]
    ReadOnlyFolder,
    #[error("its folder does not exist. Make the folder first, or choose another")]
    NoFolder,
    #[error("the disk is full, or the file is bigger than it allows. Free some space or choose another disk")]
    DiskFull,
    #[error("{0}. Try another name or folder")]
    Other(String),
}

impl From<io::Error> for SaveCause {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            _ if holder::is_in_use(&error) => Self::InUse,
            ErrorKind::InvalidFilename => Self::UnfitName,
            ErrorKind::AlreadyExists => Self::Exists,
            ErrorKind::IsADirectory => Self::NotAFile,
            ErrorKind::ResourceBusy => Self::InUse,
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => Self::ReadOnlyFolder,
            ErrorKind::NotFound | ErrorKind::NotADirectory => Self::NoFolder,
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => Self::DiskFull,
            _ => Self::Other(error.to_string()),
        }
    }
}

/// Finds out, before long work and without writing anything, whether a save is bound to fail.
pub fn check_save(path: &Path, overwrite: Overwrite) -> Result<(), SaveError> {
    inspect(&follow_links(path), overwrite).map(drop).map_err(|cause| SaveError { path: path.to_owned(), cause })
}

/// A file that is written but not yet under its name; dropped, it leaves no trace. To write several files
/// together, stage them all and then commit them all.
#[derive(Debug)]
pub struct Staged {
    /// As the caller gave it, for messages.
    path: PathBuf,
    pub target: PathBuf,
    temporary: TemporaryFile,
    /// The folder that it waits in.
    home: Rc<TemporaryFolder>,
    overwrite: Overwrite,
    pub mark: Option<MarkOfTheWeb>,
}

impl Staged {
    pub fn new(
        path: &Path,
        bytes: &[u8],
        overwrite: Overwrite,
        folders: &mut StagingFolders,
    ) -> Result<Self, SaveError> {
        let failed = |cause| SaveError { path: path.to_owned(), cause };
        let target = follow_links(path);
        let old = match inspect(&target, overwrite) {
            Err(SaveCause::NoFolder) if folders.is_to_be_made(folder(&target)) => None,
            inspected => inspected.map_err(failed)?,
        };
        let home = folders.temporary_for(folder(&target)).map_err(|why| failed(why.into()))?;
        let temporary = write_in(&home, old.as_ref(), &mut { bytes }).map_err(failed)?;
        Ok(Self { path: path.to_owned(), target, temporary, home, overwrite, mark: None })
    }

    /// Gives the file its name. Returns the path of the backup, if one was made.
    pub fn commit(self) -> Result<Option<PathBuf>, SaveError> {
        let Self { path, target, mut temporary, home, overwrite, mark } = self;
        let failed = |cause| SaveError { path: path.clone(), cause };
        let is_backed_up = overwrite == Overwrite::KeepBackup && target.exists();
        let backup = if is_backed_up { Some(back_up(&target, &home).map_err(failed)?) } else { None };
        let Err(refusal) = temporary.rename(&target, overwrite) else {
            if let Some(mark) = mark {
                mark.put_on(&target);
            }
            return Ok(backup);
        };
        // The old file is untouched, so its copy is only clutter.
        if let Some(backup) = backup {
            let _ = fs::remove_file(backup);
        }
        // The folder took the temporary file, so on Windows it is the old file that is held.
        let is_held = cfg!(windows) && refusal.kind() == ErrorKind::PermissionDenied;
        Err(failed(if is_held { SaveCause::InUse } else { refusal.into() }))
    }
}

/// Renaming over a symbolic link would replace the link and leave the player's file as it was.
fn follow_links(path: &Path) -> PathBuf {
    /// Links may lead round in a circle.
    const MOST_LINKS: usize = 39;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(link) = fs::read_link(&path) else { break };
        path = folder(&path).join(link);
    }
    path
}

pub fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that would be replaced, if there is one and it may be.
fn inspect(target: &Path, overwrite: Overwrite) -> Result<Option<fs::Metadata>, SaveCause> {
    names::check(target)?;
    target.file_name().ok_or(SaveCause::NotAFile)?;
    let old = match fs::metadata(target) {
        Ok(old) => old,
        Err(error) if error.kind() == ErrorKind::NotFound && folder(target).is_dir() => return Ok(None),
        Err(error) => return Err(error.into()),
    };
    if !old.is_file() {
        return Err(SaveCause::NotAFile);
    }
    if overwrite == Overwrite::Never {
        return Err(SaveCause::Exists);
    }
    if let Some(lock) = holder::lock_of(target) {
        return Err(SaveCause::Locked(lock));
    }
    if old.permissions().readonly() {
        return Err(SaveCause::ReadOnlyFile);
    }
    match File::options().write(true).open(target).map_err(SaveCause::from) {
        Ok(_) => Ok(Some(old)),
        Err(SaveCause::ReadOnlyFolder) => Err(SaveCause::ReadOnlyFile),
        Err(cause) => Err(cause),
    }
}

/// A temporary file, with the permissions of `old` or else those of any new file.
fn write_in(
    home: &TemporaryFolder,
    old: Option<&fs::Metadata>,
    content: &mut impl io::Read,
) -> Result<TemporaryFile, SaveCause> {
    let (mut file, temporary) = home.new_file()?;
    if let Some(old) = old {
        // Some disks, such as memory sticks, have no permissions to set.
        let _ = file.set_permissions(old.permissions());
    }
    io::copy(content, &mut file)?;
    file.flush()?;
    if old.is_some() {
        // A power cut must not swap a good file for one that never reached the disk.
        file.sync_all()?;
    }
    Ok(temporary)
}

fn back_up(target: &Path, home: &TemporaryFolder) -> Result<PathBuf, SaveCause> {
    let mut old = File::open(target)?;
    let mut copy = write_in(home, Some(&old.metadata()?), &mut old)?;
    let target = FileName::from(target);
    loop {
        let backup = Disk.free_name(&target.with_stem(&format!("{}.backup", target.stem()))).path().to_owned();
        match copy.rename(&backup, Overwrite::Never) {
            Ok(()) => {
                if let Some(mark) = MarkOfTheWeb::of(target.path()) {
                    mark.put_on(&backup);
                }
                return Ok(backup);
            }
            Err(lost_race) if lost_race.kind() == ErrorKind::AlreadyExists => {}
            Err(refusal) => return Err(refusal.into()),
        }
    }
}
