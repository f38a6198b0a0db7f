//! The exact odds of a Francesia combat.
//!
//! Units fall in a fixed order, so the state of a combat is two numbers: what each side has lost. Given the state, the
//! two sides' next losses are independent. A casualty step therefore spreads a state's chance over a rectangle of
//! later states, as the outer product of two short lists. The dice counts, scores and saves all come from the rules.

mod batch;
mod chances;
mod kills;

use chances::Chances;
use kills::{Kills, Toll};

use super::{Clash, CombatOdds, Rounds};
use crate::engine::battle::Wing;
use crate::engine::rules::Combat;
use crate::engine::rules::combat::viktory::{self, Role};

impl Clash<'_> {
    /// `None` under any combat system but Francesia's.
    pub fn exact(&self, rounds: Rounds) -> Option<CombatOdds> {
        if self.game.settings().combat != Combat::Viktory {
            return None;
        }
        let [attacker, defender] = [Role::Attacker, Role::Defender].map(|role| self.dwindling(role));
        let tolls = |step: usize| {
            [(&attacker, &defender, Role::Defender), (&defender, &attacker, Role::Attacker)].map(
                |(own, enemy, role)| {
                    let throws = enemy.iter().map(|(wing, _)| self.throws(role, wing)[step]);
                    Toll::new(own.iter().map(|(_, save)| *save).collect(), throws)
                },
            )
        };
        let solver = Solver {
            steps: [tolls(0), tolls(1)],
            attacks: attacker.iter().take_while(|(wing, _)| self.goes_on_with(wing)).count(),
            chances: Chances::new([attacker.len(), defender.len()]),
        };
        let end = match rounds {
            Rounds::AtMost(rounds) => solver.for_rounds(rounds),
            Rounds::ToTheEnd => solver.until_the_end(),
        };
        Some(end.odds())
    }

    /// The wing after each number of losses short of all, and the faces that save the next unit to be hit.
    fn dwindling(&self, role: Role) -> Vec<(Wing, u8)> {
        let (position, mut wing) = (self.position(), *self.wing(role));
        let members = position.members(self.squares[role as usize]).take(wing.troops().into());
        let stage = |unit| {
            let (arm, before) = (position.unit(unit).arm, wing);
            wing = wing.without(arm);
            (before, viktory::save(self.game.settings(), arm, before.has_general()).sixths())
        };
        members.map(stage).collect()
    }
}

struct Solver {
    /// The fire and the assault: what each does to the attacker and to the defender.
    steps: [[Toll; 2]; 2],
    /// With this many units lost, the attacker has nothing left to attack with.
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
