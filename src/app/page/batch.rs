//! Many battles fought at once, and their results.

use super::ProgressListener;
use super::campaign_view::EngagementView;
use super::reading::{guess_in_one_line, in_one_line};
use crate::app::{
    Alone, BatchView, BattleOptions, Error, ExtraOutputs, FileName, MemoryStore, OpenBatch, Separator, Store,
};
use crate::xlsx::Book;

/// The battles that are fought between two words of progress.
const BATTLES_PER_STEP: u64 = 4;

view! {
    pub struct BatchScreenView {
        pub heading: String,
        pub folder: String,
        pub battles: Vec<EngagementView>,
        pub faults: Vec<String>,
    }
}

/// Fights every battle among the files, and saves the results in `folder`.
pub fn fight(
    files: &MemoryStore,
    folder: &FileName,
    fresh_seed: u32,
    separator: Separator,
    progress: ProgressListener,
) -> Result<BatchScreenView, Error> {
    let mut inputs = files.list(&".".into()).map_err(Error::new)?;
    inputs.retain(|name| name != folder);
    let options = BattleOptions { fresh_seed: fresh_seed.into(), ..BattleOptions::default() };
    let mut batch =
        OpenBatch::plan(files, &inputs, folder, options, ExtraOutputs { separator, ..ExtraOutputs::default() })?;
    batch.count_outputs_as_they_stand();

    let size = batch.size();
    let heading = batch.heading();
    let mut done = 0;
    while let more @ 1.. = batch.step(BATTLES_PER_STEP, &Alone) {
        done += more;
        progress("Fighting the battles", Some([done, size]));
    }
    Ok(view(heading, &batch.close()?))
}

fn view(heading: String, batch: &BatchView) -> BatchScreenView {
    let mut battles = Vec::new();
    for battle in &batch.battles {
        let mut account = vec![battle.told.clone()];
        for problem in &battle.problems {
            let line = if problem.is_guess {
                format!("We guessed. {}", guess_in_one_line(problem))
            } else {
                in_one_line(problem)
            };
            account.push(line);
        }
        battles.push(EngagementView { name: battle.battle.clone(), account, file: Some(battle.output.clone()) });
    }

    let mut faults = Vec::new();
    for failure in &batch.failed {
        for problem in &failure.problems {
            faults.push(format!("{}: {}", failure.input, in_one_line(problem)));
        }
    }
    faults.extend_from_slice(&batch.warnings);
    BatchScreenView { heading, folder: batch.output.clone(), battles, faults }
}

/// Whether it is the summary of an earlier batch, which came back with its battles.
pub fn is_summary(name: &str, bytes: &[u8]) -> bool {
    FileName::from(name).last() == "summary.xlsx"
        && Book::from_bytes(bytes.to_vec()).is_ok_and(|book| book.sheet_named("Totals").is_some())
}
