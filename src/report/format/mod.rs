//! The formats that a write-up comes in, a file for each.

mod bbcode;
pub(super) mod html;
mod markdown;

use super::document::{Block, Document, address_under};
use crate::words::worded;

worded! {
    #[derive(Default)]
    pub enum Format {
        #[default]
        Html = "html" | "htm",
        Markdown = "markdown" | "md",
        BbCode = "bbcode" | "bb",
    }
}

/// How a picture comes into the text.
pub(super) enum PictureShown {
    /// From this address, which a reader may follow to see it larger.
    Linked(String),
    /// As this `data:` address.
    Inside(String),
    /// Not at all: a mark says that the file of this name goes there.
    Marked(String),
}

/// A picture as a format must set it out.
enum FigureSource<'s> {
    Address { address: &'s str, is_link: bool },
    Mark(String),
}

/// Sets out each block, giving each figure the next of the pictures.
fn each_block(blocks: &[Block], pictures: &[PictureShown], set_out: fn(&Block, FigureSource) -> String) -> Vec<String> {
    let mut texts = Vec::new();
    let mut shown = 0;
    for block in blocks {
        let source = match pictures.get(shown) {
            Some(PictureShown::Linked(address)) => FigureSource::Address { address, is_link: true },
            Some(PictureShown::Inside(address)) => FigureSource::Address { address, is_link: false },
            Some(PictureShown::Marked(name)) => FigureSource::Mark(format!("PICTURE {} GOES HERE: {name}", shown + 1)),
            None => FigureSource::Mark(String::new()),
        };
        texts.push(set_out(block, source));
        if matches!(block, Block::Figure(_)) {
            shown += 1;
        }
    }
    texts
}

impl Format {
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Html => "report.html",
            Self::Markdown => "report.md",
            Self::BbCode => "report.bbcode.txt",
        }
    }

    /// The whole file. Its pictures are beside it, or else in the folder on the web at `image_base`.
    pub(super) fn render(self, document: &Document, image_base: Option<&str>) -> String {
        let mut pictures = Vec::new();
        for figure in document.figures() {
            pictures.push(match image_base {
                Some(base) => PictureShown::Linked(address_under(base, figure.file_name())),
                // A forum has no "beside".
                None if self == Self::BbCode => PictureShown::Marked(figure.path.clone()),
                None => PictureShown::Linked(figure.path.clone()),
            });
        }
        let body = self.body(&document.blocks, &pictures);
        match self {
            Self::Html => html::with_title(&document.title, &body),
            Self::Markdown => markdown::with_title(&document.title, &body),
            Self::BbCode => bbcode::with_title(&document.title, &body),
        }
    }

    /// There is one of the `pictures` for each figure, in order.
    pub(super) fn body(self, blocks: &[Block], pictures: &[PictureShown]) -> String {
        let body = match self {
            Self::Html => each_block(blocks, pictures, html::block).join("\n"),
            Self::Markdown => each_block(blocks, pictures, markdown::block).join("\n\n"),
            Self::BbCode => each_block(blocks, pictures, bbcode::block).join("\n\n"),
        };
        body + "\n"
    }
}
