//! `verify`: what is found, and what is no tampering.

use serde_json::Value;

use crate::play::{BATTLES, desk_with};
use crate::support::{Desk, Rows, fill_column, project};

/// The columns of the Log that have a row's dice and its sentence.
const DICE: usize = 8;
const TEXT: usize = 11;

/// A desk with a finished battle as `out.xlsx`.
fn fought(battle: &str) -> Desk {
    let desk = desk_with(battle);
    desk.ok("resolve in.xlsx --seed 7 -o out.xlsx");
    desk
}

/// The first difference, as `place: text`, in a copy of `out.xlsx` with one sheet changed.
#[track_caller]
fn found(desk: &Desk, sheet: &str, change: impl FnOnce(&mut Rows)) -> String {
    std::fs::copy(desk.path("out.xlsx"), desk.path("bent.xlsx")).unwrap();
    desk.retype("bent.xlsx", sheet, change);
    let ran = desk.run("verify bent.xlsx --json");
    let audit: Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(ran.code, 1, "{audit:#}");
    assert_eq!(audit["verified"], false, "{audit:#}");
    let first = &audit["differences"][0];
    let told = format!("{}: {}", first["place"].as_str().unwrap_or_default(), first["text"].as_str().unwrap());
    assert!(ran.err.contains(first["text"].as_str().unwrap()), "{}", ran.err);
    told
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{text:?} lacks {part:?}");
}

/// The first row of a Record that starts so, if its check in the second column is left out.
fn row_of(rows: &Rows, start: &[&str]) -> usize {
    let starts_so = |row: &Vec<String>| {
        let values = [&row[..1], &row[2..]].concat();
        values.iter().zip(start).all(|(value, wanted)| value == wanted)
    };
    rows.iter().position(starts_so).unwrap()
}

fn another_face(dice: &str) -> String {
    format!("{}{}", if dice.starts_with('6') { 1 } else { 6 }, &dice[1..])
}

/// The check of a Record's row: an FNV-1a hash of its texts, as six letters.
fn check_of(texts: &[String]) -> String {
    const FNV_OFFSET: u32 = 0x811C_9DC5;
    const FNV_PRIME: u32 = 0x0100_0193;
    const LETTERS: &[u8; 16] = b"bcdfghjkmnpqrstv";

    let mut hash = FNV_OFFSET;
    for text in texts {
        for byte in text.bytes().filter(u8::is_ascii_graphic).chain(*b"|") {
            hash = (hash ^ u32::from(byte)).wrapping_mul(FNV_PRIME);
        }
    }
    let folded = hash ^ (hash >> 24);
    (0..6).map(|place| char::from(LETTERS[(folded >> (4 * place)) as usize % LETTERS.len()])).collect()
}

/// Gives each row of a Record the check that suits it, so that only the replay can tell that it was changed.
fn reseal(rows: &mut Rows) {
    let first = row_of(rows, &["boardless format"]);
    let mut check_before = String::new();
    for row in &mut rows[first..] {
        let last_filled = row.iter().rposition(|cell| !cell.is_empty()).unwrap().max(1);
        let mut texts = vec![check_before, row[0].clone()];
        texts.extend_from_slice(&row[2..=last_filled]);
        row[1] = check_of(&texts);
        check_before = row[1].clone();
    }
}

#[test]
fn under_every_preset_a_battle_verifies_until_a_die_or_a_casualty_is_touched() {
    for battle in BATTLES {
        let desk = fought(battle);
        let out = desk.ok("verify out.xlsx").out;
        assert!(out.contains("Every die came from the seed.") && !out.contains("Not checked"), "{out}");
        let log = desk.sheet("out.xlsx", "Log");
        let row = log.iter().rposition(|row| !row[DICE].is_empty()).unwrap();
        let dice = &log[row][DICE];
        let bent = another_face(dice);
        assert_eq!(
            found(&desk, "Log", |rows| rows[row][DICE].clone_from(&bent)),
            format!("Log!I{}: This cell has \"{bent}\", but it should have \"{dice}\".", row + 1)
        );
        assert_has(&found(&desk, "Casualties", |rows| drop(rows.remove(1))), "A row is missing here: turn ");
    }
}

