//! A war's pictures.
//!
//! An [`Atlas`] is worked out once from the Provinces sheet: the [`layout`] gives each province a point, and
//! [`regions`] a shape round it. It then draws any [`Scene`].

mod atlas;
mod layout;
mod marks;
mod names;
mod on_picture;
mod regions;
mod scene;
#[cfg(test)]
mod tests;
pub mod tokens;

pub use atlas::Atlas;
#[cfg(any(test, feature = "page"))]
pub use layout::places;
#[cfg(any(test, feature = "page"))]
pub use on_picture::Backdrop;
pub use scene::Scene;
