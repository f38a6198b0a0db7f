//! Where each province lies: where the player has put it, or else where its distances from the others suggest.
//!
//! Only sums, products and square roots are used, so that every machine draws the same map.

use std::collections::VecDeque;

use super::atlas::SPAN;
use super::marks::make_room;
use super::regions::bounds;
use crate::campaign::war::map::Land;
use crate::report::picture::{CanvasPoint, point};
use crate::sorting::ColdSort;

const ROUNDS: usize = 80;
/// No two are closer than this.
const ELBOW_ROOM: f32 = 0.62;
/// A length below this is as good as none, and is not divided by.
const TINY: f32 = 1e-6;

/// A province that the player has put somewhere.
struct PlacedProvince {
    province: usize,
    at: CanvasPoint,
}

/// A point for each province, with neighbours about 1 apart.
pub fn sites(land: &Land) -> Vec<CanvasPoint> {
    let given = given(land);
    let mut sites: Vec<CanvasPoint> = given.iter().flatten().copied().collect();
    if sites.len() < given.len() || spacing(land, &sites) < TINY {
        sites = settle(&steps_between(land), &given);
    }

    // However far off one has been put, the map is no wider than all its provinces in a row.
    let [least, most] = bounds(sites.iter().copied());
    let least_spacing = (most - least).length() / (sites.len() + 4) as f32;
    let scale = 1.0 / spacing(land, &sites).max(least_spacing).max(TINY);
    for site in &mut sites {
        *site = (*site - least) * scale;
    }

    keep_apart(&mut sites);
    let mut hearts: Vec<CanvasPoint> = sites.iter().map(|site| *site * SPAN).collect();
    make_room(land, &mut hearts, None);
    hearts.iter().map(|heart| *heart * (1.0 / SPAN)).collect()
}

fn given(land: &Land) -> Vec<Option<CanvasPoint>> {
    land.provinces.iter().map(|province| province.at.map(|[x, y]| point(x, y))).collect()
}

fn placed(given: &[Option<CanvasPoint>]) -> Vec<PlacedProvince> {
    given.iter().enumerate().filter_map(|(province, at)| Some(PlacedProvince { province, at: (*at)? })).collect()
}

/// A place for each province, in the player's own units. One that he has placed stays just there, and the others stay
/// within any picture of this `size`.
pub fn places(land: &Land, size: Option<[f32; 2]>) -> Vec<[f32; 2]> {
    /// How far apart neighbours are put, where nothing gives a scale.
    const USUAL_STEP: f32 = 30.0;
    let given = given(land);
    let placed = placed(&given);
    if placed.len() == given.len() {
        return placed.iter().map(|province| [province.at.x, province.at.y]).collect();
    }

    let steps = steps_between(land);
    let mut sites = settle(&steps, &given);
    let step = Some(step_length(&steps, &placed)).filter(|step| *step > TINY);
    if step.is_none() {
        keep_apart(&mut sites);
    }
    let step = step.unwrap_or(USUAL_STEP);
    let shift = match placed.first() {
        Some(first) => first.at - sites[first.province] * step,
        None => point(step, step) - bounds(sites.iter().copied())[0] * step,
    };
    let mut places = Vec::new();
    for (site, given) in sites.into_iter().zip(given) {
        let mut at = site * step + shift;
        if let Some([across, down]) = size {
            at = point(at.x.min(0.95 * across).max(0.05 * across), at.y.min(0.95 * down).max(0.05 * down));
        }
        let at = given.unwrap_or(at);
        places.push([at.x, at.y]);
    }
    places
}

/// The median length of a border crossing, or where there are none of the way to the nearest province.
pub(super) fn spacing(land: &Land, sites: &[CanvasPoint]) -> f32 {
    let apart = |own: usize, other: usize| (sites[own] - sites[other]).length();
    let mut lengths = Vec::new();
    for own in 0..sites.len() {
        lengths.extend(land.neighbours(own).map(|other| apart(own, other)));
    }
    if lengths.is_empty() {
        for own in 0..sites.len() {
            let others = (0..sites.len()).filter(|other| *other != own);
            if let Some(nearest) = others.map(|other| apart(own, other)).reduce(f32::min) {
                lengths.push(nearest);
            }
        }
    }

    lengths.cold_sort_by(f32::total_cmp);
    lengths.get(lengths.len() / 2).copied().unwrap_or(1.0)
}

/// The moves from each province to each other. Those that no march joins are put a good way off.
fn steps_between(land: &Land) -> Vec<Vec<f32>> {
    let by_land: Vec<Vec<Option<u16>>> = (0..land.provinces.len()).map(|start| steps_from(land, start)).collect();
    let longest = by_land.iter().flatten().flatten().max();
    let overseas = longest.map_or(2, |longest| longest / 2 + 2);
    let filled = |row: Vec<Option<u16>>| row.into_iter().map(|steps| f32::from(steps.unwrap_or(overseas))).collect();
    by_land.into_iter().map(filled).collect()
}

