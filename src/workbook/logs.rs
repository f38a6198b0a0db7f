//! The sheets that are written for the player: Result, Casualties and Log. Each is made anew from the Record, and
//! whatever the player has put beside it stays.

use super::sheets::{Column, Table};
use super::write::put;
use super::{Battle, record, result};
use crate::problem::{Location, Problems};
use crate::workbook::export::{self, CasualtyColumn, LogColumn};
use crate::xlsx::{self, Book, CellRef, Content, Edit, NewCell, NewSheet, Rgb, Style};

pub const SHEETS: [&str; 3] = [result::SHEET, CasualtyColumn::SHEET, LogColumn::SHEET];
const TAB: Rgb = Rgb(0x0044_546A);
/// Leaves room for a player's rows above the headings.
const MOST_ROWS: usize = 1_048_000;

impl Column for CasualtyColumn {
    const SHEET: &'static str = "Casualties";
    const NEEDED: &'static [&'static [Self]] =
        &[&[Self::Turn], &[Self::Phase], &[Self::Side], &[Self::Square], &[Self::Fate], &[Self::Loss]];

    fn width(self) -> f64 {
        0.0
    }
}

impl Column for LogColumn {
    const SHEET: &'static str = "Log";
    const NEEDED: &'static [&'static [Self]] =
        &[&[Self::Turn], &[Self::Phase], &[Self::Side], &[Self::Dice], &[Self::Modifier], &[Self::Outcome]];

    fn width(self) -> f64 {
        match self {
            Self::Text => 95.0,
            Self::Dice => 16.0,
            _ => 0.0,
        }
    }
}

/// Gives the check of the sentences that it wrote.
pub fn write(battle: &Battle, edit: &mut Edit, problems: &mut Problems) -> Result<String, xlsx::Error> {
    let (book, title, chronicle) = (&battle.survey.book, &battle.title, battle.chronicle());
    if record::find(book).is_none()
        && let Some(old) =
            Table::<LogColumn>::find(book, &mut Problems::default()).filter(|old| !old.cells().is_empty())
    {
        let message = "The workbook has no Record sheet, so this is a new battle, and its rows replace those here.";
        problems.warn(Location::sheet(&old.name), message);
    }
    write_result(
        book,
        NewSheet { tab_colour: Some(TAB), ..result::sheet(title, battle.preset, battle.seed(), chronicle) },
        edit,
    )?;
    write_table::<CasualtyColumn>(book, export::casualties(title, chronicle), edit, problems)?;
    let log = export::log(title, chronicle);
    let wording = record::wording(&log, chronicle);
    write_table::<LogColumn>(book, log, edit, problems).map(|()| wording)
}

fn write_result(book: &Book, sheet: NewSheet, edit: &mut Edit) -> Result<(), xlsx::Error> {
    let old = result::find(book).map(|(sheet, cells)| (sheet.id, cells));
    match old {
        Some((id, cells)) if cells.iter().any(|cell| cell.at.col >= result::WIDTH) => {
            for cell in cells.iter().filter(|cell| cell.at.col < result::WIDTH) {
                edit.set_styled_cell(id, cell.at, Content::Empty, Style::Plain);
            }
            for (row, cells) in (0..).zip(sheet.rows) {
                (0..)
                    .zip(cells)
                    .for_each(|(col, it)| edit.set_styled_cell(id, CellRef::new(row, col), it.content, it.style));
            }
            Ok(())
        }
        _ => put(book, old.map(|(id, _)| id), result::SHEET, sheet, edit),
    }
}

/// Writes a table of ours, under headings in the order of `C::ALL`. Cells that the player has put beside it stay.
pub fn write_table<C: Column>(
    book: &Book,
    mut table: export::DataTable,
    edit: &mut Edit,
    problems: &mut Problems,
) -> Result<(), xlsx::Error> {
    if table.rows.len() > MOST_ROWS {
        table.rows.truncate(MOST_ROWS);
        problems.warn(
            Location::named(C::SHEET),
            "The battle has more rows than a sheet can hold, so the last are left off. The CSV files have them all.",
        );
    }
    let old = Table::<C>::find(book, &mut Problems::default());
    match old {
        Some(old) if old.has_own_cells => {
            let mut last = old.header_row;
            for (row, cells) in (old.header_row + 1..).zip(table.rows) {
                let cells = C::ALL.iter().zip(cells).filter_map(|(column, content)| Some((old.col(*column)?, content)));
                cells.for_each(|(col, content)| edit.set_cell(old.sheet, CellRef::new(row, col), content));
                last = row;
            }
            for cell in old.cells().iter().filter(|cell| cell.at.row > last) {
                edit.set_cell(old.sheet, cell.at, Content::Empty);
            }
            Ok(())
        }
        _ => {
            let widths = C::ALL.iter().map(|column| column.width()).collect();
            let mut sheet = NewSheet { widths, filter: true, tab_colour: Some(TAB), ..NewSheet::default() };
            sheet.push_header(C::words());
            let cell = |content| {
                if matches!(content, Content::Number(_)) { NewCell::new(content, Style::Left) } else { content.into() }
            };
            sheet.rows.extend(table.rows.into_iter().map(|row| row.into_iter().map(cell).collect()));
            put(book, old.map(|old| old.sheet), C::SHEET, sheet, edit)
        }
    }
}
