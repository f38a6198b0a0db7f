//! The sample boards and real workbooks, from reading through a battle to reading again.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::repair;
use crate::support::{Desk, borrowed, project};

fn expected() -> BTreeMap<String, Value> {
    serde_json::from_slice(&std::fs::read(project("tests/boards/expected.json")).unwrap()).unwrap()
}

/// `b1 Bluderia infantry` for each unit of `check --json`, sorted.
pub fn units(board: &Value) -> Vec<String> {
    let words = |unit: &Value| ["square", "side", "type"].map(|key| unit[key].as_str().unwrap().to_owned()).join(" ");
    let mut units: Vec<String> = board["units"].as_array().unwrap().iter().map(words).collect();
    units.sort();
    units
}

fn reserves(board: &Value) -> Value {
    let sides = board["sides"].as_array().unwrap();
    sides.iter().map(|side| (side["name"].as_str().unwrap(), side["reserves"].clone())).collect()
}

fn has_two_armies(board: &Value) -> bool {
    let units = board["units"].as_array().unwrap();
    let troops: Vec<_> = units.iter().filter(|unit| unit["type"] != "general").collect();
    troops.iter().any(|unit| unit["side"] != troops[0]["side"])
}

/// Fights `name` into `out`, and checks that the file is sound and shows the position that the battle ended in.
#[track_caller]
pub fn fight(desk: &Desk, name: &str, out: &str, flags: &str) {
    let before = desk.json(&format!("check {name}"));
    desk.ok(&format!("resolve {name} -o {out} --seed 7 --csv {out}.csv {flags}"));
    assert_eq!(repair::new_faults(&desk.bytes(name), &desk.bytes(out)), [""; 0], "{name}");

    // board.csv is made from the position and not from the sheet, so as a typed board it is a second witness.
    let lines: Vec<String> =
        desk.csv(&format!("{out}.csv/board.csv"))[1..].iter().map(|row| row[1..].join("|")).collect();
    desk.write("witness.xlsx", &[("Board", &borrowed(&lines))]);
    let after = desk.json(&format!("check {out}"));
    // A board with one army is no battle to read, and then the count of losses below is the only check.
    if has_two_armies(&after) {
        assert_eq!(units(&after), units(&desk.json("check witness.xlsx")), "{name}");
    }

    let lost = desk.csv(&format!("{out}.csv/casualties.csv")).len() - 1;
    assert_eq!(units(&after).len() + lost, units(&before).len(), "{name}");
    assert_eq!(after["terrain"], before["terrain"], "{name}");
    let warnings = |board: &Value| board["warnings"].as_array().unwrap().len();
    assert!(warnings(&after) <= warnings(&before), "{name}: {after}");
}

#[test]
fn every_sample_reads_as_expected() {
    for (name, expected) in expected() {
        let mut board = Desk::with_board(&name).json(&format!("check {name}"));
        for square in expected["scenery"].as_array().into_iter().flatten() {
            board["terrain"].as_object_mut().unwrap().remove(square.as_str().unwrap());
        }
        for key in ["columns", "rows", "terrain"] {
            assert_eq!(board[key], expected[key], "{name}");
        }
        assert_eq!(units(&board), units(&expected), "{name}");
        assert_eq!(reserves(&board), expected["reserves"], "{name}");
        if let Some(should_warn) = expected["warns"].as_bool() {
            let warns = !board["warnings"].as_array().unwrap().is_empty();
            assert_eq!(warns, should_warn, "{name}: {}", board["warnings"]);
        }
        let Some(generals) = expected["names"].as_array() else { continue };
        for general in generals {
            assert!(board["units"].as_array().unwrap().iter().any(|unit| unit["name"] == *general), "{name}");
        }
    }
}

#[test]
fn every_sample_resolves_and_reads_back_as_the_final_position() {
    for name in expected().keys() {
        fight(&Desk::with_board(name), name, "out.xlsx", "");
    }
}

#[test]
fn a_drawn_board_fights_the_same_battle_as_its_typed_twin() {
    let ends = ["grayrock-typed.xlsx", "grayrock-drawn.xlsx", "grayrock-drawn-libreoffice.xlsx"].map(|name| {
        let desk = Desk::with_board(name);
        desk.ok(&format!("resolve {name} -o out.xlsx --seed 3"));
        let board = desk.json("check out.xlsx");
        (units(&board), reserves(&board))
    });
    assert!(ends.iter().all(|end| *end == ends[0]), "{ends:#?}");
}

