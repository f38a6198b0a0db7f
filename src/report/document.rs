//! A write-up, before it is put into any format. All its strings are plain text.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    pub title: String,
    pub blocks: Vec<Block>,
}

impl Document {
    pub fn figures(&self) -> impl Iterator<Item = &CaptionedPicture> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Figure(figure) => Some(figure),
            _ => None,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    Heading(String),
    Subheading(String),
    Paragraph(String),
    /// Small print: how a figure was reached, or whose rules these are.
    Aside(String),
    /// The player's own words, which may run to several lines.
    Quote(String),
    List(Vec<String>),
    Table(TextTable),
    Figure(CaptionedPicture),
    /// To another write-up, by its path from this one.
    Link {
        text: String,
        path: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextTable {
    pub header: Vec<String>,
    /// How many columns, from the left, hold words. The rest hold figures.
    pub labels: usize,
    pub rows: Vec<TextRow>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextRow {
    pub cells: Vec<String>,
    pub is_total: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CaptionedPicture {
    /// The picture's path from the write-up.
    pub path: String,
    pub caption: String,
}

impl CaptionedPicture {
    pub fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

/// The address of a file that has been uploaded to the folder at `base`.
pub fn address_under(base: &str, file_name: &str) -> String {
    let base = percent_encoded(base.trim());
    let joint = if base.is_empty() || base.ends_with(['/', '=']) { "" } else { "/" };
    format!("{base}{joint}{file_name}")
}

/// With nothing left in it that could end an address in any format.
fn percent_encoded(address: &str) -> String {
    let mut encoded = String::new();
    for byte in address.bytes() {
        if byte.is_ascii_alphanumeric() || b"-._~:/?#@!$&*+,;=%".contains(&byte) {
            encoded.push(char::from(byte));
        } else {
            encoded += &format!("%{byte:02X}");
        }
    }
    encoded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_uploaded_picture_is_known_by_its_name_and_cannot_break_out_of_its_address() {
        let figure = CaptionedPicture { path: "1-ford/ford-end.png".to_owned(), caption: String::new() };
        let address = |base| address_under(base, figure.file_name());
        assert_eq!(address("https://example.org/up/"), "https://example.org/up/ford-end.png");
        assert_eq!(address("/my maps (é)\"]"), "/my%20maps%20%28%C3%A9%29%22%5D/ford-end.png");
    }
}
