//! The sample campaigns, and workbooks in memory for the tests of wars. A campaign as players meet it is tested in
//! `tests/player`.

mod map;

use super::Campaign;
use super::war::WarKind;
use crate::app::MemoryStore;
use crate::store::{Overwrite, Store};
use crate::workbook::BattleOptions;
use crate::workbook::template::tests::{assert_up_to_date, parts};

/// A store with one workbook. Each sheet is its name and its lines, with `|` between cells.
pub fn stored(sheets: &[(&str, String)]) -> MemoryStore {
    let mut book = rust_xlsxwriter::Workbook::new();
    for (name, lines) in sheets {
        let sheet = book.add_worksheet().set_name(*name).unwrap();
        for (row, line) in (0..).zip(lines.lines()) {
            sheet.write_row(row, 0, line.split('|').map(str::trim)).unwrap();
        }
    }
    holding(&book.save_to_buffer().unwrap())
}

pub fn holding(workbook: &[u8]) -> MemoryStore {
    let store = MemoryStore::default();
    store.save(&"war.xlsx".into(), workbook, Overwrite::Never).unwrap();
    store
}

pub fn open(store: &MemoryStore, seed: u64) -> Campaign<'_> {
    Campaign::open(store, &"war.xlsx".into(), &BattleOptions { seed: Some(seed), ..BattleOptions::default() }).unwrap()
}

#[test]
fn a_sampled_war_is_the_war_of_its_seed() {
    for (war, limit) in [(WarKind::Politics, "battle_limit"), (WarKind::Map, "season_limit")] {
        let store = holding(&super::war_starter(war, None, None).unwrap());
        let options =
            BattleOptions { seed: Some(5), set: vec![(limit.to_owned(), "3".to_owned())], ..BattleOptions::default() };
        let mut campaign = Campaign::open(&store, &"war.xlsx".into(), &options).unwrap();
        let sampled = campaign.forecast().unwrap().play(5).unwrap();
        let mut run = campaign.begin(&super::CampaignPlan::default(), &".".into()).unwrap();
        while campaign.step(&mut run).unwrap().is_some() {}
        assert!(campaign.state.battles.len() > 1);
        assert_eq!(sampled.state.war, campaign.state.war);
        assert_eq!(sampled.state.units, campaign.state.units);
    }
}

#[test]
fn the_committed_campaigns_are_up_to_date() {
    for (war, name) in [(WarKind::Fixtures, "campaign"), (WarKind::Politics, "politics"), (WarKind::Map, "map")] {
        let starter = super::war_starter(war, None, None).unwrap();
        assert_up_to_date(&format!("battles/grayrock-{name}.xlsx"), &starter, parts);
    }
}
