//! The desk as the page uses it. `web/tests` drives the page itself.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use super::requests::{Amendment, BattleStep, Sample};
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
fn ask(desk: &mut Desk, request: Request) -> DeskView {
    match desk.answer(request, &mut |_, _| ()) {
        Reply::Desk { desk } => *desk,
        other => panic!("{}", serde_json::to_string(&other).unwrap()),
    }
}

fn amend(amendment: Amendment) -> Request {
    Request::Battle { step: BattleStep::Amend { amendment } }
}

fn with_board(name: &str) -> Desk {
    let mut desk = Desk::default();
    desk.files.contents().insert(format!("{name}.xlsx"), std::fs::read(format!("tests/boards/{name}.xlsx")).unwrap());
    ask(&mut desk, Request::Take { seed: 7 });
    desk
}

fn squares(view: DeskView) -> Vec<crate::app::SquareView> {
    view.battle.unwrap().course.unwrap().now.map.field.squares
}

#[test]
fn another_desk_takes_up_every_prompt_under_every_preset() {
    for preset in crate::app::Preset::ALL {
        let mut desk = Desk::default();
        ask(&mut desk, Request::New { sample: Sample::Template { preset: preset.to_string(), drawn: false }, seed: 3 });
        let mut view = ask(
            &mut desk,
            Request::Battle { step: BattleStep::Command { seats: [true, false], own_dice: [true, false] } },
        );
        for _ in 0..12 {
            let (mut other, prompt) = (Desk::default(), view.battle.unwrap().prompt.unwrap());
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
        let (nation, unit) = (forms.nations[0].name.clone(), &forms.units[0]);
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
    let (before, files) = (desk.view(), desk.files.contents().clone());
    let enemy = forms::view(desk.table().unwrap()).units.pop().unwrap().square;
    for amendment in [
        Amendment::Setting { name: "save_on".into(), value: "banana".into() },
        Amendment::Move { units: vec![0], to: enemy },
    ] {
        assert!(matches!(desk.answer(amend(amendment), &mut |_, _| ()), Reply::Refused { .. }));
        assert!(desk.view() == before && *desk.files.contents() == files);
    }
}
