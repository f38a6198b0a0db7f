//! Line of sight: whether a shot from the centre of one square reaches the centre of another.

use std::cmp::Ordering;

use super::Game;
use crate::engine::battle::{LandForm, Square, Terrain, UnitId};

impl Game<'_> {
    /// `shooter` is the front unit of the wing that shoots. It may be weighing a square that it has yet to reach,
    /// and is not in its own way.
    #[inline(always)]
    pub fn sees(&self, shooter: Option<UnitId>, from: Square, target: Square) -> bool {
        !self.settings().line_of_sight || self.distance(from, target) <= 1 || self.is_clear(shooter, from, target)
    }

    /// Follows the line from square to square.
    #[inline(never)]
    fn is_clear(&self, shooter: Option<UnitId>, from: Square, target: Square) -> bool {
        let position = &self.position;
        let overlooks_troops = position.ground(from).has(Terrain::Hill);
        let blocks = |square: Square| {
            let wing = position.wing(square);
            position.going(square).is(LandForm::BLOCKS_SIGHT)
                || (!overlooks_troops && wing.troops() > 0 && wing.front() != shooter)
        };

        let across = u16::from(from.column.abs_diff(target.column));
        let down = u16::from(from.row.abs_diff(target.row));
        let mut at = from;
        // How far along the line it next leaves its column and its row, on a common scale.
        let mut leaves_column = down;
        let mut leaves_row = across;
        loop {
            let column = step_towards(at.column, target.column);
            let row = step_towards(at.row, target.row);
            let in_next_column = Square::new(column, at.row);
            let in_next_row = Square::new(at.column, row);
            match leaves_column.cmp(&leaves_row) {
                Ordering::Less => {
                    at = in_next_column;
                    leaves_column += 2 * down;
                }
                Ordering::Greater => {
                    at = in_next_row;
                    leaves_row += 2 * across;
                }
                // The line goes through a corner, which is shut only if the squares on both sides of it are.
                Ordering::Equal => {
                    if blocks(in_next_column) && blocks(in_next_row) {
                        return false;
                    }
                    at = Square::new(column, row);
                    leaves_column += 2 * down;
                    leaves_row += 2 * across;
                }
            }
            if at == target {
                return true;
            }
            if blocks(at) {
                return false;
            }
        }
    }
}

#[inline]
fn step_towards(at: u8, goal: u8) -> u8 {
    if at < goal { at + 1 } else { at.wrapping_sub(1) }
}
