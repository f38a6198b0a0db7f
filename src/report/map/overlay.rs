//! What the page needs to lay buttons over a map.

use super::{BattleMap, LegendKind};
use crate::report::picture::{Area, CanvasPoint, Picture, WIDTH, point};

pub struct FramedMap {
    pub picture: Picture,
    /// The left, top, width and height of the field, as shares of the picture's own width and height.
    #[cfg(any(test, feature = "page"))]
    pub frame: [f32; 4],
    /// The picture's width for each of its height.
    pub proportion: f32,
    /// In reading order.
    pub squares: Vec<SquareShape>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SquareShape {
    /// Given as the field's is.
    pub frame: [f32; 4],
    /// Those of a hexagon, as shares of that frame. A rectangle has none.
    pub corners: Vec<[f32; 2]>,
}

impl BattleMap<'_> {
    pub fn draw_framed(&self) -> FramedMap {
        self.framed(LegendKind::Full)
    }

    /// The field alone, with its letters and numbers.
    #[cfg(any(test, feature = "page"))]
    pub fn draw_bare(&self) -> FramedMap {
        self.framed(LegendKind::Bare)
    }

    fn framed(&self, legend: LegendKind) -> FramedMap {
        let (picture, layout, height) = self.draw_with(legend);
        let page = point(WIDTH, height);
        let frame = |area: Area| {
            let [left, top] = shares(area.corner, page);
            let [width, height] = shares(area.size, page);
            [left, top, width, height]
        };
        let mut squares = Vec::new();
        for square in self.setup.grid.squares() {
            let mut corners = layout.corners(square);
            let bounds = bounds(&corners);
            if !layout.plan.is_hexagon(square) {
                corners.clear();
            }
            let corners = corners.into_iter().map(|corner| shares(corner - bounds.corner, bounds.size)).collect();
            squares.push(SquareShape { frame: frame(bounds), corners });
        }
        FramedMap {
            picture,
            #[cfg(any(test, feature = "page"))]
            frame: frame(layout.field),
            proportion: WIDTH / height,
            squares,
        }
    }
}

fn bounds(corners: &[CanvasPoint]) -> Area {
    let mut least = point(f32::MAX, f32::MAX);
    let mut most = CanvasPoint::default();
    for corner in corners {
        least = point(least.x.min(corner.x), least.y.min(corner.y));
        most = point(most.x.max(corner.x), most.y.max(corner.y));
    }
    Area { corner: least, size: most - least }
}

fn shares(part: CanvasPoint, whole: CanvasPoint) -> [f32; 2] {
    [part.x / whole.x, part.y / whole.y].map(|share| (share * 10_000.0).round() / 10_000.0)
}
