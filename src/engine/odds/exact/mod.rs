//! The exact odds of a Francesia combat.
//!
//! Hits fall in a fixed order, so the state of a combat is two numbers: how many each side has taken. Given that, the
//! two sides' next losses are independent, and an [`ExactStep`] of casualties passes the state's chance on to later
//! ones. The dice counts, scores and saves all come from the rules.

mod chances;
mod kills;
mod step;

use chances::LossChances;
use step::ExactStep;

use super::clash::Handful;
use super::{CombatOdds, Rounds, SingleCombat, Spread};
use crate::engine::rules::Combat;
use crate::engine::rules::combat::viktory::CombatRole;

impl SingleCombat<'_> {
    /// `None` under any combat system but Francesia's.
    pub fn exact(&self, rounds: Rounds) -> Option<CombatOdds> {
        if self.game.settings().combat != Combat::Viktory {
            return None;
        }
        let wings = [CombatRole::Attacker, CombatRole::Defender].map(|role| self.dwindling(role));
        let chances = LossChances::new(wings.each_ref().map(Vec::len));
        let solver = Solver {
            steps: [0, 1].map(|nth| ExactStep::new(&wings, nth, chances.floor)),
            attacks: wings[0].iter().take_while(|state| state.goes_on).count(),
            chances,
        };
        let end = match rounds {
            Rounds::AtMost(rounds) => solver.for_rounds(rounds),
            Rounds::ToTheEnd => solver.until_the_end(),
        };
        let odds = end.odds();
        Some(CombatOdds { losses: [0, 1].map(|role| in_units(&odds.losses[role], &wings[role])), ..odds })
    }

    /// The wing after each number of unsaved hits short of all.
    fn dwindling(&self, role: CombatRole) -> Vec<WingState> {
        let engagement = self.engagement();
        let mut wing = *self.wing(role);
        let mut states = Vec::new();
        let units: Vec<_> = self.position().troops_in(self.squares[role as usize]).collect();
        for (lost, unit) in units.iter().enumerate() {
            let save = engagement.save(&self.game, role, unit).sixths();
            let goes_on = self.goes_on_with(&wing);
            for _ in 0..unit.hits_left() {
                states.push(WingState { lost, save, goes_on, dice: Default::default() });
            }
            wing = wing.without(unit.arm);
        }

        // A state rolls the dice of its front unit and of all behind it, so they are added up from the back.
        let mut dice = Default::default();
        let states_by_unit = states.chunk_by_mut(|a, b| a.lost == b.lost);
        for (states, unit) in states_by_unit.rev().zip(units.iter().rev()) {
            self.add_dice(&engagement, role, unit, &mut dice);
            for state in states {
                state.dice = dice;
            }
        }
        states
    }
}

/// A wing that has taken some hits.
struct WingState {
    /// In units.
    lost: usize,
    /// The faces that save the next unit to be hit.
    save: u8,
    /// What it rolls before the first casualties, and before the second.
    dice: [Handful; 2],
    /// Whether, as the attacker, it can attack again.
    goes_on: bool,
}

/// The chances of each number of hits taken, as those of each number of units removed.
fn in_units(hits: &Spread, states: &[WingState]) -> Spread {
    let all = states.last().map_or(0, |last| last.lost + 1);
    let mut units = vec![0.0_f64; all + 1];
    for (chance, lost) in hits.0.iter().zip(states.iter().map(|state| state.lost).chain([all])) {
        units[lost] = (units[lost] + chance).min(1.0);
    }
    Spread(units)
}

struct Solver {
    /// The fire and the assault.
    steps: [ExactStep; 2],
    /// With this many hits taken, the attacker has nothing left to attack with.
    attacks: usize,
    chances: LossChances,
}

impl Solver {
    fn for_rounds(mut self, rounds: u16) -> LossChances {
        let floor = self.chances.floor;
        let mut before = vec![0.0; self.chances.troops[1] + 1];
        for _ in 0..rounds {
            let mut changed = false;
            for step in &mut self.steps {
                for (row, cells) in self.chances.rows() {
                    // The row's chances are lifted out and spread anew, unless the combat is over there.
                    if row < self.attacks {
                        cells.swap_with_slice(&mut before);
                    }
                    for (column, chance) in before.iter_mut().map(std::mem::take).enumerate() {
                        if chance >= floor || step.owes([row, column]) {
                            let exchange = step.at([row, column]);
                            changed |= chance >= floor && exchange.none_fall() < 1.0;
                            exchange.spread(chance, cells);
                        }
                    }
                    step.leave(row);
                }
            }
            if !changed {
                break;
            }
        }
        self.chances
    }

    /// Each state is visited once, after all that lead to it. Rounds that change nothing are a geometric series.
    fn until_the_end(self) -> LossChances {
        let Self { steps: [mut fire, mut assault], attacks, mut chances } = self;
        let floor = chances.floor;
        let mut before_assault = vec![0.0; chances.troops[1] + 1];
        for (row, before_fire) in chances.rows() {
            for column in 0..before_fire.len() {
                let lost = [row, column];
                let is_negligible =
                    before_fire[column] + before_assault[column] < floor && !fire.owes(lost) && !assault.owes(lost);
                if is_negligible {
                    continue;
                }

                let shot = fire.at(lost);
                let slain = assault.at(lost);
                let at_fire = before_fire[column] + slain.arrives();
                let at_assault = before_assault[column] + shot.arrives();
                let quiet_round = shot.none_fall() * slain.none_fall();
                let goes_on = row < attacks && quiet_round < 1.0;
                // How often each step is expected to be fought from this state.
                let mut firings = 0.0;
                let mut assaults = 0.0;
                if goes_on {
                    firings = (at_fire + at_assault * slain.none_fall()) / (1.0 - quiet_round);
                    assaults = at_assault + firings * shot.none_fall();
                }

                shot.spread(firings, &mut before_assault);
                slain.spread(assaults, before_fire);
                if goes_on {
                    before_fire[column] = 0.0;
                    before_assault[column] = 0.0;
                }
            }
            for (chance, more) in before_fire.iter_mut().zip(&mut before_assault) {
                *chance += *more;
                *more = 0.0;
            }
            fire.leave(row);
            assault.leave(row);
        }
        chances
    }
}
