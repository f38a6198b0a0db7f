//! The `play` command: a side's decisions are asked for in the terminal.

mod answer;
mod keep;
mod menu;
mod table;
mod terminal;

use std::path::Path;

use super::resolve::{self, Rolls};
use super::{Done, Failure, account, console, field};
use crate::engine::battle::{PerSide, Setup, SideId};
use crate::engine::commander::Commander;
use crate::engine::history::Halt;
use crate::problem::{Error, Problem};
use crate::words::{counted, fold, listed};
use crate::workbook::sheets::pick;
use crate::workbook::{Battle, Options, Saved};
use table::{Cup, Table};
use terminal::Terminal;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// The side that you command, or both [default: those whose Commander is player]
    #[arg(long, value_name = "NAME")]
    side: Vec<String>,
    /// Type in real dice: all of them, or with =mine only those of your side
    #[arg(long, value_name = "WHOSE", num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    own_dice: Option<OwnDice>,
    #[command(flatten)]
    fight: resolve::Args,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum OwnDice {
    All,
    Mine,
}

pub fn run(args: Args) -> Done {
    let mut battle = open(&args.fight)?;
    if battle.was_finished() {
        console::warn(&battle.warnings);
        resolve::tell_of_finished(&args.fight, &battle);
        return Ok(());
    }
    let seats = seats(&args, &battle)?;
    keep::rehearse(&args.fight, &mut battle)?;
    take_seats(&mut battle, seats);
    console::warn(&battle.warnings);
    let (known, terminal) = (battle.warnings.len(), Terminal::open(args.fight.json.json)?);
    introduce(&terminal, &args, &battle, seats);

    let listed = args.fight.dice.as_ref().map(|Rolls(dice)| dice.iter().copied().collect());
    let by_hand = PerSide::from_fn(|side| args.own_dice.is_some_and(|whose| whose == OwnDice::All || seats[side]));
    let mut table = Table::new(&terminal, &battle, seats, Cup { listed, by_hand });
    let halt = battle.fight(&mut table, args.fight.turns);
    battle.debrief(&table.staff);
    let (saved, refusal) = keep::save(&args.fight, &mut battle)?;

    if let Some(spare) = table.cup.listed.as_ref().filter(|left| !left.is_empty()) {
        battle.warnings.push(Problem::at("--dice", format!("{} of the dice were not used.", spare.len())));
    }
    console::warn(&battle.warnings[known..]);
    conclude(&terminal, &args, &battle, halt, &saved);
    if args.fight.json.json {
        console::json(&resolve::as_json(&battle, Some(&saved), None));
    }
    let shortage = table.lacking.map(|roll| {
        let next = table::purpose(roll, &battle.setup());
        Error::new(format!("--dice ran out. The next die is for {next}. What was played is saved."))
    });
    refusal.or(shortage).map_or(Ok(()), |error| Err(error.into()))
}

/// `--strict` holds for reading only: a warning that saving raises must not cost the game.
fn open(args: &resolve::Args) -> Result<Battle, Error> {
    let options = Options { restart: args.restart, ..args.fighting.options() };
    let battle = Battle::open(&args.file, &Options { strict: false, ..options })?;
    if options.strict && !battle.warnings.is_empty() {
        return Err(Error::from(battle.warnings).in_file(&args.file));
    }
    Ok(battle)
}

/// The sides that are played at the prompt. An ally's name stands for its side.
fn seats(args: &Args, battle: &Battle) -> Result<PerSide<bool>, Failure> {
    let Setup { sides, allies, .. } = battle.setup();
    let own = SideId::BOTH.map(|side| (sides[side].name.as_str(), side));
    let nations: Vec<_> = own.into_iter().chain(allies.iter().map(|ally| (ally.name.as_str(), ally.side))).collect();
    let mut seats = PerSide::from_fn(|side| args.side.is_empty() && battle.commanders[side] == Commander::Player);
    for name in &args.side {
        match pick(name, nations.iter().map(|(name, _)| *name), "one of the sides") {
            Ok(index) => seats[nations[index].1] = true,
            Err(_) if fold(name) == "both" => seats = PerSide([true; 2]),
            Err(why) => return Err(Error::from(Problem::at("--side", why)).in_file(&args.fight.file).into()),
        }
    }
    if seats.0.contains(&true) {
        return Ok(seats);
    }
    let [first, second] = own.map(|(name, _)| quoted(name));
    Err(Failure::Call(format!("Say which side you command: --side {first}, --side {second} or --side both.")))
}

