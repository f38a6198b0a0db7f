//! The files that the player takes away. Each opens again as what was shown, with nothing left behind in the bookmark.

use super::battle_session::BattleSession;
use super::requests::{BattleBookmark, BattleHome};
use super::{PageSession, ProgressListener, batch, bundle};
use crate::app::{Error, FileName, MemoryStore, Overwrite, Separator, Store};
use crate::xlsx::Book;

/// A file's name and its bytes.
pub type HandedFile = (String, Vec<u8>);

impl BattleSession {
    /// The workbook, with all that has been said of it and that only its next turn would have saved.
    pub fn as_shown(&self) -> Result<Vec<u8>, Error> {
        let BattleBookmark { seed, sheet, restart, released, appointed, .. } = &self.bookmark;
        let needs_record = *restart || sheet.is_some() || !released.is_empty() || !appointed.is_empty();
        if !needs_record && seed.is_none() {
            return Ok(self.bytes.clone());
        }

        // A Record is not begun for a seed alone, or arranging the counters in Excel would count as losses and moves.
        let mut copy = self.with_bytes(self.bytes.clone())?;
        let has_record = copy.reading().record().is_some();
        match (&mut copy.read, seed) {
            (Ok(open), _) if needs_record || has_record => open.workbook(),
            (_, Some(seed)) => copy.reading().book.with_seed(seed),
            (_, None) => Ok(copy.bytes),
        }
    }

    pub fn download(&self) -> Result<HandedFile, Error> {
        let name = match &self.read {
            Ok(open) if open.battle.turn() > 0 => open.usual_name(),
            _ => self.bookmark.file_name(),
        };
        Ok((name.last(), self.as_shown()?))
    }
}

impl PageSession {
    /// The words on the button for [`Self::download_all`].
    pub(super) fn download_label(&self) -> &'static str {
        match &self.bookmark.home {
            Some(BattleHome::Many { .. }) => "Download all",
            Some(BattleHome::Campaign { .. }) if self.files.contents().len() > 1 => "Download the campaign",
            None if self.bookmark.brief.is_some() => "Download my reply",
            _ => "Download workbook",
        }
    }

    /// The whole of the work, whichever part of it is on the screen.
    pub(super) fn download_all(
        &mut self,
        separator: Separator,
        progress: ProgressListener,
    ) -> Result<HandedFile, Error> {
        if let Some(name) = self.bookmark.brief.as_ref().map(FileName::from) {
            return Ok((name.last(), self.files.read(&name)?));
        }
        let Some(home) = self.bookmark.home.clone() else { return self.battle_session()?.download() };
        let shown = MemoryStore::default();
        shown.contents().clone_from(&self.files.contents());
        if let Some(session) = &self.battle {
            shown.save(&session.bookmark.file_name(), &session.as_shown()?, Overwrite::Replace)?;
        }

        match home {
            BattleHome::Many { folder } => {
                batch::fight(&shown, &(&folder).into(), self.bookmark.fresh_seed, separator, progress)?;
                zip_of_folder(&shown, &folder)
            }
            BattleHome::Campaign { file, seed } => {
                let name = FileName::from(file);
                if let Some(seed) = seed {
                    let seeded = Book::from_bytes(shown.read(&name)?)?.with_seed(&seed)?;
                    shown.save(&name, &seeded, Overwrite::Replace)?;
                }
                let is_alone = shown.contents().len() == 1;
                if is_alone {
                    return Ok((name.last(), shown.read(&name)?));
                }
                Ok((format!("{}.zip", name.stem()), bundle::pack(&shown, None)?))
            }
        }
    }
}

pub fn zip_of_folder(files: &MemoryStore, folder: &str) -> Result<HandedFile, Error> {
    Ok((format!("{}.zip", FileName::from(folder).last()), bundle::pack(files, Some(folder))?))
}
