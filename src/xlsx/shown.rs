//! Number formats that make a number read as something else: a date, `1.20E+04` or `007`.

use std::fmt::Write;

use super::book::Book;
use super::cells::{Cell, CellValue};
use super::xml::Element;

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
];
const DAYS: [&str; 7] = ["Saturday", "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday"];
/// For a date that each computer shows in the manner of its own country.
const LOCAL_DATE: &str = "d mmmm yyyy";
/// The last day of the year 9999.
const LAST_DAY: f64 = 2_958_465.0;
const DAYS_FROM_1900_TO_1904: f64 = 1462.0;
const SECONDS_PER_DAY: usize = 86_400;
/// A longer run of one letter in a code is cut to this.
const MAX_FIELD_LEN: usize = 31;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NumberFormat {
    /// Or a time of day, with its code.
    Date(String),
    Scientific,
    /// Rounded, and with noughts in front to so many digits.
    Whole(usize),
    Percent,
}

/// A run of one letter of a format's code, or something that is printed as it is.
enum FormatPiece {
    Field(char, usize),
    AmOrPm,
    Literal(char),
}

impl FormatPiece {
    fn field_letter(&self) -> Option<char> {
        match self {
            Self::Field(letter, _) => Some(*letter),
            Self::AmOrPm | Self::Literal(_) => None,
        }
    }
}

impl NumberFormat {
    /// That of each cell format, by its number.
    pub(super) fn all(styles: &Element) -> Vec<Option<Self>> {
        styles.list("cellXfs").iter().map(|format| Self::of_cell_format(format, styles)).collect()
    }

    fn of_cell_format(format: &Element, styles: &Element) -> Option<Self> {
        let id: u32 = format.find("xf")?.number("numFmtId")?;
        let own = styles.list("numFmts").iter().find(|own| own.number("numFmtId") == Some(id));
        match own.and_then(|own| own.get("formatCode")) {
            Some(code) => Self::of(&code),
            None => Self::of(built_in(id)?),
        }
    }

    fn of(code: &str) -> Option<Self> {
        let pieces = pieces(code);
        let has_any_of =
            |letters: &str| pieces.iter().filter_map(FormatPiece::field_letter).any(|letter| letters.contains(letter));
        if code.to_lowercase().contains("general") {
            None
        } else if has_any_of("%") {
            Some(Self::Percent)
        } else if has_any_of("ymdhs") {
            Some(Self::Date(code.to_owned()))
        } else if has_any_of("e") && has_any_of("0") {
            Some(Self::Scientific)
        } else if let [FormatPiece::Field('0', digits)] = pieces[..] {
            Some(Self::Whole(digits))
        } else {
            None
        }
    }

    /// `None` where the plain number says it as well. A workbook from an old Mac counts its days `from_1904`.
    pub(super) fn show(&self, number: f64, from_1904: bool) -> Option<String> {
        match self {
            Self::Date(code) if (0.0..LAST_DAY).contains(&number) => {
                let offset = if from_1904 { DAYS_FROM_1900_TO_1904 } else { 0.0 };
                Some(date(code, number + offset))
            }
            Self::Scientific => {
                let text = format!("{number:.2E}");
                let (digits, power) = text.split_once('E')?;
                Some(format!("{digits}E{:+03}", power.parse::<i32>().ok()?))
            }
            Self::Whole(digits) if *digits > 1 || number.fract() != 0.0 => {
                // Adding nought turns -0 into 0.
                Some(format!("{:0digits$}", number.round() + 0.0))
            }
            _ => None,
        }
    }
}

impl Book {
    /// The two numbers that a spreadsheet has made this date of: its month with its day, or else with its year. `None`
    /// for a time of day, which nobody's `2-3` becomes.
    pub fn date_figures(&self, cell: &Cell, format: &NumberFormat) -> Option<[u16; 2]> {
        let (CellValue::Number(serial), NumberFormat::Date(code)) = (&cell.value, format) else { return None };
        if serial.fract() != 0.0 {
            return None;
        }
        let from_1904 = self.root.child("workbookPr").is_some_and(|properties| properties.flag("date1904"));
        let date = calamine::ExcelDateTime::new(*serial, calamine::ExcelDateTimeType::DateTime, from_1904);
        let (year, month, day, ..) = date.to_ymd_hms_milli();
        let shows = |letter| pieces(code).iter().any(|piece| piece.field_letter() == Some(letter));
        let is_month_of_year = day == 1 && shows('y') && !shows('d');
        Some([month.into(), if is_month_of_year { year % 100 } else { day.into() }])
    }
}

fn built_in(id: u32) -> Option<&'static str> {
    Some(match id {
        1 | 3 => "0",
        9 | 10 => "0%",
        11 | 48 => "0.00E+00",
        14 | 27..=31 | 34..=36 | 50..=58 => LOCAL_DATE,
        15 => "d-mmm-yy",
        16 => "d-mmm",
        17 => "mmm-yy",
        18 => "h:mm AM/PM",
        19 => "h:mm:ss AM/PM",
        20 | 32 => "h:mm",
        21 | 33 | 46 => "h:mm:ss",
        22 => "d mmmm yyyy h:mm",
        45 | 47 => "mm:ss",
        _ => return None,
    })
}

