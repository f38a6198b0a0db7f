//! The losses of a battle that was fought on the table: marked on Armies, or typed as numbers beside the Winner.

use super::aftermath::{PLAYERS_WORD, taking_part, vanished};
use super::course::CampaignRules;
use super::dice::{CampaignRoll, shuffle};
use super::fault::{CampaignFault, FixturePart};
use super::roster::{RosterUnit, UnitStatus};
use super::state::{FoughtBattle, FoughtBy, Meeting, UnitService};
use crate::engine::battle::{Fate, SideId};
use crate::words::counted;

impl CampaignRules<'_> {
    /// Enters a battle that has a Winner and was never set up. On a list of fixtures it is bloodless, unless it has
    /// losses typed.
    pub fn declare(&mut self, meeting: Meeting, winner: Option<SideId>) -> Result<(), CampaignFault> {
        let typed = self.setup.fixture(&meeting.name).is_some_and(|it| it.side_with_losses().is_some());
        let mut fought = FoughtBattle::bloodless(meeting, FoughtBy::Declared, winner, PLAYERS_WORD.to_owned());
        let counts_marks = typed || self.state.war.is_some();
        if counts_marks || self.setup.settings.experience {
            for side in SideId::BOTH {
                let is_present = |unit: &RosterUnit| unit.is_ready() || counts_marks && unit.is_marked;
                for unit in self.setup.fielded(self.state, &fought.meeting.armies[side], is_present) {
                    let loss = unit.is_marked.then(|| vanished(unit, side));
                    fought
                        .meeting
                        .parts
                        .push(UnitService { fate: loss.as_ref().map(|it| it.fate), ..UnitService::of(unit, side) });
                    fought.casualties.extend(loss);
                }
            }
            taking_part(&mut self.state.units, &fought.meeting).into_values().for_each(|unit| unit.is_marked = false);
        }
        if typed || !fought.casualties.is_empty() {
            fought.manner = FoughtBy::OnTheTable;
            self.add_typed_losses(&mut fought)?;
            self.recover(&mut fought);
        }
        self.enter(fought);
        Ok(())
    }

    /// A typed number is the whole of a side's losses. The dice pick those who are not known already.
    pub fn add_typed_losses(&mut self, fought: &mut FoughtBattle) -> Result<(), CampaignFault> {
        let Some(fixture) = self.setup.fixture(&fought.meeting.name) else { return Ok(()) };
        let mut dice = CampaignRoll::TableLosses.dice(fought.meeting.seed);
        for side in SideId::BOTH {
            let Some(typed) = fixture.losses[side] else { continue };
            let party = fought.meeting.party(side);
            let known = fought.strength(side);
            if typed > known.start as usize && !self.is_trial {
                let cause = format!("{party} had only {} in this battle.", counted(known.start, "unit"));
                return Err(fixture
                    .fault(FixturePart::Losses(side), format!("{cause} Give that many or fewer, without generals.")));
            }
            if typed < known.lost as usize && !self.is_trial {
                let cause = format!("{party} lost {} by the board and by Armies.", counted(known.lost, "unit"));
                return Err(fixture.fault(
                    FixturePart::Losses(side),
                    format!("{cause} Give that many or more, or leave this empty."),
                ));
            }
            let mut roll = taking_part(&mut self.state.units, &fought.meeting);
            let is_standing = |part: &&mut UnitService| part.side == side && !part.is_general && !part.is_lost();
            let mut standing: Vec<_> = fought.meeting.parts.iter_mut().filter(is_standing).collect();
            shuffle(&mut standing, &mut dice);
            for part in standing.into_iter().take(typed.saturating_sub(known.lost as usize)) {
                let Some(unit) = roll.get_mut(&part.unit) else { continue };
                (unit.status, part.fate, fought.manner) = (UnitStatus::Lost, Some(Fate::Removed), FoughtBy::OnTheTable);
                fought.casualties.push(vanished(unit, side));
            }
        }
        Ok(())
    }
}
