//! The Mark of the Web, which Windows puts on a downloaded file, and for which Excel will not run its macros. A
//! workbook that is made from a marked one is marked too.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct MarkOfTheWeb(Vec<u8>);

impl MarkOfTheWeb {
    pub fn of(file: &Path) -> Option<Self> {
        std::fs::read(stream(file)).ok().map(Self)
    }

    /// A disk that cannot hold the mark, such as a memory stick, loses it, as it does when Explorer copies the file.
    pub fn put_on(&self, file: &Path) {
        let _ = std::fs::write(stream(file), &self.0);
    }
}

/// On Windows this is a hidden part of the file. Under Linux on Windows it is a file beside it.
fn stream(file: &Path) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(":Zone.Identifier");
    name.into()
}
