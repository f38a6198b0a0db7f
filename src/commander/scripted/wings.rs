//! Planning under Francesia combat: concentrate, use guns and cover, and fall on the weakest wing in reach.

use super::route::{self, Routes};
use super::{Planner, Temper, UNIT};
use crate::battle::{Arm, Marks, SideId, Square, Wing};
use crate::rules::combat::viktory;
use crate::rules::settings::Pursuit;
use crate::rules::{Choice, Game, Throw};

/// A hit in sixths times a failed save in sixths is a loss in 36ths, and this brings that to the common scale.
const PER_36TH: i32 = UNIT / 36;
/// For each pair of units that a joining brings together: a big wing kills faster and so loses less.
const CONCENTRATION: i32 = UNIT / 60;

/// What a wing can do, in hits to be expected, counted in sixths.
#[derive(Clone, Copy, Default)]
struct Force {
    troops: i32,
    bombard: i32,
    skirmish: i32,
    assault_dice: i32,
    cavalry: i32,
    /// The sixths of hits on it that stand.
    frailty: i32,
    general: bool,
}

impl Force {
    #[inline]
    fn of(game: &Game, square: Square) -> Self {
        let (settings, wing) = (game.settings(), game.position().wing(square));
        let count = |arm| i32::from(wing.count(arm));
        let sixths = |needed| i32::from(Throw::one(needed, 0).sixths());
        let front = game.unit_at(square).map_or(Arm::Infantry, |unit| unit.arm);
        Self {
            troops: wing.troops().into(),
            bombard: count(Arm::Artillery) * sixths(settings.bombard_hit),
            skirmish: count(Arm::LightInfantry) * sixths(settings.skirmish_hit),
            assault_dice: viktory::assault_dice(settings, wing).into(),
            cavalry: count(Arm::Cavalry),
            frailty: 6 - i32::from(viktory::save(settings, front, wing.has_general()).sixths()),
            general: wing.has_general(),
        }
    }

    #[inline]
    fn with(self, other: Self) -> Self {
        // The frailer troops take the hits, but a general steadies them all.
        let steadied = |it: Self, by: Self| it.frailty - i32::from(by.general && !it.general);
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

    /// What so many sixths of a hit cost it.
    #[inline]
    fn suffers(self, hits: i32) -> i32 {
        (hits * self.frailty).min(self.troops * 32) * PER_36TH
    }
}

/// A force with the ground that it stands on.
#[derive(Clone, Copy, Default)]
struct Post {
    force: Force,
    square: Square,
    /// The sixths of an assault die that hit it, and of a pursuit die by either side.
    exposure: i32,
    pursuit: i32,
}

/// Enough for any usual battle without allocating. The rest of a larger army goes in a list.
const AT_HAND: usize = 4;

pub struct WingPlanner<'g> {
    game: &'g Game<'g>,
    side: SideId,
    urge: i32,
    routes: Option<Routes>,
    near: ([Post; AT_HAND], usize),
    many: Vec<Post>,
    /// The sixths of an assault die that hit in the open, in cover, and of a pursuit die.
    sixths: [i32; 3],
}

/// What a force finds in a square.
#[derive(Clone, Copy)]
struct Outlook {
    /// The gain from its best attack, if it has any.
    attack: Option<i32>,
    /// What the guns that cover the square would cost it.
    shelling: i32,
    standing: i32,
}

impl Outlook {
    #[inline]
    fn after_move(self) -> i32 {
        self.attack.map_or(-self.shelling, |gain| gain.max(-self.shelling))
    }
}

impl<'g> WingPlanner<'g> {
    #[inline]
    pub fn new(game: &'g Game<'g>, side: SideId, temper: Temper) -> Self {
        let settings = game.settings();
        let throws =
            [(settings.assault_hit, 0), (settings.assault_hit, settings.cover_modifier), (settings.pursuit_hit, 0)];
        let mut planner = Self {
            game,
            side,
            urge: temper.urge(game, side),
            routes: Routes::are_needed(game).then(|| Routes::new(game, side)),
            near: Default::default(),
            many: Vec::new(),
            sixths: throws.map(|(needed, modifier)| Throw::one(needed, modifier).sixths().into()),
        };
        let enemies = game.position().troop_squares(side.enemy());
        if game.position().wings(side.enemy()).len() > AT_HAND {
            planner.many = enemies.map(|square| planner.post(Force::of(game, square), square)).collect();
        } else {
            for square in enemies {
                planner.near.0[planner.near.1] = planner.post(Force::of(game, square), square);
                planner.near.1 += 1;
            }
        }
        planner
    }

