//! A battle told in a few lines, and what a player may do next.

use std::collections::BTreeMap;

use super::export;
use crate::engine::battle::{Fate, Setup, SideId};
use crate::engine::commander::orders::{Allowance, PendingReroll, TurnOptions, WingOptions};
use crate::engine::history::{Chronicle, PlayedTurn, RolledEvent};
use crate::engine::rules::{Choice, Combat, DieRequest, Event, EventTable, Movement, Ruleset, Settings};
use crate::sorting::ColdSort;
use crate::words::{counted, counted_troops, listed};

/// A side's moves and attacks are counted, not listed, when there are more than this in a turn.
const MOST_LISTED: usize = 6;

pub fn turn(turn: &PlayedTurn, setup: &Setup, events: &EventTable) -> String {
    format!(
        "Turn {}. {}",
        turn.number,
        happenings(&turn.entries, setup, events).as_deref().unwrap_or("Nothing happened.")
    )
}

/// One line: what chance brought, what each side did, and what it cost.
pub fn happenings(entries: &[RolledEvent], setup: &Setup, events: &EventTable) -> Option<String> {
    let mut deeds =
        Vec::from_iter(SideId::BOTH.into_iter().filter_map(|side| Some((deeds(entries, setup, side)?, side))));
    deeds.cold_sort();
    let chances = entries.iter().filter_map(|entry| match entry.event {
        Event::Fortune { side, event: Some(event) } => {
            Some(format!("{} ({}).", events[event].name, setup.sides[side].name))
        }
        _ => None,
    });
    let mut parts: Vec<String> = chances
        .chain(deeds.iter().map(|((_, deeds), side)| format!("{}: {deeds}.", setup.sides[*side].name)))
        .collect();
    let mut losses = BTreeMap::<(SideId, bool, &str), u64>::new();
    for loss in entries.iter().filter_map(|entry| entry.event.loss()) {
        let Some(unit) = setup.units.get(loss.unit.index()) else { continue };
        let (is_damage, what, count) =
            if loss.fate == Fate::Damaged { (true, "point", loss.points) } else { (false, &*unit.kind, 1) };
        *losses.entry((unit.side, is_damage, what)).or_default() += u64::from(count);
    }
    for side in SideId::BOTH {
        let own = losses.iter().filter(|((owner, ..), _)| *owner == side);
        let own: Vec<_> = own
            .map(
                |((_, is_damage, what), count)| {
                    if *is_damage { counted(*count, what) } else { counted_troops(*count, what) }
                },
            )
            .collect();
        let is_reroll = |entry: &&RolledEvent| entry.event.spender() == Some(side);
        let spent = entries.iter().filter(is_reroll).count() as u64;
        parts.extend((spent > 0).then(|| format!("{} spent {}.", setup.sides[side].name, counted(spent, "reserve"))));
        parts.extend((!own.is_empty()).then(|| format!("{} lost {}.", setup.sides[side].name, listed(own, "and"))));
    }
    if losses.is_empty() && entries.iter().any(|entry| matches!(entry.event, Event::Attack { .. })) {
        parts.push("No losses.".to_owned());
    }
    (!parts.is_empty()).then(|| parts.join(" "))
}

/// What a side did, and how far into the turn it began.
fn deeds(entries: &[RolledEvent], setup: &Setup, side: SideId) -> Option<(usize, String)> {
    let mut deeds = Vec::new();
    let mut attacks = 0_u64;
    let mut began = None;
    for (index, entry) in entries.iter().enumerate() {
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
            Event::Arrival { unit, square } if setup.units.get(unit.index()).is_some_and(|it| it.side == side) => {
                format!("a unit arrives at {square}")
            }
            Event::Search { side: searcher, river, .. } if searcher == side => format!("searches {river}"),
            Event::Wade { side: wader, from, across: false, .. } if wader == side => format!("{from} fails to wade"),
            Event::Pass { side: passer } if passer == side => "passes".to_owned(),
            _ => continue,
        });
        began.get_or_insert(index);
    }
    let counts = || format!("{} and {}", counted(deeds.len() as u64 - attacks, "move"), counted(attacks, "attack"));
    Some((began?, if deeds.len() > MOST_LISTED { counts() } else { deeds.join(", ") }))
}

