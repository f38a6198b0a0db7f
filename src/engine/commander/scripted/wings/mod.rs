//! Planning under Francesia combat: concentrate, use guns and cover, and fall on the weakest wing in reach.

mod outlook;

use smallvec::SmallVec;

use super::matchup::{LANES, Matchup, NO_ATTACK, Post, WingPower};
use super::route::{Routes, Ways};
use super::stakes::Duty;
use super::{Aggression, CAPTURED_GENERAL, Planner, PlannerBrief, ScoredChoice, UNIT, WingProspect};
use crate::engine::battle::{LandForm, Square, WingMarks};
use crate::engine::rules::combat::viktory;
use crate::engine::rules::{Choice, Game, Throw};
use outlook::Outlook;

/// Brings losses in 36ths to the common scale.
const PER_36TH: i32 = UNIT / 36;
/// A wing within so many steps of the enemy is in the battle.
const IN_TOUCH: i32 = 2;
/// More, with a bounty, would overflow the lanes in which attacks are weighed.
const MOST_KEENNESS: i32 = 800;

type Posts = SmallVec<[Post; 8]>;

/// It is compiled apart for battles that are [`is_plain`], as most are.
pub struct WingPlanner<'g, const PLAIN: bool> {
    game: &'g Game<'g>,
    aggression: Aggression<'g>,
    friends: Posts,
    enemies: Posts,
    ways: Ways,
}

/// No troops or terrain of the player's own, no obstacles or roads, and no house rule that makes an attack's worth depend
/// on where it comes from.
#[inline]
pub fn is_plain(game: &Game) -> bool {
    game.scenario().is_plain && !Routes::are_needed(game) && depends_only_on_range(game)
}

#[inline]
fn depends_only_on_range(game: &Game) -> bool {
    let settings = game.settings();
    settings.flank_bonus == 0
        && !game.scenario().land_form.contains(LandForm::SLOW_RIVER)
        && settings.skirmish_range == 1
        && settings.fire_only
        && !settings.line_of_sight
}

impl<'g, const PLAIN: bool> WingPlanner<'g, PLAIN> {
    #[inline(always)]
    pub fn new(brief: PlannerBrief<'g>) -> Self {
        // A plain battle has none, and its code is made without them.
        let brief = if PLAIN { PlannerBrief { stakes: None, ..brief } } else { brief };
        let PlannerBrief { game, side, weights, stakes } = brief;
        let mut friends = Posts::new();
        let mut enemies = Posts::new();
        for square in game.position().troop_squares(side) {
            friends.push(Post::of::<PLAIN>(game, square));
        }
        for square in game.position().troop_squares(side.enemy()) {
            let post = Post::as_target::<PLAIN>(game, square, weights);
            let bounty = stakes.map_or(0, |stakes| stakes.bounty(square)) as i16;
            enemies.push(Post { bounty: post.bounty + bounty, ..post });
        }
        let standoff = standoff(game, &friends, &enemies);
        let aggression = Aggression::new(brief, standoff.gap, standoff.outshot);
        let ways = if !PLAIN && Routes::are_needed(game) { Ways::new(&aggression) } else { Ways::default() };
        Self { game, aggression, friends, enemies, ways }
    }

