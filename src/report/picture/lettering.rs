//! Turns a line of text into outlines: in the DejaVu fonts that are built in, and where those lack a letter, in
//! whatever the front end can find.

use std::fmt::Write;
use std::sync::OnceLock;

use resvg::tiny_skia::{self, PathSegment};
use resvg::usvg::{self, FontData, FontKey, FontResolver, Node};
use skrifa::{FontRef, MetadataProvider};
use unicode_bidi::ParagraphBidiInfo;

use crate::report::markup::xml;
use crate::words::printable;

/// The size at which outlines are made. Their points are whole numbers, which keeps an SVG file small.
pub const EM: f32 = 256.0;
/// The width of the space between words, for each of a pen's size.
pub const WORD_SPACE: f32 = 0.33;
/// Latin, Greek, Cyrillic and Armenian come before it. Their letters do not join, so they may stand beside another font's.
const FIRST_JOINING_LETTER: char = '\u{590}';

/// Adds letters to the end of a line, from fonts that are not built in.
pub type SpareLetters = fn(&mut TextOutline, &str, Typeface);

/// The fonts are the computer's, and so the same for every picture.
static SPARE_LETTERS: OnceLock<SpareLetters> = OnceLock::new();

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Typeface {
    /// It has the most alphabets, so the others fall back on it.
    Label,
    Title,
    Plain,
    Italic,
}

impl Typeface {
    #[cfg(any(feature = "native", feature = "page"))]
    pub fn is_bold(self) -> bool {
        matches!(self, Self::Label | Self::Title)
    }

    fn font(self) -> &'static [u8] {
        match self {
            Self::Label => dejavu::sans_condensed::bold(),
            Self::Title => dejavu::serif_condensed::bold(),
            Self::Plain => dejavu::serif_condensed::regular(),
            Self::Italic => dejavu::serif_condensed::italic(),
        }
    }

    /// Whether it has every letter, or falls back on one that has.
    fn can_letter(self, text: &str) -> bool {
        let is_in = |face: Self, letter| FontRef::new(face.font()).is_ok_and(|font| has_letter(&font, letter));
        text.chars().all(|letter| letter.is_ascii() || is_in(self, letter) || is_in(Self::Label, letter))
    }
}

/// Joiners, marks of direction and selectors of a letter's form are not drawn, so any font will do for them.
pub fn has_letter(font: &FontRef, letter: char) -> bool {
    let is_unseen = matches!(letter, '\u{200B}'..='\u{200F}' | '\u{FE00}'..='\u{FE0F}' | '\u{E0000}'..='\u{E01EF}');
    is_unseen || font.charmap().map(letter).is_some()
}

/// One font, with [`Typeface::Label`] to fall back on.
struct ChosenFont(FontData);

const CHOSEN: FontKey = FontKey(0);
const FALLBACK: FontKey = FontKey(1);

impl FontResolver for ChosenFont {
    fn select_font(&self, _: &usvg::Font) -> Option<FontKey> {
        Some(CHOSEN)
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        Some(FALLBACK)
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(if key == CHOSEN { self.0.clone() } else { FontData::new(Typeface::Label.font(), 0) })
    }
}

/// A stretch of a line that is lettered in one way.
#[derive(Debug, PartialEq)]
enum LinePiece {
    BuiltIn(String),
    Spare(String),
    Space,
}

/// The pieces of a line from left to right, whichever way it is read.
fn pieces(text: &str, face: Typeface) -> Vec<LinePiece> {
    let mut pieces = Vec::new();
    let (levels, runs) = ParagraphBidiInfo::new(text, None).visual_runs(0..text.len());
    for run in runs {
        let first = pieces.len();
        let is_from_right = levels[run.start].is_rtl();
        let run = &text[run];
        // Urdu has most of Arabic's letters, and would otherwise change its font from word to word.
        let is_all_spare = is_from_right && !face.can_letter(run);
        for (index, word) in run.split(' ').enumerate() {
            if index > 0 {
                pieces.push(LinePiece::Space);
            }
            pieces.extend(pieces_of_word(word, face, is_all_spare));
        }
        if is_from_right {
            pieces[first..].reverse();
        }
    }
    pieces
}

/// Letters that may join come from one font, even if only one of them is lacking.
fn pieces_of_word(word: &str, face: Typeface, is_all_spare: bool) -> Vec<LinePiece> {
    let letters: Vec<char> = word.chars().collect();
    let mut pieces = Vec::new();
    for stretch in letters.chunk_by(|a, b| (*a < FIRST_JOINING_LETTER) == (*b < FIRST_JOINING_LETTER)) {
        let text: String = stretch.iter().collect();
        let is_spare = !face.can_letter(&text) || (is_all_spare && stretch[0] >= FIRST_JOINING_LETTER);
        pieces.push(if is_spare { LinePiece::Spare(text) } else { LinePiece::BuiltIn(text) });
    }
    pieces
}

/// A line of text at size [`EM`], starting from the origin on its baseline.
#[derive(Clone, Debug, Default)]
pub struct TextOutline {
    pub(super) path: String,
    pub(super) width: f32,
}

