//! The ground, called what a reader would call it. The top of the map is north.

use std::collections::BTreeMap;

use super::wording::{self, tidy};
use crate::engine::battle::{Edge, Grid, Ground, Position, SideId, Square, Terrain, Terrains};
use crate::engine::rules::Scenario;
use crate::sorting::ColdSort;
use crate::words::Worded;
use crate::workbook::board::{Called, PlaceName};

/// What each terrain is called and whether troops are in it or on it, the most telling first.
const FEATURES: [(Terrain, &str, &str); 12] = [
    (Terrain::Bridge, "bridge", "on"),
    (Terrain::Ford, "ford", "at"),
    (Terrain::Redoubt, "redoubt", "in"),
    (Terrain::Camp, "camp", "in"),
    (Terrain::Town, "village", "in"),
    (Terrain::Hill, "hill", "on"),
    (Terrain::Woods, "woods", "in"),
    (Terrain::Enclosure, "enclosures", "in"),
    (Terrain::River, "river", "in"),
    (Terrain::Rough, "rough ground", "on"),
    (Terrain::Impassable, "impassable ground", "on"),
    (Terrain::Objective, "objective", "at"),
];

/// Squares that lie together and go by one name. An objective is always one by itself.
#[derive(Clone, Debug)]
pub struct Landmark {
    pub squares: Vec<Square>,
    /// `None` for open ground that the player has named.
    pub terrain: Option<Terrain>,
    /// `woods`, `orchard`.
    pub noun: String,
    /// `Blackwood Forest`.
    pub proper: Option<String>,
    /// What tells it from every other: `the western woods`.
    pub name: String,
    pub is_objective: bool,
    within: &'static str,
}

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
    /// One that was found in the course of the battle.
    pub fn new_ford(square: Square) -> Self {
        let [name, at, into] = ["the", "at the", "to the"].map(|lead| format!("{lead} new-found ford"));
        Self { square, name, at, into, is_landmark: true, terrain: Some(Terrain::Ford) }
    }
}

pub struct Gazetteer {
    grid: Grid,
    /// The two points of the compass that the armies have on either hand.
    flanks: [&'static str; 2],
    pub landmarks: Vec<Landmark>,
    of_square: BTreeMap<Square, usize>,
    /// Its name, where it has no crossing of its own to be called by.
    pub river: Option<String>,
}

impl Gazetteer {
    pub fn new(scenario: &Scenario, position: &Position, names: &[PlaceName]) -> Self {
        let grid = position.grid();
        let terrains = &scenario.rules.terrains;
        let is_upright = matches!(scenario.sides[SideId::First].edge, Edge::Top | Edge::Bottom);
        let flanks = if is_upright { ["west", "east"] } else { ["north", "south"] };
        let mut waiting: BTreeMap<Square, Landmark> =
            grid.squares().filter_map(|it| Some((it, feature(it, position.ground(it), terrains, names)?))).collect();
        let mut seeds = Vec::from_iter(waiting.keys().copied());
        seeds.cold_sort_by_key(|square| waiting[square].proper.is_none());
        let mut landmarks = Vec::new();
        for seed in seeds {
            let Some(mut mark) = waiting.remove(&seed) else { continue };
            let mut reached = 0;
            while let Some(&square) = mark.squares.get(reached) {
                for next in grid.neighbours(square, false) {
                    if waiting.get(&next).is_some_and(|other| mark.takes_in(other)) {
                        mark.squares.extend(waiting.remove(&next).map(|_| next));
                    }
                }
                reached += 1;
            }
            landmarks.push(mark);
        }
        let river = river_name(names);
        christen(&mut landmarks, grid, river.as_deref());
        let of_square = landmarks.iter().enumerate().flat_map(|(at, it)| it.squares.iter().map(move |it| (*it, at)));
        Self { grid, flanks, of_square: of_square.collect(), landmarks, river }
    }

