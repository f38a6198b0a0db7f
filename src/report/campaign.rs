//! A campaign's write-up: its story battle by battle, with a folder for each battle's own.

use super::document::{Block, Figure};
use super::illustrations::Illustration;
use super::story::campaign::{Chapter, story_of};
use super::{ImageFormat, Options, Sink, Subject, Written, board_map, finish, slug};
use crate::campaign::{Campaign, Fought, Manner};
use crate::file_name::FileName;
use crate::problem::{Error, Location, Problem};
use crate::workbook::Battle;
use crate::workers::Workers;

/// Makes the write-ups that are to go in `dir`. It reads the battles' workbooks, which must have been
/// saved. A battle whose workbook is gone or has changed is told from the campaign's books alone, with a warning.
pub fn write_campaign(
    campaign: &Campaign,
    dir: &FileName,
    options: &Options,
    workers: &dyn Workers,
    add: Sink,
) -> Result<Written, Error> {
    let (mut chapters, mut warnings) = (Vec::new(), Vec::new());
    for (number, fought) in (1..).zip(&campaign.state.battles) {
        let battle = reopen(campaign, fought).unwrap_or_else(|why| {
            warnings.push(Problem::at(
                Location::named(&fought.meeting.name),
                format!("It has no map and no write-up of its own. {why}"),
            ));
            None
        });
        let slug = format!("{number:02}-{}", slug(&fought.meeting.name));
        let shown = battle.map(|battle| write_battle(fought, &battle, slug, options, workers, add)).transpose()?;
        chapters.push(Chapter { fought, shown: shown.unwrap_or_default() });
    }
    let document = story_of(campaign, chapters);
    for (name, table) in campaign.tables(dir) {
        add(name, &table.to_csv(options.separator))?;
    }
    Ok(Written { warnings, ..finish(&document, options, add)? })
}

fn reopen(campaign: &Campaign, fought: &Fought) -> Result<Option<Battle>, Error> {
    let Some(path) = &fought.meeting.file else { return Ok(None) };
    let battle = campaign.store.battle(path)?;
    if battle.turn() != fought.turns || fought.manner != Manner::OnTheTable && !battle.is_finished() {
        return Err(Error::new("it is no longer the battle that the campaign counted.").in_file(path));
    }
    Ok(Some(battle))
}

/// Gives the map and the link that go in the campaign's story.
fn write_battle(
    fought: &Fought,
    battle: &Battle,
    slug: String,
    options: &Options,
    workers: &dyn Workers,
    add: Sink,
) -> Result<Vec<Block>, Error> {
    let subject = Subject { title: &fought.meeting.name, slug, ..Subject::of(battle) };
    let (Subject { title, slug, .. }, picture) = (&subject, Illustration::End.file_name(&subject, ImageFormat::Png));
    let name = super::story::wording::tidy(title);
    // A game on the table left no story in its workbook, only a board.
    if fought.manner == Manner::OnTheTable {
        let map = board_map(&name, &battle.setup(), &battle.chronicle().latest.scenario.rules);
        add(&picture, &map.bytes(ImageFormat::Png)?)?;
        return Ok(vec![Block::Figure(Figure {
            path: picture,
            caption: format!("{name}: the board as it was left."),
        })]);
    }
    let written = super::write(&subject, options, workers, &mut |name, bytes| add(&format!("{slug}/{name}"), bytes))?;
    let map = written
        .pictures
        .contains(&picture)
        .then(|| Figure { path: format!("{slug}/{picture}"), caption: format!("{name}: the field at the end.") });
    let link = Block::Link {
        text: format!("The full story of {name}"),
        path: format!("{slug}/{}", options.format.file_name()),
    };
    Ok(map.map(Block::Figure).into_iter().chain([link]).collect())
}
