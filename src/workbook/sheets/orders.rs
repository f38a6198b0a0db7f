//! The Orders sheet: its rows in, and their Status out.

use super::order_rows::{OrderNames, read_order};
use super::ticks::TickBox;
use super::{Column, DropDownWords, Row, Table, TableWriter, WrittenColumn, blank, free_name, owned};
use crate::engine::battle::{Position, SideId, Square};
use crate::engine::commander::orders::{Allowance, Order, OrderAction, OrderStatus, TurnOptions};
use crate::problem::Problems;
use crate::words::{Worded, fold, worded};
use crate::xlsx::{self, Book, Content, Edit, NewCell};

worded! {
    pub enum OrdersColumn {
        Side = "Side" | "army",
        Wing = "Wing" | "unit" | "square" | "from",
        MoveTo = "Move to" | "move" | "to",
        Target = "Target",
        Action = "Action" | "order",
        Status = "Status",
        /// Added beside a Status of tick boxes, for what a box cannot say.
        InWords = "Status in words",
    }
}

impl Column for OrdersColumn {
    const SHEET: &'static str = "Orders";
    const OTHER_NAMES: &'static [&'static str] = &["Moves", "Commands", "Player Orders"];
    const IS_COMMONPLACE: bool = true;
    const IS_KEPT_UP: bool = true;
    const HELP: &'static str = "One row for each order, carried out from the top. Wing, Move to and Target are squares, such as b2; take and guard may name a place. Leave Status empty.";
    const NEEDED: &'static [&'static [Self]] =
        &[&[Self::Side, Self::Wing], &[Self::Wing, Self::Action], &[Self::MoveTo, Self::Target, Self::Action]];

    fn other_headings(self) -> &'static [&'static str] {
        match self {
            Self::Side => &["nation", "team", "faction"],
            Self::Wing => &["from square", "position"],
            Self::MoveTo => &["destination", "go to", "to square", "march to"],
            Self::Target => &["attack", "attacks", "fire at"],
            Self::Action => &["command"],
            Self::Status => &["done", "complete", "completed", "carried out"],
            _ => &[],
        }
    }

    fn is_on_new_sheet(self) -> bool {
        self != Self::InWords
    }

    fn choices(self, words: DropDownWords) -> Vec<String> {
        match self {
            Self::Side => words.nations.to_vec(),
            Self::Action => owned(OrderAction::words()),
            _ => Vec::new(),
        }
    }

    fn width(self) -> f64 {
        match self {
            // Narrow, so that a briefing is in view beside them.
            Self::Side => 14.0,
            Self::Action => 11.0,
            Self::Status | Self::InWords => 42.0,
            _ => 8.5,
        }
    }

    fn is_telltale(text: &str) -> bool {
        Square::parse(text).is_some()
    }

    fn is_spent(row: &Row<Self>) -> bool {
        let status = fold(&row.text(Self::Status));
        let is_ticked = |tick: Option<TickBox>| tick.is_some_and(|tick| tick.is_ticked);
        is_ticked(row.tick_box(Self::Status))
            || is_ticked(own_box(row))
            || OVER.iter().any(|word| status.starts_with(word))
            || ALSO_OVER.contains(&status.as_str())
    }
}

impl WrittenColumn for OrdersColumn {
    const KEYS: &'static [&'static [Self]] = &[];
}

/// How a Status begins if its order is over, or has been called off.
const OVER: [&str; 8] = ["done", "lapsed", "cancel", "complete", "finished", "carriedout", "calledoff", "executed"];
/// The whole of such a Status.
const ALSO_OVER: [&str; 9] = ["yes", "y", "x", "skip", "skipped", "ignore", "void", "scrapped", "withdrawn"];
/// What players type for an order that is still to be carried out.
#[rustfmt::skip]
const WAITING: [&str; 16] = [
    "waiting", "pending", "todo", "new", "open", "next", "ready", "notdone", "notyet", "no", "n", "planned", "ordered",
    "queued", "active", "standing",
];

/// An order that was waiting when the workbook was opened.
#[derive(Clone, Debug)]
pub struct OrderRow {
    pub order: Order,
    /// `None` for one that has no row yet.
    pub row: Option<u32>,
    /// Its cells do not say all of it, because it was given by dragging a wing.
    pub dragged: bool,
    /// Its Status cell is out of date: it was under way, or the turn that it was done in has been dropped.
    revived: bool,
    /// What its Wing cell says. A standing order's follows the wing.
    wing_as_typed: Option<Square>,
}

/// A wing that the player has moved on the board, to give it an order.
#[derive(Clone, Copy, Debug)]
pub struct Drag {
    pub side: SideId,
    pub from: Square,
    pub to: Square,
    /// Another of the side's wings stood in that square.
    pub joins: bool,
}

