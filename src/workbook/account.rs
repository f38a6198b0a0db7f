//! A battle told in a few lines, and what a player may do next.

use std::collections::BTreeMap;

use super::stakes::without_ambushes;
use super::{WorkbookBattle, export};
use crate::engine::battle::{Ending, Fate, Outcome, Setup, SideId, Square, UnitId};
use crate::engine::commander::orders::{Allowance, EntryOptions, Order, PendingReroll, TurnOptions, WingOptions};
use crate::engine::history::{Chronicle, PlayedTurn, RolledEvent};
use crate::engine::rules::{Choice, Combat, DieRequest, Event, Movement, Ruleset, Settings, SpecialRule};
use crate::sorting::ColdSort;
use crate::words::{counted, counted_troops, listed};

/// A side's moves and attacks are counted, not listed, when there are more than this in a turn.
const MOST_LISTED: usize = 6;

/// For a turn that has no happenings.
pub const NOTHING: &str = "Nothing happened.";

/// For a side that has yet to choose between attacking and passing.
pub const ROLLING_FOR_COMMAND: &str = "To give orders is to attack. The command die is then rolled, and says how many \
    are carried out, from the top. To attack and see that die before you give any, give only the Action roll.";

/// How to give them.
pub const STANDING_ORDERS: &str = "For an order that lasts, give the Action take or guard with a place under Move to, or \
    free to leave it to your general. Leave Wing empty to give it to all who have no other.";

/// A line for each standing order that the side has in force.
pub fn standing_orders(battle: &WorkbookBattle, side: SideId) -> Vec<String> {
    let in_force = battle.orders().filter(|order| order.side == side && order.is_in_force());
    in_force.map(Order::to_string).collect()
}

/// Why a side that has standing orders is asked for more.
pub fn without_orders(options: &TurnOptions) -> Option<String> {
    if options.without_orders.is_empty() || !matches!(options.allowance, Allowance::Unrolled | Allowance::Given(_)) {
        return None;
    }
    let squares = listed(options.without_orders.iter().map(Square::to_string), "and");
    Some(format!(
        "The troops at {squares} have no standing order. Give any order, even hold, and the others go on with theirs."
    ))
}

pub fn turn(turn: &PlayedTurn, setup: &Setup, rules: &Ruleset) -> String {
    let happenings = happenings(&turn.entries, setup, rules);
    format!("Turn {}. {}", turn.number, happenings.as_deref().unwrap_or(NOTHING))
}

