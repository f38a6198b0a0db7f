//! The `report` command.

use std::num::NonZeroU32;

use super::progress::{WatchedThreads, meanwhile};
use super::{Done, console, flags};
use crate::app::{
    Error, FileName, Format, Instalment, OpenBattle, OpenCampaign, Outlet, Overwrite, PostingSteps, SavedWriteUp,
    Store, Voice, Worded, WriteUp, WriteUpOptions, counted,
};
use crate::native::Disk;

#[derive(Debug, clap::Args)]
pub struct ReportArgs {
    /// The workbook of a battle, finished or not, or of a campaign
    file: FileName,
    /// The folder for the write-up, its maps and the CSV files [default: FILE-report, beside the workbook]
    #[arg(short, long, value_name = "DIR")]
    output: Option<FileName>,
    /// In a war on a map, write the post for one season: its number, its date, or last
    #[arg(long, value_name = "N", conflicts_with = "battle")]
    season: Option<String>,
    /// In any campaign, write the post for one battle: its number in the order fought, its name, or last
    #[arg(long, value_name = "N")]
    battle: Option<String>,
    /// Write only a post to paste, and its pictures: for wordpress, blogger, forum, markdown, html or email
    #[arg(long = "for", value_name = "PLACE", value_parser = Outlet::read, conflicts_with = "format")]
    outlet: Option<Outlet>,
    /// html, markdown or bbcode
    #[arg(long, value_name = "FORMAT", default_value = "html", value_parser = Format::read)]
    format: Format,
    /// historian, plain, or a side's name for a dispatch from its commander
    #[arg(long, value_name = "VOICE", default_value = "historian")]
    voice: String,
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
    csv: flags::CsvFlags,
    #[command(flatten)]
    jobs: flags::JobsFlag,
    #[command(flatten)]
    json: flags::JsonFlag,
    #[command(flatten)]
    reading: flags::ReadingFlags,
}

pub fn run(args: ReportArgs) -> Done {
    let options = WriteUpOptions {
        format: args.format,
        outlet: args.outlet,
        voice: Voice::read(&args.voice),
        dice_notes: !args.no_dice,
        every_turn: args.every_turn,
        image_base: args.image_base.clone(),
        runs: args.runs,
        separator: args.csv.separator(),
    };
    let write_up = |instalment: Option<Instalment>| {
        let what = instalment.map_or("report".to_owned(), Instalment::slug);
        let mut usual_folder = format!("{}-{what}", args.file.stem());
        if let Some(outlet) = args.outlet {
            usual_folder += &format!("-{outlet}");
        }
        let folder = args.output.clone().unwrap_or_else(|| args.file.beside(&usual_folder));
        WriteUp { folder, options, overwrite: Overwrite::forced(args.force) }
    };
    let is_post = args.season.is_some() || args.battle.is_some();

    let reading = args.reading.options();
    let bytes = Disk.read(&args.file)?;
    let written = if OpenCampaign::is_campaign(bytes.clone()) {
        let campaign = meanwhile("Reading", || OpenCampaign::open(&Disk, &args.file, &reading))?;
        console::notify(campaign.warnings()?);
        let instalment = match (&args.season, &args.battle) {
            (Some(season), _) => Some(campaign.season_post(season)?),
            (_, Some(battle)) => Some(campaign.battle_post(battle)?),
            _ => None,
        };
        if !campaign.has_story() {
            warn_of_unfought("campaign");
        }
        let workers = &WatchedThreads::new(args.jobs.threads());
        write_up(instalment).of_instalment(&campaign, instalment, workers, reading.strict)?
    } else if is_post {
        let why = "This is not a campaign's workbook. Give that one, or leave out --season and --battle.";
        return Err(Error::new(why).in_file(&args.file).into());
    } else {
        let reading = Disk.options_for(&args.file, &reading);
        let battle = meanwhile("Reading", || OpenBattle::open(bytes, &args.file, &reading))?;
        console::notify(battle.warnings());
        let result = battle.result(None);
        if result.turns == 0 && !result.finished {
            warn_of_unfought("resolve");
        }
        write_up(None).of_battle(&battle, &Disk, &WatchedThreads::new(args.jobs.threads()))?
    };

    console::warn(&written.warnings);
    if args.json.json {
        console::json(&written);
    } else if let (Some(outlet), Some(posting)) = (args.outlet, &written.posting) {
        tell_how_to_post(&written, posting, outlet);
    } else {
        tell(&written, is_post, args.image_base.as_deref());
    }
    Ok(())
}

fn warn_of_unfought(command: &str) {
    let fix = format!("For the story, give the workbook that `boardless {command}` wrote.");
    console::warn([format!("Nothing has been fought in this workbook yet. {fix}")]);
}

fn tell(SavedWriteUp { output, pictures, .. }: &SavedWriteUp, is_post: bool, image_base: Option<&str>) {
    let beside = if is_post { "pictures" } else { "maps and CSV files" };
    console::say(format_args!("Wrote {output}, with its {beside} beside it."));
    let Some(base) = image_base else {
        console::say("To post it, run this again with --for wordpress, blogger, forum, markdown, html or email.");
        return;
    };
    if !pictures.is_empty() {
        console::say(format_args!("Upload the {} that it shows to {base}:", counted(pictures.len() as u64, "picture")));
        list(pictures);
    }
}

fn tell_how_to_post(SavedWriteUp { output, pictures, .. }: &SavedWriteUp, posting: &PostingSteps, outlet: Outlet) {
    let opener = if outlet.takes_pictures() { "a browser" } else { "a text editor" };
    console::say(format_args!("Wrote {output}. Open it in {opener}, select all of it, and copy."));
    for step in &posting.steps {
        console::say(step);
    }
    if posting.needs_upload {
        list(pictures);
    }
    console::say(format_args!("Its title, which is not in the text: {}", posting.title));
}

fn list(pictures: &[String]) {
    for name in pictures {
        console::say(format_args!("  {name}"));
    }
}
