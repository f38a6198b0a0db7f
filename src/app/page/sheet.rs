//! One of the player's own sheets, for the page to draw: its cells and its shapes, in pixels.

use super::reading::corners;
use super::table::BattleSession;
use crate::app::Error;
use crate::problem::Location;
use crate::xlsx::{
    self, Book, BorderWeight, Cell, CellRange, CellRef, EMU_PER_PIXEL, Emu, Ink, Inks, Outline, Shape, Sheet,
};

/// The most rows or columns that are drawn, and the fewest.
const MOST: u32 = 400;
const FEWEST: u32 = 12;

view! {
    pub struct SheetView {
        pub name: String,
        /// The others that could be looked at.
        pub names: Vec<String>,
        /// The first row and column that are drawn.
        pub origin: [u32; 2],
        /// The edges of the columns and of the rows, from those on.
        pub columns: Vec<f32>,
        pub rows: Vec<f32>,
        pub fills: Vec<([u32; 4], String)>,
        /// Each border's two ends, and its width.
        pub borders: Vec<[f32; 5]>,
        /// Each cell's lines, and their runs.
        pub texts: Vec<([u32; 4], Vec<Vec<TextRun>>)>,
        pub shapes: Vec<ShapeView>,
        /// The cells of each square that was found.
        pub squares: Vec<[u32; 4]>,
    }

    /// Words in one ink.
    pub struct TextRun {
        pub text: String,
        pub colour: Option<String>,
        pub is_struck: bool,
    }

    pub struct ShapeView {
        pub index: u32,
        /// A preset's name in the file, or `line`, `picture` or `freeform`.
        pub outline: String,
        pub centre: [f32; 2],
        pub size: [f32; 2],
        pub rotation: f32,
        pub flip: [bool; 2],
        pub fill: Option<String>,
        pub stroke: Option<String>,
        pub dashed: bool,
        pub lines: Vec<Vec<TextRun>>,
    }
}

/// As much of a text as can be shown.
fn lines(text: &str, inks: &Inks) -> Vec<Vec<TextRun>> {
    let mut inks = inks.letters();
    let mut ink = Ink::default();
    let line = |line: &str| {
        let mut inked = |letter: char| {
            ink = if letter.is_whitespace() { ink } else { inks.next().unwrap_or_default() };
            (letter, ink)
        };
        let letters: Vec<(char, Ink)> = line.chars().map(&mut inked).collect();
        let run = |run: &[(char, Ink)]| TextRun {
            text: run.iter().map(|(letter, _)| letter).collect(),
            colour: run[0].1.colour.map(css),
            is_struck: run[0].1.is_struck,
        };
        letters[..letters.len().min(200)].chunk_by(|a, b| a.1 == b.1).map(run).collect()
    };
    text.lines().take(8).map(line).collect()
}

fn pixels(length: Emu) -> f32 {
    (length as f32 / EMU_PER_PIXEL as f32 * 10.0).round() / 10.0
}

fn css(colour: xlsx::Rgb) -> String {
    format!("#{:06X}", colour.0)
}

pub fn view(table: &BattleSession, name: Option<&str>) -> Result<SheetView, Error> {
    let survey = table.survey();
    let book = &table.survey().book;
    let board = table.read.as_ref().ok().map(|open| &open.battle.board).or(survey.board.as_ref());
    let blamed = survey.problems.errors.iter().find_map(|problem| match problem.place.as_ref()? {
        Location::Cells { sheet, .. } | Location::Shape { sheet, .. } | Location::Sheet(sheet) => Some(sheet.as_str()),
        _ => None,
    });
    let name = name.or(board.map(|board| board.sheet.as_str())).or(table.seat.sheet.as_deref()).or(blamed);
    let likeliest = || book.worksheets().find(|it| book.has_drawing(it.id)).or_else(|| book.worksheets().next());
    let sheet = name.and_then(|name| book.sheet_named(name)).or_else(likeliest);
    let sheet = sheet.ok_or_else(|| Error::new("This workbook has no sheet of cells."))?;
    let squares =
        board.filter(|board| board.sheet == sheet.name).map(|board| board.grid.squares().map(|it| board.cells_of(it)));
    Ok(drawn(book, sheet, squares.into_iter().flatten().collect())?)
}

