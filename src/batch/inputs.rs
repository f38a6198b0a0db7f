//! The workbooks that some files, folders and patterns stand for.

use std::collections::{BTreeMap, HashMap};

use super::ledger::Ledger;
use crate::file_name::{FileName, TURN};
use crate::problem::{Error, Location, Problem};
use crate::store::{FileKind, Store};

#[derive(Clone, Debug)]
pub struct BatchInput {
    pub path: FileName,
    /// The player gave this very file, and not a folder or pattern that has it.
    pub is_named: bool,
}

pub struct BatchInputs<'s> {
    store: &'s dyn Store,
    /// By their whole paths, so that none is taken twice and the order of the call counts for nothing.
    pub files: BTreeMap<FileName, BatchInput>,
    /// What was asked for and could not be found.
    pub missing: Vec<(FileName, Error)>,
    /// What was passed over that the player might have meant.
    pub skipped: Vec<Problem>,
    output: FileName,
}

impl<'s> BatchInputs<'s> {
    pub fn find(store: &'s dyn Store, asked: &[FileName], output: &FileName) -> Self {
        let output = store.whole(output);
        let mut inputs = Self { store, files: BTreeMap::new(), missing: Vec::new(), skipped: Vec::new(), output };
        for path in asked {
            // Windows leaves patterns to the program.
            let text = path.to_string();
            if text.contains(['*', '?', '[']) && !store.has(path) {
                inputs.expand(&text);
            } else if store.is_folder(path) {
                inputs.search(path);
            } else if store.has(path) && path.extension() == "zip" {
                inputs.miss(path, "No battle could be taken from this zip. Unpack it, and give its workbooks.");
            } else if store.has(path) {
                inputs.take(path, true);
            } else {
                inputs.miss(path, "There is no such file or folder. Check its spelling.");
            }
        }
        inputs.drop_earlier_turns();
        inputs
    }

    fn miss(&mut self, path: &FileName, why: impl Into<String>) {
        self.missing.push((path.clone(), Error::new(why).in_file(path)));
    }

    fn expand(&mut self, pattern: &str) {
        let mut found = self.store.matching(pattern);
        if found.is_empty() {
            // Brackets may be no more than part of a folder's name.
            found = self.store.matching(&pattern.replace('[', "[[]"));
        }
        if found.is_empty() {
            self.miss(&pattern.into(), "No file matches this. Check its spelling.");
        }
        for path in &found {
            self.look_at(path);
        }
    }

    fn search(&mut self, folder: &FileName) {
        let found = match self.store.list(folder) {
            Ok(found) => found,
            Err(why) => return self.miss(folder, format!("This folder cannot be read: {why}.")),
        };
        for path in &found {
            let is_hidden = path.last().starts_with('.');
            if !is_hidden && self.store.kind(path) != Some(FileKind::Shortcut) {
                self.look_at(path);
            }
        }
    }

    fn look_at(&mut self, path: &FileName) {
        if self.store.is_folder(path) {
            if self.store.whole(path) != self.output && !Ledger::is_in(self.store, path) {
                self.search(path);
            }
        } else if path.is_workbook() {
            self.take(path, false);
        } else if is_other_spreadsheet(path) {
            let why = "Skipped, as a file that cannot be read. If it is a battle, save it as .xlsx.";
            self.skipped.push(Problem::at(Location::named(path), why).guessed());
        }
    }

    fn take(&mut self, path: &FileName, is_named: bool) {
        let key = self.store.whole(path);
        if !path.is_litter() && key.folder() != self.output {
            let input = self.files.entry(key).or_insert_with(|| BatchInput { path: path.clone(), is_named });
            input.is_named |= is_named;
        }
    }

    /// `hemlock.xlsx` and `hemlock.turn-07.xlsx` in one folder are one battle, which must not be counted twice.
    fn drop_earlier_turns(&mut self) {
        let mut latest = HashMap::<FileName, ([u32; 2], FileName)>::new();
        for path in self.files.keys() {
            let (battle, turn) = battle_and_turn(path);
            // The paths come in order, so the last of equals is kept.
            if latest.get(&battle).is_none_or(|(latest_turn, _)| turn >= *latest_turn) {
                latest.insert(battle, (turn, path.clone()));
            }
        }
        self.files.retain(|path, input| {
            let (battle, turn) = battle_and_turn(path);
            let Some((latest_turn, later)) = latest.get(&battle) else { return true };
            if input.is_named || turn >= *latest_turn {
                return true;
            }
            let fix = "If it is another battle, give it another name.";
            let why = format!("Skipped, since {} seems to be the same battle further on. {fix}", later.last());
            self.skipped.push(Problem::at(Location::named(&input.path), why).guessed());
            false
        });
    }
}

/// Whether it is a kind of spreadsheet that we cannot read.
pub fn is_other_spreadsheet(path: &FileName) -> bool {
    matches!(path.extension().as_str(), "xls" | "xlsb" | "ods") && !path.is_litter()
}

/// The path without its turn, and the numbers that were in it.
fn battle_and_turn(path: &FileName) -> (FileName, [u32; 2]) {
    let (name, turn) = path.numbered(TURN).unwrap_or_else(|| (path.stem(), [0, 0]));
    (path.beside(&format!("{name}.{}", path.extension())), turn)
}
