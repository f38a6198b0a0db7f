//! A rename in one place holds everywhere, and for the whole past.

use super::edits::small_war;
use super::*;

const SHEETS: [&str; 11] = [
    "Provinces",
    "Realms",
    "Armies",
    "Moves",
    "Battles",
    "Sides",
    "War",
    "Results",
    "Standings",
    "Service",
    "Casualties",
];

fn after_two_seasons() -> Desk {
    let desk = small_war(&[]);
    desk.ok(&format!("{GO} --seasons 2 --strict"));
    desk
}

/// As a spreadsheet's Replace All does on one sheet.
fn replace(desk: &Desk, sheet: &str, was: &str, now: &str) {
    desk.retype(FILE, sheet, |rows| rows.iter_mut().flatten().for_each(|cell| *cell = cell.replace(was, now)));
}

/// Every cell of the sheets, with each list in order, since those go by the names.
fn cells(desk: &Desk, was: &str, now: &str) -> Vec<Vec<String>> {
    let mut cells = Vec::new();
    for cell in SHEETS.iter().flat_map(|sheet| desk.sheet(FILE, sheet)).flatten() {
        let mut items: Vec<String> = cell.replace(was, now).split(", ").map(str::to_owned).collect();
        items.sort();
        cells.push(items);
    }
    cells
}

#[track_caller]
fn assert_renamed(start: &Desk, was: &str, now: &str, edit: impl Fn(&Desk)) {
    let desk = twin_of(start);
    edit(&desk);
    desk.ok(&format!("{GO} --battles 0 --strict"));
    let differences: Vec<_> =
        cells(&desk, "", "").into_iter().zip(cells(start, was, now)).filter(|(a, b)| a != b).collect();
    assert_eq!(differences, []);
    assert_eq!(desk.json(&format!("{GO} --battles 0 --strict"))["output"], Value::Null);
}

#[test]
fn a_realm_is_renamed_on_realms_on_armies_or_on_war() {
    let start = after_two_seasons();
    assert_renamed(&start, "Ashland", "Zembla", |desk| replace(desk, "Realms", "Ashland", "Zembla"));
    assert_renamed(&start, "Ashland", "Zembla", |desk| replace(desk, "Armies", "Ashland", "Zembla"));
    assert_renamed(&start, "Ashland", "Zembla", |desk| drop(type_in(desk, "War", "Ashland", "Realm", "Zembla")));
}

#[test]
fn a_province_is_renamed_in_its_own_row_however_the_sheet_is_sorted() {
    let start = after_two_seasons();
    start.retype(FILE, "Provinces", |rows| rows[1..].reverse());
    assert_renamed(&start, "Hub", "Upper Hub", |desk| drop(type_in(desk, "Provinces", "Hub", "Province", "Upper Hub")));
}

#[test]
fn an_army_is_renamed_on_armies_or_on_standings() {
    let start = after_two_seasons();
    assert_renamed(&start, "Host", "Horde", |desk| replace(desk, "Armies", "Host", "Horde"));
    assert_renamed(&start, "Host", "Horde", |desk| drop(type_in(desk, "Standings", "Host", "Army", "Horde")));
}

#[test]
fn a_name_that_is_only_spelt_otherwise_is_a_rename_too() {
    let start = after_two_seasons();
    assert_renamed(&start, "Ashland", "Ash Land", |desk| replace(desk, "Realms", "Ashland", "Ash Land"));
    assert_renamed(&start, "Hub", "HUB", |desk| drop(type_in(desk, "Provinces", "Hub", "Province", "HUB")));
    assert_renamed(&start, "Host", "Höst", |desk| replace(desk, "Armies", "Host", "Höst"));
}

#[test]
fn a_workbook_of_an_old_format_takes_several_edits_at_once() {
    let desk = copy_of("tests/frozen/campaign-format-3-map");
    type_in(&desk, "Provinces", "Glumport", "Owner", "Redgrave");
    type_in(&desk, "Provinces", "Glumport", "Province", "Pit");
    type_in(&desk, "Provinces", "Crownhill", "Province", "Top");
    type_in(&desk, "War", "Bluderia", "Realm", "Azuria");
    let cell = type_in(&desk, "War", "Redgrave", "Units", "99");
    let told = desk.json(&format!("{GO} --battles 0"));
    assert_eq!(told["war"]["owners"]["Pit"], "Redgrave");
    assert!(column(&desk, FILE, "Realms", "Realm").contains(&"Azuria".to_owned()));
    assert!(!column(&desk, FILE, "Provinces", "Neighbours").concat().contains("Crownhill"));
    assert_says(&told["warnings"].to_string(), &[&cell]);
}

