//! The odds of a battle or of one combat, worked out in steps.

mod answer;
mod battle;
mod case;
mod combat;
mod what_if;

pub use answer::{Answer, Figure, bars, many, percent};
use case::Case;
pub use what_if::Comparison;

use super::{Error, FileName, Options, Problem, Square, Workers};
use crate::engine::odds::{BattleTally, CombatTally, Sampling, Tally, sample_battles};
pub use crate::engine::odds::{Rounds, Spread, Variation};
use crate::workbook::export::DataTable;

#[derive(Clone)]
pub enum Forces {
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
pub struct Question {
    pub forces: Forces,
    pub options: Options,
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
    One(Box<Answer>),
    Several(Comparison),
}

pub struct OddsJob {
    question: Question,
    /// Those of reading.
    pub warnings: Vec<Problem>,
    /// One for each value that is compared.
    samples: Vec<Sample>,
}

/// A case, and what has been made of it so far. It is a battle or a combat, so one of the tallies stays empty.
struct Sample {
    case: Case,
    /// The runs that are left. `None` for exact odds.
    left: Option<Sampling>,
    battles: BattleTally,
    combats: CombatTally,
}

impl OddsJob {
    pub fn new(question: Question) -> Result<Self, Error> {
        let mut case = Case::open(&question, &question.options)?;
        let warnings = std::mem::take(&mut case.warnings);
        let cases = question.vary.as_ref().map(|variation| what_if::cases(&question, &case, variation)).transpose()?;
        let sample = |case: Case| {
            case.clash(question.fire_only)?;
            let left = question.runs.or_else(|| case.usual_runs()).map(|runs| Sampling::new(runs, case.seed));
            Ok(Sample { case, left, battles: BattleTally::default(), combats: CombatTally::default() })
        };
        let samples = cases.unwrap_or_else(|| vec![case]).into_iter().map(sample).collect::<Result<_, Error>>()?;
        Ok(Self { question, warnings, samples })
    }

    /// The runs of the whole job.
    pub fn size(&self) -> u64 {
        self.samples.iter().filter_map(|sample| Some(sample.left.as_ref()?.runs)).sum()
    }

    pub fn done(&self) -> u64 {
        self.samples.iter().filter_map(|sample| Some(sample.left.as_ref()?.part.start)).sum()
    }

    /// Makes about so many more runs of each case, and gives how many in all. None are left once that is 0.
    pub fn step(&mut self, runs: u64, workers: &dyn Workers) -> u64 {
        let mut made = 0;
        for Sample { case, left, battles, combats } in &mut self.samples {
            let Some(left) = left else { continue };
            let (first, clash) = (left.part.start, case.clash(self.question.fire_only).ok().flatten());
            let next = || (left.part.start - first < runs).then(|| left.take_stretch()).flatten();
            let stretches: Vec<Sampling> = std::iter::from_fn(next).collect();
            let (rounds, commanders) = (self.question.rounds, battle::commanders(case));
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
        let answer = |Sample { case, left, battles, combats }: &Sample| match case.clash(self.question.fire_only)? {
            Some(clash) => combat::answer(case, &clash, self.question.rounds, left.as_ref().map(|_| combats))
                .ok_or_else(|| Error::new("These odds can only be sampled. Give a number of runs.")),
            None => Ok(battle::answer(case, battles)),
        };
        Ok(match &self.question.vary {
            Some(variation) => {
                Odds::Several(Comparison::new(variation, self.samples.iter().map(answer).collect::<Result<_, _>>()?))
            }
            None => Odds::One(Box::new(answer(&self.samples[0])?)),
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
