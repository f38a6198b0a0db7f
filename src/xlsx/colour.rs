//! Colours, and the many ways in which cells and shapes spell them.

use std::fmt;

use super::error::Result;
use super::package::Package;
use super::xml::Element;

/// A colour as `0xRRGGBB`. It shows as `2F5597`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rgb(pub u32);

impl Rgb {
    pub const BLACK: Self = Self(0);
    pub const WHITE: Self = Self(0xFF_FFFF);

    /// Reads `2F5597`, `#2f5597` or, with an alpha that is ignored, `FF2F5597`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_start_matches('#');
        let is_hex = matches!(text.len(), 6 | 8) && text.bytes().all(|b| b.is_ascii_hexdigit());
        if !is_hex {
            return None;
        }
        let argb = u32::from_str_radix(text, 16).ok()?;
        Some(Self(argb & 0xFF_FFFF))
    }

    /// Red, green and blue.
    pub fn channels(self) -> [u8; 3] {
        let [_, r, g, b] = self.0.to_be_bytes();
        [r, g, b]
    }

    /// The colour that lies this share of the way to another.
    pub(super) fn blended(self, other: Self, share: f64) -> Self {
        let from = self.to_fractions();
        let to = other.to_fractions();
        Self::from_fractions([0, 1, 2].map(|channel| from[channel] + (to[channel] - from[channel]) * share))
    }

    fn to_fractions(self) -> Channels {
        self.channels().map(|channel| f64::from(channel) / 255.0)
    }

    fn from_fractions(channels: Channels) -> Self {
        let [r, g, b] = channels.map(|channel| (channel * 255.0).round() as u8);
        Self(u32::from_be_bytes([0, r, g, b]))
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:06X}", self.0 & 0xFF_FFFF)
    }
}

/// Three channels, each from 0 to 1.
type Channels = [f64; 3];

fn to_hsl([r, g, b]: Channels) -> Channels {
    let max = r.max(g).max(b);
    let min = r.min(g).min(b);
    let chroma = max - min;
    let light = (max + min) / 2.0;
    if chroma < 1e-9 {
        return [0.0, 0.0, light];
    }
    let sixths = if max == r {
        (g - b) / chroma
    } else if max == g {
        (b - r) / chroma + 2.0
    } else {
        (r - g) / chroma + 4.0
    };
    let hue = (sixths / 6.0).rem_euclid(1.0);
    let saturation = chroma / (1.0 - (2.0 * light - 1.0).abs());
    [hue, saturation, light]
}

fn from_hsl([hue, saturation, light]: Channels) -> Channels {
    let light = light.clamp(0.0, 1.0);
    let reach = saturation.clamp(0.0, 1.0) * light.min(1.0 - light);
    // Red, green and blue follow one curve, each from its own twelfth of the colour wheel.
    [0.0, 8.0, 4.0].map(|start| {
        let twelfths = (start + hue * 12.0).rem_euclid(12.0);
        light - reach * (twelfths - 3.0).min(9.0 - twelfths).clamp(-1.0, 1.0)
    })
}

/// Takes sRGB's gamma out of a channel.
fn to_linear(c: f64) -> f64 {
    if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) }
}

fn from_linear(c: f64) -> f64 {
    if c <= 0.003_130_8 { c.max(0.0) * 12.92 } else { 1.055 * c.min(1.0).powf(1.0 / 2.4) - 0.055 }
}

/// A share, written as `75000` or in strict files as `75%`.
pub(super) fn share(element: &Element, key: &str) -> Option<f64> {
    let share = match element.real(key) {
        Some(units) => units / UNITS_PER_WHOLE,
        None => element.get(key)?.strip_suffix('%')?.parse::<f64>().ok()? / 100.0,
    };
    share.is_finite().then_some(share)
}

const UNITS_PER_WHOLE: f64 = 100_000.0;
/// A hue is an angle, in sixty-thousandths of a degree.
const UNITS_PER_TURN: f64 = 21_600_000.0;

/// The theme's colours in the order by which cells number them.
const SLOTS: [&str; 12] =
    ["lt1", "dk1", "lt2", "dk2", "accent1", "accent2", "accent3", "accent4", "accent5", "accent6", "hlink", "folHlink"];

/// What Excel shows for a workbook that has no theme.
const OFFICE: [u32; 12] =
    [0xFFFFFF, 0, 0xEEECE1, 0x1F497D, 0x4F81BD, 0xC0504D, 0x9BBB59, 0x8064A2, 0x4BACC6, 0xF79646, 0x0000FF, 0x800080];

/// The palette of old workbooks, then the system's own foreground and background.
#[rustfmt::skip]
const INDEXED: [u32; 66] = [
    0x000000, 0xFFFFFF, 0xFF0000, 0x00FF00, 0x0000FF, 0xFFFF00, 0xFF00FF, 0x00FFFF,
    0x000000, 0xFFFFFF, 0xFF0000, 0x00FF00, 0x0000FF, 0xFFFF00, 0xFF00FF, 0x00FFFF,
    0x800000, 0x008000, 0x000080, 0x808000, 0x800080, 0x008080, 0xC0C0C0, 0x808080,
    0x9999FF, 0x993366, 0xFFFFCC, 0xCCFFFF, 0x660066, 0xFF8080, 0x0066CC, 0xCCCCFF,
    0x000080, 0xFF00FF, 0xFFFF00, 0x00FFFF, 0x800080, 0x800000, 0x008080, 0x0000FF,
    0x00CCFF, 0xCCFFFF, 0xCCFFCC, 0xFFFF99, 0x99CCFF, 0xFF99CC, 0xCC99FF, 0xFFCC99,
    0x3366FF, 0x33CCCC, 0x99CC00, 0xFFCC00, 0xFF9900, 0xFF6600, 0x666699, 0x969696,
    0x003366, 0x339966, 0x003300, 0x333300, 0x993300, 0x993366, 0x333399, 0x333333,
    0x000000, 0xFFFFFF,
];