    pub fn landmark(&self, square: Square) -> Option<&Landmark> {
        self.of_square.get(&square).map(|at| &self.landmarks[*at])
    }

    pub fn spot(&self, square: Square) -> NamedSquare {
        if let Some(Landmark { name, within, terrain, .. }) = self.landmark(square) {
            let way = match *within {
                "in" => "into",
                "on" => "onto",
                _ => "to",
            };
            let at = format!("{within} {name}");
            let into = format!("{way} {name}");
            return NamedSquare { square, name: name.clone(), at, into, is_landmark: true, terrain: *terrain };
        }
        let near = self.grid.neighbours(square, true).filter_map(|next| Some((next, self.landmark(next)?)));
        // The best bearing is from a place that the reader knows, and that is right beside the square.
        let fame = |(next, it): &(Square, &Landmark)| {
            (
                it.is_objective,
                next.distance(square, false) == 1,
                it.proper.is_some(),
                it.terrain != Some(Terrain::River),
            )
        };
        let (name, at) = match near.max_by_key(fame) {
            Some((next, mark)) => {
                let side = bearing(centre_of(&[next]), centre_of(&[square]));
                let at = match mark.terrain {
                    Some(Terrain::Hill) => format!("below {}", mark.name),
                    Some(Terrain::Town | Terrain::Camp) => format!("outside {}", mark.name),
                    Some(Terrain::River) => format!("by {}", mark.name),
                    _ if next.distance(square, false) > 1
                        || mark.name.contains("ern ")
                        || mark.name.contains(" in the ") =>
                    {
                        format!("near {}", mark.name)
                    }
                    _ => format!("{side} of {}", mark.name),
                };
                (format!("the ground {at}"), at)
            }
            None => {
                let quarter = quarter(self.grid, &[square]);
                let (within, name) = match self.flanks.iter().find(|flank| quarter.contains(**flank)) {
                    Some(flank) => ("on", format!("the {flank}ern flank")),
                    None if quarter == "centre" => ("in", "the middle of the field".to_owned()),
                    None => ("in", format!("the {quarter} of the field")),
                };
                (name.clone(), format!("{within} {name}"))
            }
        };
        NamedSquare { square, into: format!("to {name}"), name, at, is_landmark: false, terrain: None }
    }
}

impl Landmark {
    fn takes_in(&self, other: &Self) -> bool {
        let is_crossing = matches!(self.terrain, Some(Terrain::Bridge | Terrain::Ford));
        (self.terrain, &self.noun) == (other.terrain, &other.noun)
            && !(self.is_objective || other.is_objective || is_crossing)
            && (other.proper.is_none() || other.proper == self.proper)
    }

