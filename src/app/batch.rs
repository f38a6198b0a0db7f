//! Many battles, fought a few at a time.

use super::{
    Alone, BattleOptions, Error, ExtraOutputs, FileName, Problem, SideId, Store, Worded, Workers, WriteUp, counted,
    listed, texts,
};
use crate::batch::{Batch, BatchWork, SettledBattle, TABLES};
use crate::campaign::check_settings;
use crate::store::Overwrite;
use crate::workbook::WorkbookBattle;

pub struct OpenBatch<'s> {
    batch: Batch<'s>,
    store: &'s dyn Store,
    folder: FileName,
    outputs: ExtraOutputs,
}

view! {
    pub struct BatchView {
        pub output: String,
        pub seed: u64,
        pub battles: Vec<SettledView>,
        pub failed: Vec<FailedView>,
        pub warnings: Vec<String>,
        /// The warnings as they were found.
        #[serde(skip)]
        pub notices: Vec<Problem>,
    }

    pub struct SettledView {
        pub battle: String,
        pub input: String,
        pub output: String,
        pub work: &'static str,
        pub seed: u64,
        pub turns: u16,
        pub finished: bool,
        pub winner: Option<String>,
        pub ending: Option<&'static str>,
        pub sides: [LossesView; 2],
        pub difference: i64,
        pub warnings: Vec<String>,
        /// Its result in words, and its warnings as they were found.
        #[serde(skip)]
        pub told: String,
        #[serde(skip)]
        pub problems: Vec<Problem>,
    }

    pub struct LossesView {
        pub name: String,
        pub start: u32,
        pub lost: u32,
    }

    pub struct FailedView {
        pub input: String,
        pub error: String,
        #[serde(skip)]
        pub problems: Vec<Problem>,
    }
}

impl<'s> OpenBatch<'s> {
    /// Finds the battles and makes the folder. Each is written up in a folder of its own within that of `outputs`.
    pub fn plan(
        store: &'s dyn Store,
        asked: &[FileName],
        folder: &FileName,
        options: BattleOptions,
        outputs: ExtraOutputs,
    ) -> Result<Self, Error> {
        check_settings(&options.set)?;
        let mut batch = Batch::plan(store, asked, folder, options, outputs.overwrite == Overwrite::Replace)?;
        batch.illustrator = Some(crate::report::orders_map);
        Ok(Self { batch, store, folder: folder.clone(), outputs })
    }

    /// An output that is there already is counted as it is now, though it was changed or begun anew since.
    pub fn count_outputs_as_they_stand(&mut self) {
        self.batch.outputs_stand = true;
    }

    pub fn size(&self) -> u64 {
        self.batch.size()
    }

    pub fn heading(&self) -> String {
        format!("{}, with seed {}", counted(self.size(), "workbook"), self.batch.seed)
    }

    /// Settles about so many more battles, and gives how many. None are left once that is 0.
    pub fn step(&mut self, battles: u64, workers: &dyn Workers) -> u64 {
        let store = self.store;
        let all = self.outputs.write_up();
        let write_up = |settled: &SettledBattle, battle: &WorkbookBattle| {
            let Some(all) = &all else { return Ok(()) };
            let own = WriteUp { folder: all.folder.join(&settled.output.stem()), ..all.clone() };
            if settled.work == BatchWork::Kept && store.has(&own.name()) {
                return Ok(());
            }
            let mut files = store.files();
            own.add_battle(battle, store, &Alone, &mut *files)?;
            files.commit()?;
            Ok(())
        };
        self.batch.step(battles as usize, workers, write_up) as u64
    }

    /// Writes the tables of all the battles.
    pub fn close(self) -> Result<BatchView, Error> {
        let seed = self.batch.seed;
        let results = self.batch.close(self.outputs.separator)?;
        let failed = results.failed.iter().map(|(name, why)| FailedView {
            input: name.to_string(),
            error: why.to_string(),
            problems: why.problems.clone(),
        });
        let battles = results.settled.iter().map(settled).collect();
        let warnings = texts(&results.notices);
        let failed = failed.collect();
        Ok(BatchView { output: self.folder.to_string(), seed, battles, failed, warnings, notices: results.notices })
    }
}

fn settled(battle: &SettledBattle) -> SettledView {
    let sides = SideId::BOTH.map(|side| {
        let name = battle.sides[side].clone();
        let strength = battle.strength[side];
        LossesView { name, start: strength.start, lost: strength.lost }
    });
    let lost = sides.each_ref().map(|side| format!("{} {}", side.name, side.lost)).join(", ");
    SettledView {
        told: format!("{}. Units lost: {lost}.", battle.verdict),
        problems: battle.warnings.clone(),
        battle: battle.name.clone(),
        input: battle.input.to_string(),
        output: battle.output.to_string(),
        work: battle.work.word(),
        seed: battle.seed,
        turns: battle.turns,
        finished: battle.ending.is_some(),
        winner: battle.winner_name().map(str::to_owned),
        ending: battle.ending.map(Worded::word),
        sides,
        difference: battle.difference(),
        warnings: texts(&battle.warnings),
    }
}

impl SettledView {
    pub fn account(&self) -> String {
        let work = if self.work == BatchWork::Fought.word() { String::new() } else { format!(" ({})", self.work) };
        format!("{}: {}{work}", self.battle, self.told)
    }
}

impl BatchView {
    pub fn summary(&self) -> String {
        let mut counts = Vec::new();
        for work in BatchWork::ALL {
            let count = self.battles.iter().filter(|battle| battle.work == work.word()).count();
            if count > 0 || *work == BatchWork::Fought {
                counts.push(format!("{count} {work}"));
            }
        }
        format!("{}. The workbooks, {} are in {}", listed(counts, "and"), listed(TABLES, "and"), self.output)
    }
}
