//! Francesia combat: bombard, skirmish, casualties, assault, pursuit, casualties, advance.
//!
//! [`Engagement::throw`] and [`save`] hold all the arithmetic. The exact odds and the commanders call them too.

use std::cmp::Reverse;

use super::Openings;
use crate::battle::{Arm, Fate, Marks, Square, Wing};
use crate::rules::game::{Played, Table};
use crate::rules::settings::{Pursuit, Reroll};
use crate::rules::{Choice, Dice, Event, Game, LossPhase, Purpose, Question, Roll, Settings, Sink, Throw, Volley, act};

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
    wing.troops()
        - wing.count(Arm::Artillery) * u16::from(!settings.guns_assault)
        - wing.count(Arm::LightInfantry) * u16::from(!settings.lights_assault)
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

#[inline]
pub fn openings(game: &Game, wing: &Wing, from: Square, target: Square) -> Openings {
    let (settings, distance) = (game.settings(), game.distance(from, target));
    let reaches = wing.count(Arm::Artillery) > 0 && distance <= settings.bombard_range
        || wing.count(Arm::LightInfantry) > 0 && distance <= settings.skirmish_range;
    Openings { assault: distance == 1, fire: reaches && (distance > 1 || settings.fire_only) && !game.is_wading(from) }
}

/// The guns that would shell a wing of the other side that halted in the square.
#[inline]
pub fn covering_guns(game: &Game, gunners: crate::battle::SideId, square: Square) -> Option<Square> {
    let guns = |battery: Square| game.position.wing(battery).count(Arm::Artillery);
    let in_range = |battery: &Square| game.distance(*battery, square) <= game.settings().bombard_range;
    let batteries = game.position.wings(gunners).iter().copied().filter(|battery| guns(*battery) > 0);
    batteries
        .filter(|battery| game.settings().approach_fire && in_range(battery) && !game.is_wading(*battery))
        .min_by_key(|battery| (game.distance(*battery, square), Reverse(guns(*battery))))
}

/// A combat under way. It goes on the agenda only while a side thinks about a re-roll.
#[derive(Clone, Copy, Debug)]
pub(in crate::rules) struct Phase {
    squares: [Square; 2],
    engagement: Engagement,
    /// One bombardment, with no reply and no advance.
    approach: bool,
    /// The volley that is being rolled, counted through [`VOLLEYS`].
    volley: u8,
    /// The hits that each role has scored since the last casualties.
    hits: [u16; 2],
}

/// In the order of the dice. Casualties fall after the fourth and the eighth.
const VOLLEYS: [(Volley, Role); 8] = [
    (Volley::Bombard, Role::Attacker),
    (Volley::Bombard, Role::Defender),
    (Volley::Skirmish, Role::Attacker),
    (Volley::Skirmish, Role::Defender),
    (Volley::Assault, Role::Attacker),
    (Volley::Assault, Role::Defender),
    (Volley::Pursuit, Role::Attacker),
    (Volley::Pursuit, Role::Defender),
];

#[inline]
pub(super) fn attack<D: Dice, S: Sink>(
    table: &mut Table<D, S>,
    from: Square,
    target: Square,
    assault: bool,
) -> Played<D> {
    let engagement = Engagement::new(table, from, target, assault);
    Phase { squares: [from, target], engagement, approach: false, volley: 0, hits: [0; 2] }.fight(table)
}

pub(super) fn approach_fire<D: Dice, S: Sink>(table: &mut Table<D, S>, target: Square) -> Played<D> {
    let wing = table.position.wing(target);
    if !wing.is(Marks::EXPOSED) || wing.troops() == 0 {
        return Ok(());
    }
    table.position.unmark(target, Marks::EXPOSED);
    let side = table.owner(target).enemy();
    let Some(from) = covering_guns(table, side, target) else { return Ok(()) };
    table.note(Event::ApproachFire { side, from, target }, &[]);
    let engagement = Engagement::new(table, from, target, false);
    Phase { squares: [from, target], engagement, approach: true, volley: 0, hits: [0; 2] }.fight(table)
}

impl Phase {
    /// Takes up the combat again after the question of a re-roll.
    pub(super) fn play<D: Dice, S: Sink>(mut self, table: &mut Table<D, S>) -> Played<D> {
        let (volley, role) = VOLLEYS[usize::from(self.volley)];
        let (from, target) = (self.squares[role as usize], self.squares[role.other() as usize]);
        let throw = self.engagement.throw(table.settings(), volley, role, table.position.wing(from));
        if table.answer == Choice::Reroll {
            let side = table.owner(from);
            table.position.reserves[side] -= 1;
            reroll(table, from, throw)?;
            let hits = throw.hits(&table.rolled);
            table.note_rolled(Event::Volley { side, volley, from, target, throw, hits, reroll: true });
        }
        self.hits[role as usize] += throw.hits(&table.rolled);
        self.volley += 1;
        self.fight(table)
    }

