//! The Orders sheet: its rows in, and their Status out.

use super::table::{Row, name};
use super::{Column, DropDownWords, Table, TableWriter, WrittenColumn, blank, free_name, owned, pick};
use crate::engine::battle::{Grid, SideId, Square};
use crate::engine::commander::orders::{Allowance, Order, OrderAction, OrderStatus, TurnOptions};
use crate::problem::{Problem, Problems};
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
    }
}

use OrdersColumn as C;

impl Column for OrdersColumn {
    const SHEET: &'static str = "Orders";
    const HELP: &'static str = "One row for each order, carried out from the top. Wing, Move to and Target are squares, such as b2. Leave Status empty.";
    const NEEDED: &'static [&'static [Self]] =
        &[&[C::Side, C::Wing], &[C::Wing, C::Action], &[C::MoveTo, C::Target, C::Action]];

    fn choices(self, lists: DropDownWords) -> Vec<String> {
        match self {
            C::Side => lists.nations.to_vec(),
            C::Action => owned(OrderAction::words()),
            _ => Vec::new(),
        }
    }

    fn width(self) -> f64 {
        match self {
            // Narrow, so that a briefing is in view beside them.
            C::Side => 14.0,
            C::Action => 11.0,
            C::Status => 42.0,
            _ => 8.5,
        }
    }

    fn is_telltale(text: &str) -> bool {
        Square::parse(text).is_some()
    }

    fn is_spent(row: &Row<Self>) -> bool {
        let status = fold(&row.text(Self::Status));
        OVER.iter().any(|word| status.starts_with(word))
    }
}

impl WrittenColumn for OrdersColumn {
    const KEYS: &'static [&'static [Self]] = &[];
}

/// How a Status begins if its order is over.
const OVER: [&str; 2] = ["done", "lapsed"];
/// What players type for an order that is still to be carried out.
const WAITING: [&str; 9] = ["", "waiting", "pending", "todo", "new", "open", "next", "ready", "notdone"];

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

/// What the words of an order can stand for.
#[derive(Clone, Copy)]
pub struct OrderNames<'n> {
    /// The sides and their allies.
    pub nations: &'n [(String, SideId)],
    /// Whose an order is if it does not say: the side that the player commands, if that is only one.
    pub own: Option<SideId>,
    pub grid: Grid,
}

#[derive(Clone, Debug, Default)]
pub struct OrdersSheet {
    pub table: Option<Table<OrdersColumn>>,
    pub rows: Vec<OrderRow>,
}

impl OrdersSheet {
    /// Reads the rows that wait, and those done in the `dropped` turn.
    pub fn read(&mut self, names: OrderNames, dropped: Option<u16>, problems: &mut Problems) {
        self.rows.clear();
        let undone = dropped.map(|turn| OrderStatus::Done { turn, shortfall: None }.to_string());
        for row in self.table.iter().flat_map(Table::rows) {
            let status = row.text(C::Status);
            let turn = status.rsplit(' ').next().and_then(|number| number.parse().ok());
            let under_way =
                turn.map(|turn| OrderStatus::UnderWay { turn }).filter(|it| fold(&it.to_string()) == fold(&status));
            let revived =
                under_way.is_some() || undone.as_deref().is_some_and(|it| status.split(';').next() == Some(it));
            if revived || !C::is_spent(&row) {
                let cause = format!(
                    "Only \"done\" and \"lapsed\" stop an order, so this one stands, and \"{status}\" will be replaced."
                );
                let doubt =
                    Problem::at(row.place(C::Status), format!("{cause} To call it off, type done or delete its row."));
                if !revived && !WAITING.contains(&&*fold(&status)) && !problems.warnings.contains(&doubt) {
                    problems.warnings.push(doubt);
                }
                let order = read_order(&row, names, problems).map(|order| Order { status: under_way, ..order });
                self.rows.extend(order.map(|order| OrderRow { order, row: Some(row.number), dragged: false, revived }));
            }
        }
    }

    /// An order can be under way only in the turn that has been begun. Any other waits afresh.
    pub fn go_on_in(&mut self, begun: Option<u16>) {
        for OrderRow { order, .. } in &mut self.rows {
            order.status.take_if(|status| Some(&*status) != begun.map(|turn| OrderStatus::UnderWay { turn }).as_ref());
        }
    }

    /// Takes a dragged wing as an order. It completes a row that gives the wing only something to attack.
    pub fn add_drag(&mut self, Drag { side, from, to, joins }: Drag) {
        let is_for_wing =
            |order: &Order| order.side == side && (order.wing == Some(from) || order.wing == Some(to) && !joins);
        let first = self.rows.iter_mut().find(|row| !row.dragged && is_for_wing(&row.order));
        match first
            .filter(|row| row.order.move_to.is_none_or(|square| square == to) && row.order.action.may_follow_move())
        {
            Some(row) => (row.order.wing, row.order.move_to, row.dragged) = (Some(from), Some(to), true),
            None => {
                let order = Order {
                    side,
                    wing: Some(from),
                    move_to: Some(to),
                    target: None,
                    action: OrderAction::Assault,
                    status: None,
                };
                self.rows.push(OrderRow { order, row: None, dragged: true, revived: false });
            }
        }
    }

