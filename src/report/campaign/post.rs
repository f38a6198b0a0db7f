//! The post for one season or one battle: its chief battle in full, and no more pictures than a blog will bear.

use std::cmp::Reverse;

use super::battles::{ReopenedBattle, honours_before, side_of_writer};
use super::dispatch_writers;
use super::pictures::WarPictures;
use crate::campaign::{Campaign, NoteSubject};
use crate::problem::{Error, Location, Problem};
use crate::report::chances::ChancesByTurn;
use crate::report::document::Block;
use crate::report::illustrations::{self, Illustration};
use crate::report::story::campaign::{
    self as chronicle, BattleMaterial, CampaignMaterial, CampaignPicture, Instalment, weight_of,
};
use crate::report::story::saga::{Framing, Honours, Saga};
use crate::report::story::{self, Story};
use crate::report::{FileSink, ImageFormat, Picture, WriteUpOptions, WrittenReport, task_name, write_document};
use crate::sorting::ColdSort;
use crate::workers::Workers;

const MOST_PICTURES: usize = 10;
/// With its text, that keeps a post under 1.5 MB.
const MOST_BYTES: usize = 1_400_000;
/// A post has two of a war's maps, and must have room for its battle.
const MOST_BYTES_IN_A_MAP: usize = 400_000;

/// Takes a post's pictures, the most needed first, for as long as there is room.
struct PictureAllowance<'a> {
    pictures: usize,
    bytes: usize,
    add: FileSink<'a>,
}

impl PictureAllowance<'_> {
    fn has_room(&self) -> bool {
        self.pictures > 0
    }

    /// False if it does not fit.
    fn take(&mut self, path: &str, bytes: &[u8]) -> Result<bool, Error> {
        if !self.has_room() || bytes.len() > self.bytes {
            return Ok(false);
        }
        self.pictures -= 1;
        self.bytes -= bytes.len();
        (self.add)(path, bytes)?;
        Ok(true)
    }
}

/// Makes the post, and only the pictures that it shows. As for a chronicle, the battles' workbooks must have been saved.
pub fn write_instalment(
    campaign: &Campaign,
    post: Instalment,
    options: &WriteUpOptions,
    workers: &dyn Workers,
    add: FileSink,
) -> Result<WrittenReport, Error> {
    options.voice.writer(&dispatch_writers(campaign)).map_err(Error::new)?;
    let saga = &Saga::of(campaign);
    let mut warnings = notes_in_no_post(saga);
    let mut material = CampaignMaterial::default();
    // A player who asks for every turn's map has asked for more than the usual allowance.
    let (pictures, bytes) = if options.every_turn { (usize::MAX, usize::MAX) } else { (MOST_PICTURES, MOST_BYTES) };
    let allowance = &mut PictureAllowance { pictures, bytes, add };

    let war_pictures = WarPictures::of(saga, Some(post));
    for wanted in war_pictures.wanted() {
        let Some((stem, picture)) = war_pictures.draw(wanted) else { continue };
        let format = picture.lightest_format();
        let path = format!("{stem}.{format}");
        if allowance.take(&path, &picture.bytes_within(format, MOST_BYTES_IN_A_MAP)?)? {
            material.pictures.insert(wanted, path);
        }
    }

    // The chief battle is the weightiest that has a story, and for a dispatch it is one of its writer's.
    let mut battles = post.battles(&campaign.state);
    battles.cold_sort_by_key(|index| {
        let fought = &campaign.state.battles[*index];
        Reverse((side_of_writer(saga, fought, &options.voice).is_some(), weight_of(saga, fought)))
    });
    let mut has_chief = false;
    for index in battles {
        let Some(battle) = ReopenedBattle::or_warning(campaign, index, &mut warnings) else { continue };
        if battle.is_told_in_full() && !has_chief {
            has_chief = true;
            material.battles.insert(index, in_full(saga, post, &battle, options, workers, allowance)?);
        } else {
            in_brief(saga, &battle, allowance, &mut material)?;
        }
    }

    let story = chronicle::tell(saga, Some(post), options, material);
    Ok(WrittenReport { warnings, ..write_document(&story.document, options, allowance.add)? })
}

/// A warning for each note whose season or battle cannot be made out.
fn notes_in_no_post(saga: &Saga) -> Vec<Problem> {
    let what = if saga.map().is_some() { "a battle or a season" } else { "a battle" };
    let mut warnings = Vec::new();
    for note in &saga.annotations.notes {
        if let NoteSubject::Unknown(about) = &note.on {
            let why = format!("\"{about}\" is not {what}, so its note is in no post, and only in the whole chronicle.");
            warnings.push(Problem::at(Location::sheet("Notes"), why));
        }
    }
    warnings
}

/// A post on one battle has its odds, its bill and its luck. A season's has only its story.
fn in_full(
    saga: &Saga,
    post: Instalment,
    battle: &ReopenedBattle,
    options: &WriteUpOptions,
    workers: &dyn Workers,
    allowance: &mut PictureAllowance,
) -> Result<BattleMaterial, Error> {
    let framing = if matches!(post, Instalment::Season(_)) { Framing::InSeason } else { Framing::InPost };
    let subject = &battle.subject(saga, framing, &honours_before(saga, battle.index, &battle.fought.meeting));
    let task = task_name(subject, "weighing each turn");
    let chances = ChancesByTurn::sample(subject.chronicle, subject.commanders, options.runs, workers, &task);
    let writer = battle.writer(saga, subject, &options.voice)?;
    let Story { document, mut illustrations, appendix, .. } = story::tell(subject, options, writer, &chances);

    let mut blocks = document.blocks;
    let credit = blocks.pop();
    if framing == Framing::InSeason {
        blocks.truncate(appendix);
    }

    illustrations.cold_sort_by_key(|illustration| match illustration {
        Illustration::End => 0,
        Illustration::Opening => 1,
        Illustration::Film => 2,
        Illustration::Chances => 3,
        Illustration::Turn(_) => 4,
    });
    for illustration in illustrations {
        let path = illustration.shown_name(subject);
        let is_its_figure = |block: &Block| matches!(block, Block::Figure(figure) if figure.path == path);
        if !blocks.iter().any(is_its_figure) {
            continue;
        }
        let bytes = match illustration {
            _ if !allowance.has_room() => None,
            Illustration::Film => Some(Picture::film(&illustrations::frames(subject), workers)?),
            still => still.draw(subject, &chances).map(|picture| picture.bytes(ImageFormat::Png)).transpose()?,
        };
        let is_shown = match bytes {
            Some(bytes) => allowance.take(&path, &bytes)?,
            None => false,
        };
        if !is_shown {
            blocks.retain(|block| !is_its_figure(block));
        }
    }
    Ok(BattleMaterial { in_full: blocks, credit, ..BattleMaterial::default() })
}

fn in_brief(
    saga: &Saga,
    battle: &ReopenedBattle,
    allowance: &mut PictureAllowance,
    material: &mut CampaignMaterial,
) -> Result<(), Error> {
    let crux = if battle.is_told_in_full() { battle.memory().crux } else { None };
    material.battles.insert(battle.index, BattleMaterial { crux, notes: battle.notes(), ..BattleMaterial::default() });
    if !allowance.has_room() {
        return Ok(());
    }
    let subject = battle.subject(saga, Framing::InSeason, &Honours::default());
    let path = Illustration::End.shown_name(&subject);
    if let Some(map) = battle.last_map(&subject)
        && allowance.take(&path, &map.bytes(ImageFormat::Png)?)?
    {
        material.pictures.insert(CampaignPicture::Field(battle.index), path);
    }
    Ok(())
}
