//! Keeping the stars in step with each side's reserve points.

use super::stencil;
use crate::engine::battle::{Edge, NationColour};
use crate::sorting::ColdSort;
use crate::workbook::board::Board;
use crate::xlsx::{self, Edit, Point, Rect, Shape, Size};

/// More than this would be a smear, and the Reserves column says it better.
const MOST_DRAWN: usize = 40;

/// Leaves `wanted` stars in place of `stars`, and says whether the board still shows the reserves.
/// `colour` is for new stars, if there are none to copy.
pub fn keep(
    board: &Board,
    stars: &[&Shape],
    wanted: usize,
    colour: Option<NationColour>,
    edge: Edge,
    edit: &mut Edit,
) -> Result<bool, xlsx::XlsxError> {
    let source = &board.source;
    if wanted <= stars.len() {
        let mut stars = stars.to_vec();
        stars.cold_sort_by_key(|star| star.centre.x + star.centre.y);
        for star in &stars[wanted..] {
            edit.delete_shape(star.id);
        }
        return Ok(true);
    }

    // The whole row is laid out afresh.
    for star in stars {
        edit.delete_shape(star.id);
    }
    if wanted > MOST_DRAWN {
        return Ok(false);
    }
    let square = source.field.square_size(&source.geometry);
    let new = colour.map(|colour| stencil::star(colour, square));
    let size = match (stars.first(), &new) {
        (Some(model), _) => Size { width: model.bounds.width(), height: model.bounds.height() },
        (None, Some(new)) => new.size,
        (None, None) => return Ok(false),
    };
    for centre in row(source.geometry.rect(source.field.range), square, source.field.edge_on_sheet(edge), size, wanted)
    {
        let id = match (stars.first(), &new) {
            (Some(model), _) => edit.duplicate_shape(model.id)?,
            (None, Some(new)) => {
                edit.add_shape(source.sheet, xlsx::NewShape { name: "Reserve".to_owned(), ..new.clone() })?
            }
            (None, None) => break,
        };
        edit.move_shape(id, centre);
    }
    Ok(true)
}

/// Places in a row just outside the edge, from its corner, where they hide no margin label.
fn row(field: Rect, square: Size, edge: Edge, star: Size, count: usize) -> impl Iterator<Item = Point> {
    let out = Size {
        width: (star.width * 6 / 10).min(square.width / 2),
        height: (star.height * 6 / 10).min(square.height / 2),
    };
    let step = move |length: i64, room: i64| (length * 11 / 10).min(room / count.max(1) as i64);
    (0..count as i64).map(move |index| {
        let x = field.left + out.width + index * step(star.width, field.width());
        let y = field.top + out.height + index * step(star.height, field.height());
        match edge {
            Edge::Top => Point { x, y: field.top - out.height },
            Edge::Bottom => Point { x, y: field.bottom + out.height },
            Edge::Left => Point { x: field.left - out.width, y },
            Edge::Right => Point { x: field.right + out.width, y },
        }
    })
}
