//! The expert's judgement of a Francesia position: a small neural network, from a [`Glance`] to the chance of winning.
//!
//! It uses only the four operations of arithmetic and square roots, in a fixed order, so it agrees on every machine.

use std::sync::LazyLock;

use super::glance::{OF_BATTLE, OF_WING, PositionFeatures};

/// What it makes of a wing, and of the whole.
pub const IDEAS: usize = 48;
pub const THOUGHTS: usize = 64;
/// What the whole is judged from: the sums of each side's wings, and the battle's own figures.
pub const SUMMARY: usize = 2 * IDEAS + OF_BATTLE;

/// `benches/commanders/schooling.rs` makes the file. It has the weights in this order, in thousandths.
pub static SCHOOLED: LazyLock<ValueNetwork> = LazyLock::new(|| {
    let mut judgement = ValueNetwork::BLANK;
    let numbers = include_str!("judgement.txt").split_whitespace();
    judgement.weights().zip(numbers).for_each(|(weight, text)| *weight = text.parse::<f32>().unwrap_or(0.0) / 1000.0);
    judgement
});

#[derive(Clone)]
pub struct ValueNetwork {
    pub wings: [[[f32; IDEAS]; OF_WING]; 2],
    pub whole: [[f32; THOUGHTS]; SUMMARY],
    pub verdict: [f32; THOUGHTS],
}

impl ValueNetwork {
    pub const BLANK: Self =
        Self { wings: [[[0.0; IDEAS]; OF_WING]; 2], whole: [[0.0; THOUGHTS]; SUMMARY], verdict: [0.0; THOUGHTS] };

    pub fn weights(&mut self) -> impl Iterator<Item = &mut f32> {
        let wings = self.wings.as_flattened_mut().as_flattened_mut();
        wings.iter_mut().chain(self.whole.as_flattened_mut()).chain(&mut self.verdict)
    }

    pub fn summary(&self, glance: &PositionFeatures) -> [f32; SUMMARY] {
        let mut summary = [0.0; SUMMARY];
        for (side, sums) in summary.as_chunks_mut::<IDEAS>().0[..2].iter_mut().enumerate() {
            for wing in &glance.wings[side] {
                sums.iter_mut().zip(layer(&self.wings[side], wing)).for_each(|(sum, idea)| *sum += idea * glance.share);
            }
        }
        summary[2 * IDEAS..].copy_from_slice(&glance.battle);
        summary
    }

    /// From 0 to 1.
    pub fn chance(&self, glance: &PositionFeatures) -> f32 {
        self.conclude(&layer(&self.whole, &self.summary(glance)))
    }

    pub fn conclude(&self, thoughts: &[f32; THOUGHTS]) -> f32 {
        let lead: f32 = thoughts.iter().zip(self.verdict).map(|(thought, weight)| thought * weight).sum();
        0.5 + 0.5 * lead / (4.0 + lead * lead).sqrt()
    }
}

/// Weighted sums, with those below nothing cut off.
#[inline]
pub fn layer<const IN: usize, const OUT: usize>(weights: &[[f32; OUT]; IN], inputs: &[f32; IN]) -> [f32; OUT] {
    let mut sums = [0.0; OUT];
    for (row, input) in weights.iter().zip(inputs) {
        sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * input);
    }
    sums.map(|sum| if sum > 0.0 { sum } else { 0.0 })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::commander::scripted::Doctrine;
    use crate::engine::rules::testing::{RED, Sketch};
    use crate::engine::rules::{Game, Preset};

    #[test]
    fn the_file_has_a_number_for_every_weight() {
        let numbers = include_str!("judgement.txt").split_whitespace().map(|text| text.parse::<i32>().unwrap());
        assert_eq!(numbers.count(), SCHOOLED.clone().weights().count());
    }

    #[test]
    fn more_troops_are_judged_better_on_any_scale() {
        for (fewer, more) in [(3, 6), (30, 60)] {
            let [worse, better] = [[fewer, more], [more, fewer]].map(|[red, blue]| {
                let [red, blue] =
                    [(4, red), (1, blue)].map(|(row, count)| format!("a{row} {count} inf; b{row} {count} inf"));
                let (scenario, position) = Sketch::new(Preset::Francesia, "3x4").red(&red).blue(&blue).build();
                SCHOOLED.chance(&PositionFeatures::at(&Game::new(&scenario, position), RED, Doctrine::Attack))
            });
            assert!(worse < 0.25 && better > 0.75, "{worse} and {better}");
        }
    }
}
