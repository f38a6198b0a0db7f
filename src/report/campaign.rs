//! A campaign's write-up: its story battle by battle, with a folder for each battle's own.

use super::document::{Block, CaptionedPicture};
use super::illustrations::Illustration;
use super::map::BattleMap;
use super::story::campaign::{CampaignChapter, story_of};
use super::story::saga::{BattleMemory, CampaignContext, CampaignSoFar, Honours, army};
use super::{FileSink, ImageFormat, ReportSubject, WriteUpOptions, WrittenReport, finish, slug};
use crate::campaign::{Annotations, Campaign, FoughtBattle, FoughtBy};
use crate::engine::battle::{PerSide, SideId};
use crate::file_name::FileName;
use crate::problem::{Error, Location, Problem};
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
    options.voice.writer(&campaign.state.armies()).map_err(Error::new)?;
    let mut chapters = Vec::new();
    let mut warnings = Vec::new();
    let annotations = campaign.annotations();
    let mut honours = Honours::default();
    for (index, fought) in campaign.state.battles.iter().enumerate() {
        let battle = reopen(campaign, fought).unwrap_or_else(|why| {
            warnings.push(Problem::at(
                Location::named(&fought.meeting.name),
                format!("It has no map and no write-up of its own. {why}"),
            ));
            None
        });
        let (shown, BattleMemory { feats, crux }) = match &battle {
            Some(battle) => {
                let pasts = honours.of(fought, &battle.setup());
                let slug = format!("{:02}-{}", index + 1, slug(&fought.meeting.name));
                let subject = ReportSubject { title: &fought.meeting.name, slug, ..ReportSubject::of(battle) };
                let context = Some(CampaignContext { pasts, ..context(campaign, index, &subject, &annotations) });
                write_battle(fought, &ReportSubject { context, ..subject }, options, workers, add)?
            }
            None => Default::default(),
        };
        honours.take_in(fought, battle.map(|battle| battle.setup()).as_ref().map(|setup| (setup, feats)));
        chapters.push(CampaignChapter { fought, crux, shown });
    }
    let annals = super::war::annals(campaign, add)?;
    let document = story_of(campaign, &annotations, options.voice.register, chapters, annals);
    for (name, table) in campaign.tables(dir) {
        add(name, &table.to_csv(options.separator))?;
    }
    Ok(WrittenReport { warnings, ..finish(&document, options, add)? })
}

fn reopen(campaign: &Campaign, fought: &FoughtBattle) -> Result<Option<WorkbookBattle>, Error> {
    let Some(path) = campaign.file_of(&fought.meeting) else { return Ok(None) };
    let battle = campaign.store.battle(path)?;
    if battle.turn() != fought.turns || fought.manner != FoughtBy::OnTheTable && !battle.is_finished() {
        return Err(Error::new("it is no longer the battle that the campaign counted.").in_file(path));
    }
    Ok(Some(battle))
}

/// The battle's side that is this side of the meeting. The player may have put them in another order.
fn side_in(battle: &ReportSubject, fought: &FoughtBattle, side: SideId) -> SideId {
    let is_swapped = battle.chronicle.latest.scenario.sides[side.enemy()].name == fought.meeting.army(side);
    if is_swapped { side.enemy() } else { side }
}

fn context(campaign: &Campaign, index: usize, battle: &ReportSubject, annotations: &Annotations) -> CampaignContext {
    let fought = &campaign.state.battles[index];
    // The story may call an army by its nation, but its record is its own.
    let sides = PerSide::from_fn(|side| match fought.meeting.army(side) {
        name if fought.meeting.parts.iter().any(|part| part.flag == name) => side_in(battle, fought, side).into(),
        name => army(name).into(),
    });
    let remarks = annotations.of_battle(&fought.meeting.name);
    CampaignSoFar { state: &campaign.state, index, sides }.context(&campaign.title, remarks, &campaign.remaining())
}

/// Gives the map and the link that go in the campaign's story.
fn write_battle(
    fought: &FoughtBattle,
    subject: &ReportSubject,
    options: &WriteUpOptions,
    workers: &dyn Workers,
    add: FileSink,
) -> Result<(Vec<Block>, BattleMemory), Error> {
    let ReportSubject { title, slug, scenery, .. } = subject;
    let picture = Illustration::End.shown_name(subject);
    let name = super::story::wording::tidy(title);
    let stage = &subject.chronicle.latest;
    // A game on the table left no story in its workbook, only a board.
    if fought.manner == FoughtBy::OnTheTable {
        let setup = &stage.setup();
        let rules = &stage.scenario.rules;
        let moment = "The board as it was left";
        let map = BattleMap { title: &name, moment, setup, rules, scenery, events: &[], losses: &[] }.draw();
        add(&picture, &map.bytes(ImageFormat::Png)?)?;
        let figure = CaptionedPicture { path: picture, caption: format!("{name}: the board as it was left.") };
        return Ok((vec![Block::Figure(figure)], BattleMemory::default()));
    }
    // An army writes dispatches of its own battles, and the historian tells the others.
    let has_army = |side: &SideId| {
        let armies = Vec::from_iter(fought.meeting.armies[*side].iter().map(String::as_str));
        matches!(options.voice.writer(&armies), Ok(Some(_)))
    };
    let writer = match options.voice.side {
        Some(_) => SideId::BOTH.into_iter().find(has_army).map(|side| side_in(subject, fought, side)),
        None => subject.writer(&options.voice).map_err(Error::new)?,
    };
    let add = &mut |name: &str, bytes: &[u8]| add(&format!("{slug}/{name}"), bytes);
    let (written, legacy) = super::write_as(subject, options, writer, workers, add)?;
    let map = written.pictures.contains(&picture).then(|| CaptionedPicture {
        path: format!("{slug}/{picture}"),
        caption: format!("{name}: the field at the end."),
    });
    let link = Block::Link {
        text: format!("The full story of {}", super::story::saga::battle_name(fought)),
        path: format!("{slug}/{}", options.format.file_name()),
    };
    Ok((map.map(Block::Figure).into_iter().chain([link]).collect(), legacy))
}
