//! Bringing the board's sheet up to date with a later position.

use super::drawn::{self, Token};
use super::memory::Remembered;
use super::{Board, Counter, Medium, Memory, Troop, Written, typed};
use crate::engine::battle::{Ground, Setup, SideId, Square, UnitId};
use crate::problem::Problems;
use crate::xlsx::{self, Edit};

/// A unit that is on the field in the new position.
pub(super) struct Standing<'a> {
    pub nation: &'a str,
    pub side: SideId,
    pub troop: Troop,
    pub square: Square,
    pub medium: Medium,
    /// The shape that it has been until now, and where that was.
    pub token: Option<(&'a Counter, &'a Token)>,
}

/// Makes the sheet that `board` was read from show `setup`.
///
/// `shown[i]` is the unit that `board.counters[i]` stands for. A counter with none, or whose unit is no longer on
/// the field, is taken off. A unit on the field that has no counter gets one, so an empty `shown` replaces the armies.
/// Stars follow `setup.reserves`. Terrain in `setup` that the board lacks is added; none is taken away.
pub fn write(
    board: &Board,
    setup: &Setup,
    shown: &[Option<UnitId>],
    edit: &mut Edit,
    problems: &mut Problems,
) -> Result<Written, xlsx::Error> {
    let source = &board.source;
    let mut counters = vec![None; setup.units.len()];
    for (counter, unit) in board.counters.iter().zip(&source.tokens).zip(shown) {
        if let Some(slot) = unit.and_then(|unit| counters.get_mut(unit.index())) {
            *slot = Some(counter);
        }
    }
    let medium_of = |nation: &str| {
        let own = board.counters.iter().zip(&source.tokens).filter(|(counter, _)| counter.nation == nation);
        own.map(|(_, token)| if token.is_some() { Medium::Drawn } else { Medium::Typed }).max().unwrap_or(board.medium)
    };
    let mut standing = Vec::new();
    for (unit, counter) in setup.units.iter().zip(counters) {
        let Some(square) = unit.place.square().filter(|square| board.grid.contains(*square)) else { continue };
        let Some(troop) = Troop::of(unit, &source.words.troops) else {
            problems.error(board.cell_of(square), format!("There is no troop type \"{}\" to put here.", unit.kind));
            continue;
        };
        let (medium, token) = match counter {
            Some((counter, Some(token))) => {
                let is_same = counter.nation == unit.nation
                    && (counter.troop.kind, &counter.troop.name) == (troop.kind, &troop.name);
                (Medium::Drawn, Some((counter, token)).filter(|_| is_same))
            }
            Some((_, None)) => (Medium::Typed, None),
            None => (medium_of(&unit.nation), None),
        };
        let room = source.field.rect(square, &source.geometry);
        if medium == Medium::Drawn && room.width().min(room.height()) == 0 {
            problems.error(
                board.cell_of(square),
                format!("A counter must stand in {square}, but its rows or columns are hidden. Unhide them."),
            );
        }
        standing.push(Standing { nation: &unit.nation, side: unit.side, troop, square, medium, token });
    }

    let added = setup.ground.iter().filter(|(square, _)| board.grid.contains(**square)).map(|(square, ground)| {
        let before = board.ground.get(square).copied().unwrap_or_default();
        (*square, ground.iter().filter(|terrain| !before.has(*terrain)).collect::<Ground>())
    });
    let added: Vec<(Square, Ground)> = added.filter(|(_, ground)| !ground.is_open()).collect();
    let (typed_ground, drawn_ground) =
        if board.medium == Medium::Typed { (&added[..], &[][..]) } else { (&[][..], &added[..]) };

    let mut memory = Memory { nations: nations(board, setup), medium: Some(board.medium), ..board.memory() };
    let formulas = typed::write_cells(board, &standing, typed_ground, edit, problems);
    drawn::write(board, setup, &standing, drawn_ground, &mut memory, edit)?;
    edit.recalculate_on_load();
    Ok(Written { memory, formulas })
}

fn nations(board: &Board, setup: &Setup) -> Vec<Remembered> {
    let sides = SideId::BOTH.map(|side| (&setup.sides[side].name, side));
    let nation = |(name, side): (&String, SideId)| {
        let known = board.nations.iter().find(|nation| nation.name == *name);
        let (colour, has_stars) = known.map_or((None, false), |known| (known.colour, known.stars.is_some()));
        Remembered { name: name.clone(), colour, edge: setup.sides[side].edge, has_stars }
    };
    sides.into_iter().chain(setup.allies.iter().map(|ally| (&ally.name, ally.side))).map(nation).collect()
}
