//! A Francesia combat, die by die.

use super::{CombatRole, Engagement, covering_guns, reroll};
use crate::engine::battle::{Arm, Fate, Square, UnitId, Wing, WingMarks};
use crate::engine::rules::game::{GameContext, StepResult};
use crate::engine::rules::{
    Choice, Dice, DieRequest, Event, EventSink, Game, LossPhase, NoEvents, Purpose, Question, Settings, Throw, Volley,
    act,
};

/// In the order of the dice. Casualties fall after the fourth and the eighth.
const VOLLEYS: [(Volley, CombatRole); 8] = [
    (Volley::Bombard, CombatRole::Attacker),
    (Volley::Bombard, CombatRole::Defender),
    (Volley::Skirmish, CombatRole::Attacker),
    (Volley::Skirmish, CombatRole::Defender),
    (Volley::Assault, CombatRole::Attacker),
    (Volley::Assault, CombatRole::Defender),
    (Volley::Pursuit, CombatRole::Attacker),
    (Volley::Pursuit, CombatRole::Defender),
];

/// A combat under way. It goes on the agenda only while a side thinks about a re-roll.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine::rules) struct ViktoryPhase {
    squares: [Square; 2],
    engagement: Engagement,
    /// One bombardment, with no reply and no advance.
    approach: bool,
    /// The volley that is being rolled, counted through [`VOLLEYS`].
    volley: u8,
    /// The hits that each role has scored since the last casualties.
    hits: [u16; 2],
    /// Whether each role has rolled to hit, and so used up any speech.
    has_rolled: [bool; 2],
}

#[inline]
pub(in crate::engine::rules) fn attack<D: Dice, S: EventSink>(
    table: &mut GameContext<D, S>,
    from: Square,
    target: Square,
    assault: bool,
) -> StepResult<D> {
    ViktoryPhase::new(table, from, target, assault).go_on(table)
}

pub(in crate::engine::rules) fn approach_fire<D: Dice, S: EventSink>(
    table: &mut GameContext<D, S>,
    target: Square,
) -> StepResult<D> {
    let wing = table.position.wing(target);
    if !wing.is(WingMarks::EXPOSED) || wing.troops() == 0 {
        return Ok(());
    }
    table.position.unmark(target, WingMarks::EXPOSED);
    let side = table.owner(target).enemy();
    let Some(from) = covering_guns(table, side, target) else { return Ok(()) };
    table.note(Event::ApproachFire { side, from, target }, &[]);
    ViktoryPhase { approach: true, ..ViktoryPhase::new(table, from, target, false) }.go_on(table)
}

impl Game<'_> {
    /// Makes the same Francesia attack again and again outside any turn, for the odds of a combat, until a side has no
    /// troops left or the rounds are done. No reserves are spent, and the attacker does not advance.
    #[inline]
    pub fn attack_repeatedly<D: Dice>(
        &mut self,
        [from, target]: [Square; 2],
        assault: bool,
        rounds: u32,
        dice: &mut D,
    ) -> StepResult<D> {
        let table = &mut GameContext { game: self, dice, sink: &mut NoEvents };
        let phase = ViktoryPhase::new(table, from, target, assault);
        if phase.is_plain(table) {
            phase.repeat::<true, D>(table, rounds)
        } else {
            phase.repeat::<false, D>(table, rounds)
        }
    }
}

/// Takes an unsaved hit off a unit.
#[inline]
pub(in crate::engine::rules) fn wound(game: &mut Game, unit: UnitId) -> Fate {
    if game.position.unit(unit).hits_left() > 1 {
        game.position.unit_mut(unit).health.left.body -= 1;
        return Fate::Damaged;
    }
    game.position.lose(unit, Fate::Removed);
    Fate::Removed
}

impl ViktoryPhase {
    #[inline]
    fn new(game: &Game, from: Square, target: Square, assault: bool) -> Self {
        let engagement = Engagement::new(game, from, target, assault);
        Self { squares: [from, target], engagement, approach: false, volley: 0, hits: [0; 2], has_rolled: [false; 2] }
    }

    #[inline(always)]
    fn wings(&self, game: &Game) -> [Wing; 2] {
        [*game.position.wing(self.squares[0]), *game.position.wing(self.squares[1])]
    }

    /// Whether the two wings' counts tell all that the combat needs. With events, a unit may have heard a speech.
    #[inline(always)]
    fn is_plain(&self, game: &Game) -> bool {
        let [attacker, defender] = self.squares.map(|square| game.position.wing(square).is_plain());
        attacker & defender & !game.settings().events
    }

