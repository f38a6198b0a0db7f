//! The ground, called what a reader would call it.

use std::collections::{BTreeMap, BTreeSet};

use super::compass::{bearing, compass, is_reserve_area, quarter};
use super::landmarks::{self, Landmark};
use super::wording::{self, tidy};
use crate::engine::battle::{Edge, Grid, Position, SideId, Square, Terrain};
use crate::engine::rules::Scenario;
use crate::words::{Worded, listed};
use crate::workbook::board::PlaceName;

const MOST_NAMES_IN_AN_AREA: usize = 3;

/// A square as a place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedSquare {
    pub square: Square,
    /// `the woods`, `the ground below the hill`.
    pub name: String,
    /// `in the woods`, `below the hill`.
    pub at: String,
    /// `into the woods`, `to the ground below the hill`.
    pub into: String,
    /// It is a landmark, and not only near one.
    pub is_landmark: bool,
    pub terrain: Option<Terrain>,
}

impl NamedSquare {
    fn landmark(square: Square, name: String, within: &str, terrain: Option<Terrain>) -> Self {
        let way = match within {
            "in" => "into",
            "on" => "onto",
            _ => "to",
        };
        let at = format!("{within} {name}");
        let into = format!("{way} {name}");
        Self { square, name, at, into, is_landmark: true, terrain }
    }

    /// One that was found in the course of the battle.
    pub fn new_ford(square: Square) -> Self {
        Self::landmark(square, "the new-found ford".to_owned(), "at", Some(Terrain::Ford))
    }
}

pub struct Gazetteer {
    grid: Grid,
    /// Those of the two armies.
    edges: [Edge; 2],
    pub landmarks: Vec<Landmark>,
    of_square: BTreeMap<Square, usize>,
    /// The names on the board that the scenario's rows use, with their squares.
    named_places: BTreeMap<String, BTreeSet<Square>>,
    /// Its name, where it has no crossing of its own to be called by.
    pub river: Option<String>,
}

impl Gazetteer {
    pub fn new(scenario: &Scenario, position: &Position, names: &[PlaceName]) -> Self {
        let grid = position.grid();
        let edges = SideId::BOTH.map(|side| scenario.sides[side].edge);
        let river = landmarks::river_name(names);
        let landmarks = landmarks::of(scenario, position, names, river.as_deref());
        let mut of_square = BTreeMap::new();
        for (index, mark) in landmarks.iter().enumerate() {
            for square in &mark.squares {
                of_square.insert(*square, index);
            }
        }
        let named_places = scenario.describe(position).places;
        Self { grid: grid.clone(), edges, landmarks, of_square, named_places, river }
    }

    pub fn landmark(&self, square: Square) -> Option<&Landmark> {
        self.of_square.get(&square).map(|at| &self.landmarks[*at])
    }

    pub fn spot(&self, square: Square) -> NamedSquare {
        if let Some(mark) = self.landmark(square) {
            return NamedSquare::landmark(square, mark.name.clone(), mark.within, mark.terrain);
        }
        let (name, at) = if let Some(name) = self.reserve_area(square) {
            let at = format!("in {name}");
            (name, at)
        } else if let Some(at) = self.beside_landmark(square) {
            (format!("the ground {at}"), at)
        } else {
            let (within, name) = self.part_of_field(square);
            let at = format!("{within} {name}");
            (name, at)
        };
        NamedSquare { square, into: format!("to {name}"), name, at, is_landmark: false, terrain: None }
    }

