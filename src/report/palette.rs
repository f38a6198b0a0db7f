//! The colours of the sides on maps and charts. Hue is never the only difference: the second side's marks are hollow.

use super::picture::{INK, PAPER};
use crate::engine::battle::{NationColour, PerSide, Setup, Side, SideId};
use crate::words::Worded;
use crate::workbook::board::Hue;

const BLUE: NationColour = NationColour([0x2F, 0x55, 0x97]);
const RED: NationColour = NationColour([0xC0, 0x39, 0x2B]);
/// Colours with less [`difference`] than this are not told apart at a glance.
const ALIKE: u32 = 100;

/// The colour that is `share` of the way from one to the other.
pub fn blend(NationColour(from): NationColour, NationColour(to): NationColour, share: f32) -> NationColour {
    NationColour([0, 1, 2].map(|i| (f32::from(from[i]) * (1.0 - share) + f32::from(to[i]) * share).round() as u8))
}

/// From 0 for black to 1 for white.
fn lightness(NationColour([red, green, blue]): NationColour) -> f32 {
    (0.299 * f32::from(red) + 0.587 * f32::from(green) + 0.114 * f32::from(blue)) / 255.0
}

fn difference(NationColour(a): NationColour, NationColour(b): NationColour) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b))).sum()
}

/// Plainly lighter or darker.
fn shaded(colour: NationColour) -> NationColour {
    blend(colour, if lightness(colour) > 0.55 { INK } else { PAPER }, 0.5)
}

/// Blue or red, whichever is less like it.
fn unlike(colour: NationColour) -> NationColour {
    if difference(colour, BLUE) >= difference(colour, RED) { BLUE } else { RED }
}

/// The colour that a side was given, or else the one that it is named after.
fn chosen_colour(side: &Side) -> Option<NationColour> {
    side.colour.or_else(|| Hue::from_word(&side.name).map(Hue::rgb))
}

/// How one nation's counters and arrows are painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Livery {
    pub colour: NationColour,
    /// The colour of the middle, for the second side.
    pub core: Option<NationColour>,
}

impl Livery {
    fn new(colour: NationColour, side: SideId) -> Self {
        let core = if lightness(colour) > 0.7 { INK } else { PAPER };
        Self { colour, core: (side == SideId::Second).then_some(core) }
    }

    /// The colour, darkened if need be to show as a line on paper.
    pub fn line(self) -> NationColour {
        blend(self.colour, INK, ((lightness(self.colour) - 0.4) * 1.1).max(0.0))
    }
}

/// The colours that the sides' arrows have on maps.
#[cfg(any(test, feature = "page"))]
pub fn side_colours(setup: &Setup) -> PerSide<NationColour> {
    PerSide::from_fn(|side| Liveries::of(setup).side(side).line())
}

/// The [`Livery`] of every nation in a battle.
pub struct Liveries<'s> {
    setup: &'s Setup,
    sides: PerSide<NationColour>,
}

impl<'s> Liveries<'s> {
    pub fn of(setup: &'s Setup) -> Self {
        let (first, second) = match SideId::BOTH.map(|side| chosen_colour(&setup.sides[side])) {
            [Some(first), Some(second)] => (first, second),
            [Some(first), None] => (first, unlike(first)),
            [None, Some(second)] => (unlike(second), second),
            [None, None] => (BLUE, RED),
        };
        let second = if difference(first, second) < ALIKE { shaded(second) } else { second };
        Self { setup, sides: PerSide([first, second]) }
    }

    pub fn side(&self, side: SideId) -> Livery {
        Livery::new(self.sides[side], side)
    }

    /// The colour that the player gave one counter, unless it would pass for one of the enemy's.
    pub fn own(&self, side: SideId, colour: NationColour) -> Option<Livery> {
        let allies = self.setup.allies.iter().filter(|ally| ally.side != side).filter_map(|ally| ally.colour);
        let mut enemies = allies.chain([self.sides[side.enemy()]]);
        enemies.all(|enemy| difference(colour, enemy) >= ALIKE).then(|| Livery::new(colour, side))
    }

    /// An ally without a colour gets a shade of its side's.
    pub fn nation(&self, side: SideId, nation: &str) -> Livery {
        let Some(ally) = self.setup.allies.iter().find(|ally| ally.name == nation) else { return self.side(side) };
        let colour = ally.colour.unwrap_or_else(|| blend(self.sides[side], PAPER, 0.35));
        Livery::new(colour, side)
    }
}
