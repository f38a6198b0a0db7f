//! The rows of the Log sheet and of `log.csv`: one for nearly every event, with the event in plain English.
//!
//! The sentences avoid making a side or a unit the subject of a verb in the present tense, because players' names
//! may be singular or plural ("Bluderia", "Royalists").

use std::collections::BTreeMap;

use super::narrator::Narrator;
use super::{EditRecord, RolledEvent};
use crate::engine::battle::{Arm, Fate, Posture, SideId, Square, UnitId, UnitSetup};
use crate::engine::rules::{Combat, Event, Loss, MeleeResult, Movement, Throw, Volley};
use crate::words::{Worded, capitalised, counted, counted_troops, listed, possessive};

/// So many of a wing's units are named, which keeps a row within what a cell can hold.
const MOST_NAMED: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LogRow {
    pub turn: u16,
    pub phase: &'static str,
    pub side: Option<SideId>,
    pub square: Option<Square>,
    pub target: Option<Square>,
    /// The unit's name, if it has one.
    pub unit: String,
    pub kind: String,
    pub dice: Vec<u8>,
    pub modifier: Option<i8>,
    pub outcome: String,
    pub text: String,
    /// It would give an ambush away.
    pub is_secret: bool,
}

impl LogRow {
    fn new(phase: &'static str, side: SideId, text: String) -> Self {
        Self { phase, side: Some(side), text, ..Self::default() }
    }

    pub(super) fn at(self, square: Square) -> Self {
        Self { square: Some(square), ..self }
    }

    fn between(self, square: Square, target: Square) -> Self {
        Self { target: Some(target), ..self.at(square) }
    }

    pub(super) fn modified(self, modifier: i8) -> Self {
        Self { modifier: Some(modifier), ..self }
    }

    pub(super) fn giving(self, outcome: impl ToString) -> Self {
        Self { outcome: outcome.to_string(), ..self }
    }
}

/// `4`, or `4 and 2`, followed by any modifier.
pub(super) fn faces(dice: &[u8], modifier: i8) -> String {
    let faces = listed(dice.iter().map(u8::to_string), "and");
    if modifier == 0 { faces } else { format!("{faces} ({modifier:+})") }
}

pub(super) fn needing(dice: &[u8], throw: Throw) -> String {
    format!("rolled {}, needing {}", faces(dice, throw.modifier), throw.needed)
}

fn hits_scored(hits: u16) -> String {
    if hits == 0 { "no hits".to_owned() } else { counted(hits, "hit") }
}

fn passed_or_failed(passed: bool) -> &'static str {
    if passed { "passed" } else { "failed" }
}

