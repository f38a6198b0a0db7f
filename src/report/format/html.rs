//! A whole page, whose body also survives pasting into Blogger or WordPress: no script, no style sheet, and each block
//! on one line, because those editors turn a line break into `<br>`. Fonts and colours are left to the blog's theme.

use super::{FigureSource, PictureShown, each_block};
use crate::report::document::{Block, TextTable};
use crate::report::markup::xml;

const RULE: &str = "border-bottom:1px solid #bbb";

pub(super) fn with_title(title: &str, body: &str) -> String {
    let title = xml(title);
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
</head>
<body style="max-width:640px;margin:0 auto;padding:16px;font:17px/1.55 Georgia,serif;overflow-wrap:break-word">
<h1 style="line-height:1.2">{title}</h1>
{body}</body>
</html>
"#
    )
}

/// WordPress's editor makes a block of each element that is pasted, and keeps a caption with its picture only in a
/// `figure`.
pub(in crate::report) fn for_block_editor(blocks: &[Block], pictures: &[PictureShown]) -> String {
    let set_out = |it: &Block, source: FigureSource| match (it, source) {
        (Block::Figure(figure), FigureSource::Address { address, .. }) => {
            let caption = xml(&figure.caption);
            format!("<figure>{}<figcaption>{caption}</figcaption></figure>", image(address, &caption))
        }
        (_, source) => block(it, source),
    };
    each_block(blocks, pictures, set_out).join("\n") + "\n"
}

fn image(address: &str, escaped_caption: &str) -> String {
    let address = xml(address);
    format!(r#"<img src="{address}" alt="{escaped_caption}" width="640" style="max-width:100%;height:auto">"#)
}

pub(super) fn block(block: &Block, source: FigureSource) -> String {
    match block {
        Block::Heading(text) => format!(r#"<h2 style="line-height:1.25">{}</h2>"#, xml(text)),
        Block::Subheading(text) => format!(r#"<h3 style="line-height:1.25">{}</h3>"#, xml(text)),
        Block::Paragraph(text) => format!("<p>{}</p>", xml(text)),
        Block::Aside(text) => format!("<p><small><em>{}</em></small></p>", xml(text)),
        Block::Quote(text) => format!(
            r#"<blockquote style="margin:1em 0;padding-left:1em;border-left:3px solid #bbb"><p>{}</p></blockquote>"#,
            xml(text).replace('\n', "<br>")
        ),
        Block::List(items) => {
            format!("<ul>{}</ul>", items.iter().map(|item| format!("<li>{}</li>", xml(item))).collect::<String>())
        }
        Block::Table(rows) => table(rows),
        Block::Figure(figure) => {
            let caption = xml(&figure.caption);
            let picture = match source {
                FigureSource::Address { address, is_link: true } => {
                    format!(r#"<a href="{}">{}</a>"#, xml(address), image(address, &caption))
                }
                FigureSource::Address { address, is_link: false } => image(address, &caption),
                FigureSource::Mark(mark) => format!("<strong>{}</strong>", xml(&mark)),
            };
            format!(r#"<p style="text-align:center">{picture}<br><small><em>{caption}</em></small></p>"#)
        }
        Block::Link { text, path } => format!(r#"<p><a href="{}">{}</a></p>"#, xml(path), xml(text)),
    }
}

fn table(table: &TextTable) -> String {
    let header = table_row("th", &table.header, table.labels, false);
    let rows: String = table.rows.iter().map(|row| table_row("td", &row.cells, table.labels, row.is_total)).collect();
    format!(
        r#"<div style="overflow-x:auto"><table style="border-collapse:collapse;width:100%;font-size:85%"><thead>{header}</thead><tbody>{rows}</tbody></table></div>"#
    )
}

/// The first `labels` cells are set to the left, and the rest to the right.
fn table_row(tag: &str, cells: &[String], labels: usize, is_bold: bool) -> String {
    let mut row = String::new();
    for (column, text) in cells.iter().enumerate() {
        let align = if column < labels { "left" } else { "right" };
        let text = if is_bold { format!("<strong>{}</strong>", xml(text)) } else { xml(text) };
        row += &format!(r#"<{tag} style="text-align:{align};padding:3px 4px;{RULE}">{text}</{tag}>"#);
    }
    format!("<tr>{row}</tr>")
}
