//! A brief's workbook. It is built from nothing, so it has only what it is given here.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Seal;
use super::contents::{BriefContents, BriefTable, BriefingSection, MapSpot, OrderTaker};
use super::seal;
use crate::problem::Error;
use crate::words::{possessive, whole_number};
use crate::workbook::briefing::{Briefing, BriefingPicture};
use crate::workbook::template::table::bind;
use crate::xlsx::{Book, CellRef, Edit, NewCell, NewSheet, Sheet, SheetId, Style};

const FIRST_SHEET: &str = "Brief";
const WRITE_UPS: &str = "Write-ups";
const TEXT_WIDTH: f64 = 78.0;
const MAP_CORNER: CellRef = CellRef { row: 0, col: 2 };
/// A player's Status stays empty, and the briefing beside it should be in view.
const STATUS_WIDTH: f64 = 8.0;

pub struct BriefMap {
    pub png: Vec<u8>,
    /// In the units of its spots.
    pub size: [f32; 2],
    pub spots: Vec<MapSpot>,
}

/// The sheet that the player fills in.
pub struct OrderForm {
    pub name: &'static str,
    /// Its last column is Status.
    pub sheet: NewSheet,
    pub takers: Vec<OrderTaker>,
    pub key_column: Option<usize>,
}

pub struct Brief {
    pub seal: Seal,
    pub title: String,
    pub briefing: Briefing,
    pub form: OrderForm,
    pub tables: Vec<BriefTable>,
    pub write_ups: Vec<BriefingSection>,
}

impl Brief {
    /// The same brief always gives the same bytes.
    pub fn workbook(&self, map: BriefMap) -> Result<Vec<u8>, Error> {
        let picture = BriefingPicture::of_png(map.png);
        let book = Book::from_bytes(self.sheets(map.size, map.spots)?)?;
        let mut edit = Edit::new(&book);
        picture.put(sheet_id(&book, FIRST_SHEET)?, MAP_CORNER, &mut edit)?;

        // The map is shown again beside the orders, from the same image.
        let book = Book::from_bytes(edit.to_bytes()?)?;
        let picture = picture.shown_on(&book, sheet_id(&book, FIRST_SHEET)?);
        let form = sheet_id(&book, self.form.name)?;
        let first_row = self.form.sheet.header_row.unwrap_or_default() + 1;
        let corner = CellRef::new(first_row, self.form.sheet.widths.len() as u32 + 1);
        let mut edit = Edit::new(&book);
        let orders_part = Briefing { sections: Vec::new(), ..self.briefing.clone() };
        orders_part.write(form, corner, first_row, Some(&picture), &mut edit)?;
        Ok(edit.to_bytes()?)
    }

    fn sheets(&self, size: [f32; 2], spots: Vec<MapSpot>) -> Result<Vec<u8>, Error> {
        let unmade = |why: &dyn std::fmt::Display| Error::new(format!("The brief could not be made: {why}"));
        let mut first = rust_xlsxwriter::Worksheet::new();
        first.set_name(FIRST_SHEET).map_err(|why| unmade(&why))?;
        let book = Book::from_bytes(bind([first]).map_err(|why| unmade(&why))?)?;

        let mut edit = Edit::new(&book);
        edit.replace_sheet(sheet_id(&book, FIRST_SHEET)?, self.first_sheet());
        let mut form = self.form.sheet.clone();
        form.drop_downs.clear();
        if let Some(width) = form.widths.last_mut() {
            *width = STATUS_WIDTH;
        }
        edit.add_sheet(self.form.name, form)?;
        for table in &self.tables {
            edit.add_sheet(&table.name, table_sheet(table))?;
        }
        if !self.write_ups.is_empty() {
            let mut sheet = page_to_read(110.0);
            push_sections(&mut sheet, &self.write_ups);
            edit.add_sheet(WRITE_UPS, sheet)?;
        }

        // As Base64, in which a spreadsheet finds nothing to put its own way.
        let contents = serde_json::to_vec(&self.contents(size, spots)).map_err(|why| unmade(&why))?;
        edit.add_sheet(seal::SHEET, self.seal.sheet(&BASE64_STANDARD.encode(contents)))?;
        Ok(edit.to_bytes()?)
    }

    fn contents(&self, size: [f32; 2], spots: Vec<MapSpot>) -> BriefContents {
        BriefContents {
            player: self.seal.player.clone(),
            title: self.title.clone(),
            heading: self.briefing.heading.clone(),
            facts: self.briefing.facts.clone(),
            sections: self.briefing.sections.clone(),
            tables: self.tables.clone(),
            write_ups: self.write_ups.clone(),
            size,
            spots,
            takers: self.form.takers.clone(),
            key_column: self.form.key_column,
        }
    }

