//! Planning under Francesia combat: concentrate, use guns and cover, and fall on the weakest wing in reach.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x8, mask16x8};
use smallvec::SmallVec;

use super::route::{Routes, Ways};
use super::survey::{LANES, Matchup, NO_ATTACK, Post, SquareLanes, WingPower};
use super::{Aggression, Planner, ScoredChoice, UNIT, Weights};
use crate::engine::battle::{LandForm, SideId, Square, WingMarks};
use crate::engine::rules::combat::viktory;
use crate::engine::rules::{Choice, Game};

/// Brings losses in 36ths to the common scale.
const PER_36TH: i32 = UNIT / 36;
/// Wings are drawn to a friend who is nearer than this.
const RALLYING_RANGE: i16 = 4;

type Posts = SmallVec<[Post; 8]>;

/// It is compiled apart for battles that are [`is_plain`], as most are.
pub struct WingPlanner<'g, const PLAIN: bool> {
    game: &'g Game<'g>,
    resolve: Aggression<'g>,
    friends: Posts,
    enemies: Posts,
    ways: Ways,
}

/// What a force finds in a square.
#[derive(Clone, Copy, Default)]
struct Outlook {
    /// The gain from its best attack. Far below 0 if it has none.
    attack: i32,
    /// What the guns that cover the square would cost it.
    shelling: i32,
    standing: i32,
    /// To the nearest enemy.
    steps: i32,
}

impl Outlook {
    #[inline]
    fn after_move(self) -> i32 {
        self.attack.max(-self.shelling)
    }

    /// What a wing has if it stays in the square.
    #[inline]
    fn staying(self) -> i32 {
        self.attack.max(0) + self.standing
    }
}

/// No troops or terrain of the player's own, no obstacles, and no house rule that makes an attack's worth depend on where
/// it comes from.
#[inline]
pub fn is_plain(game: &Game) -> bool {
    game.scenario().is_plain && !Routes::are_needed(game) && depends_only_on_range(game)
}

#[inline]
fn depends_only_on_range(game: &Game) -> bool {
    let settings = game.settings();
    settings.flank_bonus == 0
        && !game.scenario().lie.contains(LandForm::SLOW_RIVER)
        && settings.skirmish_range == 1
        && settings.fire_only
        && !settings.line_of_sight
}

impl<'g, const PLAIN: bool> WingPlanner<'g, PLAIN> {
    #[inline(always)]
    pub fn new(game: &'g Game<'g>, side: SideId, temper: &'g Weights) -> Self {
        let mut friends = Posts::new();
        let mut enemies = Posts::new();
        for square in game.position().troop_squares(side) {
            friends.push(Post::of::<PLAIN>(game, square));
        }
        for square in game.position().troop_squares(side.enemy()) {
            enemies.push(Post::as_target::<PLAIN>(game, square, temper));
        }
        let (gap, outshot) = stand_off(game, &friends, &enemies);
        let resolve = Aggression::new(game, side, temper, gap, outshot);
        let ways = if !PLAIN && Routes::are_needed(game) { Ways::new(&resolve) } else { Ways::default() };
        Self { game, resolve, friends, enemies, ways }
    }

    /// What the force would find in each of up to eight squares. It is made of the wings in `made_of`.
    #[inline(never)]
    fn outlooks(&self, force: WingPower, made_of: [Square; 2], squares: &[Square]) -> [Outlook; LANES] {
        dispatch!(Level::baseline(), simd => self.outlooks_by(simd, force, made_of, squares))
    }

