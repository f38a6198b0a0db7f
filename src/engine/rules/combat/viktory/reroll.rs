//! What a reserve point buys: some or all of the dice of one step, whatever their modifiers, rolled again.

use crate::engine::battle::Square;
use crate::engine::rules::game::GameContext;
use crate::engine::rules::settings::Reroll;
use crate::engine::rules::{Dice, DiceScore, DieRequest, Event, EventSink, Game, Purpose, Throw, Volley};

/// The dice of a handful that are rolled again, and the hits that are left standing. `is_first` unless a better
/// handful has had some.
#[inline]
fn again(rule: Reroll, (throw, hits): (Throw, u16), is_first: bool) -> (u16, u16) {
    match rule {
        Reroll::All => (throw.dice, 0),
        Reroll::Misses => (throw.dice - hits, hits),
        Reroll::One => ((is_first && hits < throw.dice).into(), hits),
    }
}

/// How the game's `handfuls` fell, unless every die that could hit did.
#[inline]
pub fn in_doubt(game: &Game) -> Option<DiceScore> {
    let mut score = DiceScore::default();
    let mut could_improve = false;
    let mut is_first = true;
    for &(throw, hits) in &game.handfuls {
        let (dice, kept) = again(game.settings().reroll, (throw, hits), is_first);
        let sixths = u16::from(throw.sixths());
        score = DiceScore {
            dice: score.dice + throw.dice,
            hits: score.hits + hits,
            average: score.average + throw.dice * sixths,
            gain: score.gain + (dice * sixths) as i16 - 6 * (hits - kept) as i16,
        };
        (could_improve, is_first) = (could_improve | (hits < throw.dice) & (sixths > 0), is_first & (dice == 0));
    }
    could_improve.then_some(score)
}

/// Spends a point on the game's `handfuls`, whose faces are in `rolled`. Gives the hits that now stand.
pub fn spend<D: Dice, S: EventSink>(
    table: &mut GameContext<D, S>,
    volley: Volley,
    [from, target]: [Square; 2],
) -> Result<u16, D::Stop> {
    let side = table.owner(from);
    let mut total = 0;
    let mut is_first = true;
    let mut earlier = if S::LISTENS { table.rolled.clone() } else { Vec::new() }.into_iter();
    table.position.reserves[side] -= 1;
    for index in 0..table.handfuls.len() {
        let handful @ (throw, _) = table.handfuls[index];
        let (dice, kept) = again(table.settings().reroll, handful, is_first);
        let mut faces: Vec<u8> =
            if S::LISTENS { earlier.by_ref().take(throw.dice.into()).collect() } else { Vec::new() };
        total += kept;
        if dice > 0 {
            let fresh = table.throw(DieRequest { side, purpose: Purpose::Reroll, square: Some(from), dice }, throw)?;
            let replaced = faces.iter_mut().filter(|face| kept == 0 || !throw.succeeds(**face));
            replaced.zip(&table.rolled).for_each(|(face, fresh)| *face = *fresh);
            let hits = kept + fresh;
            let follows = !is_first;
            table.note(Event::Volley { side, volley, from, target, throw, hits, reroll: true, follows }, &faces);
            (total, is_first) = (total + fresh, false);
        }
    }
    Ok(total)
}
