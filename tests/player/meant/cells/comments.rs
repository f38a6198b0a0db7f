//! Notes and threaded comments on the cells of a field.

use rust_xlsxwriter::Note;

use super::*;
use crate::support::assert_says;

/// A field with this note on the square in this row of column b.
fn with_note(row: u32, text: &str) -> Desk {
    field(&["| Blue: 3 Inf | |", "| | |", "| Red: 3 Inf | |"], |sheet| {
        sheet.insert_note(row, 2, &Note::new(text).set_author("Ann Hill")).unwrap();
    })
}

#[test]
fn terrain_in_a_comment_is_taken_as_a_guess() {
    let thread =
        "[Threaded comment]\n\nYour version of Excel allows you to read this.\n\nComment:\n    Blackwood Forest";
    let stand_in = field(&["| Blue: 3 Inf | |", "| | |", "| Red: 3 Inf | |"], |sheet| {
        sheet.insert_note(2, 2, &Note::new(thread).add_author_prefix(false)).unwrap();
    });
    for desk in [with_note(2, "Woods"), stand_in] {
        let board = desk.json("check in.xlsx");
        assert_eq!(terrain(&board), "b2 woods");
        assert_says(&board["warnings"].to_string(), &["Board!C3", "is taken to make b2 woods"]);
        fight_by_turns(&desk, 2);
    }
}

#[test]
fn a_thread_counts_until_it_is_resolved() {
    for (done, ground) in [(0, "b2 hill"), (1, "")] {
        let desk = with_note(2, "Woods");
        let kind = "http://schemas.microsoft.com/office/2017/10/relationships/threadedComment";
        // The document's properties make way for it, so that no part has to be added.
        let link = format!("<Relationship Id=\"rId9\" Type=\"{kind}\" Target=\"/docProps/app.xml\"/></Relationships>");
        desk.patch("in.xlsx", "xl/worksheets/_rels/sheet1.xml.rels", |xml| xml.replace("</Relationships>", &link));
        desk.patch("in.xlsx", "docProps/app.xml", |_| {
            format!(
                r#"<ThreadedComments><threadedComment ref="C3" id="1" done="{done}"><text>What is here?</text>
                </threadedComment><threadedComment ref="C3" id="2" parentId="1"><text>Hill</text></threadedComment>
                </ThreadedComments>"#
            )
        });
        assert_eq!(terrain(&desk.json("check in.xlsx")), ground);
    }
}

#[test]
fn troops_in_a_comment_are_asked_about_unless_it_only_describes_those_in_its_cell() {
    assert_says(&with_note(2, "Red: 2 Cav").refused("resolve in.xlsx"), &["Board!C3", "typed in the cell itself"]);
    assert_says(&with_note(1, "Red: 2 Cav").refused("resolve in.xlsx"), &["Board!C2"]);
    let desk = with_note(1, "Blue: Inf \"Old Guard\"");
    assert_says(&desk.json("check in.xlsx")["warnings"].to_string(), &["is not taken as more troops"]);
    fight_by_turns(&desk, 3);
}

#[test]
fn any_other_comment_is_listed_as_a_note() {
    for remark in ["Hold the bridge until dusk", "Note: Red: 2 Cav"] {
        let board = plain(&with_note(2, remark), "in.xlsx");
        assert_eq!(board["notes"], serde_json::json!([{"square": "b2", "text": remark}]));
    }
    let told = with_note(2, "Note: once there was a\nHill").ok("check in.xlsx").out;
    assert_says(&told, &["Kept as notes, with no effect on the battle:\n  b2: Note: once there was a; Hill"]);
}
