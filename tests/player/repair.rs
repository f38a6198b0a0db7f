//! Checks a workbook for the faults that make Excel offer to repair it. Shares no code with the program.

#![allow(clippy::expect_used, reason = "only tests use it")]

#[path = "repair/tables.rs"]
mod tables;
#[path = "repair/worksheet.rs"]
mod worksheet;

use std::collections::{BTreeMap, HashSet};
use std::io::{Cursor, Read};

use roxmltree::{Document, Node};

const WORKBOOK_ORDER: &str = "fileVersion fileSharing workbookPr workbookProtection bookViews sheets functionGroups \
    externalReferences definedNames calcPr oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes \
    webPublishing fileRecoveryPr webPublishObjects extLst";
const STYLES_ORDER: &str = "numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst";
const ANCHOR_ORDER: &str = "from to pos ext sp grpSp graphicFrame cxnSp pic contentPart clientData";
const PROPERTIES_ORDER: &str = "xfrm custGeom prstGeom noFill solidFill gradFill blipFill pattFill grpFill ln extLst";
/// In UTF-16 units.
const LONGEST_SHEET_NAME: usize = 31;

/// Every part of a package, unpacked, by name.
pub fn parts(package: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(package)).expect("a zip archive");
    let mut parts = BTreeMap::new();
    for index in 0..archive.len() {
        let mut file = archive.by_index(index).expect("an entry");
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).expect("a part that unpacks");
        let name = String::from_utf8_lossy(file.name_raw()).into_owned();
        if !name.ends_with('/') {
            parts.insert(name, bytes);
        }
    }
    parts
}

/// The faults in a package, each as `part: what is wrong`.
pub fn faults(package: &[u8]) -> Vec<String> {
    let parts = parts(package);
    let mut check = Check { names: parts.keys().map(|name| name.to_lowercase()).collect(), ..Check::default() };
    let mut documents = BTreeMap::new();
    for (name, bytes) in parts.iter().filter(|(name, _)| name.ends_with(".xml") || name.ends_with(".rels")) {
        // A few custom parts are UTF-16; no part that is edited may be.
        match std::str::from_utf8(bytes).map(Document::parse) {
            Ok(Ok(document)) => {
                documents.insert(name.to_lowercase(), document);
            }
            Ok(Err(why)) => check.fault(name, format!("not well-formed: {why}")),
            Err(_) if name.starts_with("customXml/") => {}
            Err(_) => check.fault(name, "not well-formed: not UTF-8"),
        }
    }
    check.roots = documents.iter().map(|(name, document)| (name.as_str(), document.root_element())).collect();
    check.package();
    check.faults
}

/// The faults of `after` that `before` did not have: real files come with some that Excel forgives.
pub fn new_faults(before: &[u8], after: &[u8]) -> Vec<String> {
    let old = faults(before);
    faults(after).into_iter().filter(|fault| !old.contains(fault)).collect()
}

type Element<'a> = Node<'a, 'a>;
/// Row and column, from 1.
type Address = (i64, i64);
/// The first cell and the last.
type Block = [Address; 2];

fn name<'a>(node: Element<'a>) -> &'a str {
    node.tag_name().name()
}

fn all<'a>(node: Element<'a>, wanted: &'a str) -> impl Iterator<Item = Element<'a>> {
    node.descendants().filter(move |node| name(*node) == wanted)
}

/// The elements in the one that is reached by `path`, if there is one.
fn children<'a>(node: Element<'a>, path: &[&str]) -> Vec<Element<'a>> {
    let mut parent = node;
    for step in path {
        let Some(child) = parent.children().find(|child| name(*child) == *step) else { return Vec::new() };
        parent = child;
    }
    parent.children().filter(Node::is_element).collect()
}

fn is_child_of(node: Element<'_>, wanted: &str) -> bool {
    node.parent().is_some_and(|parent| name(parent) == wanted)
}

