//! The `check` command: a board or a campaign as it was read, and every problem at once.

use super::flags::{CsvFlags, FightingFlags, JsonFlag};
use super::progress::meanwhile;
use super::{Done, check_campaign, console, field};
use crate::app::{
    Alone, BattleReading, Error, ExtraOutputs, FileName, ImageFormat, OpenBattle, OpenCampaign, Overwrite, Problem,
    Store, Worded, counted,
};
use crate::native::Disk;

#[derive(Debug, clap::Args)]
pub struct CheckArgs {
    /// The workbook
    file: FileName,
    /// Draw the board or the war's map as it was read, in a .png, .jpg or .svg file
    #[arg(long, value_name = "FILE")]
    map: Option<FileName>,
    /// Write the battle so far as four CSV files in this folder
    #[arg(long, value_name = "DIR")]
    csv: Option<FileName>,
    /// Replace files that exist already
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    separator: CsvFlags,
    #[command(flatten)]
    json: JsonFlag,
    #[command(flatten)]
    fighting: FightingFlags,
}

pub fn run(args: CheckArgs) -> Done {
    if Disk.read(&args.file).is_ok_and(OpenCampaign::is_only_campaign) {
        return run_on_campaign(&args);
    }
    let options = Disk.options_for(&args.file, &args.fighting.options());
    let reading = meanwhile("Reading", || BattleReading::open(Disk.read(&args.file)?, &args.file, &options))?;
    if !args.json.json
        && let Some(partial_field) = reading.partial_field()
    {
        console::show(format_args!("What could be read:\n{}", field::draw(&partial_field)));
    }
    let battle = reading.start()?;
    console::notify(battle.warnings());

    write_files(&args, &battle)?;
    if args.json.json {
        console::json(&battle.board());
    } else {
        tell(&args, &battle);
    }
    Ok(())
}

fn run_on_campaign(args: &CheckArgs) -> Done {
    if args.csv.is_some() {
        let fix = "For a campaign's tables, use `campaign --battles 0 --csv DIR`.";
        return Err(Error::new(format!("--csv is for a battle. {fix}")).in_file(&args.file).into());
    }
    let mut campaign = meanwhile("Reading", || OpenCampaign::open(&Disk, &args.file, &args.fighting.options()))?;
    let (check, warnings) = campaign.check()?;
    console::notify(warnings);
    let last_word = last_word(warnings);
    if let Some(map) = &args.map {
        Disk.save(map, &campaign.map_as_read(format_of(map)?)?, Overwrite::forced(args.force))?;
    }
    if args.json.json {
        console::json(&check);
        return Ok(());
    }
    check_campaign::tell(&check);
    if let Some(map) = &args.map {
        console::say(format_args!("Wrote {map}"));
    }
    console::say(last_word);
    Ok(())
}

fn format_of(map: &FileName) -> Result<ImageFormat, Error> {
    let wrong =
        || Error::new("a map is a PNG, JPEG or SVG picture. End its name with .png, .jpg or .svg.").in_file(map);
    ImageFormat::from_word(&map.extension()).ok_or_else(wrong)
}

fn last_word(warnings: &[Problem]) -> String {
    match warnings.iter().filter(|warning| !warning.is_guess).count() {
        0 if !warnings.is_empty() => "No errors.".to_owned(),
        0 => "No problems found.".to_owned(),
        count => format!("No errors, and {}.", counted(count as u64, "warning")),
    }
}

/// Writes the CSV files and the map, if they were asked for.
fn write_files(args: &CheckArgs, battle: &OpenBattle) -> Result<(), Error> {
    let mut files = Disk.files();
    let separator = args.separator.separator();
    let overwrite = Overwrite::forced(args.force);
    let outputs = ExtraOutputs { csv: args.csv.clone(), write_up: None, separator, overwrite };
    battle.add_outputs(&outputs, &Disk, &Alone, &mut *files)?;
    if let Some(map) = &args.map {
        files.add(map, &battle.map_as_read(format_of(map)?)?, overwrite)?;
    }
    files.commit()?;
    Ok(())
}

fn tell(args: &CheckArgs, battle: &OpenBattle) {
    let board = battle.board();
    let field = battle.field_as_read();
    console::say(format_args!(
        "{}: {} by {} squares on sheet \"{}\", under {} rules",
        board.title, board.columns, board.rows, board.sheet, board.preset
    ));
    console::show(format_args!("{}\n{}", field::forces(&field), field::draw(&field)));
    console::say(field::stakes(&battle.stakes_as_read()));
    if !board.notes.is_empty() {
        console::say("Kept as notes, with no effect on the battle:");
        for note in &board.notes {
            console::say(format_args!("  {}: {}", note.square, note.text));
        }
    }
    for sentence in battle.without_effect() {
        console::say(sentence);
    }
    if board.turn > 0 {
        console::say(battle.verdict());
    }

    let changes = battle.changes_by_hand();
    if changes > 0 {
        console::say(format_args!("{} by hand since the last run.", counted(changes as u64, "change")));
    }
    let orders = battle.orders_waiting();
    if orders > 0 {
        console::say(format_args!("{} waiting.", counted(orders as u64, "order")));
    }
    for name in [&args.map, &args.csv].into_iter().flatten() {
        console::say(format_args!("Wrote {name}"));
    }
    console::say(last_word(battle.warnings()));
}
