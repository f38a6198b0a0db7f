//! The odds as bars and charts, refined a step at a time.

use super::amending::square;
use super::requests::OddsRequest;
use super::table::BattleSession;
use crate::app::odds::{Odds, OddsAnswer, OddsJob, OddsQuestion, OddsSubject, Probability, Rounds, percent};
use crate::app::{Alone, Error, Separator};

view! {
    pub struct OddsView {
        pub heading: [String; 2],
        /// The runs that have been made, and all that are to be.
        pub runs: [u64; 2],
        /// One, or one for each value that is compared.
        pub rows: Vec<OddsRow>,
        pub details: Option<(&'static str, Vec<Chance>)>,
        pub spreads: Vec<SpreadView>,
        pub notes: Vec<String>,
    }

    pub struct OddsRow {
        pub value: Option<String>,
        pub is_fairest: bool,
        /// They add up to 1. The first two are the sides' wins.
        pub results: Vec<Chance>,
    }

    pub struct Chance {
        pub label: String,
        pub chance: f64,
        pub percent: String,
        /// The 95% interval, if it was sampled.
        pub interval: Option<String>,
    }

    pub struct SpreadView {
        pub title: String,
        pub bars: Vec<Chance>,
    }
}

pub fn job(asked: &OddsRequest, table: &BattleSession) -> Result<OddsJob, Error> {
    let refused = |why: String| Error::new(format!("{}.", crate::words::capitalised(&why)));
    let bytes = table.bytes.clone();
    let name = (&table.seat.file).into();
    let mut options = table.seat.options(table.fresh_seed)?;
    let forces = match asked.wings.clone() {
        // Two wings fight under this battle's rules, and with its seed.
        Some([attacker, defender, terrain]) => {
            (options.seed, options.commanders) = (table.battle().ok().map(|open| open.battle.seed()), Vec::new());
            OddsSubject::Wings { attacker, defender, terrain, rules_of: Some((bytes, name)) }
        }
        None => OddsSubject::Workbook { bytes, name },
    };
    let attack = asked.attack.as_ref().map(|[from, to]| Ok::<_, Error>([square(from)?, square(to)?])).transpose()?;
    let rounds = if asked.rounds.is_empty() { Rounds::AtMost(1) } else { asked.rounds.parse().map_err(refused)? };
    let vary = (!asked.vary.is_empty()).then(|| asked.vary.parse()).transpose().map_err(refused)?;
    OddsJob::new(OddsQuestion { forces, options, attack, rounds, fire_only: asked.fire_only, runs: None, vary })
}

/// The CSV file is handed over once the odds are final.
pub fn step(job: &mut OddsJob, runs: u32, handed: &mut Vec<(String, Vec<u8>)>) -> Result<OddsView, Error> {
    job.step(runs.max(1).into(), &Alone);
    let odds = job.odds()?;
    let runs = [job.done(), job.size()];
    handed.extend((runs[0] == runs[1]).then(|| ("odds.csv".to_owned(), odds.table().to_csv(Separator::Comma))));
    let row = |answer: &OddsAnswer, value, is_fairest| OddsRow { value, is_fairest, results: chances(&answer.results) };
    Ok(match odds {
        Odds::One(answer) => OddsView {
            runs,
            rows: vec![row(&answer, None, false)],
            details: answer.details.as_ref().map(|(title, figures)| (*title, chances(figures))),
            spreads: answer.spreads.iter().map(|(title, it)| spread(title, it)).collect(),
            heading: answer.heading,
            notes: answer.notes,
        },
        Odds::Several(all) => OddsView {
            heading: all.rows[0].answer.heading.clone(),
            runs,
            rows: all.rows.iter().map(|it| row(&it.answer, Some(it.typed.clone()), it.fairest)).collect(),
            details: None,
            spreads: Vec::new(),
            notes: all.warning().into_iter().chain([all.fairness().to_owned()]).chain(all.notes()).collect(),
        },
    })
}

fn chances(figures: &[Probability]) -> Vec<Chance> {
    let chance = |it: &Probability| Chance {
        label: it.label.clone(),
        chance: it.chance,
        percent: it.percent(),
        interval: it.range(),
    };
    figures.iter().map(chance).collect()
}

fn spread(title: &str, spread: &crate::app::odds::Spread) -> SpreadView {
    let bar = |(label, chance)| Chance { label, chance, percent: percent(chance, 1), interval: None };
    SpreadView {
        title: format!("{title}: {:.1} on average", spread.mean()),
        bars: crate::app::odds::bars(spread).into_iter().map(bar).collect(),
    }
}
