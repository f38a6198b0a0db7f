//! Takes an anchored shape or group apart into pieces that can each have an anchor of their own.

use std::ops::Range;

use crate::xlsx::drawing::frame::Frame;
use crate::xlsx::drawing::read::Holder;
use crate::xlsx::drawing::tree::{self, ElementRole};
use crate::xlsx::geometry::Geometry;
use crate::xlsx::xml::Element;

/// A shape, or a group that stays whole; either may be wrapped in `mc:AlternateContent`.
#[derive(Clone)]
pub struct ShapePiece {
    pub element: Element,
    /// The anchor that it came from, with only its `clientData`.
    pub anchor: Option<Element>,
    pub frame: Frame,
    /// The indexes of the shapes in it.
    pub shapes: Range<usize>,
}

pub struct Splitter<'a> {
    pub geometry: &'a Geometry,
    /// Whether any of these shapes must be set free.
    pub is_wanted: &'a dyn Fn(Range<usize>) -> bool,
}

impl Splitter<'_> {
    /// The pieces of a child of the drawing, whose first shape has index `first`. From back to front.
    pub fn split(&self, element: &Element, first: usize) -> Vec<ShapePiece> {
        self.pieces(element, first, Holder::Nothing, None)
    }

    fn pieces(&self, element: &Element, first: usize, holder: Holder<'_>, fill: Option<&Element>) -> Vec<ShapePiece> {
        let shapes = first..first + tree::count(element);
        match tree::role(element) {
            ElementRole::Detail => Vec::new(),
            ElementRole::Alternatives => self.alternatives(element, first, holder, fill),
            ElementRole::Anchor => {
                let mut anchor = element.empty_copy();
                anchor.children.extend(element.child("clientData").cloned());
                let mut pieces = self.members(element, first, Holder::Anchor(element), fill);
                for piece in &mut pieces {
                    piece.anchor = Some(anchor.clone());
                }
                pieces
            }
            ElementRole::Group if (self.is_wanted)(shapes.clone()) => {
                let holder = Holder::Group(element, holder.frame_of(element, self.geometry));
                let mut pieces = self.members(element, first, holder, tree::group_fill(element, fill));
                if tree::identity(element).is_some_and(|group| group.flag("hidden")) {
                    for piece in &mut pieces {
                        hide(&mut piece.element);
                    }
                }
                pieces
            }
            ElementRole::Group | ElementRole::Shape => {
                let frame = holder.frame_of(element, self.geometry);
                let mut element = element.clone();
                keep_fill(&mut element, fill);
                vec![ShapePiece { element, anchor: None, frame, shapes }]
            }
        }
    }

    fn members(
        &self,
        parent: &Element,
        mut first: usize,
        holder: Holder<'_>,
        fill: Option<&Element>,
    ) -> Vec<ShapePiece> {
        let mut pieces = Vec::new();
        for member in tree::members(parent) {
            pieces.extend(self.pieces(member, first, holder, fill));
            first += tree::count(member);
        }
        for piece in &mut pieces {
            piece.element.inherit_namespaces(parent);
        }
        pieces
    }

    /// Splits every branch alike, and wraps each piece with its twins. A branch that does not match is left empty.
    fn alternatives(
        &self,
        element: &Element,
        first: usize,
        holder: Holder<'_>,
        fill: Option<&Element>,
    ) -> Vec<ShapePiece> {
        let Some(chosen_index) = tree::chosen_index(element) else { return Vec::new() };
        let by_branch: Vec<Vec<ShapePiece>> =
            element.children.iter().map(|branch| self.members(branch, first, holder, fill)).collect();
        let chosen = &by_branch[chosen_index];

        let mut wrapped = Vec::new();
        for (index, piece) in chosen.iter().enumerate() {
            let mut wrapper = element.empty_copy();
            for (branch, twins) in element.children.iter().zip(&by_branch) {
                let mut branch = branch.empty_copy();
                if twins.len() == chosen.len() {
                    branch.children.push(twins[index].element.clone());
                }
                wrapper.children.push(branch);
            }
            let mut anchor = piece.anchor.clone();
            if let Some(anchor) = &mut anchor {
                anchor.inherit_namespaces(element);
            }
            wrapped.push(ShapePiece { element: wrapper, anchor, frame: piece.frame, shapes: piece.shapes.clone() });
        }
        wrapped
    }
}

/// Visits the outermost shape or group of a piece, once for each branch that has it.
pub fn each_twin(element: &mut Element, visit: &mut impl FnMut(&mut Element)) {
    if tree::role(element) != ElementRole::Alternatives {
        visit(element);
        return;
    }
    for branch in &mut element.children {
        for twin in &mut branch.children {
            each_twin(twin, visit);
        }
    }
}

fn hide(element: &mut Element) {
    each_twin(element, &mut |twin| {
        if let Some(identity) = tree::identity_mut(twin) {
            identity.set("hidden", 1);
        }
    });
}

/// Gives a shape or group the fill that it took from the group that it is leaving.
fn keep_fill(element: &mut Element, offered: Option<&Element>) {
    let is_group = tree::role(element) == ElementRole::Group;
    let Some(properties) = element.child_mut(if is_group { "grpSpPr" } else { "spPr" }) else { return };
    if let Some(fill) = properties.child_mut("grpFill") {
        *fill = offered.cloned().unwrap_or_else(|| fill.new_element("noFill"));
    } else if let Some(offered) = offered
        && is_group
        && tree::fill(properties).is_none()
    {
        properties.ensure(offered.clone(), &["xfrm"]);
    }
}
