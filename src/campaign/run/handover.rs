//! Finding the battle that the player has fought by hand. `resolve` and `play` save it under another name.

use crate::campaign::rules::aftermath::identify;
use crate::campaign::rules::state::Meeting;
use crate::engine::battle::SideId;
use crate::file_name::{FileName, TURN};
use crate::problem::{Error, Fix, Problem};
use crate::store::Store;
use crate::words::{listed, name_key};
use crate::workbook::WorkbookBattle;

pub type BattleCopy = (FileName, WorkbookBattle);

/// The file that the player has pointed to.
pub fn named(store: &dyn Store, meeting: &Meeting, path: &FileName) -> Result<BattleCopy, Error> {
    let battle = store.battle(path)?;
    if !is_of(meeting, &battle) {
        let why = format!("This is not {}, the battle that was set up. Give a copy of that one.", meeting.name);
        return Err(Error::new(why).in_file(path));
    }
    Ok((path.clone(), battle))
}

/// The copy that has got furthest, among the workbooks beside the `file` that was set up or in `also`. `known` are
/// other battles' files.
pub fn search(
    store: &dyn Store,
    meeting: &Meeting,
    file: &FileName,
    also: &FileName,
    known: &[&FileName],
) -> Result<BattleCopy, Error> {
    let known: Vec<FileName> = known.iter().map(|path| store.whole(path)).collect();
    let mut folders = vec![file.folder(), also.clone()];
    folders.dedup_by_key(|folder| store.whole(folder));
    let mut copies = Vec::new();
    for path in folders.iter().flat_map(|folder| store.workbooks_in(folder)) {
        if known.contains(&store.whole(&path)) {
            continue;
        }
        let has_its_name = path.plain_stem(TURN) == file.plain_stem(TURN);
        // `03-ford-2` is the `03-ford` of another copy of the campaign.
        if !has_its_name && unnumbered(&path) == unnumbered(file) {
            continue;
        }
        match store.battle(&path) {
            Ok(battle) if is_of(meeting, &battle) && (has_its_name || battle.seed() == meeting.seed) => {
                copies.push((path, battle));
            }
            // A mistake in the very file that has the result must not pass for a battle with no losses.
            Err(error) if has_its_name => return Err(error),
            _ => {}
        }
    }

    let furthest = copies.iter().map(|(_, battle)| progress(battle)).max();
    copies.retain(|(_, battle)| Some(progress(battle)) == furthest);
    copies.dedup_by_key(|(_, battle)| battle.setup());
    if copies.len() > 1 {
        let names = listed(copies.iter().map(|(path, _)| path.to_string()), "and");
        let why = format!("{} has been fought more than once, in {names}.", meeting.name);
        return Err(Problem::general(why).or(Fix::Result).into());
    }
    copies.pop().ok_or_else(|| {
        let why = format!("{} was set up in {file}, which is not there now.", meeting.name);
        let fix = "Put it back or, to call the battle off, delete its row on Battles.";
        Problem::general(format!("{why} {fix}")).or(Fix::Result).into()
    })
}

/// How far a copy has got, to compare with others: its turn, and then whether the player has edited it.
pub fn progress(battle: &WorkbookBattle) -> (u16, bool) {
    if battle.was_finished() {
        return (u16::MAX, true);
    }
    let is_edited = battle.chronicle().runs().any(|run| !run.edits.is_empty());
    (battle.turn(), is_edited)
}

fn unnumbered(path: &FileName) -> String {
    path.plain_stem(TURN).trim_end_matches(|c: char| c.is_ascii_digit() || c == '-').to_owned()
}

/// Whether the battle has units of both the meeting's sides, and its seed or its name.
fn is_of(meeting: &Meeting, battle: &WorkbookBattle) -> bool {
    let ids = identify(meeting, battle.chronicle());
    let has_some = |side| meeting.parts.iter().zip(&ids).any(|(part, id)| part.side == side && id.is_some());
    SideId::BOTH.into_iter().all(has_some)
        && (battle.seed() == meeting.seed || name_key(&battle.title) == name_key(&meeting.name))
}
