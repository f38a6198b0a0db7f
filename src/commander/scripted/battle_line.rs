//! What a Francesia wing can expect from the enemy's wings, reckoned against eight of them at once.
//!
//! Sampled odds spend most of their time here, hence the vectors. Hits are in sixths and losses in 36ths of a unit.

use wide::i16x8;

use crate::battle::{Arm, Square};
use crate::rules::combat::viktory;
use crate::rules::settings::Pursuit;
use crate::rules::{Game, Settings, Throw};

/// Larger wings are reckoned as this large, which keeps every figure within 16 bits.
const LARGEST: u16 = 40;
/// A row so far off that nothing reaches it, for the places in a line that no wing fills.
const NOWHERE: i16 = 100;
/// Worse than any attack.
pub const NO_ATTACK: i16 = i16::MIN;

#[inline]
fn sixths(needed: u8, modifier: i8) -> i16 {
    Throw::one(needed, modifier).sixths().into()
}

/// What a wing can do, and what can be done to it.
#[derive(Clone, Copy)]
pub struct Force {
    pub troops: i16,
    bombard: i16,
    skirmish: i16,
    assault_dice: i16,
    cavalry: i16,
    /// The sixths of hits on it that stand.
    frailty: i16,
    general: bool,
}

impl Force {
    #[inline]
    pub fn of(game: &Game, square: Square) -> Self {
        let (settings, wing) = (game.settings(), game.position().wing(square));
        let count = |arm| wing.count(arm).min(LARGEST) as i16;
        let front = game.unit_at(square).map_or(Arm::Infantry, |unit| unit.arm);
        Self {
            troops: wing.troops().min(LARGEST) as i16,
            bombard: count(Arm::Artillery) * sixths(settings.bombard_hit, 0),
            skirmish: count(Arm::LightInfantry) * sixths(settings.skirmish_hit, 0),
            assault_dice: viktory::assault_dice(settings, wing).min(LARGEST) as i16,
            cavalry: count(Arm::Cavalry),
            frailty: 6 - i16::from(viktory::save(settings, front, wing.has_general()).sixths()),
            general: wing.has_general(),
        }
    }

    #[inline]
    pub fn with(self, other: Self) -> Self {
        // The frailer troops take the hits, but a general steadies them all.
        let steadied = |it: Self, by: Self| it.frailty - i16::from(by.general && !it.general);
        Self {
            troops: self.troops + other.troops,
            bombard: self.bombard + other.bombard,
            skirmish: self.skirmish + other.skirmish,
            assault_dice: self.assault_dice + other.assault_dice,
            cavalry: self.cavalry + other.cavalry,
            frailty: steadied(self, other).max(steadied(other, self)).max(0),
            general: self.general || other.general,
        }
    }

    /// The most that it is expected to lose: a little short of all, since dice are never sure.
    #[inline]
    fn stake(self) -> i16 {
        self.troops * 32
    }
}

/// How the ground in a square tells on an attack against it.
#[derive(Clone, Copy)]
pub struct Footing {
    pub square: Square,
    pub cover: bool,
    wading: bool,
    /// The sixths of an assault die that hit troops here, and of a pursuit die by either side.
    exposure: i16,
    pursuit: i16,
}

impl Footing {
    #[inline]
    pub fn of(game: &Game, square: Square) -> Self {
        let (ground, settings) = (game.position().ground(square), game.settings());
        let cover = ground.has_any(settings.defensible);
        Self {
            square,
            cover,
            wading: game.is_wading(square),
            exposure: sixths(settings.assault_hit, i8::from(cover) * settings.cover_modifier),
            pursuit: i16::from(!(cover | ground.has_any(settings.no_pursuit))) * sixths(settings.pursuit_hit, 0),
        }
    }
}

/// The hits with which a force answers an assault.
#[inline]
fn reply(settings: &Settings, force: Force, footing: Footing) -> i16 {
    let pursuit = force.cavalry * footing.pursuit * i16::from(settings.pursuit == Pursuit::Both);
    let hits = force.bombard + force.skirmish + force.assault_dice * sixths(settings.assault_hit, 0) + pursuit;
    hits * i16::from(settings.return_fire)
}

/// Up to eight enemy wings, a lane each.
#[derive(Clone)]
pub struct Line {
    wings: usize,
    column: i16x8,
    row: i16x8,
    stake: i16x8,
    bombard: i16x8,
    skirmish: i16x8,
    assault_dice: i16x8,
    cavalry: i16x8,
    frailty: i16x8,
    exposure: i16x8,
    pursuit: i16x8,
    reply: i16x8,
    /// In 16ths, how much more a loss dealt to it counts than a loss taken.
    keenness: i16x8,
}

/// What a force in some square would find against each wing of a line.
pub struct Reckoning {
    pub distance: i16x8,
    /// The gain from an assault, whether or not the wing is in reach.
    pub assault: i16x8,
    /// The gain from fire alone, or [`NO_ATTACK`].
    pub fire: i16x8,
    /// What the wing would gain by assaulting the force.
    pub threat: i16x8,
    /// What its guns would cost the force, if they are in range.
    pub shelling: i16x8,
}

