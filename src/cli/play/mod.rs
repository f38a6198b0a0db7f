//! The `play` command: a side's decisions are asked for in the terminal.

mod prompts;
mod saving;
mod terminal;

use saving::PlaySaver;
use terminal::Terminal;

use super::console::{self, quoted};
use super::resolve::{self, Rolls};
use super::{CommandFailure, Done, field};
use crate::app::play::{Halt, Play};
use crate::app::{Asked, BattleOptions, Error, FileName, OpenBattle, PerSide, Problem, SavedWorkbook};
use crate::native::Disk;

#[derive(Debug, clap::Args)]
#[group(skip)]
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
        console::warn(battle.warnings());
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
    let mut keeper = PlaySaver::rehearse(&args.fight, &mut battle)?;
    let mut play = Play::new(&mut battle, seats);
    play.listed = args.fight.dice.as_ref().map(|Rolls(dice)| dice.iter().copied().collect());
    play.own_dice = PerSide::from_fn(|side| args.own_dice.is_some_and(|whose| whose == OwnDice::All || seats[side]));
    console::warn(battle.warnings());
    let known = battle.warnings().len();
    let terminal = Terminal::open(args.fight.json.json)?;
    introduce(&terminal, &args, &battle, &play);

    let mut has_warned = false;
    let halt = prompts::play(&terminal, &mut battle, &mut play, args.fight.turns, |battle| {
        let trouble = keeper.keep(battle).map_or_else(Some, |(_, refusal)| refusal);
        let was_known = std::mem::replace(&mut has_warned, trouble.is_some());
        console::warn(trouble.filter(|_| !was_known));
    });
    let (saved, refusal) = keeper.finish(&mut battle)?;
    let spare = play.listed.as_ref().filter(|left| !left.is_empty());
    let spare = spare.map(|spare| Problem::at(Asked::Dice, format!("{} of the dice were not used.", spare.len())));
    console::warn(battle.warnings()[known..].iter().chain(&spare));
    conclude(&terminal, &args, &battle, halt, &saved);
    if args.fight.json.json {
        let mut result = battle.result(Some(&saved));
        result.warnings.extend(spare.map(|spare| spare.to_string()));
        console::json(&result);
    }
    let shortage =
        play.shortage().map(|next| format!("--dice ran out. The next die is for {next}. What was played is saved."));
    refusal.or(shortage.map(Error::new)).map_or(Ok(()), |error| Err(error.into()))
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
    terminal.show(terminal.fitted(&field::forces(&battle.field()), 4));
    battle.changes().iter().for_each(|changes| terminal.say(changes));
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
    saved.backup.iter().for_each(|backup| terminal.say(format_args!("The old file is kept as {backup}")));
    if halt != Halt::BattleOver {
        // Unbroken, so that it can be copied.
        terminal.show(format_args!("To go on: {}", console::clean(&command_to_resume(args, &saved.name))));
    }
}

fn command_to_resume(args: &PlayArgs, saved: &FileName) -> String {
    let mut words = vec![format!("boardless play {}", quoted(saved))];
    words.extend(args.side.iter().map(|side| format!("--side {}", quoted(side))));
    words.extend(args.own_dice.map(|whose| format!("--own-dice{}", if whose == OwnDice::Mine { "=mine" } else { "" })));
    words.extend(args.fight.saving.in_place.then(|| "--in-place".to_owned()));
    words.join(" ")
}