    #[inline]
    fn enemies(&self) -> &[Post] {
        if self.many.is_empty() { &self.near.0[..self.near.1] } else { &self.many }
    }

    #[inline]
    fn post(&self, force: Force, square: Square) -> Post {
        let (ground, settings) = (self.game.position().ground(square), self.game.settings());
        let cover = ground.has_any(settings.defensible);
        let pursuit = if cover || ground.has_any(settings.no_pursuit) { 0 } else { self.sixths[2] };
        Post { force, square, exposure: self.sixths[usize::from(cover)], pursuit }
    }

    /// The losses that fire would deal the defender, and then the attacker.
    #[inline]
    fn firefight(&self, attacker: Force, defender: Force, distance: u8) -> (i32, i32) {
        let (deals, takes) = (self.fire(attacker, distance), self.fire(defender, distance));
        (defender.suffers(deals), attacker.suffers(takes * i32::from(self.game.settings().return_fire)))
    }

    #[inline]
    fn fire(&self, force: Force, distance: u8) -> i32 {
        let settings = self.game.settings();
        force.bombard * i32::from(distance <= settings.bombard_range)
            + force.skirmish * i32::from(distance <= settings.skirmish_range)
    }

    /// The same for an assault. `edge` is added to the attacker's dice.
    #[inline]
    fn assault(&self, attacker: Force, post: &Post, edge: i32) -> (i32, i32) {
        let (settings, defender) = (self.game.settings(), post.force);
        let deals = attacker.bombard
            + attacker.skirmish
            + attacker.assault_dice * (post.exposure + edge).clamp(0, 6)
            + attacker.cavalry * post.pursuit;
        let takes = defender.bombard
            + defender.skirmish
            + defender.assault_dice * self.sixths[0]
            + defender.cavalry * post.pursuit * i32::from(settings.pursuit == Pursuit::Both);
        (defender.suffers(deals), attacker.suffers(takes * i32::from(settings.return_fire)))
    }

    #[inline]
    fn worth(&self, (deals, takes): (i32, i32)) -> i32 {
        deals + deals * self.urge / 16 - takes
    }

    #[inline]
    fn assault_worth(&self, force: Force, from: Square, enemy: &Post) -> i32 {
        let edge = viktory::flank_bonus(self.game, from, enemy.square)
            + i8::from(self.game.is_wading(from)) * self.game.settings().river_modifier;
        let (deals, takes) = self.assault(force, enemy, edge.into());
        let objective = self.game.position().holder(enemy.square).is_some();
        self.worth((if objective { deals + deals / 4 } else { deals }, takes))
    }

    #[inline]
    fn outlook(&self, force: Force, square: Square) -> Outlook {
        let (game, settings) = (self.game, self.game.settings());
        let (ours, dry) = (self.post(force, square), !game.is_wading(square));
        let (mut attack, mut guns, mut threat, mut nearest) = (i32::MIN, (u8::MAX, 0), 0, u8::MAX);
        for enemy in self.enemies() {
            let distance = game.distance(square, enemy.square);
            nearest = nearest.min(distance);
            if distance == 1 {
                attack = attack.max(self.assault_worth(force, square, enemy));
            }
            if dry && self.fire(force, distance) > 0 && (distance > 1 || settings.fire_only) {
                attack = attack.max(self.worth(self.firefight(force, enemy.force, distance)));
            }
            if enemy.force.bombard > 0 && distance <= settings.bombard_range {
                guns = guns.min((distance, -enemy.force.bombard));
            }
            if distance <= settings.wing_move + 1 {
                let (deals, takes) = self.assault(enemy.force, &ours, 0);
                threat = threat.max(deals - takes * 3 / 4);
            }
        }
        let steps = match &self.routes {
            Some(routes) => routes.steps(square),
            None => route::straight(game, self.side, square, if nearest == u8::MAX { 0 } else { nearest }),
        };
        let cover = i32::from(ours.exposure < self.sixths[0]) * UNIT / 12;
        Outlook {
            attack: (attack > i32::MIN).then_some(attack),
            shelling: force.suffers(-guns.1) * i32::from(settings.approach_fire),
            standing: cover + route::prize(game, self.side, square) - threat / 2 - steps * self.urge * UNIT / 36,
        }
    }

