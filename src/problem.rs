//! What is wrong with a player's input, gathered so that all of it can be told at once.

use std::fmt;
use std::path::{Path, PathBuf};

/// One mistake or doubt: where it is, what is wrong and how to mend it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// A cell (`Board!F8`), a shape, a sheet or a flag.
    pub place: Option<String>,
    /// Whole sentences: the cause, then the fix.
    pub message: String,
}

impl Problem {
    pub fn at(place: impl fmt::Display, message: impl Into<String>) -> Self {
        Self { place: Some(place.to_string()), message: message.into() }
    }

    pub fn general(message: impl Into<String>) -> Self {
        Self { place: None, message: message.into() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some(place) => write!(f, "{place}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

/// The errors and warnings found so far.
#[derive(Clone, Debug, Default)]
pub struct Problems {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl Problems {
    pub fn error(&mut self, place: impl fmt::Display, message: impl Into<String>) {
        self.errors.push(Problem::at(place, message));
    }

    pub fn warn(&mut self, place: impl fmt::Display, message: impl Into<String>) {
        self.warnings.push(Problem::at(place, message));
    }
}

/// Why a job could not be done: every problem that was found, and the file they are in.
#[derive(Clone, Debug)]
pub struct Error {
    pub(crate) file: Option<PathBuf>,
    pub(crate) problems: Vec<Problem>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Problem::general(message).into()
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        vec![problem].into()
    }
}

impl From<Vec<Problem>> for Error {
    fn from(problems: Vec<Problem>) -> Self {
        Self { file: None, problems }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.problems.as_slice()) {
            (None, [only]) => write!(f, "{only}"),
            (Some(file), [only]) => write!(f, "{}: {only}", file.display()),
            (file, several) => {
                match file {
                    Some(file) => write!(f, "{} has {} problems:", file.display(), several.len())?,
                    None => write!(f, "There are {} problems:", several.len())?,
                }
                several.iter().try_for_each(|problem| write!(f, "\n  - {problem}"))
            }
        }
    }
}

impl std::error::Error for Error {}
