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
                let mut anchor = element.shell();
                anchor.children.extend(element.child("clientData").cloned());
                let mut pieces = self.members(element, first, Holder::Anchor(element), fill);
                pieces.iter_mut().for_each(|piece| piece.anchor = Some(anchor.clone()));
                pieces
            }
            ElementRole::Group if (self.is_wanted)(shapes.clone()) => {
                let holder = Holder::Group(element, holder.frame_of(element, self.geometry));
                let mut pieces = self.members(element, first, holder, tree::group_fill(element, fill));
                if tree::identity(element).is_some_and(|group| group.flag("hidden")) {
                    pieces.iter_mut().for_each(|piece| hide(&mut piece.element));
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
        pieces.iter_mut().for_each(|piece| piece.element.inherit_namespaces(parent));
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
        let branches: Vec<_> = element.children.iter().map(|b| (b, self.members(b, first, holder, fill))).collect();
        let chosen = tree::chosen(element).and_then(|chosen| branches.iter().find(|(b, _)| std::ptr::eq(*b, chosen)));
        let Some((_, chosen)) = chosen else { return Vec::new() };
        let wrap = |(index, piece): (usize, &ShapePiece)| {
            let mut wrapper = element.shell();
            for (branch, twins) in &branches {
                let twin = twins.get(index).filter(|_| twins.len() == chosen.len());
                let mut branch = branch.shell();
                branch.children.extend(twin.map(|twin| twin.element.clone()));
                wrapper.children.push(branch);
            }
            let mut anchor = piece.anchor.clone();
            anchor.iter_mut().for_each(|anchor| anchor.inherit_namespaces(element));
            ShapePiece { element: wrapper, anchor, frame: piece.frame, shapes: piece.shapes.clone() }
        };
        chosen.iter().enumerate().map(wrap).collect()
    }
}

/// Visits the outermost shape or group of a piece, once for each branch that has it.
pub fn each_twin(element: &mut Element, visit: &mut impl FnMut(&mut Element)) {
    if tree::role(element) == ElementRole::Alternatives {
        element.children.iter_mut().flat_map(|branch| &mut branch.children).for_each(|twin| each_twin(twin, visit));
    } else {
        visit(element);
    }
}

fn hide(element: &mut Element) {
    each_twin(element, &mut |twin| tree::identity_mut(twin).into_iter().for_each(|identity| identity.set("hidden", 1)));
}

/// Gives a shape or group the fill that it took from the group that it is leaving.
fn keep_fill(element: &mut Element, offered: Option<&Element>) {
    let is_group = tree::role(element) == ElementRole::Group;
    let Some(properties) = element.child_mut(if is_group { "grpSpPr" } else { "spPr" }) else { return };
    if let Some(fill) = properties.child_mut("grpFill") {
        *fill = offered.cloned().unwrap_or_else(|| fill.kin("noFill"));
    } else if let Some(offered) = offered.filter(|_| is_group && tree::fill(properties).is_none()) {
        properties.ensure(offered.clone(), &["xfrm"]);
    }
}
