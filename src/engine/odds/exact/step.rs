//! One casualty step, passed through the table of chances a row at a time.
//!
//! The attacker's dice in a row are those of the next row and a few more. So chance that is bound for a later row is
//! put by before any of them are rolled, and then all that is put by meets only those few as each row is left. Each
//! state then costs two short lists, and not their product.

use std::ops::Range;

use super::WingState;
use super::kills::{Kills, Toll, frailties};
use crate::engine::odds::clash::Handful;

const NOBODY: Kills = Kills { fewest: 0, chances: &[1.0] };

pub struct ExactStep {
    /// What it does to the attacker and to the defender. `None` if nobody has dice in it.
    tolls: Option<[Toll; 2]>,
    /// The attacker's, by his losses.
    handfuls: Vec<Handful>,
    /// By the defender's losses.
    frailty: Vec<f64>,
    owed: Owed,
}

/// Chance that is bound for later rows, and has yet to meet the dice of the row that is being worked on.
struct Owed {
    /// Column by column.
    cells: Vec<f64>,
    rows: usize,
    /// All outside these is nil.
    columns: Range<usize>,
    end_row: usize,
    floor: f64,
}

/// A state as the step finds it.
pub struct Exchange<'s> {
    lost: [usize; 2],
    kills: [Kills<'s>; 2],
    /// What earlier rows left in this cell, before the attacker's dice.
    due: f64,
    owed: &'s mut Owed,
}

impl ExactStep {
    /// `nth` is 0 for the fire, and 1 for the assault.
    pub fn new([attacker, defender]: &[Vec<WingState>; 2], nth: usize, floor: f64) -> Self {
        let saves = |wing: &[WingState]| wing.iter().map(|state| state.save).collect::<Vec<_>>();
        let toll =
            |own: &[WingState], enemy: &[WingState]| Toll::new(saves(own), enemy.iter().map(|state| state.dice[nth]));
        let is_fought = attacker.iter().chain(defender).any(|state| state.dice[nth] != Handful::default());
        let rows = attacker.len() + 1;
        let columns = defender.len() + 1;
        Self {
            tolls: is_fought.then(|| [toll(attacker, defender), toll(defender, attacker)]),
            handfuls: attacker.iter().map(|state| state.dice[nth]).chain([Handful::default()]).collect(),
            frailty: frailties(&saves(defender)),
            owed: Owed { cells: vec![0.0; rows * columns], rows, columns: 0..0, end_row: 0, floor },
        }
    }

    /// Whether enough is bound for the cell to be worth an [`Exchange`].
    #[inline]
    pub fn owes(&self, [row, column]: [usize; 2]) -> bool {
        self.owed.columns.contains(&column) && self.owed.cells[column * self.owed.rows + row] >= self.owed.floor
    }

    #[inline]
    pub fn at(&mut self, lost @ [row, column]: [usize; 2]) -> Exchange<'_> {
        let both_stand = row + 1 < self.handfuls.len() && column + 1 < self.frailty.len();
        let due = if self.owes(lost) { self.owed.cells[column * self.owed.rows + row] } else { 0.0 };
        let kills = match &mut self.tolls {
            Some([attacker, defender]) if both_stand => [attacker.kills(row, column), defender.kills(column, row)],
            _ => [NOBODY; 2],
        };
        Exchange { lost, kills, due, owed: &mut self.owed }
    }

    /// Rolls the dice that this row has and the next has not.
    pub fn leave(&mut self, row: usize) {
        let (Some([attacker, _]), Some(next)) = (&mut self.tolls, self.handfuls.get(row + 1)) else {
            self.owed.clear();
            return;
        };
        attacker.forget(row);
        let handful = self.handfuls[row];
        for faces in 1..7 {
            for _ in next[faces]..handful[faces] {
                self.owed.roll(row + 1, faces as f64, &self.frailty);
            }
        }
    }
}

impl Owed {
    fn column(&mut self, column: usize, rows: &Range<usize>) -> &mut [f64] {
        &mut self.cells[column * self.rows..][rows.clone()]
    }

    fn clear(&mut self) {
        if self.end_row > 0 {
            self.cells.fill(0.0);
        }
        self.columns = 0..0;
        self.end_row = 0;
    }

    /// What leaves one column is exactly what joins the next, so rounding does not leak chance over many dice.
    fn roll(&mut self, first_row: usize, faces: f64, frailty: &[f64]) {
        let rows = first_row..self.end_row.max(first_row);
        let floor = self.floor;
        // The chance that is left behind dwindles for ever, and tiny numbers are slow.
        while !self.columns.is_empty() && self.column(self.columns.start, &rows).iter().all(|chance| *chance < floor) {
            self.column(self.columns.start, &rows).fill(0.0);
            self.columns.start += 1;
        }
        if self.columns.is_empty() {
            return;
        }
        let mut moved = vec![0.0; rows.len()];
        self.columns.end = frailty.len().min(self.columns.end + 1);
        for column in self.columns.clone() {
            let share = faces * frailty[column];
            for (chance, moved) in self.column(column, &rows).iter_mut().zip(&mut moved) {
                let leaves = *chance * share;
                *chance = *chance - leaves + *moved;
                *moved = leaves;
            }
        }
    }
}

impl Exchange<'_> {
    /// What comes to rest in this very cell from earlier rows.
    #[inline]
    pub fn arrives(&self) -> f64 {
        self.due * self.kills[1].none()
    }

    #[inline]
    pub fn none_fall(&self) -> f64 {
        self.kills[0].none() * self.kills[1].none()
    }

    /// Fights the step with this chance. What stays in the row goes there at once, with what was due.
    #[inline]
    pub fn spread(self, chance: f64, cells: &mut [f64]) {
        // The attacker's losses lead down the table, and the defender's across it.
        let Self { lost: [row, column], kills: [down, across], due, owed } = self;
        let staying = due + chance * down.none();
        if staying >= owed.floor {
            add_shares(&mut cells[across.after(column)], staying, across.chances);
        }
        let down = down.some().above(owed.floor / chance);
        if !down.chances.is_empty() {
            let rows = down.after(row);
            let Range { start, end } = owed.columns.clone();
            add_shares(owed.column(column, &rows), chance, down.chances);
            owed.columns = if start < end { start.min(column)..end.max(column + 1) } else { column..column + 1 };
            owed.end_row = owed.end_row.max(rows.end);
        }
    }
}

#[inline]
fn add_shares(cells: &mut [f64], chance: f64, shares: &[f64]) {
    for (cell, share) in cells.iter_mut().zip(shares) {
        *cell += chance * share;
    }
}
