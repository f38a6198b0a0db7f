//! The colours of counters and realms, where the player has chosen none.

use crate::campaign::rules::setup::CampaignSetup;
use crate::campaign::rules::state::CampaignState;
use crate::engine::battle::{NationColour, Setup, SideId};
use crate::words::{Worded, fold, name_key};
use crate::workbook::board::{Board, Hue};

const PALETTE: [Hue; 9] =
    [Hue::Blue, Hue::Red, Hue::Green, Hue::Grey, Hue::Orange, Hue::Purple, Hue::Brown, Hue::Pink, Hue::Yellow];

/// Gives each side and ally a colour of its own: as on Sides, else as on the field, else the same in every battle.
pub fn paint(setup: &mut Setup, campaign: &CampaignSetup, state: &CampaignState, board: &Board) {
    let nations = first_nations(state);
    let wanted = |name: &str| campaign.colour(name).or_else(|| usual_colour(name, board, &nations));
    let mut used = Vec::new();
    for id in SideId::BOTH {
        let side = &mut setup.sides[id];
        let has_troops = setup.units.iter().any(|unit| unit.nation == side.name);
        side.colour = if has_troops { claim(side.colour.or_else(|| wanted(&side.name)), &mut used) } else { None };

        let mut first_ally = None;
        for ally in setup.allies.iter_mut().filter(|ally| ally.side == id) {
            ally.colour = claim(wanted(&ally.name), &mut used);
            first_ally = first_ally.or(ally.colour);
        }
        // An army whose troops all go by their nation's name takes a darker shade of that nation's colour.
        if side.colour.is_none() {
            side.colour = claim(first_ally.map(darker), &mut used);
        }
    }
}

/// As many as the palette has colours for, in the order of the roll.
fn first_nations(state: &CampaignState) -> Vec<&str> {
    let mut nations: Vec<&str> = Vec::new();
    for unit in &state.units {
        if nations.len() == PALETTE.len() {
            break;
        }
        if !nations.contains(&&*unit.nation) {
            nations.push(&unit.nation);
        }
    }
    nations
}

/// As on the field, else as its name says, else by its place among the `nations`.
fn usual_colour(name: &str, board: &Board, nations: &[&str]) -> Option<NationColour> {
    let is_named = |other: &str| name_key(other) == name_key(name);
    if let Some(drawn) = board.nations.iter().find(|nation| is_named(&nation.name))
        && drawn.colour.is_some()
    {
        return drawn.colour;
    }
    if let Some(hue) = hue_in(name) {
        return Some(hue.rgb());
    }
    let place = nations.iter().position(|nation| is_named(nation))?;
    Some(PALETTE[place].rgb())
}

/// The colour that is wanted if it is free, or else the first that is. It is `used` from then on.
fn claim(wanted: Option<NationColour>, used: &mut Vec<NationColour>) -> Option<NationColour> {
    let colour = match wanted {
        Some(wanted) if !used.contains(&wanted) => wanted,
        _ => {
            // Odd strides scatter the shades, and repeat none.
            let shades = (0..=u8::MAX).map(|step| NationColour([step.wrapping_mul(97), step.wrapping_mul(57), 200]));
            PALETTE.map(Hue::rgb).into_iter().chain(shades).find(|colour| !used.contains(colour))?
        }
    };
    used.push(colour);
    Some(colour)
}

fn darker(NationColour(rgb): NationColour) -> NationColour {
    NationColour(rgb.map(|channel| channel - channel / 5))
}

/// The colour that a name begins with, as Redgrave does.
pub fn hue_in(name: &str) -> Option<Hue> {
    let name = fold(name);
    PALETTE.into_iter().find(|hue| hue.spellings().iter().take(2).any(|it| name.starts_with(it)))
}

/// For a realm that has been given none: one that is not `used`.
pub fn free_colour(realm: &str, used: &[NationColour]) -> NationColour {
    if let Some(hue) = hue_in(realm)
        && !used.contains(&hue.rgb())
    {
        return hue.rgb();
    }
    // Scattered, and neither very dark nor very light.
    let shades = (1..=u8::MAX).map(|step| NationColour([97, 57, 151].map(|by: u8| 40 + step.wrapping_mul(by) % 180)));
    let mut colours = PALETTE.map(Hue::rgb).into_iter().chain(shades);
    colours.find(|colour| !used.contains(colour)).unwrap_or(Hue::Grey.rgb())
}
