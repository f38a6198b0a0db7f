//! Times reading, fighting and writing workbooks against openpyxl in the same run: `cargo bench --bench workbooks`.
//!
//! Needs Python with openpyxl (`PYTHON` names the program), and GNU time for the memory figures. Boardless is timed as
//! a whole `batch` process on one thread, its three tables included. openpyxl only loads and saves the workbooks that
//! the batch wrote, and starting Python is not counted. The jobs take turns, and each figure is the best of its tries.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/gauges.rs"]
mod gauges;

use std::fs;
use std::path::{Path, PathBuf};

use common::{Tried, quickest, run};
use gauges::{peak_memory, python};

const BASELINES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/workbooks/baselines.py");
const GRAYROCK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/boards/grayrock-typed.xlsx");
const TRIES: usize = 5;
const FEW: usize = 100;
const MANY: usize = 1000;

fn main() -> Tried<()> {
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    if !std::env::args().any(|word| word == "--bench") {
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let grayrock = fs::read(GRAYROCK)?;
    let pile = |name: &str, workbook: &[u8], count| Pile::new(folder.path().join(name), workbook, count);
    let few = pile("few", &grayrock, FEW)?;
    let many = pile("many", &grayrock, MANY)?;
    let usual = pile("usual", &armies(1)?, FEW)?;
    let tenfold = pile("tenfold", &armies(10)?, FEW)?;
    let mut best = [f64::INFINITY; 6];
    for _ in 0..TRIES {
        let seconds = [few.time(1)?, few.openpyxl()?, many.time(1)?, many.time(2)?, usual.time(1)?, tenfold.time(1)?];
        best = std::array::from_fn(|job| best[job].min(seconds[job]));
    }
    let [of_few, openpyxl, of_many, of_many_by_two, of_usual, of_tenfold] = best;
    let each = of_few / FEW as f64;
    let ms = |seconds: f64| format!("{:.2} ms", seconds * 1e3);
    let verdict = |is_met: bool| if is_met { "met" } else { "MISSED" };

    let ratio = openpyxl / each;
    println!("A typed Grayrock battle, read, fought and written: {}.", ms(each));
    println!(
        "openpyxl, loading and saving it: {}. Ratio {ratio:.1}, goal 10: {}.",
        ms(openpyxl),
        verdict(ratio >= 10.0)
    );
    let growth = of_many / of_few;
    println!(
        "{FEW} battles: {of_few:.2} s. {MANY}: {of_many:.2} s. Ratio {growth:.1}, goal under 12: {}.",
        verdict(growth < 12.0)
    );
    println!("A second thread: {:.2} times as fast.", of_many / of_many_by_two);
    println!(
        "Ten times the units: {:.1} times as long ({} a battle).",
        of_tenfold / of_usual,
        ms(of_tenfold / FEW as f64)
    );
    for pile in [&few, &many] {
        let told = |peak: u64| format!("{:.1} MB, goal 200: {}", peak as f64 / 1024.0, verdict(peak < 200 * 1024));
        let memory = peak_memory(&pile.call(1)?).map_or("needs GNU time".to_owned(), told);
        println!("Peak memory for {} battles: {memory}.", pile.count);
    }
    Ok(())
}

/// Copies of one workbook. Their names differ, and so do their dice.
struct Pile {
    folder: PathBuf,
    count: usize,
}

impl Pile {
    fn new(folder: PathBuf, workbook: &[u8], count: usize) -> Tried<Self> {
        fs::create_dir_all(folder.join("in"))?;
        for number in 0..count {
            fs::write(folder.join(format!("in/{number}.xlsx")), workbook)?;
        }
        Ok(Self { folder, count })
    }

    /// The words of a batch that has everything still to do.
    fn call(&self, jobs: u8) -> Tried<Vec<String>> {
        let input = self.folder.join("in").display().to_string();
        let output = emptied(&self.folder.join("out"))?.display().to_string();
        Ok(vec![
            "batch".to_owned(),
            input,
            format!("--output={output}"),
            "--seed=1".to_owned(),
            format!("--jobs={jobs}"),
        ])
    }

    fn time(&self, jobs: u8) -> Tried<f64> {
        quickest(1, &self.call(jobs)?)
    }

    /// Seconds for each of the workbooks that the last batch wrote.
    fn openpyxl(&self) -> Tried<f64> {
        let fought = (0..self.count).map(|number| self.folder.join(format!("out/{number}.xlsx")));
        let resaved = emptied(&self.folder.join("resaved"))?;
        let printed = run(python().arg(BASELINES).arg(resaved).args(fought))?;
        Ok(printed.output.trim().parse()?)
    }
}

fn emptied(folder: &Path) -> Tried<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir(folder)?;
    Ok(folder.to_owned())
}

/// A typed board with two armies of twelve units, or of so many times that.
fn armies(times: u32) -> Tried<Vec<u8>> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Board")?;
    sheet.write_row(0, 1, ["a", "b", "c", "d", "e"])?.write_column(1, 0, [1, 2, 3])?;
    for (row, side) in [(1, "Blue"), (3, "Red")] {
        let wings = ["Light", "Guns", "Cav"].map(|arm| format!("{side}: {} Inf, {times} {arm}", 3 * times));
        sheet.write_row(row, 2, wings)?;
    }
    Ok(workbook.save_to_buffer()?)
}