/// The first section of a code, without its colours and its locale.
fn pieces(code: &str) -> Vec<FormatPiece> {
    let mut pieces = Vec::new();
    // A control character stands in for these, so that their letters are not taken for fields.
    let code = code.replace("AM/PM", "\u{1}").replace("am/pm", "\u{1}");
    let mut rest = code.chars().peekable();
    while let Some(next) = rest.next() {
        match next.to_ascii_lowercase() {
            ';' => break,
            '\u{1}' => pieces.push(FormatPiece::AmOrPm),
            '"' => pieces.extend(rest.by_ref().take_while(|c| *c != '"').map(FormatPiece::Literal)),
            '\\' => pieces.extend(rest.next().map(FormatPiece::Literal)),
            // The next character is only padding.
            '_' | '*' => {
                rest.next();
            }
            '[' => {
                rest.find(|c| *c == ']');
            }
            letter @ ('y' | 'm' | 'd' | 'h' | 's' | 'e' | '0' | '%') => {
                let mut len = 1;
                while rest.next_if(|c| c.eq_ignore_ascii_case(&letter)).is_some() {
                    len += 1;
                }
                pieces.push(FormatPiece::Field(letter, len.min(MAX_FIELD_LEN)));
            }
            _ => pieces.push(FormatPiece::Literal(next)),
        }
    }
    pieces
}

fn date(code: &str, serial: f64) -> String {
    let seconds = (serial * SECONDS_PER_DAY as f64).round() as usize;
    let days = seconds / SECONDS_PER_DAY;
    let hour = seconds / 3600 % 24;
    let minute = seconds / 60 % 60;
    let midnight = calamine::ExcelDateTime::new(days as f64, calamine::ExcelDateTimeType::DateTime, false);
    let (year, month, day, ..) = midnight.to_ymd_hms_milli();
    let month = usize::from(month).clamp(1, 12);

    let pieces = pieces(code);
    let has_am_or_pm = pieces.iter().any(|piece| matches!(piece, FormatPiece::AmOrPm));
    let clock_hour = if has_am_or_pm { (hour + 11) % 12 + 1 } else { hour };

    let mut out = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        let _ = match *piece {
            FormatPiece::Literal(character) => write!(out, "{character}"),
            FormatPiece::AmOrPm => write!(out, "{}", if hour < 12 { "AM" } else { "PM" }),
            FormatPiece::Field('y', ..=2) => write!(out, "{:02}", year % 100),
            FormatPiece::Field('y' | 'e', _) => write!(out, "{year}"),
            FormatPiece::Field('m', len @ 3..) => write!(out, "{}", name_for_field(MONTHS[month - 1], len)),
            FormatPiece::Field('m', len) if means_minutes(&pieces, index) => write!(out, "{minute:0len$}"),
            FormatPiece::Field('m', len) => write!(out, "{month:0len$}"),
            FormatPiece::Field('d', len @ 3..) => write!(out, "{}", name_for_field(DAYS[days % 7], len)),
            FormatPiece::Field('d', len) => write!(out, "{day:0len$}"),
            FormatPiece::Field('h', len) => write!(out, "{clock_hour:0len$}"),
            FormatPiece::Field('s', len) => write!(out, "{:0len$}", seconds % 60),
            FormatPiece::Field(other, len) => write!(out, "{}", other.to_string().repeat(len)),
        };
    }
    out
}

/// An `m` is the minutes beside hours or seconds, and otherwise the month.
fn means_minutes(pieces: &[FormatPiece], index: usize) -> bool {
    let before = pieces[..index].iter().rev().find_map(FormatPiece::field_letter);
    let after = pieces[index + 1..].iter().find_map(FormatPiece::field_letter);
    before == Some('h') || after == Some('s')
}

/// `mmm` and `ddd` show three letters of a name; longer fields show it all.
fn name_for_field(name: &str, field_len: usize) -> &str {
    if field_len == 3 { &name[..3] } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_reads_as_its_format_shows_it() {
        let show = |code, number| NumberFormat::of(code).and_then(|it| it.show(number, false)).unwrap_or_default();
        assert_eq!(show("[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", 46191.0), "Thursday, June 18, 2026");
        assert_eq!(show("d/m/yy h:mm AM/PM;@", 46191.75), "18/6/26 6:00 PM");
        assert_eq!([show("0.00E+00", 12000.0), show("000", 7.0)], ["1.20E+04", "007"]);
        assert_eq!([show("0", 2.5), show("0", -0.2), show("0", 2.0)], ["3", "0", ""]);
        assert_eq!([show("0 \"days\"", 7.0), show("[Red]0.0", 7.0), show("General", 7.0), show("d", -1.0)], [""; 4]);
    }
}
