//! The room on a map that is taken, so that the next name or arrow can keep clear of it.

use crate::report::picture::{Area, CanvasPoint};

#[derive(Clone)]
pub struct MapRoom {
    frame: Area,
    /// Each with how much it matters if it is covered.
    taken: Vec<(Area, f32)>,
}

impl MapRoom {
    pub fn within(frame: Area) -> Self {
        Self { frame, taken: Vec::new() }
    }

    pub fn take(&mut self, area: Area) {
        self.taken.push((area, 1.0));
    }

    /// For what may be written over if no place nearby is free, such as an arrow's shaft.
    pub fn take_lightly(&mut self, area: Area) {
        self.taken.push((area, 0.02));
    }

    /// Only what is in or beside this area, since a great land has thousands of things.
    pub fn near(&self, area: Area) -> Self {
        let taken = self.taken.iter().filter(|(other, _)| other.overlap(area) > 0.0);
        Self { frame: self.frame, taken: taken.copied().collect() }
    }

    /// How much of the area is taken or off the map.
    pub fn crowding(&self, area: Area) -> f32 {
        let outside = area.size.x * area.size.y - area.overlap(self.frame);
        outside + self.taken.iter().map(|(other, weight)| weight * other.overlap(area)).sum::<f32>()
    }

    /// The area, moved as little as will bring it within the frame.
    pub fn brought_in(&self, area: Area) -> Area {
        let corner: CanvasPoint = area.corner.clamped(self.frame.corner, self.frame.at(1.0, 1.0) - area.size);
        Area { corner, ..area }
    }
}
