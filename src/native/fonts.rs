//! The computer's own fonts, for letters that the built-in ones lack. None is read until such a letter is met.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::sync::{LazyLock, Mutex, PoisonError};

use fontdb::{Database, FaceInfo, ID, Style, Weight};
use resvg::usvg::FontData;
use skrifa::{FontRef, Tag};

use crate::report::{TextOutline, Typeface, has_letter};
use crate::sorting::ColdSort;

/// Fonts that are made for reading come before any other that happens to have the letters. These are the beginnings of
/// their names on Windows, macOS and Linux.
const PLAIN_FAMILIES: [&str; 11] = [
    "Microsoft YaHei",
    "Yu Gothic",
    "Meiryo",
    "Malgun Gothic",
    "Nirmala UI",
    "Leelawadee",
    "Segoe UI",
    "PingFang",
    "Hiragino Sans",
    "Apple SD Gothic",
    "Noto Sans",
];
/// A font with one of these tables has coloured pictures for letters, which one ink cannot draw.
const COLOUR_TABLES: [Tag; 4] = [Tag::new(b"COLR"), Tag::new(b"CBDT"), Tag::new(b"sbix"), Tag::new(b"SVG ")];

static INSTALLED: LazyLock<Mutex<InstalledFonts>> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    Mutex::new(InstalledFonts { database, chosen: HashMap::new(), loaded: HashMap::new() })
});
static UNLETTERED: Mutex<BTreeSet<char>> = Mutex::new(BTreeSet::new());

/// From now on, maps are lettered from the computer's fonts where the built-in ones will not do.
pub fn use_installed_fonts() {
    TextOutline::use_spare_letters(add_letters);
}

/// The letters that have been drawn as boxes, because no font has them.
#[cfg(feature = "cli")]
pub fn unlettered() -> String {
    UNLETTERED.lock().unwrap_or_else(PoisonError::into_inner).iter().collect()
}

fn add_letters(line: &mut TextOutline, mut text: &str, face: Typeface) {
    while let Some(first) = text.chars().next() {
        let found = INSTALLED.lock().unwrap_or_else(PoisonError::into_inner).font_for(text, face.is_bold());
        let length = found.as_ref().map_or(first.len_utf8(), |(_, length)| *length);
        match found {
            Some((font, _)) => line.add_in_font(&text[..length], font),
            None => {
                UNLETTERED.lock().unwrap_or_else(PoisonError::into_inner).insert(first);
                line.add_built_in(&text[..length], face);
            }
        }
        text = &text[length..];
    }
}

struct InstalledFonts {
    database: Database,
    /// For a text, in bold or not: its font, and how many of its bytes that can letter.
    chosen: HashMap<(String, bool), Option<(ID, usize)>>,
    loaded: HashMap<ID, Option<FontData>>,
}

impl InstalledFonts {
    /// The font that gets furthest into the text, and how far that is in bytes.
    fn font_for(&mut self, text: &str, is_bold: bool) -> Option<(FontData, usize)> {
        let Self { database, chosen, loaded } = self;
        let (id, length) =
            (*chosen.entry((text.to_owned(), is_bold)).or_insert_with(|| choose(database, text, is_bold)))?;
        let load = || database.with_face_data(id, |bytes, index| FontData::new(bytes.to_vec(), index));
        Some((loaded.entry(id).or_insert_with(load).clone()?, length))
    }
}

fn choose(database: &Database, text: &str, is_bold: bool) -> Option<(ID, usize)> {
    // A name that begins with a dot is macOS's own, such as the font that has a box for every letter.
    let mut faces: Vec<&FaceInfo> = database.faces().filter(|face| !family(face).starts_with('.')).collect();
    let weight = if is_bold { Weight::BOLD } else { Weight::NORMAL };
    faces.cold_sort_by_key(|face| {
        let plain = PLAIN_FAMILIES.iter().position(|plain| family(face).starts_with(plain));
        let is_slanted = face.style != Style::Normal;
        let unlikeness = (is_slanted, face.weight.0.abs_diff(weight.0), Reverse(face.stretch));
        (plain.unwrap_or(usize::MAX), unlikeness, face.post_script_name.clone())
    });

    let mut best = None;
    let mut furthest = 0;
    for face in faces {
        let length = database.with_face_data(face.id, |bytes, index| reach(bytes, index, text)).unwrap_or(0);
        if length > furthest {
            best = Some((face.id, length));
            furthest = length;
        }
        if furthest == text.len() {
            break;
        }
    }
    best
}

fn family(face: &FaceInfo) -> &str {
    face.families.first().map_or("", |(name, _)| name)
}

/// How many bytes of the text a font can letter before it lacks something.
fn reach(bytes: &[u8], index: u32, text: &str) -> usize {
    let Ok(font) = FontRef::from_index(bytes, index) else { return 0 };
    if COLOUR_TABLES.iter().any(|table| font.table_data(*table).is_some()) {
        return 0;
    }
    text.find(|letter| !has_letter(&font, letter)).unwrap_or(text.len())
}
