//! The features of a field, each with the shortest name that tells it from the others.

use std::collections::BTreeMap;

use super::compass::{bearing, centre_of, compass, joined_to, quarter};
use super::prizes::Prize;
use super::wording::{self, tidy};
use crate::engine::battle::{Edge, Grid, Ground, Position, Square, Terrain, Terrains};
use crate::engine::rules::Scenario;
use crate::sorting::ColdSort;
use crate::words::Worded;
use crate::workbook::board::{Called, PlaceName};

/// What each terrain is called and whether troops are in it or on it, the most telling first.
const FEATURES: [(Terrain, &str, &str); 13] = [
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
    (Terrain::Road, "road", "on"),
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
    /// `in`, `on` or `at`.
    pub within: &'static str,
}

/// A square that a side must have counts as an objective.
pub fn of(scenario: &Scenario, position: &Position, names: &[PlaceName], river: Option<&str>) -> Vec<Landmark> {
    let grid = position.grid();
    let terrains = &scenario.rules.terrains;
    let prizes: Vec<Square> = Prize::all(scenario, position).iter().filter_map(Prize::sole_square).collect();
    let mut singles = BTreeMap::new();
    for square in grid.squares() {
        let mut ground = position.ground(square);
        if ground.is_bridge() {
            ground = ground.with(Terrain::Bridge);
        }
        if prizes.contains(&square) {
            ground = ground.with(Terrain::Objective);
        }
        if let Some(mut mark) = feature(square, ground, terrains, names) {
            let ways = grid.neighbours(square, false).filter(|next| position.ground(*next).has(Terrain::Road));
            if mark.is_objective && mark.noun == "road" && ways.count() > 2 {
                "crossroads".clone_into(&mut mark.noun);
            }
            if mark.is_spot_on_road() {
                mark.within = "at";
            }
            singles.insert(square, mark);
        }
    }
    let mut landmarks = join_neighbours(singles, grid);
    for index in 0..landmarks.len() {
        landmarks[index].name = shortest_name(&landmarks, index, grid, river);
    }
    landmarks
}

impl Landmark {
    /// Whether it is a crossroads or the like, whose name is not the whole road's.
    fn is_spot_on_road(&self) -> bool {
        let is_a_way = |name: &str| {
            ["road", "lane", "track", "way", "street", "pike", "path", "trail"].iter().any(|word| name.ends_with(word))
        };
        let is_spot = match &self.proper {
            Some(name) => !is_a_way(&name.to_lowercase()),
            None => self.noun == "crossroads",
        };
        is_spot && self.terrain == Some(Terrain::Road)
    }

    pub fn is_plain_road(&self) -> bool {
        self.terrain == Some(Terrain::Road) && !self.is_spot_on_road()
    }

    fn takes_in(&self, other: &Self) -> bool {
        let is_crossing = matches!(self.terrain, Some(Terrain::Bridge | Terrain::Ford));
        let is_spot = self.is_spot_on_road() || other.is_spot_on_road();
        let stays_apart = self.is_objective || other.is_objective || is_crossing || is_spot;
        let is_alike = self.terrain == other.terrain && self.noun == other.noun;
        let has_other_name = other.proper.is_some() && other.proper != self.proper;
        is_alike && !stays_apart && !has_other_name
    }

    fn touches(&self, other: &Self, grid: &Grid) -> bool {
        self.squares.iter().any(|own| other.squares.iter().any(|it| grid.distance(*own, *it, false) == 1))
    }
}

/// Grows landmarks of one square each into whole woods and ridges. Those with names grow first.
fn join_neighbours(mut waiting: BTreeMap<Square, Landmark>, grid: &Grid) -> Vec<Landmark> {
    let mut seeds: Vec<Square> = waiting.keys().copied().collect();
    seeds.cold_sort_by_key(|square| waiting[square].proper.is_none());
    let mut landmarks = Vec::new();
    for seed in seeds {
        let Some(mut mark) = waiting.remove(&seed) else { continue };
        mark.squares = joined_to(grid, seed, |next| waiting.get(&next).is_some_and(|other| mark.takes_in(other)));
        for square in &mark.squares {
            waiting.remove(square);
        }
        landmarks.push(mark);
    }
    landmarks
}

/// Troops are on Chapel Knoll and at Salt Pass, whatever the ground in each of their squares.
fn within_by_name(name: &str) -> Option<&'static str> {
    match name.rsplit(' ').next()? {
        "Pass" | "Gap" | "Cross" | "Farm" | "Mill" | "Church" | "Inn" | "House" => Some("at"),
        "Hill" | "Knoll" | "Ridge" | "Heights" | "Down" | "Moor" | "Heath" | "Bank" => Some("on"),
        "Wood" | "Woods" | "Forest" | "Garden" | "Valley" => Some("in"),
        _ => None,
    }
}

fn is_rivers(name: &PlaceName) -> bool {
    name.of == Terrain::River.into()
}

/// Two rivers with names of their own are each called where they are labelled, and elsewhere only "the river".
pub fn river_name(names: &[PlaceName]) -> Option<String> {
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
    let mut proper = None;
    let mut players_noun = None;
    // A name is the whole square's, unless it is that of the river under a bridge.
    for name in names.iter().filter(|it| it.square == square && (!is_rivers(it) || terrain == Some(Terrain::River))) {
        let fits = name.of.is_open() || terrain.is_none_or(|terrain| name.of.has(terrain));
        match &name.called {
            Called::Name(name) if proper.is_none() => proper = Some(name),
            Called::Noun(noun) if players_noun.is_none() && fits => players_noun = Some(&**noun),
            _ => {}
        }
    }
    let noun = match (players_noun, own, usual) {
        (Some(noun), ..) => noun,
        (_, Some((_, row)), _) => &*row.name,
        _ if terrain == Some(Terrain::Hill) && ground.has(Terrain::Woods) => "wooded hill",
        (.., Some((_, noun, _))) => *noun,
        _ if proper.is_some() => "place",
        _ => return None,
    };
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
        within: proper.and_then(|name| within_by_name(name)).unwrap_or(within),
    })
}

