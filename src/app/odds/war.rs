//! The odds of the rest of a campaign.

use serde::Serialize;

use super::answer::{OddsAnswer, OddsFigures, Probability, many};
use crate::app::{BattleOptions, ByName, Error, FileName, Problem, Store, Workers};
use crate::campaign::war::WarEnding;
use crate::campaign::{Campaign, CampaignForecast, ForecastResult};
use crate::engine::odds::{Histogram, Sampling, Share};
use crate::sorting::ColdSort;
use crate::words::{Worded, capitalised, counted, listed};

/// Used unless the workbook gives a seed, so that asking twice gives the same figures.
const USUAL_SEED: u64 = 1;

#[derive(PartialEq, Serialize)]
pub struct WarFigures {
    runs: u64,
    wins: ByName<f64>,
    draw: f64,
    intervals: Intervals,
    seed: u64,
    war: &'static str,
    endings: ByName<f64>,
    mean_battles: f64,
    battles: Vec<f64>,
    /// On a map.
    mean_seasons: Option<f64>,
    seasons: Option<Vec<f64>>,
}

#[derive(PartialEq, Serialize)]
struct Intervals {
    wins: ByName<[f64; 2]>,
    draw: [f64; 2],
}

/// What is kept of one future. The winner is a place among the rivals.
struct FutureSummary {
    winner: Option<usize>,
    ending: Option<WarEnding>,
    battles: usize,
    seasons: Option<usize>,
}

pub struct WarSample {
    forecast: CampaignForecast,
    file: FileName,
    /// What is asked, and where the campaign stands.
    subject: String,
    start: String,
    war: &'static str,
    is_over: bool,
    /// The sides, realms or armies that might win.
    rivals: Vec<String>,
    pub left: Sampling,
    /// For each rival, and then for nobody.
    wins: Vec<u64>,
    endings: [u64; WarEnding::ALL.len()],
    battles: Histogram,
    seasons: Option<Histogram>,
    /// What stopped a future, if anything did.
    fault: Option<Vec<Problem>>,
}

impl WarSample {
    /// Gives the warnings of reading too.
    pub fn open(
        store: &dyn Store,
        file: &FileName,
        options: &BattleOptions,
        runs: Option<u64>,
    ) -> Result<(Self, Vec<Problem>), Error> {
        let mut campaign = Campaign::open(store, file, &BattleOptions { fresh_seed: USUAL_SEED, ..options.clone() })?;
        let forecast = campaign.forecast()?;
        campaign.check_strictly()?;
        let state = &campaign.state;
        let theatre = campaign.setup.theatre.as_ref();
        let realms =
            theatre.map(|it| it.realms.as_listed().into_iter().map(|realm| it.realms[realm].name.clone()).collect());
        let sides = state.politics().map(|politics| politics.sides.to_vec());
        let rivals: Vec<String> =
            realms.or(sides).unwrap_or_else(|| state.armies().into_iter().map(str::to_owned).collect());
        let start = match (state.map().map(|map| map.seasons.len()), state.battles.len() as u64) {
            (None | Some(0), 0) => "from the start".to_owned(),
            (Some(season), _) if state.map().is_some_and(|map| map.under_way().is_some()) => {
                format!("from within season {season}")
            }
            (Some(season), _) => format!("from the end of season {season}"),
            (None, battles) => format!("after {}", counted(battles, "battle")),
        };
        let sample = Self {
            left: Sampling::new(runs.unwrap_or(if forecast.has_expert() { 10 } else { 1000 }), state.seed),
            forecast,
            file: file.clone(),
            subject: format!("{}: {}", campaign.title, listed(&rivals, "and")),
            start,
            war: campaign.state.war_kind().word(),
            is_over: campaign.is_over(),
            wins: vec![0; rivals.len() + 1],
            rivals,
            endings: Default::default(),
            battles: Histogram::default(),
            seasons: theatre.map(|_| Histogram::default()),
            fault: None,
        };
        Ok((sample, campaign.warnings))
    }