    /// Some squares as one place, which has the first for its square.
    pub fn area(&self, squares: &[Square]) -> NamedSquare {
        let first = squares.first().copied().unwrap_or_default();
        let named = |name: String, within, terrain| NamedSquare::landmark(first, name, within, terrain);
        let is_inside = |square: &Square| squares.contains(square);
        let inside: Vec<&Landmark> = self.landmarks.iter().filter(|mark| mark.squares.iter().all(is_inside)).collect();
        let is_filled = inside.iter().map(|mark| mark.squares.len()).sum::<usize>() == squares.len();
        let own_name =
            self.named_places.iter().find(|(_, its)| its.len() == squares.len() && its.iter().all(is_inside));
        let is_edge = |edge: &&Edge| self.grid.squares().all(|it| (self.grid.depth(it, **edge) == 0) == is_inside(&it));
        let holder = self.landmark(first).filter(|mark| squares.iter().all(|square| mark.squares.contains(square)));

        match (&inside[..], own_name, Edge::ALL.iter().find(is_edge), holder) {
            ([_], ..) if is_filled => self.spot(first),
            (_, Some((name, _)), ..) => {
                named(wording::place(&tidy(name)), self.landmark(first).map_or("at", |mark| mark.within), None)
            }
            ([one, .., _], ..) if is_filled && inside.len() <= MOST_NAMES_IN_AN_AREA => {
                let mut names: Vec<&str> = inside.iter().map(|mark| mark.name.as_str()).collect();
                names.dedup();
                let are_alike = inside.iter().all(|mark| mark.within == one.within);
                named(listed(names, "and"), if are_alike { one.within } else { "at" }, None)
            }
            ([one, ..], ..) if is_filled && inside.iter().all(|mark| mark.noun == one.noun) => {
                named(format!("the {}", wording::some(&one.noun)), one.within, None)
            }
            (_, _, Some(edge), _) => named(format!("the {}ern edge of the field", compass(*edge)), "on", None),
            (.., Some(mark)) => named(format!("part of {}", mark.name), mark.within, mark.terrain),
            _ if squares.len() == 1 => self.spot(first),
            _ => named(self.ground_called(squares, &inside), "on", None),
        }
    }

    /// `the ground about the bridge`, if most of it is next to a landmark that it has inside it.
    fn ground_called(&self, squares: &[Square], inside: &[&Landmark]) -> String {
        let is_near = |square: &&Square, mark: &Landmark| {
            mark.squares.iter().any(|it| self.grid.distance(*it, **square, true) <= 1)
        };
        let reach = |mark: &&&Landmark| squares.iter().filter(|square| is_near(square, mark)).count();
        match inside.iter().max_by_key(reach) {
            Some(mark) if 2 * reach(&mark) >= squares.len() => format!("the ground about {}", mark.name),
            _ => match quarter(&self.grid, squares) {
                "centre" => "the ground in the middle of the field".to_owned(),
                quarter => format!("the ground in the {quarter}"),
            },
        }
    }

    /// `the southern reserve area`, if the square is the wide area behind an army.
    fn reserve_area(&self, square: Square) -> Option<String> {
        let edge = self.edges.into_iter().find(|edge| is_reserve_area(&self.grid, square, *edge))?;
        let quarter = quarter(&self.grid, &[square]);
        let way = if quarter.contains(compass(edge)) { quarter } else { compass(edge) };
        Some(format!("the {way}ern reserve area"))
    }

    /// `below the hill`, `north of the woods`, if the square has a landmark next to it.
    fn beside_landmark(&self, square: Square) -> Option<String> {
        let is_right_beside = |next: Square| self.grid.distance(next, square, false) == 1;
        let is_long = |mark: &Landmark| matches!(mark.terrain, Some(Terrain::River | Terrain::Road));
        let near = self.grid.neighbours(square, true).filter_map(|next| Some((next, self.landmark(next)?)));
        // The best bearing is from a place that the reader knows, and that is right beside the square.
        let (next, mark) = near.max_by_key(|(next, mark)| {
            (mark.is_objective, is_right_beside(*next), mark.proper.is_some(), !is_long(mark))
        })?;
        let name = &mark.name;
        let has_own_bearing = name.contains("ern ") || name.contains(" in the ");
        Some(match mark.terrain {
            Some(Terrain::Hill) => format!("below {name}"),
            Some(Terrain::Town) if mark.within == "on" => format!("below {name}"),
            Some(Terrain::Town | Terrain::Camp) => format!("outside {name}"),
            Some(Terrain::River | Terrain::Road) => format!("by {name}"),
            _ if has_own_bearing || !is_right_beside(next) => format!("near {name}"),
            _ => format!("{} of {name}", bearing(&self.grid, &[next], &[square])),
        })
    }

