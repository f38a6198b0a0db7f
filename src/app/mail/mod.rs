//! An umpire's work: making the players' briefs, and taking in their replies.

mod battle;
#[cfg(test)]
pub mod tests;
mod war;

use super::{Error, FileName, Overwrite, Problem, Store, printable};
use crate::batch::is_other_spreadsheet;
use crate::problem::{Fix, Location};
use crate::store::FileKind;
use crate::workbook::mail::{Correspondence, ReplyFile};
use crate::xlsx::Book;

view! {
    /// How the umpire stands with his players.
    pub struct MailView {
        /// The turn or the season that their briefs are of.
        pub when: String,
        pub players: Vec<MailedPlayer>,
        /// Why no orders are wanted, if none are.
        pub closed: Option<String>,
        pub is_over: bool,
    }

    pub struct MailedPlayer {
        pub name: String,
        pub has_answered: bool,
        /// The game cannot go on until he has given orders, or is done without.
        pub is_awaited: bool,
    }
}

/// A brief for each player.
pub struct Briefs {
    /// Each player, the name of his file, and its bytes.
    pub files: Vec<(String, String, Vec<u8>)>,
    correspondence: Correspondence,
}

/// The replies that are to be taken in.
#[derive(Default)]
pub struct Replies {
    files: Vec<ReplyFile>,
}

/// Whether the bytes are a player's brief.
pub fn is_brief(bytes: Vec<u8>) -> bool {
    Book::from_bytes(bytes).is_ok_and(|book| crate::workbook::mail::is_brief(&book))
}

impl MailView {
    fn of(correspondence: &Correspondence, is_over: bool, is_awaited: &dyn Fn(usize) -> bool) -> Self {
        let game = &correspondence.game;
        let mut players = Vec::new();
        for (player, addressee) in game.players.iter().enumerate() {
            let has_answered = correspondence.has_answered(player);
            players.push(MailedPlayer { name: addressee.name.clone(), has_answered, is_awaited: is_awaited(player) });
        }
        Self { when: game.when.clone(), players, closed: game.closed.clone(), is_over }
    }
}

impl Replies {
    /// Each of these is a reply, or a folder of them. In a folder, whatever is no spreadsheet is passed over.
    pub fn gather(store: &dyn Store, names: &[FileName]) -> Result<Self, Error> {
        let mut files = Vec::new();
        for name in names {
            if !store.is_folder(name) {
                files.push((name.clone(), store.read(name)));
                continue;
            }
            let unlisted = |why: String| Problem::at(Location::named(name), format!("It cannot be read: {why}."));
            for entry in store.list(name).map_err(unlisted)? {
                let entry = name.within(&entry.last());
                let is_spreadsheet = entry.is_workbook() || is_other_spreadsheet(&entry) || entry.extension() == "csv";
                if is_spreadsheet && store.kind(&entry) == Some(FileKind::File) {
                    files.push((entry.clone(), store.read(&entry)));
                }
            }
        }
        Ok(Self { files })
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }
}

impl Briefs {
    /// `make` gives the bytes of a player's. `sheet` is where the players are appointed.
    fn of(
        correspondence: &Correspondence,
        sheet: &str,
        make: &dyn Fn(usize) -> Result<Vec<u8>, Error>,
    ) -> Result<Self, Error> {
        let mut files: Vec<(String, String, Vec<u8>)> = Vec::new();
        for (player, addressee) in correspondence.game.players.iter().enumerate() {
            let is_free = |name: &String| files.iter().all(|(_, other, _)| other.to_lowercase() != name.to_lowercase());
            let wanted = FileName::from(format!("{}.xlsx", file_stem(&addressee.name)));
            let name = wanted.and_copies().map(|name| name.to_string()).find(is_free).unwrap_or_default();
            files.push((addressee.name.clone(), name, make(player)?));
        }
        if files.is_empty() {
            let fix = format!("On {sheet}, set the Commander of each that is played by email to player.");
            return Err(Error::new(format!("There is no player to brief. {fix}")));
        }
        Ok(Self { files, correspondence: correspondence.clone() })
    }

    /// Writes them all, or none. A brief of this game's that can no longer be answered is replaced without asking.
    pub fn save(&self, store: &dyn Store, folder: &FileName, overwrite: Overwrite) -> Result<(), Error> {
        let mut staged = store.files();
        staged.folder(folder)?;
        for (_, name, bytes) in &self.files {
            let file = folder.within(name);
            let is_spare = |old: Vec<u8>| old == *bytes || self.correspondence.has_outlived(old);
            if overwrite == Overwrite::Never && store.is_file(&file) && !store.read(&file).is_ok_and(is_spare) {
                let why = format!("cannot write {file}: it already exists, and may be a reply. Choose another folder.");
                return Err(Problem::general(why).or(Fix::Replace).into());
            }
            staged.add(&file, bytes, Overwrite::Replace)?;
        }
        staged.commit().map(drop)
    }
}

/// A player's name as any system will have it for a file's.
fn file_stem(player: &str) -> String {
    const LONGEST: usize = 60;
    let plain = printable(player).replace(|c: char| r#"<>:"/\|?*~$."#.contains(c), " ");
    let stem: String = plain.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(LONGEST).collect();
    let letters = stem.trim_end_matches(char::is_numeric).to_uppercase();
    let may_be_a_device = ["", "CON", "PRN", "AUX", "NUL", "COM", "LPT"].contains(&letters.as_str());
    if may_be_a_device { format!("Brief {stem}").trim_end().to_owned() } else { stem.trim_end().to_owned() }
}
