//! Starting and timing whole processes, for the benchmarks.

use std::error::Error;
use std::process::Command;
use std::time::Instant;

pub type Tried<T> = Result<T, Box<dyn Error>>;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_boardless");

pub struct Printed {
    #[allow(dead_code, reason = "the commanders' benchmark reads no output")]
    pub output: String,
    pub errors: String,
}

pub fn run(command: &mut Command) -> Tried<Printed> {
    let ended = command.output().map_err(|why| format!("{command:?} could not be started: {why}"))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let printed = Printed { output: text(&ended.stdout), errors: text(&ended.stderr) };
    if ended.status.success() { Ok(printed) } else { Err(format!("{command:?} failed: {}", printed.errors).into()) }
}

/// Seconds from starting the process to its end, in the best of so many tries.
pub fn quickest(tries: usize, words: &[String]) -> Tried<f64> {
    let mut best = f64::INFINITY;
    for _ in 0..tries {
        let start = Instant::now();
        run(Command::new(PROGRAM).args(words))?;
        best = best.min(start.elapsed().as_secs_f64());
    }
    Ok(best)
}