    /// Takes up the combat again after the question of a re-roll.
    pub(in crate::engine::rules) fn play<D: Dice, S: EventSink>(
        mut self,
        table: &mut GameContext<D, S>,
    ) -> StepResult<D> {
        let (volley, role) = VOLLEYS[usize::from(self.volley)];
        self.hits[role as usize] += if table.answer == Choice::Reroll {
            reroll::spend(table, volley, [role, role.other()].map(|role| self.squares[role as usize]))?
        } else {
            table.handfuls.iter().map(|(_, hits)| hits).sum()
        };
        self.volley += 1;
        self.go_on(table)
    }

    #[inline]
    fn go_on<D: Dice, S: EventSink>(self, table: &mut GameContext<D, S>) -> StepResult<D> {
        if self.is_plain(table) { self.fight::<true, D, S>(table) } else { self.fight::<false, D, S>(table) }
    }

    #[inline(never)]
    fn fight<const PLAIN: bool, D: Dice, S: EventSink>(self, table: &mut GameContext<D, S>) -> StepResult<D> {
        let reserves = self.squares.map(|square| table.position.reserves[table.owner(square)] > 0);
        let mut fight =
            Fight::<PLAIN> { phase: self, settings: table.settings(), wings: &mut self.wings(table), reserves };
        let [wing, to] = self.squares;
        let asked = fight.round(table)?;
        fight.settle(table);
        if !asked && !self.approach && self.engagement.distance == 1 && fight.wings[1].troops() == 0 {
            table.then(act::ActPhase::Advance { wing, to });
        }
        for role in (0..2).filter(|role| !PLAIN && !asked && fight.phase.has_rolled[*role]) {
            table.spend_inspiration(self.squares[role]);
        }
        Ok(())
    }

