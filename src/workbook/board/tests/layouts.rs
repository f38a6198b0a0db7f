//! Fields of bricks, of areas and of hexagon shapes.

use super::*;
use crate::engine::battle::{Cells, GridSize};
use crate::xlsx::{CellRange, CellRef};

const GREENS: [u32; 3] = [0xE4_EFD5, 0xD8_E8C4, 0xB5_D39A];
const ARMIES: [(&str, &str); 2] = [("b1", "Blue: 2 Inf"), ("c4", "Red: Cav")];

/// What tells one square from the next.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Marking {
    Merged,
    Bordered,
    Shaded,
}

const MARKINGS: [Marking; 3] = [Marking::Merged, Marking::Bordered, Marking::Shaded];

fn lay(sheet: &mut Worksheet, cells: CellRange, marking: Marking, colour: u32, text: &str) {
    let CellRange { first, last } = cells;
    if marking == Marking::Merged && first != last {
        sheet.merge_range(first.row, first.col as u16, last.row, last.col as u16, text, &boxed()).unwrap();
        return;
    }
    let line = |is_edge: bool| if is_edge { FormatBorder::Thin } else { FormatBorder::None };
    for at in cells.cells() {
        let format = match marking {
            Marking::Shaded => shade(colour),
            _ => Format::new()
                .set_border_top(line(at.row == first.row))
                .set_border_bottom(line(at.row == last.row))
                .set_border_left(line(at.col == first.col))
                .set_border_right(line(at.col == last.col)),
        };
        sheet.write_with_format(at.row, at.col as u16, if at == first { text } else { "" }, &format).unwrap();
    }
}

fn lay_at(sheet: &mut Worksheet, cells: &str, marking: Marking, text: &str) {
    lay(sheet, CellRange::parse(cells).unwrap(), marking, GREENS[0], text);
}

/// The cells of a square, with four to a side, in a field whose first cell is in column C and this row.
fn cells_of(grid: &Grid, square: Square, top: u32) -> CellRange {
    let tile = grid.tile(square);
    let at = |across: u32, down: u32| CellRef::new(top + down * 4 / Grid::UNIT, 2 + across * 4 / Grid::UNIT);
    CellRange::new(at(tile.left, tile.top), at(tile.right - 1, tile.bottom - 1))
}

/// Lays out every square but those whose text is `-`.
fn lay_grid(sheet: &mut Worksheet, grid: &Grid, marking: Marking, top: u32, texts: &[(&str, &str)]) {
    for square in grid.squares() {
        let text = texts.iter().find(|(name, _)| *name == square.to_string()).map_or("", |(_, text)| text);
        let tile = grid.tile(square);
        let along = if grid.cells() == Cells::OffsetColumns { tile.top } else { tile.left };
        if text != "-" {
            lay(sheet, cells_of(grid, square, top), marking, GREENS[(2 * along / Grid::UNIT % 3) as usize], text);
        }
    }
}

fn offset(cells: Cells) -> Grid {
    Grid::with_cells(5, 4, cells).unwrap()
}

fn bricks(marking: Marking, texts: &[(&str, &str)], more: impl FnOnce(&mut Worksheet)) -> Book {
    book(|sheet| {
        lay_grid(sheet, &offset(Cells::OffsetRows), marking, 2, texts);
        more(sheet);
    })
}

fn neighbours(board: &Board, square: &str) -> String {
    let near: Vec<String> =
        board.grid.neighbours(Square::parse(square).unwrap(), false).map(|it| it.to_string()).collect();
    near.join(" ")
}

