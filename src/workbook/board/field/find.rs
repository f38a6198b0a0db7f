//! Finding the field: from the flags, a defined name, margin labels or shading, or where the last run left it.

use super::{Field, Lines, block, counts, cuts, labels, range_of};
use crate::engine::battle::Grid;
use crate::problem::{Fix, Location, Problem, Problems};
use crate::workbook::board::BoardMemory;
use crate::workbook::board::sheet::BoardSheet;
use crate::xlsx::{CellRange, CellRef};

/// A field that cannot be made out. The message ends where the other way out can follow it.
pub(super) fn unclear(place: impl Into<Location>, message: &str) -> Problem {
    Problem::at(place, format!("{message} say where the field is and how many squares it has.")).or(Fix::Field)
}

#[derive(Clone, Debug)]
pub struct FoundField {
    pub field: Field,
    /// Where the sheet's own marks put the field, whatever the flags say.
    pub landmark: Option<CellRange>,
    /// They take in more than the field that a battle under way began on.
    pub has_grown: bool,
}

/// What the sheet itself shows: a range, and its lines if they are clear.
type Marked = (CellRange, Option<Lines>);

/// `named` is the range of the defined name; `range` and `grid` are the player's flags.
pub fn find(
    sheet: &BoardSheet,
    named: Option<CellRange>,
    range: Option<CellRange>,
    grid: Option<Grid>,
    memory: Option<&BoardMemory>,
    problems: &mut Problems,
) -> Result<FoundField, Problem> {
    let marked = marked(sheet, named);
    let landmark = marked.as_ref().ok().map(|(range, _)| *range);
    if let Some(memory) = memory
        && let Some(known) = remembered(memory)
    {
        // Flags that only repeat what the battle began with must not pin the field when rows are inserted above it.
        let as_given = memory.given.as_deref().and_then(CellRange::parse);
        let repeats_range = range.is_none_or(|range| range == known.field.range || Some(range) == as_given);
        let repeats_grid = grid.is_none_or(|grid| grid == known.field.grid);
        if repeats_range && repeats_grid {
            return follow_marks(sheet, known, marked.ok(), problems);
        }
    }

    let field = match range {
        Some(range) => cut(sheet, unframed(sheet, range), grid, true)?,
        None => cut(sheet, marked?, grid, named.is_some())?,
    };
    Ok(FoundField { field, landmark, has_grown: false })
}

/// The field as the last run left it.
fn remembered(memory: &BoardMemory) -> Option<FoundField> {
    let field = Field::from_sizes(CellRange::parse(&memory.field)?.first, &memory.cuts)?;
    Some(FoundField { field, landmark: memory.landmark.as_deref().and_then(CellRange::parse), has_grown: false })
}

fn marked(sheet: &BoardSheet, named: Option<CellRange>) -> Result<Marked, Problem> {
    if let Some(range) = named {
        return Ok(unframed(sheet, range));
    }
    if let Some(lines) = labels::find(sheet).transpose()? {
        return Ok((range_of(&lines).unwrap_or(CellRef::default().into()), Some(lines)));
    }
    block::largest(sheet, CellRef::default()).ok_or_else(|| {
        let message = "No field was found. Shade its squares or give them borders, label them a, b, c above \
            and 1, 2, 3 beside, or";
        unclear(Location::sheet(sheet.name), message)
    })
}

/// A range that the player gave, less the margin labels if they were selected with it.
fn unframed(sheet: &BoardSheet, range: CellRange) -> Marked {
    let framed = CellRange::new(CellRef::new(range.first.row + 1, range.first.col + 1), range.last);
    if let Some(Ok(lines)) = labels::find(sheet)
        && let Some(inner) = range_of(&lines)
        && (inner == range || inner == framed)
    {
        return (inner, Some(lines));
    }
    (range, cuts::natural(sheet, range))
}

/// Cuts a range into squares. One that the player has given may have nothing to mark them.
fn cut(sheet: &BoardSheet, (range, lines): Marked, grid: Option<Grid>, is_given: bool) -> Result<Field, Problem> {
    let place = sheet.place(range);
    let lines = match (lines, grid) {
        (Some(lines), None) => lines,
        (Some(lines), Some(grid)) if counts(&lines) == [grid.columns(), grid.rows()].map(usize::from) => lines,
        (_, Some(grid)) => cuts::by_grid(range, grid).ok_or_else(|| {
            let across = range.cols();
            let down = range.rows();
            let message =
                format!("These {across} by {down} cells cannot be cut into {grid} equal squares. Check both, and");
            unclear(&place, &message)
        })?,
        (None, None) if is_given && !sheet.has_shapes_in(range) => cuts::by_cells(range),
        (None, None) => {
            let message = "This looks like the field, but its merged cells, borders and shades give no clear grid. \
                           Mark its squares, or";
            return Err(unclear(&place, message));
        }
    };
    let size = counts(&lines);
    Field::new(lines).ok_or_else(|| too_large(place, size))
}

pub(super) fn too_large(place: Location, [columns, rows]: [usize; 2]) -> Problem {
    let size = format!("The field is {columns} x {rows} squares, and the limit is 26 x 26.");
    unclear(place, &format!("{size} Make it smaller or, if a square is several cells,"))
}

/// The field of a battle that is under way, which moves with its marks but keeps its grid.
fn follow_marks(
    sheet: &BoardSheet,
    known: FoundField,
    marked: Option<Marked>,
    problems: &mut Problems,
) -> Result<FoundField, Problem> {
    let (Some(before), Some((now, lines))) = (known.landmark, marked) else { return Ok(known) };
    let field = &known.field;
    let landmark = Some(now);
    // Rows that have grown, or troops that have left them, can make the edge of a field look like a title bar.
    let is_intact =
        now.union(before) == before && [before.first, before.last].iter().all(|at| !sheet.look.cell(*at).is_plain());
    if now == before || (is_intact && lines.as_ref().is_none_or(|lines| counts(lines) != counts(&field.lines))) {
        return Ok(known);
    }

    let recut = lines.and_then(Field::new).filter(|new| before == field.range && new.grid == field.grid);
    if let Some(field) = recut.or_else(|| shifted(field, before, now)) {
        return Ok(FoundField { field, landmark, has_grown: false });
    }

    let range = field.range;
    let grid = field.grid;
    let change = format!("The field seems now to be {now}, but this battle began on {range}, with {grid} squares.");
    if now.union(before) == now {
        problems.warnings.push(Problem::at(sheet.place(now), format!("{change} That is kept.")).or(Fix::NewField));
        return Ok(FoundField { has_grown: true, ..known });
    }
    Err(unclear(sheet.place(now), &format!("{change} Put it back, or")).or(Fix::NewField))
}

/// The field moved as far as its marks have, if they have kept their size.
fn shifted(field: &Field, before: CellRange, now: CellRange) -> Option<Field> {
    if now.rows() != before.rows() || now.cols() != before.cols() {
        return None;
    }
    let row = (field.range.first.row + now.first.row).checked_sub(before.first.row)?;
    let col = (field.range.first.col + now.first.col).checked_sub(before.first.col)?;
    Field::from_sizes(CellRef::new(row, col), &field.sizes())
}
