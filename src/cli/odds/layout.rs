//! Percentages, tables and histograms as plain text.

use unicode_width::UnicodeWidthStr;

use crate::cli::console::clean;
use crate::engine::odds::Spread;

const MOST_BARS: usize = 16;
const LONGEST_BAR: f64 = 30.0;

/// Only what is certain shows as 100%, and only what never happens as 0%.
pub fn percent(chance: f64, decimals: usize) -> String {
    let (percent, least) = (chance * 100.0, 0.1f64.powi(decimals as i32));
    if percent > 0.0 && percent < least / 2.0 {
        format!("<{least:.decimals$}%")
    } else if chance < 1.0 - 1e-13 && percent >= 100.0 - least / 2.0 {
        format!(">{:.decimals$}%", 100.0 - least)
    } else {
        format!("{percent:.decimals$}%")
    }
}

/// `20,000 battles`.
pub fn many(count: u64, noun: &str) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{} {noun}{}", groups.join(","), if count == 1 { "" } else { "s" })
}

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

/// A bar for each value or run of values. The rare ones at either end are counted in the first and last bars.
pub fn histogram(spread: &Spread) -> String {
    let (chances, low, high) = (&spread.0, spread.quantile(0.002), spread.quantile(0.998));
    let step = (high - low + 1).div_ceil(MOST_BARS);
    let bar = |start: usize| {
        let first = if start == low { chances.iter().position(|chance| *chance > 0.0) } else { None };
        let last = if start + step > high { chances.iter().rposition(|chance| *chance > 0.0) } else { None };
        let (first, last) = (first.unwrap_or(start), last.unwrap_or(start + step - 1));
        let label = if first == last { first.to_string() } else { format!("{first}-{last}") };
        (label, chances.iter().take(last + 1).skip(first).sum::<f64>())
    };
    let bars: Vec<(String, f64)> = (low..=high).step_by(step).map(bar).collect();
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
    fn rounding_never_makes_a_chance_look_certain() {
        let shown = [0.0, 1e-9, 0.4567, 0.99999, 1.0].map(|chance| percent(chance, 1));
        assert_eq!(shown, ["0.0%", "<0.1%", "45.7%", ">99.9%", "100.0%"]);
    }

    #[test]
    fn a_histogram_counts_rare_values_in_its_end_bars() {
        let lines = histogram(&Spread(vec![0.0, 0.001, 0.199, 0.6, 0.199, 0.0, 0.001, 0.0]));
        let bars = ["      1-2   20.0%  ██████████", "        3   60.0%  ", "      4-6   20.0%  ██████████"];
        assert_eq!(lines, format!("{}\n{}{}\n{}", bars[0], bars[1], "█".repeat(30), bars[2]));
    }
}
