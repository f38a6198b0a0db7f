//! The field, drawn in the terminal.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::console::clean;
use crate::app::{FieldView, Hue, SideId, Square, SquareView};

/// With less room for a square than this, the field is drawn as a small map with a list under it.
const NARROWEST: usize = 9;
const WIDEST: usize = 22;
const TALLEST: usize = 10;
/// The room for a row's number and the grid's left edge.
const MARGIN: usize = 4;
/// For output that is not to a terminal.
const USUAL_WIDTH: usize = 100;
const FAINT: Style = Style::new().dimmed();
const NO_BREAK_SPACE: &str = "\u{A0}";

/// The field, for [`super::console::show`].
pub fn draw(field: &FieldView) -> String {
    draw_within(field, super::console::width().unwrap_or(USUAL_WIDTH))
}

/// The colour of a side's text. Black, white and grey would not show, or not stand out, on some terminals.
pub fn style_of(field: &FieldView, side: SideId) -> Style {
    let colour = |side: SideId| match field.hues[side as usize]? {
        Hue::Red | Hue::Brown => Some(AnsiColor::Red),
        Hue::Orange | Hue::Yellow => Some(AnsiColor::Yellow),
        Hue::Green => Some(AnsiColor::Green),
        Hue::Blue => Some(AnsiColor::BrightBlue),
        Hue::Purple | Hue::Pink => Some(AnsiColor::Magenta),
        Hue::Grey | Hue::Black | Hue::White => None,
    };
    let first = colour(SideId::First).unwrap_or(AnsiColor::Cyan);
    let spare = if first == AnsiColor::Yellow { AnsiColor::Cyan } else { AnsiColor::Yellow };
    let second = colour(SideId::Second).filter(|second| *second != first).unwrap_or(spare);
    let own = if side == SideId::First { first } else { second };
    own.on_default()
}

/// A square's terrain and its troops, each with its colour.
fn parts(square: &SquareView, field: &FieldView) -> Vec<(String, Style)> {
    let mut parts = Vec::new();
    if !square.terrain.is_empty() {
        parts.push((square.terrain.clone(), FAINT));
    }
    if let Some(side) = square.side {
        parts.push((clean(&square.troops), style_of(field, side)));
    }
    parts
}

fn draw_within(field: &FieldView, width: usize) -> String {
    let column_width = width.saturating_sub(MARGIN) / usize::from(field.columns);
    // One character of each column is its right edge.
    let room = column_width.saturating_sub(1).min(WIDEST);
    let lines = if room < NARROWEST { small_map(field) } else { grid(field, room) };
    lines.join("\n")
}

fn column_letters(field: &FieldView) -> impl Iterator<Item = char> {
    (0..field.columns).map(|column| Square::new(column, 0).letter())
}

/// A token for each square, and then a line for each that has troops.
fn small_map(field: &FieldView) -> Vec<String> {
    let letters: String = column_letters(field).map(|letter| format!(" {letter} ")).collect();
    let mut lines = vec![format!("  {letters}")];
    for (number, row) in (1..).zip(field.squares.chunks(usize::from(field.columns))) {
        let tokens: String = row.iter().map(|square| token(square, field)).collect();
        lines.push(format!("{number:>2}{tokens}"));
    }

    for square in field.squares.iter().filter(|square| square.side.is_some()) {
        let mut texts = Vec::new();
        for (text, style) in parts(square, field) {
            texts.push(format!("{style}{}{style:#}", text.replace('\n', "; ")));
        }
        lines.push(format!("{:>5}  {}", square.name, texts.join("; ")));
    }
    lines
}

/// Ruled squares, each with so much room across for its words.
fn grid(field: &FieldView, room: usize) -> Vec<String> {
    let columns = usize::from(field.columns);
    let rule = |left: &str, middle: &str, right: &str| {
        format!("   {left}{}{right}", vec!["─".repeat(room); columns].join(middle))
    };
    let blank = " ".repeat(room);

    let letters: String = column_letters(field).map(|letter| format!(" {letter:^room$}")).collect();
    let mut lines = vec![format!("   {}", letters.trim_end())];
    for (index, row) in field.squares.chunks(columns).enumerate() {
        lines.push(if index == 0 { rule("┌", "┬", "┐") } else { rule("├", "┼", "┤") });
        let cells: Vec<_> = row.iter().map(|square| wrapped(parts(square, field), room)).collect();
        let height = cells.iter().map(Vec::len).max().unwrap_or(0).max(1);
        for line in 0..height {
            let label = if line == 0 { (index + 1).to_string() } else { String::new() };
            let texts: Vec<&str> = cells.iter().map(|cell| cell.get(line).unwrap_or(&blank).as_str()).collect();
            lines.push(format!("{label:>2} │{}│", texts.join("│")));
        }
    }
    lines.push(rule("└", "┴", "┘"));
    lines
}

