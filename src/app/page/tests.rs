//! The desk as the page uses it. `web/tests` drives the page itself.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use super::requests::{Amendment, BattleStep, SampleKind};
use super::*;
use crate::workbook::template::tests::assert_up_to_date;

#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new().with_large_int("number");
        if T::output_path().is_some() && self.0.insert(T::ident(&config), T::decl(&config)).is_none() {
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_pages_types_are_up_to_date() {
    let mut types = Declarations::default();
    types.visit::<Request>();
    types.visit::<Reply>();
    let head = "// Made from src/app. To refresh: BOARDLESS_REBUILD=1 cargo test --lib up_to_date";
    let limit = format!("export const MOST_BYTES = {};", crate::xlsx::MAX_FILE_BYTES);
    let types: String = types.0.values().map(|declaration| format!("\nexport {declaration}\n")).collect();
    let text: String =
        format!("{head}\n\n{limit}\n{types}").lines().map(|line| format!("{}\n", line.trim_end())).collect();
    assert_up_to_date("web/src/views.ts", text.as_bytes(), <[u8]>::to_vec);
}

#[track_caller]
fn ask(desk: &mut PageSession, request: Request) -> SessionView {
    match desk.answer(request, &mut |_, _| ()) {
        Reply::Desk { desk } => *desk,
        other => panic!("{}", serde_json::to_string(&other).unwrap()),
    }
}

fn amend(amendment: Amendment) -> Request {
    Request::Battle { step: BattleStep::Amend { amendment } }
}

fn with_board(name: &str) -> PageSession {
    let mut desk = PageSession::default();
    desk.files.contents().insert(format!("{name}.xlsx"), std::fs::read(format!("tests/boards/{name}.xlsx")).unwrap());
    ask(&mut desk, Request::Take { seed: 7 });
    desk
}

fn squares(view: SessionView) -> Vec<crate::app::SquareView> {
    view.battle.unwrap().course.unwrap().now.map.field.squares
}

#[test]
fn another_desk_takes_up_every_prompt_under_every_preset() {
    for preset in crate::app::Preset::ALL {
        let mut desk = PageSession::default();
        ask(
            &mut desk,
            Request::New { sample: SampleKind::Template { preset: preset.to_string(), drawn: false }, seed: 3 },
        );
        let mut view = ask(
            &mut desk,
            Request::Battle { step: BattleStep::Command { seats: [true, false], own_dice: [true, false] } },
        );
        for _ in 0..12 {
            let mut other = PageSession::default();
            let prompt = view.battle.unwrap().prompt.unwrap();
            other.files.contents().clone_from(&desk.files.contents());
            let again = ask(&mut other, Request::Resume { bookmark: view.bookmark }).battle.unwrap().prompt.unwrap();
            assert_eq!((&again.question, &again.offers), (&prompt.question, &prompt.offers), "{preset}");
            let lines = prompt
                .offers
                .last()
                .filter(|it| it.odds.is_some())
                .or(prompt.offers.first())
                .map(|it| it.lines.clone());
            view = ask(
                &mut desk,
                Request::Battle { step: BattleStep::Answer { lines: lines.unwrap_or(vec!["5".into()]) } },
            );
        }
    }
}

#[test]
fn a_side_is_renamed_and_its_counters_changed_whether_typed_or_drawn() {
    for name in ["grayrock-typed", "grayrock-drawn", "drawn-bare"] {
        let mut desk = with_board(name);
        ask(&mut desk, Request::Battle { step: BattleStep::Fight { turns: Some(1) } });
        let forms = forms::view(desk.table().unwrap());
        let nation = forms.nations[0].name.clone();
        let unit = &forms.units[0];
        let count = |squares: &[crate::app::SquareView]| squares.iter().map(|square| square.count).sum::<usize>();
        let before = count(&squares(desk.view()));
        ask(&mut desk, amend(Amendment::Side { nation, column: "Side".into(), value: "Old Nord".into() }));
        ask(
            &mut desk,
            amend(Amendment::Add { nation: "Old Nord".into(), troops: "2 cav".into(), square: "a2".into() }),
        );
        let after = squares(ask(&mut desk, amend(Amendment::Remove { units: vec![unit.index] })));
        assert_eq!((count(&after), after[5].troops.as_str()), (before + 1, "Old Nord: 2 Cav"), "{name}");
        ask(&mut desk, Request::Battle { step: BattleStep::Fight { turns: None } });
        let Reply::Verified { verified: true, account } = desk.answer(Request::Verify, &mut |_, _| ()) else {
            panic!("{name}")
        };
        assert!(account.concat().contains("Old Nord's cavalry joined at a2"), "{name}: {account:?}");
    }
}

#[test]
fn a_change_that_would_spoil_the_workbook_is_refused_and_changes_nothing() {
    let mut desk = with_board("grayrock-typed");
    let before = desk.view();
    let files = desk.files.contents().clone();
    let enemy = forms::view(desk.table().unwrap()).units.pop().unwrap().square;
    for amendment in [
        Amendment::Setting { name: "save_on".into(), value: "banana".into() },
        Amendment::Move { units: vec![0], to: enemy },
    ] {
        assert!(matches!(desk.answer(amend(amendment), &mut |_, _| ()), Reply::Refused { .. }));
        assert!(desk.view() == before && *desk.files.contents() == files);
    }
}

#[test]
fn rows_of_the_three_tables_are_added_changed_refused_and_removed() {
    let mut desk = with_board("grayrock-typed");
    let row = |sheet: &str, row, cells: &[(&str, &str)]| {
        let cells = cells.iter().map(|(heading, text)| ((*heading).to_owned(), (*text).to_owned())).collect();
        amend(Amendment::Row { sheet: sheet.to_owned(), row, cells })
    };
    let rules = |desk: &mut PageSession| desk.table().unwrap().survey().rules.clone();
    let usual = rules(&mut desk);
    ask(&mut desk, row("Troops", None, &[("Type", "Guards"), ("Counts as", "infantry"), ("Hits", "2")]));
    ask(&mut desk, row("Terrain", None, &[("Terrain", "woods"), ("Attack", "-2")]));
    ask(&mut desk, row("Events", None, &[("Dice", "2-3"), ("Event", "Rain"), ("Effect", "fire"), ("Amount", "-1")]));
    let tables = forms::view(desk.table().unwrap()).tables;
    assert_eq!(tables[0].rows[0].1, ["Guards", "infantry", "", "", "", "2"]);
    let [troops, terrain, events] = [0, 1, 2].map(|table| Some(tables[table].rows[0].0));
    ask(&mut desk, row("Troops", troops, &[("Hits", "3")]));
    let changed = rules(&mut desk);
    assert_eq!(changed.troops[changed.troops.find("guards").unwrap()].strength.total(), 3);
    assert_eq!(changed.going(changed.terrains.read("woods").unwrap()).attack, -2);
    assert!(changed.settings.events && changed.events.rows()[0].name == "Rain");

    let refusal = desk.answer(row("Troops", troops, &[("Hits", "10")]), &mut |_, _| ());
    assert!(serde_json::to_string(&refusal).unwrap().contains("from 1 to 9") && rules(&mut desk) == changed);
    for (table, number) in tables.iter().zip([troops, terrain, events]) {
        let emptied: Vec<_> = table.columns.iter().map(|column| (column.heading.as_str(), "")).collect();
        ask(&mut desk, row(&table.sheet, number, &emptied));
    }
    assert_eq!(rules(&mut desk), usual);
}

#[test]
fn a_table_that_the_workbook_lacks_is_changed_as_it_is_shown() {
    let mut desk = with_board("worked-example");
    ask(&mut desk, amend(Amendment::Setting { name: "events".to_owned(), value: "yes".to_owned() }));
    let (number, cells) = forms::view(desk.table().unwrap()).tables[2].rows[4].clone();
    assert_eq!(cells[..4], ["double 4-6, then 3", "Panic", "panic", "1"]);
    let cells = vec![("Amount".to_owned(), "2".to_owned())];
    ask(&mut desk, amend(Amendment::Row { sheet: "Events".to_owned(), row: Some(number), cells }));
    let events = desk.table().unwrap().survey().rules.events.clone();
    assert_eq!(Vec::from_iter(events.rows().iter().map(|event| event.amount)), [1, -1, 0, 0, 2, 0, 2, 1]);
}

#[test]
fn a_fight_that_stops_for_orders_leaves_a_briefing_until_the_prompt_is_answered() {
    let mut desk = with_board("grayrock-typed");
    desk.table.as_mut().unwrap().read.as_mut().ok().unwrap().battle.commanders.0[0] = crate::app::Commander::Player;
    let is_briefed = |desk: &PageSession| crate::workbook::is_briefed(&desk.files.contents()["grayrock-typed.xlsx"]);
    let view = ask(&mut desk, Request::Battle { step: BattleStep::Fight { turns: None } });
    assert!(view.battle.unwrap().prompt.is_some() && is_briefed(&desk));
    ask(&mut desk, Request::Resume { bookmark: view.bookmark });
    assert!(is_briefed(&desk));
    ask(&mut desk, Request::Battle { step: BattleStep::Answer { lines: vec!["1".to_owned()] } });
    assert!(!is_briefed(&desk));
}
