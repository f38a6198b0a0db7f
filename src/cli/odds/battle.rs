//! The odds of a whole battle.

use serde_json::{Map, Value, json};

use super::answer::{Answer, Figure};
use super::case::Case;
use super::layout::many;
use crate::engine::battle::{Ending, Outcome, PerSide, SideId};
use crate::engine::commander::Commander;
use crate::engine::odds::{BattleTally, Sampling, sample_battles};
use crate::words::{Worded, capitalised};

pub fn answer(case: &Case, sampling: Sampling) -> Answer {
    let commanders = PerSide(case.commanders.0.map(|it| if it == Commander::Player { Commander::Attack } else { it }));
    let tally = sample_battles(&case.scenario, &case.position, commanders, sampling);
    let (turns, losses) = (tally.turns.spread(0), PerSide::from_fn(|side| tally.losses[side].spread(0)));
    let by_side = |value: &dyn Fn(SideId) -> Value| -> Map<String, Value> {
        SideId::BOTH.into_iter().map(|side| (case.name(side).to_owned(), value(side))).collect()
    };
    let endings = Ending::ALL.iter().map(|ending| (ending.to_string(), tally.ended_by(*ending).chance().into()));
    let json = json!({
        "runs": tally.runs,
        "wins": by_side(&|side| tally.won_by(Some(side)).chance().into()),
        "draw": tally.won_by(None).chance(),
        "intervals": {
            "wins": by_side(&|side| tally.won_by(Some(side)).interval().into()),
            "draw": tally.won_by(None).interval(),
        },
        "seed": sampling.seed,
        "turn": case.position.turn,
        "commanders": by_side(&|side| commanders[side].word().into()),
        "endings": endings.collect::<Map<_, _>>(),
        "mean_turns": turns.mean(),
        "mean_losses": by_side(&|side| losses[side].mean().into()),
        "turns": turns.0,
        "losses": by_side(&|side| losses[side].0.clone().into()),
    });
    let wins = SideId::BOTH.map(|side| Figure::sampled(format!("{} wins", case.name(side)), tally.won_by(Some(side))));
    let losses = SideId::BOTH.map(|side| (format!("{} units lost", case.name(side)), losses[side].clone()));
    Answer {
        heading: heading(case, commanders, sampling),
        results: wins.into_iter().chain([Figure::sampled("Draw", tally.won_by(None))]).collect(),
        details: Some(("How it ends", how_it_ends(case, &tally))),
        spreads: [("Turns".to_owned(), turns)].into_iter().chain(losses).collect(),
        notes: notes(case),
        json,
    }
}

fn heading(case: &Case, commanders: PerSide<Commander>, sampling: Sampling) -> String {
    let start = match case.position.turn {
        0 => "from the start".to_owned(),
        turn => format!("from the end of turn {turn}"),
    };
    let [first, second] = SideId::BOTH.map(|side| format!("{} ({})", case.name(side), commanders[side]));
    let (title, runs, seed) = (&case.title, many(sampling.runs, "battle"), sampling.seed);
    format!("{title}: {first} against {second}\nSampled: {runs} {start}, seed {seed}.")
}

/// Each way that some battle ended, the commonest first.
fn how_it_ends(case: &Case, tally: &BattleTally) -> Vec<Figure> {
    let winners = [Some(SideId::First), Some(SideId::Second), None];
    let outcomes = Ending::ALL.iter().flat_map(|&ending| winners.map(|winner| Outcome { winner, ending }));
    let figure = |outcome: Outcome| {
        let label = match (outcome.ending, outcome.winner) {
            (Ending::Broken | Ending::Destroyed, Some(winner)) => {
                format!("{} is {}", case.name(winner.enemy()), outcome.ending)
            }
            (Ending::Broken | Ending::Destroyed, None) => format!("Both are {}", outcome.ending),
            (ending, Some(winner)) => format!("{}, won by {}", capitalised(ending.word()), case.name(winner)),
            (ending, None) => format!("{}, drawn", capitalised(ending.word())),
        };
        Figure::sampled(label, tally.ended_in(outcome))
    };
    let mut figures: Vec<Figure> = outcomes.map(figure).filter(|figure| figure.chance > 0.0).collect();
    figures.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    figures
}

fn notes(case: &Case) -> Vec<String> {
    if case.position.outcome.is_some() {
        return vec!["This battle is over, so every run gives its result.".to_owned()];
    }
    let players = SideId::BOTH.into_iter().filter(|side| case.commanders[*side] == Commander::Player);
    let stand_in = |side| format!("The attack commander stands in for the player of {}.", case.name(side));
    let mut notes: Vec<String> = players.map(stand_in).collect();
    if case.orders_wait {
        notes.push("Waiting orders are left out: the commanders decide everything.".to_owned());
    }
    if case.position.turn > 0 {
        notes.push("Turns and losses include those so far.".to_owned());
    }
    notes
}
