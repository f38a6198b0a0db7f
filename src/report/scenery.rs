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
        let troops = &battle.chronicle().latest.scenario.rules.troops;
        let mut colours = BTreeMap::new();
        for (counter, colour) in battle.board.painted_counters() {
            if standing.colour_of(&counter.nation) == Some(colour) {
                continue;
            }
            // The colour goes to the first unit that the counter could stand for and that has none yet.
            for (index, unit) in standing.units.iter().enumerate() {
                let id = UnitId(index as u16);
                let could_be_it = unit.place.square() == Some(counter.square)
                    && unit.nation == counter.nation
                    && unit.name == counter.troop.name
                    && unit.kind == troops[counter.troop.kind].name;
                if could_be_it && !colours.contains_key(&id) {
                    colours.insert(id, colour);
                    break;
                }
            }
        }
        Self { places: battle.board.place_names(), colours }
    }
}
