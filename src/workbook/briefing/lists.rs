//! The drop-down lists of the Orders sheet. What Move to and Target offer depends on the cells before them, so their
//! choices are looked up on a hidden sheet: a row for each list, with its key first. That sheet also keeps the
//! briefing's lines, by which the next run knows them from the player's own notes.

use super::words::{BriefingLine, wants_answer};
use crate::engine::battle::{Posture, SideId, Square};
use crate::engine::commander::Commander;
use crate::engine::commander::orders::{Allowance, OrderAction, TurnOptions, WingOptions};
use crate::engine::rules::Choice;
use crate::sorting::ColdSort;
use crate::words::Worded;
use crate::workbook::sheets::{OrdersColumn, Table, free_name, namesakes};
use crate::workbook::{WorkbookBattle, account, nations, put_sheet};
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

/// `next_row` is where the next order goes.
pub fn write(
    book: &Book,
    table: &Table<OrdersColumn>,
    next_row: u32,
    battle: &WorkbookBattle,
    lines: &[BriefingLine],
    edit: &mut Edit,
) -> Result<(), xlsx::XlsxError> {
    let old = lists_sheet(book);
    let name = match old {
        Some(old) => old.name.clone(),
        None => free_name(book, SHEET),
    };
    edit.define_name(NAME, &name, CellRef::default());
    put_sheet(book, old.map(|old| old.id), SHEET, hidden_sheet(battle, lines), edit)?;
    offer_lists(table, next_row, battle, edit);
    Ok(())
}

fn hidden_sheet(battle: &WorkbookBattle, lines: &[BriefingLine]) -> NewSheet {
    let mut sheet = NewSheet { hidden: true, widths: vec![14.0], ..NewSheet::default() };
    sheet.push_row(Style::Note, [HEADING]);
    if let Some(turn_options) = &battle.turn_options {
        for list in entry_lists(turn_options) {
            sheet.push_row(Style::Plain, list);
        }
    }
    for (key, choices) in wing_lists(battle) {
        sheet.push_row(Style::Plain, [key].into_iter().chain(choices));
    }
    for line in lines {
        if let BriefingLine::Text(text, _) = line {
            sheet.push_row(Style::Plain, [TOLD, text]);
        }
    }
    sheet
}

