//! The Windows program, under Wine, held against this system's. `scripts/test-windows` runs these.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command};

use crate::beside_excel::{marks_follow_downloads, with_war};
use crate::play::{answers, standing_off};
use crate::repair::parts;
use crate::support::{Desk, borrowed, fill_column, project, start};

fn program(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("WINDOWS_PROGRAMS").expect("scripts/test-windows sets this")).join(name)
}

fn windows() -> Desk {
    Desk::with_program(vec!["wine".into(), program("boardless.exe")])
}

fn stand_in(desk: &Desk, part: &str, word: &str) -> Command {
    let mut command = Command::new("wine");
    command.arg(program("stand-in.exe")).args([part, word]).current_dir(desk.path(""));
    command
}

/// The program in a console that closes once there is a file called `close`.
fn in_console(desk: &Desk, line: &str) -> Command {
    stand_in(desk, "console", &format!("\"Z:{}\" {line}", program("boardless.exe").display()))
}

fn close(desk: &Desk, mut console: Child) {
    // Held open, or the end of input would be what stops a game.
    let _input = console.stdin.take();
    fs::write(desk.path("close"), "").unwrap();
    assert!(console.wait().unwrap().success());
}

/// Each call must succeed and print the same on both systems, and the files must then be the same.
fn assert_alike(desks: &[Desk; 2], calls: &[&str]) {
    let input = answers(0..3000).replace('\n', "\r\n");
    for call in calls {
        let words: Vec<&str> = call.split(' ').collect();
        let [ours, theirs] = desks.each_ref().map(|desk| {
            let ran = desk.run_with(&words, &input);
            assert_eq!(ran.code, 0, "{call}\n{}", ran.err);
            [ran.out, ran.err].map(|text| text.replace('\\', "/"))
        });
        assert_eq!(ours, theirs, "{call}");
    }
    assert_eq!(desks[0].tree(), desks[1].tree());
    // A new workbook's zip names the system that made it, and a batch's memory has checks of its bytes.
    for file in desks[0].tree().iter().filter(|file| !file.ends_with(".boardless-batch.json")) {
        let [ours, theirs] = desks.each_ref().map(|desk| desk.bytes(file));
        assert!(ours == theirs || (file.ends_with(".xlsx") && parts(&ours) == parts(&theirs)), "{file} differs");
    }
}

#[test]
#[ignore = "needs Wine"]
fn every_command_gives_the_same_results_with_names_in_any_alphabet() {
    let desks = [Desk::new(), windows()];
    for desk in &desks {
        fs::create_dir(desk.path("Бой")).unwrap();
    }
    let calls = [
        "new Бой/Lützen.xlsx --drawn",
        "new Бой/関ヶ原.xlsx --preset portable-ecw",
        "resolve Бой/Lützen.xlsx --seed 7 -o Lützen-é.xlsx --csv Tabellen-ß",
        "verify Lützen-é.xlsx",
        "resolve Бой/Lützen.xlsx --seed 7 --turns 2 --commander Red=expert -o expert.xlsx",
        "resolve Бой/Lützen.xlsx --seed 7 --commander Red=player -o orders.xlsx",
        "play Бой/関ヶ原.xlsx --side Royalists --seed 7 -o 遊び.xlsx",
        "verify 遊び.xlsx",
        "batch Бой/*.xlsx --seed 7 -o Готово",
        "odds Бой/Lützen.xlsx --seed 7 --runs 500",
        "report Lützen-é.xlsx -o Récit --runs 20",
        "new Guerre-é.xlsx --war map",
        "campaign Guerre-é.xlsx --seed 7 --seasons 2",
        "resolve Бой/Lützen.xlsx --seed 7 --turns 1 --in-place",
    ];
    assert_alike(&desks, &calls);
}

#[test]
#[ignore = "needs Wine"]
fn a_workbook_that_excel_holds_is_read_with_a_warning_and_never_replaced() {
    let desk = windows();
    let name = "Lützen.xlsx";
    fs::copy(project("battles/grayrock.xlsx"), desk.path(name)).unwrap();
    let before = desk.bytes(name);
    let mut excel = start(&mut stand_in(&desk, "excel", name), "", "open");
    assert!(desk.ok("Lützen.xlsx -o b.xlsx").err.contains("changes that have not been saved there are not seen"));
    for call in ["Lützen.xlsx --in-place", "new Lützen.xlsx --force"] {
        assert!(desk.refused(call).contains("cannot write Lützen.xlsx: it is open in Excel"), "{call}");
    }
    assert!(excel.wait().unwrap().success() && desk.bytes(name) == before);
    assert_eq!(desk.ok("Lützen.xlsx --in-place").err, "");
}

