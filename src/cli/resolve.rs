//! The `resolve` command: fight the battle, and give the workbook back.

use super::brief::{self, ReplyFlags};
use super::console::quoted;
use super::flags::{CsvFlags, FightingFlags, JsonFlag, SavingFlags};
use super::progress::{WatchedThreads, meanwhile, of_turns};
use super::{Done, console, field};
use crate::app::{
    BattleOptions, DiceShortage, Error, ExtraOutputs, FileName, OpenBattle, Overwrite, SavedWorkbook, Store, listed,
};
use crate::native::{Disk, Threads};

#[derive(Debug, clap::Args)]
#[command(mut_arg("go_on", |arg| arg.conflicts_with("dice")))]
pub struct ResolveCall {
    /// Write the battle up in this folder too, as the report command does
    #[arg(long, value_name = "DIR")]
    report: Option<FileName>,
    #[command(flatten)]
    args: ResolveArgs,
    #[command(flatten)]
    replies: ReplyFlags,
}

// The flags that `play` takes too.
#[derive(Debug, clap::Args)]
pub struct ResolveArgs {
    /// The workbook
    pub file: FileName,
    /// Fight this many more turns, not to the end
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(0..=1000))]
    pub turns: Option<u16>,
    /// Your own rolls, in the order in which they are needed, such as 5,2,3
    #[arg(long, value_name = "DICE", value_parser = dice)]
    pub dice: Option<Rolls>,
    /// Write the casualties, forces, log and board as CSV files in this folder
    #[arg(long, value_name = "DIR")]
    pub csv: Option<FileName>,
    /// Begin a new battle from the board as it stands
    #[arg(long)]
    pub restart: bool,
    #[command(flatten)]
    pub separator: CsvFlags,
    #[command(flatten)]
    pub json: JsonFlag,
    #[command(flatten)]
    pub saving: SavingFlags,
    #[command(flatten)]
    pub fighting: FightingFlags,
}

#[derive(Clone, Debug)]
pub struct Rolls(pub Vec<u8>);

fn dice(text: &str) -> Result<Rolls, String> {
    let mut faces = Vec::new();
    for word in text.split([',', ';', ' ']).map(str::trim).filter(|word| !word.is_empty()) {
        match word.parse::<u8>() {
            Ok(face @ 1..=6) => faces.push(face),
            _ => return Err(format!("\"{word}\" is not a die from 1 to 6; part the dice with commas")),
        }
    }
    Ok(Rolls(faces))
}

impl ResolveArgs {
    pub fn options(&self) -> BattleOptions {
        BattleOptions { restart: self.restart, ..self.fighting.options() }
    }

    pub fn outputs(&self, write_up: Option<FileName>) -> ExtraOutputs {
        let separator = self.separator.separator();
        let overwrite = Overwrite::forced(self.saving.force);
        ExtraOutputs { csv: self.csv.clone(), write_up, separator, overwrite }
    }
}

pub fn run(ResolveCall { args, report, replies }: ResolveCall) -> Done {
    let options = replies.for_game(args.options());
    let mut battle = meanwhile("Reading", || OpenBattle::load(&Disk, &args.file, &options))?;
    let mut replies_told = Vec::new();
    if let Some(given) = replies.replies()? {
        (battle, replies_told) = battle.with_replies(given, &options)?;
        let silent = listed(brief::players(&battle.mail(), |player| !player.has_answered), "and");
        if !silent.is_empty() {
            replies_told.push(format!("No reply has been taken from {silent}."));
        }
    }
    let warnings_told = battle.warnings().len();
    console::notify(battle.warnings());
    if battle.was_finished() {
        tell_of_finished(&args, &battle);
        if report.is_some() {
            console::aside("`boardless report FILE -o DIR` writes it up.");
        }
        return Ok(());
    }

    // Better to learn of a name that is taken before a long fight than after it.
    battle.target(&Disk, &args.saving.destination())?;
    if !args.json.json {
        console::say(heading(&battle));
        console::show(field::forces(&battle.field()));
    }
    if replies.go_on {
        replies_told.extend(battle.fight_without_replies(args.turns.or(battle.turns_per_run())));
    } else {
        fight(&args, &mut battle)?;
    }

    let asks_for_files = args.saving.output.is_some() || args.csv.is_some() || report.is_some();
    let (saved, notices) = if battle.is_stuck() && !asks_for_files {
        let unchanged = SavedWorkbook { name: args.file.clone(), backup: None };
        (unchanged, vec!["Nothing has changed, so nothing was written.".to_owned()])
    } else {
        save(&args, &args.outputs(report), &mut battle)?
    };
    console::notify(&battle.warnings()[warnings_told..]);

    brief::tell_of_replies(&replies_told, args.json.json);
    if args.json.json {
        console::json(&battle.result(Some(&saved)));
    } else {
        tell(&battle, &saved, &notices);
        if replies.are_given() {
            console::say(format_args!("\n{}", what_the_umpire_does_next(&battle, &saved)));
        } else {
            ask_for_orders(&battle, &saved);
        }
    }
    Ok(())
}

