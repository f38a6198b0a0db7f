//! The exact odds of a Francesia combat.
//!
//! Hits fall in a fixed order, so the state of a combat is two numbers: how many each side has taken. Given that, the
//! two sides' next losses are independent. A casualty step therefore spreads a state's chance over a rectangle of
//! later states, as the outer product of two short lists. The dice counts, scores and saves all come from the rules.

mod batch;
mod chances;
mod kills;

use chances::Chances;
use kills::{Kills, Toll};

use super::clash::Handful;
use super::{Clash, CombatOdds, Rounds, Spread};
use crate::engine::rules::Combat;
use crate::engine::rules::combat::viktory::Role;

impl Clash<'_> {
    /// `None` under any combat system but Francesia's.
    pub fn exact(&self, rounds: Rounds) -> Option<CombatOdds> {
        if self.game.settings().combat != Combat::Viktory {
            return None;
        }
        let wings @ [attacker, defender] = &[Role::Attacker, Role::Defender].map(|role| self.dwindling(role));
        let tolls = |step: usize| {
            [(attacker, defender), (defender, attacker)].map(|(own, enemy)| {
                Toll::new(own.iter().map(|state| state.save).collect(), enemy.iter().map(|state| state.dice[step]))
            })
        };
        let solver = Solver {
            steps: [tolls(0), tolls(1)],
            attacks: attacker.iter().take_while(|state| state.goes_on).count(),
            chances: Chances::new([attacker.len(), defender.len()]),
        };
        let end = match rounds {
            Rounds::AtMost(rounds) => solver.for_rounds(rounds),
            Rounds::ToTheEnd => solver.until_the_end(),
        };
        let odds = end.odds();
        Some(CombatOdds { losses: [0, 1].map(|role| in_units(&odds.losses[role], &wings[role])), ..odds })
    }

    /// The wing after each number of unsaved hits short of all.
    fn dwindling(&self, role: Role) -> Vec<State> {
        let (engagement, mut wing, mut states) = (self.engagement(), *self.wing(role), Vec::new());
        let units: Vec<_> = self.position().troops_in(self.squares[role as usize]).collect();
        for (lost, unit) in units.iter().enumerate() {
            let (save, goes_on) = (engagement.save(&self.game, role, unit).sixths(), self.goes_on_with(&wing));
            states.extend((0..unit.hits_left()).map(|_| State { lost, save, goes_on, dice: Default::default() }));
            wing = wing.without(unit.arm);
        }
        let mut dice = Default::default();
        for (states, unit) in states.chunk_by_mut(|a, b| a.lost == b.lost).rev().zip(units.iter().rev()) {
            self.add_dice(&engagement, role, unit, &mut dice);
            states.iter_mut().for_each(|state| state.dice = dice);
        }
        states
    }
}

/// A wing that has taken some hits.
struct State {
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
fn in_units(hits: &Spread, states: &[State]) -> Spread {
    let all = states.last().map_or(0, |last| last.lost + 1);
    let mut units = vec![0.0_f64; all + 1];
    for (chance, lost) in hits.0.iter().zip(states.iter().map(|state| state.lost).chain([all])) {
        units[lost] = (units[lost] + chance).min(1.0);
    }
    Spread(units)
}

struct Solver {
    /// The fire and the assault: what each does to the attacker and to the defender.
    steps: [[Toll; 2]; 2],
    /// With this many hits taken, the attacker has nothing left to attack with.
    attacks: usize,
    chances: Chances,
}

impl Solver {
    /// Chance only moves to states of more losses, so working from those backwards needs no second table.
    fn for_rounds(mut self, rounds: u16) -> Chances {
        let chances = &mut self.chances;
        *chances.at([0, 0]) = 1.0;
        for _ in 0..rounds {
            let mut changed = false;
            for tolls in &mut self.steps {
                for attacker in (0..self.attacks).rev() {
                    for lost in (0..chances.troops[1]).rev().map(|defender| [attacker, defender]) {
                        let chance = std::mem::take(chances.at(lost));
                        if chance >= chances.floor {
                            let kills = kills(tolls, lost);
                            changed |= none_fall(kills) < 1.0;
                            chances.spread(lost, chance, kills);
                        }
                    }
                    chances.settle();
                    tolls[0].forget(attacker);
                }
            }
            if !changed {
                break;
            }
        }
        self.chances
    }

    /// Each state is visited once, after all that lead to it. Rounds that change nothing are a geometric series.
    fn until_the_end(self) -> Chances {
        let Self { steps: [mut fire, mut assault], attacks, chances: mut before_fire } = self;
        let mut before_assault = Chances::new(before_fire.troops);
        *before_fire.at([0, 0]) = 1.0;
        for attacker in 0..attacks {
            for lost in (0..before_fire.troops[1]).map(|defender| [attacker, defender]) {
                let (at_fire, at_assault) = (*before_fire.at(lost), *before_assault.at(lost));
                if at_fire + at_assault >= before_fire.floor {
                    let (shot, slain) = (kills(&mut fire, lost), kills(&mut assault, lost));
                    let quiet_round = none_fall(shot) * none_fall(slain);
                    if quiet_round >= 1.0 {
                        continue;
                    }
                    let firings = (at_fire + at_assault * none_fall(slain)) / (1.0 - quiet_round);
                    before_assault.spread(lost, firings, shot);
                    before_fire.spread(lost, at_assault + firings * none_fall(shot), slain);
                }
                (*before_fire.at(lost), *before_assault.at(lost)) = (0.0, 0.0);
            }
            before_fire.settle();
            before_assault.settle();
            fire[0].forget(attacker);
            assault[0].forget(attacker);
        }
        before_fire.add(&before_assault);
        before_fire
    }
}

fn kills([attacker, defender]: &mut [Toll; 2], lost: [usize; 2]) -> [Kills<'_>; 2] {
    [attacker.kills(lost[0], lost[1]), defender.kills(lost[1], lost[0])]
}

fn none_fall([attacker, defender]: [Kills; 2]) -> f64 {
    attacker.none() * defender.none()
}
