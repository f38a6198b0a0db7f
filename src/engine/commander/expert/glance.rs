//! A Francesia position as the expert sees it between turns: a row of figures for each wing, and one for the battle.
//!
//! The figures are in expected hits and losses, and not in kinds of troops, so they mean the same under house rules.

use smallvec::SmallVec;

use crate::engine::battle::{LandForm, SideId, Square};
use crate::engine::commander::scripted::{Doctrine, Matchup, Post, Routes, WingPower};
use crate::engine::rules::{Activation, Game};

pub const OF_WING: usize = 40;
pub const OF_BATTLE: usize = 33;
/// Bigger armies and wings are seen as these, made of smaller men.
const USUAL_ARMY: f32 = 15.0;
const USUAL_WING: f32 = 8.0;

#[derive(Clone)]
pub struct PositionFeatures {
    /// Ours, and then the enemy's.
    pub wings: [SmallVec<[[f32; OF_WING]; 6]>; 2],
    /// What each wing counts for.
    pub share: f32,
    pub battle: [f32; OF_BATTLE],
}

type GlancePosts = SmallVec<[Post; 8]>;

impl PositionFeatures {
    /// An `enemy` who is not expected to attack is taken to have any of the ways of waiting.
    pub fn at(game: &Game, side: SideId, enemy: Doctrine) -> Self {
        let position = game.position();
        let sides = [side, side.enemy()];
        let posts = sides.map(|side| {
            GlancePosts::from_iter(position.troop_squares(side).map(|square| Post::of::<false>(game, square)))
        });
        let largest = posts.iter().flatten().map(|post| f32::from(post.force.troops)).fold(USUAL_WING, f32::max);
        let armies = sides.map(|side| f32::from(position.army(side).present + position.army(side).coming));
        let wing_scale = USUAL_WING / largest;
        let army_scale = USUAL_ARMY / USUAL_ARMY.max(armies[0].midpoint(armies[1]));
        let wings = [0, 1].map(|nth| {
            let friends = &posts[nth];
            let enemies = &posts[1 - nth];
            let routes = Routes::are_needed(game)
                .then(|| Routes::to(game, sides[nth], enemies.iter().map(|it| it.square)))
                .flatten();
            friends.iter().map(|post| wing(game, post, friends, enemies, routes.as_ref(), wing_scale)).collect()
        });
        Self { wings, share: army_scale / wing_scale, battle: battle(game, side, enemy, army_scale) }
    }
}

/// Lanchester's measure: how fast it kills, times how long it lasts. A wing of six is about 1.
fn power(game: &Game, force: WingPower) -> f32 {
    f32::from(force.troops) * f32::from(force.reply(&game.scenario().chances)) / f32::from(force.frailty.max(1)) / 48.0
}

/// What joining would add to the power of two wings, if they may join.
fn joining(game: &Game, first: WingPower, second: WingPower) -> Option<f32> {
    let fits = (first.troops + second.troops) as u16 <= game.settings().stack_limit;
    fits.then(|| power(game, first.with(second)) - power(game, first) - power(game, second))
}

fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

