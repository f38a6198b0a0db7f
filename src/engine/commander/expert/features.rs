//! A Francesia position as the expert sees it between turns: a row of figures for each wing, and one for the battle.
//!
//! The figures are in expected hits and losses, and not in kinds of troops, so they mean the same under house rules.

use smallvec::SmallVec;

use crate::engine::battle::{LandForm, SideId, Square};
use crate::engine::commander::scripted::{Doctrine, Matchup, Post, Routes, WingPower};
use crate::engine::rules::{Activation, Game};

pub const WING_FEATURES: usize = 40;
pub const BATTLE_FEATURES: usize = 33;
/// Those of the battle's features that each side has for itself.
const SIDE_FEATURES: usize = 8;
/// Bigger armies and wings are seen as these, made of smaller men.
const USUAL_ARMY: f32 = 15.0;
const USUAL_WING: f32 = 8.0;

#[derive(Clone)]
pub struct PositionFeatures {
    /// Ours, and then the enemy's.
    pub wings: [SmallVec<[[f32; WING_FEATURES]; 6]>; 2],
    /// What each wing counts for.
    pub share: f32,
    pub battle: [f32; BATTLE_FEATURES],
}

impl PositionFeatures {
    /// An `enemy` who is not expected to attack is taken to have any of the ways of waiting.
    pub fn at(game: &Game, side: SideId, enemy: Doctrine) -> Self {
        let position = game.position();
        let sides = [side, side.enemy()];
        let posts: [SmallVec<[Post; 8]>; 2] =
            sides.map(|side| position.troop_squares(side).map(|square| Post::of::<false>(game, square)).collect());
        let largest = posts.iter().flatten().map(|post| f32::from(post.power.troops)).fold(USUAL_WING, f32::max);
        let armies = sides.map(|side| f32::from(position.army(side).present + position.army(side).coming));
        let wing_scale = USUAL_WING / largest;
        let army_scale = USUAL_ARMY / USUAL_ARMY.max(armies[0].midpoint(armies[1]));

        let wings = [0, 1].map(|nth| {
            let friends = &posts[nth];
            let enemies = &posts[1 - nth];
            let goals = enemies.iter().map(|enemy| enemy.square);
            let routes = if Routes::are_needed(game) { Routes::to(game, sides[nth], goals) } else { None };
            friends.iter().map(|post| wing(game, post, friends, enemies, routes.as_ref(), wing_scale)).collect()
        });
        Self { wings, share: army_scale / wing_scale, battle: battle(game, side, enemy, army_scale) }
    }
}

/// Lanchester's measure: how fast it kills, times how long it lasts. A wing of six is about 1.
fn strength(game: &Game, power: WingPower) -> f32 {
    f32::from(power.troops) * f32::from(power.reply(&game.scenario().die_faces))
        / f32::from(power.frailty.max(1))
        / 48.0
}

/// What joining would add to the strength of two wings: nothing, if they may not join.
fn joining(game: &Game, first: WingPower, second: WingPower) -> f32 {
    let fits = (first.troops + second.troops) as u16 <= game.settings().stack_limit;
    if fits { strength(game, first.with(second)) - strength(game, first) - strength(game, second) } else { 0.0 }
}

fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

/// What the enemy's wings mean for one wing.
#[derive(Default)]
struct EnemyFeatures {
    /// The best assault that it can make, and the worst that can be made on it: in one activation, in two, and ever.
    openings: [Option<i16>; 3],
    threats: [Option<i16>; 3],
    /// The best that it can gain by fire, and the enemy by his: from here, and after a move.
    fire: [i16; 2],
    galling: [i16; 2],
    /// Sums in which the nearer wings count for more: of its assaults, of theirs, and of their strength.
    lure: f32,
    menace: f32,
    strength: f32,
}

