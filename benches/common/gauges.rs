//! The outside programs that the speed benchmarks measure with.

use std::process::Command;

use crate::common::{PROGRAM, run};

/// In KB, where there is GNU time to ask.
pub fn peak_memory(words: &[String]) -> Option<u64> {
    let printed = run(Command::new("time").args(["-f", "%M", PROGRAM]).args(words)).ok()?;
    printed.errors.lines().last()?.trim().parse().ok()
}

/// The Python that `PYTHON` names, or the usual one, with numpy held to one thread and left to know its processor.
pub fn python() -> Command {
    let usual = if cfg!(windows) { "python" } else { "python3" };
    let mut python = Command::new(std::env::var_os("PYTHON").unwrap_or_else(|| usual.into()));
    python.env("OPENBLAS_NUM_THREADS", "1").env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
    python
}
