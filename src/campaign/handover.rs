//! Finding the battle that the player has fought by hand. `resolve` and `play` save it under another name.

use std::path::{Path, PathBuf};

use super::aftermath::identify;
use super::paths;
use super::state::Meeting;
use crate::engine::battle::SideId;
use crate::problem::{Error, Problem};
use crate::words::listed;
use crate::workbook::sheets::name_key;
use crate::workbook::{Battle, Options, plain_stem};

pub type Copy = (PathBuf, Battle);

/// The file that the player has pointed to.
pub fn named(meeting: &Meeting, path: &Path) -> Result<Copy, Error> {
    let battle = Battle::open(path, &Options::default())?;
    if !is_of(meeting, &battle) {
        let why = format!("This is not {}, the battle that was set up. Give a copy of that one.", meeting.name);
        return Err(Error::new(why).in_file(path));
    }
    Ok((path.to_owned(), battle))
}

/// The copy that has got furthest, among the workbooks beside the set-up or in `also`. `known` are other battles' files.
pub fn search(meeting: &Meeting, also: &Path, known: &[&PathBuf]) -> Result<Copy, Error> {
    let file = meeting.file.clone().unwrap_or_default();
    let known: Vec<PathBuf> = known.iter().map(|path| paths::whole(path)).collect();
    let mut folders = vec![paths::folder_of(&file), also];
    folders.dedup_by_key(|folder| paths::whole(folder));
    let mut copies = Vec::new();
    for path in folders.into_iter().flat_map(paths::workbooks_in).filter(|path| !known.contains(&paths::whole(path))) {
        let has_its_name = plain_stem(&path) == plain_stem(&file);
        // `03-ford-2` is the `03-ford` of another copy of the campaign.
        let is_another = !has_its_name && unnumbered(&path) == unnumbered(&file);
        match (!is_another).then(|| Battle::open(&path, &Options::default())) {
            Some(Ok(battle)) if is_of(meeting, &battle) && (has_its_name || battle.seed() == meeting.seed) => {
                copies.push((path, battle));
            }
            // A mistake in the very file that has the result must not pass for a battle with no losses.
            Some(Err(error)) if has_its_name => return Err(error),
            _ => {}
        }
    }
    let progress = |(_, battle): &Copy| {
        let edits: usize = battle.chronicle().stages().map(|stage| stage.edits.len()).sum();
        if battle.was_finished() { (u16::MAX, true) } else { (battle.turn(), edits > 0) }
    };
    let furthest = copies.iter().map(progress).max();
    copies.retain(|copy| Some(progress(copy)) == furthest);
    copies.dedup_by_key(|(_, battle)| battle.setup());
    if copies.len() > 1 {
        let names = listed(copies.iter().map(|(path, _)| path.display().to_string()), "and");
        let why = format!("{} has been fought more than once, in {names}.", meeting.name);
        return Err(Error::new(format!("{why} Say which counts with --result FILE.")));
    }
    copies.pop().ok_or_else(|| {
        let fix =
            "Put it back, or give its place with --result FILE. To call the battle off, delete its row on Battles.";
        Problem::general(format!("{} was set up in {}, which is not there now. {fix}", meeting.name, file.display()))
            .into()
    })
}

fn unnumbered(path: &Path) -> String {
    plain_stem(path).trim_end_matches(|c: char| c.is_ascii_digit() || c == '-').to_owned()
}

fn is_of(meeting: &Meeting, battle: &Battle) -> bool {
    let ids = identify(meeting, battle);
    let has_some = |side| meeting.parts.iter().zip(&ids).any(|(part, id)| part.side == side && id.is_some());
    SideId::BOTH.into_iter().all(has_some)
        && (battle.seed() == meeting.seed || name_key(&battle.title) == name_key(&meeting.name))
}
