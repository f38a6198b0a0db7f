//! Who acts in a turn. A system is one file with an enum of phases that has `FIRST` and `play`, and one line below.

mod one_by_one;

use super::game::{GameContext, Step, StepResult, step_from};
use super::{Dice, Event, EventSink, Purpose};
use crate::engine::battle::SideId;

macro_rules! activation_systems {
    ($($system:ident = $($word:literal)|+ => $phase:ty,)+) => {
        crate::words::worded! {
            pub enum Activation { $($system = $($word)|+,)+ }
        }

        #[derive(Clone, Copy, Debug)]
        pub(super) enum ActivationPhase {
            OneByOne(one_by_one::OneByOnePhase),
            $($system($phase),)+
        }

        step_from!(one_by_one::OneByOnePhase => |phase| Step::Activation(ActivationPhase::OneByOne(phase)));
        $(step_from!($phase => |phase| Step::Activation(ActivationPhase::$system(phase)));)+

        impl Activation {
            #[inline]
            pub(super) fn first_phase(self) -> Step {
                match self { $(Self::$system => <$phase>::FIRST.into(),)+ }
            }
        }

        impl ActivationPhase {
            #[inline]
            pub(super) fn play<D: Dice, S: EventSink>(self, table: &mut GameContext<D, S>) -> StepResult<D> {
                match self {
                    Self::OneByOne(phase) => phase.play(table),
                    $(Self::$system(phase) => phase.play(table),)+
                }
            }
        }
    };
}

mod alternate;
mod dice_pool;
mod initiative_value;
mod wings;

activation_systems! {
    Wings = "wings" => wings::WingsPhase,
    InitiativeValue = "initiative-value" | "iv" => initiative_value::InitiativeValuePhase,
    DicePool = "dice-pool" | "activation dice" => dice_pool::DicePoolPhase,
    Alternate = "alternate" | "alternating" | "igougo" => alternate::AlternatePhase,
}

/// Each side rolls a die. Gives the higher side and both faces; a tie goes to `on_tie`, or else is rolled again.
#[inline]
fn roll_off<D: Dice, S: EventSink>(
    table: &mut GameContext<D, S>,
    on_tie: Option<SideId>,
) -> Result<(SideId, [u8; 2]), D::Stop> {
    loop {
        let mut faces = [0; 2];
        for (face, side) in faces.iter_mut().zip(SideId::BOTH) {
            [*face] = table.roll(side, Purpose::Initiative, None)?;
            table.note(Event::Initiative { side }, &[*face]);
        }
        let higher = if faces[0] > faces[1] { SideId::First } else { SideId::Second };
        if let Some(side) = if faces[0] == faces[1] { on_tie } else { Some(higher) } {
            return Ok((side, faces));
        }
    }
}

/// The side that goes first in every turn, which one roll-off decides.
fn starter<D: Dice, S: EventSink>(table: &mut GameContext<D, S>) -> Result<SideId, D::Stop> {
    let side = match table.position.leader {
        Some(side) => side,
        None => roll_off(table, None)?.0,
    };
    table.position.leader = Some(side);
    Ok(side)
}
