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

    #[inline(never)]
    fn is_clear(&self, shooter: Option<UnitId>, from: Square, target: Square) -> bool {
        let position = &self.position;
        let overlooks = position.ground(from).has(Terrain::Hill);
        let blocks = |square: Square| {
            let wing = position.wing(square);
            position.going(square).is(LandForm::BLOCKS_SIGHT)
                || !overlooks && wing.troops() > 0 && wing.front() != shooter
        };
        let towards = |at: u8, goal: u8| if at < goal { at + 1 } else { at.wrapping_sub(1) };
        let [across, down] = [from.column.abs_diff(target.column), from.row.abs_diff(target.row)].map(u16::from);
        // How far along the line it next leaves its column and its row, on a common scale.
        let mut at = from;
        let mut leaves_column = down;
        let mut leaves_row = across;
        loop {
            let column = towards(at.column, target.column);
            let row = towards(at.row, target.row);
            let beside = Square::new(column, at.row);
            let beyond = Square::new(at.column, row);
            (at, leaves_column, leaves_row) = match leaves_column.cmp(&leaves_row) {
                Ordering::Less => (beside, leaves_column + 2 * down, leaves_row),
                Ordering::Greater => (beyond, leaves_column, leaves_row + 2 * across),
                Ordering::Equal if blocks(beside) && blocks(beyond) => return false,
                Ordering::Equal => (Square::new(column, row), leaves_column + 2 * down, leaves_row + 2 * across),
            };
            if at == target || blocks(at) {
                return at == target;
            }
        }
    }
}
