//! Finds cell formats in the styles part, and appends those that it lacks.

use std::collections::BTreeMap;

use super::content::{Content, Style};
use super::output::{Dialect, Output, PartKind};
use crate::xlsx::book::Book;
use crate::xlsx::colour::Rgb;
use crate::xlsx::error::Result;
use crate::xlsx::styles::DEFAULT_FONT_POINTS;
use crate::xlsx::xml::Element;

const SLATE: &str = "FF34495E";
/// The lists of the styles part, in the order in which they must stand.
const LISTS: [&str; 6] = ["numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs"];
/// The built-in number format `0.00`.
const TWO_PLACES_ID: u32 = 2;
/// Number formats with lower ids are built in.
const FIRST_CUSTOM_ID: u32 = 164;

pub struct Formats<'a> {
    book: &'a Book,
    /// A copy of the styles part, once a format is needed.
    root: Option<Element>,
    /// By style, and whether the cell holds a number.
    known: BTreeMap<(Style, bool), usize>,
}

impl<'a> Formats<'a> {
    pub fn new(book: &'a Book) -> Self {
        Self { book, root: None, known: BTreeMap::new() }
    }

    /// The number of the format for one of our styles.
    pub fn of(&mut self, style: Style, content: &Content) -> Result<usize> {
        let is_number = matches!(content, Content::Number(_));
        if let Some(&known) = self.known.get(&(style, is_number)) {
            return Ok(known);
        }
        let root = self.root()?;
        let format = build(root, style, is_number);
        let index = intern(root, "cellXfs", format);
        self.known.insert((style, is_number), index);
        Ok(index)
    }

    /// The number of a format that is like `index` but wraps its text.
    pub fn wrapping(&mut self, index: usize) -> Result<usize> {
        let root = self.root()?;
        let formats = root.list("cellXfs");
        let entry = formats.get(index).or(formats.first());
        let Some(format) = entry.and_then(|entry| entry.find("xf")) else { return Ok(index) };
        if format.child("alignment").is_some_and(|alignment| alignment.flag("wrapText")) {
            return Ok(index);
        }
        let mut format = format.clone().with("applyAlignment", 1);
        format.ensure(format.new_element("alignment"), &[]).set("wrapText", 1);
        Ok(intern(root, "cellXfs", format))
    }

    /// The number of a format that is like `index` but has no line through its text.
    pub fn unstruck(&mut self, index: usize) -> Result<usize> {
        let Some(mut font) = self.book.styles()?.font(index).cloned() else { return Ok(index) };
        font.children.retain(|child| !child.is("strike"));
        let root = self.root()?;
        let Some(format) = root.list("cellXfs").get(index).and_then(|entry| entry.find("xf")).cloned() else {
            return Ok(index);
        };
        let font = intern(root, "fonts", font);
        Ok(intern(root, "cellXfs", format.with("fontId", font)))
    }

    /// The number of a format that is like `index` but has this fill.
    pub fn filled(&mut self, index: usize, fill: Option<Rgb>) -> Result<usize> {
        let root = self.root()?;
        let formats = root.list("cellXfs");
        let entry = formats.get(index).or(formats.first());
        let Some(format) = entry.and_then(|entry| entry.find("xf")).cloned() else { return Ok(index) };
        let fill = match fill {
            Some(rgb) => intern(root, "fills", solid_fill(root, &format!("FF{rgb}"))),
            None => 0,
        };
        Ok(intern(root, "cellXfs", format.with("fillId", fill).with("applyFill", 1)))
    }

    pub fn write(self, output: &mut Output<'_>) -> Result<()> {
        let Some(root) = self.root else { return Ok(()) };
        match &self.book.styles()?.part {
            Some((_, before)) if *before == root => Ok(()),
            Some((part, _)) => output.put(part, &root),
            None => {
                let (part, _) = output.add(PartKind::Styles, output.workbook_part())?;
                output.put(&part, &root)
            }
        }
    }

    fn root(&mut self) -> Result<&mut Element> {
        let book = self.book;
        let styles = self.book.styles()?;
        Ok(self.root.get_or_insert_with(|| {
            let mut root = match styles.root() {
                Some(root) => root.clone(),
                None => Element::new("styleSheet").with("xmlns", Dialect::of(book).main),
            };
            add_defaults(&mut root);
            root
        }))
    }
}

