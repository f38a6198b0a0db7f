//! Saving a game that a person has spent an evening on.

use crate::app::{Alone, Destination, Error, FileName, OpenBattle, Saved, Store};
use crate::cli::resolve::Args;
use crate::native::Disk;

/// Writes every file under a temporary name and drops it, so that a refusal comes before the first prompt.
pub fn rehearse(args: &Args, battle: &mut OpenBattle) -> Result<(), Error> {
    let (mut files, (name, overwrite)) = (Disk.files(), battle.target(&Disk, &args.saving.destination())?);
    files.add(&name, &battle.workbook()?, overwrite)?;
    battle.add_outputs(&args.outputs(None), &Disk, &Alone, &mut *files)
}

/// Where the game went, and what could not be written as asked. It fails only if no folder at all takes it.
pub fn save(args: &Args, battle: &mut OpenBattle) -> Result<(Saved, Option<Error>), Error> {
    let asked = args.saving.destination();
    let (saved, refusal) = match battle.save(&Disk, &battle.safe_destination(&Disk, &asked)) {
        Ok(saved) => (saved.clone(), asked.confirm(&args.file, &saved).err()),
        Err(refusal) => {
            let Some(saved) = rescue(args, battle) else { return Err(refusal) };
            let message = format!("{refusal} Nothing is lost: the game is saved as {}", saved.name);
            (saved, Some(Error::new(message)))
        }
    };
    let mut files = Disk.files();
    let csv = battle.add_outputs(&args.outputs(None), &Disk, &Alone, &mut *files).and_then(|()| files.commit());
    Ok((saved, refusal.or(csv.err())))
}

/// Under a free name: beside the input, else in the current, the home or the temporary folder.
fn rescue(args: &Args, battle: &mut OpenBattle) -> Option<Saved> {
    let (bytes, usual) = (battle.workbook().ok()?, battle.usual_name());
    let folders = [std::env::current_dir().ok(), std::env::home_dir(), Some(std::env::temp_dir())];
    let elsewhere = folders.into_iter().flatten().map(|folder| FileName::from(folder).join(&usual.last()));
    [usual.clone()]
        .into_iter()
        .chain(elsewhere)
        .find_map(|name| Destination::Beside.save(&Disk, &args.file, &name, &bytes).ok())
}
