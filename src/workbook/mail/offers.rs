//! The orders that a battle's brief offers to be clicked.

use super::contents::{OrderKind, OrderOffer, OrderTaker};
use crate::engine::battle::{Posture, SideId, Square};
use crate::engine::commander::orders::{OrderAction, WingOptions};
use crate::engine::rules::Choice;
use crate::words::{Worded, capitalised};
use crate::workbook::briefing::{KnownBattle, actions, entrants, may_stand};
use crate::workbook::sheets::OrdersColumn;

/// Makes the rows of one wing's orders.
struct RowMaker<'r> {
    side: &'r str,
    wing: String,
}

impl RowMaker<'_> {
    fn row(&self, move_to: &str, target: Option<Square>, action: OrderAction) -> Vec<String> {
        let target = target.map(|square| square.to_string()).unwrap_or_default();
        let action = if action == OrderAction::default() { "" } else { action.word() };
        [self.side, &self.wing, move_to, &target, action].map(str::to_owned).to_vec()
    }

    fn button(&self, label: &str, action: OrderAction) -> OrderKind {
        OrderKind::plain(label, self.row("", None, action))
    }

    /// Each target once. An order to assault opens fire where only that reaches.
    fn attacks(&self, move_to: &str, choices: &[Choice], action: OrderAction) -> Vec<OrderOffer> {
        let mut offers = Vec::new();
        for choice in choices {
            let (verb, target) = match *choice {
                Choice::Assault(target) if action != OrderAction::Fire => ("Assault", target),
                Choice::Fire(target) if action == OrderAction::Fire => ("Fire on", target),
                Choice::Fire(target) if !choices.contains(&Choice::Assault(target)) => ("Fire on", target),
                _ => continue,
            };
            offers.push(OrderOffer::at(target, format!("{verb} {target}"), self.row(move_to, Some(target), action)));
        }
        offers
    }

    /// The moves, each with the attacks that may follow it, and the attacks from where it stands.
    fn moves_and_attacks(&self, wing: &WingOptions, action: OrderAction) -> Vec<OrderOffer> {
        let mut offers = self.attacks("", &wing.here, action);
        for (to, choices) in &wing.moves {
            let name = to.to_string();
            let then = self.attacks(&name, choices, action);
            if action == OrderAction::default() || !then.is_empty() {
                let cells = self.row(&name, None, OrderAction::default());
                offers.push(OrderOffer { then, ..OrderOffer::at(to, format!("Move to {to}"), cells) });
            }
        }
        offers
    }

    fn for_one_turn(&self, wing: &WingOptions) -> Vec<OrderKind> {
        let all_choices = || [&wing.here].into_iter().chain(wing.moves.iter().map(|(_, choices)| choices));
        let is_assault = |choice: &Choice| matches!(choice, Choice::Assault(_));
        let may_fire_instead = |choices: &Vec<Choice>| {
            choices.iter().any(|it| matches!(it, Choice::Fire(target) if choices.contains(&Choice::Assault(*target))))
        };
        let mut ways = vec![("Move or attack", OrderAction::Assault)];
        if all_choices().flatten().any(is_assault) {
            ways.push(("Attack, but do not advance", OrderAction::Hold));
        }
        if all_choices().any(may_fire_instead) {
            ways.push(("Only fire", OrderAction::Fire));
        }

        let mut kinds = Vec::new();
        for (label, action) in ways {
            let prompt = format!("Click where {} is to move, or what it is to attack.", self.wing);
            kinds.push(OrderKind::by_clicking(label, prompt, self.moves_and_attacks(wing, action)));
        }
        kinds.push(self.button("Stay", OrderAction::Hold));
        for choice in &wing.here {
            kinds.push(match *choice {
                Choice::Exit => self.button("Leave the field", OrderAction::Exit),
                Choice::Form(Posture::Ring) => self.button("Form ring", OrderAction::Ring),
                Choice::Form(Posture::Line) => self.button("Form line", OrderAction::Line),
                Choice::Search(river) => {
                    OrderKind::plain(&format!("Search {river}"), self.row("", Some(river), OrderAction::Search))
                }
                _ => continue,
            });
        }
        kinds.retain(|kind| !kind.offers.is_empty());
        kinds
    }

    fn standing(&self, places: &[String]) -> Vec<OrderKind> {
        let mut kinds = Vec::new();
        for action in [OrderAction::Take, OrderAction::Guard] {
            let verb = capitalised(action.word());
            let offer = |place: &String| OrderOffer {
                label: format!("{verb} {place}"),
                cells: self.row(place, None, action),
                ..OrderOffer::default()
            };
            kinds.push(OrderKind {
                label: format!("{verb} a place"),
                prompt: format!("Click the square to {action}. The order stands from turn to turn."),
                offers: places.iter().map(offer).collect(),
                anywhere: Some((self.row("", None, action), OrdersColumn::MoveTo as usize)),
            });
        }
        kinds.push(self.button("Leave it to the general", OrderAction::Free));
        kinds
    }
}

/// The units that are to come on, the wings, and then the whole army.
pub fn takers(known: &KnownBattle, side: SideId) -> Vec<OrderTaker> {
    if known.battle.is_finished() {
        return Vec::new();
    }
    let rows_for = |wing: &str| RowMaker { side: &known.setup.sides[side].name, wing: wing.to_owned() };
    let places = known.battle.places();
    let mut takers = Vec::new();
    for (entrant, squares) in known.asked.iter().flat_map(|asked| entrants(asked)) {
        let rows = rows_for(entrant);
        let offer = |square: &Square| {
            let cells = rows.row(&square.to_string(), None, OrderAction::Enter);
            OrderOffer::at(square, format!("Come on at {square}"), cells)
        };
        let prompt = format!("Click where {entrant} is to come on.");
        let kind = OrderKind::by_clicking("Come on", prompt, squares.iter().map(offer).collect());
        takers.push(OrderTaker { name: entrant.to_owned(), spot: None, kinds: vec![kind] });
    }

    for square in own_squares(known, side).into_iter().filter(|_| may_stand(known)) {
        let rows = rows_for(&square.to_string());
        let options = known.wings.iter().find(|wing| wing.square == square);
        let mut kinds = options.map(|wing| rows.for_one_turn(wing)).unwrap_or_default();
        if known.rules.settings.commanders {
            let cells = rows_for("").row(&rows.wing, None, OrderAction::Commander);
            kinds.push(OrderKind::plain("Send the commander here", cells));
        }
        kinds.extend(rows.standing(&places));
        takers.push(OrderTaker { name: rows.wing.clone(), spot: Some(rows.wing), kinds });
    }

    let allowed = actions(known);
    let mut kinds = Vec::new();
    for (label, action) in [
        ("Roll again", OrderAction::Reroll),
        ("Keep the dice", OrderAction::Keep),
        ("Pass", OrderAction::Pass),
        ("Roll for command first", OrderAction::Roll),
    ] {
        if allowed.contains(&action) && (known.asked.is_some() || action == OrderAction::Pass) {
            kinds.push(rows_for("").button(label, action));
        }
    }
    if may_stand(known) {
        kinds.extend(rows_for("all").standing(&places));
    }
    takers.push(OrderTaker { name: "The whole army".to_owned(), spot: None, kinds });
    takers
}

fn own_squares(known: &KnownBattle, side: SideId) -> Vec<Square> {
    let own = known.setup.units.iter().filter(|unit| unit.side == side);
    let squares: std::collections::BTreeSet<Square> = own.filter_map(|unit| unit.place.square()).collect();
    squares.into_iter().collect()
}
