//! The `check` command: the board as it was read, and every problem at once.

use super::flags::{CsvFlags, FightingFlags, JsonFlag};
use super::progress::meanwhile;
use super::{Done, console, field};
use crate::app::{Alone, BattleReading, Error, ExtraOutputs, FileName, ImageFormat, Overwrite, Store, Worded, counted};
use crate::native::Disk;

#[derive(Debug, clap::Args)]
pub struct CheckArgs {
    /// The workbook
    file: FileName,
    /// Draw the board as it was read, in a .png or .svg file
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
    let options = Disk.options_for(&args.file, &args.fighting.options());
    let reading = meanwhile("Reading", || BattleReading::open(Disk.read(&args.file)?, &args.file, &options))?;
    if let Some(glimpse) = reading.glimpse().filter(|_| !args.json.json) {
        console::show(format_args!("What could be read:\n{}", field::draw(&glimpse)));
    }
    let battle = reading.start()?;
    console::warn(battle.warnings());
    let mut files = Disk.files();
    let separator = args.separator.separator();
    let overwrite = Overwrite::forced(args.force);
    battle.add_outputs(
        &ExtraOutputs { csv: args.csv.clone(), write_up: None, separator, overwrite },
        &Disk,
        &Alone,
        &mut *files,
    )?;
    if let Some(map) = &args.map {
        let unknown = || Error::new("a map is a PNG or SVG picture. End its name with .png or .svg.").in_file(map);
        files.add(
            map,
            &battle.map_as_read(ImageFormat::from_word(&map.extension()).ok_or_else(unknown)?)?,
            overwrite,
        )?;
    }
    files.commit()?;
    let board = battle.board();
    let field = battle.field_as_read();
    if args.json.json {
        console::json(&board);
        return Ok(());
    }
    let title = &board.title;
    let columns = board.columns;
    let rows = board.rows;
    let sheet = &board.sheet;
    let preset = board.preset;
    console::say(format_args!("{title}: {columns} by {rows} squares on sheet \"{sheet}\", under {preset} rules"));
    console::show(format_args!("{}\n{}", field::forces(&field), field::draw(&field)));
    if !board.notes.is_empty() {
        console::say("Kept as notes, with no effect on the battle:");
        board.notes.iter().for_each(|note| console::say(format_args!("  {}: {}", note.square, note.text)));
    }
    if board.turn > 0 {
        console::say(battle.verdict());
    }
    let facts =
        battle.changes_and_orders().into_iter().zip([("change", "by hand since the last run"), ("order", "waiting")]);
    for (count, (noun, what)) in facts.filter(|(count, _)| *count > 0) {
        console::say(format_args!("{} {what}.", counted(count as u64, noun)));
    }
    [&args.map, &args.csv].into_iter().flatten().for_each(|name| console::say(format_args!("Wrote {name}")));
    match board.warnings.len() {
        0 => console::say("No problems found."),
        count => console::say(format_args!("No errors, and {}.", counted(count as u64, "warning"))),
    }
    Ok(())
}
