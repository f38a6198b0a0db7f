//! The `odds` command: what is asked, and where the answer goes.

mod answer;
mod battle;
mod case;
mod combat;
mod layout;
pub(super) mod progress;
mod what_if;

use std::path::{Path, PathBuf};

use answer::{Answer, Telling};
use case::Case;
use progress::Progress;

use super::flags::{Csv, Fighting, Jobs, Json};
use super::{Done, Failure, console};
use crate::engine::battle::Square;
use crate::engine::odds::{Rounds, Sampling, Variation};
use crate::problem::Error;
use crate::words::whole_number;
use crate::workbook::export::Files;
use crate::xlsx::{self, Overwrite};

const MOST_RUNS: i64 = 10_000_000_000;

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("combat").args(["attack", "attacker"]))]
#[command(after_help = "Examples:
  boardless odds hemlock.xlsx
  boardless odds hemlock.xlsx --attack b2:b1
  boardless odds hemlock.xlsx --vary Grayrock.reserves=0..5
  boardless odds --attacker \"4 inf, 2 cav, gen\" --defender \"5 militia\" --terrain woods --rounds all")]
pub struct Args {
    /// The workbook. The odds are those of its whole battle, unless --attack is given
    #[arg(required_unless_present_any = ["attacker", "defender"])]
    file: Option<PathBuf>,
    /// How many battles or combats to sample [default: 20,000 battles, or 100 with an expert]
    #[arg(long, value_name = "N", value_parser = runs)]
    runs: Option<u64>,
    /// Compare values of a setting, SIDE.command or SIDE.reserves, such as break_at=50,66,75 or Red.reserves=0..5
    #[arg(long, value_name = "NAME=VALUES")]
    vary: Option<Variation>,
    /// Write the figures to a .csv file, or to odds.csv in a folder; with no PATH, print them as CSV
    #[arg(long, value_name = "PATH")]
    csv: Option<Option<PathBuf>>,
    /// Replace the CSV file if it exists already
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    style: Csv,
    #[command(flatten)]
    json: Json,
    #[command(flatten)]
    jobs: Jobs,
    /// The attacker's square and the defender's, such as b2:b1
    #[arg(long, value_name = "FROM:TO", value_parser = squares, help_heading = "One combat")]
    attack: Option<[Square; 2]>,
    /// The attacking wing, without a workbook, such as "4 inf, 2 guns, gen"
    #[arg(long, value_name = "TROOPS", requires = "defender", help_heading = "One combat")]
    #[arg(conflicts_with_all = ["file", "sheet", "board", "grid"])]
    attacker: Option<String>,
    /// The defending wing, in the next square
    #[arg(long, value_name = "TROOPS", requires = "attacker", help_heading = "One combat")]
    #[arg(conflicts_with_all = ["file", "attack"])]
    defender: Option<String>,
    /// What --defender stands in, such as woods [default: open]
    #[arg(long, value_name = "T", requires = "attacker", conflicts_with = "file", help_heading = "One combat")]
    terrain: Option<String>,
    /// How many times the attack is made; "all" fights to the end [default: 1]
    #[arg(long, value_name = "N|all", requires = "combat", help_heading = "One combat")]
    rounds: Option<Rounds>,
    /// Only fire, where the attacker could assault
    #[arg(long, requires = "combat", help_heading = "One combat")]
    fire: bool,
    #[command(flatten)]
    fighting: Fighting,
}

pub fn run(args: Args) -> Done {
    if args.json.json && args.csv == Some(None) {
        return Err(Failure::Call("--json and --csv cannot both be printed. Give --csv a file's name.".to_owned()));
    }
    let case = Case::open(&args, &args.fighting.options())?;
    console::warn(&case.warnings);
    let overwrite = if args.force { Overwrite::Replace } else { Overwrite::Never };
    let csv_file = args.csv.as_ref().and_then(Option::as_deref).map(csv_file).transpose()?;
    // A long wait must not end in a refusal that could have come first.
    if let Some(path) = csv_file.as_ref().filter(|path| path.exists()) {
        xlsx::check_save(path, overwrite)?;
    }
    let telling = match &args.vary {
        Some(variation) => what_if::compare(&args, &case, variation)?,
        None => answers(&args, &[case])?.pop().map(Answer::tell).unwrap_or_default(),
    };
    let Telling { text, json, table } = telling;
    let csv = || table.to_csv(args.style.separator());
    match args.csv {
        Some(None) => console::say(String::from_utf8_lossy(&csv()).trim_end()),
        _ if args.json.json => console::json(&json),
        _ => console::say(text),
    }
    if let Some(path) = csv_file {
        let mut files = Files::default();
        path.parent().map(|folder| files.folder(folder)).transpose()?;
        files.add(&path, &csv(), overwrite)?;
        files.commit()?;
        console::aside(format_args!("Wrote {}", path.display()));
    }
    Ok(())
}

/// The odds of each case, under one progress bar.
fn answers(args: &Args, cases: &[Case]) -> Result<Vec<Answer>, Error> {
    let runs = |case: &Case| args.runs.or_else(|| case.usual_runs());
    let work = || {
        let progress = Progress::new(cases.iter().filter_map(runs).sum());
        let advance = |done| progress.advance(done);
        let answer = |case: &Case| {
            let sampling =
                runs(case).map(|runs| Sampling { progress: Some(&advance), ..Sampling::new(runs, case.seed) });
            match (case.clash(args.fire)?, sampling) {
                (Some(clash), _) => combat::answer(case, &clash, args.rounds.unwrap_or(Rounds::AtMost(1)), sampling),
                (None, sampling) => sampling.map(|sampling| battle::answer(case, sampling)),
            }
            .ok_or_else(|| Error::new("These odds can only be sampled. Give --runs."))
        };
        cases.iter().map(answer).collect()
    };
    // Exact odds take about as long as starting threads does.
    if cases.iter().any(|case| runs(case).is_some()) { args.jobs.install(work)? } else { work() }
}

/// A name that ends in `.csv` is the file; any other is its folder.
fn csv_file(path: &Path) -> Result<PathBuf, Error> {
    if !path.is_dir() && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
        return Ok(path.to_owned());
    }
    if path.is_file() {
        let path = path.display();
        return Err(Error::new(format!("cannot write {path}: give --csv a folder, or a name that ends in .csv.")));
    }
    Ok(path.join("odds.csv"))
}

fn runs(text: &str) -> Result<u64, String> {
    let runs = whole_number(text).filter(|runs| (1..=MOST_RUNS).contains(runs));
    runs.map(i64::unsigned_abs).ok_or_else(|| "give a whole number from 1 to 10,000,000,000".to_owned())
}

fn squares(text: &str) -> Result<[Square; 2], String> {
    let pair =
        text.split_once([':', '-', ',', '>']).and_then(|(from, to)| Some([Square::parse(from)?, Square::parse(to)?]));
    pair.ok_or_else(|| "give the attacker's square and the defender's, such as b2:b1".to_owned())
}
