//! The Key sheet: what the player's own shapes stand for.

use crate::problem::Location;
use std::fmt;

use super::Colour;
use super::outline::OutlineFamily;
use super::typed::read_terrain;
use crate::engine::battle::{Ground, NationColour, Terrains, Troops, TypeId};
use crate::words::{Worded, fold, suggestion, worded};

worded! {
    /// A shape is large if it is longer than half the shorter side of a square.
    pub enum ShapeSize {
        Small = "small" | "little",
        Large = "large" | "big",
    }
}

worded! {
    /// The finer kinds of an outline, which the Key may name too.
    pub(super) enum OutlineForm {
        Circle = "circle",
        Thin = "thin rectangle" | "long rectangle" | "long thin rectangle",
        Fat = "fat rectangle" | "short rectangle",
        Dashed = "dashed line" | "dotted line",
        Solid = "solid line",
    }
}

worded! {
    /// The meanings that are neither troops nor terrain.
    enum OtherMeaning {
        Reserve = "reserve" | "reserve point",
        Ignore = "ignore" | "ignored" | "nothing" | "scenery" | "decoration",
    }
}

/// What a shape stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Unit(TypeId),
    Ground(Ground),
    Reserve,
    Ignore,
}

impl Meaning {
    pub(super) fn from_word(text: &str, troops: &Troops, terrains: &Terrains) -> Option<Self> {
        match OtherMeaning::from_word(text) {
            Some(OtherMeaning::Reserve) => Some(Self::Reserve),
            Some(OtherMeaning::Ignore) => Some(Self::Ignore),
            None => troops.find(text).map(Self::Unit).or_else(|| read_terrain(text, terrains).map(Self::Ground)),
        }
    }

    /// Everything that the Means column takes.
    pub fn words<'w>(troops: &'w Troops, terrains: &'w Terrains) -> impl Iterator<Item = &'w str> {
        troops.names().chain(terrains.names()).chain(OtherMeaning::words().map(|word| -> &str { word }))
    }
}

/// A column of the Key sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyColumn {
    Shape,
    Colour,
    Size,
    Means,
}

/// A row of the Key sheet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyRow {
    /// Its first cell, for messages.
    pub(super) place: Location,
    pub(super) outline: Option<OutlineFamily>,
    form: Option<OutlineForm>,
    pub(super) colour: Option<Colour>,
    pub(super) size: Option<ShapeSize>,
    pub(super) means: Meaning,
    /// Its Means ends in a question mark.
    pub(super) is_guess: bool,
}

impl KeyRow {
    /// Reads the cells Shape, Colour, Size and Means, any of which may be empty. `place` names the row in later
    /// messages (`Key!A5`). A row whose Means is still to be filled in gives `Ok(None)`.
    pub fn read(
        place: Location,
        cells: [&str; 4],
        troops: &Troops,
        terrains: &Terrains,
    ) -> Result<Option<Self>, Vec<(KeyColumn, String)>> {
        let [shape, colour, size, means] =
            cells.map(|cell| Some(cell.trim()).filter(|cell| !matches!(fold(cell).as_str(), "" | "any")));
        let Some(means) = means else { return Ok(None) };

        let mut faults = Vec::new();
        let colour = unless_faulty(colour.map(Colour::read), KeyColumn::Colour, &mut faults);
        let size = unless_faulty(size.map(ShapeSize::read), KeyColumn::Size, &mut faults);
        if let Some(shape) = shape
            && let Some((word, _)) = shape.split_once(' ')
            && (Colour::read(word).is_ok() || ShapeSize::from_word(word).is_some())
        {
            faults.push((
                KeyColumn::Shape,
                format!("\"{word}\" is no part of a shape's name. Put it in the Colour or Size column."),
            ));
        }

        let form = shape.and_then(OutlineForm::from_word);
        let outline = if form.is_none() { shape.map(OutlineFamily::read) } else { None };
        let is_cell = outline.as_ref().is_some_and(|outline| outline.is("cell"));
        let is_guess = means.ends_with('?');
        match Meaning::from_word(means, troops, terrains) {
            Some(Meaning::Unit(_) | Meaning::Reserve) if is_cell => {
                faults.push((
                    KeyColumn::Means,
                    format!("The colour of a cell can mean a terrain or ignore, but not \"{means}\"."),
                ));
            }
            Some(means) if faults.is_empty() => {
                return Ok(Some(Self { place, outline, form, colour, size, means, is_guess }));
            }
            Some(_) => {}
            None => {
                let near = suggestion(means, Meaning::words(troops, terrains));
                let all = "a troop type, a terrain, general, reserve, objective or ignore";
                faults.push((KeyColumn::Means, format!("\"{means}\" is not {all}.{near}")));
            }
        }
        Err(faults)
    }

