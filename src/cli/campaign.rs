//! The `campaign` command: linked battles, with losses carried over.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::flags::{Csv, Fighting, Json, Saving};
use super::{Done, Failure, console};
use crate::campaign::{ATTACKER, Campaign, CampaignState, DEFENDER, Fought, Manner, Plan, Standing};
use crate::engine::battle::SideId;
use crate::report;
use crate::words::{Worded, counted, listed};
use crate::workbook::Saved;
use crate::workbook::export::Files;
use crate::xlsx::{Overwrite, check_save};

#[derive(Debug, clap::Args)]
#[command(mut_arg("sheet", |it| it.hide(true)), mut_arg("board", |it| it.hide(true)), mut_arg("grid", |it| it.hide(true)))]
pub struct Args {
    /// The campaign's workbook; `boardless new FILE --campaign` makes one
    file: PathBuf,
    /// Fight this many more battles, not all; with 0, only take in the one that you have fought
    #[arg(long, value_name = "N")]
    battles: Option<usize>,
    /// Set the next battle up, for you to fight; with --battles, after those
    #[arg(long, alias = "setup")]
    set_up: bool,
    /// The workbook in which you fought the battle that was set up, if it is not found by itself
    #[arg(long, value_name = "FILE")]
    result: Option<PathBuf>,
    /// Have the battle that was set up fought for you after all, from where you left it
    #[arg(long)]
    finish: bool,
    /// Write the results, standings, units and casualties as CSV files in this folder
    #[arg(long, value_name = "DIR")]
    csv: Option<PathBuf>,
    /// Write the campaign up in this folder too, as the report command does
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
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
    let (mut campaign, destination) = (Campaign::open(&args.file, &options)?, args.saving.destination());
    let (fought_before, waited) = (campaign.state.battles.len(), campaign.state.waiting.clone());
    let (first_target, _) = campaign.target(&destination)?;
    let folder = first_target.parent().unwrap_or(Path::new("."));
    let overwrite = if args.saving.force { Overwrite::Replace } else { Overwrite::Never };
    let telling = report::Options { overwrite, separator: args.separator.separator(), ..report::Options::default() };
    if let Some(dir) = args.report.as_ref().filter(|dir| dir.is_dir()) {
        check_save(&dir.join(telling.format.file_name()), overwrite)?;
    }
    let plan = Plan { battles: args.battles, set_up: args.set_up, result: args.result.clone(), finish: args.finish };
    campaign.advance(&plan, folder)?;

    let (mut files, mut output) = (Files::default(), None);
    if campaign.state.battles.len() > fought_before || campaign.state.waiting != waited {
        let (path, overwrite) = campaign.target(&destination)?;
        campaign.stage(&path, overwrite, &mut files)?;
        output = Some(path);
    }
    campaign.check_strictly()?;
    // A write-up brings the same tables with it.
    if let Some(dir) = args.csv.as_ref().filter(|_| args.csv != args.report) {
        files.folder(dir)?;
        for (name, table) in campaign.state.tables(folder) {
            files.add(&dir.join(name), &table.to_csv(args.separator.separator()), overwrite)?;
        }
    }
    let later = campaign.later_copy().filter(|_| args.saving.output.is_none());
    let backup = files.commit()?.pop();
    let saved = output.map(|path| Saved { path, backup });
    console::warn(&campaign.warnings);
    if let Some(later) = later {
        console::aside(format_args!(
            "{} is a later copy of this campaign. To go on from there, give that file.",
            later.display()
        ));
    }
    if args.json.json {
        console::json(&as_json(&campaign, saved.as_ref()));
    } else {
        tell(&args, &campaign, fought_before, saved.as_ref());
    }
    // Last, because it reads the battles' workbooks as they were saved.
    if let Some(dir) = &args.report {
        let mut files = Files::default();
        let written = report::write_campaign(&campaign, dir, &telling, &mut files)?;
        files.commit()?;
        console::warn(&written.warnings);
        if !args.json.json {
            console::say(format_args!("The write-up is {}", written.path.display()));
        }
    }
    Ok(())
}

