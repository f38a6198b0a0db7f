//! Acting on what the player has changed in the books' own battles: the last result, or the battle that waits.

use super::{Campaign, handover};
use crate::campaign::rules::fault::FixturePart;
use crate::campaign::rules::fixture::{Fixture, FixtureArmy};
use crate::campaign::rules::recount::Correction;
use crate::campaign::rules::state::{ATTACKER, Meeting};
use crate::campaign::sheets::read::BattleEdits;
use crate::campaign::sheets::written::put_back;
use crate::engine::battle::PerSide;
use crate::file_name::FileName;
use crate::problem::{Error, Location, Problem};
use crate::words::Worded;
use crate::workbook::sheets::WorkbookSetting;

/// What has been done to the books since the last run, which is reason enough to save them.
#[derive(Default)]
pub struct Amendments {
    /// The place in the books of the battle that has been counted afresh.
    pub recounted: Option<usize>,
    /// The battle that waited, with its terms as they now are. The run sets it up again, if it is still to come.
    pub withdrawn: Option<Fixture>,
    /// That battle and its workbook, if only its armies' units have changed. It stands if the player has fought it
    /// somewhere that was not looked in.
    may_stand: Option<(Meeting, FileName)>,
    has_others: bool,
}

impl Amendments {
    pub fn are_any(&self) -> bool {
        self.recounted.is_some() || self.withdrawn.is_some() || self.has_others
    }
}

impl Campaign<'_> {
    pub(super) fn take_in_edits(&mut self, edits: BattleEdits) -> Result<(), Error> {
        self.amendments.has_others = edits.is_called_off || self.workbook.has_renames();
        if let Some(waiting) = &self.state.waiting
            && self.is_outdated(waiting, &edits).map_err(|problem| self.error(vec![problem]))?
        {
            self.amendments.withdrawn = self.setup.fixture(&waiting.name).cloned();
            let file = self.workbook.files.remove(&waiting.name);
            let waiting = self.state.waiting.take();
            if edits.correction.is_none() && edits.new_terms.is_none() {
                self.amendments.may_stand = waiting.zip(file);
            }
        }
        match edits.correction {
            Some((correction, _)) => self.recount(correction),
            None => Ok(()),
        }
    }

    /// For when the player says which workbook has its result.
    pub(super) fn reinstate_battle(&mut self) {
        if let Some((meeting, file)) = self.amendments.may_stand.take() {
            self.amendments.withdrawn = None;
            self.workbook.files.insert(meeting.name.clone(), file);
            self.state.waiting = Some(meeting);
        }
    }

    /// Whether the battle that waits must be set up afresh. The error is for one that must, and that the player has begun.
    fn is_outdated(&self, waiting: &Meeting, edits: &BattleEdits) -> Result<bool, Problem> {
        let name = &waiting.name;
        let has_result = self.setup.fixture(name).is_some_and(|fixture| fixture.winner.is_some());
        let call_off = format!("To give {name} up, delete its row on Battles");
        if let Some((_, cell)) = &edits.correction {
            if has_result || self.is_begun(waiting) {
                let cause = format!("{name} has been begun since, and rests on this result.");
                return Err(Problem::at(cell, format!("{cause} Put the result back as it was. {call_off}.")));
            }
            return Ok(true);
        }
        if let Some((cell, was)) = edits.new_terms.clone().or_else(|| self.preset_retyped(waiting)) {
            if self.is_begun(waiting) {
                let was = put_back(&was);
                let cause = format!("You have begun {name} as it was set up, so this cannot change.");
                return Err(Problem::at(cell, format!("{cause} {was}. {call_off}, and run the campaign once.")));
            }
            return Ok(true);
        }
        // A change to the roll that comes too late for this battle counts from the next.
        let has_other_units = self.sheets().armies.changes.iter().any(|(army, _)| waiting.has_army(army));
        Ok(has_other_units && !has_result && !self.is_begun(waiting))
    }

    /// Where the books do not have the Preset that a battle was set up under, its workbook does.
    fn preset_retyped(&self, waiting: &Meeting) -> Option<(Location, String)> {
        let is_overruled = self.workbook.terms.flagged.iter().any(|(name, _)| name == WorkbookSetting::Preset.word());
        if !self.workbook.is_in_old_format() || is_overruled {
            return None;
        }
        let fixture = self.setup.fixture(&waiting.name)?;
        let typed = fixture.preset?;
        let own = self.store.battle(self.file_of(waiting)?).ok()?.preset;
        (own != typed).then(|| (self.sheets().place_in(fixture, FixturePart::Preset), own.to_string()))
    }

    /// Whether the player has fought any of it, or moved anything on its board.
    fn is_begun(&self, waiting: &Meeting) -> bool {
        match self.find_result(waiting, None) {
            Ok((_, mut battle)) => handover::progress(&battle) != (0, false) || battle.begun().is_some(),
            // It is in two copies, or has a mistake in it, unless it is simply not there.
            Err(_) => self.file_of(waiting).is_some_and(|file| self.store.is_file(file)),
        }
    }

    fn recount(&mut self, correction: Correction) -> Result<(), Error> {
        self.withdraw_what_followed();
        let units_before = self.state.units.clone();
        self.carry_out(|rules| rules.recount(correction))?;
        self.workbook.sheets.armies.release_rows(&units_before, &self.state.units);
        self.amendments.recounted = self.state.battles.len().checked_sub(1);
        Ok(())
    }

    /// What the war decided on the strength of the last result: who is to attack next, or a new season's orders.
    fn withdraw_what_followed(&mut self) {
        if let Some(Fixture { name, site, .. }) = &self.amendments.withdrawn {
            if site.is_some() {
                self.workbook.withdraw_fixture(name, &mut self.setup);
            } else if let Some(politics) = self.state.politics()
                && let Some(fixture) = self.setup.fixtures.iter_mut().find(|fixture| fixture.name == *name)
                && fixture.parties[ATTACKER] == [FixtureArmy::Army(politics.sides[politics.attacker()].clone())]
            {
                fixture.parties = PerSide::default();
            }
        }

        let Some(site) = self.state.battles.last().and_then(|fought| fought.meeting.site.clone()) else { return };
        if let (Some(theatre), Some(map)) = (&mut self.setup.theatre, self.state.map_mut())
            && map.seasons.len() > site.season.into()
            && let Some(season) = map.seasons.pop()
        {
            self.workbook.withdraw_orders(&season, theatre);
        }
    }
}
