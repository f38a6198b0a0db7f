//! A write-up, before it is put into any format. All its strings are plain text.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    pub title: String,
    pub blocks: Vec<Block>,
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
    /// Where the picture is: beside the write-up, or at the address to which it was uploaded.
    pub fn address(&self, image_base: Option<&str>) -> String {
        let Some(base) = image_base else { return self.path.clone() };
        let base = percent_encoded(base.trim());
        let joint = if base.is_empty() || base.ends_with(['/', '=']) { "" } else { "/" };
        let file_name = self.path.rsplit('/').next().unwrap_or_default();
        format!("{base}{joint}{file_name}")
    }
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
        assert_eq!(figure.address(None), "1-ford/ford-end.png");
        assert_eq!(figure.address(Some("https://example.org/up/")), "https://example.org/up/ford-end.png");
        assert_eq!(figure.address(Some("/my maps (é)\"]")), "/my%20maps%20%28%C3%A9%29%22%5D/ford-end.png");
    }
}