fn number(node: Element<'_>, key: &str) -> Option<i64> {
    node.attribute(key)?.parse().ok()
}

fn link_id<'a>(node: Element<'a>) -> Option<&'a str> {
    node.attributes().find(|a| a.namespace().is_some_and(|ns| ns.ends_with("/relationships"))).map(|a| a.value())
}

/// The text in an element, without its phonetic guides.
fn words(node: Element<'_>) -> String {
    let shown = all(node, "t").filter(|text| !is_child_of(*text, "rPh"));
    shown.filter_map(|text| text.text()).collect()
}

fn address(text: &str) -> Option<Address> {
    let (letters, digits) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let row: i32 = digits.parse().ok()?;
    let mut col = 0;
    // Four letters are already past the last column, and more could overflow.
    for letter in letters.bytes().take(4) {
        col = col * 26 + i64::from(letter) - i64::from(b'A') + 1;
    }
    Some((row.into(), col))
}

fn block(text: &str) -> Option<Block> {
    let (first, last) = text.split_once(':').unwrap_or((text, text));
    Some([address(first)?, address(last)?])
}

/// The sheet that one of Excel's own names, such as a print area, points into, without quotes.
fn sheet_of_built_in_name(entry: Element<'_>) -> Option<String> {
    if !entry.attribute("name")?.starts_with("_xlnm") {
        return None;
    }
    let (sheet, _) = entry.text()?.split_once('!')?;
    let sheet = sheet.replace('\'', "");
    if sheet == "#REF" { None } else { Some(sheet) }
}

/// Whether an element of a drawing gives a size or a place below zero.
fn is_negative(node: Element<'_>) -> bool {
    let is_below_zero = |key| number(node, key).is_some_and(|value| value < 0);
    match name(node) {
        "ext" | "chExt" => is_below_zero("cx") || is_below_zero("cy"),
        "pos" => is_child_of(node, "absoluteAnchor") && (is_below_zero("x") || is_below_zero("y")),
        "col" | "row" | "colOff" | "rowOff" => node.text().is_some_and(|text| text.starts_with('-')),
        _ => false,
    }
}

struct Link {
    id: String,
    kind: String,
    /// Empty if the link leads to no part of the package.
    part: String,
}

impl Link {
    /// Reads a relationship of a part that is in `folder`.
    fn read(link: Element<'_>, folder: &str) -> Self {
        let target = link.attribute("Target").unwrap_or_default().to_lowercase();
        let whole = match target.strip_prefix('/') {
            Some(from_root) => from_root.to_owned(),
            None => format!("{folder}{target}"),
        };
        let mut steps = Vec::new();
        for step in whole.split('/') {
            if step == ".." {
                steps.pop();
            } else {
                steps.push(step);
            }
        }
        let is_inside = link.attribute("TargetMode") != Some("External") && !target.starts_with('#');
        let kind = link.attribute("Type").unwrap_or_default();
        Self {
            id: link.attribute("Id").unwrap_or_default().to_owned(),
            kind: kind.rsplit('/').next().unwrap_or_default().to_owned(),
            part: if is_inside { steps.join("/") } else { String::new() },
        }
    }
}

#[derive(Default)]
struct Check<'a> {
    names: HashSet<String>,
    roots: BTreeMap<&'a str, Element<'a>>,
    faults: Vec<String>,
}

impl<'a> Check<'a> {
    fn fault(&mut self, part: &str, what: impl AsRef<str>) {
        self.faults.push(format!("{part}: {}", what.as_ref()));
    }

    fn require(&mut self, holds: bool, part: &str, what: impl AsRef<str>) {
        if !holds {
            self.fault(part, what);
        }
    }

    fn links(&self, part: &str) -> Vec<Link> {
        let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let Some(&root) = self.roots.get(format!("{folder}_rels/{file}.rels").as_str()) else { return Vec::new() };
        children(root, &[]).into_iter().map(|link| Link::read(link, folder)).collect()
    }