#[test]
fn deleted_altered_and_added_rows_are_named() {
    let desk = fought("battles/grayrock");
    assert_has(&found(&desk, "Log", |rows| drop(rows.remove(2))), "Log!A3: A row is missing here: turn 1, phase");
    assert_has(&found(&desk, "Log", |rows| rows[4][TEXT] = "A famous day.".into()), "Log!L5: ");
    assert_has(&found(&desk, "Log", |rows| rows.insert(2, rows[1].clone())), "Log!A3: The battle has no such row");
    assert_has(&found(&desk, "Log", |rows| rows[4][0] = "Another".into()), "Log!A5: ");
    assert_has(&found(&desk, "Casualties", |rows| rows[1][8] = "damaged".into()), "Casualties!I2: ");
    assert_has(&found(&desk, "Casualties", |rows| rows.push(rows[1].clone())), "The battle has no such row");
    assert_has(&found(&desk, "Casualties", |rows| rows.truncate(1)), "Casualties!A2: A row is missing");
}

#[test]
fn any_changed_row_of_the_record_is_named() {
    let desk = fought("battles/grayrock");
    let record = desk.sheet("out.xlsx", "Record");
    for (start, col, value) in [
        (&["turn", "2"][..], 3, another_face(&record[row_of(&record, &["turn", "2"])][3])),
        (&["setting", "save_on"], 3, "2".to_owned()),
        (&["seed"], 2, "8".to_owned()),
        (&["outcome"], 2, "lull".to_owned()),
        (&["unit", "1"], 6, "nowhere".to_owned()),
    ] {
        let row = row_of(&record, start);
        assert_has(&found(&desk, "Record", |rows| rows[row][col] = value), &format!("Record!A{}: ", row + 1));
    }
    assert_has(&found(&desk, "Record", |rows| rows.truncate(30)), "has lost its last rows");
}

#[test]
fn the_replay_finds_what_the_checks_of_the_rows_would_not() {
    let desk = fought("battles/grayrock");
    let forged = |start: &[&str], col: usize, change: &dyn Fn(&str) -> String| {
        found(&desk, "Record", |rows| {
            let row = row_of(rows, start);
            rows[row][col] = change(&rows[row][col]);
            reseal(rows);
        })
    };
    let die = forged(&["turn", "2"], 3, &another_face);
    assert!(die.contains("Turn 2 does not follow. Die 1 (initiative) is a") && !die.contains("changed"), "{die}");
    assert_has(&forged(&["seed"], 2, &|_| "8".into()), "but the seed gives");
    assert_has(&forged(&["turn", "1"], 4, &|_| "move z9".into()), "is not one that the rules allow");
    assert_has(&forged(&["outcome"], 2, &|_| "lull".into()), "do not lead to this position");
    assert_has(&forged(&["setting", "turn_limit"], 3, &|_| "900".into()), "the battle was fought with 900");
}

#[test]
fn a_result_sheet_with_another_winner_or_other_losses_is_found() {
    let desk = fought("battles/grayrock");
    let result = desk.sheet("out.xlsx", "Result");
    for label in ["Result", "Total"] {
        let row = result.iter().position(|row| row[0] == label).unwrap();
        assert_has(&found(&desk, "Result", |rows| rows[row][1] = "99".into()), &format!("Result!B{}: ", row + 1));
    }
    let winner = found(&desk, "Result", |rows| {
        rows.retain(|row| row[0] != "Winner");
        rows.insert(4, vec!["Winner".into(), "Me".into()]);
    });
    assert_has(&winner, "Result!B5: This cell has \"Me\"");
}

/// Red is played by orders for a turn, and the workbook is saved as `out.xlsx`.
fn begun_by_orders() -> Desk {
    let desk = Desk::new();
    let board = ["Red: 4 Inf|Red: 2 Cav|", "||", "||", "||", "Blue: 3 Inf||Blue: 3 Inf"];
    let sides = ["Side|Commander", "Red|player", "Blue|attack"];
    let rules = ["Setting|Value", "save_on|4", "seed|3"];
    let orders = ["Side|Wing|Move to|Status", "Red|a1|a2|"];
    desk.write("in.xlsx", &[("Board", &board), ("Sides", &sides), ("Rules", &rules), ("Orders", &orders)]);
    desk.ok("resolve in.xlsx --turns 1 --dice 6,1,1 -o out.xlsx");
    desk
}

