//! The committed workbooks are what their sources give, read back as designed, and are fair fights.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use super::{BATTLES, Design, FIELDS, manual};
use crate::engine::battle::{Ending, Setup, SideId};
use crate::engine::odds::{Sampling, sample_battles};
use crate::engine::rules::{Preset, Scenario};
use crate::words::Worded;
use crate::workbook::board::Medium;
use crate::workbook::{BattleOptions, WorkbookBattle};

const REBUILD: &str = "BOARDLESS_REBUILD";

/// Every template and battle, with its file's path less the extension.
fn designs() -> Vec<(String, Design)> {
    let templates = Preset::ALL.iter().map(|preset| (format!("templates/{preset}"), Design::template(*preset)));
    let battles = BATTLES.names().map(|name| (format!("battles/{name}"), BATTLES.design(name)));
    templates.chain(battles).map(|(path, design)| (path, design.unwrap())).collect()
}

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Fails unless the file has these bytes, as far as `essence` can tell. On request it writes them.
pub fn assert_up_to_date<T: PartialEq>(path: &str, wanted: &[u8], essence: impl Fn(&[u8]) -> T) {
    let is_up_to_date = std::fs::read(project(path)).is_ok_and(|found| essence(&found) == essence(wanted));
    if !is_up_to_date {
        let rebuild = std::env::var_os(REBUILD).is_some();
        assert!(rebuild, "{path} is out of date. Run: {REBUILD}=1 cargo test --lib up_to_date");
        std::fs::write(project(path), wanted).unwrap();
    }
}

/// A workbook unpacked, so that a change of compressor is no change.
pub fn parts(workbook: &[u8]) -> BTreeMap<String, String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(workbook)).unwrap();
    let mut parts = BTreeMap::new();
    for index in 0..archive.len() {
        let mut file = archive.by_index(index).unwrap();
        let mut text = String::new();
        file.read_to_string(&mut text).unwrap();
        parts.insert(String::from_utf8_lossy(file.name_raw()).into_owned(), text);
    }
    parts
}

#[test]
fn the_committed_workbooks_are_up_to_date() {
    for (path, design) in designs() {
        assert_up_to_date(&format!("{path}.xlsx"), &design.workbook(design.medium).unwrap(), parts);
    }
    let drawn = Design::template(Preset::Francesia).unwrap().workbook(Medium::Drawn).unwrap();
    assert_up_to_date("templates/francesia-drawn.xlsx", &drawn, parts);
}

#[test]
fn the_table_of_settings_is_up_to_date() {
    assert_up_to_date("docs/rules/settings.md", manual::settings_page().as_bytes(), <[u8]>::to_vec);
}

/// The setup without what depends on the order in which its units were read.
fn sorted(mut setup: Setup) -> Setup {
    for unit in &mut setup.units {
        unit.listed = None;
    }
    setup.units.sort_by_key(|unit| format!("{unit:?}"));
    setup
}

#[test]
fn every_workbook_reads_back_as_designed_with_no_warning() {
    for (path, design) in designs() {
        let (scenario, position) = Scenario::new(design.rules.clone(), &design.setup).unwrap();
        for medium in Medium::ALL {
            let bytes = design.workbook(*medium).unwrap();
            let strict = BattleOptions { strict: true, ..BattleOptions::default() };
            let battle =
                WorkbookBattle::open(bytes, &(&path).into(), &strict).unwrap_or_else(|why| panic!("{medium} {why}"));
            assert_eq!(sorted(battle.setup()), sorted(scenario.describe(&position)), "{path}, {medium}");
            assert_eq!(battle.chronicle().latest.scenario.rules, design.rules, "{path}, {medium}");
            assert_eq!(battle.title, design.title);
            assert_eq!(battle.preset, design.preset);
            assert_eq!(battle.commanders, design.commanders);
        }
    }
}

#[test]
fn every_field_takes_two_armies_in_three_wings() {
    let armies = Design::template(Preset::Francesia).unwrap().setup;
    for name in FIELDS.names() {
        let mut design = FIELDS.design(name).unwrap();
        design.setup = Setup { ground: design.setup.ground, ..armies.clone() };
        let bytes = design.workbook(Medium::Drawn).unwrap();
        let battle = WorkbookBattle::open(bytes, &name.into(), &BattleOptions::default()).unwrap();
        assert_eq!(battle.setup().ground, design.setup.ground, "{name}");
    }
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    assert!(FIELDS.design("rigde").unwrap_err().to_string().ends_with("Did you mean \"ridge\"?"));
}

/// Each side must win one battle in so many. Prints the rows of the table in battles/README.md.
fn assert_fair(runs: u64, one_in: u64) {
    let mut unfair = Vec::new();
    for (path, design) in designs() {
        let (scenario, position) = Scenario::new(design.rules, &design.setup).unwrap();
        let tally = sample_battles(&scenario, &position, design.commanders, Sampling::new(runs, 1));
        let [first, second] = SideId::BOTH.map(|side| tally.won_by(Some(side)).count);
        let stalled = tally.ended_by(Ending::TurnLimit).count + tally.ended_by(Ending::Lull).count;
        let [short, median, long] = [0.1, 0.5, 0.9].map(|share| tally.turns.spread(0).quantile(share));
        let [top, bottom] = &design.setup.sides.0;
        let draws = tally.won_by(None).count;
        let secured = tally.ended_by(Ending::Secured).count;
        let wins = format!("{} {first}, {} {second}", top.name, bottom.name);
        println!("| `{path}` | {wins} | {draws} | {stalled} | {secured} | {median} ({short}-{long}) |");
        let is_idle_prize = scenario.rules.settings.secure_from > 0 && secured * (one_in + 2) < runs;
        let is_one_sided = first.min(second) * one_in < runs;
        let stalls_often = stalled * 5 >= runs;
        if is_idle_prize || is_one_sided || stalls_often || median < 5 {
            unfair.push(path);
        }
    }
    assert!(unfair.is_empty(), "one-sided, stalled or too short: {unfair:?}");
}

#[test]
fn each_side_wins_a_fifth_and_few_battles_stall() {
    assert_fair(40, 5);
}

#[test]
#[ignore = "slow in a debug build"]
fn each_side_wins_a_third_of_a_thousand_battles() {
    assert_fair(1000, 3);
}
