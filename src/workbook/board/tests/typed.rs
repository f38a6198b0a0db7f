//! What players type in squares.

use super::*;
use crate::engine::battle::Condition;

/// The reading of a field with this text in b2, which is the cell C3.
fn square(text: &str, hints: &Hints) -> Reading {
    reading(&typed_book(&[("a1", "Blue: Inf"), ("b2", text), ("e3", "Red: Inf")]), hints)
}

/// The troops of a square that reads without complaint, less the square and side.
#[track_caller]
fn troops_in(text: &str, hints: &Hints) -> Vec<String> {
    let Reading { board, errors, warnings } = square(text, hints);
    assert_eq!(errors, NO_MESSAGES, "{text}");
    assert_eq!(warnings, NO_MESSAGES, "{text}");
    units(&board.unwrap()).iter().filter_map(|unit| unit.strip_prefix("b2 Blue ")).map(str::to_owned).collect()
}

#[test]
fn a_list_reads_the_same_however_it_is_typed() {
    for text in [
        "Blue: 2 Inf, 1 Cav",
        " BLUE ：\u{a0}2infantry，cav.",
        "blue: Inf x2 and one Cavalry",
        "Blue: 2× Inf & Cav",
        "Blue: Inf + Inf + horse,",
        "Blue: 2 Inf,\r\n1 Cav",
        "Blue:\n2 Inf\n1 Cav\nWoods",
        "Woods, Blue: 2 infantry units; Blue: 1 Cav, 0 Art",
        "Woods Blue: Inf 2, and Cav",
    ] {
        assert_eq!(troops_in(text, &bare()), ["cavalry", "infantry", "infantry"], "{text}");
    }
}

#[test]
fn terrain_may_stand_before_a_side_that_has_not_been_met_yet() {
    let board =
        clean(&typed_book(&[("a1", "Woods Blue: Inf"), ("b1", "Blue: Cav"), ("c3", "Hill Tribes: Inf")]), &bare());
    assert_eq!(units(&board), ["a1 Blue infantry", "b1 Blue cavalry", "c3 Hill Tribes infantry"]);
    assert_eq!(terrain(&board), ["a1 woods"]);
}

#[test]
fn generals_keep_their_names() {
    let read = troops_in("Blue: Gen. “Black” Bart, General Hill, 2 gens, Gen \"Smith, Jr\"", &bare());
    assert_eq!(read, ["general", "general", "general \"Black\" Bart", "general Hill", "general Smith, Jr"]);
}

#[test]
fn quality_and_damage_are_read_before_or_after_the_type() {
    let hints = Hints::new(Combat::StrengthPoints.standard_troops());
    let read = troops_in("Blue: 2 elite foot, Pistol Horse (raw, 2/3)", &hints);
    assert_eq!(read, ["foot elite", "foot elite", "pistol horse raw, 2/3"]);
}

#[test]
fn names_on_units_may_hold_what_would_part_items() {
    let mut hints = bare();
    let kind = hints.troops.find("inf").unwrap();
    let elite = Condition::parse("elite").unwrap();
    let unit =
        |name: &str| ListedUnit { name: name.to_owned(), nation: Some("Blue".to_owned()), kind, condition: elite };
    hints.units = ["Argyll and Sutherland", "2nd (Queen's)", "Ox, Bucks"].map(unit).into();
    let read = troops_in("Blue: argyll & sutherland, 2nd (Queen's) and Ox, Bucks (1/4)", &hints);
    assert_eq!(
        read,
        ["infantry 2nd (Queen's) elite", "infantry Argyll and Sutherland elite", "infantry Ox, Bucks elite, 1/4"]
    );
    assert_one(&square("Red: Ox, Bucks", &hints).errors, &["Board!C3", "gives Ox, Bucks to Blue"]);
}

