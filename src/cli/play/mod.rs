//! The `play` command: a side's decisions are asked for in the terminal.

mod prompts;
mod saving;
mod terminal;

use saving::{PlaySaver, SaveOutcome};
use terminal::{RUN_ON_INDENT, Terminal};

use super::console::{self, quoted};
use super::resolve::{self, Rolls};
use super::{CommandFailure, Done, field};
use crate::app::play::{Halt, Play};
use crate::app::{Asked, BattleOptions, Error, FileName, OpenBattle, PerSide, Problem, SavedWorkbook};
use crate::native::Disk;

#[derive(Debug, clap::Args)]
pub struct PlayArgs {
    /// The side that you command, or both [default: those whose Commander is player]
    #[arg(long, value_name = "NAME")]
    side: Vec<String>,
    /// Type in real dice: all of them, or with =mine only those of your side
    #[arg(long, value_name = "WHOSE", num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    own_dice: Option<OwnDice>,
    #[command(flatten)]
    fight: resolve::ResolveArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum OwnDice {
    All,
    Mine,
}

pub fn run(args: PlayArgs) -> Done {
    let mut battle = open(&args.fight)?;
    if battle.was_finished() {
        console::notify(battle.warnings());
        resolve::tell_of_finished(&args.fight, &battle);
        return Ok(());
    }
    let seats = battle.seats(&args.side)?;
    if !seats.0.contains(&true) {
        let [first, second] = battle.field().sides.map(quoted);
        return Err(CommandFailure::Call(format!(
            "Say which side you command: --side {first}, --side {second} or --side both."
        )));
    }

    let mut saver = PlaySaver::rehearse(&args.fight, &mut battle)?;
    let mut play = Play::new(&mut battle, seats);
    play.listed = args.fight.dice.as_ref().map(|Rolls(dice)| dice.iter().copied().collect());
    play.own_dice = PerSide::from_fn(|side| args.own_dice.is_some_and(|whose| whose == OwnDice::All || seats[side]));
    console::notify(battle.warnings());
    let warnings_told = battle.warnings().len();
    let terminal = Terminal::open(args.fight.json.json)?;
    introduce(&terminal, &args, &battle, &play);

    let halt = prompts::play(&terminal, &mut battle, &mut play, args.fight.turns, |battle| saver.after_turn(battle));
    let SaveOutcome { saved, refusal } = saver.finish(&mut battle)?;

    let unused_dice = unused_dice(&play);
    console::notify(&battle.warnings()[warnings_told..]);
    console::warn(&unused_dice);
    conclude(&terminal, &args, &battle, halt, &saved);
    if args.fight.json.json {
        let mut result = battle.result(Some(&saved));
        result.warnings.extend(unused_dice.map(|warning| warning.to_string()));
        console::json(&result);
    }

    if let Some(refusal) = refusal {
        return Err(refusal.into());
    }
    if let Some(next) = play.shortage() {
        let message = format!("--dice ran out. The next die is for {next}. What was played is saved.");
        return Err(Error::new(message).into());
    }
    Ok(())
}

/// A warning, if any of `--dice` are left over.
fn unused_dice(play: &Play) -> Option<Problem> {
    let left = play.listed.as_ref()?.len();
    (left > 0).then(|| Problem::at(Asked::Dice, format!("{left} of the dice were not used.")))
}

/// `--strict` holds for reading only: a warning that saving raises must not cost the game.
fn open(args: &resolve::ResolveArgs) -> Result<OpenBattle, Error> {
    let battle = OpenBattle::load(&Disk, &args.file, &BattleOptions { strict: false, ..args.options() })?;
    if args.fighting.reading.strict && !battle.warnings().is_empty() {
        return Err(Error::from(battle.warnings().to_vec()).in_file(&args.file));
    }
    Ok(battle)
}

fn introduce(terminal: &Terminal, args: &PlayArgs, battle: &OpenBattle, play: &Play) {
    terminal.say(resolve::heading(battle));
    terminal.show(terminal.fitted(&field::forces(&battle.field()), RUN_ON_INDENT));
    if let Some(changes) = battle.changes() {
        terminal.say(changes);
    }
    terminal.say(play.introduction(battle));
    terminal.say("Answer by number, word or square; or hint, board, help, quit. Every turn is saved.");
    if args.own_dice.is_some() {
        terminal.say("Type dice as 4 2 6 or 426, or press Enter to have a throw rolled.");
    }
}

fn conclude(terminal: &Terminal, args: &PlayArgs, battle: &OpenBattle, halt: Halt, saved: &SavedWorkbook) {
    if halt == Halt::Stopped {
        let turn = battle.result(None).turns + 1;
        terminal.say(format_args!("\nStopped in turn {turn}. The workbook will show that turn once it is over."));
    } else {
        terminal.show(format_args!("\n{}", field::draw(&battle.field())));
        terminal.say(format_args!("\n{}", battle.verdict()));
    }
    terminal.say(format_args!("Saved as {}", saved.name));
    if let Some(backup) = &saved.backup {
        terminal.say(format_args!("The old file is kept as {backup}"));
    }
    if halt != Halt::BattleOver {
        // Unbroken, so that it can be copied.
        terminal.show(format_args!("To go on: {}", console::clean(&command_to_resume(args, &saved.name))));
    }
}

fn command_to_resume(args: &PlayArgs, saved: &FileName) -> String {
    let mut command = format!("boardless play {}", quoted(saved));
    for side in &args.side {
        command += &format!(" --side {}", quoted(side));
    }
    match args.own_dice {
        Some(OwnDice::All) => command += " --own-dice",
        Some(OwnDice::Mine) => command += " --own-dice=mine",
        None => {}
    }
    if args.fight.saving.in_place {
        command += " --in-place";
    }
    command
}
