//! Playing a run through the rules: what is recorded first, and then whatever the players give.

use std::cell::RefCell;

use super::narrator::Narrator;
use super::{Die, LogRow, PlayedRun, PlayedTurn, RecordedRun, RolledEvent, TurnRecord};
use crate::engine::battle::Position;
use crate::engine::rules::{
    Choice, Decision, Dice, DieRequest, Event, EventSink, Game, Pause, Scenario, SeededDice, SetupFault, mix,
};

/// The players will not or cannot go on. They keep the reason themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stop;

/// When a decision is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DecisionPoint {
    pub seed: u64,
    /// The turn being played, from 1.
    pub turn: u16,
    /// How many decisions have been made in it.
    pub decision: u32,
}

impl DecisionPoint {
    /// The seed for a commander's own dice, which tell nothing of the battle's.
    #[inline]
    pub fn private_seed(self) -> u64 {
        mix(mix(!self.seed, self.turn.into()), self.decision.into())
    }
}

/// Whoever sits at the table: commanders, orders, or a person at a prompt.
pub trait Players {
    /// Must give one of the decision's choices.
    fn decide(&mut self, game: &Game, decision: Decision, moment: DecisionPoint) -> Result<Choice, Stop>;

    /// A die of the players' own, from 1 to 6, or `None` to take the seed's.
    fn roll(&mut self, _roll: DieRequest) -> Result<Option<u8>, Stop> {
        Ok(None)
    }

    /// A turn is about to be played, or an unfinished one replayed and taken up.
    fn begin_turn(&mut self, _game: &Game) -> Result<(), Stop> {
        Ok(())
    }

    /// The turn has been stopped here, at a decision or at a die.
    fn stop_at(&mut self, _game: &Game) {}

    /// Each event as it happens, those of a replayed part of a turn too.
    fn hear(&mut self, _entry: &RolledEvent) {}

    /// Whether to put events into words for [`Players::read`].
    fn reads(&self) -> bool {
        false
    }

    /// Each row of the log as it happens.
    fn read(&mut self, _row: &LogRow) {}
}

/// Why [`PlayedRun::fight`] came back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    BattleOver,
    TurnsDone,
    /// The run's `unfinished` has what was played of the turn, if anything was.
    Stopped,
}

/// A run that does not follow from its opening by the rules.
#[derive(Clone, Debug)]
pub enum Divergence {
    Opening(Vec<SetupFault>),
    /// `played` has the turns that did follow.
    Turn {
        played: Box<PlayedRun>,
        turn: u16,
        why: String,
    },
}

/// Nobody: a replay must need nothing but its record.
#[derive(Default)]
struct Absent {
    /// Where the record ran out.
    stopped_at: Option<Position>,
}

impl Players for Absent {
    fn decide(&mut self, _: &Game, _: Decision, _: DecisionPoint) -> Result<Choice, Stop> {
        Err(Stop)
    }

    fn roll(&mut self, _: DieRequest) -> Result<Option<u8>, Stop> {
        Err(Stop)
    }

    fn stop_at(&mut self, game: &Game) {
        self.stopped_at = Some(game.position().clone());
    }
}

impl PlayedRun {
    /// The position as far as the run has got, which may be in mid-turn.
    pub fn last_seen(&self, run: &RecordedRun) -> Position {
        let mut nobody = Absent::default();
        if let Some(begun) = &run.unfinished {
            self.play_turn(run.next_seed(), begun, &mut nobody);
        }
        nobody.stopped_at.unwrap_or_else(|| self.position().clone())
    }

    /// Plays the run's finished turns again, and checks that its unfinished one is legal as far as it goes.
    pub fn replay(run: &RecordedRun) -> Result<Self, Divergence> {
        let (scenario, position) = Scenario::new(run.rules.clone(), &run.opening).map_err(Divergence::Opening)?;
        let mut game = Game::new(&scenario, position);
        let mut verdict = Vec::new();
        game.review(&mut verdict);
        let opening = game.position().clone();
        let mut played = Self { scenario, edits: run.edits.clone(), verdict, opening, turns: Vec::new() };

        for (nth, record) in run.turns.iter().chain(&run.unfinished).enumerate() {
            let is_finished = nth < run.turns.len();
            let part = played.play_turn(run.seed_after(nth), record, &mut Absent::default());
            if let Some(why) = played.why_it_diverges(&part, record, is_finished) {
                return Err(Divergence::Turn { played: Box::new(played), turn: part.turn, why });
            }
            if is_finished && let Some(end) = part.end {
                played.turns.push(PlayedTurn { number: part.turn, entries: part.entries, end });
            }
        }
        Ok(played)
    }

    /// What is wrong with the record of the next turn, given what came of playing it.
    fn why_it_diverges(&self, part: &PartTurn, record: &TurnRecord, is_finished: bool) -> Option<String> {
        let why = if self.position().outcome.is_some() {
            "The battle was already over."
        } else if let Some(flaw) = &part.flaw {
            flaw
        } else if is_finished && part.end.is_none() {
            "The turn needs more dice or choices than are recorded."
        } else if part.used != *record {
            "More dice or choices are recorded than the turn needs."
        } else {
            return None;
        };
        Some(why.to_owned())
    }

