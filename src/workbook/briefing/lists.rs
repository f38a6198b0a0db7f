//! The drop-down lists of the Orders sheet. What Move to and Target offer depends on the cells before them, so their
//! choices are looked up on a hidden sheet: a row for each list, with its key first. That sheet also keeps the briefing's
//! lines, by which the next run knows them from the player's own notes.

use super::words::{BriefingLine, wants_answer};
use crate::engine::battle::{Posture, Square};
use crate::engine::commander::orders::{OrderAction, TurnOptions};
use crate::engine::rules::Choice;
use crate::sorting::ColdSort;
use crate::words::Worded;
use crate::workbook::sheets::{OrdersColumn as C, Table, free_name, namesakes};
use crate::workbook::{WorkbookBattle, nations, put};
use crate::xlsx::{self, Book, CellRange, CellRef, ColumnDropDown, DropDown, Edit, NewSheet, Sheet, Style};

const SHEET: &str = "Order Lists";
const HEADING: &str = "Boardless keeps the drop-down lists of the Orders sheet here.";
/// The defined name of its first cell, which outlasts a renaming of the sheet.
const NAME: &str = "Order_Lists";
/// The key of a line of the briefing.
const TOLD: &str = "told";
/// The lists go on down the sheet by so many rows at a time.
const STRETCH: u32 = 200;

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

pub fn write(
    book: &Book,
    (table, next_row): (&Table<C>, u32),
    battle: &WorkbookBattle,
    lines: &[BriefingLine],
    edit: &mut Edit,
) -> Result<(), xlsx::XlsxError> {
    let mut sheet = NewSheet { hidden: true, widths: vec![14.0], ..NewSheet::default() };
    sheet.push_row(Style::Note, [HEADING]);
    for (key, squares) in battle.prospect.as_deref().map(squares).unwrap_or_default() {
        sheet.push_row(Style::Plain, [key].into_iter().chain(squares.iter().map(Square::to_string)));
    }
    for line in lines {
        if let BriefingLine::Text(text, _) = line {
            sheet.push_row(Style::Plain, [TOLD, text]);
        }
    }
    let old = lists_sheet(book);
    edit.define_name(NAME, &old.map_or_else(|| free_name(book, SHEET), |old| old.name.clone()), CellRef::default());
    put(book, old.map(|old| old.id), SHEET, sheet, edit)?;

    let last = (next_row / STRETCH * STRETCH + 2 * STRETCH).min(CellRef::LAST.row);
    let cells =
        |column| table.col(column).map(|col| CellRange::new(CellRef::new(next_row, col), CellRef::new(last, col)));
    // `$B#`, or nothing for a column that the table lacks.
    let own = |column| {
        let letters = |col| CellRef::new(0, col).to_string().replace('1', "");
        table.col(column).map_or(r#""""#.to_owned(), |col| format!("${}#", letters(col)))
    };
    let keys = [
        (C::Wing, r#""wing""#.to_owned()),
        (C::MoveTo, format!(r#""move"&{}"#, own(C::Wing))),
        (C::Target, format!(r#""target"&{}&{}"#, own(C::Wing), own(C::MoveTo))),
    ];
    for (column, key) in keys {
        cells(column)
            .into_iter()
            .for_each(|cells| edit.offer(table.sheet, ColumnDropDown { cells, formula: looked_up(&key) }));
    }
    let sides = nations(&battle.setup()).into_iter().map(|(name, _)| name).collect();
    let actions = actions(battle).iter().map(OrderAction::to_string).collect();
    for (column, choices) in [(C::Side, sides), (C::Action, actions)] {
        let Some(list) = cells(column).map(|cells| DropDown { cells, choices }) else { continue };
        list.offer().into_iter().for_each(|offer| edit.offer(table.sheet, offer));
        if column == C::Action {
            edit.relist(table.sheet, list);
        }
    }
    Ok(())
}

/// The cells after the key. For a key that has no row, it is the empty cell after the heading.
fn looked_up(key: &str) -> String {
    let row = format!("IFERROR(MATCH({key},OFFSET({NAME},0,0,65000,1),0)-1,0)");
    format!("OFFSET({NAME},{row},1,1,MAX(1,COUNTA(OFFSET({NAME},{row},1,1,700))))")
}

/// Each list of squares that is not empty, with its key.
fn squares(prospect: &TurnOptions) -> Vec<(String, Vec<Square>)> {
    let targets = |choices: &[Choice]| {
        let mut squares = Vec::from_iter(choices.iter().filter_map(|choice| choice.square()));
        squares.cold_sort();
        squares.dedup();
        squares
    };
    let mut lists = vec![("wing".to_owned(), prospect.wings.iter().map(|wing| wing.square).collect())];
    for wing in &prospect.wings {
        lists.push((format!("move{}", wing.square), wing.moves.iter().map(|(to, _)| *to).collect()));
        lists.push((format!("target{}", wing.square), targets(&wing.here)));
        lists.extend(wing.moves.iter().map(|(to, then)| (format!("target{}{to}", wing.square), targets(then))));
    }
    lists.retain(|(_, squares)| !squares.is_empty());
    lists
}

/// Those that some wing could take now, or all if no orders are wanted.
fn actions(battle: &WorkbookBattle) -> Vec<OrderAction> {
    let Some(prospect) = battle.prospect.as_deref() else { return OrderAction::ALL.to_vec() };
    let all = || prospect.wings.iter().flat_map(|wing| wing.moves.iter().flat_map(|(_, then)| then).chain(&wing.here));
    let is_legal = |action: &OrderAction| match action {
        _ if action.is_answer() || wants_answer(battle) => action.is_answer() && wants_answer(battle),
        OrderAction::Fire => all().any(|choice| matches!(choice, Choice::Fire(_))),
        OrderAction::Search => all().any(|choice| matches!(choice, Choice::Search(_))),
        OrderAction::Ring => all().any(|choice| *choice == Choice::Form(Posture::Ring)),
        OrderAction::Line => all().any(|choice| *choice == Choice::Form(Posture::Line)),
        OrderAction::Commander => battle.chronicle().latest.scenario.rules.settings.commanders,
        OrderAction::Pass => prospect.may_pass,
        _ => true,
    };
    OrderAction::ALL.iter().copied().filter(is_legal).collect()
}
