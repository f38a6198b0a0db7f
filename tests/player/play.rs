//! `play`, through pipes.

use std::io::Write;
use std::process::Child;

use serde_json::Value;

use crate::support::{Desk, Ran, project, start};

/// A battle for each preset.
pub const BATTLES: [&str; 4] =
    ["battles/grayrock", "battles/village", "battles/river-fords", "templates/combat-rating"];

/// A desk with one of the sample battles as `in.xlsx`.
pub fn desk_with(battle: &str) -> Desk {
    let desk = Desk::new();
    std::fs::copy(project(&format!("{battle}.xlsx")), desk.path("in.xlsx")).unwrap();
    desk
}

/// Two wings face to face, so that every question is known.
fn duel(commander: &str) -> Desk {
    let desk = Desk::new();
    let sides = ["Side|Reserves|Commander", &format!("Red|1|{commander}"), "Blue|0|attack"];
    let board = ["Hill|Red: 3 Inf|", "|Woods; Blue: 2 Inf|", "||"];
    desk.write("in.xlsx", &[("Board", &board), ("Sides", &sides)]);
    desk
}

/// Every question has a first and a second choice, so each of these lines answers one.
pub fn answers(lines: std::ops::Range<u64>) -> String {
    // The top bit of a multiple of the golden ratio follows no short pattern.
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    lines.map(|line| if line.wrapping_mul(GOLDEN_RATIO) >> 63 == 0 { "1\n" } else { "2\n" }).collect()
}

fn play(desk: &Desk, line: &str, input: &str) -> Ran {
    let mut words = vec!["play"];
    words.extend(line.split_whitespace());
    desk.run_with(&words, input)
}

#[track_caller]
fn played(desk: &Desk, line: &str, input: &str) -> String {
    let ran = play(desk, line, input);
    assert_eq!(ran.code, 0, "{line}\n{}{}", ran.out, ran.err);
    ran.out
}

fn first_side(desk: &Desk) -> String {
    desk.json("check in.xlsx")["sides"][0]["name"].as_str().unwrap().to_owned()
}

#[test]
fn a_whole_battle_against_a_commander_verifies_under_every_preset() {
    for battle in BATTLES {
        let desk = desk_with(battle);
        let words = ["play", "in.xlsx", "--seed", "5", "-o", "out.xlsx", "--json", "--side", &first_side(&desk)];
        let ran = desk.run_with(&words, &answers(0..3000));
        let result: Value = serde_json::from_str(&ran.out).unwrap();
        assert_eq!(ran.code, 0, "{battle}: {}", ran.err);
        assert_eq!(result["finished"], true, "{battle}: {}", ran.err);
        assert!(ran.err.contains("  1  "), "with --json the prompts go to standard error");
        assert_eq!(desk.json("verify out.xlsx")["winner"], result["winner"], "{battle}");
    }
}

/// The paragraphs of a game's output that offer choices.
fn questions(out: &str) -> Vec<&str> {
    out.split("\n\n").filter(|part| part.contains("\n  1  ")).collect()
}

fn without_answer(question: &str) -> String {
    let (asked, _) = question.rsplit_once('>').unwrap();
    asked.to_owned()
}

#[test]
fn stopping_in_mid_turn_and_going_on_equals_one_sitting() {
    for battle in BATTLES {
        let desk = desk_with(battle);
        played(&desk, "in.xlsx --side both --seed 2 -o whole.xlsx", &answers(0..40));
        let mut out = played(&desk, "in.xlsx --side both --seed 2 --in-place", &answers(0..3));
        for lines in [3..4, 4..11, 11..40] {
            let asked = without_answer(questions(&out).last().unwrap());
            out = played(&desk, "in.xlsx --side both --in-place", &answers(lines));
            assert_eq!(without_answer(questions(&out)[0]), asked, "{battle}");
        }
        for sheet in ["Log", "Record"] {
            assert_eq!(desk.sheet("in.xlsx", sheet), desk.sheet("whole.xlsx", sheet), "{battle}: {sheet}");
        }
    }
}

#[test]
fn real_dice_are_asked_for_throw_by_throw_and_a_reroll_is_offered_after_seeing_them() {
    let desk = duel("attack");
    let input = "6\n1\nATTACK\n7\n1\nstay\n1,1 1 1\n1,1,2\nre-roll\n56\n6\n1 1\n12\nadv\n";
    let out = played(&desk, "in.xlsx --side red --own-dice -o out.xlsx", input);
    for said in [
        "Roll 1 die for Red: initiative> 6",
        "Type each die as a number from 1 to 6",
        "Roll 3 dice for Red: assault at b1> 1,1 1 1\nThat is 4 dice, and this throw needs 3 dice.",
        "b1 rolled 1 1 2 against b2: 0 hits, where 1.0 is the average.",
        "Roll 1 die for Red: re-roll at b1> 6",
        "Roll 2 dice for Blue: save at b2> 12",
        "Victory for Red after 1 turn",
    ] {
        assert!(out.contains(said), "{said}\n{out}");
    }
    let audit = desk.json("verify out.xlsx");
    assert_eq!(audit["own_dice"], 13);
    assert_eq!(audit["dice"], 13);
}

