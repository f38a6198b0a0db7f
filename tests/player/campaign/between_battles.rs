//! What holds in every campaign: losses typed for a table battle, experience, recruits, random fields, and moving it.

use super::by_hand::{kill, set_up};
use super::*;

const NONE_RETURN: [&str; 2] = ["winner_returns|0", "loser_returns|0"];

/// A campaign whose Battles sheet has the columns for losses.
fn with_losses(units: usize, battles: &[&str], rules: &[&str]) -> Desk {
    let desk = war(units, &[], rules);
    let rows = ["Battle|Field|Attacker|Defender|Winner|Attacker lost|Defender lost"].iter().chain(battles);
    desk.retype(FILE, "Battles", |old| *old = rows.map(|row| row.split('|').map(String::from).collect()).collect());
    desk
}

fn lost_by(desk: &Desk, army: &str) -> usize {
    with_status(desk, "lost").iter().filter(|name| name.starts_with(army)).count()
}

#[test]
fn typed_losses_fall_on_units_that_the_dice_pick() {
    let desk = with_losses(8, &["First|open|Red|Blue|Blue|5|2"], &NONE_RETURN);
    let battle = &desk.json(&format!("{GO} --strict"))["battles"][0];
    assert_eq!(battle["fought"], "on the table");
    assert_eq!(battle["difference"], 3);
    assert_eq!([lost_by(&desk, "Red"), lost_by(&desk, "Blue"), lost_by(&desk, "Lord")], [5, 2, 0]);
    assert_eq!(column(&desk, FILE, "Casualties", "Unit").len(), 7);
}

#[test]
fn a_typed_number_takes_in_those_who_are_known_to_be_lost() {
    let desk = with_losses(6, &["First|open|Red|Blue"], &NONE_RETURN);
    let file = set_up(&desk).unwrap();
    kill(&desk, &file, "Red No 1");
    kill(&desk, &file, "Red No 2");
    for (winner, lost, fault) in [("", "3", "no Winner"), ("Red", "1", "lost 2 units"), ("Red", "7", "only 6 units")] {
        desk.retype(FILE, "Battles", |rows| {
            rows[1][4] = winner.into();
            rows[1][5] = lost.into();
        });
        let message = desk.refused(GO);
        assert!(message.contains("Battles!F2") && message.contains(fault), "{message}");
    }
    desk.retype(FILE, "Battles", |rows| rows[1][5] = "3".into());
    desk.ok(GO);
    assert_eq!(with_status(&desk, "lost")[..2], ["Red No 1", "Red No 2"]);
    assert_eq!(lost_by(&desk, ""), 3);
}

#[test]
fn a_list_of_fixtures_has_neither_experience_nor_recruits_unless_it_asks() {
    let qualities = |rules: &[&str]| {
        let battles = ["First|open|Red|Blue|Red|1|1", "Second|open|Red|Blue|Red|0|0"];
        let desk = with_losses(4, &battles, &[&NONE_RETURN[..], rules].concat());
        desk.retype(FILE, "Armies", |rows| {
            for row in rows[1..].iter_mut().filter(|row| row[3] != "general") {
                row[4] = "raw".into();
            }
        });
        desk.ok(GO);
        let rows = desk.sheet(FILE, "Armies");
        ["raw", "trained", "elite"].map(|quality| rows.iter().filter(|row| row[4] == quality).count())
    };
    assert_eq!(qualities(&["trained_on|1", "elite_on|1"]), [12, 0, 0]);
    assert_eq!(qualities(&["experience|yes", "trained_on|1", "elite_on|1"]), [9, 0, 3]);
    assert_eq!(qualities(&["experience|yes", "trained_on|1", "elite_on|7"]), [9, 3, 0]);
    assert_eq!(qualities(&["army_size|5"]), [16, 0, 0]);
}

#[test]
fn a_general_with_three_victories_adds_to_command() {
    for (victories, command) in [(2, "0"), (3, "1")] {
        let won = ["One|open|Red|Blue|Red", "Two|open|Blue|Red|Red", "Three|open|Red|Blue|Red"];
        let desk = with_losses(3, &[&won[..victories], &["Last|open|Red|Blue"]].concat(), &["experience|yes"]);
        desk.ok(&format!("{GO} --battles {victories}"));
        assert_eq!(column(&desk, &set_up(&desk).unwrap(), "Sides", "Command"), [command, "0"]);
    }
}

#[test]
fn recruits_follow_the_table_and_their_nations_names() {
    let desk = Desk::new();
    let armies = ["Army|Name|Type", "Grayrock|4th Grayrock Line|inf", "Blue|Marines|inf"];
    let recruits = ["Type|Weight|Nation|Called", "infantry|1", "guns|0", "cavalry|1|blue|Lancers"];
    let battles = ["Battle|Attacker|Defender|Winner", "First|Grayrock|Blue|draw"];
    let rules = ["Setting|Value", "army_size|3"];
    desk.write(FILE, &[("Armies", &armies), ("Battles", &battles), ("Recruits", &recruits), ("Rules", &rules)]);
    desk.ok(&format!("{GO} --strict"));
    let names = ["5th Grayrock Line", "6th Grayrock Line", "1st Blue Lancers", "2nd Blue Lancers"];
    assert_eq!(column(&desk, FILE, "Armies", "Name")[2..], names);
    assert_eq!(column(&desk, FILE, "Armies", "Type")[2..], ["infantry", "infantry", "cavalry", "cavalry"]);
    assert_eq!(desk.json("campaign war.xlsx --strict")["standings"][0]["units_ready"], 3);
}

#[test]
fn a_random_field_differs_from_battle_to_battle_and_suits_its_rules() {
    let battles = ["One|random|Red|Blue", "Two|Random|Red|Green", "Three|random|Blue|Green|||squared"];
    let desk = war(4, &battles, &["winner_returns|100%", "loser_returns|100%"]);
    let told = desk.json(&format!("{GO} --strict"));
    let board = |index: usize| desk.json(&format!("check {}", text(&told["battles"][index]["file"])));
    assert_ne!(board(0)["terrain"], board(1)["terrain"]);
    assert!(
        board(2)["terrain"].as_object().unwrap().keys().any(|square| !square.starts_with(['a', 'b', 'c', 'd', 'e']))
    );
}

#[test]
fn a_campaign_that_is_carried_elsewhere_finds_its_battles_and_fields() {
    let desk = war(3, &["First|open|Red|Blue", "Second|D:\\Games\\MAP.xlsx|Red|Green"], &[]);
    fs::copy(project("tests/boards/grayrock-typed.xlsx"), desk.path("map.xlsx")).unwrap();
    let file = set_up(&desk).unwrap();
    let away = Desk::new();
    desk.ok(&format!("resolve {file} -o {}", away.path("fought.xlsx").display()));
    let told = desk.json(&format!("{GO} --battles 0 --result {}", away.path("fought.xlsx").display()));
    assert_eq!(column(&desk, FILE, "Results", "File"), ["war-battles/fought.xlsx"], "{told}");
    // The battles' folder does not come along, but its files do.
    let file = set_up(&desk).unwrap();
    fs::rename(desk.path(&file), desk.path("02-second.xlsx")).unwrap();
    assert_eq!(desk.json(&format!("{GO} --finish"))["finished"], true);
}
