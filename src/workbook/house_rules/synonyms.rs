//! House rules that call a built-in thing by another of its names: `foot` for infantry, or `forest` for woods.
//!
//! Such a row makes a new type or terrain if the battle has any under that very word. If it has none, the row would do
//! nothing, and so it is read as the built-in one's.

use crate::engine::battle::{Ground, Terrain};
use crate::engine::rules::{Combat, Ruleset};
use crate::problem::{Problem, Problems};
use crate::words::{Worded, same};
use crate::workbook::sheets::{Column, Row, Table, TerrainColumn, TroopsColumn};
use crate::workbook::{HouseRules, WorkbookReading};

/// The Civil War systems' names, with Francesia's. Pike or dragoons are only kinds of these.
const TROOP_NAMES: [(&[&str], &[&str]); 2] = [(&["foot"], &["infantry", "inf"]), (&["horse"], &["cavalry", "cav"])];
/// Other words for terrain, such as orchard, may be meant for only a kind of it.
const PLAIN_TERRAIN_WORDS: [&str; 9] =
    ["forest", "tree", "woodland", "village", "stream", "rough ground", "encampment", "impassible", "obj"];

/// The rows to read as a built-in thing's, by their numbers.
#[derive(Default)]
pub struct Synonyms {
    troops: Vec<(u32, &'static str)>,
    terrain: Vec<(u32, Terrain)>,
    guesses: Vec<Problem>,
}

impl Synonyms {
    /// Those that have turned out to do nothing as they were read.
    pub fn idle_in(reading: &WorkbookReading) -> Self {
        let mut synonyms = Self::default();
        let Some(board) = &reading.board else { return synonyms };
        // A type that a battle has begun with stays one, even when the last of its units has fallen.
        let begun: Option<&Ruleset> = reading.record().and_then(|record| record.runs.last()).map(|run| &run.rules);
        let rules = &reading.rules;

        if let Some(table) = &reading.house_rules.troops {
            let on_board = board.counters.iter().map(|counter| counter.troop.kind);
            let in_use: Vec<_> = on_board.chain(reading.units.iter().map(|row| row.kind)).collect();
            for row in table.rows() {
                let Some(meant) = troop_type_meant(table, &row, rules.settings.combat) else { continue };
                let word = row.text(TroopsColumn::Type);
                let is_used = rules.troops.named(&word).is_some_and(|kind| in_use.contains(&kind));
                let was_own = begun.is_some_and(|rules| rules.troops.named(&word).is_some());
                if !is_used && !was_own && synonyms.troops.iter().all(|(_, taken)| *taken != meant) {
                    synonyms.troops.push((row.number, meant));
                }
            }
        }

        if let Some(table) = &reading.house_rules.terrain {
            let field: Ground = board.ground.values().copied().collect();
            for row in table.rows() {
                let Some(meant) = terrain_meant(table, &row) else { continue };
                let word = row.text(TerrainColumn::Terrain);
                let is_used = rules.terrains.find(&word).is_some_and(|ground| field.includes(ground));
                let was_own = begun.is_some_and(|rules| rules.terrains.rows().any(|it| same(&it.name, &word)));
                let has_meant = field.includes(meant.into());
                if !is_used && !was_own && has_meant && synonyms.terrain.iter().all(|(_, taken)| *taken != meant) {
                    synonyms.add_terrain(&row, meant);
                }
            }
        }
        synonyms
    }

    fn add_terrain(&mut self, row: &Row<TerrainColumn>, meant: Terrain) {
        self.terrain.push((row.number, meant));
        let word = row.text(TerrainColumn::Terrain);
        if !is_plain_word(&word) {
            let taken = format!("The field has no {word}, so this row is taken to be for its {meant}.");
            let message = format!("{taken} To keep the two apart, put {meant} under Counts as.");
            self.guesses.push(Problem::at(row.place(TerrainColumn::Terrain), message).guessed());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.troops.is_empty() && self.terrain.is_empty()
    }

    pub fn apply(&self, house_rules: &mut HouseRules, problems: &mut Problems) {
        if let Some(table) = &mut house_rules.troops {
            for &(row, name) in &self.troops {
                table.read_as(row, TroopsColumn::Type, name);
            }
        }
        if let Some(table) = &mut house_rules.terrain {
            for &(row, terrain) in &self.terrain {
                table.read_as(row, TerrainColumn::Terrain, terrain.word());
            }
        }
        problems.warnings.extend_from_slice(&self.guesses);
    }
}

/// The combat system's own type that the row has another name for, unless that has a row too.
pub fn troop_type_meant(table: &Table<TroopsColumn>, row: &Row<TroopsColumn>, combat: Combat) -> Option<&'static str> {
    let word = row.text(TroopsColumn::Type);
    for (civil_war, francesia) in TROOP_NAMES {
        let (own_names, other_names) =
            if combat == Combat::Viktory { (francesia, civil_war) } else { (civil_war, francesia) };
        let is_other_name = other_names.iter().any(|name| same(name, &word));
        if is_other_name && !own_names.iter().any(|name| has_row_named(table, name)) {
            return Some(own_names[0]);
        }
    }
    None
}

/// The built-in terrain that the row has another word for, unless that has a row too, or the row says what it counts
/// as, as one for a new terrain does.
fn terrain_meant(table: &Table<TerrainColumn>, row: &Row<TerrainColumn>) -> Option<Terrain> {
    let word = row.text(TerrainColumn::Terrain);
    let meant = Terrain::from_word(&word)?;
    let counts_as = row.text(TerrainColumn::CountsAs);
    let says_only_what_it_is = is_plain_word(&word) && Terrain::from_word(&counts_as) == Some(meant);
    let is_for_built_in = counts_as.is_empty() || says_only_what_it_is;
    (is_for_built_in && !has_row_named(table, meant.word())).then_some(meant)
}

pub fn terrain_plainly_meant(table: &Table<TerrainColumn>, row: &Row<TerrainColumn>) -> Option<Terrain> {
    if is_plain_word(&row.text(TerrainColumn::Terrain)) { terrain_meant(table, row) } else { None }
}

fn is_plain_word(word: &str) -> bool {
    PLAIN_TERRAIN_WORDS.iter().any(|plain| same(plain, word))
}

fn has_row_named<C: Column>(table: &Table<C>, name: &str) -> bool {
    table.rows().any(|row| same(&row.text(C::ALL[0]), name))
}
