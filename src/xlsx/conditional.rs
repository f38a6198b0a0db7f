//! Conditional formats: where they apply and what they test, but not what comes of it.

use super::address::CellRange;
use super::formula::{Term, terms};
use super::layout::areas;
use super::xml::Element;

/// One rule.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ConditionalFormat {
    pub ranges: Vec<CellRange>,
    formulas: Vec<String>,
}

impl ConditionalFormat {
    /// The rules in a section of a sheet. Those that look at other sheets are kept in its `extLst`.
    pub(super) fn all_in(section: &Element) -> Vec<Self> {
        let mut rules = Vec::new();
        section.walk(&mut |block| {
            if !block.is("conditionalFormatting") {
                return;
            }
            let ranges = areas(block).unwrap_or_default();
            for rule in block.all("cfRule") {
                let formulas = rule.all("formula").chain(rule.all("f"));
                let formulas = formulas.map(|formula| formula.text().into_owned()).collect();
                rules.push(Self { ranges: ranges.clone(), formulas });
            }
        });
        rules
    }

    /// The words that it has in quotes.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.formulas.iter().flat_map(|formula| formula.split('"').skip(1).step_by(2))
    }

    /// Whether it names any cell outside this block.
    pub fn looks_beyond(&self, block: CellRange) -> bool {
        let is_beyond = |term: Term| match term {
            Term::Cells(sheet, cells) => sheet.is_some() || cells.block().union(block) != block,
            Term::Name(name) => !["TRUE", "FALSE"].contains(&name) && name.parse::<f64>().is_err(),
            Term::Column => true,
            Term::Function(_) => false,
        };
        self.formulas.iter().flat_map(|formula| terms(formula)).any(|(_, term)| is_beyond(term))
    }
}