fn fight(args: &ResolveArgs, battle: &mut OpenBattle) -> Result<(), Error> {
    let turns = args.turns.or(battle.turns_per_run());
    let _spinner = of_turns(battle.watcher());
    let Some(Rolls(dice)) = &args.dice else {
        battle.fight(turns);
        return Ok(());
    };
    match battle.fight_with_dice(turns, dice)? {
        Some(shortage) => Err(out_of_dice(&shortage)),
        None => Ok(()),
    }
}

/// Tells what happened, and where it was saved.
fn tell(battle: &OpenBattle, saved: &SavedWorkbook, notices: &[String]) {
    let result = battle.result(Some(saved));
    let account: String = battle.account().iter().map(|line| format!("\n{line}")).collect();
    console::say(format_args!("{account}\n"));
    console::show(field::draw(&battle.field()));
    if result.turns > 0 {
        console::say(format_args!("\n{}", battle.verdict()));
    }
    let stakes = battle.stakes();
    if stakes.is_scenario && !result.finished {
        console::say(field::stakes(&stakes));
    } else if let Some(score) = stakes.score {
        console::say(format_args!("Points: {score}."));
    }
    for notice in notices {
        console::say(notice);
    }
}

fn what_the_umpire_does_next(battle: &OpenBattle, saved: &SavedWorkbook) -> String {
    let awaited = battle.result(None).awaiting_orders.map(|side| format!("The battle waits for {side}. "));
    format!("{}For the next briefs: boardless brief {}", awaited.unwrap_or_default(), quoted(&saved.name))
}

fn ask_for_orders(battle: &OpenBattle, saved: &SavedWorkbook) {
    if let Some((options, example)) = battle.orders_wanted() {
        console::say(format_args!("\n{}.", battle.result(None).reason));
        for line in &options {
            console::say(format_args!("  {line}"));
        }
        console::say(format_args!("Write your orders on the Orders sheet of {}, and resolve that file.", saved.name));
        console::say(example);
    }
}

pub fn heading(battle: &OpenBattle) -> String {
    format!("{}, under {} rules, with seed {}", battle.title(), battle.preset(), battle.result(None).seed)
}

fn out_of_dice(DiceShortage { turn, purpose, dice, is_after_a_turn }: &DiceShortage) -> Error {
    let more = if *dice > 1 { format!(", which needs {dice} more dice") } else { String::new() };
    let fewer = if *is_after_a_turn { ", or fight fewer turns with --turns" } else { "" };
    let next = format!("The next die is for {purpose}{more}.");
    Error::new(format!("--dice ran out in turn {turn}, so nothing was saved. {next} Add to the list{fewer}."))
}

/// Writes every file or none. Gives a line about each.
fn save(
    args: &ResolveArgs,
    outputs: &ExtraOutputs,
    battle: &mut OpenBattle,
) -> Result<(SavedWorkbook, Vec<String>), Error> {
    let mut files = Disk.files();
    let destination = args.saving.destination();
    let bytes = meanwhile("Saving", || battle.workbook())?;
    battle.add_outputs(outputs, &Disk, &WatchedThreads::new(Threads(None)), &mut *files)?;
    // Last, since the input may change while a write-up is made.
    let name = battle.add_workbook(&bytes, &Disk, &destination, &mut *files)?;
    let saved = SavedWorkbook { name, backup: files.commit()?.pop() };
    destination.confirm(&args.file, &saved)?;

    let mut notices = vec![format!("Saved as {}", saved.name)];
    if let Some(write_up) = outputs.write_up() {
        notices.push(format!("The write-up is {}", write_up.name()));
    }
    if let Some(folder) = &outputs.csv {
        notices.push(format!("CSV files are in {folder}"));
    }
    if let Some(backup) = &saved.backup {
        notices.push(format!("The old file is kept as {backup}"));
    }
    Ok((saved, notices))
}

pub fn tell_of_finished(args: &ResolveArgs, battle: &OpenBattle) {
    if args.json.json {
        console::json(&battle.result(None));
    } else {
        console::say(format_args!("{}: {}", battle.title(), battle.verdict()));
    }
    console::aside(
        "This battle is over, so nothing was written. --restart begins a new one from the board as it stands.",
    );
    if args.csv.is_some() {
        console::aside("`boardless check FILE --csv DIR` writes its CSV files.");
    }
}
