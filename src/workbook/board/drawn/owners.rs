//! Whose the shapes are that wear no side's colour: black and white generals, pictures, and stars.

use std::collections::BTreeMap;

use crate::engine::battle::{Edge, NationColour, Square};
use crate::workbook::board::colour::same_shade;
use crate::workbook::board::memory::Owner;
use crate::workbook::board::nations::{NationId, NationList};
use crate::xlsx::{Point, Rect};

/// Whether a shape in this square may be one that the last run knew, with that nation.
type Fits<'a> = dyn Fn(Square, &Owner, Option<NationId>) -> bool + 'a;

/// The nation of each such counter, in order: as the last run knew it, or else by the company that it keeps.
pub fn of_counters(
    strays: &[(Square, Option<NationColour>)],
    troops: &[(NationId, Square)],
    known: &[Owner],
    roll: &NationList,
) -> Vec<Option<NationId>> {
    let mut company = BTreeMap::<Square, BTreeMap<NationId, usize>>::new();
    troops.iter().for_each(|(nation, square)| *company.entry(*square).or_default().entry(*nation).or_default() += 1);
    let company = |square: Square| {
        let nations = company.get(&square)?;
        let (&commonest, _) =
            nations.iter().max_by_key(|(nation, count)| (**count, roll.side(**nation) == **nation))?;
        nations.keys().all(|nation| roll.side(*nation) == roll.side(commonest)).then_some(commonest)
    };
    // An owner whose nation has since been renamed is as good as forgotten.
    let resolve = |owner: &Owner| owner.nation.as_deref().map_or(Some(None), |name| roll.find(name).map(Some));
    let mut known: Vec<(&Owner, Option<NationId>)> =
        known.iter().filter_map(|owner| Some((owner, resolve(owner)?))).collect();
    let mut owners: Vec<Option<Option<NationId>>> = vec![None; strays.len()];
    let has_not_moved = |square, owner: &Owner, _| owner.square == square;
    let is_with_friends = |square, _: &Owner, nation: Option<NationId>| {
        nation.is_some_and(|nation| company(square).map(|with| roll.side(with)) == Some(roll.side(nation)))
    };
    let is_alone = |square, _: &Owner, _| company(square).is_none();
    let tests: [&Fits; 3] = [&has_not_moved, &is_with_friends, &is_alone];
    for test in tests {
        for (&(square, colour), found) in strays.iter().zip(&mut owners).filter(|(_, found)| found.is_none()) {
            let is_alike =
                |owner: &Owner| owner.colour.zip(colour).map_or(owner.colour == colour, |(a, b)| same_shade(a, b));
            let fits =
                known.iter().enumerate().filter(|(_, (owner, nation))| is_alike(owner) && test(square, owner, *nation));
            let nearest =
                fits.min_by_key(|(_, (owner, _))| owner.square.distance(square, false)).map(|(index, _)| index);
            *found = nearest.map(|index| known.remove(index).1);
        }
    }
    strays.iter().zip(owners).map(|((square, _), found)| found.unwrap_or_else(|| company(*square))).collect()
}

/// The side whose edge is nearer.
pub fn of_star(star: Point, field: Rect, roll: &NationList) -> Option<NationId> {
    roll.sides().min_by_key(|side| match roll.edge(*side) {
        Edge::Top => (star.y - field.top).abs(),
        Edge::Bottom => (star.y - field.bottom).abs(),
        Edge::Left => (star.x - field.left).abs(),
        Edge::Right => (star.x - field.right).abs(),
    })
}
