//! Francesia combat: bombard, skirmish, casualties, assault, pursuit, casualties, advance.
//!
//! [`Engagement::throw`] and [`save`] hold all the arithmetic. The exact odds and the commanders call them too.

mod fight;

use std::cmp::Reverse;

pub(in crate::engine::rules) use fight::{Phase, approach_fire, attack};

use super::Openings;
use crate::engine::battle::{Arm, SideId, Square, Wing};
use crate::engine::rules::settings::Pursuit;
use crate::engine::rules::{Game, Settings, Throw, Volley};
use crate::words::Worded;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Attacker,
    Defender,
}

impl Role {
    pub fn other(self) -> Self {
        if self == Self::Attacker { Self::Defender } else { Self::Attacker }
    }
}

/// What stays the same all through a combat between two squares.
#[derive(Clone, Copy, Debug)]
pub struct Engagement {
    distance: u8,
    cover: bool,
    pursuit: bool,
    flank: i8,
    wading: [bool; 2],
    /// Whether the attacker goes in after the firing.
    pub assault: bool,
}

impl Engagement {
    #[inline]
    pub fn new(game: &Game, from: Square, target: Square, assault: bool) -> Self {
        let (settings, cover) = (game.settings(), game.is_defensible(target));
        Self {
            distance: game.distance(from, target),
            cover,
            pursuit: !cover && !game.position.ground(target).has_any(settings.no_pursuit),
            flank: flank_bonus(game, from, target),
            wading: [game.is_wading(from), game.is_wading(target)],
            assault,
        }
    }

    /// The dice that this wing rolls in a step, if the step is fought.
    #[inline(always)]
    pub fn throw(&self, settings: &Settings, volley: Volley, role: Role, wing: &Wing) -> Throw {
        let (attacking, wading) = (role == Role::Attacker, self.wading[role as usize]);
        let count_if = |rolls: bool, arm| if rolls { wing.count(arm) } else { 0 };
        let shoots = |range| self.distance <= range && !wading;
        let (dice, needed) = match volley {
            Volley::Bombard => (count_if(shoots(settings.bombard_range), Arm::Artillery), settings.bombard_hit),
            Volley::Skirmish => (count_if(shoots(settings.skirmish_range), Arm::LightInfantry), settings.skirmish_hit),
            Volley::Assault => (assault_dice(settings, wing), settings.assault_hit),
            Volley::Pursuit => {
                let pursues = self.pursuit && (attacking || settings.pursuit == Pursuit::Both);
                (count_if(pursues, Arm::Cavalry), settings.pursuit_hit)
            }
        };
        let close = matches!(volley, Volley::Assault | Volley::Pursuit);
        let modifier = i8::from(attacking && self.cover && (close || settings.cover_against_fire))
            * settings.cover_modifier
            + i8::from(attacking && close) * self.flank
            + i8::from(close && wading) * settings.river_modifier;
        Throw { dice: if attacking || settings.return_fire { dice } else { 0 }, needed, modifier }
    }
}

#[inline]
pub fn assault_dice(settings: &Settings, wing: &Wing) -> u16 {
    if settings.guns_assault && settings.lights_assault {
        return wing.troops();
    }
    let idle = |rolls: bool, arm| if rolls { 0 } else { wing.count(arm) };
    wing.troops() - idle(settings.guns_assault, Arm::Artillery) - idle(settings.lights_assault, Arm::LightInfantry)
}

/// What an attacker gains by coming along the defender's line, or from behind it.
#[inline]
pub fn flank_bonus(game: &Game, from: Square, target: Square) -> i8 {
    let bonus = game.settings().flank_bonus;
    let depth = |square| game.position.grid().depth(square, game.scenario.sides[game.owner(target)].edge);
    if bonus != 0 && depth(from) <= depth(target) { bonus } else { 0 }
}

/// The die that a unit of this arm rolls to shake off a hit.
#[inline]
pub fn save(settings: &Settings, arm: Arm, general: bool) -> Throw {
    let modifier = i8::from(general) * settings.general_save + i8::from(arm == Arm::Militia) * settings.militia_save;
    Throw::one(settings.save_on, modifier)
}

/// The faces of a die that do each thing, worked out once for the commanders.
#[derive(Clone, Copy, Debug)]
pub struct Chances {
    pub bombard: i16,
    pub skirmish: i16,
    /// In the open, and against cover.
    pub assault: [i16; 2],
    pub pursuit: i16,
    /// A failed save, without a general and with one, by arm.
    pub falls: [[i16; 6]; 2],
    pub defender_replies: bool,
    pub defender_pursues: bool,
}

impl Chances {
    pub fn under(settings: &Settings) -> Self {
        let faces = |needed, modifier| i16::from(Throw::one(needed, modifier).sixths());
        let falls = |general| std::array::from_fn(|arm| 6 - i16::from(save(settings, Arm::ALL[arm], general).sixths()));
        Self {
            bombard: faces(settings.bombard_hit, 0),
            skirmish: faces(settings.skirmish_hit, 0),
            assault: [0, settings.cover_modifier].map(|modifier| faces(settings.assault_hit, modifier)),
            pursuit: faces(settings.pursuit_hit, 0),
            falls: [false, true].map(falls),
            defender_replies: settings.return_fire,
            defender_pursues: settings.pursuit == Pursuit::Both,
        }
    }
}

#[inline(always)]
pub fn openings(game: &Game, wing: &Wing, from: Square, target: Square) -> Openings {
    let (settings, distance) = (game.settings(), game.distance(from, target));
    let reaches = wing.count(Arm::Artillery) > 0 && distance <= settings.bombard_range
        || wing.count(Arm::LightInfantry) > 0 && distance <= settings.skirmish_range;
    Openings { assault: distance == 1, fire: reaches && (distance > 1 || settings.fire_only) && !game.is_wading(from) }
}

/// The guns that would shell a wing of the other side that halted in the square.
#[inline]
pub fn covering_guns(game: &Game, gunners: SideId, square: Square) -> Option<Square> {
    let guns = |battery: Square| game.position.wing(battery).count(Arm::Artillery);
    let in_range = |battery: &Square| game.distance(*battery, square) <= game.settings().bombard_range;
    let batteries = game.position.wings(gunners).iter().copied().filter(|battery| guns(*battery) > 0);
    batteries
        .filter(|battery| game.settings().approach_fire && in_range(battery) && !game.is_wading(*battery))
        .min_by_key(|battery| (game.distance(*battery, square), Reverse(guns(*battery))))
}
