//! Wading out of a river, and searching one for a ford. What else rivers do to a move is in `movement`.

use crate::engine::battle::{LandForm, Square, Terrain};
use crate::engine::rules::game::{GameContext, StepResult};
use crate::engine::rules::settings::RiverRule;
use crate::engine::rules::{Dice, Event, EventSink, Game, Purpose, Throw};

impl Game<'_> {
    /// Whether a ford may yet be found in the square.
    #[inline]
    pub fn may_hide_ford(&self, square: Square) -> bool {
        let going = self.position.going(square);
        going.is(LandForm::UNFORDED)
            && !going.is(LandForm::IMPASSABLE)
            && !self.position.ground(square).has(Terrain::NoFord)
    }
}

/// The river squares that the wing may search.
#[inline]
pub(in crate::engine::rules) fn unsearched(game: &Game, wing: Square) -> impl Iterator<Item = Square> {
    let may_search = game.settings().rivers == RiverRule::Fords && game.position.wing(wing).troops() > 0;
    // Commanders ask this constantly, so the neighbours are not even looked at unless it may.
    let neighbours = if may_search { Some(game.neighbours(wing)) } else { None };
    neighbours.into_iter().flatten().filter(|river| game.may_hide_ford(*river))
}

pub(in crate::engine::rules) fn search<D: Dice, S: EventSink>(
    context: &mut GameContext<D, S>,
    from: Square,
    river: Square,
) -> StepResult<D> {
    let side = context.owner(from);
    let [face] = context.roll(side, Purpose::Search, from)?;
    let found = face <= context.settings().ford_on;
    let ground = context.position.ground(river).with(if found { Terrain::Ford } else { Terrain::NoFord });
    let going = context.scenario.rules.going(ground);
    context.position.set_ground(river, ground, going);
    context.note(Event::Search { side, from, river, found }, &[face]);
    Ok(())
}

/// Rolls for troops who would leave their square of a slow river. True if they may.
#[cold]
pub(in crate::engine::rules) fn wade<D: Dice, S: EventSink>(
    context: &mut GameContext<D, S>,
    from: Square,
    to: Square,
) -> Result<bool, D::Stop> {
    let side = context.owner(from);
    let throw = Throw::one(context.settings().wade_on, 0);
    let [face] = context.roll(side, Purpose::Wading, from)?;
    let across = throw.succeeds(face);
    context.note(Event::Wade { side, from, to, throw, across }, &[face]);
    Ok(across)
}
