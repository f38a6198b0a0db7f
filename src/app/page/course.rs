//! How a battle has gone: its map and its log at any turn, and the armies as they stand.

use crate::app::play::CurrentTurn;
use crate::app::{Commander, FieldView, ImageFormat, OpenBattle, SideId, Worded, account};
use crate::engine::battle::{Fate, Setup, UnitPlace, UnitSetup};
use crate::engine::history::LogRow;
use crate::engine::rules::{Event, Loss, Ruleset};
use crate::report::{BattleMap, FramedMap, Scenery, SquareShape};
use crate::workbook::export;
use crate::workbook::stakes::{Audience, Stakes, without_ambushes};

/// Whom the player may choose to play against.
const OPPONENTS: [(Commander, &str); 4] = [
    (Commander::Attack, "bold: attacks"),
    (Commander::Defend, "careful: defends"),
    (Commander::Expert, "expert: thinks ahead"),
    (Commander::Random, "easy: moves at random"),
];

view! {
    pub struct CourseView {
        pub rules: String,
        pub credit: &'static str,
        /// Finished turns.
        pub turn: u16,
        pub has_begun: bool,
        pub is_in_mid_turn: bool,
        /// Who won, and then why, once it is over.
        pub verdict: Option<[String; 2]>,
        pub sides: [ArmyView; 2],
        pub stakes: Stakes,
        /// A line for each finished turn.
        pub turns: Vec<String>,
        pub now: MomentView,
        /// The word for each commander that may be played against, and what it is like.
        pub opponents: Vec<[&'static str; 2]>,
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
        /// The picture's width for each of its height.
        pub proportion: f32,
        /// Where each of the field's squares is in the picture.
        pub shapes: Vec<SquareShape>,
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

/// A position alone, with no moves or losses.
pub fn map(title: &str, setup: &Setup, rules: &Ruleset) -> MapView {
    map_view(&BattleMap { title, moment: "", setup, rules, scenery: &Scenery::default(), events: &[], losses: &[] })
}

fn map_view(map: &BattleMap) -> MapView {
    MapView::of(map.draw_framed(), &without_ambushes(map.setup), map.rules)
}

impl MapView {
    pub fn of(map: FramedMap, setup: &Setup, rules: &Ruleset) -> Self {
        let FramedMap { picture, frame, proportion, squares } = map;
        let svg = String::from_utf8(picture.bytes(ImageFormat::Svg).unwrap_or_default()).unwrap_or_default();
        Self { svg, frame, proportion, shapes: squares, field: FieldView::of(setup, rules) }
    }
}

fn line(row: &LogRow) -> LineView {
    let is_loss = matches!(row.phase, "loss" | "capture") || row.outcome == Fate::Removed.to_string();
    LineView { turn: row.turn, side: row.side, text: row.text.clone(), dice: row.dice.clone(), is_loss }
}

fn lines_of(open: &OpenBattle, turn: u16) -> Vec<LineView> {
    open.battle.chronicle().log().iter().filter(|row| row.turn == turn).map(line).collect()
}

fn events_of(open: &OpenBattle, turn: u16) -> Vec<Event> {
    let mut events = Vec::new();
    for played in open.battle.chronicle().runs().flat_map(|run| &run.turns) {
        if played.number == turn {
            events.extend(played.entries.iter().map(|entry| entry.event));
        }
    }
    events
}

fn map_with_events(open: &OpenBattle, moment: &str, setup: &Setup, events: &[Event]) -> MapView {
    let losses: Vec<Loss> = events.iter().filter_map(|event| event.loss()).collect();
    let scenery = &Scenery::of(&open.battle);
    map_view(&BattleMap { title: open.title(), moment, setup, rules: open.rules(), scenery, events, losses: &losses })
}

/// The last position on record that is no later than `turn`.
fn setup_after(open: &OpenBattle, turn: u16) -> Setup {
    let mut latest = None;
    for run in open.battle.chronicle().runs() {
        let ends = run.turns.iter().map(|played| &played.end);
        for position in std::iter::once(&run.opening).chain(ends) {
            if position.turn <= turn {
                latest = Some((run, position));
            }
        }
    }
    match latest {
        Some((run, position)) => run.scenario.describe(position),
        None => open.battle.setup(),
    }
}

/// The field at the end of a turn, after any hand edits, with that turn's moves and losses.
pub fn after(open: &OpenBattle, turn: u16) -> MomentView {
    let moment = if turn == 0 { "The opening position".to_owned() } else { format!("Turn {turn}") };
    let map = map_with_events(open, &moment, &setup_after(open, turn), &events_of(open, turn));
    MomentView { map, lines: lines_of(open, turn) }
}

/// In mid-turn. Until anything has moved, the arrows are those of the turn before.
fn during(open: &OpenBattle, turn: &CurrentTurn) -> MomentView {
    let last_turn = open.battle.turn();
    let mut moment = format!("Turn {}", last_turn + 1);
    let mut events: Vec<Event> = turn.heard.iter().map(|entry| entry.event).collect();
    let has_moved =
        events.iter().any(|event| matches!(event, Event::Move { .. } | Event::Attack { .. }) || event.loss().is_some());
    if !has_moved && last_turn > 0 {
        moment = format!("{moment}, with the moves of turn {last_turn}");
        events = events_of(open, last_turn);
    }

    let mut lines = lines_of(open, last_turn);
    lines.extend(turn.rows.iter().map(line));
    MomentView { map: map_with_events(open, &moment, &turn.setup, &events), lines }
}

pub fn view(open: &OpenBattle, turn: Option<&CurrentTurn>) -> CourseView {
    match turn {
        Some(turn) => {
            CourseView { has_begun: true, is_in_mid_turn: true, ..view_of(open, &turn.setup, during(open, turn)) }
        }
        None => view_of(open, &open.battle.setup(), after(open, open.battle.turn())),
    }
}

/// For a game that was played on the table. The lost are given by nation and name.
pub fn on_the_table(open: &OpenBattle, verdict: &str, lost: &[(String, String)]) -> CourseView {
    let mut setup = open.battle.setup();
    for (nation, name) in lost {
        let is_it = |unit: &&mut UnitSetup| unit.nation == *nation && unit.name.as_ref() == Some(name);
        if let Some(unit) = setup.units.iter_mut().find(is_it) {
            unit.place = UnitPlace::Lost(Fate::Removed);
        }
    }
    let now = MomentView { map: map_with_events(open, "Those who were left", &setup, &[]), lines: Vec::new() };
    let reason = "It was fought on your table. The map has the survivors, where they last stood here.";
    CourseView { has_begun: true, verdict: Some([verdict.to_owned(), reason.to_owned()]), ..view_of(open, &setup, now) }
}

fn view_of(open: &OpenBattle, setup: &Setup, now: MomentView) -> CourseView {
    let battle = &open.battle;
    let chronicle = battle.chronicle();
    let mut turns = Vec::new();
    for run in chronicle.runs() {
        for turn in &run.turns {
            turns.push(account::turn(turn, setup, &run.scenario.rules));
        }
    }

    let (_, total) = export::losses_by_type(&without_ambushes(setup));
    let colours = crate::report::side_colours(setup);
    let sides = SideId::BOTH.map(|side| ArmyView {
        name: setup.sides[side].name.clone(),
        colour: colours[side].to_string(),
        commander: battle.commanders[side].word(),
        start: total[side].start,
        lost: total[side].lost,
        reserves: setup.reserves[side],
    });
    CourseView {
        rules: battle.preset.to_string(),
        credit: battle.preset.credit(),
        turn: battle.turn(),
        has_begun: battle.turn() > 0,
        is_in_mid_turn: false,
        verdict: chronicle.reason().map(|reason| [export::verdict(chronicle), reason]),
        sides,
        stakes: battle.stakes_at(setup, Audience::Commanders),
        turns,
        now,
        opponents: OPPONENTS.iter().map(|(commander, about)| [commander.word(), about]).collect(),
    }
}