#[test]
fn a_battle_by_orders_with_a_hand_edit_half_way_verifies_and_lists_it() {
    let desk = begun_by_orders();
    desk.retype("out.xlsx", "Board", |rows| rows[1][2] = "Red: Cav".into());
    let out = desk.ok("verify out.xlsx").out;
    assert_has(&out, "Hand edits since the last run:\n  Red's cavalry left b1, as lost.");
    desk.retype("out.xlsx", "Orders", |rows| rows.push(["Red", "a2", "a3"].map(String::from).to_vec()));
    desk.ok("resolve out.xlsx --turns 1 --dice 6,1,1 -o second.xlsx");
    assert_eq!(desk.json("resolve second.xlsx --commander Red=attack -o end.xlsx")["finished"], true);
    let out = desk.ok("verify end.xlsx").out;
    assert_has(
        &out,
        "Hand edits between runs:\n  after turn 1: Red's cavalry left b1, as lost.\n  after turn 2: the Commander",
    );
    assert_has(&out, "starred in the Record: 6, in turns 1 to 2.");
}

#[test]
fn a_rule_or_seed_that_is_changed_is_a_difference_until_a_run_logs_it() {
    let desk = begun_by_orders();
    assert_has(&found(&desk, "Rules", |rows| rows[2][1] = "4".into()), "Rules!B3: seed is 4, but the battle was");
    assert_has(&found(&desk, "Rules", |rows| rows[1][1] = "banana".into()), "Rules!B2: save_on: \"banana\"");
    let rule = found(&desk, "Rules", |rows| rows[1][1] = "5".into());
    assert_has(&rule, "Rules!B2: save_on is 5, but the battle was fought with 4.");
    desk.ok("resolve bent.xlsx --commander Red=attack --seed 9 -o end.xlsx");
    let out = desk.ok("verify end.xlsx").out;
    assert_has(&out, "after turn 1: the seed changed from 3 to 9.\n  after turn 1: save_on changed from 4 to 5.");
}

#[test]
fn an_opening_must_follow_from_the_last_end_and_its_edits() {
    let desk = begun_by_orders();
    desk.retype("out.xlsx", "Board", |rows| rows[1][2] = "Red: Cav".into());
    desk.ok("resolve out.xlsx --turns 0 --in-place");
    let hidden = found(&desk, "Record", |rows| {
        rows.remove(row_of(rows, &["edit", "removed"]));
        reseal(rows);
    });
    assert_has(&hidden, "This is not logged: Red's cavalry left b1, as lost.");
}

#[test]
fn sorting_and_columns_or_notes_of_the_players_own_are_no_tampering() {
    let desk = fought("battles/village");
    desk.retype("out.xlsx", "Log", |rows| {
        rows[1..].sort_by(|a, b| b[TEXT].cmp(&a[TEXT]));
        for row in rows.iter_mut() {
            row.insert(2, "Mine".into());
        }
        rows.push(vec!["What a day".into()]);
    });
    assert_eq!(desk.json("verify out.xlsx")["unchecked"], serde_json::json!([]));
}

#[test]
fn sheets_and_columns_that_are_gone_are_said_to_be_unchecked() {
    let desk = fought("battles/grayrock");
    desk.retype("out.xlsx", "Log", |rows| {
        for row in rows {
            row.truncate(TEXT);
        }
    });
    desk.patch("out.xlsx", "xl/workbook.xml", |xml| xml.replace("\"Casualties\"", "\"Old\""));
    let out = desk.ok("verify out.xlsx").out;
    assert_has(&out, "Not checked:\n  Text on the Log sheet, which has no such column.\n  The Casualties sheet");
}

/// As another release might have put them.
fn reword(desk: &Desk, file: &str) {
    desk.retype(file, "Log", |rows| fill_column(&mut rows[1..], TEXT, "So it was, in 1642."));
    desk.retype(file, "Result", |rows| {
        for row in rows {
            match row[0].as_str() {
                "Result" | "Why" => row[1] = "A day.".into(),
                "Hits" => row[2] = "Scored".into(),
                _ => {}
            }
        }
    });
}

