//! The Key sheet. The board knows what its rows mean.

use super::{Column, DropDownWords, Table, name, owned};
use crate::engine::rules::Ruleset;
use crate::problem::Problems;
use crate::words::{Worded, same, worded};
use crate::workbook::board::{Hue, KeyColumn, KeyRow, Meaning};

worded! {
    pub enum KeyHeading {
        Shape = "Shape" | "outline",
        Colour = "Colour" | "color",
        Size = "Size",
        Means = "Means" | "meaning" | "stands for",
    }
}

impl Column for KeyHeading {
    const SHEET: &'static str = "Key";
    const HELP: &'static str = "What your own shapes stand for. An empty cell matches any; the most exact row wins.";
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Means], &[Self::Shape, Self::Colour]];

    fn choices(self, words: DropDownWords) -> Vec<String> {
        match self {
            Self::Shape => Vec::new(),
            Self::Colour => owned(Hue::words()),
            Self::Size => owned(["small", "large"]),
            Self::Means => owned(Meaning::words(words.troops, words.terrains)),
        }
    }

    fn is_colour(self) -> bool {
        self == Self::Colour
    }

    fn is_telltale(text: &str) -> bool {
        ["oval", "circle", "rectangle", "triangle", "diamond", "cloud", "line", "cell"].iter().any(|it| same(it, text))
    }

    fn width(self) -> f64 {
        if matches!(self, Self::Shape | Self::Means) { 22.0 } else { 12.0 }
    }
}

impl KeyHeading {
    fn of(column: KeyColumn) -> Self {
        match column {
            KeyColumn::Shape => Self::Shape,
            KeyColumn::Colour => Self::Colour,
            KeyColumn::Size => Self::Size,
            KeyColumn::Means => Self::Means,
        }
    }
}

pub fn read_key(table: &Table<KeyHeading>, rules: &Ruleset, problems: &mut Problems) -> Vec<KeyRow> {
    use KeyHeading::{Colour, Means, Shape, Size};
    let mut key = Vec::new();
    for row in table.rows() {
        let texts = [Shape, Colour, Size, Means].map(|column| row.read(column, problems, name).unwrap_or_default());
        match KeyRow::read(row.place(Shape), texts.each_ref().map(String::as_str), &rules.troops, &rules.terrains) {
            Ok(read) => key.extend(read),
            Err(faults) => {
                for (column, message) in faults {
                    problems.error(row.place(KeyHeading::of(column)), message);
                }
            }
        }
    }
    key
}
