//! Printing. Results go to standard output, all else to standard error, and neither can panic or carry a
//! player's control characters.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::OnceLock;

use anstyle::{AnsiColor, Style};

use crate::app::Error;

/// Why results were lost, unless it was only that their reader had gone.
static LOST: OnceLock<String> = OnceLock::new();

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
    show(serde_json::to_string_pretty(view).unwrap_or_default());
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

/// The text without anything that could steer a terminal. Line breaks stay.
pub fn clean(text: &str) -> String {
    let mut cleaned = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => cleaned.push('\n'),
            '\t' => cleaned.push(' '),
            // These change the direction of the text that follows.
            '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {}
            _ if character.is_control() => {}
            _ => cleaned.push(character),
        }
    }
    cleaned
}

/// Fails if any result could not be printed, as when standard output is a file on a full disk.
pub fn check_printed() -> Result<(), Error> {
    match LOST.get() {
        Some(why) => Err(Error::new(format!("The results could not be printed: {why}."))),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn control_characters_never_reach_the_terminal() {
        assert_eq!(super::clean("a\u{1b}[2J\u{9b}\r\u{202e}b\tc\nd"), "a[2Jb c\nd");
    }
}
