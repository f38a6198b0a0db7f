//! The field, drawn in the terminal.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::console::clean;
use crate::app::{FieldView, Hue, SideId, Square, SquareView};

/// With less room for a square than this, the field is drawn as a small map with a list under it.
const NARROWEST: usize = 9;
const WIDEST: usize = 22;
const TALLEST: usize = 10;
const FAINT: Style = Style::new().dimmed();

/// The field, for [`super::console::show`].
pub fn draw(field: &FieldView) -> String {
    draw_within(field, super::console::width().unwrap_or(100))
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
    if side == SideId::First { first } else { second }.on_default()
}

/// A square's terrain and its troops, each with its colour.
fn parts(square: &SquareView, field: &FieldView) -> Vec<(String, Style)> {
    let terrain = (!square.terrain.is_empty()).then(|| (square.terrain.clone(), FAINT));
    terrain.into_iter().chain(square.side.map(|side| (clean(&square.troops), style_of(field, side)))).collect()
}

fn draw_within(field: &FieldView, width: usize) -> String {
    let plots = &field.squares;
    let columns = usize::from(field.columns);
    let letters = || (0..field.columns).map(|column| Square::new(column, 0).letter());
    let room = (width.saturating_sub(4) / columns).saturating_sub(1).min(WIDEST);
    if room < NARROWEST {
        let mut lines = vec![format!("  {}", letters().map(|letter| format!(" {letter} ")).collect::<String>())];
        for (number, row) in (1..).zip(plots.chunks(columns)) {
            lines.push(format!("{number:>2}{}", row.iter().map(|plot| token(plot, field)).collect::<String>()));
        }
        for plot in plots.iter().filter(|plot| plot.side.is_some()) {
            let parts = parts(plot, field)
                .into_iter()
                .map(|(text, style)| format!("{style}{}{style:#}", text.replace('\n', "; ")));
            lines.push(format!("{:>5}  {}", plot.name, parts.collect::<Vec<_>>().join("; ")));
        }
        return lines.join("\n");
    }
    let rule =
        |[left, middle, right]: [&str; 3]| format!("   {left}{}{right}", vec!["─".repeat(room); columns].join(middle));
    let mut lines =
        vec![format!("   {}", letters().map(|letter| format!(" {letter:^room$}")).collect::<String>().trim_end())];
    for (index, row) in plots.chunks(columns).enumerate() {
        lines.push(rule(if index == 0 { ["┌", "┬", "┐"] } else { ["├", "┼", "┤"] }));
        let cells: Vec<_> = row.iter().map(|plot| wrapped(parts(plot, field), room)).collect();
        for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0).max(1) {
            let label = if line == 0 { (index + 1).to_string() } else { String::new() };
            let texts = cells.iter().map(|cell| cell.get(line).cloned().unwrap_or_else(|| " ".repeat(room)));
            lines.push(format!("{label:>2} │{}│", texts.collect::<Vec<_>>().join("│")));
        }
    }
    lines.push(rule(["└", "┴", "┘"]));
    lines.join("\n")
}

/// Lines of exactly this width.
fn wrapped(parts: Vec<(String, Style)>, room: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for (text, style) in parts {
        // A count stays on the line of its troops.
        let tied: String = text
            .split_inclusive(' ')
            .map(|word| if word.trim().parse::<u16>().is_ok() { word.replace(' ', "\u{A0}") } else { word.to_owned() })
            .collect();
        let padded = |line: &str| {
            format!("{style}{}{style:#}{}", line.replace('\u{A0}', " "), " ".repeat(room.saturating_sub(line.width())))
        };
        lines.extend(textwrap::wrap(&tied, room).iter().map(|line| padded(line)));
    }
    if lines.len() > TALLEST {
        lines.truncate(TALLEST - 1);
        lines.push(format!("{:room$}", "and more"));
    }
    lines
}

/// A square in three characters: a side's initial and its number of units, or the start of its terrain.
fn token(plot: &SquareView, field: &FieldView) -> String {
    let Some(side) = plot.side else {
        let word = if plot.terrain.is_empty() { ".".to_owned() } else { plot.terrain.to_lowercase() };
        return format!(" {FAINT}{word:2.2}{FAINT:#}");
    };
    let initial = |side: SideId| {
        field.sides[side as usize].chars().find(char::is_ascii_alphabetic).map(|it| it.to_ascii_uppercase())
    };
    let own = initial(side).filter(|own| initial(side.enemy()) != Some(*own));
    let mark = own.unwrap_or(if side == SideId::First { '#' } else { '@' });
    let style = style_of(field, side);
    let count = if plot.count > 9 { "+".to_owned() } else { plot.count.to_string() };
    format!(" {style}{mark}{count}{style:#}")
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
        assert!(lines[1].contains("R1") && lines[3].contains("b1  Red: "), "{lines:#?}");
    }
}
