//! The eight random events.

use crate::engine::battle::{Marks, SideId, Square, Unit};
use crate::engine::rules::combat::strength_points;
use crate::engine::rules::game::{Played, Tabletop};
use crate::engine::rules::{Choice, Dice, Event, Game, LossPhase, Purpose, Question, Sink, Throw};
use crate::words::worded;

worded! {
    pub enum RandomEvent {
        InspiredCommand = "Inspired Command",
        PoorCommand = "Poor Command",
        Confusion = "Confusion",
        CommanderIndisposed = "Commander Indisposed",
        Panic = "Panic",
        BrilliantColonel = "Brilliant Colonel",
        Rally = "Rally",
        InspiringSpeech = "Inspiring Speech",
    }
}

impl RandomEvent {
    fn on(double: u8, die: u8) -> Self {
        match (double, die) {
            (..=3, ..=3) => Self::InspiredCommand,
            (..=3, _) => Self::PoorCommand,
            (_, 1) => Self::Confusion,
            (_, 2) => Self::CommanderIndisposed,
            (_, 3) => Self::Panic,
            (_, 4) => Self::BrilliantColonel,
            (_, 5) => Self::Rally,
            _ => Self::InspiringSpeech,
        }
    }

    fn can_befall(self, unit: &Unit) -> bool {
        match self {
            Self::Panic => unit.health.left.total() > 1,
            Self::Rally => unit.health.damage() > 0,
            Self::InspiringSpeech => !unit.inspired,
            _ => true,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::engine::rules) enum Phase {
    Roll(SideId),
    Picking(SideId, RandomEvent),
    ConfusionOver,
    ColonelOver(crate::engine::battle::UnitId),
}

impl Phase {
    pub(super) fn play<D: Dice, S: Sink>(self, table: &mut Tabletop<D, S>) -> Played<D> {
        match self {
            Self::Roll(side) if table.can_fight_on(side) => {
                let [first, second] = table.roll(side, Purpose::Event, None)?;
                if first == second {
                    let [third] = table.roll(side, Purpose::Event, None)?;
                    let event = RandomEvent::on(first, third);
                    table.note(Event::Fortune { side, event: Some(event) }, &[first, second, third]);
                    begin(table, side, event);
                } else {
                    table.note(Event::Fortune { side, event: None }, &[first, second]);
                }
            }
            Self::Roll(_) => {}
            Self::Picking(side, event) => match table.answer {
                Choice::Pick(square) => return befall(table, square, event),
                _ => table.turn.moods[side].roused = true,
            },
            Self::ConfusionOver => table.turn.puppet = false,
            Self::ColonelOver(unit) => {
                if let Some(square) = table.position.unit(unit).place.square() {
                    table.position.unmark(square, Marks::all());
                }
            }
        }
        Ok(())
    }
}

fn begin(game: &mut Game, side: SideId, event: RandomEvent) {
    let mood = &mut game.turn.moods[side];
    match event {
        RandomEvent::InspiredCommand => mood.command = 1,
        RandomEvent::PoorCommand => mood.command = -1,
        RandomEvent::CommanderIndisposed => mood.indisposed = true,
        _ => {
            game.offer_with(|game, choices| {
                let suits = |square: &Square| game.unit_at(*square).is_some_and(|unit| event.can_befall(unit));
                choices.extend(game.position.troop_squares(side).filter(suits).map(Choice::Pick));
                if event == RandomEvent::InspiringSpeech && game.must_test_morale(side) {
                    choices.push(Choice::RouseArmy);
                }
            });
            let picker = if matches!(event, RandomEvent::Confusion | RandomEvent::Panic) { side.enemy() } else { side };
            game.ask(picker, Question::Event(event), Phase::Picking(side, event));
        }
    }
}

fn befall<D: Dice, S: Sink>(table: &mut Tabletop<D, S>, square: Square, event: RandomEvent) -> Played<D> {
    let Some(unit) = table.position.wing(square).front() else { return Ok(()) };
    table.note(Event::Picked { event, unit, square }, &[]);
    match event {
        RandomEvent::Confusion => {
            table.turn.puppet = true;
            table.position.mark(square, Marks::CONFUSED);
            table.then(Phase::ConfusionOver);
            table.activate(square);
        }
        RandomEvent::Panic => return strength_points::lose_point(table, square, LossPhase::Event),
        RandomEvent::BrilliantColonel => {
            table.then(Phase::ColonelOver(unit));
            table.activate(square);
        }
        RandomEvent::Rally => {
            let faces: [u8; 2] = table.roll(table.owner(square), Purpose::Rally, square)?;
            let health = &mut table.position.unit_mut(unit).health;
            let restored = Throw { dice: 2, needed: 4, modifier: 0 }.hits(&faces).min(health.damage());
            health.left.body += restored;
            table.note(Event::Rally { unit, square, restored }, &faces);
        }
        _ => table.position.unit_mut(unit).inspired = true,
    }
    Ok(())
}
