//! How many units one wing loses in one casualty step, for every state of it and of its enemy. A unit that takes
//! several hits counts here as that many.
//!
//! A die hits, and then the front unit fails its save or does not. The order of the dice makes no difference, so the
//! chances for a stronger enemy come from those for a weaker one by rolling only the dice that it has in addition.

use std::ops::Range;

use crate::engine::odds::clash::Handful;

/// Chances below this are cut from the ends of a list, long before they could become slow subnormal numbers.
const VANISHING: f64 = 1e-18;
/// A wing whose saves differ needs a table for each of its states, so it keeps only this many rows of each.
const ROWS_KEPT: usize = 48;

/// The chance of each number of kills, from the `fewest` that is worth counting.
#[derive(Clone, Copy, Debug)]
pub struct Kills<'t> {
    pub fewest: usize,
    pub chances: &'t [f64],
}

impl Kills<'_> {
    /// The chance of no kill.
    #[inline]
    pub fn none(self) -> f64 {
        match self.chances.first() {
            Some(&chance) if self.fewest == 0 => chance,
            _ => 0.0,
        }
    }

    /// Without the chance of none.
    #[inline]
    pub fn some(self) -> Self {
        match self.chances {
            [_, rest @ ..] if self.fewest == 0 => Self { fewest: 1, chances: rest },
            _ => self,
        }
    }

    /// Without the ends that are less likely than this.
    #[inline]
    pub fn above(self, floor: f64) -> Self {
        let kept = above(self.chances, floor);
        Self { fewest: self.fewest + kept.start, chances: &self.chances[kept] }
    }

    /// The losses that these kills lead to from so many.
    #[inline]
    pub fn after(self, lost: usize) -> Range<usize> {
        lost + self.fewest..lost + self.fewest + self.chances.len()
    }

    fn most(self) -> usize {
        self.fewest + self.chances.len().saturating_sub(1)
    }
}

/// From the first chance that reaches the floor to the last.
#[inline]
fn above(chances: &[f64], floor: f64) -> Range<usize> {
    let end = chances.iter().rposition(|chance| *chance >= floor).map_or(0, |last| last + 1);
    chances[..end].iter().position(|chance| *chance >= floor).unwrap_or(0)..end
}

/// The kills that one wing suffers in one step, worked out as they are first asked for.
pub struct Toll {
    /// By units lost: the faces that save the next unit, and how many units from it on have that same save.
    saves: Vec<u8>,
    alike: Vec<usize>,
    /// The different handfuls that the enemy may roll, weakest first, and which it rolls by its units lost.
    handfuls: Vec<Handful>,
    handful_after: Vec<usize>,
    /// By save: the kills among units that all have it. These serve most states.
    even: [KillTable; 7],
    /// By units lost: the kills that may reach units with another save.
    uneven: Vec<KillTable>,
    /// Room for a list of kills that has been cut at the wing's last unit.
    capped: Vec<f64>,
}

impl Toll {
    /// Both lists go by units lost. As the enemy dwindles it rolls fewer dice, for the same scores.
    pub fn new(saves: Vec<u8>, enemy: impl DoubleEndedIterator<Item = Handful>) -> Self {
        let mut handfuls = Vec::new();
        let mut handful_after = Vec::new();
        for handful in enemy.rev() {
            if handfuls.last() != Some(&handful) {
                handfuls.push(handful);
            }
            handful_after.push(handfuls.len() - 1);
        }
        handful_after.reverse();
        let alike = saves.chunk_by(u8::eq).flat_map(|run| (1..=run.len()).rev()).collect();
        let uneven = vec![KillTable::default(); saves.len()];
        Self { saves, alike, handfuls, handful_after, even: Default::default(), uneven, capped: Vec::new() }
    }

    #[inline]
    pub fn kills(&mut self, lost: usize, enemy_lost: usize) -> Kills<'_> {
        let handful = self.handful_after[enemy_lost];
        let save = self.saves[lost];
        let left = self.saves.len() - lost;
        let even = &mut self.even[usize::from(save)];
        if !even.has(handful) {
            *even = KillTable::new(&vec![save; self.saves.len()], &self.handfuls, 0);
        }
        let kills = even.row(handful);
        if kills.most() < self.alike[lost] {
            return kills;
        }

