//! The field, typed or drawn: finding it, reading it and writing it back.