    /// Writes what became of the orders. If more are `wanted`, adds the sheet even if there are none.
    pub fn write(
        &self,
        book: &Book,
        lists: DropDownWords,
        wanted: Option<&TurnOptions>,
        edit: &mut Edit,
        problems: &mut Problems,
    ) -> Result<(), xlsx::XlsxError> {
        let text = |order: &Order, column| match column {
            C::Side => lists.nations.get(order.side as usize).cloned(),
            C::Wing => order.wing.map(|square| square.to_string()),
            C::MoveTo => order.move_to.map(|square| square.to_string()),
            C::Status => order.status.as_ref().map(OrderStatus::to_string),
            C::Target | C::Action => None,
        };
        let Some(table) = &self.table else {
            let mut sheet = blank::<C>(lists);
            sheet.rows.extend(
                self.rows.iter().map(|row| C::ALL.iter().map(|it| NewCell::from(text(&row.order, *it))).collect()),
            );
            return if wanted.is_some() || !self.rows.is_empty() {
                edit.add_sheet(&free_name(book, C::SHEET), sheet)
            } else {
                Ok(())
            };
        };
        let mut filler = TableWriter::new(table);
        for OrderRow { order, row, dragged, revived } in &self.rows {
            let number = row.unwrap_or_else(|| filler.new_row());
            let columns = [
                (C::Side, row.is_none()),
                (C::Wing, *dragged),
                (C::MoveTo, *dragged),
                (C::Status, *revived || order.status.is_some()),
            ];
            for (column, _) in columns.into_iter().filter(|(_, changed)| *changed) {
                filler.set(number, column, text(order, column).into(), edit);
            }
        }
        let wants_answer = wanted.is_some_and(|it| matches!(it.allowance, Allowance::Reroll(_)));
        if wants_answer && table.col(C::Action).is_none() {
            filler.set(table.header_row + 1, C::Action, Content::Empty, edit);
        }
        filler.finish(edit, problems);
        Ok(())
    }
}

fn read_order(row: &Row<C>, OrderNames { nations, own, grid }: OrderNames, problems: &mut Problems) -> Option<Order> {
    let before = problems.errors.len();
    let side = own.filter(|_| row.is_empty(C::Side)).or_else(|| {
        row.need(C::Side, "the side whose order it is", problems, |text| {
            pick(&name(text)?, nations.iter().map(|(name, _)| name.as_str()), "one of the sides")
                .map(|index| nations[index].1)
        })
    });
    let square = |text: &str| match Square::parse(text) {
        Some(square) if grid.contains(square) => Ok(square),
        _ => {
            let corner = Square::new(grid.columns() - 1, grid.rows() - 1);
            Err(format!("\"{text}\" is not a square of this field. Give one from a1 to {corner}."))
        }
    };
    let action = row.read(C::Action, problems, OrderAction::read).unwrap_or_default();
    let wing = match action {
        OrderAction::Pass | OrderAction::Commander | OrderAction::Reroll | OrderAction::Keep => {
            row.read(C::Wing, problems, square)
        }
        _ => row.need(C::Wing, "the square that the wing stands in", problems, square),
    };
    let move_to = row.read(C::MoveTo, problems, square).filter(|to| Some(*to) != wing);
    let order =
        Order { side: side?, wing, move_to, target: row.read(C::Target, problems, square), action, status: None };
    if problems.errors.len() > before {
        return None;
    }
    let (column, flaw) = match (action, order.move_to, order.target) {
        (OrderAction::Assault, None, None) => (
            C::Target,
            "This order says nothing to do. Give a Move to or a Target, or the Action hold or pass.".to_owned(),
        ),
        (OrderAction::Fire | OrderAction::Search, _, None) => {
            (C::Target, format!("An order to {action} needs a Target. Give its square."))
        }
        (OrderAction::Commander, None, None) => {
            (C::MoveTo, "Give the square of the unit that the commander is to join.".to_owned())
        }
        (
            OrderAction::Pass
            | OrderAction::Search
            | OrderAction::Ring
            | OrderAction::Line
            | OrderAction::Reroll
            | OrderAction::Keep,
            Some(_),
            _,
        ) => (C::MoveTo, format!("The Action {action} cannot go with a move. Give the move a row of its own.")),
        (
            OrderAction::Pass | OrderAction::Ring | OrderAction::Line | OrderAction::Reroll | OrderAction::Keep,
            _,
            Some(_),
        ) => (C::Target, format!("The Action {action} cannot go with an attack. Give the attack a row of its own.")),
        _ => return Some(order),
    };
    problems.error(row.place(column), flaw);
    None
}
