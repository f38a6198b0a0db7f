//! What the player's board shows that the rules take no notice of: the names of places, and counters' own colours.

use std::collections::BTreeMap;

use crate::engine::battle::{NationColour, UnitId};
use crate::workbook::WorkbookBattle;
use crate::workbook::board::PlaceName;

#[derive(Clone, Debug, Default)]
pub struct Scenery {
    pub places: Vec<PlaceName>,
    /// Of the units whose shapes are not in their nation's colour.
    pub colours: BTreeMap<UnitId, NationColour>,
}

impl Scenery {
    pub fn of(battle: &WorkbookBattle) -> Self {
        let standing = battle.standing();
        let mut colours = BTreeMap::new();
        let odd =
            battle.board.painted_counters().filter(|(it, colour)| standing.colour_of(&it.nation) != Some(*colour));
        let troops = &battle.chronicle().latest.scenario.rules.troops;
        for (counter, colour) in odd {
            let is_it = |id: &UnitId| {
                let unit = &standing.units[id.index()];
                (unit.place.square(), &unit.nation, &unit.name)
                    == (Some(counter.square), &counter.nation, &counter.troop.name)
                    && unit.kind == troops[counter.troop.kind].name
                    && !colours.contains_key(id)
            };
            let unit = (0..standing.units.len() as u16).map(UnitId).find(is_it);
            colours.extend(unit.map(|unit| (unit, colour)));
        }
        Self { places: battle.board.place_names(), colours }
    }
}
