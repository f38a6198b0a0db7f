//! An SVG picture in the making, as wide as a blog's column.

use std::collections::HashMap;

use super::lettering::{EM, TextOutline, Typeface, WORD_SPACE};
use super::{CanvasPoint, Picture};
use crate::engine::battle::NationColour;
use crate::report::markup::xml;

pub const WIDTH: f32 = 640.0;
pub const PAPER: NationColour = NationColour([0xFB, 0xF7, 0xEC]);
pub const INK: NationColour = NationColour([0x2B, 0x24, 0x1C]);
pub const SOFT_INK: NationColour = NationColour([0x6E, 0x60, 0x4B]);

/// No line on the page has room for more letters, and a name may be a whole essay.
const LONGEST_LINE: usize = 200;
/// Half the height of a capital letter, for each of a pen's size.
const HALF_CAPITAL: f32 = 0.36;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// How a line of text is written.
#[derive(Clone, Copy, Debug)]
pub struct Pen {
    pub face: Typeface,
    pub size: f32,
    pub colour: NationColour,
    pub anchor: Anchor,
    /// An edging of paper, for text over terrain.
    pub halo: bool,
}

impl Pen {
    pub const fn new(face: Typeface, size: f32) -> Self {
        Self { face, size, colour: INK, anchor: Anchor::Start, halo: false }
    }

    pub const fn coloured(self, colour: NationColour) -> Self {
        Self { colour, ..self }
    }

    pub const fn anchored(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    pub const fn haloed(self) -> Self {
        Self { halo: true, ..self }
    }
}

struct OutlinedLine {
    outline: TextOutline,
    /// Its number among the picture's definitions, once it has been drawn.
    id: Option<usize>,
}

/// Every line that has been measured or written, since making an outline is slow.
#[derive(Default)]
struct OutlineCache(HashMap<(Typeface, String), OutlinedLine>);

impl OutlineCache {
    fn line(&mut self, text: &str, face: Typeface) -> &mut OutlinedLine {
        let text: String = text.chars().take(LONGEST_LINE).collect();
        let entry = self.0.entry((face, text));
        entry.or_insert_with_key(|(_, text)| OutlinedLine { outline: TextOutline::of(text, face), id: None })
    }
}

#[derive(Default)]
pub struct Canvas {
    definitions: Vec<String>,
    body: Vec<String>,
    outlines: OutlineCache,
}

impl Canvas {
    pub fn draw(&mut self, element: impl Into<String>) {
        self.body.push(element.into());
    }

    pub fn define(&mut self, element: impl Into<String>) {
        self.definitions.push(element.into());
    }

    /// Draws a defined symbol.
    pub fn stamp(&mut self, symbol: &str, at: CanvasPoint, scale: f32) {
        self.draw(format!(r##"<use href="#{symbol}" transform="translate({at}) scale({scale:.2})"/>"##));
    }

    /// Whatever `draw` draws, under an SVG transform.
    pub fn transformed(&mut self, transform: &str, draw: impl FnOnce(&mut Self)) {
        self.draw(format!(r#"<g transform="{transform}">"#));
        draw(self);
        self.draw("</g>");
    }

    /// The width of one line.
    pub fn measure(&mut self, text: &str, pen: Pen) -> f32 {
        self.outlines.line(text, pen.face).outline.width * pen.size / EM
    }

    /// Writes one line with the middle of its capitals level with `at`, and gives its width.
    pub fn write(&mut self, text: &str, mut at: CanvasPoint, pen: Pen) -> f32 {
        let line = self.outlines.line(text, pen.face);
        let id = line.id.unwrap_or(self.definitions.len());
        if line.id.is_none() {
            line.id = Some(id);
            self.definitions.push(format!(r#"<path id="t{id}" d="{}"/>"#, line.outline.path));
        }

        let scale = pen.size / EM;
        let width = line.outline.width * pen.size / EM;
        at.y += pen.size * HALF_CAPITAL;
        at.x -= match pen.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => width / 2.0,
            Anchor::End => width,
        };
        let letters = format!(r##"<use href="#t{id}" transform="translate({at}) scale({scale:.4})""##);
        if pen.halo {
            self.draw(format!(r#"{letters} fill="{PAPER}" stroke="{PAPER}" stroke-width="84"/>"#));
        }
        self.draw(format!(r#"{letters} fill="{}" aria-label="{}"/>"#, pen.colour, xml(text)));
        width
    }

    /// The pen made as small as `smallest` if that is what it takes to fit the text in, or `None` if it won't do.
    pub fn fit(&mut self, text: &str, pen: Pen, room: f32, smallest: f32) -> Option<Pen> {
        let shrinkage = (room / self.measure(text, pen).max(1.0)).min(1.0);
        let size = pen.size * shrinkage;
        (size >= smallest.min(pen.size)).then_some(Pen { size, ..pen })
    }

    /// The text, or as much of it as fits before an ellipsis.
    pub fn shorten(&mut self, text: &str, pen: Pen, room: f32) -> String {
        let mut letters: Vec<char> = text.chars().take(LONGEST_LINE).collect();
        let mut short = text.to_owned();
        while self.measure(&short, pen) > room && letters.len() > 1 {
            let fitting = letters.len() as f32 * room / self.measure(&short, pen);
            letters.truncate((fitting as usize).clamp(1, letters.len() - 1));
            let kept: String = letters.iter().collect();
            short = format!("{}…", kept.trim_end());
        }
        short
    }

    /// Breaks text between words, into lines that fit. What is too much for the last line is cut short.
    pub fn wrap(&mut self, text: &str, pen: Pen, room: f32, most_lines: usize) -> Vec<String> {
        let mut lines = Vec::<String>::new();
        let mut used = 0.0;
        for word in text.split(' ').filter(|word| !word.is_empty()) {
            let width = self.measure(word, pen) + pen.size * WORD_SPACE;
            let is_on_last_line = lines.len() >= most_lines;
            match lines.last_mut() {
                Some(line) if used + width <= room || is_on_last_line => line.extend([" ", word]),
                _ => {
                    lines.push(word.to_owned());
                    used = 0.0;
                }
            }
            used += width;
            if is_on_last_line && used > room {
                break;
            }
        }
        lines.iter().map(|line| self.shorten(line, pen, room)).collect()
    }

    /// A small SVG picture on no paper, for a button.
    #[cfg(any(test, feature = "page"))]
    pub fn finish_sign(self, size: CanvasPoint) -> String {
        let definitions = self.definitions.concat();
        let body = self.body.concat();
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0,0,{size}" stroke-linejoin="round"><defs>{definitions}</defs>{body}</svg>"#
        )
    }

    /// `density` is the pixels of a PNG for each of the page. The title and description are for readers who cannot
    /// see the picture.
    pub fn finish(self, height: f32, density: f32, title: &str, description: &str) -> Picture {
        let height = height.ceil();
        let title = xml(title);
        let description = xml(description);
        let definitions = self.definitions.join("\n");
        let body = self.body.join("\n");
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img" stroke-linejoin="round">
<title>{title}</title>
<desc>{description}</desc>
<defs>
{definitions}
</defs>
<rect width="{WIDTH}" height="{height}" fill="{PAPER}"/>
{body}
</svg>
"#
        );
        Picture { svg, height, density, has_backdrop: false }
    }
}
