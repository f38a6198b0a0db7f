//! Letters, numbers and symbols that a legend explains.

use rust_xlsxwriter::Shape;

use super::*;
use crate::boards::units;
use crate::support::assert_says;

const MEANT: &str = "a2 woods, b2 woods, c2 hill";

fn book_with_legend(middle: &str, legend: &[&str]) -> Workbook {
    field_book(&["| Blue: 3 Inf | |", middle, "| Red: 3 Inf | |"], |sheet| {
        type_in(sheet, (1, 7), legend, &Format::new())
    })
}

fn with_legend(middle: &str, legend: &[&str]) -> Desk {
    saved(book_with_legend(middle, legend))
}

#[test]
fn letters_are_terrain_as_the_legend_says_and_stay_so_under_troops() {
    let desk = case("letter-legend");
    assert_eq!(terrain(&plain(&desk, "in.xlsx")), "a2 woods, b2 woods, c1 woods, c2 hill, e2 town");
    fight_by_turns(&desk, 3);
}

#[test]
fn a_legend_may_be_laid_out_in_many_ways() {
    let legends: [&[&str]; 18] = [
        &["W: woods", "H: hills"],
        &["W - Forest", "H – Hill (+1 to defend)"],
        &["Woods = W", "Hill = H"],
        &["Woods (W)", "Hill [H]"],
        &["(W) woods", "H hill"],
        &["\"W\" means woods", "'H' is a hill"],
        &["Key: W = woods, H = hill."],
        &["W=woods H=hill"],
        &["Legend\nW → woods: no cavalry\nH → hill"],
        &["w = woods; h = hill"],
        &["Symbol | Terrain", "W | woods", "H | hill"],
        &["woods | W", "hill | H"],
        &["W | = | woods", "H | = | hill"],
        &["W | = woods", "H = | hill"],
        &["W | | woods", "H | | hill"],
        &["W | H", "woods | hill"],
        &["W | woods | H | hill"],
        &["woods | W | hill | H"],
    ];
    for legend in legends {
        assert_eq!(terrain(&plain(&with_legend("W | w | H |", legend), "in.xlsx")), MEANT, "{legend:?}");
    }
}

#[test]
fn a_legend_may_be_in_a_text_box_or_on_a_sheet_of_its_own() {
    let mut book = book_with_legend("W | W | H |", &[]);
    let words = Shape::textbox().set_text("W = woods\nH = hill");
    book.worksheet_from_index(0).unwrap().insert_shape(1, 12, &words).unwrap();
    assert_eq!(terrain(&plain(&saved(book), "in.xlsx")), MEANT);

    let mut book = book_with_legend("W | W | H |", &[]);
    type_in(book.add_worksheet().set_name("Map legend").unwrap(), (0, 0), &["W | woods", "H | hill"], &Format::new());
    assert_eq!(terrain(&plain(&saved(book), "in.xlsx")), MEANT);
}

#[test]
fn a_sign_may_be_a_symbol_an_emoji_a_number_or_a_short_word() {
    for (middle, legend) in [
        ("## | # | ^^^ | .", "# = woods, ^ = hill"),
        ("🌵🌵 | 🌵 Blackwood | ⛰️ |", "🌵 woods; ⛰ hill"),
        ("1 | 1 | 2 | 0", "1 = woods, 2 = hill"),
        ("Wd | wd | Mt |", "Wd = woods, Mt = hill"),
        ("W | W (Blackwood) | H | X", "W = woods, H = hill, X = my ambush"),
    ] {
        let desk = with_legend(middle, &[legend]);
        assert_eq!(terrain(&plain(&desk, "in.xlsx")), MEANT, "{middle}");
        fight_by_turns(&desk, 2);
    }
}

#[test]
fn signs_may_share_a_square_with_each_other_and_with_troops() {
    let desk = with_legend(
        "WH | W, Hill | H Red: 2 I | W; Blue: C",
        &["W = woods", "H = hill", "I = infantry", "C = cavalry"],
    );
    let board = plain(&desk, "in.xlsx");
    assert_eq!(terrain(&board), "a2 woods+hill, b2 woods+hill, c2 hill, d2 woods");
    assert!(units(&board).ends_with(&["c2 Red infantry", "c2 Red infantry", "d2 Blue cavalry"].map(String::from)));
    fight_by_turns(&desk, 2);
}

#[test]
fn a_sign_that_nothing_explains_is_asked_about() {
    assert_says(&with_legend("W | W | |", &[]).refused("resolve in.xlsx"), &["Board!B3", "a2 and b2", "W = woods"]);
    assert_says(&with_legend("W | Q | |", &["W = woods"]).refused("resolve in.xlsx"), &["Board!C3", "\"Q\""]);
    assert_says(&with_legend("F | | |", &["F = forest", "F = ford"]).refused("resolve in.xlsx"), &["one meaning"]);
    assert_says(&with_legend("A | | |", &[]).json("check in.xlsx")["warnings"].to_string(), &["a mark of your own"]);
    assert_eq!(terrain(&plain(&with_legend("- | - | → | 12", &["Hill: 12"]), "in.xlsx")), "");
}

#[test]
fn an_emoji_with_no_legend_is_guessed_and_so_is_a_legend_in_loose_words() {
    let board = with_legend("W | W | M |", &["W = woods that slow all cavalry", "M = mountains"]).json("check in.xlsx");
    assert_eq!(terrain(&board), MEANT);

    let board = with_legend("🌲 | 🌲 | ⛰️ |", &[]).json("check in.xlsx");
    assert_eq!(terrain(&board), MEANT);
    assert_says(&board["warnings"].to_string(), &["In a2 and b2", "is taken as woods"]);
}
