//! The `batch` command: many workbooks at once, with one set of books.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::flags::{Csv, Fighting, Jobs, Json};
use super::odds::progress::Progress;
use super::{Done, console};
use crate::campaign::batch::{Batch, BatchResults, Settled, TABLES, Work};
use crate::campaign::check_settings;
use crate::engine::battle::SideId;
use crate::problem::Error;
use crate::report::{self, Subject};
use crate::words::{Worded, counted, listed};
use crate::workbook::Battle;
use crate::workbook::export::Files;
use crate::xlsx::Overwrite;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Workbooks, folders of them, or patterns such as turn3/*.xlsx
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder for the fought workbooks, results.csv, casualties.csv and summary.xlsx
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Also write each battle up, in a folder of its own within this one
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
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
    let options = args.fighting.options();
    check_settings(&options.set)?;
    let mut batch = Batch::plan(&args.paths, &args.output, options, args.force)?;
    let (seed, progress) = (batch.seed, Progress::new(batch.size()));
    if !args.json.json {
        console::say(format_args!("{}, with seed {seed}", counted(batch.size(), "workbook")));
    }
    args.jobs.install(|| batch.fight(|settled, battle| write_up(&args, settled, battle), || progress.advance(1)))?;
    drop(progress);
    let results = batch.close(args.csv.separator())?;
    console::warn(&results.notices);
    for battle in &results.settled {
        console::warn(battle.warnings.iter().map(|warning| format!("{}: {warning}", battle.input.display())));
    }
    results.failed.iter().for_each(|(_, why)| console::error(why));
    if args.json.json {
        console::json(&as_json(&args, &results, seed));
    } else {
        tell(&args, &results);
    }
    match results.failed.len() {
        0 => Ok(()),
        count => {
            let failed = counted(count as u64, "file");
            Err(Error::new(format!(
                "{failed} had problems. Once they are mended, the same command does what is missing."
            ))
            .into())
        }
    }
}

fn write_up(args: &Args, settled: &Settled, battle: &Battle) -> Result<(), Error> {
    let Some(dir) = args.report.as_ref().map(|dir| dir.join(settled.output.file_stem().unwrap_or_default())) else {
        return Ok(());
    };
    let overwrite = if args.force { Overwrite::Replace } else { Overwrite::Never };
    let options = report::Options { overwrite, separator: args.csv.separator(), ..report::Options::default() };
    if settled.work != Work::Kept || !dir.join(options.format.file_name()).exists() {
        let mut files = Files::default();
        report::write(&Subject::of(battle), &dir, &options, &mut files)?;
        files.commit()?;
    }
    Ok(())
}

fn tell(args: &Args, results: &BatchResults) {
    for battle in results.settled.iter().take(MOST_TOLD) {
        let lost = SideId::BOTH.map(|side| format!("{} {}", battle.sides[side], battle.strength[side].lost));
        let work = if battle.work == Work::Fought { String::new() } else { format!(" ({})", battle.work) };
        console::say(format_args!("  {}: {}. Units lost: {}.{work}", battle.name, battle.verdict, lost.join(", ")));
    }
    if results.settled.len() > MOST_TOLD {
        console::say(format_args!("  and {} more", results.settled.len() - MOST_TOLD));
    }
    let counts = Work::ALL.iter().map(|work| (results.settled.iter().filter(|it| it.work == *work).count(), work));
    let counts = counts.filter(|(count, work)| *count > 0 || **work == Work::Fought);
    let counts = listed(counts.map(|(count, work)| format!("{count} {work}")), "and");
    console::say(format_args!("{counts}. The workbooks, {} are in {}", listed(TABLES, "and"), args.output.display()));
}

fn as_json(args: &Args, results: &BatchResults, seed: u64) -> Value {
    let battle = |battle: &Settled| {
        let side = |side: SideId| json!({"name": battle.sides[side], "start": battle.strength[side].start, "lost": battle.strength[side].lost});
        json!({
            "battle": battle.name,
            "input": battle.input.to_string_lossy(),
            "output": battle.output.to_string_lossy(),
            "work": battle.work.word(),
            "seed": battle.seed,
            "turns": battle.turns,
            "finished": battle.ending.is_some(),
            "winner": battle.winner_name(),
            "ending": battle.ending.map(Worded::word),
            "sides": SideId::BOTH.map(side),
            "difference": battle.difference(),
            "warnings": battle.warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        })
    };
    let failed =
        results.failed.iter().map(|(path, why)| json!({"input": path.to_string_lossy(), "error": why.to_string()}));
    json!({
        "output": args.output.to_string_lossy(),
        "seed": seed,
        "battles": results.settled.iter().map(battle).collect::<Vec<_>>(),
        "failed": failed.collect::<Vec<_>>(),
        "warnings": results.notices.iter().map(ToString::to_string).collect::<Vec<_>>(),
    })
}