#[test]
fn bricks_are_found_by_merged_cells_borders_or_shades_and_fought_on() {
    for cells in [Cells::OffsetRows, Cells::OffsetColumns] {
        for marking in MARKINGS {
            let grid = offset(cells);
            let book = book(|sheet| {
                lay_grid(sheet, &grid, marking, 2, &[ARMIES[0], ARMIES[1], ("e2", "Woods")]);
                sheet.merge_range(1, 2, 1, 21, "Mill Creek: 1863", &shade(BLUE)).unwrap();
            });
            let board = clean(&book, &bare());
            assert_eq!(board.grid, grid, "{marking:?}");
            assert_eq!(terrain(&board), ["e2 woods"]);

            let (book, hints) = written(&book, &bare(), &board, &marched(&board, &[("b1", "a2"), ("c4", "e2")]));
            let after = clean(&book, &hints);
            assert_eq!(units(&after), ["a2 Blue infantry", "a2 Blue infantry", "e2 Red cavalry"], "{marking:?}");
            assert_eq!(terrain(&after), ["e2 woods"]);
        }
    }
}

#[test]
fn labels_round_bricks_are_no_squares() {
    for marking in MARKINGS {
        // The letters may stand over either row's bricks.
        for first_col in [2, 4] {
            let book = bricks(marking, &ARMIES, |sheet| {
                for (col, letter) in (first_col..).step_by(4).zip(["a", "b", "c", "d", "e"]) {
                    sheet.merge_range(1, col, 1, col + 3, letter, &boxed()).unwrap();
                }
                for (row, number) in (2..).step_by(4).zip(["1", "2", "3", "4"]) {
                    sheet.merge_range(row, 1, row + 3, 1, number, &boxed()).unwrap();
                }
            });
            assert_eq!(clean(&book, &bare()).grid, offset(Cells::OffsetRows), "{marking:?} {first_col}");
        }
    }
}

#[test]
fn a_last_row_that_is_not_offset_is_not_left_out_in_silence() {
    for marking in [Marking::Merged, Marking::Bordered] {
        let book = bricks(marking, &ARMIES, |sheet| {
            for cells in ["E19:H22", "I19:L22", "M19:P22", "Q19:T22", "U19:X22"] {
                lay_at(sheet, cells, marking, "");
            }
        });
        assert_one(&reading(&book, &bare()).errors, &["Board!C15:D22", "fill a block"]);
    }
}

#[test]
fn a_half_brick_is_a_square_only_if_something_stands_in_it_and_then_stays_one() {
    let with_half =
        |text: &str| bricks(Marking::Merged, &ARMIES, |sheet| lay_at(sheet, "C7:D10", Marking::Merged, text));
    for text in ["", "2", "off the map"] {
        assert_eq!(clean(&with_half(text), &bare()).grid, offset(Cells::OffsetRows));
    }

    let book = with_half("Blue: Art");
    let board = clean(&book, &bare());
    assert_eq!(units_in("a2", &board), ["Blue artillery"]);
    assert_eq!(neighbours(&board, "a2"), "a1 b2 a3");
    let (vacated, hints) = written(&book, &bare(), &board, &marched(&board, &[("a2", "f2")]));
    assert_eq!(clean(&vacated, &hints).grid, board.grid);

    let begun = Hints { memory: Some(clean(&with_half(""), &bare()).memory()), ..bare() };
    assert_one(&reading(&book, &begun).errors, &["Board!C7", "in no square"]);
}

