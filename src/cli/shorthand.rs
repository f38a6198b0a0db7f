//! Calls that name no command: a double click on the program, and files that are dropped on it.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;

/// The command that goes before these words, if they name none. Any other word is left to be called a mistyped command.
pub fn command_meant(
    words: &[OsString],
    is_from_explorer: bool,
    has_command: fn(&str) -> bool,
) -> Option<&'static str> {
    let is_command = |word: &OsString| word == "help" || word.to_str().is_some_and(has_command);
    match words {
        [] => is_from_explorer.then_some("open"),
        [first, ..] if is_flag(first) => {
            let is_only_a_file = !words.iter().any(is_command) && words.iter().any(is_file);
            is_only_a_file.then_some("resolve")
        }
        [first, ..] if is_command(first) || !is_file(first) => None,
        [_, second, ..] if !is_flag(second) && is_file(second) => Some("batch"),
        [first, ..] => Some(if Path::new(first).is_dir() { "batch" } else { "resolve" }),
    }
}

fn is_flag(word: &OsString) -> bool {
    word.as_encoded_bytes().starts_with(b"-")
}

/// Whether the word is a file's name, or looks like one.
fn is_file(word: &OsString) -> bool {
    let path = Path::new(word);
    path.extension().is_some() || path.components().count() > 1 || path.is_file()
}

/// Explorer gives a dropped file's full path, and a console of the program's own. The command prompt, Windows Terminal
/// and Git Bash each set a variable that Explorer does not.
pub fn is_from_explorer(words: &[OsString]) -> bool {
    cfg!(windows)
        && std::io::stdin().is_terminal()
        && words.iter().all(|word| Path::new(word).is_absolute())
        && ["PROMPT", "WT_SESSION", "TERM", "TERM_PROGRAM"].iter().all(|name| std::env::var_os(name).is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_double_click_opens_the_page_one_file_is_fought_and_several_are_a_batch() {
        let meant = |line: &str, is_from_explorer| {
            let words: Vec<_> = line.split_whitespace().map(OsString::from).collect();
            command_meant(&words, is_from_explorer, |word| word == "check")
        };
        assert_eq!(meant("", true), Some("open"));
        assert_eq!(meant("", false), None);
        for line in ["a.xlsx", "a.xlsx -o b.xlsx", "--seed 7 a.xlsx", "a.xlsx check"] {
            assert_eq!(meant(line, false), Some("resolve"), "{line}");
        }
        for line in ["a.xlsx b.xlsx", "a.xlsx b.xlsx --seed 7", "./src"] {
            assert_eq!(meant(line, false), Some("batch"), "{line}");
        }
        for line in ["check a.xlsx", "chek a.xlsx", "--help"] {
            assert_eq!(meant(line, false), None, "{line}");
        }
    }
}
