//! A campaign's write-up: its story battle by battle, with a folder for each battle's own.

use super::document::{Block, CaptionedPicture};
use super::illustrations::Illustration;
use super::map::BattleMap;
use super::story::campaign::{CampaignChapter, story_of};
use super::story::saga::{BattleMemory, CampaignContext, CampaignSoFar, Honours, army, battle_name};
use super::story::voice::Voice;
use super::story::wording::tidy;
use super::{FileSink, ImageFormat, ReportSubject, WriteUpOptions, WrittenReport, slug, write_document};
use crate::campaign::{Annotations, Campaign, FoughtBattle, FoughtBy};
use crate::engine::battle::{PerSide, Setup, SideId, UnitPlace};
use crate::file_name::FileName;
use crate::problem::{Error, Location, Problem};
use crate::words::name_key;
use crate::workbook::WorkbookBattle;
use crate::workers::Workers;

/// Makes the write-ups that are to go in `dir`. It reads the battles' workbooks, which must have been
/// saved. A battle whose workbook is gone or has changed is told from the campaign's books alone, with a warning.
pub fn write_campaign(
    campaign: &Campaign,
    dir: &FileName,
    options: &WriteUpOptions,
    workers: &dyn Workers,
    add: FileSink,
) -> Result<WrittenReport, Error> {
    // A voice that names none of the armies is refused before anything is written.
    options.voice.writer(&campaign.state.armies()).map_err(Error::new)?;

    let annotations = campaign.annotations();
    let mut chapters = Vec::new();
    let mut warnings = Vec::new();
    let mut honours = Honours::default();
    for (index, fought) in campaign.state.battles.iter().enumerate() {
        let name = &fought.meeting.name;
        let mut chapter = CampaignChapter { fought, crux: None, shown: Vec::new() };
        match reopen(campaign, fought) {
            Ok(Some(mut battle)) => {
                let fought = &campaign.under_todays_names(fought, &mut battle);
                let setup = battle.setup();
                let slug = format!("{:02}-{}", index + 1, slug(name));
                let mut subject = ReportSubject { title: name, slug, ..ReportSubject::of(&battle) };
                let pasts = honours.of(fought, &setup);
                subject.context =
                    Some(CampaignContext { pasts, ..context(campaign, index, fought, &subject, &annotations) });

                // A game on the table left no story in its workbook, only a board.
                if fought.fought_by == FoughtBy::OnTheTable {
                    chapter.shown.push(draw_board(fought, &subject, add)?);
                } else {
                    let (shown, memory) = write_battle(fought, &subject, options, workers, add)?;
                    chapter.shown = shown;
                    chapter.crux = memory.crux;
                    honours.note_feats(fought, &setup, memory.feats);
                }
            }
            Ok(None) => {}
            Err(why) => {
                let message = format!("It has no map and no write-up of its own. {why}");
                warnings.push(Problem::at(Location::named(name), message));
            }
        }
        honours.note_returns(fought);
        chapters.push(chapter);
    }

    let passages = super::war::war_passages(campaign, add)?;
    let document = story_of(campaign, &annotations, options.voice.register, chapters, passages);
    for (name, table) in campaign.tables(dir) {
        add(name, &table.to_csv(options.separator))?;
    }
    Ok(WrittenReport { warnings, ..write_document(&document, options, add)? })
}

/// `None` for a battle that never had a workbook.
fn reopen(campaign: &Campaign, fought: &FoughtBattle) -> Result<Option<WorkbookBattle>, Error> {
    let Some(path) = campaign.file_of(&fought.meeting) else { return Ok(None) };
    let battle = campaign.store.battle(path)?;
    let is_over = fought.fought_by == FoughtBy::OnTheTable || battle.is_finished();
    if battle.turn() != fought.turns || !is_over {
        return Err(Error::new("it is no longer the battle that the campaign counted.").in_file(path));
    }
    Ok(Some(battle))
}

