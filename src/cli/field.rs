//! The field, drawn in the terminal.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::console::clean;
use crate::engine::battle::{Arm, Ground, Setup, SideId, Square, Troops, UnitSetup};
use crate::words::Worded;
use crate::workbook::board::{Hue, square_text};
use crate::workbook::export;

/// With less room for a square than this, the field is drawn as a small map with a list under it.
const NARROWEST: usize = 9;
const WIDEST: usize = 22;
const TALLEST: usize = 10;
const FAINT: Style = Style::new().dimmed();

/// The field, for [`super::console::show`].
pub fn draw(setup: &Setup, troops: &Troops) -> String {
    draw_within(setup, troops, super::console::width().unwrap_or(100))
}

/// The colour of a side's text. Black, white and grey would not show, or not stand out, on some terminals.
pub fn style_of(setup: &Setup, side: SideId) -> Style {
    let colour = |side: SideId| match setup.sides[side].colour.map(Hue::of)? {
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

/// What is in one square.
#[derive(Clone, Default)]
struct Plot<'s> {
    ground: Ground,
    units: Vec<&'s UnitSetup>,
}

impl Plot<'_> {
    /// Its terrain and its troops, each with its colour.
    fn parts(&self, setup: &Setup, troops: &Troops) -> Vec<(String, Style)> {
        let terrain = (!self.ground.is_open()).then(|| (self.ground.to_string(), FAINT));
        let text = |unit: &&UnitSetup| {
            (clean(&square_text(Ground::OPEN, self.units.iter().copied(), troops)), style_of(setup, unit.side))
        };
        terrain.into_iter().chain(self.units.first().map(text)).collect()
    }
}

fn draw_within(setup: &Setup, troops: &Troops, width: usize) -> String {
    let (grid, columns) = (setup.grid, usize::from(setup.grid.columns()));
    let mut plots = vec![Plot::default(); grid.squares().count()];
    for (square, ground) in setup.ground.iter().filter(|(square, _)| grid.contains(**square)) {
        plots[grid.index(*square)].ground = *ground;
    }
    for (square, unit) in
        setup.units.iter().filter_map(|unit| Some((unit.place.square().filter(|it| grid.contains(*it))?, unit)))
    {
        plots[grid.index(square)].units.push(unit);
    }
    let letters = || (0..grid.columns()).map(|column| Square::new(column, 0).letter());
    let room = (width.saturating_sub(4) / columns).saturating_sub(1).min(WIDEST);
    if room < NARROWEST {
        let mut lines = vec![format!("  {}", letters().map(|letter| format!(" {letter} ")).collect::<String>())];
        for (number, row) in (1..).zip(plots.chunks(columns)) {
            lines.push(format!("{number:>2}{}", row.iter().map(|plot| token(plot, setup)).collect::<String>()));
        }
        for (square, plot) in grid.squares().zip(&plots).filter(|(_, plot)| !plot.units.is_empty()) {
            let parts = plot
                .parts(setup, troops)
                .into_iter()
                .map(|(text, style)| format!("{style}{}{style:#}", text.replace('\n', "; ")));
            lines.push(format!("{:>5}  {}", square.to_string(), parts.collect::<Vec<_>>().join("; ")));
        }
        return lines.join("\n");
    }
    let rule =
        |[left, middle, right]: [&str; 3]| format!("   {left}{}{right}", vec!["─".repeat(room); columns].join(middle));
    let mut lines =
        vec![format!("   {}", letters().map(|letter| format!(" {letter:^room$}")).collect::<String>().trim_end())];
    for (index, row) in plots.chunks(columns).enumerate() {
        lines.push(rule(if index == 0 { ["┌", "┬", "┐"] } else { ["├", "┼", "┤"] }));
        let cells: Vec<_> = row.iter().map(|plot| wrapped(plot.parts(setup, troops), room)).collect();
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
fn token(plot: &Plot, setup: &Setup) -> String {
    let Some(unit) = plot.units.first() else {
        let word = plot.ground.iter().next().map_or(".", Worded::word);
        return format!(" {FAINT}{word:2.2}{FAINT:#}");
    };
    let initial =
        |side: SideId| setup.sides[side].name.chars().find(char::is_ascii_alphabetic).map(|it| it.to_ascii_uppercase());
    let own = initial(unit.side).filter(|own| initial(unit.side.enemy()) != Some(*own));
    let mark = own.unwrap_or(if unit.side == SideId::First { '#' } else { '@' });
    let count = plot.units.iter().filter(|unit| unit.kind != Arm::General.word()).count();
    let (style, count) = (style_of(setup, unit.side), if count > 9 { "+".to_owned() } else { count.to_string() });
    format!(" {style}{mark}{count}{style:#}")
}

/// A line for each side and ally, with the forces that it has now. For [`super::console::show`].
pub fn forces(setup: &Setup) -> String {
    let all = export::forces_by_nation(setup);
    let lines = all.chunk_by(|a, b| (a.side, a.nation) == (b.side, b.nation)).map(|forces| {
        let (side, nation) = (forces[0].side, forces[0].nation);
        let types = forces.iter().filter(|force| force.strength.left() > 0).map(|force| match force.strength.left() {
            count if force.kind == Arm::General.word() => crate::words::counted(count, force.kind),
            count => format!("{count} {}", force.kind),
        });
        let types = Some(types.collect::<Vec<_>>().join(", "))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| "none left".to_owned());
        let coming = setup
            .units
            .iter()
            .filter(|it| it.nation == nation && it.place.square().is_none() && !it.place.is_lost())
            .count();
        let coming = if coming == 0 { String::new() } else { format!("; {coming} of them still to come") };
        let own = &setup.sides[side];
        let about = if nation == own.name {
            format!(
                "{} edge, command {:+}, {}",
                own.edge,
                own.command,
                crate::words::counted(setup.reserves[side], "reserve")
            )
            .replace("+0", "0")
        } else {
            format!("ally of {}", own.name)
        };
        let style = style_of(setup, side).bold();
        format!("{style}{}{style:#} {}", clean(nation), clean(&format!("({about}): {types}{coming}")))
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::battle::{Edge, Grid, PerSide, Place, Side};
    use crate::engine::rules::Combat;

    fn drawn(columns: usize, name: &str) -> Vec<String> {
        let side = |name: &str, edge| Side { name: name.to_owned(), colour: None, edge, command: 0 };
        let mut setup =
            Setup::new(Grid::new(columns, 2).unwrap(), PerSide([side(name, Edge::Top), side("Blue", Edge::Bottom)]));
        setup.units.push(UnitSetup::new(SideId::First, name, "infantry", Place::At(Square::new(1, 0))));
        let text = draw_within(&setup, &Combat::Viktory.standard_troops(), 100);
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
