//! Tunes a scripted commander's weights by self-play. Each battle is fought twice on the same dice, with all the
//! weights nudged at random one way and then the other, and they drift towards the way that did better (Spall's
//! method).

use std::cell::Cell;

use crate::engine::battle::{PerSide, SideId, Square};
use crate::engine::commander::Intention;
use crate::engine::commander::proving::{Contestant, fight};
use crate::engine::commander::scripted::{Doctrine, Weights};
use crate::engine::history::DecisionPoint;
use crate::engine::rules::{Choice, Decision, Game, Preset, Question, SeededDice, mix};
use crate::sparring::{Bout, Partners};

/// The others are never less than nothing.
const SIGNED: &str = "urge confidence chagrin contentment keenness giant_killing denial opportunity biding pressing";
/// What a wing's going back where it has just come from takes off a battle's score. It may pay, but it looks foolish.
const ABOUT_TURN: f64 = 0.04;

/// The first of the weights that count only in a scenario.
const FIRST_OF_SCENARIOS: &str = "biding";

/// What is practised, and so which weights are tuned: a doctrine's, or those for a Victory sheet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syllabus {
    Battles,
    Scenarios,
}

/// What a doctrine is tuned for.
struct TuningGoal {
    /// The names of the weights that make the commander what it is, which are set by hand.
    held: &'static str,
    /// What a draw scores, and what each turn takes off.
    draw: f64,
    turn_cost: f64,
    /// What it scores to destroy the enemy without loss, beyond the win.
    losses: f64,
}

impl TuningGoal {
    fn of(doctrine: Doctrine, syllabus: Syllabus) -> Self {
        match doctrine {
            _ if syllabus == Syllabus::Scenarios => Self {
                held: "resignation contentment bounty hunger need haste prize garrison muster hoarding",
                draw: 0.25,
                turn_cost: 0.0,
                losses: 0.15,
            },
            Doctrine::Attack => Self {
                held: "resignation focus urge impatience restlessness keenness zeal giant_killing denial opportunity lagging \
                       effort line",
                draw: 0.2,
                turn_cost: 0.012,
                losses: 0.4,
            },
            Doctrine::Wary => Self { held: "resignation focus effort", draw: 0.15, turn_cost: 0.005, losses: 0.4 },
            Doctrine::Defend => Self {
                held: "resignation focus fording effort line urge impatience restlessness confidence contentment denial \
                       opportunity cover shelter roots garrison threats galling field_of_fire opening far_opening \
                       joining concentration leadership",
                draw: 0.5,
                turn_cost: 0.0,
                losses: 0.4,
            },
        }
    }

    /// Fights the bout with these weights, and scores it.
    fn score(&self, bout: &Bout, weights: Weights) -> f64 {
        let Bout { side, seed, .. } = *bout;
        let partner = bout.partner();
        let (scenario, position) = bout.sketch.build();
        let mut game = Game::new(&scenario, position);
        let pupil = WatchedPupil { weights, last_move: Cell::default(), about_turns: Cell::default() };
        let contestants = PerSide::from_fn(|seat| if seat == side { &pupil as &dyn Contestant } else { partner });
        fight(&mut game, contestants, mix(seed, 1), u16::MAX);

        let end = game.position();
        let result = match end.outcome.and_then(|outcome| outcome.winner) {
            None => self.draw,
            Some(winner) if winner == side => 1.0,
            Some(_) => 0.0,
        };
        // The losses say how near a thing it was, and so make the luck count for less.
        let lost = |side: SideId| f64::from(end.army(side).lost) / f64::from(end.army(side).total());
        0.7 * result + self.losses * (lost(side.enemy()) - lost(side))
            - self.turn_cost * f64::from(end.turn)
            - ABOUT_TURN * f64::from(pupil.about_turns.get())
    }
}

/// A scripted commander that counts its about-turns.
struct WatchedPupil {
    weights: Weights,
    last_move: Cell<Option<(Square, Square)>>,
    about_turns: Cell<u32>,
}

impl Contestant for WatchedPupil {
    fn choose(&self, game: &Game, decision: Decision, moment: DecisionPoint, intention: &mut Intention) -> Choice {
        let choice = self.weights.choose(game, decision, moment, intention);
        if let (Question::Move { wing }, Choice::Move(to)) = (decision.question, choice) {
            if self.last_move.get() == Some((to, wing)) {
                self.about_turns.update(|count| count + 1);
            }
            self.last_move.set(Some((wing, to)));
        }
        choice
    }
}

struct TunedWeight {
    name: &'static str,
    value: f64,
    least: f64,
    /// How far it is moved each way for a pair of battles.
    nudge: f64,
    /// Of its values in the last half of the tuning.
    sum: f64,
}

impl TunedWeight {
    fn new(name: &'static str, value: f64, goal: &TuningGoal) -> Self {
        let is_held = goal.held.split(' ').any(|held| held == name);
        let least = if SIGNED.split(' ').any(|signed| signed == name) { f64::MIN } else { 0.0 };
        let nudge = if is_held { 0.0 } else { 3.0 + value.abs() / 4.0 };
        Self { name, value, least, nudge, sum: 0.0 }
    }

    fn moved_by(&self, step: f64) -> f64 {
        (self.value + step).max(self.least)
    }
}

/// Gives a line for each weight, to be copied into `weights.rs`.
pub fn tune(doctrine: Doctrine, presets: &[Preset], syllabus: Syllabus, battles: u64) -> String {
    let partners = Partners::of(doctrine);
    let goal = TuningGoal::of(doctrine, syllabus);
    let mut dice = SeededDice::new(battles);
    let combat = presets[0].settings().combat;
    let mut weights = match syllabus {
        Syllabus::Battles => doctrine.usual_weights(combat).clone(),
        Syllabus::Scenarios => Weights::for_victory(combat).clone(),
    };
    let mut tuned: Vec<_> =
        weights.by_name().into_iter().map(|(name, value)| TunedWeight::new(name, f64::from(*value), &goal)).collect();
    if syllabus == Syllabus::Battles {
        for weight in tuned.iter_mut().skip_while(|weight| weight.name != FIRST_OF_SCENARIOS) {
            weight.nudge = 0.0;
        }
    }

    let pairs = battles / 2;
    let mut summed = 0.0;
    for pair in 0..pairs {
        let preset = presets[dice.below(presets.len())];
        let bout = match syllabus {
            Syllabus::Battles => partners.bout(preset, &mut dice),
            Syllabus::Scenarios => Bout::of_scenario(preset, &mut dice),
        };
        let nudges: Vec<f64> = tuned.iter().map(|weight| weight.nudge * [-1.0, 1.0][dice.below(2)]).collect();
        let [up, down] = [1.0, -1.0].map(|sign| {
            for (nth, (_, weight)) in weights.by_name().into_iter().enumerate() {
                *weight = tuned[nth].moved_by(sign * nudges[nth]).round() as i32;
            }
            goal.score(&bout, weights.clone())
        });

        // The drift slows down, and the last half is averaged, since each step is mostly luck.
        let rate = 10.0 / (pairs as f64).sqrt() * (1.0 - 0.8 * pair as f64 / pairs as f64);
        for (weight, nudge) in tuned.iter_mut().zip(nudges) {
            weight.value = weight.moved_by(rate * (up - down) * nudge);
        }
        if 2 * pair >= pairs {
            for weight in &mut tuned {
                weight.sum += weight.value;
            }
            summed += 1.0;
        }
    }
    tuned.iter().map(|weight| format!("{} {}\n", weight.name, (weight.sum / summed).round() as i32)).collect()
}
