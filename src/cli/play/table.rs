//! A person at the table: asked for the decisions of their sides and for dice, and told what happens.

use std::collections::VecDeque;

use anstyle::Style;

use super::answer::{self, Request, counted_dice};
use super::menu::Menu;
use super::terminal::Terminal;
use crate::cli::console::clean;
use crate::cli::field;
use crate::engine::battle::{PerSide, Setup, SideId, Troops};
use crate::engine::commander::Commander;
use crate::engine::commander::orders::Staff;
use crate::engine::history::{LogRow, Moment, Players, RolledEvent, Stop};
use crate::engine::rules::{Choice, Decision, Dice, Event, Game, Question, Roll, Silence};
use crate::words::counted;
use crate::workbook::Battle;

/// So many wrong answers running come from a pipe that will never give a right one.
const MOST_WRONG: usize = 1000;
const BOLD: Style = Style::new().bold();

const HELP: &str = "\
Answer with a choice's number, words (move b2), square (b2) or start (st).
Type dice as 4 2 6, 4,2,6 or 426, or press Enter to have that throw rolled.
  hint   what the expert commander would choose
  back   take back an activation, when asked for its move
  board  show the field and both armies
  quit   stop and save, even in mid-turn; so do stop and Ctrl-C";

/// Where the dice come from: the list first, then the player's hand, and else the seed.
pub struct Cup {
    /// What is left of `--dice`.
    pub listed: Option<VecDeque<u8>>,
    /// The sides whose dice the player is asked for.
    pub by_hand: PerSide<bool>,
}

pub struct Table<'t> {
    terminal: &'t Terminal,
    /// The sides that are played at the prompt. The staff play any other.
    seats: PerSide<bool>,
    pub staff: Staff,
    pub cup: Cup,
    /// The die that the list did not have.
    pub lacking: Option<Roll>,
    /// The rest of the throw that was last asked for. `None` is left to the seed.
    in_hand: VecDeque<Option<u8>>,
    /// The answers that have been given already to the next questions.
    answered: VecDeque<Result<Choice, Stop>>,
    has_asked: bool,
    faces: Vec<u8>,
    /// What has just been heard is a loss, which stands out in the account.
    is_loss: bool,
    /// The position at the start of the turn or at the last decision.
    setup: Setup,
    troops: Troops,
    /// The field as it was last shown.
    shown: String,
}

impl<'t> Table<'t> {
    pub fn new(terminal: &'t Terminal, battle: &Battle, seats: PerSide<bool>, cup: Cup) -> Self {
        Self {
            terminal,
            seats,
            staff: battle.staff(),
            cup,
            lacking: None,
            in_hand: VecDeque::new(),
            answered: VecDeque::new(),
            has_asked: false,
            faces: Vec::new(),
            is_loss: false,
            setup: battle.setup(),
            troops: battle.chronicle().latest.scenario.rules.troops.clone(),
            shown: String::new(),
        }
    }

    fn show_field_if_changed(&mut self) {
        let drawn = field::draw(&self.setup, &self.troops);
        if drawn != self.shown {
            self.terminal.show(format_args!("\n{drawn}"));
            self.shown = drawn;
        }
    }

