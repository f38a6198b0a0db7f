//! Going on with a campaign in its workbooks: the battle that waits, and then each that comes.

use super::conduct::{CampaignPlan, CampaignRules, RemainingPlan};
use super::open::{Campaign, NewFile};
use super::settings::CampaignSetting;
use super::state::{FoughtBy, Meeting};
use super::war::WarKind;
use super::{aftermath, handover};
use crate::engine::battle::SideId;
use crate::engine::commander::Commander;
use crate::file_name::{FileName, TURN};
use crate::problem::{Asked, Error, Location, Problem};
use crate::workbook::WorkbookBattle;

/// A run that has begun. It goes a battle at a time, so that a front end can show progress.
pub struct RunInProgress {
    course: RemainingPlan,
    /// Where the battles' workbooks are to go.
    folder: FileName,
    /// What had been done before it, and the most that it will do: seasons on a map, and otherwise battles.
    before: usize,
    pub size: usize,
}

impl Campaign<'_> {
    /// Takes in a battle that the player has fought. Neither this nor [`Campaign::step`] writes anything: the battles'
    /// workbooks are made for a campaign that will be saved in `folder`.
    pub fn begin(&mut self, plan: &CampaignPlan, folder: &FileName) -> Result<RunInProgress, Error> {
        let mut faults = self.look_ahead();
        if plan.seasons.is_some() && self.state.map().is_none() {
            faults.push(Problem::general("Only a war on a map has seasons. Ask for a number of battles."));
        }
        if !faults.is_empty() {
            return Err(self.error(faults));
        }
        let course = RemainingPlan::new(plan, &self.charter, &self.state);
        let folder = folder.within(&self.state.battles_folder());
        match (self.state.waiting.take(), &plan.result) {
            (Some(meeting), _) => self.collect(meeting, plan, &folder)?,
            (None, Some(_)) => {
                let why = "No battle is waiting for a result. Give the campaign as it was saved when one was set up.";
                return Err(self.error(vec![Problem::at(Asked::Result, why)]));
            }
            (None, None) => {}
        }
        let before = self.done();
        let limit = |own| usize::from(self.charter.settings.count(own));
        let size = match self.charter.settings.war {
            WarKind::Fixtures => self.charter.to_come(&self.state).count().min(course.battles),
            WarKind::Politics => limit(CampaignSetting::BattleLimit).saturating_sub(before).min(course.battles),
            WarKind::Map => {
                limit(CampaignSetting::SeasonLimit).min(course.last_season.unwrap_or(usize::MAX)).saturating_sub(before)
            }
        };
        Ok(RunInProgress { course, folder, before, size })
    }

    /// Settles one more battle or sets it up, and gives how much of the run is done. `None` once it is over.
    pub fn step(&mut self, advance: &mut RunInProgress) -> Result<Option<usize>, Error> {
        let RunInProgress { course, folder, .. } = advance;
        let next = self.conduct().next(course);
        let Some(fixture) = next.map_err(|problems| self.error(problems))? else {
            self.warn_of_leftovers();
            return Ok(None);
        };
        let meeting = self.conduct().meet(&fixture);
        if let Some(mut meeting) = self.carry_out(|conduct| conduct.settle_unfought(meeting))? {
            let (mut battle, name, field) = self.set_up(&fixture, &mut meeting)?;
            if course.battles > 0 {
                battle.fight(battle.staff(), None);
            }
            let name = format!("{:02}-{name}", self.state.battles.len() + 1);
            self.keep(meeting, battle, &field, &folder.join(&name))?;
        }
        course.battles = course.battles.saturating_sub(1);
        self.repack();
        Ok(Some((self.done() - advance.before).min(advance.size)))
    }

    /// A battle's names are allocated among the large buffers that packed its workbook, and keep the system's allocator
    /// from using those again: 0.4 MB a battle under glibc. Copying them together now and then sets the buffers free.
    fn repack(&mut self) {
        const EVERY: usize = 25;
        if let Some(first) = self.state.battles.len().checked_sub(EVERY).filter(|first| first % EVERY == 0) {
            let copies = self.state.battles[first..].to_vec();
            self.state.battles.splice(first.., copies);
        }
    }

    fn done(&self) -> usize {
        self.state.map().map_or(self.state.battles.len(), |map| map.finished())
    }

    pub(super) fn conduct(&mut self) -> CampaignRules<'_> {
        CampaignRules { charter: &self.charter, state: &mut self.state, warnings: &mut self.warnings, is_trial: false }
    }

    fn carry_out<T>(&mut self, deed: impl FnOnce(&mut CampaignRules) -> Result<T, Problem>) -> Result<T, Error> {
        deed(&mut self.conduct()).map_err(|problem| self.error(vec![problem]))
    }

    /// Rows that a war which is over will never come to.
    fn warn_of_leftovers(&mut self) {
        if let Some(row) = self.verdict().and_then(|_| self.charter.to_come(&self.state).next()) {
            let why = format!("The war is over, so {} and any battles below it are not fought.", row.name);
            self.warnings.push(Problem::at(&row.place, why));
        }
    }

    /// Takes in the battle that was set up, if the player has decided it. Otherwise it goes on waiting.
    fn collect(&mut self, mut meeting: Meeting, plan: &CampaignPlan, folder: &FileName) -> Result<(), Error> {
        let typed = self.carry_out(|conduct| conduct.typed_winner(&meeting))?;
        let known: Vec<&FileName> = self.state.meetings().filter_map(|it| it.file.as_ref()).collect();
        let (path, mut battle) = match &plan.result {
            Some(path) => handover::named(self.store, &meeting, path)?,
            None => handover::search(self.store, &meeting, &self.path.folder(), &known)?,
        };
        // One that is not within the campaign's folder would be left behind when that is moved.
        let is_outside =
            |it: &FileName| !self.store.is_within(&self.path.folder(), it) && !self.store.is_within(folder, it);
        let kept = if plan.result.is_some() && is_outside(&path) { folder.join(&path.last()) } else { path.clone() };
        self.warnings.extend(battle.warnings.iter().map(|it| it.told_at(Location::named(&path), "")));
        let own = battle.is_finished().then(|| aftermath::winner(&meeting, battle.chronicle()));
        let losses = self.charter.fixture(&meeting.name).and_then(|it| it.losses.0.iter().flatten().next());
        let (manner, winner) = match (typed, own, losses) {
            (Some(typed), Some(own), _) if battle.was_finished() && typed == own => (FoughtBy::ByHand, own),
            (Some(typed), ..) => (FoughtBy::OnTheTable, typed),
            (None, Some(own), _) => (FoughtBy::ByHand, own),
            (None, None, Some((_, place))) => {
                let why = "This battle has its losses, but no Winner. Give that too, or clear this.";
                return Err(self.error(vec![Problem::at(place, why)]));
            }
            (None, None, None) if plan.finish => {
                for side in SideId::BOTH {
                    let own = Some(battle.commanders[side]).filter(|commander| *commander != Commander::Player);
                    battle.commanders[side] =
                        self.charter.commanders.get(meeting.army(side)).copied().or(own).unwrap_or_default();
                }
                battle.fight(battle.staff(), None);
                let name = kept.labelled(TURN, battle.turn().into());
                return self.keep(meeting, battle, &path, &name);
            }
            (None, None, None) => {
                self.state.waiting = Some(meeting);
                return Ok(());
            }
        };
        if battle.was_finished() && manner == FoughtBy::OnTheTable {
            let why = format!("This has another result for {}. The Winner that was typed overrules it.", meeting.name);
            self.warnings.push(Problem::at(Location::named(&path), why));
        }
        meeting.file = Some(if kept == path { path } else { self.file(self.store.read(&path)?, &path, &kept) });
        self.carry_out(|conduct| conduct.take_in(meeting, battle.chronicle(), (manner, winner)))
    }

    /// Notes a battle's workbook for saving, and gives the name that it will have.
    ///
    /// A file that is there already may belong to another copy of the campaign, so it is never replaced. If it is this
    /// very battle, as after a run that was cut short, it serves again.
    fn file(&mut self, mut bytes: Vec<u8>, source: &FileName, wanted: &FileName) -> FileName {
        let serves = |path: &FileName| !self.store.has(path) || self.store.holds(path, &bytes);
        let path = wanted.and_copies().find(serves).unwrap_or_default();
        if !self.store.has(&path) {
            bytes.shrink_to_fit();
            self.made.push(NewFile { path: path.clone(), bytes, source: source.clone() });
        }
        path
    }

    /// Takes in the battle's result, or else leaves it waiting for the player.
    fn keep(
        &mut self,
        mut meeting: Meeting,
        mut battle: WorkbookBattle,
        source: &FileName,
        wanted: &FileName,
    ) -> Result<(), Error> {
        battle.illustrator = self.illustrator;
        meeting.file = Some(self.file(battle.to_bytes()?, source, wanted));
        if !battle.is_finished() {
            self.state.waiting = Some(meeting);
            return Ok(());
        }
        let winner = aftermath::winner(&meeting, battle.chronicle());
        self.carry_out(|conduct| conduct.take_in(meeting, battle.chronicle(), (FoughtBy::Resolved, winner)))
    }
}
