//! `report --season` and `--battle`, and a campaign's battle written up alone.

use serde_json::Value;

use super::text;
use crate::support::{Desk, assert_says, borrowed, project};

const MOST_PICTURES: usize = 10;
const MOST_BYTES: u64 = 1_500_000;

/// Two realms, each of which marches on the centre between them. It is over in two seasons.
fn small_war(notes: &[&str]) -> Desk {
    let desk = Desk::new();
    let provinces: &[&str] =
        &["Province|Owner|Centre|Neighbours", "Ash|Norland|yes|Birch", "Birch||yes|Cedar", "Cedar|Sudmark|yes"];
    let armies: &[&str] = &[
        "Army|Nation|Province|Name|Type",
        "Army of the Hills|Norland|Ash|Buffs|inf",
        "Army of the Hills|Norland|Ash|Greys|cav",
        "Armée du Sud|Sudmark|Cedar|Blues|inf",
    ];
    let moves: &[&str] = &[
        "Season|Army|Order|To|Notes",
        "1|Army of the Hills|move|Birch|By night.",
        "1|Armée du Sud|move|Birch",
        "2|Army of the Hills|hold||A feint is planned.",
    ];
    let rules: &[&str] = &["Setting|Value", "war|map", "title|The Birch War", "start_year|1757", "season_limit|2"];
    let sheets = [("Provinces", provinces), ("Armies", armies), ("Moves", moves), ("Rules", rules), ("Notes", notes)];
    desk.write("war.xlsx", &sheets);
    desk
}

/// Gives the text of the post, which must be within a post's allowance and have only its own pictures beside it.
fn post(desk: &Desk, flags: &str) -> String {
    let written: Value = desk.json(&format!("report war.xlsx --runs 2 --format markdown --force {flags}"));
    let output = desk.path(written["output"].as_str().unwrap());
    let pictures = written["pictures"].as_array().unwrap();
    let files: Vec<_> = std::fs::read_dir(output.parent().unwrap()).unwrap().map(Result::unwrap).collect();
    assert!((1..=MOST_PICTURES).contains(&pictures.len()), "{pictures:?}");
    assert_eq!(files.len(), pictures.len() + 1);
    assert!(pictures.iter().all(|name| output.with_file_name(name.as_str().unwrap()).is_file()));
    assert!(files.iter().map(|file| file.metadata().unwrap().len()).sum::<u64>() <= MOST_BYTES);
    std::fs::read_to_string(output).unwrap()
}

#[test]
fn each_season_has_a_post_with_its_own_notes_and_the_last_is_the_peace() {
    let notes =
        ["Battle|Note|Season", "|A quarrel over tolls.", "Season 1|A wet spring.", "|Cold.|Autumn 1757", "1|Muddy."];
    let desk = small_war(&notes);
    desk.ok("campaign war.xlsx --in-place --seed 1 --seasons 1");
    let first = post(&desk, "--season 1");
    let parts = [
        "# The Birch War: Spring 1757",
        "Norland and Sudmark went to war",
        "> A quarrel over tolls.",
        "> A wet spring.",
        "> Army of the Hills: By night.",
        "the Armée du Sud to",
        "## The Battle of Birch",
        "of the three centres",
        "> Muddy.",
        "### The outcome",
        "## The end of spring 1757",
        "## What is at stake",
    ];
    assert!(parts.map(|part| first.find(part).unwrap_or_else(|| panic!("{part}: {first}"))).is_sorted(), "{first}");
    assert!(!first.contains("Cold.") && !first.contains("feint"), "{first}");
    assert_says(&desk.refused("report war.xlsx --season 2"), &["is not a season that has begun", "Give 1."]);

    desk.ok("campaign war.xlsx --in-place");
    assert_eq!(post(&desk, "--season Spring-1757"), first);
    let last = post(&desk, "--season last");
    assert_says(&last, &["Autumn 1757", "> Cold.", "feint", "## The peace", "## The cost of the war"]);
    assert!(!last.contains("tolls") && !last.contains("at stake"), "{last}");
    assert!(desk.path("war-season-02/report.md").is_file());
}

#[test]
fn a_note_that_belongs_to_no_post_is_told_of() {
    let desk = small_war(&["Battle|Note", "Sprng 1757|Wet.", "Season 9|Later."]);
    desk.ok("campaign war.xlsx --in-place --seed 1 --seasons 1");
    std::fs::remove_dir_all(desk.path("war-battles")).unwrap();
    let warnings = desk.ok("report war.xlsx --season 1").err;
    assert_says(&warnings, &["\"Sprng 1757\" is not a battle or a season", "Birch: It has no map"]);
    assert!(!warnings.contains("Season 9"));
    desk.ok("report war.xlsx");
    assert_says(&text(&desk, "war-report/report.html"), &["Sprng 1757: Wet.", "Later."]);
}

