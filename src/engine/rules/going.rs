//! What terrain does: the settings give each built-in kind its usual values, and the Terrain sheet overrules them.

use super::settings::RiverRule;
use super::{Combat, Ruleset};
use crate::engine::battle::{Going, Ground, LandForm, Terrain, TerrainType};

const BLOCKS_SIGHT: Ground = Ground::of(&[Terrain::Woods, Terrain::Town, Terrain::Hill]);
const REDOUBT_ATTACK: i8 = -2;

impl Ruleset {
    fn is_cover(&self, terrain: Terrain) -> bool {
        terrain == Terrain::Redoubt || self.settings.defensible.has(terrain)
    }

    /// A terrain's values where the Terrain sheet says nothing. An empty modifier leaves the matter to any other
    /// terrain in the square.
    pub fn usual_terrain(&self, terrain: Option<Terrain>) -> TerrainType {
        let settings = &self.settings;
        let combat = self.settings.combat;
        let cover = terrain.is_some_and(|it| self.is_cover(it));
        let ground = Ground::from_iter(terrain);
        let (attack, fire) = match combat {
            Combat::Viktory => {
                (Some(settings.cover_modifier), settings.cover_against_fire.then_some(settings.cover_modifier))
            }
            Combat::StrengthPoints => (Some(settings.cover_modifier), Some(settings.cover_modifier)),
            // Its cover is `cover_bonus`, which is no modifier.
            Combat::Rating => (Some(0), Some(self.charts.adjustments.cover)),
        };
        TerrainType {
            name: String::new(),
            counts_as: terrain,
            attack: if terrain == Some(Terrain::Redoubt) { Some(REDOUBT_ATTACK) } else { attack.filter(|_| cover) },
            fire: fire.filter(|_| cover),
            save: None,
            pursuit: Some(!cover && !ground.has_any(settings.no_pursuit)),
            ends_move: Some(combat != Combat::Viktory && ground.has_any(settings.ends_move)),
            blocks_sight: Some(ground.has_any(BLOCKS_SIGHT)),
            passable: Some(terrain != Some(Terrain::Impassable)),
        }
    }

    /// With several kinds in a square, the best for the defender holds in each column.
    pub fn going(&self, ground: Ground) -> Going {
        let stated = |terrain: Option<Terrain>| {
            let row = terrain.and_then(|terrain| self.terrains.row_for(terrain));
            row.cloned().unwrap_or(TerrainType { counts_as: terrain, ..TerrainType::default() })
        };
        let own = self.terrains.own_rows().filter(|(part, _)| ground.includes(*part));
        let built_in = ground.built_in().iter().map(Some).map(stated);
        let stated: Vec<TerrainType> = built_in.chain(own.map(|(_, row)| row.or(&stated(row.counts_as)))).collect();
        let rows: Vec<TerrainType> = stated.iter().map(|row| row.or(&self.usual_terrain(row.counts_as))).collect();
        let gives_cover = |row: &TerrainType| {
            row.attack.map_or(row.counts_as.is_some_and(|it| self.is_cover(it)), |attack| attack < 0)
        };
        let any = |test: fn(&TerrainType) -> bool| rows.iter().any(test);
        let river = |rule| ground.is_deep_water() && self.settings.rivers == rule;
        let lie = [
            (LandForm::COVER, stated.iter().any(gives_cover)),
            (LandForm::STOPS_PURSUIT, any(|row| row.pursuit == Some(false))),
            (LandForm::ENDS_MOVE, any(|row| row.ends_move == Some(true))),
            (LandForm::BLOCKS_SIGHT, any(|row| row.blocks_sight == Some(true))),
            (LandForm::IMPASSABLE, any(|row| row.passable == Some(false))),
            (LandForm::UNFORDED, river(RiverRule::Fords)),
            (LandForm::SLOW_RIVER, river(RiverRule::Slow)),
        ];
        Going {
            attack: rows.iter().filter_map(|row| row.attack).min().unwrap_or(0),
            fire: rows.iter().filter_map(|row| row.fire).min().unwrap_or(0),
            return_fire: stated.iter().filter_map(|row| row.fire).min().unwrap_or(0),
            save: rows.iter().filter_map(|row| row.save).max().unwrap_or(0),
            lie: lie.into_iter().filter(|(_, holds)| *holds).map(|(lie, _)| lie).collect(),
        }
    }
}