#[derive(Clone, Debug, Default)]
pub struct OrdersSheet {
    pub table: Option<Table<OrdersColumn>>,
    pub rows: Vec<OrderRow>,
}

impl OrdersSheet {
    /// With no rows yet.
    pub fn new(table: Option<Table<OrdersColumn>>, problems: &mut Problems) -> Self {
        if let Some(table) = &table {
            for row in table.rows().filter(|row| !OrdersColumn::is_spent(row)) {
                check_status(table, &row, problems);
            }
        }
        Self { table, rows: Vec::new() }
    }

    /// Reads the rows that wait, and those done in the `dropped` turn.
    pub fn read(&mut self, names: OrderNames, dropped: Option<u16>, problems: &mut Problems) {
        self.rows.clear();
        let undone = dropped.map(|turn| OrderStatus::Done { turn, shortfall: None }.to_string());
        for row in self.table.iter().flat_map(Table::rows) {
            let status = row.text(words_column(&row));
            let is_spent = OrdersColumn::is_spent(&row);
            let under_way = if is_spent { None } else { read_unfinished(&status) };
            let is_undone = undone.as_deref().is_some_and(|undone| status.split(';').next() == Some(undone));
            let is_unticked = words_column(&row) == OrdersColumn::InWords && !is_spent;
            let revived = under_way.is_some() || is_undone || (is_unticked && !status.is_empty());
            if is_spent && !revived {
                continue;
            }
            // A standing order that has ended stays so, or it would take the place of the one that ended it.
            let is_standing =
                OrderAction::from_word(&row.text(OrdersColumn::Action)).is_some_and(OrderAction::is_standing);
            if is_spent && is_standing {
                continue;
            }
            if let Some(order) = read_order(&row, names, problems) {
                // The player may have typed another Action over the one that the Status is about.
                let fits =
                    |status: &OrderStatus| matches!(status, OrderStatus::Standing { .. }) == order.action.is_standing();
                let order = Order { status: under_way.filter(fits), ..order };
                let wing_as_typed = order.wing;
                self.rows.push(OrderRow { order, row: Some(row.number), dragged: false, revived, wing_as_typed });
            }
        }
    }

    /// An order can be under way only in the turn that has been begun. Any other waits afresh, unless it is a
    /// standing order whose wing is in the position that was `saved`.
    pub fn go_on_in(&mut self, begun: Option<u16>, saved: Option<&Position>) {
        let under_way = begun.map(|turn| OrderStatus::UnderWay { turn });
        for OrderRow { order, .. } in &mut self.rows {
            order.resume_in(saved);
            if order.status != under_way && !order.is_in_force() {
                order.status = None;
            }
        }
    }

    /// Takes a dragged wing as an order. It completes a row that gives the wing only something to attack.
    pub fn add_drag(&mut self, Drag { side, from, to, joins }: Drag) {
        let is_for_wing = |order: &Order| {
            // The player may name the wing by its new square, unless another stood there.
            let names_wing = order.wing == Some(from) || (order.wing == Some(to) && !joins);
            order.side == side && names_wing && !order.action.is_standing()
        };
        let takes_the_move =
            |order: &Order| order.move_to.is_none_or(|square| square == to) && order.action.may_follow_move();
        match self.rows.iter_mut().find(|row| !row.dragged && is_for_wing(&row.order)) {
            Some(row) if takes_the_move(&row.order) => {
                row.order.wing = Some(from);
                row.order.move_to = Some(to);
                row.dragged = true;
            }
            _ => {
                let order = Order { wing: Some(from), move_to: Some(to), ..Order::new(side, OrderAction::Assault) };
                self.rows.push(OrderRow { order, row: None, dragged: true, revived: false, wing_as_typed: None });
            }
        }
    }