impl EnemyFeatures {
    /// `detour` is the steps that obstacles add to the way to any enemy.
    #[inline(always)]
    fn of(game: &Game, post: &Post, enemies: &[Post], detour: i32) -> Self {
        let settings = game.settings();
        let reach = i32::from(settings.wing_move) + 1;
        let range = settings.bombard_range.max(settings.skirmish_range);
        let mut all = Self::default();
        for enemy in enemies {
            let distance = game.distance(post.square, enemy.square);
            let ours = Matchup::new::<false>(game, post.power, enemy, 0);
            let theirs = Matchup::new::<false>(game, enemy.power, post, 0);
            let opening = ours.plain_assault();
            let threat = theirs.plain_assault();

            let way = i32::from(distance) + detour;
            let nearness = 1.0 / (way.max(reach) - reach + 1) as f32;
            all.lure += f32::from(opening.max(0)) * nearness;
            all.menace += f32::from(threat.max(0)) * nearness;
            all.strength += strength(game, enemy.power) / way as f32;

            // 0 if he is within reach, 1 if he is a step beyond it, and otherwise 2.
            let soonest = usize::from(way > reach) + usize::from(way > reach + 1);
            for nth in soonest..3 {
                all.openings[nth] = all.openings[nth].max(Some(opening));
                all.threats[nth] = all.threats[nth].max(Some(threat));
            }

            let after_a_move = distance.saturating_sub(settings.wing_move).max(1);
            for (moves, distance) in [distance, after_a_move].into_iter().enumerate() {
                if distance <= range && (moves == 1 || ours.is_in_sight_of(post.square)) {
                    let shots = ours.fire_at(distance);
                    all.fire[moves] = all.fire[moves].max(shots.gain);
                    all.galling[moves] = all.galling[moves].max(shots.galling);
                }
            }
        }
        all
    }
}

/// What its own side's other wings mean for one wing.
#[derive(Default)]
struct FriendFeatures {
    /// The most that a joining would gain: in one move, in two, and ever.
    joinings: [f32; 3],
    /// The sum of their strength, in which the nearer count for more.
    support: f32,
}

impl FriendFeatures {
    #[inline(always)]
    fn of(game: &Game, post: &Post, friends: &[Post], scale: f32) -> Self {
        let mut all = Self::default();
        for friend in friends.iter().filter(|friend| friend.square != post.square) {
            let moves = game.distance(post.square, friend.square).div_ceil(game.settings().wing_move);
            let gain = joining(game, post.power, friend.power) * scale * scale * 2.0;
            let soonest = usize::from(moves.min(3)) - 1;
            for best in &mut all.joinings[soonest..] {
                *best = gain.max(*best);
            }
            all.support += strength(game, friend.power) / f32::from(moves);
        }
        all
    }
}

/// The network was taught these features in this order. Each is divided by its usual size, to bring it near 1.
fn wing(
    game: &Game,
    post: &Post,
    friends: &[Post],
    enemies: &[Post],
    routes: Option<&Routes>,
    scale: f32,
) -> [f32; WING_FEATURES] {
    let Post { square, power, .. } = *post;
    let settings = game.settings();
    let position = game.position();
    let nearest = enemies.iter().map(|enemy| game.distance(square, enemy.square)).min().unwrap_or(u8::MAX);
    let steps = routes.map_or(nearest.into(), |routes| routes.steps(square)).clamp(1, 30);
    let reach = i32::from(settings.wing_move) + 1;
    let detour = (steps - i32::from(nearest)).max(0);
    let EnemyFeatures { openings, threats, fire, galling, lure, menace, strength: enemy_strength } =
        EnemyFeatures::of(game, post, enemies, detour);
    let FriendFeatures { joinings, support } = FriendFeatures::of(game, post, friends, scale);

    let nearness_of_objective = |is_held: bool| {
        let which =
            game.objectives().iter().filter(|it| (position.holder(**it) == Some(game.owner(square))) == is_held);
        which.map(|objective| 1.0 / f32::from(1 + game.distance(square, *objective))).fold(0.0, f32::max)
    };
    let is_free_cover = |next: Square| game.is_defensible(next) && position.wing(next).troops() == 0;
    let going = position.going(square);
    let size = |sixths: i16, usual: f32| f32::from(sixths) * scale / usual;
    let troops = size(power.troops, 4.0);
    let hits = size(power.reply(&game.scenario().die_faces), 14.0);
    let units = |losses: Option<i16>| size(losses.unwrap_or(0), 36.0);
    [
        1.0,
        troops,
        hits,
        strength(game, power) * scale * scale,
        size(power.bombard, 3.0),
        size(power.skirmish, 3.0),
        size(power.cavalry, 2.0),
        f32::from(power.frailty - 3),
        flag(power.general),
        f32::from(-going.attack) * troops,
        flag(going.is(LandForm::SLOW_RIVER)),
        flag(game.neighbours(square).any(is_free_cover)),
        flag(steps == 1),
        flag(steps <= reach),
        flag(steps <= reach + 1),
        steps as f32 / 8.0,
        units(openings[0]),
        units(openings[1]),
        units(openings[2]),
        units(threats[0]),
        units(threats[1]),
        units(threats[2]),
        size(fire[0], 12.0),
        size(fire[1], 12.0),
        size(galling[0], 12.0),
        size(galling[1], 12.0),
        joinings[0],
        joinings[1],
        joinings[2],
        lure * scale / 36.0,
        menace * scale / 36.0,
        enemy_strength * scale * scale,
        support * scale * scale,
        flag(power.troops as u16 >= settings.stack_limit),
        flag(power.general) * troops,
        size(power.bombard, 3.0) * troops,
        flag(steps <= reach) * troops,
        2.0 * nearness_of_objective(false),
        nearness_of_objective(true),
        units(threats[0]).max(0.0),
    ]
}