/// Who won and why, and each side's losses.
pub fn result(chronicle: &Chronicle) -> String {
    let setup = &chronicle.latest.setup();
    let (_, total) = export::losses_by_type(setup);
    let bill =
        SideId::BOTH.map(|side| format!("{} {} of {}", setup.sides[side].name, total[side].lost, total[side].start));
    let reason = chronicle.reason().map(|reason| format!(" {reason}")).unwrap_or_default();
    format!("{}.{reason}\nUnits lost: {}.", export::verdict(chronicle), bill.join(", "))
}

/// What acts as one.
pub fn noun(settings: &Settings) -> &'static str {
    if settings.combat == Combat::Viktory { "wing" } else { "unit" }
}

/// `Bluderia: assault at b2`.
pub fn purpose(DieRequest { side, purpose, square, .. }: DieRequest, setup: &Setup) -> String {
    format!("{}: {purpose}{}", setup.sides[side].name, square.map(|it| format!(" at {it}")).unwrap_or_default())
}

/// `Turn 4: Grayrock may activate 2 wings`.
pub fn allowance(prospect: &TurnOptions, rules: &Ruleset) -> String {
    let noun = noun(&rules.settings);
    let may = match prospect.allowance {
        Allowance::Unrolled => "attack or pass".to_owned(),
        Allowance::Offered(count) => format!("activate {}, or pass", counted(count, noun)),
        Allowance::Given(count) => format!("activate {}", counted(count, noun)),
        Allowance::Reroll(_) => "spend a reserve point to roll again".to_owned(),
    };
    format!("Turn {}: {} may {may}", prospect.turn, prospect.setup.sides[prospect.side].name)
}

/// The faces of the last step, which a re-roll is about, each with whether it hit.
pub fn faces(heard: &[RolledEvent]) -> Vec<(u8, bool)> {
    let first = heard.iter().rposition(|it| matches!(it.event, Event::Volley { follows: false, .. }));
    let throws = heard[first.unwrap_or_default()..].iter().filter_map(|it| match it.event {
        Event::Volley { throw, .. } => Some(it.dice.iter().map(move |face| (*face, throw.succeeds(*face)))),
        _ => None,
    });
    throws.flatten().collect()
}

pub fn reroll_question(
    PendingReroll { wing, target, score }: PendingReroll,
    faces: &[(u8, bool)],
    reserves: u16,
) -> String {
    format!(
        "{wing} rolled {} against {target}: {}, where {:.1} is the average. Roll again? {} left.",
        faces.iter().map(|(face, _)| face.to_string()).collect::<Vec<_>>().join(" "),
        counted(score.hits, "hit"),
        f64::from(score.average) / 6.0,
        counted(reserves, "reserve"),
    )
}

/// A line for each wing with all that it may do, or else one with the throw that may be made again.
pub fn options(TurnOptions { allowance, heard, setup, side, wings, .. }: &TurnOptions) -> Vec<String> {
    match *allowance {
        Allowance::Reroll(throw) => vec![reroll_question(throw, &faces(heard), setup.reserves[*side])],
        _ => wings.iter().map(options_of).collect(),
    }
}

fn options_of(wing: &WingOptions) -> String {
    let all = |choices: &[Choice]| choices.iter().map(Choice::to_string).collect::<Vec<_>>().join(", ");
    let moves = wing
        .moves
        .iter()
        .map(|(to, then)| if then.is_empty() { to.to_string() } else { format!("{to} (then {})", all(then)) });
    let moves = (!wing.moves.is_empty()).then(|| format!("move to {}", listed(moves, "or")));
    let here = (!wing.here.is_empty()).then(|| all(&wing.here));
    format!("{}: {}", wing.square, here.into_iter().chain(moves).collect::<Vec<_>>().join("; "))
}

/// How one of the side's options is written as a row of Orders.
pub fn example(prospect: &TurnOptions) -> String {
    let moves = || prospect.wings.iter().flat_map(|wing| wing.moves.iter().map(|(to, then)| (wing.square, to, then)));
    let cells = match moves().find(|(.., then)| !then.is_empty()).or_else(|| moves().next()) {
        Some((wing, to, then)) => {
            let target = then.first().and_then(|attack| attack.square()).map(|target| format!(", Target {target}"));
            format!("Wing {wing}, Move to {to}{}", target.unwrap_or_default())
        }
        None if matches!(prospect.allowance, Allowance::Reroll(_)) => "Action re-roll (or keep)".to_owned(),
        None => "Action pass".to_owned(),
    };
    format!("A row might be: Side {}, {cells}.", prospect.setup.sides[prospect.side].name)
}
