//! A write-up as the place that it is going to will take it: without its title, and with no link that would be dead.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Format;
use super::document::{Block, Document, address_under};
use super::format::{PictureShown, html};
use super::markup::xml;
use crate::words::{counted, worded};

worded! {
    /// Where a post is going.
    pub enum Outlet {
        WordPress = "wordpress",
        Blogger = "blogger" | "blogspot",
        Forum = "forum" | "bbcode",
        Markdown = "markdown" | "md",
        OtherBlog = "html" | "blog",
        Email = "email" | "word",
    }
}

impl Outlet {
    #[cfg(any(test, feature = "page"))]
    pub fn label(self) -> &'static str {
        match self {
            Self::WordPress => "WordPress",
            Self::Blogger => "Blogger",
            Self::Forum => "A forum (BBCode)",
            Self::Markdown => "A Markdown site",
            Self::OtherBlog => "Another blog, or WordPress's classic editor",
            Self::Email => "An e-mail or a document",
        }
    }

    /// Whether pictures may be pasted inside the text. WordPress's block editor takes them out again, and uploads them.
    pub fn takes_pictures(self) -> bool {
        matches!(self, Self::WordPress | Self::Email)
    }

    pub fn takes_html(self) -> bool {
        !matches!(self, Self::Forum | Self::Markdown)
    }

    /// Whether its pictures are likely to lie in one folder on the web. Blogger gives each an address of its own.
    #[cfg(any(test, feature = "page"))]
    pub fn takes_address(self) -> bool {
        !self.takes_pictures() && self != Self::Blogger
    }

    /// Pictures are copied from a page in a browser, and all else from a file of text.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::WordPress | Self::Email => "post.html",
            Self::Markdown => "post.md",
            Self::Blogger | Self::Forum | Self::OtherBlog => "post.txt",
        }
    }

    /// What it is given if it takes only plain text.
    fn format(self) -> Format {
        match self {
            Self::WordPress | Self::Blogger | Self::OtherBlog => Format::Html,
            Self::Forum => Format::BbCode,
            Self::Markdown | Self::Email => Format::Markdown,
        }
    }

    /// WordPress would obey `[gallery]` in a note, so a space of no width goes after such a bracket.
    fn made_inert(self, html: String) -> String {
        if !matches!(self, Self::WordPress | Self::OtherBlog) {
            return html;
        }
        let mut safe = String::with_capacity(html.len());
        for part in html.split_inclusive('[') {
            if !safe.is_empty() && part.starts_with(|letter: char| letter.is_ascii_lowercase()) {
                safe.push('\u{200B}');
            }
            safe += part;
        }
        safe
    }

    fn how_to_paste(self) -> &'static str {
        match self {
            Self::WordPress => "In a new post, click below the title and paste.",
            Self::Blogger => "In a new post, choose HTML view and paste.",
            Self::Forum => "Paste it into your message, in the plain or source view if there is one.",
            Self::Markdown => "Paste it into your post.",
            Self::OtherBlog => "In a new post, choose the HTML, Text or Code view and paste.",
            Self::Email => "Paste it into your message or document.",
        }
    }

    fn how_to_place_pictures(self) -> &'static str {
        match self {
            Self::Blogger => "In Compose view, put each in place of its mark with Insert image.",
            Self::Forum => "Attach each, or link it from a picture host, in place of its mark.",
            _ => "Put each in place of its mark.",
        }
    }

    /// The address of a folder as a link from here must give it. `None` if no reader could follow it.
    fn web_address(self, typed: &str) -> Option<String> {
        let first_step = typed.split('/').next().unwrap_or_default().to_lowercase();
        if first_step == "http:" || first_step == "https:" {
            Some(typed.to_owned())
        } else if first_step.ends_with(':') || typed.contains('\\') {
            None
        } else if first_step.trim_matches('.').contains('.') {
            Some(format!("https://{typed}"))
        } else {
            // A site of the player's own may have the folder.
            (self != Self::Forum).then(|| typed.to_owned())
        }
    }
}