#[test]
fn bricks_that_do_not_fill_a_block_or_read_two_ways_are_refused_by_their_cells() {
    let lacking = |square| [ARMIES[0], ARMIES[1], (square, "-")];
    let errors = |book: Book| reading(&book, &bare()).errors;
    assert_one(&errors(bricks(Marking::Merged, &lacking("c2"), |_| {})), &["Board!M7:P10", "fill a block"]);
    assert_one(&errors(bricks(Marking::Bordered, &lacking("a1"), |_| {})), &["Board!C3:", "fill a block"]);
    let halved = bricks(Marking::Merged, &lacking("c2"), |sheet| {
        lay_at(sheet, "M7:N10", Marking::Merged, "");
        lay_at(sheet, "O7:P10", Marking::Merged, "");
    });
    assert_one(&errors(halved), &["Board!M7:N10", "not the size of one"]);

    let ruled_over = book(|sheet| {
        for at in CellRange::parse("B2:L5").unwrap().cells() {
            let brick = (at.col + at.row % 2) / 2;
            let format = boxed().set_background_color(GREENS[((2 * brick + 2 * (at.row % 2)) % 3) as usize]);
            sheet.write_blank(at.row, at.col as u16, &format).unwrap().set_row_height(at.row, 45).unwrap();
        }
    });
    assert_one(&reading(&ruled_over, &bare()).errors, &["Board!B2:L5", "plain grid", "bricks"]);
    let settled = Hints { cells: Some(Cells::OffsetRows), ..bare() };
    assert_eq!(clean(&ruled_over, &settled).grid.cells(), Cells::OffsetRows);
}

#[test]
fn the_setting_shifts_a_plain_grid_and_must_agree_with_bricks() {
    let set = |cells| Hints { cells: Some(cells), ..bare() };
    let plain = typed_book(&[("a1", "Blue: Inf"), ("b3", "Red: Inf")]);
    assert_eq!(neighbours(&clean(&plain, &set(Cells::OffsetRows)), "b2"), "b1 c1 a2 c2 b3 c3");
    assert_eq!(neighbours(&clean(&plain, &set(Cells::OffsetColumns)), "b2"), "b1 a2 c2 a3 b3 c3");

    let book = bricks(Marking::Merged, &ARMIES, |_| {});
    clean(&book, &Hints { grid: GridSize::new(5, 4), ..set(Cells::OffsetRows) });
    for hints in [set(Cells::Squares), set(Cells::OffsetColumns), Hints { grid: GridSize::new(11, 4), ..bare() }] {
        assert_one(&reading(&book, &hints).errors, &["Board!C3:X18", "5x4 in offset rows"]);
    }
}

#[test]
fn a_battle_on_bricks_follows_inserted_rows_and_outlasts_a_spoilt_brick() {
    let grid = offset(Cells::OffsetRows);
    let made = |top, texts: &[(&str, &str)]| book(|sheet| lay_grid(sheet, &grid, Marking::Merged, top, texts));
    let begun = Hints { memory: Some(clean(&made(2, &ARMIES), &bare()).memory()), ..bare() };
    for book in [made(5, &ARMIES), made(5, &[ARMIES[0], ARMIES[1], ("c2", "-")])] {
        let board = clean(&book, &begun);
        assert_eq!(board.grid, grid);
        assert_eq!(units_in("c4", &board), ["Red cavalry"]);
    }
}

#[test]
fn a_battle_or_campaign_that_took_bricks_for_a_plain_grid_goes_on_so() {
    let book = book(|sheet| {
        label(sheet, 7, 3);
        for row in 1..4 {
            for col in (1 + (row as u16 + 1) % 2..7).step_by(2) {
                sheet.merge_range(row, col, row, col + 1, "", &boxed()).unwrap();
            }
        }
        sheet.write(1, 3, "Blue: Inf").unwrap().write(3, 3, "Red: Inf").unwrap();
    });
    assert_eq!(reading(&book, &bare()).board.unwrap().grid, Grid::with_cells(3, 3, Cells::OffsetRows).unwrap());

    let rows = [
        ("board sheet", "Board"),
        ("board field", "B2:H4"),
        ("board squares", "1 1 1 1 1 1 1 by 1 1 1"),
        ("board reading", "3"),
    ];
    let begun = Hints { memory: BoardMemory::from_rows(rows).ok(), ..bare() };
    for hints in [begun.clone(), Hints { is_of_plain_campaign: true, ..bare() }] {
        let Reading { board, warnings, .. } = reading(&book, &hints);
        assert_eq!(units(&board.unwrap()), ["c1 Blue infantry", "c3 Red infantry"]);
        assert_one(&warnings, &["earlier release", "3x3 in offset rows"]);
    }
    assert_eq!(reading(&book, &Hints { restart: true, ..begun }).board.unwrap().grid.cells(), Cells::OffsetRows);
}

