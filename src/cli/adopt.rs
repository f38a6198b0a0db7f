//! The `adopt` command: Sides, Rules and Key sheets for a player's own board.

use std::path::PathBuf;

use super::flags::{Reading, Saving};
use super::{Done, console};
use crate::words::{counted, listed};
use crate::workbook::Survey;
use crate::workbook::board::{Adoption, Hue};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The workbook with your board
    file: PathBuf,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(args: Args) -> Done {
    let options = args.reading.options();
    let survey = Survey::open(&args.file, &options)?;
    let Adoption { board, changes, unknown, bytes } = Adoption::of(&survey)?;
    let left = Survey::from_bytes(bytes.clone(), &args.file, &options)?.problems;
    if options.strict && left.errors.len() + left.warnings.len() > 0 {
        return Err(survey.error([left.errors, left.warnings].concat()).into());
    }
    let saved = args.saving.destination().save(&args.file, "adopted", &bytes)?;

    console::say(format_args!(
        "Found {} by {} squares on sheet \"{}\".",
        board.grid.columns(),
        board.grid.rows(),
        board.sheet
    ));
    for nation in &board.nations {
        let units = board.counters.iter().filter(|counter| counter.nation == nation.name).count();
        let colour = nation.colour.map(|rgb| format!(" in {} ({rgb})", Hue::of(rgb))).unwrap_or_default();
        let stand = nation
            .ally_of
            .as_ref()
            .map_or(format!("at the {}", nation.edge), |side| format!("taken for an ally of {side}"));
        console::say(format_args!("  {}: {}{colour}, {stand}", nation.name, counted(units as u64, "counter")));
    }
    match &changes[..] {
        [] => console::say("Sides, Rules and Key were there already, and needed nothing."),
        changes => console::say(format_args!("Added {}.", listed(changes, "and"))),
    }
    for entry in &unknown {
        console::say(format_args!("  Unknown: {} ({})", entry.cells.join(" ").replace("  ", " "), entry.found));
    }
    console::warn(left.errors.iter().map(|problem| format!("still to be mended: {problem}")));
    console::say(format_args!("Wrote {}", saved.path.display()));
    if let Some(backup) = &saved.backup {
        console::say(format_args!("The old file is kept as {}", backup.display()));
    }
    let step =
        if unknown.is_empty() { "Look over its Sides sheet" } else { "Fill in the Means column of its Key sheet" };
    console::say(format_args!("{step}, then run: boardless check \"{}\"", saved.path.display()));
    Ok(())
}
