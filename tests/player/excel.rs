//! A sheet in the hands of an Excel user, who types, sorts, highlights, comments and makes Tables. Shares no code
//! with the program.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use quick_xml::escape::escape;
use roxmltree::{Document, Node};
use rust_xlsxwriter::utility::{column_name_to_number, row_col_to_cell};

use crate::repair;
use crate::support::Desk;

const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const LINKS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// Row and column, from 0.
pub type At = (u32, u16);

pub fn name(at: At) -> String {
    row_col_to_cell(at.0, at.1)
}

pub fn at(name: &str) -> At {
    let name = name.replace('$', "");
    let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap());
    (digits.parse::<u32>().unwrap() - 1, column_name_to_number(letters))
}

pub fn block(text: &str) -> [At; 2] {
    let (first, last) = text.split_once(':').unwrap_or((text, text));
    [at(first), at(last)]
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub text: String,
    pub formula: Option<String>,
    pub format: usize,
    pub comment: Option<String>,
}

pub struct Sheet<'d> {
    desk: &'d Desk,
    file: String,
    part: String,
    /// Every part of the package but the images.
    parts: BTreeMap<String, String>,
    images: BTreeMap<String, Vec<u8>>,
    pub cells: BTreeMap<At, Cell>,
}

fn all<'a>(node: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.descendants().filter(move |node| node.has_tag_name(name))
}

fn words(node: Node) -> String {
    all(node, "t").filter_map(|it| it.text()).collect()
}

/// The value of the first such attribute after `start`.
fn attribute(xml: &str, start: &str, key: &str) -> Option<String> {
    let (_, after_start) = xml.split_once(start)?;
    let (_, after_key) = after_start.split_once(&format!("{key}=\""))?;
    let (value, _) = after_key.split_once('"')?;
    Some(value.to_owned())
}

impl Cell {
    /// Reads a `c` element. `strings` are the workbook's shared strings.
    fn read(node: Node, strings: &[String]) -> Self {
        let child = |name| all(node, name).next().map(|it| it.text().unwrap_or_default().to_owned());
        let text = match (node.attribute("t"), child("v")) {
            (Some("s"), Some(index)) => strings[index.parse::<usize>().unwrap()].clone(),
            (_, Some(value)) => value,
            (_, None) => words(node),
        };
        let format = node.attribute("s").map_or(0, |it| it.parse().unwrap());
        Self { text, formula: child("f"), format, comment: None }
    }

