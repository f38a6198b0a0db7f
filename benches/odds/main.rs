//! Times `boardless odds`, as a whole process, against numpy in the same run: `cargo bench --bench odds`.
//!
//! Needs Python with numpy (`PYTHON` names the program), and GNU time for the memory figures. The jobs take turns,
//! and each figure is the best of its tries, so that a busy spell on the machine does not fall on one of them alone.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/gauges.rs"]
mod gauges;

use common::{Tried, quickest, run};
use gauges::{peak_memory, python};

const BASELINES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/odds/baselines.py");
const GRAYROCK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/boards/grayrock-typed.xlsx");
const MIXED: &str = "20 militia, 10 light, 45 inf, 15 cav, 10 guns, gen";
const TRIES: usize = 5;
const COMBATS: u32 = 1_000_000;
const BATTLES: u32 = 50_000;

fn main() -> Tried<()> {
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    if !std::env::args().any(|word| word == "--bench") {
        return Ok(());
    }
    let mut best = [f64::INFINITY; 9];
    for _ in 0..TRIES {
        let seconds = [
            numpy("exact", 100)?,
            quickest(20, &combat("100 inf", "100 inf"))?,
            quickest(20, &combat(MIXED, MIXED))?,
            quickest(1, &combat("500 inf", "500 inf"))?,
            numpy("sampled", COMBATS)?,
            quickest(1, &combats(COMBATS, 1))?,
            quickest(1, &combats(COMBATS, 2))?,
            quickest(1, &battles(BATTLES, 1))?,
            quickest(1, &battles(BATTLES, 2))?,
        ];
        best = std::array::from_fn(|job| best[job].min(seconds[job]));
    }
    let [numpy_exact, exact, mixed, huge, numpy_sampled, sampled, sampled_by_two, fought, fought_by_two] = best;
    let rate = |runs: u32, seconds: f64| f64::from(runs) / seconds;
    let numpy_rate = rate(COMBATS, numpy_sampled);
    let combat_rate = rate(COMBATS, sampled);
    let battle_rate = rate(BATTLES, fought);
    let time = |seconds: f64| format!("{:.1} ms", seconds * 1e3);
    let speed = |rate: f64| format!("{rate:.0} a second");

    println!("{:<28}{:>18}{:>18}{:>9}{:>7}", "one thread", "boardless", "numpy", "ratio", "goal");
    row("exact 100 v 100", [exact, numpy_exact].map(time), numpy_exact / exact, 25.0);
    row("exact 100 v 100, mixed arms", [mixed, numpy_exact].map(time), numpy_exact / mixed, 25.0);
    row("sampled 12 v 10", [combat_rate, numpy_rate].map(speed), combat_rate / numpy_rate, 2.0);
    row("whole Grayrock battles", [battle_rate, numpy_rate].map(speed), battle_rate / numpy_rate, 0.05);
    println!("{:<28}{:>18}", "exact 500 v 500", time(huge));
    let combat_gain = sampled / sampled_by_two;
    let battle_gain = fought / fought_by_two;
    println!("\nA second thread: combats go {combat_gain:.2} times as fast, battles {battle_gain:.2}.");
    for runs in [2_000, 200_000] {
        let memory = peak_memory(&battles(runs, 1)).map_or("needs GNU time".to_owned(), |peak| format!("{peak} KB"));
        println!("Peak memory for {runs} battles: {memory}.");
    }
    Ok(())
}

fn row(job: &str, [ours, numpy]: [String; 2], ratio: f64, goal: f64) {
    println!("{job:<28}{ours:>18}{numpy:>18}{ratio:>9.3}{goal:>7}  {}", if ratio >= goal { "met" } else { "MISSED" });
}

fn combat(attacker: &str, defender: &str) -> Vec<String> {
    ["odds", "--json", "--attacker", attacker, "--defender", defender, "--rounds", "all"].map(String::from).into()
}

fn combats(runs: u32, jobs: u8) -> Vec<String> {
    [combat("12 inf", "10 inf"), sampling(runs, jobs)].concat()
}

fn battles(runs: u32, jobs: u8) -> Vec<String> {
    [["odds", "--json", GRAYROCK].map(String::from).into(), sampling(runs, jobs)].concat()
}

fn sampling(runs: u32, jobs: u8) -> Vec<String> {
    vec![format!("--runs={runs}"), format!("--jobs={jobs}")]
}

/// Seconds for the job alone: starting Python and importing numpy are not counted.
fn numpy(job: &str, size: u32) -> Tried<f64> {
    let printed = run(python().args([BASELINES, job, &size.to_string()]))?;
    Ok(printed.output.trim().parse()?)
}
