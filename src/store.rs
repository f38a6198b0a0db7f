//! Named bytes: the files of a disk, or those that a page holds in memory.

use crate::file_name::FileName;
use crate::problem::{Error, Problem};
use crate::workbook::{BattleOptions, WorkbookBattle};

/// What to do if the file is already there.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Overwrite {
    #[default]
    Never,
    Replace,
    /// Replace it, and keep the old one beside it under a free name such as `hemlock.backup.xlsx`.
    KeepBackup,
}

impl Overwrite {
    pub fn forced(force: bool) -> Self {
        if force { Self::Replace } else { Self::Never }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    /// A link to a folder, which may lead round in a circle.
    Shortcut,
    /// Such as a device, or a link to nothing.
    Other,
}

pub trait Store: Sync {
    /// The error names the file.
    fn read(&self, name: &FileName) -> Result<Vec<u8>, Error>;

    /// A warning, if the player has the workbook open, and so may have made changes that its bytes lack.
    fn caution(&self, _name: &FileName) -> Option<Problem> {
        None
    }

    /// The options to read this file with.
    fn options_for(&self, name: &FileName, options: &BattleOptions) -> BattleOptions {
        BattleOptions { caution: self.caution(name), ..options.clone() }
    }

    /// `None` if the name is free.
    fn kind(&self, name: &FileName) -> Option<FileKind>;

    /// What is in a folder, in order. The error is the reason.
    fn list(&self, folder: &FileName) -> Result<Vec<FileName>, String>;

    /// The names that fit a pattern such as `turn3/*.xlsx`, in a store that takes patterns.
    fn matching(&self, _pattern: &str) -> Vec<FileName> {
        Vec::new()
    }

    /// The one name that a file has, whichever way it was reached. The file need not exist.
    fn whole(&self, name: &FileName) -> FileName;

    /// Finds out, before long work and without writing anything, whether a save is bound to fail.
    fn check(&self, name: &FileName, overwrite: Overwrite) -> Result<(), Error>;

    fn files(&self) -> Box<dyn StagedFiles + '_>;

    /// Writes one file. Gives the name of its backup, if one was made.
    fn save(&self, name: &FileName, bytes: &[u8], overwrite: Overwrite) -> Result<Option<FileName>, Error> {
        let mut files = self.files();
        files.add(name, bytes, overwrite)?;
        Ok(files.commit()?.pop())
    }

    fn has(&self, name: &FileName) -> bool {
        self.kind(name).is_some()
    }

    fn is_file(&self, name: &FileName) -> bool {
        self.kind(name) == Some(FileKind::File)
    }

    fn is_folder(&self, name: &FileName) -> bool {
        matches!(self.kind(name), Some(FileKind::Folder | FileKind::Shortcut))
    }

    /// Whether the file is there already, byte for byte.
    fn holds(&self, name: &FileName, bytes: &[u8]) -> bool {
        self.is_file(name) && self.read(name).is_ok_and(|old| old == bytes)
    }

    fn free_name(&self, wanted: &FileName) -> FileName {
        wanted.and_copies().find(|name| !self.has(name)).unwrap_or_default()
    }

    /// The way from a folder to a file, as it is kept in a workbook that may be moved to another folder or system.
    fn relative(&self, folder: &FileName, file: &FileName) -> String {
        self.whole(folder).way_to(&self.whole(file))
    }

    fn is_within(&self, folder: &FileName, file: &FileName) -> bool {
        self.whole(file).path().starts_with(self.whole(folder).path())
    }

    fn workbooks_in(&self, folder: &FileName) -> Vec<FileName> {
        let entries = self.list(folder).unwrap_or_default();
        let names = entries.iter().map(|name| folder.within(&name.last()));
        names.filter(|name| name.is_workbook() && self.is_file(name)).collect()
    }

    /// A battle that Boardless saved, as it stands.
    fn battle(&self, name: &FileName) -> Result<WorkbookBattle, Error> {
        WorkbookBattle::open(self.read(name)?, name, &self.options_for(name, &BattleOptions::default()))
    }
}

/// Several files that are written together: none appears unless all can. Dropped, they leave no trace.
pub trait StagedFiles {
    /// Asks for a folder, and any that it lies in. Files may be added to it at once, but it is made only by `commit`.
    fn folder(&mut self, name: &FileName) -> Result<(), Error>;

    fn add(&mut self, name: &FileName, bytes: &[u8], overwrite: Overwrite) -> Result<(), Error>;

    /// Says that the workbook added last has another's sheets or macros in it, and so deserves no more trust.
    fn made_from(&mut self, _source: &FileName) {}

    /// Gives every file its name. Returns the backups that were made.
    fn commit(self: Box<Self>) -> Result<Vec<FileName>, Error>;
}
