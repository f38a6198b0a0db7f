//! A small editable XML tree that writes back whatever was not changed as it was read.
//!
//! Elements are found by local name, so prefixes and the strict namespaces make no difference.

use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::io::BufRead;
use std::str::FromStr;

use quick_xml::events::attributes::{Attribute, Attributes};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::error::{MAX_DEPTH, Result, XlsxError};

pub(super) const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Element {
    /// The start tag without its brackets. Attributes are parsed when asked for.
    tag: String,
    name_len: usize,
    /// Escaped text. Office files never mix text with child elements, so it has no place among them.
    raw_text: String,
    pub children: Vec<Element>,
}

impl Element {
    /// `tag` is a qualified name, then any attributes, already escaped: `a:off x="0" y="0"`.
    pub fn new(tag: impl Into<String>) -> Self {
        let tag = tag.into();
        Self { name_len: tag.find(' ').unwrap_or(tag.len()), tag, ..Self::default() }
    }

    /// A new element in this one's namespace.
    pub fn new_element(&self, tag: &str) -> Self {
        Self::new([self.prefix(), tag].concat())
    }

    /// A copy without text or children.
    pub fn empty_copy(&self) -> Self {
        Self { tag: self.tag.clone(), name_len: self.name_len, ..Self::default() }
    }