#[test]
fn terrain_is_told_from_remarks_about_it() {
    for (text, ground) in [
        ("Blackwood Forest", "woods"),
        ("woods, HILL", "woods, hill"),
        ("Church Hill", "hill"),
        ("wooded hill", "woods, hill"),
        ("River Tweed; stone bridge", "river, bridge"),
        ("Hill 203 (objective)", "hill, objective"),
        ("Terrain: tents", "camp"),
        ("River\nNo ford", "river, no ford"),
        ("hold the bridge", "open"),
        ("Note: woods; (wagons in the field)", "open"),
        ("Open", "open"),
    ] {
        let Reading { board, errors, warnings } = square(text, &bare());
        let read = board.unwrap().ground.get(&Square::new(1, 1)).copied().unwrap_or_default();
        assert_eq!(bare().terrains.say(read), ground, "{text}");
        assert_eq!(errors, NO_MESSAGES, "{text}");
        assert_eq!(warnings, NO_MESSAGES, "{text}");
    }
}

#[test]
fn a_slip_or_a_feature_that_the_rules_lack_is_guessed_to_be_the_nearest_terrain() {
    for (text, like) in [
        ("Wodos", "woods"),
        ("Blackwood Forrest", "woods"),
        ("Bastion", "redoubt"),
        ("The Old Mill", "town"),
        ("Terrain: laager", "camp"),
        ("High ground", "hill"),
        ("🌲🌲", "woods"),
    ] {
        let Reading { board, warnings, .. } = square(text, &bare());
        assert_one(&warnings, &["Board!C3", text, "is taken as", like]);
        assert_eq!(terrain(&board.unwrap()), [format!("b2 {like}")]);
    }
    for text in ["Bastion\nCamp", "Note: redoubt", "hold the redoubt", "keep still", "Note: 2 Inf"] {
        assert!(troops_in(text, &bare()).is_empty(), "{text}");
    }
}

#[test]
fn words_that_could_change_the_fight_and_have_no_good_guess_are_errors() {
    for text in ["3 Inf", "Green 3 Inf", "Lost - 2 Cav", "Gen Hatch", "2 French infantry", "Red 2 Dragons"] {
        assert_one(&square(text, &bare()).errors, &["Board!C3", "looks like troops"]);
    }
    assert_one(&square("Red 2 Inf Woods", &bare()).errors, &["Board!C3", "name of a place"]);
    assert_one(&square("Terrain: lava", &bare()).errors, &["no terrain"]);
    assert_one(&square("Pond\nRed: Inf", &bare()).errors, &["impassable, but troops stand on it"]);
}

#[test]
fn a_remark_that_is_like_troops_or_terrain_is_guessed_to_be_a_note() {
    for text in ["2 guns lost in the mud", "General retreat", "Bill", "bridge blown", "Target: the bridge"] {
        let Reading { board, errors, warnings } = square(text, &bare());
        assert_eq!(errors, NO_MESSAGES, "{text}");
        assert_one(&warnings, &[text, "is kept as a note"]);
        assert_eq!(terrain(&board.unwrap()), NO_MESSAGES);
    }
}

#[test]
fn troops_under_those_of_one_side_are_guessed_to_be_its_own() {
    let Reading { board, warnings, .. } = square("Red: Inf\n1 Cav", &bare());
    assert_one(&warnings, &["\"1 Cav\" is taken as more troops of Red"]);
    assert_eq!(units_in("b2", &board.unwrap()), ["Red cavalry", "Red infantry"]);
}

#[test]
fn every_item_that_cannot_be_read_is_an_error() {
    let text = "Blue: 2 Infntry, Cav (tired), 1.5 Inf, -2 Inf, Gen Hatch 2 Inf, Woods, 2 Inf 1 Cav, Inf (3)";
    let errors = square(text, &bare()).errors;
    assert_eq!(errors.len(), 8, "{errors:#?}");
    assert!(errors[0].starts_with("Board!C3: \"2 Infntry\"") && errors[0].ends_with("Did you mean \"infantry\"?"));
}

#[test]
fn a_side_that_sides_lacks_is_an_error_but_a_note_is_not() {
    let hints = with_sides(&[("Blue", ""), ("Red", "")]);
    assert_one(
        &square("Bleu: 2 Inf", &hints).errors,
        &["Board!C3", "not on the Sides sheet", "Did you mean \"Blue\"?"],
    );
    assert!(troops_in("Note: hold until dusk\nWeather: fog at 6:30", &hints).is_empty());
}

