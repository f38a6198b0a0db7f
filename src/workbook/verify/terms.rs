//! The rules and the seed on the player's sheets, against those that the last run was fought by.

use crate::engine::history::RecordedRun;
use crate::engine::rules::Ruleset;
use crate::engine::rules::settings::SETTINGS;
use crate::problem::{Location, Problem};
use crate::words::Worded;
use crate::workbook::sheets::{CHARTS, Column, RulesColumn};
use crate::workbook::{HouseSheet, WorkbookReading, changes};

pub fn differences(survey: &WorkbookReading, run: &RecordedRun) -> Vec<Problem> {
    let fought = &run.rules;
    let now = &survey.rules;
    // No battle was fought by a rule that cannot be read.
    let mut differences = survey.faults_in_rules();
    let settings = SETTINGS.iter().map(|it| (it.name, it.get(&fought.settings), it.get(&now.settings)));
    let seed = survey.terms.seed.map(|seed| ("seed", run.seed.to_string(), seed.to_string()));
    differences.extend(settings.chain(seed).filter(|(_, was, is)| was != is).map(|(name, was, is)| {
        let place = survey.terms.place_of(name).unwrap_or_else(|| Location::named(RulesColumn::SHEET));
        Problem::at(place, format!("{name} is {is}, but the battle was fought with {was}."))
    }));
    // Another combat system brings other tables with it, which need no telling.
    if fought.settings.combat == now.settings.combat {
        let troops = Ruleset { troops: now.troops.clone(), ..fought.clone() };
        let charts = Ruleset { charts: now.charts.clone(), ..fought.clone() };
        let terrain = Ruleset { terrains: now.terrains.clone(), ..fought.clone() };
        let events = Ruleset { events: now.events.clone(), ..fought.clone() };
        for (sheet, rules) in HouseSheet::words().zip([troops, terrain, events]).chain([(CHARTS, charts)]) {
            let changes = changes::rule_changes(fought, &rules).into_iter();
            differences.extend(
                changes.map(|change| Problem::at(Location::named(sheet), format!("Since the last run, {change}."))),
            );
        }
    }
    differences
}
