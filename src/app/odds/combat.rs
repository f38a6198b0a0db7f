//! The odds of one combat.

use serde::Serialize;
use serde_json::Value;

use super::answer::{OddsAnswer, OddsFigures, Probability, many};
use super::case::OddsCase;
use crate::app::ByName;
use crate::engine::odds::{CombatTally, CombatWinner, Rounds, SingleCombat};
use crate::engine::rules::Combat;
use crate::words::{Worded, capitalised, counted};

#[derive(PartialEq, Serialize)]
pub struct CombatFigures {
    #[serde(flatten)]
    chances: ByName<f64>,
    attacker_losses: Vec<f64>,
    defender_losses: Vec<f64>,
    action: &'static str,
    /// A number, or `all`.
    rounds: Value,
    exact: bool,
    #[serde(flatten)]
    sample: Option<SamplingFigures>,
    #[serde(flatten)]
    damage: Option<Damage>,
}

#[derive(PartialEq, Serialize)]
struct SamplingFigures {
    runs: u64,
    seed: u64,
    intervals: ByName<[f64; 2]>,
}

/// A Civil War unit is seldom destroyed outright: what matters is the strength that it loses, and the ground.
#[derive(PartialEq, Serialize)]
struct Damage {
    attacker_gave_ground: f64,
    attacker_points_lost: Vec<f64>,
    defender_gave_ground: f64,
    defender_points_lost: Vec<f64>,
}

/// Exact, unless there is a tally. `None` if there is not, and the combat system has no exact odds.
pub fn answer(
    case: &OddsCase,
    clash: &SingleCombat,
    rounds: Rounds,
    tally: Option<&CombatTally>,
) -> Option<OddsAnswer> {
    let odds = tally.map(CombatTally::odds).or_else(|| clash.exact(rounds))?;
    let names = clash.sides.map(|side| case.name(side));
    let figure = |&verdict: &CombatWinner| Probability {
        label: match verdict {
            CombatWinner::AttackerWins | CombatWinner::DefenderWins => format!("{} wins", names[verdict as usize]),
            _ => capitalised(verdict.word()),
        },
        chance: odds.chance(verdict),
        interval: tally.map(|tally| tally.ended_in(verdict).interval()),
    };
    let method = tally.map(|it| format!("Sampled: {}, seed {}.", many(it.runs, "combat"), case.seed));
    let method = format!("{} {}", length(clash, rounds), method.as_deref().unwrap_or("The odds are exact."));
    let hurt = tally.filter(|_| case.scenario.rules.settings.combat != Combat::Viktory);
    let spreads = hurt.map_or_else(|| odds.losses.clone(), |tally| tally.damage.each_ref().map(|it| it.spread(0)));
    let figures = CombatFigures {
        chances: by_verdict(|verdict| odds.chance(verdict)),
        attacker_losses: odds.losses[0].0.clone(),
        defender_losses: odds.losses[1].0.clone(),
        action: action(clash),
        rounds: if let Rounds::AtMost(rounds) = rounds { rounds.into() } else { "all".into() },
        exact: tally.is_none(),
        sample: tally.map(|it| SamplingFigures {
            runs: it.runs,
            seed: case.seed,
            intervals: by_verdict(|verdict| it.ended_in(verdict).interval()),
        }),
        damage: hurt.map(|tally| Damage {
            attacker_gave_ground: tally.gave_ground()[0].chance(),
            attacker_points_lost: spreads[0].0.clone(),
            defender_gave_ground: tally.gave_ground()[1].chance(),
            defender_points_lost: spreads[1].0.clone(),
        }),
    };
    let (what, giving) = if hurt.is_some() { ("points", Some(GIVING_GROUND)) } else { ("units", None) };
    let notes = ["A side wins if it alone has troops left.", "Reserves are left out."].into_iter().chain(giving);
    Some(OddsAnswer {
        heading: [forces(case, clash), method],
        results: CombatWinner::ALL.iter().map(figure).collect(),
        details: hurt.map(|it| {
            ("Gives ground", [0, 1].map(|role| Probability::sampled(names[role], it.gave_ground()[role])).into())
        }),
        spreads: names.map(|name| format!("{name} {what} lost")).into_iter().zip(spreads).collect(),
        figures: OddsFigures::Combat(figures),
        notes: notes.map(str::to_owned).collect(),
    })
}

const GIVING_GROUND: &str = "Giving ground ends the combat. The attacker has not moved this turn.";

fn by_verdict<T>(value: impl Fn(CombatWinner) -> T) -> ByName<T> {
    ByName::of(CombatWinner::ALL.iter().map(|verdict| (verdict.word().replace(' ', "_"), value(*verdict))))
}

fn action(clash: &SingleCombat) -> &'static str {
    if clash.assault { "assault" } else { "fire" }
}

fn length(clash: &SingleCombat, rounds: Rounds) -> String {
    let action = action(clash);
    match rounds {
        Rounds::AtMost(1) => format!("One round of {action}."),
        Rounds::AtMost(rounds) => format!("Up to {} of {action}.", counted(rounds, "round")),
        Rounds::ToTheEnd => format!("{}, round after round to the end.", capitalised(action)),
    }
}

/// A line for each wing, with its units in the order in which they take hits.
fn forces(case: &OddsCase, clash: &SingleCombat) -> String {
    let line = |role: usize| {
        let square = clash.squares[role];
        let position = clash.position();
        let units = position.members(square).map(|id| case.scenario.describe_unit(position, id));
        let kinds: Vec<String> = units
            .map(|unit| match unit.condition.to_string() {
                condition if condition.is_empty() => unit.kind,
                condition => format!("{} ({condition})", unit.kind),
            })
            .collect();
        let items: Vec<String> = kinds.chunk_by(String::eq).map(|same| format!("{} {}", same.len(), same[0])).collect();
        let mut place = Vec::from_iter(case.file.as_ref().map(|_| square.to_string()));
        place.extend(case.scenario.rules.terrains.parts(position.ground(square)).map(|(_, name)| name.to_owned()));
        let place = if place.is_empty() { String::new() } else { format!(" ({})", place.join(", ")) };
        let verb = if case.file.is_some() { [" attacks", " defends"][role] } else { "" };
        format!("{}{verb}{place}: {}", case.name(clash.sides[role]), items.join(", "))
    };
    format!("{}\n{}", line(0), line(1))
}
