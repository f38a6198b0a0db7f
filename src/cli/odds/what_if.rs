//! `--vary`: the odds for each of several values, in one table.

use serde_json::{Value, json};

use super::answer::{Answer, Figure, Telling};
use super::case::{Case, deploy, side_named};
use super::{Args, answers, layout};
use crate::cli::{Failure, console};
use crate::engine::odds::{Dial, Variation, fairest};
use crate::engine::rules::settings::number;
use crate::problem::{Error, Problem};
use crate::words::whole_number;
use crate::workbook::export::DataTable;
use crate::xlsx::Content;

const FLAG: &str = "--vary";

pub fn compare(args: &Args, case: &Case, variation: &Variation) -> Result<Telling, Failure> {
    let of_side = variation.of_side().map_err(|why| Problem::at(FLAG, why))?;
    if of_side.is_some() && case.attack.is_some() {
        let why = "Command ratings and reserves play no part in the odds of one combat.";
        return Err(Failure::Call(format!("{why} Vary a setting, or ask about the whole battle.")));
    }
    let vary = |value: &String| match of_side {
        Some((side, dial)) => with_dial(case, side, dial, value),
        None => with_setting(args, &variation.name, value),
    };
    let cases = variation.values.iter().map(vary).collect::<Result<Vec<_>, _>>()?;
    let answers = answers(args, &cases)?;
    if answers.len() > 1 && answers.windows(2).all(|pair| pair[0].json == pair[1].json) {
        console::warn([format!("Every value of {} gives the same figures here.", variation.name)]);
    }
    let fairest = fairest(answers.iter().map(|answer| [0, 1].map(|side| answer.results[side].chance)));
    let comparison = Comparison { variation, answers: &answers, fairest };
    Ok(Telling { text: comparison.text(), json: comparison.json(), table: comparison.table() })
}

/// As if by one more `--set`, since a preset or a combat system changes how the board is read.
fn with_setting(args: &Args, name: &str, value: &str) -> Result<Case, Error> {
    let mut options = args.fighting.options();
    options.set.push((name.to_owned(), value.to_owned()));
    Case::open(args, &options).map_err(|mut error| {
        for place in error.problems.iter_mut().filter_map(|problem| problem.place.as_mut()) {
            *place = place.replace("--set", FLAG);
        }
        error
    })
}

fn with_dial(case: &Case, side: &str, dial: Dial, value: &str) -> Result<Case, Error> {
    let wrong = |why| Problem::at(FLAG, why);
    let (side, mut setup) = (side_named(&case.scenario, side).map_err(wrong)?, case.scenario.describe(&case.position));
    match dial {
        Dial::Command => setup.sides[side].command = number(value, -2, 2).map_err(wrong)?,
        Dial::Reserves => setup.reserves[side] = number(value, 0, 1000).map_err(wrong)?,
    }
    let (scenario, position) = deploy(case.scenario.rules.clone(), &setup)?;
    Ok(Case { scenario, position, ..case.clone() })
}

struct Comparison<'t> {
    variation: &'t Variation,
    /// One for each value.
    answers: &'t [Answer],
    fairest: Option<usize>,
}