/// One of a post's pictures.
pub struct PostedPicture {
    /// It begins with its number, so that a folder lists them in order.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl PostedPicture {
    /// Those that the write-up shows, in order. `read` gives a file by its path from the write-up.
    pub fn all_in<E>(document: &Document, read: &dyn Fn(&str) -> Result<Vec<u8>, E>) -> Result<Vec<Self>, E> {
        let digits = document.figures().count().to_string().len().max(2);
        let mut pictures = Vec::new();
        for (number, figure) in (1..).zip(document.figures()) {
            pictures
                .push(Self { name: format!("{number:0digits$}-{}", figure.file_name()), bytes: read(&figure.path)? });
        }
        Ok(pictures)
    }

    fn as_address(&self) -> String {
        let kind = match self.name.rsplit('.').next() {
            Some("gif") => "gif",
            Some("jpg") => "jpeg",
            _ => "png",
        };
        format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(&self.bytes))
    }
}

pub struct PastablePost {
    outlet: Outlet,
    pub title: String,
    /// For a box that takes plain text. It never has a picture inside it.
    pub text: String,
    /// HTML, for an editor that shows what the post will look like.
    pub rich: Option<String>,
    /// Whether the player must upload the pictures.
    pub needs_upload: bool,
    /// What the player must do once it is copied.
    pub steps: Vec<String>,
}

impl PastablePost {
    /// `image_base` is the folder that the pictures will be uploaded to, if the player has said.
    pub fn of(document: &Document, pictures: &[PostedPicture], outlet: Outlet, image_base: Option<&str>) -> Self {
        let typed_base = image_base.map(str::trim).filter(|typed| !typed.is_empty());
        let base = typed_base.and_then(|typed| outlet.web_address(typed));
        let has_pictures_inside = outlet.takes_pictures() && base.is_none();

        let mut outside = Vec::new();
        for picture in pictures {
            outside.push(match &base {
                Some(base) => PictureShown::Linked(address_under(base, &picture.name)),
                None => PictureShown::Marked(picture.name.clone()),
            });
        }
        // The other write-ups that it leads to are not on the web.
        let mut blocks = document.blocks.clone();
        blocks.retain(|block| !matches!(block, Block::Link { .. }));
        let text = outlet.made_inert(outlet.format().body(&blocks, &outside));

        let inside = || pictures.iter().map(|picture| PictureShown::Inside(picture.as_address())).collect();
        let shown: Vec<PictureShown> = if has_pictures_inside { inside() } else { outside };
        let rich = outlet.takes_html().then(|| match outlet {
            Outlet::WordPress => outlet.made_inert(html::for_block_editor(&blocks, &shown)),
            _ => outlet.made_inert(Format::Html.body(&blocks, &shown)),
        });

        let mut steps = vec![outlet.how_to_paste().to_owned()];
        if !pictures.is_empty() {
            steps.push(picture_step(outlet, pictures.len(), base.as_deref()));
            if let (Some(typed), None) = (typed_base, &base) {
                steps
                    .push(format!("\"{typed}\" is no address on the web, so it was not used. Begin it with https://."));
            }
        }
        let needs_upload = !has_pictures_inside && !pictures.is_empty();
        Self { outlet, title: document.title.clone(), text, rich, needs_upload, steps }
    }

    /// What goes in [`Outlet::file_name`].
    pub fn file(&self) -> String {
        match &self.rich {
            Some(rich) if self.outlet.takes_pictures() => format!(
                "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>{}</title>\n<body style=\"max-width:640px;margin:auto\">\n{rich}",
                xml(&self.title)
            ),
            _ => self.text.clone(),
        }
    }
}

fn picture_step(outlet: Outlet, count: usize, base: Option<&str>) -> String {
    let pictures = counted(count as u64, "picture");
    match (base, outlet) {
        (Some(base), _) => format!("Upload the {pictures} to {base}, with no change of name."),
        (None, Outlet::WordPress) => {
            format!("WordPress uploads the {pictures} itself. Let it finish before you publish.")
        }
        (None, Outlet::Email) => format!("That brings the {pictures} with it."),
        (None, _) => format!("The {pictures} must be uploaded. {}", outlet.how_to_place_pictures()),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_shortcode_is_broken_and_a_dice_note_is_not() {
        let safe = super::Outlet::WordPress.made_inert("a [gallery] [Red rolled 5.]".to_owned());
        assert_eq!(safe.replace('\u{200B}', "_"), "a [_gallery] [Red rolled 5.]");
    }
}