fn tell(args: &Args, campaign: &Campaign, fought_before: usize, saved: Option<&Saved>) {
    let (state, remaining) = (&campaign.state, campaign.remaining());
    console::say(format_args!("{}, with seed {}", campaign.title, state.seed));
    for (number, battle) in (1..).zip(&state.battles).skip(fought_before) {
        console::say(format_args!("\n{number}. {}", account(battle, state).join("\n   ")));
    }
    if !state.battles.is_empty() {
        console::say(format_args!("\n{}", standings(&state.standings())));
    }
    let path = saved.map_or(&args.file, |saved| &saved.path);
    match (&state.waiting, remaining.first()) {
        (Some(meeting), _) => {
            let file = quoted(meeting.file.as_deref().unwrap_or(Path::new("")));
            let (attacker, defender) = (meeting.party(ATTACKER), meeting.party(DEFENDER));
            console::say(format_args!(
                "\n{} is yours to fight: {attacker} attacks {defender}, in {file}",
                meeting.name
            ));
            console::say(
                "Fight that file with resolve or play. Or fight it on the table: then delete the dead from its board,",
            );
            console::say(format_args!(
                "and type the Winner on the campaign's Battles sheet. To go on: boardless campaign {}",
                quoted(path)
            ));
        }
        (None, Some(next)) => {
            let left = counted(remaining.len() as u64, "battle");
            console::say(format_args!("\n{left} to go, from {next}. To go on: boardless campaign {}", quoted(path)));
        }
        (None, None) => {
            let leader =
                state.leader().filter(|_| !state.battles.is_empty()).map(|army| format!(" {army} comes out on top."));
            console::say(format_args!(
                "\nNo battle is left to fight.{} Add rows on Battles to go on.",
                leader.unwrap_or_default()
            ));
        }
    }
    let places = [
        ("Saved as", saved.map(|saved| &saved.path)),
        ("The old file is kept as", saved.and_then(|saved| saved.backup.as_ref())),
        ("CSV files are in", args.csv.as_ref()),
    ];
    for (what, path) in places.into_iter().filter_map(|(what, path)| Some((what, path?))) {
        console::say(format_args!("{what} {}", path.display()));
    }
    if saved.is_none() {
        console::aside("Nothing new has happened, so the workbook was not saved again.");
    }
}

fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    if text.contains(' ') { format!("\"{text}\"") } else { text }
}

fn account(battle: &Fought, state: &CampaignState) -> Vec<String> {
    let meeting = &battle.meeting;
    let mut lines = vec![format!("{}: {} attacks {}.", meeting.name, meeting.party(ATTACKER), meeting.party(DEFENDER))];
    let verdict = battle.winner_name().map_or("A draw".to_owned(), |winner| format!("Victory for {winner}"));
    let bill =
        |side| format!("{} {} of {}", meeting.army(side), battle.strength(side).lost, battle.strength(side).start);
    let bill = format!("Units lost: {}.", SideId::BOTH.map(bill).join(", "));
    lines.push(match battle.manner {
        Manner::Walkover => format!("A walkover for {}: {}.", battle.winner_word(), battle.reason),
        Manner::Declared => format!("{verdict}, as typed on Battles. It was not set up, so no losses are counted."),
        Manner::OnTheTable => format!("{verdict}, on the table. {bill}"),
        Manner::Resolved | Manner::ByHand => format!("{verdict} after {}. {bill}", counted(battle.turns, "turn")),
    });
    let returned = state.returned_after(battle);
    lines.extend((!returned.is_empty()).then(|| format!("Back with the colours: {}.", listed(returned, "and"))));
    lines.extend(meeting.file.iter().map(|file| file.display().to_string()));
    lines
}

fn standings(standings: &[Standing]) -> String {
    let width = standings.iter().map(|it| it.army.width()).max().unwrap_or(0);
    let row = |it: &Standing| {
        let (Standing { army, won, drawn, lost, units_lost, units_ready, difference, .. }, gap) =
            (it, width - it.army.width());
        format!("\n{army}{:gap$}{won:>5}{drawn:>7}{lost:>6}{units_lost:>12}{units_ready:>7}{difference:>+12}", "")
    };
    format!(
        "{:width$}  Won  Drawn  Lost  Units lost  Ready  Difference{}",
        "",
        standings.iter().map(row).collect::<String>()
    )
}

fn as_json(campaign: &Campaign, saved: Option<&Saved>) -> Value {
    let state = &campaign.state;
    let battle = |battle: &Fought| {
        let (meeting, strength) = (&battle.meeting, |side| battle.strength(side));
        let side = |side: SideId| json!({"army": meeting.army(side), "support": meeting.supports(side), "start": strength(side).start, "lost": strength(side).lost});
        json!({
            "battle": meeting.name,
            "attacker": side(ATTACKER),
            "defender": side(DEFENDER),
            "winner": battle.winner_name(),
            "fought": battle.manner.word(),
            "reason": battle.reason,
            "turns": battle.turns,
            "difference": battle.difference(),
            "returned": state.returned_after(battle),
            "file": meeting.file.as_ref().map(|file| file.to_string_lossy()),
        })
    };
    let standing = |it: &Standing| {
        json!({"army": it.army, "won": it.won, "drawn": it.drawn, "lost": it.lost, "units_lost": it.units_lost,
               "units_ready": it.units_ready, "difference": it.difference})
    };
    let waiting = state
        .waiting
        .as_ref()
        .map(|it| json!({"battle": it.name, "file": it.file.as_ref().map(|file| file.to_string_lossy())}));
    json!({
        "output": saved.map(|saved| saved.path.to_string_lossy()),
        "title": campaign.title,
        "seed": state.seed,
        "finished": campaign.remaining().is_empty(),
        "battles": state.battles.iter().map(battle).collect::<Vec<_>>(),
        "waiting": waiting,
        "remaining": campaign.remaining(),
        "standings": state.standings().iter().map(standing).collect::<Vec<_>>(),
        "warnings": campaign.warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
    })
}
