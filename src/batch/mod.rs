//! A folder of battles, fought side by side, with one set of books.

mod inputs;
mod ledger;
mod summary;
mod tables;

use crate::campaign::is_only_campaign;
use crate::engine::battle::{Ending, PerSide, SideId};
use crate::file_name::FileName;
use crate::problem::{Error, Fix, Location, Problem};
use crate::seeds;
use crate::store::{Overwrite, Store};
use crate::words::{Worded, worded};
use crate::workbook::export::{self, DataTable, Separator, UnitCount};
use crate::workbook::{BattleOptions, Illustrator, WorkbookBattle, WorkbookReading};
use crate::workers::Workers;
pub use inputs::is_other_spreadsheet;
use inputs::{BatchInput, BatchInputs};
use ledger::{Ledger, LedgerLine};

pub const TABLES: [&str; 3] = ["results.csv", "casualties.csv", "summary.xlsx"];
/// At most so many battles for each worker are fought between one tidying of memory and the next.
const ROUND: usize = 32;

worded! {
    /// What a run had to do for a battle.
    pub enum BatchWork {
        Fought = "fought",
        /// Its input was a finished battle.
        Copied = "already over",
        /// An earlier run wrote its output.
        Kept = "done before",
    }
}

/// One battle, as its output has it.
#[derive(Clone, Debug)]
pub struct SettledBattle {
    pub input: FileName,
    pub output: FileName,
    /// Its title, or its output's name where several have that title.
    pub name: String,
    pub work: BatchWork,
    pub seed: u64,
    pub turns: u16,
    pub sides: PerSide<String>,
    pub strength: PerSide<UnitCount>,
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
    pub settled: Vec<SettledBattle>,
    pub failed: Vec<(FileName, Error)>,
    pub notices: Vec<Problem>,
}

pub struct Batch<'s> {
    store: &'s dyn Store,
    pub seed: u64,
    /// For a battle that stops for orders.
    pub illustrator: Option<Illustrator>,
    /// The player may have gone on with the outputs, so each is counted as it is now.
    pub outputs_stand: bool,
    folder: FileName,
    options: BattleOptions,
    force: bool,
    ledger: Ledger,
    jobs: Vec<BatchJob>,
    /// How many of the jobs have been done.
    done: usize,
    results: BatchResults,
}

struct BatchJob {
    /// The input's key in the ledger.
    key: String,
    input: BatchInput,
}

/// What a worker hands back of one battle.
#[derive(Clone)]
struct FinishedJob {
    settled: SettledBattle,
    /// The [`checksum`] of its input.
    check: u64,
    /// What the caller found wanting in it.
    fault: Option<Error>,
}

impl<'s> Batch<'s> {
    /// Finds the battles and makes the output folder. The seed of `options` is the whole batch's.
    pub fn plan(
        store: &'s dyn Store,
        asked: &[FileName],
        folder: &FileName,
        mut options: BattleOptions,
        force: bool,
    ) -> Result<Self, Error> {
        let BatchInputs { files, missing, skipped, .. } = BatchInputs::find(store, asked, folder);
        if files.is_empty() {
            let mut problems: Vec<Problem> = missing.iter().map(|(_, why)| Problem::general(why.to_string())).collect();
            problems.extend(skipped);
            if missing.is_empty() {
                let fix = "Give .xlsx files, or folders that have some. Those in the output folder are skipped.";
                problems.push(Problem::general(format!("No workbooks were found. {fix}")));
            }
            return Err(problems.into());
        }
        if store.is_folder(folder) {
            let overwrite = Overwrite::forced(force || Ledger::is_in(store, folder));
            for name in TABLES {
                store.check(&folder.join(name), overwrite)?;
            }
        }

        let mut ledger = Ledger::read(store, folder);
        let seed = options.seed.take().or(ledger.seed).unwrap_or(options.fresh_seed);
        if force || ledger.battles.values().all(|entry| !store.has(&folder.join(&entry.output))) {
            ledger.seed = Some(seed);
        }
        let keys: Vec<_> = files.keys().map(|path| (store.relative(folder, path), path.clone())).collect();
        ledger.name_outputs(store, folder, &keys, &TABLES);
        let jobs: Vec<_> =
            keys.into_iter().zip(files.into_values()).map(|((key, _), input)| BatchJob { key, input }).collect();
        // Noted before any is fought, so that a run that is cut short leaves outputs that the next can trust.
        for job in &jobs {
            if let Some(entry) = ledger.battles.get_mut(&job.key)
                && !store.has(&folder.join(&entry.output))
            {
                entry.check = store.read(&job.input.path).ok().map(|bytes| checksum(&bytes, &options));
            }
        }
        let mut made = store.files();
        made.folder(folder)?;
        made.commit()?;
        ledger.write(store, folder)?;
        let results = BatchResults { settled: Vec::new(), failed: missing, notices: skipped };
        Ok(Self {
            store,
            seed,
            illustrator: None,
            outputs_stand: false,
            folder: folder.clone(),
            options,
            force,
            ledger,
            jobs,
            done: 0,
            results,
        })
    }

