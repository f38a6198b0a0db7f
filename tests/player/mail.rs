//! Umpiring with the program. What briefs say, and which replies are refused, is tested in `src/app/mail/tests`.

use std::fs;

use crate::excel::{at, work_on};
use crate::repair::new_faults;
use crate::support::{Desk, assert_says};

/// Types cells along a row of a brief, from column B on.
fn answer(desk: &Desk, file: &str, sheet: &str, cells: &str) {
    work_on(desk, file, sheet, |sheet| {
        for (col, text) in ('B'..).zip(cells.split('|')).filter(|(_, text)| !text.is_empty()) {
            sheet.type_in(at(&format!("{col}3")), text);
        }
    });
}

#[test]
fn a_battle_is_briefed_answered_and_briefed_again() {
    let desk = Desk::new();
    let board = ["|Blue: 6 Inf|", "||", "||", "Red: 2 Inf|Red: 3 Inf, Guns|Red: Cav"];
    desk.write("a.xlsx", &[("Board", &board), ("Sides", &["Side|Commander", "Red|player", "Blue|player"])]);
    let before = desk.bytes("a.xlsx");
    assert_says(&desk.ok("brief a.xlsx -o post").out, &["Send Red post", "resolve a.xlsx --orders"]);
    assert_eq!(desk.tree(), ["a.xlsx", "post/Blue.xlsx", "post/Red.xlsx"]);
    assert_eq!(desk.sheet_names("post/Red.xlsx"), ["Brief", "Orders", "Forces", "Brief Seal", "Order Lists"]);
    for command in ["resolve", "check", "campaign", "brief", "odds", "verify"] {
        assert_says(&desk.refused(&format!("{command} post/Red.xlsx")), &["Red.xlsx", "cannot be fought"]);
    }

    answer(&desk, "post/Red.xlsx", "Orders", "all|b1||take");
    assert_says(&desk.refused("brief a.xlsx -o post"), &["Red.xlsx", "may be a reply"]);
    assert_eq!(desk.json("resolve a.xlsx --orders post/Red.xlsx --go-on -o drawn.xlsx")["seed"].to_string().len(), 15);
    desk.ok("verify drawn.xlsx");
    desk.ok("open post/Red.xlsx -o page.html");
    let ran = desk.ok("resolve a.xlsx --orders post/Red.xlsx --seed 3 -o b.xlsx");
    assert_says(&ran.out, &["Red gives 1 new order", "No reply has been taken from Blue", "The battle waits for Blue"]);
    assert_eq!(desk.bytes("a.xlsx"), before);
    assert_eq!(new_faults(&before, &desk.bytes("b.xlsx")), [""; 0]);
    assert_says(&desk.refused("resolve b.xlsx --orders post"), &["Red.xlsx", "Blue.xlsx", "older brief"]);

    assert_eq!(desk.json("brief b.xlsx -o post")["awaiting_orders"][0], "Blue");
    answer(&desk, "post/Blue.xlsx", "Orders", "all|||free");
    assert_eq!(desk.json("resolve b.xlsx --orders post --in-place")["finished"], true);
    desk.ok("verify b.xlsx");
}

#[test]
fn a_war_waits_for_those_who_have_yet_to_answer_unless_told_to_go_on() {
    let desk = Desk::new();
    let provinces = ["Province|Neighbours|Owner|Centre", "Port|Moor|Blue|yes", "Moor|Crag||yes", "Crag||Gray|yes"];
    let armies = ["Army|Nation|Province|Name|Type", "Guards|Blue|Port|Foot|inf", "Rebels|Gray|Crag|Miners|inf"];
    let realms = ["Realm|Commander", "Blue|player", "Gray|player"];
    desk.write("war.xlsx", &[("Provinces", &provinces), ("Armies", &armies), ("Realms", &realms)]);
    desk.ok("brief war.xlsx");
    fs::create_dir(desk.path("replies")).unwrap();
    fs::write(desk.path("replies/covering note.txt"), "Here you are").unwrap();
    assert_says(&desk.refused("campaign war.xlsx --orders replies"), &["no workbook in replies"]);
    fs::copy(desk.path("briefs/Gray.xlsx"), desk.path("replies/from Bob.xlsx")).unwrap();
    answer(&desk, "replies/from Bob.xlsx", "Moves", "||Moor");

    let ran = desk.ok("campaign war.xlsx --orders replies --in-place");
    assert_says(&ran.out, &["Gray gives 1 order", "Yet to answer: Blue", "--go-on"]);
    assert_says(&desk.refused("campaign war.xlsx --orders replies"), &["from Bob.xlsx", "second reply"]);
    let told = desk.json("campaign war.xlsx --go-on --in-place");
    assert_eq!(told["seed"].to_string().len(), 15);
    let war = &told["war"];
    assert_eq!((&war["season"], &war["owners"]["Moor"]), (&1.into(), &"Gray".into()));
}