/// Excel gives the first entries of each list a fixed meaning, so they must be there before any of ours.
fn add_defaults(root: &mut Element) {
    let pattern = |kind| root.new_element("fill").with_child(root.new_element("patternFill").with("patternType", kind));
    let format = root.new_element(r#"xf numFmtId="0" fontId="0" fillId="0" borderId="0""#);
    let font = root
        .new_element("font")
        .with_child(root.new_element(r#"sz val="11""#))
        .with_child(root.new_element(r#"name val="Calibri""#));
    let defaults = [
        ("fonts", vec![font]),
        ("fills", vec![pattern("none"), pattern("gray125")]),
        ("borders", vec![root.new_element("border")]),
        ("cellStyleXfs", vec![format.clone()]),
        ("cellXfs", vec![format.with("xfId", 0)]),
    ];
    for (name, entries) in defaults {
        let present = root.list(name).len();
        for entry in entries.into_iter().skip(present) {
            append(root, name, entry);
        }
    }
}

fn append(root: &mut Element, name: &str, entry: Element) -> usize {
    let earlier = LISTS.split(|list| *list == name).next().unwrap_or_default();
    let list = root.ensure(root.new_element(name), earlier);
    list.children.push(entry);
    list.set("count", list.children.len());
    list.children.len() - 1
}

/// The index of `entry` in a list. Spreadsheet programs rewrite our entries in their own way, but drop those
/// that are no longer used, so looking for an exact match is enough to keep the part from growing.
fn intern(root: &mut Element, name: &str, entry: Element) -> usize {
    match root.list(name).iter().position(|other| *other == entry) {
        Some(index) => index,
        None => append(root, name, entry),
    }
}

/// The cell format for a style. What it refers to is added to the other lists.
fn build(root: &mut Element, style: Style, is_number: bool) -> Element {
    let font = match font(root, style) {
        Some(font) => intern(root, "fonts", font),
        None => 0,
    };
    let fill = match style {
        Style::Header | Style::HeaderRight => intern(root, "fills", solid_fill(root, SLATE)),
        _ => 0,
    };
    let border = match style {
        Style::Total => intern(root, "borders", rule_above(root)),
        _ => 0,
    };
    let number = match style {
        Style::Signed => number_format(root, "+0;-0;0"),
        Style::Decimal => TWO_PLACES_ID,
        _ => 0,
    };
    let applied = r#"xfId="0" applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1""#;
    let tag = format!(r#"xf numFmtId="{number}" fontId="{font}" fillId="{fill}" borderId="{border}" {applied}"#);
    root.new_element(&tag).with_child(root.new_element(alignment_tag(style, is_number)))
}

fn solid_fill(root: &Element, colour: &str) -> Element {
    let pattern = root
        .new_element(r#"patternFill patternType="solid""#)
        .with_child(root.new_element("fgColor").with("rgb", colour));
    root.new_element("fill").with_child(pattern)
}

fn rule_above(root: &Element) -> Element {
    let top = root.new_element(r#"top style="thin""#).with_child(root.new_element("color").with("rgb", SLATE));
    root.new_element("border").with_child(top)
}

fn alignment_tag(style: Style, is_number: bool) -> &'static str {
    match style {
        Style::Header => r#"alignment horizontal="left" vertical="center""#,
        Style::Left => r#"alignment horizontal="left" vertical="top""#,
        Style::HeaderRight => r#"alignment horizontal="right" vertical="center" indent="1""#,
        Style::Wrapped => r#"alignment horizontal="left" vertical="top" wrapText="1""#,
        // The indent keeps a number clear of the text in the next column.
        _ if is_number => r#"alignment horizontal="right" vertical="top" indent="1""#,
        Style::Title | Style::Heading => r#"alignment vertical="center""#,
        _ => r#"alignment vertical="top""#,
    }
}

/// A variant of the workbook's default font, if the style needs one.
fn font(root: &Element, style: Style) -> Option<Element> {
    let (emphasis, larger_by, colour) = match style {
        Style::Title => ("b", 5.0, SLATE),
        Style::Heading => ("b", 1.0, SLATE),
        Style::Header | Style::HeaderRight => ("b", 0.0, "FFFFFFFF"),
        Style::Bold | Style::Total => ("b", 0.0, "FF000000"),
        Style::Note => ("i", 0.0, "FF666666"),
        _ => return None,
    };
    let default = root.list("fonts").first()?;
    let size = default.find("sz").and_then(|size| size.real("val")).unwrap_or(DEFAULT_FONT_POINTS);
    let size = size.clamp(6.0, 72.0);
    let name = default.find("name").and_then(|name| name.get("val")).unwrap_or("Calibri".into());
    let mut font = root.new_element("font");
    font.children = vec![
        root.new_element(emphasis),
        root.new_element("sz").with("val", size + larger_by),
        root.new_element("color").with("rgb", colour),
        root.new_element("name").with("val", name),
    ];
    Some(font)
}

/// The id of the number format with this code, which is added if need be.
fn number_format(root: &mut Element, code: &str) -> u32 {
    let known = root.list("numFmts").iter().find(|format| format.has("formatCode", code));
    if let Some(id) = known.and_then(|format| format.number("numFmtId")) {
        return id;
    }
    // Conditional formats have ids too, outside the list.
    let mut id = FIRST_CUSTOM_ID;
    root.walk(&mut |element| {
        if element.is("numFmt")
            && let Some(used) = element.number::<u32>("numFmtId")
        {
            id = id.max(used.saturating_add(1));
        }
    });
    append(root, "numFmts", root.new_element("numFmt").with("numFmtId", id).with("formatCode", code));
    id
}
