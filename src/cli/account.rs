//! A battle told in a few lines, and what a player may do next.

use std::collections::BTreeMap;

use crate::battle::{Fate, Setup, SideId};
use crate::commander::orders::{Allowance, Prospect, WingOptions};
use crate::export;
use crate::history::{Chronicle, Turn};
use crate::rules::{Choice, Event, Movement};
use crate::words::{counted, listed};

/// A side's moves and attacks are counted, not listed, when there are more than this in a turn.
const MOST_LISTED: usize = 6;

/// One line: what each side did, and what it cost.
pub fn turn(turn: &Turn, setup: &Setup) -> String {
    let deeds = SideId::BOTH
        .into_iter()
        .filter_map(|side| Some(format!("{}: {}.", setup.sides[side].name, deeds(turn, side)?)));
    let mut parts: Vec<String> = deeds.collect();
    let mut losses = BTreeMap::<(SideId, bool, &str), u64>::new();
    for loss in turn.entries.iter().filter_map(|entry| entry.event.loss()) {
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
                    if *is_damage { counted(*count, what) } else { format!("{count} {what}") }
                },
            )
            .collect();
        parts.extend((!own.is_empty()).then(|| format!("{} lost {}.", setup.sides[side].name, listed(own, "and"))));
    }
    format!("Turn {}. {}", turn.number, if parts.is_empty() { "Nothing happened.".to_owned() } else { parts.join(" ") })
}

fn deeds(turn: &Turn, side: SideId) -> Option<String> {
    let (mut deeds, mut attacks) = (Vec::new(), 0_u64);
    for entry in &turn.entries {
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
            Event::Arrival { unit, square } if turn.end.unit(unit).side == side => {
                format!("a unit arrives at {square}")
            }
            Event::Search { side: searcher, river, .. } if searcher == side => format!("searches {river}"),
            Event::Pass { side: passer } if passer == side => "passes".to_owned(),
            _ => continue,
        });
    }
    match deeds.len() {
        0 => None,
        1..=MOST_LISTED => Some(deeds.join(", ")),
        all => Some(format!("{} and {}", counted(all as u64 - attacks, "move"), counted(attacks, "attack"))),
    }
}

/// Who won and why, and each side's losses.
pub fn result(chronicle: &Chronicle, setup: &Setup) -> String {
    let (_, total) = export::losses_by_type(setup);
    let bill =
        SideId::BOTH.map(|side| format!("{} {} of {}", setup.sides[side].name, total[side].lost, total[side].start));
    let reason = chronicle.reason().map(|reason| format!(" {reason}")).unwrap_or_default();
    format!("{}.{reason}\nUnits lost: {}.", export::verdict(chronicle), bill.join(", "))
}

/// `Turn 4: Grayrock may activate 2 wings`.
pub fn allowance(prospect: &Prospect, noun: &str) -> String {
    let may = match prospect.allowance {
        Allowance::Unrolled => "attack or pass".to_owned(),
        Allowance::Offered(count) => format!("activate {}, or pass", counted(count, noun)),
        Allowance::Given(count) => format!("activate {}", counted(count, noun)),
    };
    format!("Turn {}: {} may {may}", prospect.turn, prospect.setup.sides[prospect.side].name)
}

/// A line with all that one wing may do.
pub fn options(wing: &WingOptions) -> String {
    let all = |choices: &[Choice]| choices.iter().map(Choice::to_string).collect::<Vec<_>>().join(", ");
    let moves = wing
        .moves
        .iter()
        .map(|(to, then)| if then.is_empty() { to.to_string() } else { format!("{to} (then {})", all(then)) });
    let moves = (!wing.moves.is_empty()).then(|| format!("move to {}", listed(moves, "or")));
    let here = (!wing.here.is_empty()).then(|| all(&wing.here));
    format!("  {}: {}", wing.square, here.into_iter().chain(moves).collect::<Vec<_>>().join("; "))
}