    pub fn size(&self) -> u64 {
        self.jobs.len() as u64
    }

    /// Settles up to so many more battles, and gives how many. `then` is shown each one, and may find it wanting.
    pub fn step(
        &mut self,
        most: usize,
        workers: &dyn Workers,
        then: impl Fn(&SettledBattle, &WorkbookBattle) -> Result<(), Error> + Sync,
    ) -> usize {
        let end = self.jobs.len().min(self.done + most.min(ROUND * workers.count()));
        let round = &self.jobs[self.done..end];
        let outcomes = workers.map(round, |job| -> Result<Option<FinishedJob>, Error> {
            let bytes = self.store.read(&job.input.path)?;
            let check = checksum(&bytes, &self.options);
            let Some(entry) = self.ledger.battles.get(&job.key) else { return Ok(None) };
            let Some(battle) = self.open(&job.input.path, bytes)? else { return Ok(None) };
            let (settled, battle) = self.settle(&job.input.path, battle, check, entry)?;
            let fault = then(&settled, &battle).err();
            Ok(Some(FinishedJob { settled, check, fault }))
        });

        // What is kept of each battle lies scattered among the compressor's freed buffers, which glibc then cannot use
        // again: 200 KB a battle. Copying it together sets them free.
        for (job, outcome) in round.iter().zip(outcomes.iter().cloned()) {
            let path = &job.input.path;
            match outcome {
                Ok(Some(FinishedJob { settled, check, fault })) => {
                    if let Some(why) = fault {
                        self.results.failed.push((path.clone(), why.in_file(path)));
                    }
                    if let Some(entry) = self.ledger.battles.get_mut(&job.key) {
                        entry.check = Some(check);
                    }
                    self.results.settled.push(settled);
                }
                Ok(None) => self.results.notices.push(Problem::at(Location::named(path), "Skipped: it is a campaign.")),
                Err(why) => self.results.failed.push((path.clone(), why.in_file(path))),
            }
        }
        self.done = end;
        round.len()
    }

    /// `None` for a campaign's workbook. A battle that has no seed of its own gets one from the batch's.
    fn open(&self, path: &FileName, bytes: Vec<u8>) -> Result<Option<WorkbookBattle>, Error> {
        let mut reading = WorkbookReading::open(bytes, path, &self.store.options_for(path, &self.options))?;
        if is_only_campaign(&reading.book) {
            return Ok(None);
        }
        if reading.terms.seed.is_none() && reading.record().is_none() {
            reading.terms.seed = Some(seeds::for_battle(self.seed, &path.stem()));
        }
        match WorkbookBattle::from_reading(reading, &self.options) {
            Ok(battle) => Ok(Some(battle)),
            Err(reading) => Err(reading.refusal(self.options.strict)),
        }
    }