#[test]
fn enter_leaves_a_throw_to_the_seed_and_mine_leaves_the_enemy_to_it() {
    let desk = duel("attack");
    let out = played(&desk, "in.xlsx --side red --own-dice=mine --seed 1 -o out.xlsx", "\n");
    assert!(out.contains("for Red: initiative") && !out.contains("for Blue:"), "{out}");
    let audit = desk.json("verify out.xlsx");
    assert!(audit["own_dice"] == 0 && audit["dice"].as_u64() >= Some(2), "{audit}");
}

#[test]
fn wrong_answers_hints_help_and_going_back_change_nothing() {
    let desk = Desk::new();
    let board = ["Hill|Red: 3 Inf|Red: Cav", "|Woods; Blue: 2 Inf|", "||"];
    desk.write("in.xlsx", &[("Board", &board), ("Sides", &["Side|Commander", "Red|player", "Blue|"])]);
    let call = "in.xlsx --seed 1 --own-dice --dice 6,1,4 -o";
    played(&desk, &format!("{call} plain.xlsx"), "attack\nactivate b1\nmove a1\n");
    let input = "9\n\nwhat\nhint\nhelp\nboard\nback\nyes\nc1\nback\nB1\nmove b2\na1\nquit\n1\n";
    let out = played(&desk, &format!("{call} noisy.xlsx"), input);
    assert_eq!(desk.sheet("noisy.xlsx", "Record"), desk.sheet("plain.xlsx", "Record"));
    for said in [
        "Red> 9\nThere is no choice 9.",
        "The expert would choose ",
        "\"move b2\" is not one of the choices",
        "move a1  hill (cover)",
        "move c1  open; joins ",
        "Red's wing moved from b1 to a1.",
    ] {
        assert!(out.contains(said), "{said}\n{out}");
    }
    assert!(!out.contains('\u{1b}'));
}

#[test]
fn several_activations_on_one_line_equal_one_a_line() {
    let desk = Desk::new();
    let board = ["Red: Foot|Red: Foot|Red: Foot", "||", "||", "||", "Blue: Foot||"];
    desk.write("in.xlsx", &[("Board", &board), ("Rules", &["Setting|Value", "preset|portable-ecw", "events|no"])]);
    for (name, input) in [("each", "c1\na1\nleft\n"), ("line", "c1 a1\nleft\n")] {
        let out = played(&desk, &format!("in.xlsx --side red --seed 1 --dice 6,1,6,6,1 -o {name}.xlsx"), input);
        assert!(out.contains("from left   c1, then a1"), "{out}");
    }
    assert_eq!(desk.sheet("line.xlsx", "Record"), desk.sheet("each.xlsx", "Record"));
}

#[test]
fn listed_dice_that_run_out_say_what_is_next_and_the_game_is_kept() {
    let desk = duel("player");
    let ran = play(&desk, "in.xlsx --dice 6,1 -o out.xlsx", "attack\n");
    assert!(ran.code == 1 && ran.err.contains("The next die is for Red: command"), "{ran:?}");
    assert_eq!(desk.json("verify out.xlsx")["decisions"], 1);
}

#[test]
fn with_no_side_to_play_the_sides_are_named() {
    let desk = duel("attack");
    let ran = play(&desk, "in.xlsx", "");
    assert!(ran.code == 2 && ran.err.contains("--side Red, --side Blue or --side both"), "{ran:?}");
    assert!(desk.refused("play in.xlsx --side Rad").contains("Did you mean \"Red\"?"));
}

