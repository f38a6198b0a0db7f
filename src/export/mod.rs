//! The tables that leave the program as CSV.
