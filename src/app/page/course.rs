//! How a battle has gone: its map and its log at any turn, and the armies as they stand.

use crate::app::play::Play;
use crate::app::{FieldView, ImageFormat, OpenBattle, SideId, account};
use crate::engine::battle::{Fate, Setup};
use crate::engine::history::LogRow;
use crate::engine::rules::{Event, Loss, Ruleset};
use crate::report::{BattleMap, Scenery};
use crate::workbook::export;

view! {
    pub struct CourseView {
        pub rules: String,
        pub credit: &'static str,
        pub seed: String,
        /// Finished turns.
        pub turn: u16,
        pub has_begun: bool,
        /// Who won, and then why, once it is over.
        pub verdict: Option<[String; 2]>,
        pub sides: [ArmyView; 2],
        /// A line for each finished turn.
        pub turns: Vec<String>,
        pub now: MomentView,
    }

    pub struct ArmyView {
        pub name: String,
        pub colour: String,
        pub commander: &'static str,
        pub start: u32,
        pub lost: u32,
        pub reserves: u16,
    }

    pub struct MomentView {
        pub map: MapView,
        pub lines: Vec<LineView>,
    }

    pub struct MapView {
        pub svg: String,
        /// The left, top, width and height of the field, as shares of the picture.
        pub frame: [f32; 4],
        pub field: FieldView,
    }

    pub struct LineView {
        pub turn: u16,
        pub side: Option<SideId>,
        pub text: String,
        pub dice: Vec<u8>,
        pub is_loss: bool,
    }
}

pub fn map(title: &str, moment: &str, setup: &Setup, rules: &Ruleset, events: &[Event], losses: &[Loss]) -> MapView {
    view_of(&BattleMap { title, moment, setup, rules, scenery: &Scenery::default(), events, losses })
}

fn view_of(map @ &BattleMap { setup, rules, .. }: &BattleMap) -> MapView {
    let (picture, frame) = map.draw_framed();
    let svg = String::from_utf8(picture.bytes(ImageFormat::Svg).unwrap_or_default()).unwrap_or_default();
    MapView { svg, frame, field: FieldView::of(setup, rules) }
}

fn line(row: &LogRow) -> LineView {
    let is_loss = matches!(row.phase, "loss" | "capture") || row.outcome == Fate::Removed.to_string();
    LineView { turn: row.turn, side: row.side, text: row.text.clone(), dice: row.dice.clone(), is_loss }
}

fn lines_of(open: &OpenBattle, turn: u16) -> Vec<LineView> {
    open.battle.chronicle().log().iter().filter(|row| row.turn == turn).map(line).collect()
}

fn events_of(open: &OpenBattle, turn: u16) -> Vec<Event> {
    let turns = open.battle.chronicle().stages().flat_map(|stage| &stage.turns);
    turns.filter(|it| it.number == turn).flat_map(|it| &it.entries).map(|entry| entry.event).collect()
}

fn drawn(open: &OpenBattle, moment: &str, setup: &Setup, events: &[Event]) -> MapView {
    let losses: Vec<Loss> = events.iter().filter_map(|event| event.loss()).collect();
    let scenery = &Scenery::of(&open.battle);
    view_of(&BattleMap { title: open.title(), moment, setup, rules: open.rules(), scenery, events, losses: &losses })
}

/// The field at the end of a turn, after any hand edits, with that turn's moves and losses.
pub fn after(open: &OpenBattle, turn: u16) -> MomentView {
    let positions = open.battle.chronicle().stages().flat_map(|stage| {
        [&stage.opening].into_iter().chain(stage.turns.iter().map(|it| &it.end)).map(move |position| (stage, position))
    });
    let setup =
        positions.filter(|(_, position)| position.turn <= turn).last().map(|(stage, it)| stage.scenario.describe(it));
    let moment = if turn == 0 { "The opening position".to_owned() } else { format!("Turn {turn}") };
    let map = drawn(open, &moment, &setup.unwrap_or_else(|| open.battle.setup()), &events_of(open, turn));
    MomentView { map, lines: lines_of(open, turn) }
}

/// In mid-turn. Until anything has moved, the arrows are those of the turn before.
fn during(open: &OpenBattle, play: &Play) -> MomentView {
    let turn = open.battle.turn();
    let events = Vec::from_iter(play.turn.heard.iter().map(|entry| entry.event));
    let has_moved =
        events.iter().any(|event| matches!(event, Event::Move { .. } | Event::Attack { .. }) || event.loss().is_some());
    let (moment, events) = match has_moved || turn == 0 {
        true => (format!("Turn {}", turn + 1), events),
        false => (format!("Turn {}, with the moves of turn {turn}", turn + 1), events_of(open, turn)),
    };
    let lines = lines_of(open, turn).into_iter().chain(play.turn.rows.iter().map(line)).collect();
    MomentView { map: drawn(open, &moment, &play.turn.setup, &events), lines }
}

pub fn view(open: &OpenBattle, play: Option<&Play>) -> CourseView {
    let battle = &open.battle;
    let chronicle = open.battle.chronicle();
    let setup = play.map_or_else(|| battle.setup(), |play| play.turn.setup.clone());
    let (_, total) = export::losses_by_type(&setup);
    let colours = crate::report::side_colours(&setup);
    let army = |side: SideId| ArmyView {
        name: setup.sides[side].name.clone(),
        colour: colours[side].to_string(),
        commander: crate::app::Worded::word(battle.commanders[side]),
        start: total[side].start,
        lost: total[side].lost,
        reserves: setup.reserves[side],
    };
    CourseView {
        rules: battle.preset.to_string(),
        credit: battle.preset.credit(),
        seed: battle.seed().to_string(),
        turn: battle.turn(),
        has_begun: battle.turn() > 0 || play.is_some(),
        verdict: chronicle.reason().map(|reason| [export::verdict(chronicle), reason]),
        sides: SideId::BOTH.map(army),
        turns: chronicle
            .stages()
            .flat_map(|stage| stage.turns.iter().map(|turn| account::turn(turn, &setup, &stage.scenario.rules.events)))
            .collect(),
        now: play.map_or_else(|| after(open, battle.turn()), |play| during(open, play)),
    }
}
