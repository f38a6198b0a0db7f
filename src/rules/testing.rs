//! Games set up from a few lines of text, for tests.