    /// Asks until `read` takes the answer. `lead` is said first, and again after the board or the help.
    fn ask<T>(
        &mut self,
        side: SideId,
        (lead, prompt): (&str, &str),
        hint: impl Fn() -> String,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<T, Stop> {
        let (terminal, style) = (self.terminal, field::style_of(&self.setup, side).bold());
        let say_lead = || lead.lines().for_each(|line| terminal.show(line));
        say_lead();
        for _ in 0..MOST_WRONG {
            let line = terminal.ask(style, prompt)?;
            match Request::read(&line) {
                Some(Request::Quit) => return Err(Stop),
                Some(Request::Hint) => terminal.say(hint()),
                Some(Request::Help) => {
                    terminal.say(HELP);
                    say_lead();
                }
                Some(Request::Board) => {
                    self.shown.clear();
                    self.show_field_if_changed();
                    terminal.show(terminal.fitted(&field::forces(&self.setup), 4));
                    say_lead();
                }
                None => match read(&line) {
                    Ok(answer) => return Ok(answer),
                    Err(why) => terminal.say(why),
                },
            }
        }
        terminal.say(format_args!("No choice was made in {MOST_WRONG} answers."));
        Err(Stop)
    }

    /// A wing's move is asked for before its activation is given to the rules, so that a slip can be taken back.
    fn take_decision(&mut self, game: &Game, decision: Decision, moment: Moment) -> Result<Choice, Stop> {
        loop {
            let mut chosen = self.ask_choices(game, decision, moment, false)?.into_iter();
            let choice = chosen.next().ok_or(Stop)?;
            self.answered = chosen.map(Ok).collect();
            let Some(ahead) = up_to_its_move(game, decision, choice) else { return Ok(choice) };
            let Some(next) = ahead.decision() else { return Ok(choice) };
            self.answered =
                match self.ask_choices(&ahead, next, Moment { decision: moment.decision + 1, ..moment }, true) {
                    Ok(chosen) => chosen.into_iter().map(Ok).collect(),
                    Err(stop) => [Err(stop)].into(),
                };
            if !self.answered.is_empty() {
                return Ok(choice);
            }
        }
    }

    /// The answer to this decision and any that were typed for the next, or none if the player goes back.
    fn ask_choices(
        &mut self,
        game: &Game,
        decision: Decision,
        moment: Moment,
        may_go_back: bool,
    ) -> Result<Vec<Choice>, Stop> {
        // In the thick of a combat the field would push the dice off the screen.
        let is_in_combat =
            matches!(decision.question, Question::Engage { .. } | Question::Reroll { .. } | Question::Advance { .. });
        if !std::mem::replace(&mut self.has_asked, true) || !is_in_combat {
            self.show_field_if_changed();
        }
        let menu = Menu { game, decision, faces: &self.faces };
        let width = decision.choices.iter().map(|choice| choice.to_string().len()).max().unwrap_or(0);
        let mut lead = format!("\n{BOLD}{}{BOLD:#}", self.terminal.fitted(&clean(&menu.question()), 0));
        for (number, choice) in (1..).zip(decision.choices) {
            let line = format!("\n{number:>3}  {:width$}  {}", choice.to_string(), clean(&menu.meaning(*choice)));
            lead.push_str(&self.terminal.fitted(line.trim_end(), width + 7));
        }
        let hint = || {
            let choice = Commander::Expert.decide(game, decision, moment);
            let number = decision.choices.iter().take_while(|other| **other != choice).count() + 1;
            format!("The expert would choose {number}: {choice}.")
        };
        let name = self.setup.sides[decision.side].name.clone();
        self.ask(decision.side, (&lead, &name), hint, |line| match answer::is_back(line) {
            true if may_go_back => Ok(Vec::new()),
            true => Err("Only an activation can be taken back, and only before the move.".to_owned()),
            false => answer::assignments(line, decision).unwrap_or_else(|| Ok(vec![answer::choice(line, decision)?])),
        })
    }

    fn ask_dice(&mut self, roll: Roll) -> Result<(), Stop> {
        let prompt = format!("Roll {} for {}", counted_dice(roll.dice), purpose(roll, &self.setup));
        let read = |line: &str| match line {
            "" => Ok(vec![None; roll.dice.into()]),
            _ => Ok(answer::dice(line, roll.dice)?.into_iter().map(Some).collect()),
        };
        self.in_hand =
            self.ask(roll.side, ("", &prompt), || "The expert has no say over dice.".to_owned(), read)?.into();
        Ok(())
    }
}

/// `Bluderia: assault at b2`.
pub fn purpose(Roll { side, purpose, square, .. }: Roll, setup: &Setup) -> String {
    format!("{}: {purpose}{}", setup.sides[side].name, square.map(|it| format!(" at {it}")).unwrap_or_default())
}

/// The game at the question of where a wing moves, if that is all that comes of activating it.
fn up_to_its_move<'s>(game: &Game<'s>, decision: Decision, choice: Choice) -> Option<Game<'s>> {
    let (Question::Activate { .. }, Choice::Activate(wing)) = (decision.question, choice) else { return None };
    let mut ahead = game.clone();
    let goes_on = ahead.choose(choice) && ahead.advance(&mut NoDice, &mut Silence).is_ok();
    (goes_on && ahead.decision()?.question == Question::Move { wing }).then_some(ahead)
}

/// For a look ahead, which must not see a die.
struct NoDice;

impl Dice for NoDice {
    type Stop = Stop;

    fn roll(&mut self, _: Roll) -> Result<u8, Stop> {
        Err(Stop)
    }
}

impl Players for Table<'_> {
    fn decide(&mut self, game: &Game, decision: Decision, moment: Moment) -> Result<Choice, Stop> {
        if let Some(answer) = self.answered.pop_front() {
            return answer;
        }
        self.terminal.carry_on()?;
        self.setup = game.scenario().describe(game.position());
        if self.seats[decision.side] {
            self.take_decision(game, decision, moment)
        } else {
            self.staff.decide(game, decision, moment)
        }
    }

    fn roll(&mut self, roll: Roll) -> Result<Option<u8>, Stop> {
        // The staff have no dice, but learn from this that the replayed part of a turn is over.
        self.staff.roll(roll)?;
        if let Some(face) = self.cup.listed.as_mut().and_then(VecDeque::pop_front) {
            return Ok(Some(face));
        }
        if self.cup.listed.is_some() && !self.cup.by_hand.0.contains(&true) {
            self.lacking = Some(roll);
            return Err(Stop);
        }
        if self.in_hand.is_empty() && self.cup.by_hand[roll.side] {
            self.ask_dice(roll)?;
        }
        Ok(self.in_hand.pop_front().flatten())
    }

    fn begin_turn(&mut self, game: &Game) -> Result<(), Stop> {
        let position = game.position();
        self.setup = game.scenario().describe(position);
        if self.shown.is_empty() {
            self.show_field_if_changed();
        }
        let standing = SideId::BOTH.map(|side| {
            let (army, name) = (position.army(side), &self.setup.sides[side].name);
            format!("{name} {} of {}", army.total() - army.lost, counted(army.total(), "unit"))
        });
        let (turn, limit) = (position.turn + 1, game.settings().turn_limit);
        self.terminal.styled(BOLD, format_args!("\n── Turn {turn} of {limit} ── {}", standing.join(", ")));
        self.staff.begin_turn(game)
    }

    fn hear(&mut self, entry: &RolledEvent) {
        if matches!(entry.event, Event::Volley { .. }) {
            self.faces.clone_from(&entry.dice);
        }
        self.is_loss = entry.event.loss().is_some();
        self.staff.hear(entry);
    }

    fn reads(&self) -> bool {
        true
    }

    fn read(&mut self, row: &LogRow) {
        let style = row.side.map(|side| field::style_of(&self.setup, side)).unwrap_or_default();
        self.terminal.styled(if self.is_loss { style.bold() } else { style }, format_args!("  {}", row.text));
    }
}
