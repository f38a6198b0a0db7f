//! Several files that are written together: none appears unless all can be.

use std::path::{Path, PathBuf};

use crate::problem::Error;
use crate::xlsx::{Overwrite, Staged};

/// Dropped without [`Files::commit`], it leaves no trace.
#[derive(Debug, Default)]
pub struct Files {
    staged: Vec<Staged>,
    /// The folders that were made for them, outermost first.
    made: Vec<PathBuf>,
}

impl Files {
    /// Makes a folder, and any that it lies in.
    pub fn folder(&mut self, path: &Path) -> Result<(), Error> {
        let missing: Vec<&Path> =
            path.ancestors().take_while(|it| !it.as_os_str().is_empty() && !it.exists()).collect();
        self.made.extend(missing.into_iter().rev().map(Path::to_owned));
        std::fs::create_dir_all(path).map_err(|why| {
            let why = if path.is_file() { "a file has that name".to_owned() } else { why.to_string() };
            Error::new(format!("cannot make the folder {}: {why}. Choose another.", path.display()))
        })
    }

    pub fn add(&mut self, path: &Path, bytes: &[u8], overwrite: Overwrite) -> Result<(), Error> {
        self.staged.push(Staged::new(path, bytes, overwrite)?);
        Ok(())
    }

    /// Gives every file its name. Returns the backups that were made.
    pub fn commit(mut self) -> Result<Vec<PathBuf>, Error> {
        let backups = self.staged.drain(..).filter_map(|file| file.commit().transpose()).collect::<Result<_, _>>()?;
        self.made.clear();
        Ok(backups)
    }
}

impl Drop for Files {
    fn drop(&mut self) {
        self.staged.clear();
        // Only an empty folder can be removed, so nothing of anyone's is at risk.
        self.made.iter().rev().for_each(|folder| drop(std::fs::remove_dir(folder)));
    }
}
