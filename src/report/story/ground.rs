//! The field, before anyone has moved on it.

use std::collections::BTreeMap;

use super::Teller;
use super::compass::{bearing, compass, cut_the_field, parts_of, quarter, reaches};
use super::fact::Fact;
use super::landmarks::Landmark;
use super::places::NamedSquare;
use super::voice::Register;
use super::wording::{Noun, indefinite, several, some};
use crate::engine::battle::{Cells, Edge, Square, Terrain};
use crate::sorting::ColdSort;
use crate::words::listed;

/// The map shows the rest.
const MOST_FEATURES: usize = 5;
const MOST_PRIZES: usize = 4;

impl Teller<'_> {
    /// The objectives that count.
    pub(super) fn prizes(&self) -> Vec<NamedSquare> {
        let run = self.first_run();
        if !run.played.scenario.has_objectives() {
            return Vec::new();
        }
        let marks = self.gazetteers[0].landmarks.iter().filter(|mark| mark.is_objective);
        marks.map(|mark| self.spot(run, mark.squares[0])).collect()
    }

    /// The objective, if only one counts.
    pub(super) fn sole_prize(&self) -> Option<NamedSquare> {
        if let [only] = &self.prizes()[..] { Some(only.clone()) } else { None }
    }

    pub(super) fn ground(&mut self) {
        let grid = self.opening().grid();
        let prizes = self.prizes();
        let (water, land): (Vec<&Landmark>, Vec<&Landmark>) = self.gazetteers[0]
            .landmarks
            .iter()
            .partition(|mark| matches!(mark.terrain, Some(Terrain::River | Terrain::Bridge | Terrain::Ford)));
        let (roads, land): (Vec<&Landmark>, Vec<&Landmark>) = land.into_iter().partition(|mark| mark.is_plain_road());
        // The field is described from its one objective, if that is on dry land.
        let hub = match &prizes[..] {
            [only] => land.iter().copied().find(|mark| mark.squares[0] == only.square),
            _ => None,
        };
        let features = self.features(&land, hub);
        let has_land = hub.is_some() || !features.is_empty();
        let is_bare = !has_land && water.is_empty();

        let mut fact = Fact::new(if is_bare { "ground_bare" } else { "ground" })
            .with("features", features)
            .tag("several", land.len() > 2);
        if let Some(hub) = hub {
            let part = quarter(grid, &hub.squares);
            fact =
                fact.with_required("place", prizes[0].clone()).with("quarter", part).tag("central", part == "centre");
        }
        if self.is(Register::Plain) {
            self.say(self.field_size());
            self.prose.break_off();
        }
        if has_land || is_bare {
            self.say(fact);
        }
        if !water.is_empty() {
            self.river(&water);
        }
        if !roads.is_empty() {
            self.say(self.roads(&roads));
        }
        match &prizes[..] {
            [] | [_] => {}
            few if few.len() <= MOST_PRIZES => {
                let names = Noun::new(listed(few.iter().map(|it| &it.name), "and"), true);
                self.say(Fact::new("prizes").with_required("places", names).with("count", few.len()));
            }
            many => self.say(Fact::new("prizes").with("count", many.len())),
        }
        self.prose.end_paragraph();
    }

    fn field_size(&self) -> Fact {
        let grid = self.opening().grid();
        let areas = grid.squares().filter(|square| grid.is_area(*square)).count();
        let fact = Fact::new("field_size").tag("hexes", grid.cells() != Cells::Squares);
        if areas > 0 {
            return fact.with("areas", areas).with("squares", grid.squares().count() - areas);
        }
        fact.with("columns", usize::from(grid.columns())).with("rows", usize::from(grid.rows()))
    }

    /// `Blackwood to the west and a hill to the east`, as seen from the hub if there is one.
    fn features(&mut self, land: &[&Landmark], hub: Option<&Landmark>) -> String {
        // The ways in which each kind of feature lies, by whether its name is a common noun, and by that name.
        let mut kinds = BTreeMap::<(bool, &str), Vec<&str>>::new();
        for mark in land {
            // The end of a ridge is not a feature of its own.
            if mark.name.contains("ern end of ") || hub.is_some_and(|hub| hub.name == mark.name) {
                continue;
            }
            let grid = self.opening().grid();
            // A name may cover several kinds of ground.
            let namesakes = land.iter().filter(|other| other.proper.is_some() && other.proper == mark.proper);
            let mut squares: Vec<Square> = namesakes.flat_map(|other| &other.squares).copied().collect();
            if squares.is_empty() {
                squares.clone_from(&mark.squares);
            }
            let way = match hub {
                Some(hub) => bearing(grid, &hub.squares, &squares),
                None => quarter(grid, &squares),
            };
            let name = mark.proper.as_ref().unwrap_or(&mark.noun);
            kinds.entry((mark.proper.is_none(), name)).or_default().push(way);
        }

        let mut features = Vec::new();
        let mut scattered = Vec::new();
        for ((is_common, name), mut ways) in kinds.into_iter().take(MOST_FEATURES) {
            let what = if is_common { one_or_some(name, ways.len()) } else { name.to_owned() };
            ways.cold_sort();
            ways.dedup();
            if ways.len() > 2 || (ways.len() > 1 && ways.contains(&"centre")) {
                scattered.push(what);
                continue;
            }
            let fact = Fact::new("feature")
                .with_required("what", what)
                .tag("flanking", hub.is_some() && ways == ["east", "west"])
                .tag("central", ways == ["centre"])
                .with("way", listed(ways, "and"));
            features.push(self.prose.phrase(fact));
        }
        if !scattered.is_empty() {
            let fact = Fact::new("feature").with_required("what", listed(scattered, "and")).tag("scattered", true);
            features.push(self.prose.phrase(fact));
        }

        let has_ands = features.len() > 1 && features.iter().any(|it| it.contains(" and "));
        match features.split_last() {
            Some((last, rest)) if has_ands => format!("{}, and {last}", rest.join(", ")),
            _ => listed(features, "and"),
        }
    }

    /// A road goes on over its bridges, and through whatever else lies on it.
    fn roads(&self, marks: &[&Landmark]) -> Fact {
        let field = self.opening();
        let grid = field.grid();
        let is_way = |square: &Square| field.ground(*square).has(Terrain::Road) || field.ground(*square).is_bridge();
        let mut roads = parts_of(grid, &grid.squares().filter(is_way).collect::<Vec<_>>());
        roads.retain(|road| road.iter().any(|square| field.ground(*square).has(Terrain::Road)));
        let name = marks.iter().find_map(|mark| mark.proper.clone().filter(|_| mark.squares.len() > 1));
        let fact = Fact::new("road").with("road", name.unwrap_or_else(|| indefinite(&marks[0].noun)));
        let [road] = &roads[..] else { return fact.tag("several", true) };

        let spans = |edge: &Edge| reaches(grid, road, *edge) && reaches(grid, road, edge.opposite());
        match [Edge::Top, Edge::Left].into_iter().filter(spans).collect::<Vec<_>>()[..] {
            [] => fact,
            [edge] => fact.with("way", compass(edge)).with("other_way", compass(edge.opposite())),
            _ => fact.tag("several", true),
        }
    }

    fn river(&mut self, water: &[&Landmark]) {
        let grid = self.opening().grid();
        let crossings = [Terrain::Bridge, Terrain::Ford].into_iter().filter_map(|terrain| crossings(water, terrain));
        let squares: Vec<Square> = water.iter().flat_map(|mark| &mark.squares).copied().collect();

        let stretches = || water.iter().filter(|mark| mark.terrain == Some(Terrain::River));
        let river = match &self.gazetteers[0].river {
            Some(name) if stretches().any(|mark| mark.noun == "river") => name.clone(),
            _ => indefinite(stretches().next().map_or("river", |mark| &mark.noun)),
        };
        let fact = Fact::new("river").with("river", river).with_required("crossings", listed(crossings, "and"));
        self.say(fact.tag("across", cut_the_field(grid, &squares)));
    }
}

/// `a hill`, `hills`, `rough ground`.
fn one_or_some(noun: &str, count: usize) -> String {
    if count == 1 { indefinite(noun) } else { some(noun) }
}

/// The bridges or the fords, if there are any: `Stone Bridge`, `a ford`, `three bridges`.
fn crossings(water: &[&Landmark], terrain: Terrain) -> Option<String> {
    let marks: Vec<_> = water.iter().filter(|mark| mark.terrain == Some(terrain)).collect();
    match &marks[..] {
        [] => None,
        few if few.len() <= 2 && few.iter().all(|it| it.proper.is_some()) => {
            Some(listed(few.iter().map(|it| &it.name), "and"))
        }
        [only] => Some(indefinite(&only.noun)),
        many => Some(several(many.len(), &terrain.to_string())),
    }
}
