//! The arrows of a season. Each takes the way on which most of it can be seen.

use super::room::MapRoom;
use crate::engine::battle::NationColour;
use crate::report::palette::blend;
use crate::report::picture::{Area, Canvas, CanvasPoint, INK, PAPER, point};
use crate::report::war::scene::MarchStroke;

/// How far the bend is from the straight way, for each of its length, best first. An arrow bows to its own right if it
/// can, so that two between the same provinces do not cross.
const BOWS: [f32; 12] = [0.16, 0.32, -0.16, -0.32, 0.5, -0.5, 0.75, -0.75, 1.05, -1.05, 1.5, -1.5];
/// A way is looked at in so many steps.
const STEPS: usize = 64;
/// An arrow that is shorter than this is hard to read.
const LEAST_LENGTH: f32 = 24.0;
/// It keeps this far from what stands at its two ends.
const GAP: f32 = 3.0;
/// An arrow that was halted goes only so much of the way, if it is long enough.
const HALTED_SHARE: f32 = 0.7;
const HEAD_LENGTH: f32 = 10.0;

/// A province, as an arrow's end.
pub struct ArrowEnd {
    pub post: CanvasPoint,
    /// Its signs and its name.
    pub marks: Vec<Area>,
}

impl ArrowEnd {
    fn covers(&self, at: CanvasPoint) -> bool {
        (at - self.post).length() < 8.0 || self.marks.iter().any(|mark| mark.grown(GAP).contains(at))
    }
}

/// A quadratic curve.
#[derive(Clone, Copy, Debug)]
pub struct ArrowWay {
    from: CanvasPoint,
    bend: CanvasPoint,
    to: CanvasPoint,
}

impl ArrowWay {
    pub fn bowed(from: CanvasPoint, to: CanvasPoint, bow: f32) -> Self {
        Self { from, bend: from.towards(to, 0.5) + (to - from).right() * bow, to }
    }

    /// The way between two provinces that has least of it hidden.
    pub fn between(from: &ArrowEnd, to: &ArrowEnd, stroke: MarchStroke, room: &MapRoom) -> Self {
        let reach = 2.0 * (to.post - from.post).length();
        let room = room.near(Area::around(from.post.towards(to.post, 0.5), point(reach, reach)));
        let mut best = Self::bowed(from.post, to.post, BOWS[0]);
        let mut least = f32::MAX;
        for (rank, bow) in BOWS.into_iter().enumerate() {
            let mut way = Self::bowed(from.post, to.post, bow).clear_of(from, to);
            if stroke == MarchStroke::Halted {
                way = way.part(0.0, (LEAST_LENGTH / way.length().max(1.0)).clamp(HALTED_SHARE, 1.0));
            }
            let shortness = (LEAST_LENGTH - way.length()).max(0.0);
            let hidden: f32 = way.shaft().map(|stretch| room.crowding(stretch)).sum();
            let cost = 8.0 * rank as f32 + 20.0 * shortness + 4.0 * room.crowding(way.head()) + hidden;
            if cost < least {
                best = way;
                least = cost;
            }
        }
        best
    }

    /// With one share twice, a point of the curve. With two, the bend of the part between them.
    fn between_shares(self, one: f32, other: f32) -> CanvasPoint {
        self.from.towards(self.bend, one).towards(self.bend.towards(self.to, one), other)
    }

    fn at(self, share: f32) -> CanvasPoint {
        self.between_shares(share, share)
    }

    fn part(self, start: f32, end: f32) -> Self {
        Self { from: self.at(start), bend: self.between_shares(start, end), to: self.at(end) }
    }

    /// From where it last leaves the one province's marks to where it first meets the other's.
    fn clear_of(self, from: &ArrowEnd, to: &ArrowEnd) -> Self {
        let share = |step: usize| step as f32 / STEPS as f32;
        let met = (1..STEPS).find(|step| to.covers(self.at(share(*step)))).unwrap_or(STEPS);
        let left = (0..met).rfind(|step| from.covers(self.at(share(*step)))).unwrap_or(0);
        self.part(share(left), share(met))
    }

    /// From end to end.
    pub fn length(self) -> f32 {
        (self.to - self.from).length()
    }

    pub fn head(self) -> Area {
        Area::around(self.to - (self.to - self.bend).unit() * 6.5, point(11.0, 11.0))
    }

    /// Small squares along it.
    pub fn shaft(self) -> impl Iterator<Item = Area> {
        const SIDE: f32 = 5.0;
        let count = (self.length() / SIDE) as usize + 1;
        (0..count).map(move |nth| Area::around(self.at((nth as f32 + 0.5) / count as f32), point(SIDE, SIDE)))
    }

    pub fn draw(self, canvas: &mut Canvas, stroke: MarchStroke, colour: NationColour) {
        let head_length = if stroke == MarchStroke::Move { HEAD_LENGTH } else { 3.0 };
        let Self { from, bend, to: neck } = self.part(0.0, (1.0 - head_length / self.length().max(1.0)).max(0.1));
        let way = (self.to - neck).unit();
        let side = way.right();
        let tip = neck + way * head_length;

        // A point, a bar or a dot.
        let head = match stroke {
            MarchStroke::Move => format!("M{tip}L{}L{}z", neck - way + side * 7.0, neck - way - side * 7.0),
            MarchStroke::Halted => {
                format!("M{}L{}L{}L{}z", tip + side * 6.0, tip - side * 6.0, neck - side * 6.0, neck + side * 6.0)
            }
            MarchStroke::Support => format!("M{}a3.6 3.6 0 0 1 0 7.2a3.6 3.6 0 0 1 0-7.2z", neck - point(0.0, 3.6)),
        };
        let (width, dashes) = match stroke {
            MarchStroke::Move => (4.6, "none"),
            MarchStroke::Halted => (2.6, "none"),
            MarchStroke::Support => (2.4, "4.5 3"),
        };
        let shaft = format!(r#"d="M{from}Q{bend} {neck}" fill="none""#);

        let halo = format!(r#"<path {shaft} stroke-width="{}"/><path d="{head}" stroke-width="2.4"/>"#, width + 2.4);
        canvas.draw(format!(r#"<g stroke="{PAPER}" opacity=".85">{halo}</g>"#));
        let ink = blend(colour, INK, if super::is_pale(colour) { 0.45 } else { 0.2 });
        let pen = format!(r#"stroke="{ink}" stroke-width="{width}" stroke-dasharray="{dashes}""#);
        canvas.draw(format!(r#"<path {shaft} {pen}/><path d="{head}" fill="{ink}"/>"#));
    }
}