#[test]
fn troops_just_outside_the_field_are_an_error() {
    assert_one(
        &reading(&typed_book(&[("a1", "Blue: Inf"), ("e3", "Red: Inf"), ("f2", "Red: Cav")]), &bare()).errors,
        &["Board!G3", "just outside"],
    );
}

#[test]
fn more_than_a_thousand_units_are_refused() {
    assert_one(&square("Blue: 999 Inf", &bare()).errors, &["1001 units", "1,000"]);
    assert_one(&square("Blue: 99999999999999999999999 Inf", &bare()).errors, &["1,000"]);
}

#[test]
fn without_a_sides_sheet_the_top_or_left_side_comes_first() {
    let edges = |squares| {
        let board = clean(&typed_book(squares), &bare());
        board.nations.iter().map(|nation| format!("{} {}", nation.name, nation.edge)).collect::<Vec<_>>()
    };
    assert_eq!(
        edges(&[("a3", "Scots: Inf"), ("e1", "English: Inf"), ("a1", "English: Inf")]),
        ["English top", "Scots bottom"]
    );
    assert_eq!(
        edges(&[("a2", "Scots: Inf"), ("e1", "English: Inf"), ("e3", "English: Inf")]),
        ["Scots left", "English right"]
    );
}

#[test]
fn a_list_by_itself_gives_a_troop_for_each_unit() {
    let troops = bare().troops;
    assert_eq!(read_list("12 inf, 2 guns, gen", &troops).unwrap().len(), 15);
    assert_one(&read_list("12 inff", &troops).unwrap_err(), &["Did you mean \"inf\"?"]);
}

#[test]
fn a_general_called_hill_leaves_hills_as_they_are() {
    let hill = ListedUnit {
        name: "Hill".to_owned(),
        nation: None,
        kind: crate::engine::battle::Troops::GENERAL,
        condition: Condition::default(),
    };
    let board = clean(&typed_book(&[("a1", "Hill\nBlue: Inf, Hill")]), &Hints { units: vec![hill], ..bare() });
    assert_eq!(terrain(&board), ["a1 hill"]);
    assert_eq!(units(&board)[0], "a1 Blue general Hill");
}

#[test]
fn a_side_needs_no_colon() {
    for text in [
        "Blue 2 Inf, Cav",
        "blue - 2 Inf, Cav",
        "Blue–2 Inf & Cav",
        "2 Inf, Cav (Blue)",
        "2 Inf, Cav - Blue",
        "Woods, Blue 2 Inf; Blue Cav",
        "Blue 2 Inf,\nCav",
    ] {
        assert_eq!(troops_in(text, &bare()), ["cavalry", "infantry", "infantry"], "{text}");
    }
    for remark in ["Blue general wounded", "Blue Ridge", "Blue must hold"] {
        assert_eq!(units(&square(remark, &bare()).board.unwrap()).len(), 2, "{remark}");
    }
}

#[test]
fn sides_that_never_have_a_colon_are_found_by_any_name() {
    let book = typed_book(&[("a1", "Scots Cav"), ("b1", "Scots 2 Inf"), ("c3", "Art (New Model)")]);
    let expected = ["a1 Scots cavalry", "b1 Scots infantry", "b1 Scots infantry", "c3 New Model artillery"];
    assert_eq!(units(&clean(&book, &bare())), expected);
    let read = reading(&typed_book(&[("a1", "Heavy Cav"), ("c3", "Lost 2 Inf")]), &bare());
    assert!(read.board.unwrap().nations.is_empty());
}

#[test]
fn a_side_that_only_its_shapes_name_needs_no_colon_either() {
    let drawn = drawn_book([]);
    let book = edited(&drawn, |edit| edit.set_cell(drawn.sheets()[0].id, xlsx::CellRef::new(3, 1), "Blue Cav"));
    assert_eq!(units(&clean(&book, &bare()))[0], "a1 Blue cavalry");
}

