//! Writing a position back, and reading it again.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::engine::battle::{Condition, Fate, Terrain};
use crate::xlsx::Rect;

fn at(square: &str) -> UnitPlace {
    UnitPlace::At(Square::parse(square).unwrap())
}

fn march(setup: &mut Setup, from: &str, to: UnitPlace) {
    for unit in setup.units.iter_mut().filter(|unit| unit.place == at(from)) {
        unit.place = to;
    }
}

#[test]
fn a_retyped_square_keeps_its_notes_and_the_rest_are_left_alone() {
    let book = sample("typed-habits");
    let hints = bare();
    let board = clean(&book, &hints);
    let mut setup = setup_of(&board);
    march(&mut setup, "b1", at("b2"));
    march(&mut setup, "c1", UnitPlace::Lost(Fate::Removed));
    march(&mut setup, "c3", at("c1"));
    let (after, _) = written(&book, &hints, &board, &setup);
    assert_eq!(text_at(&after, "C2"), "forest");
    assert_eq!(text_at(&after, "C3"), "Bluderia: 2 Inf, 1 Light");
    assert_eq!(
        text_at(&after, "D2"),
        "Camp\nGrayrock: 3 Inf, 1 Art, Gen \"Black\" Bart, Gen Müller\n(supply wagons here)"
    );
    assert_eq!(text_at(&after, "D4"), "");
    assert_eq!(text_at(&after, "E2"), text_at(&book, "E2"));
}

#[test]
fn a_formula_in_a_changed_square_is_replaced_with_a_warning() {
    let book = book(|sheet| {
        label(sheet, 2, 2);
        let formula = rust_xlsxwriter::Formula::new("=\"Blue: \"&2&\" Inf\"").set_result("Blue: 2 Inf");
        sheet.write_formula(1, 1, formula).unwrap();
        sheet.write(2, 2, "Red: Inf").unwrap();
    });
    let board = clean(&book, &bare());
    let mut problems = Problems::default();
    let mut setup = setup_of(&board);
    march(&mut setup, "a1", at("b1"));
    let written = write(&board, &setup, &[], &mut Edit::new(&book), &mut problems).unwrap();
    let formulas: Vec<_> = written.formulas.into_iter().map(|(cell, formula)| (cell.to_string(), formula)).collect();
    assert_eq!(formulas, [("Board!B2".to_owned(), "=\"Blue: \"&2&\" Inf\"".to_owned())]);
    assert_eq!(problems.warnings.len(), 1);
}

#[test]
fn a_black_general_stays_his_sides_when_left_alone_and_scenery_stays_scenery() {
    let book = drawn_book([shape("c3", "ellipse", (16, 16), 0), shape("c2", "ellipse", (16, 16), 0)]);
    let board = reading(&book, &bare()).board.unwrap();
    let mut setup = setup_of(&board);
    for unit in setup.units.iter_mut().filter(|unit| unit.nation == "Red" && unit.kind == "infantry") {
        unit.place = at("c2");
    }
    let (after, hints) = written(&book, &bare(), &board, &setup);
    assert_eq!(
        units(&reading(&after, &hints).board.unwrap()),
        ["c1 Blue infantry", "c2 Red infantry", "c3 Red general"]
    );
}

#[test]
fn scenery_does_not_become_a_side_when_an_army_is_gone() {
    let book = sample("drawn-scenery");
    let board = reading(&book, &bare()).board.unwrap();
    let mut setup = setup_of(&board);
    for unit in setup.units.iter_mut().filter(|unit| unit.nation == "Blue") {
        unit.place = UnitPlace::Lost(Fate::Removed);
    }
    setup.reserves[SideId::First] = 0;
    let (after, hints) = written(&book, &with_sides(&[("Blue", "blue"), ("Grey", "grey")]), &board, &setup);
    let board = reading(&after, &hints).board.unwrap();
    assert!(board.counters.iter().all(|counter| counter.nation == "Grey"));
    assert_eq!(board.nations.iter().map(|nation| nation.stars).collect::<Vec<_>>(), [Some(0), Some(3)]);
}

#[test]
fn alt_text_is_carried_into_the_name() {
    let book = drawn::picture_book(["France: Cav", "Red guns"]);
    let board = clean(&book, &bare());
    let (after, _) = written(&book, &bare(), &board, &setup_of(&board));
    let names: Vec<&str> =
        after.shapes(after.sheets()[0].id).unwrap().iter().map(|shape| shape.name.as_str()).collect();
    assert_eq!(names, ["France: Cav", "Red: Artillery"]);
}

#[test]
fn new_nations_take_the_place_of_the_old() {
    for name in ["drawn-scenery", "grayrock-typed"] {
        let book = sample(name);
        let board = reading(&book, &bare()).board.unwrap();
        let mut setup = setup_of(&board);
        for (side, name) in SideId::BOTH.into_iter().zip(["Saxony", "Hesse"]) {
            setup.sides[side] = Side {
                name: name.to_owned(),
                colour: Some(NationColour([0x37, 0x56, 0x23])),
                ..setup.sides[side].clone()
            };
        }
        for unit in &mut setup.units {
            unit.nation = setup.sides[unit.side].name.clone();
        }
        let (after, hints) = written(&book, &bare(), &board, &setup);
        assert_shows(&after, &hints, &setup);
    }
}

