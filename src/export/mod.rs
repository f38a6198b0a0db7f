//! The tables that a battle gives, as CSV files and for sheets and write-ups.

/// What parts the columns of a CSV file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Separator {
    #[default]
    Comma,
    Semicolon,
}