#[test]
fn turns_limits_the_game_and_csv_files_are_written() {
    let desk = desk_with("battles/grayrock");
    let out = played(&desk, "in.xlsx --side both --turns 2 --csv tables", &"pass\n".repeat(9));
    assert!(out.contains("To go on: boardless play in.turn-02.xlsx --side both"), "{out}");
    assert_eq!(desk.csv("tables/log.csv").iter().filter(|row| row[2] == "pass").count(), 4);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_first_prompt() {
    let desk = duel("player");
    std::fs::write(desk.path("taken.xlsx"), "mine").unwrap();
    for flags in ["-o taken.xlsx", "-o nowhere/out.xlsx", "--csv taken.xlsx"] {
        let ran = play(&desk, &format!("in.xlsx {flags}"), "1\n");
        assert_eq!(ran.code, 1, "{flags}: {}", ran.err);
        assert_eq!(ran.out, "", "{flags}");
        assert_eq!(desk.files().len(), 2, "{flags}");
    }
}

/// A game that has had one answer and waits at its second prompt.
fn waiting_game(desk: &Desk) -> Child {
    start(desk.command().args("play in.xlsx --own-dice -o out.xlsx".split(' ')), "6\n", "Blue: initiative> ")
}

#[test]
fn a_name_that_is_taken_during_the_game_gives_way_to_a_free_one() {
    let desk = duel("player");
    let game = waiting_game(&desk);
    std::fs::write(desk.path("out.xlsx"), "mine").unwrap();
    let output = game.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(desk.bytes("out.xlsx"), b"mine");
    assert!(String::from_utf8(output.stderr).unwrap().contains("saved as in.turn-00.xlsx"));
    assert_eq!(desk.json("verify in.turn-00.xlsx")["own_dice"], 1);
}

#[cfg(unix)]
#[test]
fn an_interrupt_a_hang_up_and_a_request_to_terminate_all_save() {
    for signal in ["INT", "HUP", "TERM"] {
        let desk = duel("player");
        let mut game = waiting_game(&desk);
        // Held open, or the end of input would be what stops the game.
        let _input = game.stdin.take();
        crate::support::send_signal(&game, signal);
        assert_eq!(game.wait().unwrap().code(), Some(0), "{signal}");
        assert_eq!(desk.json("verify out.xlsx")["own_dice"], 1, "{signal}");
    }
}

/// Two armies out of reach of each other, both the player's, so that two passes are a turn.
pub fn standing_off(desk: &Desk) {
    let board = ["Red: 3 Inf|", "|", "|", "|Blue: 3 Inf"];
    let rules = ["Setting|Value", "lull_limit|20", "seed|1"];
    let sides = ["Side|Commander", "Red|player", "Blue|player"];
    desk.write("in.xlsx", &[("Board", &board), ("Sides", &sides), ("Rules", &rules)]);
}

fn after_three_turns(desk: &Desk, flags: &str) -> Child {
    standing_off(desk);
    start(desk.command().args(["play", "in.xlsx"]).args(flags.split_whitespace()), &"pass\n".repeat(6), "Turn 4 of")
}

#[test]
fn killed_outright_after_three_turns_it_has_those_turns_on_disk_and_no_litter() {
    let cases = [
        ("", "in.turn-03.xlsx", "in.xlsx"),
        ("-o out.xlsx", "out.xlsx", "in.xlsx"),
        ("--in-place", "in.xlsx", "in.backup.xlsx"),
    ];
    for (flags, saved, untouched) in cases {
        let desk = Desk::new();
        let mut game = after_three_turns(&desk, flags);
        game.kill().unwrap();
        game.wait().unwrap();
        assert_eq!(desk.files().len(), 2, "{:?}", desk.files());
        assert_eq!(desk.json(&format!("verify {saved}"))["turns"], 3, "{flags}");
        assert_eq!(desk.sheet_names(untouched), ["Board", "Sides", "Rules"]);
    }
}

#[test]
fn an_earlier_turns_file_that_the_player_has_changed_or_opened_is_left_alone() {
    let cases = [
        ("", "in.turn-03.xlsx", 0),
        ("", "~$in.turn-03.xlsx", 0),
        ("-o out.xlsx --force", "out.xlsx", 1),
        ("-o out.xlsx", "~$out.xlsx", 1),
        ("--in-place", "in.xlsx", 1),
    ];
    for (flags, touched, code) in cases {
        let desk = Desk::new();
        let mut game = after_three_turns(&desk, flags);
        std::fs::write(desk.path(touched), "mine").unwrap();
        let before: Vec<_> = desk.files().into_iter().map(|name| (desk.bytes(&name), name)).collect();
        game.stdin.as_mut().unwrap().write_all("pass\n".repeat(4).as_bytes()).unwrap();
        assert_eq!(game.wait_with_output().unwrap().status.code(), Some(code), "{touched}");
        assert!(before.iter().all(|(bytes, name)| desk.bytes(name) == *bytes), "{touched}");
        assert_eq!(desk.files().len(), before.len() + 1, "{:?}", desk.files());
        assert_eq!(desk.json("verify in.turn-05.xlsx")["turns"], 5);
    }
}
