//! The battle editor, and the building of rows from lists.

use super::super::editing::{EditorView, ShownUnit};
use super::super::sentences::{BuiltTable, SentenceForm, SentenceList, SentenceRequest};
use super::keeping::{download, new, refusal};
use super::tables::{change, opened, table, texts};
use super::*;
use crate::engine::rules::SeededDice;
use crate::workbook::sheets::editing::RowEdit;

fn editor(session: &mut PageSession) -> EditorView {
    let Reply::Editor { editor } = session.answer(Request::Editor, &mut |_, _| ()) else { panic!("no editor") };
    *editor.unwrap()
}

fn names(squares: &str) -> Vec<String> {
    squares.split(' ').map(str::to_owned).collect()
}

fn paint(terrain: &str, squares: &str) -> Request {
    edit(BattleEdit::Paint { terrain: terrain.to_owned(), squares: names(squares), is_added: false })
}

fn empty_hexes() -> PageSession {
    let battle =
        NewBattle { columns: 7, rows: 6, grid: "hexes".to_owned(), start: BattleStart::Empty, ..stock("francesia") };
    new(SampleKind::New { battle })
}

/// Two small armies, a named hill, a road, and an ambush.
fn skirmish() -> PageSession {
    let mut session = empty_hexes();
    for request in [
        paint("hill", "c3 d3"),
        paint("road", "e1 e2 e3 e4 e5 e6"),
        edit(BattleEdit::NamePlace { name: "Church Hill".to_owned(), squares: names("c3 d3") }),
        put("Blue", "3 inf, gen Hatch", "c1"),
        put("Red", "2 inf, 2 cav", "d6"),
        save(BuiltTable::Units, None, &[("side", "Red"), ("arrives", "by a special rule"), ("group", "Ambush")]),
        save(BuiltTable::Events, None, &[("effect", "arrive"), ("who", "Ambush"), ("when", "in one turn")]),
    ] {
        ask(&mut session, request);
    }
    session
}

fn sentence(table: BuiltTable, row: Option<u32>, values: &[(&str, &str)]) -> SentenceRequest {
    let values = values.iter().map(|(key, value)| ((*key).to_owned(), (*value).to_owned())).collect();
    SentenceRequest { table, row, values }
}

fn save(table: BuiltTable, row: Option<u32>, values: &[(&str, &str)]) -> Request {
    amend(Amendment::Sentence { sentence: sentence(table, row, values) })
}

fn form(session: &mut PageSession, sentence: &SentenceRequest) -> SentenceForm {
    sentence.form(session.battle_session().unwrap()).unwrap()
}

fn list(session: &mut PageSession, table: BuiltTable) -> SentenceList {
    let editor = editor(session);
    match table {
        BuiltTable::Victory => editor.victory,
        BuiltTable::Events => editor.special_rules,
        BuiltTable::Units => editor.to_come,
    }
}

#[test]
fn a_half_made_battle_says_what_it_lacks_and_opens_again_as_it_was() {
    let mut session = empty_hexes();
    ask(&mut session, paint("woods", "a2 b2"));
    let battle = ask(&mut session, put("Blue", "infantry", "c1")).battle.unwrap();
    assert!(battle.course.is_none() && battle.reading.is_half_made);
    assert_eq!(battle.standing, "Half made");
    let [lack] = &battle.reading.diagnostics[..] else { panic!("{:?}", battle.reading.diagnostics) };
    assert!(lack.is_lack && lack.message.contains("Red"), "{lack:?}");

    let (_, bytes) = download(&mut session);
    assert!(editor(&mut opened(&bytes)) == editor(&mut session));
    let setting = |value: &str| amend(Amendment::Setting { name: "turn_limit".to_owned(), value: value.to_owned() });
    assert_eq!(refusal(&mut session, setting("banana")).len(), 1);
    ask(&mut session, setting("9"));
    assert!(ask(&mut session, put("Red", "cavalry", "c6")).battle.unwrap().course.is_some());
}

#[test]
fn a_stroke_that_changes_nothing_is_no_step_to_undo() {
    let mut session = empty_hexes();
    assert_eq!(ask(&mut session, paint("woods", "a2")).undoing, Undoing::of_change());
    assert_eq!(ask(&mut session, paint("woods", "a2")).undoing, Undoing::Unchanged);
}

#[test]
fn an_edit_finds_its_unit_though_an_earlier_one_has_renumbered_it() {
    let mut session = skirmish();
    let cavalry = editor(&mut session).draft.units.into_iter().find(|unit| unit.kind == "cavalry").unwrap();
    let index = cavalry.index;
    let shown =
        ShownUnit { index, square: cavalry.square, nation: cavalry.nation, kind: cavalry.kind, name: cavalry.name };
    let moving = |to: &str| {
        amend(Amendment::Edit {
            edit: BattleEdit::Move { units: vec![index], to: to.to_owned() },
            shown: vec![shown.clone()],
        })
    };
    ask(&mut session, put("Blue", "4 inf", "a1"));
    ask(&mut session, moving("a6"));
    ask(&mut session, moving("b6"));
    assert!(refusal(&mut session, moving("c6"))[0].contains("no longer there"));
    let squares = editor(&mut session).map.field.squares;
    let troops = |name: &str| squares.iter().find(|square| square.name == name).unwrap().troops.clone();
    assert_eq!([troops("a6"), troops("b6"), troops("d6")], ["Red: Cav", "Red: Cav", "Red: 2 Inf"]);
}