#[test]
fn another_releases_sentences_are_no_tampering_but_its_facts_still_count() {
    let desk = fought("battles/grayrock");
    desk.retype("out.xlsx", "Record", |rows| {
        let row = row_of(rows, &["wording"]);
        rows[row][2] = "bbbbbb".into();
        reseal(rows);
    });
    std::fs::copy(project("tests/frozen/format-1-typed.xlsx"), desk.path("old.xlsx")).unwrap();
    for file in ["old.xlsx", "out.xlsx"] {
        reword(&desk, file);
        assert_has(&desk.ok(&format!("verify {file}")).out, "Sentences such as Log!L2, which another release");
    }
    assert_has(&found(&desk, "Log", |rows| rows[1][DICE] = another_face(&rows[1][DICE])), "Log!I2: ");
}

#[test]
fn a_sentence_of_this_release_may_be_put_another_way_but_must_keep_its_facts() {
    let desk = fought("battles/grayrock");
    desk.retype("out.xlsx", "Log", |rows| {
        for row in &mut rows[1..] {
            row[TEXT] = row[TEXT].replace("rolled", "threw");
        }
    });
    assert_eq!(desk.json("verify out.xlsx")["unchecked"], serde_json::json!([]));
    assert_has(&found(&desk, "Log", |rows| rows[1][TEXT] = rows[1][TEXT].replace(char::is_numeric, "9")), "Log!L2: ");
}

/// Replaces words throughout a sheet, and reseals it if it is a Record.
fn retell(rows: &mut Rows, old: &str, new: &str) {
    for cell in rows.iter_mut().flatten() {
        *cell = cell.replace(old, new);
    }
    if rows.iter().any(|row| row[0] == "wording") {
        reseal(rows);
    }
}

#[test]
fn a_remark_in_other_words_still_accounts_for_its_change() {
    let desk = begun_by_orders();
    desk.ok("resolve out.xlsx --turns 0 --seed 9 --set save_on=5 --in-place");
    for sheet in ["Record", "Log"] {
        desk.retype("out.xlsx", sheet, |rows| retell(rows, "changed from", "was taken from"));
    }
    assert_has(&desk.ok("verify out.xlsx").out, "save_on was taken from 4 to 5.");
    let difference = found(&desk, "Record", |rows| retell(rows, "4 to 5", "4 to 6"));
    assert_has(&difference, "not logged: save_on changed from 4 to 5");
}

#[test]
fn a_later_releases_setting_is_reported_as_that() {
    let desk = fought("battles/grayrock");
    desk.retype("out.xlsx", "Record", |rows| {
        let row = row_of(rows, &["setting", "save_on"]);
        rows.insert(row, rows[row].clone());
        rows[row][2] = "weather".into();
        reseal(rows);
    });
    for message in ["verify", "resolve"].map(|command| desk.refused(&format!("{command} out.xlsx"))) {
        assert_has(&message, "A newer Boardless wrote this Record, with \"setting weather");
        assert!(!message.contains("changed") && !message.contains("does not verify"), "{message}");
    }
}

#[test]
fn a_decimal_point_that_is_taken_out_is_found() {
    let desk = fought("templates/combat-rating");
    let record = desk.sheet("out.xlsx", "Record");
    let row = record.iter().position(|row| row.iter().any(|cell| cell == "16.5")).unwrap();
    let col = record[row].iter().position(|cell| cell == "16.5").unwrap();
    let difference = found(&desk, "Record", |rows| rows[row][col] = "165".into());
    assert_has(&difference, &format!("Record!A{}: This row", row + 1));
}

#[test]
fn a_workbook_with_no_battle_is_refused() {
    assert_has(&desk_with("battles/grayrock").refused("verify in.xlsx"), "There is no battle to verify");
}

#[test]
#[ignore = "needs LibreOffice"]
fn a_battle_that_libreoffice_has_saved_verifies() {
    for battle in BATTLES {
        let desk = fought(battle);
        let profile = format!("-env:UserInstallation=file://{}", desk.path("profile").display());
        let mut office = std::process::Command::new("soffice");
        office.arg(profile).args(["--headless", "--convert-to", "xlsx", "--outdir", "saved", "out.xlsx"]);
        assert!(office.current_dir(desk.path("")).output().unwrap().status.success());
        assert_eq!(desk.json("verify saved/out.xlsx"), desk.json("verify out.xlsx"), "{battle}");
    }
}