    /// Writes what became of the orders. If more are `wanted`, adds the sheet even if there are none.
    pub fn write(
        &self,
        book: &Book,
        words: DropDownWords,
        wanted: Option<&TurnOptions>,
        edit: &mut Edit,
        problems: &mut Problems,
    ) -> Result<(), xlsx::XlsxError> {
        let Some(table) = &self.table else {
            if wanted.is_none() && self.rows.is_empty() {
                return Ok(());
            }
            let mut sheet = blank::<OrdersColumn>(words);
            for OrderRow { order, .. } in &self.rows {
                let columns = OrdersColumn::ALL.iter().filter(|column| column.is_on_new_sheet());
                let cells = columns.map(|column| NewCell::from(cell_text(order, *column, words.nations)));
                sheet.rows.push(cells.collect());
            }
            return edit.add_sheet(&free_name(book, OrdersColumn::SHEET), sheet);
        };

        let mut writer = TableWriter::new(table);
        for row in &self.rows {
            let number = row.row.unwrap_or_else(|| writer.new_row());
            for &column in OrdersColumn::ALL.iter().filter(|column| row.is_out_of_date(**column)) {
                let text = cell_text(&row.order, column, words.nations);
                match tick_box_for(table, number).filter(|_| column == OrdersColumn::Status) {
                    Some(tick) => {
                        writer.set_tick(number, column, tick.ticked(!row.order.is_waiting()), edit);
                        writer.set(number, OrdersColumn::InWords, text.into(), edit);
                    }
                    None => writer.set(number, column, text.into(), edit),
                }
            }
        }
        let wants_answer =
            wanted.is_some_and(|options| matches!(options.allowance, Allowance::Reroll(_) | Allowance::Entry(_)));
        if wants_answer && table.col(OrdersColumn::Action).is_none() {
            // Setting a cell adds its column.
            writer.set(table.header_row + 1, OrdersColumn::Action, Content::Empty, edit);
        }
        writer.finish(edit, problems);
        Ok(())
    }
}

impl OrderRow {
    fn is_out_of_date(&self, column: OrdersColumn) -> bool {
        match column {
            OrdersColumn::Side => self.row.is_none(),
            OrdersColumn::Wing => self.dragged || self.order.wing != self.wing_as_typed,
            OrdersColumn::MoveTo => self.dragged,
            OrdersColumn::Status => self.revived || self.order.status.is_some(),
            OrdersColumn::Target | OrdersColumn::Action | OrdersColumn::InWords => false,
        }
    }
}

/// What a column says of an order, so that the row reads back as the same one.
pub fn cell_text(order: &Order, column: OrdersColumn, nations: &[String]) -> Option<String> {
    match column {
        OrdersColumn::Side => nations.get(order.side as usize).cloned(),
        OrdersColumn::Wing => order.addressee(),
        OrdersColumn::MoveTo => match &order.remit.place {
            Some((words, _)) => Some(words.to_string()),
            None => order.move_to.map(|square| square.to_string()),
        },
        OrdersColumn::Target => order.target.map(|square| square.to_string()),
        OrdersColumn::Action if order.action == OrderAction::default() => None,
        OrdersColumn::Action => Some(order.action.to_string()),
        OrdersColumn::Status => order.status.as_ref().map(OrderStatus::to_string),
        OrdersColumn::InWords => None,
    }
}

/// The Status, if it is that of an order that is under way or standing.
fn read_unfinished(text: &str) -> Option<OrderStatus> {
    let turn = text.rsplit(' ').next()?.parse().ok()?;
    let statuses = [OrderStatus::UnderWay { turn }, OrderStatus::Standing { since: turn, units: Vec::new() }];
    statuses.into_iter().find(|status| fold(&status.to_string()) == fold(text))
}

/// The column that says in words what became of the row's order.
fn words_column(row: &Row<OrdersColumn>) -> OrdersColumn {
    let is_in_words = row.tick_box(OrdersColumn::Status).is_none() && !row.is_empty(OrdersColumn::Status);
    if is_in_words { OrdersColumn::Status } else { OrdersColumn::InWords }
}

/// The row's box in a column of the player's own, beside our Status.
fn own_box(row: &Row<OrdersColumn>) -> Option<TickBox> {
    ["Done", "Done?"].into_iter().find_map(|heading| TickBox::of(row.other_cell(heading)?))
}

/// The box under a row's Status. An empty cell gets one if the rest of its column has them.
fn tick_box_for(table: &Table<OrdersColumn>, number: u32) -> Option<TickBox> {
    let row = table.all_rows().find(|row| row.number == number);
    match row.filter(|row| !row.is_empty(OrdersColumn::Status)) {
        Some(row) => row.tick_box(OrdersColumn::Status),
        None => table.all_rows().find_map(|row| row.tick_box(OrdersColumn::Status)),
    }
}

/// Stops for a Status that may be meant to call its order off, or may not.
fn check_status(table: &Table<OrdersColumn>, row: &Row<OrdersColumn>, problems: &mut Problems) {
    let status = row.text(OrdersColumn::Status);
    let is_waiting = status.is_empty() || WAITING.contains(&fold(&status).as_str());
    if is_waiting || read_unfinished(&status).is_some() || row.tick_box(OrdersColumn::Status).is_some() {
        return;
    }
    let cause = format!("\"{status}\" does not say whether this order is still to be carried out.");
    let message = format!("{cause} If it is, empty this cell; if not, type done.");
    table.edition().stop(row.place(OrdersColumn::Status), &message, problems);
}