    pub(super) fn covers(&self, look: &ShapeLook) -> bool {
        if look.is_cell() {
            return self.is_for_cells() && self.colour.zip(look.colour).is_none_or(|(colour, rgb)| colour.covers(rgb));
        }
        self.outline.as_ref().is_none_or(|outline| outline.matches(&look.outline))
            && self.form.is_none_or(|form| look.form == Some(form))
            && self.colour.is_none_or(|colour| look.colour.is_some_and(|rgb| colour.covers(rgb)))
            && self.size.is_none_or(|size| size == look.size)
    }

    fn is_for_cells(&self) -> bool {
        self.outline.as_ref().is_some_and(|outline| outline.is("cell"))
    }

    /// Whether it says that the colours of cells are only ornament.
    pub(super) fn ignores_paint(&self) -> bool {
        self.is_for_cells() && self.colour.is_none() && self.means == Meaning::Ignore
    }

    pub(super) fn exactness(&self) -> KeyExactness {
        let filled = [self.outline.is_some() || self.form.is_some(), self.colour.is_some(), self.size.is_some()];
        KeyExactness {
            filled_cells: filled.iter().filter(|filled| **filled).count(),
            has_hex_colour: matches!(self.colour, Some(Colour::Exact(_))),
            has_form: self.form.is_some(),
            is_sure: !self.is_guess,
        }
    }
}

/// More cells filled in is more exact; then a hex value beats a name, `circle` beats `oval`, and any row a guess.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct KeyExactness {
    filled_cells: usize,
    has_hex_colour: bool,
    has_form: bool,
    is_sure: bool,
}

/// What a cell was read as. It is `None` if the cell is empty, or if its fault has been added to `faults`.
fn unless_faulty<T>(
    read: Option<Result<T, String>>,
    column: KeyColumn,
    faults: &mut Vec<(KeyColumn, String)>,
) -> Option<T> {
    match read? {
        Ok(value) => Some(value),
        Err(why) => {
            faults.push((column, why));
            None
        }
    }
}

/// All that the Key can tell shapes apart by.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ShapeLook {
    pub(super) outline: OutlineFamily,
    pub(super) form: Option<OutlineForm>,
    pub(super) colour: Option<NationColour>,
    pub(super) size: ShapeSize,
}

impl ShapeLook {
    /// Cells that are painted in this shade.
    pub(super) fn of_cell(shade: NationColour) -> Self {
        Self { outline: OutlineFamily::named("cell"), form: None, colour: Some(shade), size: ShapeSize::Large }
    }

    pub(super) fn is_cell(&self) -> bool {
        self.outline.is("cell")
    }

    /// The cells Shape, Colour and Size of the Key row for shapes like this.
    pub fn cells(&self) -> [String; 3] {
        let shape = match self.form {
            Some(form) => form.to_string(),
            None => self.outline.to_string(),
        };
        let size = if self.is_cell() { String::new() } else { self.size.to_string() };
        [shape, self.colour.map(|rgb| rgb.to_string()).unwrap_or_default(), size]
    }
}

/// `small green triangle`, `brown cell`.
impl fmt::Display for ShapeLook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [shape, _, size] = self.cells();
        match self.colour {
            Some(rgb) if self.is_cell() => write!(f, "{} {shape}", super::Hue::of(rgb)),
            Some(rgb) => write!(f, "{size} {} {shape}", super::Hue::of(rgb)),
            None => write!(f, "{size} {shape}"),
        }
    }
}