    fn linked(&self, part: &str, kind: &str) -> Vec<(String, Element<'a>)> {
        let links = self.links(part).into_iter().filter(|link| link.kind == kind);
        links.filter_map(|link| self.roots.get(link.part.as_str()).map(|&root| (link.part, root))).collect()
    }

    fn order(&mut self, part: &str, parent: Element<'_>, order: &str) {
        let place = |child: &Element<'_>| order.split(' ').position(|known| known == name(*child));
        let in_order = children(parent, &[]).iter().filter_map(place).is_sorted();
        self.require(in_order, part, format!("children of {} out of schema order", name(parent)));
    }

    fn package(&mut self) {
        let typed = self.typed_parts();
        for part in &typed {
            self.require(self.names.contains(part), part, "has a content type but is missing");
            self.require(typed.iter().filter(|other| *other == part).count() == 1, part, "two content types");
        }
        for (part, root) in self.roots.clone() {
            self.references(part, root, &typed);
            if name(root) == "wsDr" {
                self.drawing(part, root);
            }
        }
        match self.linked("", "officeDocument").pop() {
            Some((part, root)) => self.workbook(&part, root),
            None => self.fault("_rels/.rels", "no workbook"),
        }
    }

    /// The parts that are given a content type by name.
    fn typed_parts(&self) -> Vec<String> {
        let Some(&root) = self.roots.get("[content_types].xml") else { return Vec::new() };
        let types = children(root, &[]);
        types.iter().filter_map(|entry| entry.attribute("PartName")?.get(1..)).map(str::to_lowercase).collect()
    }

    /// Every part, relationship and namespace that a part names must be there.
    fn references(&mut self, part: &str, root: Element<'a>, typed: &[String]) {
        let links = self.links(part);
        let ids: HashSet<_> = links.iter().map(|link| link.id.as_str()).collect();
        self.require(ids.len() == links.len(), part, "relationship id used twice");
        for link in links.iter().filter(|link| !link.part.is_empty()) {
            self.require(self.names.contains(&link.part), part, format!("links to missing {}", link.part));
            let needs_type = matches!(&*link.kind, "worksheet" | "drawing" | "styles" | "table");
            self.require(!needs_type || typed.contains(&link.part), &link.part, "no content type");
        }

        for node in root.descendants() {
            if let Some(id) = link_id(node).filter(|id| !id.is_empty()) {
                self.require(ids.contains(id), part, format!("no relationship {id}"));
            }
            let lists = node.attributes().filter(|it| matches!(it.name(), "Ignorable" | "Requires"));
            for prefix in lists.flat_map(|list| list.value().split_whitespace()) {
                let is_declared = node.lookup_namespace_uri(Some(prefix)).is_some();
                self.require(is_declared, part, format!("lost namespace {prefix}"));
            }
        }
    }

    fn workbook(&mut self, part: &str, root: Element<'a>) {
        self.order(part, root, WORKBOOK_ORDER);
        let formats = self.styles(part);
        let tables = self.linked(part, "sharedStrings");
        let strings: Vec<_> = tables.iter().flat_map(|&(_, table)| all(table, "si")).map(words).collect();

        let sheets = children(root, &["sheets"]);
        let links = self.links(part);
        let mut names = HashSet::new();
        let mut ids = HashSet::new();
        let mut formulas = HashSet::new();
        for &sheet in &sheets {
            let title = sheet.attribute("name").unwrap_or_default();
            let id = number(sheet, "sheetId");
            let is_allowed = (1..=LONGEST_SHEET_NAME).contains(&title.encode_utf16().count())
                && !title.contains(['[', ']', ':', '*', '?', '/', '\\']);
            self.require(is_allowed, part, format!("sheet name {title} not allowed"));
            self.require(names.insert(title.to_lowercase()), part, format!("sheet name {title} used twice"));
            self.require(ids.insert(id), part, "sheet id used twice");

            let link = links.iter().find(|link| Some(&*link.id) == link_id(sheet) && link.kind == "worksheet");
            let Some(link) = link else { continue };
            let Some(&worksheet) = self.roots.get(link.part.as_str()) else { continue };
            for at in self.worksheet(&link.part, worksheet, formats, &strings) {
                formulas.insert((id, at));
            }
        }
        self.defined_names(part, root, &sheets);
        self.calculation_chain(part, &formulas);
    }

