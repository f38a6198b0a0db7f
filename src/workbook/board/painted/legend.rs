//! The player's legend: cells off the field that are painted like it, with a terrain typed in or next to each.

use std::collections::BTreeMap;

use crate::engine::battle::{Ground, NationColour, Terrain, Terrains};
use crate::words::{Worded, same};
use crate::workbook::board::Hue;
use crate::workbook::board::colour::same_shade;
use crate::workbook::board::page::BoardSheet;
use crate::workbook::board::typed::{feature, read_terrain};
use crate::xlsx::{CellRange, CellRef, CellValue};

/// A sheet with more than this beside its field has the player's data there.
const MOST_CELLS: usize = 2000;
/// A legend may have a sheet to itself, with one of these words in its name.
const SHEETS: [&str; 3] = ["legend", "key", "terrain"];
const LARGEST_SHEET: u64 = 200_000;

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
pub fn read(page: &BoardSheet, field: CellRange, shades: &[FieldShade]) -> BTreeMap<NationColour, Caption> {
    let mut legend = on_sheet(page, Some(field), shades);
    for sheet in page.book.worksheets().filter(|sheet| sheet.id != page.id) {
        let left: Vec<FieldShade> =
            shades.iter().copied().filter(|it| it.is_odd && !legend.contains_key(&it.rgb)).collect();
        let is_named = || sheet.name.split(' ').any(|word| SHEETS.iter().any(|it| same(it, word)));
        if !left.is_empty() && is_named() && page.book.sheet_bytes(sheet.id) <= LARGEST_SHEET {
            legend.extend(
                BoardSheet::open(page.book, sheet.id, page.terrains)
                    .iter()
                    .flat_map(|page| on_sheet(page, None, &left)),
            );
        }
    }
    legend
}

fn on_sheet(page: &BoardSheet, field: Option<CellRange>, shades: &[FieldShade]) -> BTreeMap<NationColour, Caption> {
    let is_off_field = |at: CellRef| field.is_none_or(|field| !field.contains(at));
    let on_field =
        |shade: Option<NationColour>| shades.iter().find(|own| shade.is_some_and(|it| same_shade(own.rgb, it)));
    let mut legend = BTreeMap::<NationColour, Option<Caption>>::new();
    for cell in page.cells.iter().filter(|cell| is_off_field(cell.at)).take(MOST_CELLS) {
        let CellValue::Text(text) = &cell.value else { continue };
        let CellRange { first, last } = page.block_of(cell.at);
        let own = page.shade(cell.at);
        // A swatch is empty and stands out from its caption. There may be a narrow column between them.
        let swatch = |steps: &[(i32, i32)], from: CellRef| {
            let step = |&(down, across): &(i32, i32)| {
                Some(CellRef::new(from.row.checked_add_signed(down)?, from.col.checked_add_signed(across)?))
            };
            let is_empty = |at: &CellRef| is_off_field(*at) && page.cells_in((*at).into()).next().is_none();
            let cells = steps.iter().filter_map(step).map(|at| page.block_of(at).first);
            cells.take_while(is_empty).filter_map(|at| page.shade(at)).find(|shade| Some(*shade) != own)
        };
        let left = swatch(&[(0, -1), (0, -2)], first);
        let right = swatch(&[(0, 1), (0, 2)], CellRef { col: last.col, ..first });
        let stacked = || swatch(&[(-1, 0)], first).or_else(|| swatch(&[(1, 0)], CellRef { row: last.row, ..first }));
        let beside = left.or(right);
        let is_painted = [left, own, beside.or_else(stacked)].into_iter().any(|shade| on_field(shade).is_some());
        let painted = || {
            let (caption, is_plain) = parts(text).next().and_then(|name| caption(name, page.terrains))?;
            // A title such as Hemlock Ridge may be shaded like anything on the field.
            let shade = (on_field(left).filter(|shade| is_plain || shade.is_odd))
                .or_else(|| on_field(own).filter(|shade| is_plain && shade.is_odd))
                .or_else(|| on_field(beside.or_else(|| stacked().filter(|_| is_plain))).filter(|shade| shade.is_odd));
            Some((shade?.rgb, caption))
        };
        if let Some((shade, caption)) =
            is_painted.then(painted).flatten().or_else(|| in_words(text, shades, page.terrains))
        {
            // A shade with two captions is that of a table of terrain, and no legend.
            let known = legend.entry(shade).or_insert(Some(caption));
            *known = known.filter(|known| *known == caption);
        }
    }
    legend.into_iter().filter_map(|(shade, caption)| Some((shade, caption?))).collect()
}

/// The phrases of `= Woods`, `Woods: half speed` or `Green - woods`.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.get(..200).unwrap_or(text).split(" - ").flat_map(|it| it.split([':', '=', '–', '(', '\n']));
    parts.filter(|part| part.contains(char::is_alphabetic))
}

/// With whether it is a plain word and not a place's name.
fn caption(name: &str, terrains: &Terrains) -> Option<(Caption, bool)> {
    let ground =
        read_terrain(name, terrains).map(|it| (Caption::Ground(it), it.is_open() || terrains.read(name).is_ok()));
    ground.or_else(|| Some((Caption::Feature(feature(name, terrains)?), !name.trim().contains(' '))))
}

/// `Green = woods` or `Hills (brown)`, if only one odd shade has that hue.
fn in_words(text: &str, shades: &[FieldShade], terrains: &Terrains) -> Option<(NationColour, Caption)> {
    shades.iter().find(|shade| shade.is_odd)?;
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