        if self.alike[lost] == left {
            // Hits beyond the last unit are wasted.
            let (short, all) = kills.chances.split_at(left.saturating_sub(kills.fewest));
            self.capped.clear();
            self.capped.extend_from_slice(short);
            self.capped.push(all.iter().sum());
            return Kills { fewest: kills.fewest.min(left), chances: &self.capped };
        }

        let uneven = &mut self.uneven[lost];
        if !uneven.has(handful) {
            // Counted from the strongest, which is where a combat starts.
            let end = self.handfuls.len() - (self.handfuls.len() - 1 - handful) / ROWS_KEPT * ROWS_KEPT;
            *uneven = KillTable::new(&self.saves[lost..], &self.handfuls[..end], end.saturating_sub(ROWS_KEPT));
        }
        uneven.row(handful)
    }

    /// Frees what was kept for a state of the wing that will not be asked about for a while.
    pub fn forget(&mut self, lost: usize) {
        self.uneven[lost] = KillTable::default();
    }
}

/// The kills among one line of units, for each handful from the `first`.
#[derive(Clone, Debug, Default)]
struct KillTable {
    first: usize,
    /// The fewest kills, and where their chances are.
    rows: Vec<(usize, Range<usize>)>,
    chances: Vec<f64>,
}

impl KillTable {
    fn new(saves: &[u8], handfuls: &[Handful], first: usize) -> Self {
        let mut table = Self { first, ..Self::default() };
        let mut units = UnitsUnderFire::new(saves);
        let mut rolled = Handful::default();
        for (index, handful) in handfuls.iter().enumerate() {
            for faces in 1..7 {
                for _ in rolled[faces]..handful[faces] {
                    units.roll(faces as u8);
                }
            }
            rolled = *handful;
            if index >= first {
                let start = table.chances.len();
                table.chances.extend_from_slice(&units.chances[units.live.clone()]);
                table.rows.push((units.live.start, start..table.chances.len()));
            }
        }
        table
    }

    #[inline]
    fn has(&self, handful: usize) -> bool {
        (self.first..self.first + self.rows.len()).contains(&handful)
    }

    #[inline]
    fn row(&self, handful: usize) -> Kills<'_> {
        let (fewest, place) = &self.rows[handful - self.first];
        Kills { fewest: *fewest, chances: &self.chances[place.clone()] }
    }
}

/// For each number fallen, the chance that a hit stands, over six. With all fallen it is nil.
pub fn frailties(saves: &[u8]) -> Vec<f64> {
    saves.iter().map(|save| f64::from(6 - save) / 36.0).chain([0.0]).collect()
}

/// Units under fire, one die at a time. Each list goes by the number that have fallen.
struct UnitsUnderFire {
    frailty: Vec<f64>,
    chances: Vec<f64>,
    /// What the last die moved up to each number from the one before.
    moved: Vec<f64>,
    /// The numbers whose chances have not vanished.
    live: Range<usize>,
}

impl UnitsUnderFire {
    fn new(saves: &[u8]) -> Self {
        let frailty = frailties(saves);
        let mut chances = vec![0.0; frailty.len()];
        chances[0] = 1.0;
        Self { moved: vec![0.0; frailty.len() + 1], frailty, chances, live: 0..1 }
    }

    /// What leaves one number is exactly what joins the next, so rounding does not leak chance over many dice.
    fn roll(&mut self, hitting_faces: u8) {
        let faces = f64::from(hitting_faces);
        let live = self.live.start..self.chances.len().min(self.live.end + 1);
        let chances = &mut self.chances[live.clone()];
        let moved = &mut self.moved[live.start..=live.end];
        moved[0] = 0.0;
        for ((moved, chance), frailty) in moved[1..].iter_mut().zip(&*chances).zip(&self.frailty[live.clone()]) {
            *moved = chance * (faces * frailty);
        }
        for ((chance, joins), leaves) in chances.iter_mut().zip(&*moved).zip(&moved[1..]) {
            *chance = *chance - leaves + joins;
        }
        let kept = above(chances, VANISHING);
        chances[kept.end..].fill(0.0);
        self.live = live.start + kept.start..live.start + kept.end;
    }
}
