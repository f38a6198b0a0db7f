//! The shared string table, of which only the entries in use are kept, and the `_x000D_` escapes in cell text.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::error::{Result, XlsxError};
use super::ink::has_struck_run;
use super::package::Package;
use super::xml::{Element, is_forbidden};

/// A table no bigger than this is read once, whole.
const SMALL_TABLE_BYTES: u64 = 2 * 1024 * 1024;
const ESCAPE_LEN: usize = "_x000D_".len();

pub(super) struct SharedStrings {
    part: Option<String>,
    cache: Mutex<Cache>,
    /// Whether a string that stands in a cell, and not in the table, has been seen with part of it crossed out.
    has_struck_inline: AtomicBool,
}

#[derive(Default)]
struct Cache {
    whole: Option<Arc<Vec<String>>>,
    /// The entries of a big table that have been asked for.
    picked: HashMap<usize, String>,
    /// Those that have been read and have runs in formats of their own.
    rich: HashMap<usize, Element>,
}

impl SharedStrings {
    pub fn new(part: Option<String>) -> Self {
        Self { part, cache: Mutex::default(), has_struck_inline: AtomicBool::new(false) }
    }

    /// The table, in which at least the `wanted` entries are filled in. A pass over a big table is slow, so
    /// it also picks up the entries that `likely` expects to be wanted next.
    pub fn table(
        &self,
        package: &Package,
        wanted: &BTreeSet<usize>,
        likely: impl FnOnce() -> BTreeSet<usize>,
    ) -> Result<Arc<Vec<String>>> {
        let Some(part) = &self.part else { return Ok(Arc::default()) };
        let Some(&last) = wanted.last() else { return Ok(Arc::default()) };
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(whole) = &cache.whole {
            return Ok(Arc::clone(whole));
        }
        if package.size(part) <= SMALL_TABLE_BYTES {
            let mut whole = Vec::new();
            cache.rich = read(package, part, usize::MAX, |_| true, |_, text| whole.push(text))?;
            let whole = Arc::new(whole);
            cache.whole = Some(Arc::clone(&whole));
            return Ok(whole);
        }
        if wanted.iter().any(|index| !cache.picked.contains_key(index)) {
            let mut pick = if cache.picked.is_empty() { likely() } else { BTreeSet::new() };
            pick.extend(wanted);
            let end = pick.last().copied().unwrap_or(last);
            let keep = |index, text| {
                cache.picked.insert(index, text);
            };
            let rich = read(package, part, end, |index| pick.contains(&index), keep)?;
            cache.rich.extend(rich);
        }
        if !cache.picked.contains_key(&last) {
            return Err(XlsxError::damaged(part, "it lacks the text of a cell"));
        }
        let mut table = vec![String::new(); last + 1];
        for &index in wanted {
            table[index] = cache.picked.get(&index).cloned().unwrap_or_default();
        }
        Ok(Arc::new(table))
    }

    pub fn note_inline(&self, string: &Element) {
        self.has_struck_inline.fetch_or(has_struck_run(string), Ordering::Relaxed);
    }

    /// Whether part of any string that has been read is crossed out.
    pub fn has_struck_run(&self) -> bool {
        self.has_struck_inline.load(Ordering::Relaxed)
            || self.cache.lock().unwrap_or_else(PoisonError::into_inner).rich.values().any(has_struck_run)
    }

    /// The runs of an entry, if it has any and a cell with it has been read.
    pub fn runs(&self, index: usize) -> Option<Element> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner).rich.get(&index).cloned()
    }
}

/// The place of a cell's text in the shared string table, if that is where it is.
pub(super) fn shared_index(cell: &Element) -> Option<usize> {
    let value = cell.child("v")?;
    if !cell.has("t", "s") {
        return None;
    }
    value.text().trim().parse().ok()
}

/// Hands `keep` the text of each wanted entry up to `last`. Gives those of them that have runs.
fn read(
    package: &Package,
    part: &str,
    last: usize,
    is_wanted: impl Fn(usize) -> bool,
    mut keep: impl FnMut(usize, String),
) -> Result<HashMap<usize, Element>> {
    package.stream(part, |parser| {
        let mut rich = HashMap::new();
        parser.root()?;
        for index in 0..=last {
            match parser.open()? {
                Some(item) if is_wanted(index) => {
                    let item = parser.finish(item)?;
                    keep(index, rich_text(&item));
                    if item.child("r").is_some() {
                        rich.insert(index, item);
                    }
                }
                Some(_) => parser.skip()?,
                None => break,
            }
        }
        Ok(rich)
    })
}

/// The words of a string, without its formatting or its phonetic guide.
fn rich_text(item: &Element) -> String {
    item.children.iter().filter_map(words_of_run).map(|words| decode(&words.text()).into_owned()).collect()
}

/// The `t` element of a child of a string: the child itself, or the one inside a run.
pub(super) fn words_of_run(child: &Element) -> Option<&Element> {
    match child.name() {
        "t" => Some(child),
        "r" => child.child("t"),
        _ => None,
    }
}

/// The character that an escape at the start of `text` stands for.
fn escape_at(text: &str) -> Option<char> {
    let digits = text.strip_prefix("_x")?.get(..5)?.strip_suffix('_')?;
    let mut code = 0;
    for digit in digits.chars() {
        code = code * 16 + digit.to_digit(16)?;
    }
    char::from_u32(code)
}

pub(super) fn decode(text: &str) -> Cow<'_, str> {
    if !text.contains("_x") {
        return Cow::Borrowed(text);
    }
    let mut out = String::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        if let Some(escaped) = escape_at(rest) {
            out.push(escaped);
            rest = &rest[ESCAPE_LEN..];
        } else {
            out.push(first);
            rest = &rest[first.len_utf8()..];
        }
    }
    Cow::Owned(out)
}

/// Escapes what XML cannot hold, and what would otherwise be taken for an escape.
pub(super) fn encode(text: &str) -> Cow<'_, str> {
    let is_special = |c| c == '\r' || is_forbidden(c);
    if !text.contains("_x") && !text.contains(is_special) {
        return Cow::Borrowed(text);
    }
    let mut out = String::new();
    for (at, c) in text.char_indices() {
        // The closing underscore may yet come from an escape of the character after, so it is not looked for.
        let digits = text[at..].strip_prefix("_x").and_then(|rest| rest.get(..4));
        let looks_like_escape = digits.is_some_and(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()));
        if is_special(c) || looks_like_escape {
            let _ = write!(out, "_x{:04X}_", u32::from(c));
        } else {
            out.push(c);
        }
    }
    Cow::Owned(out)
}
