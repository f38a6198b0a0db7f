//! Temporary files and new folders, which are cleared away if the work fails, and if the program is interrupted.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use tempfile::TempPath;

use crate::store::Overwrite;

/// Every such file and folder that there is now. A folder sorts before those that are in it.
static LITTER: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
static RENAMING: RwLock<()> = RwLock::new(());

fn litter() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    LITTER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An interruption waits while this is held, so that files which belong together all get their names.
pub fn uninterrupted() -> RwLockReadGuard<'static, ()> {
    RENAMING.read().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the program from any thread. The locks are never given back, so the others can make no more litter.
#[cfg(feature = "cli")]
pub fn sweep_and_exit(code: i32) {
    let _renaming = RENAMING.write();
    let litter = litter();
    let mut folders = Vec::new();
    for path in litter.iter() {
        if fs::remove_file(path).is_err() {
            folders.push(path);
        }
    }
    // Only an empty folder can be removed, so nothing of anyone's is at risk.
    for folder in folders.iter().rev() {
        let _ = fs::remove_dir(folder);
    }
    std::process::exit(code);
}

/// A file with a hidden name, which is deleted when this is dropped.
#[derive(Debug)]
pub struct TemporaryFile {
    path: PathBuf,
    /// `None` once it has been renamed.
    guard: Option<TempPath>,
}

impl TemporaryFile {
    pub fn in_folder(folder: &Path) -> io::Result<(File, Self)> {
        // On Windows only the canonical form of a path may be renamed at 260 characters or more. A few disks have none.
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let mut litter = litter();
        let mut builder = tempfile::Builder::new();
        let made = builder.prefix(".boardless-").suffix(".tmp").make_in(folder, |path| File::create_new(path))?;
        let (file, guard) = made.into_parts();
        litter.insert(guard.to_path_buf());
        Ok((file, Self { path: guard.to_path_buf(), guard: Some(guard) }))
    }

    /// To a name in the same folder. If it fails, the file is still there to try again with.
    pub fn rename(&mut self, target: &Path, overwrite: Overwrite) -> io::Result<()> {
        let target = self.path.with_file_name(target.file_name().unwrap_or_default());
        let guard = self.guard.take().ok_or(io::ErrorKind::NotFound)?;
        let renamed =
            if overwrite == Overwrite::Never { guard.persist_noclobber(target) } else { guard.persist(target) };
        match renamed {
            Ok(()) => Ok(()),
            Err(refusal) => {
                self.guard = Some(refusal.path);
                Err(refusal.error)
            }
        }
    }
}

impl Drop for TemporaryFile {
    fn drop(&mut self) {
        self.guard = None;
        litter().remove(&self.path);
    }
}

/// Folders that have been made for files. Unless they are kept, those that are empty go when this is dropped.
#[derive(Debug, Default)]
pub struct NewFolders(BTreeSet<PathBuf>);

impl NewFolders {
    pub fn make(&mut self, folder: &Path) -> io::Result<()> {
        let mut litter = litter();
        for above in folder.ancestors() {
            if above.as_os_str().is_empty() || above.exists() {
                break;
            }
            litter.insert(above.to_owned());
            self.0.insert(above.to_owned());
        }
        fs::create_dir_all(folder)
    }

    pub fn keep(&mut self) {
        let mut litter = litter();
        for folder in std::mem::take(&mut self.0) {
            litter.remove(&folder);
        }
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        for folder in self.0.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
        self.keep();
    }
}
