//! The commands: flags in, and text out. This is the one place that prints.

mod adopt;
mod batch;
mod boxes;
mod brief;
mod campaign;
mod check;
mod check_campaign;
mod console;
mod field;
mod flags;
mod interrupt;
mod layout;
mod new;
mod odds;
mod open;
mod play;
mod progress;
mod report;
mod resolve;
mod shorthand;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::app::Error;

const EXIT_SUCCESS: u8 = 0;
const EXIT_BAD_INPUT: u8 = 1;
const EXIT_BAD_CALL: u8 = 2;
/// The exit code that shells give a program stopped by Ctrl-C.
const EXIT_INTERRUPTED: i32 = 130;

/// Fights wargame battles on a battlefield kept in an Excel workbook.
#[derive(Debug, Parser)]
#[command(name = "boardless", version, arg_required_else_help = true, max_term_width = 110)]
#[command(
    after_help = "To begin: `boardless new battle.xlsx`, then `boardless battle.xlsx`, which is short for resolve."
)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

// Deferred, so that a quick job does not wait for the flags of every other command to be set up.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
enum Command {
    /// Open the page in your browser, with a workbook in it
    Open(open::OpenArgs),
    /// Make a workbook that is ready to play
    New(new::NewArgs),
    /// Show a board or a campaign as it was read, and every problem at once
    Check(check::CheckArgs),
    /// Add Sides, Rules and Key sheets to a board of your own
    Adopt(adopt::AdoptArgs),
    /// Fight the battle to the end, or for some more turns
    Resolve(resolve::ResolveCall),
    /// Command a side yourself, in the terminal
    Play(play::PlayArgs),
    /// Replay a recorded battle, and name hand edits and the first difference
    Verify(verify::VerifyArgs),
    /// Work out the chances of a battle, of one combat or of a campaign
    Odds(odds::OddsArgs),
    /// Fight many workbooks at once
    Batch(batch::BatchArgs),
    /// Fight a campaign: your list of battles, or a war that makes its own
    Campaign(campaign::CampaignArgs),
    /// As an umpire, make a brief for each player of a battle or a war by email
    Brief(brief::BriefArgs),
    /// Write a battle up, with maps
    Report(report::ReportArgs),
}

/// Why a command did not succeed.
#[derive(Debug)]
enum CommandFailure {
    /// Bad input or a failed write.
    Input(Error),
    /// Flags that make no sense together.
    Call(String),
}

impl<E: Into<Error>> From<E> for CommandFailure {
    fn from(error: E) -> Self {
        Self::Input(error.into())
    }
}

/// What every command's `run` returns.
type Done = Result<(), CommandFailure>;

/// Runs the command line that the program was started with. `page` is the text of `boardless.html`.
pub fn main(page: &str) -> ExitCode {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let given = words.get(1..).unwrap_or_default();
    let is_from_explorer = shorthand::is_from_explorer(given);
    let is_bare = given.is_empty();
    if let Some(command) = shorthand::command_meant(given, is_from_explorer, Command::has_subcommand) {
        words.insert(1, command.into());
    }

    crate::native::use_installed_fonts();
    let code = match CommandLine::try_parse_from(words) {
        Ok(line) => finish(line.command.run(page)),
        Err(error) => {
            // A closed pipe is the only likely failure, and then nobody is left to tell.
            let _ = error.print();
            if error.use_stderr() { EXIT_BAD_CALL } else { EXIT_SUCCESS }
        }
    };

    // Explorer's console closes with the program. Once the page is open there is nothing in it to read.
    let has_opened_page = is_bare && code == EXIT_SUCCESS;
    if is_from_explorer && !has_opened_page {
        console::aside("\nPress Enter to close this window.");
        let _ = std::io::stdin().read_line(&mut String::new());
    }
    ExitCode::from(code)
}

impl Command {
    fn run(self, page: &str) -> Done {
        // A game in the terminal has its own answer to Ctrl-C, and the other two leave nothing half written.
        if !matches!(&self, Self::Play(_) | Self::Odds(_) | Self::Verify(_)) {
            // Without a handler the job can still be done.
            let _ = interrupt::on_interrupt(|| crate::native::sweep_and_exit(EXIT_INTERRUPTED));
        }
        match self {
            Self::Open(args) => open::run(args, page),
            Self::New(args) => new::run(args),
            Self::Check(args) => check::run(args),
            Self::Adopt(args) => adopt::run(args),
            Self::Resolve(args) => resolve::run(args),
            Self::Play(args) => play::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Odds(args) => odds::run(args),
            Self::Batch(args) => batch::run(args),
            Self::Campaign(args) => campaign::run(args),
            Self::Brief(args) => brief::run(args),
            Self::Report(args) => report::run(args),
        }
    }
}

/// Tells of any failure, and gives the exit code.
fn finish(done: Done) -> u8 {
    console::tell_guesses();
    warn_of_unlettered();
    let done = done.and_then(|()| console::check_printed().map_err(CommandFailure::Input));
    match done {
        Ok(()) => EXIT_SUCCESS,
        Err(CommandFailure::Input(error)) => {
            console::error(error.to_string());
            EXIT_BAD_INPUT
        }
        Err(CommandFailure::Call(why)) => {
            console::error(format!("{why}\n\nFor more information, try '--help'."));
            EXIT_BAD_CALL
        }
    }
}

fn warn_of_unlettered() {
    const MOST_SHOWN: usize = 12;
    let letters: String = crate::native::unlettered().chars().take(MOST_SHOWN).collect();
    if !letters.is_empty() {
        let fix = "Install a font that has them, and run this again.";
        console::warn([format!("No font on this computer has \"{letters}\", so the maps show boxes there. {fix}")]);
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn a_commands_own_help_gives_the_same_purpose_as_the_list_of_commands() {
        let listed = CommandLine::command();
        let mut built = CommandLine::command();
        built.build();
        for command in listed.get_subcommands() {
            let own = built.find_subcommand(command.get_name()).unwrap();
            assert!(command.get_about().is_some());
            assert_eq!(own.get_about(), command.get_about());
        }
    }
}
