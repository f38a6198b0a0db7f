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

    /// Each event as it happens, those of a replayed part of a turn too.
    fn hear(&mut self, _entry: &RolledEvent) {}

    /// Whether to put events into words for [`Players::read`].
    fn reads(&self) -> bool {
        false
    }

    /// Each row of the log as it happens.
    fn read(&mut self, _row: &LogRow) {}
}

/// Why [`Stage::fight`] came back.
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
    /// `stage` has the turns that did follow.
    Turn {
        stage: Box<PlayedRun>,
        turn: u16,
        why: String,
    },
}

/// Nobody: a replay must need nothing but its record.
struct Absent;

impl Players for Absent {
    fn decide(&mut self, _: &Game, _: Decision, _: DecisionPoint) -> Result<Choice, Stop> {
        Err(Stop)
    }

    fn roll(&mut self, _: DieRequest) -> Result<Option<u8>, Stop> {
        Err(Stop)
    }
}

impl PlayedRun {
    /// Plays the run's finished turns again, and checks that its unfinished one is legal as far as it goes.
    pub fn replay(run: &RecordedRun) -> Result<Self, Divergence> {
        let (scenario, position) = Scenario::new(run.rules.clone(), &run.opening).map_err(Divergence::Opening)?;
        let mut game = Game::new(&scenario, position);
        let mut verdict = Vec::new();
        game.review(&mut verdict);
        let opening = game.position().clone();
        let mut stage = Self { scenario, edits: run.edits.clone(), verdict, opening, turns: Vec::new() };
        let records = run.turns.iter().map(|record| (record, true));
        for (record, whole) in records.chain(run.unfinished.iter().map(|record| (record, false))) {
            let over = stage.position().outcome.is_some();
            let PartTurn { turn, entries, used, end, flaw } = stage.play_turn(run.seed, record, &mut Absent);
            let why = match (flaw, end) {
                _ if over => "The battle was already over.".to_owned(),
                (Some(flaw), _) => flaw,
                (None, None) if whole => "The turn needs more dice or choices than are recorded.".to_owned(),
                (None, _) if used != *record => "More dice or choices are recorded than the turn needs.".to_owned(),
                (None, end) => {
                    stage.turns.extend(end.filter(|_| whole).map(|end| PlayedTurn { number: turn, entries, end }));
                    continue;
                }
            };
            return Err(Divergence::Turn { stage: Box::new(stage), turn, why });
        }
        Ok(stage)
    }

    /// Fights on, for so many turns or to the end, and adds what is played to the run that this stage came from.
    pub fn fight(&mut self, run: &mut RecordedRun, players: &mut dyn Players, turns: Option<u16>) -> Halt {
        for _ in 0..turns.unwrap_or(u16::MAX) {
            if self.position().outcome.is_some() {
                break;
            }
            let begun = run.unfinished.take().unwrap_or_default();
            let PartTurn { turn, entries, used, end, .. } = self.play_turn(run.seed, &begun, players);
            let Some(end) = end else {
                let longer = if used.dice.len() < begun.dice.len() { begun } else { used };
                run.unfinished = Some(longer).filter(|record| *record != TurnRecord::default());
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
        let sitting = RefCell::new(TurnRecorder {
            narrator: players.reads().then(|| Narrator::new(&self.scenario, self.position())),
            players,
            recorded,
            seeded: SeededDice::for_turn(seed, turn),
            played: PartTurn { turn, entries: Vec::new(), used: TurnRecord::default(), end: None, flaw: None },
        });
        let mut play = || {
            sitting.borrow_mut().players.begin_turn(&game)?;
            while game.advance(&mut &sitting, &mut &sitting)? == Pause::Decision {
                sitting.borrow_mut().answer(&mut game, seed)?;
            }
            Ok::<_, Stop>(game.position().clone())
        };
        PartTurn { end: play().ok(), ..sitting.into_inner().played }
    }
}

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
        let choice = match self.recorded.choices.get(made) {
            Some(choice) => *choice,
            None => self.players.decide(
                game,
                decision,
                DecisionPoint { seed, turn: self.played.turn, decision: made as u32 },
            )?,
        };
        if !game.choose(choice) {
            return Err(
                self.refuse(format!("Choice {}, \"{choice}\", is not one that the rules allow there.", made + 1))
            );
        }
        self.played.used.choices.push(choice);
        Ok(())
    }
}

impl Dice for &RefCell<TurnRecorder<'_>> {
    type Stop = Stop;

    fn roll(&mut self, roll: DieRequest) -> Result<u8, Stop> {
        let sitting = &mut *self.borrow_mut();
        let seeded = sitting.seeded.die();
        let rolled = sitting.played.used.dice.len();
        let die = match sitting.recorded.dice.get(rolled) {
            Some(die) => *die,
            None => {
                sitting.players.roll(roll)?.map_or(Die { face: seeded, own: false }, |face| Die { face, own: true })
            }
        };
        let Die { face, own } = die;
        if !(1..=6).contains(&face) || !own && face != seeded {
            let wanted = if own { "a die has six faces".to_owned() } else { format!("the seed gives {seeded}") };
            return Err(sitting.refuse(format!("Die {} ({}) is a {face}, but {wanted}.", rolled + 1, roll.purpose)));
        }
        sitting.played.used.dice.push(die);
        Ok(face)
    }
}

impl EventSink for &RefCell<TurnRecorder<'_>> {
    fn note(&mut self, event: Event, dice: &[u8]) {
        let sitting = &mut *self.borrow_mut();
        let entry = RolledEvent { event, dice: dice.to_vec() };
        sitting.players.hear(&entry);
        if let Some(row) = sitting.narrator.as_mut().and_then(|narrator| narrator.row(sitting.played.turn, &entry)) {
            sitting.players.read(&row);
        }
        sitting.played.entries.push(entry);
    }
}
