//! The odds as bars and charts, refined a step at a time.

use super::amending::read_square;
use super::battle_session::BattleSession;
use super::requests::OddsRequest;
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

pub fn job(asked: &OddsRequest, session: &mut BattleSession) -> Result<OddsJob, Error> {
    let bytes = session.bytes.clone();
    let name = session.bookmark.file_name();
    let mut options = session.bookmark.options(session.fresh_seed)?;
    let subject = match asked.wings.clone() {
        // Two wings fight under this battle's rules, and with its seed.
        Some([attacker, defender, terrain]) => {
            options.seed = session.battle().ok().map(|open| open.battle.seed());
            options.commanders.clear();
            OddsSubject::Wings { attacker, defender, terrain, rules_of: Some((bytes, name)) }
        }
        None => OddsSubject::Workbook { bytes, name },
    };
    let attack = match &asked.attack {
        Some([from, to]) => Some([read_square(from)?, read_square(to)?]),
        None => None,
    };
    let rounds = if asked.rounds.is_empty() { Rounds::AtMost(1) } else { asked.rounds.parse().map_err(as_sentence)? };
    let vary = if asked.vary.is_empty() { None } else { Some(asked.vary.parse().map_err(as_sentence)?) };
    // A combat is picked on the map, which shows the turn as far as it has been played.
    let position = attack.and_then(|_| session.current_turn()?.position);
    let question = OddsQuestion { subject, options, attack, rounds, fire_only: asked.fire_only, runs: None, vary };
    OddsJob::from_position(question, position)
}

fn as_sentence(why: String) -> Error {
    Error::new(format!("{}.", crate::words::capitalised(&why)))
}

/// The CSV file is handed over once the odds are final.
pub fn step(job: &mut OddsJob, runs: u32, handed: &mut Vec<(String, Vec<u8>)>) -> Result<OddsView, Error> {
    job.step(runs.max(1).into(), &Alone);
    let odds = job.odds()?;
    if job.done() == job.size() {
        for separator in [Separator::Comma, Separator::Semicolon] {
            handed.push(("odds.csv".to_owned(), odds.table().to_csv(separator)));
        }
    }
    Ok(view(odds, [job.done(), job.size()]))
}

fn view(odds: Odds, runs: [u64; 2]) -> OddsView {
    match odds {
        Odds::One(answer) => OddsView {
            runs,
            rows: vec![odds_row(&answer, None, false)],
            details: answer.details.as_ref().map(|(title, figures)| (*title, chances(figures))),
            spreads: answer.spreads.iter().map(|(title, spread)| spread_view(title, spread)).collect(),
            heading: answer.heading,
            notes: answer.notes,
        },
        Odds::Several(comparison) => {
            let mut notes = Vec::new();
            notes.extend(comparison.warning());
            notes.push(comparison.fairness().to_owned());
            notes.extend(comparison.notes());
            let rows = comparison.rows.iter().map(|row| odds_row(&row.answer, Some(row.typed.clone()), row.fairest));
            OddsView {
                heading: comparison.rows[0].answer.heading.clone(),
                runs,
                rows: rows.collect(),
                details: None,
                spreads: Vec::new(),
                notes,
            }
        }
    }
}

fn odds_row(answer: &OddsAnswer, value: Option<String>, is_fairest: bool) -> OddsRow {
    OddsRow { value, is_fairest, results: chances(&answer.results) }
}

fn chances(figures: &[Probability]) -> Vec<Chance> {
    figures.iter().map(chance_of).collect()
}

fn chance_of(figure: &Probability) -> Chance {
    Chance { label: figure.label.clone(), chance: figure.chance, percent: figure.percent(), interval: figure.range() }
}

fn spread_view(title: &str, spread: &crate::app::odds::Spread) -> SpreadView {
    let bar = |(label, chance)| Chance { label, chance, percent: percent(chance, 1), interval: None };
    SpreadView {
        title: format!("{title}: {:.1} on average", spread.mean()),
        bars: crate::app::odds::bars(spread).into_iter().map(bar).collect(),
    }
}