impl TextOutline {
    /// Only the first call counts. Without one, a letter that the built-in fonts lack is an empty box.
    #[cfg(any(feature = "native", feature = "page"))]
    pub fn use_spare_letters(spare: SpareLetters) {
        SPARE_LETTERS.get_or_init(|| spare);
    }

    pub(super) fn of(text: &str, face: Typeface) -> Self {
        let text = printable(text).replace('\n', " ");
        let mut line = Self::default();
        if face.can_letter(&text) {
            line.add_built_in(&text, face);
            return line;
        }
        let add_spare = SPARE_LETTERS.get().copied().unwrap_or(Self::add_built_in);
        for piece in pieces(text.trim(), face) {
            match piece {
                LinePiece::BuiltIn(text) => line.add_built_in(&text, face),
                LinePiece::Spare(text) => add_spare(&mut line, &text, face),
                LinePiece::Space => line.width += WORD_SPACE * EM,
            }
        }
        line
    }

    pub fn add_built_in(&mut self, text: &str, face: Typeface) {
        self.add_in_font(text, FontData::new(face.font(), 0));
    }

    pub fn add_in_font(&mut self, text: &str, font: FontData) {
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"><text x="{}" font-size="{EM}">{}</text></svg>"#,
            self.width,
            xml(text)
        );
        let resolvers = usvg::Resolvers { font: &ChosenFont(font), ..usvg::Resolvers::default() };
        if let Ok(tree) = usvg::Tree::from_str(&svg, &usvg::Options::default(), &resolvers) {
            self.gather(tree.root());
        }
    }

    /// Adds letters that were painted `size` pixels to the em, a byte for each pixel. The picture is twice that high,
    /// with their baseline three quarters of the way down, and has half an em to spare at each end.
    #[cfg(any(test, feature = "page"))]
    pub fn add_painted(&mut self, pixels: &[u8], size: u16) {
        let width = pixels.len() / usize::from(2 * size);
        let scale = EM / f32::from(size);
        let placing = tiny_skia::Transform::from_row(scale, 0.0, 0.0, scale, self.width - 0.5 * EM, -1.5 * EM);
        let outline = super::tracing::InkedPixels { pixels, width }.outline();
        if let Some(placed) = outline.and_then(|outline| outline.transform(placing)) {
            self.trace(&placed);
        }
        self.width += width as f32 * scale - EM;
    }

    fn gather(&mut self, group: &usvg::Group) {
        for node in group.children() {
            match node {
                Node::Text(text) => {
                    self.width = text.bounding_box().right();
                    self.gather(text.flattened());
                }
                Node::Group(group) => self.gather(group),
                Node::Path(path) => self.trace(path.data()),
                Node::Image(_) => {}
            }
        }
    }

    /// Adds a path, in whole numbers. Only a move is measured from the origin: the rest are from where the pen is.
    fn trace(&mut self, path: &tiny_skia::Path) {
        let mut pen = (0, 0);
        for segment in path.segments() {
            let (command, points): (char, &[tiny_skia::Point]) = match segment {
                PathSegment::MoveTo(to) => ('M', &[to]),
                PathSegment::LineTo(to) => ('l', &[to]),
                PathSegment::QuadTo(control, to) => ('q', &[control, to]),
                PathSegment::CubicTo(first, second, to) => ('c', &[first, second, to]),
                PathSegment::Close => ('z', &[]),
            };
            self.path.push(command);
            let (from_x, from_y) = if command == 'M' { (0, 0) } else { pen };
            let mut gap = "";
            for point in points {
                let x = point.x.round() as i32;
                let y = point.y.round() as i32;
                let _ = write!(self.path, "{gap}{} {}", x - from_x, y - from_y);
                pen = (x, y);
                gap = " ";
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut_up(text: &str) -> String {
        let shown = pieces(text, Typeface::Title).into_iter().map(|piece| match piece {
            LinePiece::BuiltIn(text) => text,
            LinePiece::Spare(text) => format!("<{text}>"),
            LinePiece::Space => "_".to_owned(),
        });
        shown.collect()
    }

    #[test]
    fn only_what_the_built_in_fonts_lack_is_lettered_from_others() {
        assert_eq!(cut_up("第1軍 Müller राजपूत"), "<第>1<軍>_Müller_<राजपूत>");
        assert!(Typeface::Italic.can_letter("Łódź Русские Ἀθῆναι ירושלים\u{200F}"));
    }

    #[test]
    fn words_that_are_read_from_the_right_are_set_from_the_right() {
        assert_eq!(cut_up("Fort ܐܒ ܓܕ"), "Fort_<ܓܕ>_<ܐܒ>");
        assert_eq!(cut_up("ٹھٹھہ کا قلعہ"), "<قلعہ>_<کا>_<ٹھٹھہ>");
    }

    #[test]
    fn painted_letters_stand_on_the_baseline_after_those_before() {
        // A block one em square.
        let is_inked = |index: usize| (32..96).contains(&(index % 128)) && (32..96).contains(&(index / 128));
        let pixels: Vec<u8> = (0..128 * 128).map(|index| is_inked(index).into()).collect();
        let mut line = TextOutline { path: String::new(), width: 1000.0 };
        line.add_painted(&pixels, 64);
        assert_eq!(line.width, 1000.0 + EM);
        assert!(line.path.starts_with("M1002 -256l"), "{}", line.path);
    }
}
