//! Whom a commander practises against, and on what fields. They are never those that the benchmark reports on.

use crate::engine::battle::SideId;
use crate::engine::commander::Commander::{Attack, Defend, Random};
use crate::engine::commander::proving::{Blind, Contestant, ForceRatio, Habit, ScenarioKind, field};
use crate::engine::commander::scripted::Doctrine;
use crate::engine::rules::testing::{BLUE, RED, Sketch};
use crate::engine::rules::{Preset, SeededDice};
use crate::words::Worded;

/// The benchmark's fields have lower seeds than this.
const FIRST_PRACTICE_FIELD: u64 = 1_000_000;

/// Each with how often it is met. The first is `attack`.
pub struct Partners(&'static [(&'static dyn Contestant, usize)]);

impl Partners {
    pub fn of(doctrine: Doctrine) -> Self {
        use Habit::*;
        Self(match doctrine {
            Doctrine::Attack => &[
                (&Attack, 6),
                (&Defend, 2),
                (&Random, 1),
                (&Steamroller, 3),
                (&PileUp, 2),
                (&SitAndShoot, 1),
                (&Shell, 1),
                (&LastTurnGrab, 1),
                (&Pass, 1),
            ],
            Doctrine::Defend => &[(&Attack, 8), (&Steamroller, 1), (&SitAndShoot, 1), (&Shell, 3), (&LastTurnGrab, 1)],
            Doctrine::Wary => &[
                (&Attack, 16),
                (&Defend, 3),
                (&PileUp, 2),
                (&SitAndShoot, 1),
                (&Shell, 1),
                (&LastTurnGrab, 1),
                (&Pass, 1),
            ],
        })
    }

    /// The place in the list of a partner picked by lot.
    fn draw(&self, dice: &mut SeededDice) -> usize {
        let mut lot = dice.below(self.0.iter().map(|(_, times)| times).sum());
        for (nth, &(_, times)) in self.0.iter().enumerate() {
            if lot < times {
                return nth;
            }
            lot -= times;
        }
        0
    }

    pub fn bout(&self, preset: Preset, dice: &mut SeededDice) -> Bout {
        let nth = self.draw(dice);
        let (partner, _) = self.0[nth];
        let seed = FIRST_PRACTICE_FIELD + dice.below(1 << 30) as u64;
        let (ratio, side) = match dice.below(12) {
            0 => (ForceRatio::ThreeToOne, RED),
            1 => (ForceRatio::ThreeToTwo, RED),
            2 => (ForceRatio::ThreeToTwo, BLUE),
            other => (ForceRatio::Even, [RED, BLUE][other % 2]),
        };
        let doctrine = if nth == 0 { Doctrine::Attack } else { Doctrine::Defend };
        Bout { sketch: field(preset, seed, ratio), side, partner, blind: None, doctrine, seed }
    }
}

impl Bout {
    /// A made-up scenario of any kind, against `attack`, who is blind in three out of four.
    pub fn of_scenario(preset: Preset, dice: &mut SeededDice) -> Self {
        let seed = FIRST_PRACTICE_FIELD + dice.below(1 << 30) as u64;
        let sketch = ScenarioKind::ALL[dice.below(ScenarioKind::ALL.len())].made_up(preset, seed);
        let blind = (dice.below(4) > 0).then(|| Blind::to(&sketch));
        Self { sketch, side: SideId::BOTH[dice.below(2)], partner: &Attack, blind, doctrine: Doctrine::Attack, seed }
    }

    pub fn partner(&self) -> &dyn Contestant {
        match &self.blind {
            Some(blind) => blind,
            None => self.partner,
        }
    }
}

pub struct Bout {
    pub sketch: Sketch,
    /// The pupil's.
    pub side: SideId,
    pub partner: &'static dyn Contestant,
    /// Takes the partner's place.
    blind: Option<Blind>,
    /// What the expert should suppose the partner to be.
    pub doctrine: Doctrine,
    pub seed: u64,
}