    /// A copy under another local name.
    pub fn renamed(&self, name: &str) -> Self {
        let tag = [self.prefix(), name, &self.tag[self.name_len..]].concat();
        Self { tag, name_len: self.prefix().len() + name.len(), ..self.clone() }
    }

    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        self.set(key, value);
        self
    }

    pub fn with_child(mut self, child: Self) -> Self {
        self.children.push(child);
        self
    }

    pub fn with_text(mut self, text: &str) -> Self {
        self.set_text(text);
        self
    }

    pub fn set_text(&mut self, text: &str) {
        self.raw_text = escape(text).into_owned();
    }

    /// A copy with the prefix of `other` throughout, to stand in another part.
    pub fn with_prefix_of(&self, other: &Self) -> Self {
        let mut copy = other.new_element(&self.tag[self.prefix().len()..]);
        copy.name_len = other.prefix().len() + self.name().len();
        copy.raw_text.clone_from(&self.raw_text);
        copy.children = self.children.iter().map(|child| child.with_prefix_of(other)).collect();
        copy
    }

    fn qualified_name(&self) -> &str {
        &self.tag[..self.name_len]
    }

    /// The prefix with its colon, or nothing.
    pub fn prefix(&self) -> &str {
        let name = self.qualified_name();
        &name[..name.bytes().position(|b| b == b':').map_or(0, |colon| colon + 1)]
    }

    pub fn name(&self) -> &str {
        &self.tag[self.prefix().len()..self.name_len]
    }

    pub fn is(&self, name: &str) -> bool {
        self.name() == name
    }

    pub fn attributes(&self) -> impl Iterator<Item = Attribute<'_>> {
        let mut attributes = Attributes::new(&self.tag, self.name_len);
        attributes.with_checks(false);
        attributes.map_while(|attribute| attribute.ok())
    }

    pub fn get(&self, key: &str) -> Option<Cow<'_, str>> {
        self.attributes().find(|a| a.key.0 == key).map(unescaped)
    }

    /// An attribute such as `r:id`, whatever its prefix.
    pub fn get_prefixed(&self, local: &str) -> Option<Cow<'_, str>> {
        let matches = |key: &str| key.split_once(':').is_some_and(|(prefix, name)| prefix != "xmlns" && name == local);
        self.attributes().find(|a| matches(a.key.0)).map(unescaped)
    }

    pub fn has(&self, key: &str, value: &str) -> bool {
        self.get(key).is_some_and(|found| found == value)
    }

    pub fn number<T: FromStr>(&self, key: &str) -> Option<T> {
        self.get(key)?.trim().parse().ok()
    }

    pub fn real(&self, key: &str) -> Option<f64> {
        self.number::<f64>(key).filter(|n| n.is_finite())
    }

    pub fn flag(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| matches!(value.trim(), "1" | "true"))
    }

    pub fn set(&mut self, key: &str, value: impl Display) {
        self.unset(key);
        let value = value.to_string();
        let _ = write!(self.tag, " {key}=\"{}\"", escape(&value).replace('\n', "&#10;"));
    }

    pub fn unset(&mut self, key: &str) {
        if self.get(key).is_some() {
            let mut tag = self.qualified_name().to_owned();
            for Attribute { key, value } in self.attributes().filter(|a| a.key.0 != key) {
                let _ = write!(tag, " {}=\"{}\"", key.0, value.replace('"', "&quot;"));
            }
            self.tag = tag;
        }
    }

    pub fn text(&self) -> Cow<'_, str> {
        quick_xml::escape::unescape(&self.raw_text).unwrap_or(Cow::Borrowed(&self.raw_text))
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.is(name))
    }

    pub fn child_mut(&mut self, name: &str) -> Option<&mut Self> {
        self.children.iter_mut().find(|child| child.is(name))
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.is(name))
    }

    /// The children of the child `name`, if there is one.
    pub fn list(&self, name: &str) -> &[Self] {
        self.child(name).map_or(&[], |list| &list.children)
    }

    pub fn at(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |element, name| element.child(name))
    }

    /// The first element of that name at any depth.
    pub fn find(&self, name: &str) -> Option<&Self> {
        if self.is(name) { Some(self) } else { self.children.iter().find_map(|child| child.find(name)) }
    }

    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        for child in &self.children {
            child.walk(visit);
        }
    }

    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        for child in &mut self.children {
            child.walk_mut(visit);
        }
    }

    /// The child named like `new`. If there is none, `new` goes after the last child that is one of `earlier`.
    pub fn ensure(&mut self, new: Self, earlier: &[&str]) -> &mut Self {
        if let Some(index) = self.children.iter().position(|child| child.is(new.name())) {
            return &mut self.children[index];
        }
        let last_earlier = self.children.iter().rposition(|child| earlier.contains(&child.name()));
        let index = last_earlier.map_or(0, |index| index + 1);
        self.children.insert(index, new);
        &mut self.children[index]
    }

    /// The prefix (with its colon) that this element binds to `namespace`; one like `wish` is bound if need be.
    pub fn bind(&mut self, namespace: &str, wish: &str) -> String {
        for attribute in self.attributes() {
            if let Some(prefix) = attribute.key.0.strip_prefix("xmlns:")
                && attribute.value == namespace
            {
                return format!("{prefix}:");
            }
        }
        let mut prefix = wish.to_owned();
        while self.get(&format!("xmlns:{prefix}")).is_some() {
            prefix.push('x');
        }
        self.set(&format!("xmlns:{prefix}"), namespace);
        prefix + ":"
    }

    /// Takes over the namespaces that `parent` declares, so as to stand outside it.
    pub fn inherit_namespaces(&mut self, parent: &Self) {
        for attribute in parent.attributes() {
            let key = attribute.key.0;
            let is_namespace = key == "xmlns" || key.starts_with("xmlns:");
            if is_namespace && self.get(key).is_none() {
                self.set(key, unescaped(attribute));
            }
        }
    }

    pub fn write_start(&self, out: &mut String) {
        out.extend(["<", &self.tag, ">"]);
    }

    pub fn write_end(&self, out: &mut String) {
        out.extend(["</", self.qualified_name(), ">"]);
    }

    pub fn write(&self, out: &mut String) {
        if self.children.is_empty() && self.raw_text.is_empty() {
            out.extend(["<", &self.tag, "/>"]);
            return;
        }
        self.write_start(out);
        out.push_str(&self.raw_text);
        self.write_children(out);
        self.write_end(out);
    }

    pub fn write_children(&self, out: &mut String) {
        for child in &self.children {
            child.write(out);
        }
    }

    pub fn to_document(&self) -> String {
        let mut out = DECLARATION.to_owned();
        self.write(&mut out);
        out
    }
}

