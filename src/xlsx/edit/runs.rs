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
        old.add_formats_of_line(line, &mut formats);
        // The line break is like the letter before it.
        formats.push(formats.last().copied().flatten());
    }
    formats.truncate(new.len());
    if formats.iter().all(Option::is_none) {
        return None;
    }

    let mut string = cell.new_element("is");
    let mut rest = new;
    for alike in formats.chunk_by(|a, b| a == b) {
        let (text, after) = rest.split_at_checked(alike.len())?;
        let format = alike[0].map(|format| format.with_prefix_of(cell));
        string.children.push(new_run(&string, format, text));
        rest = after;
    }
    Some(string)
}

/// An `r` element for `string`.
pub fn new_run(string: &Element, format: Option<Element>, text: &str) -> Element {
    let mut run = string.new_element("r");
    if let Some(format) = format {
        run.children.push(format);
    }
    run.with_child(string.new_element("t xml:space=\"preserve\"").with_text(&encode(text)))
}

/// The words of an `r` element, or of a bare `t`.
pub fn text_of_run(run: &Element) -> String {
    let words = run.child("t").unwrap_or(run);
    decode(&words.text()).into_owned()
}

impl<'e> Formatted<'e> {
    fn read(string: &'e Element) -> Self {
        let mut text = String::new();
        let mut formats = Vec::new();
        for run in string.children.iter().filter(|child| child.is("r") || child.is("t")) {
            text.push_str(&text_of_run(run));
            formats.resize(text.len(), run.child("rPr"));
        }
        Self { is_used: vec![false; text.len()], text, formats }
    }

    /// Adds a format for each byte of a new line: as the whole line had them, or else phrase by phrase.
    fn add_formats_of_line(&mut self, line: &str, formats: &mut Vec<Option<&'e Element>>) {
        if let Some(same) = self.take(line) {
            formats.extend(same);
            return;
        }
        for phrase in line.split_inclusive(';') {
            let mut found = self.take(phrase.trim_end_matches(';')).unwrap_or_else(|| self.like(phrase));
            found.resize(phrase.len(), None);
            formats.extend(found);
        }
    }

    /// Whether these bytes are a whole line or phrase.
    fn stands_alone(&self, start: usize, end: usize) -> bool {
        let breaks = ['\n', '\r', ';', ',', '/', '|'];
        let before = self.text[..start].trim_end_matches(' ');
        let after = self.text[end..].trim_start_matches(' ');
        (before.is_empty() || before.ends_with(breaks)) && (after.is_empty() || after.starts_with(breaks))
    }

    /// The formats of the first place where `words` stand as a whole line or phrase, and have not been taken.
    fn take(&mut self, words: &str) -> Option<Vec<Option<&'e Element>>> {
        let bare = words.trim();
        if bare.is_empty() {
            return None;
        }
        let mut places = self.text.match_indices(bare).map(|(at, _)| at);
        let at = places.find(|&at| self.stands_alone(at, at + bare.len()) && !self.is_used[at])?;
        self.is_used[at..at + bare.len()].fill(true);
        let mut formats = vec![None; words.len() - words.trim_start().len()];
        formats.extend(&self.formats[at..at + bare.len()]);
        formats.resize(words.len(), None);
        Some(formats)
    }

    /// The formats for a changed `Red: 2 Inf`: those of the head and the list that began the same way.
    fn like(&self, words: &str) -> Vec<Option<&'e Element>> {
        let Some(colon) = words.find(':') else { return Vec::new() };
        let head = &words[..=colon];
        let Some(head_start) = self.text.find(head.trim_start()) else { return Vec::new() };
        let after_head = &self.text[head_start + head.trim_start().len()..];
        let list_start = self.text.len() - after_head.trim_start().len();

        let format_at = |at: usize| self.formats.get(at).copied().flatten().filter(|format| !is_struck(format));
        let mut formats = vec![format_at(head_start); head.len()];
        formats.resize(words.len(), format_at(list_start));
        formats
    }
}
