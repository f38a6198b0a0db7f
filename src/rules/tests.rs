//! The published examples and the invariants.
