//! The Orders sheet, carried out.
