//! Why a workbook cannot be read or edited, in words for someone who is not a programmer.

pub const MAX_FILE_BYTES: u64 = 100 * 1024 * 1024;
pub(super) const MAX_PART_BYTES: u64 = 256 * 1024 * 1024;
pub(super) const MAX_DEPTH: usize = 256;

/// How much of a part's name, or of the reason why it is damaged, a message quotes.
const MAX_QUOTED_CHARS: usize = 160;
const SAVE_AS: &str = "use File > Save As and choose Excel Workbook (.xlsx)";

/// A message follows the workbook's name: `hemlock.xlsx: this file is empty. ...`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum XlsxError {
    #[error("there is no such file. Check its name and folder; put quotes round a name that has spaces")]
    Missing,
    #[error("this is a folder, not a workbook. Name the .xlsx file inside it")]
    Folder,
    #[error("this file cannot be read ({0}). Close any program that is using it, and check that you may open it")]
    Unreadable(String),
    #[error("this file is empty. If it is still being copied or synced, wait; otherwise go back to an earlier copy")]
    Empty,
    #[error("this file is cut short or damaged. Copy or download it again, or let Excel repair it and save it")]
    Truncated,
    #[error("this is {0}, and only .xlsx and .xlsm workbooks can be read. Open it, {SAVE_AS}")]
    OtherFormat(&'static str),
    #[error("this is not an Excel workbook, whatever its name says. In your spreadsheet program, {SAVE_AS}")]
    NotAWorkbook,
    #[error(
        "this workbook is encrypted with a password. In Excel, clear the password under File > Info > \
         Protect Workbook > Encrypt with Password, and save it as .xlsx"
    )]
    Encrypted,
    #[error("this file is over the limit of 100 MB. Copy the sheets that are needed into a smaller workbook")]
    FileTooBig,
    #[error(
        "its part {part} unpacks to more than the limit of 256 MB. Copy the sheets that are needed into a \
         smaller workbook"
    )]
    PartTooBig { part: String },
    #[error("its part {part} is over the limit of 256 levels of nesting. Ungroup any deeply grouped shapes")]
    TooDeep { part: String },
    #[error("its part {part} is damaged ({why}). Open the workbook in Excel, let it repair the file, and save it")]
    Damaged { part: String, why: String },
    #[error("a sheet cannot be called \"{name}\": {why}")]
    SheetName { name: String, why: &'static str },
    #[error("{place} cannot be written: {why}")]
    Unwritable { place: String, why: &'static str },
}

impl XlsxError {
    /// Whether a size or nesting limit was passed. Other faults in a sheet that is only being peeked at can be ignored.
    pub fn is_limit(&self) -> bool {
        matches!(self, Self::FileTooBig | Self::PartTooBig { .. } | Self::TooDeep { .. })
    }

    pub(super) fn damaged(part: &str, why: impl ToString) -> Self {
        // The reason may quote the file, which must not be able to flood or steer a terminal.
        let tidy = |text: &str| text.chars().filter(|c| !c.is_control()).take(MAX_QUOTED_CHARS).collect();
        Self::Damaged { part: tidy(part), why: tidy(&why.to_string()) }
    }
}

pub(super) type Result<T> = std::result::Result<T, XlsxError>;
