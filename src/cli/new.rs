//! The `new` command.

use std::path::{Path, PathBuf};

use super::{Done, console};
use crate::campaign;
use crate::engine::rules::Preset;
use crate::problem::Error;
use crate::words::{Worded, listed};
use crate::workbook::board::Medium;
use crate::workbook::template::{BATTLES, Design};
use crate::xlsx::{self, Overwrite};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The workbook to make, such as battle.xlsx
    file: PathBuf,
    #[arg(long, value_parser = Preset::read, help = format!("The rules: {} [default: {}]", listed(Preset::words(), "or"), Preset::default()))]
    preset: Option<Preset>,
    #[arg(long, value_name = "NAME", value_parser = battle, conflicts_with = "preset")]
    #[arg(help = format!("A sample battle: {}", listed(BATTLES.names(), "or")))]
    battle: Option<Design>,
    /// A campaign, with armies and a list of battles, in place of one battle
    #[arg(long, conflicts_with = "battle")]
    campaign: bool,
    /// Show the troops as shapes to drag about, not as words in cells
    #[arg(long)]
    drawn: bool,
    /// Show the troops as words in cells, in a sample battle that comes drawn
    #[arg(long, conflicts_with = "drawn")]
    typed: bool,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Done {
    let path = workbook_name(&args.file)?;
    let overwrite = if args.force { Overwrite::Replace } else { Overwrite::Never };
    let name = path.display().to_string();
    let word = if name.contains(' ') { format!("\"{name}\"") } else { name.clone() };
    if args.campaign {
        xlsx::save(&path, &campaign::starter(args.preset, args.drawn.then_some(Medium::Drawn))?, overwrite)?;
        console::say(format_args!(
            "Made {name}, with the Grayrock Revolution in it as a pattern for your own campaign."
        ));
        console::say(format_args!("Open it to change anything you like. To fight it: boardless campaign {word}"));
        return Ok(());
    }
    let design = args.battle.map_or_else(|| Design::template(args.preset.unwrap_or_default()), Ok)?;
    let medium = match (args.drawn, args.typed) {
        (true, _) => Medium::Drawn,
        (_, true) => Medium::Typed,
        _ => design.medium,
    };
    xlsx::save(&path, &design.workbook(medium)?, overwrite)?;
    let (title, preset) = (&design.title, design.preset);
    console::say(format_args!("Made {name}: \"{title}\", a {medium} board under the {preset} rules."));
    console::say(format_args!("Open it to change anything you like. To fight it: boardless resolve {word}"));
    Ok(())
}

fn battle(name: &str) -> Result<Design, String> {
    BATTLES.design(name).map_err(|why| why.to_string())
}

/// The name with `.xlsx`, without which Excel would not open the file.
fn workbook_name(file: &Path) -> Result<PathBuf, Error> {
    let refuse = |why: &str| Err(Error::new(format!("cannot write {}: {why}.", file.display())));
    let names_folder = file.is_dir() || file.to_string_lossy().ends_with(std::path::is_separator);
    match file.extension() {
        _ if names_folder => refuse("it is a folder. Give a file's name, such as battle.xlsx"),
        None => Ok(file.with_extension("xlsx")),
        Some(extension) if extension.eq_ignore_ascii_case("xlsx") => Ok(file.to_owned()),
        Some(_) => refuse("Excel would not open it under that name. Give a name that ends in .xlsx"),
    }
}
