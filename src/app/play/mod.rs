//! A person at the table. The battle is fought on until it needs a decision or dice of theirs, and then waits.
//!
//! Nothing blocks: the turn so far is in the Record, and is replayed to go on. Its events are told only once.

pub(super) mod menu;
mod typed;

use std::collections::VecDeque;

use menu::Menu;

use super::{Asked, Commander, Error, FieldView, OpenBattle, PerSide, Problem, SideId, account, counted, listed};
use crate::engine::battle::{Position, Setup};
use crate::engine::commander::orders::Staff;
pub use crate::engine::history::Halt;
use crate::engine::history::{DecisionPoint, LogRow, Players, RolledEvent, Stop, TurnRecord};
use crate::engine::rules::{Choice, Decision, DieRequest, Game, Purpose, Question};
use crate::words::{fold, pick};
use crate::workbook::stakes::{Audience, Stakes, without_ambushes};

view! {
    /// What the battle waits for.
    pub struct Prompt {
        pub side: SideId,
        pub question: String,
        /// None, if dice are wanted.
        pub choices: Vec<ChoiceView>,
        /// How many dice are wanted, if any are.
        pub dice: u16,
        /// The question comes in the thick of a combat.
        pub is_in_combat: bool,
        pub field: FieldView,
        pub stakes: Stakes,
    }

    pub struct ChoiceView {
        /// As it is typed, and recorded.
        pub text: String,
        pub meaning: String,
    }
}

pub enum News {
    /// With its heading and the field as it begins.
    Turn(String, FieldView),
    Line {
        text: String,
        side: Option<SideId>,
        is_loss: bool,
    },
    /// A commander is about to decide something, which may take a while.
    Thinking,
}

/// What is known of the turn in hand, beyond its Record.
#[derive(Clone)]
pub(super) struct CurrentTurn {
    number: u16,
    /// They play any side that has no seat.
    staff: Staff,
    /// The events that have been told, and their rows of the log.
    pub heard: Vec<RolledEvent>,
    pub rows: Vec<LogRow>,
    /// The position at its start, at the last decision, or where it was stopped.
    pub setup: Setup,
    /// Where it was last stopped.
    pub position: Option<Position>,
}

#[cfg(any(test, feature = "page"))]
impl CurrentTurn {
    /// The turn that has been begun and not finished, if there is one. Nothing is changed.
    pub fn as_recorded(open: &mut OpenBattle) -> Option<Self> {
        open.battle.begun().as_ref()?;
        // With every seat left to a player and no die to give, the replay stops where the Record does.
        let mut play = Play::seated(open, PerSide([true; 2]));
        play.listed = Some(VecDeque::new());
        let mut replay = PlayAdvance { play: &mut play, watch: &mut |_| true, told: 0, is_loss: None };
        open.battle.fight_with(&mut replay, Some(1));
        Some(play.turn)
    }
}

enum Wanted {
    Choice(SideId, Question, Vec<Choice>),
    Dice(DieRequest),
}

pub struct Play {
    seats: PerSide<bool>,
    /// The sides whose dice the player is asked for.
    pub own_dice: PerSide<bool>,
    /// Dice that were given beforehand, which come first.
    pub listed: Option<VecDeque<u8>>,
    pub(super) turn: CurrentTurn,
    wanted: Option<Wanted>,
    pub(super) answers: VecDeque<Choice>,
    /// The rest of the throw that was last asked for. `None` is left to the seed.
    in_hand: VecDeque<Option<u8>>,
    /// How things stood before each answer since the last die.
    pub(super) earlier: Vec<(Option<TurnRecord>, CurrentTurn)>,
}

impl OpenBattle {
    /// The sides that these names stand for, or with none those whose Commander is `player`.
    pub fn seats(&self, names: &[String]) -> Result<PerSide<bool>, Error> {
        let nations = crate::workbook::nations(&self.battle.setup());
        let mut seats = PerSide::from_fn(|side| names.is_empty() && self.battle.commanders[side] == Commander::Player);
        for name in names {
            match pick(name, nations.iter().map(|(name, _)| name.as_str()), "one of the sides") {
                Ok(index) => seats[nations[index].1] = true,
                Err(_) if fold(name) == "both" => seats = PerSide([true; 2]),
                Err(why) => return Err(self.battle.reading.error(vec![Problem::at(Asked::Side, why)])),
            }
        }
        Ok(seats)
    }
}

impl Play {
    /// Settles who plays a side that has no seat, and warns of orders that a seat overrules.
    pub fn new(open: &mut OpenBattle, seats: PerSide<bool>) -> Self {
        let battle = &mut open.battle;
        let setup = battle.setup();
        for side in SideId::BOTH {
            let name = &setup.sides[side].name;
            if seats[side] && battle.orders().any(|order| order.side == side && order.is_waiting()) {
                let message = format!("{name} has orders waiting. At the prompt they are not carried out for you.");
                battle.warnings.push(Problem::general(message));
            }
            if !seats[side] && battle.commanders[side] == Commander::Player {
                battle.commanders[side] = Commander::Attack;
                let message = format!("The Commander of {name} is player, but you leave it out, so attack stands in.");
                battle.warnings.push(Problem::general(message).guessed().or(crate::problem::Fix::BothSides));
            }
        }
        let commanders = PerSide::from_fn(|side| if seats[side] { Commander::Player } else { battle.commanders[side] });
        battle.note_commanders(commanders);
        Self::seated(open, seats)
    }

