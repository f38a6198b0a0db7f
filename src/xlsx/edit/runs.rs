//! Retypes a cell whose words have formats of their own, so that those which stay keep them.

use crate::xlsx::ink::is_struck;
use crate::xlsx::strings::{decode, encode};
use crate::xlsx::xml::Element;

/// Text, with the format of each of its bytes.
struct Formatted<'e> {
    text: String,
    formats: Vec<Option<&'e Element>>,
    /// The bytes that have been matched with new ones.
    is_used: Vec<bool>,
}

/// The `is` element for the `new` text of a cell that held the string `old`. `None` if it needs no runs.
pub fn retyped(cell: &Element, old: &Element, new: &str) -> Option<Element> {
    let mut old = Formatted::read(old);
    let mut formats = Vec::with_capacity(new.len());
    for line in new.split('\n') {
        match old.take(line) {
            Some(same) => formats.extend(same),
            None => {
                for piece in line.split_inclusive(';') {
                    let found = old.take(piece.trim_end_matches(';')).unwrap_or_else(|| old.like(piece));
                    formats.extend(found.into_iter().chain(std::iter::repeat(None)).take(piece.len()));
                }
            }
        }
        formats.push(formats.last().copied().flatten());
    }
    formats.truncate(new.len());
    formats.iter().find(|format| format.is_some())?;
    let mut string = cell.kin("is");
    let mut rest = new;
    for run in formats.chunk_by(|a, b| a == b) {
        let (text, after) = rest.split_at_checked(run.len())?;
        let mut element = cell.kin("r");
        element.children.extend(run[0].map(|format| format.as_kin_of(cell)));
        string.children.push(element.with_child(cell.kin("t xml:space=\"preserve\"").with_text(&encode(text))));
        rest = after;
    }
    Some(string)
}

impl<'e> Formatted<'e> {
    fn read(string: &'e Element) -> Self {
        let mut text = String::new();
        let mut formats = Vec::new();
        for run in string.children.iter().filter(|child| child.is("r") || child.is("t")) {
            text.push_str(&decode(&run.child("t").unwrap_or(run).text()));
            formats.resize(text.len(), run.child("rPr"));
        }
        Self { is_used: vec![false; text.len()], text, formats }
    }

    /// The formats of the first place where `words` stand as a whole line or phrase, and have not been taken.
    fn take(&mut self, words: &str) -> Option<Vec<Option<&'e Element>>> {
        let bare = words.trim();
        let breaks = ['\n', '\r', ';', ',', '/', '|'];
        let stands_alone = |at: &usize| {
            let before = self.text[..*at].trim_end_matches(' ');
            let after = self.text[at + bare.len()..].trim_start_matches(' ');
            (before.is_empty() || before.ends_with(breaks)) && (after.is_empty() || after.starts_with(breaks))
        };
        let places = self.text.match_indices(bare).map(|(at, _)| at).filter(|_| !bare.is_empty());
        let at = places.filter(stands_alone).find(|at| !self.is_used[*at])?;
        self.is_used[at..at + bare.len()].fill(true);
        let mut formats = vec![None; words.len() - words.trim_start().len()];
        formats.extend(&self.formats[at..at + bare.len()]);
        formats.resize(words.len(), None);
        Some(formats)
    }

    /// The formats for a changed `Red: 2 Inf`: those of the head and the list that began the same way.
    fn like(&self, words: &str) -> Vec<Option<&'e Element>> {
        let Some(head) = words.find(':').map(|colon| &words[..=colon]) else { return Vec::new() };
        let format = |at: usize| self.formats.get(at).copied().flatten().filter(|format| !is_struck(format));
        let Some(at) = self.text.find(head.trim_start()) else { return Vec::new() };
        let list = self.text.len() - self.text[at + head.trim_start().len()..].trim_start().len();
        let mut formats = vec![format(at); head.len()];
        formats.resize(words.len(), format(list));
        formats
    }
}