/// `securing` rises to 1 as the turn nears from which holding every objective wins.
fn army(game: &Game, side: SideId, scale: f32, securing: f32) -> [f32; SIDE_FEATURES] {
    let position = game.position();
    let army = position.army(side);
    let to_break = game.losses_to_bear(side);
    let wings: u16 = (1..=6).map(|face| game.wings_commanded(side, face)).sum();
    [
        f32::from(to_break) * scale / 5.0,
        1.0 / (f32::from(to_break) * scale).max(1.0),
        f32::from(army.present) * scale / 8.0,
        f32::from(army.coming) * scale / 8.0,
        f32::from(army.lost) / f32::from(army.total().max(1)),
        f32::from(position.reserves[side].min(6)) / 2.0,
        if game.settings().activation == Activation::Wings { f32::from(wings) / 6.0 - 1.7 } else { 1.0 },
        securing * flag(game.objectives_held(side) == game.objectives().len().max(1)),
    ]
}

/// What concerns both sides, then our army, and then the enemy's.
fn battle(game: &Game, side: SideId, enemy: Doctrine, scale: f32) -> [f32; BATTLE_FEATURES] {
    let position = game.position();
    let settings = game.settings();
    let lead = f32::from(game.objective_lead(side) as i8);
    let left = settings.turn_limit.saturating_sub(position.turn).max(1);
    let ending = 4.0 / (3.0 + f32::from(left));
    let lulls = f32::from(3_u16.saturating_sub(settings.lull_limit.saturating_sub(position.lulls))) / 2.0;
    let securing =
        flag(settings.secure_from > 0) / f32::from(settings.secure_from.saturating_sub(position.turn).max(1));
    let [ours, theirs] = [side, side.enemy()].map(|side| army(game, side, scale, securing));

    let both = [
        1.0,
        flag(enemy == Doctrine::Attack),
        f32::from(position.turn.min(40)) / 20.0,
        f32::from(left.min(40)) / 20.0,
        ending,
        lulls,
        flag(position.lulls > 0),
        lead,
        lead * ending,
        lead * lulls,
        flag(!game.objectives().is_empty()),
        flag(settings.morale),
        flag(settings.approach_fire),
        f32::from(settings.stack_limit.min(10)) / 2.0 - 3.0,
        flag(settings.diagonals || settings.wing_move > 1),
        // Our lead in the losses that can be borne, and in the troops present.
        (ours[0] - theirs[0]) / (ours[0] + theirs[0]).max(0.2) * 3.0,
        (ours[2] - theirs[2]) / (ours[2] + theirs[2]).max(0.1) * 3.0,
    ];
    let mut all = [0.0; BATTLE_FEATURES];
    all[..both.len()].copy_from_slice(&both);
    all[both.len()..].copy_from_slice([ours, theirs].as_flattened());
    all
}
