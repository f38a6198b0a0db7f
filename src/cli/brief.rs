//! The `brief` command, and the flags by which other commands take replies in.

use super::Done;
use super::console::{self, quoted};
use super::flags::{FightingFlags, JsonFlag};
use super::progress::meanwhile;
use crate::app::{
    BattleOptions, Briefs, Error, FileName, MailView, MailedPlayer, OpenBattle, OpenCampaign, Overwrite, Problem,
    Replies, Store, listed, long_seed,
};
use crate::native::{Disk, draw_seed};

#[derive(Debug, clap::Args)]
pub struct BriefArgs {
    /// The umpire's workbook: a battle, or a war on a map
    file: FileName,
    /// The folder for the briefs [default: briefs, beside the workbook]
    #[arg(short, long, value_name = "DIR")]
    output: Option<FileName>,
    /// Replace files that exist already
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    json: JsonFlag,
    #[command(flatten)]
    fighting: FightingFlags,
}

// How an umpire gives the players' orders.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Playing by email")]
pub struct ReplyFlags {
    /// A brief that its player has filled in and sent back, or a folder of them
    #[arg(long, value_name = "FILE")]
    orders: Vec<FileName>,
    /// Go on without the players who have not answered
    #[arg(long)]
    pub go_on: bool,
}

#[derive(serde::Serialize)]
struct WrittenBrief<'w> {
    player: &'w str,
    file: FileName,
}

#[derive(serde::Serialize)]
struct WrittenBriefs<'w> {
    briefs: Vec<WrittenBrief<'w>>,
    awaiting_orders: Vec<&'w str>,
    warnings: Vec<String>,
}

impl ReplyFlags {
    pub fn are_given(&self) -> bool {
        !self.orders.is_empty() || self.go_on
    }

    /// A game that is begun by replies, and has no seed yet, gets a long one.
    pub fn for_game(&self, mut options: BattleOptions) -> BattleOptions {
        if self.are_given() {
            options.fresh_seed = long_seed([options.fresh_seed, draw_seed()]);
        }
        options
    }

    /// `None` if neither flag is given.
    pub fn replies(&self) -> Result<Option<Replies>, Error> {
        if !self.are_given() {
            return Ok(None);
        }
        let replies = Replies::gather(&Disk, &self.orders)?;
        if replies.is_empty() && !self.go_on {
            let folders = listed(self.orders.iter().map(FileName::to_string), "or");
            return Err(Error::new(format!(
                "There is no workbook in {folders}. To go on with no replies, use --go-on."
            )));
        }
        Ok(Some(replies))
    }
}

/// The players of whom something is so.
pub fn players(mail: &MailView, is_such: fn(&MailedPlayer) -> bool) -> Vec<&str> {
    mail.players.iter().filter(|player| is_such(player)).map(|player| player.name.as_str()).collect()
}

/// Lines about replies are no part of any JSON.
pub fn tell_of_replies(lines: &[String], is_json: bool) {
    for line in lines {
        if is_json { console::aside(line) } else { console::say(line) }
    }
}

pub fn run(args: BriefArgs) -> Done {
    let is_campaign = OpenCampaign::is_campaign(Disk.read(&args.file)?);
    let (briefs, mail, warnings) = meanwhile("Making the briefs", || make(&args, is_campaign))?;
    console::notify(&warnings);
    let folder = args.output.clone().unwrap_or_else(|| args.file.folder().within("briefs"));
    briefs.save(&Disk, &folder, Overwrite::forced(args.force))?;

    let written = briefs.files.iter().map(|(player, name, _)| WrittenBrief { player, file: folder.within(name) });
    let written = WrittenBriefs {
        briefs: written.collect(),
        awaiting_orders: mail.as_ref().map(|mail| players(mail, |player| player.is_awaited)).unwrap_or_default(),
        warnings: warnings.iter().map(Problem::to_string).collect(),
    };
    if args.json.json {
        console::json(&written);
        return Ok(());
    }

    for WrittenBrief { player, file } in &written.briefs {
        console::say(format_args!("Send {player} {file}"));
    }
    match mail.as_ref().and_then(|mail| mail.closed.as_ref()) {
        Some(closed) => console::say(format_args!("{closed}, so no replies are wanted.")),
        None => {
            let command = if is_campaign { "campaign" } else { "resolve" };
            console::say("Keep your own workbook from the players: it has the seed, and everybody's orders.");
            console::say(format_args!("When they reply: boardless {command} {} --orders FOLDER", quoted(&args.file)));
        }
    }
    Ok(())
}

fn make(args: &BriefArgs, is_campaign: bool) -> Result<(Briefs, Option<MailView>, Vec<Problem>), Error> {
    let options = args.fighting.options();
    if is_campaign {
        let campaign = OpenCampaign::open(&Disk, &args.file, &options)?;
        return Ok((campaign.briefs()?, campaign.mail(), campaign.warnings()?.to_vec()));
    }
    let battle = OpenBattle::load(&Disk, &args.file, &options)?;
    Ok((battle.briefs()?, Some(battle.mail()), battle.warnings().to_vec()))
}
