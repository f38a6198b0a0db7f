//! The `resolve` command: fight the battle, and give the workbook back.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::flags::{Csv, Fighting, Json, Saving};
use super::{Done, account, console, field};
use crate::engine::commander::orders::{Hitch, Prospect, Staff};
use crate::engine::rules::{Combat, Roll};
use crate::problem::Error;
use crate::report;
use crate::words::counted;
use crate::workbook::export::{self, Files};
use crate::workbook::{Battle, Options, Saved};
use crate::xlsx::Overwrite;

#[derive(Debug, clap::Args)]
pub struct Call {
    /// Write the battle up in this folder too, as the report command does
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    #[command(flatten)]
    args: Args,
}

// The flags that `play` takes too.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The workbook
    pub file: PathBuf,
    /// Fight this many more turns, not to the end
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(0..=1000))]
    pub turns: Option<u16>,
    /// Your own rolls, in the order in which they are needed, such as 5,2,3
    #[arg(long, value_name = "DICE", value_parser = dice)]
    pub dice: Option<Rolls>,
    /// Write the casualties, forces, log and board as CSV files in this folder
    #[arg(long, value_name = "DIR")]
    pub csv: Option<PathBuf>,
    /// Begin a new battle from the board as it stands
    #[arg(long)]
    pub restart: bool,
    #[command(flatten)]
    pub separator: Csv,
    #[command(flatten)]
    pub json: Json,
    #[command(flatten)]
    pub saving: Saving,
    #[command(flatten)]
    pub fighting: Fighting,
}

#[derive(Clone, Debug)]
pub struct Rolls(pub Vec<u8>);

fn dice(text: &str) -> Result<Rolls, String> {
    let faces = text.split([',', ';', ' ']).map(str::trim).filter(|face| !face.is_empty());
    let read = |face: &str| {
        face.parse()
            .ok()
            .filter(|it| (1..=6).contains(it))
            .ok_or(format!("\"{face}\" is not a die from 1 to 6; part the dice with commas"))
    };
    faces.map(read).collect::<Result<_, _>>().map(Rolls)
}

/// The most turns that are told one by one. The Log has them all.
const MOST_TOLD: usize = 40;

pub fn run(Call { args, report }: Call) -> Done {
    let mut battle = Battle::open(&args.file, &Options { restart: args.restart, ..args.fighting.options() })?;
    let (speaks, first_turn, known) = (!args.json.json, battle.turn(), battle.warnings.len());
    console::warn(&battle.warnings);
    if battle.was_finished() {
        tell_of_finished(&args, &battle);
        report.iter().for_each(|_| console::aside("`boardless report FILE -o DIR` writes it up."));
        return Ok(());
    }
    // Better to learn of a name that is taken before a long fight than after it.
    battle.target(&args.saving.destination())?;
    if speaks {
        console::say(format_args!("{}, under {} rules, with seed {}", battle.title, battle.preset, battle.seed()));
        console::show(field::forces(&battle.setup()));
    }
    let mut staff = args.dice.iter().fold(battle.staff(), |staff, Rolls(dice)| staff.with_dice(dice));
    battle.fight(&mut staff, args.turns.or(battle.turns_per_run));
    battle.debrief(&staff);
    check_dice(&args, &mut battle, &staff)?;
    let prospect = if let Some(Hitch::NoOrders(prospect)) = staff.hitch() { Some(&**prospect) } else { None };
    let asks_for_files = args.saving.output.is_some() || args.csv.is_some() || report.is_some();
    let (saved, notices) = if prospect.is_some() && battle.is_as_recorded() && !asks_for_files {
        (
            Saved { path: args.file.clone(), backup: None },
            vec!["Nothing has changed, so nothing was written.".to_owned()],
        )
    } else {
        save(&args, report.as_deref(), &mut battle)?
    };
    console::warn(&battle.warnings[known..]);
    if speaks {
        tell(&battle, first_turn, prospect);
        notices.iter().for_each(console::say);
        prospect.into_iter().for_each(|prospect| ask_for_orders(prospect, noun(&battle), &saved.path));
    } else {
        console::json(&as_json(&battle, Some(&saved), prospect));
    }
    Ok(())
}

fn check_dice(args: &Args, battle: &mut Battle, staff: &Staff) -> Result<(), Error> {
    if let Some(&Hitch::NoDice { turn, roll: Roll { side, purpose, square, dice } }) = staff.hitch() {
        let (name, place) = (
            &battle.chronicle().latest.scenario.sides[side].name,
            square.map(|it| format!(" at {it}")).unwrap_or_default(),
        );
        let more = if dice > 1 { format!(", which needs {dice} more dice") } else { String::new() };
        let fewer = if turn > battle.standing().progress.turn + 1 { ", or fight fewer turns with --turns" } else { "" };
        let next = format!("The next die is for {name}: {purpose}{place}{more}.");
        return Err(Error::new(format!(
            "--dice ran out in turn {turn}, so nothing was saved. {next} Add to the list{fewer}."
        )));
    }
    if staff.unused_dice() > 0 {
        let given = args.dice.as_ref().map_or(0, |Rolls(dice)| dice.len());
        let spare = crate::problem::Problem::at(
            "--dice",
            format!("Only {} of the {given} dice were needed; the rest were not used.", given - staff.unused_dice()),
        );
        if args.fighting.reading.strict {
            return Err(spare.into());
        }
        battle.warnings.push(spare);
    }
    Ok(())
}