impl Comparison<'_> {
    fn each(&self) -> impl Iterator<Item = (&str, &Answer, bool)> {
        let rows = self.variation.values.iter().zip(self.answers).enumerate();
        rows.map(|(row, (value, answer))| (value.as_str(), answer, self.fairest == Some(row)))
    }

    /// The averages that every row has. They differ only if the combat system is what varies.
    fn averages(&self) -> Vec<&str> {
        let titles = self.answers.iter().take(1).flat_map(|answer| &answer.spreads).map(|(title, _)| title.as_str());
        titles.filter(|title| self.answers.iter().all(|answer| mean(answer, title).is_some())).collect()
    }

    fn text(&self) -> String {
        let (Some(first), averages) = (self.answers.first(), self.averages()) else { return String::new() };
        let titles = first.results.iter().map(|figure| figure.label.as_str()).chain(averages.iter().copied());
        // Two lines of titles keep the table within a narrow terminal.
        let (upper, lower): (Vec<_>, Vec<_>) = titles.map(split_title).unzip();
        let header = |corner: &str, words: Vec<&str>| [corner].into_iter().chain(words).map(str::to_owned).collect();
        let mut rows: Vec<Vec<String>> = vec![header("", upper), header(&self.variation.name, lower)];
        for (value, answer, is_fairest) in self.each() {
            let means = averages.iter().filter_map(|title| mean(answer, title)).map(|mean| format!("{mean:.1}"));
            let figures = answer.results.iter().map(Figure::percent).chain(means);
            rows.push(
                [value.to_owned()].into_iter().chain(figures).chain(is_fairest.then(|| "<- fairest".into())).collect(),
            );
        }
        let mut notes = vec![match self.fairest {
            Some(_) => {
                "The fairest value brings the two sides' wins closest. Columns without % are averages.".to_owned()
            }
            None => "Neither side ever wins, so no value is the fairest. Columns without % are averages.".to_owned(),
        }];
        notes.extend(self.margin().map(|it| format!("With 95% confidence, each chance is within {it:.1} points.")));
        notes.extend(first.notes.iter().cloned());
        format!("{}\n\n{}\n\n{}", first.heading, layout::table(&rows), notes.join("\n"))
    }

    /// The farthest that any interval reaches from its figure, in percentage points, rounded up.
    fn margin(&self) -> Option<f64> {
        let reach = |it: &Figure| it.interval.map(|[low, high]| (it.chance - low).max(high - it.chance));
        let widest = self.answers.iter().flat_map(|answer| &answer.results).filter_map(reach).reduce(f64::max);
        widest.map(|widest| (widest * 1000.0).ceil() / 10.0)
    }

    fn json(&self) -> Value {
        let typed = |value: &str| whole_number(value).map_or_else(|| value.into(), Value::from);
        let rows = self.each().map(|(value, answer, is_fairest)| {
            let mut row = answer.json.clone();
            (row["value"], row["fairest"]) = (typed(value), is_fairest.into());
            row
        });
        json!({
            "vary": self.variation.name,
            "fairest": self.each().find(|(.., is_fairest)| *is_fairest).map(|(value, ..)| typed(value)),
            "rows": rows.collect::<Vec<_>>(),
            "notes": self.answers.first().map(|answer| &answer.notes),
        })
    }

    fn table(&self) -> DataTable {
        let (results, averages) = (self.answers.iter().take(1).flat_map(|answer| &answer.results), self.averages());
        let mut table = DataTable::new([self.variation.name.as_str(), "fairest"]);
        table.headings.extend(results.flat_map(|it| ["", " low", " high"].map(|end| format!("{}{end}", it.label))));
        table.headings.extend(averages.iter().copied().map(str::to_owned));
        for (value, answer, is_fairest) in self.each() {
            let value = whole_number(value).map_or_else(|| value.into(), |number| Content::Number(number as f64));
            let mut row = vec![value, is_fairest.then_some("yes").into()];
            row.extend(answer.results.iter().flat_map(Figure::numbers));
            row.extend(averages.iter().map(|title| mean(answer, title).into()));
            table.rows.push(row);
        }
        table
    }
}

fn mean(answer: &Answer, title: &str) -> Option<f64> {
    answer.spreads.iter().find(|(known, _)| known == title).map(|(_, spread)| spread.mean())
}

/// A side's name, then the rest.
fn split_title(title: &str) -> (&str, &str) {
    let before = |rest: &'static str| Some((title.strip_suffix(rest)?.trim_end(), rest));
    ["wins", "units lost", "points lost", "destroyed"].into_iter().find_map(before).unwrap_or(("", title))
}
