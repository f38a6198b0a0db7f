//! Francesia combat: bombard, skirmish, casualties, assault, pursuit, casualties, advance.
//!
//! [`Engagement`] holds all the arithmetic. The exact odds and the menus ask it too.

mod fight;
mod reroll;

use std::cmp::Reverse;

pub(in crate::engine::rules) use fight::{ViktoryPhase, approach_fire, attack, wound};

use super::Openings;
use crate::engine::battle::{Arm, LandForm, SideId, Square, Unit, Wing};
use crate::engine::rules::settings::Pursuit;
use crate::engine::rules::{Game, Settings, Throw, Volley};
use crate::words::Worded;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CombatRole {
    Attacker,
    Defender,
}

impl CombatRole {
    pub fn other(self) -> Self {
        if self == Self::Attacker { Self::Defender } else { Self::Attacker }
    }
}

/// What stays the same all through a combat between two squares. Pairs go by role.
#[derive(Clone, Copy, Debug)]
pub struct Engagement {
    distance: u8,
    pursuit: bool,
    can_shoot: [bool; 2],
    /// What the ground, the flank and this turn's events add to shots, to close combat and to saves.
    fire: [i8; 2],
    close: [i8; 2],
    save: [i8; 2],
    /// Whether the attacker goes in after the firing.
    pub assault: bool,
}

impl Engagement {
    #[inline]
    pub fn new(game: &Game, from: Square, target: Square, assault: bool) -> Self {
        let settings = game.settings();
        let position = &game.position;
        let here = position.going(from);
        let there = position.going(target);
        let defender = game.owner(target);
        let wading = [here.is(LandForm::SLOW_RIVER), there.is(LandForm::SLOW_RIVER)];
        let river = wading.map(|it| i8::from(it) * settings.river_modifier);
        let led = [from, target].map(|it| position.wing(it).has_general());
        let mut engagement = Self {
            distance: game.distance(from, target),
            pursuit: !there.is(LandForm::STOPS_PURSUIT),
            can_shoot: [!wading[0] && game.sees(None, from, target), !wading[1] && game.sees(None, target, from)],
            fire: [there.fire, here.return_fire],
            close: [there.attack + game.flank_bonus(from, target, defender) + river[0], river[1]],
            save: [
                here.save + i8::from(led[0]) * settings.general_save,
                there.save + i8::from(led[1]) * settings.general_save,
            ],
            assault,
        };
        if settings.events {
            engagement.close[0] -= i8::from(game.turn.puppet && game.turn.acting.square == from);
            for (role, mood) in [defender.enemy(), defender].map(|side| game.turn.moods[side]).into_iter().enumerate() {
                engagement.fire[role] += mood.fire;
                engagement.close[role] += mood.close_combat;
                engagement.save[role] -= i8::from(led[role] && mood.indisposed) * settings.general_save;
            }
        }
        engagement
    }

    /// The dice of a step, if it is fought, for plain troops of whom `rolling` counts those of an arm, or with `None`
    /// those that take part in an assault.
    #[inline(always)]
    fn dice(
        &self,
        settings: &Settings,
        volley: Volley,
        role: CombatRole,
        rolling: impl Fn(Option<Arm>) -> u16,
    ) -> Throw {
        let attacking = role == CombatRole::Attacker;
        let role = role as usize;
        let count_if = |rolls: bool, arm| if rolls { rolling(Some(arm)) } else { 0 };
        let shoots = |range| self.distance <= range && self.can_shoot[role];
        let (dice, needed) = match volley {
            Volley::Bombard => (count_if(shoots(settings.bombard_range), Arm::Artillery), settings.bombard_hit),
            Volley::Skirmish => (count_if(shoots(settings.skirmish_range), Arm::LightInfantry), settings.skirmish_hit),
            Volley::Assault => (rolling(None), settings.assault_hit),
            Volley::Pursuit => {
                let pursues = self.pursuit && (attacking || settings.pursuit == Pursuit::Both);
                (count_if(pursues, Arm::Cavalry), settings.pursuit_hit)
            }
        };
        let modifier = if volley.is_close() { self.close[role] } else { self.fire[role] };
        Throw { dice: if attacking || settings.return_fire { dice } else { 0 }, needed, modifier }
    }

    /// The dice that a wing rolls in a step, before anything that its units add of their own.
    #[inline(always)]
    fn throw(&self, settings: &Settings, volley: Volley, role: CombatRole, wing: &Wing) -> Throw {
        self.dice(settings, volley, role, |arm| arm.map_or_else(|| assault_dice(settings, wing), |arm| wing.count(arm)))
    }

