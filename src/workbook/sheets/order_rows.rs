//! Reading one row of the Orders sheet.

use super::{OrdersColumn, Row, name};
use crate::engine::battle::{Grid, Place, Setup, SideId, Square};
use crate::engine::commander::orders::{Order, OrderAction, Remit, Whom};
use crate::engine::rules::Ruleset;
use crate::engine::rules::script::Locality;
use crate::problem::Problems;
use crate::words::{Worded, fold, name_key, pick, same, suggestion};

/// What a standing order's Wing may say for the whole army, and for those of it that have no other order.
const ALL: [&str; 8] = ["all", "allwings", "allunits", "everyone", "everybody", "army", "thearmy", "wholearmy"];
const REST: [&str; 6] = ["rest", "therest", "others", "theothers", "allothers", "everyoneelse"];

/// What the words of an order can stand for.
#[derive(Clone, Copy)]
pub struct OrderNames<'n> {
    /// The sides and their allies.
    pub nations: &'n [(String, SideId)],
    /// Whose an order is if it does not say: the side that the player commands, if that is only one.
    pub own: Option<SideId>,
    /// The position, with the units that are still to come.
    pub setup: &'n Setup,
    pub rules: &'n Ruleset,
    pub grid: &'n Grid,
}

impl OrderNames<'_> {
    fn read_side(&self, text: &str) -> Result<SideId, String> {
        let index = pick(&name(text)?, self.nations.iter().map(|(name, _)| name.as_str()), "one of the sides")?;
        let (_, side) = self.nations[index];
        Ok(side)
    }

    /// The names and Groups of the side's units.
    fn unit_names(&self, side: Option<SideId>) -> Vec<&str> {
        let units = self.setup.units.iter().filter(|unit| side.is_none_or(|side| unit.side == side));
        units.flat_map(|unit| [&unit.name, &unit.group]).flatten().map(String::as_str).collect()
    }

    /// The name, the type or the Group of one of the side's units.
    fn read_entrant(&self, text: &str, side: Option<SideId>) -> Result<String, String> {
        let known = self.unit_names(side);
        if self.rules.troops.find(text).is_some() || known.iter().any(|other| name_key(other) == name_key(text)) {
            return name(text);
        }
        let fix = "Give its name or its type, or nothing for whichever is next. The square goes under Move to.";
        Err(format!("\"{text}\" does not say which unit is to enter. {fix}{}", suggestion(text, known)))
    }

    /// Whom a standing order is for, with the square if it is one wing.
    fn read_whom(&self, text: &str, side: SideId) -> Result<(Whom, Option<Square>), String> {
        let mut known = self.unit_names(Some(side));
        known.extend(self.setup.allies.iter().filter(|ally| ally.side == side).map(|ally| ally.name.as_str()));
        let troops = &self.rules.troops;
        let kind = troops.find(text);
        let has_such =
            kind.is_some() && self.setup.units.iter().any(|it| it.side == side && troops.find(&it.kind) == kind);
        let side_name = &self.setup.sides[side].name;

        let square = Square::parse(text).map(|_| self.read_square(text));
        let name =
            known.iter().find(|name| name_key(name) == name_key(text)).or(known.iter().find(|name| same(name, text)));
        let whom = match (square, name) {
            (Some(Ok(square)), _) => return Ok((Whom::Wing, Some(square))),
            (_, Some(name)) => Whom::Named((*name).to_owned()),
            (Some(Err(why)), _) => return Err(why),
            _ if has_such => Whom::Named(text.to_owned()),
            _ if ALL.contains(&fold(text).as_str()) || same(text, side_name) => Whom::All,
            _ if REST.contains(&fold(text).as_str()) => Whom::Rest,
            _ => {
                let fix = "Give one wing's square, a unit's name, type or Group, all, or rest.";
                return Err(format!(
                    "\"{text}\" is none of the troops of {side_name}. {fix}{}",
                    suggestion(text, known)
                ));
            }
        };
        Ok((whom, None))
    }

    fn read_place(&self, text: &str, side: SideId) -> Result<(Place, Locality), String> {
        let place = Place::read(text)?;
        let locality = self.rules.locality_of(&place, self.setup, Some(side))?;
        Ok((place, locality))
    }

    /// A single order's Move to.
    fn read_destination(&self, text: &str, side: Option<SideId>) -> Result<Square, String> {
        self.read_square(text).map_err(|why| match side.map(|side| self.read_place(text, side)) {
            Some(Ok((_, place))) => format!("{why} To send the wing to {}, give the Action take or guard.", place.name),
            _ => why,
        })
    }

    fn read_square(&self, text: &str) -> Result<Square, String> {
        match Square::parse(text) {
            Some(square) if self.grid.contains(square) => Ok(square),
            _ => {
                let corner = Square::new(self.grid.columns() - 1, self.grid.rows() - 1);
                Err(format!("\"{text}\" is not a square of this field. Give one from a1 to {corner}."))
            }
        }
    }
}

