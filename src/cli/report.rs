//! The `report` command.

use std::num::NonZeroU32;
use std::path::PathBuf;

use super::{Done, console, flags};
use crate::campaign::{Campaign, is_campaign};
use crate::problem::Error;
use crate::report::{self, Format, Subject, Written};
use crate::words::{Worded, counted};
use crate::workbook::Battle;
use crate::workbook::export::Files;
use crate::xlsx::{Book, Overwrite};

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
    let (reading, mut files) = (args.reading.options(), Files::default());
    // A file that cannot be opened is left for the battle's reader to explain.
    let written = if Book::open(&args.file).is_ok_and(|book| is_campaign(&book)) {
        let campaign = Campaign::open(&args.file, &reading)?;
        campaign.check_strictly()?;
        console::warn(&campaign.warnings);
        warn_if_unfought(campaign.state.battles.is_empty(), "campaign");
        args.jobs.install(|| report::write_campaign(&campaign, &dir, &options, &mut files))??
    } else {
        let battle = Battle::open(&args.file, &reading)?;
        console::warn(&battle.warnings);
        warn_if_unfought(battle.turn() == 0 && !battle.is_finished(), "resolve");
        let subject = Subject::of(&battle);
        args.jobs.install(|| report::write(&subject, &dir, &options, &mut files))??
    };
    if reading.strict && !written.warnings.is_empty() {
        return Err(Error::from(written.warnings).in_file(&args.file).into());
    }
    console::warn(&written.warnings);
    files.commit()?;
    announce(&args, &written);
    Ok(())
}

fn warn_if_unfought(is_unfought: bool, command: &str) {
    let fix = format!("For the story, give the workbook that `boardless {command}` wrote.");
    console::warn(is_unfought.then(|| format!("Nothing has been fought in this workbook yet. {fix}")));
}

fn announce(args: &Args, Written { path, pictures, .. }: &Written) {
    if args.json.json {
        return console::json(&serde_json::json!({ "output": path.to_string_lossy(), "pictures": pictures }));
    }
    console::say(format_args!("Wrote {}, with its maps and CSV files beside it.", path.display()));
    if pictures.is_empty() {
        return;
    }
    let count = counted(pictures.len() as u64, "picture");
    console::say(match &args.image_base {
        Some(base) => format!("Upload the {count} that it shows to {base}:"),
        None => {
            format!("To post it, upload the {count} that it shows, and run this again with --image-base URL --force:")
        }
    });
    pictures.iter().for_each(|name| console::say(format_args!("  {name}")));
}
