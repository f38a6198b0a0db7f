//! Fights wargame battles on a battlefield kept in an Excel workbook.

mod xlsx;