/// The shortest name that tells one of the landmarks from the others.
fn shortest_name(landmarks: &[Landmark], index: usize, grid: &Grid, river: Option<&str>) -> String {
    let mark = &landmarks[index];
    if let Some(proper) = &mark.proper {
        return proper.clone();
    }
    let alike = landmarks.iter().enumerate().filter(|(at, other)| *at != index && other.noun == mark.noun);
    let (named, rivals): (Vec<&Landmark>, Vec<&Landmark>) =
        alike.map(|(_, other)| other).partition(|other| other.proper.is_some());
    let name = match mark.terrain {
        _ if mark.is_objective && mark.is_plain_road() => as_part_of_road(mark, landmarks, grid),
        _ if mark.is_objective => None,
        Some(Terrain::River) => Some(river.map_or_else(|| format!("the {}", mark.noun), str::to_owned)),
        Some(Terrain::Road) if mark.is_plain_road() => Some(format!("the {}", mark.noun)),
        Some(Terrain::Hill | Terrain::Woods | Terrain::Town) => as_end_of_another(mark, &named, grid),
        _ => None,
    };
    name.unwrap_or_else(|| among_rivals(mark, &rivals, grid))
}

/// `the northern end of the road`, `the road north of the bridge`.
fn as_part_of_road(mark: &Landmark, landmarks: &[Landmark], grid: &Grid) -> Option<String> {
    let noun = &mark.noun;
    let square = mark.squares[0];
    let is_crossing = |other: &&Landmark| matches!(other.terrain, Some(Terrain::Bridge | Terrain::Ford));
    let mut edges = Edge::ALL.iter().filter(|edge| grid.depth(square, **edge) == 0);
    let roads = landmarks.iter().filter(|other| other.terrain == Some(Terrain::Road)).flat_map(|road| &road.squares);
    let is_end = roads.filter(|other| grid.distance(square, **other, false) == 1).count() <= 1;
    if let (Some(edge), None, true) = (edges.next(), edges.next(), is_end) {
        return Some(format!("the {}ern end of the {noun}", compass(*edge)));
    }
    let crossing = landmarks.iter().filter(is_crossing).find(|other| other.touches(mark, grid))?;
    let name = crossing.proper.clone().unwrap_or_else(|| format!("the {}", crossing.noun));
    Some(format!("the {noun} {} of {name}", bearing(grid, &crossing.squares, &mark.squares)))
}

/// `the eastern end of the ridge`, if it touches one of its own kind that has a name.
fn as_end_of_another(mark: &Landmark, named: &[&Landmark], grid: &Grid) -> Option<String> {
    let whole = named.iter().find(|other| other.touches(mark, grid))?;
    let proper = whole.proper.as_ref()?;
    let name = match proper.rsplit(' ').next() {
        Some(last) if Terrain::from_word(last).is_some() => format!("the {}", last.to_lowercase()),
        _ => proper.clone(),
    };
    let way = bearing(grid, &whole.squares, &mark.squares);
    (way != "centre").then(|| format!("the {way}ern end of {name}"))
}

/// A name by the compass, which tells it from the others of its kind that have no names.
fn among_rivals(mark: &Landmark, rivals: &[&Landmark], grid: &Grid) -> String {
    let noun = &mark.noun;
    if rivals.is_empty() {
        return format!("the {noun}");
    }
    let leads: Vec<(f32, f32)> = rivals.iter().map(|rival| lead_over(mark, rival, grid)).collect();
    for (way, x, y) in [("west", -1.0, 0.0), ("east", 1.0, 0.0), ("north", 0.0, -1.0), ("south", 0.0, 1.0)] {
        let is_furthest = leads.iter().all(|(east, south)| east * x + south * y >= 1.0);
        if is_furthest {
            return format!("the {way}ern {noun}");
        }
    }

    let part = quarter(grid, &mark.squares);
    let is_alone = rivals.iter().all(|rival| quarter(grid, &rival.squares) != part);
    if is_alone && part == "centre" {
        format!("the central {noun}")
    } else if is_alone && part.contains('-') {
        format!("the {part}ern {noun}")
    } else if mark.is_objective && !is_alone {
        // It matters which objective is meant, even if nothing but its square will tell.
        let (east, south): (Vec<f32>, Vec<f32>) = leads.into_iter().unzip();
        match (counted_off(&east), counted_off(&south)) {
            (Some(nth), _) => format!("the {nth} {noun} from the west"),
            (None, Some(nth)) => format!("the {nth} {noun} from the north"),
            (None, None) => format!("the {noun} at {}", mark.squares[0]),
        }
    } else {
        format!("the {noun} in the {part}")
    }
}

/// How far east and how far south of another a landmark is, in squares.
fn lead_over(mark: &Landmark, other: &Landmark, grid: &Grid) -> (f32, f32) {
    let own = centre_of(grid, &mark.squares);
    let others = centre_of(grid, &other.squares);
    (own.east - others.east, own.south - others.south)
}

/// A landmark's place in a row, from `second` to `fifth`, by its leads over the others, if none is level with it.
fn counted_off(leads: &[f32]) -> Option<&'static str> {
    let before = leads.iter().filter(|lead| **lead > 0.0).count();
    let is_clear = leads.iter().all(|lead| lead.abs() >= 1.0);
    (is_clear && (1..5).contains(&before)).then(|| wording::ORDINALS[before])
}