    /// The die that one unit rolls in a step, if it rolls.
    #[inline]
    pub fn die(&self, game: &Game, volley: Volley, role: CombatRole, unit: &Unit) -> Option<Throw> {
        let rolls = |arm: Option<Arm>| arm.map_or_else(|| assaults(game.settings(), unit.arm), |arm| arm == unit.arm);
        let throw = Some(self.dice(game.settings(), volley, role, |arm| rolls(arm).into())).filter(|it| it.dice > 0)?;
        let prowess = game.scenario.rules.prowess(unit);
        let own = if volley.is_close() { prowess.assault } else { prowess.shooting };
        Some(Throw { modifier: throw.modifier + own + game.inspiration(unit), ..throw })
    }

    /// Lists the dice that the wing in the square rolls in a step by their modifier, best first, each with no hits.
    pub fn handfuls(
        &self,
        game: &Game,
        (volley, role): (Volley, CombatRole),
        square: Square,
        list: &mut Vec<(Throw, u16)>,
    ) {
        list.clear();
        for die in game.position.troops_in(square).filter_map(|unit| self.die(game, volley, role, unit)) {
            let place = list.partition_point(|(better, _)| better.modifier > die.modifier);
            match list.get_mut(place) {
                Some((alike, _)) if alike.modifier == die.modifier => alike.dice += 1,
                _ => list.insert(place, (die, 0)),
            }
        }
    }

    /// The die that a plain unit of this arm rolls to shake off a hit.
    #[inline(always)]
    fn plain_save(&self, settings: &Settings, role: CombatRole, arm: Arm) -> Throw {
        save(settings, arm, self.save[role as usize])
    }

    #[inline]
    pub fn save(&self, game: &Game, role: CombatRole, unit: &Unit) -> Throw {
        save(game.settings(), unit.arm, self.save[role as usize] + game.scenario.rules.prowess(unit).save)
    }
}

#[inline]
pub fn assaults(settings: &Settings, arm: Arm) -> bool {
    (settings.guns_assault || arm != Arm::Artillery) && (settings.lights_assault || arm != Arm::LightInfantry)
}

#[inline]
pub fn assault_dice(settings: &Settings, wing: &Wing) -> u16 {
    if settings.guns_assault && settings.lights_assault {
        return wing.troops();
    }
    let idle = |arm| if assaults(settings, arm) { 0 } else { wing.count(arm) };
    wing.troops() - idle(Arm::Artillery) - idle(Arm::LightInfantry)
}

#[inline(always)]
fn save(settings: &Settings, arm: Arm, modifier: i8) -> Throw {
    Throw::one(settings.save_on, modifier + i8::from(arm == Arm::Militia) * settings.militia_save)
}

/// The faces of a die that do each thing, worked out once for the commanders.
#[derive(Clone, Copy, Debug)]
pub struct DieFaces {
    pub bombard: i16,
    pub skirmish: i16,
    /// In the open.
    pub assault: i16,
    pub pursuit: i16,
    /// A failed save, without a general and with one, by arm.
    pub falls: [[i16; 6]; 2],
    pub defender_replies: bool,
    pub defender_pursues: bool,
}

impl DieFaces {
    pub fn under(settings: &Settings) -> Self {
        let faces = |needed| i16::from(Throw::one(needed, 0).sixths());
        let falls = |bonus| std::array::from_fn(|arm| 6 - i16::from(save(settings, Arm::ALL[arm], bonus).sixths()));
        Self {
            bombard: faces(settings.bombard_hit),
            skirmish: faces(settings.skirmish_hit),
            assault: faces(settings.assault_hit),
            pursuit: faces(settings.pursuit_hit),
            falls: [0, settings.general_save].map(falls),
            defender_replies: settings.return_fire,
            defender_pursues: settings.pursuit == Pursuit::Both,
        }
    }
}

#[inline(always)]
pub fn openings(game: &Game, wing: &Wing, from: Square, target: Square) -> Openings {
    let settings = game.settings();
    let distance = game.distance(from, target);
    let reaches = wing.count(Arm::Artillery) > 0 && distance <= settings.bombard_range
        || wing.count(Arm::LightInfantry) > 0 && distance <= settings.skirmish_range;
    let is_able = || !game.is_wading(from) && game.sees(wing.front(), from, target);
    Openings { assault: distance == 1, fire: reaches && (distance > 1 || settings.fire_only) && is_able() }
}

/// The guns that would shell a wing of the other side that halted in the square.
#[inline]
pub fn covering_guns(game: &Game, gunners: SideId, square: Square) -> Option<Square> {
    let guns = |battery: Square| game.position.wing(battery).count(Arm::Artillery);
    let in_range = |battery: &Square| game.distance(*battery, square) <= game.settings().bombard_range;
    let batteries = game.position.wings(gunners).iter().copied().filter(|battery| guns(*battery) > 0);
    batteries
        .filter(|battery| game.settings().approach_fire && in_range(battery) && !game.is_wading(*battery))
        .filter(|battery| game.sees(None, *battery, square))
        .min_by_key(|battery| (game.distance(*battery, square), Reverse(guns(*battery))))
}
