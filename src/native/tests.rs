//! Reading files, and writing them whole or not at all.

use std::fs;
use std::path::{Path, PathBuf};

use super::Disk;
use super::disk::read_file;
use super::holder::Lock;
use super::save::{SaveCause, SaveError, Staged, check_save};
use super::staging::StagingFolders;
use crate::file_name::FileName;
use crate::store::{Overwrite, Store};
use crate::xlsx::XlsxError;

fn save(path: &Path, bytes: &[u8], overwrite: Overwrite) -> Result<Option<PathBuf>, SaveError> {
    Staged::new(path, bytes, overwrite, &mut StagingFolders::default())?.commit()
}

fn old_file() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.xlsx");
    assert_eq!(save(&path, b"old", Overwrite::Never), Ok(None));
    (folder, path)
}

fn cause(path: &Path, overwrite: Overwrite) -> SaveCause {
    let error = save(path, b"new", overwrite).unwrap_err();
    assert_eq!(check_save(path, overwrite), Err(error.clone()));
    error.cause
}

#[test]
fn a_file_is_replaced_only_when_asked() {
    let (folder, path) = old_file();
    assert_eq!(cause(&path, Overwrite::Never), SaveCause::Exists);
    assert_eq!(save(&path, b"new", Overwrite::Replace), Ok(None));
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_file_that_appears_meanwhile_is_not_replaced() {
    let (folder, path) = old_file();
    let other = Disk.free_name(&path.into()).path().to_owned();
    let staged = Staged::new(&other, b"ours", Overwrite::Never, &mut StagingFolders::default()).unwrap();
    fs::write(&other, "theirs").unwrap();
    assert_eq!(staged.commit().unwrap_err().cause, SaveCause::Exists);
    assert_eq!(fs::read(&other).unwrap(), b"theirs");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn new_files_are_taken_back_if_one_of_them_cannot_be_given_its_name() {
    let (folder, _) = old_file();
    let top = FileName::from(folder.path());
    let mut files = Disk.files();
    files.folder(&top.join("new/deep")).unwrap();
    files.add(&top.join("new/deep/one"), b"ours", Overwrite::Never).unwrap();
    files.add(&top.join("two"), b"ours", Overwrite::Never).unwrap();
    assert!(!Disk.has(&top.join("new")));

    fs::write(top.join("two").path(), "theirs").unwrap();
    assert!(files.commit().is_err());
    assert_eq!(Disk.list(&top).unwrap(), [top.join("a.xlsx"), top.join("two")]);
}

#[test]
fn each_backup_has_a_name_of_its_own() {
    let (folder, path) = old_file();
    for (new, backup, old) in [("second", "a.backup.xlsx", "old"), ("third", "a.backup-2.xlsx", "second")] {
        let backup = folder.path().join(backup);
        assert_eq!(save(&path, new.as_bytes(), Overwrite::KeepBackup), Ok(Some(backup.clone())));
        assert_eq!(fs::read_to_string(&path).unwrap(), new);
        assert_eq!(fs::read_to_string(&backup).unwrap(), old);
    }
}

#[test]
fn a_file_that_is_open_or_read_only_is_left_alone() {
    let (folder, path) = old_file();
    for (lock, program) in [("~$a.xlsx", "Excel"), (".~lock.a.xlsx#", "LibreOffice")] {
        fs::write(folder.path().join(lock), "").unwrap();
        assert_eq!(cause(&path, Overwrite::KeepBackup), SaveCause::Locked(Lock { program, file: lock.into() }));
        fs::remove_file(folder.path().join(lock)).unwrap();
    }
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert_eq!(cause(&path, Overwrite::Replace), SaveCause::ReadOnlyFile);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_place_that_cannot_take_a_file_is_explained() {
    use std::io::{Error, ErrorKind};
    let (folder, _) = old_file();
    assert_eq!(cause(&folder.path().join("no/a.xlsx"), Overwrite::Never), SaveCause::NoFolder);
    assert_eq!(cause(folder.path(), Overwrite::Replace), SaveCause::NotAFile);
    assert_eq!(SaveCause::from(Error::from(ErrorKind::StorageFull)), SaveCause::DiskFull);
    assert_eq!(SaveCause::from(Error::from(ErrorKind::PermissionDenied)), SaveCause::ReadOnlyFolder);
}

#[cfg(unix)]
#[test]
fn permissions_are_ordinary_or_kept_and_links_are_followed() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, path) = old_file();
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    let plain = folder.path().join("plain");
    let link = folder.path().join("link.xlsx");
    fs::write(&plain, "").unwrap();
    assert_eq!(mode(&path), mode(&plain));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("a.xlsx", &link).unwrap();
    save(&link, b"new", Overwrite::Replace).unwrap();
    assert!(link.is_symlink());
    assert_eq!(mode(&path), 0o640);
    assert_eq!(fs::read(&path).unwrap(), b"new");
}

#[test]
fn paths_that_are_not_small_files_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("big.xlsx");
    assert_eq!(read_file(&path).unwrap_err(), XlsxError::Missing);
    assert_eq!(read_file(folder.path()).unwrap_err(), XlsxError::Folder);
    std::fs::File::create(&path).unwrap().set_len(101 << 20).unwrap();
    assert_eq!(read_file(&path).unwrap_err(), XlsxError::FileTooBig);
}

#[test]
fn the_way_between_folders_is_found_before_they_exist() {
    let top = tempfile::tempdir().unwrap();
    let relative = |folder: &Path, path: &Path| Disk.relative(&folder.into(), &path.into());
    assert_eq!(relative(&top.path().join("out/1"), &top.path().join("fields/a.xlsx")), "../../fields/a.xlsx");
    assert_eq!(relative(top.path(), top.path()), "");
}
