//! One combat under any system, fought many times with every die rolled through the rules.

use super::clash::is_offered;
use super::sampling::Tally;
use super::{CombatOdds, CombatWinner, Histogram, Rounds, Sampling, Share, SingleCombat};
use crate::engine::battle::{PerSide, Position, UnitId};
use crate::engine::commander::Commander;
use crate::engine::history::DecisionPoint;
use crate::engine::rules::combat::viktory::CombatRole;
use crate::engine::rules::{Combat, Game, NoEvents, SeededDice};
use crate::words::Worded;

/// A Francesia assault is checked for a stalemate after each stretch of this many rounds.
const ROUNDS_AT_ONCE: u32 = 16;
/// A Civil War round that can change anything does so at least one time in six, so after this many it cannot.
const HOPELESSLY_QUIET: u32 = 200;

/// How the sampled combats went. Pairs are the attacker's, then the defender's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CombatTally {
    pub runs: u64,
    verdicts: [u64; CombatWinner::ALL.len()],
    losses: [Histogram; 2],
    troops: [u16; 2],
    gave_ground: [u64; 2],
    /// Strength points or combat rating lost. Empty under Francesia, whose units have neither.
    pub damage: [Histogram; 2],
}

impl CombatTally {
    pub fn ended_in(&self, verdict: CombatWinner) -> Share {
        Share { count: self.verdicts[verdict as usize], runs: self.runs }
    }

    /// The combats that the attacker's unit, and the defender's, left by falling back.
    pub fn gave_ground(&self) -> [Share; 2] {
        self.gave_ground.map(|count| Share { count, runs: self.runs })
    }

    pub fn odds(&self) -> CombatOdds {
        CombatOdds {
            verdicts: std::array::from_fn(|index| self.ended_in(CombatWinner::ALL[index]).chance()),
            losses: [0, 1].map(|role| self.losses[role].spread(self.troops[role].into())),
        }
    }
}

impl Tally for CombatTally {
    fn merge(&mut self, other: Self) {
        (self.runs, self.troops) = (self.runs + other.runs, other.troops);
        self.verdicts.iter_mut().zip(other.verdicts).for_each(|(count, more)| *count += more);
        for role in [0, 1] {
            self.losses[role].merge(&other.losses[role]);
            self.damage[role].merge(&other.damage[role]);
            self.gave_ground[role] += other.gave_ground[role];
        }
    }
}

impl SingleCombat<'_> {
    /// The combat ends early when a unit gives ground, which is for its commander to choose. The expert plans whole
    /// turns, so here `attack` stands in for it.
    pub fn sample(&self, rounds: Rounds, commanders: PerSide<Commander>, sampling: Sampling) -> CombatTally {
        let commanders = PerSide(commanders.0.map(|it| if it == Commander::Expert { Commander::Attack } else { it }));
        sampling.gather(|runs| {
            // The stretches of runs are the same however they are shared out, so each can be one stream of dice.
            let seed = sampling.seed_of(runs.start);
            let dice = SeededDice::new(seed);
            let moment = DecisionPoint { seed, turn: 1, decision: 0 };
            let mut bout = Bout { clash: self, game: self.game.clone(), dice, commanders, moment };
            let mut tally = CombatTally { troops: self.troops(self.position()), ..CombatTally::default() };
            for _ in runs {
                bout.fight(rounds);
                self.count(bout.game.position(), &mut tally);
            }
            tally
        })
    }

    #[inline]
    fn troops(&self, position: &Position) -> [u16; 2] {
        self.squares.map(|square| position.wing(square).troops())
    }

    /// The one unit that each side has under the Civil War systems.
    #[inline]
    fn lone_units(&self) -> Option<[UnitId; 2]> {
        if self.game.settings().combat == Combat::Viktory {
            return None;
        }
        Some([self.wing(CombatRole::Attacker).front()?, self.wing(CombatRole::Defender).front()?])
    }

    #[inline]
    fn count(&self, end: &Position, tally: &mut CombatTally) {
        let start = self.position();
        let troops = self.troops(self.position());
        let lost = self.sides.map(|side| end.army(side).lost - start.army(side).lost);
        tally.runs += 1;
        tally.verdicts[CombatWinner::of([0, 1].map(|role| lost[role] < troops[role])) as usize] += 1;
        tally.losses.iter_mut().zip(lost).for_each(|(losses, lost)| losses.add(lost.into()));
        for (role, unit) in self.lone_units().into_iter().flatten().enumerate() {
            tally.damage[role].add(points(start, unit).saturating_sub(points(end, unit)).into());
            let moved = end.unit(unit).place.square().is_some_and(|square| square != self.squares[role]);
            tally.gave_ground[role] += u64::from(moved);
        }
    }

    /// Whether neither of two Francesia wings can remove a unit of the other.
    fn is_stalemate(&self, game: &Game) -> bool {
        let engagement = self.engagement();
        [CombatRole::Attacker, CombatRole::Defender].into_iter().all(|role| {
            let [own, enemy] = [role, role.other()].map(|role| self.squares[role as usize]);
            let mut dice = [[0; 7]; 2];
            let can_hit = |unit| {
                self.add_dice(&engagement, role, unit, &mut dice);
                dice.iter().any(|handful| handful[1..] != [0; 6])
            };
            !game.position().troops_in(own).any(can_hit)
                || game.unit_at(enemy).is_none_or(|it| engagement.save(game, role.other(), it).sixths() == 6)
        })
    }
}

