//! What the cells of a field say.