    fn first_sheet(&self) -> NewSheet {
        let mut sheet = page_to_read(TEXT_WIDTH);
        sheet.push_row(Style::Title, [format!("{} brief", possessive(&self.seal.player))]);
        sheet.push_row(Style::Note, [&self.title]);
        sheet.rows.push(Vec::new());

        let Briefing { heading, facts, sections, .. } = &self.briefing;
        let mut lines = facts.clone();
        if !self.form.takers.is_empty() {
            lines.extend([
                format!("1. Give your orders on the {} sheet. Its lists offer what you may do.", self.form.name),
                "2. Save this file as it is, an Excel workbook, and send it back to the umpire.".to_owned(),
                "Or drop it on the Boardless page, click your orders on the map, and send what you download."
                    .to_owned(),
            ]);
        }
        push_sections(&mut sheet, &[BriefingSection::new(heading, lines)]);
        push_sections(&mut sheet, sections);
        sheet
    }
}

fn sheet_id(book: &Book, name: &str) -> Result<SheetId, Error> {
    let sheet: Option<&Sheet> = book.sheet_named(name);
    sheet.map(|sheet| sheet.id).ok_or_else(|| Error::new(format!("This brief has no {name} sheet.")))
}

fn page_to_read(width: f64) -> NewSheet {
    NewSheet { widths: vec![width, 2.0], hide_gridlines: true, ..NewSheet::default() }
}

fn push_sections(sheet: &mut NewSheet, sections: &[BriefingSection]) {
    /// A row can be only so tall, so a longer line goes on in the next.
    const MOST_IN_A_ROW: usize = 1500;
    for BriefingSection { title, lines } in sections {
        sheet.push_row(Style::Heading, [title]);
        for part in lines.iter().flat_map(|line| textwrap::wrap(line, MOST_IN_A_ROW)) {
            sheet.push_row(Style::Wrapped, [part.into_owned()]);
        }
        sheet.rows.push(Vec::new());
    }
}

fn table_sheet(table: &BriefTable) -> NewSheet {
    let cell = |text: &String| match whole_number(text) {
        Some(number) if number.to_string() == *text => NewCell::new(number, Style::Left),
        _ => text.into(),
    };
    let mut sheet = NewSheet::default();
    sheet.push_header(&table.headings);
    sheet.rows.extend(table.rows.iter().map(|row| row.iter().map(cell).collect()));
    sheet
}

/// What a brief says, and its map as a `data:` address.
#[cfg(any(test, feature = "page"))]
pub fn opened(book: &Book) -> Result<(BriefContents, String), Error> {
    const MOST_IMAGE_BYTES: u64 = 32 << 20;
    let text = seal::contents(book).map_err(|fault| Error::new(fault.told()))?;
    let contents = BASE64_STANDARD.decode(text).ok().and_then(|json| serde_json::from_slice(&json).ok());
    let contents = contents.ok_or_else(|| Error::new(seal::SealFault::Damaged.told()))?;

    let address = book.worksheets().find_map(|sheet| {
        let image = BriefingPicture::image_on(book, sheet.id)?;
        let bytes = image.bytes(book, MOST_IMAGE_BYTES)?;
        Some(format!("data:image/{};base64,{}", image.kind_for_browser()?, BASE64_STANDARD.encode(bytes)))
    });
    Ok((contents, address.ok_or_else(|| Error::new("This brief has lost its map. Open a fresh copy of it."))?))
}

/// The brief with these rows in place of those of its table. Each has the first so many of the table's columns.
#[cfg(any(test, feature = "page"))]
pub fn with_rows<C: crate::workbook::sheets::Column>(
    book: &Book,
    table: &crate::workbook::sheets::Table<C>,
    columns: &[C],
    rows: &[Vec<String>],
) -> Result<Vec<u8>, Error> {
    let mut edit = Edit::new(book);
    let mut writer = crate::workbook::sheets::TableWriter::new(table);
    let old: Vec<u32> = table.rows().filter(|row| !C::is_spent(row)).map(|row| row.number).collect();
    for index in 0..old.len().max(rows.len()) {
        let number = old.get(index).copied().unwrap_or_else(|| writer.new_row());
        for (col, column) in columns.iter().enumerate() {
            let text = rows.get(index).and_then(|row| row.get(col)).cloned().unwrap_or_default();
            writer.update(number, *column, text.as_str().into(), |was| was == text, &mut edit);
        }
    }
    Ok(edit.to_bytes()?)
}
