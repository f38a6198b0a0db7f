//! The outlines of shapes, by the names that Excel shows and the names that it stores.

use std::fmt;

use crate::words::{fold, nearest, same_folded};

/// The name that we write, Excel's other names for it, and the stored presets that it covers.
const KNOWN: &[(&str, &[&str], &[&str])] = &[
    ("rectangle", &["square", "box", "bar"], &["rect", "flowChartProcess"]),
    (
        "rounded rectangle",
        &["rectangle rounded corners", "rounded"],
        &["roundRect", "flowChartAlternateProcess", "flowChartTerminator"],
    ),
    ("oval", &[], &["ellipse", "flowChartConnector"]),
    (
        "triangle",
        &["isosceles triangle", "right triangle"],
        &["triangle", "rtTriangle", "flowChartExtract", "flowChartMerge"],
    ),
    (
        "line",
        &["straight connector", "connector", "straight arrow connector", "elbow connector", "curved connector"],
        &["line", "lineInv", "straightConnector1"],
    ),
    (
        "star",
        &["5-point star", "star 5 points", "4-point star", "6-point star"],
        &["star4", "star5", "star6", "star7", "star8", "star10", "star12", "star16", "star24", "star32"],
    ),
    ("pentagon", &["pentagon arrow", "arrow pentagon"], &["homePlate"]),
    ("regular pentagon", &[], &["pentagon"]),
    ("diamond", &[], &["diamond", "flowChartDecision"]),
    ("cross", &[], &["plus"]),
    ("cylinder", &[], &["can"]),
    ("explosion", &[], &["irregularSeal1", "irregularSeal2"]),
    ("donut", &["circle hollow", "hollow circle"], &["donut"]),
    ("chevron", &["arrow chevron"], &["chevron"]),
    (
        "arrow",
        &["arrow right", "arrow left", "arrow up", "arrow down"],
        &["rightArrow", "leftArrow", "upArrow", "downArrow"],
    ),
    ("freeform", &["freeform shape", "scribble", "curve"], &["custGeom"]),
    ("picture", &["image", "icon", "photo"], &[]),
    ("text box", &[], &[]),
    ("cell", &["fill", "shade", "shading", "painted cell", "cell colour", "cell color"], &[]),
    ("object", &["chart", "button"], &[]),
];

/// Presets whose stored name is the one that Excel shows, or near enough.
const PLAIN: &str = "cloud hexagon heptagon octagon decagon dodecagon trapezoid parallelogram pie chord teardrop frame \
    halfFrame corner diagStripe plaque cube bevel noSmoking blockArc foldedCorner smileyFace heart lightningBolt sun moon \
    arc wave doubleWave ribbon ribbon2 verticalScroll horizontalScroll cloudCallout leftBrace rightBrace leftBracket \
    rightBracket mathPlus mathMinus mathMultiply mathEqual";

/// An outline with one of these in its name is used to point, remark or adorn.
#[rustfmt::skip]
const DECORATION: [&str; 16] = [
    "arrow", "text box", "object", "callout", "brace", "bracket", "explosion", "lightning", "sun", "moon", "smiley",
    "heart", "ribbon", "scroll", "math", "nosmoking",
];

/// A family of outlines that a player would call by one name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct OutlineFamily(String);

impl OutlineFamily {
    /// The family of a stored preset such as `homePlate`.
    pub(super) fn of_preset(preset: &str) -> Self {
        let known = KNOWN.iter().find(|(.., presets)| presets.contains(&preset));
        Self(known.map_or(preset, |(name, ..)| name).to_owned())
    }

    pub(super) fn named(name: &str) -> Self {
        Self(name.to_owned())
    }

    /// Reads a name that a player typed. Excel has some 180 outlines, so an unknown one is taken as it stands.
    pub(super) fn read(text: &str) -> Self {
        let word = fold(text);
        let is_meant = |name: &&str| same_folded(&fold(name), &word);
        let by_shown_name = KNOWN.iter().find(|(name, others, _)| is_meant(name) || others.iter().any(is_meant));
        let known = by_shown_name.or_else(|| KNOWN.iter().find(|(.., presets)| presets.iter().any(is_meant)));
        match known {
            Some((name, ..)) => Self::named(name),
            None => Self::named(PLAIN.split_whitespace().find(is_meant).unwrap_or(text.trim())),
        }
    }

    pub(super) fn is(&self, name: &str) -> bool {
        self.0 == name
    }

    pub(super) fn matches(&self, other: &Self) -> bool {
        self == other || fold(&self.0) == fold(&other.0)
    }

    pub(super) fn is_known(&self) -> bool {
        known_names().any(|name| name == self.0)
    }

    /// The name that this may be a slip for.
    pub(super) fn slip_for(&self) -> Option<&'static str> {
        nearest(&self.0, known_names().chain(["circle"]))
    }

    pub(super) fn is_decoration(&self) -> bool {
        let name = self.0.to_lowercase();
        DECORATION.iter().any(|part| name.contains(part))
    }
}

fn known_names() -> impl Iterator<Item = &'static str> {
    KNOWN.iter().map(|(name, ..)| *name).chain(PLAIN.split_whitespace())
}

impl fmt::Display for OutlineFamily {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
