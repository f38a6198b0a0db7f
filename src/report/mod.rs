//! Write-ups of battles, and their maps.

mod map;
mod markup;
mod palette;
mod picture;

pub use map::board_map;
pub use picture::{ImageFormat, Picture};
