//! Where dice come from, and what they are rolled for.

use std::convert::Infallible;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::engine::battle::{SideId, Square};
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
        Wading = "wading",
    }
}

/// What the next die is for, so that a player can be asked for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DieRequest {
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

    fn roll(&mut self, roll: DieRequest) -> Result<u8, Self::Stop>;

    /// Rolls all of `roll.dice` and counts the hits, adding the faces to `faces` if they are wanted.
    /// They are the dice that as many calls of [`Dice::roll`] would give.
    fn throw(&mut self, roll: DieRequest, throw: Throw, faces: Option<&mut Vec<u8>>) -> Result<u16, Self::Stop> {
        one_by_one(self, roll, throw, faces)
    }
}

#[inline(never)]
fn one_by_one<D: Dice + ?Sized>(
    from: &mut D,
    roll: DieRequest,
    throw: Throw,
    mut faces: Option<&mut Vec<u8>>,
) -> Result<u16, D::Stop> {
    let mut hits = 0;
    for dice in (1..=roll.dice).rev() {
        let face = from.roll(DieRequest { dice, ..roll })?;
        hits += u16::from(throw.succeeds(face));
        faces.iter_mut().for_each(|faces| faces.push(face));
    }
    Ok(hits)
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
///
/// They are drawn 64 at a time, a bit for each, so that a throw's hits are counted without looking at each die.
#[derive(Clone, Debug)]
pub struct SeededDice {
    source: Xoshiro256PlusPlus,
    /// Entry `n` has a bit for each die that shows one of the `n` highest faces.
    highest: [u64; 8],
    used: u32,
}

impl SeededDice {
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self { source: Xoshiro256PlusPlus::seed_from_u64(seed), highest: [0; 8], used: u64::BITS }
    }

    /// Each turn has a stream of its own, so a battle is the same whether or not it was stopped between turns.
    #[inline]
    pub fn for_turn(seed: u64, turn: u16) -> Self {
        Self::new(mix(seed, turn.into()))
    }

    #[inline]
    pub fn die(&mut self) -> u8 {
        if self.used == u64::BITS {
            self.draw();
        }
        self.used += 1;
        1 + self.highest[1..=5].iter().map(|dice| (dice >> (self.used - 1)) as u8 & 1).sum::<u8>()
    }

    /// One of `0..count`, each as likely, by Lemire's method. The count is at least 1.
    pub fn below(&mut self, count: usize) -> usize {
        let (count, uneven) = (count as u128, (count as u64).wrapping_neg() % count as u64);
        loop {
            let product = u128::from(self.source.next_u64()) * count;
            if product as u64 >= uneven {
                return (product >> 64) as usize;
            }
        }
    }

    /// One bit says which half of the die, and two say which face of that half. Where the two give their fourth value
    /// they are drawn again, so every face is exactly as likely. Five draws nearly always settle all 64.
    #[inline(never)]
    fn draw(&mut self) {
        let mut source = self.source.clone();
        let high = source.next_u64();
        let mut middle = 0;
        let mut top = 0;
        let mut open = u64::MAX;
        let mut draws = 0;
        while draws < 5 || open != 0 {
            let first = source.next_u64();
            let second = source.next_u64();
            middle |= open & (first ^ second);
            top |= open & first & !second;
            (open, draws) = (open & first & second, draws + 1);
        }
        let highest = [0, high & top, high & middle, high, high | top, high | middle, u64::MAX, u64::MAX];
        *self = Self { source, highest, used: 0 };
    }

    /// The hits among the next dice, which must all be drawn already, and fewer than 64.
    #[inline(always)]
    fn count(&mut self, dice: u32, throw: Throw) -> u16 {
        let hits = self.highest[usize::from(throw.sixths() & 7)].wrapping_shr(self.used) & ((1 << dice) - 1);
        self.used += dice;
        hits.count_ones() as u16
    }

    #[inline(never)]
    fn count_across_draws(&mut self, mut dice: u32, throw: Throw) -> u16 {
        let mut hits = 0;
        loop {
            let ready = dice.min(u64::BITS - self.used).min(u64::BITS - 1);
            (hits, dice) = (hits + self.count(ready, throw), dice - ready);
            if dice == 0 {
                return hits;
            }
            if self.used == u64::BITS {
                self.draw();
            }
        }
    }
}

impl Dice for SeededDice {
    type Stop = Infallible;

    #[inline]
    fn roll(&mut self, _: DieRequest) -> Result<u8, Infallible> {
        Ok(self.die())
    }

    #[inline(always)]
    fn throw(&mut self, roll: DieRequest, throw: Throw, faces: Option<&mut Vec<u8>>) -> Result<u16, Infallible> {
        let dice = u32::from(roll.dice);
        match faces {
            Some(_) => one_by_one(self, roll, throw, faces),
            None if self.used + dice < u64::BITS => Ok(self.count(dice, throw)),
            None => Ok(self.count_across_draws(dice, throw)),
        }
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
        assert_eq!([faces(1), faces(2)], ["336226514621356324563214322145", "326451353142435561352612532221"]);
    }

    #[test]
    fn a_throw_counts_the_hits_of_the_same_dice_as_single_rolls() {
        let mut singly = SeededDice::new(3);
        let mut together = SeededDice::new(3);
        for (dice, needed) in (0..=140).cycle().step_by(8).zip((0..=8).cycle()).take(2000) {
            let roll = DieRequest { side: SideId::First, purpose: Purpose::Save, square: None, dice };
            let throw = Throw::one(needed, 0);
            let faces: Vec<u8> = (0..dice).map(|_| singly.die()).collect();
            assert_eq!(together.throw(roll, throw, None), Ok(throw.hits(&faces)));
        }
    }

    #[test]
    fn every_pair_of_faces_is_as_likely() {
        let mut dice = SeededDice::new(1);
        let mut seen = [0.0f64; 36];
        for _ in 0..360_000 {
            seen[usize::from((dice.die() - 1) * 6 + dice.die() - 1)] += 1.0;
        }
        let chi_squared: f64 = seen.iter().map(|count| (count - 10_000.0).powi(2) / 10_000.0).sum();
        assert!(chi_squared < 66.6, "{chi_squared} is past the 99.9% point for 35 degrees of freedom");
    }
}
