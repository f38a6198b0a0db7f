//! Saving a campaign's workbook with those of its battles.

use super::{Campaign, NewFile};
use crate::file_name::FileName;
use crate::problem::{Error, Problems};
use crate::store::{Overwrite, StagedFiles};
use crate::workbook::export::DataTable;

impl Campaign<'_> {
    /// Adds the battles' workbooks to `files`, and then the campaign's, so that it never names one that is not there.
    pub fn stage(&mut self, output: &FileName, overwrite: Overwrite, files: &mut dyn StagedFiles) -> Result<(), Error> {
        // These go first, so that their memory serves for the campaign's own sheets.
        self.stage_battles(files)?;
        let mut problems = Problems::default();
        let folder = output.folder();
        let way_to = |file: &FileName| self.store.relative(&folder, file);
        let bytes = self.writer().to_bytes(&output.extension(), &way_to, &mut problems);
        let bytes = bytes.map_err(|why| Error::from(why).in_file(&self.path))?;
        self.warnings.append(&mut problems.warnings);
        self.check_strictly()?;
        files.add(output, &bytes, overwrite)?;
        files.made_from(&self.path);
        Ok(())
    }

    pub fn stage_battles(&mut self, files: &mut dyn StagedFiles) -> Result<(), Error> {
        for NewFile { path, bytes, source } in self.made.drain(..) {
            files.folder(&path.folder())?;
            files.add(&path, &bytes, Overwrite::Never)?;
            files.made_from(&source);
            files.made_from(&self.path);
        }
        Ok(())
    }

    /// The bytes of the battles' workbooks that have yet to be staged.
    pub fn unstaged(&self) -> usize {
        self.made.iter().map(|made| made.bytes.len()).sum()
    }

    /// Under `--strict`, fails if there has been any warning.
    pub fn check_strictly(&self) -> Result<(), Error> {
        if self.strict && !self.warnings.is_empty() { Err(self.error(self.warnings.clone())) } else { Ok(()) }
    }

    /// Each table with the name of its CSV file. The paths in them start from `folder`.
    pub fn tables(&self, folder: &FileName) -> Vec<(&'static str, DataTable)> {
        self.writer().tables(&|file| self.store.relative(folder, file))
    }
}
