//! The `campaign` command: linked battles, with losses carried over.

use super::console::{self, quoted};
use super::flags::{Csv, Fighting, Json, Saving};
use super::{Done, Failure, layout};
use crate::app::{FileName, OpenCampaign, Outputs, Overwrite, Plan, Saved, counted};
use crate::native::{Disk, Threads};

#[derive(Debug, clap::Args)]
#[command(mut_arg("sheet", |it| it.hide(true)), mut_arg("board", |it| it.hide(true)), mut_arg("grid", |it| it.hide(true)))]
pub struct Args {
    /// The campaign's workbook; `boardless new FILE --campaign` makes one
    file: FileName,
    /// Fight this many more battles, not all; with 0, only take in the one that you have fought
    #[arg(long, value_name = "N")]
    battles: Option<usize>,
    /// Set the next battle up, for you to fight; with --battles, after those
    #[arg(long, alias = "setup")]
    set_up: bool,
    /// The workbook in which you fought the battle that was set up, if it is not found by itself
    #[arg(long, value_name = "FILE")]
    result: Option<FileName>,
    /// Have the battle that was set up fought for you after all, from where you left it
    #[arg(long)]
    finish: bool,
    /// Write the results, standings, units and casualties as CSV files in this folder
    #[arg(long, value_name = "DIR")]
    csv: Option<FileName>,
    /// Write the campaign up in this folder too, as the report command does
    #[arg(long, value_name = "DIR")]
    report: Option<FileName>,
    #[command(flatten)]
    separator: Csv,
    #[command(flatten)]
    json: Json,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    fighting: Fighting,
}

pub fn run(args: Args) -> Done {
    let options = args.fighting.options();
    if options.sheet.is_some() || options.board.is_some() || options.grid.is_some() {
        return Err(Failure::Call(
            "Each field says where its board is: set board and grid on its Rules sheet.".to_owned(),
        ));
    }
    let mut campaign = OpenCampaign::open(&Disk, &args.file, &options)?;
    let (separator, overwrite) = (args.separator.separator(), Overwrite::forced(args.saving.force));
    let outputs = Outputs { csv: args.csv.clone(), write_up: args.report.clone(), separator, overwrite };
    let plan = Plan { battles: args.battles, set_up: args.set_up, result: args.result.clone(), finish: args.finish };
    let saved = campaign.advance(&plan, &args.saving.destination(), &outputs)?;
    console::warn(campaign.warnings()?);
    if let Some(later) = campaign.later_copy(saved.as_ref()).filter(|_| args.saving.output.is_none()) {
        console::aside(format_args!("{later} is a later copy of this campaign. To go on from there, give that file."));
    }
    if args.json.json {
        console::json(&campaign.view(saved.as_ref()));
    } else {
        tell(&args, &campaign, saved.as_ref());
    }
    if let Some(write_up) = outputs.write_up() {
        let written = write_up.of_campaign(&campaign, &super::progress::Watched::new(Threads(None)), false)?;
        console::warn(&written.warnings);
        if !args.json.json {
            console::say(format_args!("The write-up is {}", written.output));
        }
    }
    Ok(())
}

fn tell(args: &Args, campaign: &OpenCampaign, saved: Option<&Saved>) {
    let view = campaign.view(saved);
    console::say(format_args!("{}, with seed {}", view.title, view.seed));
    for ((number, mut lines), battle) in (1..).zip(campaign.accounts()).zip(&view.battles).skip(campaign.fought_before)
    {
        lines.extend(battle.file.clone());
        console::say(format_args!("\n{number}. {}", lines.join("\n   ")));
    }
    let header = ["", "Won", "Drawn", "Lost", "Units lost", "Ready", "Difference"].map(str::to_owned).to_vec();
    let standings = view.standings.iter().map(|it| {
        let counts = [it.won, it.drawn, it.lost, it.units_lost, it.units_ready].map(|count| count.to_string());
        [it.army.clone()].into_iter().chain(counts).chain([format!("{:+}", it.difference)]).collect()
    });
    if !view.battles.is_empty() {
        console::say(format_args!("\n{}", layout::table(&Vec::from_iter([header].into_iter().chain(standings)))));
    }
    let again = format!("To go on: boardless campaign {}", quoted(saved.map_or(&args.file, |saved| &saved.name)));
    console::say(match (view.waiting.zip(campaign.waiting_parties()), view.remaining.first()) {
        (Some((waiting, parties)), _) => format!(
            "\n{} is yours to fight: {parties}, in {}\n\
             Fight that file with resolve or play. Or fight it on the table: then delete the dead from its board,\n\
             and type the Winner on the campaign's Battles sheet. {again}",
            waiting.battle,
            quoted(waiting.file.unwrap_or_default())
        ),
        (None, Some(next)) => {
            format!("\n{} to go, from {next}. {again}", counted(view.remaining.len() as u64, "battle"))
        }
        (None, None) => {
            let leader = campaign.leader().map(|army| format!(" {army} comes out on top.")).unwrap_or_default();
            format!("\nNo battle is left to fight.{leader} Add rows on Battles to go on.")
        }
    });
    let places = [
        ("Saved as", saved.map(|saved| &saved.name)),
        ("The old file is kept as", saved.and_then(|saved| saved.backup.as_ref())),
        ("CSV files are in", args.csv.as_ref()),
    ];
    places.into_iter().filter_map(|(what, name)| Some(format!("{what} {}", name?))).for_each(console::say);
    if saved.is_none() {
        console::aside("Nothing new has happened, so the workbook was not saved again.");
    }
}
