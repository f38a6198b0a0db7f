//! Saving a game that a person is spending an evening on: after every turn, each time in place of the last.

use crate::app::{Alone, Destination, Error, FileName, OpenBattle, SavedWorkbook, Store};
use crate::cli::console;
use crate::cli::resolve::ResolveArgs;
use crate::native::Disk;

/// A file that the game has been saved as, and what that then held. One that has changed since is left alone.
struct SavedGame {
    name: FileName,
    bytes: Vec<u8>,
}

impl SavedGame {
    fn of(saved: &SavedWorkbook) -> Self {
        Self { name: saved.name.clone(), bytes: Disk.read(&saved.name).unwrap_or_default() }
    }

    /// Where to save next: over this file, unless it has changed.
    fn again(&self) -> Destination {
        if Disk.holds(&self.name, &self.bytes) { Destination::Again(self.name.clone()) } else { Destination::Beside }
    }
}

/// A save under a free name, and not one that was asked for.
struct LooseSave {
    file: SavedGame,
    /// The usual name for the turn that it holds.
    usual_name: FileName,
}

pub struct SaveOutcome {
    pub saved: SavedWorkbook,
    /// Why the game did not go where it was asked to.
    pub refusal: Option<Error>,
}

pub struct PlaySaver<'a> {
    args: &'a ResolveArgs,
    /// The file that was asked for by name, once it has been written.
    named: Option<SavedGame>,
    /// The last save, if that was given a free name.
    loose: Option<LooseSave>,
    /// Of the input as it was before the game.
    backup: Option<FileName>,
    /// The save after the last turn went wrong, and the player has been told.
    is_in_trouble: bool,
}

impl<'a> PlaySaver<'a> {
    /// Writes every file under a temporary name and drops it, so that a refusal comes before the first prompt.
    pub fn rehearse(args: &'a ResolveArgs, battle: &mut OpenBattle) -> Result<Self, Error> {
        let mut files = Disk.files();
        let (name, overwrite) = battle.target(&Disk, &args.saving.destination())?;
        files.add(&name, &battle.workbook()?, overwrite)?;
        battle.add_outputs(&args.outputs(None), &Disk, &Alone, &mut *files)?;
        Ok(Self { args, named: None, loose: None, backup: None, is_in_trouble: false })
    }

    /// Saves, and warns of trouble when it begins, but not after every turn that it lasts.
    pub fn after_turn(&mut self, battle: &mut OpenBattle) {
        let trouble = match self.save(battle) {
            Ok(outcome) => outcome.refusal,
            Err(error) => Some(error),
        };
        if !self.is_in_trouble {
            console::warn(&trouble);
        }
        self.is_in_trouble = trouble.is_some();
    }

    /// Saves for the last time, with any CSV files.
    pub fn finish(mut self, battle: &mut OpenBattle) -> Result<SaveOutcome, Error> {
        let SaveOutcome { saved, refusal } = self.save(battle)?;
        let mut files = Disk.files();
        let csv =
            battle.add_outputs(&self.args.outputs(None), &Disk, &Alone, &mut *files).and_then(|()| files.commit());
        Ok(SaveOutcome { saved, refusal: refusal.or(csv.err()) })
    }

    /// Fails only if no folder at all takes the game.
    fn save(&mut self, battle: &mut OpenBattle) -> Result<SaveOutcome, Error> {
        let asked = self.args.saving.destination();
        if asked == Destination::Beside {
            return self.save_loose(battle, None);
        }

        let destination = match &self.named {
            Some(named) => named.again(),
            None => battle.safe_destination(&Disk, &asked),
        };
        if destination == Destination::Beside {
            let changed = self.named.as_ref().map_or(&self.args.file, |named| &named.name);
            let why = format!("{changed} has changed since it was read, so it was not replaced.");
            return self.save_loose(battle, Some(why));
        }
        match battle.save(&Disk, &destination) {
            Ok(saved) => {
                self.named = Some(SavedGame::of(&saved));
                Ok(SaveOutcome { saved: self.supersede(saved, None), refusal: None })
            }
            Err(why) => self.save_loose(battle, Some(why.to_string())),
        }
    }

    /// Saves under a free name, beside the input if it can. `refusal` is why any name that was asked for is not used.
    fn save_loose(&mut self, battle: &mut OpenBattle, mut refusal: Option<String>) -> Result<SaveOutcome, Error> {
        let saved = match self.beside(battle) {
            Ok(saved) => saved,
            Err(why) => {
                refusal.get_or_insert_with(|| why.to_string());
                self.elsewhere(battle).ok_or(why)?
            }
        };
        let refusal =
            refusal.map(|why| Error::new(format!("{why} Nothing is lost: the game is saved as {}", saved.name)));
        let loose = LooseSave { file: SavedGame::of(&saved), usual_name: battle.usual_name() };
        Ok(SaveOutcome { saved: self.supersede(saved, Some(loose)), refusal })
    }

    /// Over the last save if that is of the same turn, or else under a new name beside the input.
    fn beside(&self, battle: &mut OpenBattle) -> Result<SavedWorkbook, Error> {
        if let Some(loose) = &self.loose
            && loose.usual_name == battle.usual_name()
            && let Ok(saved) = battle.save(&Disk, &loose.file.again())
        {
            return Ok(saved);
        }
        battle.save(&Disk, &Destination::Beside)
    }

    /// In the current, the home or the temporary folder.
    fn elsewhere(&self, battle: &mut OpenBattle) -> Option<SavedWorkbook> {
        let bytes = battle.workbook().ok()?;
        let usual = battle.usual_name();
        let folders = [std::env::current_dir().ok(), std::env::home_dir(), Some(std::env::temp_dir())];
        for folder in folders.into_iter().flatten() {
            let name = FileName::from(folder).join(&usual.last());
            if let Ok(saved) = Destination::Beside.save(&Disk, &self.args.file, &name, &bytes) {
                return Some(saved);
            }
        }
        None
    }

    /// Takes away the last turn's file, now that this turn's is safe.
    fn supersede(&mut self, saved: SavedWorkbook, loose: Option<LooseSave>) -> SavedWorkbook {
        if let Some(old) = &self.loose
            && old.file.name != saved.name
        {
            Disk.withdraw(&old.file.name, &old.file.bytes, &saved.name);
        }
        self.loose = loose;
        if self.backup.is_none() {
            self.backup = saved.backup;
        }
        SavedWorkbook { name: saved.name, backup: self.backup.clone() }
    }
}