/// A line for each unit that is on the field, sorted.
fn fielded(setup: &Setup) -> Vec<String> {
    let mut lines = Vec::new();
    for unit in setup.units.iter().filter(|unit| unit.place.square().is_some()) {
        lines.push(format!("{:?} {} {} {:?} {}", unit.place, unit.nation, unit.kind, unit.name, unit.condition));
    }
    lines.sort();
    lines
}

/// Checks that the book reads as the position, and gives the board.
#[track_caller]
fn assert_shows(book: &Book, hints: &Hints, setup: &Setup) -> Board {
    let Reading { board, errors, .. } = reading(book, hints);
    assert_eq!(errors, NO_MESSAGES);
    let board = board.unwrap();
    let read = setup_of(&board);
    assert_eq!(fielded(&read), fielded(setup));
    assert_eq!(read.ground, setup.ground);
    for side in SideId::BOTH {
        if let Some(stars) = board.nations[side as usize].stars {
            assert_eq!(stars, setup.reserves[side]);
        }
    }
    board
}

/// How far rounding may move the side of a shape.
const SLACK: xlsx::Emu = 2;

fn is_inside(inner: Rect, outer: Rect) -> bool {
    outer.left <= inner.left + SLACK
        && outer.top <= inner.top + SLACK
        && inner.right <= outer.right + SLACK
        && inner.bottom <= outer.bottom + SLACK
}

fn overlap(one: Rect, other: Rect) -> bool {
    one.left + SLACK < other.right
        && other.left + SLACK < one.right
        && one.top + SLACK < other.bottom
        && other.top + SLACK < one.bottom
}

/// Checks that the counters of these squares are inside them and clear of one another.
fn assert_tidy(board: &Board, squares: &[Square]) {
    let source = &board.source;
    for &square in squares {
        let room = source.field.rect(square, &source.geometry);
        let wing = board.counters_with_tokens().filter(|(counter, _)| counter.square == square);
        let boxes: Vec<Rect> = wing.filter_map(|(_, token)| Some(token?.shape.bounds)).collect();
        for (index, &bounds) in boxes.iter().enumerate() {
            assert!(is_inside(bounds, room), "{square}");
            assert!(!boxes[..index].iter().any(|earlier| overlap(bounds, *earlier)), "{square}");
        }
    }
}

/// Whether `setup` brings one of the board's drawn counters to this square from another.
fn has_drawn_arrival(square: Square, board: &Board, setup: &Setup) -> bool {
    board.counters_with_tokens().zip(&setup.units).any(|((counter, token), unit)| {
        let has_arrived = unit.place == UnitPlace::At(square) && counter.square != square;
        has_arrived && token.is_some()
    })
}

/// Moves, kills, wounds and adds units at random, each side keeping to its own columns. Gives the squares entered.
fn shuffle(setup: &mut Setup, kinds: &[&str], rng: &mut Xoshiro256PlusPlus) -> Vec<Square> {
    const NAMES: [&str; 8] =
        ["Hatch", "Smith, Jr", "O'Neil & \"Sons\"", "Woods", "Cav", "2nd (Foot)", "A: B; C", "Gen Lee"];
    const STATES: [&str; 4] = ["", "2/4", "elite, 1/3", "raw, 20+10+12/47, ring, fired"];
    let mut entered = Vec::new();
    let mut square = |side: SideId, rng: &mut Xoshiro256PlusPlus| {
        let square = Square::new(rng.random_range(0..2) * 2 + side as u8, rng.random_range(0..2));
        entered.push(square);
        UnitPlace::At(square)
    };
    for unit in &mut setup.units {
        let is_astray = unit.place.square().is_some_and(|square| square.column % 2 != unit.side as u8);
        match rng.random_range(0..8) {
            0 => unit.place = UnitPlace::Lost(Fate::Removed),
            roll if roll < 3 || is_astray => unit.place = square(unit.side, rng),
            3 | 4 => unit.condition = Condition::parse(STATES[rng.random_range(0..STATES.len())]).unwrap(),
            _ => {}
        }
    }
    for _ in 0..rng.random_range(0..12) {
        let side = SideId::BOTH[rng.random_range(0..2)];
        let unit =
            UnitSetup::new(side, &setup.sides[side].name, kinds[rng.random_range(0..kinds.len())], square(side, rng));
        setup.units.push(UnitSetup { name: NAMES.get(rng.random_range(0..16)).map(|name| name.to_string()), ..unit });
    }
    setup.reserves = PerSide([rng.random_range(0..5), rng.random_range(0..5)]);
    let ground = setup.ground.entry(Square::new(rng.random_range(0..5), 1)).or_default();
    *ground = ground.with([Terrain::Ford, Terrain::NoFord][rng.random_range(0..2)]);
    entered
}

