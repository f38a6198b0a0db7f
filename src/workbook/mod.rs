//! What sheets and shapes mean: position in, position out. Knows nothing of how combat works.

pub mod board;
