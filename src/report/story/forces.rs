//! The armies and the field, before the first turn.

use super::places::{Spot, flank, on_flank};
use super::wording::{self, number, several};
use super::{Story, Teller};
use crate::engine::battle::{Edge, Ground, Place, Position, Quality, SideId, Square, Terrain, UnitId};
use crate::engine::rules::{Activation, Combat};
use crate::report::course::first_stage;
use crate::words::listed;

/// An army in more squares than this is described as a whole, and the map shows where it stood.
const MOST_WINGS: usize = 4;
const MOST_NAMES: usize = 12;

impl Teller<'_> {
    fn opening(&self) -> &Position {
        &first_stage(self.subject.chronicle).opening
    }

    fn mustered(&self, side: SideId) -> Vec<UnitId> {
        self.opening()
            .units()
            .filter(|(_, unit)| unit.side == side && !unit.place.is_lost())
            .map(|(id, _)| id)
            .collect()
    }

    /// Who met whom. It does not give the ending away.
    pub(super) fn introduction(&self) -> String {
        let [first, second] = SideId::BOTH.map(|side| self.cast.side(side));
        let [ours, theirs] = SideId::BOTH.map(|side| self.cast.troops(&self.mustered(side)).len());
        let strengths = match ours == theirs {
            true => format!("with {} a side", several(ours, "unit")),
            false => format!("{} against {}", several(ours, "unit"), number(theirs)),
        };
        let length = match (self.subject.chronicle.outcome(), self.last_turn()) {
            (None, 0) => "the battle has yet to begin".to_owned(),
            (Some(_), 0) => "it was over before a turn was played".to_owned(),
            (None, turns) => format!("after {} the battle is still undecided", several(turns, "turn")),
            (Some(_), turns @ ..=6) => format!("it was all over in {}", several(turns, "turn")),
            (Some(_), turns) => format!("the battle lasted {}", several(turns, "turn")),
        };
        self.voice.paragraph([
            format!("{first} {} {second}, {strengths}", self.voice.pick(["faced", "took the field against", "met"])),
            length,
        ])
    }

    pub(super) fn forces(&self, story: &mut Story) {
        story.say(self.voice.paragraph(self.ground()));
        for side in SideId::BOTH {
            story.say(self.voice.paragraph(self.army(side)));
        }
    }

    fn ground(&self) -> Vec<String> {
        let (field, grid) = (self.opening(), self.opening().grid());
        let terrains = &first_stage(self.subject.chronicle).scenario.rules.terrains;
        let squares = |terrain| grid.squares().filter(|square| field.ground(*square).has(terrain)).collect::<Vec<_>>();
        let told = |part: Ground, one: &str, many: &str| match &Vec::from_iter(
            grid.squares().filter(|square| field.ground(*square).includes(part)),
        )[..]
        {
            [] => None,
            [only] => Some(format!("{one} at {only}")),
            few @ [_, _] => Some(format!("{many} at {}", listed(few.iter().map(Square::to_string), "and"))),
            all => Some(format!("{} of {many}", several(all.len(), "square"))),
        };
        let feature = |&(terrain, one, many): &(Terrain, &str, &str)| told(terrain.into(), one, many);
        let own = terrains.own_rows().filter_map(|(part, row)| told(part, &format!("the {}", row.name), &row.name));
        let cover = [
            (Terrain::Woods, "woods", "woods"),
            (Terrain::Hill, "a hill", "high ground"),
            (Terrain::Town, "a village", "houses"),
            (Terrain::Camp, "a camp", "tents"),
            (Terrain::Redoubt, "a redoubt", "earthworks"),
            (Terrain::Enclosure, "enclosed fields", "enclosed fields"),
            (Terrain::Rough, "rough ground", "rough ground"),
            (Terrain::Impassable, "impassable ground", "impassable ground"),
        ];
        let cover: Vec<String> = cover.iter().filter_map(feature).chain(own).collect();
        let crossings = [(Terrain::Bridge, "a bridge", "bridges"), (Terrain::Ford, "a ford", "fords")];
        let crossings: Vec<String> = crossings.iter().filter_map(feature).collect();
        let size = format!("the field was {} by {}", several(grid.columns(), "square"), number(grid.rows()));
        let mut clauses = vec![if cover.is_empty() {
            size + ", and bare of cover"
        } else {
            format!("{size}, with {}", listed(cover, "and"))
        }];
        match crossings.is_empty() {
            true if squares(Terrain::River).is_empty() => {}
            true if !squares(Terrain::River).iter().all(|it| field.ground(*it).is_deep_water()) => {
                clauses.push("there was a river".to_owned())
            }
            true => clauses.push("there was a river, with no bridge and no known ford".to_owned()),
            false => clauses.push(format!("there was a river, with {}", listed(crossings, "and"))),
        }
        let prize = |square: &Square| Spot::new(field, terrains, *square).name().replace("the objective", "the ground");
        match &squares(Terrain::Objective)[..] {
            _ if !first_stage(self.subject.chronicle).scenario.rules.settings.objectives => {}
            [] => {}
            [only] => clauses.push(format!("the objective was {}", prize(only))),
            few if few.len() <= 4 => {
                clauses.push(format!("the objectives were {}", listed(few.iter().map(prize), "and")))
            }
            all => clauses.push(format!("{} were objectives", several(all.len(), "square"))),
        }
        clauses
    }

    fn army(&self, side: SideId) -> Vec<String> {
        let (cast, field, scenario) = (&self.cast, self.opening(), &first_stage(self.subject.chronicle).scenario);
        let (name, edge, everyone) = (cast.side(side), scenario.sides[side].edge, self.mustered(side));
        let (generals, troops): (Vec<UnitId>, Vec<UnitId>) = everyone.iter().partition(|id| cast.is_general(**id));
        let quarter = match edge {
            Edge::Top | Edge::Bottom => format!("at the {edge} of the map"),
            Edge::Left | Edge::Right => format!("on the {edge} of the map"),
        };
        let mut wings: Vec<Square> = field.troop_squares(side).collect();
        wings.sort_by_key(|square| field.grid().file(*square, edge));
        let by_wing = scenario.rules.settings.combat == Combat::Viktory && (2..=MOST_WINGS).contains(&wings.len());
        let mut clauses = Vec::new();
        let kinds: Vec<String> =
            cast.by_kind(&troops).iter().map(|(kind, count)| format!("{} of {kind}", number(*count))).collect();
        let total = format!(
            "{name}, {quarter}, {} {}",
            self.voice.pick(["had", "brought", "mustered"]),
            several(troops.len(), "unit")
        );
        clauses.push(match &cast.by_kind(&troops)[..] {
            [] => total,
            [(kind, _)] => format!("{total} of {kind}"),
            _ if by_wing => total,
            _ => format!("{total}: {}", listed(kinds, "and")),
        });
        if by_wing {
            for square in wings {
                let (there, spot) = (
                    cast.troops(&field.members(square).collect::<Vec<_>>()),
                    Spot::new(field, &scenario.rules.terrains, square),
                );
                let (hand, who) = (on_flank(flank(field.grid(), square, edge)), cast.roll_call(&there));
                let place = if spot.feature().is_some() {
                    format!("{hand}, {},", spot.within())
                } else {
                    format!("{hand} at {square}")
                };
                clauses.push(format!("{place} {} {who}", self.voice.pick(["stood", "waited", "the line was held by"])));
            }
        } else {
            clauses.extend(self.notables(&troops));
        }
        for ally in cast.setup.allies.iter().filter(|ally| ally.side == side) {
            let sent = troops.iter().filter(|id| cast.unit(**id).nation == ally.name).count();
            clauses.extend(
                (sent > 0).then(|| format!("{} supplied {} of the units", wording::nation(&ally.name), number(sent))),
            );
        }
        let coming = troops.iter().filter(|id| matches!(field.unit(**id).place, Place::Coming(..))).count();
        match coming {
            0 => {}
            _ if coming == troops.len() => clauses.push("the whole army had still to reach the field".to_owned()),
            _ => clauses.push(format!("{} of the units had still to reach the field", number(coming))),
        }
        clauses.push(self.command(side, &generals));
        clauses
    }

    /// The units that have names, or are better or worse than the rest.
    fn notables(&self, troops: &[UnitId]) -> Vec<String> {
        let named = troops.iter().filter(|id| self.cast.unit(**id).name.is_some());
        let titles: Vec<String> = named.map(|id| self.cast.title(*id)).collect();
        let lead = if titles.len() == troops.len() { "the army was made up of" } else { "the army included" };
        let names = match titles.len() {
            0 => None,
            1..=MOST_NAMES => Some(format!("{lead} {}", listed(titles, "and"))),
            _ => Some(format!("the army included {}", listed(&titles[..MOST_NAMES], "and"))),
        };
        let graded = |quality: Quality| {
            let units: Vec<UnitId> =
                troops.iter().copied().filter(|id| self.opening().unit(*id).quality == quality).collect();
            (!units.is_empty()).then(|| format!("{} counted as {quality}", self.cast.roll_call(&units)))
        };
        names.into_iter().chain([Quality::Elite, Quality::Raw].into_iter().filter_map(graded)).collect()
    }

    fn command(&self, side: SideId, generals: &[UnitId]) -> String {
        let scenario = &first_stage(self.subject.chronicle).scenario;
        let (named, unnamed): (Vec<UnitId>, Vec<UnitId>) =
            generals.iter().partition(|id| self.cast.unit(**id).name.is_some());
        let others = match (unnamed.len(), named.is_empty()) {
            (0, _) => None,
            (1, true) => Some("a general".to_owned()),
            (count, alone) => Some(several(count, if alone { "general" } else { "other general" })),
        };
        let leaders = listed(named.iter().map(|id| self.cast.title(*id)).chain(others), "and");
        let (rating, reserves, settings) =
            (scenario.sides[side].command, self.opening().reserves[side], &scenario.rules.settings);
        let rating = (rating != 0 && settings.activation == Activation::Wings)
            .then(|| format!("a command rating of {rating:+}"));
        let reserves = (reserves > 0 && settings.combat == Combat::Viktory).then(|| several(reserves, "reserve point"));
        let means = listed(rating.into_iter().chain(reserves), "and");
        match (leaders.is_empty(), means.is_empty()) {
            (true, true) => String::new(),
            (true, false) => format!("the army had {means}"),
            (false, true) => format!("{leaders} {}", self.voice.pick(["commanded", "led the army"])),
            (false, false) => format!("{leaders} {}, with {means}", self.voice.pick(["commanded", "led the army"])),
        }
    }
}
