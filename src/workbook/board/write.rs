//! Bringing the board's sheet up to date with a later position.

use super::drawn::{self, Token};
use super::memory::RememberedNation;
use super::{Board, BoardMemory, Counter, Medium, Troop, WrittenBoard, typed};
use crate::engine::battle::{Ground, NationColour, Setup, SideId, Square, UnitId};
use crate::problem::Problems;
use crate::xlsx::{self, Edit};

/// A unit that is on the field in the new position.
pub(super) struct FieldedUnit<'a> {
    pub nation: &'a str,
    /// The colour to type it in, if that says whose it is.
    pub ink: Option<NationColour>,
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
) -> Result<WrittenBoard, xlsx::XlsxError> {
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
    let mut memory = BoardMemory { nations: nations(board, setup), medium: Some(board.medium), ..board.memory() };
    if shown.iter().all(Option::is_none) {
        // Other armies need not be in the colours of these.
        memory.nations.iter_mut().for_each(|nation| nation.ink = None);
    }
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
        let (medium, token) = match medium {
            Medium::Typed if source.full.contains(&square) => (Medium::Drawn, None),
            Medium::Drawn if board.medium == Medium::Typed && !source.full.contains(&square) => (Medium::Typed, None),
            _ => (medium, token),
        };
        let room = source.field.rect(square, &source.geometry);
        if medium == Medium::Drawn && room.width().min(room.height()) == 0 {
            problems.error(
                board.cell_of(square),
                format!("A counter must stand in {square}, but its rows or columns are hidden. Unhide them."),
            );
        }
        let ink = memory.nations.iter().find(|known| known.name == unit.nation).and_then(|known| known.ink);
        standing.push(FieldedUnit { nation: &unit.nation, ink, side: unit.side, troop, square, medium, token });
    }

    let added = setup.ground.iter().filter(|(square, _)| board.grid.contains(**square)).map(|(square, ground)| {
        let before = board.ground.get(square).copied().unwrap_or_default();
        let parts = board.source.words.terrains.parts(*ground).map(|(part, _)| part);
        (*square, parts.filter(|part| !before.includes(*part)).collect::<Ground>())
    });
    let (typed_ground, drawn_ground): (Vec<_>, Vec<_>) = added
        .filter(|(_, ground)| !ground.is_open())
        .partition(|(square, _)| board.medium == Medium::Typed && !source.full.contains(square));

    let formulas = typed::write_cells(board, &standing, &typed_ground, edit, problems);
    drawn::write(board, setup, &standing, &drawn_ground, &mut memory, edit)?;
    edit.recalculate_on_load();
    Ok(WrittenBoard { memory, formulas })
}

fn nations(board: &Board, setup: &Setup) -> Vec<RememberedNation> {
    let sides = SideId::BOTH.map(|side| (&setup.sides[side].name, side));
    let nation = |(name, side): (&String, SideId)| {
        let known = board.nations.iter().find(|nation| nation.name == *name);
        let (colour, has_stars) = known.map_or((None, false), |known| (known.colour, known.stars.is_some()));
        let ink = known.and_then(|known| known.ink);
        RememberedNation { name: name.clone(), colour, ink, edge: setup.sides[side].edge, has_stars }
    };
    sides.into_iter().chain(setup.allies.iter().map(|ally| (&ally.name, ally.side))).map(nation).collect()
}
