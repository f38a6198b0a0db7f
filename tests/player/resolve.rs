//! `check` and `resolve`, from a workbook to its result, sheets and files.

use std::collections::BTreeMap;

use crate::repair;
use crate::support::Desk;

const EXAMPLE: &str = "resolve worked-example.xlsx --turns 1 --dice 5,2,3,6,5,4,4,4,1,5,2,6,3,4,1,5,3,2,3,3,4";

#[test]
fn the_worked_example_comes_out_die_for_die() {
    let desk = Desk::with_board("worked-example.xlsx");
    let result = desk.json(&format!("{EXAMPLE} --csv out"));
    assert_eq!(result["output"], "worked-example.turn-01.xlsx");
    assert_eq!(result["winner"], "Red");
    assert_eq!(result["turns"], 1);
    let log: Vec<String> = desk.csv("out/log.csv").iter().map(|row| row[2..11].join(",")).collect();
    assert_eq!(
        log,
        [
            "phase,side,square,target,unit,type,dice,modifier,outcome",
            "initiative,Red,,,,,5,,",
            "initiative,Blue,,,,,2,,",
            "command,Red,,,,,3,0,1",
            "bombard,Red,b2,b1,,,6,0,1",
            "skirmish,Blue,b1,b2,,,5,0,1",
            "save,Blue,b1,,,militia,4,0,saved",
            "save,Red,b2,,,infantry,4,0,saved",
            "assault,Red,b2,b1,,,4 1 5 2,0,2",
            "assault,Blue,b1,b2,,,6 3 4 1,0,2",
            "pursuit,Red,b2,b1,,,5,0,1",
            "save,Blue,b1,,,militia,3,0,removed",
            "save,Blue,b1,,,light infantry,2,1,removed",
            "save,Blue,b1,,,infantry,3,1,saved",
            "save,Red,b2,,,infantry,3,0,removed",
            "save,Red,b2,,,infantry,4,0,saved",
            "end,Red,,,,,,,broken",
        ]
    );
    assert_eq!(desk.sheet("worked-example.turn-01.xlsx", "Orders")[1][5], "done in turn 1");
}

#[test]
fn the_result_sheet_gives_losses_by_type_and_luck() {
    let desk = Desk::with_board("worked-example.xlsx");
    desk.ok(&format!("{EXAMPLE} -o out.xlsx"));
    let rows: Vec<String> =
        desk.sheet("out.xlsx", "Result").iter().map(|row| row.join(" ").trim().to_owned()).collect();
    // Red rolled one die needing 5 and five needing 4, and scored four hits.
    let expected =
        ["Winner Red", "Militia 0 0 0 1 1 0 -1", "Total 4 1 3 4 2 2 -1", "Red 6 4 2.83", "Red 1 1 2 3 3 1 3.81"];
    for wanted in expected {
        assert!(rows.iter().any(|row| row.starts_with(wanted)), "{wanted}\n{rows:#?}");
    }
}

/// A count of units by side and type.
#[derive(Debug, Default, PartialEq)]
struct Tally(BTreeMap<(String, String), usize>);

impl Tally {
    fn of_board(desk: &Desk, file: &str) -> Self {
        let board = desk.json(&format!("check {file} --strict"));
        let mut tally = Self::default();
        for unit in board["units"].as_array().unwrap() {
            tally.add(unit["side"].as_str().unwrap(), unit["type"].as_str().unwrap());
        }
        tally
    }

    fn add(&mut self, side: &str, kind: &str) {
        *self.0.entry((side.to_owned(), kind.to_owned())).or_default() += 1;
    }

    fn count(&self, side: &str, kind: &str) -> usize {
        self.0.get(&(side.to_owned(), kind.to_owned())).copied().unwrap_or(0)
    }
}