/// Boards of every kind: typed, drawn, both, and with pictures for counters.
fn assorted_books() -> Vec<Book> {
    let samples = [
        "typed-habits",
        "drawn-scenery",
        "drawn-grouped-bordered",
        "drawn-turned-merged",
        "drawn-theme-colours",
        "drawn-grouped-bordered-libreoffice",
    ];
    let in_blocks = book(|sheet| {
        checker(sheet);
        sheet.write_with_format(4, 2, "Blue: 3 Inf, Gen", &shade(0xC6_E0B4)).unwrap();
        sheet.write_with_format(16, 1, "Hill; Red: 3 Cav", &shade(0xC6_E0B4)).unwrap();
    });
    let shapes = [shape("c1", "triangle", (18, 18), BLUE), shape("a3", "ellipse", (16, 16), 0xFF_FFFF)];
    let mixed = with_shapes(&in_blocks, shapes);
    let pictures = drawn::picture_book(["France: Cav (1/3)", "Red guns"]);
    samples.map(sample).into_iter().chain([in_blocks, mixed, pictures]).collect()
}

#[test]
fn whatever_is_written_reads_back_as_the_position() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    for combat in [Combat::Viktory, Combat::StrengthPoints] {
        for mut book in assorted_books() {
            let mut hints = Hints::new(combat.standard_troops());
            let troops = hints.troops.clone();
            let mut board = reading(&book, &hints).board.unwrap();
            for _ in 0..4 {
                let mut setup = setup_of(&board);
                let mut entered = shuffle(&mut setup, &troops.names().collect::<Vec<_>>(), &mut rng);
                entered.retain(|square| has_drawn_arrival(*square, &board, &setup));
                (book, hints) = written(&book, &hints, &board, &setup);
                board = assert_shows(&book, &hints, &setup);
                assert_tidy(&board, &entered);
            }
        }
    }
}

#[test]
fn a_thousand_counters_fit_in_two_squares() {
    let book = drawn_book([]);
    let board = clean(&book, &bare());
    let mut setup = setup_of(&board);
    setup.units = setup.units.iter().cycle().take(1000).cloned().collect();
    let (after, hints) = written(&book, &bare(), &board, &setup);
    assert_tidy(&assert_shows(&after, &hints, &setup), &[Square::new(2, 0), Square::new(2, 2)]);
}

#[test]
fn only_what_differs_from_the_units_sheet_is_shown() {
    let mut hints = Hints::new(Combat::StrengthPoints.standard_troops());
    let kind = hints.troops.find("foot").unwrap();
    let condition = Condition::parse("elite, 2/4").unwrap();
    hints.units =
        ["Guards", "Fusiliers"].map(|name| ListedUnit { name: name.to_owned(), nation: None, kind, condition }).into();
    let book = typed_book(&[("a1", "Blue: Guards"), ("a3", "Red: Fusiliers")]);
    let board = clean(&book, &hints);
    let mut setup = setup_of(&board);
    setup.units[0].place = at("b1");
    setup.units[1].condition.health = None;
    let (after, _) = written(&book, &hints, &board, &setup);
    assert_eq!(text_at(&after, "C2"), "Blue: Guards");
    assert_eq!(text_at(&after, "B4"), "Red: Fusiliers (4/4)");
}

#[test]
fn any_jumble_of_words_is_refused_or_survives_troops_coming_and_going() {
    const WORDS: &str = "Blue|Red|:|:|：|;|,|\n|\n| | | | |2|x2|0|Inf|Cav|Gen|Hatch|Woods|hill|River|no|Note|(|)|\"|2/4|elite| and |&|+|.|é|×|-";
    let words = WORDS.split('|').collect::<Vec<_>>();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(11);
    let hints = with_sides(&[("Blue", ""), ("Red", "")]);
    let mut accepted = 0;
    for _ in 0..120 {
        let mut jumble =
            || (0..rng.random_range(0..9)).map(|_| words[rng.random_range(0..words.len())]).collect::<String>();
        let ownerless = jumble();
        let blue = format!("{}\nBlue: Inf{}", jumble(), jumble());
        let red = format!("{}; Red: Cav;{}", jumble(), jumble());
        let book = typed_book(&[("a1", &ownerless), ("b1", &blue), ("c1", &red)]);
        let book = with_shapes(&book, [saying(&jumble(), shape("a1", "cloud", (9, 9), 0))]);
        let Reading { board: Some(board), errors, .. } = reading(&book, &hints) else { continue };
        if errors.is_empty() {
            let mut setup = setup_of(&board);
            march(&mut setup, "b1", at("a1"));
            march(&mut setup, "c1", at("b1"));
            let (after, hints) = written(&book, &hints, &board, &setup);
            assert_shows(&after, &hints, &setup);
            accepted += 1;
        }
    }
    assert!(accepted > 10);
}