fn points(position: &Position, unit: UnitId) -> u16 {
    position.unit(unit).health.left.total()
}

/// A game in which the combat is fought over and over.
struct Bout<'c, 's> {
    clash: &'c SingleCombat<'s>,
    game: Game<'s>,
    dice: SeededDice,
    commanders: PerSide<Commander>,
    moment: DecisionPoint,
}

impl Bout<'_, '_> {
    #[inline]
    fn fight(&mut self, rounds: Rounds) {
        let rounds = match rounds {
            Rounds::AtMost(rounds) => rounds.into(),
            Rounds::ToTheEnd => u32::MAX,
        };
        self.game.copy_from(&self.clash.game);
        match self.clash.lone_units() {
            None => self.fight_wings(rounds),
            Some(units) => self.fight_units(units, rounds),
        }
    }

    #[inline]
    fn fight_wings(&mut self, mut rounds: u32) {
        // A wing that only fires may lose the means to in any round.
        let stretch = if self.clash.assault { ROUNDS_AT_ONCE } else { 1 };
        loop {
            let clash = self.clash;
            let now = stretch.min(rounds);
            let Ok(()) = self.game.attack_repeatedly(clash.squares, clash.assault, now, &mut self.dice);
            rounds -= now;
            if rounds == 0 || self.is_over() || clash.is_stalemate(&self.game) {
                break;
            }
        }
    }

    fn fight_units(&mut self, units: [UnitId; 2], rounds: u32) {
        let strength = |game: &Game| units.map(|unit| points(game.position(), unit));
        let mut quiet = 0;
        for _ in 0..rounds {
            let Self { clash, game, dice, commanders, moment } = self;
            let before = strength(game);
            let Ok(()) = game.engage(clash.squares[0], clash.attack(), dice, &mut NoEvents, |game, decision| {
                moment.decision = moment.decision.wrapping_add(1);
                commanders[decision.side].decide(game, decision, *moment)
            });
            quiet = if strength(game) == before { quiet + 1 } else { 0 };
            if quiet == HOPELESSLY_QUIET || self.is_over() {
                break;
            }
        }
    }

    /// Whether a side has left its square, one way or another, or the attacker can fire no more.
    #[inline]
    fn is_over(&self) -> bool {
        let Self { clash, game, .. } = self;
        clash.troops(game.position()).contains(&0)
            || !clash.assault && !is_offered(game, clash.squares[0], clash.attack())
    }
}
