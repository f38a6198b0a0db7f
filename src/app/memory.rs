//! Files held in memory, for a front end that has no disk.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::file_name::FileName;
use crate::problem::Error;
use crate::store::{FileKind, Overwrite, StagedFiles, Store};
use crate::xlsx;

/// A folder is there for as long as it has a file. No backups are kept, since the player still has what was dropped.
#[derive(Debug, Default)]
pub struct MemoryStore {
    files: Mutex<BTreeMap<String, Vec<u8>>>,
    changed: Mutex<BTreeSet<String>>,
}

impl MemoryStore {
    /// Every file, by its way from the top.
    pub fn contents(&self) -> MutexGuard<'_, BTreeMap<String, Vec<u8>>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The files that have been saved since this was last asked.
    pub fn take_changed(&self) -> BTreeSet<String> {
        std::mem::take(&mut self.changed.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// The way from the top, with forward slashes. Nothing lies above the top.
fn key(name: &FileName) -> String {
    let name = name.to_string();
    let mut steps = Vec::new();
    for step in name.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." => {
                steps.pop();
            }
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

impl Store for MemoryStore {
    fn read(&self, name: &FileName) -> Result<Vec<u8>, Error> {
        self.contents().get(&key(name)).cloned().ok_or_else(|| Error::from(xlsx::XlsxError::Missing).in_file(name))
    }

    fn kind(&self, name: &FileName) -> Option<FileKind> {
        if self.contents().contains_key(&key(name)) {
            return Some(FileKind::File);
        }
        let has_files = !self.list(name).ok()?.is_empty();
        has_files.then_some(FileKind::Folder)
    }

    fn list(&self, folder: &FileName) -> Result<Vec<FileName>, String> {
        let start = format!("{}/", key(folder));
        let contents = self.contents();
        let inside = contents.keys().filter_map(|key| key.strip_prefix(start.trim_start_matches('/')));
        let names: BTreeSet<&str> = inside.filter_map(|rest| rest.split('/').next()).collect();
        Ok(names.into_iter().map(|name| folder.within(name)).collect())
    }

    fn whole(&self, name: &FileName) -> FileName {
        format!("/{}", key(name)).into()
    }

    fn check(&self, name: &FileName, overwrite: Overwrite) -> Result<(), Error> {
        let is_in_the_way = self.is_folder(name) || (overwrite == Overwrite::Never && self.has(name));
        if is_in_the_way { Err(Error::new(format!("cannot write {name}: it already exists."))) } else { Ok(()) }
    }

    fn files(&self) -> Box<dyn StagedFiles + '_> {
        Box::new(StagedInMemory { store: self, files: Vec::new() })
    }
}

struct StagedInMemory<'s> {
    store: &'s MemoryStore,
    /// Each under its [`key`].
    files: Vec<(String, Vec<u8>)>,
}

impl StagedFiles for StagedInMemory<'_> {
    fn folder(&mut self, _: &FileName) -> Result<(), Error> {
        Ok(())
    }

    fn add(&mut self, name: &FileName, bytes: &[u8], overwrite: Overwrite) -> Result<(), Error> {
        self.store.check(name, overwrite)?;
        self.files.push((key(name), bytes.to_vec()));
        Ok(())
    }

    fn commit(self: Box<Self>) -> Result<Vec<FileName>, Error> {
        let keys = self.files.iter().map(|(key, _)| key.clone());
        self.store.changed.lock().unwrap_or_else(PoisonError::into_inner).extend(keys);
        self.store.contents().extend(self.files);
        Ok(Vec::new())
    }
}
