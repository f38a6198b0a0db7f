//! An army's breakpoint and morale test.

use crate::engine::battle::{Ending, Outcome, SideId};
use crate::engine::rules::game::{GameContext, StepResult};
use crate::engine::rules::{Combat, Dice, Event, EventSink, Game, Purpose, Throw};

impl Game<'_> {
    /// How many more strength points the side can lose before it must test morale. Without those, how many units.
    pub fn points_to_breakpoint(&self, side: SideId) -> u32 {
        let troops = self.position.units().map(|(_, unit)| unit).filter(|unit| unit.side == side && !unit.is_general());
        let (full, lost) = if self.settings().combat == Combat::StrengthPoints {
            troops.fold((0, 0), |(full, lost), unit| {
                let gone = if unit.place.is_lost() { unit.health.full } else { unit.health.damage() };
                (full + u32::from(unit.health.full), lost + u32::from(gone))
            })
        } else {
            (self.position.army(side).total().into(), self.position.army(side).lost.into())
        };
        (full * u32::from(self.settings().breakpoint)).div_ceil(100).saturating_sub(lost)
    }

    pub(super) fn must_test_morale(&self, side: SideId) -> bool {
        self.settings().morale && self.can_fight_on(side) && self.points_to_breakpoint(side) == 0
    }
}

pub(super) fn test<D: Dice, S: EventSink>(table: &mut GameContext<D, S>, side: SideId) -> StepResult<D> {
    if !table.must_test_morale(side) {
        return Ok(());
    }
    let modifier = i8::from(table.objectives_held(side) > 0) + table.turn.moods[side].morale
        - i8::from(table.has_lost_commander(side));
    let throw = Throw::one(table.settings().morale_on, modifier);
    let [face] = table.roll(side, Purpose::Morale, None)?;
    let passed = throw.succeeds(face);
    table.note(Event::ArmyMorale { side, throw, passed }, &[face]);
    if !passed {
        table.position.outcome = Some(Outcome { winner: Some(side.enemy()), ending: Ending::Broken });
        table.cut_short();
    }
    Ok(())
}
