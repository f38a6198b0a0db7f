//! What a reserve point buys: some or all of the dice of one step, whatever their modifiers, rolled again.

use crate::engine::battle::Square;
use crate::engine::rules::game::GameContext;
use crate::engine::rules::settings::Reroll;
use crate::engine::rules::{Dice, DiceScore, DieRequest, Event, EventSink, Game, Purpose, Throw, Volley};

/// The dice of a handful that are rolled again, and the hits that are left standing. `is_first` unless a better
/// handful has had some.
#[inline]
fn split_handful(rule: Reroll, throw: Throw, hits: u16, is_first: bool) -> (u16, u16) {
    match rule {
        Reroll::All => (throw.dice, 0),
        Reroll::Misses => (throw.dice - hits, hits),
        Reroll::One if is_first && hits < throw.dice => (1, hits),
        Reroll::One => (0, hits),
    }
}

/// How the game's `handfuls` fell, unless every die that could hit did.
#[inline]
pub fn in_doubt(game: &Game) -> Option<DiceScore> {
    let mut score = DiceScore::default();
    let mut could_improve = false;
    let mut is_first = true;
    for &(throw, hits) in &game.handfuls {
        let (dice, kept) = split_handful(game.settings().reroll, throw, hits, is_first);
        let sixths = u16::from(throw.sixths());
        let expected = (dice * sixths) as i16;
        let given_up = 6 * (hits - kept) as i16;
        score.dice += throw.dice;
        score.hits += hits;
        score.average += throw.dice * sixths;
        score.gain = score.gain + expected - given_up;
        could_improve |= (hits < throw.dice) & (sixths > 0);
        is_first &= dice == 0;
    }
    could_improve.then_some(score)
}

/// Spends a point on the game's `handfuls`, whose faces are in `rolled`. Gives the hits that now stand.
pub fn spend<D: Dice, S: EventSink>(
    context: &mut GameContext<D, S>,
    volley: Volley,
    from: Square,
    target: Square,
) -> Result<u16, D::Stop> {
    let side = context.owner(from);
    context.position.reserves[side] -= 1;

    let earlier_faces = if S::LISTENS { context.rolled.clone() } else { Vec::new() };
    let mut earlier_faces = earlier_faces.into_iter();
    let mut total = 0;
    let mut is_first = true;
    for index in 0..context.handfuls.len() {
        let (throw, earlier_hits) = context.handfuls[index];
        let (dice, kept) = split_handful(context.settings().reroll, throw, earlier_hits, is_first);
        let mut faces: Vec<u8> =
            if S::LISTENS { earlier_faces.by_ref().take(throw.dice.into()).collect() } else { Vec::new() };
        total += kept;
        if dice == 0 {
            continue;
        }

        let fresh_hits =
            context.throw(DieRequest { side, purpose: Purpose::Reroll, square: Some(from), dice }, throw)?;
        let replaced = faces.iter_mut().filter(|face| kept == 0 || !throw.succeeds(**face));
        for (face, fresh_face) in replaced.zip(&context.rolled) {
            *face = *fresh_face;
        }
        let hits = kept + fresh_hits;
        let follows = !is_first;
        context.note(Event::Volley { side, volley, from, target, throw, hits, reroll: true, follows }, &faces);
        total += fresh_hits;
        is_first = false;
    }
    Ok(total)
}
