//! Battles that a release began which read less of the board. They were saved in format 2 after one turn.

use super::*;
use crate::support::assert_says;

fn begun(name: &str) -> Desk {
    case(&format!("begun-in-format-2/{name}"))
}

#[test]
fn each_goes_on_with_the_field_terrain_and_troops_that_it_began_with() {
    for (name, rows, ground) in [
        ("hidden-squares", 5, "c1 woods, e2 hill"),
        ("right-to-left", 3, "a3 hill, c2 woods"),
        ("letter-legend", 3, "c1 woods"),
        ("doubts", 6, ""),
    ] {
        let desk = begun(name);
        let board = desk.json("check in.xlsx");
        assert_eq!((&board["rows"], terrain(&board).as_str()), (&rows.into(), ground), "{name}");
        assert_says(&board["warnings"].to_string(), &["earlier release"]);
        fight_by_turns(&desk, 3);
    }
}

/// Types in an empty cell of the Board, and keeps its format.
fn type_later(desk: &Desk, cell: &str, text: &str) {
    desk.patch("out.xlsx", &desk.part_of("out.xlsx", "Board"), |xml| {
        let start = xml.find(&format!("<c r=\"{cell}\"")).unwrap();
        let (tag, rest) = xml[start..].split_once("/>").unwrap();
        let tag = tag.replace(" t=\"n\"", "");
        format!("{}{tag} t=\"inlineStr\"><is><t>{text}</t></is></c>{rest}", &xml[..start])
    });
}

#[test]
fn what_the_player_adds_later_counts() {
    let desk = begun("doubts");
    desk.ok("resolve in.xlsx -o out.xlsx --turns 1");
    type_later(&desk, "B7", "Bastion");
    assert_eq!(terrain(&desk.json("check out.xlsx")), "a6 redoubt");
    type_later(&desk, "F2", "2 Inf");
    assert_says(&desk.refused("resolve out.xlsx"), &["Board!F2", "looks like troops"]);
}

#[test]
fn a_restart_reads_the_board_afresh() {
    for (name, ground) in
        [("right-to-left", "c2 woods, e3 hill"), ("letter-legend", "a2 woods, b2 woods, c1 woods, c2 hill, e2 town")]
    {
        let desk = begun(name);
        desk.ok("resolve in.xlsx -o out.xlsx --restart --turns 1");
        assert_eq!(terrain(&plain(&desk, "out.xlsx")), ground);
    }
}
