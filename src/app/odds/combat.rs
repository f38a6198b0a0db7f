//! The odds of one combat.

use serde::Serialize;
use serde_json::Value;

use super::answer::{OddsAnswer, OddsFigures, Probability, many};
use super::case::OddsCase;
use crate::app::ByName;
use crate::engine::odds::{CombatTally, CombatWinner, Rounds, SingleCombat};
use crate::engine::rules::Combat;
use crate::words::{Worded, capitalised, counted};

/// Their places in a combat's pairs of values.
const ATTACKER: usize = 0;
const DEFENDER: usize = 1;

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
    combat: &SingleCombat,
    rounds: Rounds,
    tally: Option<&CombatTally>,
) -> Option<OddsAnswer> {
    let (odds, method) = match tally {
        Some(tally) => (tally.odds(), format!("Sampled: {}, seed {}.", many(tally.runs, "combat"), case.seed)),
        None => (combat.exact(rounds)?, "The odds are exact.".to_owned()),
    };
    let names = combat.sides.map(|side| case.name(side));
    let result = |&winner: &CombatWinner| Probability {
        label: match winner {
            CombatWinner::AttackerWins | CombatWinner::DefenderWins => format!("{} wins", names[winner as usize]),
            _ => capitalised(winner.word()),
        },
        chance: odds.chance(winner),
        interval: tally.map(|tally| tally.ended_in(winner).interval()),
    };

    let mut notes = vec!["A side wins if it alone has troops left.".to_owned(), "Reserves are left out.".to_owned()];
    let mut measure = "units";
    let mut spreads = odds.losses.clone();
    let mut damage = None;
    let mut details = None;
    if let Some(tally) = tally
        && case.scenario.rules.settings.combat != Combat::Viktory
    {
        notes.push("Giving ground ends the combat. The attacker has not moved this turn.".to_owned());
        measure = "points";
        spreads = tally.damage.each_ref().map(|points| points.spread(0));
        let gave_ground = tally.gave_ground();
        damage = Some(Damage {
            attacker_gave_ground: gave_ground[ATTACKER].chance(),
            attacker_points_lost: spreads[ATTACKER].0.clone(),
            defender_gave_ground: gave_ground[DEFENDER].chance(),
            defender_points_lost: spreads[DEFENDER].0.clone(),
        });
        let chances = [ATTACKER, DEFENDER].map(|role| Probability::sampled(names[role], gave_ground[role]));
        details = Some(("Gives ground", chances.into()));
    }

    let figures = CombatFigures {
        chances: by_winner(|winner| odds.chance(winner)),
        attacker_losses: odds.losses[ATTACKER].0.clone(),
        defender_losses: odds.losses[DEFENDER].0.clone(),
        action: action(combat),
        rounds: if let Rounds::AtMost(rounds) = rounds { rounds.into() } else { "all".into() },
        exact: tally.is_none(),
        sample: tally.map(|tally| SamplingFigures {
            runs: tally.runs,
            seed: case.seed,
            intervals: by_winner(|winner| tally.ended_in(winner).interval()),
        }),
        damage,
    };
    let wings = format!("{}\n{}", wing_line(case, combat, ATTACKER), wing_line(case, combat, DEFENDER));
    Some(OddsAnswer {
        heading: [wings, format!("{} {method}", length(combat, rounds))],
        results: CombatWinner::ALL.iter().map(result).collect(),
        details,
        spreads: names.map(|name| format!("{name} {measure} lost")).into_iter().zip(spreads).collect(),
        figures: OddsFigures::Combat(figures),
        notes,
    })
}

fn by_winner<T>(value: impl Fn(CombatWinner) -> T) -> ByName<T> {
    ByName::of(CombatWinner::ALL.iter().map(|winner| (winner.word().replace(' ', "_"), value(*winner))))
}

fn action(combat: &SingleCombat) -> &'static str {
    if combat.assault { "assault" } else { "fire" }
}

fn length(combat: &SingleCombat, rounds: Rounds) -> String {
    let action = action(combat);
    match rounds {
        Rounds::AtMost(1) => format!("One round of {action}."),
        Rounds::AtMost(rounds) => format!("Up to {} of {action}.", counted(rounds, "round")),
        Rounds::ToTheEnd => format!("{}, round after round to the end.", capitalised(action)),
    }
}

/// One of the wings, with its units in the order in which they take hits.
fn wing_line(case: &OddsCase, combat: &SingleCombat, role: usize) -> String {
    let square = combat.squares[role];
    let position = combat.position();
    let mut kinds = Vec::new();
    for id in position.members(square) {
        let unit = case.scenario.describe_unit(position, id);
        let condition = unit.condition.to_string();
        kinds.push(if condition.is_empty() { unit.kind } else { format!("{} ({condition})", unit.kind) });
    }
    let items: Vec<String> = kinds.chunk_by(String::eq).map(|same| format!("{} {}", same.len(), same[0])).collect();

    // Two wings by themselves are named for their roles, and their squares mean nothing to the player.
    let mut verb = "";
    let mut place = Vec::new();
    if case.file.is_some() {
        verb = if role == ATTACKER { " attacks" } else { " defends" };
        place.push(square.to_string());
    }
    place.extend(case.scenario.rules.terrains.parts(position.ground(square)).map(|(_, name)| name.to_owned()));
    let place = if place.is_empty() { String::new() } else { format!(" ({})", place.join(", ")) };
    format!("{}{verb}{place}: {}", case.name(combat.sides[role]), items.join(", "))
}
