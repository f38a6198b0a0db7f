//! Squares, called by what is in them.

use crate::engine::battle::{Edge, Grid, Ground, Position, Square, Terrain, Terrains};

/// What each terrain is called and whether troops are in it or on it, the most telling first.
const FEATURES: [(Terrain, &str, &str); 11] = [
    (Terrain::Bridge, "bridge", "on"),
    (Terrain::Ford, "ford", "in"),
    (Terrain::Redoubt, "redoubt", "in"),
    (Terrain::Town, "village", "in"),
    (Terrain::Camp, "camp", "in"),
    (Terrain::Hill, "hill", "on"),
    (Terrain::Woods, "woods", "in"),
    (Terrain::Enclosure, "enclosures", "in"),
    (Terrain::River, "river", "in"),
    (Terrain::Rough, "rough ground", "on"),
    (Terrain::Objective, "objective", "on"),
];

/// A square as a place.
#[derive(Clone, Copy)]
pub struct Spot<'t> {
    square: Square,
    ground: Ground,
    /// The name of a terrain of the player's that is there, which is the most telling of all.
    own: Option<&'t str>,
}

impl<'t> Spot<'t> {
    pub fn new(position: &Position, terrains: &'t Terrains, square: Square) -> Self {
        let ground = if position.grid().contains(square) { position.ground(square) } else { Ground::OPEN };
        let own = terrains.own_rows().find(|(part, _)| ground.includes(*part));
        Self { square, ground: own.map_or(ground, |(part, _)| part), own: own.map(|(_, row)| row.name.as_str()) }
    }

    pub fn bare(square: Square) -> Self {
        Self { square, ground: Ground::OPEN, own: None }
    }

    fn described(self) -> Option<(&'t str, &'static str)> {
        if self.ground.has(Terrain::Hill) && self.ground.has(Terrain::Woods) {
            return Some(("wooded hill", "on"));
        }
        let usual =
            FEATURES.iter().find(|(terrain, ..)| self.ground.has(*terrain)).map(|(_, noun, within)| (*noun, *within));
        self.own.map(|noun| (noun, usual.map_or("in", |(_, within)| within))).or(usual)
    }

    /// `the woods`, or `None` in the open.
    pub fn feature(self) -> Option<String> {
        self.described().map(|(noun, _)| format!("the {noun}"))
    }

    /// `the woods at b1`, or `c2`.
    pub fn name(self) -> String {
        self.feature().map_or_else(|| self.square.to_string(), |feature| format!("{feature} at {}", self.square))
    }

    /// `in the woods at b1`, or `at c2`.
    pub fn within(self) -> String {
        format!("{} {}", self.described().map_or("at", |(_, within)| within), self.name())
    }

    /// `into the woods at b1`, or `to c2`.
    pub fn entered(self) -> String {
        let way = self.described().map_or("to", |(_, within)| if within == "in" { "into" } else { "onto" });
        format!("{way} {}", self.name())
    }
}

/// Which part of an army's line a square is in, as that army sees it.
pub fn flank(grid: Grid, square: Square, edge: Edge) -> &'static str {
    let (middle, front) = (u16::from(grid.file(square, edge)) * 10 + 5, u16::from(grid.frontage(edge)));
    match middle {
        _ if middle < front * 4 => "left",
        _ if middle > front * 6 => "right",
        _ => "centre",
    }
}

/// `on the left`, `in the centre`.
pub fn on_flank(flank: &str) -> String {
    format!("{} the {flank}", if flank == "centre" { "in" } else { "on" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::rules::testing::square;

    #[test]
    fn one_armys_left_is_the_others_right() {
        let flanks = |edge| ["a1", "b1", "c1", "d1"].map(|name| flank(Grid::new(5, 3).unwrap(), square(name), edge));
        assert_eq!(flanks(Edge::Bottom), ["left", "left", "centre", "right"]);
        assert_eq!(flanks(Edge::Top), ["right", "right", "centre", "left"]);
    }
}
