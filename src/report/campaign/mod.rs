//! A campaign's write-ups: its whole chronicle, with a folder for each battle's own; one [`post`]; or one battle alone.

mod battles;
mod pictures;
mod post;

pub use post::write_instalment;

use super::illustrations::Illustration;
use super::story::campaign::{self as chronicle, BattleMaterial, CampaignMaterial, CampaignPicture};
use super::story::saga::{Framing, Honours, Saga};
use super::{FileSink, ImageFormat, ReportSubject, WriteUpOptions, WrittenReport, write_as, write_document};
use crate::campaign::{Campaign, FoughtBattle, FoughtBy};
use crate::file_name::FileName;
use crate::problem::Error;
use crate::words::name_key;
use crate::workbook::WorkbookBattle;
use crate::workers::Workers;
use battles::{ReopenedBattle, honours_before, subject_of};
use pictures::WarPictures;

/// Those whose dispatch may be asked for: any realms, and then the armies.
pub fn dispatch_writers<'c>(campaign: &'c Campaign) -> Vec<&'c str> {
    let mut names = Vec::new();
    if let Some(theatre) = &campaign.setup.theatre {
        names.extend(theatre.realms.as_listed().into_iter().map(|realm| theatre.realms[realm].name.as_str()));
    }
    let mut armies = campaign.state.armies();
    armies.retain(|army| !names.contains(army));
    names.extend(armies);
    names
}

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
    options.voice.writer(&dispatch_writers(campaign)).map_err(Error::new)?;

    let saga = &Saga::of(campaign);
    let mut material = CampaignMaterial::default();
    let mut warnings = Vec::new();
    let mut honours = Honours::default();
    for (index, fought) in campaign.state.battles.iter().enumerate() {
        if let Some(battle) = ReopenedBattle::or_warning(campaign, index, &mut warnings) {
            write_battle(saga, &battle, &mut honours, &mut material, options, workers, add)?;
        }
        honours.note_returns(&saga.battle_names[index].in_sentence, fought);
    }

    let war_pictures = WarPictures::of(saga, None);
    for wanted in war_pictures.wanted() {
        let Some((stem, picture)) = war_pictures.draw(wanted) else { continue };
        let shown = picture.lightest_format();
        let mut formats = vec![shown];
        if options.outlet.is_none() {
            formats.extend([ImageFormat::Png, ImageFormat::Svg].into_iter().filter(|format| *format != shown));
        }
        for format in formats {
            add(&format!("{stem}.{format}"), &picture.bytes(format)?)?;
        }
        material.pictures.insert(wanted, format!("{stem}.{shown}"));
    }
    for (name, table) in campaign.tables(dir) {
        add(name, &table.to_csv(options.separator))?;
    }
    let story = chronicle::tell(saga, None, options, material);
    Ok(WrittenReport { warnings, ..write_document(&story.document, options, add)? })
}

/// Writes a battle up in its own folder, and notes what the chronicle and later battles may say of it.
fn write_battle(
    saga: &Saga,
    battle: &ReopenedBattle,
    honours: &mut Honours,
    material: &mut CampaignMaterial,
    options: &WriteUpOptions,
    workers: &dyn Workers,
    add: FileSink,
) -> Result<(), Error> {
    let index = battle.index;
    let subject = battle.subject(saga, Framing::Alone, honours);
    let picture = Illustration::End.shown_name(&subject);
    // A game on the table left no story in its workbook, only a board.
    if battle.fought.fought_by == FoughtBy::OnTheTable {
        if let Some(board) = battle.last_map(&subject) {
            add(&picture, &board.bytes(ImageFormat::Png)?)?;
            material.pictures.insert(CampaignPicture::Field(index), picture);
        }
        material.battles.insert(index, BattleMaterial { notes: battle.notes(), ..BattleMaterial::default() });
        return Ok(());
    }

    let folder = &subject.slug;
    let writer = battle.writer(saga, &subject, &options.voice)?;
    let add_in_folder = &mut |name: &str, bytes: &[u8]| add(&format!("{folder}/{name}"), bytes);
    let (written, memory) = write_as(&subject, options, writer, workers, add_in_folder)?;
    if written.pictures.contains(&picture) {
        material.pictures.insert(CampaignPicture::Field(index), format!("{folder}/{picture}"));
    }
    let link = Some(format!("{folder}/{}", options.format.file_name()));
    material.battles.insert(index, BattleMaterial { crux: memory.crux, link, ..BattleMaterial::default() });
    battle.note_feats(saga, memory.feats, honours);
    Ok(())
}

/// The place among a campaign's battles of the one that this workbook is, or is a copy of.
pub fn place_in(campaign: &Campaign, battle: &WorkbookBattle) -> Option<usize> {
    let file = campaign.store.whole(&battle.reading.name);
    let is_its_file = |other: &FileName| campaign.store.whole(other) == file;
    let own = campaign.state.meetings().position(|meeting| campaign.file_of(meeting).is_some_and(is_its_file));
    own.or_else(|| {
        let mut meetings = campaign.state.meetings();
        meetings.position(|meeting| meeting.seed == battle.seed() && name_key(&meeting.name) == name_key(&battle.title))
    })
}

/// Writes up by itself the battle that has this [`place_in`] a campaign, saying what it was fought for. What followed is
/// told only if the campaign has counted it as it stands.
pub fn write_alone(
    campaign: &Campaign,
    index: usize,
    battle: &WorkbookBattle,
    options: &WriteUpOptions,
    workers: &dyn Workers,
    add: FileSink,
) -> Result<WrittenReport, Error> {
    let saga = &Saga::of(campaign);
    let Some(meeting) = campaign.state.meetings().nth(index) else {
        return super::write(&ReportSubject::of(battle), options, workers, add);
    };
    let honours = honours_before(saga, index, meeting);
    let file = campaign.store.whole(&battle.reading.name);
    let is_own_file = campaign.file_of(meeting).is_some_and(|own| campaign.store.whole(own) == file);
    let is_same = |counted: &ReopenedBattle| counted.is_told_in_full() && counted.fought.turns == battle.turn();
    let counted = if is_own_file { ReopenedBattle::of(campaign, index).ok().flatten().filter(is_same) } else { None };

    let unfought = FoughtBattle::bloodless(meeting.clone(), FoughtBy::ByHand, None, String::new());
    let mut subject = match &counted {
        Some(counted) => counted.subject(saga, Framing::Alone, &honours),
        None => subject_of(saga, index, &unfought, battle, Framing::Uncounted, &honours),
    };
    // Its pictures have the same names as they would without the campaign, and a title of the player's stands.
    let own = ReportSubject::of(battle);
    subject.slug = own.slug;
    if name_key(own.title) != name_key(&meeting.name) {
        subject.title = own.title;
    }
    super::write(&subject, options, workers, add)
}
