//! A folder of battles, fought side by side, with one set of books.

mod inputs;
mod ledger;
mod summary;
mod tables;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{paths, seeds};
use crate::engine::battle::{Ending, PerSide, SideId};
use crate::problem::{Error, Problem};
use crate::words::{Worded, worded};
use crate::workbook::export::{self, DataTable, Files, Separator, Strength};
use crate::workbook::{Battle, Options, Survey, draw_seed};
use crate::xlsx::{self, Overwrite};
use inputs::{Input, Inputs};
use ledger::{Ledger, LedgerLine};

pub const TABLES: [&str; 3] = ["results.csv", "casualties.csv", "summary.xlsx"];
/// So many battles for each thread are fought between one tidying of memory and the next.
const ROUND: usize = 32;

worded! {
    /// What a run had to do for a battle.
    pub enum Work {
        Fought = "fought",
        /// Its input was a finished battle.
        Copied = "already over",
        /// An earlier run wrote its output.
        Kept = "done before",
    }
}

/// One battle, as its output has it.
#[derive(Clone, Debug)]
pub struct Settled {
    pub input: PathBuf,
    pub output: PathBuf,
    /// Its title, or its output's name where several have that title.
    pub name: String,
    pub work: Work,
    pub seed: u64,
    pub turns: u16,
    pub sides: PerSide<String>,
    pub strength: PerSide<Strength>,
    /// `None` if it stopped for a player's orders.
    pub ending: Option<Ending>,
    pub winner: Option<SideId>,
    pub verdict: String,
    pub warnings: Vec<Problem>,
    casualties: DataTable,
}

/// All that a run came to, in the order of the inputs' paths.
#[derive(Debug, Default)]
pub struct BatchResults {
    pub settled: Vec<Settled>,
    pub failed: Vec<(PathBuf, Error)>,
    pub notices: Vec<Problem>,
}

#[derive(Debug)]
pub struct Batch {
    pub seed: u64,
    folder: PathBuf,
    options: Options,
    force: bool,
    ledger: Ledger,
    /// Each with its key in the ledger.
    jobs: Vec<(String, Input)>,
    results: BatchResults,
}

impl Batch {
    /// Finds the battles and makes the output folder. The seed of `options` is the whole batch's.
    pub fn plan(asked: &[PathBuf], folder: &Path, mut options: Options, force: bool) -> Result<Self, Error> {
        let Inputs { files, missing, skipped, .. } = Inputs::find(asked, folder);
        if files.is_empty() {
            let fix = "Give .xlsx files, or folders that have some. Those in the output folder are skipped.";
            let why = missing.iter().map(|(_, why)| Problem::general(why.to_string())).chain(skipped);
            let none = missing.is_empty().then(|| Problem::general(format!("No workbooks were found. {fix}")));
            return Err(why.chain(none).collect::<Vec<_>>().into());
        }
        let mut made = Files::default();
        made.folder(folder)?;
        let overwrite = if force || Ledger::is_in(folder) { Overwrite::Replace } else { Overwrite::Never };
        TABLES.iter().try_for_each(|name| xlsx::check_save(&folder.join(name), overwrite))?;

        let mut ledger = Ledger::read(folder);
        let seed = options.seed.take().or(ledger.seed).unwrap_or_else(draw_seed);
        if force || ledger.battles.values().all(|entry| !folder.join(&entry.output).exists()) {
            ledger.seed = Some(seed);
        }
        let keys: Vec<_> = files.keys().map(|path| (paths::relative(folder, path), path.clone())).collect();
        ledger.name(folder, &keys, &TABLES);
        let jobs: Vec<_> = keys.into_iter().map(|(key, _)| key).zip(files.into_values()).collect();
        // Noted before any is fought, so that a run that is cut short leaves outputs that the next can trust.
        for (key, input) in &jobs {
            if let Some(entry) = ledger.battles.get_mut(key).filter(|entry| !folder.join(&entry.output).exists()) {
                entry.check = check(&input.path, &options);
            }
        }
        ledger.write(folder)?;
        made.commit()?;
        let results = BatchResults { settled: Vec::new(), failed: missing, notices: skipped };
        Ok(Self { seed, folder: folder.to_owned(), options, force, ledger, jobs, results })
    }