    fn seated(open: &OpenBattle, seats: PerSide<bool>) -> Self {
        let staff = open.battle.staff();
        let setup = open.battle.setup();
        let turn = CurrentTurn { number: 0, staff, heard: Vec::new(), rows: Vec::new(), setup, position: None };
        Self {
            seats,
            own_dice: PerSide([false; 2]),
            listed: None,
            turn,
            wanted: None,
            answers: VecDeque::new(),
            in_hand: VecDeque::new(),
            earlier: Vec::new(),
        }
    }

    /// `You command Red, against the attack commander.`
    pub fn introduction(&self, open: &OpenBattle) -> String {
        let (own, others): (Vec<_>, Vec<_>) = SideId::BOTH.into_iter().partition(|side| self.seats[*side]);
        let against = others.first().map(|side| format!(", against the {} commander", open.battle.commanders[*side]));
        let own = listed(own.iter().map(|side| &self.turn.setup.sides[*side].name), "and");
        format!("You command {own}{}.", against.unwrap_or_default())
    }

    /// Fights on, for so many turns at most, until something is wanted or `watch` says no more.
    pub fn advance(&mut self, open: &mut OpenBattle, turns: Option<u16>, watch: &mut dyn FnMut(News) -> bool) -> Halt {
        self.wanted = None;
        let halt = open.battle.fight_with(&mut PlayAdvance { play: self, watch, told: 0, is_loss: None }, turns);
        open.battle.note_orders(&self.turn.staff);
        if halt != Halt::Stopped {
            self.earlier.clear();
        }
        halt
    }

    pub fn prompt(&self, open: &mut OpenBattle) -> Option<Prompt> {
        let field = FieldView::of(&without_ambushes(&self.turn.setup), open.rules());
        let stakes = open.battle.stakes_at(&self.turn.setup, Audience::Commanders);
        if let Wanted::Dice(roll) = self.wanted.as_ref()? {
            let question =
                format!("Roll {} for {}", counted(roll.dice, "die"), account::purpose(*roll, &self.turn.setup));
            return Some(Prompt {
                side: roll.side,
                question,
                choices: Vec::new(),
                dice: roll.dice,
                is_in_combat: true,
                field,
                stakes,
            });
        }
        at_the_decision(open, |game, decision, _| {
            let menu = Menu { game, decision, faces: &account::faces(&self.turn.heard) };
            let Decision { side, question, choices } = decision;
            let choices =
                choices.iter().map(|it| ChoiceView { text: it.to_string(), meaning: menu.meaning(*it) }).collect();
            let is_in_combat =
                matches!(question, Question::Engage { .. } | Question::Reroll { .. } | Question::Advance { .. });
            Prompt { side, question: menu.question(), choices, dice: 0, is_in_combat, field, stakes }
        })
    }

    /// The place among the choices of the one that the expert would make.
    pub fn hint(&self, open: &mut OpenBattle) -> Option<usize> {
        let Some(Wanted::Choice(.., choices)) = &self.wanted else { return None };
        let choice = at_the_decision(open, |game, decision, moment| Commander::Expert.decide(game, decision, moment))?;
        choices.iter().position(|other| *other == choice)
    }

    /// Takes a choice or dice, as they are typed. No dice leaves the throw to the seed. The error says what would do.
    pub fn answer(&mut self, open: &mut OpenBattle, line: &str) -> Result<(), String> {
        match &self.wanted {
            None => return Err("Nothing is being asked.".to_owned()),
            Some(Wanted::Dice(roll)) if line.is_empty() => self.in_hand = vec![None; roll.dice.into()].into(),
            Some(Wanted::Dice(roll)) => self.in_hand = typed::dice(line, roll.dice)?.into_iter().map(Some).collect(),
            Some(Wanted::Choice(side, question, choices)) => {
                let decision = Decision { side: *side, question: *question, choices };
                self.answers = match typed::assignments(line, decision) {
                    Some(several) => several?.into(),
                    None => VecDeque::from([typed::choice(line, decision)?]),
                };
                self.earlier.push((open.battle.begun().clone(), self.turn.clone()));
            }
        }
        self.wanted = None;
        Ok(())
    }

    /// Takes back the last answer, unless a die has been rolled since. The next advance asks again.
    pub fn undo(&mut self, open: &mut OpenBattle) -> Result<(), String> {
        let refusal = "There is nothing to take back: a choice stands once a die has been rolled.";
        let (record, turn) = self.earlier.pop().ok_or(refusal)?;
        *open.battle.begun() = record;
        self.turn = turn;
        self.answers.clear();
        self.wanted = None;
        Ok(())
    }

    /// What the next die is for, if the listed dice have run out and nobody is to be asked for more.
    pub fn shortage(&self) -> Option<String> {
        let Some(Wanted::Dice(roll)) = self.wanted else { return None };
        (!self.own_dice[roll.side]).then(|| account::purpose(roll, &self.turn.setup))
    }
}

