//! Whole jobs through `app`, with no file touched.

use boardless::app::odds::{Odds, OddsJob, OddsQuestion, OddsSubject, Rounds};
use boardless::app::play::{Halt, News, Play};
use boardless::app::*;

fn seeded() -> BattleOptions {
    BattleOptions { seed: Some(7), ..BattleOptions::default() }
}

fn sample() -> Vec<u8> {
    BATTLES.design("grayrock").unwrap().workbook(Medium::Drawn).unwrap()
}

fn open() -> OpenBattle {
    OpenBattle::open(sample(), &"grayrock.xlsx".into(), &seeded()).unwrap()
}

fn write_up() -> WriteUp {
    let options = WriteUpOptions { runs: std::num::NonZeroU32::new(5), ..WriteUpOptions::default() };
    WriteUp { folder: "story".into(), options, overwrite: Overwrite::Never }
}

#[test]
fn a_battle_is_fought_verified_and_written_up_in_memory() {
    let mut battle = open();
    let store = MemoryStore::default();
    battle.fight(None);
    let saved = battle.save(&store, &Destination::Beside).unwrap();
    assert_eq!(saved.name.to_string(), format!("grayrock.turn-{:02}.xlsx", battle.result(None).turns));
    assert!(
        battle.result(None).finished
            && Verification::of(store.read(&saved.name).unwrap(), &saved.name).unwrap().verified
    );
    let written = write_up().of_battle(&battle, &store, &Alone).unwrap();
    assert!(String::from_utf8(store.read(&written.output.into()).unwrap()).unwrap().contains("<h1"));
    assert!(store.read(&format!("story/{}", written.pictures[1]).into()).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn odds_are_the_same_in_steps_of_any_size() {
    let figures = |stride| {
        let forces = OddsSubject::Workbook { bytes: sample(), name: "g.xlsx".into() };
        let rounds = Rounds::AtMost(1);
        let question = OddsQuestion {
            forces,
            options: seeded(),
            attack: None,
            rounds,
            fire_only: false,
            runs: Some(60),
            vary: None,
        };
        let mut job = OddsJob::new(question).unwrap();
        let steps = Vec::from_iter(std::iter::repeat_with(|| job.step(stride, &Alone)).take_while(|runs| *runs > 0));
        let Odds::One(answer) = job.odds().unwrap() else { panic!("nothing was varied") };
        (steps, serde_json::to_string(&answer).unwrap())
    };
    let whole = figures(100);
    let stepped = figures(25);
    assert_eq!((whole.0, stepped.0, whole.1), (vec![60], vec![25, 25, 10], stepped.1));
}

#[test]
fn taking_an_activation_back_changes_nothing_and_no_line_is_told_twice() {
    let played = |wavers: bool| {
        let mut battle = open();
        let mut lines = 0;
        let mut play = Play::new(&mut battle, PerSide([true, false]));
        let mut watch = |news| {
            lines += usize::from(matches!(news, News::Line { .. }));
            true
        };
        let mut taken_back = 0;
        while play.advance(&mut battle, None, &mut watch) == Halt::Stopped {
            let prompt = play.prompt(&mut battle).unwrap();
            if let Some(other) = prompt.choices.iter().rfind(|it| wavers && it.text.starts_with("activate")) {
                play.answer(&mut battle, &other.text).unwrap();
                play.advance(&mut battle, None, &mut watch);
                taken_back += usize::from(play.undo(&mut battle).is_ok());
                play.advance(&mut battle, None, &mut watch);
                assert_eq!(play.prompt(&mut battle).unwrap(), prompt);
            }
            play.answer(&mut battle, &prompt.choices[0].text).unwrap();
        }
        assert_eq!(taken_back > 2, wavers);
        (battle.workbook().unwrap(), lines)
    };
    let steady = played(false);
    let wavering = played(true);
    assert!(steady == wavering);
    let log = calamine::Reader::worksheet_range(
        &mut <calamine::Xlsx<_> as calamine::Reader<_>>::new(std::io::Cursor::new(steady.0)).unwrap(),
        "Log",
    );
    assert_eq!(log.unwrap().height(), steady.1 + 1);
}

#[test]
fn a_whole_campaign_and_then_a_batch_of_its_battles_run_in_memory() {
    let store = MemoryStore::default();
    let name = FileName::from("wars/war.xlsx");
    store.save(&name, &starter(None, None).unwrap(), Overwrite::Never).unwrap();
    let advance = |plan: CampaignPlan| {
        let mut campaign = OpenCampaign::open(&store, &name, &seeded()).unwrap();
        campaign.advance(&plan, &Destination::InPlace, &ExtraOutputs::default()).unwrap();
        campaign
    };
    let waiting =
        advance(CampaignPlan { battles: Some(1), set_up: true, ..CampaignPlan::default() }).view(None).waiting.unwrap();
    let file = FileName::from(waiting.file.unwrap());
    let mut battle = OpenBattle::open(store.read(&file).unwrap(), &file, &BattleOptions::default()).unwrap();
    battle.fight(None);
    battle.save(&store, &Destination::InPlace).unwrap();
    let campaign = advance(CampaignPlan::default());
    let view = campaign.view(None);
    assert_eq!((view.finished, view.battles.len(), view.battles[1].fought), (true, 6, "by hand"));
    let written = write_up().of_campaign(&campaign, &Alone, true).unwrap();
    assert!(written.pictures.len() > 3 && written.pictures.iter().all(|it| store.has(&format!("story/{it}").into())));

    let mut batch =
        OpenBatch::plan(&store, &["wars".into()], &"out".into(), seeded(), ExtraOutputs::default()).unwrap();
    while batch.step(2, &Alone) > 0 {}
    let fought = view.battles.iter().filter(|battle| battle.file.is_some()).count();
    assert_eq!((batch.close().unwrap().battles.len(), store.has(&"out/summary.xlsx".into())), (fought, true));
}
