//! What shapes stand for.

use rust_xlsxwriter::{Image, ObjectMovement};

use super::*;
use crate::problem::Location;

/// Hints with a blue and a red side, and a Key of these rows.
fn keyed(rows: &[[&str; 4]]) -> Hints {
    Hints { key: super::keyed(rows).key, ..with_sides(&[("Blue", "blue"), ("Red", "red")]) }
}

#[test]
fn outlines_are_told_apart_at_their_limits() {
    let turned = NewShape { rotation: 70.0, ..shape("a1", "rect", (25, 10), BLUE) };
    let book = drawn_book([
        turned,
        shape("b1", "rect", (24, 10), BLUE),
        shape("d1", "ellipse", (20, 16), BLUE),
        shape("e1", "ellipse", (22, 16), BLUE),
    ]);
    let Reading { board, errors, .. } = reading(&book, &bare());
    assert_eq!(
        units(&board.unwrap())[..4],
        ["a1 Blue infantry", "b1 Blue cavalry", "c1 Blue infantry", "c3 Red infantry"]
    );
    assert_one(&errors, &["blue oval in e1", "Shape \"oval\", Colour \"#2F5597\", Size \"small\""]);
}

#[test]
fn hollow_long_and_other_coloured_shapes_are_not_troops() {
    let hollow = NewShape {
        fill: None,
        stroke: Some(Stroke { colour: xlsx::Rgb(BLUE), dashed: false }),
        ..shape("a2", "triangle", (18, 18), 0)
    };
    let book = drawn_book([hollow, shape("c2", "rect", (400, 10), BLUE), shape("e2", "triangle", (18, 18), 0x37_5623)]);
    let board = reading(&book, &keyed(&[])).board.unwrap();
    assert_eq!(board.counters.len(), 2);
    assert_eq!(guesses(&board), ["- a2", "river b2, c2 and d2", "woods e2"]);
}

#[test]
fn words_overrule_the_key_and_the_key_the_outline() {
    let named = NewShape { name: "Militia 2".into(), ..shape("a1", "triangle", (18, 18), BLUE) };
    let book = drawn_book([saying("Gen Blackwell", named.clone()), named, shape("a1", "triangle", (18, 18), BLUE)]);
    let board = clean(&book, &keyed(&[["triangle", "", "", "cav"]]));
    assert_eq!(units_in("a1", &board), ["Blue cavalry", "Blue general Blackwell", "Blue militia"]);
}

#[test]
fn the_most_exact_key_row_wins() {
    let book = drawn_book([
        shape("a2", "ellipse", (18, 18), 0x37_5623),
        shape("b2", "ellipse", (90, 70), 0x37_5623),
        shape("c2", "ellipse", (18, 18), 0x00_B050),
    ]);
    let hints =
        keyed(&[["", "green", "", "ignore"], ["Oval", "green", "large", "hill"], ["ellipse", "#375623", "", "trees"]]);
    assert_eq!(terrain(&clean(&book, &hints)), ["a2 woods", "b2 hill"]);
    let misspelt = keyed(&[["clowd", "", "", "woods"]]);
    assert_one(&reading(&drawn_book([]), &misspelt).warnings, &["Key!A2", "does nothing"]);
    let cloud = drawn_book([shape("a2", "cloud", (30, 20), 0x37_5623)]);
    assert_one(&reading(&cloud, &misspelt).errors, &["Key!A2", "Did you mean \"cloud\"?"]);
    let torn = keyed(&[["cloud", "", "", "woods"], ["", "green", "", "rough"]]);
    assert_one(&reading(&cloud, &torn).errors, &["Key!A3", "disagree"]);
}

#[test]
fn terrain_covers_centres_under_it_and_strips_what_they_cross() {
    let mut wood = saying("Woods", shape("a1", "cloud", (230, 150), 0x54_8235));
    wood.centre = Point { x: wood.centre.x + 90 * EMU_PER_PIXEL, y: wood.centre.y + 50 * EMU_PER_PIXEL };
    let mut river = saying("River", shape("d2", "rect", (576, 10), 0xBD_D7EE));
    river.centre.y += 50 * EMU_PER_PIXEL;
    let expected = ["a1 woods", "b1 woods", "a2 woods", "b2 woods", "c2 river", "d2 river", "e2 river"];
    assert_eq!(terrain(&clean(&drawn_book([wood, river]), &bare())), expected);
}

