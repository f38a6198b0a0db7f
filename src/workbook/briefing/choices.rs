//! What the drop-down lists of a battle's Orders sheet offer.

use super::{ColumnList, KnownBattle};
use crate::engine::battle::{Posture, Square};
use crate::engine::commander::orders::{Allowance, OrderAction, TurnOptions};
use crate::engine::rules::Choice;
use crate::sorting::ColdSort;
use crate::words::Worded;
use crate::workbook::sheets::OrdersColumn;
use crate::workbook::{account, nations};

/// The words that the keys of the lists begin with.
const WING: &str = "wing";
const MOVE: &str = "move";
const TARGET: &str = "target";
/// Under Wing, for a standing order.
const WHOLE_ARMY: &str = "all";

/// `col_of` says where a column stands, if the table has it.
pub fn columns(known: &KnownBattle, col_of: &dyn Fn(OrdersColumn) -> Option<u32>) -> Vec<ColumnList> {
    use OrdersColumn::{Action, MoveTo, Side, Target, Wing};
    let mut columns = Vec::new();
    for (column, word, after) in [(Wing, WING, &[][..]), (MoveTo, MOVE, &[Wing]), (Target, TARGET, &[Wing, MoveTo])] {
        let after = after.iter().filter_map(|column| col_of(*column)).collect();
        columns.extend(col_of(column).map(|col| ColumnList::LookedUp { col, word, after }));
    }

    let mut sides = nations(&known.setup);
    sides.retain(|(_, side)| known.side.is_none_or(|own| own == *side));
    let choices = sides.into_iter().map(|(name, _)| name).collect();
    columns.extend(col_of(Side).map(|col| ColumnList::Fixed { col, choices, is_renewed: false }));
    let choices = actions(known).iter().map(OrderAction::to_string).collect();
    columns.extend(col_of(Action).map(|col| ColumnList::Fixed { col, choices, is_renewed: true }));
    columns
}

/// Each list that is not empty, with its key first.
pub fn lists(known: &KnownBattle) -> Vec<Vec<String>> {
    let names = |squares: &[Square]| squares.iter().map(Square::to_string).collect::<Vec<_>>();
    let places = if may_stand(known) { known.battle.places() } else { Vec::new() };
    let mut takers = Vec::new();
    let mut lists = Vec::new();
    for (entrant, squares) in known.asked.iter().flat_map(|asked| entrants(asked)) {
        lists.push((format!("{MOVE}{entrant}"), names(squares)));
        takers.push(entrant.to_owned());
    }
    for wing in &known.wings {
        let from = wing.square;
        let moves = wing.moves.iter().map(|(to, _)| to.to_string());
        lists.push((format!("{MOVE}{from}"), moves.chain(places.clone()).collect()));
        lists.push((format!("{TARGET}{from}"), names(&targets(&wing.here))));
        for (to, choices) in &wing.moves {
            lists.push((format!("{TARGET}{from}{to}"), names(&targets(choices))));
        }
        takers.push(from.to_string());
    }
    if may_stand(known) {
        takers.push(WHOLE_ARMY.to_owned());
        lists.push((MOVE.to_owned(), places.clone()));
        lists.push((format!("{MOVE}{WHOLE_ARMY}"), places));
    }

    lists.insert(0, (WING.to_owned(), takers));
    lists.retain(|(_, choices)| !choices.is_empty());
    lists.into_iter().map(|(key, choices)| [vec![key], choices].concat()).collect()
}

/// Whether a standing order may be given now.
pub fn may_stand(known: &KnownBattle) -> bool {
    !known.battle.is_finished() && !known.wants_answer()
}

/// The units that are to come on, each name once, with their squares.
pub fn entrants(asked: &TurnOptions) -> Vec<(&str, &[Square])> {
    let mut entrants: Vec<(&str, &[Square])> = Vec::new();
    for entry in &asked.entries {
        let entrant = account::entrant(entry.unit, &asked.setup);
        if entrants.iter().all(|(other, _)| *other != entrant) {
            entrants.push((entrant, &entry.squares));
        }
    }
    entrants
}

fn targets(choices: &[Choice]) -> Vec<Square> {
    let mut squares: Vec<Square> = choices.iter().filter_map(|choice| choice.square()).collect();
    squares.cold_sort();
    squares.dedup();
    squares
}

/// Those that some wing could take now, or all if the orders are for later.
pub fn actions(known: &KnownBattle) -> Vec<OrderAction> {
    let Some(asked) = known.asked.as_deref() else { return OrderAction::ALL.to_vec() };
    let is_legal = |action: &OrderAction| match action {
        _ if known.wants_answer() => action.is_answer(),
        _ if action.is_standing() => true,
        _ if !asked.entries.is_empty() => *action == OrderAction::Enter,
        OrderAction::Exit => any_wing_may(asked, |choice| *choice == Choice::Exit),
        OrderAction::Enter => false,
        OrderAction::Fire => any_wing_may(asked, |choice| matches!(choice, Choice::Fire(_))),
        OrderAction::Search => any_wing_may(asked, |choice| matches!(choice, Choice::Search(_))),
        OrderAction::Ring => any_wing_may(asked, |choice| *choice == Choice::Form(Posture::Ring)),
        OrderAction::Line => any_wing_may(asked, |choice| *choice == Choice::Form(Posture::Line)),
        OrderAction::Commander => known.rules.settings.commanders,
        OrderAction::Pass => asked.may_pass,
        OrderAction::Roll => asked.allowance == Allowance::Unrolled,
        _ => !action.is_answer(),
    };
    OrderAction::ALL.iter().copied().filter(is_legal).collect()
}

/// Whether some wing has such a choice, where it stands or after a move.
fn any_wing_may(asked: &TurnOptions, is_such: fn(&Choice) -> bool) -> bool {
    asked
        .wings
        .iter()
        .any(|wing| wing.here.iter().any(is_such) || wing.moves.iter().any(|(_, choices)| choices.iter().any(is_such)))
}
