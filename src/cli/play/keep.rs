//! Saving a game that a person has spent an evening on.

use crate::cli::resolve::{Args, stage_csv};
use crate::problem::Error;
use crate::workbook::export::Files;
use crate::workbook::{Battle, Destination, Saved};
use crate::xlsx::Overwrite;

/// Writes every file under a temporary name and drops it, so that a refusal comes before the first prompt.
pub fn rehearse(args: &Args, battle: &mut Battle) -> Result<(), Error> {
    let (mut files, (path, overwrite)) = (Files::default(), battle.target(&args.saving.destination())?);
    files.add(&path, &battle.to_bytes()?, overwrite)?;
    add_csv(args, battle, &mut files)
}

/// Where the game went, and what could not be written as asked. It fails only if no folder at all takes it.
pub fn save(args: &Args, battle: &mut Battle) -> Result<(Saved, Option<Error>), Error> {
    let (saved, refusal) = match battle.save(&args.saving.destination()) {
        Ok(saved) => (saved, None),
        Err(refusal) => {
            let Some(saved) = rescue(args, battle) else { return Err(refusal) };
            let message = format!("{refusal} Nothing is lost: the game is saved as {}", saved.path.display());
            (saved, Some(Error::new(message)))
        }
    };
    let mut files = Files::default();
    let csv = add_csv(args, battle, &mut files).and_then(|()| files.commit());
    Ok((saved, refusal.or(csv.err())))
}

/// Under a free name: beside the input, else in the current, the home or the temporary folder.
fn rescue(args: &Args, battle: &mut Battle) -> Option<Saved> {
    let (bytes, name) = (battle.to_bytes().ok()?, args.file.file_name()?);
    let folders = [std::env::current_dir().ok(), std::env::home_dir(), Some(std::env::temp_dir())];
    let elsewhere = folders.into_iter().flatten().map(|folder| folder.join(name));
    let label = format!("turn-{:02}", battle.turn());
    std::iter::once(args.file.clone())
        .chain(elsewhere)
        .find_map(|beside| Destination::Beside.save(&beside, &label, &bytes).ok())
}

fn add_csv(args: &Args, battle: &Battle, files: &mut Files) -> Result<(), Error> {
    let overwrite = if args.saving.force { Overwrite::Replace } else { Overwrite::Never };
    args.csv.iter().try_for_each(|folder| stage_csv(battle, folder, (args.separator, overwrite), files))
}