    fn xml(&self, at: At) -> String {
        let text = escape(&self.text);
        let formula = match &self.formula {
            Some(formula) => format!("<f>{}</f>", escape(formula)),
            None => String::new(),
        };
        let rest = if text.is_empty() {
            format!(">{formula}")
        } else if self.text.parse::<f64>().is_ok() {
            format!(">{formula}<v>{text}</v>")
        } else if formula.is_empty() {
            format!(r#" t="inlineStr"><is><t xml:space="preserve">{text}</t></is>"#)
        } else {
            format!(r#" t="str">{formula}<v>{text}</v>"#)
        };
        format!(r#"<c r="{}" s="{}"{rest}</c>"#, name(at), self.format)
    }
}

impl<'d> Sheet<'d> {
    pub fn open(desk: &'d Desk, file: &str, sheet: &str) -> Self {
        let mut parts = BTreeMap::new();
        let mut images = BTreeMap::new();
        for (name, bytes) in repair::parts(&desk.bytes(file)) {
            if name.ends_with(".png") {
                images.insert(name, bytes);
            } else {
                parts.insert(name, String::from_utf8(bytes).unwrap());
            }
        }
        let part = desk.part_of(file, sheet);
        let mut sheet = Self { desk, file: file.into(), part, parts, images, cells: BTreeMap::new() };
        sheet.read_cells();
        sheet.read_comments();
        sheet
    }

    fn read_cells(&mut self) {
        let strings: Vec<String> = match self.parts.get("xl/sharedStrings.xml") {
            Some(xml) => all(Document::parse(xml).unwrap().root(), "si").map(words).collect(),
            None => Vec::new(),
        };
        let xml = Document::parse(&self.parts[&self.part]).unwrap();
        for node in all(xml.root(), "c") {
            self.cells.insert(at(node.attribute("r").unwrap()), Cell::read(node, &strings));
        }
    }

    fn read_comments(&mut self) {
        let Some(part) = self.linked("comments") else { return };
        let xml = Document::parse(&self.parts[&part]).unwrap();
        for node in all(xml.root(), "comment") {
            let cell = self.cells.entry(at(node.attribute("ref").unwrap())).or_default();
            cell.comment = Some(words(node));
        }
    }

    fn links_part(&self) -> String {
        self.part.replace("worksheets/", "worksheets/_rels/") + ".rels"
    }

    /// The name of the sheet's first linked part of this kind.
    fn linked(&self, kind: &str) -> Option<String> {
        let links = Document::parse(self.parts.get(&self.links_part())?).unwrap();
        let ending = format!("/{kind}");
        let link = links.descendants().find(|link| link.attribute("Type").is_some_and(|it| it.ends_with(&ending)))?;
        let from_root = link.attribute("Target")?.replace("../", "/xl/");
        Some(from_root[1..].to_owned())
    }

    /// Links the sheet to a new part of this kind, and gives its name.
    fn link(&mut self, kind: &str) -> String {
        let part = format!("xl/{kind}-{}", self.part.rsplit('/').next().unwrap());
        let empty =
            r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"></Relationships>"#;
        let links = self.parts.entry(self.links_part()).or_insert(empty.to_owned());
        *links =
            links.replace("</", &format!(r#"<Relationship Id="{kind}" Type="{LINKS}/{kind}" Target="/{part}"/></"#));
        let kind = format!("application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml");
        self.replace(
            "[Content_Types].xml",
            "</Types>",
            &format!(r#"<Override PartName="/{part}" ContentType="{kind}"/></Types>"#),
        );
        part
    }

    fn replace(&mut self, part: &str, old: &str, new: &str) {
        let xml = self.parts.get_mut(part).unwrap();
        assert!(xml.contains(old), "{part} lacks {old}");
        *xml = xml.replacen(old, new, 1);
    }

    pub fn text(&self, at: At) -> &str {
        self.cells.get(&at).map_or("", |cell| &cell.text)
    }

    #[track_caller]
    pub fn find(&self, text: &str) -> At {
        match self.cells.iter().find(|(_, cell)| cell.text == text) {
            Some((at, _)) => *at,
            None => panic!("no cell has {text}"),
        }
    }

    /// Text that starts with `=` is a formula.
    pub fn type_in(&mut self, at: At, text: &str) {
        let cell = self.cells.entry(at).or_default();
        cell.formula = text.strip_prefix('=').map(str::to_owned);
        cell.text = if cell.formula.is_some() { "0".to_owned() } else { text.to_owned() };
    }

    /// Gives a cell a format that no other has, and returns its number.
    pub fn highlight(&mut self, at: At) -> usize {
        let styles = Document::parse(&self.parts["xl/styles.xml"]).unwrap();
        let format = all(all(styles.root(), "cellXfs").next().unwrap(), "xf").count();
        self.replace(
            "xl/styles.xml",
            "</cellXfs>",
            r#"<xf numFmtId="0" fontId="0" fillId="1" borderId="0"/></cellXfs>"#,
        );
        self.cells.entry(at).or_default().format = format;
        format
    }

    /// Puts the rows of a block in this order, each given by its old row.
    pub fn sort(&mut self, [first, last]: [At; 2], order: &[u32]) {
        for ((mut row, col), cell) in std::mem::take(&mut self.cells) {
            if (first.0..=last.0).contains(&row) && (first.1..=last.1).contains(&col) {
                row = first.0 + order.iter().position(|old| *old == row).unwrap() as u32;
            }
            self.cells.insert((row, col), cell);
        }
    }

    /// Inserts rows or columns in a sheet with no Table, formulas or drop-down lists.
    pub fn shift(&mut self, place: impl Fn(At) -> At) {
        self.cells = std::mem::take(&mut self.cells).into_iter().map(|(at, cell)| (place(at), cell)).collect();
        self.set_filter(self.filter().map(|block| block.map(place)));
    }

    /// Each cell that has a drop-down list, with its choices.
    pub fn drop_downs(&self) -> Vec<(At, String)> {
        let xml = Document::parse(&self.parts[&self.part]).unwrap();
        let mut found = Vec::new();
        for rule in all(xml.root(), "dataValidation") {
            let choices = all(rule, "formula1").find_map(|it| it.text()).unwrap().trim_matches('"');
            for [first, last] in rule.attribute("sqref").unwrap().split(' ').map(block) {
                found.extend((first.0..=last.0).map(|row| ((row, first.1), choices.to_owned())));
            }
        }
        found
    }

    pub fn add_drop_down(&mut self, at: At, choice: &str) {
        let part = self.part.clone();
        let end = "</dataValidations>";
        if !self.parts[&part].contains(end) {
            self.replace(&part, "<pageMargins", &format!("<dataValidations>{end}<pageMargins"));
        }
        let rule = format!(
            r#"<dataValidation type="list" sqref="{}"><formula1>"{choice}"</formula1></dataValidation>"#,
            name(at)
        );
        self.replace(&part, end, &(rule + end));
    }

    /// The block of the sheet's first Table, and whether that has a Total Row.
    pub fn table(&self) -> Option<([At; 2], bool)> {
        let xml = &self.parts[&self.linked("table")?];
        Some((block(&attribute(xml, "<table ", " ref")?), xml.contains("totalsRowCount=\"1\"")))
    }

    pub fn filter(&self) -> Option<[At; 2]> {
        attribute(&self.parts[&self.part], "<autoFilter", "ref").map(|it| block(&it))
    }

    pub fn set_filter(&mut self, block: Option<[At; 2]>) {
        let xml = self.parts.get_mut(&self.part).unwrap();
        if let Some(start) = xml.find("<autoFilter") {
            let length = xml[start..].find("/>").unwrap() + "/>".len();
            xml.replace_range(start..start + length, "");
        }
        if let Some([first, last]) = block {
            let filter = format!(r#"</sheetData><autoFilter ref="{}:{}"/>"#, name(first), name(last));
            *xml = xml.replace("</sheetData>", &filter);
        }
    }

    /// Makes a Table, or resizes the one that there is. `last` is the end of its rows, with any Total Row below that.
    pub fn set_table(&mut self, [first, last]: [At; 2], has_total_row: bool) {
        self.set_filter(None);
        let part = match self.linked("table") {
            Some(part) => part,
            None => self.link_table(),
        };
        let id: String = self.part.matches(char::is_numeric).collect();
        let column = |col| format!(r#"<tableColumn id="{}" name="{}"/>"#, col + 1, escape(self.text((first.0, col))));
        let mut columns: String = (first.1..=last.1).map(column).collect();
        if has_total_row {
            columns = columns.replacen("/>", r#" totalsRowLabel="Total"/>"#, 1);
            self.type_in((last.0 + 1, first.1), "Total");
        }
        let totals = u32::from(has_total_row);
        let from = name(first);
        let to = name(last);
        let end = name((last.0 + totals, last.1));
        let count = last.1 - first.1 + 1;
        let table = format!(
            r#"<table xmlns="{MAIN}" id="{id}" name="Mine{id}_" displayName="Mine{id}_" ref="{from}:{end}" totalsRowCount="{totals}"><autoFilter ref="{from}:{to}"/><tableColumns count="{count}">{columns}</tableColumns></table>"#
        );
        self.parts.insert(part, table);
    }

    fn link_table(&mut self) -> String {
        let list =
            format!(r#"<tableParts count="1"><tablePart xmlns:r="{LINKS}" r:id="table"/></tableParts></worksheet>"#);
        self.replace(&self.part.clone(), "</worksheet>", &list);
        self.link("table")
    }

    pub fn save(mut self) {
        self.write_comments();
        self.write_cells();

        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        let texts = self.parts.into_iter().map(|(name, text)| (name, text.into_bytes()));
        for (name, bytes) in texts.chain(self.images) {
            zip.start_file(name, options).unwrap();
            zip.write_all(&bytes).unwrap();
        }
        std::fs::write(self.desk.path(&self.file), zip.finish().unwrap().into_inner()).unwrap();
    }

    fn write_comments(&mut self) {
        let mut comments = String::new();
        for (&at, cell) in &self.cells {
            if let Some(text) = &cell.comment {
                comments +=
                    &format!(r#"<comment ref="{}" authorId="0"><text><t>{text}</t></text></comment>"#, name(at));
            }
        }
        if comments.is_empty() {
            return;
        }
        let part = match self.linked("comments") {
            Some(part) => part,
            None => self.link("comments"),
        };
        let xml = format!(
            r#"<comments xmlns="{MAIN}"><authors><author>Me</author></authors><commentList>{comments}</commentList></comments>"#
        );
        self.parts.insert(part, xml);
    }

    fn write_cells(&mut self) {
        let mut rows = BTreeMap::<u32, String>::new();
        for (&at, cell) in &self.cells {
            *rows.entry(at.0).or_default() += &cell.xml(at);
        }
        let data: String =
            rows.into_iter().map(|(row, cells)| format!(r#"<row r="{}">{cells}</row>"#, row + 1)).collect();

        let xml = self.parts.get_mut(&self.part).unwrap();
        let start = xml.find("<sheetData>").unwrap() + "<sheetData>".len();
        let end = xml.find("</sheetData>").unwrap();
        xml.replace_range(start..end, &data);
    }
}

/// Opens a sheet, changes it and saves it.
pub fn work_on(desk: &Desk, file: &str, sheet: &str, change: impl FnOnce(&mut Sheet)) {
    let mut sheet = Sheet::open(desk, file, sheet);
    change(&mut sheet);
    sheet.save();
}
