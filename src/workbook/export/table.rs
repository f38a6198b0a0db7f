//! A table of text and numbers, and its form as a CSV file.

use std::borrow::Cow;

use crate::xlsx::Content;

/// What parts the columns of a CSV file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Separator {
    #[default]
    Comma,
    /// With decimal commas, as where Excel expects semicolons.
    Semicolon,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DataTable {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Content>>,
}

impl DataTable {
    pub fn new<T: Into<String>>(headings: impl IntoIterator<Item = T>) -> Self {
        Self { headings: headings.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    /// UTF-8 with a byte-order mark, so that Excel reads it. Text that would start a formula gets an apostrophe.
    pub fn to_csv(&self, separator: Separator) -> Vec<u8> {
        let (delimiter, point) = match separator {
            Separator::Comma => (b',', "."),
            Separator::Semicolon => (b';', ","),
        };
        let mut builder = csv::WriterBuilder::new();
        builder.delimiter(delimiter).terminator(csv::Terminator::CRLF).flexible(true);
        let mut writer = builder.from_writer("\u{FEFF}".as_bytes().to_vec());
        let field = |content| match content {
            &Content::Empty => Cow::Borrowed(&[][..]),
            &Content::Number(number) => Cow::Owned(number.to_string().replace('.', point).into_bytes()),
            Content::Text(text) => guarded(text),
        };
        // Writing to memory cannot fail.
        let _ = writer.write_record(self.headings.iter().map(|heading| guarded(heading)));
        for row in &self.rows {
            let _ = writer.write_record(row.iter().map(field));
        }
        writer.into_inner().unwrap_or_default()
    }
}

fn guarded(text: &str) -> Cow<'_, [u8]> {
    let mut text = crate::words::printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        text.insert(0, '\'');
    }
    text.into_bytes().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_would_start_a_formula_stays_text_and_numbers_stay_numbers() {
        let mut table = DataTable::new(["unit", "modifier"]);
        table.rows = vec![vec!["=1+1".into(), (-1).into()], vec!["a;b, c".into(), 0.5.into()]];
        let csv = |separator| String::from_utf8(table.to_csv(separator)).unwrap();
        assert_eq!(csv(Separator::Comma), "\u{feff}unit,modifier\r\n'=1+1,-1\r\n\"a;b, c\",0.5\r\n");
        assert_eq!(csv(Separator::Semicolon), "\u{feff}unit;modifier\r\n'=1+1;-1\r\n\"a;b, c\";0,5\r\n");
    }
}
