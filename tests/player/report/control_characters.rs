//! Control characters in players' names reach no file of text, no file's name and no terminal.

use crate::support::{Desk, assert_says};

/// An escape sequence, a bell, a delete, a terminal's one-letter escape and a change of direction.
const CONTROLS: &str = "\u{1b}[31m\u{7}\u{7f}\u{9b}\u{202e}";

#[track_caller]
fn assert_plain(what: &str, text: &str) {
    for line in text.lines() {
        assert!(!line.contains(|c: char| c.is_control() || c == '\u{202e}'), "{what:?} has {line:?}");
    }
}

/// Writes a workbook that has the controls in place of each `~`.
fn write(desk: &Desk, name: &str, sheets: &[(&str, &[&str])]) {
    let spoil = |rows: &[&str]| rows.iter().map(|row| row.replace('~', CONTROLS)).collect();
    let spoilt: Vec<Vec<String>> = sheets.iter().map(|(_, rows)| spoil(rows)).collect();
    let rows: Vec<Vec<&str>> = spoilt.iter().map(|rows| crate::support::borrowed(rows)).collect();
    let sheets: Vec<(&str, &[&str])> = sheets.iter().zip(&rows).map(|((title, _), rows)| (*title, &rows[..])).collect();
    desk.write(name, &sheets);
}

/// Runs each command, and then looks at all that they have written.
fn assert_all_plain(desk: &Desk, commands: &[&str]) {
    for command in commands {
        let ran = desk.ok(command);
        assert_plain(command, &(ran.out + &ran.err));
    }
    for file in desk.tree() {
        assert_plain(&file, &file);
        if [".csv", ".md", ".txt", ".html", ".svg"].iter().any(|extension| file.ends_with(extension)) {
            assert_plain(&file, &String::from_utf8(desk.bytes(&file)).unwrap());
        }
    }
}

#[test]
fn none_in_a_battle_gets_out() {
    let desk = Desk::new();
    let board: &[&str] = &["Black~wood Forest; Bl~ue: 3 Inf, Gen Ha~tch||", "R~ed: 3 Inf, Gen Vo~ss|Hill|"];
    let rules: &[&str] = &["Setting|Value", "title|~=Mill~er's\nFord"];
    write(&desk, "ford.xlsx", &[("Board", board), ("Rules", rules), ("Notes", &["Turn|Note", "1|T~ea\nCa~ke"])]);
    let commands = [
        "check ford.xlsx --map map.svg",
        "check ford.xlsx --json",
        "odds ford.xlsx --runs 2 --seed 1 --csv odds.csv",
        "resolve ford.xlsx -o fought.xlsx --seed 3 --turns 1 --csv csv",
        "verify fought.xlsx",
        "batch ford.xlsx -o batch --seed 1 --json",
        "report fought.xlsx -o post --runs 1 --format markdown",
        "report fought.xlsx -o post --runs 1 --format bbcode",
        "report fought.xlsx -o post --runs 1",
    ];
    assert_all_plain(&desk, &commands);
    assert_says(&super::text(&desk, "post/report.md"), &["ea\n>\n> Ca"]);
    assert_eq!(desk.csv("batch/results.csv")[1][0], "[31m=Mill[31mer's Ford");
}

#[test]
fn none_in_a_campaign_gets_out() {
    let desk = Desk::new();
    write(&desk, "ford.xlsx", &[("Board", &["North: 2 Inf|Woods", "South: 2 Inf|Hill"])]);
    let armies: &[&str] = &["Army|Name|Type|History", "Wh~igs|Bu~ffs|inf|Ke~nt", "To~ries|Bl~ues|inf"];
    let battles: &[&str] = &["Battle|Wea~ther|Field|Attacker|Defender", "The F~ord|Fo~g|ford.xlsx|Wh~igs|To~ries"];
    write(&desk, "war.xlsx", &[("Armies", armies), ("Battles", battles)]);
    let commands = [
        "campaign war.xlsx --in-place --seed 1 --set turn_limit=1 --csv csv",
        "campaign war.xlsx --in-place --json",
        "report war.xlsx -o post --runs 1 --format markdown",
        "report war.xlsx -o post --runs 1 --format bbcode",
    ];
    assert_all_plain(&desk, &commands);
}
