//! Tunes a scripted commander's weights by self-play. Each battle is fought twice on the same dice, with all the weights
//! nudged at random one way and then the other, and they drift towards the way that did better (Spall's method).

use std::cell::Cell;

use crate::engine::battle::{PerSide, SideId, Square};
use crate::engine::commander::Intention;
use crate::engine::commander::proving::{Contestant, fight};
use crate::engine::commander::scripted::{Doctrine, Weights};
use crate::engine::history::DecisionPoint;
use crate::engine::rules::{Choice, Decision, Game, Preset, Question, SeededDice, mix};
use crate::sparring::{Bout, Partners};

/// The others are never less than nothing.
const SIGNED: &[&str] = &["urge", "chagrin", "contentment", "keenness", "giant_killing", "denial", "opportunity"];
/// What a wing's going back where it has just come from takes off a battle's score. It may pay, but it looks foolish.
const ABOUT_TURN: f64 = 0.04;

/// The weights that make a commander what it is, which are set by hand, what a draw scores, and what a turn costs.
fn character(stand: Doctrine) -> (&'static str, f64, f64) {
    match stand {
        Doctrine::Attack => (
            "focus urge impatience restlessness keenness zeal giant_killing denial opportunity lagging effort line",
            0.2,
            0.012,
        ),
        Doctrine::Wary => ("focus effort", 0.15, 0.005),
        Doctrine::Defend => (
            "focus fording effort line urge impatience restlessness confidence contentment denial opportunity cover shelter roots garrison threats galling field_of_fire opening far_opening joining concentration leadership",
            0.5,
            0.0,
        ),
    }
}

/// A temper that counts its about-turns.
struct Watched {
    temper: Weights,
    last_move: Cell<Option<(Square, Square)>>,
    about_turns: Cell<u32>,
}

impl Contestant for Watched {
    fn choose(&self, game: &Game, decision: Decision, moment: DecisionPoint, intention: &mut Intention) -> Choice {
        let choice = self.temper.choose(game, decision, moment, intention);
        if let (Question::Move { wing }, Choice::Move(to)) = (decision.question, choice) {
            let went_back = self.last_move.replace(Some((wing, to))) == Some((to, wing));
            self.about_turns.update(|count| count + u32::from(went_back));
        }
        choice
    }
}

/// Gives a line for each weight, to be copied into `temper.rs`.
pub fn tune(stand: Doctrine, presets: &[Preset], battles: u64) -> String {
    let partners = Partners::of(stand);
    let mut dice = SeededDice::new(battles);
    let (held, draw, turn_cost) = character(stand);
    let mut temper = stand.temper(presets[0].settings().combat).clone();
    let (names, mut weights): (Vec<_>, Vec<_>) =
        temper.weights().into_iter().map(|(name, it)| (name, f64::from(*it))).unzip();
    let is_held = |name: &str| held.split(' ').any(|it| it == name);
    let nudges = Vec::from_iter(
        names.iter().zip(&weights).map(|(name, it)| if is_held(name) { 0.0 } else { 3.0 + it.abs() / 4.0 }),
    );
    let least = Vec::from_iter(names.iter().map(|name| if SIGNED.contains(name) { f64::MIN } else { 0.0 }));
    let pairs = battles / 2;
    let mut sums = vec![0.0; weights.len()];
    let mut summed = 0.0;
    for pair in 0..pairs {
        let Bout { sketch, side, partner, seed, .. } = partners.bout(presets[dice.below(presets.len())], &mut dice);
        let (scenario, position) = sketch.build();
        let ways = Vec::from_iter(nudges.iter().map(|nudge| nudge * [-1.0, 1.0][dice.below(2)]));
        let [up, down] = [1.0, -1.0].map(|sign| {
            for (nth, (_, weight)) in temper.weights().into_iter().enumerate() {
                *weight = (weights[nth] + sign * ways[nth]).max(least[nth]).round() as i32;
            }
            let pupil = Watched { temper: temper.clone(), last_move: Cell::default(), about_turns: Cell::default() };
            let mut game = Game::new(&scenario, position.clone());
            fight(
                &mut game,
                PerSide::from_fn(|seat| if seat == side { &pupil as &dyn Contestant } else { partner }),
                mix(seed, 1),
                u16::MAX,
            );
            score(&game, side, draw)
                - turn_cost * f64::from(game.position().turn)
                - ABOUT_TURN * f64::from(pupil.about_turns.get())
        });
        // The drift slows down, and the last half is averaged, since each step is mostly luck.
        let rate = 10.0 / (pairs as f64).sqrt() * (1.0 - 0.8 * pair as f64 / pairs as f64);
        for nth in 0..weights.len() {
            weights[nth] = (weights[nth] + rate * (up - down) * ways[nth]).max(least[nth]);
        }
        if 2 * pair >= pairs {
            sums.iter_mut().zip(&weights).for_each(|(sum, weight)| *sum += weight);
            summed += 1.0;
        }
    }
    names.iter().zip(sums).map(|(name, sum)| format!("{name} {}\n", (sum / summed).round() as i32)).collect()
}

/// The losses say how near a thing it was, and so make the luck count for less.
fn score(game: &Game, side: SideId, draw: f64) -> f64 {
    let position = game.position();
    let lost = |side| f64::from(position.army(side).lost) / f64::from(position.army(side).total());
    let result = position.outcome.and_then(|it| it.winner).map_or(draw, |winner| f64::from(u8::from(winner == side)));
    0.7 * result + 0.4 * (lost(side.enemy()) - lost(side))
}