    fn touches(&self, other: &Self) -> bool {
        self.squares.iter().any(|own| other.squares.iter().any(|it| own.distance(*it, false) == 1))
    }
}

fn is_rivers(name: &PlaceName) -> bool {
    name.of == Terrain::River.into()
}

/// Two rivers with names of their own are each called where they are labelled, and elsewhere only "the river".
fn river_name(names: &[PlaceName]) -> Option<String> {
    let best = names.iter().filter(|name| is_rivers(name)).map(|name| &name.called).min()?;
    let is_rival = |it: &PlaceName| is_rivers(it) && matches!(it.called, Called::Name(_)) && it.called != *best;
    (!names.iter().any(is_rival)).then(|| match best {
        Called::Name(name) => wording::place(&tidy(name)),
        Called::Noun(noun) => format!("the {}", tidy(noun)),
    })
}

/// The landmark that one square would be by itself.
fn feature(square: Square, ground: Ground, terrains: &Terrains, names: &[PlaceName]) -> Option<Landmark> {
    let own = terrains.own_rows().find(|(part, _)| ground.includes(*part));
    let chief = own.map_or(ground, |(part, _)| part);
    let usual = FEATURES.iter().find(|(terrain, ..)| chief.has(*terrain));
    let terrain = usual.map(|(terrain, ..)| *terrain);
    // A name is the whole square's, unless it is that of the river under a bridge.
    let here = || names.iter().filter(|it| it.square == square && (!is_rivers(it) || terrain == Some(Terrain::River)));
    let proper = here().find_map(|it| if let Called::Name(name) = &it.called { Some(name) } else { None });
    let fits = |it: &&PlaceName| it.of.is_open() || terrain.is_none_or(|terrain| it.of.has(terrain));
    let noun =
        here().filter(fits).find_map(|it| if let Called::Noun(noun) = &it.called { Some(&**noun) } else { None });
    let is_wooded_hill = terrain == Some(Terrain::Hill) && ground.has(Terrain::Woods);
    let noun = noun.or(own.map(|(_, row)| &*row.name)).or(is_wooded_hill.then_some("wooded hill"));
    let noun = noun.or(usual.map(|(_, noun, _)| *noun)).or(proper.map(|_| "place"))?;
    let within = match usual {
        _ if noun.ends_with("marsh") || ["swamp", "bog", "sunken road"].contains(&noun) => "in",
        _ if ["wall", "fence", "hedge", "hedgerow", "farm", "mill", "church", "barricade"].contains(&noun) => "at",
        Some((.., within)) => within,
        None if own.is_some() => "in",
        None => "at",
    };
    Some(Landmark {
        squares: vec![square],
        terrain,
        noun: tidy(noun),
        proper: proper.map(|name| wording::place(&tidy(name))),
        name: String::new(),
        is_objective: ground.has(Terrain::Objective),
        within,
    })
}

/// Gives each landmark the shortest name that tells it from the others.
fn christen(landmarks: &mut [Landmark], grid: Grid, river: Option<&str>) {
    let name = |(index, mark): (usize, &Landmark)| {
        let others = || landmarks.iter().enumerate().filter(move |(at, _)| *at != index).map(|(_, other)| other);
        let is_whole = |other: &&Landmark| other.proper.is_some() && other.noun == mark.noun && other.touches(mark);
        match (&mark.proper, mark.terrain) {
            (Some(proper), _) => return proper.clone(),
            (None, Some(Terrain::River)) if !mark.is_objective => {
                return river.map_or_else(|| format!("the {}", mark.noun), str::to_owned);
            }
            (None, Some(Terrain::Hill | Terrain::Woods | Terrain::Town)) if !mark.is_objective => {
                if let Some(Landmark { proper: Some(whole), squares, .. }) = others().find(is_whole) {
                    let last = whole.rsplit(' ').next().filter(|last| Terrain::from_word(last).is_some());
                    let whole = last.map_or_else(|| whole.clone(), |last| format!("the {}", last.to_lowercase()));
                    return format!("the {}ern end of {whole}", bearing(centre_of(squares), centre_of(&mark.squares)));
                }
            }
            _ => {}
        }
        let is_alike = |other: &&Landmark| other.noun == mark.noun && other.proper.is_none();
        let rivals: Vec<&Landmark> = others().filter(is_alike).collect();
        let own = centre_of(&mark.squares);
        let mut theirs = rivals.iter().map(|it| centre_of(&it.squares));
        let is_furthest = |(x, y): (f32, f32)| theirs.clone().all(|it| (own.0 - it.0) * x + (own.1 - it.1) * y >= 1.0);
        let ways = [("west", (-1.0, 0.0)), ("east", (1.0, 0.0)), ("north", (0.0, -1.0)), ("south", (0.0, 1.0))];
        let way = ways.into_iter().find(|(_, way)| is_furthest(*way));
        let part = quarter(grid, &mark.squares);
        let is_alone = rivals.iter().all(|it| quarter(grid, &it.squares) != part);
        match way {
            _ if theirs.next().is_none() => format!("the {}", mark.noun),
            Some((way, _)) => format!("the {way}ern {}", mark.noun),
            None if is_alone && part == "centre" => format!("the central {}", mark.noun),
            None if is_alone && part.contains('-') => format!("the {part}ern {}", mark.noun),
            // It matters which objective is meant, even if nothing but its square will tell.
            None if mark.is_objective && !is_alone => {
                counted_off(mark, &rivals).unwrap_or_else(|| format!("the {} at {}", mark.noun, mark.squares[0]))
            }
            None => format!("the {} in the {part}", mark.noun),
        }
    };
    let names: Vec<String> = landmarks.iter().enumerate().map(name).collect();
    landmarks.iter_mut().zip(names).for_each(|(mark, name)| mark.name = name);
}

/// `the second bridge from the west`, if none of the others is level with it.
fn counted_off(mark: &Landmark, rivals: &[&Landmark]) -> Option<String> {
    let along = |it: &Landmark, axis: usize| <[f32; 2]>::from(centre_of(&it.squares))[axis];
    ["west", "north"].into_iter().enumerate().find_map(|(axis, edge)| {
        let leads = || rivals.iter().map(|it| along(mark, axis) - along(it, axis));
        let place =
            ["second", "third", "fourth", "fifth"].get(leads().filter(|it| *it > 0.0).count().checked_sub(1)?)?;
        leads().all(|lead| lead.abs() >= 1.0).then(|| format!("the {place} {} from the {edge}", mark.noun))
    })
}

pub fn centre_of(squares: &[Square]) -> (f32, f32) {
    let mean = |of: fn(&Square) -> u8| squares.iter().map(|it| f32::from(of(it))).sum::<f32>() / squares.len() as f32;
    (mean(|it| it.column), mean(|it| it.row))
}

/// The point of the compass, of eight, that leads from one place to another.
pub fn bearing(from: (f32, f32), to: (f32, f32)) -> &'static str {
    let x = to.0 - from.0;
    let y = to.1 - from.1;
    let step = |own: f32, other: f32| {
        if own.abs() * 2.0 <= other.abs() || own == 0.0 {
            1
        } else if own < 0.0 {
            0
        } else {
            2
        }
    };
    COMPASS[step(y, x)][step(x, y)]
}

