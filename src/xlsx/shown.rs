//! Number formats that make a number read as something else: a date, `1.20E+04` or `007`.

use std::fmt::Write;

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
    Half,
    Literal(char),
}

impl NumberFormat {
    /// That of each cell format, by its number.
    pub(super) fn all(styles: &Element) -> Vec<Option<Self>> {
        let of = |format: &Element| {
            let id: u32 = format.find("xf")?.number("numFmtId")?;
            let own = styles.list("numFmts").iter().find(|own| own.number("numFmtId") == Some(id));
            own.and_then(|own| own.get("formatCode"))
                .or_else(|| built_in(id).map(Into::into))
                .and_then(|it| Self::of(&it))
        };
        styles.list("cellXfs").iter().map(of).collect()
    }

    fn of(code: &str) -> Option<Self> {
        let pieces = pieces(code);
        let has = |letters: &str| {
            pieces.iter().any(|it| matches!(it, FormatPiece::Field(letter, _) if letters.contains(*letter)))
        };
        match pieces[..] {
            _ if code.to_lowercase().contains("general") => None,
            _ if has("%") => Some(Self::Percent),
            _ if has("ymdhs") => Some(Self::Date(code.to_owned())),
            _ if has("e") && has("0") => Some(Self::Scientific),
            [FormatPiece::Field('0', digits)] => Some(Self::Whole(digits)),
            _ => None,
        }
    }

    /// `None` where the plain number says it as well. A workbook from an old Mac counts its days `from_1904`.
    pub(super) fn show(&self, number: f64, from_1904: bool) -> Option<String> {
        match self {
            Self::Date(code) if (0.0..LAST_DAY).contains(&number) => {
                Some(date(code, number + if from_1904 { 1462.0 } else { 0.0 }))
            }
            Self::Scientific => {
                let text = format!("{number:.2E}");
                let (digits, power) = text.split_once('E')?;
                Some(format!("{digits}E{:+03}", power.parse::<i32>().ok()?))
            }
            Self::Whole(digits) if *digits > 1 || number.fract() != 0.0 => {
                Some(format!("{:0digits$}", number.round() + 0.0))
            }
            _ => None,
        }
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
    let code = code.replace("AM/PM", "\u{1}").replace("am/pm", "\u{1}");
    let mut rest = code.chars().peekable();
    while let Some(next) = rest.next() {
        match next.to_ascii_lowercase() {
            ';' => break,
            '\u{1}' => pieces.push(FormatPiece::Half),
            '"' => pieces.extend(rest.by_ref().take_while(|it| *it != '"').map(FormatPiece::Literal)),
            '\\' => pieces.extend(rest.next().map(FormatPiece::Literal)),
            '_' | '*' => drop(rest.next()),
            '[' => drop(rest.by_ref().find(|it| *it == ']')),
            letter @ ('y' | 'm' | 'd' | 'h' | 's' | 'e' | '0' | '%') => {
                let more = std::iter::from_fn(|| rest.next_if(|it| it.eq_ignore_ascii_case(&letter))).count();
                pieces.push(FormatPiece::Field(letter, 1 + more.min(30)));
            }
            _ => pieces.push(FormatPiece::Literal(next)),
        }
    }
    pieces
}

fn date(code: &str, serial: f64) -> String {
    let seconds = (serial * 86_400.0).round() as usize;
    let days = seconds / 86_400;
    let hour = seconds / 3600 % 24;
    let minute = seconds / 60 % 60;
    let day = calamine::ExcelDateTime::new(days as f64, calamine::ExcelDateTimeType::DateTime, false);
    let (year, month, day, ..) = day.to_ymd_hms_milli();
    let pieces = pieces(code);
    let month = usize::from(month).clamp(1, 12);
    let has_halves = pieces.iter().any(|piece| matches!(piece, FormatPiece::Half));
    let letter = |piece: &FormatPiece| if let FormatPiece::Field(letter, _) = piece { Some(*letter) } else { None };
    let mut out = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        // The same letter is the minutes beside hours or seconds, and otherwise the month.
        let is_time = pieces[..index].iter().rev().find_map(letter) == Some('h')
            || pieces[index + 1..].iter().find_map(letter) == Some('s');
        let name = |name: &'static str, len| if len == 3 { &name[..3] } else { name };
        let _ = match *piece {
            FormatPiece::Literal(character) => write!(out, "{character}"),
            FormatPiece::Half => write!(out, "{}", if hour < 12 { "AM" } else { "PM" }),
            FormatPiece::Field('y', ..=2) => write!(out, "{:02}", year % 100),
            FormatPiece::Field('y' | 'e', _) => write!(out, "{year}"),
            FormatPiece::Field('m', len @ 3..) => write!(out, "{}", name(MONTHS[month - 1], len)),
            FormatPiece::Field('m', len) => write!(out, "{:0len$}", if is_time { minute } else { month }),
            FormatPiece::Field('d', len @ 3..) => write!(out, "{}", name(DAYS[days % 7], len)),
            FormatPiece::Field('d', len) => write!(out, "{day:0len$}"),
            FormatPiece::Field('h', len) => {
                write!(out, "{:0len$}", if has_halves { (hour + 11) % 12 + 1 } else { hour })
            }
            FormatPiece::Field('s', len) => write!(out, "{:0len$}", seconds % 60),
            FormatPiece::Field(other, len) => write!(out, "{}", other.to_string().repeat(len)),
        };
    }
    out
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
