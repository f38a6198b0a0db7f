//! What if: the odds for each of several values, side by side.

use serde::Serialize;
use serde_json::Value;

use super::OddsQuestion;
use super::answer::{OddsAnswer, Probability};
use super::case::{OddsCase, deploy, side_named};
use crate::engine::odds::{SideValue, Variation, fairest};
use crate::engine::rules::settings::number;
use crate::problem::{Asked, Error, Location, Problem};
use crate::words::whole_number;
use crate::workbook::BattleOptions;
use crate::workbook::export::DataTable;
use crate::xlsx::Content;

pub fn cases(question: &OddsQuestion, case: &OddsCase, variation: &Variation) -> Result<Vec<OddsCase>, Error> {
    let of_side = variation.of_side().map_err(|why| Problem::at(Asked::Vary, why))?;
    match of_side {
        Some((side, dial)) => variation.values.iter().map(|value| with_dial(case, side, dial, value)).collect(),
        None => of_settings(&question.options, variation, |options| OddsCase::open(question, options)),
    }
}

/// Opens the workbook as if each value had been set, since a preset or a combat system changes how it is read.
pub fn of_settings<T>(
    options: &BattleOptions,
    variation: &Variation,
    open: impl Fn(&BattleOptions) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    let with = |value: &String| {
        let mut options = options.clone();
        options.set.push((variation.name.clone(), value.clone()));
        open(&options)
    };
    variation.values.iter().map(with).collect::<Result<_, _>>().map_err(|mut error| {
        for problem in &mut error.problems {
            if let Some(Location::Asked(asked @ Asked::Set, _)) = &mut problem.place {
                *asked = Asked::Vary;
            }
        }
        error
    })
}

fn with_dial(case: &OddsCase, side: &str, dial: SideValue, value: &str) -> Result<OddsCase, Error> {
    let wrong = |why| Problem::at(Asked::Vary, why);
    let side = side_named(&case.scenario, side).map_err(wrong)?;
    let mut setup = case.scenario.describe(&case.position);
    match dial {
        SideValue::Command => setup.sides[side].command = number(value, -2, 2).map_err(wrong)?,
        SideValue::Reserves => setup.reserves[side] = number(value, 0, 1000).map_err(wrong)?,
    }
    let (scenario, position) = deploy(case.scenario.rules.clone(), &setup)?;
    Ok(OddsCase { scenario, position, ..case.clone() })
}

#[derive(Serialize)]
pub struct Comparison {
    /// What is varied.
    pub vary: String,
    fairest: Option<Value>,
    pub rows: Vec<ComparisonRow>,
    notes: Vec<String>,
}

#[derive(Serialize)]
pub struct ComparisonRow {
    #[serde(flatten)]
    pub answer: OddsAnswer,
    #[serde(skip)]
    pub typed: String,
    /// A number, where it is one.
    value: Value,
    pub fairest: bool,
}

impl Comparison {
    pub(super) fn new(variation: &Variation, answers: Vec<OddsAnswer>) -> Self {
        let fairest = fairest(answers.iter().map(OddsAnswer::rivals));
        let row = |(index, (answer, typed)): (usize, (OddsAnswer, &String))| {
            let value = whole_number(typed).map_or_else(|| typed.as_str().into(), Value::from);
            ComparisonRow { answer, typed: typed.clone(), value, fairest: fairest == Some(index) }
        };
        let rows: Vec<ComparisonRow> = answers.into_iter().zip(&variation.values).enumerate().map(row).collect();
        let notes = rows.first().map(|row| row.answer.notes.clone()).unwrap_or_default();
        Self { vary: variation.name.clone(), fairest: fairest.map(|index| rows[index].value.clone()), rows, notes }
    }

    pub fn warning(&self) -> Option<String> {
        let is_flat =
            self.rows.len() > 1 && self.rows.windows(2).all(|it| it[0].answer.figures == it[1].answer.figures);
        is_flat.then(|| format!("Every value of {} gives the same figures here.", self.vary))
    }

    /// The averages that every row has. They differ only if the combat system is what varies.
    pub fn averages(&self) -> Vec<&str> {
        let titles = self.rows.iter().take(1).flat_map(|row| &row.answer.spreads).map(|(title, _)| title.as_str());
        titles.filter(|title| self.rows.iter().all(|row| row.answer.mean(title).is_some())).collect()
    }

    pub fn fairness(&self) -> &'static str {
        match self.fairest {
            Some(_) => "The fairest value brings the sides' wins closest.",
            None => "Neither side ever wins, so no value is the fairest.",
        }
    }

    /// How far any interval reaches from its figure, and then what the figures take for granted.
    pub fn notes(&self) -> Vec<String> {
        let reach = |it: &Probability| it.interval.map(|[low, high]| (it.chance - low).max(high - it.chance));
        let widest = self.rows.iter().flat_map(|row| &row.answer.results).filter_map(reach).reduce(f64::max);
        let margin = widest.map(|widest| (widest * 1000.0).ceil() / 10.0);
        let margin = margin.map(|it| format!("With 95% confidence, each chance is within {it:.1} points."));
        margin.into_iter().chain(self.notes.iter().cloned()).collect()
    }

    pub(super) fn table(&self) -> DataTable {
        let results = self.rows.iter().take(1).flat_map(|row| &row.answer.results);
        let averages = self.averages();
        let mut table = DataTable::new([self.vary.as_str(), "fairest"]);
        table.headings.extend(results.flat_map(|it| ["", " low", " high"].map(|end| format!("{}{end}", it.label))));
        table.headings.extend(averages.iter().copied().map(str::to_owned));
        for ComparisonRow { answer, typed, value, fairest } in &self.rows {
            let mut row =
                vec![value.as_f64().map_or_else(|| typed.into(), Content::Number), fairest.then_some("yes").into()];
            row.extend(answer.results.iter().flat_map(Probability::numbers));
            row.extend(averages.iter().map(|title| answer.mean(title).into()));
            table.rows.push(row);
        }
        table
    }
}
