//! The sample campaigns, and workbooks in memory for the tests of wars. A campaign as players meet it is tested in
//! `tests/player`.

pub mod made_up;
mod map;

use super::Campaign;
use super::war::WarKind;
use crate::app::MemoryStore;
use crate::store::{Overwrite, Store};
use crate::workbook::BattleOptions;
use crate::workbook::template::BATTLES;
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
fn a_sampled_campaign_is_fought_by_the_same_scenarios() {
    let mut armies = "Army|Name|Type".to_owned();
    for army in ["North", "South"] {
        for (number, kind) in (1..).zip(["infantry", "infantry", "infantry", "cavalry", "artillery", "general"]) {
            armies += &format!("\n{army}|{army} {number}|{kind}");
        }
    }
    let scenarios = BATTLES.names().filter(|name| !BATTLES.design(name).unwrap().rules.victory.is_empty());
    for field in ["ridge"].into_iter().chain(scenarios) {
        let store = stored(&[
            ("Armies", armies.clone()),
            ("Battles", format!("Battle|Field|Attacker|Defender\nFirst|{field}|North|South")),
            ("Victory", "Side|If|Result\nattacker|occupies enemy edge|2 points\nboth|destroys 1|1 point each".into()),
            ("Events", "Event|When|Effect|Who\nAsleep|turn 1|stand|defender".to_owned()),
        ]);
        let mut campaign = open(&store, 5);
        let sampled = campaign.forecast().unwrap().play(5).unwrap();
        let mut run = campaign.begin(&super::CampaignPlan::default(), &".".into()).unwrap();
        while campaign.step(&mut run).unwrap().is_some() {}
        let [sampled_battle, fought] = [&sampled.state, &campaign.state].map(|state| &state.battles[0]);
        assert_eq!((sampled_battle.winner, sampled_battle.turns), (fought.winner, fought.turns), "{field}");
        assert_eq!(sampled.state.units, campaign.state.units, "{field}");
    }
}

#[test]
fn the_committed_campaigns_are_up_to_date() {
    for (war, name) in [(WarKind::Fixtures, "campaign"), (WarKind::Politics, "politics"), (WarKind::Map, "map")] {
        let starter = super::war_starter(war, None, None).unwrap();
        assert_up_to_date(&format!("battles/grayrock-{name}.xlsx"), &starter, parts);
    }
}
