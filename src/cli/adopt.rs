//! The `adopt` command: Sides, Rules and Key sheets for a player's own board.

use super::flags::{ReadingFlags, SavingFlags};
use super::{Done, console};
use crate::app::{BattleReading, FileName, Store, TURN};
use crate::native::Disk;

#[derive(Debug, clap::Args)]
pub struct AdoptArgs {
    /// The workbook with your board
    file: FileName,
    #[command(flatten)]
    saving: SavingFlags,
    #[command(flatten)]
    reading: ReadingFlags,
}

pub fn run(AdoptArgs { file, saving, reading }: AdoptArgs) -> Done {
    let bytes = Disk.read(&file)?;
    let asked = saving.destination();
    let adopted = BattleReading::adopt(bytes.clone(), &file, &reading.options())?;
    console::warn(Disk.caution(&file));

    let usual = file.with_stem(&format!("{}.adopted", file.plain_stem(TURN)));
    let destination = asked.unless_changed(&Disk, &file, &bytes);
    let saved = destination.save(&Disk, &file, &usual, &adopted.bytes)?;
    asked.confirm(&file, &saved)?;

    for line in &adopted.account {
        console::say(line);
    }
    console::warn(adopted.left.iter().map(|problem| format!("still to be mended: {problem}")));
    console::warn(&adopted.warning);
    console::say(format_args!("Wrote {}", saved.name));
    if let Some(backup) = &saved.backup {
        console::say(format_args!("The old file is kept as {backup}"));
    }
    let step = if adopted.has_unknown_shapes {
        "Fill in the Means column of its Key sheet, where a question mark shows a guess"
    } else {
        "Look over its Sides sheet"
    };
    console::say(format_args!("{step}, then run: boardless check \"{}\"", saved.name));
    Ok(())
}
