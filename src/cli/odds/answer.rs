//! The odds of one battle or combat, as text, JSON and the rows of a CSV file.

use serde_json::Value;

use super::layout::{self, percent};
use crate::engine::odds::{Share, Spread};
use crate::workbook::export::DataTable;
use crate::xlsx::Content;

/// Something that may happen, and how likely it is.
pub struct Figure {
    pub label: String,
    pub chance: f64,
    /// The 95% interval, if it was sampled.
    pub interval: Option<[f64; 2]>,
}

impl Figure {
    pub fn sampled(label: impl Into<String>, share: Share) -> Self {
        Self { label: label.into(), chance: share.chance(), interval: Some(share.interval()) }
    }

    /// A sample is good for one decimal at best.
    pub fn percent(&self) -> String {
        percent(self.chance, if self.interval.is_some() { 1 } else { 2 })
    }

    /// The chance and the ends of its interval, for a CSV file.
    pub fn numbers(&self) -> [Content; 3] {
        [self.chance.into(), self.interval.map(|[low, _]| low).into(), self.interval.map(|[_, high]| high).into()]
    }

    fn line(&self) -> Vec<String> {
        let interval = self.interval.map(|[low, high]| format!("({:.1} to {:.1})", low * 100.0, high * 100.0));
        [format!("  {}", self.label), self.percent()].into_iter().chain(interval).collect()
    }
}

pub struct Answer {
    /// What is asked, and how it was worked out.
    pub heading: String,
    /// They add up to 1. The first two are the sides' wins.
    pub results: Vec<Figure>,
    /// Further chances, and their title.
    pub details: Option<(&'static str, Vec<Figure>)>,
    pub spreads: Vec<(String, Spread)>,
    /// What the figures leave out or take for granted.
    pub notes: Vec<String>,
    pub json: Value,
}

/// The same figures in each form of output.
#[derive(Default)]
pub struct Telling {
    pub text: String,
    pub json: Value,
    pub table: DataTable,
}

impl Answer {
    pub fn tell(mut self) -> Telling {
        self.json["notes"] = self.notes.clone().into();
        Telling { text: self.text(), table: self.table(), json: self.json }
    }

    fn text(&self) -> String {
        let table = |figures: &[Figure]| layout::table(&figures.iter().map(Figure::line).collect::<Vec<_>>());
        let mut parts = vec![self.heading.clone(), table(&self.results)];
        parts.extend(self.details.iter().map(|(title, figures)| format!("{title}\n{}", table(figures))));
        for (title, spread) in &self.spreads {
            parts.push(format!("{title}: {:.1} on average\n{}", spread.mean(), layout::histogram(spread)));
        }
        parts.extend(self.footer());
        parts.join("\n\n")
    }

    fn footer(&self) -> Option<String> {
        let sampled = self.results.iter().any(|figure| figure.interval.is_some());
        let notes = sampled.then_some("Brackets give the 95% interval.").into_iter();
        let notes: Vec<&str> = notes.chain(self.notes.iter().map(String::as_str)).collect();
        (!notes.is_empty()).then(|| notes.join("\n"))
    }

    fn table(&self) -> DataTable {
        let mut table = DataTable::new(["measure", "value", "chance", "low", "high"]);
        let details = self.details.iter().map(|(title, figures)| (*title, figures));
        for (title, figures) in [("Result", &self.results)].into_iter().chain(details) {
            let row = |it: &Figure| [title, &it.label].map(Content::from).into_iter().chain(it.numbers()).collect();
            table.rows.extend(figures.iter().map(row));
        }
        for (title, spread) in &self.spreads {
            table.rows.extend((0u32..).zip(&spread.0).map(|(value, chance)| {
                vec![title.into(), value.into(), (*chance).into(), Content::Empty, Content::Empty]
            }));
        }
        table
    }
}
