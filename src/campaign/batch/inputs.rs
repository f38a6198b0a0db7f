//! The workbooks that some files, folders and patterns stand for.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::ledger::Ledger;
use crate::campaign::paths::{self, folder_of, numbered, whole};
use crate::problem::{Error, Problem};

#[derive(Clone, Debug)]
pub struct Input {
    pub path: PathBuf,
    /// The player gave this very file, and not a folder or pattern that has it.
    pub is_named: bool,
}

#[derive(Debug, Default)]
pub struct Inputs {
    /// By their whole paths, so that none is taken twice and the order of the call counts for nothing.
    pub files: BTreeMap<PathBuf, Input>,
    /// What was asked for and could not be found.
    pub missing: Vec<(PathBuf, Error)>,
    /// What was passed over that the player might have meant.
    pub skipped: Vec<Problem>,
    output: PathBuf,
}

impl Inputs {
    pub fn find(asked: &[PathBuf], output: &Path) -> Self {
        let mut inputs = Self { output: whole(output), ..Self::default() };
        for path in asked {
            // Windows leaves patterns to the program.
            let pattern = path.to_str().filter(|text| text.contains(['*', '?', '[']) && !path.exists());
            match pattern {
                Some(pattern) => inputs.expand(pattern),
                None if path.is_dir() => inputs.search(path),
                None if path.exists() => inputs.take(path, true),
                None => inputs.miss(path, "There is no such file or folder. Check its spelling."),
            }
        }
        inputs.drop_earlier_turns();
        inputs
    }

    fn miss(&mut self, path: &Path, why: impl Into<String>) {
        self.missing.push((path.to_owned(), Error::new(why).in_file(path)));
    }

    fn expand(&mut self, pattern: &str) {
        let options =
            glob::MatchOptions { case_sensitive: false, require_literal_leading_dot: true, ..Default::default() };
        let matches = |pattern: &str| -> Vec<PathBuf> {
            glob::glob_with(pattern, options).into_iter().flatten().flatten().collect()
        };
        // Brackets may be no more than part of a folder's name.
        let found = Some(matches(pattern)).filter(|found| !found.is_empty());
        let found = found.unwrap_or_else(|| matches(&pattern.replace('[', "[[]")));
        if found.is_empty() {
            self.miss(Path::new(pattern), "No file matches this. Check its spelling.");
        }
        found.iter().for_each(|path| self.look_at(path));
    }

    fn search(&mut self, folder: &Path) {
        match std::fs::read_dir(folder) {
            Ok(entries) => {
                let mut found: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
                found.sort();
                // A link to a folder may lead round in a circle.
                found.retain(|path| !(paths::file_name(path).starts_with('.') || path.is_symlink() && path.is_dir()));
                found.iter().for_each(|path| self.look_at(path));
            }
            Err(why) => self.miss(folder, format!("This folder cannot be read: {why}.")),
        }
    }

    fn look_at(&mut self, path: &Path) {
        if path.is_dir() {
            if whole(path) != self.output && !Ledger::is_in(path) {
                self.search(path);
            }
        } else if paths::is_workbook(path) && !paths::is_backup(path) {
            self.take(path, false);
        } else if matches!(paths::extension(path).as_str(), "xls" | "xlsb" | "ods") && !paths::is_litter(path) {
            self.skipped.push(Problem::at(path.display(), "Skipped. If it is a battle, save it as .xlsx."));
        }
    }

    fn take(&mut self, path: &Path, is_named: bool) {
        let key = whole(path);
        if !paths::is_litter(path) && folder_of(&key) != self.output {
            let input = self.files.entry(key).or_insert_with(|| Input { path: path.to_owned(), is_named });
            input.is_named |= is_named;
        }
    }

    /// `hemlock.xlsx` and `hemlock.turn-07.xlsx` in one folder are one battle, which must not be counted twice.
    fn drop_earlier_turns(&mut self) {
        let stage = |path: &Path| {
            let stem = paths::stem(path);
            let (name, turn) = numbered(&stem, "turn").unwrap_or((&stem, [0, 0]));
            (path.with_file_name(format!("{name}.{}", paths::extension(path))), turn)
        };
        let mut latest = HashMap::<PathBuf, ([u32; 2], PathBuf)>::new();
        for path in self.files.keys() {
            let (battle, turn) = stage(path);
            let best = latest.entry(battle).or_insert_with(|| (turn, path.clone()));
            *best = best.clone().max((turn, path.clone()));
        }
        self.files.retain(|path, input| {
            let (battle, turn) = stage(path);
            let later = latest.get(&battle).filter(|(last, _)| *last > turn && !input.is_named);
            self.skipped.extend(later.map(|(_, later)| {
                let why = format!("Skipped, since {} is the same battle further on.", paths::file_name(later));
                Problem::at(input.path.display(), why)
            }));
            later.is_none()
        });
    }
}
