//! The player's legend: cells off the field that are painted like it, with a terrain typed in or next to each.

use std::collections::BTreeMap;

use crate::engine::battle::{Ground, NationColour, Terrain, Terrains};
use crate::words::Worded;
use crate::workbook::board::Hue;
use crate::workbook::board::colour::same_shade;
use crate::workbook::board::sheet::{BoardSheet, MOST_LEGEND_CELLS};
use crate::workbook::board::typed::{feature, read_terrain};
use crate::xlsx::{CellRange, CellRef, CellValue};

/// How many bytes of a caption are read.
const LONGEST_CAPTION: usize = 200;

/// The steps down and across from a caption to its swatch. There may be a narrow column between them.
type Steps = &'static [(i32, i32)];
const LEFT: Steps = &[(0, -1), (0, -2)];
const RIGHT: Steps = &[(0, 1), (0, 2)];
const ABOVE: Steps = &[(-1, 0)];
const BELOW: Steps = &[(1, 0)];

/// One of the field's shades.
#[derive(Clone, Copy)]
pub struct FieldShade {
    pub rgb: NationColour,
    /// It is not the field's background.
    pub is_odd: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Caption {
    Ground(Ground),
    /// A thing such as `Bastion`, which the rules lack, and the terrain that is most like it.
    Feature(Terrain),
}

/// What the field's shades stand for.
pub fn read(sheet: &BoardSheet, field: CellRange, shades: &[FieldShade]) -> BTreeMap<NationColour, Caption> {
    let mut legend = LegendReader { sheet, field: Some(field), shades }.read();
    let mut others = sheet.legend_sheets();
    loop {
        let unexplained: Vec<FieldShade> =
            shades.iter().copied().filter(|shade| shade.is_odd && !legend.contains_key(&shade.rgb)).collect();
        if unexplained.is_empty() {
            break;
        }
        let Some(other) = others.next() else { break };
        legend.extend(LegendReader { sheet: &other, field: None, shades: &unexplained }.read());
    }
    legend
}

/// Looks for a legend on one sheet.
struct LegendReader<'a> {
    sheet: &'a BoardSheet<'a>,
    /// `None` if the field is on another sheet.
    field: Option<CellRange>,
    shades: &'a [FieldShade],
}

impl LegendReader<'_> {
    fn read(&self) -> BTreeMap<NationColour, Caption> {
        let mut legend = BTreeMap::<NationColour, Option<Caption>>::new();
        for cell in self.sheet.cells.iter().filter(|cell| self.is_off_field(cell.at)).take(MOST_LEGEND_CELLS) {
            let CellValue::Text(text) = &cell.value else { continue };
            let entry = self.painted(cell.at, text).or_else(|| in_words(text, self.shades, self.sheet.terrains));
            let Some((shade, caption)) = entry else { continue };
            // A shade with two captions is that of a table of terrain, and no legend.
            let known = legend.entry(shade).or_insert(Some(caption));
            if *known != Some(caption) {
                *known = None;
            }
        }
        legend.into_iter().filter_map(|(shade, caption)| Some((shade, caption?))).collect()
    }

    fn is_off_field(&self, at: CellRef) -> bool {
        self.field.is_none_or(|field| !field.contains(at))
    }

    /// The field's shade that is the same as this one.
    fn on_field(&self, shade: Option<NationColour>) -> Option<&FieldShade> {
        let shade = shade?;
        self.shades.iter().find(|own| same_shade(own.rgb, shade))
    }

    /// The shade of a swatch, which is empty and stands out from the shade of its caption.
    fn swatch(&self, from: CellRef, steps: Steps, caption_shade: Option<NationColour>) -> Option<NationColour> {
        for &(down, across) in steps {
            let step = CellRef::new(from.row.checked_add_signed(down)?, from.col.checked_add_signed(across)?);
            let at = self.sheet.block_of(step).first;
            if !self.is_off_field(at) || !self.sheet.is_empty_at(at) {
                return None;
            }
            let shade = self.sheet.shade(at);
            if shade.is_some() && shade != caption_shade {
                return shade;
            }
        }
        None
    }

    /// The entry whose caption is in this cell, if the cell or a swatch by it is painted like the field.
    fn painted(&self, at: CellRef, text: &str) -> Option<(NationColour, Caption)> {
        let CellRange { first, last } = self.sheet.block_of(at);
        let own = self.sheet.shade(at);
        let left = self.swatch(first, LEFT, own);
        let beside = left.or_else(|| self.swatch(CellRef { col: last.col, ..first }, RIGHT, own));
        let nearest = beside
            .or_else(|| self.swatch(first, ABOVE, own))
            .or_else(|| self.swatch(CellRef { row: last.row, ..first }, BELOW, own));
        if self.on_field(own).is_none() && self.on_field(nearest).is_none() {
            return None;
        }

        // A title such as Hemlock Ridge may be shaded like anything on the field.
        let (caption, is_plain) = caption(parts(text).next()?, self.sheet.terrains)?;
        if let Some(shade) = self.on_field(left)
            && (is_plain || shade.is_odd)
        {
            return Some((shade.rgb, caption));
        }
        if is_plain
            && let Some(shade) = self.on_field(own)
            && shade.is_odd
        {
            return Some((shade.rgb, caption));
        }
        let shade = self.on_field(if is_plain { nearest } else { beside })?;
        shade.is_odd.then_some((shade.rgb, caption))
    }
}

/// The phrases of `= Woods`, `Woods: half speed` or `Green - woods`.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    let text = text.get(..LONGEST_CAPTION).unwrap_or(text);
    let parts = text.split(" - ").flat_map(|part| part.split([':', '=', '–', '(', '\n']));
    parts.filter(|part| part.contains(char::is_alphabetic))
}

/// With whether it is a plain word and not a place's name.
fn caption(name: &str, terrains: &Terrains) -> Option<(Caption, bool)> {
    if let Some(ground) = read_terrain(name, terrains) {
        return Some((Caption::Ground(ground), ground.is_open() || terrains.read(name).is_ok()));
    }
    Some((Caption::Feature(feature(name, terrains)?), !name.trim().contains(' ')))
}

/// `Green = woods` or `Hills (brown)`, if only one odd shade has that hue.
fn in_words(text: &str, shades: &[FieldShade], terrains: &Terrains) -> Option<(NationColour, Caption)> {
    if !shades.iter().any(|shade| shade.is_odd) {
        return None;
    }
    let mut parts = parts(text);
    let first = parts.next()?;
    let second = parts.next()?;
    [(first, second), (second, first)].into_iter().find_map(|(colour, name)| {
        let hue = Hue::from_word(colour.split_whitespace().last()?)?;
        let mut alike = shades.iter().filter(|shade| shade.is_odd && Hue::of(shade.rgb) == hue);
        let (Some(shade), None) = (alike.next(), alike.next()) else { return None };
        Some((shade.rgb, caption(name, terrains)?.0))
    })
}
