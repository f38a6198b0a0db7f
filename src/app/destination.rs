//! Where a changed workbook goes, by the rule that the input is never changed unless the player says so.

use super::{Error, FileName, Overwrite, Separator, Store, WriteUp, WriteUpOptions};
use crate::problem::{Fix, Problem};
use crate::store::StagedFiles;
use crate::workbook::export::DataTable;
use crate::xlsx::{Book, Edit};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// A free name beside the input.
    Beside,
    File {
        name: FileName,
        force: bool,
    },
    /// Over the input, with a backup.
    InPlace,
    /// Over a file that this run has saved already.
    Again(FileName),
}

/// What is saved along with a workbook.
#[derive(Clone, Debug, Default)]
pub struct ExtraOutputs {
    /// The folders for CSV files, and for a write-up.
    pub csv: Option<FileName>,
    pub write_up: Option<FileName>,
    pub separator: Separator,
    pub overwrite: Overwrite,
}

/// A workbook that has been written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedWorkbook {
    pub name: FileName,
    pub backup: Option<FileName>,
}

impl Destination {
    /// The file to write, checked as far as can be without writing. `usual` is its name beside the input.
    pub(super) fn settle(
        &self,
        store: &dyn Store,
        input: &FileName,
        usual: &FileName,
    ) -> Result<(FileName, Overwrite), Error> {
        let (name, overwrite) = match self {
            Self::Beside if usual.extension().starts_with("xlt") => {
                let workbook = usual.beside(&format!("{}.{}", usual.stem(), usual.workbook_extension()));
                (store.free_name(&workbook), Overwrite::Never)
            }
            Self::Beside => (store.free_name(usual), Overwrite::Never),
            Self::InPlace => (input.clone(), Overwrite::KeepBackup),
            Self::Again(name) => (name.clone(), Overwrite::Replace),
            Self::File { name, force } => (check_name(store, input, name)?, Overwrite::forced(*force)),
        };
        store.check(&name, overwrite)?;
        Ok((name, overwrite))
    }

    /// This destination, or else beside the input if that would be replaced and is no longer the bytes `as_read`.
    pub fn unless_changed(&self, store: &dyn Store, input: &FileName, as_read: &[u8]) -> Self {
        if *self == Self::InPlace && !store.holds(input, as_read) { Self::Beside } else { self.clone() }
    }

    /// Fails if the input was to be replaced, and [`Destination::unless_changed`] had the workbook `saved` elsewhere.
    pub fn confirm(&self, input: &FileName, saved: &SavedWorkbook) -> Result<(), Error> {
        if *self != Self::InPlace || saved.name == *input {
            return Ok(());
        }
        let cause = format!("{input} has changed since it was read, so it was not replaced.");
        Err(Error::new(format!("{cause} The result, which lacks those changes, is saved as {}", saved.name)))
    }

    pub fn save(
        &self,
        store: &dyn Store,
        input: &FileName,
        usual: &FileName,
        bytes: &[u8],
    ) -> Result<SavedWorkbook, Error> {
        let (name, overwrite) = self.settle(store, input, usual)?;
        let mut files = store.files();
        add_workbook(&mut *files, input, &name, overwrite, bytes)?;
        Ok(SavedWorkbook { backup: files.commit()?.pop(), name })
    }
}

/// Adds a workbook that was made from `input`. A template that is saved under a workbook's name becomes one.
pub(super) fn add_workbook(
    files: &mut dyn StagedFiles,
    input: &FileName,
    name: &FileName,
    overwrite: Overwrite,
    bytes: &[u8],
) -> Result<(), Error> {
    if name.extension() == input.extension() {
        files.add(name, bytes, overwrite)?;
    } else {
        let book = Book::from_bytes(bytes.to_vec())?;
        let mut edit = Edit::new(&book);
        edit.save_as(&name.extension());
        files.add(name, &edit.to_bytes()?, overwrite)?;
    }
    files.made_from(input);
    Ok(())
}

fn check_name(store: &dyn Store, input: &FileName, output: &FileName) -> Result<FileName, Problem> {
    let refusal = |why: &str| Problem::general(format!("cannot write {output}: {why}"));
    if store.has(input) && store.whole(input) == store.whole(output) {
        return Err(refusal("it is the input. Choose another name.").or(Fix::InPlace));
    }
    // Excel refuses a workbook whose content does not match its extension.
    let wanted = input.workbook_extension();
    if output.extension() == wanted || store.is_folder(output) {
        return Ok(output.clone());
    }
    Err(refusal(&format!("Excel would not open it under that name. Give a name that ends in .{wanted}")))
}

impl ExtraOutputs {
    pub fn write_up(&self) -> Option<WriteUp> {
        let options = WriteUpOptions { separator: self.separator, ..WriteUpOptions::default() };
        Some(WriteUp { folder: self.write_up.clone()?, options, overwrite: self.overwrite })
    }

    /// Adds the CSV files, unless a write-up in the same folder brings them with it.
    pub(super) fn add_csv<T: IntoIterator<Item = (&'static str, DataTable)>>(
        &self,
        store: &dyn Store,
        files: &mut dyn StagedFiles,
        tables: impl FnOnce() -> T,
    ) -> Result<(), Error> {
        let Some(folder) = &self.csv else { return Ok(()) };
        if self.write_up.as_ref().is_some_and(|write_up| store.whole(write_up) == store.whole(folder)) {
            return Ok(());
        }
        files.folder(folder)?;
        for (name, table) in tables() {
            files.add(&folder.join(name), &table.to_csv(self.separator), self.overwrite)?;
        }
        Ok(())
    }
}
