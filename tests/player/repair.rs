//! Checks a workbook for the faults that make Excel offer to repair it. Shares no code with the program.

#![allow(clippy::expect_used, reason = "only tests use it")]

#[path = "repair/tables.rs"]
mod tables;

use std::collections::{BTreeMap, HashSet};
use std::io::{Cursor, Read};

use roxmltree::{Document, Node};

const WORKBOOK_ORDER: &str = "fileVersion fileSharing workbookPr workbookProtection bookViews sheets functionGroups \
    externalReferences definedNames calcPr oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes \
    webPublishing fileRecoveryPr webPublishObjects extLst";
const SHEET_ORDER: &str = "sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection \
    protectedRanges scenarios autoFilter sortState dataConsolidate customSheetViews mergeCells phoneticPr \
    conditionalFormatting dataValidations hyperlinks printOptions pageMargins pageSetup headerFooter rowBreaks \
    colBreaks customProperties cellWatches ignoredErrors smartTags drawing legacyDrawing legacyDrawingHF drawingHF \
    picture oleObjects controls webPublishItems tableParts extLst";
const STYLES_ORDER: &str = "numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst";
const ANCHOR_ORDER: &str = "from to pos ext sp grpSp graphicFrame cxnSp pic contentPart clientData";
const PROPERTIES_ORDER: &str = "xfrm custGeom prstGeom noFill solidFill gradFill blipFill pattFill grpFill ln extLst";

/// Every part of a package, unpacked, by name.
pub fn parts(package: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(package)).expect("a zip archive");
    let count = archive.len();
    let unpack = |index| {
        let mut file = archive.by_index(index).expect("an entry");
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).expect("a part that unpacks");
        (String::from_utf8_lossy(file.name_raw()).into_owned(), bytes)
    };
    (0..count).map(unpack).filter(|(name, _)| !name.ends_with('/')).collect()
}

/// The faults in a package, each as `part: what is wrong`.
pub fn faults(package: &[u8]) -> Vec<String> {
    let parts = parts(package);
    let mut check = Check { names: parts.keys().map(|name| name.to_lowercase()).collect(), ..Check::default() };
    let mut documents = BTreeMap::new();
    for (name, bytes) in parts.iter().filter(|(name, _)| name.ends_with(".xml") || name.ends_with(".rels")) {
        // A few custom parts are UTF-16; no part that is edited may be.
        match std::str::from_utf8(bytes).map(Document::parse) {
            Ok(Ok(document)) => drop(documents.insert(name.to_lowercase(), document)),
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

fn name<'a>(node: Element<'a>) -> &'a str {
    node.tag_name().name()
}

fn all<'a>(node: Element<'a>, wanted: &'a str) -> impl Iterator<Item = Element<'a>> {
    node.descendants().filter(move |node| name(*node) == wanted)
}

fn children<'a>(node: Element<'a>, path: &[&str]) -> Vec<Element<'a>> {
    let parent = path.iter().try_fold(node, |node, step| node.children().find(|child| name(*child) == *step));
    parent.into_iter().flat_map(|parent| parent.children()).filter(Node::is_element).collect()
}

fn number(node: Element<'_>, key: &str) -> Option<i64> {
    node.attribute(key)?.parse().ok()
}

fn link_id<'a>(node: Element<'a>) -> Option<&'a str> {
    node.attributes().find(|a| a.namespace().is_some_and(|ns| ns.ends_with("/relationships"))).map(|a| a.value())
}

fn words(node: Element<'_>) -> String {
    let shown = all(node, "t").filter(|t| t.parent().is_some_and(|parent| name(parent) != "rPh"));
    shown.filter_map(|t| t.text()).collect()
}

/// Row and column, from 1.
fn address(text: &str) -> Option<(i64, i64)> {
    let (letters, digits) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let col = letters.bytes().take(4).fold(0, |col, letter| col * 26 + i64::from(letter) - 64);
    Some((digits.parse::<i32>().ok()?.into(), col))
}

fn block(text: &str) -> Option<[(i64, i64); 2]> {
    let (first, last) = text.split_once(':').unwrap_or((text, text));
    Some([address(first)?, address(last)?])
}

