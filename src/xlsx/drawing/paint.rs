//! The colours in which a shape is filled and outlined.

use super::Stroke;
use super::tree;
use crate::xlsx::colour::{Rgb, Theme, share};
use crate::xlsx::geometry::EMU_PER_POINT;
use crate::xlsx::xml::Element;

pub fn fill(shape: &Element, group_fill: Option<&Element>, theme: &Theme) -> Option<Rgb> {
    match shape.child("spPr").and_then(tree::fill) {
        Some(fill) if fill.is("grpFill") => colour(group_fill?, theme),
        Some(fill) => colour(fill, theme),
        None => styled(shape, "fillRef", theme),
    }
}

pub fn stroke(shape: &Element, theme: &Theme) -> Option<Stroke> {
    let line = shape.at(&["spPr", "ln"]);
    let colour = match line.and_then(tree::fill) {
        Some(fill) => colour(fill, theme)?,
        None => styled(shape, "lnRef", theme)?,
    };
    let is_dashes = |dash: &Element| match dash.name() {
        "prstDash" => dash.get("val").is_some_and(|kind| kind != "solid"),
        "custDash" => !dash.children.is_empty(),
        _ => false,
    };
    Some(Stroke { colour, dashed: line.is_some_and(|line| line.children.iter().any(is_dashes)) })
}

/// A line that states no width has its theme's, which is taken to be as in Office's.
pub fn stroke_points(shape: &Element) -> f64 {
    if let Some(width) = shape.at(&["spPr", "ln"]).and_then(|line| line.real("w")) {
        return width / EMU_PER_POINT as f64;
    }
    let style = shape.at(&["style", "lnRef"]).and_then(|reference| reference.real("idx"));
    style.unwrap_or(1.0) / 2.0
}

pub fn has_arrowhead(shape: &Element) -> bool {
    let is_pointed = |end: &Element| matches!(end.get("type").as_deref(), Some("arrow" | "triangle" | "stealth"));
    let Some(line) = shape.at(&["spPr", "ln"]) else { return false };
    line.all("headEnd").chain(line.all("tailEnd")).any(is_pointed)
}

/// The colour that a shape takes from its style when it states none. Styles 0 and 1000 are no paint at all.
fn styled(shape: &Element, reference: &str, theme: &Theme) -> Option<Rgb> {
    let reference = shape.at(&["style", reference])?;
    match reference.number("idx") {
        Some(0 | 1000) => None,
        _ => theme.drawn(reference),
    }
}

/// The colour nearest a gradient's middle. A fade to white is known by its other colour.
fn gradient_colour(fill: &Element, theme: &Theme) -> Option<Rgb> {
    let stops = fill.list("gsLst").iter().filter_map(|stop| Some((share(stop, "pos")?, theme.drawn(stop)?)));
    let (_, colour) = stops.min_by_key(|&(at, colour)| {
        let from_middle = ((at - 0.5).abs() * 1e5) as u64;
        (colour == Rgb::WHITE, from_middle)
    })?;
    Some(colour)
}

fn colour(fill: &Element, theme: &Theme) -> Option<Rgb> {
    match fill.name() {
        "solidFill" => theme.drawn(fill),
        "gradFill" => gradient_colour(fill, theme),
        "pattFill" => {
            let layer = |name| theme.drawn(fill.child(name)?);
            layer("fgClr").filter(|&ink| ink != Rgb::WHITE).or(layer("bgClr"))
        }
        _ => None,
    }
}