    #[inline(always)]
    fn duty(&self, wing: Square) -> Option<Duty<'g>> {
        if PLAIN { None } else { self.aggression.duty(wing) }
    }

    /// A wing's keenness against the enemy, with what its duty adds.
    #[inline(always)]
    fn keenness(usual: i32, duty: Option<&Duty>, enemy: &Post) -> i16 {
        duty.map_or(usual, |duty| (usual + duty.keenness(enemy.square)).clamp(-48, MOST_KEENNESS)) as i16
    }

    /// The wing's outlook where it is, and its best move. `squares` is its own square, and then those that it can
    /// reach.
    #[inline(always)]
    fn options(&self, squares: &[Square], sign: i32) -> (Outlook, ScoredChoice) {
        let wing = squares[0];
        let weights = self.aggression.weights;
        let power = WingPower::of::<PLAIN>(self.game, wing);
        let in_cover = i32::from(self.game.is_defensible(wing));
        let roots = weights.roots * self.aggression.grip * in_cover * i32::from(2 + power.troops.min(6)) / 16;
        let is_called_away = !PLAIN && self.aggression.stakes.is_some_and(|stakes| stakes.is_called_away(wing));
        let effort = weights.effort + if is_called_away { 0 } else { roots };
        let pride = if is_called_away { 0 } else { weights.pride };

        let mut best = ScoredChoice::nothing(Choice::Stay);
        let mut here = None::<Outlook>;
        for squares in squares.chunks(LANES) {
            for (&to, &outlook) in squares.iter().zip(&self.outlooks(power, [wing; 2], squares)) {
                match here {
                    None => here = Some(outlook),
                    Some(here) => {
                        let is_retreat = outlook.steps > here.steps;
                        let cost = effort + pride * i32::from(is_retreat) + self.aggression.sally(wing, to);
                        let worth = if !PLAIN && self.game.must_wade(wing) {
                            self.wade(power, [wing, to], here, outlook)
                        } else {
                            self.march(power, wing, to, outlook)
                        };
                        best.consider(Choice::Move(to), sign * (worth - cost));
                    }
                }
            }
        }
        (here.unwrap_or_default(), best)
    }

    /// What a wing has once it has gone to the square and fought from there.
    #[inline(always)]
    fn march(&self, power: WingPower, from: Square, to: Square, outlook: Outlook) -> i32 {
        let there = self.game.position().wing(to);
        if there.troops() > 0 {
            return self.join(power, from, to);
        }
        let is_forced_march = !PLAIN && self.game.is_road_move(from, to);
        let attack = if is_forced_march { -outlook.shelling } else { outlook.after_move() };
        attack + outlook.standing + i32::from(there.has_general()) * CAPTURED_GENERAL
    }

    /// The same for a wing that must wade. It makes no attack, and the die may leave it where it is.
    #[cold]
    fn wade(&self, power: WingPower, [from, to]: [Square; 2], here: Outlook, there: Outlook) -> i32 {
        let across = self.march(power, from, to, Outlook { attack: NO_ATTACK.into(), ..there });
        let sixths = i32::from(Throw::one(self.game.settings().wade_on, 0).sixths());
        here.standing + (across - here.standing) * sixths / 6
    }

    /// The same for a move into a friend's square.
    #[inline(never)]
    fn join(&self, power: WingPower, from: Square, to: Square) -> i32 {
        let game = self.game;
        let host = WingPower::of::<PLAIN>(game, to);
        let before = self.outlook(host, [to, from], to);
        let after = self.outlook(host.with(power), [to, from], to);

        let host_may_attack = game.waiting_to_fight().iter().any(|slot| slot.square == to && slot.may_attack);
        let attack = if !host_may_attack {
            -after.shelling
        } else if game.position().wing(to).is(WingMarks::EXPOSED) {
            after.after_move() - before.after_move()
        } else {
            after.after_move() - before.attack.max(0)
        };

        // The joiner stands as well as the joined wing does, and the host gains what the joining saves it.
        let errand = if game.objectives().is_empty() { 0 } else { self.ways.errand(&self.aggression, to) };
        // Either wing could make the joining, so one that guards an objective waits for the other to come.
        let deserts = self.aggression.prize(from) > self.aggression.prize(to);
        let mut joining = if deserts { 0 } else { power.gain_with(host, self.aggression.weights) };
        if !PLAIN && let Some(stakes) = self.aggression.stakes {
            joining = stakes.gain_from_joining(from, to, joining);
        }
        let travel = match self.duty(from) {
            Some(duty) => {
                let pull = self.aggression.pull.times(duty.pugnacity).from(after.steps, IN_TOUCH);
                errand + pull - duty.worth(to, (host.troops + power.troops).into())
            }
            None => errand + self.aggression.pull.from(after.steps, IN_TOUCH),
        };
        attack + after.standing - before.standing - travel + joining
    }

    /// What a general alone gains by a move. He makes for the nearest troops that have none.
    fn ride(&self, from: Square, to: Square) -> i32 {
        let gap = |square| {
            // Troops that have a general count as a step farther off.
            let steps = |wing: &Post| self.game.distance(square, wing.square) + u8::from(wing.power.general);
            i32::from(self.friends.iter().map(steps).min().unwrap_or(0))
        };
        let duty = self.duty(from).map_or(0, |duty| duty.worth_alone(to) - duty.worth_alone(from));
        (gap(from) - gap(to)) * UNIT / 4 - 1 + duty
    }

    /// What it costs the wing to make no attack: one that has just come under guns is shelled.
    #[inline]
    fn cost_of_no_attack(&self, wing: Square, power: WingPower) -> i16 {
        let game = self.game;
        if !game.position().wing(wing).is(WingMarks::EXPOSED) {
            return 0;
        }
        match viktory::covering_guns(game, self.aggression.side.enemy(), wing) {
            Some(guns) => power.loses(WingPower::of::<PLAIN>(game, guns).bombard),
            None => 0,
        }
    }

    /// What it is worth to search for a ford or to leave the field, if the wing can.
    #[inline]
    fn best_other_work(&self, wing: Square) -> Option<i32> {
        let weigh = |work| match work {
            Choice::Search(river) => self.ways.search(&self.aggression, wing, river),
            _ => self.aggression.leaving(wing),
        };
        self.game.other_work(wing).map(weigh).max()
    }
}

