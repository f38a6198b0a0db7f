//! A Francesia combat, die by die.

use super::{Engagement, Role, covering_guns, save};
use crate::engine::battle::{Arm, Fate, Marks, Square, Wing};
use crate::engine::rules::game::{Played, Tabletop};
use crate::engine::rules::settings::Reroll;
use crate::engine::rules::{
    Choice, Dice, Event, Game, LossPhase, Purpose, Question, Roll, Settings, Silence, Sink, Throw, Volley, act,
};

/// In the order of the dice. Casualties fall after the fourth and the eighth.
const VOLLEYS: [(Volley, Role); 8] = [
    (Volley::Bombard, Role::Attacker),
    (Volley::Bombard, Role::Defender),
    (Volley::Skirmish, Role::Attacker),
    (Volley::Skirmish, Role::Defender),
    (Volley::Assault, Role::Attacker),
    (Volley::Assault, Role::Defender),
    (Volley::Pursuit, Role::Attacker),
    (Volley::Pursuit, Role::Defender),
];

/// A combat under way. It goes on the agenda only while a side thinks about a re-roll.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine::rules) struct Phase {
    squares: [Square; 2],
    engagement: Engagement,
    /// One bombardment, with no reply and no advance.
    approach: bool,
    /// The volley that is being rolled, counted through [`VOLLEYS`].
    volley: u8,
    /// The hits that each role has scored since the last casualties.
    hits: [u16; 2],
    /// The hits of the volley that may be rolled again.
    in_doubt: u16,
}

#[inline]
pub(in crate::engine::rules) fn attack<D: Dice, S: Sink>(
    table: &mut Tabletop<D, S>,
    from: Square,
    target: Square,
    assault: bool,
) -> Played<D> {
    Phase::new(table, from, target, assault).go_on(table)
}

pub(in crate::engine::rules) fn approach_fire<D: Dice, S: Sink>(
    table: &mut Tabletop<D, S>,
    target: Square,
) -> Played<D> {
    let wing = table.position.wing(target);
    if !wing.is(Marks::EXPOSED) || wing.troops() == 0 {
        return Ok(());
    }
    table.position.unmark(target, Marks::EXPOSED);
    let side = table.owner(target).enemy();
    let Some(from) = covering_guns(table, side, target) else { return Ok(()) };
    table.note(Event::ApproachFire { side, from, target }, &[]);
    Phase { approach: true, ..Phase::new(table, from, target, false) }.go_on(table)
}

impl Game<'_> {
    /// The hits that a re-roll of this throw is expected to add, in sixths.
    #[inline]
    pub fn reroll_gain(&self, throw: Throw, hits: u16) -> i32 {
        let (dice, kept) = rerolled(self.settings(), throw, hits);
        i32::from(dice) * i32::from(throw.sixths()) - 6 * i32::from(hits - kept)
    }

    /// Makes the same Francesia attack again and again outside any turn, for the odds of a combat, until a side has no
    /// troops left or the rounds are done. No reserves are spent, and the attacker does not advance.
    #[inline]
    pub fn attack_repeatedly<D: Dice>(
        &mut self,
        [from, target]: [Square; 2],
        assault: bool,
        rounds: u32,
        dice: &mut D,
    ) -> Played<D> {
        let table = &mut Tabletop { game: self, dice, sink: &mut Silence };
        let phase = Phase::new(table, from, target, assault);
        let mut fight =
            Fight { phase, settings: table.settings(), wings: &mut phase.wings(table), reserves: [false; 2] };
        for _ in 0..rounds {
            fight.round(table)?;
            if !fight.both_stand() {
                break;
            }
        }
        fight.settle(table);
        Ok(())
    }
}

impl Phase {
    #[inline]
    fn new(game: &Game, from: Square, target: Square, assault: bool) -> Self {
        let engagement = Engagement::new(game, from, target, assault);
        Self { squares: [from, target], engagement, approach: false, volley: 0, hits: [0; 2], in_doubt: 0 }
    }

    #[inline(always)]
    fn wings(&self, game: &Game) -> [Wing; 2] {
        [*game.position.wing(self.squares[0]), *game.position.wing(self.squares[1])]
    }

