//! Who commanded each side. A change of commander breaks no rule, but it can throw a battle, so it is a hand edit.

use super::HandEdit;
use crate::engine::battle::{PerSide, SideId};
use crate::engine::commander::Commander;
use crate::engine::history::{DecisionPoint, PlayedRun, Players, RecordedRun, Stop, TurnRecord};
use crate::engine::rules::{Choice, Decision, DieRequest, Game, Question};
use crate::workbook::record::{CommandSpell, Record};

/// What can be told of the turns that a release fought before the Record kept the commanders.
#[derive(Debug)]
pub struct UnrecordedSpell {
    pub last_turn: u16,
    /// The first that are known: those who took over, or else those of the sheet.
    pub later: PerSide<Commander>,
    pub likeness: PerSide<Likeness>,
}

/// How a side's recorded choices compare with those that a commander would make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Likeness {
    /// It had no choice to make, or the commander is a player or the expert, whose choices are not worked out again.
    #[default]
    Unknown,
    Alike,
    UnlikeInTurn(u16),
}

/// Each change from one spell to the next.
pub fn changes(spells: &[CommandSpell], names: &PerSide<String>) -> Vec<HandEdit> {
    let mut edits = Vec::new();
    for (before, after) in spells.iter().zip(spells.iter().skip(1)) {
        let after_turn = after.from_turn.saturating_sub(1);
        let texts = differences(before.commanders, after.commanders, names);
        edits.extend(texts.into_iter().map(|text| HandEdit { after_turn, text, logged: true }));
    }
    edits
}

/// A sentence for each side whose commander is another.
pub fn differences(old: PerSide<Commander>, new: PerSide<Commander>, names: &PerSide<String>) -> Vec<String> {
    let changed = SideId::BOTH.into_iter().filter(|side| old[*side] != new[*side]);
    changed
        .map(|side| format!("the Commander of {} changed from {} to {}.", names[side], old[side], new[side]))
        .collect()
}

/// `None` if the Record has the commanders of every turn. `now` are those of the sheet, if it can be read.
pub fn unrecorded(record: &Record, now: Option<PerSide<Commander>>) -> Option<UnrecordedSpell> {
    let last_run = record.runs.last()?;
    let (last_turn, later) = match record.spells.first() {
        Some(first) => (first.from_turn.saturating_sub(1), first.commanders),
        None => (last_run.opening.progress.turn + played_turns(last_run).count() as u16, now?),
    };
    if last_turn == 0 {
        return None;
    }

    let mut likeness = PerSide::default();
    for run in &record.runs {
        let mut blank = RecordedRun { turns: Vec::new(), unfinished: None, ..run.clone() };
        let turns = last_turn.saturating_sub(run.opening.progress.turn);
        let mut understudy =
            Understudy { to_come: played_turns(run), turn: None, rolled: 0, commanders: later, likeness };
        PlayedRun::replay(&blank).ok()?.fight(&mut blank, &mut understudy, Some(turns));
        likeness = understudy.likeness;
    }
    Some(UnrecordedSpell { last_turn, later, likeness })
}

fn played_turns(run: &RecordedRun) -> impl Iterator<Item = &TurnRecord> {
    run.turns.iter().chain(&run.unfinished)
}

/// Plays a run as it is recorded, and asks a commander at each choice what it would have done.
struct Understudy<'r, Turns> {
    to_come: Turns,
    turn: Option<&'r TurnRecord>,
    /// The dice of this turn so far.
    rolled: usize,
    commanders: PerSide<Commander>,
    likeness: PerSide<Likeness>,
}

impl<'r, Turns: Iterator<Item = &'r TurnRecord>> Players for Understudy<'r, Turns> {
    fn begin_turn(&mut self, _: &Game) -> Result<(), Stop> {
        self.turn = Some(self.to_come.next().ok_or(Stop)?);
        self.rolled = 0;
        Ok(())
    }

    fn roll(&mut self, _: DieRequest) -> Result<Option<u8>, Stop> {
        let die = self.turn.and_then(|turn| turn.dice.get(self.rolled)).ok_or(Stop)?;
        self.rolled += 1;
        Ok(die.own.then_some(die.face))
    }

    fn decide(&mut self, game: &Game, decision: Decision, moment: DecisionPoint) -> Result<Choice, Stop> {
        let made = *self.turn.and_then(|turn| turn.choices.get(moment.decision as usize)).ok_or(Stop)?;
        let commander = self.commanders[decision.side];
        let likeness = &mut self.likeness[decision.side];
        let can_be_asked = !matches!(commander, Commander::Player | Commander::Expert);
        // The Sides sheet may have overruled these.
        let is_policy = matches!(decision.question, Question::Reroll { .. } | Question::GiveGround { .. });
        if can_be_asked && !is_policy && !matches!(likeness, Likeness::UnlikeInTurn(_)) {
            let agrees = commander.decide(game, decision, moment) == made;
            *likeness = if agrees { Likeness::Alike } else { Likeness::UnlikeInTurn(moment.turn) };
        }
        Ok(made)
    }
}
