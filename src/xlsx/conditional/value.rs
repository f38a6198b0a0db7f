//! What formulas come to: the operators, and the functions that rules on a cell's value or text are made of.

use std::cmp::Ordering;

use crate::xlsx::cells::CellValue;

#[derive(Debug, Clone, PartialEq)]
pub enum FormulaValue {
    Blank,
    Number(f64),
    Text(String),
    Truth(bool),
    /// Such as `#VALUE!`.
    Error,
}

use FormulaValue::{Blank, Error, Number, Text, Truth};

impl FormulaValue {
    /// `None` for a formula that has no stored value.
    pub fn of(cell: Option<&CellValue>) -> Option<Self> {
        Some(match cell {
            None => Blank,
            Some(CellValue::Text(text)) if text.is_empty() => Blank,
            Some(CellValue::Text(text)) => Text(text.clone()),
            Some(CellValue::Number(number)) => Number(*number),
            Some(CellValue::Bool(truth)) => Truth(*truth),
            Some(CellValue::Error(_)) => Error,
            Some(CellValue::Uncalculated) => return None,
        })
    }

    /// This and the next two give `None` where a spreadsheet gives an error.
    pub fn number(&self) -> Option<f64> {
        match self {
            Blank => Some(0.0),
            Number(number) => Some(*number),
            Text(text) => text.trim().parse().ok(),
            Truth(truth) => Some(f64::from(u8::from(*truth))),
            Error => None,
        }
    }

    pub fn text(&self) -> Option<String> {
        match self {
            Blank => Some(String::new()),
            Number(number) => Some(CellValue::Number(*number).to_string()),
            Text(text) => Some(text.clone()),
            Truth(truth) => Some(CellValue::Bool(*truth).to_string()),
            Error => None,
        }
    }

    pub fn truth(&self) -> Option<bool> {
        if matches!(self, Text(_)) { None } else { Some(self.number()? != 0.0) }
    }

    /// Letter case does not count, and any text is greater than any number.
    fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Error, _) | (_, Error) => None,
            (Text(_), Text(_) | Blank) | (Blank, Text(_)) => {
                Some(self.text()?.to_lowercase().cmp(&other.text()?.to_lowercase()))
            }
            (Truth(_), Number(_) | Text(_)) | (Text(_), Number(_)) => Some(Ordering::Greater),
            (Number(_) | Text(_), Truth(_)) | (Number(_), Text(_)) => Some(Ordering::Less),
            _ => self.number()?.partial_cmp(&other.number()?),
        }
    }
}

/// What an operator or a function gives. `None` if it is not one that we know.
pub fn call(name: &str, arguments: &[FormulaValue]) -> Option<FormulaValue> {
    let value = match (name, arguments) {
        ("=" | "<>" | "<" | "<=" | ">" | ">=", [a, b]) => compared(name, a, b).map(Truth),
        ("+" | "-" | "*" | "/" | "MOD", [a, b]) => arithmetic(name, a, b).map(Number),
        ("&", [a, b]) => a.text().zip(b.text()).map(|(a, b)| Text(a + &b)),
        ("TRUE" | "FALSE", []) => Some(Truth(name == "TRUE")),
        ("AND" | "OR", _) => {
            let truths: Option<Vec<bool>> = arguments.iter().map(FormulaValue::truth).collect();
            truths.map(|truths| Truth(if name == "OR" { truths.contains(&true) } else { !truths.contains(&false) }))
        }
        ("NOT", [a]) => a.truth().map(|truth| Truth(!truth)),
        ("IF", [test, then]) => return call(name, &[test.clone(), then.clone(), Truth(false)]),
        ("IF", [test, then, otherwise]) => test.truth().map(|truth| if truth { then } else { otherwise }.clone()),
        ("IFERROR", [value, otherwise]) => Some(if *value == Error { otherwise } else { value }.clone()),
        ("ISBLANK", [a]) => Some(Truth(*a == Blank)),
        ("ISERROR" | "ISERR", [a]) => Some(Truth(*a == Error)),
        ("ISNUMBER", [a]) => Some(Truth(matches!(a, Number(_)))),
        ("ISTEXT", [a]) => Some(Truth(matches!(a, Text(_)))),
        ("ISEVEN" | "ISODD", [a]) => a.number().map(|a| Truth((a.trunc() % 2.0 == 0.0) == (name == "ISEVEN"))),
        ("ABS", [a]) => a.number().map(|a| Number(a.abs())),
        ("INT", [a]) => a.number().map(|a| Number(a.floor())),
        ("VALUE", [a]) => a.number().map(Number),
        ("LEN", [a]) => a.text().map(|a| Number(a.chars().count() as f64)),
        ("UPPER", [a]) => a.text().map(|a| Text(a.to_uppercase())),
        ("LOWER", [a]) => a.text().map(|a| Text(a.to_lowercase())),
        ("TRIM", [a]) => a.text().map(|a| Text(a.split_whitespace().collect::<Vec<_>>().join(" "))),
        ("EXACT", [a, b]) => a.text().zip(b.text()).map(|(a, b)| Truth(a == b)),
        ("LEFT" | "RIGHT", [a]) => return call(name, &[a.clone(), Number(1.0)]),
        ("LEFT", [a, count]) => part(a, &Number(1.0), count).map(Text),
        ("MID", [a, start, count]) => part(a, start, count).map(Text),
        ("RIGHT", [a, count]) => last_part(a, count).map(Text),
        ("SEARCH" | "FIND", [wanted, within] | [wanted, within, Number(1.0)]) => {
            place_of(name, wanted, within).map(Number)
        }
        ("COUNTIF", [a, criterion]) => meets(a, criterion).map(|meets| Number(f64::from(u8::from(meets)))),
        _ => return None,
    };
    Some(value.unwrap_or(Error))
}