    /// Takes up the combat again after the question of a re-roll.
    pub(in crate::engine::rules) fn play<D: Dice, S: Sink>(mut self, table: &mut Tabletop<D, S>) -> Played<D> {
        let (volley, role) = VOLLEYS[usize::from(self.volley)];
        let mut hits = self.in_doubt;
        if table.answer == Choice::Reroll {
            let (from, target) = (self.squares[role as usize], self.squares[role.other() as usize]);
            let throw = self.engagement.throw(table.settings(), volley, role, table.position.wing(from));
            let side = table.owner(from);
            table.position.reserves[side] -= 1;
            hits = reroll(table, from, throw, hits)?;
            table.note_rolled(Event::Volley { side, volley, from, target, throw, hits, reroll: true });
        }
        self.hits[role as usize] += hits;
        self.volley += 1;
        self.go_on(table)
    }

    fn go_on<D: Dice, S: Sink>(self, table: &mut Tabletop<D, S>) -> Played<D> {
        let reserves = self.squares.map(|square| table.position.reserves[table.owner(square)] > 0);
        let mut fight = Fight { phase: self, settings: table.settings(), wings: &mut self.wings(table), reserves };
        let ([wing, to], asked) = (self.squares, fight.round(table)?);
        fight.settle(table);
        if !asked && !self.approach && self.engagement.distance == 1 && fight.wings[1].troops() == 0 {
            table.then(act::Phase::Advance { wing, to });
        }
        Ok(())
    }
}

/// A combat while its dice are rolling. It fights on the two wings' counts, and tells the position afterwards.
struct Fight<'f> {
    phase: Phase,
    settings: &'f Settings,
    wings: &'f mut [Wing; 2],
    reserves: [bool; 2],
}

impl Fight<'_> {
    /// Takes off the field the units that the counts have lost.
    #[inline(always)]
    fn settle(&self, game: &mut Game) {
        game.position.thin_to(self.phase.squares[0], &self.wings[0]);
        game.position.thin_to(self.phase.squares[1], &self.wings[1]);
    }

    #[inline(always)]
    fn both_stand(&self) -> bool {
        self.wings[0].troops() > 0 && self.wings[1].troops() > 0
    }

    /// Steps 1 to 6, from wherever the phase has got to. True if it stopped to ask about a re-roll.
    #[inline(always)]
    fn round<D: Dice, S: Sink>(&mut self, table: &mut Tabletop<D, S>) -> Result<bool, D::Stop> {
        let either_has = |fight: &Self, arm| fight.wings[0].count(arm) | fight.wings[1].count(arm) != 0;
        if self.phase.volley <= 4 && (either_has(self, Arm::Artillery) || either_has(self, Arm::LightInfantry)) {
            if self.roll::<0, D, S>(table)?
                || !self.phase.approach
                    && (self.roll::<1, D, S>(table)? || self.roll::<2, D, S>(table)? || self.roll::<3, D, S>(table)?)
            {
                return Ok(true);
            }
            self.casualties(table, LossPhase::Fire)?;
        }
        if self.phase.engagement.assault && self.both_stand() {
            if self.roll::<4, D, S>(table)?
                || self.roll::<5, D, S>(table)?
                || either_has(self, Arm::Cavalry) && (self.roll::<6, D, S>(table)? || self.roll::<7, D, S>(table)?)
            {
                return Ok(true);
            }
            self.casualties(table, LossPhase::Assault)?;
        }
        Ok(false)
    }

    /// Rolls one of the [`VOLLEYS`], unless it is past. True if its side has been asked about a re-roll.
    #[inline(always)]
    fn roll<const N: u8, D: Dice, S: Sink>(&mut self, table: &mut Tabletop<D, S>) -> Result<bool, D::Stop> {
        let ((volley, role), phase) = (const { VOLLEYS[N as usize] }, &mut self.phase);
        let wing = &self.wings[role as usize];
        let throw = phase.engagement.throw(self.settings, volley, role, wing);
        if throw.dice == 0 || phase.volley > N {
            return Ok(false);
        }
        let (side, from, target) = (wing.owner(), phase.squares[role as usize], phase.squares[role.other() as usize]);
        let purpose = match volley {
            Volley::Bombard => Purpose::Bombard,
            Volley::Skirmish => Purpose::Skirmish,
            Volley::Assault => Purpose::Assault,
            Volley::Pursuit => Purpose::Pursuit,
        };
        let hits = table.throw(Roll { side, purpose, square: Some(from), dice: throw.dice }, throw)?;
        table.note_rolled(Event::Volley { side, volley, from, target, throw, hits, reroll: false });
        if self.reserves[role as usize] & (hits < throw.dice) & (throw.sixths() > 0) {
            let next = Phase { volley: N, in_doubt: hits, ..*phase };
            table.offer([Choice::Keep, Choice::Reroll]);
            table.ask(side, Question::Reroll { volley, wing: from, target, throw, hits }, next);
            return Ok(true);
        }
        phase.hits[role as usize] += hits;
        Ok(false)
    }

    #[inline(always)]
    fn casualties<D: Dice, S: Sink>(&mut self, table: &mut Tabletop<D, S>, phase: LossPhase) -> Played<D> {
        let ([attacker, defender], [on_defender, on_attacker]) =
            (self.phase.squares, std::mem::take(&mut self.phase.hits));
        take_hits(table, self.settings, defender, &mut self.wings[1], on_defender, phase)?;
        take_hits(table, self.settings, attacker, &mut self.wings[0], on_attacker, phase)?;
        if (self.wings[0].has_general() || self.wings[1].has_general()) && !self.both_stand() {
            self.settle(table);
            table.capture_generals(defender, phase);
            table.capture_generals(attacker, phase);
        }
        Ok(())
    }
}

