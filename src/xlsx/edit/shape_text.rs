//! Puts words on a shape so that they can be read, however small the shape is.

use crate::xlsx::colour::Rgb;
use crate::xlsx::xml::Element;

pub const SMALL_POINTS: f64 = 8.0;

/// Black or white, whichever shows better on a fill.
pub fn ink_on(fill: Option<Rgb>) -> Rgb {
    let [r, g, b] = fill.unwrap_or(Rgb::WHITE).channels().map(u32::from);
    if 299 * r + 587 * g + 114 * b > 150_000 { Rgb::BLACK } else { Rgb::WHITE }
}

pub fn solid_fill(art: &str, colour: Rgb) -> Element {
    Element::new(format!("{art}solidFill")).with_child(Element::new(format!("{art}srgbClr")).with("val", colour))
}

/// Sets a shape's text. `ink` and `points` are used only if it has no words whose format can be kept.
pub fn set(shape: &mut Element, text: &str, art: &str, ink: Rgb, points: f64) {
    if shape.is("cxnSp") && !text.is_empty() {
        into_plain_line(shape);
    }
    if !shape.is("sp") {
        return;
    }
    // Text that is linked to a cell would be put back on loading.
    shape.unset("textlink");
    let new = |tag: &str| Element::new([art, tag].concat());
    let body = shape.ensure(shape.kin("txBody"), &["nvSpPr", "spPr", "style"]);
    let worded = body.all("p").find_map(|p| Some((p, p.children.iter().find(|run| run.child("t").is_some())?)));
    let kept = worded.map(|(paragraph, run)| (paragraph.child("pPr").cloned(), run.child("rPr").cloned()));
    let layout = body.ensure(new("bodyPr"), &[]);
    let (paragraph_format, run_format) = kept.unwrap_or_else(|| {
        *layout = new(r#"bodyPr lIns="0" tIns="0" rIns="0" bIns="0" anchor="ctr" upright="1""#);
        let run_format = new("rPr").with("sz", (points.clamp(1.0, 400.0) * 100.0).round());
        (Some(new(r#"pPr algn="ctr""#)), Some(run_format.with_child(solid_fill(art, ink))))
    });
    for (key, value) in [("wrap", "none"), ("vertOverflow", "overflow"), ("horzOverflow", "overflow")] {
        layout.set(key, value);
    }
    // A shape that grew to fit its text would change its proportions.
    layout.children.retain(|child| !child.is("spAutoFit"));
    body.children.retain(|child| !child.is("p"));
    for line in text.split('\n').map(|line| line.trim_end_matches('\r')) {
        let mut paragraph = new("p");
        paragraph.children.extend(paragraph_format.clone());
        if !line.is_empty() {
            let mut run = new("r");
            run.children.extend(run_format.clone());
            paragraph.children.push(run.with_child(new("t").with_text(line)));
        }
        body.children.push(paragraph);
    }
}

/// A connector cannot hold text, but an ordinary shape with the same outline can.
fn into_plain_line(connector: &mut Element) {
    *connector = connector.renamed("sp");
    if let Some(identity) = connector.child_mut("nvCxnSpPr") {
        *identity = identity.renamed("nvSpPr");
        if let Some(ties) = identity.child_mut("cNvCxnSpPr") {
            *ties = ties.kin("cNvSpPr");
        }
    }
}
