//! Who acts in a turn. A system is one file with a `Phase` that has `FIRST` and `play`, and one line below.

mod one_by_one;

use super::game::{Played, Step, Tabletop, step_from};
use super::{Dice, Event, Purpose, Sink};
use crate::engine::battle::SideId;

macro_rules! activation_systems {
    ($($system:ident = $($word:literal)|+ => $file:ident,)+) => {
        crate::words::worded! {
            pub enum Activation { $($system = $($word)|+,)+ }
        }

        #[derive(Clone, Copy, Debug)]
        pub(super) enum Phase {
            OneByOne(one_by_one::Phase),
            $($system($file::Phase),)+
        }

        step_from!(one_by_one::Phase => |phase| Step::Activation(Phase::OneByOne(phase)));
        $(step_from!($file::Phase => |phase| Step::Activation(Phase::$system(phase)));)+

        impl Activation {
            #[inline]
            pub(super) fn first_phase(self) -> Step {
                match self { $(Self::$system => $file::Phase::FIRST.into(),)+ }
            }
        }

        impl Phase {
            #[inline]
            pub(super) fn play<D: Dice, S: Sink>(self, table: &mut Tabletop<D, S>) -> Played<D> {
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
    Wings = "wings" => wings,
    InitiativeValue = "initiative-value" | "iv" => initiative_value,
    DicePool = "dice-pool" | "activation dice" => dice_pool,
    Alternate = "alternate" | "alternating" | "igougo" => alternate,
}

/// Each side rolls a die. Gives the higher side and both faces; a tie goes to `on_tie`, or else is rolled again.
#[inline]
fn roll_off<D: Dice, S: Sink>(
    table: &mut Tabletop<D, S>,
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
fn starter<D: Dice, S: Sink>(table: &mut Tabletop<D, S>) -> Result<SideId, D::Stop> {
    let side = match table.position.leader {
        Some(side) => side,
        None => roll_off(table, None)?.0,
    };
    table.position.leader = Some(side);
    Ok(side)
}