impl Line {
    pub const WIDTH: usize = 8;
    pub const EMPTY: Self = {
        let none = i16x8::ZERO;
        Self {
            wings: 0,
            column: none,
            row: i16x8::splat(NOWHERE),
            stake: none,
            bombard: none,
            skirmish: none,
            assault_dice: none,
            cavalry: none,
            frailty: none,
            exposure: none,
            pursuit: none,
            reply: none,
            keenness: none,
        }
    };

    /// Adds the troops in a square, if there are any. There must be a lane free.
    #[inline]
    pub fn add(&mut self, game: &Game, square: Square, keenness: i16) {
        let (force, footing, lane) = (Force::of(game, square), Footing::of(game, square), self.wings % Self::WIDTH);
        if force.troops == 0 {
            return;
        }
        let objective = game.position().holder(square).is_some();
        self.wings += 1;
        self.column.as_mut_array()[lane] = square.column.into();
        self.row.as_mut_array()[lane] = square.row.into();
        self.stake.as_mut_array()[lane] = force.stake();
        self.bombard.as_mut_array()[lane] = force.bombard;
        self.skirmish.as_mut_array()[lane] = force.skirmish;
        self.assault_dice.as_mut_array()[lane] = force.assault_dice;
        self.cavalry.as_mut_array()[lane] = force.cavalry;
        self.frailty.as_mut_array()[lane] = force.frailty;
        self.exposure.as_mut_array()[lane] = footing.exposure;
        self.pursuit.as_mut_array()[lane] = footing.pursuit;
        self.reply.as_mut_array()[lane] = reply(game.settings(), force, footing);
        self.keenness.as_mut_array()[lane] = (keenness + 4 * i16::from(objective)).min(24);
    }

    #[inline]
    pub fn lane_of(&self, square: Square) -> Option<usize> {
        let here =
            self.column.simd_eq(i16x8::splat(square.column.into())) & self.row.simd_eq(i16x8::splat(square.row.into()));
        Some(here.to_bitmask().trailing_zeros() as usize).filter(|lane| *lane < Self::WIDTH)
    }

    fn square(&self, lane: usize) -> Option<Square> {
        (lane < self.wings).then(|| Square::new(self.column.as_array()[lane] as u8, self.row.as_array()[lane] as u8))
    }

    #[inline(always)]
    pub fn reckon(&self, game: &Game, force: Force, footing: Footing) -> Reckoning {
        let (settings, all) = (game.settings(), i16x8::splat);
        let across = (self.column - all(footing.square.column.into())).abs();
        let down = (self.row - all(footing.square.row.into())).abs();
        let distance = if settings.diagonals { across.max(down) } else { across + down };
        let within = |range: u8| distance.simd_lt(all(i16::from(range) + 1));
        let (gunshot, musket_shot) = (within(settings.bombard_range), within(settings.skirmish_range));
        let they_lose = |hits: i16x8| (hits * self.frailty).min(self.stake);
        let we_lose = |hits: i16x8| (hits * all(force.frailty)).min(all(force.stake()));
        let gain = |deals: i16x8, takes: i16x8| deals + ((deals * self.keenness) >> 4) - takes;

        let dry = i16::from(!footing.wading);
        let our_fire = (gunshot & all(force.bombard * dry)) + (musket_shot & all(force.skirmish * dry));
        let their_fire = ((gunshot & self.bombard) + (musket_shot & self.skirmish)) * all(settings.return_fire.into());
        let may_fire = our_fire.simd_gt(all(0)) & distance.simd_gt(all((!settings.fire_only).into()));

        let mut exposure = self.exposure;
        if settings.flank_bonus != 0 || footing.wading {
            let flank = |lane| self.square(lane).map_or(0, |target| viktory::flank_bonus(game, footing.square, target));
            let wading = all(i16::from(settings.river_modifier) * (1 - dry));
            exposure = (exposure + wading + i16x8::new(std::array::from_fn(|lane| flank(lane).into())))
                .max(all(0))
                .min(all(6));
        }
        let our_assault = all((force.bombard + force.skirmish) * dry)
            + all(force.assault_dice) * exposure
            + all(force.cavalry) * self.pursuit;
        let their_assault = self.bombard
            + self.skirmish
            + self.assault_dice * all(footing.exposure)
            + self.cavalry * all(footing.pursuit);
        let our_reply = they_lose(all(reply(settings, force, footing)));
        Reckoning {
            distance,
            assault: gain(they_lose(our_assault), we_lose(self.reply)),
            fire: may_fire.select(gain(they_lose(our_fire), we_lose(their_fire)), all(NO_ATTACK)),
            // An enemy is put off by his own losses more than he is drawn by ours.
            threat: we_lose(their_assault) - our_reply - (our_reply >> 2),
            shelling: we_lose(gunshot & self.bombard),
        }
    }
}
