//! The xlsx file format: package, cells, shapes and edits. Knows nothing of wargames.