struct Link {
    id: String,
    kind: String,
    part: String,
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
        let read = |link: Element<'_>| {
            let target = link.attribute("Target").unwrap_or_default().to_lowercase();
            let whole = target.strip_prefix('/').map_or(format!("{folder}{target}"), str::to_owned);
            let mut steps = Vec::new();
            for step in whole.split('/') {
                if step == ".." {
                    steps.pop();
                } else {
                    steps.push(step);
                }
            }
            let is_inside = link.attribute("TargetMode") != Some("External") && !target.starts_with('#');
            Link {
                id: link.attribute("Id").unwrap_or_default().to_owned(),
                kind: link.attribute("Type").and_then(|kind| kind.rsplit('/').next()).unwrap_or_default().to_owned(),
                part: if is_inside { steps.join("/") } else { String::new() },
            }
        };
        children(root, &[]).into_iter().map(read).collect()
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
        let types = self.roots.get("[content_types].xml").map_or(Vec::new(), |&root| children(root, &[]));
        let typed: Vec<_> =
            types.iter().filter_map(|t| t.attribute("PartName")?.get(1..)).map(str::to_lowercase).collect();
        for part in &typed {
            self.require(self.names.contains(part), part, "has a content type but is missing");
            self.require(typed.iter().filter(|other| *other == part).count() == 1, part, "two content types");
        }
        for (part, root) in self.roots.clone() {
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
                let lists = node.attributes().filter(|a| matches!(a.name(), "Ignorable" | "Requires"));
                for prefix in lists.flat_map(|a| a.value().split_whitespace()) {
                    self.require(
                        node.lookup_namespace_uri(Some(prefix)).is_some(),
                        part,
                        format!("lost namespace {prefix}"),
                    );
                }
            }
            if name(root) == "wsDr" {
                self.drawing(part, root);
            }
        }
        match self.linked("", "officeDocument").pop() {
            Some((part, root)) => self.workbook(&part, root),
            None => self.fault("_rels/.rels", "no workbook"),
        }
    }

    fn workbook(&mut self, part: &str, root: Element<'a>) {
        self.order(part, root, WORKBOOK_ORDER);
        let mut formats = 1;
        for (part, styles) in self.linked(part, "styles") {
            self.order(&part, styles, STYLES_ORDER);
            formats = children(styles, &["cellXfs"]).len().max(1);
            for (key, list) in [("fontId", "fonts"), ("fillId", "fills"), ("borderId", "borders")] {
                let most = children(styles, &["cellXfs"]).into_iter().filter_map(|format| number(format, key)).max();
                self.require(most < Some(children(styles, &[list]).len() as i64), &part, format!("{key} out of range"));
            }
        }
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
            let is_allowed = (1..=31).contains(&title.encode_utf16().count())
                && !title.contains(['[', ']', ':', '*', '?', '/', '\\']);
            self.require(is_allowed, part, format!("sheet name {title} not allowed"));
            self.require(names.insert(title.to_lowercase()), part, format!("sheet name {title} used twice"));
            self.require(ids.insert(id), part, "sheet id used twice");
            let link = links.iter().find(|link| Some(&*link.id) == link_id(sheet) && link.kind == "worksheet");
            if let Some((link, &root)) = link.and_then(|link| Some((link, self.roots.get(link.part.as_str())?))) {
                formulas.extend(self.worksheet(&link.part, root, formats, &strings).into_iter().map(|at| (id, at)));
            }
        }
        let mut defined = HashSet::new();
        for entry in children(root, &["definedNames"]) {
            let title = entry.attribute("name").unwrap_or_default();
            let scope = number(entry, "localSheetId");
            self.require(defined.insert((title.to_lowercase(), scope)), part, format!("{title} defined twice"));
            let Some(scope) = scope else { continue };
            let own = sheets.get(scope as usize).and_then(|sheet| sheet.attribute("name"));
            let named = entry.text().and_then(|text| text.split_once('!')).map(|(sheet, _)| sheet.replace('\'', ""));
            let named = named.filter(|sheet| title.starts_with("_xlnm") && sheet != "#REF");
            let is_own = own.is_some_and(|own| named.is_none_or(|named| named == own.replace('\'', "")));
            self.require(is_own, part, format!("{title} belongs to the wrong sheet"));
        }
        for (part, chain) in self.linked(part, "calcChain") {
            let mut sheet = None;
            for cell in children(chain, &[]) {
                sheet = number(cell, "i").or(sheet);
                let at = cell.attribute("r").unwrap_or_default();
                self.require(
                    address(at).is_some_and(|at| formulas.contains(&(sheet, at))),
                    &part,
                    format!("{at} has no formula"),
                );
            }
        }
    }

    /// Gives the cells that have formulas.
    fn worksheet(&mut self, part: &str, root: Element<'a>, formats: usize, strings: &[String]) -> Vec<(i64, i64)> {
        self.order(part, root, SHEET_ORDER);
        let edges: Vec<_> =
            all(root, "cols").flat_map(|c| children(c, &[])).map(|c| (number(c, "min"), number(c, "max"))).collect();
        self.require(edges.windows(2).all(|pair| pair[0].1 < pair[1].0), part, "columns overlap");
        let mut texts = BTreeMap::new();
        let mut formulas = Vec::new();
        let mut arrays = Vec::new();
        let mut masters = HashSet::new();
        let mut last_row = 0;
        for row in children(root, &["sheetData"]) {
            let index = number(row, "r").unwrap_or(last_row + 1).min(1 << 32);
            let mut last_col = 0;
            self.require(index > std::mem::replace(&mut last_row, index), part, format!("row {index} out of order"));
            for cell in all(row, "c") {
                let at = cell.attribute("r").and_then(address).unwrap_or((index, last_col + 1));
                self.require(
                    at.0 == index && at.1 > std::mem::replace(&mut last_col, at.1),
                    part,
                    format!("cell {at:?} out of order"),
                );
                self.require(
                    number(cell, "s") < Some(formats as i64),
                    part,
                    format!("cell {at:?} has an unknown format"),
                );
                let value = all(cell, "v").next().and_then(|v| v.text());
                let shared = value
                    .filter(|_| cell.attribute("t") == Some("s"))
                    .and_then(|v| strings.get(v.parse::<usize>().ok()?));
                let text = shared.cloned().or(value.map(str::to_owned)).unwrap_or_else(|| words(cell));
                let length = text.encode_utf16().count().saturating_sub(6 * text.matches("_x00").count());
                self.require(length <= 32_767, part, format!("cell {at:?} too long"));
                let is_inline = cell.attribute("t") == Some("inlineStr");
                let in_array = |[first, last]: &[(i64, i64); 2]| {
                    (first.0..=last.0).contains(&at.0) && (first.1..=last.1).contains(&at.1)
                };
                self.require(
                    !(is_inline && arrays.iter().any(in_array)),
                    part,
                    format!("cell {at:?} typed into an array"),
                );
                texts.insert(at, text);
                for formula in all(cell, "f") {
                    formulas.push(at);
                    match (formula.attribute("t"), formula.attribute("ref")) {
                        (Some("shared"), Some(_)) => drop(masters.insert(formula.attribute("si"))),
                        (Some("shared"), None) => {
                            self.require(
                                masters.contains(&formula.attribute("si")),
                                part,
                                format!("cell {at:?} shares a lost formula"),
                            );
                        }
                        (Some("array"), Some(cells)) => arrays.extend(block(cells)),
                        _ => {}
                    }
                }
            }
        }
        self.tables(part, root, &texts, &formulas);
        formulas
    }

    fn drawing(&mut self, part: &str, root: Element<'a>) {
        let is_spare = |node: &Element<'_>| node.ancestors().any(|above| name(above) == "Fallback");
        let mut ids = HashSet::new();
        for id in all(root, "cNvPr").filter(|node| !is_spare(node)).filter_map(|node| number(node, "id")) {
            self.require(ids.insert(id), part, format!("shape id {id} used twice"));
        }
        for node in root.descendants() {
            let is_negative = |keys: [&str; 2]| keys.iter().any(|key| number(node, key).is_some_and(|n| n < 0));
            let is_negative = match name(node) {
                "ext" | "chExt" => is_negative(["cx", "cy"]),
                "pos" => is_negative(["x", "y"]) && node.parent().is_some_and(|p| name(p) == "absoluteAnchor"),
                "col" | "row" | "colOff" | "rowOff" => node.text().is_some_and(|text| text.starts_with('-')),
                _ => false,
            };
            self.require(!is_negative, part, format!("negative {}", name(node)));
            match name(node) {
                "twoCellAnchor" | "oneCellAnchor" | "absoluteAnchor" => {
                    self.order(part, node, ANCHOR_ORDER);
                    self.require(children(node, &[]).len() == 4, part, "incomplete anchor");
                }
                "sp" => self.order(part, node, "nvSpPr spPr style txBody"),
                "spPr" | "grpSpPr" => self.order(part, node, PROPERTIES_ORDER),
                "txBody" => {
                    self.order(part, node, "bodyPr lstStyle p");
                    self.require(
                        node.parent().is_some_and(|p| name(p) == "sp"),
                        part,
                        "text on a connector or picture",
                    );
                }
                "stCxn" | "endCxn" => {
                    self.require(
                        number(node, "id").is_some_and(|id| ids.contains(&id)),
                        part,
                        "connector tied to a lost shape",
                    );
                }
                _ => {}
            }
        }
    }
}