    fn play(&self, run: u64) -> Result<FutureSummary, Vec<Problem>> {
        let ForecastResult { state, verdict } = self.forecast.play(self.left.seed_of(run))?;
        let (ending, winner) = verdict.map_or_else(|| (None, state.leader()), |it| (Some(it.ending), it.winner));
        let winner = self.rivals.iter().position(|rival| Some(rival) == winner.as_ref());
        Ok(FutureSummary {
            winner,
            ending,
            battles: state.battles.len(),
            seasons: state.map().map(|map| map.finished()),
        })
    }

    /// Gives how many more runs it made.
    pub fn step(&mut self, runs: u64, workers: &dyn Workers) -> u64 {
        let start = self.left.part.start;
        let runs = if self.fault.is_some() { 0 } else { runs.min(4096) };
        let runs: Vec<u64> = (start..self.left.part.end.min(start + runs)).collect();
        for outcome in workers.map(&runs, |run| self.play(*run)) {
            match outcome {
                Ok(FutureSummary { winner, ending, battles, seasons }) => {
                    self.wins[winner.unwrap_or(self.rivals.len())] += 1;
                    ending.into_iter().for_each(|ending| self.endings[ending as usize] += 1);
                    self.battles.add(battles);
                    self.seasons.iter_mut().zip(seasons).for_each(|(all, seasons)| all.add(seasons));
                }
                Err(fault) => self.fault = self.fault.take().or(Some(fault)),
            }
        }
        self.left.part.start += runs.len() as u64;
        runs.len() as u64
    }

    pub fn answer(&self) -> Result<OddsAnswer, Error> {
        if let Some(fault) = &self.fault {
            return Err(Error::from(fault.clone()).in_file(&self.file));
        }
        let runs = self.left.part.start;
        let share = |count: u64| Share { count, runs };
        let nobody = self.wins[self.rivals.len()];
        let wins = || self.rivals.iter().zip(&self.wins).map(|(rival, count)| (rival, share(*count)));
        let endings = || WarEnding::ALL.iter().zip(self.endings).filter(|(_, count)| *count > 0);
        let battles = self.battles.spread(0);
        let seasons = self.seasons.as_ref().map(|it| it.spread(0));
        let figures = WarFigures {
            runs,
            wins: ByName::of(wins().map(|(rival, share)| (rival, share.chance()))),
            draw: share(nobody).chance(),
            intervals: Intervals {
                wins: ByName::of(wins().map(|(rival, share)| (rival, share.interval()))),
                draw: share(nobody).interval(),
            },
            seed: self.left.seed,
            war: self.war,
            endings: ByName::of(endings().map(|(ending, count)| (ending, share(count).chance()))),
            mean_battles: battles.mean(),
            battles: battles.0.clone(),
            mean_seasons: seasons.as_ref().map(|it| it.mean()),
            seasons: seasons.as_ref().map(|it| it.0.clone()),
        };
        let mut details: Vec<Probability> =
            endings().map(|(it, count)| Probability::sampled(capitalised(it.word()), share(count))).collect();
        details.cold_sort_by(|a, b| b.chance.total_cmp(&a.chance));
        let is_war = !details.is_empty();
        let mut notes = self.forecast.notes();
        notes.extend(
            (!is_war).then(|| "A list of fixtures is won by the army that heads the standings at its end.".to_owned()),
        );
        notes.extend(self.is_over.then(|| "This campaign is over, so every run gives its result.".to_owned()));
        let spreads = seasons.map(|it| ("Seasons".to_owned(), it)).into_iter().chain([("Battles".to_owned(), battles)]);
        let results = wins().map(|(rival, share)| Probability::sampled(format!("{rival} wins"), share));
        let sampled = many(runs, if is_war { "war" } else { "campaign" });
        Ok(OddsAnswer {
            heading: [self.subject.clone(), format!("Sampled: {sampled} {}, seed {}.", self.start, self.left.seed)],
            results: results.chain([Probability::sampled("Nobody wins", share(nobody))]).collect(),
            details: is_war.then_some(("How it ends", details)),
            spreads: spreads.filter(|_| is_war).collect(),
            figures: OddsFigures::War(figures),
            notes,
        })
    }
}
