//! The `report` command.

use std::num::NonZeroU32;
use std::path::PathBuf;

use super::{Done, console, flags};
use crate::export::Files;
use crate::report::{self, Format, Subject, Written};
use crate::words::{Worded, counted};
use crate::workbook::Battle;
use crate::xlsx::Overwrite;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The workbook of a battle, finished or not, or of a campaign
    file: PathBuf,
    /// The folder for the write-up, its maps and the CSV files [default: FILE-report, beside the workbook]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// html for a blog, markdown, or bbcode for a forum
    #[arg(long, value_name = "FORMAT", default_value = "html", value_parser = Format::read)]
    format: Format,
    /// Tell every turn in full, each with its map
    #[arg(long)]
    every_turn: bool,
    /// Leave out the dice notes in brackets
    #[arg(long)]
    no_dice: bool,
    /// The address of the folder that the pictures will be uploaded to
    #[arg(long, value_name = "URL")]
    image_base: Option<String>,
    /// Battles to sample for each turn of the chart [default: up to 1000, fewer for a big battle]
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroU32>,
    /// Replace files that exist already
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    csv: flags::Csv,
    #[command(flatten)]
    jobs: flags::Jobs,
    #[command(flatten)]
    json: flags::Json,
    #[command(flatten)]
    reading: flags::Reading,
}

pub fn run(args: Args) -> Done {
    let options = report::Options {
        format: args.format,
        dice_notes: !args.no_dice,
        every_turn: args.every_turn,
        image_base: args.image_base.clone(),
        runs: args.runs,
        separator: args.csv.separator(),
        overwrite: if args.force { Overwrite::Replace } else { Overwrite::Never },
    };
    let dir = args.output.clone().unwrap_or_else(|| {
        let mut name = args.file.file_stem().unwrap_or_default().to_owned();
        name.push("-report");
        args.file.with_file_name(name)
    });
    let battle = Battle::open(&args.file, &args.reading.options())?;
    console::warn(&battle.warnings);
    if battle.turn() == 0 && !battle.is_finished() {
        console::warn([
            "No turn of this battle has been fought. To tell its story, give the workbook that resolve wrote.",
        ]);
    }
    let (subject, mut files) = (Subject::of(&battle), Files::default());
    let written = args.jobs.install(|| report::write(&subject, &dir, &options, &mut files))??;
    files.commit()?;
    announce(&args, &written);
    Ok(())
}

fn announce(args: &Args, Written { path, pictures }: &Written) {
    if args.json.json {
        return console::json(&serde_json::json!({ "output": path.to_string_lossy(), "pictures": pictures }));
    }
    console::say(format_args!("Wrote {}, with its maps and CSV files beside it.", path.display()));
    let count = counted(pictures.len() as u64, "picture");
    console::say(match &args.image_base {
        Some(base) => format!("Upload the {count} that it shows to {base}:"),
        None => {
            format!("To post it, upload the {count} that it shows, and run this again with --image-base URL --force:")
        }
    });
    pictures.iter().for_each(|name| console::say(format_args!("  {name}")));
}
