//! Everything in a turn that is neither a march nor a fight: chance events, morale, fords and reinforcements.

use super::dice::{faces, needing};
use super::scene::Scene;
use crate::engine::battle::{Posture, SideId, UnitId};
use crate::engine::history::RolledEvent;
use crate::engine::rules::{Combat, Effect, Event, EventTable, RandomEvent};
use crate::words::listed;

use super::wording::several;

impl Scene<'_> {
    pub fn tell_incident(&self, RolledEvent { event, dice }: &RolledEvent) -> Vec<String> {
        let (cast, events) = (&self.teller.cast, &self.step.stage.scenario.rules.events);
        let at = |unit, square| format!("{} {}", cast.title(unit), self.spot(square).within());
        let (clause, note) = match *event {
            Event::Fortune { side, event: Some(event) } => {
                let event = &events[event];
                let Some(clause) = self.fortune(side, event) else { return Vec::new() };
                (clause, Some(format!("{}, on {}", event.name, faces(dice))))
            }
            Event::Picked { event, unit, square } => match events[event].effect {
                Effect::Confusion => {
                    (format!("confusion overtook {}, leaving the next move to the enemy", at(unit, square)), None)
                }
                Effect::FreeActivation if is_the_sources(&events[event]) => {
                    (format!("a brilliant colonel won a free action for {}", at(unit, square)), None)
                }
                Effect::FreeActivation => (format!("that won a free action for {}", at(unit, square)), None),
                Effect::Speech if is_the_sources(&events[event]) => {
                    (format!("a rousing speech put heart into {}", at(unit, square)), None)
                }
                Effect::Speech => (format!("that put heart into {}", at(unit, square)), None),
                // Panic and Rally are told with their results.
                _ => return Vec::new(),
            },
            Event::Loss(loss) if cast.is_general(loss.unit) => {
                (format!("{} {}", cast.fates_of_generals(&[loss]).concat(), self.spot(loss.square).within()), None)
            }
            Event::Loss(loss) if self.combat() == Combat::Viktory => {
                let (side, place) = (cast.unit(loss.unit).side, self.spot(loss.square).within());
                (
                    format!(
                        "panic spread {place}, and {} lost {}",
                        cast.side(side),
                        cast.bill(side, &[loss], false).unwrap_or_default()
                    ),
                    None,
                )
            }
            Event::Loss(loss) => {
                let points = if loss.points == 1 { "a point".to_owned() } else { several(loss.points, "point") };
                (format!("panic ran through {}, who lost {points}", at(loss.unit, loss.square)), None)
            }
            Event::Wade { side, from, throw, across: false, .. } => (
                format!("{} men floundered in the river at {from}", cast.owning(side)),
                Some(format!("Rolled {}", needing(dice, throw))),
            ),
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

    pub fn is_players_sentence(&self, clause: &str) -> bool {
        let events = &self.step.stage.scenario.rules.events;
        self.step.events().any(|event| match event {
            Event::Fortune { side, event: Some(event) } if !events[event].sentence.is_empty() => {
                self.fortune(side, &events[event]).is_some_and(|sentence| sentence == clause)
            }
            _ => false,
        })
    }

    /// An event in the player's words, or else by its name. Those of the source that befall one unit are told with it.
    fn fortune(&self, side: SideId, event: &RandomEvent) -> Option<String> {
        let cast = &self.teller.cast;
        let (owner, [own, enemy]) = (cast.owning(side), [side, side.enemy()].map(|it| cast.side(it)));
        let names = [own.as_str(), enemy.as_str()];
        if let Some(sentence) = event.told(names) {
            return Some(sentence);
        }
        match event.effect {
            _ if !is_the_sources(event) => {
                let consequence = event.consequence(names).map(|it| format!(", which meant {it}")).unwrap_or_default();
                Some(format!("chance brought {} {}{consequence}", cast.side(side), event.name))
            }
            Effect::Command if event.amount > 0 => Some(format!("{owner} command was inspired")),
            Effect::Command => Some(format!("{owner} command faltered")),
            Effect::Indisposed => {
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

fn is_the_sources(event: &RandomEvent) -> bool {
    let is_it = |it: &RandomEvent| (&it.name, it.effect, it.affects) == (&event.name, event.effect, event.affects);
    EventTable::default().rows().iter().any(is_it)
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
