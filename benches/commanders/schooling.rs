//! Teaches the expert's judgement from battles that its habit fights, by temporal differences.

use crate::engine::battle::{PerSide, SideId};
use crate::engine::commander::expert::features::PositionFeatures;
use crate::engine::commander::expert::network::{ValueNetwork, WING_LAYER, layer};
use crate::engine::commander::expert::outlook::{DELAY, worth_of_result};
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

struct Lesson {
    features: PositionFeatures,
    /// The chance that the position should have been given.
    wanted: f32,
}

/// Makes half of its choices at random.
struct Blunderer<'g>(&'g dyn Contestant);

impl Contestant for Blunderer<'_> {
    fn choose(&self, game: &Game, decision: Decision, moment: DecisionPoint, intention: &mut Intention) -> Choice {
        let blunders = !matches!(decision.question, Question::Reroll { .. }) && moment.private_seed().is_multiple_of(2);
        *intention = Intention::default();
        let general = if blunders { &Commander::Random } else { self.0 };
        general.choose(game, decision, moment, intention)
    }
}

/// Gives the text of `network.txt`. Each term's lessons are learnt while the next term's battles are fought.
pub fn school(battles: u64) -> String {
    let mut network = ValueNetwork::BLANK;
    let mut dice = SeededDice::new(battles);
    for weight in network.weights() {
        *weight = dice.below(301) as f32 / 1500.0 - 0.1;
    }

    let mut adam = Adam { means: ValueNetwork::BLANK, squares: ValueNetwork::BLANK };
    let terms = battles.div_ceil(BATTLES_A_TERM);
    let mut lessons = Vec::new();
    for term in 0..terms {
        let judge = network.clone();
        let rate = RATE * (1.005 - term as f32 / terms as f32);
        let last_term = std::mem::take(&mut lessons);
        let mut error = 0.0;
        std::thread::scope(|scope| {
            scope.spawn(|| learn(&mut network, last_term, &mut adam, &mut dice, rate));
            let mut battle_dice = SeededDice::new(mix(battles, term));
            for _ in 0..BATTLES_A_TERM {
                error += battle(&judge, &mut battle_dice, &mut lessons);
            }
        });
        if term % terms.div_ceil(10) == 0 || term + 1 == terms {
            eprintln!("term {term}: squared error {:.4}", error / BATTLES_A_TERM as f32);
        }
    }

    let numbers: Vec<_> = network.weights().map(|weight| ((*weight * 1000.0).round() as i32).to_string()).collect();
    numbers.chunks(WING_LAYER).map(|row| row.join(" ") + "\n").collect()
}

/// Shuffles the lessons, and takes a step for each batch of them.
fn learn(network: &mut ValueNetwork, mut lessons: Vec<Lesson>, adam: &mut Adam, dice: &mut SeededDice, rate: f32) {
    lessons.sort_by_cached_key(|_| dice.below(1 << 30));
    for batch in lessons.chunks(BATCH) {
        let mut slopes = ValueNetwork::BLANK;
        for lesson in batch {
            add_slopes(network, lesson, &mut slopes);
        }
        adam.step(network, slopes, rate);
    }
}

/// Gives the mean squared error of the judgement as to how the battle ended.
fn battle(network: &ValueNetwork, dice: &mut SeededDice, lessons: &mut Vec<Lesson>) -> f32 {
    let pupil: &dyn Contestant = Doctrine::Wary.usual_weights(Combat::Viktory);
    let partners = Partners::of(Doctrine::Wary);
    let Bout { sketch, side, partner, doctrine, seed, .. } = partners.bout(Preset::Francesia, dice);
    let (scenario, position) = sketch.build();
    let mut game = Game::new(&scenario, position);
    let mut turns = Vec::new();
    let blunderer = Blunderer(pupil);
    let outcome = loop {
        if let Some(outcome) = game.position().outcome {
            break outcome;
        }
        let blunders = dice.below(BLUNDERS) == 0;
        turns.push((PositionFeatures::at(&game, side, doctrine), blunders));
        let own = if blunders { &blunderer } else { pupil };
        fight(&mut game, PerSide::from_fn(|seat: SideId| if seat == side { own } else { partner }), mix(seed, 1), 1);
    };

    let end = worth_of_result(outcome.winner, side);
    let mut next = end;
    let mut error = 0.0;
    let count = turns.len() as f32;
    for (features, blunders) in turns.into_iter().rev() {
        let guess = network.chance(&features);
        let wanted = next * DELAY;
        error += (guess - end).powi(2) / count;
        if blunders {
            // What came of a blunder says nothing of the position before it.
            next = guess;
        } else {
            next = guess + TRACE * (wanted - guess);
            lessons.push(Lesson { features, wanted });
        }
    }
    error
}

/// Back-propagation.
fn add_slopes(network: &ValueNetwork, Lesson { features, wanted }: &Lesson, slopes: &mut ValueNetwork) {
    let summary = network.summary(features);
    let whole = layer(&network.whole, &summary);
    let error = network.conclude(&whole) - wanted;
    let blame = std::array::from_fn(|nth| if whole[nth] > 0.0 { error * network.output[nth] } else { 0.0 });
    add_products(std::array::from_mut(&mut slopes.output), &[error], &whole);
    add_products(&mut slopes.whole, &summary, &blame);

    for (side, wings) in features.wings.iter().enumerate() {
        let passed_back: [f32; WING_LAYER] = std::array::from_fn(|nth| {
            let weights = &network.whole[side * WING_LAYER + nth];
            weights.iter().zip(blame).map(|(weight, blame)| weight * blame).sum()
        });
        for wing in wings {
            let values = layer(&network.wings[side], wing);
            let blame =
                std::array::from_fn(|nth| if values[nth] > 0.0 { passed_back[nth] * features.share } else { 0.0 });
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
        for (sum, blame) in row.iter_mut().zip(blame) {
            *sum += input * blame;
        }
    }
}

/// Kingma and Ba's method: running means of each slope and of its square.
struct Adam {
    means: ValueNetwork,
    squares: ValueNetwork,
}

impl Adam {
    fn step(&mut self, network: &mut ValueNetwork, mut slopes: ValueNetwork, rate: f32) {
        let running = self.means.weights().zip(self.squares.weights());
        for ((weight, slope), (mean, square)) in network.weights().zip(slopes.weights()).zip(running) {
            // The small terms keep a dead cell's means from sinking into numbers that are slow to multiply.
            *mean = 0.9 * *mean + 0.1 * *slope + 1e-12;
            *square = 0.99 * *square + 0.01 * (*slope * *slope + 1e-6);
            *weight -= rate * (*mean / square.sqrt() + 0.01 * *weight);
        }
    }
}
