//! What the scenario asks of one wing.

use std::cmp::Ordering;

use super::aims::Intent;
use super::posting::{BARRED, Front, HELD, Posting, is_battery, routes_to};
use super::{DECISIVE, SideStakes, WHOLE};
use crate::engine::battle::Square;
use crate::engine::commander::scripted::UNIT;
use crate::engine::commander::scripted::route::{Routes, STRIDE, steps_to_wade_out};
use crate::engine::rules::Effect;
use crate::engine::rules::script::UnitSetKind;

pub struct Duty<'d> {
    stakes: &'d SideStakes<'d>,
    wing: Square,
    front: Option<&'d Front<'d>>,
    /// For a wing that is barred from ground that the others may cross: to its place, or else to the enemy.
    detour: Option<Routes>,
    /// What a step nearer its place is worth, and being in it.
    pull: i32,
    tenure: i32,
    /// What a step nearer to being in the enemy's way is worth, times [`WHOLE`].
    screen: i32,
    /// The worth of its most precious member.
    ward: i32,
    /// It must be on its way, whatever ground it leaves and wherever the enemy is.
    pub is_called_away: bool,
    /// Out of [`WHOLE`], what it keeps of its pull towards the enemy, and of its fear of him.
    pub pugnacity: i32,
    pub fear: i32,
    /// Added to its keenness against an enemy who stands in its way, and against any other.
    resolve: i32,
    keenness: i32,
}

impl<'d> Duty<'d> {
    pub fn of(stakes: &'d SideStakes<'d>, wing: Square) -> Self {
        let SideStakes { game, side, weights, .. } = *stakes;
        // Guns give their support by fire, and troops who are too far off give it by fighting where they are.
        let can_help = |posting: &Posting| {
            let front = &stakes.fronts[posting.front];
            let is_about_the_enemy = matches!(front.aim.intent, Intent::Hunt | Intent::Guard(_));
            posting.is_vanguard
                || (!is_battery(game, wing) && (is_about_the_enemy || front.is_within_reach(game, wing)))
        };
        let posting = stakes.posting(wing).filter(can_help);
        let front = posting.map(|posting| &stakes.fronts[posting.front]);
        // A side that will lose by waiting must risk even its general in the end.
        let may_wait = stakes.clock.lead != Ordering::Less;
        let ward = stakes.aims.ward_worth(game, wing) * if may_wait { 2 } else { 1 } / 2;
        let mut duty = Self {
            stakes,
            wing,
            front,
            detour: None,
            pull: 0,
            tenure: 0,
            screen: 0,
            ward,
            is_called_away: stakes.is_called_away(wing),
            pugnacity: WHOLE,
            fear: WHOLE,
            resolve: 0,
            keenness: -weights.prudence * ward / WHOLE,
        };
        if let (Some(front), Some(posting)) = (front, posting) {
            duty.serve(front, posting.is_vanguard);
        }

        let members = game.position().wing(wing);
        let bars = game.scenario().script.rules.iter().filter(|rule| rule.effect == Effect::Barred);
        if bars.flat_map(|rule| &rule.place.squares).any(|square| game.is_barred(members, *square)) {
            duty.detour = match front {
                Some(front) => routes_to(game, side, &front.aim, &stakes.aims, Some(wing)),
                None => Routes::with_tolls(game, side, game.position().troop_squares(side.enemy()), |square| {
                    BARRED * u16::from(game.is_barred(members, square))
                }),
            };
        }
        duty
    }

    fn serve(&mut self, front: &Front, is_vanguard: bool) {
        let SideStakes { game, weights, .. } = *self.stakes;
        let share = front.aim.worth;
        let worth = (share + weights.thoroughness * share * (WHOLE - share) / (WHOLE * WHOLE)).min(WHOLE);
        let hurry = front.hurry(game, self.wing, weights);
        let full = self.full_pull(front.aim.intent, hurry) * worth / WHOLE;
        let is_needed = is_vanguard || front.is_occupied_by_enemy();

        self.pull = if is_needed { full } else { full * weights.leash / WHOLE };
        self.tenure = match front.aim.intent {
            Intent::Leave(..) => 0,
            // It can step into such a square only to take a general who is alone there.
            Intent::Hunt => DECISIVE * worth / WHOLE,
            Intent::Stand(_) | Intent::Hold(_) | Intent::Guard(_) => {
                let turns = front.aim.timing.soonest;
                let tenure = (weights.tenure + weights.reckoning / (turns * turns)) * worth / WHOLE;
                if is_vanguard { tenure } else { tenure * weights.leash / WHOLE / front.aim.squares.len() as i32 }
            }
        };
        self.screen =
            worth * if matches!(front.aim.intent, Intent::Guard(_)) { weights.blocking } else { weights.screen };
        let kept = if is_vanguard { weights.distraction * (WHOLE - hurry) / WHOLE } else { weights.support };
        self.pugnacity = WHOLE - (WHOLE - kept) * worth / WHOLE;
        if is_vanguard && matches!(front.aim.intent, Intent::Leave(..)) {
            self.keenness -= weights.shyness * worth / WHOLE;
        }
        if is_needed {
            let daring = weights.daring * hurry / WHOLE * worth / WHOLE;
            self.fear = (WHOLE - daring).max(0);
            self.resolve = (weights.resolve + weights.frenzy * hurry / WHOLE) * worth / WHOLE;
        }
    }

