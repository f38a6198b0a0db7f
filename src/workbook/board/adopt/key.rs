//! Putting on the Key what was found on a board.

use std::collections::{BTreeMap, BTreeSet};

use crate::workbook::board::{Board, LookGroup};
use crate::workbook::fill::{Amended, RowChange, fill, find};
use crate::workbook::sheets::{self, DropDownWords, KeyHeading, Table};
use crate::xlsx::{
    Book, CellRef, Content, EMU_PER_PIXEL, Edit, Emu, NewCell, NewPicture, NewSheet, PictureSource, Point, ShapeId,
    Size, Style,
};

/// The columns of the Key that say what a shape looks like.
const LOOK: [KeyHeading; 3] = [KeyHeading::Shape, KeyHeading::Colour, KeyHeading::Size];
/// The room for a picture in its Colour cell, which it has no other use for, and the margin round it.
const PICTURE_ROOM: Size = Size { width: 72 * EMU_PER_PIXEL, height: 42 * EMU_PER_PIXEL };
const PICTURE_MARGIN: Emu = 3 * EMU_PER_PIXEL;

/// A row for the Key sheet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyEntry {
    /// Shape, Colour and Size.
    pub cells: [String; 3],
    /// `None` for the player to fill in. A guess ends in a question mark.
    pub means: Option<String>,
    /// `10 in a2 and b2`.
    pub found: String,
    /// A picture on the board, to be shown in the row.
    pub picture: Option<ShapeId>,
}

impl KeyEntry {
    pub fn of(group: &LookGroup, means: Option<String>) -> Self {
        Self {
            cells: group.look.cells(),
            means,
            found: format!("{} in {}", group.squares.len(), group.whereabouts()),
            picture: if group.look.is_image() { group.shapes.first().copied() } else { None },
        }
    }

    /// The number of its row, if the table has one.
    pub fn row_in(&self, table: &Table<KeyHeading>) -> Option<u32> {
        table.all_rows().find(|row| LOOK.map(|column| row.text(column)) == self.cells).map(|row| row.number)
    }
}

/// The workbook with these rows on its Key, and each picture shown in its row. `original` is the one that they
/// were found in.
pub fn with_entries(book: &Book, original: &Book, entries: &[KeyEntry], words: DropDownWords) -> Amended {
    let changes = |table: &Table<KeyHeading>| entries.iter().filter_map(|entry| change(entry, table)).collect();
    let bytes = fill(book, || new_key(entries, words), changes)?;
    if entries.iter().all(|entry| entry.picture.is_none()) {
        return Ok(bytes);
    }

    let book = Book::from_bytes(bytes)?;
    let mut edit = Edit::new(&book);
    if let Some(table) = find::<KeyHeading>(&book) {
        for entry in entries {
            show_picture(entry, &table, &book, original, &mut edit)?;
        }
    }
    Ok(edit.to_bytes()?)
}

fn new_key(entries: &[KeyEntry], words: DropDownWords) -> NewSheet {
    let mut sheet = sheets::blank::<KeyHeading>(words);
    if let Some(header) = sheet.rows.last_mut() {
        header.push(NewCell::new("Found on the board", Style::Header));
    }
    sheet.widths.push(40.0);
    for KeyEntry { cells, means, found, .. } in entries.iter().cloned() {
        sheet.push_row(Style::Plain, cells.into_iter().chain([means.unwrap_or_default(), found]));
    }
    sheet
}

/// `None` if the table needs nothing for this entry.
fn change(entry: &KeyEntry, table: &Table<KeyHeading>) -> Option<RowChange<KeyHeading>> {
    let row = entry.row_in(table);
    let mut cells = Vec::new();
    if row.is_none() {
        cells.extend(LOOK.into_iter().zip(entry.cells.iter().map(Content::from)));
    }
    let is_said = table
        .all_rows()
        .any(|old| Some(old.number) == row && old.text(KeyHeading::Means) == entry.means.clone().unwrap_or_default());
    if let Some(means) = &entry.means
        && !is_said
    {
        cells.push((KeyHeading::Means, means.into()));
    }
    if cells.is_empty() { None } else { Some(RowChange { row, cells }) }
}

fn show_picture(
    entry: &KeyEntry,
    table: &Table<KeyHeading>,
    book: &Book,
    original: &Book,
    edit: &mut Edit,
) -> Result<(), crate::xlsx::XlsxError> {
    let Some(id) = entry.picture else { return Ok(()) };
    let Some(model) = original.shapes(id.sheet)?.get(id.index) else { return Ok(()) };
    let Some(image) = model.image.clone().filter(|image| image.is_in(book)) else { return Ok(()) };
    let Some(row) = entry.row_in(table) else { return Ok(()) };
    let Some(col) = table.col(KeyHeading::Colour).or(table.col(KeyHeading::Shape)) else { return Ok(()) };
    let geometry = &book.look(table.sheet)?.geometry;
    if book.shapes(table.sheet)?.iter().any(|shape| geometry.cell_at(shape.centre).row == row) {
        return Ok(());
    }

    let size = fitted(model.size);
    let cell = geometry.rect(CellRef::new(row, col));
    let centre =
        Point { x: cell.right - PICTURE_MARGIN - size.width / 2, y: cell.top + PICTURE_MARGIN + size.height / 2 };
    let name = entry.cells[0].clone();
    edit.raise_row(table.sheet, row, size.height + 2 * PICTURE_MARGIN);
    edit.add_picture(
        table.sheet,
        NewPicture { source: PictureSource::Shown(image), centre, size, name, description: String::new() },
    )
}

/// The largest size of these proportions that there is room for.
fn fitted(Size { width, height }: Size) -> Size {
    let width = width.max(1) as f64;
    let height = height.max(1) as f64;
    let scale = (PICTURE_ROOM.width as f64 / width).min(PICTURE_ROOM.height as f64 / height);
    Size { width: (width * scale) as Emu, height: (height * scale) as Emu }
}

impl Board {
    /// A row for each outline that the board's counters go by, saying what it means already.
    pub(super) fn known_outlines(&self) -> Vec<KeyEntry> {
        let mut outlines = BTreeMap::<String, (BTreeSet<&str>, usize)>::new();
        for (counter, token) in self.counters_with_tokens() {
            let Some(token) = token else { continue };
            if token.label.meaning.is_some() || !token.dots.is_empty() {
                continue;
            }
            let (kinds, count) = outlines.entry(token.look.outline_name()).or_default();
            kinds.insert(&self.source.words.troops[counter.troop.kind].name);
            *count += 1;
        }

        let mut entries = Vec::new();
        for (shape, (kinds, count)) in outlines {
            if kinds.len() == 1 {
                entries.push(KeyEntry {
                    cells: [shape, String::new(), String::new()],
                    means: kinds.first().map(ToString::to_string),
                    found: format!("{count} in the sides' colours"),
                    picture: None,
                });
            }
        }
        entries
    }
}