const COMPASS: [[&str; 3]; 3] =
    [["north-west", "north", "north-east"], ["west", "centre", "east"], ["south-west", "south", "south-east"]];

/// The ninth of the field that the squares are in.
pub fn quarter(grid: Grid, squares: &[Square]) -> &'static str {
    let (x, y) = centre_of(squares);
    let third = |at: f32, length: u8| match (at + 0.5) / f32::from(length) {
        ..0.36 => 0,
        0.64.. => 2,
        _ => 1,
    };
    COMPASS[third(y, grid.rows())][third(x, grid.columns())]
}

pub fn compass(edge: Edge) -> &'static str {
    match edge {
        Edge::Top => "north",
        Edge::Bottom => "south",
        Edge::Left => "west",
        Edge::Right => "east",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::rules::Preset;
    use crate::engine::rules::testing::{Sketch, square};

    fn places(ground: &str, names: &[(&str, Terrain, &str)], asked: &str) -> String {
        let sketch = Sketch::new(Preset::Francesia, "7x5").ground(ground).red("a5 inf").blue("g1 inf");
        let named = |&(at, of, name): &(&str, Terrain, &str)| PlaceName {
            square: square(at),
            of: of.into(),
            called: Called::Name(name.to_owned()),
        };
        let (scenario, position) = sketch.build();
        let gazetteer = Gazetteer::new(&scenario, &position, &Vec::from_iter(names.iter().map(named)));
        asked.split(' ').map(|at| gazetteer.spot(square(at)).at).collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn huts_and_a_fence_are_part_of_a_camp() {
        assert_eq!(places("c1 camp, town, enclosure", &[], "c1 c2"), "in the camp; outside the camp");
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
