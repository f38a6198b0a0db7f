//! The xlsx file format: package, cells, shapes and edits. Knows nothing of wargames.
//!
//! ```text
//! let book = Book::open(path)?;                      // reads the sheet list and no more
//! for sheet in book.worksheets() {
//!     book.first_cells(sheet.id, 200)?;              // a cheap peek, whatever the sheet's size
//!     book.cells(sheet.id)?;                         // every cell that holds something
//!     let look = book.look(sheet.id)?;               // fills, borders, merges, geometry
//!     for shape in book.shapes(sheet.id)? {          // groups flattened, back to front
//!         look.geometry.cell_at(shape.centre);
//!     }
//! }
//! ```
//!
//! Rows and columns count from 0. Lengths are EMU from the sheet's top left corner. An [`Error`] says the cause
//! and the fix but not the workbook's path, which the caller puts before it.

mod address;
mod book;
mod cells;
mod colour;
mod drawing;
mod error;
mod geometry;
mod look;
mod package;
mod rows;
mod strings;
mod styles;
mod xml;

pub use address::{CellRange, CellRef};
pub use book::{Book, DefinedName, Sheet, SheetId, SheetKind};
pub use cells::{Cell, Value};
pub use colour::Rgb;
pub use drawing::{Outline, Shape, ShapeId, Stroke};
pub use error::Error;
pub use geometry::{EMU_PER_PIXEL, EMU_PER_POINT, Emu, Geometry, Point, Rect, Size};
pub use look::Look;
pub use styles::{Borders, CellLook, Weight};
