//! `boardless report`.

mod control_characters;
mod instalments;
mod pictures;
mod posting;

use crate::support::{Desk, assert_says};

const QUICK: &str = "report fought.xlsx -o out --runs 4";

/// A short battle, with a title and a note, fought for a turn to `fought.xlsx`.
fn fought() -> Desk {
    let desk = Desk::new();
    desk.write(
        "ford.xlsx",
        &[
            ("Board", &["Blackwood Forest; Синие: 3 Inf, Gen Müller||", "Royalists: 5 Inf, Cav|Hill|"]),
            ("Rules", &["Setting|Value", "title|Miller's <Ford>"]),
            ("Notes", &["Turn|Note", "1|Tea & biscuits"]),
        ],
    );
    desk.ok("resolve ford.xlsx -o fought.xlsx --seed 3 --turns 1");
    desk
}

fn text(desk: &Desk, name: &str) -> String {
    String::from_utf8(desk.bytes(name)).unwrap()
}

#[test]
fn the_folder_has_the_write_up_every_map_in_both_formats_and_the_csv_files() {
    let desk = fought();
    let before = desk.bytes("fought.xlsx");
    let result = desk.json(&format!("{QUICK} --semicolons"));
    let html = text(&desk, "out/report.html");
    assert_says(&html, &["Miller's &lt;Ford&gt;", "Синие", "General Müller", "Tea &amp; biscuits", "Blackwood Forest"]);
    assert!(!html.contains("<script") && !html.contains("<style") && !html.contains("<link"));
    for picture in result["pictures"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()) {
        assert!(html.contains(&format!(r#"src="{picture}""#)) && desk.path("out").join(picture).is_file(), "{picture}");
    }
    for name in ["opening", "turn-01", "end", "chances"] {
        assert!(desk.bytes(&format!("out/millers-ford-{name}.png")).starts_with(b"\x89PNG"));
        assert!(text(&desk, &format!("out/millers-ford-{name}.svg")).starts_with("<svg"));
    }
    assert!(text(&desk, "out/millers-ford-opening.svg").contains(r#"aria-label="Blackwood Forest""#));
    assert!(text(&desk, "out/casualties.csv").starts_with("\u{feff}battle;turn;"));
    assert_eq!(desk.bytes("fought.xlsx"), before);
}

#[test]
fn the_post_begins_with_a_moving_picture_of_every_turn() {
    let desk = fought();
    assert_eq!(desk.json(QUICK)["pictures"][0], "millers-ford-battle.gif");
    let film = desk.bytes("out/millers-ford-battle.gif");
    let mut decoder = gif::DecodeOptions::new().read_info(&film[..]).unwrap();
    let mut frames = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        frames.push(frame.buffer.iter().filter(|pixel| Some(**pixel) != frame.transparent).count());
    }
    // The opening is whole, and then the one turn and the end each change a part of it.
    let whole = usize::from(decoder.width()) * usize::from(decoder.height());
    let [opening, turn, end] = frames[..] else { panic!("not three frames: {frames:?}") };
    assert_eq!(opening, whole);
    assert!((1..whole / 2).contains(&turn) && end > 0, "{frames:?}");
}

#[test]
fn a_dispatch_is_signed_by_the_commander_of_the_side_that_is_named() {
    let desk = fought();
    let refusal = desk.refused(&format!("{QUICK} --voice Roylists"));
    assert!(refusal.contains("Did you mean \"Royalists\"?") && !desk.path("out").exists(), "{refusal}");
    desk.ok(&format!("{QUICK} --voice Синие"));
    assert!(text(&desk, "out/report.html").contains("General Müller, commanding Синие"));
}

/// The temporary files that there are.
fn litter(desk: &Desk) -> Vec<String> {
    desk.tree().into_iter().filter(|file| file.contains(".boardless-")).collect()
}

/// Starts a write-up that will never end, and waits until it has staged its CSV files.
fn endless_write_up(desk: &Desk) -> std::process::Child {
    let mut report =
        desk.command().args("report fought.xlsx -o out/post --runs 4000000000".split(' ')).spawn().unwrap();
    // One more is the lock.
    while litter(desk).len() < 5 {
        assert!(report.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    report
}

#[cfg(unix)]
#[test]
fn an_interrupted_write_up_leaves_nothing_behind() {
    let desk = fought();
    let before = desk.files();
    let mut report = endless_write_up(&desk);
    crate::support::send_signal(&report, "INT");
    assert_eq!(report.wait().unwrap().code(), Some(130));
    assert_eq!(desk.files(), before);
}

#[test]
fn a_killed_write_up_leaves_no_folder_and_the_next_run_clears_its_files_but_not_those_of_a_live_one() {
    let desk = fought();
    let mut report = endless_write_up(&desk);
    let staged = litter(&desk);
    let other_run = desk.run("new other.xlsx");
    let staged_after_other_run = litter(&desk);
    report.kill().unwrap();
    report.wait().unwrap();
    assert_eq!(other_run.code, 0);
    assert_eq!(staged_after_other_run, staged);
    assert!(!desk.path("out").exists());

    std::fs::write(desk.path(".boardless-a1B2c3.tmp"), "from an earlier release").unwrap();
    std::fs::write(desk.path("mine.tmp"), "not ours").unwrap();
    desk.ok("new third.xlsx");
    assert_eq!(desk.files(), ["ford.xlsx", "fought.xlsx", "mine.tmp", "other.xlsx", "third.xlsx"]);
}

#[test]
fn a_folder_that_cannot_be_made_is_refused() {
    let desk = fought();
    assert_says(&desk.refused("report fought.xlsx -o ford.xlsx"), &["a file has that name"]);
    assert_says(&desk.refused("report fought.xlsx -o ford.xlsx/post"), &["inside a file"]);
}

#[test]
fn a_write_up_is_replaced_only_with_force_but_another_format_may_join_it() {
    let desk = fought();
    let plain = format!("{QUICK} --voice plain");
    desk.ok(&plain);
    let first = text(&desk, "out/report.html");
    std::fs::write(desk.path("out/report.html"), "my own edits").unwrap();
    assert!(desk.refused(QUICK).contains("--force"));
    assert_eq!(text(&desk, "out/report.html"), "my own edits");

    desk.ok(&format!("{plain} --format bbcode --no-dice --image-base https://example.org/up"));
    let post = text(&desk, "out/report.bbcode.txt");
    assert!(post.contains("[img]https://example.org/up/millers-ford-opening.png[/img]"), "{post}");
    assert!(!post.contains("[table") && !post.contains("[Turn 1: initiative") && first.contains("[Turn 1: initiative"));

    desk.ok(&format!("{plain} --force --jobs 1"));
    assert_eq!(text(&desk, "out/report.html"), first);
}

#[test]
fn nothing_is_written_if_one_file_is_in_the_way() {
    let desk = fought();
    std::fs::create_dir(desk.path("out")).unwrap();
    std::fs::write(desk.path("out/millers-ford-end.png"), "a photograph").unwrap();
    assert!(desk.refused(QUICK).contains("millers-ford-end.png"));
    assert_eq!(std::fs::read_dir(desk.path("out")).unwrap().count(), 1);
}

#[test]
fn a_hand_edit_is_told_where_it_was_made() {
    let desk = fought();
    desk.retype("fought.xlsx", "Board", |rows| rows[1][3] = "Royalists: 2 Art".to_owned());
    desk.ok(&format!("{QUICK} --format markdown"));
    let post = text(&desk, "out/report.md");
    assert!(post.contains("After turn 1 there were changes by hand. The Royalists gained two batteries."), "{post}");
}

#[test]
fn a_battle_not_yet_fought_gets_its_forces_and_a_warning() {
    let desk = fought();
    assert!(desk.ok("report ford.xlsx --runs 4").err.contains("Nothing has been fought"));
    assert!(text(&desk, "ford-report/report.html").contains("has yet to begin"));
}

#[test]
fn a_war_with_seasons_but_no_battle_has_a_story() {
    let desk = Desk::new();
    let provinces: &[&str] = &[
        "Province|Owner|Centre|Neighbours",
        "Ash|Red|yes|Birch",
        "Birch||yes|Cedar",
        "Cedar||yes|Dale",
        "Dale||yes|Elm",
        "Elm|Blue|yes",
    ];
    let armies: &[&str] = &["Army|Nation|Name|Type|Province", "First|Red|Buffs|inf|Ash", "Second|Blue|Blues|inf|Elm"];
    let realms: &[&str] = &["Realm", "Red", "Blue"];
    let rules: &[&str] = &["Setting|Value", "war|map"];
    desk.write("war.xlsx", &[("Realms", realms), ("Provinces", provinces), ("Armies", armies), ("Rules", rules)]);
    assert_says(&desk.ok("report war.xlsx -o unbegun").err, &["Nothing has been fought"]);
    let season = desk.json("campaign war.xlsx --in-place --seed 1 --seasons 1");
    assert_eq!(season["battles"], serde_json::json!([]));
    assert_eq!(desk.ok("report war.xlsx -o out").err, "");
    assert_says(&text(&desk, "out/report.html"), &["The moves of season 1", "The war goes on"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_land_of_500_provinces_is_written_up_in_150_megabytes() {
    let limited = ["sh", "-c", r#"ulimit -d 146000 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_boardless")];
    let desk = Desk::with_program(limited.map(Into::into).to_vec());
    std::fs::copy(crate::support::project("tests/player/report/500-provinces.xlsx"), desk.path("war.xlsx")).unwrap();
    desk.ok("report war.xlsx -o out");
    let map = png::Decoder::new(std::io::Cursor::new(desk.bytes("out/war-map.png"))).read_info().unwrap();
    assert_eq!(map.info().width, 3840);
}

#[test]
fn a_wars_bill_counts_those_who_surrendered() {
    let desk = Desk::new();
    let case = crate::support::project("tests/cases/wars/surrender-uncounted/surrender-uncounted.xlsx");
    std::fs::write(desk.path("war.xlsx"), std::fs::read(case).unwrap()).unwrap();
    desk.ok("campaign war.xlsx --in-place --seasons 1");
    // Without their workbooks the battles are not written up, which would be slow.
    std::fs::remove_dir_all(desk.path("war-battles")).unwrap();
    desk.ok("report war.xlsx -o out");
    assert_says(&text(&desk, "out/report.html"), &["Of those, six surrendered"]);
}

#[test]
fn those_lost_on_the_table_are_not_pictured_standing() {
    let picture_after = |lost: &str| {
        let desk = Desk::new();
        desk.write("ford.xlsx", &[("Board", &["North: 2 Inf|Woods", "South: 2 Inf|Hill"])]);
        let armies: &[&str] = &["Army|Name|Type", "Whigs|Buffs|inf", "Tories|Blues|inf", "Tories|Lancers|cav"];
        let battles: &[&str] = &["Battle|Field|Attacker|Defender|Winner|Defender lost", "Ford|ford.xlsx|Whigs|Tories"];
        desk.write("war.xlsx", &[("Armies", armies), ("Battles", battles)]);
        desk.ok("campaign war.xlsx --in-place --seed 1 --battles 0 --set-up");
        desk.retype("war.xlsx", "Battles", |rows| rows[1][4..6].clone_from_slice(&["Whigs".into(), lost.into()]));
        desk.ok("campaign war.xlsx --in-place --report out");
        desk.bytes("out/01-ford-end.png")
    };
    assert!(picture_after("0") != picture_after("2"));
}

#[test]
fn a_campaign_links_each_battles_write_up_and_outlives_a_lost_workbook() {
    let desk = Desk::new();
    desk.write("ford.xlsx", &[("Board", &["North: 2 Inf|Woods", "South: 2 Inf|Hill"])]);
    let armies: &[&str] =
        &["Army|Name|Type", "Whigs|Buffs|inf", "Whigs|Greys|cav", "Tories|Blues|inf", "Tories|Lancers|cav"];
    let battles: &[&str] = &["Battle|Field|Attacker|Defender", "The Ford|ford.xlsx|Whigs|Tories"];
    desk.write("war.xlsx", &[("Armies", armies), ("Battles", battles)]);
    desk.ok("campaign war.xlsx -o fought.xlsx --seed 1 --set turn_limit=1 --report at-once");
    assert!(text(&desk, "at-once/report.html").contains(r#"<a href="01-the-ford/report.html">"#));
    desk.ok(&format!("{QUICK} --format markdown"));
    let post = text(&desk, "out/report.md");
    let parts = ["## Battle 1: The Ford", "the war between the Whigs and the Tories", "## The final standings"];
    assert_says(&post, &parts);
    for path in ["01-the-ford/report.md", "01-the-ford/01-the-ford-end.png"] {
        assert!(post.contains(&format!("]({path})")) && desk.path("out").join(path).is_file(), "{post}");
    }

    let results = desk.csv("out/results.csv");
    let file = results[0].iter().position(|heading| heading == "file").unwrap();
    std::fs::remove_file(desk.path("out").join(&results[1][file])).unwrap();
    assert!(desk.refused("report fought.xlsx -o again --strict").contains("The Ford"));
    assert!(desk.ok("report fought.xlsx -o again").err.contains("The Ford: It has no map"));
    assert!(text(&desk, "again/report.html").contains("The final standings"));
}

#[test]
fn a_chronicle_uses_the_players_own_columns_and_a_battle_knows_its_place_in_it() {
    let desk = Desk::new();
    desk.write("ford.xlsx", &[("Board", &["North: 2 Inf|Woods", "South: 2 Inf|Hill"])]);
    let armies: &[&str] =
        &["Army|Name|Type|History", "Whigs|Buffs|inf|Raised in Kent", "Whigs|Greys|cav", "Tories|Blues|inf"];
    let battles: &[&str] = &[
        "Battle|Season|Province|Weather|Field|Attacker|Defender|Winner",
        "The Ford|Spring 1750|Brenn|Fog|ford.xlsx|Whigs|Tories|Whigs",
        "Second Ford|Autumn 1750|Corve||ford.xlsx|Tories|Whigs",
    ];
    let notes: &[&str] = &["Battle|Note", "|A quarrel over tolls.", "2|Fought on a wet Sunday."];
    desk.write("war.xlsx", &[("Armies", armies), ("Battles", battles), ("Notes", notes)]);
    desk.ok("campaign war.xlsx -o fought.xlsx --seed 1 --set turn_limit=1");
    desk.ok(&format!("{QUICK} --format markdown --voice Tories"));
    let post = text(&desk, "out/report.md");
    let parts = [
        "> A quarrel over tolls.",
        "in Brenn in Spring 1750",
        "Weather: Fog",
        "## Battle 2",
        "> Fought on a wet",
        "Buffs: Raised in Kent",
    ];
    assert!(parts.map(|part| post.find(part).unwrap_or_else(|| panic!("{part}: {post}"))).is_sorted(), "{post}");
    let battle = text(&desk, "out/02-second-ford/report.md");
    let parts = [
        "second and last battle of the campaign",
        "Corve",
        "Autumn 1750",
        "the Ford",
        "wet Sunday",
        "your obedient servant",
        "## What followed",
    ];
    assert_says(&battle, &parts);
}
