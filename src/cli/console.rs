//! Printing. Results go to standard output, all else to standard error, and neither can panic or carry a
//! player's control characters.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};

use anstyle::{AnsiColor, Style};

pub use crate::app::printable as clean;
use crate::app::{Error, Problem, is_control};

/// Why results were lost, unless it was only that their reader had gone.
static LOST: OnceLock<String> = OnceLock::new();
/// The guesses that the results rest on, which are printed last.
static GUESSES: Mutex<Vec<Problem>> = Mutex::new(Vec::new());
/// The results are for another program to read, so nothing else may follow them.
static IS_DATA: AtomicBool = AtomicBool::new(false);
/// The most guesses that are printed.
const MOST_GUESSES: usize = 50;

/// Prints a line of results.
pub fn say(text: impl Display) {
    show(clean(&text.to_string()));
}

/// Prints a line of results that has `anstyle` colours, which are dropped where there is no colour. Any player's
/// text in it must have been through [`clean`].
pub fn show(text: impl Display) {
    if let Err(error) = anstream::stdout().write_all(format!("{text}\n").as_bytes())
        && !has_no_reader(&error)
    {
        LOST.get_or_init(|| error.to_string());
    }
}

fn has_no_reader(error: &std::io::Error) -> bool {
    const PIPE_NOT_CONNECTED: i32 = 233;
    let is_windows_pipe_closed = cfg!(windows) && error.raw_os_error() == Some(PIPE_NOT_CONNECTED);
    error.kind() == ErrorKind::BrokenPipe || is_windows_pipe_closed
}

/// Prints the result of `--json`.
pub fn json(view: &impl serde::Serialize) {
    IS_DATA.store(true, Ordering::Relaxed);
    // JSON itself escapes only some of the characters that can steer a terminal.
    let mut json = String::new();
    for character in serde_json::to_string_pretty(view).unwrap_or_default().chars() {
        if character != '\n' && is_control(character) {
            json += &format!("\\u{:04x}", u32::from(character));
        } else {
            json.push(character);
        }
    }
    show(json);
}

/// Prints results that are a CSV file.
pub fn csv(bytes: &[u8]) {
    IS_DATA.store(true, Ordering::Relaxed);
    say(String::from_utf8_lossy(bytes).trim_end());
}

/// Prints the warnings among these now, and keeps the guesses for [`tell_guesses`].
pub fn notify(problems: &[Problem]) {
    warn(problems.iter().filter(|problem| !problem.is_guess));
    if let Ok(mut guesses) = GUESSES.lock() {
        guesses.extend(problems.iter().filter(|problem| problem.is_guess).cloned());
    }
}

/// Prints the guesses last, where they will be seen.
pub fn tell_guesses() {
    let Ok(guesses) = GUESSES.lock() else { return };
    if guesses.is_empty() {
        return;
    }
    let mut lines = Problem::guesses(&guesses[..guesses.len().min(MOST_GUESSES)]);
    if guesses.len() > MOST_GUESSES {
        lines.push(format!("There are {} more.", guesses.len() - MOST_GUESSES));
    }
    let text = format!("\nWe guessed:\n  {}", lines.join("\n  "));
    if IS_DATA.load(Ordering::Relaxed) { aside(text) } else { say(text) }
}

/// Prints a line that is not a result, such as progress.
pub fn aside(text: impl Display) {
    labelled("", Style::new(), text);
}

pub fn warn<T: Display>(warnings: impl IntoIterator<Item = T>) {
    for warning in warnings {
        labelled("warning: ", AnsiColor::Yellow.on_default().bold(), warning);
    }
}

pub fn error(text: impl Display) {
    labelled("error: ", AnsiColor::Red.on_default().bold(), text);
}

fn labelled(label: &str, style: Style, text: impl Display) {
    let line = format!("{style}{label}{style:#}{}\n", clean(&text.to_string()));
    // There is nowhere left to report a failure to write here.
    let _ = anstream::stderr().write_all(line.as_bytes());
}

/// A word as a shell needs it.
pub fn quoted(word: impl Display) -> String {
    let word = word.to_string();
    if word.chars().all(|c| c.is_alphanumeric() || "._-/\\:".contains(c)) { word } else { format!("\"{word}\"") }
}

/// The columns of the terminal that results go to, or else those that `COLUMNS` gives.
pub fn width() -> Option<usize> {
    match terminal_size::terminal_size_of(std::io::stdout()) {
        Some((terminal_size::Width(columns), _)) => Some(usize::from(columns)),
        None => std::env::var("COLUMNS").ok()?.parse().ok(),
    }
}

/// Fails if any result could not be printed, as when standard output is a file on a full disk.
pub fn check_printed() -> Result<(), Error> {
    match LOST.get() {
        Some(why) => Err(Error::new(format!("The results could not be printed: {why}."))),
        None => Ok(()),
    }
}