/// Writes every file or none. Gives a line about each.
fn save(args: &Args, report: Option<&Path>, battle: &mut Battle) -> Result<(Saved, Vec<String>), Error> {
    let (mut files, (path, overwrite)) = (Files::default(), battle.target(&args.saving.destination())?);
    files.add(&path, &battle.to_bytes()?, overwrite)?;
    let mut notices = vec![format!("Saved as {}", path.display())];
    let overwrite = if args.saving.force { Overwrite::Replace } else { Overwrite::Never };
    if let Some(folder) = report {
        let options =
            report::Options { overwrite, separator: args.separator.separator(), ..report::Options::default() };
        let written = report::write(&report::Subject::of(battle), folder, &options, &mut files)?;
        notices.push(format!("The write-up is {}", written.path.display()));
    }
    if let Some(folder) = &args.csv {
        // A write-up has the CSV files beside it already.
        if report.and_then(|report| report.canonicalize().ok()).is_none_or(|it| folder.canonicalize().ok() != Some(it))
        {
            stage_csv(battle, folder, (args.separator, overwrite), &mut files)?;
        }
        notices.push(format!("CSV files are in {}", folder.display()));
    }
    let backup = files.commit()?.pop();
    notices.extend(backup.iter().map(|backup| format!("The old file is kept as {}", backup.display())));
    Ok((Saved { path, backup }, notices))
}

pub fn stage_csv(
    battle: &Battle,
    folder: &Path,
    (csv, overwrite): (Csv, Overwrite),
    files: &mut Files,
) -> Result<(), Error> {
    files.folder(folder)?;
    let mut tables = export::TABLES.into_iter().zip(export::tables(&battle.title, battle.chronicle()));
    tables.try_for_each(|(name, table)| files.add(&folder.join(name), &table.to_csv(csv.separator()), overwrite))
}

pub fn tell_of_finished(args: &Args, battle: &Battle) {
    if args.json.json {
        console::json(&as_json(battle, None, None));
    } else {
        console::say(format_args!("{}: {}", battle.title, account::result(battle.chronicle(), &battle.setup())));
    }
    console::aside(
        "This battle is over, so nothing was written. --restart begins a new one from the board as it stands.",
    );
    if args.csv.is_some() {
        console::aside("`boardless check FILE --csv DIR` writes its CSV files.");
    }
}

fn tell(battle: &Battle, first_turn: u16, prospect: Option<&Prospect>) {
    let (stage, setup) = (&battle.chronicle().latest, battle.setup());
    let mut lines = Vec::new();
    if !battle.new_edits().is_empty() {
        lines.push(format!(
            "{} by hand since the last run, now in the Log.",
            counted(battle.new_edits().len() as u64, "change")
        ));
    }
    let fought: Vec<_> = stage.turns.iter().filter(|turn| turn.number > first_turn).collect();
    let (untold, told) = fought.split_at(fought.len().saturating_sub(MOST_TOLD));
    lines.extend(untold.last().map(|last| format!("The Log has the turns up to {}.", last.number)));
    lines.extend(told.iter().map(|turn| account::turn(turn, &setup)));
    for order in battle.orders() {
        let status = order.status.as_ref().map_or("waiting".to_owned(), ToString::to_string);
        lines.push(format!("Order for {} ({order}): {status}.", setup.sides[order.side].name));
    }
    if let Some(Prospect { turn, so_far, .. }) = prospect.filter(|it| !it.so_far.is_empty()) {
        lines.push(format!("Turn {turn} so far, which the workbook will show once the turn is over:"));
        lines.extend(so_far.iter().map(|row| format!("  {}", row.text)));
    }
    console::say(lines.iter().map(|line| format!("\n{line}")).collect::<String>() + "\n");
    console::show(field::draw(prospect.map_or(&setup, |it| &it.setup), &stage.scenario.rules.troops));
    if battle.turn() > 0 {
        console::say(format_args!("\n{}", account::result(battle.chronicle(), &setup)));
    }
}

fn ask_for_orders(prospect: &Prospect, noun: &str, file: &Path) {
    console::say(format_args!("\n{}.", account::allowance(prospect, noun)));
    prospect.wings.iter().for_each(|wing| console::say(account::options(wing)));
    console::say(format_args!("Write your orders on the Orders sheet of {}, and resolve that file.", file.display()));
    console::say(account::example(prospect));
}

fn noun(battle: &Battle) -> &'static str {
    if battle.chronicle().latest.scenario.rules.settings.combat == Combat::Viktory { "wing" } else { "unit" }
}

pub fn as_json(battle: &Battle, saved: Option<&Saved>, prospect: Option<&Prospect>) -> serde_json::Value {
    let waiting = prospect.map(|prospect| account::allowance(prospect, noun(battle)));
    let unfinished = || waiting.clone().unwrap_or_else(|| "The battle goes on.".to_owned());
    json!({
        "output": saved.map(|saved| saved.path.display().to_string()),
        "seed": battle.seed(),
        "turns": battle.turn(),
        "finished": battle.is_finished(),
        "winner": battle.winner(),
        "reason": battle.chronicle().reason().unwrap_or_else(unfinished),
        "ending": battle.chronicle().outcome().map(|outcome| outcome.ending.to_string()),
        "awaiting_orders": prospect.map(|prospect| &prospect.setup.sides[prospect.side].name),
        "warnings": battle.warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
    })
}
