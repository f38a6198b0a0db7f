//! Files that are written together. They wait in a hidden folder, and their own folders are made only at the last, so
//! that however a run ends it leaves none that is empty or half filled.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use super::litter::{self, TemporaryFolder};
use super::mark::MarkOfTheWeb;
use super::names;
use super::save::{Staged, folder};
use crate::file_name::FileName;
use crate::problem::Error;
use crate::store::{Overwrite, StagedFiles};

#[derive(Debug, Default)]
pub struct DiskFiles {
    staged: Vec<Staged>,
    folders: StagingFolders,
}

#[derive(Debug, Default)]
pub struct StagingFolders {
    /// Those that have been asked for, whether or not they are there yet.
    wanted: BTreeSet<PathBuf>,
    /// Each by the folder that it is in.
    temporary: BTreeMap<PathBuf, Rc<TemporaryFolder>>,
}

impl StagingFolders {
    pub fn is_to_be_made(&self, folder: &Path) -> bool {
        self.wanted.contains(folder) && !folder.exists()
    }

    /// Where a file waits on its way into this folder.
    pub fn temporary_for(&mut self, destination: &Path) -> io::Result<Rc<TemporaryFolder>> {
        litter::clear_abandoned(destination);
        // The folders of a war's battles share one, since each keeps a file open and there may be hundreds.
        let is_one_of_many = self.wanted.contains(destination) && self.wanted.contains(folder(destination));
        let home = nearest_existing(if is_one_of_many { folder(destination) } else { destination });
        if let Some(temporary) = self.temporary.get(home) {
            return Ok(Rc::clone(temporary));
        }
        let temporary = Rc::new(TemporaryFolder::within(home)?);
        self.temporary.insert(home.to_owned(), Rc::clone(&temporary));
        Ok(temporary)
    }
}

fn nearest_existing(path: &Path) -> &Path {
    path.ancestors().find(|above| above.exists()).unwrap_or(Path::new("."))
}

fn cannot_make(folder: &Path, why: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot make the folder {}: {why}. Choose another.", folder.display()))
}

/// What a commit has added to the disk so far.
#[derive(Default)]
struct NewOnDisk {
    files: Vec<PathBuf>,
    /// A folder sorts before those that are in it.
    folders: BTreeSet<PathBuf>,
}

impl NewOnDisk {
    fn remove(&self) {
        for file in &self.files {
            let _ = fs::remove_file(file);
        }
        // Only an empty folder can be removed, so nothing of anyone's is at risk.
        for folder in self.folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}

impl DiskFiles {
    /// Makes the folders, and gives the files their names. `new` gets what may be taken back if that fails.
    fn put_in_place(&mut self, new: &mut NewOnDisk) -> Result<Vec<FileName>, Error> {
        for folder in &self.folders.wanted {
            new.folders.extend(folder.ancestors().take_while(|above| !above.exists()).map(Path::to_owned));
            fs::create_dir_all(folder).map_err(|why| cannot_make(folder, why))?;
        }

        let mut backups = Vec::new();
        let mut has_replaced = false;
        for file in self.staged.drain(..) {
            let target = file.target.clone();
            has_replaced |= target.exists();
            backups.extend(file.commit()?.map(FileName::from));
            // A file that has been replaced may speak of the new ones, as a campaign does of its battles.
            if has_replaced {
                new.files.clear();
            } else {
                new.files.push(target);
            }
        }
        Ok(backups)
    }
}

impl StagedFiles for DiskFiles {
    fn folder(&mut self, name: &FileName) -> Result<(), Error> {
        let path = name.path();
        names::check(path).map_err(|why| Error::new(format!("cannot make the folder {name}: {why}.")))?;
        let nearest = nearest_existing(path);
        if !nearest.is_dir() {
            let why = if nearest == path { "a file has that name" } else { "it would be inside a file" };
            return Err(cannot_make(path, why));
        }
        self.folders.wanted.insert(path.to_owned());
        Ok(())
    }

    fn add(&mut self, name: &FileName, bytes: &[u8], overwrite: Overwrite) -> Result<(), Error> {
        self.staged.push(Staged::new(name.path(), bytes, overwrite, &mut self.folders)?);
        Ok(())
    }

    fn made_from(&mut self, source: &FileName) {
        if let Some(last) = self.staged.last_mut()
            && last.mark.is_none()
        {
            last.mark = MarkOfTheWeb::of(source.path());
        }
    }

    fn commit(mut self: Box<Self>) -> Result<Vec<FileName>, Error> {
        let _uninterrupted = litter::uninterrupted();
        let mut new = NewOnDisk::default();
        self.put_in_place(&mut new).inspect_err(|_| new.remove())
    }
}
