//! The `campaign` command: linked battles, with losses carried over.

use super::console::{self, quoted};
use super::flags::{CsvFlags, FightingFlags, JsonFlag, SavingFlags};
use super::progress::{in_steps, meanwhile};
use super::{CommandFailure, Done, layout};
use crate::app::{
    CampaignPlan, ExtraOutputs, FileName, OpenCampaign, OrdersWanted, Overwrite, SavedWorkbook, WarNews, WarScore,
    counted, listed,
};
use crate::native::{Disk, Threads};

#[derive(Debug, clap::Args)]
#[command(mut_arg("sheet", |it| it.hide(true)), mut_arg("board", |it| it.hide(true)), mut_arg("grid", |it| it.hide(true)))]
pub struct CampaignArgs {
    /// The campaign's workbook; `boardless new FILE --campaign` makes one
    file: FileName,
    /// Fight this many more battles, not all; with 0, only take in the one that you have fought
    #[arg(long, value_name = "N")]
    battles: Option<usize>,
    /// In a war on a map, play this many more seasons, not all
    #[arg(long, value_name = "N")]
    seasons: Option<usize>,
    /// Set the next battle up, for you to fight; with --battles or --seasons, after those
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
    separator: CsvFlags,
    #[command(flatten)]
    json: JsonFlag,
    #[command(flatten)]
    saving: SavingFlags,
    #[command(flatten)]
    fighting: FightingFlags,
}

pub fn run(args: CampaignArgs) -> Done {
    let options = args.fighting.options();
    if options.sheet.is_some() || options.board.is_some() || options.grid.is_some() {
        return Err(CommandFailure::Call(
            "Each field says where its board is: set board and grid on its Rules sheet.".to_owned(),
        ));
    }
    let mut campaign = meanwhile("Reading", || OpenCampaign::open(&Disk, &args.file, &options))?;
    let separator = args.separator.separator();
    let overwrite = Overwrite::forced(args.saving.force);
    let outputs = ExtraOutputs { csv: args.csv.clone(), write_up: args.report.clone(), separator, overwrite };
    let CampaignArgs { battles, seasons, set_up, finish, .. } = args;
    let plan = CampaignPlan { battles, seasons, set_up, result: args.result.clone(), finish, ask_action: false };
    let destination = args.saving.destination();
    let mut run = meanwhile("Reading", || campaign.begin(&plan, &destination, &outputs))?;
    in_steps(run.size(), |_| run.step());
    let saved = meanwhile("Saving", || run.save())?;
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
        let written = write_up.of_campaign(&campaign, &super::progress::WatchedThreads::new(Threads(None)), false)?;
        console::warn(&written.warnings);
        if !args.json.json {
            console::say(format_args!("The write-up is {}", written.output));
        }
    }
    Ok(())
}

fn tell(args: &CampaignArgs, campaign: &OpenCampaign, saved: Option<&SavedWorkbook>) {
    let view = campaign.view(saved);
    console::say(format_args!("{}, with seed {}", view.title, view.seed));
    for WarNews { number, lines, file, .. } in campaign.dispatches(true) {
        let lead = number.map(|number| format!("{number}. ")).unwrap_or_default();
        console::say(format_args!("\n{lead}{}", Vec::from_iter(lines.into_iter().chain(file)).join("\n   ")));
    }
    let header = ["", "Won", "Drawn", "Lost", "Units lost", "Ready", "Difference"].map(str::to_owned).to_vec();
    let standings = view.standings.iter().map(|it| {
        let counts = [it.won, it.drawn, it.lost, it.units_lost, it.units_ready].map(|count| count.to_string());
        [it.army.clone()].into_iter().chain(counts).chain([format!("{:+}", it.difference)]).collect()
    });
    if view.war.is_some() {
        console::say(format_args!("\n{}", layout::table(&campaign.score_table())));
    } else if !view.battles.is_empty() {
        console::say(format_args!("\n{}", layout::table(&Vec::from_iter([header].into_iter().chain(standings)))));
    }
    let again = format!("To go on: boardless campaign {}", quoted(saved.map_or(&args.file, |saved| &saved.name)));
    let action = if matches!(view.war, Some(WarScore::Politics { .. })) { ", and any Action and Roll," } else { "" };
    console::say(match (view.waiting.zip(campaign.waiting_parties()), view.remaining.first()) {
        (Some((waiting, parties)), _) => format!(
            "\n{} is yours to fight: {parties}, in {}\n\
             Fight that file with resolve or play. Or fight it on the table: then type the Winner and each side's\n\
             losses{action} on the campaign's Battles sheet, or delete the dead from its board. {again}",
            waiting.battle,
            quoted(waiting.file.unwrap_or_default())
        ),
        _ if view.finished && view.war.is_some() => format!("\n{}", campaign.standing()),
        _ if !view.orders_wanted.is_empty() => format!(
            "\n{}\nGive orders on the Moves sheet, a row for each army: one that has none holds. {again}",
            view.orders_wanted.iter().map(choices).collect::<Vec<_>>().join("\n")
        ),
        _ if view.war.is_some() => format!("\n{}. {again}", campaign.standing()),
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

/// What each of a realm's armies may do.
fn choices(OrdersWanted { realm, season, armies }: &OrdersWanted) -> String {
    let lines = armies.iter().map(|it| {
        let ways =
            [("move to", &it.moves), ("support", &it.supports)].into_iter().filter(|(_, names)| !names.is_empty());
        let ways = ways.map(|(verb, names)| format!("\n     {verb} {}", listed(names, "or")));
        format!(
            "\n   {}, in {} with {}, may hold, or{}",
            it.army,
            it.province,
            counted(it.units, "unit"),
            String::from_iter(ways)
        )
    });
    format!("Season {season} waits for the orders of {realm}.{}", String::from_iter(lines))
}
