//! Whole jobs through `app`, with no file touched.

use boardless::app::odds::{Odds, OddsJob, OddsQuestion, OddsSubject, Rounds};
use boardless::app::play::{Halt, News, Play};
use boardless::app::*;
use calamine::Reader;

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
    assert!(battle.result(None).finished);
    assert!(Verification::of(store.read(&saved.name).unwrap(), &saved.name).unwrap().verified);

    let written = write_up().of_battle(&battle, &store, &Alone).unwrap();
    let page = store.read(&written.output.into()).unwrap();
    assert!(String::from_utf8(page).unwrap().contains("<h1"));
    let picture = store.read(&format!("story/{}", written.pictures[1]).into()).unwrap();
    assert!(picture.starts_with(b"\x89PNG"));
}

/// Samples 60 battles, `stride` at a time. Gives the runs of each step, and the answer as JSON.
fn odds_in_steps(stride: u64) -> (Vec<u64>, String) {
    let question = OddsQuestion {
        subject: OddsSubject::Workbook { bytes: sample(), name: "g.xlsx".into() },
        options: seeded(),
        attack: None,
        rounds: Rounds::AtMost(1),
        fire_only: false,
        runs: Some(60),
        vary: None,
    };
    let mut job = OddsJob::new(question).unwrap();
    let mut steps = Vec::new();
    loop {
        match job.step(stride, &Alone) {
            0 => break,
            runs => steps.push(runs),
        }
    }
    let Odds::One(answer) = job.odds().unwrap() else { panic!("nothing was varied") };
    (steps, serde_json::to_string(&answer).unwrap())
}

#[test]
fn odds_are_the_same_in_steps_of_any_size() {
    let (one_step, whole) = odds_in_steps(100);
    let (three_steps, stepped) = odds_in_steps(25);
    assert_eq!(one_step, [60]);
    assert_eq!(three_steps, [25, 25, 10]);
    assert_eq!(whole, stepped);
}

/// Plays a side by always taking the first choice. One who wavers first tries another activation, and takes it back.
/// Gives the workbook, and the number of lines that were told.
fn play_first_choices(wavers: bool) -> (Vec<u8>, usize) {
    let mut battle = open();
    let mut lines = 0;
    let mut play = Play::new(&mut battle, PerSide([true, false]));
    let mut watch = |news| {
        if matches!(news, News::Line { .. }) {
            lines += 1;
        }
        true
    };
    let mut taken_back = 0;
    while play.advance(&mut battle, None, &mut watch) == Halt::Stopped {
        let prompt = play.prompt(&mut battle).unwrap();
        if wavers && let Some(other) = prompt.choices.iter().rfind(|it| it.text.starts_with("activate")) {
            play.answer(&mut battle, &other.text).unwrap();
            play.advance(&mut battle, None, &mut watch);
            if play.undo(&mut battle).is_ok() {
                taken_back += 1;
            }
            play.advance(&mut battle, None, &mut watch);
            assert_eq!(play.prompt(&mut battle).unwrap(), prompt);
        }
        play.answer(&mut battle, &prompt.choices[0].text).unwrap();
    }
    assert_eq!(taken_back > 2, wavers);
    (battle.workbook().unwrap(), lines)
}

#[test]
fn taking_an_activation_back_changes_nothing_and_no_line_is_told_twice() {
    let steady = play_first_choices(false);
    let wavering = play_first_choices(true);
    assert!(steady == wavering);

    let (workbook, lines) = steady;
    let mut workbook = calamine::Xlsx::new(std::io::Cursor::new(workbook)).unwrap();
    assert_eq!(workbook.worksheet_range("Log").unwrap().height(), lines + 1);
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
    let first_battle = CampaignPlan { battles: Some(1), set_up: true, ..CampaignPlan::default() };
    let waiting = advance(first_battle).view(None).waiting.unwrap();
    let file = FileName::from(waiting.file.unwrap());
    let mut battle = OpenBattle::open(store.read(&file).unwrap(), &file, &BattleOptions::default()).unwrap();
    battle.fight(None);
    battle.save(&store, &Destination::InPlace).unwrap();
    let campaign = advance(CampaignPlan::default());
    let view = campaign.view(None);
    assert!(view.finished);
    assert_eq!(view.battles.len(), 6);
    assert_eq!(view.battles[1].fought, "by hand");
    let written = write_up().of_campaign(&campaign, &Alone, true).unwrap();
    assert!(written.pictures.len() > 3 && written.pictures.iter().all(|it| store.has(&format!("story/{it}").into())));

    let mut batch =
        OpenBatch::plan(&store, &["wars".into()], &"out".into(), seeded(), ExtraOutputs::default()).unwrap();
    while batch.step(2, &Alone) > 0 {}
    let fought = view.battles.iter().filter(|battle| battle.file.is_some()).count();
    assert_eq!(batch.close().unwrap().battles.len(), fought);
    assert!(store.has(&"out/summary.xlsx".into()));
}
