//! Going on with a campaign in its workbooks: the battle that waits, and then each that comes.

use super::field::BattleToFight;
use super::handover;
use super::{Campaign, NewFile};
use crate::campaign::rules::aftermath;
use crate::campaign::rules::course::{CampaignRules, RemainingPlan, RunLimits};
use crate::campaign::rules::fault::{CampaignFault, CampaignSubject, FixturePart};
use crate::campaign::rules::fixture::Fixture;
use crate::campaign::rules::state::{FoughtBy, Meeting};
use crate::campaign::rules::war::WarKind;
use crate::engine::battle::SideId;
use crate::engine::commander::Commander;
use crate::file_name::{FileName, TURN};
use crate::problem::{Asked, Error, Location, Problem, Problems};
use crate::workbook::WorkbookBattle;

/// How far to go in one run.
#[derive(Clone, Debug, Default)]
pub struct CampaignPlan {
    /// The most battles to settle, not counting one that the player has fought. `None` for all.
    pub battles: Option<usize>,
    /// The most seasons to finish, on a map. One that is under way is the first of them.
    pub seasons: Option<usize>,
    /// Then set the next battle up, for the player to fight.
    pub set_up: bool,
    /// The workbook in which the player fought the battle that waits.
    pub result: Option<FileName>,
    /// Fight the battle that waits after all, from where the player left it.
    pub finish: bool,
    /// In a war of politics, stop where a winner has no Action, so that the player can be asked for one.
    pub ask_action: bool,
}

impl CampaignPlan {
    fn limits(&self) -> RunLimits {
        RunLimits { battles: self.battles, seasons: self.seasons, set_up: self.set_up, ask_action: self.ask_action }
    }
}

/// A run that has begun. It goes a battle at a time, so that a front end can show progress.
pub struct RunInProgress {
    remaining: RemainingPlan,
    /// Where the battles' workbooks are to go.
    folder: FileName,
    /// What had been done before it: seasons on a map, and otherwise battles.
    before: usize,
    /// The most that it will do, in the same measure.
    pub size: usize,
}

/// How much of a battle the program is to fight.
#[derive(Clone, Copy)]
enum HowFar {
    SetUp,
    UntilAPlayerIsNeeded,
    ToTheEnd,
}

