//! The places that a map should mark. They are found row by row, so that a half-made battle has them too.

use super::compile::read_goals;
use super::lookup::Lookup;
use super::{Check, Locality, compile_rules};
use crate::engine::battle::{Grid, Ground, PerSide, Setup, Side, Square, Squares};
use crate::engine::rules::{Effect, Ruleset};

#[derive(Default)]
pub struct MarkedPlaces {
    /// Those that are to be held, cleared or changed, each once.
    pub at_stake: Vec<Locality>,
    /// Where each side may leave the field.
    pub exits: PerSide<Squares>,
}

impl Ruleset {
    /// The terrains that its rows use as places, which a field for these sides must therefore have.
    pub fn terrains_named(&self, grid: &Grid, sides: PerSide<Side>) -> Vec<Ground> {
        // A row is read only as far as the first place that is missing, so this field lacks none.
        let mut setup = Setup::new(grid.clone(), sides);
        let every_terrain = self.terrains.names().filter_map(|name| self.terrains.find(name));
        setup.ground.insert(Square::default(), every_terrain.collect());
        let mut lookup = Lookup::new(self, &setup);
        for (index, row) in self.victory.iter().enumerate() {
            _ = read_goals(&mut lookup, row, index);
        }
        for (index, row) in self.special_rules.iter().enumerate() {
            _ = compile_rules::read(&mut lookup, row, index);
        }
        lookup.terrains_used
    }
}

impl MarkedPlaces {
    /// What springs a special rule is left out, since that may be an ambush.
    pub fn of(rules: &Ruleset, setup: &Setup) -> Self {
        let mut marks = Self::default();
        let lookup = &mut Lookup::new(rules, setup);
        for (index, row) in rules.victory.iter().enumerate() {
            for goal in read_goals(lookup, row, index).unwrap_or_default() {
                for check in &goal.checks {
                    match check {
                        Check::Exits(_, place) => {
                            for square in &place.squares {
                                marks.exits[goal.side].insert(*square);
                            }
                        }
                        _ => marks.add(check.place()),
                    }
                }
            }
        }
        for (index, row) in rules.special_rules.iter().enumerate() {
            if let Ok(rule) = compile_rules::read(lookup, row, index)
                && rule.effect == Effect::Becomes
            {
                marks.add(Some(&rule.place));
            }
        }
        marks
    }

    fn add(&mut self, place: Option<&Locality>) {
        if let Some(place) = place
            && self.at_stake.iter().all(|known| known.squares != place.squares)
        {
            self.at_stake.push(place.clone());
        }
    }
}