    #[inline(always)]
    fn repeat<const PLAIN: bool, D: Dice>(self, table: &mut GameContext<D, NoEvents>, rounds: u32) -> StepResult<D> {
        let wings = &mut self.wings(table);
        let mut fight = Fight::<PLAIN> { phase: self, settings: table.settings(), wings, reserves: [false; 2] };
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

/// A combat while its dice are rolling. Between `PLAIN` wings it fights on their counts alone, and tells the position
/// afterwards. Otherwise it asks each unit what it rolls.
struct Fight<'f, const PLAIN: bool> {
    phase: ViktoryPhase,
    settings: &'f Settings,
    wings: &'f mut [Wing; 2],
    reserves: [bool; 2],
}

impl<const PLAIN: bool> Fight<'_, PLAIN> {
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
    fn round<D: Dice, S: EventSink>(&mut self, table: &mut GameContext<D, S>) -> Result<bool, D::Stop> {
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
    fn roll<const N: u8, D: Dice, S: EventSink>(&mut self, table: &mut GameContext<D, S>) -> Result<bool, D::Stop> {
        let (volley, role) = const { VOLLEYS[N as usize] };
        let phase = &mut self.phase;
        let wing = &self.wings[role as usize];
        let throw = phase.engagement.throw(self.settings, volley, role, wing);
        if throw.dice == 0 || phase.volley > N {
            return Ok(false);
        }
        let side = wing.owner();
        let from = phase.squares[role as usize];
        let target = phase.squares[role.other() as usize];
        let purpose = match volley {
            Volley::Bombard => Purpose::Bombard,
            Volley::Skirmish => Purpose::Skirmish,
            Volley::Assault => Purpose::Assault,
            Volley::Pursuit => Purpose::Pursuit,
        };
        let roll = DieRequest { side, purpose, square: Some(from), dice: throw.dice };
        let hits = if PLAIN {
            let hits = table.throw(roll, throw)?;
            table.note_rolled(Event::Volley { side, volley, from, target, throw, hits, reroll: false, follows: false });
            hits
        } else {
            phase.has_rolled[role as usize] = true;
            roll_by_modifier(table, &phase.engagement, (volley, role), [from, target], roll)?
        };
        if self.reserves[role as usize] & (hits < throw.dice) {
            if PLAIN {
                table.handfuls.clear();
                table.handfuls.push((throw, hits));
            }
            if let Some(score) = reroll::in_doubt(table) {
                table.offer([Choice::Keep, Choice::Reroll]);
                table.ask(
                    side,
                    Question::Reroll { volley, wing: from, target, score },
                    ViktoryPhase { volley: N, ..*phase },
                );
                return Ok(true);
            }
        }
        phase.hits[role as usize] += hits;
        Ok(false)
    }

    #[inline(always)]
    fn casualties<D: Dice, S: EventSink>(&mut self, table: &mut GameContext<D, S>, phase: LossPhase) -> StepResult<D> {
        let [attacker, defender] = self.phase.squares;
        let [on_defender, on_attacker] = std::mem::take(&mut self.phase.hits);
        self.take_hits(table, CombatRole::Defender, on_defender, phase)?;
        self.take_hits(table, CombatRole::Attacker, on_attacker, phase)?;
        if (self.wings[0].has_general() || self.wings[1].has_general()) && !self.both_stand() {
            self.settle(table);
            table.capture_generals(defender, phase);
            table.capture_generals(attacker, phase);
        }
        Ok(())
    }

    /// Hits are taken one at a time by the unit in front. While enough plain units of its arm are left, their saves
    /// are all alike and all sure to be rolled, so they are thrown together.
    #[inline(always)]
    fn take_hits<D: Dice, S: EventSink>(
        &mut self,
        table: &mut GameContext<D, S>,
        role: CombatRole,
        mut hits: u16,
        phase: LossPhase,
    ) -> StepResult<D> {
        let ViktoryPhase { squares, engagement, .. } = &self.phase;
        let wing = &mut self.wings[role as usize];
        let square = squares[role as usize];
        if !PLAIN {
            save_one_by_one(table, engagement, (role, square), hits, phase)?;
            *wing = *table.position.wing(square);
            return Ok(());
        }
        for arm in self.settings.loss_order.arms {
            while wing.count(arm) > 0 {
                let throw = engagement.plain_save(self.settings, role, arm);
                let dice = hits.min(wing.count(arm));
                let roll = DieRequest { side: wing.owner(), purpose: Purpose::Save, square: Some(square), dice };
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
}

/// Rolls a step a handful at a time. It leaves them in the game's `handfuls`, and all their faces in `rolled`.
#[inline(never)]
fn roll_by_modifier<D: Dice, S: EventSink>(
    table: &mut GameContext<D, S>,
    engagement: &Engagement,
    step @ (volley, _): (Volley, CombatRole),
    [from, target]: [Square; 2],
    roll: DieRequest,
) -> Result<u16, D::Stop> {
    let mut handfuls = std::mem::take(&mut table.handfuls);
    let mut faces = Vec::new();
    let mut total = 0;
    engagement.handfuls(table, step, from, &mut handfuls);
    for (index, (throw, scored)) in handfuls.iter_mut().enumerate() {
        let side = roll.side;
        let throw = *throw;
        let follows = index > 0;
        let hits = table.throw(DieRequest { dice: throw.dice, ..roll }, throw)?;
        table.note_rolled(Event::Volley { side, volley, from, target, throw, hits, reroll: false, follows });
        if S::LISTENS {
            faces.extend_from_slice(&table.rolled);
        }
        (*scored, total) = (hits, total + hits);
    }
    (table.game.handfuls, table.game.rolled) = (handfuls, faces);
    Ok(total)
}

#[inline(never)]
fn save_one_by_one<D: Dice, S: EventSink>(
    table: &mut GameContext<D, S>,
    engagement: &Engagement,
    (role, square): (CombatRole, Square),
    hits: u16,
    phase: LossPhase,
) -> StepResult<D> {
    for _ in 0..hits {
        let Some(unit) = table.position.wing(square).front() else { break };
        let side = table.owner(square);
        let hit = table.position.unit(unit);
        let throw = engagement.save(table, role, hit);
        let tough = hit.hits_left() > 1;
        let saved =
            table.throw(DieRequest { side, purpose: Purpose::Save, square: Some(square), dice: 1 }, throw)? == 1;
        table.note_rolled(Event::Save { unit, square, phase, throw, saved, tough });
        if !saved {
            wound(table, unit);
        }
    }
    Ok(())
}

/// A listener must know which unit rolled each die, so for it the units fall one by one.
fn tell_saves<D: Dice, S: EventSink>(table: &mut GameContext<D, S>, square: Square, throw: Throw, phase: LossPhase) {
    for &face in &table.game.rolled {
        let (Some(unit), saved) = (table.game.position.wing(square).front(), throw.succeeds(face)) else { break };
        table.sink.note(Event::Save { unit, square, phase, throw, saved, tough: false }, &[face]);
        if !saved {
            table.game.position.lose(unit, Fate::Removed);
        }
    }
}
