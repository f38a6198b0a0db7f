//! What can be put in a cell, and the model of a sheet that we write whole.

use std::fmt::Write;

use crate::xlsx::address::{CellRange, CellRef};
use crate::xlsx::colour::Rgb;
use crate::xlsx::error::{Result, XlsxError};
use crate::xlsx::strings::encode;
use crate::xlsx::xml::escape;

/// Excel's limit, in UTF-16 units.
const MAX_CELL_TEXT: usize = 32_767;
/// The most that a drop-down list's choices may come to, each with a comma before it, in UTF-16 units.
const MAX_CHOICES_TEXT: usize = 254;

/// Text is always stored as text, even if it looks like a number or a formula.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Content {
    #[default]
    Empty,
    Text(String),
    Number(f64),
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        if text.is_empty() { Self::Empty } else { Self::Text(text) }
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&String> for Content {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl<T: Into<Self>> From<Option<T>> for Content {
    fn from(content: Option<T>) -> Self {
        content.map_or(Self::Empty, Into::into)
    }
}

macro_rules! content_from_numbers {
    ($($number:ty),*) => {$(
        impl From<$number> for Content {
            fn from(number: $number) -> Self {
                Self::Number(number as f64)
            }
        }
    )*};
}
content_from_numbers!(f64, i8, i16, i32, i64, u8, u16, u32, u64, usize);

impl Content {
    /// Fails if Excel could not hold this at that place.
    pub(super) fn check(&self, sheet: &str, at: CellRef) -> Result<()> {
        let why = match self {
            _ if !at.is_on_sheet() => "it is beyond the edge of the sheet",
            Self::Text(text) if text.len() > MAX_CELL_TEXT && text.encode_utf16().count() > MAX_CELL_TEXT => {
                "its text would be over Excel's limit of 32,767 characters in a cell. Shorten it"
            }
            Self::Number(number) if !number.is_finite() => "its value is not a number",
            _ => return Ok(()),
        };
        Err(XlsxError::Unwritable { place: format!("{sheet}!{at}"), why })
    }

    /// Writes a `c` element. Text goes inline, so the shared strings keep their bytes.
    pub(super) fn write(&self, prefix: &str, at: CellRef, format: usize, out: &mut String) {
        let _ = write!(out, "<{prefix}c r=\"{at}\"");
        if format != 0 {
            let _ = write!(out, " s=\"{format}\"");
        }
        match self {
            Self::Empty => out.push_str("/>"),
            Self::Number(number) => {
                let _ = write!(out, "><{prefix}v>{number}</{prefix}v></{prefix}c>");
            }
            Self::Text(text) => {
                let has_spacing = text.contains(['\n', '\t']) || text.trim() != text;
                let space = if has_spacing { " xml:space=\"preserve\"" } else { "" };
                out.extend([" t=\"inlineStr\"><", prefix, "is><", prefix, "t", space, ">", &escape(&encode(text))]);
                out.extend(["</", prefix, "t></", prefix, "is></", prefix, "c>"]);
            }
        }
    }
}

/// The looks that a cell of ours can have.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Style {
    #[default]
    Plain,
    /// Large and bold, for the top of a sheet. Like `Heading` and `Note`, it runs on over empty cells to its right.
    Title,
    /// Bold, for the top of a section.
    Heading,
    /// A grey italic line of help.
    Note,
    /// A column's heading: white on slate.
    Header,
    /// The same, over a column of numbers.
    HeaderRight,
    Wrapped,
    Bold,
    /// Bold under a rule.
    Total,
    /// Two decimal places.
    Decimal,
    /// `+1`, `0`, `-1`.
    Signed,
    /// A number that lines up with text.
    Left,
}

/// A cell of a [`NewSheet`]. Text and numbers convert into plain ones: `vec!["Turn".into(), 7.into()]`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct NewCell {
    pub content: Content,
    pub style: Style,
}

impl NewCell {
    pub fn new(content: impl Into<Content>, style: Style) -> Self {
        Self { content: content.into(), style }
    }
}

impl<T: Into<Content>> From<T> for NewCell {
    fn from(content: T) -> Self {
        Self::new(content, Style::Plain)
    }
}

/// A list to pick from. Other words may still be typed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DropDown {
    pub cells: CellRange,
    /// Excel allows no commas and 255 characters in all; choices that break this are left off the list.
    pub choices: Vec<String>,
}

impl DropDown {
    pub(super) fn formula(&self) -> Option<String> {
        let mut choices = String::new();
        for choice in self.choices.iter().filter(|choice| !choice.contains(|c: char| c == ',' || c.is_control())) {
            let longer = format!("{choices},{}", choice.replace('"', "\"\""));
            if longer.encode_utf16().count() <= MAX_CHOICES_TEXT {
                choices = longer;
            }
        }
        Some(format!("\"{}\"", choices.strip_prefix(',')?))
    }
}

/// A whole sheet. It prints in landscape, one page wide.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct NewSheet {
    /// From row 1 and column A. An empty row is a gap.
    pub rows: Vec<Vec<NewCell>>,
    /// In characters. A column that is not listed, or has width 0, is fitted to its cells.
    pub widths: Vec<f64>,
    /// The index in `rows` of the column headings. That row and those above it stay in view, if they are few.
    pub header_row: Option<u32>,
    /// Whether the headings have filter buttons.
    pub filter: bool,
    pub drop_downs: Vec<DropDown>,
    pub tab_colour: Option<Rgb>,
    /// For a sheet that is a page to read more than a table.
    pub hide_gridlines: bool,
    /// Whether it has no tab, if it is added.
    pub hidden: bool,
}

impl NewSheet {
    /// Adds a row whose cells all have one style.
    pub fn push_row<T: Into<Content>>(&mut self, style: Style, cells: impl IntoIterator<Item = T>) {
        self.rows.push(cells.into_iter().map(|content| NewCell::new(content, style)).collect());
    }

    /// Adds a row of column headings and makes it the `header_row`.
    pub fn push_header<T: Into<Content>>(&mut self, headings: impl IntoIterator<Item = T>) {
        self.header_row = Some(self.rows.len() as u32);
        self.push_row(Style::Header, headings);
    }

    /// The block from `A1` that holds every cell.
    pub(super) fn extent(&self) -> CellRange {
        let cols = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        let last = CellRef::new(self.rows.len().saturating_sub(1) as u32, cols.saturating_sub(1) as u32);
        CellRange::new(CellRef::default(), last)
    }

    /// The headings and all beneath them, if they have filter buttons.
    pub(super) fn filtered(&self) -> Option<CellRange> {
        if !self.filter {
            return None;
        }
        let row = self.header_row?;
        let last_col = self.rows.get(row as usize)?.len().checked_sub(1)? as u32;
        Some(CellRange::new(CellRef::new(row, 0), CellRef::new(self.extent().last.row, last_col)))
    }
}
