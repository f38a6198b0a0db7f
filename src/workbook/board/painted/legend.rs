//! The player's legend: cells off the field that are painted like it, with a terrain typed in or beside each.

use std::collections::BTreeMap;

use crate::engine::battle::{Ground, Rgb};
use crate::workbook::board::colour::same_shade;
use crate::workbook::board::field::Field;
use crate::workbook::board::page::Page;
use crate::workbook::board::typed::read_terrain;
use crate::xlsx::{CellRef, Value};

/// A sheet with more than this beside its field has the player's data there.
const MOST_CELLS: usize = 2000;

/// What the field's shades stand for. `shades` says of each whether it is odd, and not the field's background.
pub fn read(page: &Page, field: &Field, shades: &[(Rgb, bool)]) -> BTreeMap<Rgb, Ground> {
    let on_field = |shade: Option<Rgb>| shades.iter().find(|(own, _)| shade.is_some_and(|it| same_shade(*own, it)));
    let is_odd = |(_, is_odd): &&(Rgb, bool)| *is_odd;
    let mut legend = BTreeMap::<Rgb, Option<Ground>>::new();
    for cell in page.cells.iter().filter(|cell| !field.range.contains(cell.at)).take(MOST_CELLS) {
        let Value::Text(text) = &cell.value else { continue };
        let (row, col) = (cell.at.row, cell.at.col);
        let own = page.shade(cell.at);
        // A swatch is empty and stands out from its caption. There may be a narrow column between them.
        let swatch = |cols: [Option<u32>; 2]| {
            let cells = cols.into_iter().flatten().map(|col| page.block_of(CellRef::new(row, col)).first);
            let is_empty = |at: &CellRef| !field.range.contains(*at) && page.cells_in((*at).into()).next().is_none();
            cells.take_while(is_empty).filter_map(|at| page.shade(at)).find(|shade| Some(*shade) != own)
        };
        let last = page.block_of(cell.at).last.col;
        let (left, right) =
            (swatch([col.checked_sub(1), col.checked_sub(2)]), swatch([Some(last + 1), Some(last + 2)]));
        let is_painted = [left, own, right].into_iter().any(|shade| on_field(shade).is_some());
        let Some((ground, is_plain)) = is_painted.then(|| caption(text)).flatten() else { continue };
        // A title such as Hemlock Ridge may be shaded like anything on the field.
        let shade = (on_field(left).filter(|shade| is_plain || is_odd(shade)))
            .or_else(|| on_field(own).filter(|shade| is_plain && is_odd(shade)))
            .or_else(|| on_field(right.filter(|_| left.is_none())).filter(is_odd));
        if let Some((shade, _)) = shade {
            // A shade with two captions is that of a table of terrain, and no legend.
            let known = legend.entry(*shade).or_insert(Some(ground));
            *known = known.filter(|known| *known == ground);
        }
    }
    legend.into_iter().filter_map(|(shade, ground)| Some((shade, ground?))).collect()
}

/// The terrain in `Woods`, `= Woods` or `Woods: half speed`, and whether it is a plain word and not a place's name.
fn caption(text: &str) -> Option<(Ground, bool)> {
    let text = text.get(..200).unwrap_or(text).replace(" - ", ":");
    let name = text.split([':', '=', '–', '(', '\n']).find(|part| part.contains(char::is_alphabetic))?;
    let ground = read_terrain(name)?;
    Some((ground, ground.is_open() || Ground::read(name).is_ok()))
}
