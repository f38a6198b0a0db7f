//! The references and names in a formula, told apart from its strings, functions and table columns.

use std::fmt::Write;
use std::ops::Range;

use super::address::{CellRange, CellRef};

/// A row or a column of a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RowOrColumn {
    pub index: u32,
    /// It has a `$`.
    pub is_fixed: bool,
}

/// `B2`, or one end of `B:C` or `2:3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ReferenceCorner {
    pub row: Option<RowOrColumn>,
    pub col: Option<RowOrColumn>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Reference {
    pub first: ReferenceCorner,
    /// `None` for a single cell.
    pub last: Option<ReferenceCorner>,
}

pub(super) enum Term<'f> {
    /// With the name of its sheet, if it gives one.
    Cells(Option<String>, Reference),
    /// A defined name, or a table's.
    Name(&'f str),
    Function(&'f str),
    /// `[Loss]`, of the table that the formula stands in.
    Column,
}

impl ReferenceCorner {
    fn parse(word: &str) -> Option<Self> {
        let bare = word.strip_prefix('$').unwrap_or(word);
        let letters = bare.bytes().take_while(u8::is_ascii_alphabetic).count();
        let (col, row) = word.split_at(if letters == 0 { 0 } else { word.len() - bare.len() + letters });
        let cell =
            CellRef::parse(&[if col.is_empty() { "A" } else { col }, if row.is_empty() { "1" } else { row }].concat())?;
        let line =
            |text: &str, index| (!text.is_empty()).then(|| RowOrColumn { index, is_fixed: text.starts_with('$') });
        (!word.is_empty()).then(|| Self { row: line(row, cell.row), col: line(col, cell.col) })
    }

    fn cell(self, otherwise: CellRef) -> CellRef {
        CellRef::new(self.row.map_or(otherwise.row, |it| it.index), self.col.map_or(otherwise.col, |it| it.index))
    }

    fn at(self, cell: CellRef) -> Self {
        let line = |line: Option<RowOrColumn>, index| line.map(|line| RowOrColumn { index, ..line });
        Self { row: line(self.row, cell.row), col: line(self.col, cell.col) }
    }

    fn write(self, out: &mut String) {
        let sign = |line: RowOrColumn| if line.is_fixed { "$" } else { "" };
        if let Some(col) = self.col {
            out.extend([sign(col), CellRef::new(0, col.index).to_string().trim_end_matches('1')]);
        }
        if let Some(row) = self.row {
            let _ = write!(out, "{}{}", sign(row), row.index + 1);
        }
    }
}

impl Reference {
    pub fn block(self) -> CellRange {
        CellRange::new(self.first.cell(CellRef::default()), self.last.unwrap_or(self.first).cell(CellRef::LAST))
    }

    /// The same kind of reference, to another block.
    pub fn to(self, block: CellRange) -> Self {
        if block == self.block() {
            return self;
        }
        Self { first: self.first.at(block.first), last: self.last.map(|last| last.at(block.last)) }
    }

    /// As it reads when its formula is copied from one cell to another. Like Excel's, it wraps round the sheet.
    pub fn copied(self, from: CellRef, to: CellRef) -> Self {
        let line = |line: Option<RowOrColumn>, from: u32, to: u32, last: u32| {
            let index = |it: RowOrColumn| it.index.wrapping_add(to).wrapping_sub(from) & last;
            line.map(|it| if it.is_fixed { it } else { RowOrColumn { index: index(it), ..it } })
        };
        let corner = |it: ReferenceCorner| ReferenceCorner {
            row: line(it.row, from.row, to.row, CellRef::LAST.row),
            col: line(it.col, from.col, to.col, CellRef::LAST.col),
        };
        Self { first: corner(self.first), last: self.last.map(corner) }
    }
}

/// The formula as it reads when copied from one cell to another.
pub(super) fn copied(formula: &str, from: CellRef, to: CellRef) -> String {
    rewrite(formula, |_, reference| reference.copied(from, to))
}

/// The formula with each reference as `change` gives it, which is told any sheet that the reference names.
pub(super) fn rewrite(formula: &str, mut change: impl FnMut(Option<&str>, Reference) -> Reference) -> String {
    let mut out = String::new();
    let mut done = 0;
    for (span, term) in terms(formula) {
        let Term::Cells(sheet, old) = term else { continue };
        let new = change(sheet.as_deref(), old);
        if new != old {
            out.push_str(&formula[done..span.start]);
            new.first.write(&mut out);
            if let Some(last) = new.last {
                out.push(':');
                last.write(&mut out);
            }
            done = span.end;
        }
    }
    out + &formula[done..]
}

/// The blocks that a formula names on its own sheet.
pub fn blocks_named(formula: &str) -> Vec<CellRange> {
    let own = |(_, term)| if let Term::Cells(None, reference) = term { Some(reference.block()) } else { None };
    terms(formula).into_iter().filter_map(own).collect()
}

/// Each term with its place in the text. That of a reference leaves out its sheet.
pub(super) fn terms(formula: &str) -> Vec<(Range<usize>, Term<'_>)> {
    let mut terms = Vec::new();
    let mut at = 0;
    let mut sheet = None;
    while let Some(first) = formula[at..].chars().next() {
        let rest = &formula[at..];
        let named = sheet.take();
        let mut len = match first {
            '"' | '\'' => quoted(rest, first),
            // The brackets before a sheet's name stand for another workbook.
            '[' => bracketed(rest) + word(&rest[bracketed(rest)..]).len(),
            '#' => 1 + word(&rest[1..]).len(),
            _ => word(rest).len().max(first.len_utf8()),
        };
        let (text, after) = rest.split_at(len);
        let second = after.strip_prefix(':').map(word).unwrap_or_default();
        let after_second = after.get(1 + second.len()..).unwrap_or_default();
        let term = if after.starts_with('!') {
            let bare = text.strip_prefix('\'').and_then(|it| it.strip_suffix('\''));
            (sheet, len) = (Some(bare.map_or_else(|| text.to_owned(), |it| it.replace("''", "'"))), len + 1);
            None
        } else if first == '[' {
            Some(Term::Column)
        } else if word(text).is_empty() {
            None
        } else if after.starts_with('(') {
            Some(Term::Function(text))
        } else if after.starts_with('[') {
            len += bracketed(after);
            Some(Term::Name(text))
        } else {
            let last = ReferenceCorner::parse(second).filter(|_| !after_second.starts_with(['(', '[', '!']));
            let kind = |corner: ReferenceCorner| (corner.row.is_some(), corner.col.is_some());
            match (ReferenceCorner::parse(text), last) {
                (Some(first), Some(last)) if kind(first) == kind(last) => {
                    len += 1 + second.len();
                    Some(Term::Cells(named, Reference { first, last: Some(last) }))
                }
                (Some(first), _) if kind(first) == (true, true) => {
                    Some(Term::Cells(named, Reference { first, last: None }))
                }
                // `Jan:Mar!B2` is of several sheets, and so of none that can be named.
                _ if !second.is_empty() && after_second.starts_with('!') => {
                    len += 2 + second.len();
                    sheet = Some(rest[..len - 1].to_owned());
                    None
                }
                _ => Some(Term::Name(text)),
            }
        };
        terms.extend(term.map(|term| (at..at + len, term)));
        at += len;
    }
    terms
}

fn word(text: &str) -> &str {
    let is_part = |c: char| c.is_ascii_alphanumeric() || !c.is_ascii() || "_.$\\?".contains(c);
    &text[..text.find(|c| !is_part(c)).unwrap_or(text.len())]
}

/// The length of the quotation that `text` starts with, in which a doubled mark stands for itself.
fn quoted(text: &str, mark: char) -> usize {
    let mut len = 0;
    while text[len..].starts_with(mark) {
        len = text[len + 1..].find(mark).map_or(text.len(), |end| len + end + 2);
    }
    len
}

/// The length of the brackets that `text` starts with, in which an apostrophe escapes the next character.
fn bracketed(text: &str) -> usize {
    let mut depth = 0;
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '\'' => drop(characters.next()),
            '[' => depth += 1,
            ']' if depth == 1 => return at + 1,
            ']' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copying_moves_references_and_nothing_that_only_looks_like_one() {
        let copy = |formula| copied(formula, CellRef::new(0, 0), CellRef::new(1, 1));
        assert_eq!(
            copy("SUM($H2:I$3,H:H,9:9,'T ''1'!B2,Q1!a1,Jan:Mar!B2)"),
            "SUM($H3:J$3,I:I,10:10,'T ''1'!C3,Q1!B2,Jan:Mar!C3)"
        );
        for same in
            ["Orbat[Day1]+Tab1[[#This Row],[A1']]]", "LOG10(1E5)&\"B2\"\"C3\"", "#REF!+Año1+A1.b", "\"é", "'", "["]
        {
            assert_eq!(copy(same), same);
        }
    }
}
