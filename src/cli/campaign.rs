//! The `campaign` command: linked battles, with losses carried over.

use super::brief::{self, ReplyFlags};
use super::console::{self, quoted};
use super::flags::{CsvFlags, FightingFlags, JsonFlag, SavingFlags};
use super::progress::{WatchedThreads, in_steps, meanwhile};
use super::{CommandFailure, Done, layout};
use crate::app::{
    CampaignPlan, ExtraOutputs, FileName, OpenCampaign, OrdersWanted, Overwrite, SavedWorkbook, WarNews, WarScore,
    counted, listed,
};
use crate::native::{Disk, Threads};

#[derive(Debug, clap::Args)]
#[command(mut_arg("sheet", |arg| arg.hide(true)))]
#[command(mut_arg("board", |arg| arg.hide(true)))]
#[command(mut_arg("grid", |arg| arg.hide(true)))]
pub struct CampaignArgs {
    /// The campaign's workbook; `boardless new FILE --campaign` makes one
    file: FileName,
    /// Fight this many more battles, not all; with 0, only take in what you have fought or typed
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
    replies: ReplyFlags,
    #[command(flatten)]
    saving: SavingFlags,
    #[command(flatten)]
    fighting: FightingFlags,
}

pub fn run(args: CampaignArgs) -> Done {
    let options = args.replies.for_game(args.fighting.options());
    let names_a_board = options.sheet.is_some() || options.board.is_some() || options.grid.is_some();
    if names_a_board {
        return Err(CommandFailure::Call(
            "Each field says where its board is: set board and grid on its Rules sheet.".to_owned(),
        ));
    }
    let mut campaign = meanwhile("Reading", || OpenCampaign::open(&Disk, &args.file, &options))?;
    let mut replies_told = Vec::new();
    if let Some(replies) = args.replies.replies()? {
        (campaign, replies_told) = campaign.with_replies(replies, args.replies.go_on, &options)?;
        let missing = campaign.mail().map(|mail| listed(brief::players(&mail, |it| it.is_awaited), "and"));
        if let Some(missing) = missing.filter(|missing| !missing.is_empty()) {
            replies_told.push(format!("Yet to answer: {missing}. To go on without waiting, use --go-on."));
        }
    }

    let separator = args.separator.separator();
    let overwrite = Overwrite::forced(args.saving.force);
    let outputs = ExtraOutputs { csv: args.csv.clone(), write_up: args.report.clone(), separator, overwrite };
    let CampaignArgs { battles, seasons, set_up, finish, .. } = args;
    let plan = CampaignPlan { battles, seasons, set_up, result: args.result.clone(), finish, ask_action: false };
    let destination = args.saving.destination();
    let mut run = meanwhile("Reading", || campaign.begin(&plan, &destination, &outputs))?;
    in_steps(run.size(), |_| run.step());
    let saved = meanwhile("Saving", || run.save())?;

    console::notify(campaign.warnings()?);
    if args.saving.output.is_none()
        && let Some(later) = campaign.later_copy(saved.as_ref())
    {
        console::aside(format_args!("{later} is a later copy of this campaign. To go on from there, give that file."));
    }
    brief::tell_of_replies(&replies_told, args.json.json);
    if args.json.json {
        console::json(&campaign.view(saved.as_ref()));
    } else {
        tell(&args, &campaign, saved.as_ref());
    }

    if let Some(write_up) = outputs.write_up() {
        let written = write_up.of_campaign(&campaign, &WatchedThreads::new(Threads(None)), false)?;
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
    for WarNews { number, mut lines, file, .. } in campaign.news(true) {
        let lead = number.map(|number| format!("{number}. ")).unwrap_or_default();
        lines.extend(file);
        console::say(format_args!("\n{lead}{}", lines.join("\n   ")));
    }
    if view.war.is_some() {
        console::say(format_args!("\n{}", layout::table(&campaign.score_table())));
    } else if !view.battles.is_empty() {
        let headings = ["", "Won", "Drawn", "Lost", "Units lost", "Ready", "Difference"];
        let mut rows = vec![headings.map(str::to_owned).to_vec()];
        for standing in &view.standings {
            let counts = [standing.won, standing.drawn, standing.lost, standing.units_lost, standing.units_ready];
            let mut cells = vec![standing.army.clone()];
            cells.extend(counts.map(|count| count.to_string()));
            cells.push(format!("{:+}", standing.difference));
            rows.push(cells);
        }
        console::say(format_args!("\n{}", layout::table(&rows)));
    }

    let latest_file = saved.map_or(&args.file, |saved| &saved.name);
    let again = format!("To go on: boardless campaign {}", quoted(latest_file));
    let what_next = if let (Some(waiting), Some(parties)) = (view.waiting, campaign.waiting_parties()) {
        let file = quoted(waiting.file.unwrap_or_default());
        let is_political = matches!(view.war, Some(WarScore::Politics { .. }));
        format!("{} is yours to fight: {parties}, in {file}\n{} {again}", waiting.battle, how_to_fight(is_political))
    } else if view.finished && view.war.is_some() {
        campaign.standing()
    } else if args.replies.are_given() && !view.orders_wanted.is_empty() {
        let is_still_waiting = campaign.mail().is_some_and(|mail| mail.players.iter().any(|it| it.has_answered));
        if is_still_waiting {
            format!("When the others reply: boardless campaign {} --orders FILE", quoted(latest_file))
        } else {
            format!("{}. For the next briefs: boardless brief {}", campaign.standing(), quoted(latest_file))
        }
    } else if !view.orders_wanted.is_empty() {
        let choices: Vec<String> = view.orders_wanted.iter().map(|wanted| choices(wanted, campaign)).collect();
        let task = "Give orders on the Moves sheet, a row for each army: one that has none holds.";
        format!("{}\n{task} {again}", choices.join("\n"))
    } else if view.war.is_some() {
        format!("{}. {again}", campaign.standing())
    } else if let Some(next) = view.remaining.first() {
        format!("{} to go, from {next}. {again}", counted(view.remaining.len() as u64, "battle"))
    } else {
        let leader = campaign.leader().map(|army| format!(" {army} comes out on top.")).unwrap_or_default();
        format!("No battle is left to fight.{leader} Add rows on Battles to go on.")
    };
    console::say(format_args!("\n{what_next}"));
    tell_of_files(args, saved);
}

fn how_to_fight(is_political: bool) -> String {
    let action = if is_political { ", and any Action and Roll," } else { "" };
    format!(
        "Fight that file with resolve or play. Or fight it on the table: then type the Winner and each side's\n\
         losses{action} on the campaign's Battles sheet, or delete the dead from its board."
    )
}

fn tell_of_files(args: &CampaignArgs, saved: Option<&SavedWorkbook>) {
    if let Some(SavedWorkbook { name, backup }) = saved {
        console::say(format_args!("Saved as {name}"));
        if let Some(backup) = backup {
            console::say(format_args!("The old file is kept as {backup}"));
        }
    }
    if let Some(folder) = &args.csv {
        console::say(format_args!("CSV files are in {folder}"));
    }
    if saved.is_none() {
        console::aside("Nothing new has happened, so the workbook was not saved again.");
    }
}

/// What each of a realm's armies may do.
fn choices(OrdersWanted { realm, season, armies }: &OrdersWanted, campaign: &OpenCampaign) -> String {
    let mut text = format!("{} waits for the orders of {realm}.", campaign.season_called(*season));
    for army in armies {
        let units = counted(army.units, "unit");
        text += &format!("\n   {}, in {} with {units}, may hold, or", army.army, army.province);
        for way in army.ways() {
            text += &format!("\n     {way}");
        }
    }
    text
}
