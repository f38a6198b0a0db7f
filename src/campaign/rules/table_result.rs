//! The losses of a battle that was fought on the table: marked on the roll, or typed as numbers in its fixture.

use super::aftermath::{PLAYERS_WORD, taking_part, vanished};
use super::course::CampaignRules;
use super::dice::{CampaignRoll, shuffle};
use super::fault::{CampaignFault, FaultCause, FixturePart};
use super::roster::{RosterUnit, UnitStatus};
use super::state::{FoughtBattle, FoughtBy, Meeting, UnitService};
use crate::engine::battle::{Fate, PerSide, SideId};
use crate::words::counted;

impl CampaignRules<'_> {
    /// Enters a battle that has a typed winner and was never set up. On a list of fixtures it is bloodless, unless it
    /// has losses typed.
    pub fn declare(&mut self, meeting: Meeting, winner: Option<SideId>) -> Result<(), CampaignFault> {
        let typed = self.typed_losses(&meeting);
        let has_typed_losses = typed.0.iter().any(Option::is_some);
        let mut fought = FoughtBattle::bloodless(meeting, FoughtBy::Declared, winner, PLAYERS_WORD.to_owned());
        let counts_marks = has_typed_losses || self.state.war.is_some();
        if counts_marks || self.setup.settings.experience {
            self.add_parts(&mut fought, counts_marks);
        }
        if has_typed_losses || !fought.casualties.is_empty() {
            fought.fought_by = FoughtBy::OnTheTable;
            self.add_typed_losses(&mut fought, typed)?;
            self.recover(&mut fought);
        }
        self.enter(fought);
        Ok(())
    }

    /// Notes who took part. With `counts_marks`, those whom the player has marked as lost were lost here.
    fn add_parts(&mut self, fought: &mut FoughtBattle, counts_marks: bool) {
        let is_present = |unit: &RosterUnit| unit.is_ready() || (counts_marks && unit.is_marked);
        for side in SideId::BOTH {
            for unit in self.setup.fielded(self.state, &fought.meeting.armies[side], is_present) {
                let mut part = UnitService::of(unit, side);
                if unit.is_marked {
                    let loss = vanished(unit, side);
                    part.fate = Some(loss.fate);
                    fought.casualties.push(loss);
                }
                fought.meeting.parts.push(part);
            }
        }
        for unit in taking_part(&mut self.state.units, &fought.meeting).into_values() {
            unit.is_marked = false;
        }
        for unit in fought.casualties.iter().filter_map(|casualty| casualty.unit) {
            self.state.claim_departure(unit);
        }
    }

    /// Each side's, as the battle's fixture gives them.
    pub fn typed_losses(&self, meeting: &Meeting) -> PerSide<Option<usize>> {
        self.setup.fixture(&meeting.name).map(|fixture| fixture.losses).unwrap_or_default()
    }

    /// A typed number is the whole of a side's losses. The dice pick those who are not known already.
    pub fn add_typed_losses(
        &mut self,
        fought: &mut FoughtBattle,
        losses: PerSide<Option<usize>>,
    ) -> Result<(), CampaignFault> {
        let Some(fixture) = self.setup.fixture(&fought.meeting.name) else { return Ok(()) };
        let mut dice = CampaignRoll::TableLosses.dice(fought.meeting.seed);
        for side in SideId::BOTH {
            let Some(typed) = losses[side] else { continue };
            let party = fought.meeting.party(side);
            let known = fought.strength(side);
            if typed > known.start as usize && !self.is_trial {
                let cause = format!("{party} had only {} in this battle.", counted(known.start, "unit"));
                let why = format!("{cause} Give that many or fewer, without generals.");
                return Err(fixture.fault(FixturePart::Losses(side), why));
            }
            if typed < known.lost as usize && !self.is_trial {
                let cause = FaultCause::TooFewLosses { party: party.to_string(), lost: known.lost };
                return Err(CampaignFault { subject: fixture.subject(FixturePart::Losses(side)), cause });
            }

            let mut roll = taking_part(&mut self.state.units, &fought.meeting);
            let is_standing = |part: &&mut UnitService| part.side == side && !part.is_general && !part.is_lost();
            let mut standing: Vec<_> = fought.meeting.parts.iter_mut().filter(is_standing).collect();
            shuffle(&mut standing, &mut dice);
            standing.truncate(typed.saturating_sub(known.lost as usize));
            fought.picked[side] = Some(standing.len());
            for part in standing {
                let Some(unit) = roll.get_mut(&part.unit) else { continue };
                unit.status = UnitStatus::Lost;
                part.fate = Some(Fate::Removed);
                fought.fought_by = FoughtBy::OnTheTable;
                fought.casualties.push(vanished(unit, side));
            }
        }
        Ok(())
    }
}