/// What `look` makes of the decision that the battle has stopped at. Nothing is changed.
pub(super) fn at_the_decision<T>(
    open: &mut OpenBattle,
    look: impl FnOnce(&Game, Decision, DecisionPoint) -> T,
) -> Option<T> {
    /// Looks at the first decision that comes, and stops the battle there.
    struct Onlooker<F, T> {
        look: Option<F>,
        seen: Option<T>,
    }

    impl<T, F: FnOnce(&Game, Decision, DecisionPoint) -> T> Players for Onlooker<F, T> {
        fn decide(&mut self, game: &Game, decision: Decision, moment: DecisionPoint) -> Result<Choice, Stop> {
            self.seen = self.look.take().map(|look| look(game, decision, moment));
            Err(Stop)
        }

        fn roll(&mut self, _: DieRequest) -> Result<Option<u8>, Stop> {
            Err(Stop)
        }
    }

    let mut onlooker = Onlooker { look: Some(look), seen: None };
    open.battle.fight_with(&mut onlooker, Some(1));
    onlooker.seen
}

/// Answers the battle's questions during one [`Play::advance`].
struct PlayAdvance<'p> {
    play: &'p mut Play,
    watch: &'p mut dyn FnMut(News) -> bool,
    /// The events of this turn that have come, for the first time or again.
    told: usize,
    /// Whether the last event was a loss. `None` if it had been told before.
    is_loss: Option<bool>,
}

impl Players for PlayAdvance<'_> {
    fn decide(&mut self, game: &Game, decision: Decision, moment: DecisionPoint) -> Result<Choice, Stop> {
        let play = &mut *self.play;
        play.turn.setup = game.scenario().describe(game.position());
        if !play.seats[decision.side] {
            let may_go_on = (self.watch)(News::Thinking);
            if !may_go_on {
                return Err(Stop);
            }
            return play.turn.staff.decide(game, decision, moment);
        }
        match play.answers.pop_front() {
            Some(answer) if decision.choices.contains(&answer) => Ok(answer),
            _ => {
                play.answers.clear();
                play.wanted = Some(Wanted::Choice(decision.side, decision.question, decision.choices.to_vec()));
                Err(Stop)
            }
        }
    }

    fn roll(&mut self, roll: DieRequest) -> Result<Option<u8>, Stop> {
        let play = &mut *self.play;
        // The staff have no dice, but learn from this that the replayed part of a turn is over.
        play.turn.staff.roll(roll)?;
        // `Some(None)` is a die that the player has left to the seed.
        let given = match play.listed.as_mut().and_then(VecDeque::pop_front) {
            Some(face) => Some(Some(face)),
            None => play.in_hand.pop_front(),
        };
        let has_run_out = play.listed.is_some() && !play.own_dice.0.contains(&true);
        // To be asked for the die of an ambush is to be told of it.
        let is_players = play.own_dice[roll.side] && roll.purpose != Purpose::Ambush;
        if given.is_none() && (has_run_out || is_players) {
            play.wanted = Some(Wanted::Dice(roll));
            return Err(Stop);
        }
        play.earlier.clear();
        play.answers.clear();
        Ok(given.flatten())
    }

    fn begin_turn(&mut self, game: &Game) -> Result<(), Stop> {
        let turn = &mut self.play.turn;
        let position = game.position();
        self.told = 0;
        if turn.number > position.turn {
            return Ok(());
        }
        turn.number = position.turn + 1;
        turn.setup = game.scenario().describe(position);
        turn.heard.clear();
        turn.rows.clear();
        self.play.earlier.clear();
        let known = game.as_known();
        let standing = SideId::BOTH.map(|side| {
            let army = known.as_ref().map_or(position, Game::position).army(side);
            let name = &turn.setup.sides[side].name;
            format!("{name} {} of {}", army.total() - army.lost, counted(army.total(), "unit"))
        });
        let heading = format!("Turn {} of {} ── {}", turn.number, game.settings().turn_limit, standing.join(", "));
        (self.watch)(News::Turn(heading, FieldView::of(&without_ambushes(&turn.setup), &game.scenario().rules)));
        turn.staff.begin_turn(game)
    }

    fn stop_at(&mut self, game: &Game) {
        self.play.turn.setup = game.scenario().describe(game.position());
        self.play.turn.position = Some(game.position().clone());
    }

    fn hear(&mut self, entry: &RolledEvent) {
        let turn = &mut self.play.turn;
        self.told += 1;
        let is_replayed = self.told <= turn.heard.len();
        if is_replayed {
            self.is_loss = None;
            return;
        }
        self.is_loss = Some(entry.event.loss().is_some());
        turn.heard.push(entry.clone());
        turn.staff.hear(entry);
    }

    fn reads(&self) -> bool {
        true
    }

    fn read(&mut self, row: &LogRow) {
        if let Some(is_loss) = self.is_loss {
            self.play.turn.rows.push(row.clone());
            (self.watch)(News::Line { text: row.text.clone(), side: row.side, is_loss });
        }
    }
}