/// Two rows of three wings, of 2 by 3 cells each, with a bar above and one below.
fn wings_between(marking: Marking, top: &str, bottom: &str) -> Book {
    book(|sheet| {
        lay_at(sheet, "B2:G4", marking, top);
        for (cells, text) in [
            ("B5:C7", "Blue: Inf"),
            ("D5:E7", ""),
            ("F5:G7", ""),
            ("B8:C10", ""),
            ("D8:E10", ""),
            ("F8:G10", "Red: Inf"),
        ] {
            lay_at(sheet, cells, marking, text);
        }
        lay_at(sheet, "B11:G13", marking, bottom);
    })
}

#[test]
fn a_wide_reserve_area_is_one_square_but_a_title_is_none() {
    for marking in [Marking::Merged, Marking::Bordered] {
        for (top, bottom) in [("Blue: Gen", "Red: Cav"), ("Blue reserve", ""), ("", "")] {
            let book = wings_between(marking, top, bottom);
            let board = clean(&book, &bare());
            assert_eq!(neighbours(&board, "a1"), "a2 b2 c2", "{marking:?} {top}");
            assert_eq!(neighbours(&board, "c3"), "c2 b3 a4");

            let (book, hints) = written(&book, &bare(), &board, &marched(&board, &[("a1", "b2"), ("c3", "a4")]));
            assert!(units_in("a4", &clean(&book, &hints)).contains(&"Red infantry".to_owned()));
        }
    }
    let titled = wings_between(Marking::Merged, "Hemlock Ridge", "Turn 1, fine weather");
    assert_eq!(clean(&titled, &bare()).grid, Grid::new(3, 2).unwrap());
}

#[test]
fn labels_that_do_not_count_an_area_are_told_of() {
    let book = book(|sheet| {
        sheet.write_row(0, 1, ["a", "b", "c"]).unwrap().write_column(2, 0, [1, 2]).unwrap();
        paint(sheet, "B3:D4", &boxed());
        lay_at(sheet, "B2:D2", Marking::Merged, "Blue: Gen");
    });
    assert_one(&reading(&book, &bare()).warnings, &["Board!A3", "labelled 1 is called 2"]);
    assert_one(&reading(&book, &Hints { names_squares: true, ..bare() }).errors, &["Board!A3", "in doubt"]);
}

#[test]
fn areas_may_be_tall_or_out_of_line_with_the_wings() {
    for marking in [Marking::Merged, Marking::Bordered] {
        let laid = |squares: &[&str]| {
            let book = book(|sheet| {
                for cells in squares {
                    lay_at(sheet, cells, marking, "");
                }
            });
            clean(&book, &bare())
        };
        let tall = laid(&["B2:C7", "D2:E3", "D4:E5", "D6:E7", "F2:G3", "F4:G5", "F6:G7", "H2:I7"]);
        assert_eq!(neighbours(&tall, "a1"), "b1 b2 b3", "{marking:?}");
        let two_behind_three = laid(&["B2:C3", "D2:E3", "F2:G3", "B4:C5", "D4:E5", "F4:G5", "B6:D7", "E6:G7"]);
        assert_eq!(neighbours(&two_behind_three, "b2"), "b1 a2 c2 a3 b3", "{marking:?}");
    }
}

#[test]
fn a_wood_with_its_inner_borders_rubbed_out_is_still_several_squares() {
    let book = book(|sheet| {
        label(sheet, 5, 4);
        paint(sheet, "B2:F5", &boxed());
        lay_at(sheet, "C3:D3", Marking::Bordered, "");
    });
    let Reading { board, warnings, .. } = reading(&book, &bare());
    assert_eq!(board.unwrap().grid, Grid::new(5, 4).unwrap());
    assert_one(&warnings, &["Board!C3:D3", "separate squares"]);
}