#[test]
fn start_is_survivors_plus_casualties_on_the_board_the_sheets_and_the_files() {
    for (seed, name) in
        (1..).zip(["grayrock-typed.xlsx", "grayrock-drawn.xlsx", "drawn-bare.xlsx", "typed-habits.xlsx"])
    {
        let desk = Desk::with_board(name);
        assert_eq!(desk.json(&format!("resolve {name} --seed {seed} -o out.xlsx --csv csv"))["finished"], true);
        assert_eq!(repair::faults(&desk.bytes("out.xlsx")), [""; 0]);

        let casualties = desk.csv("csv/casualties.csv");
        let mut lost = Tally::default();
        for row in &casualties[1..] {
            lost.add(&row[3], &row[6]);
        }
        let log = desk.csv("csv/log.csv");
        let mut fell = Tally::default();
        for row in log.iter().filter(|row| row[10] == "removed" || row[2] == "capture") {
            fell.add(&row[3], &row[7]);
        }
        assert_eq!(fell, lost);

        let start = Tally::of_board(&desk, name);
        let left = Tally::of_board(&desk, "out.xlsx");
        let forces = desk.csv("csv/forces.csv");
        assert_eq!(forces.len() - 1, start.0.len());
        for row in &forces[1..] {
            let counts = [&start, &lost, &left].map(|tally| tally.count(&row[1], &row[3]));
            assert_eq!(row[4..], counts.map(|count| count.to_string()), "{name}");
            assert_eq!(counts[0], counts[1] + counts[2]);
        }

        // That workbook has a Log of the player's own.
        let log_sheet = if name == "typed-habits.xlsx" { "Battle Log" } else { "Log" };
        assert_eq!(desk.sheet("out.xlsx", "Casualties")[1..], casualties[1..]);
        assert_eq!(desk.sheet("out.xlsx", log_sheet)[1..], log[1..]);
    }
}

#[test]
fn a_players_own_log_and_rules_are_left_alone() {
    let desk = Desk::with_board("typed-habits.xlsx");
    desk.ok("typed-habits.xlsx --turns 1 -o one.xlsx --strict");
    desk.ok("one.xlsx --turns 1 -o two.xlsx --strict");
    assert_eq!(
        desk.sheet_names("two.xlsx"),
        ["Board", "sides ", "Log", "Rules", "Result", "Casualties", "Battle Log", "Record"]
    );
    let before = repair::parts(&desk.bytes("typed-habits.xlsx"));
    let after = repair::parts(&desk.bytes("two.xlsx"));
    for part in ["Log", "Rules"].map(|sheet| desk.part_of("two.xlsx", sheet)) {
        assert_eq!(before[&part], after[&part]);
    }
    assert_eq!(repair::new_faults(&desk.bytes("typed-habits.xlsx"), &desk.bytes("two.xlsx")), [""; 0]);
}

#[test]
fn a_write_up_can_be_made_in_the_same_run_and_share_the_folder_of_the_tables() {
    let desk = Desk::with_board("worked-example.xlsx");
    let told = desk.ok(&format!("{EXAMPLE} --report out --csv ./out")).out;
    let page = told.lines().find_map(|line| line.strip_prefix("The write-up is ")).unwrap();
    assert!(String::from_utf8(desk.bytes(page)).unwrap().contains(" broke"));
    assert_eq!(desk.csv("out/casualties.csv").len(), 4);
}

#[test]
fn too_few_dice_name_the_next_and_too_many_are_warned_of() {
    let desk = Desk::with_board("worked-example.xlsx");
    let message = desk.refused("resolve worked-example.xlsx --dice 5,2,3,6 --csv out");
    assert!(message.contains("The next die is for Blue: skirmishing at b1"), "{message}");
    assert!(desk.ok(&format!("{EXAMPLE},6,6")).err.contains("Only 21 of the 23 dice"));
}

