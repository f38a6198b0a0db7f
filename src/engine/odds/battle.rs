//! Whole battles, fought many times by the same rules, dice and commanders as a recorded one.

use super::sampling::Tally;
use super::{Histogram, Sampling, Share};
use crate::engine::battle::{Ending, Outcome, PerSide, Position, SideId};
use crate::engine::commander::{Commander, fight_turn};
use crate::engine::rules::{Game, NoEvents, Scenario};
use crate::words::Worded;

/// How the sampled battles went. Turns and losses count from the start of the battle, not from the position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BattleTally {
    pub runs: u64,
    /// For each ending: the first side's wins, the second's, and the draws.
    outcomes: [[u64; 3]; Ending::ALL.len()],
    /// The turn in which the battle ended.
    pub turns: Histogram,
    /// Units lost. Generals are not among them.
    pub losses: PerSide<Histogram>,
}

impl BattleTally {
    /// The battles that a side won, or with `None` the draws.
    pub fn won_by(&self, winner: Option<SideId>) -> Share {
        self.share(self.outcomes.iter().map(|winners| winners[column(winner)]).sum())
    }

    pub fn ended_by(&self, ending: Ending) -> Share {
        self.share(self.outcomes[ending as usize].iter().sum())
    }

    pub fn ended_in(&self, outcome: Outcome) -> Share {
        self.share(self.outcomes[outcome.ending as usize][column(outcome.winner)])
    }

    fn share(&self, count: u64) -> Share {
        Share { count, runs: self.runs }
    }

    fn add(&mut self, end: &Position, outcome: Outcome) {
        self.runs += 1;
        self.outcomes[outcome.ending as usize][column(outcome.winner)] += 1;
        self.turns.add(end.turn.into());
        for side in SideId::BOTH {
            self.losses[side].add(end.army(side).lost.into());
        }
    }
}

fn column(winner: Option<SideId>) -> usize {
    winner.map_or(2, |side| side as usize)
}

impl Tally for BattleTally {
    fn merge(&mut self, other: Self) {
        self.runs += other.runs;
        for (count, more) in self.outcomes.as_flattened_mut().iter_mut().zip(other.outcomes.as_flattened()) {
            *count += more;
        }
        self.turns.merge(&other.turns);
        for side in SideId::BOTH {
            self.losses[side].merge(&other.losses[side]);
        }
    }
}

/// Fights the battle to its end from this position, once for each run. A `player` side is played as `attack`, and
/// there are no orders.
pub fn sample_battles(
    scenario: &Scenario,
    position: &Position,
    commanders: PerSide<Commander>,
    sampling: Sampling,
) -> BattleTally {
    let mut opening = Game::new(scenario, position.clone());
    opening.review(&mut NoEvents);
    sampling.gather(|runs| {
        let mut game = opening.clone();
        let mut tally = BattleTally::default();
        for run in runs {
            game.copy_from(&opening);
            let outcome = fight(&mut game, commanders, sampling.seed_of(run));
            tally.add(game.position(), outcome);
        }
        tally
    })
}

fn fight(game: &mut Game, commanders: PerSide<Commander>, seed: u64) -> Outcome {
    loop {
        let outcome = fight_turn(game, seed, |game, decision, moment, intention| {
            commanders[decision.side].follow_up(game, decision, moment, intention)
        });
        if let Some(outcome) = outcome {
            return outcome;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::history::{DecisionPoint, PlayedRun, Players, RecordedRun, Stop};
    use crate::engine::odds::fixtures::small_battle;
    use crate::engine::rules::{Choice, Decision, Preset, Ruleset};

    const COMMANDERS: PerSide<Commander> = PerSide([Commander::Random, Commander::Attack]);

    struct Commanded;

    impl Players for Commanded {
        fn decide(&mut self, game: &Game, decision: Decision, moment: DecisionPoint) -> Result<Choice, Stop> {
            Ok(COMMANDERS[decision.side].decide(game, decision, moment))
        }
    }

    #[test]
    fn a_sampled_battle_is_the_recorded_battle_of_its_seed() {
        for preset in Preset::ALL {
            let rules = Ruleset::new(preset.settings());
            let setup = small_battle();
            let sampling = Sampling::new(12, 7);
            let (scenario, position) = Scenario::new(rules.clone(), &setup).unwrap();
            let mut recorded = BattleTally::default();
            for seed in (0..sampling.runs).map(|run| sampling.seed_of(run)) {
                let mut run = RecordedRun::new(seed, rules.clone(), setup.clone());
                let mut played = PlayedRun::replay(&run).unwrap();
                played.fight(&mut run, &mut Commanded, None);
                let mut game = Game::new(&scenario, position.clone());
                let outcome = fight(&mut game, COMMANDERS, seed);
                assert_eq!(game.position(), played.position(), "{preset}, seed {seed}");
                recorded.add(played.position(), outcome);
            }
            assert_eq!(sample_battles(&scenario, &position, COMMANDERS, sampling), recorded, "{preset}");
        }
    }

    #[test]
    fn every_run_is_counted_and_sharing_them_out_changes_nothing() {
        let (scenario, position) = Scenario::new(Ruleset::new(Preset::Francesia.settings()), &small_battle()).unwrap();
        let sample = |sampling| sample_battles(&scenario, &position, COMMANDERS, sampling);
        let mut sampling = Sampling::new(1027, 3);
        let mut shared = BattleTally::default();
        let alone = sample(sampling.clone());
        let stretches: Vec<_> = std::iter::from_fn(|| sampling.take_stretch()).collect();
        for stretch in stretches.into_iter().rev() {
            shared.merge(sample(stretch));
        }
        assert_eq!(alone, shared);
        let results = [Some(SideId::First), Some(SideId::Second), None].map(|winner| alone.won_by(winner).count);
        assert_eq!(results.iter().sum::<u64>(), 1027);
        assert_eq!(alone.runs + shared.runs, 2 * 1027);
    }
}
