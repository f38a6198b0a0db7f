//! An SVG picture in the making, as wide as a blog's column.

use std::collections::HashMap;

use super::lettering::{EM, Face, Outline};
use super::{Picture, Point};
use crate::engine::battle::Rgb;
use crate::report::markup::xml;

pub const WIDTH: f32 = 640.0;
pub const PAPER: Rgb = Rgb([0xFB, 0xF7, 0xEC]);
pub const INK: Rgb = Rgb([0x2B, 0x24, 0x1C]);
pub const SOFT_INK: Rgb = Rgb([0x6E, 0x60, 0x4B]);

/// No line on the page has room for more letters, and a name may be a whole essay.
const LONGEST_LINE: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// How a line of text is written.
#[derive(Clone, Copy, Debug)]
pub struct Pen {
    pub face: Face,
    pub size: f32,
    pub colour: Rgb,
    pub anchor: Anchor,
    /// An edging of paper, for text over terrain.
    pub halo: bool,
}

impl Pen {
    pub const fn new(face: Face, size: f32) -> Self {
        Self { face, size, colour: INK, anchor: Anchor::Start, halo: false }
    }

    pub const fn coloured(self, colour: Rgb) -> Self {
        Self { colour, ..self }
    }

    pub const fn anchored(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    pub const fn haloed(self) -> Self {
        Self { halo: true, ..self }
    }
}

struct Lettered {
    outline: Outline,
    /// Its number among the picture's definitions, once it has been drawn.
    id: Option<usize>,
}

#[derive(Default)]
pub struct Canvas {
    definitions: Vec<String>,
    body: Vec<String>,
    lettered: HashMap<(Face, String), Lettered>,
}

impl Canvas {
    pub fn draw(&mut self, element: impl Into<String>) {
        self.body.push(element.into());
    }

    pub fn define(&mut self, element: impl Into<String>) {
        self.definitions.push(element.into());
    }

    /// Draws a defined symbol.
    pub fn stamp(&mut self, symbol: &str, at: Point, scale: f32) {
        self.draw(format!(r##"<use href="#{symbol}" transform="translate({at}) scale({scale:.2})"/>"##));
    }

    /// Whatever `draw` draws, under an SVG transform.
    pub fn transformed(&mut self, transform: &str, draw: impl FnOnce(&mut Self)) {
        self.draw(format!(r#"<g transform="{transform}">"#));
        draw(self);
        self.draw("</g>");
    }

    fn letter<'l>(all: &'l mut HashMap<(Face, String), Lettered>, text: &str, face: Face) -> &'l mut Lettered {
        let text: String = text.chars().take(LONGEST_LINE).collect();
        all.entry((face, text)).or_insert_with_key(|(_, text)| Lettered { outline: Outline::of(text, face), id: None })
    }

    pub fn measure(&mut self, text: &str, pen: Pen) -> f32 {
        Self::letter(&mut self.lettered, text, pen.face).outline.width * pen.size / EM
    }

    /// Writes one line with the middle of its capitals level with `at`, and gives its width.
    pub fn write(&mut self, text: &str, mut at: Point, pen: Pen) -> f32 {
        let Lettered { outline, id } = Self::letter(&mut self.lettered, text, pen.face);
        let id = *id.get_or_insert_with(|| {
            let id = self.definitions.len();
            self.definitions.push(format!(r#"<path id="t{id}" d="{}"/>"#, outline.path));
            id
        });
        let (scale, width) = (pen.size / EM, outline.width * pen.size / EM);
        at.y += pen.size * 0.36;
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
        let size = pen.size * (room / self.measure(text, pen).max(1.0)).min(1.0);
        (size >= smallest.min(pen.size)).then_some(Pen { size, ..pen })
    }

    /// The text, or as much of it as fits before an ellipsis.
    pub fn shorten(&mut self, text: &str, pen: Pen, room: f32) -> String {
        let mut letters: Vec<char> = text.chars().take(LONGEST_LINE).collect();
        let mut short = text.to_owned();
        while self.measure(&short, pen) > room && letters.len() > 1 {
            let fitting = letters.len() as f32 * room / self.measure(&short, pen);
            letters.truncate((fitting as usize).clamp(1, letters.len() - 1));
            short = format!("{}…", String::from_iter(&letters).trim_end());
        }
        short
    }

    /// Breaks text between words, into lines that fit.
    pub fn wrap(&mut self, text: &str, pen: Pen, room: f32, most_lines: usize) -> Vec<String> {
        let (mut lines, mut used) = (Vec::<String>::new(), 0.0);
        for word in text.split(' ').filter(|word| !word.is_empty()) {
            let (width, full) = (self.measure(word, pen) + pen.size * 0.33, lines.len() >= most_lines);
            match lines.last_mut() {
                Some(line) if used + width <= room || full => line.extend([" ", word]),
                _ => {
                    lines.push(word.to_owned());
                    used = 0.0;
                }
            }
            used += width;
            if full && used > room {
                break;
            }
        }
        lines.iter().map(|line| self.shorten(line, pen, room)).collect()
    }

    /// The title and description are for readers who cannot see the picture.
    pub fn finish(self, height: f32, density: f32, title: &str, description: &str) -> Picture {
        let (height, title, description) = (height.ceil(), xml(title), xml(description));
        let (definitions, body) = (self.definitions.join("\n"), self.body.join("\n"));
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
        Picture { svg, density }
    }
}
