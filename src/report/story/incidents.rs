//! Everything in a turn that is neither a march nor a fight: chance events, morale, fords and reinforcements.

use super::dice::{faces, needing};
use super::scene::Scene;
use crate::engine::battle::{Posture, SideId, UnitId};
use crate::engine::history::RolledEvent;
use crate::engine::rules::{Event, RandomEvent};
use crate::words::listed;

use super::wording::several;

impl Scene<'_> {
    pub fn tell_incident(&self, RolledEvent { event, dice }: &RolledEvent) -> Vec<String> {
        let cast = &self.teller.cast;
        let at = |unit, square| format!("{} {}", cast.title(unit), self.spot(square).within());
        let (clause, note) = match *event {
            Event::Fortune { side, event: Some(event) } => {
                return self
                    .mood(side, event)
                    .into_iter()
                    .flat_map(|clause| {
                        [clause].into_iter().chain(self.teller.noted(|| format!("{event}, on {}", faces(dice))))
                    })
                    .collect();
            }
            Event::Picked { event, unit, square } => match event {
                RandomEvent::Confusion => {
                    (format!("confusion overtook {}, leaving the next move to the enemy", at(unit, square)), None)
                }
                RandomEvent::BrilliantColonel => {
                    (format!("a brilliant colonel won a free action for {}", at(unit, square)), None)
                }
                RandomEvent::InspiringSpeech => (format!("a rousing speech put heart into {}", at(unit, square)), None),
                // Panic and Rally are told with their results.
                _ => return Vec::new(),
            },
            Event::Loss(loss) if cast.is_general(loss.unit) => {
                (format!("{} {}", cast.fates_of_generals(&[loss]).concat(), self.spot(loss.square).within()), None)
            }
            Event::Loss(loss) => (format!("panic ran through {}, who lost a point", at(loss.unit, loss.square)), None),
            Event::Rally { unit, square, restored: 0 } => {
                (format!("{} tried in vain to rally", at(unit, square)), Some(format!("Rolled {}", faces(dice))))
            }
            Event::Rally { unit, square, restored } => (
                format!("{} rallied, and won back {}", at(unit, square), several(restored, "point")),
                Some(format!("Rolled {}", faces(dice))),
            ),
            Event::Posture { unit, square, posture: Posture::Ring } => {
                (format!("{} formed a ring", at(unit, square)), None)
            }
            Event::Posture { unit, square, .. } => (format!("{} shook out into line", at(unit, square)), None),
            Event::ArmyMorale { side, throw, passed } => {
                let end = if passed {
                    self.pick(["stood firm", "held on", "found the heart to go on"])
                } else {
                    "gave up the fight"
                };
                let lead = self.pick(["with losses at breaking point,", "put to the test of morale,"]);
                (format!("{lead} {} {end}", cast.side(side)), Some(format!("Rolled {}", needing(dice, throw))))
            }
            Event::Replacement { side, square, .. } => {
                (format!("a new commander took charge for {} {}", cast.side(side), self.spot(square).within()), None)
            }
            Event::Search { side, river, found, .. } => {
                let result = if found { "found a ford" } else { "found no way across" };
                (
                    format!("{} searched the river at {river} and {result}", cast.side(side)),
                    Some(format!("Rolled {}", faces(dice))),
                )
            }
            _ => return Vec::new(),
        };
        [clause].into_iter().chain(note.and_then(|note| self.teller.noted(|| note))).collect()
    }

    /// The random events that befall a whole army.
    fn mood(&self, side: SideId, event: RandomEvent) -> Option<String> {
        let owner = self.teller.cast.owning(side);
        match event {
            RandomEvent::InspiredCommand => Some(format!("{owner} command was inspired")),
            RandomEvent::PoorCommand => Some(format!("{owner} command faltered")),
            RandomEvent::CommanderIndisposed => {
                let has_one = self
                    .step
                    .before
                    .units()
                    .any(|(_, it)| it.side == side && it.is_general() && it.place.square().is_some());
                has_one.then(|| format!("{owner} commander was indisposed"))
            }
            _ => None,
        }
    }
}

impl super::Teller<'_> {
    /// A clause for each side that had reinforcements among the events.
    pub fn arrivals(&self, events: impl Iterator<Item = Event>) -> Vec<String> {
        let arrival = |event| if let Event::Arrival { unit, square } = event { Some((unit, square)) } else { None };
        let all: Vec<_> = events.filter_map(arrival).collect();
        let clause = |side: SideId| {
            let (units, mut squares): (Vec<UnitId>, Vec<_>) =
                all.iter().copied().filter(|(unit, _)| self.cast.unit(*unit).side == side).unzip();
            squares.sort();
            squares.dedup();
            let (generals, troops): (Vec<UnitId>, Vec<UnitId>) =
                units.iter().partition(|id| self.cast.is_general(**id));
            let who =
                [self.cast.roll_call(&troops), self.cast.generals(&generals)].into_iter().filter(|it| !it.is_empty());
            let place = match squares.len() {
                0 => return None,
                1..=3 => format!(" at {}", listed(squares.iter().map(ToString::to_string), "and")),
                _ => String::new(),
            };
            Some(format!(
                "reinforcements reached {}{place}: {}",
                self.cast.side(side),
                who.collect::<Vec<_>>().join(", with ")
            ))
        };
        SideId::BOTH.into_iter().filter_map(clause).collect()
    }
}
