//! Workbooks that are open in a spreadsheet program, that were downloaded, or that are dropped on the program.

use std::fs;

use crate::support::{Desk, borrowed, project};

const MARK: &str = "[ZoneTransfer]\r\nZoneId=3\r\n";

/// With `a.xlsx`, and a campaign whose first battle is on it and whose second is not.
pub fn with_war(desk: Desk) -> Desk {
    fs::copy(project("tests/boards/grayrock-typed.xlsx"), desk.path("a.xlsx")).unwrap();
    let mut armies = vec!["Army|Name|Type".to_owned()];
    for number in 0..12 {
        let army = ["Red", "Blue"][number % 2];
        let kind = ["inf", "inf", "cav"][number % 3];
        armies.push(format!("{army}|No {number}|{kind}"));
    }
    let armies = borrowed(&armies);
    let battles = ["Battle|Field|Attacker|Defender", "First|a.xlsx|Red|Blue", "Second|random|Blue|Red"];
    desk.write("war.xlsx", &[("Armies", &armies), ("Battles", &battles), ("Rules", &["Setting|Value", "seed|2"])]);
    desk
}

#[test]
fn every_command_warns_of_a_workbook_that_is_open() {
    let desk = with_war(Desk::new());
    desk.ok("a.xlsx --turns 1 -o b.xlsx");
    let calls = [
        ("a", "check a.xlsx"),
        ("a", "resolve a.xlsx --turns 1"),
        ("a", "play a.xlsx --side both"),
        ("a", "odds a.xlsx --runs 10"),
        ("a", "adopt a.xlsx"),
        ("a", "open a.xlsx -o a.html"),
        ("a", "batch a.xlsx"),
        ("a", "campaign war.xlsx"),
        ("b", "verify b.xlsx"),
        ("b", "report b.xlsx --runs 1"),
        ("war", "campaign war.xlsx"),
        ("war", "odds war.xlsx --runs 2"),
    ];
    for (name, call) in calls {
        let lock = desk.path(&format!("~${name}.xlsx"));
        fs::write(&lock, "").unwrap();
        let told = desk.ok(call).err;
        assert_eq!(told.matches("open in Excel, so changes that have not been saved").count(), 1, "{call}: {told}");
        fs::remove_file(lock).unwrap();
    }
    assert_eq!(desk.json("check a.xlsx")["warnings"].as_array().unwrap().len(), 0);
    fs::write(desk.path(".~lock.a.xlsx#"), "").unwrap();
    assert!(desk.json("check a.xlsx")["warnings"][0].as_str().unwrap().contains("open in LibreOffice"));
    assert!(desk.refused("a.xlsx --strict").contains(".~lock.a.xlsx#"));
}

#[test]
fn what_is_made_from_a_downloaded_workbook_is_marked_as_downloaded_and_nothing_else_is() {
    marks_follow_downloads(Desk::new());
}

pub fn marks_follow_downloads(desk: Desk) {
    let desk = with_war(desk);
    let stream = |name: &str| desk.path(&format!("{name}:Zone.Identifier"));
    let is_marked = |name: &str| {
        assert!(desk.path(name).exists(), "{name} is not among {:?}", desk.tree());
        fs::read(stream(name)).is_ok_and(|mark| mark == MARK.as_bytes())
    };
    fs::copy(desk.path("a.xlsx"), desk.path("own.xlsx")).unwrap();
    fs::write(stream("a.xlsx"), MARK).unwrap();
    for call in
        ["a.xlsx -o b.xlsx", "adopt a.xlsx", "a.xlsx own.xlsx", "campaign war.xlsx -o w.xlsx", "a.xlsx --in-place"]
    {
        desk.ok(call);
    }
    for name in ["a.xlsx", "a.backup.xlsx", "b.xlsx", "a.adopted.xlsx", "fought/a.xlsx", "war-battles/01-first.xlsx"] {
        assert!(is_marked(name), "{name}");
    }
    for name in ["fought/own.xlsx", "w.xlsx", "war-battles/02-second.xlsx"] {
        assert!(!is_marked(name), "{name}");
    }
    fs::write(stream("war.xlsx"), MARK).unwrap();
    desk.ok("campaign war.xlsx -o v.xlsx");
    assert!(is_marked("v.xlsx"));
}

#[test]
fn several_files_or_a_folder_are_a_batch_in_a_new_folder_beside_them() {
    let desk = Desk::new();
    fs::create_dir(desk.path("turn 3")).unwrap();
    let dropped = ["turn 3/a.xlsx", "turn 3/b.xlsx"].map(|name| desk.path(name).display().to_string());
    for name in &dropped {
        fs::copy(project("tests/boards/grayrock-typed.xlsx"), name).unwrap();
    }
    for folder in ["turn 3/fought", "turn 3/fought-2"] {
        assert_eq!(desk.run_with(&[&dropped[0], &dropped[1]], "").code, 0);
        assert_eq!(desk.csv(&format!("{folder}/results.csv")).len(), 3);
    }
    assert_eq!(desk.run_with(&[&desk.path("turn 3").display().to_string()], "").code, 0);
    assert_eq!(desk.csv("fought/results.csv").len(), 3);
}
