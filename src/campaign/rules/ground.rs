//! Ground that is rolled for a battle. Each side's half is the other's, turned about or in a mirror, so it favours
//! neither edge.

use std::collections::BTreeMap;

use super::dice::{CampaignRoll, shuffle};
use crate::engine::battle::{Edge, Grid, Ground, PerSide, Side, Square, Terrain};
use crate::engine::rules::Ruleset;
use crate::engine::rules::script::counts_as;

/// A country has two or three kinds of terrain, and not one of each.
const COUNTRIES: [&[Terrain]; 6] = [
    &[Terrain::Woods, Terrain::Hill],
    &[Terrain::Woods, Terrain::Woods, Terrain::Rough],
    &[Terrain::Hill, Terrain::Hill, Terrain::Rough],
    &[Terrain::Enclosure, Terrain::Woods, Terrain::Hill],
    &[Terrain::Enclosure, Terrain::Enclosure, Terrain::Woods],
    &[Terrain::Hill, Terrain::Woods, Terrain::Rough],
];

/// Units that stand one to a square need more room than wings do.
pub fn grid(is_spread: bool) -> Option<Grid> {
    if is_spread { Grid::new(9, 7) } else { Grid::new(5, 3) }
}

/// The squares where an army's centre forms up stay open.
#[cfg(any(test, feature = "page"))]
pub fn roll(grid: &Grid, seed: u64) -> BTreeMap<Square, Ground> {
    roll_country(grid, seed, false).0
}

/// The same, with any terrain that the dice leave out and the rows of Victory and Events name.
pub fn roll_for(rules: &Ruleset, grid: &Grid, seed: u64) -> BTreeMap<Square, Ground> {
    let sides = PerSide([Side::new("attacker", Edge::Bottom), Side::new("defender", Edge::Top)]);
    let wanted = rules.terrains_named(grid, sides);
    let is_of_river = |terrain: &Ground| terrain.built_in().has_any(Ground::CROSSINGS.with(Terrain::River));
    let (mut ground, is_turned) = roll_country(grid, seed, wanted.iter().any(is_of_river));

    let middle = Square::new(grid.columns() / 2, grid.rows() / 2);
    for terrain in wanted {
        if ground.values().any(|there| counts_as(*there, terrain)) {
            continue;
        }
        let sites = if terrain == Terrain::Objective.into() {
            vec![middle]
        } else if terrain == Terrain::Road.into() {
            grid.squares().filter(|square| square.column == middle.column).collect()
        } else {
            // On a crowded field it shares a square, but not the river's.
            let cost = |it: &Square| {
                let is_wet = ground.get(it).map(is_of_river);
                (is_wet, it.row.abs_diff(middle.row), it.column.abs_diff(middle.column))
            };
            let nearest = grid.squares().min_by_key(cost);
            [nearest, nearest.and_then(|square| twin(grid, square, is_turned))].into_iter().flatten().collect()
        };
        for site in sites {
            *ground.entry(site).or_default() |= terrain;
        }
    }
    ground
}