#[test]
fn the_editor_shows_the_field_as_it_has_been_fought_on() {
    let mut session = skirmish();
    let view = ask(&mut session, Request::Battle { step: BattleStep::Fight { turns: Some(2) } });
    assert_eq!(editor(&mut session).map.field.squares, squares(view));
}

#[test]
fn rows_are_built_in_the_words_of_their_sheets() {
    let mut session = skirmish();
    let exits = [("verb 0", "exits"), ("how many 0", "2"), ("place 0", "e6"), ("when", "by a turn"), ("turn", "9")];
    let holds = [
        ("side", "Red"),
        ("place 0", "Church Hill, a1:b2"),
        ("least 0", "2"),
        ("verb 1", "clears"),
        ("place 1", "road"),
        ("place 1 within", "1"),
        ("result", "scores points"),
        ("points", "3"),
    ];
    ask(&mut session, save(BuiltTable::Victory, None, &exits));
    ask(&mut session, save(BuiltTable::Victory, None, &holds));
    let expected = [
        ["Blue", "exits 2 by e6", "by turn 9", "wins", ""],
        ["Red", "holds Church Hill, a1:b2 with 2 and clears within 1 of road", "at the end", "3 points", ""],
    ];
    assert_eq!(texts(&table(&session, "Victory")), expected);
    assert_eq!(list(&mut session, BuiltTable::Victory).rows[0].reading.squares, ["e6"]);

    let zone = [("count", "3"), ("turn", "1"), ("enters", "where its side chooses"), ("place", "a1:g1")];
    ask(&mut session, save(BuiltTable::Units, None, &zone));
    let rows = list(&mut session, BuiltTable::Units).rows;
    assert_eq!(rows.len(), 4);
    let said = "Blue's infantry will come on in turn 1, in a1:g1, at a square of the side's choosing.";
    assert_eq!((rows[3].reading.sentence.as_str(), rows[3].reading.squares.len()), (said, 7));

    assert!(refusal(&mut session, save(BuiltTable::Victory, None, &[]))[0].contains("Point at the map"));
    assert!(session.view(Undoing::Unchanged).battle.unwrap().course.is_some());
}

#[test]
fn a_cell_keeps_the_players_words_until_something_else_is_chosen_for_it() {
    let mut session = skirmish();
    let typed = [("Side", "red"), ("If", "Kills two"), ("Result", "2 VP")];
    change(&mut session, "Victory", RowEdit::of_new_row(&typed));
    change(&mut session, "Victory", RowEdit::of_new_row(&[("Side", "Blue"), ("If", "dances"), ("When", "at dusk")]));
    let rows = list(&mut session, BuiltTable::Victory).rows;
    assert_eq!([rows[0].reading.is_sound, rows[1].reading.is_sound], [true, false]);

    ask(&mut session, save(BuiltTable::Victory, Some(rows[0].number), &[("when", "by a turn")]));
    let mended = [("if", "attacks"), ("when", "after any turn")];
    ask(&mut session, save(BuiltTable::Victory, Some(rows[1].number), &mended));
    let expected = [["red", "Kills two", "by turn 3", "2 VP", ""], ["Blue", "attacks", "any turn", "wins", ""]];
    assert_eq!(texts(&table(&session, "Victory")), expected);
}

#[test]
fn whatever_is_chosen_from_the_lists_is_saved_as_it_was_said_and_opens_with_the_same_choices() {
    let (_, bytes) = download(&mut skirmish());
    let mut saved = 0;
    for seed in 0..24 {
        let mut dice = SeededDice::new(seed);
        let mut session = opened(&bytes);
        let table = [BuiltTable::Victory, BuiltTable::Events, BuiltTable::Units][seed as usize % 3];
        let mut request = sentence(table, None, &[]);
        let mut built = form(&mut session, &request);
        let is_open = |key: &String, request: &SentenceRequest| {
            key != "count" && request.values.iter().all(|(own, _)| own != key)
        };
        while let Some(slot) = built.slots.iter().find(|slot| !slot.choices.is_empty() && is_open(&slot.key, &request))
        {
            let is_enough = slot.label == "And" && dice.below(3) > 0;
            let [value, _] = &slot.choices[if is_enough { 0 } else { dice.below(slot.choices.len()) }];
            request.values.push((slot.key.clone(), value.clone()));
            built = form(&mut session, &request);
        }
        if !built.reading.is_sound {
            continue;
        }

        saved += 1;
        ask(&mut session, amend(Amendment::Sentence { sentence: request }));
        let row = list(&mut session, table).rows.pop().unwrap();
        assert_eq!(row.reading, built.reading, "seed {seed}");
        let choices = |form: &SentenceForm| -> Vec<String> {
            let chosen = form.slots.iter().filter(|slot| !slot.choices.is_empty() && slot.key != "count");
            chosen.map(|slot| format!("{}: {}", slot.label, slot.value)).collect()
        };
        let again = form(&mut session, &sentence(table, Some(row.number), &[]));
        assert_eq!(choices(&again), choices(&built), "seed {seed}");
    }
    assert!(saved >= 18, "{saved}");
}

#[test]
fn every_row_of_the_samples_is_said_and_is_left_as_it_is_when_saved() {
    for name in crate::app::BATTLES.names() {
        let mut session = new(SampleKind::Battle { name: name.to_owned() });
        for table in [BuiltTable::Victory, BuiltTable::Events, BuiltTable::Units] {
            let rows = list(&mut session, table).rows;
            assert!(rows.iter().all(|row| row.reading.is_sound), "{name}: {rows:?}");
            if let Some(row) = rows.last() {
                ask(&mut session, save(table, Some(row.number), &[]));
                assert_eq!(list(&mut session, table).rows, rows, "{name}");
            }
        }
    }
}
