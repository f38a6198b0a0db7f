//! Sizes for the columns and rows of a sheet that we write. Not every spreadsheet program fits rows on loading.

use unicode_width::UnicodeWidthStr;

use super::content::{Content, NewCell, NewSheet, Style};

pub const LINE_POINTS: f64 = 15.0;
pub const MAX_ROW_POINTS: f64 = 409.0;
const TITLE_POINTS: f64 = 26.0;
const HEADING_POINTS: f64 = 19.0;

// Widths are in characters.
const LEAST_WIDTH: f64 = 6.0;
const MOST_WIDTH: f64 = 110.0;
const MOST_WRAPPED_WIDTH: f64 = 70.0;

/// The width of each column, in characters: as given, or else enough for its cells.
pub fn widths(sheet: &NewSheet) -> Vec<f64> {
    let mut widths = vec![LEAST_WIDTH; (sheet.extent().cols() as usize).max(sheet.widths.len())];
    for row in &sheet.rows {
        let last = row.iter().rposition(|cell| cell.content != Content::Empty);
        for (col, cell) in row.iter().enumerate() {
            widths[col] = widths[col].max(needed_width(cell, Some(col) == last, sheet.filter));
        }
    }
    for (width, &given) in widths.iter_mut().zip(&sheet.widths) {
        if given > 0.0 {
            *width = given;
        }
    }
    widths
}

impl NewCell {
    /// The width that it needs in a table, in characters.
    pub fn width(&self) -> f64 {
        needed_width(self, false, false)
    }
}

fn needed_width(cell: &NewCell, is_last_in_row: bool, has_filter: bool) -> f64 {
    let characters = match &cell.content {
        Content::Empty => 0.0,
        Content::Text(text) => text.lines().map(str::width).max().unwrap_or(0) as f64,
        Content::Number(number) => {
            let magnitude = number.abs().max(1.0).log10().floor();
            // Room for the first digit, a sign and an indent, and for a point and three places if need be.
            magnitude + if number.fract() == 0.0 { 3.0 } else { 7.0 }
        }
    };
    match cell.style {
        // These run on over the empty cells to their right.
        Style::Title | Style::Heading | Style::Note if is_last_in_row => 0.0,
        Style::Header | Style::HeaderRight => {
            let margin = if has_filter { 3.5 } else { 2.5 };
            characters * 1.1 + margin
        }
        Style::Wrapped => (characters + 1.0).min(MOST_WRAPPED_WIDTH),
        Style::Decimal => characters + 4.0,
        _ => (characters * 1.05 + 1.5).min(MOST_WIDTH),
    }
}

/// The height of a row in points, if one line is not enough.
pub fn height(row: &[NewCell], widths: &[f64]) -> Option<f64> {
    let tallest = row.iter().zip(widths).map(|(cell, &width)| needed_height(cell, width)).fold(0.0, f64::max);
    let points = tallest.min(MAX_ROW_POINTS);
    (points > LINE_POINTS).then_some(points)
}

fn needed_height(cell: &NewCell, width: f64) -> f64 {
    match (cell.style, &cell.content) {
        (Style::Title, _) => TITLE_POINTS,
        (Style::Heading | Style::Header | Style::HeaderRight, _) => HEADING_POINTS,
        (Style::Wrapped, Content::Text(text)) => text.lines().map(|line| lines(line, width)).sum::<f64>() * LINE_POINTS,
        _ => LINE_POINTS,
    }
}

/// Letters are narrower than the digits in which widths are counted, which makes up for breaking between words.
fn lines(line: &str, width: f64) -> f64 {
    (line.width() as f64 / width.max(1.0)).ceil().max(1.0)
}