    fn fight<D: Dice, S: Sink>(mut self, table: &mut Table<D, S>) -> Played<D> {
        let [attacker, defender] = self.squares;
        // Taken up in the middle of the assault, the firing's casualties have fallen already.
        if self.volley <= 4 {
            let asked = self.roll::<0, D, S>(table)?
                || !self.approach
                    && (self.roll::<1, D, S>(table)? || self.roll::<2, D, S>(table)? || self.roll::<3, D, S>(table)?);
            if asked {
                return Ok(());
            }
            self.casualties(table, LossPhase::Fire)?;
        }
        if self.engagement.assault && self.squares.iter().all(|square| table.position.wing(*square).troops() > 0) {
            let asked = self.roll::<4, D, S>(table)?
                || self.roll::<5, D, S>(table)?
                || self.roll::<6, D, S>(table)?
                || self.roll::<7, D, S>(table)?;
            if asked {
                return Ok(());
            }
            self.casualties(table, LossPhase::Assault)?;
        }
        if !self.approach && self.engagement.distance == 1 && table.position.wing(defender).troops() == 0 {
            table.then(act::Phase::Advance { wing: attacker, to: defender });
        }
        Ok(())
    }

    /// Rolls one of the [`VOLLEYS`], unless it is past. True if its side has been asked about a re-roll.
    #[inline(always)]
    fn roll<const N: u8, D: Dice, S: Sink>(&mut self, table: &mut Table<D, S>) -> Result<bool, D::Stop> {
        let (volley, role) = const { VOLLEYS[N as usize] };
        let (from, target) = (self.squares[role as usize], self.squares[role.other() as usize]);
        let throw = self.engagement.throw(table.settings(), volley, role, table.position.wing(from));
        if throw.dice == 0 || self.volley > N {
            return Ok(false);
        }
        let side = table.owner(from);
        let purpose = match volley {
            Volley::Bombard => Purpose::Bombard,
            Volley::Skirmish => Purpose::Skirmish,
            Volley::Assault => Purpose::Assault,
            Volley::Pursuit => Purpose::Pursuit,
        };
        table.roll_many(Roll { side, purpose, square: Some(from), dice: throw.dice })?;
        let hits = throw.hits(&table.rolled);
        table.note_rolled(Event::Volley { side, volley, from, target, throw, hits, reroll: false });
        if table.position.reserves[side] > 0 && hits < throw.dice && throw.sixths() > 0 {
            table.offer([Choice::Keep, Choice::Reroll]);
            table.ask(side, Question::Reroll { volley, wing: from, target, throw, hits }, Self { volley: N, ..*self });
            return Ok(true);
        }
        self.hits[role as usize] += hits;
        Ok(false)
    }

    #[inline(always)]
    fn casualties<D: Dice, S: Sink>(&mut self, table: &mut Table<D, S>, phase: LossPhase) -> Played<D> {
        let ([attacker, defender], [on_defender, on_attacker]) = (self.squares, std::mem::take(&mut self.hits));
        if on_defender + on_attacker > 0 {
            take_hits(table, defender, on_defender, phase)?;
            take_hits(table, attacker, on_attacker, phase)?;
            table.capture_generals(defender, phase);
            table.capture_generals(attacker, phase);
        }
        Ok(())
    }
}

fn reroll<D: Dice, S: Sink>(table: &mut Table<D, S>, square: Square, throw: Throw) -> Played<D> {
    let (side, rule) = (table.owner(square), table.settings().reroll);
    let mut dice = match rule {
        Reroll::All => throw.dice,
        Reroll::Misses => throw.dice - throw.hits(&table.rolled),
        Reroll::One => 1,
    };
    for face in &mut table.game.rolled {
        if dice > 0 && (rule == Reroll::All || !throw.succeeds(*face)) {
            *face = table.dice.roll(Roll { side, purpose: Purpose::Reroll, square: Some(square), dice })?;
            dice -= 1;
        }
    }
    Ok(())
}

#[inline]
fn take_hits<D: Dice, S: Sink>(table: &mut Table<D, S>, square: Square, hits: u16, phase: LossPhase) -> Played<D> {
    let (side, general) = (table.owner(square), table.position.wing(square).has_general());
    for _ in 0..hits {
        let Some(unit) = table.position.wing(square).front() else { break };
        let throw = save(table.settings(), table.position.unit(unit).arm, general);
        let [face] = table.roll(side, Purpose::Save, square)?;
        let saved = throw.succeeds(face);
        table.note(Event::Save { unit, square, phase, throw, saved }, &[face]);
        if !saved {
            table.position.lose(unit, Fate::Removed);
        }
    }
    Ok(())
}