/// The hexagons of a field of 5 by 4, each up to five pixels out of true. They are flat unless they are turned.
fn hexagons(rotation: f64) -> BTreeMap<String, NewShape> {
    let mut shapes = BTreeMap::new();
    for (index, square) in (0..).zip(offset(Cells::Squares).squares()) {
        let column = i64::from(square.column);
        let row = i64::from(square.row);
        let (x, y) = if rotation % 60.0 == 0.0 {
            (78 * column, 87 * row + 43 * (column % 2))
        } else {
            (87 * column + 43 * (row % 2), 78 * row)
        };
        let centre = Point {
            x: (120 + x + index * 7 % 11 - 5) * EMU_PER_PIXEL,
            y: (100 + y + index * 3 % 11 - 5) * EMU_PER_PIXEL,
        };
        let size = Size { width: 100 * EMU_PER_PIXEL, height: 87 * EMU_PER_PIXEL };
        shapes.insert(
            square.to_string(),
            NewShape { rotation, ..NewShape::new("hexagon", centre, size, xlsx::Rgb(GREENS[0])) },
        );
    }
    shapes
}

fn on(hexagon: &NewShape, shape: NewShape) -> NewShape {
    NewShape { centre: hexagon.centre, ..shape }
}

#[test]
fn hexagon_shapes_that_tile_are_a_field_for_drawn_counters_and_paint() {
    for (rotation, cells) in [(0.0, Cells::OffsetColumns), (90.0, Cells::OffsetRows), (30.0, Cells::OffsetRows)] {
        let mut field = hexagons(rotation);
        field.get_mut("d2").unwrap().fill = Some(xlsx::Rgb(0x70_30A0));
        field.get_mut("a3").unwrap().text = "Church Hill".to_owned();
        let pasted = NewShape { fill: Some(xlsx::Rgb(0x70_30A0)), ..field["e4"].clone() };
        let sample =
            NewShape { centre: Point { x: 900 * EMU_PER_PIXEL, ..pasted.centre }, ..saying("Town", pasted.clone()) };
        let blue = on(&field["b1"], shape("a1", "rect", (56, 10), BLUE));
        let red = on(&field["c4"], shape("a1", "rect", (56, 10), RED));
        let book = with_shapes(&book(|_| {}), field.into_values().chain([pasted, sample, blue, red]));

        let board = clean(&book, &bare());
        assert_eq!(board.grid, offset(cells), "{rotation}");
        assert_eq!(terrain(&board), ["d2 town", "a3 hill", "e4 town"]);
        let (book, hints) = written(&book, &bare(), &board, &marched(&board, &[("b1", "a3"), ("c4", "e1")]));
        assert_eq!(units(&clean(&book, &hints)), ["a3 Blue infantry", "e1 Red infantry"]);
    }
}

#[test]
fn a_strip_along_the_joints_of_hexagons_has_no_gaps_and_stays_put_when_it_drifts() {
    for drift in -3..=3 {
        let field = hexagons(90.0);
        let centre = Point { x: (120 + 2 * 87 + drift) * EMU_PER_PIXEL, y: (100 + 117) * EMU_PER_PIXEL };
        let river = NewShape { centre, ..saying("River", shape("a1", "rect", (12, 260), 0x4F_9BE0)) };
        let blue = on(&field["a1"], shape("a1", "rect", (56, 10), BLUE));
        let red = on(&field["e4"], shape("a1", "rect", (56, 10), RED));
        let book = with_shapes(&book(|_| {}), field.into_values().chain([river, blue, red]));
        let board = clean(&book, &bare());
        assert_eq!(terrain(&board), ["c1 river", "c2 river", "c3 river", "c4 river"], "{drift}");
    }
}

