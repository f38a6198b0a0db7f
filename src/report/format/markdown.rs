//! Markdown, with tables as GitHub and most blogs write them.

use super::FigureSource;
use crate::report::document::{Block, TextTable};
use crate::words::on_one_line;

pub(super) fn with_title(title: &str, body: &str) -> String {
    format!("# {}\n\n{body}", escaped(title))
}

pub(super) fn block(block: &Block, source: FigureSource) -> String {
    match block {
        Block::Heading(text) => format!("## {}", escaped(text)),
        Block::Subheading(text) => format!("### {}", escaped(text)),
        Block::Paragraph(text) => line(text),
        Block::Aside(text) => format!("*{}*", escaped(text)),
        Block::Quote(text) => {
            let lines = text.lines().map(line).filter(|it| !it.is_empty()).map(|it| format!("> {it}"));
            lines.collect::<Vec<_>>().join("\n>\n")
        }
        Block::List(items) => items.iter().map(|item| format!("- {}", line(item))).collect::<Vec<_>>().join("\n"),
        Block::Table(rows) => table(rows),
        Block::Figure(figure) => {
            let caption = escaped(&figure.caption);
            match source {
                FigureSource::Address { address, .. } => format!("![{caption}]({address})\n\n*{caption}*"),
                FigureSource::Mark(mark) => format!("**{mark}**\n\n*{caption}*"),
            }
        }
        Block::Link { text, path } => format!("[{}]({path})", escaped(text)),
    }
}

fn table(table: &TextTable) -> String {
    let mut rule = String::new();
    for column in 0..table.header.len() {
        rule += if column < table.labels { "|:--" } else { "|--:" };
    }
    let mut lines = vec![table_row(&table.header, false), rule + "|"];
    lines.extend(table.rows.iter().map(|row| table_row(&row.cells, row.is_total)));
    lines.join("\n")
}

fn table_row(cells: &[String], is_bold: bool) -> String {
    let cell =
        |text: &String| if is_bold && !text.is_empty() { format!("**{}**", escaped(text)) } else { escaped(text) };
    let cells: Vec<String> = cells.iter().map(cell).collect();
    format!("| {} |", cells.join(" | "))
}

/// Text that Markdown will show as it is.
fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for letter in on_one_line(text).trim().chars() {
        match letter {
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '&' => safe += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => safe.extend(['\\', letter]),
            _ => safe.push(letter),
        }
    }
    safe
}

/// [`escaped`], and safe at the start of a line, where `- ` or `1. ` would begin a list.
fn line(text: &str) -> String {
    let mut safe = escaped(text);
    let digits = safe.bytes().take_while(u8::is_ascii_digit).count();
    let marks: &[char] = if digits == 0 { &['-', '+', '='] } else { &['.', ')'] };
    if safe[digits..].starts_with(marks) {
        safe.insert(digits, '\\');
    }
    safe
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_cannot_begin_a_list_or_make_a_link() {
        assert_eq!(super::line("1. Garde [x](y) *<i>"), r"1\. Garde \[x\](y) \*&lt;i&gt;");
        assert_eq!(super::line("- 1st Foot"), r"\- 1st Foot");
    }
}