    /// What a step would be worth if the aim decided the battle, and the wing were needed for it.
    fn full_pull(&self, intent: Intent, hurry: i32) -> i32 {
        let SideStakes { game, weights, .. } = *self.stakes;
        let troops = i32::from(game.position().wing(self.wing).troops());
        let dash = weights.dash * hurry / WHOLE;
        let pull = match intent {
            Intent::Leave(_, u16::MAX) => return weights.plunder * troops.min(8) + dash,
            // It matters who they are, and not how many.
            Intent::Leave(named, _) if named.kind != UnitSetKind::Troops => return weights.flight + dash,
            Intent::Leave(..) => weights.flight + dash,
            Intent::Hunt => weights.pursuit + dash,
            Intent::Guard(Some(_)) => (weights.duty + dash) * weights.sentry / WHOLE,
            Intent::Stand(_) | Intent::Hold(_) | Intent::Guard(None) => weights.duty + dash,
        };
        let by_size = WHOLE + weights.heft * (troops.min(6) - 3) / 2;
        pull * by_size.max(WHOLE / 8) / WHOLE
    }

    fn routes(&self, front: &'d Front) -> &Routes {
        self.detour.as_ref().unwrap_or(&front.routes)
    }

    /// What it is worth to have the wing in the square, with so many troops.
    pub fn worth(&self, at: Square, troops: i32) -> i32 {
        let game = self.stakes.game;
        let mut worth = -self.stakes.peril(self.ward, at, troops);
        for (place, harm) in &self.stakes.aims.shunned {
            worth -= DECISIVE * harm / WHOLE * i32::from(place.contains(at));
        }
        // Those who must cross take their chance.
        if !self.is_called_away && self.stakes.aims.unsafe_ground.iter().any(|place| place.contains(at)) {
            worth -= UNIT * troops;
        }
        let Some(front) = self.front else { return worth };

        let strides = self.routes(front).strides(at) + STRIDE * i32::from(steps_to_wade_out(game, at));
        worth += self.tenure * i32::from(front.aim.squares.contains(&at)) - self.pull * strides / STRIDE;
        // This is least anywhere on the way between the place and the enemy who is nearest to it.
        let by_way_of = |(from_place, foe): &(i32, Square)| from_place + STRIDE * i32::from(game.distance(at, *foe));
        if let Some(to_foe) = front.foes.iter().map(by_way_of).min() {
            worth -= self.screen * (strides + to_foe) / (WHOLE * STRIDE);
        }
        worth
    }

    /// The same for a general alone, who has no part but to stay safe, or to get away.
    pub fn worth_alone(&self, at: Square) -> i32 {
        if self.is_called_away { self.worth(at, 0) } else { -self.stakes.peril(self.ward, at, 0) }
    }

    /// What it adds to its keenness against the enemy in the square.
    pub fn keenness(&self, enemy: Square) -> i32 {
        let Some(front) = self.front.filter(|_| self.resolve > 0) else { return self.keenness };
        let routes = self.routes(front);
        let steps = i32::from(self.stakes.game.distance(self.wing, enemy));
        let is_in_the_way = match routes.strides(enemy) {
            0 => !matches!(front.aim.intent, Intent::Hunt),
            beyond => routes.strides(self.wing) >= beyond + STRIDE * (steps + i32::from(HELD) - 1),
        };
        if is_in_the_way { self.resolve } else { self.keenness }
    }

    /// The steps to the enemy, for a wing that cannot go the way that the others do.
    pub fn own_gap(&self, at: Square) -> Option<i32> {
        if self.front.is_some() { None } else { self.detour.as_ref().map(|routes| routes.steps(at)) }
    }

    /// What a search of the river for a ford is worth, if its way lies there.
    pub fn search(&self, river: Square) -> i32 {
        let SideStakes { game, side, .. } = *self.stakes;
        match self.front {
            Some(front) if self.routes(front).lead_through(game, side, self.wing, river) => 2 * self.pull,
            _ => 0,
        }
    }
}
