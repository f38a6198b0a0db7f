//! Words whose colour says their side, and words that are crossed out.

use super::*;

const GREEN: u32 = 0x00_8000;

fn ink(colour: u32) -> Format {
    Format::new().set_font_color(colour)
}

fn struck() -> Format {
    Format::new().set_font_strikethrough()
}

/// A labelled field. A square with one run has it as the format of its cell.
fn inked_book(squares: &[(&str, &[(Format, &str)])]) -> Book {
    book(|sheet| {
        label(sheet, 5, 3);
        for (square, runs) in squares {
            let Square { row, column } = Square::parse(square).unwrap();
            let row = u32::from(row) + 1;
            let col = u16::from(column) + 1;
            let runs: Vec<_> = runs.iter().map(|(format, text)| (format, *text)).collect();
            match runs[..] {
                [(format, text)] => sheet.write_with_format(row, col, text, format).unwrap(),
                _ => sheet.write_rich_string(row, col, &runs).unwrap(),
            };
        }
    })
}

#[test]
fn sides_are_told_by_the_colour_of_their_words_and_written_back_so() {
    let book = inked_book(&[
        ("a1", &[(ink(GREEN), "Woods\n"), (ink(RED), "2 Inf, Gen Hatch")]),
        ("b1", &[(ink(0xFF_0000), "Cav")]),
        ("c3", &[(ink(BLUE), "Art")]),
    ]);
    let board = clean(&book, &bare());
    let (next, hints) = written(&book, &bare(), &board, &marched(&board, &[("b1", "a1"), ("c3", "b1")]));
    assert_eq!(text_at(&next, "B2"), "Woods\n2 Inf, 1 Cav, Gen Hatch");
    assert_eq!(text_at(&next, "C2"), "Artillery");
    assert_eq!(text_at(&next, "D4"), "");
    let expected =
        ["a1 Red cavalry", "a1 Red general Hatch", "a1 Red infantry", "a1 Red infantry", "b1 Blue artillery"];
    for hints in [hints, bare()] {
        assert_eq!(units(&clean(&next, &hints)), expected);
    }
}

#[test]
fn the_colours_on_sides_give_the_names_and_black_may_be_one() {
    let book = inked_book(&[("a1", &[(ink(RED), "Inf")]), ("c3", &[(Format::new(), "Cav")])]);
    assert_eq!(units(&clean(&book, &bare())), ["a1 Red infantry", "c3 Black cavalry"]);
    let hints = with_sides(&[("English", "red"), ("Brunswick", "black")]);
    assert_eq!(units(&clean(&book, &hints)), ["a1 English infantry", "c3 Brunswick cavalry"]);
}

#[test]
fn colour_raises_no_troops_on_a_board_that_has_its_armies() {
    let plain = Format::new;
    for colour in [RED, GREEN] {
        let book = inked_book(&[
            ("a1", &[(plain(), "Red: Inf")]),
            ("b2", &[(ink(colour), "2 Cav")]),
            ("c3", &[(plain(), "Blue: Inf")]),
        ]);
        let read = reading(&book, &bare());
        assert_one(&read.errors, &["Board!C3", "looks like troops"]);
        assert_eq!(read.board.unwrap().counters.len(), 2);
    }
}

#[test]
fn what_is_crossed_out_is_left_out_and_stays_so() {
    let plain = Format::new;
    let book = inked_book(&[
        ("a1", &[(plain(), "Red: Inf, "), (struck(), "2 Cav"), (plain(), ", Art; "), (struck(), "Woods")]),
        ("b1", &[(struck(), "Red: Inf")]),
        ("c1", &[(plain(), "Red: "), (struck(), "3"), (plain(), " 1 Inf")]),
        ("d2", &[(struck(), "hold until dusk")]),
        ("c3", &[(plain(), "Blue: Inf")]),
    ]);
    let Reading { board, errors, warnings } = reading(&book, &bare());
    let board = board.unwrap();
    assert_eq!(units(&board), ["a1 Red artillery", "a1 Red infantry", "c1 Red infantry", "c3 Blue infantry"]);
    assert!(board.ground.is_empty());
    assert_eq!(errors, NO_MESSAGES);
    assert_eq!(warnings.len(), 3, "{warnings:#?}");
    assert_one(&warnings[..1], &["Board!B2", "\"2 Cav\" is crossed out"]);

    // The living come to cells whose font is struck, and to one that names them already.
    let (next, hints) = written(&book, &bare(), &board, &marched(&board, &[("a1", "a2"), ("c1", "b1"), ("c3", "d2")]));
    assert_eq!(text_at(&next, "B2"), "2 Cav; Woods");
    assert_eq!(text_at(&next, "C2"), "Red: Inf\nRed: Inf");
    let again = reading(&next, &hints);
    assert_eq!(again.warnings, warnings);
    let expected = ["a2 Red artillery", "a2 Red infantry", "b1 Red infantry", "d2 Blue infantry"];
    assert_eq!(units(&again.board.unwrap()), expected);
}