    /// Fights the battle and writes its output, unless an earlier run has. Gives the battle as its output has it.
    fn settle(
        &self,
        path: &FileName,
        mut battle: WorkbookBattle,
        check: u64,
        entry: &LedgerLine,
    ) -> Result<(SettledBattle, WorkbookBattle), Error> {
        let store = self.store;
        let output = self.folder.join(&entry.output);
        let is_there = !self.force && store.has(&output);
        let earlier = if is_there && self.outputs_stand {
            Some(store.battle(&output)?)
        } else if is_there && entry.check == Some(check) {
            store.battle(&output).ok().filter(|done| follows(done, &battle))
        } else {
            None
        };
        if let Some(mut done) = earlier {
            done.warnings = battle.warnings;
            return Ok((SettledBattle::of(&done, path, output, BatchWork::Kept), done));
        }

        let (bytes, mut work) = if battle.was_finished() {
            (store.read(path)?, BatchWork::Copied)
        } else {
            battle.fight(battle.staff(), None);
            battle.illustrator = self.illustrator;
            (battle.to_bytes()?, BatchWork::Fought)
        };

        if store.holds(&output, &bytes) {
            if !self.force {
                work = BatchWork::Kept;
            }
        } else if is_there {
            let why = "The workbook, the seed or the flags have changed since it was written, or it is another file.";
            let why = format!("{output} is in the way, and is not counted. {why} Delete it, or choose another folder.");
            return Err(Problem::general(why).or(Fix::Replace).into());
        } else {
            let mut files = store.files();
            files.add(&output, &bytes, Overwrite::forced(self.force))?;
            files.made_from(path);
            files.commit()?;
        }
        Ok((SettledBattle::of(&battle, path, output, work), battle))
    }

    /// Writes the three tables. One that the player has changed since the last run is kept as a backup.
    pub fn close(mut self, separator: Separator) -> Result<BatchResults, Error> {
        tables::tell_apart(&mut self.results.settled);
        let settled = &self.results.settled;
        let summary = summary::workbook(&self.results, self.seed);
        let summary = summary.map_err(|why| Error::new(format!("The summary could not be made: {why}")))?;
        let made = [tables::results(settled).to_csv(separator), tables::casualties(settled).to_csv(separator), summary];
        let mut files = self.store.files();
        for (name, bytes) in TABLES.into_iter().zip(made) {
            let path = self.folder.join(name);
            let new_hash = seeds::hash(bytes.iter().copied());
            let hash_on_disk = self.store.read(&path).ok().map(seeds::hash);
            let hash_as_written = self.ledger.tables.insert(name.into(), new_hash);
            if hash_on_disk != Some(new_hash) {
                let is_untouched = hash_on_disk == hash_as_written;
                let overwrite = if self.force || is_untouched { Overwrite::Replace } else { Overwrite::KeepBackup };
                files.add(&path, &bytes, overwrite)?;
            }
        }
        for backup in files.commit()? {
            let notice = "This keeps the changes that were made to the old table.";
            self.results.notices.push(Problem::at(Location::named(backup), notice));
        }
        self.ledger.write(self.store, &self.folder)?;
        Ok(self.results)
    }
}

impl SettledBattle {
    fn of(battle: &WorkbookBattle, input: &FileName, output: FileName, work: BatchWork) -> Self {
        let setup = battle.setup();
        let chronicle = battle.chronicle();
        let mut warnings = battle.warnings.clone();
        if !battle.is_finished() {
            let stopped = Problem::general("The battle has stopped for a player's orders.");
            warnings.push(stopped.or(Fix::Orders(output.clone())));
        }
        Self {
            input: input.clone(),
            output,
            name: battle.title.clone(),
            work,
            seed: battle.seed(),
            turns: battle.turn(),
            sides: PerSide::from_fn(|side| setup.sides[side].name.clone()),
            strength: export::losses_by_type(&crate::workbook::stakes::without_ambushes(&setup)).1,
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
fn follows(done: &WorkbookBattle, input: &WorkbookBattle) -> bool {
    let opening = |battle: &WorkbookBattle| {
        let first_run = battle.chronicle().runs().next()?;
        Some(first_run.scenario.describe(&first_run.opening))
    };
    done.seed() == input.seed() && done.turn() >= input.turn() && opening(done) == opening(input)
}

/// Changes when the input does, or the flags that it is fought with.
fn checksum(input: &[u8], options: &BattleOptions) -> u64 {
    let mut flags: Vec<String> = options.set.iter().map(|(name, value)| format!("{name}={value}")).collect();
    flags.extend(options.commanders.iter().map(|(side, kind)| format!("{side}={}", kind.word())));
    flags.push(options.sheet.clone().unwrap_or_default());
    flags.push(options.board.clone().unwrap_or_default());
    flags.push(options.grid.map(|grid| grid.to_string()).unwrap_or_default());
    seeds::hash(input.iter().copied().chain(flags.join("\n").into_bytes()))
}
