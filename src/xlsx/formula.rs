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

impl RowOrColumn {
    /// `text` is the letters or the digits of a reference, which may lack either.
    fn spelt(text: &str, index: u32) -> Option<Self> {
        if text.is_empty() { None } else { Some(Self { index, is_fixed: text.starts_with('$') }) }
    }

    fn sign(self) -> &'static str {
        if self.is_fixed { "$" } else { "" }
    }

    fn copied(self, from: u32, to: u32, last: u32) -> Self {
        if self.is_fixed {
            return self;
        }
        // A sheet's numbers of rows and of columns are powers of two, so masking with the last one wraps round.
        Self { index: self.index.wrapping_add(to).wrapping_sub(from) & last, ..self }
    }
}

impl ReferenceCorner {
    fn parse(word: &str) -> Option<Self> {
        if word.is_empty() {
            return None;
        }
        let bare = word.strip_prefix('$').unwrap_or(word);
        let letters = bare.bytes().take_while(u8::is_ascii_alphabetic).count();
        let col_len = if letters == 0 { 0 } else { word.len() - bare.len() + letters };
        let (col, row) = word.split_at(col_len);

        let col_or_first = if col.is_empty() { "A" } else { col };
        let row_or_first = if row.is_empty() { "1" } else { row };
        let cell = CellRef::parse(&[col_or_first, row_or_first].concat())?;
        Some(Self { row: RowOrColumn::spelt(row, cell.row), col: RowOrColumn::spelt(col, cell.col) })
    }

    fn is_cell(self) -> bool {
        self.row.is_some() && self.col.is_some()
    }

    /// Whether both are cells, both rows or both columns.
    fn is_like(self, other: Self) -> bool {
        self.row.is_some() == other.row.is_some() && self.col.is_some() == other.col.is_some()
    }

    /// Whether it has a row, and one without a `$`.
    pub fn has_relative_row(self) -> bool {
        self.row.is_some_and(|row| !row.is_fixed)
    }

    /// Its cell, with any row or column that it lacks taken from `otherwise`.
    fn cell(self, otherwise: CellRef) -> CellRef {
        let row = self.row.map_or(otherwise.row, |row| row.index);
        let col = self.col.map_or(otherwise.col, |col| col.index);
        CellRef::new(row, col)
    }

    fn at(self, cell: CellRef) -> Self {
        Self {
            row: self.row.map(|row| RowOrColumn { index: cell.row, ..row }),
            col: self.col.map(|col| RowOrColumn { index: cell.col, ..col }),
        }
    }

    fn copied(self, from: CellRef, to: CellRef) -> Self {
        Self {
            row: self.row.map(|row| row.copied(from.row, to.row, CellRef::LAST.row)),
            col: self.col.map(|col| col.copied(from.col, to.col, CellRef::LAST.col)),
        }
    }

    fn write(self, out: &mut String) {
        if let Some(col) = self.col {
            let top_cell = CellRef::new(0, col.index).to_string();
            out.extend([col.sign(), top_cell.trim_end_matches('1')]);
        }
        if let Some(row) = self.row {
            let _ = write!(out, "{}{}", row.sign(), row.index + 1);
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
        Self { first: self.first.copied(from, to), last: self.last.map(|last| last.copied(from, to)) }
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
    let mut blocks = Vec::new();
    for (_, term) in terms(formula) {
        if let Term::Cells(None, reference) = term {
            blocks.push(reference.block());
        }
    }
    blocks
}

/// What a stretch of a formula turns out to be.
enum FormulaToken<'f> {
    Term(Term<'f>),
    /// A sheet's name and its `!`, for the reference that follows.
    Sheet(String),
    /// A string, an operator or the like.
    Other,
}

/// Each term with its place in the text. That of a reference leaves out its sheet.
pub(super) fn terms(formula: &str) -> Vec<(Range<usize>, Term<'_>)> {
    let mut terms = Vec::new();
    let mut at = 0;
    let mut sheet = None;
    while let Some(first) = formula[at..].chars().next() {
        let (token, len) = token(&formula[at..], first, sheet.take());
        match token {
            FormulaToken::Term(term) => terms.push((at..at + len, term)),
            FormulaToken::Sheet(name) => sheet = Some(name),
            FormulaToken::Other => {}
        }
        at += len;
    }
    terms
}

/// The token that `rest` starts with, and its length. `first` is its first character, and `sheet` any that was named
/// just before it.
fn token(rest: &str, first: char, sheet: Option<String>) -> (FormulaToken<'_>, usize) {
    let len = match first {
        '"' | '\'' => quoted(rest, first),
        // The brackets before a sheet's name stand for another workbook.
        '[' => bracketed(rest) + word(&rest[bracketed(rest)..]).len(),
        '#' => 1 + word(&rest[1..]).len(),
        _ => word(rest).len().max(first.len_utf8()),
    };
    let (text, after) = rest.split_at(len);
    if after.starts_with('!') {
        (FormulaToken::Sheet(unquoted(text)), len + 1)
    } else if first == '[' {
        (FormulaToken::Term(Term::Column), len)
    } else if word(text).is_empty() {
        (FormulaToken::Other, len)
    } else if after.starts_with('(') {
        (FormulaToken::Term(Term::Function(text)), len)
    } else if after.starts_with('[') {
        (FormulaToken::Term(Term::Name(text)), len + bracketed(after))
    } else {
        reference_or_name(text, after, sheet)
    }
}

/// The token that starts with the word `text`, and its length. It may take in a colon and a word from `after`.
fn reference_or_name<'f>(text: &'f str, after: &str, sheet: Option<String>) -> (FormulaToken<'f>, usize) {
    let second = after.strip_prefix(':').map(word).unwrap_or_default();
    let after_second = after.get(1 + second.len()..).unwrap_or_default();
    let len_of_both = text.len() + 1 + second.len();

    // A function, a table or a sheet may be spelt like a cell.
    let last = if after_second.starts_with(['(', '[', '!']) { None } else { ReferenceCorner::parse(second) };
    match (ReferenceCorner::parse(text), last) {
        (Some(first), Some(last)) if first.is_like(last) => {
            (FormulaToken::Term(Term::Cells(sheet, Reference { first, last: Some(last) })), len_of_both)
        }
        (Some(first), _) if first.is_cell() => {
            (FormulaToken::Term(Term::Cells(sheet, Reference { first, last: None })), text.len())
        }
        // `Jan:Mar!B2` is of several sheets, and so of none that can be named.
        _ if !second.is_empty() && after_second.starts_with('!') => {
            (FormulaToken::Sheet([text, ":", second].concat()), len_of_both + 1)
        }
        _ => (FormulaToken::Term(Term::Name(text)), text.len()),
    }
}

/// A sheet's name without any apostrophes round it.
fn unquoted(name: &str) -> String {
    match name.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(inside) => inside.replace("''", "'"),
        None => name.to_owned(),
    }
}

/// The name, number or address that `text` starts with; or nothing.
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
            '\'' => {
                characters.next();
            }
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