#[test]
fn a_realm_may_write_the_dispatch_of_its_battle() {
    let desk = small_war(&["Battle|Note"]);
    desk.ok("campaign war.xlsx --in-place --seed 1 --seasons 1");
    assert_says(&post(&desk, "--battle Birch --voice Sudmark"), &["The Birch War: The Battle of Birch", "commanding"]);
}

#[test]
fn a_battle_that_is_written_up_alone_says_what_it_was_fought_for() {
    let desk = small_war(&["Battle|Note"]);
    let alone = |battle: &Value| {
        desk.ok(&format!("report {} -o alone --runs 2 --format markdown --force", battle["file"].as_str().unwrap()));
        text(&desk, "alone/report.md")
    };
    let purpose = ["first battle of the Birch War, fought in spring 1757", "both wanted Birch", "of the three centres"];
    let waiting = alone(&desk.json("campaign war.xlsx --in-place --seed 1 --battles 0 --set-up")["waiting"]);
    assert_says(&waiting, &purpose);
    assert!(!waiting.contains("What followed"), "{waiting}");

    let fought = &desk.json("campaign war.xlsx --in-place --finish --seasons 1")["battles"][0];
    let counted = alone(fought);
    assert_says(&counted, &purpose);
    assert_says(&counted, &["## What followed", "had taken Birch"]);

    std::fs::copy(desk.path(fought["file"].as_str().unwrap()), desk.path("sent.xlsx")).unwrap();
    let sent = alone(&serde_json::json!({ "file": "sent.xlsx" }));
    assert_says(&sent, &["The battle was fought for the province of Birch, in spring 1757."]);
}

#[test]
fn a_season_of_many_battles_keeps_within_its_allowance() {
    let desk = Desk::new();
    let mut provinces = vec!["Province|Owner|Centre|Neighbours".to_owned()];
    let mut armies = vec!["Army|Nation|Province|Name|Type".to_owned()];
    let mut moves = vec!["Army|Order|To".to_owned()];
    for front in 1..=9 {
        provinces.extend([format!("Hill {front}|North|yes|Dale {front}"), format!("Dale {front}|South|yes")]);
        armies.push(format!("Van {front}|North|Hill {front}|Buffs {front}|inf"));
        armies.push(format!("Guard {front}|South|Dale {front}|Blues {front}|inf"));
        moves.extend([format!("Van {front}|move|Dale {front}"), format!("Guard {front}|hold")]);
    }
    let rules: &[&str] = &["Setting|Value", "war|map", "turn_limit|2"];
    let [provinces, armies, moves] = [&provinces, &armies, &moves].map(|rows| borrowed(rows));
    desk.write("war.xlsx", &[("Provinces", &provinces), ("Armies", &armies), ("Moves", &moves), ("Rules", rules)]);
    desk.ok("campaign war.xlsx --in-place --seed 1 --seasons 1");
    let post = post(&desk, "--season 1");
    assert_eq!(post.matches("![").count(), MOST_PICTURES);
    assert_eq!(post.matches("## The Battle of Dale").count(), 9);
    assert_eq!(post.matches("### The outcome").count(), 1);
}

#[test]
fn other_campaigns_have_a_post_for_each_battle() {
    for (sample, stakes) in [("politics", "## What is at stake"), ("campaign", "## The standings")] {
        let desk = Desk::new();
        std::fs::copy(project(&format!("battles/grayrock-{sample}.xlsx")), desk.path("war.xlsx")).unwrap();
        assert_says(&desk.refused("report war.xlsx --battle 1"), &["No battle of this campaign has been fought"]);
        desk.ok("campaign war.xlsx --in-place --seed 1 --battles 1 --set turn_limit=3");
        assert_says(&post(&desk, "--battle 1"), &["## The outcome", "## The bill", stakes]);
        assert_says(&desk.refused("report war.xlsx --season 1"), &["Only a war on a map has seasons"]);
        assert_says(&desk.refused("report war.xlsx --battle 2"), &["\"2\" is not a battle that has been fought"]);
    }
    let desk = super::fought();
    assert_says(&desk.refused("report fought.xlsx --battle 1"), &["not a campaign's workbook"]);
}
