//! Writes where a piece stands, in both its anchor and its `xfrm`.

use super::pieces::{ShapePiece, each_twin};
use crate::xlsx::drawing::frame::{Frame, UNITS_PER_DEGREE};
use crate::xlsx::drawing::tree::{self, ElementRole};
use crate::xlsx::geometry::{Emu, Geometry, emu};
use crate::xlsx::xml::Element;

pub struct Placer<'a> {
    pub geometry: &'a Geometry,
    /// The bare root of the drawing.
    pub root: &'a Element,
    /// The prefix of DrawingML's main namespace.
    pub art: &'a str,
}

impl Placer<'_> {
    /// The piece in an anchor of the kind that it had.
    pub fn anchor(&self, ShapePiece { mut element, anchor, mut frame, .. }: ShapePiece) -> Element {
        // Rounded as it will be written, so that a reader agrees on whether the shape lies on its side.
        frame.rotation = (frame.rotation * UNITS_PER_DEGREE).round() / UNITS_PER_DEGREE % 360.0;
        let (across, down) = frame.upright(frame.width, frame.height);
        frame.x = frame.x.max(across / 2.0);
        frame.y = frame.y.max(down / 2.0);
        let left = emu(frame.x - across / 2.0);
        let top = emu(frame.y - down / 2.0);
        let across = emu(across);
        let down = emu(down);
        each_twin(&mut element, &mut |twin| self.transform(twin, &frame));

        let mut anchor = anchor.unwrap_or_else(|| self.root.new_element("twoCellAnchor"));
        let client_data = anchor.children.pop().unwrap_or_else(|| anchor.new_element("clientData"));
        let extent = anchor.new_element("ext").with("cx", across).with("cy", down);
        let from = self.marker(&anchor, "from", left, top);
        let [start, end] = match anchor.name() {
            "absoluteAnchor" => [anchor.new_element("pos").with("x", left).with("y", top), extent],
            "oneCellAnchor" => [from, extent],
            _ => [from, self.marker(&anchor, "to", left + across, top + down)],
        };
        anchor.children = vec![start, end, element, client_data];
        anchor
    }

    fn marker(&self, anchor: &Element, name: &str, x: Emu, y: Emu) -> Element {
        let (col, col_offset) = self.geometry.cols.locate(x);
        let (row, row_offset) = self.geometry.rows.locate(y);
        let fields = [("col", col.into()), ("colOff", col_offset), ("row", row.into()), ("rowOff", row_offset)];
        let mut marker = anchor.new_element(name);
        marker.children.extend(fields.map(|(name, value)| anchor.new_element(name).with_text(&value.to_string())));
        marker
    }

    fn transform(&self, shape: &mut Element, frame: &Frame) {
        let art = |name: &str| Element::new([self.art, name].concat());
        let is_group = tree::role(shape) == ElementRole::Group;
        let xfrm = match shape.children.iter().position(|child| matches!(child.name(), "spPr" | "grpSpPr" | "xfrm")) {
            Some(index) if shape.children[index].is("xfrm") => &mut shape.children[index],
            Some(index) => shape.children[index].ensure(art("xfrm"), &[]),
            None => return,
        };
        // A group that does not state its members' units uses those of its own old box.
        let mut units = Vec::new();
        if is_group {
            for (inner, outer) in [("chOff", "off"), ("chExt", "ext")] {
                if let Some(stated) = xfrm.child(inner) {
                    units.push(stated.clone());
                } else if let Some(own) = xfrm.child(outer) {
                    units.push(own.renamed(inner));
                }
            }
        }

        let left = emu(frame.x - frame.own_width / 2.0);
        let top = emu(frame.y - frame.own_height / 2.0);
        xfrm.children = vec![
            art("off").with("x", left.max(0)).with("y", top.max(0)),
            art("ext").with("cx", emu(frame.own_width)).with("cy", emu(frame.own_height)),
        ];
        xfrm.children.extend(units);

        let turn = emu(frame.rotation * UNITS_PER_DEGREE);
        for (key, value) in [("rot", turn), ("flipH", frame.flip_h.into()), ("flipV", frame.flip_v.into())] {
            if value == 0 { xfrm.unset(key) } else { xfrm.set(key, value) }
        }
    }
}