#[test]
fn a_general_does_not_swallow_the_next_item() {
    for text in ["Blue: Gen Hatch / Art", "Blue: Gen Hatch/Art", "Blue: Gen Hatch | Art"] {
        assert_eq!(troops_in(text, &bare()), ["artillery", "general Hatch"], "{text}");
    }
    for text in ["Blue: Gen Hatch Art", "Blue: Gen Hatch - Art", "Blue: Gen Hatch with guns"] {
        assert_one(&square(text, &bare()).warnings, &["Board!C3", "one general", "comma"]);
    }
    assert_eq!(troops_in("Blue: Gen Pike, Gen \"Zebulon Pike\"", &bare()), ["general Pike", "general Zebulon Pike"]);
    let general = UnitSetup {
        name: Some("Zebulon Pike".to_owned()),
        ..UnitSetup::new(SideId::First, "Blue", "general", UnitPlace::At(Square::default()))
    };
    assert_eq!(
        square_text(Ground::OPEN, [&general], &crate::engine::rules::Ruleset::new(Default::default())),
        "Blue: Gen \"Zebulon Pike\""
    );
}

#[test]
fn a_word_is_not_the_plural_of_an_abbreviation() {
    assert_one(&square("Blue: Inf, 3 miles", &bare()).errors, &["\"3 miles\" is not a troop type"]);
    assert_one(&square("Blue: caves", &bare()).errors, &["\"caves\" is not a troop type"]);
    assert!(troops_in("3 miles to York", &bare()).is_empty());
}

#[test]
fn the_notes_that_are_kept_are_listed() {
    let board = square("Woods\nBlue: Inf; hold until dusk\nWeather: fog\nNote: wagons", &bare()).board.unwrap();
    let notes: Vec<String> = board.notes().map(|(square, note)| format!("{square} {note}")).collect();
    assert_eq!(notes, ["b2 hold until dusk", "b2 Weather: fog", "b2 Note: wagons"]);
}

#[test]
fn a_battle_begun_by_the_first_release_keeps_its_troops_as_they_march() {
    let book = typed_book(&[("a1", "Blue: Inf, Gen Hatch / Art"), ("c2", "Red 2 Cav"), ("e3", "Red: Inf")]);
    let memory = BoardMemory { insight: oversights::Insight::Words, ..clean(&book, &bare()).memory() };
    let begun = Hints { memory: Some(memory), ..bare() };
    let Reading { board, errors, warnings } = reading(&book, &begun);
    let board = board.unwrap();
    assert_eq!(errors, NO_MESSAGES);
    assert_eq!(units(&board), ["a1 Blue general Hatch / Art", "a1 Blue infantry", "e3 Red infantry"]);
    assert_one(&warnings, &["earlier release", "\"Gen Hatch / Art\" in a1", "\"Red 2 Cav\" in c2"]);
    assert_eq!(clean(&book, &Hints { restart: true, ..begun.clone() }).counters.len(), 6);

    let (next, hints) = written(&book, &begun, &board, &marched(&board, &[("a1", "c2")]));
    let later = edited(&next, |edit| edit.set_cell(next.sheets()[0].id, xlsx::CellRef::new(1, 5), "Red Cav"));
    let expected = ["c2 Blue general Hatch / Art", "c2 Blue infantry", "e1 Red cavalry", "e3 Red infantry"];
    assert_eq!(units(&reading(&later, &hints).board.unwrap()), expected);
}

#[test]
fn a_side_may_stand_between_a_count_and_its_troops() {
    let board = clean(&typed_book(&[("a1", "2 Red Inf, 1 Red Cav"), ("c3", "1 blue artillery")]), &bare());
    assert_eq!(units(&board), ["a1 Red cavalry", "a1 Red infantry", "a1 Red infantry", "c3 Blue artillery"]);
}

#[test]
fn a_date_in_a_square_stays_that_date_when_troops_join_it() {
    let book = book(|sheet| {
        label(sheet, 2, 2);
        sheet.write(1, 1, "Red: Inf").unwrap().write(2, 2, "Blue: Inf").unwrap();
        sheet.write_with_format(1, 2, 46191, &Format::new().set_num_format("d mmm")).unwrap();
    });
    let board = clean(&book, &bare());
    let (next, hints) = written(&book, &bare(), &board, &marched(&board, &[("a1", "b1")]));
    assert_eq!(clean(&next, &hints).notes().collect::<Vec<_>>(), [(Square::new(1, 0), "18 Jun")]);
}
