//! The rules and the seed on the player's sheets, against those that the last run was fought by.

use crate::history::Run;
use crate::problem::Problem;
use crate::rules::Ruleset;
use crate::rules::settings::SETTINGS;
use crate::workbook::{Survey, changes};

const FIX: &str = "Change it back, or fight on, which logs it as an edit.";

pub fn differences(survey: &Survey, run: &Run) -> Vec<Problem> {
    let (fought, now) = (&run.rules, &survey.rules);
    let settings = SETTINGS.iter().map(|it| (it.name, it.get(&fought.settings), it.get(&now.settings)));
    let seed = survey.terms.seed.map(|seed| ("seed", run.seed.to_string(), seed.to_string()));
    let differ = settings.chain(seed).filter(|(_, was, is)| was != is).map(|(name, was, is)| {
        let place = survey.terms.place_of(name).unwrap_or("Rules");
        Problem::at(place, format!("{name} is {is}, but the battle was fought with {was}. {FIX}"))
    });
    let tables = changes::rule_changes(fought, &Ruleset { settings: fought.settings.clone(), ..now.clone() });
    let tables = tables.into_iter().map(|change| Problem::general(format!("Since the last run, {change}. {FIX}")));
    differ.chain(tables).collect()
}
