//! Teaches the expert's judgement from battles that its habit fights, by temporal differences.

use crate::engine::battle::{PerSide, SideId};
use crate::engine::commander::expert::glance::PositionFeatures;
use crate::engine::commander::expert::judgement::{IDEAS, ValueNetwork, layer};
use crate::engine::commander::expert::outlook::{DELAY, DRAW};
use crate::engine::commander::proving::{Contestant, fight};
use crate::engine::commander::scripted::Doctrine;
use crate::engine::commander::{Commander, Intention};
use crate::engine::history::DecisionPoint;
use crate::engine::rules::{Choice, Combat, Decision, Game, Preset, Question, SeededDice, mix};
use crate::sparring::{Bout, Partners};

const BATTLES_A_TERM: u64 = 2000;
const BATCH: usize = 256;
const RATE: f32 = 0.0015;
/// How much of a position's lesson is the next one's lesson, and not the judgement of it.
const TRACE: f32 = 0.5;
/// In one turn of so many the pupil moves at random, so that it learns what bad positions are like too.
const BLUNDERS: usize = 7;

/// A position, and the chance that it should have been given.
type Lesson = (PositionFeatures, f32);

struct Blunderer<'g>(&'g dyn Contestant);

impl Contestant for Blunderer<'_> {
    fn choose(&self, game: &Game, decision: Decision, moment: DecisionPoint, intention: &mut Intention) -> Choice {
        let blunders = !matches!(decision.question, Question::Reroll { .. }) && moment.private_seed().is_multiple_of(2);
        *intention = Intention::default();
        let general = if blunders { &Commander::Random } else { self.0 };
        general.choose(game, decision, moment, intention)
    }
}

/// Gives the text of `judgement.txt`. Each term's lessons are learnt while the next term's battles are fought.
pub fn school(battles: u64) -> String {
    let mut judgement = ValueNetwork::BLANK;
    let mut dice = SeededDice::new(battles);
    judgement.weights().for_each(|weight| *weight = dice.below(301) as f32 / 1500.0 - 0.1);
    let mut adam = Adam([ValueNetwork::BLANK; 2]);
    let terms = battles.div_ceil(BATTLES_A_TERM);
    let mut lessons = Vec::new();
    let mut error = 0.0;
    for term in 0..terms {
        let judge = judgement.clone();
        let rate = RATE * (1.005 - term as f32 / terms as f32);
        std::thread::scope(|scope| {
            let mut last_term = std::mem::take(&mut lessons);
            let judgement = &mut judgement;
            let dice = &mut dice;
            let adam = &mut adam;
            scope.spawn(move || {
                last_term.sort_by_cached_key(|_| dice.below(1 << 30));
                for batch in last_term.chunks(BATCH) {
                    let mut slopes = ValueNetwork::BLANK;
                    batch.iter().for_each(|lesson| add_slopes(judgement, lesson, &mut slopes));
                    adam.step(judgement, slopes, rate);
                }
            });
            let dice = &mut SeededDice::new(mix(battles, term));
            error = (0..BATTLES_A_TERM).map(|_| battle(&judge, dice, &mut lessons)).sum::<f32>();
        });
        if term % terms.div_ceil(10) == 0 || term + 1 == terms {
            eprintln!("term {term}: squared error {:.4}", error / BATTLES_A_TERM as f32);
        }
    }
    let numbers = Vec::from_iter(judgement.weights().map(|weight| ((*weight * 1000.0).round() as i32).to_string()));
    numbers.chunks(IDEAS).map(|row| row.join(" ") + "\n").collect()
}

/// Gives the mean squared error of the judgement as to how the battle ended.
fn battle(judgement: &ValueNetwork, dice: &mut SeededDice, lessons: &mut Vec<Lesson>) -> f32 {
    let pupil: &dyn Contestant = Doctrine::Wary.temper(Combat::Viktory);
    let partners = Partners::of(Doctrine::Wary);
    let Bout { sketch, side, partner, stand, seed } = partners.bout(Preset::Francesia, dice);
    let (scenario, position) = sketch.build();
    let mut game = Game::new(&scenario, position);
    let mut turns = Vec::new();
    let blunderer = Blunderer(pupil);
    let outcome = loop {
        if let Some(outcome) = game.position().outcome {
            break outcome;
        }
        let blunders = dice.below(BLUNDERS) == 0;
        turns.push((PositionFeatures::at(&game, side, stand), blunders));
        let own = if blunders { &blunderer } else { pupil };
        fight(&mut game, PerSide::from_fn(|seat: SideId| if seat == side { own } else { partner }), mix(seed, 1), 1);
    };
    let end = outcome.winner.map_or(DRAW, |winner| f32::from(u8::from(winner == side)));
    let mut next = end;
    let mut error = 0.0;
    let count = turns.len() as f32;
    for (glance, blunders) in turns.into_iter().rev() {
        let guess = judgement.chance(&glance);
        let lesson = next * DELAY;
        error += (guess - end).powi(2) / count;
        // What came of a blunder says nothing of the position before it.
        next = if blunders { guess } else { guess + TRACE * (lesson - guess) };
        lessons.extend((!blunders).then_some((glance, lesson)));
    }
    error
}

/// Back-propagation.
fn add_slopes(judgement: &ValueNetwork, (glance, wanted): &Lesson, slopes: &mut ValueNetwork) {
    let summary = judgement.summary(glance);
    let thoughts = layer(&judgement.whole, &summary);
    let error = judgement.conclude(&thoughts) - wanted;
    let blame = std::array::from_fn(|nth| if thoughts[nth] > 0.0 { error * judgement.verdict[nth] } else { 0.0 });
    add_products(std::array::from_mut(&mut slopes.verdict), &[error], &thoughts);
    add_products(&mut slopes.whole, &summary, &blame);
    for (side, wings) in glance.wings.iter().enumerate() {
        let passed =
            |nth: usize| judgement.whole[side * IDEAS + nth].iter().zip(blame).map(|(a, b)| a * b).sum::<f32>();
        let passed: [f32; IDEAS] = std::array::from_fn(passed);
        for wing in wings {
            let ideas = layer(&judgement.wings[side], wing);
            let blame = std::array::from_fn(|nth| if ideas[nth] > 0.0 { passed[nth] * glance.share } else { 0.0 });
            add_products(&mut slopes.wings[side], wing, &blame);
        }
    }
}

fn add_products<const IN: usize, const OUT: usize>(
    sums: &mut [[f32; OUT]; IN],
    inputs: &[f32; IN],
    blame: &[f32; OUT],
) {
    for (row, input) in sums.iter_mut().zip(inputs) {
        row.iter_mut().zip(blame).for_each(|(sum, blame)| *sum += input * blame);
    }
}

/// Kingma and Ba's method: running means of each slope and of its square.
struct Adam([ValueNetwork; 2]);

impl Adam {
    fn step(&mut self, judgement: &mut ValueNetwork, mut slopes: ValueNetwork, rate: f32) {
        let [means, squares] = &mut self.0;
        for (((weight, slope), mean), square) in
            judgement.weights().zip(slopes.weights()).zip(means.weights()).zip(squares.weights())
        {
            // The small terms keep a dead cell's means from sinking into numbers that are slow to multiply.
            (*mean, *square) = (0.9 * *mean + 0.1 * *slope + 1e-12, 0.99 * *square + 0.01 * (*slope * *slope + 1e-6));
            *weight -= rate * (*mean / square.sqrt() + 0.01 * *weight);
        }
    }
}
