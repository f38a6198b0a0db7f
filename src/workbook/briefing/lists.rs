//! A briefing's drop-down lists. What a cell offers may depend on the cells before it, so the choices are looked up on
//! a hidden sheet: a row for each list, with its key first. That sheet also keeps the briefing's lines, by which the
//! next run knows them from the player's own notes.

use super::Briefing;
use crate::workbook::put_sheet;
use crate::workbook::sheets::{free_name, namesakes};
use crate::xlsx::{self, Book, CellRange, CellRef, ColumnDropDown, DropDown, Edit, NewSheet, Sheet, SheetId, Style};

const SHEET: &str = "Order Lists";
const HEADING: &str = "Boardless keeps the drop-down lists of the Orders sheet here.";
/// The defined name of its first cell, which outlasts a renaming of the sheet.
const NAME: &str = "Order_Lists";
/// The key of a line of the briefing.
const TOLD: &str = "told";
/// The lists go on down the sheet by so many rows at a time.
const STRETCH: u32 = 200;

/// What the cells of one column offer.
#[derive(Clone)]
pub enum ColumnList {
    /// The list whose key is this word, followed by what the row has in some other columns.
    LookedUp { col: u32, word: &'static str, after: Vec<u32> },
    /// With `is_renewed`, the rows that have a list already get these choices too.
    Fixed { col: u32, choices: Vec<String>, is_renewed: bool },
}

pub fn lists_sheet(book: &Book) -> Option<&Sheet> {
    let is_ours =
        |sheet: &&Sheet| book.top_cells(sheet.id).first().is_some_and(|cell| cell.value.to_string() == HEADING);
    namesakes(book, SHEET).into_iter().find(is_ours)
}

/// The lines of the last briefing.
pub fn told(book: &Book) -> Vec<String> {
    let cells = lists_sheet(book).and_then(|sheet| book.cells(sheet.id).ok()).unwrap_or_default();
    let pairs = cells.windows(2).filter(|pair| pair[0].at.col == 0 && pair[0].value.to_string() == TOLD);
    pairs.map(|pair| pair[1].value.to_string()).collect()
}

/// Offers the lists on `sheet`, from `first_row` down.
pub fn write(
    briefing: &Briefing,
    sheet: SheetId,
    first_row: u32,
    lines: &[String],
    edit: &mut Edit,
) -> Result<(), xlsx::XlsxError> {
    let book = edit.book();
    let old = lists_sheet(book);
    let name = match old {
        Some(old) => old.name.clone(),
        None => free_name(book, SHEET),
    };
    edit.define_name(NAME, &name, CellRef::default());
    put_sheet(book, old.map(|old| old.id), SHEET, hidden_sheet(&briefing.lists, lines), edit)?;

    let last_row = (first_row / STRETCH * STRETCH + 2 * STRETCH).min(CellRef::LAST.row);
    let cells_of = |col: u32| CellRange::new(CellRef::new(first_row, col), CellRef::new(last_row, col));
    for column in &briefing.columns {
        match column {
            ColumnList::LookedUp { col, word, after } => {
                edit.add_drop_down(sheet, ColumnDropDown { cells: cells_of(*col), formula: looked_up(word, after) });
            }
            ColumnList::Fixed { col, choices, is_renewed } => {
                let list = DropDown { cells: cells_of(*col), choices: choices.clone() };
                if let Some(offer) = list.offer() {
                    edit.add_drop_down(sheet, offer);
                }
                if *is_renewed {
                    edit.change_drop_down(sheet, list);
                }
            }
        }
    }
    Ok(())
}

fn hidden_sheet(lists: &[Vec<String>], lines: &[String]) -> NewSheet {
    let mut sheet = NewSheet { hidden: true, widths: vec![14.0], ..NewSheet::default() };
    sheet.push_row(Style::Note, [HEADING]);
    for list in lists {
        sheet.push_row(Style::Plain, list);
    }
    for line in lines {
        sheet.push_row(Style::Plain, [TOLD, line]);
    }
    sheet
}

/// The cells after the key. For a key that has no row, it is the empty cell after the heading.
fn looked_up(word: &str, after: &[u32]) -> String {
    let mut key = format!("\"{word}\"");
    for col in after {
        // `#` stands for the cell's own row.
        key += &format!("&${}#", CellRef::new(0, *col).to_string().replace('1', ""));
    }
    let row = format!("IFERROR(MATCH({key},OFFSET({NAME},0,0,65000,1),0)-1,0)");
    format!("OFFSET({NAME},{row},1,1,MAX(1,COUNTA(OFFSET({NAME},{row},1,1,700))))")
}