fn drawn(book: &Book, sheet: &Sheet, squares: Vec<CellRange>) -> Result<SheetView, xlsx::XlsxError> {
    let look = book.look(sheet.id)?;
    let mut cells = book.first_cells(sheet.id, 20_000)?;
    let geometry = &look.geometry;
    let shapes = book.shapes(sheet.id)?.iter().filter(|shape| !shape.hidden);
    let reach = |shape: &Shape| geometry.cell_at(xlsx::Point { x: shape.bounds.right, y: shape.bounds.bottom });
    let used =
        cells.iter().map(|cell| cell.at).chain(look.styled_cells().map(|(at, _)| at)).chain(shapes.clone().map(reach));
    let range = match squares.iter().copied().reduce(CellRange::union) {
        // The field, with half a square round it for labels and stars.
        Some(field) => {
            let down = squares[0].rows().div_ceil(2) + 1;
            let across = squares[0].cols().div_ceil(2);
            let first = CellRef::new(field.first.row.saturating_sub(down), field.first.col.saturating_sub(across));
            CellRange::new(first, CellRef::new(field.last.row + down - 1, field.last.col + across))
        }
        None => {
            let near =
                used.filter(|at| at.row < MOST && at.col < MOST).map(|at| CellRef::new(at.row + 1, at.col + 1).into());
            near.fold(CellRange::new(CellRef::default(), CellRef::new(FEWEST + FEWEST / 2, FEWEST)), CellRange::union)
        }
    };
    let CellRange { first, last } = range;
    let last = CellRef::new(
        last.row.min(first.row + MOST).min(CellRef::LAST.row),
        last.col.min(first.col + MOST).min(CellRef::LAST.col),
    );
    let range = CellRange::new(first, last);
    let whole = geometry.rect(range);
    let mut fills = Vec::<([u32; 4], String)>::new();
    let mut borders = Vec::new();
    for at in (first.row..=last.row).flat_map(|row| (first.col..=last.col).map(move |col| CellRef::new(row, col))) {
        let own = look.cell(at);
        let rect = geometry.rect(at);
        match (own.fill.map(css), fills.last_mut()) {
            (Some(fill), Some(([row, _, _, col], run))) if (*row, *col + 1) == (at.row, at.col) && *run == fill => {
                *col += 1
            }
            (fill, _) => fills.extend(fill.map(|fill| (corners(at.into()), fill))),
        }
        let [left, top, right, bottom] = [rect.left, rect.top, rect.right, rect.bottom].map(pixels);
        let lines = own.borders;
        let sides = [
            (lines.left, [left, top, left, bottom]),
            (lines.right, [right, top, right, bottom]),
            (lines.top, [left, top, right, top]),
            (lines.bottom, [left, bottom, right, bottom]),
        ];
        borders.extend(sides.into_iter().filter_map(|(weight, [a, b, c, d])| Some([a, b, c, d, width(weight?)])));
    }
    cells.retain(|cell| range.contains(cell.at));
    let block = |at: CellRef| look.merges.iter().copied().find(|merge| merge.first == at).unwrap_or(at.into());
    let text = |cell: &Cell| {
        let shown = book.shown(sheet.id, cell).map_or_else(|| cell.value.to_string(), |(_, shown)| shown);
        lines(&shown, &book.inks(sheet.id, cell.at))
    };
    let columns =
        (first.col..=last.col).map(|col| geometry.rect(CellRef::new(first.row, col)).left).chain([whole.right]);
    let rows = (first.row..=last.row).map(|row| geometry.rect(CellRef::new(row, first.col)).top).chain([whole.bottom]);
    Ok(SheetView {
        name: sheet.name.clone(),
        names: book.worksheets().map(|sheet| sheet.name.clone()).collect(),
        origin: [first.row, first.col],
        columns: columns.map(pixels).collect(),
        rows: rows.map(pixels).collect(),
        fills,
        borders,
        texts: cells.iter().map(|cell| (corners(block(cell.at)), text(cell))).collect(),
        shapes: shapes.take(5000).map(shape).collect(),
        squares: squares.into_iter().map(corners).collect(),
    })
}

fn width(weight: BorderWeight) -> f32 {
    match weight {
        BorderWeight::Faint => 0.5,
        BorderWeight::Thin => 1.0,
        BorderWeight::Medium => 2.0,
        BorderWeight::Thick => 3.0,
    }
}

fn shape(shape: &Shape) -> ShapeView {
    let outline = match &shape.outline {
        Outline::Preset(preset) => preset,
        Outline::Line => "line",
        Outline::Freeform => "freeform",
        Outline::Picture { .. } | Outline::Other => "picture",
    };
    let words = if outline == "picture" { &shape.alt_text } else { &shape.text };
    ShapeView {
        index: shape.id.index as u32,
        outline: outline.to_owned(),
        centre: [shape.centre.x, shape.centre.y].map(pixels),
        size: [shape.size.width, shape.size.height].map(pixels),
        rotation: shape.rotation as f32,
        flip: [shape.flip_h, shape.flip_v],
        fill: shape.fill.map(css),
        stroke: shape.stroke.map(|stroke| css(stroke.colour)),
        dashed: shape.stroke.is_some_and(|stroke| stroke.dashed),
        lines: lines(words, &Inks::default()),
    }
}
