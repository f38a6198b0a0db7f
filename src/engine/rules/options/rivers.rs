//! Searching a river for a ford. What rivers do to a move is in `movement`.

use crate::engine::battle::{Square, Terrain};
use crate::engine::rules::game::{Played, Tabletop};
use crate::engine::rules::settings::Rivers;
use crate::engine::rules::{Dice, Event, Game, Purpose, Sink};

impl Game<'_> {
    /// Whether a ford may yet be found in the square.
    #[inline]
    pub fn may_hide_ford(&self, square: Square) -> bool {
        let ground = self.position.ground(square);
        self.settings().rivers == Rivers::Fords
            && ground.is_deep_water()
            && !(ground.has(Terrain::NoFord) || ground.has(Terrain::Impassable))
    }
}

/// The river squares that the wing may search.
#[inline]
pub(in crate::engine::rules) fn unsearched(game: &Game, wing: Square) -> impl Iterator<Item = Square> {
    let able = game.settings().rivers == Rivers::Fords && game.position.wing(wing).troops() > 0;
    able.then(|| game.neighbours(wing)).into_iter().flatten().filter(|river| game.may_hide_ford(*river))
}

pub(in crate::engine::rules) fn search<D: Dice, S: Sink>(
    table: &mut Tabletop<D, S>,
    from: Square,
    river: Square,
) -> Played<D> {
    let side = table.owner(from);
    let [face] = table.roll(side, Purpose::Search, from)?;
    let found = face <= table.settings().ford_on;
    table.position.add_terrain(river, if found { Terrain::Ford } else { Terrain::NoFord });
    table.note(Event::Search { side, from, river, found }, &[face]);
    Ok(())
}
