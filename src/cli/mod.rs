//! The commands. This is the one place that prints.

/// Runs the command line that the program was started with.
pub fn main() -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}