/// Lines of exactly this width.
fn wrapped(parts: Vec<(String, Style)>, room: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for (text, style) in parts {
        for line in textwrap::wrap(&with_counts_tied(&text), room) {
            let padding = " ".repeat(room.saturating_sub(line.width()));
            lines.push(format!("{style}{}{style:#}{padding}", line.replace(NO_BREAK_SPACE, " ")));
        }
    }
    if lines.len() > TALLEST {
        lines.truncate(TALLEST - 1);
        lines.push(format!("{:room$}", "and more"));
    }
    lines
}

/// Keeps each count on the line of its troops.
fn with_counts_tied(text: &str) -> String {
    let mut tied = String::new();
    for word in text.split_inclusive(' ') {
        if word.trim().parse::<u16>().is_ok() {
            tied += &word.replace(' ', NO_BREAK_SPACE);
        } else {
            tied += word;
        }
    }
    tied
}

/// A square in three characters: a side's initial and its number of units, or the start of its terrain.
fn token(square: &SquareView, field: &FieldView) -> String {
    let Some(side) = square.side else {
        let word = if square.terrain.is_empty() { ".".to_owned() } else { square.terrain.to_lowercase() };
        return format!(" {FAINT}{word:2.2}{FAINT:#}");
    };
    let style = style_of(field, side);
    let count = if square.count > 9 { "+".to_owned() } else { square.count.to_string() };
    format!(" {style}{}{count}{style:#}", mark_of(field, side))
}

/// A side's initial, or a sign if it has none or its enemy has the same.
fn mark_of(field: &FieldView, side: SideId) -> char {
    let initial = |side: SideId| {
        field.sides[side as usize].chars().find(char::is_ascii_alphabetic).map(|it| it.to_ascii_uppercase())
    };
    match initial(side) {
        Some(own) if initial(side.enemy()) != Some(own) => own,
        _ if side == SideId::First => '#',
        _ => '@',
    }
}

/// A line for each side and ally, with the forces that it has now. For [`super::console::show`].
pub fn forces(field: &FieldView) -> String {
    let lines = field.forces.iter().map(|force| {
        let style = style_of(field, force.side).bold();
        format!("{style}{}{style:#} ({}): {}", clean(&force.name), clean(&force.about), clean(&force.troops))
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::battle::{Edge, Grid, PerSide, Setup, Side, UnitPlace, UnitSetup};
    use crate::engine::rules::{Ruleset, Settings};

    fn drawn(columns: usize, name: &str) -> Vec<String> {
        let side = |name: &str, edge| Side { name: name.to_owned(), colour: None, edge, command: 0 };
        let mut setup =
            Setup::new(Grid::new(columns, 2).unwrap(), PerSide([side(name, Edge::Top), side("Blue", Edge::Bottom)]));
        setup.units.push(UnitSetup::new(SideId::First, name, "infantry", UnitPlace::At(Square::new(1, 0))));
        let text = draw_within(&FieldView::of(&setup, &Ruleset::new(Settings::default())), 100);
        anstream::adapter::strip_str(&text).to_string().lines().map(str::to_owned).collect()
    }

    #[test]
    fn wide_characters_keep_the_grid_straight() {
        let lines = drawn(5, "武田信玄の騎馬軍団と足軽たち");
        assert!(lines[1..].iter().all(|line| line.width() == lines[1].width()), "{lines:#?}");
    }

    #[test]
    fn the_widest_field_fits_the_terminal() {
        let lines = drawn(26, "Red");
        assert!(lines.iter().all(|line| line.width() <= 80));
        assert!(lines[1].contains("R1"), "{lines:#?}");
        assert!(lines[3].contains("b1  Red: "), "{lines:#?}");
    }
}
