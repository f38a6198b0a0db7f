//! How every sheet but the board looks: a title, a line of help, and a table with drop-downs.

use rust_xlsxwriter::{DataValidation, Format, FormatAlign, FormatBorder, Formula, Worksheet, XlsxError};

/// The same as the headers of the sheets that a battle adds.
pub const SLATE: u32 = 0x34_495E;
const RULED: u32 = 0xD0_D5DA;

/// What a column's cells suggest. Any other word may still be typed, since abbreviations are allowed.
#[derive(Clone, Default)]
pub enum Offer {
    #[default]
    Nothing,
    Words(Vec<String>),
    /// The cells of a range.
    Range(String),
}

impl Offer {
    pub fn words<T: ToString>(words: impl IntoIterator<Item = T>) -> Self {
        Self::Words(words.into_iter().map(|word| word.to_string()).collect())
    }

    /// Puts the drop-down on some rows of a column, with a tip that shows when one of them is selected.
    pub fn add(&self, sheet: &mut Worksheet, [first, last]: [u32; 2], col: u16, tip: &str) -> Result<(), XlsxError> {
        let list = match self {
            Self::Nothing if tip.is_empty() => return Ok(()),
            Self::Nothing => DataValidation::new().allow_any_value(),
            Self::Words(words) => DataValidation::new().allow_list_strings(words)?,
            Self::Range(range) => DataValidation::new().allow_list_formula(Formula::new(range)),
        };
        sheet.add_data_validation(first, col, last, col, &list.show_error_message(false).set_input_message(tip)?)?;
        Ok(())
    }
}

#[derive(Clone, Default)]
pub struct Column {
    header: String,
    /// In characters.
    width: u16,
    tip: &'static str,
    offer: Offer,
    is_text: bool,
}

impl Column {
    pub fn new(header: impl ToString, width: u16, tip: &'static str) -> Self {
        Self { header: header.to_string(), width, tip, ..Self::default() }
    }

    #[must_use]
    pub fn offering(self, offer: Offer) -> Self {
        Self { offer, ..self }
    }

    /// Stops Excel from taking `2/4` for a date or `123E45` for a number.
    #[must_use]
    pub fn as_text(self) -> Self {
        Self { is_text: true, ..self }
    }
}

pub struct Table {
    pub name: &'static str,
    pub help: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
    /// Empty rows to rule below, for the player to fill.
    pub spare: u32,
}

impl Table {
    pub const FIRST_ROW: u32 = 3;

    pub fn sheet(&self) -> Result<Worksheet, XlsxError> {
        let widths: Vec<u16> = self.columns.iter().map(|column| column.width).collect();
        let mut sheet = page(self.name, &self.help, &widths)?;
        let ruled = self.rows.len() as u32 + self.spare;
        for (col, column) in (0..).zip(&self.columns) {
            sheet.write_with_format(Self::FIRST_ROW - 1, col, &column.header, &header())?;
            let format = if column.is_text { cell().set_num_format("@") } else { cell() };
            for row in 0..ruled {
                let text = self.rows.get(row as usize).and_then(|cells| cells.get(usize::from(col)));
                let (row, text) = (Self::FIRST_ROW + row, text.map_or("", String::as_str));
                if column.is_text {
                    sheet.write_with_format(row, col, text, &format)?;
                } else {
                    write_value(&mut sheet, (row, col), text, &format)?;
                }
            }
            column.offer.add(&mut sheet, [Self::FIRST_ROW, Self::FIRST_ROW + ruled + 200], col, column.tip)?;
        }
        sheet.set_freeze_panes(Self::FIRST_ROW, 0)?.set_selection(Self::FIRST_ROW, 0, Self::FIRST_ROW, 0)?;
        Ok(sheet)
    }
}

/// A sheet with its title and help in the first two rows, which prints one landscape page wide.
pub fn page(name: &str, help: &str, widths: &[u16]) -> Result<Worksheet, XlsxError> {
    let mut sheet = Worksheet::new();
    sheet.set_name(name)?.set_screen_gridlines(false).set_landscape().set_print_fit_to_pages(1, 0);
    for (col, width) in (0..).zip(widths) {
        sheet.set_column_width(col, *width)?;
    }
    sheet.write_with_format(0, 0, name, &title())?.set_row_height(0, 26)?;
    // Excel never fits a row to a merged cell.
    let lines = textwrap::wrap(help, usize::from(widths.iter().sum::<u16>())).len() as u32;
    sheet.merge_range(1, 0, 1, widths.len() as u16 - 1, help, &note())?.set_row_height(1, 15 * lines + 8)?;
    Ok(sheet)
}

/// Writes a number as a number, so that Excel does not flag it.
pub fn write_value(
    sheet: &mut Worksheet,
    (row, col): (u32, u16),
    text: &str,
    format: &Format,
) -> Result<(), XlsxError> {
    match text.parse::<f64>().ok().filter(|number| number.is_finite() && number.to_string() == text) {
        Some(number) => sheet.write_with_format(row, col, number, format)?,
        None => sheet.write_with_format(row, col, text, format)?,
    };
    Ok(())
}

pub fn title() -> Format {
    Format::new().set_bold().set_font_size(16).set_font_color(SLATE).set_align(FormatAlign::VerticalCenter)
}

pub fn note() -> Format {
    Format::new().set_italic().set_font_color(0x66_6666).set_text_wrap().set_align(FormatAlign::Top)
}

pub fn header() -> Format {
    cell().set_bold().set_font_color(0xFF_FFFF).set_background_color(SLATE)
}

pub fn cell() -> Format {
    let ruled = Format::new().set_border(FormatBorder::Thin).set_border_color(RULED);
    ruled.set_text_wrap().set_align(FormatAlign::Left).set_align(FormatAlign::Top)
}
