//! The formats that a write-up comes in, a file for each.

mod bbcode;
mod html;
mod markdown;

use super::document::Document;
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

impl Format {
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Html => "report.html",
            Self::Markdown => "report.md",
            Self::BbCode => "report.bbcode.txt",
        }
    }

    pub(super) fn render(self, document: &Document, image_base: Option<&str>) -> String {
        match self {
            Self::Html => html::render(document, image_base),
            Self::Markdown => markdown::render(document, image_base),
            Self::BbCode => bbcode::render(document, image_base),
        }
    }
}
