//! The maps and the stories that go in a player's briefing. Each is made from what he knows, and from nothing else.

use super::chances::ChancesByTurn;
use super::document::Block;
use super::map::{BattleMap, FramedMap, SquareShape};
use super::picture::WIDTH;
use super::story::wording::tidy;
use super::war::{Atlas, Scene};
use super::{ImageFormat, ReportSubject, Scenery, WriteUpOptions, story};
use crate::campaign::war::map::{MapWar, RealmSight, Theatre};
use crate::campaign::{Campaign, CampaignState};
use crate::engine::battle::Square;
use crate::engine::rules::{Event, Loss};
use crate::problem::Error;
use crate::words::capitalised;
use crate::workbook::mail::BriefMap;
use crate::workbook::mail::contents::MapSpot;
use crate::workbook::{KnownBattle, WorkbookBattle};

/// For the Orders sheet.
pub fn orders_map(known: &KnownBattle) -> Result<Vec<u8>, Error> {
    field(known).picture.bytes(ImageFormat::Png)
}

/// `told` says what is in a square.
pub fn battle_brief_map(known: &KnownBattle, told: &dyn Fn(Square) -> String) -> Result<BriefMap, Error> {
    let FramedMap { picture, proportion, squares, .. } = field(known);
    let size = [WIDTH, (WIDTH / proportion).round()];
    let mut spots = Vec::new();
    for (square, shape) in known.setup.grid.squares().zip(&squares) {
        spots.push(MapSpot { name: square.to_string(), told: told(square), ..spot_of(shape, size) });
    }
    Ok(BriefMap { png: picture.bytes(ImageFormat::Png)?, size, spots })
}

/// The field as the player must take it, with the moves of the last turn and of this one so far.
fn field(known: &KnownBattle) -> FramedMap {
    let battle = known.battle;
    let turns = battle.chronicle().runs().flat_map(|run| &run.turns);
    let last_turn = if known.wants_answer() { None } else { turns.last() };
    let turn = battle.turn() + 1;
    let moment = match (&known.so_far, last_turn) {
        (Some(_), Some(last)) => format!("Turn {turn}, with what has been done since turn {} began", last.number),
        (Some(_), None) => format!("Turn {turn}"),
        (None, None) if turn == 1 => "The opening position".to_owned(),
        (None, _) => format!("After turn {}", battle.turn()),
    };

    let entries = last_turn.iter().flat_map(|last| &last.entries).chain(known.so_far.iter().flatten());
    let events: Vec<Event> = entries.map(|entry| entry.event).collect();
    let losses = events.iter().filter_map(|event| event.loss());
    let losses: Vec<Loss> = losses.map(|loss| Loss { unit: known.id_of(loss.unit), ..loss }).collect();
    let Scenery { places, colours } = Scenery::of(battle);
    let scenery = &Scenery { places, colours: colours.into_iter().map(|(id, it)| (known.id_of(id), it)).collect() };
    let KnownBattle { setup, rules, .. } = known;
    BattleMap { title: &tidy(&known.title), moment: &moment, setup, rules, scenery, events: &events, losses: &losses }
        .draw_framed()
}

fn spot_of(shape: &SquareShape, [across, down]: [f32; 2]) -> MapSpot {
    const RECTANGLE: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let [left, top, width, height] = shape.frame;
    let on_page = |[x, y]: [f32; 2]| [((left + x * width) * across).round(), ((top + y * height) * down).round()];
    let corners = if shape.corners.is_empty() { &RECTANGLE[..] } else { &shape.corners };
    let points: Vec<String> = corners.iter().map(|corner| on_page(*corner)).map(|[x, y]| format!("{x} {y}")).collect();
    MapSpot { outline: format!("M{}z", points.join(" ")), middle: on_page([0.5, 0.5]), ..MapSpot::default() }
}

/// The armies that the realm sees, with what it saw of the last season's moves and battles. `known` are its books.
pub fn war_scene(campaign: &Campaign, theatre: &Theatre, sight: &RealmSight, known: &CampaignState) -> Scene {
    let nothing = MapWar::default();
    let map = known.map().unwrap_or(&nothing);
    let last = map.seasons.len();
    let settings = &campaign.setup.settings;
    let mut scene = Scene::now(campaign, theatre, map);
    let moves = Scene::of_season(campaign, theatre, map, last);
    if last > 0 && map.under_way().is_none() && !campaign.is_over() {
        scene.title = format!("{}, after the moves of {}", capitalised(&settings.date(last + 1)), settings.date(last));
    }

    let sites = known.meetings().filter_map(|meeting| meeting.site.as_ref());
    let known_sites: Vec<&str> =
        sites.filter(|site| usize::from(site.season) == last).map(|site| site.province.as_str()).collect();
    scene.battles = moves.battles;
    scene.battles.retain(|place| sight.seen[*place] || known_sites.contains(&theatre.land[*place].name.as_str()));
    scene.sieges.retain(|place| sight.seen[*place]);
    scene.arrows = moves.arrows;
    scene.armies.clone_from(&sight.armies);
    scene.unseen = (0..sight.seen.len()).filter(|place| !sight.seen[*place]).collect();
    scene.rough_but_for = sight.is_foggy.then_some(sight.realm);
    scene
}

/// `told` says what is in a province.
pub fn war_brief_map(atlas: &Atlas, scene: &Scene, told: Vec<[String; 2]>) -> Result<BriefMap, Error> {
    let mut spots = Vec::new();
    for (place, [name, told]) in told.into_iter().enumerate() {
        spots.push(MapSpot { name, told, outline: atlas.outline(place), middle: atlas.heart(place).map(f32::round) });
    }
    Ok(BriefMap { png: atlas.draw(scene).bytes(ImageFormat::Png)?, size: atlas.size(), spots })
}

/// The paragraphs of a battle's write-up, without the umpire's notes or anything of the dice.
pub fn story_for_brief(battle: &WorkbookBattle, title: &str) -> Vec<String> {
    let subject = ReportSubject { title, notes: &[], ..ReportSubject::of(battle) };
    let options = WriteUpOptions { dice_notes: false, ..WriteUpOptions::default() };
    let mut paragraphs = Vec::new();
    let story = story::tell(&subject, &options, None, &ChancesByTurn::default());
    for block in story.document.blocks.into_iter().take(story.appendix) {
        match block {
            Block::Paragraph(text) => paragraphs.push(text),
            Block::List(items) => paragraphs.extend(items),
            _ => {}
        }
    }
    paragraphs
}
