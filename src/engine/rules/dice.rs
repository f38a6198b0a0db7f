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
        Rule = "special rule",
        /// That of a rule which no commander may know of.
        Ambush = "secret rule",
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

    fn roll(&mut self, request: DieRequest) -> Result<u8, Self::Stop>;

    /// Rolls all of `request.dice` and counts the hits, adding the faces to `faces` if they are wanted.
    /// They are the dice that as many calls of [`Dice::roll`] would give.
    fn throw(&mut self, request: DieRequest, throw: Throw, faces: Option<&mut Vec<u8>>) -> Result<u16, Self::Stop> {
        one_by_one(self, request, throw, faces)
    }
}

#[inline(never)]
fn one_by_one<D: Dice + ?Sized>(
    source: &mut D,
    request: DieRequest,
    throw: Throw,
    mut faces: Option<&mut Vec<u8>>,
) -> Result<u16, D::Stop> {
    let mut hits = 0;
    for dice in (1..=request.dice).rev() {
        let face = source.roll(DieRequest { dice, ..request })?;
        if throw.succeeds(face) {
            hits += 1;
        }
        if let Some(faces) = &mut faces {
            faces.push(face);
        }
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
        faces.iter().filter(|face| self.succeeds(**face)).count() as u16
    }
}

/// Makes a new seed from a seed and a number, with the finaliser of SplitMix64. Saved battles depend on it.
#[inline]
pub fn mix(seed: u64, number: u64) -> u64 {
    const GOLDEN_GAMMA: u64 = 0x9E37_79B9_7F4A_7C15;
    let step = number.wrapping_add(1).wrapping_mul(GOLDEN_GAMMA);
    scramble(scramble(seed).wrapping_add(step))
}

#[inline]
fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

/// Dice that are the same on every machine and in every release.
///
/// They are drawn 64 at a time, a bit for each, so that a throw's hits are counted without looking at each die.
#[derive(Clone, Debug)]
pub struct SeededDice {
    source: Xoshiro256PlusPlus,
    /// Entry `n` has a bit for each die that shows one of the `n` highest faces. The eighth entry is never read: with
    /// it, an index of three bits needs no bounds check.
    highest: [u64; 8],
    /// How many of the 64 have been rolled.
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
        let bit = self.used;
        self.used += 1;
        // A 6 is in all five of these sets, a 5 in four, and so on.
        1 + self.highest[1..=5].iter().map(|dice| (dice >> bit) as u8 & 1).sum::<u8>()
    }

    /// One of `0..count`, each as likely, by Lemire's method. The count is at least 1.
    pub fn below(&mut self, count: usize) -> usize {
        let uneven = (count as u64).wrapping_neg() % count as u64;
        loop {
            let product = u128::from(self.source.next_u64()) * count as u128;
            if product as u64 >= uneven {
                return (product >> 64) as usize;
            }
        }
    }

    /// One bit says which half of the die, and two say which face of that half. Where the two give their fourth value
    /// they are drawn again, so every face is exactly as likely. Five draws nearly always settle all 64.
    #[inline(never)]
    fn draw(&mut self) {
        const LEAST_DRAWS: i32 = 5;
        let mut source = self.source.clone();
        let high_half = source.next_u64();
        // The dice that show the middle face of their half or its top one, and those that show the top one.
        let mut middle_or_top = 0;
        let mut top = 0;
        let mut unsettled = u64::MAX;
        let mut draws = 0;
        while draws < LEAST_DRAWS || unsettled != 0 {
            let first = source.next_u64();
            let second = source.next_u64();
            middle_or_top |= unsettled & (first ^ second);
            top |= unsettled & first & !second;
            unsettled = unsettled & first & second;
            draws += 1;
        }

        let highest = [
            0,
            high_half & top,
            high_half & middle_or_top,
            high_half,
            high_half | top,
            high_half | middle_or_top,
            u64::MAX,
            u64::MAX,
        ];
        *self = Self { source, highest, used: 0 };
    }

    /// The hits among the next dice, which must all be drawn already, and fewer than 64.
    #[inline(always)]
    fn count(&mut self, dice: u32, throw: Throw) -> u16 {
        let successes = self.highest[usize::from(throw.sixths() & 7)];
        let hits = successes.wrapping_shr(self.used) & ((1 << dice) - 1);
        self.used += dice;
        hits.count_ones() as u16
    }

    #[inline(never)]
    fn count_across_draws(&mut self, mut dice: u32, throw: Throw) -> u16 {
        let mut hits = 0;
        loop {
            let ready = dice.min(u64::BITS - self.used).min(u64::BITS - 1);
            hits += self.count(ready, throw);
            dice -= ready;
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
    fn throw(&mut self, request: DieRequest, throw: Throw, faces: Option<&mut Vec<u8>>) -> Result<u16, Infallible> {
        let dice = u32::from(request.dice);
        match faces {
            Some(_) => one_by_one(self, request, throw, faces),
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
        let sizes = (0..=140).cycle().step_by(8);
        let scores_needed = (0..=8).cycle();
        for (dice, needed) in sizes.zip(scores_needed).take(2000) {
            let request = DieRequest { side: SideId::First, purpose: Purpose::Save, square: None, dice };
            let throw = Throw::one(needed, 0);
            let faces: Vec<u8> = (0..dice).map(|_| singly.die()).collect();
            assert_eq!(together.throw(request, throw, None), Ok(throw.hits(&faces)));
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
