//! Where a province's signs stand round its heart, and how far apart that keeps the hearts.

use crate::campaign::war::map::{Land, Province};
use crate::report::picture::{Area, CanvasPoint, point};

/// From left to right: a crown, a castle or fortress, an army, and the swords of a battle.
#[derive(Clone, Copy)]
pub struct ProvinceSigns {
    pub crown: Option<Area>,
    pub seat: Option<Area>,
    /// Where an army stands, or the swords if there is none.
    pub post: Area,
    pub swords: Area,
}

impl ProvinceSigns {
    pub fn of(province: &Province, is_capital: bool, heart: CanvasPoint) -> Self {
        let square = |across: f32, side: f32| Area::around(heart + point(across, 6.0), point(side, side));
        let (seat, crown, post) = if province.is_fortress {
            (Some(square(-13.0, 30.0)), -35.0, 15.0)
        } else if province.is_centre {
            (Some(square(-13.0, 19.0)), -31.0, 12.0)
        } else {
            (None, -13.0, if is_capital { 12.0 } else { 0.0 })
        };
        let crown = is_capital.then(|| square(crown, 15.0));
        Self { crown, seat, post: square(post, 26.0), swords: square(post + 20.0, 21.0) }
    }

    /// Those that are there with or without an army, and with or without a battle.
    pub fn shown(self, has_army: bool, has_battle: bool) -> Vec<Area> {
        let post = (has_army || has_battle).then_some(self.post);
        let swords = (has_army && has_battle).then_some(self.swords);
        [self.crown, self.seat, post, swords].into_iter().flatten().collect()
    }

    /// Round all but the swords.
    pub fn bounds(self) -> Area {
        self.shown(true, false).into_iter().fold(self.post, Area::joined)
    }
}

/// Moves hearts apart, as little as it can, until each province has room for its signs with a name above them and
/// below. Any `frame` keeps them in.
pub fn make_room(land: &Land, hearts: &mut [CanvasPoint], frame: Option<Area>) {
    const ROUNDS: usize = 60;
    const MARGINS: CanvasPoint = point(6.0, 30.0);
    let mut needs = Vec::new();
    for province in &land.provinces {
        let signs = ProvinceSigns::of(province, province.capital.is_some(), point(0.0, 0.0));
        let bounds = signs.bounds().joined(signs.swords);
        needs.push(Area::around(bounds.centre(), bounds.size + MARGINS));
    }

    for _ in 0..ROUNDS {
        let mut has_moved = false;
        for own in 0..hearts.len() {
            for other in 0..own {
                // Most are far apart, and a great land has many pairs.
                if (hearts[own].x - hearts[other].x).abs() > 100.0 || (hearts[own].y - hearts[other].y).abs() > 60.0 {
                    continue;
                }
                if let Some(push) = parting(needs[own].moved(hearts[own]), needs[other].moved(hearts[other])) {
                    hearts[own] = hearts[own] + push * 0.55;
                    hearts[other] = hearts[other] - push * 0.55;
                    has_moved = true;
                }
            }
        }
        if let Some(frame) = frame {
            for (heart, need) in hearts.iter_mut().zip(&needs) {
                *heart = heart.clamped(frame.corner - need.corner, frame.at(1.0, 1.0) - need.at(1.0, 1.0));
            }
        }
        if !has_moved {
            break;
        }
    }
}

/// The shortest move of `own` that takes it off `other`, if they overlap by more than a hair.
fn parting(own: Area, other: Area) -> Option<CanvasPoint> {
    let apart = own.centre() - other.centre();
    let across = (own.size.x + other.size.x) / 2.0 - apart.x.abs();
    let down = (own.size.y + other.size.y) / 2.0 - apart.y.abs();
    if across.min(down) < 1.0 {
        return None;
    }
    // A little of the other way lets two slide past each other when the frame stops them.
    let push = if across < down { point(across, 0.2 * across) } else { point(0.2 * down, down) };
    Some(point(push.x.copysign(apart.x), push.y.copysign(apart.y)))
}
