//! Tables and histograms as plain text.

use unicode_width::UnicodeWidthStr;

use super::console::clean;
use crate::app::odds::{Spread, bars, percent};

const LONGEST_BAR: f64 = 30.0;

/// The first column is set to the left, and the others to the right.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = |cell: &str| clean(cell).width();
    let widest = |column: usize| rows.iter().filter_map(|row| Some(width(row.get(column)?))).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let gap = " ".repeat(widest(column) - width(cell));
            if column == 0 { format!("{cell}{gap}") } else { format!("{gap}{cell}") }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn histogram(spread: &Spread) -> String {
    let bars = bars(spread);
    let tallest = bars.iter().map(|(_, chance)| *chance).fold(f64::MIN_POSITIVE, f64::max);
    let line = |(label, chance): &(String, f64)| {
        let bar = "█".repeat((chance / tallest * LONGEST_BAR).round() as usize);
        format!("{label:>9}  {:>6}  {bar}", percent(*chance, 1)).trim_end().to_owned()
    };
    bars.iter().map(line).collect::<Vec<_>>().join("\n")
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