/// Fills in the Means of each Key row that has none, or only a guess.
fn fill_in_key(desk: &Desk, name: &str, means: impl Fn(&[String]) -> &'static str) {
    desk.retype(name, "Key", |rows| {
        let header = rows.iter().position(|row| row[0] == "Shape").unwrap();
        for row in rows[header + 1..].iter_mut().filter(|row| row[3].is_empty() || row[3].ends_with('?')) {
            row[3] = means(row).to_owned();
        }
    });
}

#[test]
fn one_edit_of_the_key_takes_an_adopted_board_to_no_warnings() {
    let desk = Desk::with_board("drawn-unlabelled.xlsx");
    let original = desk.bytes("drawn-unlabelled.xlsx");
    let units_before = units(&desk.json("check drawn-unlabelled.xlsx"));
    desk.ok("adopt drawn-unlabelled.xlsx");
    let name = "drawn-unlabelled.adopted.xlsx";
    assert_eq!(desk.sheet_names(name), ["Sheet1", "Sides", "Rules", "Key"]);
    assert_eq!(repair::faults(&desk.bytes(name)), [""; 0]);
    fill_in_key(&desk, name, |row| match row[0].as_str() {
        "cloud" => "woods",
        "oval" => "hill",
        "pentagon" => "camp",
        _ => "fence",
    });
    let board = desk.json(&format!("check {name} --strict"));
    assert_eq!(board["terrain"], json!({"b1": ["woods"], "c1": ["camp", "enclosure"], "d1": ["hill"]}));
    assert_eq!(desk.bytes("drawn-unlabelled.xlsx"), original);
    assert_eq!(units(&board), units_before);
}

#[test]
fn adopting_changes_nothing_that_was_understood() {
    for name in expected().keys() {
        let desk = Desk::with_board(name);
        desk.ok(&format!("adopt {name} -o own.xlsx"));
        let before = desk.json(&format!("check {name}"));
        let after = desk.json("check own.xlsx");
        assert_eq!(units(&before), units(&after));
        assert_eq!(before["sides"], after["sides"]);
        assert_eq!(before["terrain"], after["terrain"], "{name}");
    }
}

#[test]
fn adopt_takes_a_third_colour_of_counters_as_an_ally() {
    let desk = Desk::with_board("drawn-bare.xlsx");
    desk.patch("drawn-bare.xlsx", "xl/drawings/drawing1.xml", |xml| xml.replacen("7F7F7F", "7030A0", 4));
    assert!(desk.ok("check drawn-bare.xlsx").out.contains("Purple is taken for an ally of Grey"));
    desk.ok("adopt drawn-bare.xlsx -o own.xlsx");
    assert_eq!(units(&desk.json("check own.xlsx")).len(), 25);
    assert!(desk.sheet("own.xlsx", "Sides").iter().any(|row| row[0] == "Purple" && row.contains(&"Grey?".to_owned())));
}