    /// Gives the number of formats that a cell may choose from.
    fn styles(&mut self, workbook: &str) -> usize {
        let mut count = 1;
        for (part, styles) in self.linked(workbook, "styles") {
            self.order(&part, styles, STYLES_ORDER);
            let formats = children(styles, &["cellXfs"]);
            count = formats.len().max(1);
            for (key, list) in [("fontId", "fonts"), ("fillId", "fills"), ("borderId", "borders")] {
                let highest = formats.iter().filter_map(|format| number(*format, key)).max();
                let listed = children(styles, &[list]).len() as i64;
                self.require(highest < Some(listed), &part, format!("{key} out of range"));
            }
        }
        count
    }

    fn defined_names(&mut self, part: &str, root: Element<'a>, sheets: &[Element<'a>]) {
        let mut defined = HashSet::new();
        for entry in children(root, &["definedNames"]) {
            let title = entry.attribute("name").unwrap_or_default();
            let scope = number(entry, "localSheetId");
            self.require(defined.insert((title.to_lowercase(), scope)), part, format!("{title} defined twice"));

            let Some(scope) = scope else { continue };
            let owner = sheets.get(scope as usize).and_then(|sheet| sheet.attribute("name"));
            let is_own = match (owner, sheet_of_built_in_name(entry)) {
                (None, _) => false,
                (Some(_), None) => true,
                (Some(owner), Some(named)) => named == owner.replace('\'', ""),
            };
            self.require(is_own, part, format!("{title} belongs to the wrong sheet"));
        }
    }

    /// `formulas` has the sheet's id and the cell of every formula.
    fn calculation_chain(&mut self, workbook: &str, formulas: &HashSet<(Option<i64>, Address)>) {
        for (part, chain) in self.linked(workbook, "calcChain") {
            let mut sheet = None;
            for cell in children(chain, &[]) {
                sheet = number(cell, "i").or(sheet);
                let at = cell.attribute("r").unwrap_or_default();
                let has_formula = address(at).is_some_and(|at| formulas.contains(&(sheet, at)));
                self.require(has_formula, &part, format!("{at} has no formula"));
            }
        }
    }

    fn drawing(&mut self, part: &str, root: Element<'a>) {
        let is_spare = |node: &Element<'_>| node.ancestors().any(|above| name(above) == "Fallback");
        let mut ids = HashSet::new();
        for id in all(root, "cNvPr").filter(|node| !is_spare(node)).filter_map(|node| number(node, "id")) {
            self.require(ids.insert(id), part, format!("shape id {id} used twice"));
        }
        for node in root.descendants() {
            self.require(!is_negative(node), part, format!("negative {}", name(node)));
            match name(node) {
                "twoCellAnchor" | "oneCellAnchor" | "absoluteAnchor" => {
                    self.order(part, node, ANCHOR_ORDER);
                    self.require(children(node, &[]).len() == 4, part, "incomplete anchor");
                }
                "sp" => self.order(part, node, "nvSpPr spPr style txBody"),
                "spPr" | "grpSpPr" => self.order(part, node, PROPERTIES_ORDER),
                "txBody" => {
                    self.order(part, node, "bodyPr lstStyle p");
                    self.require(is_child_of(node, "sp"), part, "text on a connector or picture");
                }
                "stCxn" | "endCxn" => {
                    let is_there = number(node, "id").is_some_and(|id| ids.contains(&id));
                    self.require(is_there, part, "connector tied to a lost shape");
                }
                _ => {}
            }
        }
    }
}