/// One line: what chance brought, what each side did, and what it cost.
pub fn happenings(entries: &[RolledEvent], setup: &Setup, rules: &Ruleset) -> Option<String> {
    let mut sentences = Vec::new();
    for entry in entries {
        if let Event::Fortune { side, event: Some(event) } = entry.event {
            sentences.push(format!("{} ({}).", rules.events[event].name, setup.sides[side].name));
        }
        if let Event::Rule { rule, happened: true, .. } = entry.event {
            let SpecialRule { name, effect, .. } = &rules.special_rules[rule.index()];
            sentences
                .push(format!("{}.", if name.is_empty() { format!("Special rule: {effect}") } else { name.clone() }));
        }
    }

    let mut accounts: Vec<_> = SideId::BOTH.into_iter().filter_map(|side| side_account(entries, setup, side)).collect();
    accounts.cold_sort_by_key(|account| account.began);
    sentences.extend(accounts.into_iter().map(|account| account.sentence));

    let mut has_losses = false;
    for side in SideId::BOTH {
        let name = &setup.sides[side].name;
        let spent = entries.iter().filter(|entry| entry.event.spender() == Some(side)).count() as u64;
        if spent > 0 {
            sentences.push(format!("{name} spent {}.", counted(spent, "reserve")));
        }
        let losses = losses_of(entries, setup, side);
        if !losses.is_empty() {
            has_losses = true;
            sentences.push(format!("{name} lost {}.", listed(losses, "and")));
        }
    }
    let is_fighting = |entry: &RolledEvent| matches!(entry.event, Event::Attack { .. } | Event::Melee { .. });
    if !has_losses && entries.iter().any(is_fighting) {
        sentences.push("No losses.".to_owned());
    }
    sentences.extend(entries.iter().filter_map(|entry| fate_of_army(entry.event, setup)));
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// A sentence for an event that befalls a whole army.
fn fate_of_army(event: Event, setup: &Setup) -> Option<String> {
    if let Event::Score { side, points, .. } = event {
        let noun = if points.abs() == 1 { "point" } else { "points" };
        return Some(format!("{} now has {points} {noun}.", setup.sides[side].name));
    }
    let (side, what) = match event {
        Event::Exhausted { side } => (side, "is exhausted"),
        Event::ArmyMorale { side, passed: true, .. } => (side, "passed a morale test"),
        Event::ArmyMorale { side, passed: false, .. } => (side, "failed a morale test and withdrew"),
        Event::End(Outcome { winner: Some(side), ending: Ending::Secured }) => (side, "secured the objectives"),
        _ => return None,
    };
    Some(format!("{} {what}.", setup.sides[side].name))
}

/// How many units of each type a side lost, and then how many points of damage it took.
fn losses_of(entries: &[RolledEvent], setup: &Setup, side: SideId) -> Vec<String> {
    let mut units_lost = BTreeMap::<&str, u64>::new();
    let mut damage = None;
    for loss in entries.iter().filter_map(|entry| entry.event.loss()) {
        let Some(unit) = setup.units.get(loss.unit.index()) else { continue };
        if unit.side != side {
            continue;
        }
        if loss.fate == Fate::Damaged {
            *damage.get_or_insert(0) += u64::from(loss.points);
        } else {
            *units_lost.entry(&unit.kind).or_default() += 1;
        }
    }
    let mut losses: Vec<String> = units_lost.into_iter().map(|(kind, count)| counted_troops(count, kind)).collect();
    if let Some(points) = damage {
        losses.push(counted(points, "point"));
    }
    losses
}

/// What a side did in a turn.
struct SideAccount {
    /// How far into the turn its first deed came.
    began: usize,
    sentence: String,
}

/// `None` if the side did nothing.
fn side_account(entries: &[RolledEvent], setup: &Setup, side: SideId) -> Option<SideAccount> {
    let mut deeds = Vec::new();
    let mut attacks = 0_u64;
    let mut began = None;
    let is_own = |unit: UnitId| setup.units.get(unit.index()).is_some_and(|it| it.side == side);
    // The squares of the attacks so far. A melee in any other was begun in an earlier turn.
    let mut attacking = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        if let Event::Attack { from, target, .. } = entry.event {
            attacking.extend([from, target]);
        }
        deeds.push(match entry.event {
            Event::Move { side: mover, from, to, kind: Movement::March, .. } if mover == side => {
                format!("{from} to {to}")
            }
            Event::Attack { side: attacker, from, target, close } if attacker == side => {
                attacks += 1;
                format!("{from} {} {target}", if close { "assaults" } else { "fires on" })
            }
            Event::Move { side: mover, to, kind: Movement::Advance, .. } if mover == side => {
                format!("advances into {to}")
            }
            Event::Move { side: owner, to: square, kind: Movement::Commander, .. }
            | Event::Replacement { side: owner, square, .. }
                if owner == side =>
            {
                format!("the commander joins {square}")
            }
            Event::Melee { unit, from, target, .. } if is_own(unit) && !attacking.contains(&from) => {
                attacks += 1;
                format!("{from} fights on against {target}")
            }
            Event::Posture { unit, square, posture } if is_own(unit) => format!("{square} forms {posture}"),
            Event::Arrival { unit, square } if is_own(unit) => format!("a unit arrives at {square}"),
            Event::Exit { unit, square } if is_own(unit) => format!("a unit leaves the field at {square}"),
            Event::Search { side: searcher, river, .. } if searcher == side => format!("searches {river}"),
            Event::Wade { side: wader, from, across: false, .. } if wader == side => format!("{from} fails to wade"),
            Event::Pass { side: passer } if passer == side => "passes".to_owned(),
            _ => continue,
        });
        began.get_or_insert(index);
    }

    let began = began?;
    let told = if deeds.len() > MOST_LISTED {
        let moves = deeds.len() as u64 - attacks;
        format!("{} and {}", counted(moves, "move"), counted(attacks, "attack"))
    } else {
        deeds.join(", ")
    };
    Some(SideAccount { began, sentence: format!("{}: {told}.", setup.sides[side].name) })
}

/// Who won and why, and each side's losses.
pub fn result(chronicle: &Chronicle) -> String {
    result_in(chronicle, &chronicle.latest.setup())
}

/// The same, counting only the units of this last position.
pub fn result_in(chronicle: &Chronicle, setup: &Setup) -> String {
    let (_, total) = export::losses_by_type(&without_ambushes(setup));
    let losses =
        SideId::BOTH.map(|side| format!("{} {} of {}", setup.sides[side].name, total[side].lost, total[side].start));
    let reason = chronicle.reason().map(|reason| format!(" {reason}")).unwrap_or_default();
    format!("{}.{reason}\nUnits lost: {}.", export::verdict(chronicle), losses.join(", "))
}

/// What acts as one.
pub fn noun(settings: &Settings) -> &'static str {
    if settings.combat == Combat::Viktory { "wing" } else { "unit" }
}

/// `Bluderia: assault at b2`.
pub fn purpose(DieRequest { side, purpose, square, .. }: DieRequest, setup: &Setup) -> String {
    let place = square.map(|square| format!(" at {square}")).unwrap_or_default();
    format!("{}: {purpose}{place}", setup.sides[side].name)
}

/// `Turn 4: Grayrock may activate 2 wings`.
pub fn allowance(options: &TurnOptions, rules: &Ruleset) -> String {
    let noun = noun(&rules.settings);
    let may = match options.allowance {
        Allowance::Unrolled => "attack or pass".to_owned(),
        Allowance::Given(count) => format!("activate {}", counted(count, noun)),
        Allowance::Reroll(_) => "spend a reserve point to roll again".to_owned(),
        Allowance::Entry(_) => format!("choose where to bring on {}", counted(options.entries.len() as u64, "unit")),
    };
    format!("Turn {}: {} may {may}", options.turn, options.setup.sides[options.side].name)
}

