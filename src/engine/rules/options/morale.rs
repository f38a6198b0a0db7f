//! An army's breakpoint and morale test.

use crate::engine::battle::{Ending, Outcome, SideId};
use crate::engine::rules::combat::modifier_if;
use crate::engine::rules::game::{GameContext, StepResult};
use crate::engine::rules::{Combat, Dice, Event, EventSink, Game, Purpose, Throw};

impl Game<'_> {
    /// How many more strength points the side can lose before it must test morale. Without those, how many units.
    pub fn points_to_breakpoint(&self, side: SideId) -> u32 {
        let mut full = 0;
        let mut lost = 0;
        if self.settings().combat == Combat::StrengthPoints {
            for (_, unit) in self.position.units() {
                if unit.side == side && !unit.is_general() {
                    let gone = if unit.place.is_lost() { unit.health.full } else { unit.health.damage() };
                    full += u32::from(unit.health.full);
                    lost += u32::from(gone);
                }
            }
        } else {
            let army = self.position.army(side);
            full = u32::from(army.total());
            lost = u32::from(army.lost);
        }
        (full * u32::from(self.settings().breakpoint)).div_ceil(100).saturating_sub(lost)
    }

    pub(super) fn must_test_morale(&self, side: SideId) -> bool {
        self.settings().morale && self.can_fight_on(side) && self.points_to_breakpoint(side) == 0
    }
}

pub(super) fn test<D: Dice, S: EventSink>(context: &mut GameContext<D, S>, side: SideId) -> StepResult<D> {
    if !context.must_test_morale(side) {
        return Ok(());
    }

    let modifier = modifier_if(context.objectives_held(side) > 0, 1) + context.turn.effects[side].morale
        - modifier_if(context.has_lost_commander(side), 1);
    let throw = Throw::one(context.settings().morale_on, modifier);
    let [face] = context.roll(side, Purpose::Morale, None)?;
    let passed = throw.succeeds(face);
    context.note(Event::ArmyMorale { side, throw, passed }, &[face]);
    if !passed {
        context.position.outcome = Some(Outcome { winner: Some(side.enemy()), ending: Ending::Broken });
        context.cut_short();
    }
    Ok(())
}