fn unescaped(attribute: Attribute<'_>) -> Cow<'_, str> {
    if !attribute.value.contains('&') {
        return attribute.value;
    }
    attribute.normalized_value(XmlVersion::Explicit1_0).unwrap_or(attribute.value)
}

/// Whether XML has no way to hold the character.
pub(super) fn is_forbidden(c: char) -> bool {
    matches!(c, '\0'..='\x08' | '\x0B' | '\x0C' | '\x0E'..='\x1F' | '\u{FFFE}' | '\u{FFFF}')
}

/// Text fit for an element or a quoted attribute.
pub(super) fn escape(text: &str) -> Cow<'_, str> {
    if text.contains(is_forbidden) {
        return quick_xml::escape::escape(text.replace(is_forbidden, ""));
    }
    quick_xml::escape::escape(text)
}

/// Reads a part one element at a time, within the limit on nesting.
pub(super) struct Parser<R> {
    reader: Reader<R>,
    part: String,
    buffer: Vec<u8>,
    depth: usize,
    /// The element last opened was `<empty/>`, so its end comes next.
    ends_at_once: bool,
}

impl<R: BufRead> Parser<R> {
    pub fn new(source: R, part: &str) -> Self {
        let reader = Reader::from_reader(source);
        Self { reader, part: part.to_owned(), buffer: Vec::new(), depth: 0, ends_at_once: false }
    }

    /// Opens the root element.
    pub fn root(&mut self) -> Result<Element> {
        self.open()?.ok_or_else(|| XlsxError::damaged(&self.part, "it is empty"))
    }

    /// Opens the next child of the element that is open, or else closes that element and gives `None`.
    pub fn open(&mut self) -> Result<Option<Element>> {
        self.advance(None)
    }

    /// Reads the content of the element that was just opened.
    pub fn finish(&mut self, mut element: Element) -> Result<Element> {
        while let Some(child) = self.advance(Some(&mut element.raw_text))? {
            element.children.push(self.finish(child)?);
        }
        if !element.children.is_empty() {
            element.children.shrink_to_fit();
            if element.raw_text.trim_ascii().is_empty() {
                element.raw_text = String::new();
            }
        }
        Ok(element)
    }

    /// Passes over the content of the element that was just opened.
    pub fn skip(&mut self) -> Result<()> {
        while self.open()?.is_some() {
            self.skip()?;
        }
        Ok(())
    }

    /// As [`Parser::open`], and adds any text on the way to `text`.
    fn advance(&mut self, mut text: Option<&mut String>) -> Result<Option<Element>> {
        if self.ends_at_once {
            self.ends_at_once = false;
            self.depth -= 1;
            return Ok(None);
        }
        loop {
            self.buffer.clear();
            let event = self.reader.read_event_into(&mut self.buffer);
            let event = event.map_err(|why| XlsxError::damaged(&self.part, why))?;
            match (&event, &mut text) {
                (Event::Start(start) | Event::Empty(start), _) => {
                    self.ends_at_once = matches!(event, Event::Empty(_));
                    self.depth += 1;
                    if self.depth > MAX_DEPTH {
                        return Err(XlsxError::TooDeep { part: self.part.clone() });
                    }
                    return Ok(Some(opened(start)));
                }
                (Event::End(_), _) => {
                    self.depth = self.depth.saturating_sub(1);
                    if self.depth == 0 {
                        // The archive tests a part's checksum only on reaching its end.
                        let rest = std::io::copy(self.reader.get_mut(), &mut std::io::sink());
                        rest.map_err(|why| XlsxError::damaged(&self.part, why))?;
                    }
                    return Ok(None);
                }
                (Event::Eof, _) => return Err(XlsxError::damaged(&self.part, "it ends too soon")),
                (Event::DocType(_), _) => return Err(XlsxError::damaged(&self.part, "it declares a document type")),
                (Event::Text(more), Some(text)) => text.push_str(&more.xml10_content()),
                (Event::CData(more), Some(text)) => text.push_str(&escape(&more.xml10_content())),
                (Event::GeneralRef(name), Some(text)) => text.extend(["&", name, ";"]),
                _ => {}
            }
        }
    }
}

fn opened(start: &BytesStart<'_>) -> Element {
    Element { tag: String::from(&**start), name_len: start.name().0.len(), ..Element::default() }
}
