//! What the tables say.