/// The fewest moves to each province, if any march reaches it.
fn steps_from(land: &Land, start: usize) -> Vec<Option<u16>> {
    let mut steps = vec![None; land.provinces.len()];
    let mut queue = VecDeque::from([(start, 0_u16)]);
    while let Some((place, so_far)) = queue.pop_front() {
        if steps[place].is_none() {
            steps[place] = Some(so_far);
            queue.extend(land.neighbours(place).map(|next| (next, so_far + 1)));
        }
    }
    steps
}

/// Moves each province again and again to where its distances best fit its steps, which is stress majorisation.
/// Those that the player has placed stay put, unless they are all in one spot and so give no scale.
fn settle(steps: &[Vec<f32>], given: &[Option<CanvasPoint>]) -> Vec<CanvasPoint> {
    let placed = placed(given);
    let step_length = step_length(steps, &placed);
    let has_scale = step_length > TINY;
    let mut sites = if has_scale { guess_from_placed(steps, &placed, step_length) } else { guess_from_steps(steps) };
    if sites.len() <= 1 {
        return sites;
    }

    for _ in 0..ROUNDS {
        for own in 0..sites.len() {
            let is_pinned = has_scale && given[own].is_some();
            if !is_pinned {
                sites[own] = best_fit(&sites, own, &steps[own]);
            }
        }
    }
    sites
}

/// How long one move is in the player's own units, on average.
fn step_length(steps: &[Vec<f32>], placed: &[PlacedProvince]) -> f32 {
    let mut total_length = 0.0;
    let mut total_steps = 0.0;
    for one in placed {
        for other in placed {
            total_length += (one.at - other.at).length();
            total_steps += steps[one.province][other.province];
        }
    }
    total_length / f32::max(total_steps, 1.0)
}

/// A first guess that has each province beside the nearest one that the player has placed.
fn guess_from_placed(steps: &[Vec<f32>], placed: &[PlacedProvince], step_length: f32) -> Vec<CanvasPoint> {
    let mut sites = Vec::new();
    for (own, steps_to) in steps.iter().enumerate() {
        if let Some(nearest) = placed.iter().min_by(|a, b| steps_to[a.province].total_cmp(&steps_to[b.province])) {
            sites.push(nearest.at * (1.0 / step_length) + nudge(own) * steps_to[nearest.province]);
        }
    }
    sites
}

/// A first guess that has the two ends of the land at left and right, and its other two at top and bottom.
fn guess_from_steps(steps: &[Vec<f32>]) -> Vec<CanvasPoint> {
    let count = steps.len();
    let west = furthest(count, &|place| steps[0][place]);
    let east = furthest(count, &|place| steps[west][place]);
    let from_either_end = |place: usize| steps[west][place].min(steps[east][place]);
    let north = furthest(count, &from_either_end);
    let south = furthest(count, &|place| steps[north][place] + from_either_end(place));

    let guess = |place: usize| {
        let across = steps[west][place] - steps[east][place];
        let down = steps[north][place] - steps[south][place];
        point(across, down) * 0.5 + nudge(place) * 0.3
    };
    (0..count).map(guess).collect()
}

/// Which of so many provinces is furthest by this measure.
fn furthest(count: usize, distance: &dyn Fn(usize) -> f32) -> usize {
    (0..count).max_by(|a, b| distance(*a).total_cmp(&distance(*b))).unwrap_or(0)
}

/// The mean of where each other province would have this one, with the nearer counting for more.
fn best_fit(sites: &[CanvasPoint], own: usize, steps_to: &[f32]) -> CanvasPoint {
    let mut sum = CanvasPoint::default();
    let mut weights = 0.0;
    for (other, &steps) in steps_to.iter().enumerate() {
        if other != own {
            let wanted = sites[other] + (sites[own] - sites[other]).unit() * steps;
            let weight = 1.0 / (steps * steps);
            sum = sum + wanted * weight;
            weights += weight;
        }
    }
    sum * (1.0 / weights)
}

/// A small step in a direction of its own, to part points that would otherwise fall together.
fn nudge(index: usize) -> CanvasPoint {
    point((index * 37 % 17) as f32 - 8.2, (index * 59 % 23) as f32 - 11.1).unit()
}

fn keep_apart(sites: &mut [CanvasPoint]) {
    for _ in 0..ROUNDS {
        let mut has_moved = false;
        for own in 0..sites.len() {
            for other in 0..own {
                let gap = sites[own] - sites[other];
                if gap.length() < ELBOW_ROOM {
                    let push = (gap + nudge(own) * 0.01).unit() * ((ELBOW_ROOM - gap.length()) * 0.5 + 0.01);
                    sites[own] = sites[own] + push;
                    sites[other] = sites[other] - push;
                    has_moved = true;
                }
            }
        }
        if !has_moved {
            break;
        }
    }
}
