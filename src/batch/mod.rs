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
    folder: FileName,
    options: BattleOptions,
    force: bool,
    ledger: Ledger,
    /// Each with its key in the ledger.
    jobs: Vec<(String, BatchInput)>,
    /// How many of the jobs have been done.
    done: usize,
    results: BatchResults,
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
            let fix = "Give .xlsx files, or folders that have some. Those in the output folder are skipped.";
            let why = missing.iter().map(|(_, why)| Problem::general(why.to_string())).chain(skipped);
            let none = missing.is_empty().then(|| Problem::general(format!("No workbooks were found. {fix}")));
            return Err(why.chain(none).collect::<Vec<_>>().into());
        }
        let mut made = store.files();
        made.folder(folder)?;
        let overwrite = Overwrite::forced(force || Ledger::is_in(store, folder));
        TABLES.iter().try_for_each(|name| store.check(&folder.join(name), overwrite))?;

        let mut ledger = Ledger::read(store, folder);
        let seed = options.seed.take().or(ledger.seed).unwrap_or(options.fresh_seed);
        if force || ledger.battles.values().all(|entry| !store.has(&folder.join(&entry.output))) {
            ledger.seed = Some(seed);
        }
        let keys: Vec<_> = files.keys().map(|path| (store.relative(folder, path), path.clone())).collect();
        ledger.name(store, folder, &keys, &TABLES);
        let jobs: Vec<_> = keys.into_iter().map(|(key, _)| key).zip(files.into_values()).collect();
        // Noted before any is fought, so that a run that is cut short leaves outputs that the next can trust.
        for (key, input) in &jobs {
            if let Some(entry) = ledger.battles.get_mut(key).filter(|entry| !store.has(&folder.join(&entry.output))) {
                entry.check = store.read(&input.path).ok().map(|bytes| check(&bytes, &options));
            }
        }
        ledger.write(store, folder)?;
        made.commit()?;
        let results = BatchResults { settled: Vec::new(), failed: missing, notices: skipped };
        Ok(Self {
            store,
            seed,
            illustrator: None,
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
        let round = &self.jobs[self.done..self.jobs.len().min(self.done + most.min(ROUND * workers.count()))];
        let done = workers.map(round, |(key, input)| {
            let bytes = self.store.read(&input.path)?;
            let check = check(&bytes, &self.options);
            let done = self.ledger.battles.get(key).map_or(Ok(None), |entry| self.settle(input, (bytes, check), entry));
            done.map(|done| done.map(|(settled, battle)| (then(&settled, &battle).err(), settled, check)))
        });
        // What is kept of each battle lies scattered among the compressor's freed buffers, which glibc then cannot use
        // again: 200 KB a battle. Copying it together sets them free.
        for ((key, input), done) in round.iter().zip(done.iter().cloned()) {
            let mut fail = |why: Error| self.results.failed.push((input.path.clone(), why.in_file(&input.path)));
            match done {
                Ok(Some((wanting, settled, check))) => {
                    wanting.map(fail);
                    self.ledger.battles.entry(key.clone()).and_modify(|entry| entry.check = Some(check));
                    self.results.settled.push(settled);
                }
                Ok(None) => {
                    self.results.notices.push(Problem::at(Location::named(&input.path), "Skipped: it is a campaign."))
                }
                Err(why) => fail(why),
            }
        }
        self.done += round.len();
        round.len()
    }

    /// `None` for a campaign's workbook.
    fn settle(
        &self,
        input: &BatchInput,
        (bytes, check): (Vec<u8>, u64),
        entry: &LedgerLine,
    ) -> Result<Option<(SettledBattle, WorkbookBattle)>, Error> {
        let store = self.store;
        let path = &input.path;
        let output = self.folder.join(&entry.output);
        let mut survey = WorkbookReading::open(bytes, path, &store.options_for(path, &self.options))?;
        if is_only_campaign(&survey.book) {
            return Ok(None);
        }
        if survey.terms.seed.is_none() && survey.record().is_none() {
            survey.terms.seed = Some(seeds::for_battle(self.seed, &path.stem()));
        }
        let mut battle =
            WorkbookBattle::from_survey(survey, &self.options).map_err(|it| it.refusal(self.options.strict))?;
        let is_there = !self.force && store.has(&output);
        if is_there
            && entry.check == Some(check)
            && let Some(mut done) = store.battle(&output).ok().filter(|it| follows(it, &battle))
        {
            done.warnings = battle.warnings;
            return Ok(Some((SettledBattle::of(&done, path, output, BatchWork::Kept), done)));
        }
        let (bytes, mut work) = if battle.was_finished() {
            (store.read(path)?, BatchWork::Copied)
        } else {
            battle.fight(battle.staff(), None);
            battle.illustrator = self.illustrator;
            (battle.to_bytes()?, BatchWork::Fought)
        };
        if store.holds(&output, &bytes) {
            work = if self.force { work } else { BatchWork::Kept };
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
        Ok(Some((SettledBattle::of(&battle, path, output, work), battle)))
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
            let new = seeds::hash(bytes.iter().copied());
            let old = self.store.read(&path).ok().map(seeds::hash);
            let ours = self.ledger.tables.insert(name.into(), new);
            if old != Some(new) {
                files.add(
                    &path,
                    &bytes,
                    if self.force || old == ours { Overwrite::Replace } else { Overwrite::KeepBackup },
                )?;
            }
        }
        let kept = |backup: FileName| {
            Problem::at(Location::named(backup), "This keeps the changes that were made to the old table.")
        };
        self.results.notices.extend(files.commit()?.into_iter().map(kept));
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
fn follows(done: &WorkbookBattle, input: &WorkbookBattle) -> bool {
    let opening = |battle: &WorkbookBattle| {
        let stage = battle.chronicle().stages().next()?;
        Some(stage.scenario.describe(&stage.opening))
    };
    done.seed() == input.seed() && done.turn() >= input.turn() && opening(done) == opening(input)
}

/// Changes when the input does, or the flags that it is fought with.
fn check(input: &[u8], options: &BattleOptions) -> u64 {
    let set = options.set.iter().map(|(name, value)| format!("{name}={value}"));
    let commanders = options.commanders.iter().map(|(side, kind)| format!("{side}={}", kind.word()));
    let field = [options.sheet.clone(), options.board.clone(), options.grid.map(|grid| grid.to_string())];
    let flags = set.chain(commanders).chain(field.map(Option::unwrap_or_default)).collect::<Vec<_>>().join("\n");
    seeds::hash(input.iter().copied().chain(flags.into_bytes()))
}