/// Puts the drop-down lists on the Orders sheet, from `next_row` down.
fn offer_lists(table: &Table<OrdersColumn>, next_row: u32, battle: &WorkbookBattle, edit: &mut Edit) {
    let last_row = (next_row / STRETCH * STRETCH + 2 * STRETCH).min(CellRef::LAST.row);
    let cells_of = |column| {
        let col = table.col(column)?;
        Some(CellRange::new(CellRef::new(next_row, col), CellRef::new(last_row, col)))
    };

    let wing = cell_in_own_row(table, OrdersColumn::Wing);
    let move_to = cell_in_own_row(table, OrdersColumn::MoveTo);
    let keys = [
        (OrdersColumn::Wing, r#""wing""#.to_owned()),
        (OrdersColumn::MoveTo, format!(r#""move"&{wing}"#)),
        (OrdersColumn::Target, format!(r#""target"&{wing}&{move_to}"#)),
    ];
    for (column, key) in keys {
        if let Some(cells) = cells_of(column) {
            edit.add_drop_down(table.sheet, ColumnDropDown { cells, formula: looked_up(&key) });
        }
    }

    let sides = nations(&battle.setup()).into_iter().map(|(name, _)| name).collect();
    let actions = actions(battle).iter().map(OrderAction::to_string).collect();
    for (column, choices) in [(OrdersColumn::Side, sides), (OrdersColumn::Action, actions)] {
        let Some(cells) = cells_of(column) else { continue };
        let list = DropDown { cells, choices };
        if let Some(offer) = list.offer() {
            edit.add_drop_down(table.sheet, offer);
        }
        if column == OrdersColumn::Action {
            edit.change_drop_down(table.sheet, list);
        }
    }
}

/// `$B#`, or empty text for a column that the table lacks.
fn cell_in_own_row(table: &Table<OrdersColumn>, column: OrdersColumn) -> String {
    let Some(col) = table.col(column) else { return r#""""#.to_owned() };
    let letters = CellRef::new(0, col).to_string().replace('1', "");
    format!("${letters}#")
}

/// The cells after the key. For a key that has no row, it is the empty cell after the heading.
fn looked_up(key: &str) -> String {
    let row = format!("IFERROR(MATCH({key},OFFSET({NAME},0,0,65000,1),0)-1,0)");
    format!("OFFSET({NAME},{row},1,1,MAX(1,COUNTA(OFFSET({NAME},{row},1,1,700))))")
}

/// For units that are to come on: the list of them, and then that of the squares for each. Each begins with its key.
fn entry_lists(turn_options: &TurnOptions) -> Vec<Vec<String>> {
    let mut entrants = vec!["wing".to_owned()];
    let mut lists = Vec::new();
    for entry in &turn_options.entries {
        let entrant = account::entrant(entry.unit, &turn_options.setup).to_owned();
        if !entrants[1..].contains(&entrant) {
            lists.push(
                [format!("move{entrant}")].into_iter().chain(entry.squares.iter().map(Square::to_string)).collect(),
            );
            entrants.push(entrant);
        }
    }
    if !lists.is_empty() {
        lists.insert(0, entrants);
    }
    lists
}

/// The wings that may be given orders. Between turns it is not yet known what they may do.
fn wings(battle: &WorkbookBattle) -> Vec<WingOptions> {
    if let Some(turn_options) = &battle.turn_options {
        return turn_options.wings.clone();
    }
    let sides = SideId::BOTH.into_iter().filter(|side| battle.commanders[*side] == Commander::Player);
    let squares = sides.flat_map(|side| battle.chronicle().latest.position().wings(side));
    squares.map(|&square| WingOptions { square, here: Vec::new(), moves: Vec::new(), wades_on: None }).collect()
}

/// Each list that is not empty, with its key. After the squares come the words that standing orders take.
fn wing_lists(battle: &WorkbookBattle) -> Vec<(String, Vec<String>)> {
    let wings = wings(battle);
    if wings.is_empty() {
        return Vec::new();
    }
    let places = battle.places();
    let whom = wings.iter().map(|wing| wing.square.to_string()).chain(["all".to_owned()]);
    let mut lists = vec![("wing".to_owned(), whom.collect())];
    lists.extend(["move", "moveall"].map(|key| (key.to_owned(), places.clone())));
    for wing in &wings {
        let from = wing.square;
        let moves = wing.moves.iter().map(|(to, _)| to.to_string());
        lists.push((format!("move{from}"), moves.chain(places.iter().cloned()).collect()));
        lists.push((format!("target{from}"), targets(&wing.here)));
        for (to, choices) in &wing.moves {
            lists.push((format!("target{from}{to}"), targets(choices)));
        }
    }
    lists.retain(|(_, squares)| !squares.is_empty());
    lists
}

fn targets(choices: &[Choice]) -> Vec<String> {
    let mut squares: Vec<Square> = choices.iter().filter_map(|choice| choice.square()).collect();
    squares.cold_sort();
    squares.dedup();
    squares.iter().map(Square::to_string).collect()
}

/// Those that some wing could take now, or all if no orders are wanted.
fn actions(battle: &WorkbookBattle) -> Vec<OrderAction> {
    let Some(turn_options) = battle.turn_options.as_deref() else { return OrderAction::ALL.to_vec() };
    if wants_answer(battle) {
        return OrderAction::ALL.iter().copied().filter(|action| action.is_answer()).collect();
    }
    if !turn_options.entries.is_empty() {
        return vec![OrderAction::Enter, OrderAction::Take, OrderAction::Guard, OrderAction::Free];
    }
    let is_legal = |action: &OrderAction| match action {
        OrderAction::Exit => any_wing_may(turn_options, |choice| *choice == Choice::Exit),
        OrderAction::Enter => false,
        OrderAction::Fire => any_wing_may(turn_options, |choice| matches!(choice, Choice::Fire(_))),
        OrderAction::Search => any_wing_may(turn_options, |choice| matches!(choice, Choice::Search(_))),
        OrderAction::Ring => any_wing_may(turn_options, |choice| *choice == Choice::Form(Posture::Ring)),
        OrderAction::Line => any_wing_may(turn_options, |choice| *choice == Choice::Form(Posture::Line)),
        OrderAction::Commander => battle.chronicle().latest.scenario.rules.settings.commanders,
        OrderAction::Pass => turn_options.may_pass,
        OrderAction::Roll => turn_options.allowance == Allowance::Unrolled,
        _ => !action.is_answer(),
    };
    OrderAction::ALL.iter().copied().filter(is_legal).collect()
}

/// Whether some wing has such a choice, where it stands or after a move.
fn any_wing_may(turn_options: &TurnOptions, is_such: fn(&Choice) -> bool) -> bool {
    turn_options
        .wings
        .iter()
        .any(|wing| wing.here.iter().any(is_such) || wing.moves.iter().any(|(_, choices)| choices.iter().any(is_such)))
}
