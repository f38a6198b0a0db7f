//! The expert's own dice, which have nothing to do with the battle's.

use std::convert::Infallible;

use crate::engine::rules::{Dice, DieRequest, Throw, mix};

/// Dice that depend on what they are rolled for, and not on how many others came before. Two lines of play then meet
/// the same luck in every fight that they share, so the difference between them shows in far fewer trials.
pub struct TrialDice {
    seed: u64,
    /// Whether each square has luck of its own. Francesia has so few fights in a turn that it is better without.
    by_square: bool,
    /// How many throws of each kind there have been. Kinds that hash alike share a count.
    throws: [u8; 64],
}

impl TrialDice {
    pub fn new(seed: u64, turn: u16, by_square: bool) -> Self {
        Self { seed: mix(seed, turn.into()), by_square, throws: [0; 64] }
    }

    /// A fraction whose base-six digits are the dice.
    #[inline]
    fn fraction(&mut self, roll: DieRequest) -> u64 {
        let square = match roll.square {
            Some(square) if self.by_square => 1 + u64::from(square.row) * 27 + u64::from(square.column),
            _ => 0,
        };
        // Where, why and by whom, packed into one number.
        let kind = square << 6 | (roll.purpose as u64) << 1 | roll.side as u64;
        let throws = &mut self.throws[((kind + square * 23) % 64) as usize];
        *throws = throws.wrapping_add(1);
        mix(self.seed, kind << 8 | u64::from(*throws))
    }
}

/// Takes the next die off the front of the fraction.
#[inline]
fn digit(fraction: &mut u64) -> u8 {
    let product = u128::from(*fraction) * 6;
    *fraction = product as u64;
    (product >> 64) as u8 + 1
}

impl Dice for TrialDice {
    type Stop = Infallible;

    #[inline]
    fn roll(&mut self, roll: DieRequest) -> Result<u8, Infallible> {
        Ok(digit(&mut self.fraction(roll)))
    }

    #[inline]
    fn throw(&mut self, roll: DieRequest, throw: Throw, mut faces: Option<&mut Vec<u8>>) -> Result<u16, Infallible> {
        let mut fraction = 0;
        let mut hits = 0;
        for nth in 0..roll.dice {
            // Sixteen dice use 42 of the 64 bits.
            if nth % 16 == 0 {
                fraction = self.fraction(roll);
            }
            let face = digit(&mut fraction);
            hits += u16::from(throw.succeeds(face));
            if let Some(faces) = &mut faces {
                faces.push(face);
            }
        }
        Ok(hits)
    }
}