#[test]
#[ignore = "needs Wine"]
fn an_output_keeps_the_mark_of_the_web() {
    marks_follow_downloads(windows());
}

#[test]
#[ignore = "needs Wine"]
fn a_reader_who_leaves_early_is_no_error() {
    let desk = with_war(windows());
    let mut program = start(desk.command().arg("a.xlsx"), "", "");
    program.stdout = None;
    assert!(program.wait().unwrap().success());
}

#[test]
#[ignore = "needs Wine"]
fn names_that_windows_forbids_get_a_plain_message() {
    let desk = with_war(windows());
    let calls = [
        ("new con.xlsx", "keeps the name CON"),
        ("check con.xlsx", "keeps the name CON"),
        ("a.xlsx -o nul.xlsx", "keeps the name NUL"),
        ("new what?.xlsx", "does not allow ?"),
        ("a.xlsx -o ab:c.xlsx", "does not allow :"),
        ("a.xlsx --csv aux", "keeps the name AUX"),
        ("batch a.xlsx -o etc.", "end with a dot"),
    ];
    for (call, why) in calls {
        assert!(desk.refused(call).contains(why), "{call}: {}", desk.run(call).err);
    }
}

#[test]
#[ignore = "needs Wine"]
fn paths_of_260_characters_or_more_work() {
    let desks = [Desk::new(), windows()];
    let deep = ["the-long-war-of-the-grayrock-succession"; 8].join("/");
    for desk in &desks {
        fs::create_dir_all(desk.path(&deep)).unwrap();
    }
    let calls = [
        "new @/a.xlsx",
        "resolve @/a.xlsx --seed 1 --turns 1 --in-place --csv @/csv",
        "batch @/*.xlsx -o @/out --seed 1",
        "new @/war.xlsx --campaign",
        "campaign @/war.xlsx --seed 1 --battles 1",
    ];
    let calls = calls.map(|call| call.replace('@', &deep));
    assert_alike(&desks, &borrowed(&calls));
}

#[test]
#[ignore = "needs Wine"]
fn a_campaign_goes_on_when_it_is_carried_to_the_other_system() {
    let mut ends = Vec::new();
    for [first, second] in [[windows(), Desk::new()], [Desk::new(), windows()]] {
        let first = with_war(first);
        fs::create_dir(first.path("Fields")).unwrap();
        fs::rename(first.path("a.xlsx"), first.path("Fields/Åby.xlsx")).unwrap();
        first.retype("war.xlsx", "Battles", |rows| fill_column(&mut rows[1..], 1, r"fields\åby"));
        first.ok("campaign war.xlsx --battles 1 --set-up --in-place");
        fs::rename(first.path(""), second.path("moved")).unwrap();
        ends.push(second.json("campaign moved/war.xlsx --finish --in-place").to_string().replace(r"\\", "/"));
        second.ok("report moved/war.xlsx --runs 1");
    }
    assert!(ends[0] == ends[1] && ends[0].contains("02-second.turn-"), "{ends:#?}");
}

#[test]
#[ignore = "needs Wine"]
fn closing_the_console_saves_a_game_even_in_mid_turn() {
    let desk = windows();
    standing_off(&desk);
    let input = "pass\n".repeat(6) + "attack\n";
    close(&desk, start(&mut in_console(&desk, "play in.xlsx"), &input, "Where does"));
    assert_eq!(desk.files(), ["in.turn-03.xlsx", "in.xlsx"]);
    assert_eq!(desk.json("verify in.turn-03.xlsx")["decisions"], 7);
}

#[test]
#[ignore = "needs Wine"]
fn closing_the_console_in_the_middle_of_a_write_up_leaves_no_files() {
    let desk = with_war(windows());
    desk.ok("a.xlsx --seed 1 -o b.xlsx");
    let before = desk.files();
    let mut console = in_console(&desk, "report b.xlsx --runs 100000000 -o story").spawn().unwrap();
    while desk.tree().iter().filter(|file| file.starts_with(".boardless-")).count() < 4 {
        assert!(console.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    close(&desk, console);
    assert_eq!(desk.files(), before);
}