    /// What a wing gains by going to the square, given how it stands now.
    #[inline]
    fn march(&self, force: Force, here: i32, to: Square) -> i32 {
        // A little is asked of every move, so that wings do not shuffle about.
        let (there, effort) = (self.game.position().wing(to), UNIT / 24);
        if there.has_troops_of(self.side) {
            return self.join(force, here, to, there) - effort;
        }
        let outlook = self.outlook(force, to);
        let generals = i32::from(there.has_general()) * UNIT / 4;
        outlook.after_move() + outlook.standing + generals - here - effort
    }

    fn join(&self, force: Force, here: i32, to: Square, there: &Wing) -> i32 {
        let host = Force::of(self.game, to);
        let (before, after) = (self.outlook(host, to), self.outlook(host.with(force), to));
        let attack = if self.game.waiting_to_fight().iter().any(|slot| slot.square == to && slot.may_attack) {
            after.after_move()
                - if there.is(Marks::EXPOSED) { before.after_move() } else { before.attack.unwrap_or(0).max(0) }
        } else {
            -after.shelling
        };
        // The joiner stands as well as the joined wing does, and the host gains what the joining saves it.
        attack + 2 * after.standing - before.standing - here - route::prize(self.game, self.side, to)
            + CONCENTRATION * force.troops * host.troops
    }

    /// A general alone makes for the nearest troops that have none.
    fn ride(&self, from: Square, to: Square) -> i32 {
        let (game, position) = (self.game, self.game.position());
        let gap = |square| {
            let wings = position.troop_squares(self.side);
            wings.map(|wing| game.distance(square, wing) + u8::from(position.wing(wing).has_general())).min()
        };
        (i32::from(gap(from).unwrap_or(0)) - i32::from(gap(to).unwrap_or(0))) * UNIT / 4 - 1
    }

    fn search(&self, wing: Square, river: Square) -> i32 {
        let useful = self.routes.as_ref().is_some_and(|routes| routes.crosses(wing, river));
        if useful { self.urge * UNIT / 36 } else { -1 }
    }
}

impl Planner for WingPlanner<'_> {
    #[inline]
    fn weigh_move(&self, wing: Square, choice: Choice) -> i32 {
        let force = Force::of(self.game, wing);
        match choice {
            Choice::Move(to) if force.troops == 0 => self.ride(wing, to),
            _ if force.troops == 0 => 0,
            Choice::Move(to) => self.march(force, self.outlook(force, wing).standing, to),
            Choice::Search(river) => self.search(wing, river),
            _ => self.outlook(force, wing).attack.unwrap_or(0).max(0),
        }
    }

    #[inline]
    fn weigh_attack(&self, wing: Square, choice: Choice) -> i32 {
        let (game, force) = (self.game, Force::of(self.game, wing));
        match (choice, self.enemies().iter().find(|enemy| Some(enemy.square) == choice.square())) {
            (Choice::Assault(_), Some(enemy)) => self.assault_worth(force, wing, enemy),
            (_, Some(enemy)) => self.worth(self.firefight(force, enemy.force, game.distance(wing, enemy.square))),
            _ if game.position().wing(wing).is(Marks::EXPOSED) => -self.outlook(force, wing).shelling,
            _ => 0,
        }
    }

    fn standing(&self, wing: Square, at: Square) -> i32 {
        self.outlook(Force::of(self.game, wing), at).standing
    }

    #[inline]
    fn prospect(&self, wing: Square) -> i32 {
        let (game, force) = (self.game, Force::of(self.game, wing));
        let here = self.outlook(force, wing);
        let mut gain = here.attack.filter(|_| force.troops > 0).unwrap_or(i32::MIN / 4);
        game.each_destination(wing, |to| {
            gain = gain.max(if force.troops == 0 { self.ride(wing, to) } else { self.march(force, here.standing, to) });
        });
        if self.routes.is_some() {
            gain = game.other_work(wing).map(|choice| self.weigh_move(wing, choice)).fold(gain, i32::max);
        }
        gain
    }
}