pub(super) fn read_order(row: &Row<OrdersColumn>, names: OrderNames, problems: &mut Problems) -> Option<Order> {
    let errors_before = problems.errors.len();
    let side = match names.own {
        Some(own) if row.is_empty(OrdersColumn::Side) => Some(own),
        _ => row.need(OrdersColumn::Side, "the side whose order it is", problems, |text| names.read_side(text)),
    };
    let square = |text: &str| names.read_square(text);
    let mut action = row.read(OrdersColumn::Action, problems, OrderAction::read).unwrap_or_default();
    // With no wing, "attack" answers the question whether to attack or pass.
    let square_columns = [OrdersColumn::Wing, OrdersColumn::MoveTo, OrdersColumn::Target];
    if square_columns.iter().all(|column| row.is_empty(*column)) && fold(&row.text(OrdersColumn::Action)) == "attack" {
        action = OrderAction::Roll;
    }
    if action.is_standing() {
        let order = read_standing(row, Order::new(side?, action), names, problems);
        return order.filter(|_| problems.errors.len() == errors_before);
    }
    let mut entrant = None;
    let wing = match action {
        OrderAction::Enter => {
            entrant = row.read(OrdersColumn::Wing, problems, |text| names.read_entrant(text, side));
            None
        }
        OrderAction::Pass | OrderAction::Roll | OrderAction::Commander | OrderAction::Reroll | OrderAction::Keep => {
            row.read(OrdersColumn::Wing, problems, square)
        }
        _ => row.need(OrdersColumn::Wing, "the square that the wing stands in", problems, square),
    };
    let move_to = row.read(OrdersColumn::MoveTo, problems, |text| names.read_destination(text, side));
    let move_to = move_to.filter(|to| Some(*to) != wing);
    let side = side?;
    let target = row.read(OrdersColumn::Target, problems, square);
    if problems.errors.len() > errors_before {
        return None;
    }

    let order = Order { wing, move_to, target, entrant, ..Order::new(side, action) };
    if let Some((column, message)) = flaw_in(&order) {
        problems.error(row.place(column), message);
        return None;
    }
    Some(order)
}

/// Fills in whom an order to take, guard or be free is for, and its place.
fn read_standing(row: &Row<OrdersColumn>, order: Order, names: OrderNames, problems: &mut Problems) -> Option<Order> {
    let Order { side, action, .. } = order;
    let whom = row.read(OrdersColumn::Wing, problems, |text| names.read_whom(text, side));
    let (whom, wing) = whom.unwrap_or((Whom::Rest, None));

    // A place that is to be taken is a target too, in plain English.
    let is_under_target = row.is_empty(OrdersColumn::MoveTo) && !row.is_empty(OrdersColumn::Target);
    let column = if is_under_target { OrdersColumn::Target } else { OrdersColumn::MoveTo };
    let place = match action {
        OrderAction::Free if !row.is_empty(column) => {
            let fix = "Empty this cell, or give the Action take or guard.";
            problems.error(row.place(column), format!("The commander chooses where a free wing goes. {fix}"));
            return None;
        }
        OrderAction::Take => {
            let wanted = "the place that is to be taken, such as c2 or hill";
            row.need(column, wanted, problems, |text| names.read_place(text, side))
        }
        _ => row.read(column, problems, |text| names.read_place(text, side)),
    };

    let is_in_place = |text: &str| match (&place, Square::parse(text)) {
        (Some((_, place)), Some(square)) => place.contains(square),
        _ => text == row.text(column),
    };
    if !row.is_empty(OrdersColumn::Target) && !is_in_place(&row.text(OrdersColumn::Target)) {
        let message = format!("With the Action {action}, the commander picks the targets. Empty this cell.");
        problems.error(row.place(OrdersColumn::Target), message);
    }
    Some(Order { wing, remit: Remit { whom, place }, ..order })
}

/// The column to blame and what to say, if an order's cells do not go together.
fn flaw_in(order: &Order) -> Option<(OrdersColumn, String)> {
    use OrderAction::{Assault, Commander, Enter, Exit, Fire, Keep, Line, Pass, Reroll, Ring, Roll, Search};
    let action = order.action;
    let has_move = order.move_to.is_some();
    let has_target = order.target.is_some();
    Some(match action {
        Assault if !has_move && !has_target => {
            let fix = "Give a Move to or a Target, or the Action hold or pass.";
            (OrdersColumn::Target, format!("This order says nothing to do. {fix}"))
        }
        Fire | Search if !has_target => {
            (OrdersColumn::Target, format!("An order to {action} needs a Target. Give its square."))
        }
        Commander if !has_move && !has_target => {
            (OrdersColumn::MoveTo, "Give the square of the unit that the commander is to join.".to_owned())
        }
        Pass | Roll | Search | Exit | Ring | Line | Reroll | Keep if has_move => (
            OrdersColumn::MoveTo,
            format!("The Action {action} cannot go with a move. Give the move a row of its own."),
        ),
        Pass | Roll | Exit | Enter | Ring | Line | Reroll | Keep if has_target => (
            OrdersColumn::Target,
            format!("The Action {action} cannot go with an attack. Give the attack a row of its own."),
        ),
        _ => return None,
    })
}