    #[inline(always)]
    fn outlooks_by<S: Simd>(
        &self,
        simd: S,
        force: WingPower,
        made_of: [Square; 2],
        squares: &[Square],
    ) -> [Outlook; LANES] {
        let game = self.game;
        let settings = self.game.settings();
        let all = |value| i16x8::splat(simd, value);
        let temper = self.resolve.temper;
        let keenness = self.resolve.keenness() as i16;
        let only = |lanes: mask16x8<S>, values| lanes.select(values, all(0));
        let survey = SquareLanes::of::<PLAIN>(simd, game, squares);
        let reach = all(i16::from(settings.wing_move) + 2);
        let reply = survey.reply(game, force);
        let gunshot = all(i16::from(settings.bombard_range) + 1);
        let mut assaults = all(NO_ATTACK);
        let mut fires = all(NO_ATTACK);
        let mut nearest = all(99);
        let [mut guns, mut galling, mut threats, mut far_threat, mut opening, mut far_opening] = [all(0); 6];
        for enemy in &self.enemies {
            let matchup = Matchup::new::<PLAIN>(game, force, enemy, keenness);
            let distance = survey.distance(game, enemy.square);
            let adjacent = distance.simd_eq(all(1));
            let in_range = distance.simd_lt(gunshot);
            let near = distance.simd_lt(reach);
            let far = distance.simd_eq(reach);
            let by_range = |close, afar, beyond| adjacent.select(all(close), in_range.select(all(afar), all(beyond)));
            let [assault, fire, galled] = if !PLAIN && !depends_only_on_range(game) {
                self.attacks_one_by_one(&matchup, squares, *distance).map(|lanes| i16x8::load_array(simd, lanes))
            } else if force.bombard | force.skirmish | enemy.force.bombard | enemy.force.skirmish == 0 {
                [all(matchup.plain_assault()), all(NO_ATTACK), all(0)]
            } else {
                let afar = matchup.shooting(|it| it.bombard);
                let skirmishing = force.skirmish | enemy.force.skirmish != 0;
                let close = if skirmishing { matchup.shooting(|it| it.bombard + it.skirmish) } else { afar };
                [all(matchup.plain_assault()), by_range(close.0, afar.0, NO_ATTACK), by_range(close.1, afar.1, 0)]
            };
            let danger = survey.threat(&matchup, reply);
            (nearest, assaults) = (nearest.min(distance), adjacent.select(assaults.max(assault), assaults));
            (fires, galling) = (fires.max(fire), galling.max(galled));
            (opening, far_opening) = (opening.max(only(near, assault)), far_opening.max(only(far, assault)));
            far_threat = far_threat.max(only(far, danger));
            threats = (threats + only(near, danger.max(all(0)))).min(all(200));
            guns = guns.max(only(in_range, all(force.loses(enemy.force.bombard))));
        }
        let mut rally = all(0);
        for friend in self.friends.iter().filter(|friend| !made_of.contains(&friend.square)) {
            if (force.troops + friend.force.troops) as u16 <= settings.stack_limit {
                let pull = ((force.gain_with(friend.force, temper) * temper.rally) >> 6).clamp(0, 2000) as i16;
                rally = rally.max((all(RALLYING_RANGE) - survey.distance(game, friend.square)).max(all(0)) * pull);
            }
        }
        let cover = only(
            survey.cover(game),
            all((((temper.cover + temper.shelter * i32::from(force.troops)) * self.resolve.grip) >> 2) as i16),
        );
        let attack = assaults.max(fires);
        let shelling = guns & all(-i16::from(settings.approach_fire));
        // The weights are in 16ths. Two bits go here, to keep within the lanes, and two after.
        let weighed = |lanes: i16x8<S>, weight: i32| (lanes.min(all(200)) * weight as i16) >> 2;
        let feared = |lanes, weight: i32| weighed(lanes, (weight * self.resolve.caution) >> 6);
        let at_grips = weighed(opening, temper.opening) + weighed(far_opening, temper.far_opening)
            - feared(threats, temper.threats)
            - feared(far_threat, temper.far_threat);
        let at_range = weighed(fires.max(all(0)), temper.field_of_fire) - feared(galling, temper.galling);
        // A battery that is in range gains nothing by going nearer.
        let least = i32::from(force.is_battery()) * i32::from(settings.bombard_range);
        let bulk = (64 + temper.bulk * i32::from(force.troops.min(8)))
            << u8::from(!PLAIN && self.ways.is_blocked_by(game, made_of[0]));
        let pull = self.resolve.pull.times(bulk);
        let mut outlooks = [Outlook::default(); LANES];
        for (lane, (outlook, &square)) in outlooks.iter_mut().zip(squares).enumerate() {
            let at = |lanes: &i16x8<S>| i32::from(lanes[lane]);
            let (steps, fighting, mut ground) = match self.ways.to_enemy.as_ref().filter(|_| !PLAIN) {
                None => (at(&nearest).max(least), at(&at_range) + at(&at_grips), at(&cover) + at(&rally)),
                Some(routes) => {
                    // An enemy across a lake is near, but there is no coming to grips with him.
                    let cut_off = routes.steps(square) > i32::from(settings.wing_move) + 2;
                    let wading = temper.wading * i32::from(game.is_wading(square));
                    (
                        routes.steps(square),
                        at(&at_range) + if cut_off { 0 } else { at(&at_grips) },
                        at(&cover) + at(&rally) - wading,
                    )
                }
            };
            if !game.objectives().is_empty() {
                ground += self.resolve.prize(square) - self.ways.errand(&self.resolve, square);
            }
            let standing = ground + ((fighting * PER_36TH) >> 2) - pull.from(steps, 2);
            *outlook = Outlook { attack: at(&attack) * PER_36TH, shelling: at(&shelling) * PER_36TH, standing, steps };
        }
        outlooks
    }

