//! The expert's judgement of a Francesia position: a small neural network, from [`PositionFeatures`] to the chance of
//! winning.
//!
//! It uses only the four operations of arithmetic and square roots, in a fixed order, so it agrees on every machine.

use std::sync::LazyLock;

use super::features::{BATTLE_FEATURES, PositionFeatures, WING_FEATURES};

/// The widths of the layer that each wing goes through, and of the one that the whole does.
pub const WING_LAYER: usize = 48;
pub const WHOLE_LAYER: usize = 64;
/// What the whole is judged from: the sums of each side's wings, and the battle's own figures.
pub const SUMMARY: usize = 2 * WING_LAYER + BATTLE_FEATURES;

/// `benches/commanders/schooling.rs` makes the file. It has the weights in the order of [`ValueNetwork::weights`], in
/// thousandths.
pub static SCHOOLED: LazyLock<ValueNetwork> = LazyLock::new(|| {
    let mut network = ValueNetwork::BLANK;
    let numbers = include_str!("network.txt").split_whitespace();
    for (weight, text) in network.weights().zip(numbers) {
        *weight = text.parse::<f32>().unwrap_or(0.0) / 1000.0;
    }
    network
});

#[derive(Clone)]
pub struct ValueNetwork {
    /// For our wings, and for the enemy's.
    pub wings: [[[f32; WING_LAYER]; WING_FEATURES]; 2],
    pub whole: [[f32; WHOLE_LAYER]; SUMMARY],
    pub output: [f32; WHOLE_LAYER],
}

impl ValueNetwork {
    pub const BLANK: Self = Self {
        wings: [[[0.0; WING_LAYER]; WING_FEATURES]; 2],
        whole: [[0.0; WHOLE_LAYER]; SUMMARY],
        output: [0.0; WHOLE_LAYER],
    };

    pub fn weights(&mut self) -> impl Iterator<Item = &mut f32> {
        let wings = self.wings.as_flattened_mut().as_flattened_mut();
        wings.iter_mut().chain(self.whole.as_flattened_mut()).chain(&mut self.output)
    }

    pub fn summary(&self, features: &PositionFeatures) -> [f32; SUMMARY] {
        let mut summary = [0.0; SUMMARY];
        let (by_side, _) = summary.as_chunks_mut::<WING_LAYER>();
        for (side, sums) in by_side[..2].iter_mut().enumerate() {
            for wing in &features.wings[side] {
                for (sum, value) in sums.iter_mut().zip(&layer(&self.wings[side], wing)) {
                    *sum += value * features.share;
                }
            }
        }
        summary[2 * WING_LAYER..].copy_from_slice(&features.battle);
        summary
    }

    /// From 0 to 1.
    pub fn chance(&self, features: &PositionFeatures) -> f32 {
        self.conclude(&layer(&self.whole, &self.summary(features)))
    }

    /// The chance, from what the layer of the whole gave.
    pub fn conclude(&self, whole: &[f32; WHOLE_LAYER]) -> f32 {
        let lead: f32 = whole.iter().zip(self.output).map(|(value, weight)| value * weight).sum();
        0.5 + 0.5 * lead / (4.0 + lead * lead).sqrt()
    }
}

/// Weighted sums, with those below nothing cut off.
#[inline]
pub fn layer<const IN: usize, const OUT: usize>(weights: &[[f32; OUT]; IN], inputs: &[f32; IN]) -> [f32; OUT] {
    let mut sums = [0.0; OUT];
    for (row, input) in weights.iter().zip(inputs) {
        for (sum, weight) in sums.iter_mut().zip(row) {
            *sum += weight * input;
        }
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
        let numbers = include_str!("network.txt").split_whitespace().map(|text| text.parse::<i32>().unwrap());
        assert_eq!(numbers.count(), SCHOOLED.clone().weights().count());
    }

    /// Red's chance, with two wings a side of so many units each.
    fn reds_chance(red: u16, blue: u16) -> f32 {
        let wings = |row: u8, count: u16| format!("a{row} {count} inf; b{row} {count} inf");
        let sketch = Sketch::new(Preset::Francesia, "3x4").red(&wings(4, red)).blue(&wings(1, blue));
        let (scenario, position) = sketch.build();
        SCHOOLED.chance(&PositionFeatures::at(&Game::new(&scenario, position), RED, Doctrine::Attack))
    }

    #[test]
    fn more_troops_are_judged_better_on_any_scale() {
        for (fewer, more) in [(3, 6), (30, 60)] {
            let worse = reds_chance(fewer, more);
            let better = reds_chance(more, fewer);
            assert!(worse < 0.25 && better > 0.75, "{worse} and {better}");
        }
    }
}