/// Has LibreOffice open the files and save them again, in the folder `saved`.
pub fn save_with_libreoffice(desk: &Desk, names: &[String]) {
    let profile = format!("-env:UserInstallation=file://{}", desk.path("profile").display());
    let mut office = Command::new("soffice");
    office.current_dir(desk.path("")).args([&profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved"]);
    office.args(names).output().expect("LibreOffice must be installed");
    for name in names {
        assert!(desk.path("saved").join(name).with_extension("xlsx").exists(), "LibreOffice could not open {name}");
    }
}

#[test]
#[ignore = "needs LibreOffice"]
fn every_sample_goes_on_after_a_save_by_libreoffice() {
    let desk = Desk::new();
    let names = expected().into_keys().collect::<Vec<_>>();
    for name in &names {
        std::fs::write(desk.path("in.xlsx"), std::fs::read(project("tests/boards").join(name)).unwrap()).unwrap();
        fight(&desk, "in.xlsx", name, "--turns 3");
    }
    save_with_libreoffice(&desk, &names);
    for name in names {
        let [ours, theirs] = ["", "saved/"].map(|folder| {
            desk.ok(&format!("resolve {folder}{name} -o end.xlsx --force"));
            let board = desk.json(&format!("check {folder}{name}"));
            (units(&board), reserves(&board), board["terrain"].clone(), desk.sheet("end.xlsx", "Log"))
        });
        assert_eq!(ours, theirs, "{name}");
    }
}

#[test]
#[ignore = "needs LibreOffice"]
fn a_battle_saved_by_libreoffice_goes_on_from_shapes_moved_and_deleted() {
    let desk = Desk::with_board("grayrock-drawn.xlsx");
    desk.ok("resolve grayrock-drawn.xlsx -o out.xlsx --seed 7 --turns 1");
    save_with_libreoffice(&desk, &["out.xlsx".to_owned()]);
    let before = units(&desk.json("check out.xlsx"));
    desk.patch("saved/out.xlsx", "xl/drawings/drawing1.xml", |xml| {
        let mut anchors: Vec<String> = xml.split_inclusive("</xdr:twoCellAnchor>").map(str::to_owned).collect();
        anchors.remove(anchors.iter().position(|anchor| anchor.contains("roundRect")).unwrap());
        let gun = anchors.iter_mut().find(|anchor| anchor.contains("\"triangle\"") && anchor.contains("2f5597")).unwrap();
        let corner = |offset| format!("<xdr:col>1</xdr:col><xdr:colOff>{offset}</xdr:colOff><xdr:row>4</xdr:row><xdr:rowOff>{offset}</xdr:rowOff>");
        let place = gun.find("<xdr:from>").unwrap()..gun.find("</xdr:to>").unwrap();
        gun.replace_range(place, &format!("<xdr:from>{}</xdr:from><xdr:to>{}", corner(0), corner(171_450)));
        anchors.concat()
    });
    let edited = units(&desk.json("check saved/out.xlsx"));
    assert!(edited.len() == before.len() - 1 && edited.contains(&"a1 Bluderia artillery".to_owned()), "{edited:#?}");
    desk.ok("resolve saved/out.xlsx -o end.xlsx");
    assert_eq!(desk.sheet("end.xlsx", "Log").iter().filter(|row| row.contains(&"edit".to_owned())).count(), 2);
}

#[test]
#[ignore = "needs LibreOffice, and other people's workbooks in ../shared/workbooks"]
fn real_workbooks_resolve_and_keep_every_part_that_the_battle_did_not_change() {
    let desk = Desk::new();
    let mut outputs = Vec::new();
    for entry in std::fs::read_dir(project("../shared/workbooks")).unwrap() {
        let path = entry.unwrap().path();
        let Some(extension @ ("xlsx" | "xlsm")) = path.extension().and_then(|it| it.to_str()) else { continue };
        let name = path.file_name().unwrap().to_str().unwrap();
        let out = format!("out{}.{extension}", outputs.len());
        std::fs::write(desk.path(name), std::fs::read(&path).unwrap()).unwrap();
        fight(&desk, name, &out, "");
        let ours = parts_of_the_battle(&desk, name);
        let after = repair::parts(&desk.bytes(&out));
        for (part, bytes) in repair::parts(&desk.bytes(name)) {
            assert!(after.get(&part) == Some(&bytes) || ours.contains(&part), "{name}: {part} was changed");
        }
        outputs.push(out);
    }
    assert!(!outputs.is_empty());
    save_with_libreoffice(&desk, &outputs);
}

/// The lists that new sheets must join, and the board and Sides with the board's drawing.
fn parts_of_the_battle(desk: &Desk, name: &str) -> Vec<String> {
    let lists = ["[Content_Types].xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"];
    let mut ours = lists.map(str::to_owned).to_vec();
    let file = |part: &str| Path::new(part).file_name().unwrap().to_str().unwrap().to_owned();
    let parts = repair::parts(&desk.bytes(name));
    for sheet in desk.sheet_names(name) {
        if sheet != "Board" && sheet != "Sides" {
            continue;
        }
        let sheet = desk.part_of(name, &sheet);
        if let Some(links) = parts.get(&format!("xl/worksheets/_rels/{}.rels", file(&sheet))) {
            let links = String::from_utf8_lossy(links);
            let drawings = parts.keys().filter(|part| part.contains("drawings/"));
            ours.extend(drawings.filter(|part| links.contains(&format!("/{}", file(part)))).cloned());
        }
        ours.push(sheet);
    }
    ours
}