fn compared(sign: &str, a: &FormulaValue, b: &FormulaValue) -> Option<bool> {
    let wanted = match a.compare(b)? {
        Ordering::Less => '<',
        Ordering::Equal => '=',
        Ordering::Greater => '>',
    };
    Some(sign.contains(wanted))
}

fn arithmetic(name: &str, a: &FormulaValue, b: &FormulaValue) -> Option<f64> {
    let a = a.number()?;
    let b = b.number()?;
    let result = match name {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        _ => a - b * (a / b).floor(),
    };
    result.is_finite().then_some(result)
}

/// So many letters, from one that is counted from 1.
fn part(text: &FormulaValue, start: &FormulaValue, count: &FormulaValue) -> Option<String> {
    let skipped = (start.number()? as usize).checked_sub(1)?;
    Some(text.text()?.chars().skip(skipped).take(count.number()? as usize).collect())
}

fn last_part(text: &FormulaValue, count: &FormulaValue) -> Option<String> {
    let text = text.text()?;
    let skipped = text.chars().count().saturating_sub(count.number()? as usize);
    Some(text.chars().skip(skipped).collect())
}

/// Where one text begins in another, counted from 1. `SEARCH` takes wildcards and any letter case.
fn place_of(name: &str, wanted: &FormulaValue, within: &FormulaValue) -> Option<f64> {
    let wanted = wanted.text()?;
    let within = within.text()?;
    let before = if name == "FIND" {
        within[..within.find(&wanted)?].chars().count()
    } else {
        let ends = match_ends(&wanted, &within, true);
        ends.into_iter().flatten().min()?
    };
    Some(before as f64 + 1.0)
}

/// Whether a value meets a criterion such as `>2` or `*wood*`.
fn meets(value: &FormulaValue, criterion: &FormulaValue) -> Option<bool> {
    let criterion = criterion.text()?;
    let wanted = criterion.trim_start_matches(['<', '>', '=']);
    let sign = &criterion[..criterion.len() - wanted.len()];
    let sign = if sign.is_empty() { "=" } else { sign };
    match (wanted.parse(), value) {
        (Ok(number), Number(_)) => compared(sign, value, &Number(number)),
        (Ok(_), _) => Some(sign == "<>"),
        (Err(_), _) => {
            let is_match = match_ends(wanted, &value.text()?, false).pop().flatten().is_some();
            Some(is_match == (sign == "="))
        }
    }
}

/// For each place in the text, where the first match of the pattern that ends there begins. In the pattern `*` is any
/// letters, `?` is one, and `~` takes that meaning from the next.
fn match_ends(pattern: &str, text: &str, may_start_anywhere: bool) -> Vec<Option<usize>> {
    let text: Vec<char> = text.to_lowercase().chars().collect();
    let mut ends: Vec<_> = (0..=text.len()).map(|at| (may_start_anywhere || at == 0).then_some(at)).collect();
    let pattern = pattern.to_lowercase();
    let mut pattern = pattern.chars().peekable();
    while let Some(letter) = pattern.next() {
        if letter == '*' {
            for at in 1..ends.len() {
                ends[at] = ends[at - 1].into_iter().chain(ends[at]).min();
            }
            continue;
        }
        let wanted = pattern.next_if(|next| letter == '~' && "*?~".contains(*next)).unwrap_or(letter);
        for at in (0..text.len()).rev() {
            ends[at + 1] = if letter == '?' || text[at] == wanted { ends[at] } else { None };
        }
        ends[0] = None;
    }
    ends
}