/// Settles who plays a side that is not at the prompt, and warns of orders that the prompt overrules.
fn take_seats(battle: &mut Battle, seats: PerSide<bool>) {
    for (side, name) in SideId::BOTH.into_iter().zip(battle.setup().sides.0.map(|side| side.name)) {
        if seats[side] && battle.orders().any(|order| order.side == side && order.status.is_none()) {
            let message = format!("{name} has orders waiting. At the prompt they are not carried out for you.");
            battle.warnings.push(Problem::general(message));
        }
        if !seats[side] && battle.commanders[side] == Commander::Player {
            battle.commanders[side] = Commander::Attack;
            let stand_in = format!("The Commander of {name} is player, but --side leaves it out, so attack stands in.");
            battle.warnings.push(Problem::general(format!("{stand_in} --side both lets you command it too.")));
        }
    }
}

fn introduce(terminal: &Terminal, args: &Args, battle: &Battle, seats: PerSide<bool>) {
    let setup = battle.setup();
    terminal.say(format_args!("{}, under {} rules, with seed {}", battle.title, battle.preset, battle.seed()));
    terminal.show(terminal.fitted(&field::forces(&setup), 4));
    if !battle.new_edits().is_empty() {
        let changes = counted(battle.new_edits().len() as u64, "change");
        terminal.say(format_args!("{changes} by hand since the last run, now in the Log."));
    }
    let (own, others): (Vec<_>, Vec<_>) = SideId::BOTH.into_iter().partition(|side| seats[*side]);
    let against = others.first().map(|side| format!(", against the {} commander", battle.commanders[*side]));
    let own = listed(own.iter().map(|side| &setup.sides[*side].name), "and");
    terminal.say(format_args!("You command {own}{}.", against.unwrap_or_default()));
    terminal.say("Answer by number, word or square; or hint, board, help, quit (which saves).");
    if args.own_dice.is_some() {
        terminal.say("Type dice as 4 2 6 or 426, or press Enter to have a throw rolled.");
    }
}

fn conclude(terminal: &Terminal, args: &Args, battle: &Battle, halt: Halt, saved: &Saved) {
    let (setup, chronicle) = (battle.setup(), battle.chronicle());
    if halt == Halt::Stopped {
        let turn = battle.turn() + 1;
        terminal.say(format_args!("\nStopped in turn {turn}. The workbook will show that turn once it is over."));
    } else {
        terminal.show(format_args!("\n{}", field::draw(&setup, &chronicle.latest.scenario.rules.troops)));
        terminal.say(format_args!("\n{}", account::result(chronicle, &setup)));
    }
    terminal.say(format_args!("Saved as {}", saved.path.display()));
    if let Some(backup) = &saved.backup {
        terminal.say(format_args!("The old file is kept as {}", backup.display()));
    }
    if halt != Halt::BattleOver {
        // Unbroken, so that it can be copied.
        terminal.show(format_args!("To go on: {}", console::clean(&command_to_resume(args, &saved.path))));
    }
}

fn command_to_resume(args: &Args, saved: &Path) -> String {
    let mut words = vec![format!("boardless play {}", quoted(&saved.display().to_string()))];
    words.extend(args.side.iter().map(|side| format!("--side {}", quoted(side))));
    words.extend(args.own_dice.map(|whose| format!("--own-dice{}", if whose == OwnDice::Mine { "=mine" } else { "" })));
    words.extend(args.fight.saving.in_place.then(|| "--in-place".to_owned()));
    words.join(" ")
}

/// As a shell needs it.
fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "._-/\\:".contains(c));
    if is_plain { word.to_owned() } else { format!("\"{word}\"") }
}
