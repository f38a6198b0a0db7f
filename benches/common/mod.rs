//! Starting and timing whole processes, for the benchmarks.

use std::error::Error;
use std::process::Command;
use std::time::Instant;

pub type Tried<T> = Result<T, Box<dyn Error>>;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_boardless");

/// What the command printed: its output, then its errors.
pub fn run(command: &mut Command) -> Tried<[String; 2]> {
    let output = command.output().map_err(|why| format!("{command:?} could not be started: {why}"))?;
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if output.status.success() { Ok([out, errors]) } else { Err(format!("{command:?} failed: {errors}").into()) }
}

/// Seconds from starting the process to its end.
pub fn quickest(tries: usize, words: &[String]) -> Tried<f64> {
    (0..tries).try_fold(f64::INFINITY, |best, _| {
        let start = Instant::now();
        run(Command::new(PROGRAM).args(words))?;
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}
