//! The `batch` command: many workbooks at once, with one set of books.

use super::flags::{Csv, Fighting, Jobs, Json};
use super::progress::in_steps;
use super::{Done, console};
use crate::app::{Error, FileName, OpenBatch, Outputs, Overwrite, counted};
use crate::native::Disk;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Workbooks, folders of them, or patterns such as turn3/*.xlsx
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<FileName>,
    /// The folder for the fought workbooks, results.csv, casualties.csv and summary.xlsx
    #[arg(short, long, value_name = "DIR")]
    output: FileName,
    /// Also write each battle up, in a folder of its own within this one
    #[arg(long, value_name = "DIR")]
    report: Option<FileName>,
    /// Fight every battle again, and replace files that exist already
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    csv: Csv,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    json: Json,
    #[command(flatten)]
    fighting: Fighting,
}

/// The most battles that are told one by one. The books have them all.
const MOST_TOLD: usize = 50;

pub fn run(args: Args) -> Done {
    let (separator, overwrite) = (args.csv.separator(), Overwrite::forced(args.force));
    let outputs = Outputs { csv: None, write_up: args.report, separator, overwrite };
    let mut batch = OpenBatch::plan(&Disk, &args.paths, &args.output, args.fighting.options(), outputs)?;
    if !args.json.json {
        console::say(batch.heading());
    }
    in_steps(batch.size(), |battles| batch.step(battles, &args.jobs.threads()));
    let view = batch.close()?;
    console::warn(&view.warnings);
    for battle in &view.battles {
        console::warn(battle.warnings.iter().map(|warning| format!("{}: {warning}", battle.input)));
    }
    view.failed.iter().for_each(|failed| console::error(&failed.error));
    if args.json.json {
        console::json(&view);
    } else {
        view.battles.iter().take(MOST_TOLD).for_each(|battle| console::say(format_args!("  {}", battle.account())));
        if view.battles.len() > MOST_TOLD {
            console::say(format_args!("  and {} more", view.battles.len() - MOST_TOLD));
        }
        console::say(view.summary());
    }
    if view.failed.is_empty() {
        return Ok(());
    }
    let failed = counted(view.failed.len() as u64, "file");
    Err(Error::new(format!("{failed} had problems. Once they are mended, the same command does what is missing."))
        .into())
}