    pub fn size(&self) -> u64 {
        self.jobs.len() as u64
    }

    /// Settles every battle, on rayon's threads. `then` is shown each one that is, and may find it wanting.
    pub fn fight(&mut self, then: impl Fn(&Settled, &Battle) -> Result<(), Error> + Sync, tick: impl Fn() + Sync) {
        let settle = |(key, input): &(String, Input)| {
            let done = self.ledger.battles.get(key).map_or(Ok(None), |entry| self.settle(input, entry));
            let done = done.map(|done| done.map(|(settled, battle)| (then(&settled, &battle).err(), settled)));
            tick();
            (done, check(&input.path, &self.options))
        };
        // What is kept of each battle lies scattered among the compressor's freed buffers, which glibc then cannot use
        // again: 200 KB a battle. Copying it together after each round sets them free.
        let mut done = Vec::with_capacity(self.jobs.len());
        for round in self.jobs.chunks(ROUND * rayon::current_num_threads()) {
            done.extend_from_slice(&round.par_iter().map(settle).collect::<Vec<_>>());
        }
        for ((key, input), (done, check)) in self.jobs.iter().zip(done) {
            let mut fail = |why: Error| self.results.failed.push((input.path.clone(), why.in_file(&input.path)));
            match done {
                Ok(Some((wanting, settled))) => {
                    wanting.map(fail);
                    self.ledger.battles.entry(key.clone()).and_modify(|entry| entry.check = check);
                    self.results.settled.push(settled);
                }
                Ok(None) => self.results.notices.push(Problem::at(input.path.display(), "Skipped: it is a campaign.")),
                Err(why) => fail(why),
            }
        }
        tables::tell_apart(&mut self.results.settled);
    }

    /// `None` for a campaign's workbook.
    fn settle(&self, input: &Input, entry: &LedgerLine) -> Result<Option<(Settled, Battle)>, Error> {
        let (path, output) = (&input.path, self.folder.join(&entry.output));
        let mut survey = Survey::open(path, &self.options)?;
        if super::is_only_campaign(&survey.book) {
            return Ok(None);
        }
        if survey.terms.seed.is_none() && survey.record().is_none() {
            survey.terms.seed = Some(seeds::for_battle(self.seed, &paths::stem(path)));
        }
        let mut battle = Battle::from_survey(survey, &self.options)?;
        let is_there = !self.force && output.exists();
        if is_there
            && entry.check.is_some()
            && entry.check == check(path, &self.options)
            && let Some(mut done) = Battle::open(&output, &Options::default()).ok().filter(|it| follows(it, &battle))
        {
            done.warnings = battle.warnings;
            return Ok(Some((Settled::of(&done, path, output, Work::Kept), done)));
        }
        let (bytes, mut work) = if battle.was_finished() {
            let unread = |why| Error::new(format!("It could not be copied: {why}."));
            (std::fs::read(path).map_err(unread)?, Work::Copied)
        } else {
            super::advance::fight(&mut battle);
            (battle.to_bytes()?, Work::Fought)
        };
        if std::fs::read(&output).is_ok_and(|old| old == bytes) {
            work = if self.force { work } else { Work::Kept };
        } else if is_there {
            let why = "The workbook, the seed or the flags have changed since it was written, or it is another file.";
            let fix = "Delete it, choose another folder, or add --force to replace it.";
            return Err(Error::new(format!("{} is in the way, and is not counted. {why} {fix}", output.display())));
        } else {
            xlsx::save(&output, &bytes, if self.force { Overwrite::Replace } else { Overwrite::Never })?;
        }
        Ok(Some((Settled::of(&battle, path, output, work), battle)))
    }