pub(super) struct Theme([Rgb; 12]);

impl Theme {
    /// A theme that is missing or damaged gives way to the default one, as it does in Excel.
    pub fn read(package: &Package, part: Option<String>) -> Self {
        let mut theme = Self(OFFICE.map(Rgb));
        let Some(part) = part else { return theme };
        let Ok(scheme) = colour_scheme(package, &part) else { return theme };
        for (index, slot) in SLOTS.iter().enumerate() {
            if let Some(colour) = scheme.child(slot).and_then(|holder| theme.drawn(holder)) {
                theme.0[index] = colour;
            }
        }
        theme
    }

    /// The colour that a DrawingML element such as `solidFill` holds; none if it is wholly transparent.
    pub fn drawn(&self, holder: &Element) -> Option<Rgb> {
        let colour = holder.children.iter().find(|child| child.name().ends_with("Clr"))?;
        let mut channels = self.base(colour)?;
        for change in &colour.children {
            let by = share(change, "val").unwrap_or(1.0);
            let [hue, saturation, light] = to_hsl(channels);
            channels = match change.name() {
                "alpha" if by <= 0.0 => return None,
                "lumMod" => from_hsl([hue, saturation, light * by]),
                "lumOff" => from_hsl([hue, saturation, light + by]),
                "satMod" => from_hsl([hue, saturation * by, light]),
                "satOff" => from_hsl([hue, saturation + by, light]),
                "shade" => channels.map(|c| from_linear(to_linear(c) * by)),
                "tint" => channels.map(|c| from_linear(to_linear(c) * by + 1.0 - by)),
                _ => channels,
            };
        }
        Some(Rgb::from_fractions(channels))
    }

    fn base(&self, colour: &Element) -> Option<Channels> {
        let value = colour.get("val").unwrap_or_default();
        let rgb = match colour.name() {
            "srgbClr" => Rgb::parse(&value)?,
            "schemeClr" => {
                let slot = value.replace("bg", "lt").replace("tx", "dk");
                self.0[SLOTS.iter().position(|name| *name == slot)?]
            }
            "sysClr" => match colour.get("lastClr").and_then(|last| Rgb::parse(&last)) {
                Some(last) => last,
                None if value.ends_with("Text") => Rgb::BLACK,
                None => Rgb::WHITE,
            },
            "prstClr" => preset(&value)?,
            "scrgbClr" => {
                return Some([share(colour, "r")?, share(colour, "g")?, share(colour, "b")?].map(from_linear));
            }
            "hslClr" => {
                let hue = colour.real("hue")? / UNITS_PER_TURN;
                return Some(from_hsl([hue, share(colour, "sat")?, share(colour, "lum")?]));
            }
            _ => return None,
        };
        Some(rgb.to_fractions())
    }
}

/// A theme's `clrScheme`. Reading stops there, and fails at the end of a part that has none.
fn colour_scheme(package: &Package, part: &str) -> Result<Element> {
    package.stream(part, |parser| {
        loop {
            if let Some(element) = parser.open()?
                && element.is("clrScheme")
            {
                return parser.finish(element);
            }
        }
    })
}

/// The preset names are those of SVG, with `dk`, `lt` and `med` as short forms.
fn preset(name: &str) -> Option<Rgb> {
    let mut name = name.to_ascii_lowercase();
    for (short, long) in [("dk", "dark"), ("lt", "light"), ("med", "medium")] {
        if let Some(rest) = name.strip_prefix(short)
            && !name.starts_with(long)
        {
            name = format!("{long}{rest}");
        }
    }
    let colour: svgtypes::Color = name.parse().ok()?;
    Some(Rgb(u32::from_be_bytes([0, colour.red, colour.green, colour.blue])))
}

/// The colour of an element in the styles part, such as `fgColor`. `palette` is the workbook's own indexed colours.
pub(super) fn of_cell<'a>(colour: &Element, palette: &[Element], theme: impl FnOnce() -> &'a Theme) -> Option<Rgb> {
    let rgb_of = |element: &Element| Rgb::parse(&element.get("rgb")?);
    let base = if let Some(slot) = colour.number::<usize>("theme") {
        *theme().0.get(slot)?
    } else if let Some(rgb) = rgb_of(colour) {
        rgb
    } else {
        let index: usize = colour.number("indexed")?;
        match palette.get(index).and_then(rgb_of) {
            Some(own) => own,
            None => Rgb(*INDEXED.get(index)?),
        }
    };
    let Some(tint) = colour.real("tint") else { return Some(base) };
    let [hue, saturation, light] = to_hsl(base.to_fractions());
    let light = if tint < 0.0 { light * (1.0 + tint) } else { light * (1.0 - tint) + tint };
    Some(Rgb::from_fractions(from_hsl([hue, saturation, light])))
}
