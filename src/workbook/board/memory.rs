//! What one run inferred about the board, kept so that the next does not infer it differently.

use super::{Medium, Nation};
use crate::engine::battle::{Edge, NationColour, Square};
use crate::words::{Worded, worded};

worded! {
    /// How much of a board is understood. A battle keeps to the edition that it began under, if that matters.
    #[derive(Default)]
    pub(super) enum BoardEdition {
        /// Blind to paint and ink, troops without a colon, strokes between items, rows of dots and green trees.
        #[default]
        First = "1",
        Second = "2",
    }
}

/// Stored on the Record sheet as rows of a key and a value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BoardMemory {
    pub(super) edition: BoardEdition,
    pub(super) sheet: String,
    /// The field's range, as `B4:P21`.
    pub(super) field: String,
    /// The widths of its squares in cells, then their heights.
    pub(super) cuts: [Vec<u32>; 2],
    /// The range that the sheet's own marks gave, which moves with the field when rows are inserted.
    pub(super) landmark: Option<String>,
    /// The range that the player gave, which the Rules sheet may go on giving after the field has moved.
    pub(super) given: Option<String>,
    pub(super) medium: Option<Medium>,
    pub(super) nations: Vec<RememberedNation>,
    pub(super) owners: Vec<Owner>,
    /// The terrain that pictures in cells stood for, in words. LibreOffice loses them.
    pub(super) pictured: Vec<(Square, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct RememberedNation {
    pub name: String,
    pub colour: Option<NationColour>,
    pub ink: Option<NationColour>,
    pub edge: Edge,
    pub has_stars: bool,
}

/// Whose a shape is that does not say so itself, such as a black general.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Owner {
    pub square: Square,
    pub colour: Option<NationColour>,
    /// `None` for scenery, which troops do not adopt by marching up to it.
    pub nation: Option<String>,
}

const NONE: &str = "-";

impl BoardMemory {
    /// The rows to store. A key may come more than once, and their order matters. Every key starts with `board`.
    pub fn to_rows(&self) -> Vec<(String, String)> {
        let colour = |colour: Option<NationColour>| colour.map_or(NONE.to_owned(), |rgb| rgb.to_string());
        let cells = |cuts: &[u32]| cuts.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
        let mut rows = vec![
            ("board sheet", self.sheet.clone()),
            ("board field", self.field.clone()),
            ("board squares", format!("{} by {}", cells(&self.cuts[0]), cells(&self.cuts[1]))),
        ];
        rows.extend((self.edition > BoardEdition::First).then(|| ("board reading", self.edition.to_string())));
        rows.extend(self.landmark.clone().map(|range| ("board marks", range)));
        rows.extend(self.given.clone().map(|range| ("board given", range)));
        rows.extend(self.medium.map(|medium| ("board style", medium.to_string())));
        rows.extend(self.nations.iter().map(|nation| {
            let stars = if nation.has_stars { "stars" } else { NONE };
            ("board nation", format!("{} {} {stars} {}", nation.edge, colour(nation.colour), nation.name))
        }));
        let ink = |nation: &RememberedNation| Some(("board ink", format!("{} {}", nation.ink?, nation.name)));
        rows.extend(self.nations.iter().filter_map(ink));
        rows.extend(self.pictured.iter().map(|(square, ground)| ("board picture", format!("{square} {ground}"))));
        rows.extend(self.owners.iter().map(|owner| match &owner.nation {
            Some(nation) => ("board owner", format!("{} {} {nation}", owner.square, colour(owner.colour))),
            None => ("board scenery", format!("{} {}", owner.square, colour(owner.colour))),
        }));
        rows.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }

    /// Reads stored rows, passing over keys that are not ours. The error is the key of a row that is damaged.
    pub fn from_rows<'a>(rows: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self, String> {
        let mut memory = Self::default();
        for (key, value) in rows {
            memory.take(key.trim(), value).ok_or_else(|| key.to_owned())?;
        }
        Ok(memory)
    }

    fn take(&mut self, key: &str, value: &str) -> Option<()> {
        let colour = |text: &str| if text == NONE { Some(None) } else { NationColour::parse(text).map(Some) };
        let cells =
            |text: &str| text.split_whitespace().map(|n| n.parse().ok().filter(|n| *n > 0)).collect::<Option<_>>();
        match key {
            "board sheet" => self.sheet = value.to_owned(),
            "board reading" => self.edition = BoardEdition::from_word(value).unwrap_or(BoardEdition::Second),
            "board field" => self.field = value.to_owned(),
            "board marks" => self.landmark = Some(value.to_owned()),
            "board given" => self.given = Some(value.to_owned()),
            "board style" => self.medium = Some(Medium::from_word(value)?),
            "board squares" => {
                let (across, down) = value.split_once("by")?;
                self.cuts = [cells(across)?, cells(down)?];
            }
            "board nation" => {
                let [edge, shade, stars, name] = value.splitn(4, ' ').collect::<Vec<_>>()[..] else { return None };
                let name = name.to_owned();
                let edge = Edge::from_word(edge)?;
                let colour = colour(shade)?;
                self.nations.push(RememberedNation { name, colour, ink: None, edge, has_stars: stars != NONE });
            }
            "board ink" => {
                let (ink, name) = value.split_once(' ')?;
                self.nations.iter_mut().find(|nation| nation.name == name)?.ink = Some(NationColour::parse(ink)?);
            }
            "board picture" => {
                let (square, ground) = value.split_once(' ')?;
                self.pictured.push((Square::parse(square)?, ground.to_owned()));
            }
            "board owner" | "board scenery" => {
                let mut words = value.splitn(3, ' ');
                let square = Square::parse(words.next()?)?;
                let colour = colour(words.next()?)?;
                self.owners.push(Owner { square, colour, nation: words.next().map(str::to_owned) });
            }
            _ => {}
        }
        Some(())
    }
}

impl From<&Nation> for RememberedNation {
    fn from(nation: &Nation) -> Self {
        let Nation { colour, ink, edge, .. } = *nation;
        Self { name: nation.name.clone(), colour, ink, edge, has_stars: nation.stars.is_some() }
    }
}
