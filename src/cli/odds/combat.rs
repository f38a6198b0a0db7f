//! The odds of one combat.

use serde_json::{Map, Value, json};

use super::answer::{Answer, Figure};
use super::case::Case;
use super::layout::many;
use crate::engine::odds::{Clash, CombatOdds, CombatTally, Rounds, Sampling, Verdict};
use crate::engine::rules::Combat;
use crate::words::{Worded, capitalised, counted};

const ROLES: [&str; 2] = ["attacker", "defender"];

/// Exact, unless there is a sampling. `None` if there is not, and the combat system has no exact odds.
pub fn answer(case: &Case, clash: &Clash, rounds: Rounds, sampling: Option<Sampling>) -> Option<Answer> {
    let tally = sampling.map(|sampling| clash.sample(rounds, case.commanders, sampling));
    let odds = tally.as_ref().map(CombatTally::odds).or_else(|| clash.exact(rounds))?;
    let names = clash.sides.map(|side| case.name(side));
    let figure = |&verdict: &Verdict| Figure {
        label: match verdict {
            Verdict::AttackerWins | Verdict::DefenderWins => format!("{} wins", names[verdict as usize]),
            _ => capitalised(verdict.word()),
        },
        chance: odds.chance(verdict),
        interval: tally.as_ref().map(|tally| tally.ended_in(verdict).interval()),
    };
    let method = match sampling {
        Some(Sampling { runs, seed, .. }) => format!("Sampled: {}, seed {seed}.", many(runs, "combat")),
        None => "The odds are exact.".to_owned(),
    };
    let mut answer = Answer {
        heading: format!("{}\n{} {method}", forces(case, clash), length(clash, rounds)),
        results: Verdict::ALL.iter().map(figure).collect(),
        details: None,
        spreads: Vec::new(),
        notes: vec!["A side wins if it alone has troops left.".to_owned(), "Reserves are left out.".to_owned()],
        json: json_of(&odds, clash, rounds),
    };
    answer.json["exact"] = tally.is_none().into();
    if let Some((tally, sampling)) = tally.as_ref().zip(sampling) {
        answer.json["runs"] = tally.runs.into();
        answer.json["seed"] = sampling.seed.into();
        answer.json["intervals"] = by_verdict(|verdict| tally.ended_in(verdict).interval().into());
    }
    match tally.filter(|_| case.scenario.rules.settings.combat != Combat::Viktory) {
        Some(tally) => add_damage(&mut answer, &tally, names),
        None => answer.spreads = names.map(|name| format!("{name} units lost")).into_iter().zip(odds.losses).collect(),
    }
    Some(answer)
}

/// A Civil War unit is seldom destroyed outright: what matters is the strength that it loses, and the ground.
fn add_damage(answer: &mut Answer, tally: &CombatTally, names: [&str; 2]) {
    let mut fell_back = Vec::new();
    for (((role, name), share), damage) in ROLES.into_iter().zip(names).zip(tally.gave_ground()).zip(&tally.damage) {
        answer.json[format!("{role}_gave_ground")] = share.chance().into();
        answer.json[format!("{role}_points_lost")] = damage.spread(0).0.into();
        answer.spreads.push((format!("{name} points lost"), damage.spread(0)));
        fell_back.push(Figure::sampled(name, share));
    }
    answer.details = Some(("Gives ground", fell_back));
    answer.notes.push("Giving ground ends the combat. The attacker has not moved this turn.".to_owned());
}

fn by_verdict(value: impl Fn(Verdict) -> Value) -> Value {
    let pairs = Verdict::ALL.iter().map(|verdict| (verdict.word().replace(' ', "_"), value(*verdict)));
    pairs.collect::<Map<_, _>>().into()
}

fn json_of(odds: &CombatOdds, clash: &Clash, rounds: Rounds) -> Value {
    let mut json = by_verdict(|verdict| odds.chance(verdict).into());
    for (role, losses) in ROLES.into_iter().zip(&odds.losses) {
        json[format!("{role}_losses")] = losses.0.clone().into();
    }
    json["action"] = action(clash).into();
    json["rounds"] = match rounds {
        Rounds::AtMost(rounds) => json!(rounds),
        Rounds::ToTheEnd => json!("all"),
    };
    json
}

fn action(clash: &Clash) -> &'static str {
    if clash.assault { "assault" } else { "fire" }
}

fn length(clash: &Clash, rounds: Rounds) -> String {
    let action = action(clash);
    match rounds {
        Rounds::AtMost(1) => format!("One round of {action} (--rounds all fights to the end)."),
        Rounds::AtMost(rounds) => format!("Up to {} of {action}.", counted(rounds, "round")),
        Rounds::ToTheEnd => format!("{}, round after round to the end.", capitalised(action)),
    }
}

/// A line for each wing, with its units in the order in which they take hits.
fn forces(case: &Case, clash: &Clash) -> String {
    let line = |role: usize| {
        let (square, position) = (clash.squares[role], clash.position());
        let units = position.members(square).map(|id| case.scenario.describe_unit(position, id));
        let kinds: Vec<String> = units
            .map(|unit| match unit.condition.to_string() {
                condition if condition.is_empty() => unit.kind,
                condition => format!("{} ({condition})", unit.kind),
            })
            .collect();
        let items: Vec<String> = kinds.chunk_by(String::eq).map(|same| format!("{} {}", same.len(), same[0])).collect();
        let mut place = Vec::from_iter(case.file.as_ref().map(|_| square.to_string()));
        place.extend(position.ground(square).iter().map(|terrain| terrain.to_string()));
        let place = if place.is_empty() { String::new() } else { format!(" ({})", place.join(", ")) };
        let verb = if case.file.is_some() { [" attacks", " defends"][role] } else { "" };
        format!("{}{verb}{place}: {}", case.name(clash.sides[role]), items.join(", "))
    };
    format!("{}\n{}", line(0), line(1))
}