    /// Writes the three tables. One that the player has changed since the last run is kept as a backup.
    pub fn close(mut self, separator: Separator) -> Result<BatchResults, Error> {
        let settled = &self.results.settled;
        let summary = summary::workbook(&self.results, self.seed);
        let summary = summary.map_err(|why| Error::new(format!("The summary could not be made: {why}")))?;
        let made = [tables::results(settled).to_csv(separator), tables::casualties(settled).to_csv(separator), summary];
        let mut files = Files::default();
        for (name, bytes) in TABLES.into_iter().zip(made) {
            let (path, new) = (self.folder.join(name), seeds::hash(bytes.iter().copied()));
            let (old, ours) = (std::fs::read(&path).ok().map(seeds::hash), self.ledger.tables.insert(name.into(), new));
            if old != Some(new) {
                files.add(
                    &path,
                    &bytes,
                    if self.force || old == ours { Overwrite::Replace } else { Overwrite::KeepBackup },
                )?;
            }
        }
        let kept =
            |backup: PathBuf| Problem::at(backup.display(), "This keeps the changes that were made to the old table.");
        self.results.notices.extend(files.commit()?.into_iter().map(kept));
        self.ledger.write(&self.folder)?;
        Ok(self.results)
    }
}

impl Settled {
    fn of(battle: &Battle, input: &Path, output: PathBuf, work: Work) -> Self {
        let (setup, chronicle) = (battle.setup(), battle.chronicle());
        let mut warnings = battle.warnings.clone();
        if !battle.is_finished() {
            let fix = format!("Give them in {}, or use --commander.", output.display());
            warnings.push(Problem::general(format!("The battle has stopped for a player's orders. {fix}")));
        }
        Self {
            input: input.to_owned(),
            output,
            name: battle.title.clone(),
            work,
            seed: battle.seed(),
            turns: battle.turn(),
            sides: PerSide::from_fn(|side| setup.sides[side].name.clone()),
            strength: export::losses_by_type(&setup).1,
            ending: chronicle.outcome().map(|outcome| outcome.ending),
            winner: chronicle.outcome().and_then(|outcome| outcome.winner),
            verdict: export::verdict(chronicle),
            warnings,
            casualties: export::casualties("", chronicle),
        }
    }

    pub fn winner_name(&self) -> Option<&str> {
        self.winner.map(|side| self.sides[side].as_str())
    }

    /// What the first side lost, less what the second did.
    pub fn difference(&self) -> i64 {
        i64::from(self.strength[SideId::First].lost) - i64::from(self.strength[SideId::Second].lost)
    }
}

/// Whether `done` is the battle that `input` begins.
fn follows(done: &Battle, input: &Battle) -> bool {
    let opening = |battle: &Battle| {
        let stage = battle.chronicle().stages().next()?;
        Some(stage.scenario.describe(&stage.opening))
    };
    done.seed() == input.seed() && done.turn() >= input.turn() && opening(done) == opening(input)
}

/// Changes when the input does, or the flags that it is fought with.
fn check(input: &Path, options: &Options) -> Option<u64> {
    use std::io::Read;
    let set = options.set.iter().map(|(name, value)| format!("{name}={value}"));
    let commanders = options.commanders.iter().map(|(side, kind)| format!("{side}={}", kind.word()));
    let field = [options.sheet.clone(), options.board.clone(), options.grid.map(|grid| grid.to_string())];
    let flags = set.chain(commanders).chain(field.map(Option::unwrap_or_default)).collect::<Vec<_>>().join("\n");
    // Anything longer is refused as a workbook.
    let file = std::fs::File::open(Some(input).filter(|path| path.is_file())?).ok()?.take(1 << 27);
    Some(seeds::hash(std::io::BufReader::new(file).bytes().map_while(Result::ok).chain(flags.into_bytes())))
}
