//! BBCode, in only the tags that every forum has. Few have tables, so a table becomes a list.

use super::FigureSource;
use crate::report::document::{Block, TextRow, TextTable};
use crate::words::on_one_line;

pub(super) fn with_title(title: &str, body: &str) -> String {
    format!("[b][u]{}[/u][/b]\n\n{body}", inert(title))
}

pub(super) fn block(block: &Block, source: FigureSource) -> String {
    match block {
        Block::Heading(text) => format!("[b]{}[/b]", inert(text)),
        Block::Subheading(text) => format!("[b][i]{}[/i][/b]", inert(text)),
        Block::Paragraph(text) => inert(text),
        Block::Aside(text) => format!("[i]{}[/i]", inert(text)),
        Block::Quote(text) => format!("[quote]{}[/quote]", text.lines().map(inert).collect::<Vec<_>>().join("\n")),
        Block::List(items) => list(items.iter().map(|item| inert(item))),
        Block::Table(table) => list(table.rows.iter().map(|row| row_in_words(table, row))),
        Block::Figure(figure) => {
            let picture = match source {
                FigureSource::Address { address, .. } => format!("[img]{address}[/img]"),
                FigureSource::Mark(mark) => format!("[b]{mark}[/b]"),
            };
            format!("{picture}\n[i]{}[/i]", inert(&figure.caption))
        }
        Block::Link { text, path } => format!("[url={path}]{}[/url]", inert(text)),
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[list]\n{}[/list]", items.map(|item| format!("[*]{item}\n")).collect::<String>())
}

/// `Bluderia, infantry: start 5, lost 2, left 3`.
fn row_in_words(table: &TextTable, row: &TextRow) -> String {
    let labels = row.cells.iter().take(table.labels);
    let labels: Vec<&str> = labels.map(String::as_str).filter(|label| !label.is_empty()).collect();
    let figures = table.header.iter().zip(&row.cells).skip(table.labels);
    let figures: Vec<String> = figures.map(|(name, figure)| format!("{} {figure}", name.to_lowercase())).collect();
    let text = inert(&format!("{}: {}", labels.join(", "), figures.join(", ")));
    if row.is_total { format!("[b]{text}[/b]") } else { text }
}

/// BBCode has no escape that all forums know, so whatever could be a tag gets a space of no width after its bracket.
fn inert(text: &str) -> String {
    let text = on_one_line(text);
    let mut parts = text.split('[');
    let mut safe = parts.next().unwrap_or_default().to_owned();
    for after_bracket in parts {
        safe.push('[');
        if could_be_tag(after_bracket) {
            safe.push('\u{200B}');
        }
        safe += after_bracket;
    }
    safe
}

fn could_be_tag(after_bracket: &str) -> bool {
    let from_name = after_bracket.trim_start_matches('/');
    let after_name = from_name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '*');
    let has_attribute = after_name.split(']').next().is_some_and(|inside| inside.contains('='));
    after_name.trim_start().starts_with(']') || has_attribute
}

#[cfg(test)]
mod tests {
    #[test]
    fn tags_in_a_name_are_broken_and_dice_notes_are_not() {
        let safe = super::inert("[b]A[/b] [url=x] [quote by=me] [*] [Red rolled 5, for 1 hit.]");
        assert_eq!(safe.replace('\u{200B}', "_"), "[_b]A[_/b] [_url=x] [_quote by=me] [_*] [Red rolled 5, for 1 hit.]");
    }
}
