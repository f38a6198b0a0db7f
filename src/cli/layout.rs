//! Tables and histograms as plain text.

use unicode_width::UnicodeWidthStr;

use super::console::clean;
use crate::app::odds::{Spread, bars, percent};

const LONGEST_BAR: f64 = 30.0;

/// The first column is set to the left, and the others to the right.
pub fn table(rows: &[Vec<String>]) -> String {
    let mut lines = Vec::new();
    for row in rows {
        let mut cells = Vec::new();
        for (column, cell) in row.iter().enumerate() {
            let gap = " ".repeat(column_width(rows, column) - shown_width(cell));
            cells.push(if column == 0 { format!("{cell}{gap}") } else { format!("{gap}{cell}") });
        }
        lines.push(cells.join("  ").trim_end().to_owned());
    }
    lines.join("\n")
}

fn column_width(rows: &[Vec<String>], column: usize) -> usize {
    let cells = rows.iter().filter_map(|row| row.get(column));
    cells.map(|cell| shown_width(cell)).max().unwrap_or(0)
}

fn shown_width(cell: &str) -> usize {
    clean(cell).width()
}

pub fn histogram(spread: &Spread) -> String {
    let bars = bars(spread);
    let tallest = bars.iter().map(|(_, chance)| *chance).fold(f64::MIN_POSITIVE, f64::max);
    let mut lines = Vec::new();
    for (label, chance) in &bars {
        let bar = "█".repeat((chance / tallest * LONGEST_BAR).round() as usize);
        let line = format!("{label:>9}  {:>6}  {bar}", percent(*chance, 1));
        lines.push(line.trim_end().to_owned());
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_histogram_counts_rare_values_in_its_end_bars() {
        let lines = histogram(&Spread(vec![0.0, 0.001, 0.199, 0.6, 0.199, 0.0, 0.001, 0.0]));
        let bars = ["      1-2   20.0%  ██████████", "        3   60.0%  ", "      4-6   20.0%  ██████████"];
        assert_eq!(lines, format!("{}\n{}{}\n{}", bars[0], bars[1], "█".repeat(30), bars[2]));
    }
}
