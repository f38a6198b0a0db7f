//! One combat under any system, fought many times with every die rolled through the rules.

use super::clash::{Handful, is_offered};
use super::sampling::Tally;
use super::{CombatOdds, CombatWinner, Histogram, Rounds, Sampling, Share, SingleCombat};
use crate::engine::battle::{PerSide, Position, UnitId};
use crate::engine::commander::Commander;
use crate::engine::history::DecisionPoint;
use crate::engine::rules::combat::viktory::{CombatRole, Engagement};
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
    winners: [u64; CombatWinner::ALL.len()],
    losses: [Histogram; 2],
    troops: [u16; 2],
    gave_ground: [u64; 2],
    /// Strength points or combat rating lost. Empty under Francesia, whose units have neither.
    pub damage: [Histogram; 2],
}

impl CombatTally {
    pub fn ended_in(&self, winner: CombatWinner) -> Share {
        Share { count: self.winners[winner as usize], runs: self.runs }
    }

    /// The combats that the attacker's unit, and the defender's, left by falling back.
    pub fn gave_ground(&self) -> [Share; 2] {
        self.gave_ground.map(|count| Share { count, runs: self.runs })
    }

    pub fn odds(&self) -> CombatOdds {
        CombatOdds {
            winners: std::array::from_fn(|index| self.ended_in(CombatWinner::ALL[index]).chance()),
            losses: [0, 1].map(|role| self.losses[role].spread(self.troops[role].into())),
        }
    }
}

impl Tally for CombatTally {
    fn merge(&mut self, other: Self) {
        self.runs += other.runs;
        self.troops = other.troops;
        for (count, more) in self.winners.iter_mut().zip(other.winners) {
            *count += more;
        }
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
            let mut repeated = RepeatedCombat { combat: self, game: self.game.clone(), dice, commanders, moment };
            let mut tally = CombatTally { troops: self.troops(self.position()), ..CombatTally::default() };
            for _ in runs {
                repeated.fight(rounds);
                self.count(repeated.game.position(), &mut tally);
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
        let standing = [0, 1].map(|role| lost[role] < troops[role]);
        tally.winners[CombatWinner::of(standing) as usize] += 1;
        for (losses, lost) in tally.losses.iter_mut().zip(lost) {
            losses.add(lost.into());
        }

        let Some(units) = self.lone_units() else { return };
        for (role, unit) in units.into_iter().enumerate() {
            tally.damage[role].add(points(start, unit).saturating_sub(points(end, unit)).into());
            let moved = end.unit(unit).place.square().is_some_and(|square| square != self.squares[role]);
            tally.gave_ground[role] += u64::from(moved);
        }
    }

    /// Whether neither of two Francesia wings can remove a unit of the other.
    fn is_stalemate(&self, game: &Game) -> bool {
        let engagement = self.engagement();
        !self.can_remove_a_unit(game, &engagement, CombatRole::Attacker)
            && !self.can_remove_a_unit(game, &engagement, CombatRole::Defender)
    }

    /// Whether the wing has a die that can hit, and the enemy's front unit a save that can fail.
    fn can_remove_a_unit(&self, game: &Game, engagement: &Engagement, role: CombatRole) -> bool {
        let mut dice = [Handful::default(); 2];
        for unit in game.position().troops_in(self.squares[role as usize]) {
            self.add_dice(engagement, role, unit, &mut dice);
            let can_hit = dice.iter().any(|handful| handful[1..] != [0; 6]);
            if can_hit {
                let target = game.unit_at(self.squares[role.other() as usize]);
                return target.is_some_and(|target| engagement.save(game, role.other(), target).sixths() != 6);
            }
        }
        false
    }
}

fn points(position: &Position, unit: UnitId) -> u16 {
    position.unit(unit).health.left.total()
}

/// A game in which the combat is fought over and over.
struct RepeatedCombat<'c, 's> {
    combat: &'c SingleCombat<'s>,
    game: Game<'s>,
    dice: SeededDice,
    commanders: PerSide<Commander>,
    moment: DecisionPoint,
}

impl RepeatedCombat<'_, '_> {
    #[inline]
    fn fight(&mut self, rounds: Rounds) {
        let rounds = match rounds {
            Rounds::AtMost(rounds) => rounds.into(),
            Rounds::ToTheEnd => u32::MAX,
        };
        self.game.copy_from(&self.combat.game);
        match self.combat.lone_units() {
            None => self.fight_wings(rounds),
            Some(units) => self.fight_units(units, rounds),
        }
    }

    #[inline]
    fn fight_wings(&mut self, mut rounds: u32) {
        // A wing that only fires may lose the means to in any round.
        let stretch = if self.combat.assault { ROUNDS_AT_ONCE } else { 1 };
        loop {
            let combat = self.combat;
            let now = stretch.min(rounds);
            let Ok(()) = self.game.attack_repeatedly(combat.squares, combat.assault, now, &mut self.dice);
            rounds -= now;
            if rounds == 0 || self.is_over() || combat.is_stalemate(&self.game) {
                break;
            }
        }
    }

    fn fight_units(&mut self, units: [UnitId; 2], rounds: u32) {
        let strength = |game: &Game| units.map(|unit| points(game.position(), unit));
        let mut quiet = 0;
        for _ in 0..rounds {
            let Self { combat, game, dice, commanders, moment } = self;
            let before = strength(game);
            let Ok(()) = game.engage(combat.squares[0], combat.attack(), dice, &mut NoEvents, |game, decision| {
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
        let Self { combat, game, .. } = self;
        combat.troops(game.position()).contains(&0)
            || (!combat.assault && !is_offered(game, combat.squares[0], combat.attack()))
    }
}
