//! The Key sheet. The board knows what its rows mean.

use super::{Column, DropDownWords, Table, owned};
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

    fn choices(self, lists: DropDownWords) -> Vec<String> {
        match self {
            Self::Shape => Vec::new(),
            Self::Colour => owned(Hue::words()),
            Self::Size => owned(["small", "large"]),
            Self::Means => owned(Meaning::words(lists.troops, lists.terrains)),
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

pub fn read_key(table: &Table<KeyHeading>, rules: &Ruleset, problems: &mut Problems) -> Vec<KeyRow> {
    use KeyHeading::{Colour, Means, Shape, Size};
    let mut key = Vec::new();
    for row in table.rows() {
        let cells =
            [Shape, Colour, Size, Means].map(|it| row.read(it, problems, super::table::name).unwrap_or_default());
        match KeyRow::read(row.place(Shape), cells.each_ref().map(String::as_str), &rules.troops, &rules.terrains) {
            Ok(read) => key.extend(read),
            Err(faults) => {
                for (column, message) in faults {
                    let heading = match column {
                        KeyColumn::Shape => Shape,
                        KeyColumn::Colour => Colour,
                        KeyColumn::Size => Size,
                        KeyColumn::Means => Means,
                    };
                    problems.error(row.place(heading), message);
                }
            }
        }
    }
    key
}