#[test]
fn a_third_colour_of_troops_is_an_ally() {
    let army = |square, colour| ["rect", "triangle", "roundRect"].map(|preset| shape(square, preset, (20, 18), colour));
    let book = drawn_book([army("a1", BLUE), army("a3", RED), army("e3", 0x70_30A0)].concat());
    assert_one(&reading(&book, &bare()).warnings, &["Purple is taken for an ally of Red"]);
    let mut hints = with_sides(&[("France", "blue"), ("Britain", "red"), ("Hanover", "purple")]);
    hints.nations[2].ally_of = Some("Britain".into());
    let board = clean(&book, &hints);
    assert_eq!(units_in("e3", &board).len(), 3);
    assert_eq!(board.nations[2].edge, Edge::Bottom);
}

#[test]
fn sides_with_no_colours_are_given_the_counters_at_their_edges() {
    let Reading { board, warnings, .. } = reading(&drawn_book([]), &with_sides(&[("France", ""), ("Britain", "")]));
    assert_eq!(units(&board.unwrap()), ["c1 France infantry", "c3 Britain infantry"]);
    assert_one(&warnings[..1], &["The blue counters are taken for France's"]);
}

#[test]
fn a_star_in_neither_colour_belongs_to_the_nearer_edge() {
    let book = drawn_book([
        shape("a1", "star5", (20, 20), RED),
        shape("a4", "star5", (20, 20), 0xFF_FF00),
        shape("a6", "star5", (20, 20), BLUE),
    ]);
    assert_eq!(clean(&book, &bare()).nations.iter().map(|nation| nation.stars).collect::<Vec<_>>(), [None, Some(2)]);
}

#[test]
fn a_legend_beside_the_field_is_ignored() {
    let legend = ["rect", "triangle", "ellipse", "star5"].map(|preset| shape("f1", preset, (20, 20), BLUE));
    let woods = saying("Woods", shape("f2", "cloud", (70, 30), 0x54_8235));
    let board = clean(&drawn_book(legend.into_iter().chain([woods])), &bare());
    assert_eq!(board.counters.len(), 2);
    assert!(board.ground.is_empty());
    assert_eq!(board.nations[0].stars, None);
}

#[test]
fn words_on_a_shape_that_cannot_be_followed_are_reported() {
    let counter = |text| reading(&drawn_book([saying(text, shape("a1", "rect", (56, 10), BLUE))]), &bare());
    assert_one(&counter("3 Inf").errors, &["Board!C7, shape", "one unit"]);
    assert_one(&counter("Cavlary").errors, &["infantry by its outline", "Did you mean \"cavalry\"?"]);
    assert_eq!(counter("42nd").warnings, NO_MESSAGES);
}

/// A field with a picture in b1 and one in b3, the second anchored absolutely.
pub(super) fn picture_book(alt_texts: [&str; 2]) -> Book {
    let png = resvg::tiny_skia::Pixmap::new(30, 30).unwrap().encode_png().unwrap();
    book(|sheet| {
        checker(sheet);
        for (row, alt) in [4, 16].into_iter().zip(alt_texts) {
            let image = Image::new_from_buffer(&png)
                .unwrap()
                .set_alt_text(alt)
                .set_object_movement(ObjectMovement::DontMoveOrSizeWithCells);
            sheet.insert_image(row, 5, &image).unwrap();
        }
    })
}

#[test]
fn pictures_serve_as_counters_by_their_alt_text() {
    assert_eq!(
        units(&clean(&picture_book(["France: Cav", "Red guns"]), &bare())),
        ["b1 France cavalry", "b3 Red artillery"]
    );
    assert_one(
        &reading(&picture_book(["France: Cav", "Guns"]), &bare()).errors,
        &["picture in b3", "artillery, but nothing says whose"],
    );
}

#[test]
fn a_dashed_line_a_touch_darker_than_the_counters_is_one_of_them() {
    let book = drawn_book([shape("a1", "line", (50, 0), 0x2A_5295), shape("b1", "line", (50, 0), 0x1F_4587)]);
    let Reading { board, errors, .. } = reading(&book, &keyed(&[]));
    assert_eq!(units_in("a1", &board.unwrap()), ["Blue light infantry"]);
    assert_one(&errors, &["in b1", "it must be #2F5597"]);
}

#[test]
fn every_wrong_cell_of_a_key_row_is_named() {
    let Hints { troops, terrains, .. } = bare();
    let cells = ["green triangle", "gren", "huge", "wods"];
    let faults = KeyRow::read(Location::sheet("Key"), cells, &troops, &terrains).unwrap_err();
    let columns: Vec<KeyColumn> = faults.iter().map(|(column, _)| *column).collect();
    assert_eq!(columns, [KeyColumn::Colour, KeyColumn::Size, KeyColumn::Shape, KeyColumn::Means]);
}
