//! The `batch` command: many workbooks at once, with one set of books.

use super::flags::{CsvFlags, FightingFlags, JobsFlag, JsonFlag};
use super::progress::in_steps;
use super::{Done, console};
use crate::app::{Error, ExtraOutputs, FileName, OpenBatch, Overwrite, Problem, Store, counted};
use crate::native::Disk;

#[derive(Debug, clap::Args)]
pub struct BatchArgs {
    /// Workbooks, folders of them, or patterns such as turn3/*.xlsx
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<FileName>,
    /// The folder for the fought workbooks, results.csv, casualties.csv and summary.xlsx [default: a new one called
    /// fought, beside the first PATH]
    #[arg(short, long, value_name = "DIR")]
    output: Option<FileName>,
    /// Also write each battle up, in a folder of its own within this one
    #[arg(long, value_name = "DIR")]
    report: Option<FileName>,
    /// Fight every battle again, and replace files that exist already
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    csv: CsvFlags,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    json: JsonFlag,
    #[command(flatten)]
    fighting: FightingFlags,
}

/// The most battles that are told one by one. The books have them all.
const MOST_TOLD: usize = 50;

pub fn run(args: BatchArgs) -> Done {
    let separator = args.csv.separator();
    let overwrite = Overwrite::forced(args.force);
    let outputs = ExtraOutputs { csv: None, write_up: args.report, separator, overwrite };
    let folder = args.output.clone().unwrap_or_else(|| new_folder(&args.paths));
    let mut batch = OpenBatch::plan(&Disk, &args.paths, &folder, args.fighting.options(), outputs)?;
    if !args.json.json {
        console::say(batch.heading());
    }
    in_steps(batch.size(), |battles| batch.step(battles, &args.jobs.threads()));
    let view = batch.close()?;

    console::warn(&view.warnings);
    for battle in &view.battles {
        let in_file: Vec<Problem> = battle.problems.iter().map(|problem| problem.of_file(&battle.input)).collect();
        console::notify(&in_file);
    }
    for failed in &view.failed {
        console::error(&failed.error);
    }
    if args.json.json {
        console::json(&view);
    } else {
        for battle in view.battles.iter().take(MOST_TOLD) {
            console::say(format_args!("  {}", battle.account()));
        }
        if view.battles.len() > MOST_TOLD {
            console::say(format_args!("  and {} more", view.battles.len() - MOST_TOLD));
        }
        console::say(view.summary());
    }

    if view.failed.is_empty() {
        return Ok(());
    }
    let failed = counted(view.failed.len() as u64, "file");
    let with = if args.output.is_none() { format!(" with -o {}", console::quoted(folder)) } else { String::new() };
    let fix = format!("Once they are mended, the same command{with} does what is missing.");
    Err(Error::new(format!("{failed} had problems. {fix}")).into())
}

/// A free name beside the first of the paths.
fn new_folder(paths: &[FileName]) -> FileName {
    let home = paths.first().and_then(nearest_folder).unwrap_or_default();
    let mut folder = home.within("fought");
    let mut copy = 1_u64;
    while Disk.has(&folder) {
        copy += 1;
        folder = home.within(&format!("fought-{copy}"));
    }
    folder
}

/// The nearest real folder above a path, which may be a pattern.
fn nearest_folder(path: &FileName) -> Option<FileName> {
    let mut above = path.path().ancestors().skip(1).map(FileName::from);
    above.find(|folder| Disk.is_folder(folder))
}
