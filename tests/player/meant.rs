//! The battle that is fought is the one that the player meant, or none is. The workbooks are in `tests/cases/battles`.

mod cells;
mod drawn;
mod rules;
mod tables;