#[test]
fn a_name_may_be_replaced_on_every_sheet_at_once() {
    let start = after_two_seasons();
    for (was, now) in [("Elmland", "Old Elmland"), ("Hub", "Nave"), ("Van", "Vanguard")] {
        assert_renamed(&start, was, now, |desk| SHEETS.iter().for_each(|sheet| replace(desk, sheet, was, now)));
    }
}

#[test]
fn a_new_name_in_one_row_of_an_army_is_taken_for_its_own() {
    let desk = after_two_seasons();
    let ready = with_status(&desk, "ready").into_iter().find(|name| name.ends_with("Elm")).unwrap();
    type_in(&desk, "Armies", &ready, "Army", "Horde");
    assert_says(&desk.json(&format!("{GO} --battles 0"))["warnings"].to_string(), &["is taken for a new name of Host"]);
    assert!(!column(&desk, FILE, "Armies", "Army").contains(&"Host".to_owned()));
}

#[test]
fn names_that_are_exchanged_are_refused() {
    let desk = after_two_seasons();
    let armies = twin_of(&desk);
    desk.retype(FILE, "Provinces", |rows| fill_column(&mut rows[1..2], 0, "Ashby"));
    desk.retype(FILE, "Provinces", |rows| fill_column(&mut rows[2..3], 0, "Hub"));
    assert_says(&desk.refused(GO), &["Provinces!A2", "give one a third name"]);
    for (was, now) in [("Van", "Third"), ("Host", "Van"), ("Third", "Host")] {
        replace(&armies, "Armies", was, now);
    }
    assert_says(&armies.refused(GO), &["Rename one army in each run"]);
}

#[test]
fn a_rename_holds_while_a_battle_waits() {
    let desk = small_war(&[]);
    let file = super::by_hand::set_up(&desk).unwrap();
    type_in(&desk, "Provinces", "Hub", "Province", "Nave");
    for army in ["Van", "Host", "Band"] {
        replace(&desk, "Armies", army, &format!("New {army}"));
    }
    desk.ok(&format!("resolve {file}"));
    let told = desk.json(&format!("{GO} --seasons 1 --strict"));
    assert_eq!([&told["battles"][0]["battle"], &told["battles"][0]["fought"]], ["Nave", "by hand"]);
    assert_eq!(told["battles"][1]["battle"], "Second Nave");
}

#[test]
fn a_workbook_of_an_old_format_is_renamed_in_one_place_too() {
    for (sheet, heading, was) in [("Realms", "Realm", "Redgrave"), ("Provinces", "Province", "Glumport")] {
        let desk = copy_of("tests/frozen/campaign-format-3-map");
        type_in(&desk, sheet, was, heading, "Zembla");
        desk.ok(&format!("{GO} --battles 0 --strict"));
        let left = SHEETS.iter().filter(|sheet| desk.sheet(FILE, sheet).concat().contains(&was.to_owned()));
        assert_eq!(left.count(), 0);
        assert!(!tables_of(&desk).concat().concat().contains(&was.to_owned()));
    }
}

#[test]
fn fixtures_to_come_follow_a_renamed_army_or_battle() {
    let desk = war(2, &["First|open|Red|Blue||||Red", "Second|open|winner of First|Green|Blue"], &[]);
    desk.ok(&format!("{GO} --battles 1"));
    desk.retype(FILE, "Armies", |rows| {
        rows.iter_mut().filter(|row| row[0] == "Blue").for_each(|row| row[0] = "Navy".into())
    });
    type_in(&desk, "Battles", "First", "Battle", "Opening");
    desk.ok(&format!("{GO} --set-up --strict"));
    assert_eq!(desk.sheet(FILE, "Battles")[2][2..5], ["winner of Opening", "Green", "Navy"]);
    assert!(column(&desk, FILE, "Armies", "Nation").iter().all(String::is_empty));
}

#[test]
fn the_write_up_of_a_past_battle_has_an_armys_new_name() {
    let desk = war(2, &["First|open|Red|Blue|Green"], &["turn_limit|3"]);
    desk.ok(GO);
    desk.retype(FILE, "Armies", |rows| {
        for row in &mut rows[1..] {
            row[0] = row[0].replace("Red", "Crown").replace("Green", "Guild");
            row[2] = format!("Unit {}", row.last().unwrap());
        }
    });
    desk.ok("report war.xlsx -o story --runs 1 --format markdown --strict");
    let story = String::from_utf8(desk.bytes("story/01-first/report.md")).unwrap();
    // The battle's own workbook still names its units and generals, and Lord Red is Red for short.
    let story: String = story.lines().filter(|line| !line.contains("Lord ") && !line.contains(" No ")).collect();
    assert!(story.contains("Crown") && story.contains("Guild"), "{story}");
    assert!(!story.contains("Red") && !story.contains("Green"), "{story}");
}
