//! No unit is lost, doubled or in two armies, however the campaign is stopped and resumed.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::by_hand::{kill, set_up};
use super::*;

const ARMIES: [&str; 3] = ["Red", "Blue", "Green"];
const SCHEDULE: [&str; 5] = [
    "One|open|Red|Blue",
    "Two|river|Green|winner of One|||squared",
    "Three|camp|loser of One|Green|winner of One",
    "Four|town|Blue|Red||Green|combat-rating",
    "Five|ridge|winner of Four|Green",
];

#[derive(Clone, Copy, Debug)]
enum Step {
    Fight(u8),
    /// The battles' workbooks are written, and the campaign's never is.
    Killed,
    SetUp,
    ByHand,
    OnTheTable(usize),
    Recruit(usize),
    Transfer(usize, usize),
    Rename(usize),
    Reverse,
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        (0..3_u8).prop_map(Step::Fight),
        Just(Step::Killed),
        Just(Step::SetUp),
        Just(Step::ByHand),
        (0..9_usize).prop_map(Step::OnTheTable),
        (0..3_usize).prop_map(Step::Recruit),
        (1..19_usize, 0..3_usize).prop_map(|(row, army)| Step::Transfer(row, army)),
        (1..19_usize).prop_map(Step::Rename),
        Just(Step::Reverse),
    ]
}

fn take(desk: &Desk, step: Step, number: usize) {
    let armies = |change: &dyn Fn(&mut Rows)| desk.retype(FILE, "Armies", change);
    match step {
        Step::Fight(battles) => {
            desk.ok(&format!("{GO} --finish --battles {battles}"));
        }
        Step::Killed => {
            let before = desk.bytes(FILE);
            desk.ok(&format!("{GO} --battles 2"));
            fs::write(desk.path(FILE), before).unwrap();
        }
        Step::SetUp => {
            set_up(desk);
        }
        Step::ByHand | Step::OnTheTable(_) => {
            let Some(file) = set_up(desk) else { return };
            if let Step::OnTheTable(victim) = step {
                let names = column(desk, &file, "Units", "Name");
                kill(desk, &file, &names[victim % names.len()]);
                let row = 1 + column(desk, FILE, "Battles", "Winner").iter().position(String::is_empty).unwrap();
                desk.retype(FILE, "Battles", |rows| rows[row][7] = "attacker".into());
            } else {
                desk.ok(&format!("resolve {file}"));
            }
            desk.ok(&format!("{GO} --battles 0"));
        }
        Step::Recruit(army) => {
            armies(&|rows| rows.push([ARMIES[army], "", &format!("Recruit {number}x"), "inf"].map(String::from).into()))
        }
        Step::Transfer(row, army) => armies(&|rows| rows[row][0] = ARMIES[army].into()),
        Step::Rename(row) => armies(&|rows| rows[row][2] = format!("Renamed {number}x")),
        Step::Reverse => armies(&|rows| rows[1..].reverse()),
    }
}

/// Each unit of the Armies sheet, with its army.
fn roster(desk: &Desk) -> BTreeMap<String, String> {
    column(desk, FILE, "Armies", "Name").into_iter().zip(column(desk, FILE, "Armies", "Army")).collect()
}

fn check_books(desk: &Desk) {
    // Columns of units.csv.
    const ARMY: usize = 0;
    const NAME: usize = 2;
    const STATUS: usize = 4;
    const TIMES_LOST: usize = 8;
    const HISTORY: usize = 9;
    // Columns of casualties.csv.
    const BATTLE: usize = 0;
    const FATE: usize = 8;

    let told = desk.json(&format!("{GO} --finish --csv csv"));
    let units = desk.csv("csv/units.csv").split_off(1);
    let booked: BTreeMap<_, _> = units.iter().map(|row| (row[NAME].clone(), row[ARMY].clone())).collect();
    assert_eq!(booked, roster(desk));
    assert_eq!(units.len(), booked.len());

    let mut losses = 0;
    for row in &units {
        let lost: usize = row[TIMES_LOST].parse().unwrap();
        let back = row[HISTORY].matches("returned").count() + row[HISTORY].matches("escaped").count();
        let still_away = if row[STATUS] == "ready" { 0 } else { 1 };
        assert_eq!(lost, back + still_away, "{row:?}");
        losses += lost;
    }
    let mut deaths = desk.csv("csv/casualties.csv").split_off(1);
    deaths.retain(|row| row[FATE] != "damaged");
    assert_eq!(deaths.len(), losses);

    let battles = told["battles"].as_array().unwrap();
    let names: Vec<_> = battles.iter().map(|it| text(&it["battle"])).collect();
    assert_eq!(names, ["One", "Two", "Three", "Four", "Five"]);
    for battle in battles.iter().filter(|battle| !battle["file"].is_null()) {
        let name = text(&battle["battle"]);
        let mut began = fielded(desk, battle);
        began.sort();
        began.dedup();
        let served = units.iter().filter(|row| row[HISTORY].contains(&format!("{name} ("))).count();
        let board = desk.json(&format!("check {}", text(&battle["file"])));
        let left = board["units"].as_array().unwrap().len() + board["coming"].as_array().unwrap().len();
        let dead = deaths.iter().filter(|row| row[BATTLE] == name).count();
        assert_eq!(served, began.len(), "{name}");
        assert_eq!(left + dead, began.len(), "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 8, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 8, ..ProptestConfig::default()
    })]

    #[test]
    fn no_unit_is_lost_doubled_or_in_two_armies(seed in 0..1000_u32, steps in prop::collection::vec(step(), 3..9)) {
        let desk = war(5, &SCHEDULE, &[]);
        desk.retype(FILE, "Rules", |rows| rows[1][1] = seed.to_string());
        for (number, step) in steps.iter().enumerate() {
            let before = roster(&desk);
            take(&desk, *step, number);
            if !matches!(step, Step::Recruit(_) | Step::Transfer(..) | Step::Rename(_)) {
                prop_assert_eq!(roster(&desk), before);
            }
        }
        check_books(&desk);
    }
}
