//! How soon a side's troops could be in a place, if all went their way from the start of the battle.

use std::collections::{BTreeMap, VecDeque};

use super::Script;
use super::lookup::Lookup;
use crate::engine::battle::{Arrival, EntryPoint, LandForm, SideId, Square, UnitPlace, UnitSetup};
use crate::engine::rules::{Combat, Effect};

pub(super) struct Marching<'m> {
    pub script: &'m Script,
    pub lookup: &'m Lookup<'m>,
}

impl Marching<'_> {
    /// Each of the side's units with its place among all, and the squares that it stands in or may come on in.
    fn starts(&self, side: SideId) -> Vec<(usize, Vec<Square>)> {
        let setup = self.lookup.setup;
        let mut all = Vec::new();
        for (index, unit) in setup.units.iter().enumerate().filter(|(_, unit)| unit.side == side) {
            let mut squares: Vec<Square> = unit.place.square().into_iter().collect();
            if let Some(zone) = self.script.zone_of[index] {
                squares.extend(&self.script.zones[zone].place.squares);
            } else if unit.may_come_on() {
                let is_way_in = |square: &Square| {
                    setup.grid.depth(*square, setup.sides[side].edge) == 0 || unit.enters == EntryPoint::At(*square)
                };
                squares.extend(setup.grid.squares().filter(is_way_in));
            }
            squares.retain(|square| setup.grid.contains(*square));
            if !squares.is_empty() {
                all.push((index, squares));
            }
        }
        all
    }

    /// The steps to the nearest goal from each square that has a way there.
    fn steps_to(&self, goals: &[Square], is_open: &dyn Fn(Square) -> bool) -> BTreeMap<Square, u16> {
        let Lookup { setup, rules, .. } = self.lookup;
        let mut steps = BTreeMap::new();
        let mut frontier: VecDeque<(Square, u16)> = goals.iter().map(|goal| (*goal, 0)).collect();
        while let Some((square, so_far)) = frontier.pop_front() {
            if is_open(square) && !steps.contains_key(&square) {
                steps.insert(square, so_far);
                frontier.extend(setup.grid.neighbours(square, rules.settings.diagonals).map(|next| (next, so_far + 1)));
            }
        }
        steps
    }

    /// For each of the side's units, by its place among all, the steps that it has to march. `None` if it has no way.
    pub fn marches(&self, side: SideId, goals: &[Square]) -> Vec<(usize, Option<u16>)> {
        let steps = self.steps_to(goals, &|square| self.lookup.is_open(square));
        let least = |starts: Vec<Square>| starts.iter().filter_map(|square| steps.get(square).copied()).min();
        self.starts(side).into_iter().map(|(index, starts)| (index, least(starts))).collect()
    }

    /// The most squares that one move could take the unit.
    fn pace(&self, unit: &UnitSetup, road_bonus: u8) -> u16 {
        let rules = self.lookup.rules;
        let own = match rules.troops.find(&unit.kind) {
            Some(kind) if rules.settings.combat != Combat::Viktory => rules.troops[kind].movement.max(1),
            _ => rules.settings.wing_move,
        };
        u16::from(own) + u16::from(road_bonus)
    }

    fn road_bonus(&self) -> u8 {
        let Lookup { setup, rules, .. } = self.lookup;
        let mut grounds = setup.ground.values().copied().chain(self.script.other_grounds());
        if grounds.any(|ground| rules.going(ground).is(LandForm::ROAD)) { rules.settings.road_bonus } else { 0 }
    }

    /// The first turn in which anybody could be driven back or advance, which takes troops farther than they march.
    fn first_clash(&self, road_bonus: u8) -> u16 {
        let Lookup { setup, rules, .. } = self.lookup;
        let [first, second] = SideId::BOTH.map(|side| self.starts(side).into_iter().flat_map(|(_, squares)| squares));
        let steps = self.steps_to(&first.collect::<Vec<_>>(), &|_| true);
        let gap = second.filter_map(|square| steps.get(&square).copied()).min().unwrap_or(0);

        let range_of = |unit: &UnitSetup| match (rules.settings.combat, rules.troops.find(&unit.kind)) {
            (Combat::StrengthPoints, Some(kind)) => rules.troops[kind].range.into(),
            (Combat::Rating, Some(kind)) => {
                let tenths = rules.troops[kind].weapon.map_or(0, |weapon| rules.charts.longest_range(weapon).0);
                tenths / rules.settings.square_inches.0.max(1)
            }
            _ => 1,
        };
        let range = setup.units.iter().map(range_of).fold(1, u16::max);
        let pace = setup.units.iter().map(|unit| self.pace(unit, road_bonus)).fold(1, u16::max);
        gap.saturating_sub(range).div_ceil(2 * pace)
    }

    fn may_happen(&self, effect: Effect) -> bool {
        let rules = self.lookup.rules;
        let by_chance = rules.settings.events && rules.events.rows().iter().any(|row| row.effect == effect);
        by_chance || self.script.rules.iter().any(|rule| rule.effect == effect)
    }

    /// The turn by the end of which each unit could have marched its steps. It is never later than the truth.
    pub fn soonest(&self, marches: &[(usize, u16)]) -> Vec<u16> {
        let Lookup { setup, rules, .. } = self.lookup;
        let road_bonus = self.road_bonus();
        let first_clash = self.first_clash(road_bonus);
        let has_extra_moves = self.may_happen(Effect::FreeActivation) || self.may_happen(Effect::Confusion);
        let may_come_early = self.may_happen(Effect::Early) || self.may_happen(Effect::Arrive);

        let turn_of = |&(index, steps): &(usize, u16)| {
            let unit = &setup.units[index];
            // A general may be sent from unit to unit, or come on wherever his army is.
            if has_extra_moves || self.lookup.is_general(unit) {
                return 0;
            }
            let mut turn = match unit.place {
                UnitPlace::Coming(Arrival::Turn(due)) if !may_come_early && steps == 0 => return due,
                UnitPlace::Coming(Arrival::Turn(due)) if !may_come_early => due.saturating_sub(1),
                _ => 0,
            };
            let mut marched = 0;
            while marched < steps {
                turn += 1;
                marched += self.pace(unit, road_bonus).max(1);
                if turn >= first_clash {
                    // A wing advances once in a turn, but there is no telling how far a unit may be driven.
                    marched = if rules.settings.combat == Combat::Viktory { marched + 1 } else { steps };
                }
            }
            turn
        };
        marches.iter().map(turn_of).collect()
    }
}
