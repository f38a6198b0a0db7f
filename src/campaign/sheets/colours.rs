//! The colours of counters and realms, where the player has chosen none.

use crate::campaign::rules::names::name_key;
use crate::campaign::rules::setup::CampaignSetup;
use crate::campaign::rules::state::CampaignState;
use crate::engine::battle::{NationColour, Setup, SideId};
use crate::words::{Worded, fold};
use crate::workbook::board::{Board, Hue};

const PALETTE: [Hue; 9] =
    [Hue::Blue, Hue::Red, Hue::Green, Hue::Grey, Hue::Orange, Hue::Purple, Hue::Brown, Hue::Pink, Hue::Yellow];

/// Gives each side and ally a colour of its own: as on Sides, else as on the field, else the same in every battle.
pub fn paint(setup: &mut Setup, campaign: &CampaignSetup, state: &CampaignState, board: &Board) {
    let mut nations: Vec<&str> = Vec::new();
    for unit in &state.units {
        if nations.len() == PALETTE.len() {
            break;
        } else if !nations.contains(&&*unit.nation) {
            nations.push(&unit.nation);
        }
    }
    let wanted = |name: &str| {
        let is_named = |other: &str| name_key(other) == name_key(name);
        let drawn = || board.nations.iter().find(|nation| is_named(&nation.name))?.colour;
        let in_turn = || nations.iter().position(|nation| is_named(nation)).map(|index| PALETTE[index]);
        campaign.colour(name).or_else(drawn).or_else(|| hue_in(name).or_else(in_turn).map(Hue::rgb))
    };
    let mut used = Vec::new();
    let mut choose = |wanted: Option<NationColour>| {
        let shades = (0..=u8::MAX).map(|step| NationColour([step.wrapping_mul(97), step.wrapping_mul(57), 200]));
        let colour = wanted.into_iter().chain(PALETTE.map(Hue::rgb)).chain(shades).find(|it| !used.contains(it));
        used.extend(colour);
        colour
    };
    for id in SideId::BOTH {
        let side = &mut setup.sides[id];
        let allies = setup.allies.iter_mut().filter(|ally| ally.side == id);
        let has_troops = setup.units.iter().any(|unit| unit.nation == side.name);
        side.colour = if has_troops { choose(side.colour.or_else(|| wanted(&side.name))) } else { None };
        let mut first = None;
        for ally in allies {
            ally.colour = choose(wanted(&ally.name));
            first = first.or(ally.colour);
        }
        // An army whose troops all go by their nation's name takes a darker shade of that nation's colour.
        side.colour =
            side.colour.or_else(|| choose(first.map(|NationColour(rgb)| NationColour(rgb.map(|it| it - it / 5)))));
    }
}

/// The colour that a name begins with, as Redgrave does.
pub fn hue_in(name: &str) -> Option<Hue> {
    let name = fold(name);
    PALETTE.into_iter().find(|hue| hue.spellings().iter().take(2).any(|it| name.starts_with(it)))
}

/// For a realm that has been given none: one that is not `used`.
pub fn free_colour(realm: &str, used: &[NationColour]) -> NationColour {
    let shades = (1..=u8::MAX).map(|step| NationColour([97, 57, 151].map(|by: u8| 40 + step.wrapping_mul(by) % 180)));
    let mut colours = hue_in(realm).into_iter().chain(PALETTE).map(Hue::rgb).chain(shades);
    colours.find(|colour| !used.contains(colour)).unwrap_or(Hue::Grey.rgb())
}
