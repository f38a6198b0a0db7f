//! Saving a game that a person is spending an evening on: after every turn, each time in place of the last.

use crate::app::{Alone, Destination, Error, FileName, OpenBattle, SavedWorkbook, Store};
use crate::cli::resolve::ResolveArgs;
use crate::native::Disk;

/// A file that the game has been saved as, and what that then held. One that has changed since is left alone.
struct Kept {
    name: FileName,
    bytes: Vec<u8>,
}

impl Kept {
    fn of(saved: &SavedWorkbook) -> Self {
        Self { name: saved.name.clone(), bytes: Disk.read(&saved.name).unwrap_or_default() }
    }

    fn again(&self) -> Destination {
        if Disk.holds(&self.name, &self.bytes) { Destination::Again(self.name.clone()) } else { Destination::Beside }
    }
}

pub struct PlaySaver<'a> {
    args: &'a ResolveArgs,
    /// The file that was asked for by name, once it has been written.
    named: Option<Kept>,
    /// The last that was given a free name, with the usual name of that turn.
    loose: Option<(Kept, FileName)>,
    /// Of the input as it was before the game.
    backup: Option<FileName>,
}

impl<'a> PlaySaver<'a> {
    /// Writes every file under a temporary name and drops it, so that a refusal comes before the first prompt.
    pub fn rehearse(args: &'a ResolveArgs, battle: &mut OpenBattle) -> Result<Self, Error> {
        let mut files = Disk.files();
        let (name, overwrite) = battle.target(&Disk, &args.saving.destination())?;
        files.add(&name, &battle.workbook()?, overwrite)?;
        battle.add_outputs(&args.outputs(None), &Disk, &Alone, &mut *files)?;
        Ok(Self { args, named: None, loose: None, backup: None })
    }

    /// Where the game went, and why if that is not where it was asked to. It fails only if no folder at all takes it.
    pub fn keep(&mut self, battle: &mut OpenBattle) -> Result<(SavedWorkbook, Option<Error>), Error> {
        let asked = self.args.saving.destination();
        let destination = self.named.as_ref().map_or_else(|| battle.safe_destination(&Disk, &asked), Kept::again);
        let refusal = match destination {
            Destination::Beside if asked == destination => None,
            Destination::Beside => {
                let changed = self.named.as_ref().map_or(&self.args.file, |named| &named.name);
                Some(format!("{changed} has changed since it was read, so it was not replaced."))
            }
            _ => match battle.save(&Disk, &destination) {
                Ok(saved) => {
                    self.named = Some(Kept::of(&saved));
                    return Ok((self.supersede(saved, None), None));
                }
                Err(refusal) => Some(refusal.to_string()),
            },
        };
        let (saved, refusal) = match self.beside(battle) {
            Ok(saved) => (saved, refusal),
            Err(why) => (self.elsewhere(battle).ok_or_else(|| why.clone())?, refusal.or(Some(why.to_string()))),
        };
        let refusal =
            refusal.map(|why| Error::new(format!("{why} Nothing is lost: the game is saved as {}", saved.name)));
        let loose = (Kept::of(&saved), battle.usual_name());
        Ok((self.supersede(saved, Some(loose)), refusal))
    }

    /// As [`Keeper::keep`], with any CSV files.
    pub fn finish(mut self, battle: &mut OpenBattle) -> Result<(SavedWorkbook, Option<Error>), Error> {
        let (saved, refusal) = self.keep(battle)?;
        let mut files = Disk.files();
        let csv =
            battle.add_outputs(&self.args.outputs(None), &Disk, &Alone, &mut *files).and_then(|()| files.commit());
        Ok((saved, refusal.or(csv.err())))
    }

    fn beside(&self, battle: &mut OpenBattle) -> Result<SavedWorkbook, Error> {
        let same_turn = self.loose.as_ref().filter(|(_, usual)| *usual == battle.usual_name());
        let again = same_turn.and_then(|(kept, _)| battle.save(&Disk, &kept.again()).ok());
        again.map_or_else(|| battle.save(&Disk, &Destination::Beside), Ok)
    }

    /// In the current, the home or the temporary folder.
    fn elsewhere(&self, battle: &mut OpenBattle) -> Option<SavedWorkbook> {
        let bytes = battle.workbook().ok()?;
        let usual = battle.usual_name();
        let folders = [std::env::current_dir().ok(), std::env::home_dir(), Some(std::env::temp_dir())];
        let mut names = folders.into_iter().flatten().map(|folder| FileName::from(folder).join(&usual.last()));
        names.find_map(|name| Destination::Beside.save(&Disk, &self.args.file, &name, &bytes).ok())
    }

    /// Takes away the last turn's file, now that this turn's is safe.
    fn supersede(&mut self, saved: SavedWorkbook, loose: Option<(Kept, FileName)>) -> SavedWorkbook {
        if let Some((old, _)) = std::mem::replace(&mut self.loose, loose).filter(|(old, _)| old.name != saved.name) {
            Disk.withdraw(&old.name, &old.bytes, &saved.name);
        }
        self.backup = self.backup.take().or(saved.backup);
        SavedWorkbook { name: saved.name, backup: self.backup.clone() }
    }
}
