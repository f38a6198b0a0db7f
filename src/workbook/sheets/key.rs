//! The Key sheet. The board knows what its rows mean.

use super::{Column, DropDownWords, Table, name, owned};
use crate::engine::rules::Ruleset;
use crate::problem::Problems;
use crate::words::{Worded, same, worded};
use crate::workbook::board::{Hue, KeyColumn, KeyRow, Meaning};
use crate::xlsx::{Book, EMU_PER_PIXEL, Image, Point};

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
    const IS_COMMONPLACE: bool = true;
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

pub fn read_key(book: &Book, table: &Table<KeyHeading>, rules: &Ruleset, problems: &mut Problems) -> Vec<KeyRow> {
    use KeyHeading::{Colour, Means, Shape, Size};
    let pictures = pictures_by_row(book, table);
    let images: Vec<&Image> = pictures.iter().map(|(_, image)| *image).collect();
    let mut key = Vec::new();
    for row in table.rows() {
        let texts = [Shape, Colour, Size, Means].map(|column| row.read(column, problems, name).unwrap_or_default());
        match KeyRow::read(row.place(Shape), texts.each_ref().map(String::as_str), &rules.troops, &rules.terrains) {
            Ok(None) => {}
            Ok(Some(mut read)) => {
                if let Some((_, image)) = pictures.iter().find(|(number, _)| *number == row.number) {
                    read.show(image, &images);
                }
                key.push(read);
            }
            Err(faults) => {
                for (column, message) in faults {
                    problems.error(row.place(KeyHeading::of(column)), message);
                }
            }
        }
    }
    key
}

/// The images on the Key's sheet, each with the row that it stands in.
fn pictures_by_row<'b>(book: &'b Book, table: &Table<KeyHeading>) -> Vec<(u32, &'b Image)> {
    let mut pictures = Vec::new();
    for shape in book.shapes(table.sheet).unwrap_or_default() {
        if let Some(image) = &shape.image
            && let Ok(look) = book.look(table.sheet)
        {
            // One that is too tall for its row hangs down from it.
            let under_centre = look.geometry.cell_at(shape.centre).row;
            let is_tall = shape.bounds.height() * 2 > look.geometry.row_height(under_centre) * 3;
            let top = Point { y: shape.bounds.top + 2 * EMU_PER_PIXEL, ..shape.centre };
            pictures.push((if is_tall { look.geometry.cell_at(top).row } else { under_centre }, image));
        }
    }
    pictures
}