/// The faces of the last step, which a re-roll is about, each with whether it hit.
pub fn faces(heard: &[RolledEvent]) -> Vec<(u8, bool)> {
    let first = heard.iter().rposition(|entry| matches!(entry.event, Event::Volley { follows: false, .. }));
    let mut faces = Vec::new();
    for entry in &heard[first.unwrap_or_default()..] {
        if let Event::Volley { throw, .. } = entry.event {
            faces.extend(entry.dice.iter().map(|face| (*face, throw.succeeds(*face))));
        }
    }
    faces
}

pub fn reroll_question(
    PendingReroll { wing, target, score }: PendingReroll,
    faces: &[(u8, bool)],
    reserves: u16,
) -> String {
    let faces: Vec<String> = faces.iter().map(|(face, _)| face.to_string()).collect();
    // The score keeps its average in sixths of a hit.
    let average = f64::from(score.average) / 6.0;
    format!(
        "{wing} rolled {} against {target}: {}, where {average:.1} is the average. Roll again? {} left.",
        faces.join(" "),
        counted(score.hits, "hit"),
        counted(reserves, "reserve"),
    )
}

/// A line for each wing with all that it may do, or else one with the throw that may be made again.
pub fn options(TurnOptions { allowance, heard, setup, side, wings, entries, .. }: &TurnOptions) -> Vec<String> {
    match *allowance {
        Allowance::Reroll(reroll) => vec![reroll_question(reroll, &faces(heard), setup.reserves[*side])],
        Allowance::Entry(_) => entries.iter().map(|entry| ways_in(entry, setup)).collect(),
        _ => wings.iter().map(options_of).collect(),
    }
}

/// What an order to enter calls a unit: its name, or else its type.
pub fn entrant(unit: UnitId, setup: &Setup) -> &str {
    let unit = &setup.units[unit.index()];
    unit.name.as_ref().unwrap_or(&unit.kind)
}

fn ways_in(EntryOptions { unit, squares }: &EntryOptions, setup: &Setup) -> String {
    format!("{}: enter at {}", entrant(*unit, setup), listed(squares.iter().map(Square::to_string), "or"))
}

pub fn options_of(wing: &WingOptions) -> String {
    let mut parts = Vec::new();
    if !wing.here.is_empty() {
        parts.push(with_commas(&wing.here));
    }
    if !wing.moves.is_empty() {
        let destinations = wing.moves.iter().map(|(to, attacks)| destination(*to, attacks));
        let wading = wing.wades_on.map(|score| format!(", if it rolls {score} or more to wade")).unwrap_or_default();
        parts.push(format!("move to {}{wading}", listed(destinations, "or")));
    }
    format!("{}: {}", wing.square, parts.join("; "))
}

/// A square to move to, with the attacks that may follow the move.
fn destination(to: Square, attacks: &[Choice]) -> String {
    if attacks.is_empty() { to.to_string() } else { format!("{to} (then {})", with_commas(attacks)) }
}

fn with_commas(choices: &[Choice]) -> String {
    choices.iter().map(Choice::to_string).collect::<Vec<_>>().join(", ")
}

/// How one of the side's options is written as a row of Orders.
pub fn example(options: &TurnOptions) -> String {
    let cells = match example_move(&options.wings) {
        Some(cells) => cells,
        None if matches!(options.allowance, Allowance::Reroll(_)) => "Action re-roll (or keep)".to_owned(),
        None => match options.entries.first() {
            Some(EntryOptions { unit, squares }) => {
                let square = squares.first().copied().unwrap_or_default();
                format!("Wing {}, Move to {square}, Action enter", entrant(*unit, &options.setup))
            }
            None => "Action pass".to_owned(),
        },
    };
    let mut lines = vec![format!("A row might be: Side {}, {cells}.", options.setup.sides[options.side].name)];
    if !options.wings.is_empty() {
        lines.push(without_orders(options).unwrap_or_else(|| STANDING_ORDERS.to_owned()));
    }
    if options.allowance == Allowance::Unrolled {
        lines.push(ROLLING_FOR_COMMAND.to_owned());
    }
    lines.join("\n")
}

/// The cells for the first move that an attack may follow, or else for the first move of all.
fn example_move(wings: &[WingOptions]) -> Option<String> {
    for wing in wings {
        for (to, attacks) in &wing.moves {
            if let Some(attack) = attacks.first() {
                let target = attack.square().map(|target| format!(", Target {target}")).unwrap_or_default();
                return Some(format!("Wing {}, Move to {to}{target}", wing.square));
            }
        }
    }
    let wing = wings.iter().find(|wing| !wing.moves.is_empty())?;
    let (to, _) = wing.moves.first()?;
    Some(format!("Wing {}, Move to {to}", wing.square))
}