fn wing(
    game: &Game,
    post: &Post,
    friends: &[Post],
    enemies: &[Post],
    routes: Option<&Routes>,
    scale: f32,
) -> [f32; OF_WING] {
    let Post { square, force, .. } = *post;
    let settings = game.settings();
    let position = game.position();
    let nearest = enemies.iter().map(|enemy| game.distance(square, enemy.square)).min().unwrap_or(u8::MAX);
    let steps = routes.map_or(nearest.into(), |routes| routes.steps(square)).clamp(1, 30);
    let reach = i32::from(settings.wing_move) + 1;
    let detour = (steps - i32::from(nearest)).max(0);
    // The best that it can do, and the worst that can be done to it: in one activation, in two, and ever.
    let mut openings = [None::<i16>; 3];
    let mut threats = [None::<i16>; 3];
    let mut fire = [0; 2];
    let mut galled = [0; 2];
    let mut lure = 0.0;
    let mut menace = 0.0;
    let mut overawed = 0.0;
    for enemy in enemies {
        let distance = game.distance(square, enemy.square);
        let ours = Matchup::new::<false>(game, force, enemy, 0);
        let theirs = Matchup::new::<false>(game, enemy.force, post, 0);
        let opening = ours.plain_assault();
        let threat = theirs.plain_assault();
        let way = i32::from(distance) + detour;
        let nearness = 1.0 / (way.max(reach) - reach + 1) as f32;
        (lure, menace) = (lure + f32::from(opening.max(0)) * nearness, menace + f32::from(threat.max(0)) * nearness);
        overawed += power(game, enemy.force) / way as f32;
        for nth in usize::from(way > reach) + usize::from(way > reach + 1)..3 {
            (openings[nth], threats[nth]) = (openings[nth].max(Some(opening)), threats[nth].max(Some(threat)));
        }
        for (nth, distance) in [distance, distance.saturating_sub(settings.wing_move).max(1)].into_iter().enumerate() {
            if distance <= settings.bombard_range.max(settings.skirmish_range)
                && (nth == 1 || ours.is_in_sight_of(square))
            {
                let (gain, loss) = ours.fire_at(distance);
                (fire[nth], galled[nth]) = (fire[nth].max(gain), galled[nth].max(loss));
            }
        }
    }
    let mut joinings = [0.0_f32; 3];
    let mut support = 0.0;
    for friend in friends.iter().filter(|it| it.square != square) {
        let moves = game.distance(square, friend.square).div_ceil(settings.wing_move);
        let gain = joining(game, force, friend.force).unwrap_or(0.0) * scale * scale * 2.0;
        joinings.iter_mut().skip(usize::from(moves.min(3)) - 1).for_each(|best| *best = gain.max(*best));
        support += power(game, friend.force) / f32::from(moves);
    }
    let to_objective = |ours: bool| {
        let which = game.objectives().iter().filter(|it| (position.holder(**it) == Some(game.owner(square))) == ours);
        which.map(|objective| 1.0 / f32::from(1 + game.distance(square, *objective))).fold(0.0, f32::max)
    };
    let is_free_cover = |next: Square| game.is_defensible(next) && position.wing(next).troops() == 0;
    let going = position.going(square);
    let size = |sixths: i16, usual: f32| f32::from(sixths) * scale / usual;
    let troops = size(force.troops, 4.0);
    let hits = size(force.reply(&game.scenario().chances), 14.0);
    let units = |losses: Option<i16>| size(losses.unwrap_or(0), 36.0);
    [
        1.0,
        troops,
        hits,
        power(game, force) * scale * scale,
        size(force.bombard, 3.0),
        size(force.skirmish, 3.0),
        size(force.cavalry, 2.0),
        f32::from(force.frailty - 3),
        flag(force.general),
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
        size(galled[0], 12.0),
        size(galled[1], 12.0),
        joinings[0],
        joinings[1],
        joinings[2],
        lure * scale / 36.0,
        menace * scale / 36.0,
        overawed * scale * scale,
        support * scale * scale,
        flag(force.troops as u16 >= settings.stack_limit),
        flag(force.general) * troops,
        size(force.bombard, 3.0) * troops,
        flag(steps <= reach) * troops,
        2.0 * to_objective(false),
        to_objective(true),
        units(threats[0]).max(0.0),
    ]
}

fn battle(game: &Game, side: SideId, enemy: Doctrine, scale: f32) -> [f32; OF_BATTLE] {
    let position = game.position();
    let settings = game.settings();
    let lead = game.objective_lead(side);
    let left = settings.turn_limit.saturating_sub(position.turn).max(1);
    let lead = f32::from(lead as i8);
    let ending = 4.0 / (3.0 + f32::from(left));
    let lulls = f32::from(3_u16.saturating_sub(settings.lull_limit.saturating_sub(position.lulls))) / 2.0;
    let securing =
        flag(settings.secure_from > 0) / f32::from(settings.secure_from.saturating_sub(position.turn).max(1));
    let [ours, theirs] = [side, side.enemy()].map(|side| {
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
            if settings.activation == Activation::Wings { f32::from(wings) / 6.0 - 1.7 } else { 1.0 },
            securing * flag(game.objectives_held(side) == game.objectives().len().max(1)),
        ]
    });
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
        (ours[0] - theirs[0]) / (ours[0] + theirs[0]).max(0.2) * 3.0,
        (ours[2] - theirs[2]) / (ours[2] + theirs[2]).max(0.1) * 3.0,
    ];
    let mut all = both.into_iter().chain(ours).chain(theirs);
    std::array::from_fn(|_| all.next().unwrap_or(0.0))
}