/// The battle's side that is this side of the meeting. The player may have put them in another order.
fn side_in(battle: &ReportSubject, fought: &FoughtBattle, side: SideId) -> SideId {
    let is_swapped = battle.chronicle.latest.scenario.sides[side.enemy()].name == fought.meeting.army(side);
    if is_swapped { side.enemy() } else { side }
}

fn context(
    campaign: &Campaign,
    index: usize,
    fought: &FoughtBattle,
    battle: &ReportSubject,
    annotations: &Annotations,
) -> CampaignContext {
    // The story may call an army by its nation, but its record is its own.
    let sides = PerSide::from_fn(|side| {
        let name = fought.meeting.army(side);
        let is_name_in_story = fought.meeting.parts.iter().any(|part| part.flag == name);
        if is_name_in_story { side_in(battle, fought, side).into() } else { army(name).into() }
    });
    let so_far = CampaignSoFar { state: &campaign.state, index, sides };
    so_far.context(&campaign.title, annotations.of_battle(&fought.meeting.name), &campaign.remaining())
}

/// Adds a map of the board as it was left, and gives the figure that goes in the campaign's story.
fn draw_board(fought: &FoughtBattle, subject: &ReportSubject, add: FileSink) -> Result<Block, Error> {
    let name = tidy(subject.title);
    let latest = &subject.chronicle.latest;
    let map = BattleMap {
        title: &name,
        moment: "The board as it was left",
        setup: &without_the_fallen(fought, latest.setup()),
        rules: &latest.scenario.rules,
        scenery: &subject.scenery,
        events: &[],
        losses: &[],
    }
    .draw();
    let path = Illustration::End.shown_name(subject);
    add(&path, &map.bytes(ImageFormat::Png)?)?;
    Ok(Block::Figure(CaptionedPicture { path, caption: format!("{name}: the board as it was left.") }))
}

/// Losses that were typed as a number, or marked on the roll, were never taken off the board.
fn without_the_fallen(fought: &FoughtBattle, mut setup: Setup) -> Setup {
    for part in fought.meeting.parts.iter().filter(|part| part.is_lost()) {
        let Some(fate) = part.fate else { continue };
        let name = Some(name_key(&part.name));
        for unit in &mut setup.units {
            if unit.nation == part.flag && unit.name.as_deref().map(name_key) == name {
                unit.place = UnitPlace::Lost(fate);
            }
        }
    }
    setup
}

/// Writes a battle up in its own folder, and gives the map and the link that go in the campaign's story.
fn write_battle(
    fought: &FoughtBattle,
    subject: &ReportSubject,
    options: &WriteUpOptions,
    workers: &dyn Workers,
    add: FileSink,
) -> Result<(Vec<Block>, BattleMemory), Error> {
    let folder = &subject.slug;
    let writer = writer_of(fought, subject, &options.voice)?;
    let add_in_folder = &mut |name: &str, bytes: &[u8]| add(&format!("{folder}/{name}"), bytes);
    let (written, memory) = super::write_as(subject, options, writer, workers, add_in_folder)?;

    let mut shown = Vec::new();
    let picture = Illustration::End.shown_name(subject);
    if written.pictures.contains(&picture) {
        let caption = format!("{}: the field at the end.", tidy(subject.title));
        shown.push(Block::Figure(CaptionedPicture { path: format!("{folder}/{picture}"), caption }));
    }
    shown.push(Block::Link {
        text: format!("The full story of {}", battle_name(fought)),
        path: format!("{folder}/{}", options.format.file_name()),
    });
    Ok((shown, memory))
}

/// An army writes dispatches of its own battles, and the historian tells the others.
fn writer_of(fought: &FoughtBattle, subject: &ReportSubject, voice: &Voice) -> Result<Option<SideId>, Error> {
    if voice.side.is_none() {
        return subject.writer(voice).map_err(Error::new);
    }
    for side in SideId::BOTH {
        let armies: Vec<&str> = fought.meeting.armies[side].iter().map(String::as_str).collect();
        if let Ok(Some(_)) = voice.writer(&armies) {
            return Ok(Some(side_in(subject, fought, side)));
        }
    }
    Ok(None)
}
