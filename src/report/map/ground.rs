//! The terrain: washes of colour and contours, then water, then trees, houses and tents.

use std::collections::{BTreeMap, BTreeSet};

use super::regions::{centre, outline, wobble};
use super::rivers::RiverNetwork;
use crate::engine::battle::{Edge, Grid, Ground, Square, Terrain, Terrains};
use crate::report::picture::{Area, Canvas, CanvasPoint, point};

pub const SYMBOLS: &str = include_str!("symbols.svg");
pub const OPEN: &str = "#F1EAD0";

/// Terrain that is a wash with symbols on it: its colour, its symbols, and how many stand in a row across a square.
const COVER: [(Terrain, &str, [&str; 3], u8); 5] = [
    (Terrain::Rough, "#DDD3A6", ["scrub", "stones", "scrub"], 4),
    (Terrain::Woods, "#C2D19B", ["tree", "fir", "tree"], 5),
    (Terrain::Camp, "#E6D7AE", ["tent"; 3], 3),
    (Terrain::Town, "#DFCDB2", ["house"; 3], 3),
    (Terrain::Impassable, "#9B958A", ["crag"; 3], 4),
];

/// Draws a field whose squares will be `cell` across on the page. The smaller they are, the fewer and larger the symbols.
pub fn draw(canvas: &mut Canvas, grid: Grid, ground: &BTreeMap<Square, Ground>, edge: Edge, cell: f32) {
    let with =
        |terrain| ground.iter().filter(|(_, it)| shows(**it, terrain)).map(|(at, _)| *at).collect::<BTreeSet<_>>();
    hills(canvas, &with(Terrain::Hill), cell);
    for (terrain, wash, ..) in COVER {
        let path = outline(&with(terrain), 4.0, terrain as u64);
        if !path.is_empty() {
            canvas.draw(format!(r#"<path d="{path}" fill="{wash}" fill-opacity=".62"/>"#));
        }
    }
    for square in with(Terrain::Enclosure) {
        fields(canvas, square, cell);
    }
    let is_fenced = |(_, it): &(&Square, &Ground)| it.has(Terrain::Camp) && it.has(Terrain::Enclosure);
    palisade(canvas, &ground.iter().filter(is_fenced).map(|(at, _)| *at).collect(), cell);
    earthworks(canvas, &with(Terrain::Redoubt), cell);
    let rivers =
        RiverNetwork::new(grid, ground, if matches!(edge, Edge::Top | Edge::Bottom) { (1, 0) } else { (0, 1) });
    rivers.draw(canvas);
    let towns = with(Terrain::Town);
    for (square, ground) in ground {
        let has_church = grid.neighbours(*square, true).all(|next| next > *square || !towns.contains(&next));
        scenery(canvas, *square, *ground, &rivers.course(*square), has_church, cell);
    }
}

/// The buildings and the fence of a camp are its huts and its palisade, and not a village and fields.
fn shows(ground: Ground, terrain: Terrain) -> bool {
    ground.has(terrain) && !(ground.has(Terrain::Camp) && matches!(terrain, Terrain::Town | Terrain::Enclosure))
}

/// The terrain of a square that has a sign of its own in the key.
pub fn as_drawn(ground: Ground, terrains: &Terrains) -> Ground {
    let is_shown = |part: &Ground| part.built_in().iter().all(|terrain| shows(ground, terrain));
    terrains.parts(ground).map(|(part, _)| part).filter(is_shown).collect()
}

/// Stakes on a rail, round all the squares that lie together.
fn palisade(canvas: &mut Canvas, squares: &BTreeSet<Square>, cell: f32) {
    let path = outline(squares, 4.0, Terrain::Camp as u64);
    let weight = weight(cell);
    for (colour, width, gap) in [("#6B4E2E", 1.4, 0.9), ("#54432F", 3.8, 5.0), ("#C9A36A", 2.2, 5.0)] {
        if !squares.is_empty() {
            canvas.draw(format!(
                r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{:.1}" stroke-dasharray="0 {:.1}" stroke-linecap="round"/>"#,
                width * weight,
                gap * weight
            ));
        }
    }
}

/// Whether counters would be hard to make out against it.
pub fn has_scenery(ground: &Ground) -> bool {
    ground.has(Terrain::Enclosure) || COVER.iter().any(|(terrain, ..)| ground.has(*terrain))
}

/// How much to thicken a line so that it still shows in a small square.
fn weight(cell: f32) -> f32 {
    (70.0 / cell).clamp(1.0, 2.2)
}

fn hills(canvas: &mut Canvas, squares: &BTreeSet<Square>, cell: f32) {
    if squares.is_empty() {
        return;
    }
    let line = 0.75 * weight(cell);
    let slope = outline(squares, 10.0, 0);
    for (inset, wash) in [(4.0, "#E8D8AC"), (16.0, "#DFC795"), (27.0, "#D6B880"), (38.0, "#CCA96E")] {
        let contour = outline(squares, inset, 0);
        canvas.draw(format!(r##"<path d="{contour}" fill="{wash}" stroke="#A07F48" stroke-width="{line:.1}"/>"##));
    }
    let dashes = format!("{:.1} {:.1}", line * 0.9, line * 4.2);
    canvas.draw(format!(
        r##"<path d="{slope}" fill="none" stroke="#A07F48" stroke-width="8" stroke-dasharray="{dashes}" opacity=".75"/>"##
    ));
}

/// A bastioned rampart round each square, with its ditch.
fn earthworks(canvas: &mut Canvas, squares: &BTreeSet<Square>, cell: f32) {
    const QUARTER: [(f32, f32); 5] = [(-22.0, -36.0), (22.0, -36.0), (26.0, -43.0), (46.0, -46.0), (43.0, -26.0)];
    for square in squares {
        let turned = |turns| QUARTER.map(|corner| (0..turns).fold(corner, |(x, y), _| (-y, x)));
        let corners = (0..4).flat_map(turned).map(|(x, y)| format!("{} ", centre(*square) + point(x, y)));
        let path = format!("M{}z", corners.collect::<String>());
        for (fill, colour, width) in [("#E3D3A8", "#6B5A40", 5.0), ("none", "#C2A670", 3.2)] {
            canvas.draw(format!(
                r#"<path d="{path}" fill="{fill}" stroke="{colour}" stroke-width="{:.1}" stroke-linejoin="round"/>"#,
                width * weight(cell)
            ));
        }
    }
}

/// Three ploughed fields with hedges round them.
fn fields(canvas: &mut Canvas, square: Square, cell: f32) {
    let middle = centre(square);
    let whole = Area::around(centre(square), point(86.0, 86.0));
    let at = |across, down| {
        let at = whole.at(across, down);
        at + point(wobble(at, 1), wobble(at, 2)) * 2.5
    };
    let split = 0.5 + wobble(middle, 3) * 0.16;
    let step = 0.5 + wobble(middle, 4) * 0.14;
    let [a, b, c, d] = [at(0.0, 0.0), at(1.0, 0.0), at(1.0, 1.0), at(0.0, 1.0)];
    let top = a.towards(b, split);
    let bottom = d.towards(c, split + 0.06);
    let right = b.towards(c, step);
    let fork = top.towards(bottom, step + 0.04);
    let plots =
        [([a, top, bottom, d], "#DCDDA4"), ([top, b, right, fork], "#EBDC9E"), ([fork, right, c, bottom], "#CFD9A2")];
    for (index, ([a, b, c, d], crop)) in plots.into_iter().enumerate() {
        canvas.draw(format!(r#"<path d="M{a}L{b} {c} {d}z" fill="{crop}" fill-opacity=".75"/>"#));
        let [a, b, c, d] = if index == 1 { [b, c, d, a] } else { [a, b, c, d] };
        let count = (((b - a).length() / (5.5 * weight(cell))) as u8).max(2);
        let furrow = |n: u8| f32::from(n) / f32::from(count);
        let furrows: String =
            (1..count).map(furrow).map(|n| format!("M{}L{}", a.towards(b, n), d.towards(c, n))).collect();
        canvas.draw(format!(r##"<path d="{furrows}" stroke="#B5A968" stroke-width="{:.1}"/>"##, 0.55 * weight(cell)));
    }
    let hedges = format!("M{a}L{b} {c} {d}zM{top}L{bottom}M{fork}L{right}");
    for (colour, width, dashes) in [("#56703C", 4.6, "0 3.6"), ("#8CAB68", 3.0, "0 3.6")] {
        canvas.draw(format!(
            r#"<path d="{hedges}" fill="none" stroke="{colour}" stroke-width="{:.1}" stroke-dasharray="{dashes}" stroke-linecap="round"/>"#,
            width * weight(cell).sqrt()
        ));
    }
    for corner in [a, c, top, right] {
        canvas.stamp("bush", corner, 1.3);
    }
}

/// Symbols in staggered rows, back to front, shared among the square's kinds of cover and clear of the water.
fn scenery(canvas: &mut Canvas, square: Square, ground: Ground, water: &[CanvasPoint], has_church: bool, cell: f32) {
    let covers: Vec<_> = COVER.iter().filter(|(terrain, ..)| shows(ground, *terrain)).collect();
    let Some(most) = covers.iter().map(|(.., across)| *across).min() else { return };
    let across = most.min((cell / 15.0) as u8).max(2);
    let gap = 82.0 / f32::from(across);
    let mut placed = 0;
    let scale = (gap / 19.0).clamp(1.0, 2.0).min(if cell > 80.0 { 1.15 } else { 2.0 });
    for row in 0..across {
        let in_row = if across > 3 { across - row % 2 } else { across };
        for column in 0..in_row {
            let offset = |index: u8, count: u8| (f32::from(index) - f32::from(count - 1) / 2.0) * gap;
            let slot = centre(square) + point(offset(column, in_row), offset(row, across));
            let at = slot + point(wobble(slot, 1), wobble(slot, 2)) * (gap * 0.17);
            if water.iter().any(|wet| (*wet - at).length() < 21.0) {
                continue;
            }
            let (terrain, _, symbols, _) = covers[placed % covers.len()];
            let is_church = has_church && *terrain == Terrain::Town && placed / covers.len() == 1;
            let symbol = match terrain {
                _ if is_church => "church",
                Terrain::Camp if ground.has(Terrain::Town) && (row + column) % 2 == 1 => "hut",
                _ => symbols[((wobble(slot, 3) + 1.0) * 1.49) as usize],
            };
            canvas.stamp(symbol, at, scale * (1.0 + wobble(slot, 4) * 0.1));
            placed += 1;
        }
    }
}
