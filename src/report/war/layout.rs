//! Where each province lies: where the player has put it, or else where its distances from the others suggest.
//!
//! Only sums, products and square roots are used, so that every machine draws the same map.

use std::collections::VecDeque;

use super::regions::bounds;
use crate::campaign::war::map::Land;
use crate::report::picture::{CanvasPoint, point};
use crate::sorting::ColdSort;

const ROUNDS: usize = 80;
/// No two are closer than this.
const ELBOW_ROOM: f32 = 0.62;

/// A point for each province, with neighbours about 1 apart.
pub fn sites(land: &Land) -> Vec<CanvasPoint> {
    let given: Vec<Option<CanvasPoint>> = land.provinces.iter().map(|it| it.at.map(|[x, y]| point(x, y))).collect();
    let mut sites: Vec<CanvasPoint> = given.iter().flatten().copied().collect();
    if sites.len() < given.len() || spacing(land, &sites) < 1e-6 {
        sites = settle(&steps(land), &given);
    }
    // However far off one has been put, the map is no wider than all its provinces in a row.
    let [least, most] = bounds(sites.iter().copied());
    let scale = 1.0 / spacing(land, &sites).max((most - least).length() / (sites.len() + 4) as f32).max(1e-6);
    sites.iter_mut().for_each(|site| *site = (*site - least) * scale);
    keep_apart(&mut sites);
    sites
}

/// The median length of a border crossing, or where there are none of the way to the nearest province.
fn spacing(land: &Land, sites: &[CanvasPoint]) -> f32 {
    let apart = |a: usize, b: usize| (sites[a] - sites[b]).length();
    let mut lengths: Vec<f32> = (0..sites.len()).flat_map(|a| land.neighbours(a).map(move |b| apart(a, b))).collect();
    if lengths.is_empty() {
        lengths.extend(
            (0..sites.len()).filter_map(|a| (0..sites.len()).filter(|b| *b != a).map(|b| apart(a, b)).reduce(f32::min)),
        );
    }
    lengths.cold_sort_by(f32::total_cmp);
    lengths.get(lengths.len() / 2).copied().unwrap_or(1.0)
}

/// The moves from each province to each other. Those that no march joins are put a good way off.
fn steps(land: &Land) -> Vec<Vec<f32>> {
    let count = land.provinces.len();
    let from = |start: usize| {
        let mut steps = vec![None; count];
        let mut queue = VecDeque::from([(start, 0_u16)]);
        while let Some((place, far)) = queue.pop_front() {
            if steps[place].is_none() {
                steps[place] = Some(far);
                queue.extend(land.neighbours(place).map(|next| (next, far + 1)));
            }
        }
        steps
    };
    let all: Vec<Vec<Option<u16>>> = (0..count).map(from).collect();
    let overseas = all.iter().flatten().flatten().max().map_or(2, |most| most / 2 + 2);
    all.into_iter().map(|row| row.into_iter().map(|far| far.unwrap_or(overseas).into()).collect()).collect()
}

/// Moves each province again and again to where its distances best fit its steps, which is stress majorisation.
fn settle(steps: &[Vec<f32>], given: &[Option<CanvasPoint>]) -> Vec<CanvasPoint> {
    let all = 0..steps.len();
    let furthest = |far: &dyn Fn(usize) -> f32| all.clone().max_by(|a, b| far(*a).total_cmp(&far(*b))).unwrap_or(0);
    // The first guess has the two ends of the land at left and right, and its other two at top and bottom.
    let west = furthest(&|it| steps[0][it]);
    let east = furthest(&|it| steps[west][it]);
    let north = furthest(&|it| steps[west][it].min(steps[east][it]));
    let south = furthest(&|it| steps[north][it] + steps[west][it].min(steps[east][it]));
    let guess = |it: usize| {
        point(steps[west][it] - steps[east][it], steps[north][it] - steps[south][it]) * 0.5 + nudge(it) * 0.3
    };
    let placed: Vec<(usize, CanvasPoint)> =
        given.iter().enumerate().filter_map(|(it, at)| Some((it, (*at)?))).collect();
    let pairs = || placed.iter().flat_map(|a| placed.iter().map(move |b| ((a.1 - b.1).length(), steps[a.0][b.0])));
    let unit = pairs().map(|it| it.0).sum::<f32>() / pairs().map(|it| it.1).sum::<f32>().max(1.0);
    let pinned = |it: usize| given[it].filter(|_| unit > 1e-6).map(|at| at * (1.0 / unit));
    let beside_pinned = |it: usize| {
        let nearest = placed.iter().min_by(|a, b| steps[it][a.0].total_cmp(&steps[it][b.0]))?;
        Some(pinned(nearest.0)? + nudge(it) * steps[it][nearest.0])
    };
    let mut sites: Vec<CanvasPoint> = all.clone().map(|it| beside_pinned(it).unwrap_or_else(|| guess(it))).collect();
    for own in (0..ROUNDS).flat_map(|_| all.clone()).filter(|own| pinned(*own).is_none() && steps.len() > 1) {
        let mut sum = CanvasPoint::default();
        let mut weights = 0.0;
        for (other, far) in steps[own].iter().enumerate().filter(|(other, _)| *other != own) {
            let weight = 1.0 / (far * far);
            sum = sum + (sites[other] + (sites[own] - sites[other]).unit() * *far) * weight;
            weights += weight;
        }
        sites[own] = sum * (1.0 / weights);
    }
    sites
}

/// A small step in a direction of its own, to part points that would otherwise fall together.
fn nudge(index: usize) -> CanvasPoint {
    point((index * 37 % 17) as f32 - 8.2, (index * 59 % 23) as f32 - 11.1).unit()
}

fn keep_apart(sites: &mut [CanvasPoint]) {
    for _ in 0..ROUNDS {
        let mut has_moved = false;
        for (a, b) in (0..sites.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let gap = sites[a] - sites[b];
            if gap.length() < ELBOW_ROOM {
                let push = (gap + nudge(a) * 0.01).unit() * ((ELBOW_ROOM - gap.length()) * 0.5 + 0.01);
                (sites[a], sites[b], has_moved) = (sites[a] + push, sites[b] - push, true);
            }
        }
        if !has_moved {
            break;
        }
    }
}