#[test]
fn nothing_is_replaced_unless_the_player_says_so() {
    let desk = Desk::with_board("grayrock-typed.xlsx");
    let original = desk.bytes("grayrock-typed.xlsx");
    let call = "grayrock-typed.xlsx --turns 2";
    let names = [0, 1].map(|_| desk.json(call)["output"].clone());
    assert_eq!(names, ["grayrock-typed.turn-02.xlsx", "grayrock-typed.turn-02-2.xlsx"]);
    assert!(desk.refused(&format!("{call} -o grayrock-typed.turn-02.xlsx")).contains("--force"));
    assert!(desk.refused(&format!("{call} -o ./grayrock-typed.xlsx --force")).contains("--in-place"));
    assert!(desk.refused(&format!("{call} -o out.csv")).contains(".xlsx"));
    desk.ok(&format!("{call} -o grayrock-typed.turn-02.xlsx --force --csv csv"));
    assert!(desk.refused(&format!("{call} --csv csv")).contains("casualties.csv"));
    assert_eq!(desk.bytes("grayrock-typed.xlsx"), original);
    desk.ok(&format!("{call} --in-place"));
    assert_eq!(desk.bytes("grayrock-typed.backup.xlsx"), original);
    assert_eq!(desk.json("check grayrock-typed.xlsx")["turn"], 2);
}

#[test]
fn killed_at_any_moment_it_leaves_the_old_file_or_the_whole_new_one() {
    let call = ["grayrock-drawn.xlsx", "--seed", "1", "--in-place"];
    let desk = Desk::with_board(call[0]);
    let old = desk.bytes(call[0]);
    let began = std::time::Instant::now();
    desk.ok(&call.join(" "));
    let new = desk.bytes(call[0]);
    let took = began.elapsed();
    for twentieths in 4..24 {
        let desk = Desk::with_board(call[0]);
        let mut child = desk.command().args(call).stdout(std::process::Stdio::null()).spawn().unwrap();
        std::thread::sleep(took * twentieths / 20);
        child.kill().unwrap();
        child.wait().unwrap();
        let left = desk.bytes(call[0]);
        assert!(left == old || (left == new && desk.bytes("grayrock-drawn.backup.xlsx") == old));
    }
}

#[test]
fn a_players_text_stays_text_in_files_and_terminals() {
    let desk = Desk::new();
    let rules = ["Setting|Value", "title|=1+1\u{1b}[2J", "seed|1"];
    desk.write("a.xlsx", &[("Board", &["Red: 3 Militia|", "Blue: 3 Militia|"]), ("Rules", &rules)]);
    let ran = desk.ok("a.xlsx --csv csv");
    assert!(ran.out.starts_with("=1+1[2J"), "{}", ran.out);
    let log = desk.csv("csv/log.csv");
    assert!(log[1][0].starts_with("'=1+1") && log.iter().any(|row| row[9] == "-1"));
    desk.ok("a.xlsx --csv semi --semicolons");
    assert!(desk.bytes("semi/forces.csv").starts_with("\u{feff}battle;side;".as_bytes()));
}

#[test]
fn a_wrong_call_exits_with_2_and_a_missing_file_with_1() {
    let desk = Desk::with_board("grayrock-typed.xlsx");
    let mistyped = desk.run("reslove grayrock-typed.xlsx");
    assert!(mistyped.code == 2 && mistyped.err.contains("'resolve'"), "{mistyped:?}");
    for flags in
        ["--dice 7", "--grid 27x3", "--set break_at", "--commander Red=clever", "-o a.xlsx --in-place", "--turns 1001"]
    {
        assert_eq!(desk.run(&format!("resolve grayrock-typed.xlsx {flags}")).code, 2, "{flags}");
    }
    assert!(desk.refused("missing.xlsx").contains("missing.xlsx: there is no such file"));
}

#[test]
fn a_closed_pipe_does_not_stop_the_battle_being_saved() {
    let desk = Desk::with_board("grayrock-typed.xlsx");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = desk.command().args(["grayrock-typed.xlsx", "-o", "out.xlsx"]).stdout(writer).output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert_eq!(output.stderr, b"");
    assert_eq!(desk.json("check out.xlsx")["finished"], true);
}