impl Campaign<'_> {
    /// Takes in a battle that the player has fought. Neither this nor [`Campaign::step`] writes anything: the battles'
    /// workbooks are made for a campaign that will be saved in `folder`.
    pub fn begin(&mut self, plan: &CampaignPlan, folder: &FileName) -> Result<RunInProgress, Error> {
        let Problems { errors: mut faults, mut warnings } = self.writer().typed_over();
        self.warnings.append(&mut warnings);
        faults.append(&mut self.look_ahead());
        if plan.seasons.is_some() && self.state.map().is_none() {
            faults.push(Problem::general("Only a war on a map has seasons. Ask for a number of battles."));
        }
        if !faults.is_empty() {
            return Err(self.error(faults));
        }

        let folder = folder.within(&self.workbook.origin.battles_folder());
        if plan.result.is_some() {
            self.reinstate_battle();
        }
        match (self.state.waiting.take(), &plan.result) {
            (Some(meeting), _) => self.collect(meeting, plan, &folder)?,
            (None, Some(_)) => {
                let why = "No battle is waiting for a result. Give the campaign as it was saved when one was set up.";
                return Err(self.error(vec![Problem::at(Asked::Result, why)]));
            }
            (None, None) => self.set_up_again(plan, &folder)?,
        }
        let remaining = RemainingPlan::new(&plan.limits(), &self.setup, &self.state);

        let before = self.done();
        let settings = &self.setup.settings;
        let size = match self.state.war_kind() {
            WarKind::Fixtures => self.setup.to_come(&self.state).count().min(remaining.battles),
            WarKind::Politics => usize::from(settings.battle_limit).saturating_sub(before).min(remaining.battles),
            WarKind::Map => {
                let last_season = usize::from(settings.season_limit).min(remaining.last_season.unwrap_or(usize::MAX));
                last_season.saturating_sub(before)
            }
        };
        Ok(RunInProgress { remaining, folder, before, size })
    }

    /// Settles one more battle or sets it up, and gives how much of the run is done. `None` once it is over.
    pub fn step(&mut self, run: &mut RunInProgress) -> Result<Option<usize>, Error> {
        let RunInProgress { remaining, folder, .. } = run;
        let Some(fixture) = self.carry_out(|rules| rules.next(remaining))? else {
            self.warn_of_leftovers(remaining);
            return Ok(None);
        };
        let how_far = if remaining.battles > 0 { HowFar::UntilAPlayerIsNeeded } else { HowFar::SetUp };
        self.settle(&fixture, how_far, folder)?;
        remaining.battles = remaining.battles.saturating_sub(1);
        self.repack();
        Ok(Some((self.done() - run.before).min(run.size)))
    }

    fn settle(&mut self, fixture: &Fixture, how_far: HowFar, folder: &FileName) -> Result<(), Error> {
        let meeting = self.carry_out(|rules| Ok(rules.meet(fixture)))?;
        let Some(mut meeting) = self.carry_out(|rules| rules.settle_unfought(meeting))? else { return Ok(()) };
        let BattleToFight { mut battle, file_name, field } = self.set_up(fixture, &mut meeting)?;
        self.tell_of_doubts(fixture, &battle);
        match how_far {
            HowFar::SetUp => {}
            HowFar::UntilAPlayerIsNeeded => drop(battle.fight(battle.staff(), battle.turns_between_reports())),
            HowFar::ToTheEnd => self.fight_to_the_end(&meeting, &mut battle),
        }
        let name = format!("{:02}-{file_name}", self.state.battles.len() + 1);
        self.keep(meeting, battle, &field, &folder.join(&name))
    }

    /// Tells of the rows of a field's scenario that can never come true with these armies, once for each.
    fn tell_of_doubts(&mut self, fixture: &Fixture, battle: &WorkbookBattle) {
        let place = self.sheets().place_in(fixture, FixturePart::Name);
        for doubt in &battle.chronicle().latest.scenario.doubts {
            let is_it = |warning: &&Problem| warning.message.ends_with(&doubt.message);
            if let Some(guess) = battle.warnings.iter().find(is_it)
                && !self.warnings.iter().any(|told| is_it(&told))
            {
                self.warnings.push(guess.told_at(&place, &format!("{} is fought in spite of ", fixture.name)));
            }
        }
    }

    /// Sets up a battle in place of any that has been withdrawn. After a new result it may be another.
    fn set_up_again(&mut self, plan: &CampaignPlan, folder: &FileName) -> Result<(), Error> {
        let Some(mut fixture) = self.amendments.withdrawn.clone() else { return Ok(()) };
        if self.amendments.recounted.is_some() {
            let limits = RunLimits { set_up: true, ask_action: plan.ask_action, ..RunLimits::default() };
            let mut remaining = RemainingPlan::new(&limits, &self.setup, &self.state);
            let Some(next) = self.carry_out(|rules| rules.next(&mut remaining))? else { return Ok(()) };
            // The player may have chosen the ground for it.
            let is_same_place = next.site.is_some() && next.site == fixture.site;
            fixture =
                if is_same_place { Fixture { field: fixture.field, preset: fixture.preset, ..next } } else { next };
        }
        self.settle(&fixture, if plan.finish { HowFar::ToTheEnd } else { HowFar::SetUp }, folder)
    }

    /// A battle's names are allocated among the large buffers that packed its workbook, and keep the system's allocator
    /// from using those again: 0.4 MB a battle under glibc. Copying them together now and then sets the buffers free.
    fn repack(&mut self) {
        const EVERY: usize = 25;
        let fought = self.state.battles.len();
        if fought == 0 || !fought.is_multiple_of(EVERY) {
            return;
        }

        // All are copied before any is freed, or a copy would take the place of what had just gone.
        let first = fought - EVERY;
        let battles = self.state.battles[first..].to_vec();
        let mut files = Vec::new();
        for battle in &battles {
            if let Some(file) = self.file_of(&battle.meeting) {
                files.push((battle.meeting.name.clone(), file.clone()));
            }
        }
        self.state.battles.splice(first.., battles);
        for (name, file) in files {
            // Inserting alone would keep the old key.
            self.workbook.files.remove(&name);
            self.workbook.files.insert(name, file);
        }
    }

    fn done(&self) -> usize {
        self.state.map().map_or(self.state.battles.len(), |map| map.finished())
    }

    /// Has the rules do something, and gives each of their warnings and any fault its cell.
    pub(super) fn carry_out<T>(
        &mut self,
        deed: impl FnOnce(&mut CampaignRules) -> Result<T, CampaignFault>,
    ) -> Result<T, Error> {
        let mut warnings = Vec::new();
        let mut rules =
            CampaignRules { setup: &self.setup, state: &mut self.state, warnings: &mut warnings, is_trial: false };
        let outcome = deed(&mut rules);
        self.warn_of(warnings);
        outcome.map_err(|fault| self.error(vec![self.sheets().problem(fault)]))
    }

    fn warn_of(&mut self, faults: Vec<CampaignFault>) {
        for fault in faults {
            // A full roll is met after every battle, and is told once.
            let is_told_once = fault.subject == CampaignSubject::Roster;
            let warning = self.sheets().problem(fault);
            let warning = if is_told_once { warning.guessed() } else { warning };
            if !(is_told_once && self.warnings.contains(&warning)) {
                self.warnings.push(warning);
            }
        }
    }

    /// Rows that a war which is over will never come to, or a typed result that was to be taken in and must wait.
    fn warn_of_leftovers(&mut self, plan: &RemainingPlan) {
        let Some(next) = self.remaining().first().map(|name| (*name).to_owned()) else { return };
        let mut to_come = self.setup.to_come(&self.state);
        let (row, why) = if self.result().is_some() {
            (to_come.next(), format!("The war is over, so {next} and any battles below it are not fought."))
        } else {
            let is_untaken = |it: &&Fixture| plan.takes_results && it.winner.is_some();
            let typed = to_come.find(is_untaken).filter(|it| it.name != next);
            (typed, format!("This result is not counted yet, since {next} comes first and has none."))
        };
        if let Some(row) = row {
            let warning = Problem::at(self.sheets().place_in(row, FixturePart::Name), why);
            drop(to_come);
            self.warnings.push(warning);
        }
    }

    /// Takes in the battle that was set up, if the player has decided it. Otherwise it goes on waiting.
    fn collect(&mut self, meeting: Meeting, plan: &CampaignPlan, folder: &FileName) -> Result<(), Error> {
        let typed = self.carry_out(|rules| rules.typed_winner(&meeting))?;
        let (path, mut battle) = self.find_result(&meeting, plan.result.as_ref())?;
        // One that is not within the campaign's folder would be left behind when that is moved.
        let is_copied_in = plan.result.is_some() && self.is_outside(&path, folder);
        let kept = if is_copied_in { folder.join(&path.last()) } else { path.clone() };
        self.warnings.extend(battle.warnings.iter().map(|warning| warning.told_at(Location::named(&path), "")));

        // Each is `None` if it has no result, and `Some(None)` for a draw.
        let own = battle.is_finished().then(|| aftermath::winner(&meeting, battle.chronicle()));
        let (fought_by, winner) = match (typed, own) {
            (Some(typed), Some(own)) if battle.was_finished() && typed == own => (FoughtBy::ByHand, own),
            (Some(typed), _) => (FoughtBy::OnTheTable, typed),
            (None, Some(own)) => (FoughtBy::ByHand, own),
            (None, None) => {
                self.refuse_typed_losses(&meeting)?;
                if !plan.finish {
                    self.state.waiting = Some(meeting);
                    return Ok(());
                }
                self.fight_to_the_end(&meeting, &mut battle);
                let name = kept.labelled(TURN, battle.turn().into());
                return self.keep(meeting, battle, &path, &name);
            }
        };

        if battle.was_finished() && fought_by == FoughtBy::OnTheTable {
            let why = format!("The Winner that was typed for {} overrules the result in this workbook.", meeting.name);
            self.warnings.push(Problem::at(Location::named(&path), why).guessed());
        }
        let file = if kept == path { path } else { self.file(self.store.read(&path)?, &path, &kept) };
        self.workbook.files.insert(meeting.name.clone(), file);
        self.carry_out(|rules| rules.take_in(meeting, battle.chronicle(), fought_by, winner))
    }

    /// The copy of the battle that waits which has got furthest, and so will be counted.
    #[cfg(any(test, feature = "page"))]
    pub fn waiting_file(&self) -> Option<FileName> {
        let meeting = self.state.waiting.as_ref()?;
        let furthest = self.find_result(meeting, None).ok().map(|(path, _)| path);
        furthest.or_else(|| self.file_of(meeting).cloned())
    }

    pub(super) fn find_result(
        &self,
        meeting: &Meeting,
        named: Option<&FileName>,
    ) -> Result<handover::BattleCopy, Error> {
        if let Some(path) = named {
            return handover::named(self.store, meeting, path);
        }
        let known: Vec<&FileName> =
            self.state.battles.iter().filter_map(|other| self.file_of(&other.meeting)).collect();
        let set_up_in = self.file_of(meeting).cloned().unwrap_or_default();
        handover::search(self.store, meeting, &set_up_in, &self.path.folder(), &known)
    }

    fn is_outside(&self, file: &FileName, battles_folder: &FileName) -> bool {
        !self.store.is_within(&self.path.folder(), file) && !self.store.is_within(battles_folder, file)
    }

    /// For a battle that has no result.
    fn refuse_typed_losses(&self, meeting: &Meeting) -> Result<(), Error> {
        if let Some(fixture) = self.setup.fixture(&meeting.name)
            && let Some(side) = fixture.side_with_losses()
        {
            let place = self.sheets().place_in(fixture, FixturePart::Losses(side));
            let why = "This battle has its losses, but no Winner. Give that too, or clear this.";
            return Err(self.error(vec![Problem::at(place, why)]));
        }
        Ok(())
    }

    /// Takes the battle over from the player.
    fn fight_to_the_end(&self, meeting: &Meeting, battle: &mut WorkbookBattle) {
        for side in SideId::BOTH {
            if let Some(appointed) = self.setup.commanders.get(meeting.army(side)) {
                battle.commanders[side] = *appointed;
            } else if battle.commanders[side] == Commander::Player {
                battle.commanders[side] = Commander::default();
            }
        }
        battle.fight(battle.staff(), None);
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
        meeting: Meeting,
        mut battle: WorkbookBattle,
        source: &FileName,
        wanted: &FileName,
    ) -> Result<(), Error> {
        battle.illustrator = self.illustrator;
        let file = self.file(battle.to_bytes()?, source, wanted);
        self.workbook.files.insert(meeting.name.clone(), file);
        if !battle.is_finished() {
            self.state.waiting = Some(meeting);
            return Ok(());
        }
        let winner = aftermath::winner(&meeting, battle.chronicle());
        self.carry_out(|rules| rules.take_in(meeting, battle.chronicle(), FoughtBy::Resolved, winner))
    }
}
