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
        let (files, missing, skipped) = Default::default();
        let mut inputs = Self { store, files, missing, skipped, output: store.whole(output) };
        for path in asked {
            // Windows leaves patterns to the program.
            let pattern = Some(path.to_string()).filter(|text| text.contains(['*', '?', '[']) && !store.has(path));
            match pattern {
                Some(pattern) => inputs.expand(&pattern),
                None if store.is_folder(path) => inputs.search(path),
                None if store.has(path) => inputs.take(path, true),
                None => inputs.miss(path, "There is no such file or folder. Check its spelling."),
            }
        }
        inputs.drop_earlier_turns();
        inputs
    }

    fn miss(&mut self, path: &FileName, why: impl Into<String>) {
        self.missing.push((path.clone(), Error::new(why).in_file(path)));
    }

    fn expand(&mut self, pattern: &str) {
        // Brackets may be no more than part of a folder's name.
        let found = Some(self.store.matching(pattern)).filter(|found| !found.is_empty());
        let found = found.unwrap_or_else(|| self.store.matching(&pattern.replace('[', "[[]")));
        if found.is_empty() {
            self.miss(&pattern.into(), "No file matches this. Check its spelling.");
        }
        found.iter().for_each(|path| self.look_at(path));
    }

    fn search(&mut self, folder: &FileName) {
        let store = self.store;
        let is_shown = |path: &&FileName| !path.last().starts_with('.') && store.kind(path) != Some(FileKind::Shortcut);
        match store.list(folder) {
            Ok(found) => found.iter().filter(is_shown).for_each(|path| self.look_at(path)),
            Err(why) => self.miss(folder, format!("This folder cannot be read: {why}.")),
        }
    }

    fn look_at(&mut self, path: &FileName) {
        if self.store.is_folder(path) {
            if self.store.whole(path) != self.output && !Ledger::is_in(self.store, path) {
                self.search(path);
            }
        } else if path.is_workbook() {
            self.take(path, false);
        } else if matches!(path.extension().as_str(), "xls" | "xlsb" | "ods") && !path.is_litter() {
            self.skipped.push(Problem::at(Location::named(path), "Skipped. If it is a battle, save it as .xlsx."));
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
        let stage = |path: &FileName| {
            let (name, turn) = path.numbered(TURN).unwrap_or_else(|| (path.stem(), [0, 0]));
            (path.beside(&format!("{name}.{}", path.extension())), turn)
        };
        let mut latest = HashMap::<FileName, ([u32; 2], FileName)>::new();
        for path in self.files.keys() {
            let (battle, turn) = stage(path);
            let best = latest.entry(battle).or_insert_with(|| (turn, path.clone()));
            *best = best.clone().max((turn, path.clone()));
        }
        self.files.retain(|path, input| {
            let (battle, turn) = stage(path);
            let later = latest.get(&battle).filter(|(last, _)| *last > turn && !input.is_named);
            self.skipped.extend(later.map(|(_, later)| {
                let why = format!("Skipped, since {} is the same battle further on.", later.last());
                Problem::at(Location::named(&input.path), why)
            }));
            later.is_none()
        });
    }
}
