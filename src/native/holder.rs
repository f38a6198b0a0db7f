//! Which spreadsheet program has a workbook open.

use std::ffi::OsString;
use std::io;
use std::path::Path;

/// The hidden file that a program keeps beside a workbook while it has it open. A crash leaves it behind.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Lock {
    pub program: &'static str,
    pub file: OsString,
}

pub fn lock_of(workbook: &Path) -> Option<Lock> {
    let name = workbook.file_name()?;
    for (program, prefix, suffix) in [("Excel", "~$", ""), ("LibreOffice", ".~lock.", "#")] {
        let mut file = OsString::from(prefix);
        file.push(name);
        file.push(suffix);
        if workbook.with_file_name(&file).exists() {
            return Some(Lock { program, file });
        }
    }
    None
}

/// Whether Windows has refused a file because it is open elsewhere.
pub fn is_in_use(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    cfg!(windows) && matches!(error.raw_os_error(), Some(SHARING_VIOLATION | LOCK_VIOLATION))
}

/// Whether another program may write to the file. Excel keeps no lock beside one that is in OneDrive.
#[cfg(windows)]
fn is_held(workbook: &Path) -> bool {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    std::fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(workbook).is_err_and(|why| is_in_use(&why))
}

#[cfg(not(windows))]
fn is_held(_: &Path) -> bool {
    false
}

/// What to tell a player who has the workbook open, and may have changed it there.
pub fn caution(workbook: &Path) -> Option<String> {
    let unseen = "so changes that have not been saved there are not seen.";
    match (lock_of(workbook), is_held(workbook)) {
        (Some(Lock { program, file }), false) => Some(format!(
            "This workbook is open in {program}, {unseen} If it is not open, delete the hidden file {} beside it.",
            file.display()
        )),
        (Some(Lock { program, .. }), true) => Some(format!("This workbook is open in {program}, {unseen}")),
        (None, true) => Some(format!("This workbook is open in Excel or another program, {unseen}")),
        (None, false) => None,
    }
}