    /// The gains from assault, from fire and the enemy's from his, under the house rules that make them differ from
    /// square to square.
    #[inline(never)]
    fn attacks_one_by_one(&self, matchup: &Matchup, squares: &[Square], distance: [i16; LANES]) -> [[i16; LANES]; 3] {
        let mut gains = [[NO_ATTACK; LANES], [NO_ATTACK; LANES], [0; LANES]];
        let range = self.game.settings().bombard_range.max(self.game.settings().skirmish_range);
        for (lane, (&square, distance)) in squares.iter().zip(distance.map(|it| it as u8)).enumerate() {
            gains[0][lane] = matchup.assault_from(square);
            if distance <= range && (distance > 1 || self.game.settings().fire_only) && matchup.is_in_sight_of(square) {
                let (ours, theirs) = matchup.fire_at(distance);
                (gains[1][lane], gains[2][lane]) = (if self.game.is_wading(square) { NO_ATTACK } else { ours }, theirs);
            }
        }
        gains
    }

    fn outlook(&self, force: WingPower, made_of: [Square; 2], square: Square) -> Outlook {
        self.outlooks(force, made_of, &[square])[0]
    }

    /// The wing's outlook where it is, and the best move of `squares[1..]`, whose first is its own square.
    #[inline(always)]
    fn options(&self, squares: &[Square], sign: i32) -> (Outlook, ScoredChoice) {
        let wing = squares[0];
        let temper = self.resolve.temper;
        let force = WingPower::of::<PLAIN>(self.game, wing);
        let mut plan = ScoredChoice::nothing(Choice::Stay);
        let mut here = None::<Outlook>;
        let effort = temper.effort
            + temper.roots
                * self.resolve.grip
                * i32::from(self.game.is_defensible(wing))
                * i32::from(2 + force.troops.min(6))
                / 16;
        for squares in squares.chunks(LANES) {
            for (&to, &outlook) in squares.iter().zip(&self.outlooks(force, [wing; 2], squares)) {
                match here {
                    None => here = Some(outlook),
                    Some(here) => {
                        let effort = effort + temper.pride * i32::from(outlook.steps > here.steps);
                        plan.consider(Choice::Move(to), sign * (self.march(force, wing, to, outlook) - effort))
                    }
                }
            }
        }
        (here.unwrap_or_default(), plan)
    }

    /// What a wing has once it has gone to the square and fought from there.
    #[inline(always)]
    fn march(&self, force: WingPower, from: Square, to: Square, outlook: Outlook) -> i32 {
        let there = self.game.position().wing(to);
        if there.troops() > 0 {
            return self.join(force, from, to);
        }
        outlook.after_move() + outlook.standing + i32::from(there.has_general()) * UNIT / 4
    }

    #[inline(never)]
    fn join(&self, force: WingPower, from: Square, to: Square) -> i32 {
        let game = self.game;
        let host = WingPower::of::<PLAIN>(self.game, to);
        let before = self.outlook(host, [to, from], to);
        let after = self.outlook(host.with(force), [to, from], to);
        let attack = if !game.waiting_to_fight().iter().any(|slot| slot.square == to && slot.may_attack) {
            -after.shelling
        } else if game.position().wing(to).is(WingMarks::EXPOSED) {
            after.after_move() - before.after_move()
        } else {
            after.after_move() - before.attack.max(0)
        };
        // The joiner stands as well as the joined wing does, and the host gains what the joining saves it.
        let errand = if game.objectives().is_empty() { 0 } else { self.ways.errand(&self.resolve, to) };
        // Either wing could make the joining, so one that guards an objective waits for the other to come.
        let deserts = self.resolve.prize(from) > self.resolve.prize(to);
        let joining = if deserts { 0 } else { force.gain_with(host, self.resolve.temper) };
        attack + after.standing - before.standing - errand - self.resolve.pull.from(after.steps, 2) + joining
    }