/// Hits are taken one at a time by the unit in front. While enough units of its arm are left, their saves are all
/// alike and all sure to be rolled, so they are thrown together.
#[inline(always)]
fn take_hits<D: Dice, S: Sink>(
    table: &mut Tabletop<D, S>,
    settings: &Settings,
    square: Square,
    wing: &mut Wing,
    mut hits: u16,
    phase: LossPhase,
) -> Played<D> {
    for arm in settings.loss_order.0 {
        while wing.count(arm) > 0 {
            let (throw, dice) = (save(settings, arm, wing.has_general()), hits.min(wing.count(arm)));
            let roll = Roll { side: wing.owner(), purpose: Purpose::Save, square: Some(square), dice };
            wing.lose(arm, dice - table.throw(roll, throw)?);
            if S::LISTENS {
                tell_saves(table, square, throw, phase);
            }
            hits -= dice;
            if hits == 0 {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// A listener must know which unit rolled each die, so for it the units fall one by one.
fn tell_saves<D: Dice, S: Sink>(table: &mut Tabletop<D, S>, square: Square, throw: Throw, phase: LossPhase) {
    for &face in &table.game.rolled {
        let (Some(unit), saved) = (table.game.position.wing(square).front(), throw.succeeds(face)) else { break };
        table.sink.note(Event::Save { unit, square, phase, throw, saved }, &[face]);
        if !saved {
            table.game.position.lose(unit, Fate::Removed);
        }
    }
}

/// The dice that a reserve point rolls again, and the hits that it leaves standing.
#[inline]
fn rerolled(settings: &Settings, throw: Throw, hits: u16) -> (u16, u16) {
    match settings.reroll {
        Reroll::All => (throw.dice, 0),
        Reroll::Misses => (throw.dice - hits, hits),
        Reroll::One => (1, hits),
    }
}

/// Gives the hits that now stand.
fn reroll<D: Dice, S: Sink>(
    table: &mut Tabletop<D, S>,
    square: Square,
    throw: Throw,
    hits: u16,
) -> Result<u16, D::Stop> {
    let (dice, kept) = rerolled(table.settings(), throw, hits);
    let mut faces = if S::LISTENS { table.rolled.clone() } else { Vec::new() };
    let fresh =
        table.throw(Roll { side: table.owner(square), purpose: Purpose::Reroll, square: Some(square), dice }, throw)?;
    if S::LISTENS {
        let replaced = faces.iter_mut().filter(|face| kept == 0 || !throw.succeeds(**face));
        replaced.zip(&table.rolled).for_each(|(face, fresh)| *face = *fresh);
        table.rolled = faces;
    }
    Ok(kept + fresh)
}
