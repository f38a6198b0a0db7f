//! A campaign's battles, read again from their own workbooks.

use crate::campaign::{Campaign, FoughtBattle, FoughtBy, Meeting};
use crate::engine::battle::{Setup, SideId, UnitId, UnitPlace};
use crate::problem::{Error, Location, Problem};
use crate::report::chances::ChancesByTurn;
use crate::report::illustrations::Illustration;
use crate::report::map::BattleMap;
use crate::report::story::saga::{BattleMemory, Feat, Framing, Honours, Saga};
use crate::report::story::voice::Voice;
use crate::report::{Picture, ReportSubject, WriteUpOptions, slug, story};
use crate::words::name_key;
use crate::workbook::WorkbookBattle;

/// To recall what a battle's units have done, so many of their earlier battles are read again.
const MOST_BATTLES_RECALLED: usize = 8;

pub struct ReopenedBattle {
    /// Its place in the books.
    pub index: usize,
    /// As the books have it, with the names that the workbook now gives its sides.
    pub fought: FoughtBattle,
    workbook: WorkbookBattle,
}

impl ReopenedBattle {
    /// `None` for a battle that never had a workbook, or has not been counted.
    pub fn of(campaign: &Campaign, index: usize) -> Result<Option<Self>, Error> {
        let Some(fought) = campaign.state.battles.get(index) else { return Ok(None) };
        let Some(path) = campaign.file_of(&fought.meeting) else { return Ok(None) };
        let mut workbook = campaign.store.battle(path)?;
        let is_over = fought.fought_by == FoughtBy::OnTheTable || workbook.is_finished();
        if workbook.turn() != fought.turns || !is_over {
            return Err(Error::new("it is no longer the battle that the campaign counted.").in_file(path));
        }
        Ok(Some(Self { index, fought: campaign.under_todays_names(fought, &mut workbook), workbook }))
    }

    pub fn or_warning(campaign: &Campaign, index: usize, warnings: &mut Vec<Problem>) -> Option<Self> {
        Self::of(campaign, index).unwrap_or_else(|why| {
            let name = &campaign.state.battles[index].meeting.name;
            warnings.push(Problem::at(Location::named(name), format!("It has no map and no story of its own. {why}")));
            None
        })
    }

    /// Whether its workbook has a story.
    pub fn is_told_in_full(&self) -> bool {
        self.fought.fought_by != FoughtBy::OnTheTable
    }

    pub fn subject<'s>(&'s self, saga: &'s Saga, framing: Framing, honours: &Honours) -> ReportSubject<'s> {
        subject_of(saga, self.index, &self.fought, &self.workbook, framing, honours)
    }

    /// It weighs no chances, so is quick.
    pub fn memory(&self) -> BattleMemory {
        let subject = ReportSubject::of(&self.workbook);
        story::tell(&subject, &WriteUpOptions::default(), None, &ChancesByTurn::default()).memory
    }

    pub fn note_feats(&self, saga: &Saga, feats: Vec<(UnitId, Feat)>, honours: &mut Honours) {
        honours.note_feats(&saga.battle_names[self.index].in_sentence, &self.fought, &self.workbook.setup(), feats);
    }

    /// The player's, from its own Notes sheet.
    pub fn notes(&self) -> Vec<String> {
        self.workbook.notes.iter().map(|note| note.text.clone()).collect()
    }

    /// The field at the end, or the board as a game on the table left it.
    pub fn last_map(&self, subject: &ReportSubject) -> Option<Picture> {
        if self.is_told_in_full() {
            return Illustration::End.draw(subject, &ChancesByTurn::default());
        }
        let latest = &subject.chronicle.latest;
        let map = BattleMap {
            title: subject.title,
            moment: "The board as it was left",
            setup: &without_the_fallen(&self.fought, latest.setup()),
            rules: &latest.scenario.rules,
            scenery: &subject.scenery,
            events: &[],
            losses: &[],
        };
        Some(map.draw())
    }

    /// An army or a realm writes dispatches of its own battles, and the historian tells the others.
    pub fn writer(&self, saga: &Saga, subject: &ReportSubject, voice: &Voice) -> Result<Option<SideId>, Error> {
        if voice.side.is_none() {
            return subject.writer(voice).map_err(Error::new);
        }
        Ok(side_of_writer(saga, &self.fought, voice).map(|side| side_in(subject, &self.fought, side)))
    }
}

/// The side of the meeting that has the army or the realm whose dispatch is asked for, if either has.
pub fn side_of_writer(saga: &Saga, fought: &FoughtBattle, voice: &Voice) -> Option<SideId> {
    let writers = super::dispatch_writers(saga.campaign);
    let writer = writers[voice.writer(&writers).ok()??];
    let realm = saga.map().and_then(|(theatre, _)| theatre.realms.find(writer));
    let is_writer =
        |army: &String| army == writer || (realm.is_some() && saga.realm_in(&fought.meeting, army) == realm);
    SideId::BOTH.into_iter().find(|side| fought.meeting.armies[*side].iter().any(is_writer))
}

/// A battle with its place in the campaign.
pub fn subject_of<'s>(
    saga: &'s Saga,
    index: usize,
    fought: &FoughtBattle,
    workbook: &'s WorkbookBattle,
    framing: Framing,
    honours: &Honours,
) -> ReportSubject<'s> {
    let meeting = &fought.meeting;
    let mut subject = ReportSubject::of(workbook);
    subject.title = &saga.battle_names[index].title;
    subject.slug = format!("{:02}-{}", index + 1, slug(&meeting.name));

    let mut so_far = saga.so_far(index, fought);
    for side in SideId::BOTH {
        // The story may call an army by its nation, but its record is its own.
        if meeting.parts.iter().any(|part| part.flag == meeting.army(side)) {
            so_far.sides[side] = side_in(&subject, fought, side).into();
        }
    }
    subject.context = Some(so_far.context(framing, honours.of(fought, &workbook.setup())));
    subject
}

/// What the units of a meeting are remembered for, when the battles before it are not being written up. One whose
/// workbook cannot be read is not remembered.
pub fn honours_before(saga: &Saga, index: usize, meeting: &Meeting) -> Honours {
    let battles = &saga.campaign.state.battles[..index];
    let is_here = |unit: u32| meeting.parts.iter().any(|part| part.unit == unit);
    let shared = (0..index).filter(|earlier| battles[*earlier].meeting.parts.iter().any(|part| is_here(part.unit)));
    let recalled: Vec<usize> = shared.rev().take(MOST_BATTLES_RECALLED).collect();

    let mut honours = Honours::default();
    for earlier in recalled.into_iter().rev() {
        if let Ok(Some(battle)) = ReopenedBattle::of(saga.campaign, earlier)
            && battle.is_told_in_full()
        {
            battle.note_feats(saga, battle.memory().feats, &mut honours);
        }
        honours.note_returns(&saga.battle_names[earlier].in_sentence, &battles[earlier]);
    }
    honours
}

/// The battle's side that is this side of the meeting. The player may have put them in another order.
fn side_in(battle: &ReportSubject, fought: &FoughtBattle, side: SideId) -> SideId {
    let is_swapped = battle.chronicle.latest.scenario.sides[side.enemy()].name == fought.meeting.army(side);
    if is_swapped { side.enemy() } else { side }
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