    /// A general alone makes for the nearest troops that have none.
    fn ride(&self, from: Square, to: Square) -> i32 {
        let gap = |square| {
            self.friends.iter().map(|wing| self.game.distance(square, wing.square) + u8::from(wing.force.general)).min()
        };
        (i32::from(gap(from).unwrap_or(0)) - i32::from(gap(to).unwrap_or(0))) * UNIT / 4 - 1
    }
}

/// The steps between the armies, and how much better the enemy's best shot is than ours.
#[inline(always)]
fn stand_off(game: &Game, friends: &[Post], enemies: &[Post]) -> (i32, i32) {
    let settings = game.settings();
    let mut gap = u8::MAX;
    let mut best = 0;
    let mut worst = 0;
    for friend in friends {
        for enemy in enemies {
            let distance = game.distance(friend.square, enemy.square);
            let [ours, theirs] = [friend, enemy].map(|post| post.force.fire(settings, distance));
            let balance = enemy.force.loses(ours) - friend.force.loses(theirs);
            // Who is in range cannot be predicted, so where all can see nothing is asked first.
            if !settings.line_of_sight || balance != 0 && game.sees(None, enemy.square, friend.square) {
                (best, worst) = (best.max(balance), worst.min(balance));
            }
            gap = gap.min(distance);
        }
    }
    (gap.into(), -i32::from(best + worst) * PER_36TH)
}

impl<const PLAIN: bool> Planner for WingPlanner<'_, PLAIN> {
    fn resolve(&self) -> &Aggression<'_> {
        &self.resolve
    }

    fn gap(&self, square: Square) -> i32 {
        self.ways.gap(&self.resolve, square)
    }

    fn best_move(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice {
        if self.game.position().wing(wing).troops() == 0 {
            return super::best(choices, |choice| choice.square().map_or(0, |to| sign * self.ride(wing, to)));
        }
        let (here, moving) = self.options(self.game.reach(wing).as_slice(), sign);
        super::best(choices, |choice| match choice {
            Choice::Stay => sign * here.staying(),
            Choice::Search(river) => sign * (here.standing + self.ways.search(&self.resolve, wing, river)),
            _ if choice == moving.choice => moving.gain,
            _ => i32::MIN,
        })
    }

    fn best_attack(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice {
        let game = self.game;
        let force = WingPower::of::<PLAIN>(self.game, wing);
        let keenness = self.resolve.keenness() as i16;
        let matchup = |target| {
            let enemy = self.enemies.iter().find(|enemy| enemy.square == target);
            enemy.map(|enemy| Matchup::new::<PLAIN>(game, force, enemy, keenness))
        };
        super::best(choices, |choice| {
            sign * i32::from(match choice {
                Choice::Assault(target) => matchup(target).map_or(0, |it| it.assault_from(wing)),
                Choice::Fire(target) => matchup(target).map_or(0, |it| it.fire_at(game.distance(wing, target)).0),
                _ if !game.position().wing(wing).is(WingMarks::EXPOSED) => 0,
                _ => viktory::covering_guns(game, self.resolve.side.enemy(), wing)
                    .map_or(0, |guns| -force.loses(WingPower::of::<PLAIN>(game, guns).bombard)),
            })
        })
    }

    fn standing(&self, wing: Square, at: Square) -> i32 {
        self.outlook(WingPower::of::<PLAIN>(self.game, wing), [wing; 2], at).standing
    }

    fn prospect(&self, wing: Square) -> (i32, Option<Choice>) {
        let game = self.game;
        if game.position().wing(wing).troops() == 0 {
            let rides = game.reach(wing);
            return (rides.destinations().map(|to| self.ride(wing, to)).fold(NO_ATTACK.into(), i32::max), None);
        }
        let (here, moving) = self.options(game.reach(wing).as_slice(), 1);
        let gain = here.attack.max(moving.gain.saturating_sub(here.standing));
        let searches = || {
            game.other_work(wing)
                .filter_map(Choice::square)
                .map(|river| self.ways.search(&self.resolve, wing, river))
                .max()
        };
        match (!PLAIN).then(searches).flatten() {
            Some(search) => (gain.max(search), None),
            None => (gain, Some(if moving.gain > here.staying() { moving.choice } else { Choice::Stay })),
        }
    }
}