/// How two armies face each other.
struct Standoff {
    /// The steps between them.
    gap: i32,
    /// How much better the enemy's best shot is than ours.
    outshot: i32,
}

#[inline(always)]
fn standoff(game: &Game, friends: &[Post], enemies: &[Post]) -> Standoff {
    let settings = game.settings();
    let mut gap = u8::MAX;
    let mut best = 0;
    let mut worst = 0;
    for friend in friends {
        for enemy in enemies {
            let distance = game.distance(friend.square, enemy.square);
            let ours = friend.power.fire(settings, distance);
            let theirs = enemy.power.fire(settings, distance);
            let balance = enemy.power.loses(ours) - friend.power.loses(theirs);
            // A branch on the balance is hard to predict, so it is taken only where it saves tracing a line of sight.
            if !settings.line_of_sight || (balance != 0 && game.sees(None, enemy.square, friend.square)) {
                best = best.max(balance);
                worst = worst.min(balance);
            }
            gap = gap.min(distance);
        }
    }
    Standoff { gap: gap.into(), outshot: -i32::from(best + worst) * PER_36TH }
}

impl<const PLAIN: bool> Planner for WingPlanner<'_, PLAIN> {
    fn aggression(&self) -> &Aggression<'_> {
        &self.aggression
    }

    fn gap(&self, square: Square) -> i32 {
        self.ways.gap(&self.aggression, square)
    }

    fn best_move(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice {
        if self.game.position().wing(wing).troops() == 0 {
            return super::best(choices, |choice| match choice {
                Choice::Move(to) => sign * self.ride(wing, to),
                Choice::Exit => sign * self.aggression.leaving(wing),
                _ => 0,
            });
        }
        let (here, moving) = self.options(self.game.reach(wing).as_slice(), sign);
        super::best(choices, |choice| match choice {
            Choice::Stay => sign * here.staying(),
            Choice::Search(river) => sign * (here.standing + self.ways.search(&self.aggression, wing, river)),
            Choice::Exit => sign * (here.standing + self.aggression.leaving(wing)),
            _ if choice == moving.choice => moving.gain,
            _ => i32::MIN,
        })
    }

    fn best_attack(&self, wing: Square, choices: &[Choice], sign: i32) -> Choice {
        let game = self.game;
        let power = WingPower::of::<PLAIN>(self.game, wing);
        let keenness = self.aggression.keenness();
        let duty = self.duty(wing);
        let matchup = |target| {
            let enemy = self.enemies.iter().find(|enemy| enemy.square == target);
            enemy.map(|enemy| Matchup::new::<PLAIN>(game, power, enemy, Self::keenness(keenness, duty.as_ref(), enemy)))
        };
        super::best(choices, |choice| {
            let gain = match choice {
                Choice::Assault(target) => matchup(target).map_or(0, |it| it.assault_from(wing)),
                Choice::Fire(target) => matchup(target).map_or(0, |it| it.fire_at(game.distance(wing, target)).gain),
                _ => -self.cost_of_no_attack(wing, power),
            };
            sign * i32::from(gain)
        })
    }

    fn standing(&self, wing: Square, at: Square) -> i32 {
        self.outlook(WingPower::of::<PLAIN>(self.game, wing), [wing; 2], at).standing
    }

    fn prospect(&self, wing: Square) -> WingProspect {
        let game = self.game;
        if game.position().wing(wing).troops() == 0 {
            let rides = game.reach(wing);
            let gain = rides.destinations().map(|to| self.ride(wing, to)).fold(NO_ATTACK.into(), i32::max);
            let work = if PLAIN { None } else { self.best_other_work(wing) };
            return WingProspect { gain: gain.max(work.unwrap_or(gain)), step: None };
        }

        let (here, moving) = self.options(game.reach(wing).as_slice(), 1);
        let gain = here.attack.max(moving.gain.saturating_sub(here.standing));
        if !PLAIN && let Some(work) = self.best_other_work(wing) {
            return WingProspect { gain: gain.max(work), step: None };
        }
        let step = if moving.gain > here.staying() { moving.choice } else { Choice::Stay };
        WingProspect { gain, step: Some(step) }
    }
}