    /// Fights on, for so many turns or to the end, and adds what is played to the run that this was replayed from.
    pub fn fight(&mut self, run: &mut RecordedRun, players: &mut dyn Players, turns: Option<u16>) -> Halt {
        for _ in 0..turns.unwrap_or(u16::MAX) {
            if self.position().outcome.is_some() {
                break;
            }
            let begun = run.unfinished.take().unwrap_or_default();
            let PartTurn { turn, entries, used, end, .. } = self.play_turn(run.next_seed(), &begun, players);
            let Some(end) = end else {
                let longer = if used.dice.len() < begun.dice.len() { begun } else { used };
                if longer != TurnRecord::default() {
                    run.unfinished = Some(longer);
                }
                return Halt::Stopped;
            };
            run.turns.push(used);
            self.turns.push(PlayedTurn { number: turn, entries, end });
        }
        if self.position().outcome.is_some() { Halt::BattleOver } else { Halt::TurnsDone }
    }

    fn play_turn(&self, seed: u64, recorded: &TurnRecord, players: &mut dyn Players) -> PartTurn {
        let turn = self.position().turn.saturating_add(1);
        let mut game = Game::new(&self.scenario, self.position().clone());
        let recorder = RefCell::new(TurnRecorder {
            narrator: players.reads().then(|| Narrator::new(&self.scenario, self.position())),
            players,
            recorded,
            seeded: SeededDice::for_turn(seed, turn),
            played: PartTurn { turn, entries: Vec::new(), used: TurnRecord::default(), end: None, flaw: None },
        });
        let end = play_to_the_end(&mut game, &recorder, seed).ok();
        if end.is_none() {
            recorder.borrow_mut().players.stop_at(&game);
        }
        PartTurn { end, ..recorder.into_inner().played }
    }
}

/// Gives the position at the end of the turn.
fn play_to_the_end(game: &mut Game, recorder: &RefCell<TurnRecorder>, seed: u64) -> Result<Position, Stop> {
    recorder.borrow_mut().players.begin_turn(game)?;
    let mut dice = recorder;
    let mut sink = recorder;
    while game.advance(&mut dice, &mut sink)? == Pause::Decision {
        recorder.borrow_mut().answer(game, seed)?;
    }
    Ok(game.position().clone())
}

/// As much of a turn as was played.
struct PartTurn {
    turn: u16,
    entries: Vec<RolledEvent>,
    used: TurnRecord,
    /// `None` if the turn was stopped.
    end: Option<Position>,
    /// Why it was stopped, if that was the fault of a die or a choice.
    flaw: Option<String>,
}

/// One turn being played. It is both the dice and the sink, hence the cell.
struct TurnRecorder<'t> {
    players: &'t mut dyn Players,
    narrator: Option<Narrator<'t>>,
    recorded: &'t TurnRecord,
    seeded: SeededDice,
    played: PartTurn,
}

impl TurnRecorder<'_> {
    fn refuse(&mut self, flaw: String) -> Stop {
        self.played.flaw = Some(flaw);
        Stop
    }

    fn answer(&mut self, game: &mut Game, seed: u64) -> Result<(), Stop> {
        let decision = game.decision().ok_or(Stop)?;
        let made = self.played.used.choices.len();
        let moment = DecisionPoint { seed, turn: self.played.turn, decision: made as u32 };
        let choice = match self.recorded.choices.get(made) {
            Some(choice) => *choice,
            None => self.players.decide(game, decision, moment)?,
        };
        if !game.choose(choice) {
            let flaw = format!("Choice {}, \"{choice}\", is not one that the rules allow there.", made + 1);
            return Err(self.refuse(flaw));
        }
        self.played.used.choices.push(choice);
        Ok(())
    }
}

impl Dice for &RefCell<TurnRecorder<'_>> {
    type Stop = Stop;

    fn roll(&mut self, roll: DieRequest) -> Result<u8, Stop> {
        let recorder = &mut *self.borrow_mut();
        let seeded = recorder.seeded.die();
        let rolled = recorder.played.used.dice.len();
        let die = match recorder.recorded.dice.get(rolled) {
            Some(die) => *die,
            None => match recorder.players.roll(roll)? {
                Some(face) => Die { face, own: true },
                None => Die { face: seeded, own: false },
            },
        };
        let Die { face, own } = die;
        let is_possible = (1..=6).contains(&face) && (own || face == seeded);
        if !is_possible {
            let wanted = if own { "a die has six faces".to_owned() } else { format!("the seed gives {seeded}") };
            return Err(recorder.refuse(format!("Die {} ({}) is a {face}, but {wanted}.", rolled + 1, roll.purpose)));
        }
        recorder.played.used.dice.push(die);
        Ok(face)
    }
}

impl EventSink for &RefCell<TurnRecorder<'_>> {
    fn note(&mut self, event: Event, dice: &[u8]) {
        let recorder = &mut *self.borrow_mut();
        let entry = RolledEvent { event, dice: dice.to_vec() };
        recorder.players.hear(&entry);
        if let Some(narrator) = &mut recorder.narrator
            && let Some(row) = narrator.row(recorder.played.turn, &entry)
            && !row.is_secret
        {
            recorder.players.read(&row);
        }
        recorder.played.entries.push(entry);
    }
}