#[test]
fn a_strip_over_the_joint_of_two_cells_stays_put_when_it_drifts_but_one_beside_it_is_left() {
    for (drift, column) in [(-9, 'b'), (-3, 'c'), (0, 'c'), (3, 'c')] {
        let [left, right] = ["b2", "c2"].map(|square| shape(square, "rect", (14, 300), 0x4F_9BE0));
        let centre = Point { x: (left.centre.x + right.centre.x) / 2 + drift * EMU_PER_PIXEL, ..left.centre };
        let river = NewShape { centre, ..saying("River", left) };
        let board = clean(
            &drawn_book([river, shape("a1", "rect", (56, 10), BLUE), shape("e3", "rect", (56, 10), RED)]),
            &bare(),
        );
        assert_eq!(terrain(&board), [1, 2, 3].map(|row| format!("{column}{row} river")), "{drift}");
    }
}

#[test]
fn troops_typed_in_hexagons_march_from_one_to_another_with_their_fill() {
    let mut field = hexagons(90.0);
    for (square, text, fill) in [("b1", "0201\nBlue: 2 Inf", BLUE), ("c4", "Red: Cav", RED), ("e2", "Woods", GREENS[0])]
    {
        let hexagon = field.get_mut(square).unwrap();
        hexagon.text = text.to_owned();
        hexagon.fill = Some(xlsx::Rgb(fill));
    }
    let book = with_shapes(&book(|_| {}), field.into_values());
    let hints = with_sides(&[("Blue", "blue"), ("Red", "red")]);
    let board = clean(&book, &hints);
    let (book, hints) = written(&book, &hints, &board, &marched(&board, &[("b1", "a2"), ("c4", "e2")]));

    let after = clean(&book, &hints);
    assert_eq!(units(&after), ["a2 Blue infantry", "a2 Blue infantry", "e2 Red cavalry"]);
    assert_eq!(terrain(&after), ["e2 woods"]);
    let shapes = book.shapes(book.sheets()[0].id).unwrap();
    let shown = |square: &str| {
        let hexagon = after.source.field.hexagon(Square::parse(square).unwrap()).unwrap();
        let shape = &shapes[hexagon.front().index];
        (shape.text.as_str(), shape.fill.unwrap().0)
    };
    assert_eq!([shown("b1"), shown("a2")], [("0201", GREENS[0]), ("Blue: 2 Inf", BLUE)]);
    assert_eq!(shapes.len(), 20);
}

#[test]
fn a_missing_or_stray_hexagon_is_named_and_terrain_or_spare_counters_are_no_field() {
    let mut field = hexagons(0.0);
    let beyond = Point { x: field["e2"].centre.x + 78 * EMU_PER_PIXEL, y: field["d2"].centre.y };
    let stray = NewShape { centre: beyond, name: "Spare".to_owned(), ..field["a1"].clone() };
    let with_stray = with_shapes(&book(|_| {}), field.values().cloned().chain([stray]));
    assert_one(&reading(&with_stray, &bare()).errors, &["\"Spare\"", "sticks out"]);
    field.remove("c2");
    assert_one(
        &reading(&with_shapes(&book(|_| {}), field.into_values()), &bare()).errors,
        &["Board!E10", "fill a block"],
    );

    let marsh =
        hexagons(0.0).into_iter().filter(|(name, _)| ["b1", "b2", "c1", "c2", "d1", "d2"].contains(&name.as_str()));
    let book = drawn_book(marsh.map(|(_, shape)| saying("Rough", shape)));
    assert_eq!(clean(&book, &bare()).grid, Grid::new(5, 3).unwrap());

    let aside = |shape: NewShape| NewShape {
        centre: Point { y: shape.centre.y + 600 * EMU_PER_PIXEL, ..shape.centre },
        ..shape
    };
    let spares = drawn_book(hexagons(0.0).into_values().take(12).map(aside));
    assert_eq!(clean(&spares, &bare()).grid, Grid::new(5, 3).unwrap());
}
