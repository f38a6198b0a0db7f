//! The session as the page uses it. `web/tests` drives the page itself.

mod editing;
mod keeping;
mod mail;
mod standing_orders;
mod tables;
mod wars;

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use super::requests::{Amendment, BattleStep, SampleKind};
use super::*;
use crate::app::{BattleStart, NewBattle};
use crate::words::Worded;
use crate::workbook::BattleEdit;
use crate::workbook::template::tests::assert_up_to_date;
use crate::xlsx::tests::repair;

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
fn ask(session: &mut PageSession, request: Request) -> SessionView {
    match session.answer(request, &mut |_, _| ()) {
        Reply::View { view } => *view,
        other => panic!("{}", serde_json::to_string(&other).unwrap()),
    }
}

fn amend(amendment: Amendment) -> Request {
    Request::Battle { step: BattleStep::Amend { amendment } }
}

fn edit(edit: BattleEdit) -> Request {
    amend(Amendment::Edit { edit, shown: Vec::new() })
}

fn put(nation: &str, troops: &str, square: &str) -> Request {
    edit(BattleEdit::Put { nation: nation.to_owned(), troops: troops.to_owned(), square: square.to_owned() })
}

/// The preset's template, typed.
fn stock(preset: &str) -> NewBattle {
    let grid = crate::app::Design::template(crate::app::Preset::read(preset).unwrap()).unwrap().setup.grid;
    NewBattle {
        preset: preset.to_owned(),
        columns: grid.columns(),
        rows: grid.rows(),
        grid: "squares".to_owned(),
        is_drawn: false,
        sides: Default::default(),
        start: BattleStart::Stock,
    }
}

fn with_board(name: &str) -> PageSession {
    let mut session = PageSession::default();
    let bytes = std::fs::read(format!("tests/boards/{name}.xlsx")).unwrap();
    session.files.contents().insert(format!("{name}.xlsx"), bytes);
    ask(&mut session, Request::Take { seed: 7 });
    session
}

fn squares(view: SessionView) -> Vec<crate::app::SquareView> {
    view.battle.unwrap().course.unwrap().now.map.field.squares
}

fn units(session: &mut PageSession) -> Vec<forms::CounterView> {
    forms::counters(&session.battle_session().unwrap().battle().unwrap().battle.setup())
}

#[test]
fn another_session_takes_up_every_prompt_under_every_preset() {
    for preset in crate::app::Preset::ALL {
        let mut session = PageSession::default();
        let sample = SampleKind::New { battle: stock(preset.word()) };
        ask(&mut session, Request::New { sample, seed: 3 });
        let step = BattleStep::Command { seats: [true, false], own_dice: [true, false], opponent: None };
        let mut view = ask(&mut session, Request::Battle { step });
        for _ in 0..12 {
            let mut other = PageSession::default();
            let shown = view.battle.unwrap();
            let prompt = shown.prompt.unwrap();
            other.files.contents().clone_from(&session.files.contents());
            let again = ask(&mut other, Request::Resume { bookmark: view.bookmark }).battle.unwrap();
            assert!(again.course == shown.course, "{preset}");
            let again = again.prompt.unwrap();
            assert_eq!(again.question, prompt.question, "{preset}");
            assert_eq!(again.offers, prompt.offers, "{preset}");

            let attack = prompt.offers.last().filter(|offer| offer.odds.is_some());
            let lines = match attack.or(prompt.offers.first()) {
                Some(offer) => offer.lines.clone(),
                None => vec!["5".into()],
            };
            view = ask(&mut session, Request::Battle { step: BattleStep::Answer { lines } });
        }
    }
}

#[test]
fn a_side_is_renamed_and_its_counters_changed_whether_typed_or_drawn() {
    for name in ["grayrock-typed", "grayrock-drawn", "drawn-bare"] {
        let mut session = with_board(name);
        ask(&mut session, Request::Battle { step: BattleStep::Fight { turns: Some(1) } });
        let forms = forms::view(session.battle_session().unwrap());
        let nation = forms.nations[0].name.clone();
        let unit = units(&mut session).remove(0);
        let count = |squares: &[crate::app::SquareView]| squares.iter().map(|square| square.count).sum::<usize>();
        let before = count(&squares(session.view(Undoing::Unchanged)));

        ask(&mut session, amend(Amendment::Side { nation, column: "Side".into(), value: "Old Nord".into() }));
        ask(&mut session, put("Old Nord", "2 cav", "a2"));
        let after = squares(ask(&mut session, edit(BattleEdit::Remove { units: vec![unit.index] })));
        assert_eq!(count(&after), before + 1, "{name}");
        assert_eq!(after[5].troops, "Old Nord: 2 Cav", "{name}");

        ask(&mut session, Request::Battle { step: BattleStep::Fight { turns: None } });
        let Reply::Verified { verified: true, account } = session.answer(Request::Verify, &mut |_, _| ()) else {
            panic!("{name}")
        };
        assert!(account.concat().contains("Old Nord's cavalry joined at a2"), "{name}: {account:?}");
    }
}

#[test]
fn a_change_that_would_spoil_the_workbook_is_refused_and_changes_nothing() {
    let mut session = with_board("grayrock-typed");
    let before = session.view(Undoing::Unchanged);
    let files = session.files.contents().clone();
    let enemy = units(&mut session).pop().unwrap().square;
    for amendment in [
        Amendment::Setting { name: "save_on".into(), value: "banana".into() },
        Amendment::Edit { edit: BattleEdit::Move { units: vec![0], to: enemy }, shown: Vec::new() },
    ] {
        assert!(matches!(session.answer(amend(amendment), &mut |_, _| ()), Reply::Refused { .. }));
        assert!(session.view(Undoing::Unchanged) == before);
        assert!(*session.files.contents() == files);
    }
}

#[test]
fn a_fight_that_stops_for_orders_leaves_a_briefing_until_the_prompt_is_answered() {
    let mut session = with_board("grayrock-typed");
    let open = session.battle_session().unwrap().read.as_mut().ok().unwrap();
    open.battle.commanders.0[0] = crate::app::Commander::Player;
    let is_briefed =
        |session: &PageSession| crate::workbook::is_briefed(&session.files.contents()["grayrock-typed.xlsx"]);
    let view = ask(&mut session, Request::Battle { step: BattleStep::Fight { turns: None } });
    assert!(view.battle.unwrap().prompt.is_some());
    assert!(is_briefed(&session));
    ask(&mut session, Request::Resume { bookmark: view.bookmark });
    assert!(is_briefed(&session));
    ask(&mut session, Request::Battle { step: BattleStep::Answer { lines: vec!["1".to_owned()] } });
    assert!(!is_briefed(&session));
}