    /// `on` and `the western flank`.
    fn part_of_field(&self, square: Square) -> (&'static str, String) {
        let quarter = quarter(&self.grid, &[square]);
        let is_upright = matches!(self.edges[0], Edge::Top | Edge::Bottom);
        let flanks = if is_upright { ["west", "east"] } else { ["north", "south"] };
        match flanks.iter().find(|flank| quarter.contains(**flank)) {
            Some(flank) => ("on", format!("the {flank}ern flank")),
            None if quarter == "centre" => ("in", "the middle of the field".to_owned()),
            None => ("in", format!("the {quarter} of the field")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::battle::Cells;
    use crate::engine::rules::Preset;
    use crate::engine::rules::testing::{Sketch, square};
    use crate::workbook::board::Called;

    fn places(ground: &str, names: &[(&str, Terrain, &str)], asked: &str) -> String {
        places_on(Grid::new(7, 5).unwrap(), ground, names, asked)
    }

    fn places_on(grid: Grid, ground: &str, names: &[(&str, Terrain, &str)], asked: &str) -> String {
        let mut sketch = Sketch::new(Preset::Francesia, "1x1").ground(ground).red("a3 inf").blue("a1 inf");
        sketch.setup.grid = grid;
        let named = |&(at, of, name): &(&str, Terrain, &str)| PlaceName {
            square: square(at),
            of: of.into(),
            called: Called::Name(name.to_owned()),
        };
        let (scenario, position) = sketch.build();
        let gazetteer = Gazetteer::new(&scenario, &position, &names.iter().map(named).collect::<Vec<_>>());
        asked.split(' ').map(|at| gazetteer.spot(square(at)).at).collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn huts_and_a_fence_are_part_of_a_camp() {
        assert_eq!(places("c1 camp, town, enclosure", &[], "c1 c2"), "in the camp; outside the camp");
    }

    #[test]
    fn a_hex_has_a_bearing_for_each_of_its_six_sides() {
        let hexes = Grid::with_cells(7, 5, Cells::OffsetRows).unwrap();
        let told = places_on(hexes, "d3 woods", &[], "c2 d2 c3 e3 c4 d4").replace(" of the woods", "");
        assert_eq!(told, "north-west; north-east; west; east; south-west; south-east");
    }

    #[test]
    fn a_wide_area_behind_the_wings_is_a_reserve_area_and_all_the_wings_are_before_it() {
        let grid = Grid::parse_in_full("0,0,3,1; 0,1,1,2; 1,1,2,2; 2,1,3,2; 0,2,3,3").unwrap();
        assert_eq!(
            places_on(grid, "a3 woods", &[], "a1 a2 c2"),
            "in the northern reserve area; north of the woods; north of the woods"
        );
    }

    #[test]
    fn a_road_is_one_place_but_for_a_spot_on_it_that_has_a_name() {
        let names = [("d1", Terrain::Road, "Salt Gate")];
        let ground = "d1 road; d2 road; d3 road, river; d4 road";
        assert_eq!(places(ground, &names, "d1 d2 d3 d4"), "at Salt Gate; on the road; on the bridge; on the road");
    }

    #[test]
    fn objectives_in_a_row_are_counted_off() {
        assert_eq!(
            places("a3 objective; c3 objective; d3 objective; g3 objective", &[], "c3 d3"),
            "at the second objective from the west; at the central objective"
        );
    }

    #[test]
    fn a_name_covers_the_whole_wood_and_other_woods_go_by_the_compass() {
        let names = [("a1", Terrain::Woods, "Blackwood Forest")];
        assert_eq!(
            places("a1 woods; b1 woods; d3 woods; g3 woods", &names, "b1 d3 g3 a5"),
            "in Blackwood Forest; in the western woods; in the eastern woods; on the western flank"
        );
    }

    #[test]
    fn a_rivers_name_runs_its_length_but_is_not_its_bridges() {
        let names = [("b3", Terrain::River, "River Tweed")];
        let ground = "a3 river; b3 river, bridge; c3 river";
        assert_eq!(places(ground, &names, "a3 b3 c3"), "in the River Tweed; on the bridge; in the River Tweed");
    }
}
