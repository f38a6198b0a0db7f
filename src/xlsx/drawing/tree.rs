//! The parts that elements play in a drawing. Reading and editing number the shapes alike by going through these.

use crate::xlsx::xml::Element;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ElementRole {
    Anchor,
    Group,
    /// `mc:AlternateContent`: the same thing once for each kind of reader.
    Alternatives,
    Shape,
    /// Markers, properties and the like.
    Detail,
}

pub fn role(element: &Element) -> ElementRole {
    match element.name() {
        "twoCellAnchor" | "oneCellAnchor" | "absoluteAnchor" => ElementRole::Anchor,
        "grpSp" => ElementRole::Group,
        "AlternateContent" => ElementRole::Alternatives,
        "sp" | "cxnSp" | "pic" | "graphicFrame" | "contentPart" => ElementRole::Shape,
        _ => ElementRole::Detail,
    }
}

/// The children that are, or may hold, shapes.
pub fn members(parent: &Element) -> impl Iterator<Item = &Element> {
    parent.children.iter().filter(|child| role(child) != ElementRole::Detail)
}

/// The branch of an `mc:AlternateContent` that is read: the first with anything in it.
pub fn chosen(alternatives: &Element) -> Option<&Element> {
    alternatives.children.get(chosen_index(alternatives)?)
}

pub fn chosen_index(alternatives: &Element) -> Option<usize> {
    alternatives.children.iter().position(|branch| members(branch).next().is_some())
}

/// How many shapes are read from an element.
pub fn count(element: &Element) -> usize {
    match role(element) {
        ElementRole::Shape => 1,
        ElementRole::Alternatives => chosen(element).map_or(0, |branch| members(branch).map(count).sum()),
        ElementRole::Anchor | ElementRole::Group => members(element).map(count).sum(),
        ElementRole::Detail => 0,
    }
}

/// The `cNvPr` of a shape or group, which has its id, name and alt text.
pub fn identity(shape: &Element) -> Option<&Element> {
    shape.children.iter().find(|child| child.name().starts_with("nv"))?.child("cNvPr")
}

pub fn identity_mut(shape: &mut Element) -> Option<&mut Element> {
    shape.children.iter_mut().find(|child| child.name().starts_with("nv"))?.child_mut("cNvPr")
}

/// The fill among a shape's, group's or line's properties.
pub fn fill(properties: &Element) -> Option<&Element> {
    properties.children.iter().find(|child| child.name().ends_with("Fill"))
}

/// The fill that a group offers its members, given the one offered to it.
pub fn group_fill<'a>(group: &'a Element, offered: Option<&'a Element>) -> Option<&'a Element> {
    match group.child("grpSpPr").and_then(fill) {
        Some(own) if !own.is("grpFill") => Some(own),
        _ => offered,
    }
}