impl Narrator<'_> {
    /// A row that says what a side did.
    pub(super) fn by_side(&self, side: SideId, phase: &'static str, what: &str) -> LogRow {
        LogRow::new(phase, side, format!("{} {what}.", self.side(side)))
    }

    /// A row about one unit. `say` gets the unit's title.
    pub(super) fn about(&self, id: UnitId, phase: &'static str, say: impl FnOnce(&str) -> String) -> Option<LogRow> {
        let unit = self.unit(id)?;
        let row = LogRow::new(phase, unit.side, say(&Self::title(unit)));
        Some(LogRow { unit: unit.name.clone().unwrap_or_default(), kind: unit.kind.clone(), ..row })
    }

    pub fn edit_row(&self, turn: u16, edit: &EditRecord) -> Option<LogRow> {
        let by_hand = |unit, what: String| self.about(unit, "edit", |it| format!("By hand: {it} {what}."));
        let row = match *edit {
            EditRecord::Removed { unit, square, .. } => {
                by_hand(unit, format!("left {square}, as lost"))?.at(square).giving("removed")
            }
            EditRecord::Damaged { unit, square, points } => {
                by_hand(unit, format!("lost {}", counted(points, "point")))?.at(square).giving("damaged")
            }
            EditRecord::Moved { unit, from, to } => {
                by_hand(unit, format!("moved from {from} to {to}"))?.between(from, to).giving("moved")
            }
            EditRecord::Added { unit, square } => {
                by_hand(unit, format!("joined at {square}"))?.at(square).giving("added")
            }
            EditRecord::Remark(ref text) => LogRow { phase: "edit", text: text.clone(), ..LogRow::default() },
        };
        Some(LogRow { turn, ..row })
    }

    /// Must be given every event, in order.
    pub fn row(&mut self, turn: u16, RolledEvent { event, dice }: &RolledEvent) -> Option<LogRow> {
        let movers = self.whereabouts.movers(*event).to_vec();
        self.follow(*event);
        // Each of these knows some kinds of event, and gives `None` for the rest.
        let row = self
            .turn_row(*event, dice)
            .or_else(|| self.volley_row(*event, dice))
            .or_else(|| self.loss_row(*event))
            .or_else(|| self.unit_combat_row(*event, dice))
            .or_else(|| self.option_row(*event, dice))
            .or_else(|| self.script_row(*event, dice))?;
        let row = if movers.is_empty() { row } else { self.naming(&movers, row) };
        Some(LogRow { turn, dice: dice.clone(), ..row })
    }

    /// Says which unit moved. For a wing of several, it gives those that have names, and how many it has of each type.
    fn naming(&self, movers: &[UnitId], row: LogRow) -> LogRow {
        let mut units: Vec<&UnitSetup> = movers.iter().filter_map(|id| self.unit(*id)).collect();
        let is_troops = |unit: &&UnitSetup| unit.kind != Arm::General.word();
        // A general only rides with a single unit.
        if units.iter().copied().filter(is_troops).count() == 1 {
            units.retain(is_troops);
        }
        if let [only] = units[..] {
            return LogRow { unit: only.name.clone().unwrap_or_default(), kind: only.kind.clone(), ..row };
        }

        let mut counts = BTreeMap::<&str, u64>::new();
        for unit in &units {
            *counts.entry(&unit.kind).or_default() += 1;
        }
        let kinds: Vec<String> = counts.into_iter().map(|(kind, count)| counted_troops(count, kind)).collect();
        let mut names: Vec<&str> = units.iter().filter_map(|unit| unit.name.as_deref()).collect();
        if names.len() > MOST_NAMED {
            names.truncate(MOST_NAMED);
            names.push("and others");
        }
        LogRow { unit: names.join(", "), kind: kinds.join(", "), ..row }
    }

    fn turn_row(&self, event: Event, dice: &[u8]) -> Option<LogRow> {
        Some(match event {
            Event::Initiative { side } => {
                self.by_side(side, "initiative", &format!("rolled {} for initiative", faces(dice, 0)))
            }
            Event::Pass { side } => self.by_side(side, "pass", "passed"),
            Event::Command { side, modifier, wings } => {
                let text =
                    format!("attacked, and rolled {} for command: {}", faces(dice, modifier), counted(wings, "wing"));
                self.by_side(side, "command", &text).modified(modifier).giving(wings)
            }
            Event::Activation { side, allowed, needed } => {
                let pool = match needed {
                    Some(needed) if !dice.is_empty() => format!("rolled {}, needing {needed}, and ", faces(dice, 0)),
                    _ => String::new(),
                };
                let text = format!("{pool}had {}", counted(allowed, "activation"));
                self.by_side(side, "activation", &text).giving(allowed)
            }
            Event::Move { side, from, to, kind, troops, joined } => {
                let who = match troops {
                    0 if kind == Movement::Commander => "commander",
                    0 => "general",
                    1 if self.scenario.rules.settings.stack_limit == 1 => "unit",
                    _ => "wing",
                };
                let went = match kind {
                    Movement::March | Movement::Commander => "moved",
                    Movement::Advance => "advanced",
                    Movement::FallBack => "fell back",
                };
                let owner = possessive(self.side(side));
                let joining = if joined { ", joining the troops there" } else { "" };
                LogRow::new(kind.word(), side, format!("{owner} {who} {went} from {from} to {to}{joining}."))
                    .between(from, to)
            }
            Event::End(outcome) => {
                let result = outcome.winner.map_or("A draw".to_owned(), |side| format!("{} won", self.side(side)));
                let text = format!("{result}. {}", self.reason(outcome));
                LogRow { phase: "end", side: outcome.winner, text, ..LogRow::default() }.giving(outcome.ending)
            }
            _ => return None,
        })
    }

    /// Francesia's dice: those that hit, and those that save.
    fn volley_row(&self, event: Event, dice: &[u8]) -> Option<LogRow> {
        Some(match event {
            Event::Volley { side, volley, from, target, throw, hits, reroll, follows } => {
                let what = match volley {
                    _ if reroll && follows => format!("wing at {from} rolled again on the same reserve"),
                    _ if reroll => format!("wing at {from} spent a reserve to roll again"),
                    Volley::Bombard if self.approach => format!("guns at {from} shelled the approach at {target}"),
                    Volley::Bombard => format!("guns at {from} bombarded {target}"),
                    Volley::Skirmish => format!("light infantry at {from} skirmished with {target}"),
                    Volley::Assault => format!("wing at {from} fought {target} hand to hand"),
                    Volley::Pursuit => format!("cavalry at {from} rode down on {target}"),
                };
                let owner = possessive(self.side(side));
                let rolled = faces(dice, throw.modifier);
                let text = format!("{owner} {what}: {rolled}, needing {}, for {}.", throw.needed, hits_scored(hits));
                let phase = if reroll { "reroll" } else { volley.word() };
                LogRow::new(phase, side, text).between(from, target).modified(throw.modifier).giving(hits)
            }
            Event::Save { unit, square, throw, saved, tough, .. } => {
                let (end, outcome) = if saved {
                    ("the hit was shaken off", "saved")
                } else if tough {
                    ("the unit was damaged", "damaged")
                } else {
                    ("the unit was lost", "removed")
                };
                let say = |it: &str| format!("{it} at {square} {}: {end}.", needing(dice, throw));
                self.about(unit, "save", say)?.at(square).modified(throw.modifier).giving(outcome)
            }
            _ => return None,
        })
    }

    fn loss_row(&self, event: Event) -> Option<LogRow> {
        Some(match event {
            Event::Loss(Loss { unit, square, fate: Fate::Captured, .. }) => {
                self.about(unit, "capture", |it| format!("{it} was captured at {square}."))?.at(square)
            }
            Event::Loss(Loss { unit, square, fate, points, .. }) => {
                let general = self.unit(unit)?.kind == "general";
                let points = counted(points, "point");
                let by_hits = self.scenario.rules.settings.combat == Combat::Viktory;
                let what = match fate {
                    _ if general => "fell".to_owned(),
                    Fate::Damaged if by_hits => "was damaged".to_owned(),
                    Fate::Removed if by_hits => "was lost".to_owned(),
                    Fate::Damaged => format!("lost {points}"),
                    Fate::Routed => format!("fled the field with {points} left"),
                    Fate::Removed | Fate::Captured => format!("lost {points}, and had none left"),
                };
                self.about(unit, "loss", |it| format!("{it} at {square} {what}."))?.at(square).giving(fate)
            }
            _ => return None,
        })
    }

    /// The Civil War systems, in which one unit fights one unit.
    fn unit_combat_row(&self, event: Event, dice: &[u8]) -> Option<LogRow> {
        Some(match event {
            Event::Blow { unit, from, target, close, throw, hit } => {
                let did = if close { "fought" } else { "shot at" };
                let outcome = if hit { "hit" } else { "miss" };
                let say =
                    |it: &str| format!("{it} at {from} {did} {target} and {}: a {outcome}.", needing(dice, throw));
                let phase = if close { "melee" } else { "fire" };
                self.about(unit, phase, say)?.between(from, target).modified(throw.modifier).giving(u8::from(hit))
            }
            Event::Nerve { unit, square, throw, held } => {
                let end = if held { "to fall back or lose a point" } else { "a point to be lost" };
                let outcome = if held { "may fall back" } else { "loses a point" };
                let say = |it: &str| format!("{it} at {square} {}: {end}.", needing(dice, throw));
                self.about(unit, "save", say)?.at(square).modified(throw.modifier).giving(outcome)
            }
            Event::Salvo { unit, from, target, band, firing, modifier, letter, points } => {
                let charts = format!("rolled {}, effect {letter}, for {points} CR", faces(dice, modifier));
                let say =
                    |it: &str| format!("{it} at {from} fired {firing} CR at {target}, at {band} range: {charts}.");
                self.about(unit, "fire", say)?.between(from, target).modified(modifier).giving(points)
            }
            Event::Melee { unit, from, target, rating, modifier, score, result } => {
                let sum = format!("CR {rating} times a roll of {} made {score}", faces(dice, modifier));
                let end =
                    if result == MeleeResult::Tied { "tied with".to_owned() } else { format!("{result} against") };
                let say = |it: &str| format!("{it} at {from} {end} {target}: {sum}.");
                self.about(unit, "melee", say)?.between(from, target).modified(modifier).giving(result)
            }
            Event::UnitMorale { unit, square, throw, passed } => {
                let end = if passed { "fought on" } else { "gave way" };
                let say = |it: &str| format!("{it} at {square} {} for morale, and {end}.", needing(dice, throw));
                self.about(unit, "morale", say)?.at(square).modified(throw.modifier).giving(passed_or_failed(passed))
            }
            Event::Flight { unit, square, routed } => {
                let outcome = if routed { "routed" } else { "retired" };
                self.about(unit, "rout", |it| format!("{it} at {square} rolled {} and {outcome}.", faces(dice, 0)))?
                    .at(square)
                    .giving(outcome)
            }
            Event::Posture { unit, square, posture } => {
                let shape = if posture == Posture::Ring { "a ring" } else { "line" };
                self.about(unit, "posture", |it| format!("{it} at {square} formed {shape}."))?
                    .at(square)
                    .giving(posture)
            }
            _ => return None,
        })
    }

    /// The optional rules.
    fn option_row(&self, event: Event, dice: &[u8]) -> Option<LogRow> {
        let rolled = faces(dice, 0);
        Some(match event {
            Event::ArmyMorale { side, throw, passed } => {
                let end = if passed { "stood" } else { "withdrew" };
                let text = format!("{} for morale, and {end}", needing(dice, throw));
                self.by_side(side, "morale", &text).modified(throw.modifier).giving(passed_or_failed(passed))
            }
            Event::Fortune { side, event } => {
                let event = event.map(|event| &self.scenario.rules.events[event]);
                let name = event.map_or("none", |event| &event.name);
                let text = format!("rolled {rolled} for a random event: {name}");
                let mut row = self.by_side(side, "event", &text).giving(name);
                if let Some(event) = event {
                    let sides = [self.side(side), self.side(side.enemy())];
                    if let Some(story) = event.sentence_for(sides) {
                        row.text = format!("{} {story}", row.text);
                    }
                    if let Some(consequence) = event.consequence(sides) {
                        row.text = format!("{} {}.", row.text, capitalised(&consequence));
                    }
                }
                row
            }
            Event::Picked { event, unit, square } => {
                let name = self.scenario.name_of(event);
                self.about(unit, "pick", |it| format!("{name}: {it} at {square} was picked."))?.at(square).giving(name)
            }
            Event::Wade { side, from, to, throw, across } => {
                let end = if across { "got through" } else { "made no headway" };
                let text = format!("{} to wade from {from} to {to}, and {end}", needing(dice, throw));
                self.by_side(side, "wade", &text).between(from, to).giving(passed_or_failed(across))
            }
            Event::Rally { unit, square, restored } => {
                let say =
                    |it: &str| format!("{it} at {square} rolled {rolled} and won back {}.", counted(restored, "point"));
                self.about(unit, "rally", say)?.at(square).giving(restored)
            }
            Event::Peril { general, square, fell } => {
                let outcome = if fell { "hit" } else { "unhurt" };
                let say = |it: &str| format!("{it} at {square} rolled {rolled} and was {outcome}.");
                self.about(general, "commander", say)?.at(square).giving(outcome)
            }
            Event::Replacement { side, general, square } => {
                let text = format!("A new commander took charge for {} at {square}.", self.side(side));
                self.about(general, "commander", |_| text)?.at(square).giving("replaced")
            }
            Event::Search { side, from, river, found } => {
                let outcome = if found { "ford" } else { "no ford" };
                let finding = if found { "a ford" } else { "no ford" };
                let text = format!("searched {river} from {from} and rolled {rolled}: {finding}");
                self.by_side(side, "search", &text).between(from, river).giving(outcome)
            }
            Event::Awaited { side, needed, come } => {
                let end = if come { "they came" } else { "not yet" };
                let outcome = if come { "arrived" } else { "waiting" };
                let text = format!("rolled {rolled} for reinforcements, needing {needed}: {end}");
                self.by_side(side, "reinforcements", &text).giving(outcome)
            }
            Event::Arrival { unit, square } => {
                self.about(unit, "arrival", |it| format!("{it} came on at {square}."))?.at(square)
            }
            _ => return None,
        })
    }
}
