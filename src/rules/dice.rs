//! Where dice come from, and what they are rolled for.

use std::convert::Infallible;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::battle::{SideId, Square};
use crate::words::worded;

worded! {
    pub enum Purpose {
        Initiative = "initiative",
        Command = "command",
        Activation = "activation",
        Bombard = "bombardment",
        Skirmish = "skirmishing",
        Assault = "assault",
        Pursuit = "pursuit",
        Reroll = "re-roll",
        Save = "save",
        Fire = "fire",
        Melee = "melee",
        Morale = "morale test",
        Rout = "rout test",
        Event = "random event",
        Rally = "rally",
        Commander = "commander's fate",
        Search = "ford search",
        Arrival = "reinforcements",
        Entry = "entry square",
    }
}

/// What the next die is for, so that a player can be asked for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Roll {
    pub side: SideId,
    pub purpose: Purpose,
    pub square: Option<Square>,
    /// How many dice of this throw are still to roll, this one included.
    pub dice: u16,
}

/// A source of six-sided dice.
pub trait Dice {
    /// Why no die came: the list ran out, or the player stopped.
    type Stop;

    fn roll(&mut self, roll: Roll) -> Result<u8, Self::Stop>;
}

/// A handful of dice, each of which succeeds if it reaches `needed` with the modifier added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Throw {
    pub dice: u16,
    pub needed: u8,
    pub modifier: i8,
}

impl Throw {
    pub fn one(needed: u8, modifier: i8) -> Self {
        Self { dice: 1, needed, modifier }
    }

    #[inline]
    pub fn succeeds(self, face: u8) -> bool {
        i16::from(face) + i16::from(self.modifier) >= i16::from(self.needed)
    }

    /// How many faces of a die succeed, from 0 to 6.
    #[inline]
    pub fn sixths(self) -> u8 {
        (7 + i16::from(self.modifier) - i16::from(self.needed)).clamp(0, 6) as u8
    }

    #[inline]
    pub fn hits(self, faces: &[u8]) -> u16 {
        faces.iter().map(|face| u16::from(self.succeeds(*face))).sum()
    }
}

/// Makes a new seed from a seed and a number, with the finaliser of SplitMix64. Saved battles depend on it.
#[inline]
pub fn mix(seed: u64, number: u64) -> u64 {
    let scramble = |mut z: u64| {
        z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ z >> 31
    };
    scramble(scramble(seed).wrapping_add(number.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15)))
}

/// Dice that are the same on every machine and in every release.
#[derive(Clone, Debug)]
pub struct SeededDice {
    source: Xoshiro256PlusPlus,
    /// A fraction whose next base-six digits are the coming dice.
    digits: u64,
    left: u8,
}

impl SeededDice {
    const PER_DRAW: u8 = 22;

    pub fn new(seed: u64) -> Self {
        Self { source: Xoshiro256PlusPlus::seed_from_u64(seed), digits: 0, left: 0 }
    }

    /// Each turn has a stream of its own, so a battle is the same whether or not it was stopped between turns.
    pub fn for_turn(seed: u64, turn: u16) -> Self {
        Self::new(mix(seed, turn.into()))
    }

    #[inline]
    pub fn die(&mut self) -> u8 {
        if self.left == 0 {
            (self.digits, self.left) = (self.draw(const { 6u64.pow(Self::PER_DRAW as u32) }), Self::PER_DRAW);
        }
        self.left -= 1;
        let product = u128::from(self.digits) * 6;
        self.digits = product as u64;
        (product >> 64) as u8 + 1
    }

    /// One of `0..count`, each as likely. The count is at least 1.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.draw(count as u64)) * count as u128) >> 64) as usize
    }

    /// A fraction that falls evenly among this many outcomes. Lemire's method throws away the few that would not.
    #[inline]
    fn draw(&mut self, outcomes: u64) -> u64 {
        let uneven = outcomes.wrapping_neg() % outcomes;
        loop {
            let fraction = self.source.next_u64();
            if fraction.wrapping_mul(outcomes) >= uneven {
                return fraction;
            }
        }
    }
}

impl Dice for SeededDice {
    type Stop = Infallible;

    #[inline]
    fn roll(&mut self, _: Roll) -> Result<u8, Infallible> {
        Ok(self.die())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_the_same_dice_in_every_release() {
        let faces = |turn| {
            let mut dice = SeededDice::for_turn(7, turn);
            (0..30).map(|_| dice.die().to_string()).collect::<String>()
        };
        assert_eq!([faces(1), faces(2)], ["314235461342636546332545345151", "414461562446232344143224126652"]);
    }

    #[test]
    fn every_pair_of_faces_is_as_likely() {
        let (mut dice, mut seen) = (SeededDice::new(1), [0.0f64; 36]);
        for _ in 0..360_000 {
            seen[usize::from((dice.die() - 1) * 6 + dice.die() - 1)] += 1.0;
        }
        let chi_squared: f64 = seen.iter().map(|count| (count - 10_000.0).powi(2) / 10_000.0).sum();
        assert!(chi_squared < 66.6, "{chi_squared} is past the 99.9% point for 35 degrees of freedom");
    }
}
