//! Temporary files. They are cleared away if the work fails or is interrupted, and by the next run if this one is killed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use tempfile::TempPath;

use crate::store::Overwrite;

const PREFIX: &str = ".boardless-";
const SUFFIX: &str = ".tmp";
/// A file in each temporary folder, which its run keeps locked. The system lets go of it however the run ends.
const LOCK: &str = "lock";

/// Every temporary folder that this run has now, with its lock.
static LITTER: Mutex<BTreeMap<PathBuf, File>> = Mutex::new(BTreeMap::new());
/// The folders that have been looked through for the litter of other runs.
static SEARCHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
static RENAMING: RwLock<()> = RwLock::new(());

fn litter() -> MutexGuard<'static, BTreeMap<PathBuf, File>> {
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
    let mut litter = litter();
    for (folder, lock) in std::mem::take(&mut *litter) {
        drop(lock);
        let _ = fs::remove_dir_all(folder);
    }
    std::process::exit(code);
}

/// Deletes what killed runs have left in a folder. What cannot be deleted is only clutter.
pub fn clear_abandoned(folder: &Path) {
    let folder = canonical(folder);
    if !SEARCHED.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.clone()) {
        return;
    }
    let Ok(entries) = fs::read_dir(folder) else { return };
    for entry in entries.flatten() {
        let is_temporary = entry.file_name().to_str().is_some_and(|it| it.starts_with(PREFIX) && it.ends_with(SUFFIX));
        let path = entry.path();
        // On a network's disk a lock keeps out other runs, but not our own threads.
        if !is_temporary || litter().contains_key(&path) {
            continue;
        }
        match entry.file_type() {
            Ok(kind) if kind.is_dir() => remove_unless_locked(&path),
            // Earlier releases left loose files.
            Ok(kind) if kind.is_file() => drop(fs::remove_file(path)),
            _ => {}
        }
    }
}

fn remove_unless_locked(folder: &Path) {
    // A run that was killed as it tidied up may have left no lock.
    let Ok(lock) = open_lock(folder) else { return };
    if lock.try_lock().is_ok() {
        let _ = fs::remove_dir_all(folder);
        // Windows may keep the folder for as long as the lock is open.
        drop(lock);
        let _ = fs::remove_dir(folder);
    }
}

fn open_lock(folder: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(folder.join(LOCK))
}

/// On Windows only the canonical form of a path may be renamed at 260 characters or more. A few disks have none.
fn canonical(folder: &Path) -> PathBuf {
    folder.canonicalize().unwrap_or_else(|_| folder.to_owned())
}

/// A folder with a hidden name, which is deleted with all that is in it when this is dropped.
#[derive(Debug)]
pub struct TemporaryFolder(PathBuf);

impl TemporaryFolder {
    pub fn within(folder: &Path) -> io::Result<Self> {
        clear_abandoned(folder);
        let mut litter = litter();
        let mut builder = tempfile::Builder::new();
        let made =
            builder.prefix(PREFIX).suffix(SUFFIX).disable_cleanup(true).make_in(canonical(folder), make_locked)?;
        let (lock, path) = made.into_parts();
        litter.insert(path.to_path_buf(), lock);
        Ok(Self(path.to_path_buf()))
    }

    pub fn new_file(&self) -> io::Result<(File, TemporaryFile)> {
        let _no_sweeping = litter();
        let (file, path) = tempfile::Builder::new().make_in(&self.0, |path| File::create_new(path))?.into_parts();
        Ok((file, TemporaryFile(Some(path))))
    }
}

/// Makes the folder, and gives its lock. Until that is held another run may take the folder for abandoned, and then
/// the error is the one at which another name is tried.
fn make_locked(folder: &Path) -> io::Result<File> {
    fs::create_dir(folder)?;
    let lock = match open_lock(folder) {
        Ok(lock) => lock,
        Err(why) if why.kind() == ErrorKind::NotFound => return Err(ErrorKind::AlreadyExists.into()),
        Err(why) => {
            let _ = fs::remove_dir(folder);
            return Err(why);
        }
    };
    // On a disk that has no locks, nothing is ever taken for abandoned.
    let is_taken = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
    if is_taken || !folder.join(LOCK).exists() {
        return Err(ErrorKind::AlreadyExists.into());
    }
    Ok(lock)
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        let mut litter = litter();
        litter.remove(&self.0);
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// A file in a [`TemporaryFolder`], or `None` once it has been renamed.
#[derive(Debug)]
pub struct TemporaryFile(Option<TempPath>);

impl TemporaryFile {
    /// To a name on the same disk. If it fails, the file is still there to try again with.
    pub fn rename(&mut self, target: &Path, overwrite: Overwrite) -> io::Result<()> {
        let target = canonical(super::save::folder(target)).join(target.file_name().unwrap_or_default());
        let path = self.0.take().ok_or(ErrorKind::NotFound)?;
        let renamed = if overwrite == Overwrite::Never { path.persist_noclobber(target) } else { path.persist(target) };
        renamed.map_err(|refusal| {
            self.0 = Some(refusal.path);
            refusal.error
        })
    }
}
