//! What shapes and pictures are.
