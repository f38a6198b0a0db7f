//! The `odds` command: what is asked, and where the answer goes.

use super::flags::{CsvFlags, FightingFlags, JobsFlag, JsonFlag};
use super::progress::in_steps;
use super::{CommandFailure, Done, console, layout};
use crate::app::odds::{
    Comparison, Odds, OddsAnswer, OddsJob, OddsQuestion, OddsSubject, Probability, Rounds, Variation,
};
use crate::app::{BattleOptions, Error, FileName, OpenCampaign, Overwrite, Square, Store, whole_number};
use crate::native::Disk;

const MOST_RUNS: i64 = 10_000_000_000;

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("combat").args(["attack", "attacker"]))]
#[command(after_help = "Examples:
  boardless odds hemlock.xlsx
  boardless odds war.xlsx
  boardless odds hemlock.xlsx --attack b2:b1
  boardless odds hemlock.xlsx --vary Grayrock.reserves=0..5
  boardless odds --attacker \"4 inf, 2 cav, gen\" --defender \"5 militia\" --terrain woods --rounds all")]
pub struct OddsArgs {
    /// The workbook. The odds are those of its whole battle or campaign, unless --attack or --attacker is given
    #[arg(required_unless_present_any = ["attacker", "defender"])]
    file: Option<FileName>,
    /// How many to sample [default: 20,000 battles or 1,000 campaigns; far fewer with an expert]
    #[arg(long, value_name = "N", value_parser = runs)]
    runs: Option<u64>,
    /// Compare values of a setting, SIDE.command or SIDE.reserves, such as break_at=50,66,75 or Red.reserves=0..5
    #[arg(long, value_name = "NAME=VALUES")]
    vary: Option<Variation>,
    /// Write the figures to a .csv file, or to odds.csv in a folder; with no PATH, print them as CSV
    #[arg(long, value_name = "PATH")]
    csv: Option<Option<FileName>>,
    /// Replace the CSV file if it exists already
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    style: CsvFlags,
    #[command(flatten)]
    json: JsonFlag,
    #[command(flatten)]
    jobs: JobsFlag,
    /// The attacker's square and the defender's, such as b2:b1
    #[arg(long, value_name = "FROM:TO", value_parser = squares, help_heading = "One combat")]
    attack: Option<[Square; 2]>,
    /// The attacking wing, such as "4 inf, 2 guns, gen". A workbook then gives only the rules
    #[arg(long, value_name = "TROOPS", requires = "defender", help_heading = "One combat")]
    #[arg(conflicts_with_all = ["sheet", "board", "grid"])]
    attacker: Option<String>,
    /// The defending wing, in the next square
    #[arg(long, value_name = "TROOPS", requires = "attacker", help_heading = "One combat")]
    #[arg(conflicts_with = "attack")]
    defender: Option<String>,
    /// What --defender stands in, such as woods [default: open]
    #[arg(long, value_name = "T", requires = "attacker", conflicts_with = "attack", help_heading = "One combat")]
    terrain: Option<String>,
    /// How many times the attack is made; "all" fights to the end [default: 1]
    #[arg(long, value_name = "N|all", requires = "combat", help_heading = "One combat")]
    rounds: Option<Rounds>,
    /// Only fire, where the attacker could assault
    #[arg(long, requires = "combat", help_heading = "One combat")]
    fire: bool,
    #[command(flatten)]
    fighting: FightingFlags,
}

pub fn run(args: OddsArgs) -> Done {
    if args.json.json && args.csv == Some(None) {
        return Err(CommandFailure::Call(
            "--json and --csv cannot both be printed. Give --csv a file's name.".to_owned(),
        ));
    }
    let is_combat = args.attack.is_some() || args.attacker.is_some();
    if is_combat && args.vary.as_ref().is_some_and(|it| it.of_side().is_ok_and(|side| side.is_some())) {
        let why = "Command ratings and reserves play no part in the odds of one combat.";
        return Err(CommandFailure::Call(format!("{why} Vary a setting, or ask about the whole battle.")));
    }
    let is_campaign = |file: &&FileName| !is_combat && Disk.read(file).is_ok_and(OpenCampaign::is_alone_in);
    let mut job = match args.file.as_ref().filter(is_campaign) {
        Some(file) => OddsJob::of_campaign((&Disk, file), &args.fighting.options(), args.runs, args.vary.clone())?,
        None => OddsJob::new(question(&args)?)?,
    };
    console::warn(&job.warnings);
    let overwrite = Overwrite::forced(args.force);
    let csv_file = args.csv.iter().flatten().map(csv_file).next().transpose()?;
    // A long wait must not end in a refusal that could have come first.
    csv_file.iter().filter(|name| Disk.has(name)).try_for_each(|name| Disk.check(name, overwrite))?;
    in_steps(job.size(), |runs| job.step(runs, &args.jobs.threads()));
    let odds = job.odds()?;
    console::warn(if let Odds::Several(comparison) = &odds { comparison.warning() } else { None });
    let csv = || odds.table().to_csv(args.style.separator());
    let is_one_round = is_combat && args.rounds.is_none_or(|rounds| rounds == Rounds::AtMost(1));
    let heading = |OddsAnswer { heading: [subject, method], .. }: &OddsAnswer| {
        format!("{subject}\n{}", method.replacen('.', " (--rounds all fights to the end).", is_one_round.into()))
    };
    match &odds {
        _ if args.csv == Some(None) => console::say(String::from_utf8_lossy(&csv()).trim_end()),
        _ if args.json.json => console::json(&odds),
        Odds::One(answer) => console::say(told(answer, heading(answer))),
        Odds::Several(comparison) => console::say(compared(comparison, heading(&comparison.rows[0].answer))),
    }
    if let Some(name) = csv_file {
        let mut files = Disk.files();
        files.folder(&name.folder())?;
        files.add(&name, &csv(), overwrite)?;
        files.commit()?;
        console::aside(format_args!("Wrote {name}"));
    }
    Ok(())
}

