//! The odds of a battle, of one combat or of a whole campaign, worked out in steps.

mod answer;
mod battle;
mod case;
mod combat;
mod war;
mod what_if;

pub use answer::{OddsAnswer, Probability, bars, many, percent};
use case::OddsCase;
use war::WarSample;
pub use what_if::Comparison;

use super::{BattleOptions, Error, FileName, Problem, Square, Store, Workers};
use crate::engine::odds::{BattleTally, CombatTally, Sampling, Tally, sample_battles};
pub use crate::engine::odds::{Rounds, Spread, Variation};
use crate::workbook::export::DataTable;

#[derive(Clone)]
pub enum OddsSubject {
    Workbook {
        bytes: Vec<u8>,
        name: FileName,
    },
    /// Two lists of troops, and the ground that the defender stands in.
    Wings {
        attacker: String,
        defender: String,
        terrain: String,
        /// A workbook whose rules and tables they fight by.
        rules_of: Option<(Vec<u8>, FileName)>,
    },
}

#[derive(Clone)]
pub struct OddsQuestion {
    pub forces: OddsSubject,
    pub options: BattleOptions,
    /// The attacker's square and the defender's, to ask about one combat in a workbook.
    pub attack: Option<[Square; 2]>,
    pub rounds: Rounds,
    pub fire_only: bool,
    /// `None` for the usual number, or for exact odds where there are any.
    pub runs: Option<u64>,
    pub vary: Option<Variation>,
}

#[derive(serde::Serialize)]
#[serde(untagged)]
pub enum Odds {
    One(Box<OddsAnswer>),
    Several(Comparison),
}

pub struct OddsJob {
    rounds: Rounds,
    fire_only: bool,
    vary: Option<Variation>,
    /// Those of reading.
    pub warnings: Vec<Problem>,
    /// One for each value that is compared: of a battle or a combat, or else of a campaign.
    samples: Vec<CaseSample>,
    wars: Vec<WarSample>,
}

/// A case, and what has been made of it so far. It is a battle or a combat, so one of the tallies stays empty.
struct CaseSample {
    case: OddsCase,
    /// The runs that are left. `None` for exact odds.
    left: Option<Sampling>,
    battles: BattleTally,
    combats: CombatTally,
}

impl OddsJob {
    pub fn new(question: OddsQuestion) -> Result<Self, Error> {
        let mut case = OddsCase::open(&question, &question.options)?;
        let warnings = std::mem::take(&mut case.warnings);
        let cases = question.vary.as_ref().map(|variation| what_if::cases(&question, &case, variation)).transpose()?;
        let sample = |case: OddsCase| {
            case.clash(question.fire_only)?;
            let left = question.runs.or_else(|| case.usual_runs()).map(|runs| Sampling::new(runs, case.seed));
            Ok(CaseSample { case, left, battles: BattleTally::default(), combats: CombatTally::default() })
        };
        let samples = cases.unwrap_or_else(|| vec![case]).into_iter().map(sample).collect::<Result<_, Error>>()?;
        let OddsQuestion { rounds, fire_only, vary, .. } = question;
        Ok(Self { rounds, fire_only, vary, warnings, samples, wars: Vec::new() })
    }

    /// The odds of the rest of a campaign. Nothing is written.
    pub fn of_campaign(
        (store, name): (&dyn Store, &FileName),
        options: &BattleOptions,
        runs: Option<u64>,
        vary: Option<Variation>,
    ) -> Result<Self, Error> {
        let open = |options: &BattleOptions| WarSample::open(store, name, options, runs);
        let (sample, warnings) = open(options)?;
        let wars = match &vary {
            Some(variation) => what_if::of_settings(options, variation, |options| Ok(open(options)?.0))?,
            None => vec![sample],
        };
        Ok(Self { rounds: Rounds::AtMost(1), fire_only: false, vary, warnings, samples: Vec::new(), wars })
    }

    fn samplings(&self) -> impl Iterator<Item = &Sampling> {
        self.samples.iter().filter_map(|sample| sample.left.as_ref()).chain(self.wars.iter().map(|war| &war.left))
    }

    /// The runs of the whole job.
    pub fn size(&self) -> u64 {
        self.samplings().map(|left| left.runs).sum()
    }

    pub fn done(&self) -> u64 {
        self.samplings().map(|left| left.part.start).sum()
    }

    /// Makes about so many more runs of each case, and gives how many in all. None are left once that is 0.
    pub fn step(&mut self, runs: u64, workers: &dyn Workers) -> u64 {
        let mut made = self.wars.iter_mut().map(|war| war.step(runs, workers)).sum();
        for CaseSample { case, left, battles, combats } in &mut self.samples {
            let Some(left) = left else { continue };
            let first = left.part.start;
            let clash = case.clash(self.fire_only).ok().flatten();
            let next = || (left.part.start - first < runs).then(|| left.take_stretch()).flatten();
            let stretches: Vec<Sampling> = std::iter::from_fn(next).collect();
            let rounds = self.rounds;
            let commanders = battle::commanders(case);
            match clash {
                Some(clash) => {
                    let tallies = workers.map(&stretches, |it| clash.sample(rounds, case.commanders, it.clone()));
                    tallies.into_iter().for_each(|tally| combats.merge(tally));
                }
                None => {
                    let sample = |it: &Sampling| sample_battles(&case.scenario, &case.position, commanders, it.clone());
                    workers.map(&stretches, sample).into_iter().for_each(|tally| battles.merge(tally));
                }
            }
            made += left.part.start - first;
        }
        made
    }

    /// The odds, by the runs that have been made.
    pub fn odds(&self) -> Result<Odds, Error> {
        let answer = |CaseSample { case, left, battles, combats }: &CaseSample| match case.clash(self.fire_only)? {
            Some(clash) => combat::answer(case, &clash, self.rounds, left.as_ref().map(|_| combats))
                .ok_or_else(|| Error::new("These odds can only be sampled. Give a number of runs.")),
            None => Ok(battle::answer(case, battles)),
        };
        let answers = self.samples.iter().map(answer).chain(self.wars.iter().map(WarSample::answer));
        let mut answers: Vec<OddsAnswer> = answers.collect::<Result<_, _>>()?;
        Ok(match &self.vary {
            Some(variation) => Odds::Several(Comparison::new(variation, answers)),
            None => Odds::One(Box::new(answers.swap_remove(0))),
        })
    }
}

impl Odds {
    pub fn table(&self) -> DataTable {
        match self {
            Self::One(answer) => answer.table(),
            Self::Several(comparison) => comparison.table(),
        }
    }
}