/// With whether one half is the other turned about.
fn roll_country(grid: &Grid, seed: u64, needs_river: bool) -> (BTreeMap<Square, Ground>, bool) {
    let mut dice = CampaignRoll::Ground.dice(seed);
    let mut ground = BTreeMap::new();
    let last = Square::new(grid.columns() - 1, grid.rows() - 1);
    let middle = Square::new(grid.columns() / 2, grid.rows() / 2);
    let country = COUNTRIES[dice.below(COUNTRIES.len())];
    let is_turned = dice.die() > 2;
    // Bricks come back to themselves in only one of the two ways, if either.
    let fits = |is_turned| grid.squares().all(|square| twin(grid, square, is_turned).is_some());
    let is_turned = if fits(is_turned) { is_turned } else { !is_turned };
    let mut lay = |square: Square, terrain: Ground| {
        for square in [square].into_iter().filter(|it| grid.contains(*it)).chain(twin(grid, square, is_turned)) {
            ground.entry(square).or_insert(terrain);
        }
    };

    // A river across the middle, with a bridge and two fords; or a town; or neither. What is laid first stays.
    let face = dice.die();
    match if needs_river { 1 } else { face } {
        1 if grid.rows() % 2 == 1 && middle.column > 0 => {
            lay(middle, Ground::of(&[Terrain::Bridge, Terrain::River]));
            let ford = dice.below(middle.column.into()) as u8;
            for column in [ford, last.column - ford] {
                lay(Square::new(column, middle.row), Ground::of(&[Terrain::Ford, Terrain::River]));
            }
            for column in 0..=last.column {
                lay(Square::new(column, middle.row), Terrain::River.into());
            }
        }
        2 | 3 => lay(middle, Terrain::Town.into()),
        _ => {}
    }

    let is_home = |it: &Square| {
        let is_on_flank =
            !grid.is_area(*it) && [Edge::Left, Edge::Right].iter().any(|edge| grid.depth(*it, *edge) == 0);
        it.row < (grid.rows() / 3).max(1) && !is_on_flank
    };
    let mut sites: Vec<Square> = grid.squares().filter(|it| it.row <= last.row / 2 && !is_home(it)).collect();
    shuffle(&mut sites, &mut dice);
    let count = sites.len() / 6 + 1 + dice.below(2);
    for site in sites.into_iter().take(count) {
        lay(site, country[dice.below(country.len())].into());
    }
    (ground, is_turned)
}

/// The square that is at the same place in the other half of the field.
fn twin(grid: &Grid, square: Square, is_turned: bool) -> Option<Square> {
    let [width, height] = grid.size();
    let tile = grid.tile(square);
    let left = if is_turned { width - tile.right } else { tile.left };
    let top = height - tile.bottom;
    grid.square_at(left, top).filter(|twin| grid.tile(*twin).left == left && grid.tile(*twin).top == top)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::engine::battle::Cells;

    #[test]
    fn hexes_get_the_same_ground_in_each_half_and_none_off_the_field() {
        for (columns, rows, cells) in
            [(13, 9, Cells::OffsetRows), (8, 6, Cells::OffsetRows), (8, 7, Cells::OffsetColumns)]
        {
            let grid = Grid::with_cells(columns, rows, cells).unwrap();
            for ground in (0..20).map(|seed| roll(&grid, seed)) {
                let has_twins = |is_turned| {
                    ground
                        .iter()
                        .all(|(at, it)| twin(&grid, *at, is_turned).and_then(|twin| ground.get(&twin)) == Some(it))
                };
                assert!(ground.len() > 4 && (has_twins(true) || has_twins(false)), "{grid}: {ground:?}");
            }
        }
    }

    #[test]
    fn each_edge_has_the_same_ground_before_it_and_room_to_form_up() {
        for grid in [false, true].map(|is_spread| grid(is_spread).unwrap()) {
            let fields: Vec<_> = (0..200).map(|seed| roll(&grid, seed)).collect();
            for ground in &fields {
                let rank =
                    |row: u8| -> Vec<_> { (0..grid.columns()).map(|it| ground.get(&Square::new(it, row))).collect() };
                let from_top: Vec<_> = (0..grid.rows()).map(rank).collect();
                let mirrored: Vec<_> = (0..grid.rows()).rev().map(rank).collect();
                let turned: Vec<Vec<_>> = mirrored.iter().map(|rank| rank.iter().rev().copied().collect()).collect();
                assert!(from_top == mirrored || from_top == turned, "{ground:?}");
                assert!(from_top[0][1..from_top[0].len() - 1].iter().all(Option::is_none));
                assert!((2..grid.squares().count() * 3 / 4).contains(&ground.len()), "{ground:?}");
            }
            assert!(fields.iter().map(|it| format!("{it:?}")).collect::<HashSet<_>>().len() > 150);
        }
    }
}
