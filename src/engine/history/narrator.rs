//! Putting units and endings into words. It follows the losses as they fall, so it can speak in mid-turn.

use super::whereabouts::Whereabouts;
use crate::engine::battle::{Arm, Ending, Fate, Outcome, Position, SideId, UnitId, UnitPlace, UnitSetup};
use crate::engine::rules::{Event, Scenario, Volley};
use crate::words::{Worded, counted, fold, possessive};

pub(super) struct Narrator<'s> {
    pub scenario: &'s Scenario,
    units: Vec<UnitSetup>,
    pub whereabouts: Whereabouts,
    /// The next bombardment is approach fire.
    pub approach: bool,
}

impl<'s> Narrator<'s> {
    pub fn new(scenario: &'s Scenario, position: &Position) -> Self {
        let units = position.units().map(|(id, _)| scenario.describe_unit(position, id)).collect();
        Self { scenario, units, whereabouts: Whereabouts::new(position), approach: false }
    }

    pub fn follow(&mut self, event: Event) {
        self.whereabouts.follow(event);
        match event {
            Event::Replacement { side, square, .. } => {
                self.units.push(UnitSetup::new(side, self.side(side), Arm::General.word(), UnitPlace::At(square)));
            }
            Event::ApproachFire { .. } => self.approach = true,
            Event::Volley { volley: Volley::Bombard, .. } => {}
            _ => self.approach = false,
        }
        if let Some(loss) = event.loss()
            && loss.fate != Fate::Damaged
            && let Some(unit) = self.units.get_mut(loss.unit.index())
        {
            unit.place = UnitPlace::Lost(loss.fate);
        }
    }

    pub fn side(&self, side: SideId) -> &'s str {
        &self.scenario.sides[side].name
    }

    pub fn unit(&self, id: UnitId) -> Option<&UnitSetup> {
        self.units.get(id.index())
    }

    /// How a sentence names a unit: `Bluderia's militia`, `General Hatch`, `Royal Guard (infantry)`.
    pub fn title(unit: &UnitSetup) -> String {
        let Some(name) = &unit.name else { return format!("{} {}", possessive(&unit.nation), unit.kind) };
        let needs_a_rank =
            unit.kind == Arm::General.word() && !name.contains(' ') && !fold(name).starts_with("general");
        if needs_a_rank { format!("General {name}") } else { format!("{name} ({})", unit.kind) }
    }

    /// `3 of 12 units`.
    fn losses(&self, side: SideId) -> String {
        let troops = self.units.iter().filter(|unit| unit.side == side && unit.kind != Arm::General.word());
        let lost = troops.clone().filter(|unit| unit.place.is_lost()).count();
        format!("{lost} of {}", counted(troops.count() as u64, "unit"))
    }

    /// Why the battle ended, as a sentence.
    pub fn reason(&self, Outcome { winner, ending }: Outcome) -> String {
        let settings = &self.scenario.rules.settings;
        let stopped = match ending {
            Ending::Lull => format!("Neither side did anything for {}", counted(settings.lull_limit, "turn")),
            _ => format!("The battle reached its limit of {}", counted(settings.turn_limit, "turn")),
        };
        let Some(winner) = winner else {
            return match ending {
                Ending::Destroyed => "Both armies were destroyed.".to_owned(),
                Ending::Broken => "Both armies broke, having lost the same share of their units.".to_owned(),
                Ending::TurnLimit | Ending::Lull if self.scenario.has_objectives() => {
                    format!("{stopped}, with the objectives evenly held.")
                }
                Ending::TurnLimit | Ending::Lull | Ending::Secured => format!("{stopped}."),
            };
        };
        let loser = self.side(winner.enemy());
        match ending {
            Ending::Destroyed => format!("{loser} had no troops left."),
            Ending::Secured => format!("{} held every objective, with no enemy next to any.", self.side(winner)),
            Ending::Broken if settings.morale => format!("{loser} failed a morale test and withdrew."),
            Ending::Broken => {
                format!("{loser} broke, having lost {} against {}.", self.losses(winner.enemy()), self.losses(winner))
            }
            Ending::TurnLimit | Ending::Lull => format!("{stopped}, and {} held more objectives.", self.side(winner)),
        }
    }
}