fn question(args: &OddsArgs) -> Result<OddsQuestion, Error> {
    let [attacker, defender, terrain] =
        [&args.attacker, &args.defender, &args.terrain].map(|it| it.clone().unwrap_or_default());
    let workbook = args.file.as_ref().map(|name| Disk.read(name).map(|bytes| (bytes, name.clone()))).transpose()?;
    let forces = match workbook {
        Some((bytes, name)) if args.attacker.is_none() => OddsSubject::Workbook { bytes, name },
        rules_of => OddsSubject::Wings { attacker, defender, terrain, rules_of },
    };
    let caution = args.file.as_ref().and_then(|file| Disk.caution(file));
    let options = BattleOptions { caution, ..args.fighting.options() };
    let rounds = args.rounds.unwrap_or(Rounds::AtMost(1));
    let vary = args.vary.clone();
    Ok(OddsQuestion { forces, options, attack: args.attack, rounds, fire_only: args.fire, runs: args.runs, vary })
}

fn told(answer: &OddsAnswer, heading: String) -> String {
    let line = |figure: &Probability| {
        let interval = figure.range().map(|range| format!("({range})"));
        [format!("  {}", figure.label), figure.percent()].into_iter().chain(interval).collect()
    };
    let table = |figures: &[Probability]| layout::table(&figures.iter().map(line).collect::<Vec<_>>());
    let mut parts = vec![heading, table(&answer.results)];
    parts.extend(answer.details.iter().map(|(title, figures)| format!("{title}\n{}", table(figures))));
    for (title, spread) in &answer.spreads {
        parts.push(format!("{title}: {:.1} on average\n{}", spread.mean(), layout::histogram(spread)));
    }
    let sampled = answer.results.iter().any(|it| it.interval.is_some()).then_some("Brackets give the 95% interval.");
    let notes: Vec<&str> = sampled.into_iter().chain(answer.notes.iter().map(String::as_str)).collect();
    parts.extend((!notes.is_empty()).then(|| notes.join("\n")));
    parts.join("\n\n")
}

fn compared(comparison: &Comparison, heading: String) -> String {
    let first = &comparison.rows[0].answer;
    let averages = comparison.averages();
    let titles = first.results.iter().map(|figure| figure.label.as_str()).chain(averages.iter().copied());
    // Two lines of titles keep the table within a narrow terminal.
    let (upper, lower): (Vec<_>, Vec<_>) = titles.map(split_title).unzip();
    let header = |corner: &str, words: Vec<&str>| [corner].into_iter().chain(words).map(str::to_owned).collect();
    let mut rows: Vec<Vec<String>> = vec![header("", upper), header(&comparison.vary, lower)];
    for row in &comparison.rows {
        let means = averages.iter().filter_map(|title| row.answer.mean(title)).map(|mean| format!("{mean:.1}"));
        let figures = row.answer.results.iter().map(Probability::percent).chain(means);
        rows.push(
            [row.typed.clone()].into_iter().chain(figures).chain(row.fairest.then(|| "<- fairest".into())).collect(),
        );
    }
    let notes = [vec![format!("{} Columns without % are averages.", comparison.fairness())], comparison.notes()];
    format!("{heading}\n\n{}\n\n{}", layout::table(&rows), notes.concat().join("\n"))
}

/// A side's name, then the rest.
fn split_title(title: &str) -> (&str, &str) {
    let before = |rest: &'static str| Some((title.strip_suffix(rest)?.trim_end(), rest));
    ["wins", "units lost", "points lost", "destroyed"].into_iter().find_map(before).unwrap_or(("", title))
}

/// A name that ends in `.csv` is the file; any other is its folder.
fn csv_file(name: &FileName) -> Result<FileName, Error> {
    if !Disk.is_folder(name) && name.extension() == "csv" {
        return Ok(name.clone());
    }
    if Disk.is_file(name) {
        return Err(Error::new(format!("cannot write {name}: give --csv a folder, or a name that ends in .csv.")));
    }
    Ok(name.join("odds.csv"))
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
