//! The library's public face: open a workbook, fight, save, and read the result.

use std::path::Path;

use super::{Disk, draw_seed, use_installed_fonts};
use crate::app::{BattleOptions, Destination, OpenBattle};
use crate::problem::Error;

/// A battle in a player's workbook.
///
/// ```
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let folder = tempfile::tempdir()?;
/// # let (input, output) = ("tests/boards/grayrock-typed.xlsx", folder.path().join("fought.xlsx"));
/// let mut battle = boardless::Battle::open_with_seed(input, 7)?;
/// let summary = battle.fight();
/// assert!(summary.finished);
/// println!("{}", summary.winner.as_deref().unwrap_or("a draw"));
/// battle.save(output)?;
/// # Ok(())
/// # }
/// ```
pub struct Battle(OpenBattle);

/// How a battle stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The number that its dice come from.
    pub seed: u64,
    /// Finished turns.
    pub turns: u16,
    /// Whether it is over.
    pub finished: bool,
    /// `None` for a draw, or a battle that is not over.
    pub winner: Option<String>,
    /// Why it ended, as a sentence.
    pub reason: Option<String>,
}

impl Battle {
    /// Reads a workbook, and takes up any battle that it records.
    ///
    /// # Errors
    /// If the file cannot be read or has mistakes. The error lists them all, each with its cell or shape.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read(path.as_ref(), None)
    }

    /// As [`Battle::open`], with dice from this seed. The same workbook and seed give the same battle.
    ///
    /// # Errors
    /// As for [`Battle::open`].
    pub fn open_with_seed(path: impl AsRef<Path>, seed: u64) -> Result<Self, Error> {
        Self::read(path.as_ref(), Some(seed))
    }

    fn read(path: &Path, seed: Option<u64>) -> Result<Self, Error> {
        use_installed_fonts();
        let name = path.into();
        let options = BattleOptions { seed, fresh_seed: draw_seed(), ..BattleOptions::default() };
        OpenBattle::load(&Disk, &name, &options).map(Self)
    }

    /// Fights to the end, or until a side that the player commands needs orders.
    pub fn fight(&mut self) -> Summary {
        self.fight_turns(u16::MAX)
    }

    /// As [`Battle::fight`], for this many more turns at most.
    pub fn fight_turns(&mut self, turns: u16) -> Summary {
        self.0.fight(Some(turns));
        self.summary()
    }

    /// How the battle stands now.
    pub fn summary(&self) -> Summary {
        let battle = &self.0.battle;
        let winner = battle.winner().map(str::to_owned);
        let reason = battle.chronicle().reason();
        Summary { seed: battle.seed(), turns: battle.turn(), finished: battle.is_finished(), winner, reason }
    }

    /// The doubts that reading and saving have raised, each with its cell or shape.
    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings().iter().map(ToString::to_string).collect()
    }

    /// Writes the player's workbook, brought up to date, as a new file.
    ///
    /// # Errors
    /// If the file exists or cannot be written. Nothing is then left half written.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.0.save(&Disk, &Destination::File { name: path.as_ref().into(), force: false }).map(drop)
    }
}

impl std::fmt::Debug for Battle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Battle").field("title", &self.0.battle.title).field("summary", &self.summary()).finish()
    }
}
