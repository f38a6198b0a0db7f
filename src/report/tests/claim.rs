//! One fact of a story, held against the log. A figure that nothing here checks fails the test.

use std::collections::BTreeSet;
use std::ops::Range;

use super::witness::{SeenFight, SeenSeizure, Witness, sorted};
use super::*;
use crate::engine::battle::{Arm, Ending, Position, Square, Terrain};
use crate::engine::rules::{Event, Game, Loss, LossPhase, Movement};
use crate::report::course::ReportedTurn;
use crate::report::story::fact::{Fact, FactValue};
use crate::report::story::places::NamedSquare;
use crate::report::story::wings::Party;

const ONSETS: [&str; 3] = ["assault", "melee", "fire"];
pub const RESULTS: [&str; 15] = [
    "wiped",
    "shattered",
    "price",
    "consolation",
    "yielded",
    "traded",
    "dealt",
    "paid",
    "driven",
    "recoiled",
    "parted",
    "hurt",
    "harmless",
    "advance",
    "odds_defied",
];

/// A fact under examination.
pub struct Claim<'c> {
    pub fact: &'c Fact,
    pub log: &'c Witness<'c>,
    pub chances: &'c ChancesByTurn,
}

impl Claim<'_> {
    pub fn has(&self, tag: &str) -> bool {
        self.fact.tags.contains(&tag)
    }

    pub fn side(&self) -> SideId {
        match self.fact.get("side").or(self.fact.get("who")) {
            Some(FactValue::Side(side) | FactValue::Party(Party { side, .. })) => *side,
            _ => panic!("it is of no side"),
        }
    }

    pub fn party(&self, slot: &str) -> &Party {
        if let Some(FactValue::Party(party)) = self.fact.get(slot) { party } else { panic!("no {slot}") }
    }

    pub fn units(&self, slot: &str) -> Vec<UnitId> {
        if let Some(FactValue::Units(units)) = self.fact.get(slot) { sorted(units.clone()) } else { Vec::new() }
    }

    pub fn place(&self) -> Option<Square> {
        self.fact.place("place").map(|spot| spot.square)
    }

    pub fn words(&self, slot: &str) -> &str {
        if let Some(FactValue::Words(noun)) = self.fact.get(slot) { &noun.subject } else { "" }
    }

    pub fn turn(&self, slot: &str) -> u16 {
        if let Some(FactValue::Turn(turn)) = self.fact.get(slot) { *turn } else { panic!("no {slot}") }
    }

    /// The turn that the fact is told of as coming after.
    fn turn_before(&self) -> ReportedTurn<'_> {
        course::turns(self.log.chronicle).find(|reported| reported.turn.number == self.turn("after")).unwrap()
    }

    pub fn event(&self) -> Event {
        self.log.seen[self.fact.span.start].event
    }

    /// The side's troops at the start, of which it is asked whether they were on the field. None are in hiding.
    fn army(&self, side: SideId, wanted: impl Fn(bool) -> bool) -> Vec<UnitId> {
        let own =
            course::first_run(self.log.chronicle).opening.units().filter(|(_, it)| it.side == side && !it.is_general());
        let seen = own.filter(|(_, it)| it.place != UnitPlace::Coming(Arrival::OnEvent));
        seen.filter(|(_, it)| wanted(it.place.square().is_some())).map(|(id, _)| id).collect()
    }

    /// The fights at close quarters in which the two parties' troops met, or in which any attacked the second.
    fn assaults(&self, span: Range<usize>, by_who: bool) -> usize {
        let is_party = |units: &[UnitId], slot| {
            if self.log.is_tangled {
                self.log.side(units[0]) == self.party(slot).side
            } else {
                units.iter().any(|id| self.party(slot).troops.contains(id))
            }
        };
        let assaults = span.filter_map(|at| self.log.fight(at)).filter(|fight| fight.is_close);
        let on_whom = assaults.filter(|fight| is_party(&fight.defenders, "whom"));
        on_whom.filter(|fight| !by_who || is_party(&fight.attackers, "who")).count()
    }

    fn figure(&self, slot: &str, said: usize) {
        let log = self.log;
        let span = &self.fact.span;
        let topic = self.fact.topic;
        let side = || if slot.starts_with("other") { self.side().enemy() } else { self.side() };
        let whole = 0..log.seen.len();
        let count = |wanted: &dyn Fn(Event) -> bool, span: Range<usize>| {
            log.seen[span].iter().filter(|it| wanted(it.event)).count()
        };
        // A wing may have been joined by troops that had fought apart, and a melee's later rounds are no new attack.
        let at_most = |most: usize| if self.log.is_tangled { most.min(said) } else { most };
        let logged = match (topic, slot.trim_start_matches("other_")) {
            _ if self.is_about_dice() => self.dice_figure(slot),
            ("lead", "count") => {
                usize::from(course::first_run(log.chronicle).opening.army(side()).total()) - log.secret_troops(side())
            }
            ("army", "count") => self.army(side(), |present| present != self.has("marching")).len(),
            ("coming", "count") => self.army(side(), |present| !present).len(),
            ("teaser", "generals") => log.losses(&whole).filter(|it| log.is_general(it.unit)).count(),
            ("teaser", "changes") => log.wrested_before(whole.end).count(),
            ("so_far", "lost") => self.turn_before().turn.end.army(side()).lost.into(),
            ("moral", "most") => self.most_lost(),
            ("length" | "teaser", "turns") => log.end.turn.into(),
            (_, "columns") => log.end.grid().columns().into(),
            (_, "rows") => log.end.grid().rows().into(),
            (_, "areas" | "squares") => {
                let grid = log.end.grid();
                grid.squares().filter(|it| grid.is_area(*it) == (slot == "areas")).count()
            }
            ("prizes", "count") => Game::new(&log.chronicle.latest.scenario, log.end.clone()).objectives().len(),
            ("held", "count") => Game::new(&log.chronicle.latest.scenario, log.end.clone()).objectives_held(side()),
            (_, "lost") => log
                .casualties
                .iter()
                .filter(|it| it.side == side() && it.fate != Fate::Damaged && it.kind != "general")
                .count(),
            (_, "total") => {
                log.end.units().filter(|(_, it)| it.side == side() && !it.is_general()).count()
                    - log.secret_troops(side())
            }
            ("points_in_all", "points") => {
                let rows = log.casualties.iter().filter(|it| it.side == side() && it.kind != "general");
                rows.map(|row| usize::from(row.loss)).sum()
            }
            ("rally", "points") => {
                if let Event::Rally { restored, .. } = self.event() {
                    restored.into()
                } else {
                    0
                }
            }
            ("attrition", "points") if self.has("elsewhere") => log.damage(span, side()).min(said),
            ("attrition" | "panic", "points") | (_, "own_points") => log.damage(span, side()),
            (_, "points") => log.damage(span, side().enemy()),
            (_, "attackers") => self.party("who").troops.len(),
            (_, "defenders") => self.party("whom").troops.len(),
            (_, "tries") => at_most(self.assaults(0..span.end, true)),
            ("stand", "attacks") => at_most(self.assaults(span.clone(), false)),
            (_, "attacks") => at_most(self.assaults(span.clone(), true)),
            (_, "turns") => usize::from(self.turn("last") + 1 - self.turn("first")),
            (_, "tests") => {
                count(&|it| matches!(it, Event::ArmyMorale { side: whose, .. } if whose == side()), 0..span.start)
            }
            (_, "changes") => log.wrested_before(span.end).filter(|square| Some(*square) == self.place()).count(),
            (_, "score") => at_most(self.score(whole.end)),
            (_, "destroyed") => at_most(self.score(span.end)),
            (_, "runs") => self.chances.runs as usize,
            // It is held against the turn of the sentence before.
            ("when", "gap") => said,
            _ => self.figure_at_stake(slot),
        };
        assert_eq!(said, logged, "{slot}");
    }

    /// The enemy units that were lost in the fights of a party's side, by any wing that has a unit in common with it.
    fn score(&self, before: usize) -> usize {
        let party = self.party("who");
        let mut is_in_it = false;
        let mut score = 0;
        for at in 0..before {
            if let Some(SeenFight { attackers, defenders, .. }) = self.log.fight(at) {
                let own = if self.log.side(attackers[0]) == party.side { attackers } else { defenders };
                is_in_it = self.log.is_tangled || own.iter().any(|id| party.troops.contains(id));
            }
            let is_in_fight = self.log.seen[at].event.loss().is_some_and(|loss| loss.phase != LossPhase::Event);
            if is_in_it && is_in_fight {
                score += self.log.gone(&(at..at + 1), party.side.enemy()).len();
            }
        }
        score
    }

    /// The side's units that were lost to fire, in its own attacks, or in the fights for a place.
    fn most_lost(&self) -> usize {
        let log = self.log;
        let mut counts = false;
        let mut total = 0;
        for (at, seen) in log.seen.iter().enumerate() {
            counts = match (seen.event, self.fact.get("place")) {
                (Event::Attack { target, .. } | Event::ApproachFire { target, .. }, Some(FactValue::Place(spot))) => {
                    let terrain = |square| log.end.ground(square).iter().any(|it| Some(it) == spot.terrain);
                    target == spot.square || spot.terrain.is_none() || terrain(target)
                }
                (Event::Attack { side, close, .. }, None) => {
                    if self.has("fire") {
                        !close
                    } else {
                        close && side == self.side()
                    }
                }
                (Event::ApproachFire { .. }, None) => self.has("fire"),
                (Event::Fortune { .. }, _) => false,
                _ => counts,
            };
            if counts {
                total += log.gone(&(at..at + 1), self.side()).len();
            }
        }
        // The log does not say which other squares of a terrain go by the same name.
        let is_alone = |spot: &NamedSquare| {
            log.end.grid().squares().filter(|it| spot.terrain.is_none_or(|of| log.end.ground(*it).has(of))).count() == 1
        };
        match (self.fact.get("place"), self.fact.get("most")) {
            (Some(FactValue::Place(spot)), Some(FactValue::Count(said))) if !is_alone(spot) => total.min(*said),
            _ => total,
        }
    }

    fn fight(&self) {
        let log = self.log;
        let span = &self.fact.span;
        let topic = self.fact.topic;
        let SeenFight { attackers, defenders, is_close } = log.fight(span.start).unwrap();
        let who = self.party("who");
        let whom = self.party("whom");
        assert_eq!(sorted(who.troops.clone()), attackers);
        assert_eq!(sorted(whom.troops.clone()), defenders);
        assert_eq!(self.place(), Some(whom.square));
        assert_eq!(self.has("fire"), !is_close);
        assert_eq!(self.side(), who.side);
        assert_eq!(self.has("horse"), is_close && attackers.iter().all(|id| log.end.unit(*id).arm == Arm::Cavalry));

        let paid = log.gone(span, who.side);
        let dealt = log.gone(span, whom.side);
        for (slot, logged) in [("paid", &paid), ("dealt", &dealt), ("each", &dealt)] {
            assert!(self.units(slot).is_empty() || self.units(slot) == *logged, "{slot}");
        }

        let recoiled = log.moved(span, who.side, Movement::FallBack);
        let driven = log.moved(span, whom.side, Movement::FallBack);
        let routed = |units: &[UnitId]| log.losses(span).any(|it| it.fate == Fate::Routed && units.contains(&it.unit));
        let is_true = match topic {
            "assault" | "melee" => is_close,
            "fire" => !is_close,
            "wiped" => dealt == defenders && self.has("routed") == routed(&defenders),
            "shattered" => {
                let has_stood = !driven && dealt != defenders;
                paid == attackers && self.has("routed") == routed(&attackers) && self.has("stood") == has_stood
            }
            "yielded" => driven,
            "traded" => {
                self.has("better") == (dealt.len() > paid.len()) && self.has("worse") == (dealt.len() < paid.len())
            }
            "dealt" => paid.is_empty() && dealt != defenders && !driven,
            "paid" => dealt.is_empty() && paid != attackers && !driven,
            "driven" => !recoiled && driven,
            "recoiled" => recoiled && !driven,
            "parted" => recoiled && driven,
            "hurt" => !(recoiled || driven) && paid.is_empty() && dealt.is_empty(),
            "harmless" => !(recoiled || driven) && log.losses(span).next().is_none(),
            "advance" => log.moved(span, who.side, Movement::Advance),
            "odds_defied" => dealt != defenders,
            _ => true,
        };
        assert!(is_true, "{topic}");
    }

    /// Whether the battle ended in one of these ways. An ending is told from the loser's side.
    fn ended(&self, endings: &[Ending]) -> bool {
        let winner = if self.has("drawn") { None } else { Some(self.side().enemy()) };
        self.log.chronicle.outcome().is_some_and(|it| endings.contains(&it.ending) && it.winner == winner)
    }

    /// Whether a stretch of turns had the kind of fighting, and the losses, that it is said to have had.
    fn is_stretch_as_told(&self) -> bool {
        let turns = self.turn("first")..=self.turn("last");
        let events = || self.log.seen.iter().filter(|it| turns.contains(&it.turn)).map(|it| it.event);
        let has_fight = events().any(|it| matches!(it, Event::Attack { .. } | Event::ApproachFire { .. }));
        if self.fact.topic == "stretch_quiet" {
            return !has_fight;
        }
        let has_assault = events().any(|it| matches!(it, Event::Attack { close: true, .. }));
        let is_bloodless = events().all(|it| it.loss().is_none());
        has_fight && has_assault == (self.fact.topic == "stretch") && is_bloodless == self.has("bloodless")
    }

    /// Whether any of the side's troops marched.
    fn marched(&self, only_forward: bool) -> bool {
        self.log.seen[self.fact.span.clone()].iter().any(|it| match it.event {
            Event::Move { side, from, to, kind: Movement::March, troops: 1.., .. } if side == self.side() => {
                !only_forward || self.seen_by(side, to).ahead > self.seen_by(side, from).ahead
            }
            _ => false,
        })
    }

    /// Whether the fight destroyed the unit, and it had been the one to take the prize.
    fn were_takers_lost(&self) -> bool {
        let log = self.log;
        let prize = self.fact.place("prize").unwrap().square;
        let has_taken = |at: usize| {
            let is_its_seizure = log.seen[at].seized.is_some_and(|it| it.square == prize);
            is_its_seizure && log.troops(at + 1, self.side(), prize) == self.units("troops")
        };
        log.gone(&self.fact.span, self.side()) == self.units("troops") && (0..self.fact.span.start).any(has_taken)
    }

    fn was_last_of_arm(&self) -> bool {
        let log = self.log;
        let arm = log.end.unit(log.gone(&self.fact.span, self.side())[0]).arm;
        let gone = log.gone(&(0..self.fact.span.end), self.side());
        log.end.units().all(|(id, it)| it.side != self.side() || it.arm != arm || gone.contains(&id))
    }

    fn deed(&self) {
        let log = self.log;
        let span = &self.fact.span;
        let topic = self.fact.topic;
        let is_true = match topic {
            _ if ONSETS.contains(&topic) || RESULTS.contains(&topic) => return self.fight(),
            "fall" => {
                let is_as_told = |loss: Loss| {
                    Some(loss.square) == self.place()
                        && log.side(loss.unit) == self.side()
                        && (loss.fate == Fate::Captured) == self.has("captured")
                        && (loss.phase == LossPhase::Event) == (self.has("panic") || self.has("engulfed"))
                };
                let fallen = sorted(log.losses(span).map(|loss| loss.unit).collect());
                fallen == self.units("general") && log.losses(span).all(is_as_told)
            }
            "leaderless" if self.has("for_good") => {
                log.end.units().all(|(_, it)| it.side != self.side() || !it.is_general() || it.place.is_lost())
            }
            "seizure" => {
                let told =
                    SeenSeizure { square: self.place().unwrap(), side: self.side(), was_held: self.has("wrested") };
                let has_fallen_back = matches!(self.event(), Event::Move { kind: Movement::FallBack, .. });
                log.seen[span.start].seized == Some(told) && self.has("retreating") == has_fallen_back
            }
            "succession" => match self.event() {
                Event::Replacement { side, square, .. } => side == self.side() && Some(square) == self.place(),
                _ => false,
            },
            "arrival" => [self.units("troops"), self.units("general")]
                .concat()
                .iter()
                .all(|id| log.has(span, |it| matches!(it, Event::Arrival { unit, .. } if unit == *id))),
            "march" | "junction" => match self.event() {
                Event::Move { from, to, joined, .. } => {
                    let is_its_route = from == self.party("who").square && Some(to) == self.place();
                    is_its_route && (joined || topic == "march")
                }
                _ => false,
            },
            "morale_held" | "morale_failed" => match self.event() {
                Event::ArmyMorale { side, passed, .. } => side == self.side() && passed == (topic == "morale_held"),
                _ => false,
            },
            "search" => match self.event() {
                Event::Search { side, found, .. } => side == self.side() && found == self.has("found"),
                _ => false,
            },
            "initiative" => matches!(self.event(), Event::Command { side, .. } if side == self.side()),
            "panic" => {
                log.gone(span, self.side()) == self.units("lost")
                    && log.losses(span).all(|it| it.phase == LossPhase::Event)
            }
            "first_blood" => {
                log.losses(&(0..span.start)).all(|it| log.is_general(it.unit)) && log.losses(span).next().is_some()
            }
            "stand" => {
                let square = self.party("whom").square;
                !log.has(span, |it| matches!(it, Event::Move { from, troops: 1.., .. } if from == square))
            }
            "stretch_quiet" | "stretch_fire" | "stretch" => self.is_stretch_as_told(),
            "toll" => {
                let lists = [("lost", self.side()), ("each", self.side()), ("other", self.side().enemy())];
                lists.iter().all(|(slot, side)| self.units(slot).iter().all(|id| log.gone(span, *side).contains(id)))
            }
            "plan_waited" => !self.has("still") || !self.marched(false),
            "plan_advance" | "plan_thrust" | "plan_horse" | "plan_forward" => self.marched(true),
            "brink" => {
                let ReportedTurn { run, turn, .. } = self.turn_before();
                Game::new(&run.scenario, turn.end.clone()).losses_to_break(self.side()) == Some(1)
            }
            "wing" => {
                let opening = &course::first_run(log.chronicle).opening;
                let members = [self.units("troops"), self.units("general")].concat();
                let squares: BTreeSet<_> = members.iter().map(|id| opening.unit(*id).place.square()).collect();
                squares.len() == 1 && self.place().is_none_or(|place| squares.contains(&Some(place)))
            }
            "army" => {
                self.units("troops").is_empty()
                    || self.units("troops") == self.army(self.side(), |it| it != self.has("marching"))
            }
            "end_broken" | "end_withdrew" | "end_both_broke" => self.ended(&[Ending::Broken]),
            "end_destroyed" => self.ended(&[Ending::Destroyed]),
            "end_ruin" => self.ended(&[Ending::Broken, Ending::Destroyed]),
            "end_secured" => self.ended(&[Ending::Secured]),
            "end_stopped" if self.has("closed") => self.ended(&[Ending::Exhausted, Ending::Victory]),
            "end_stopped" => self.ended(&[Ending::Lull, Ending::TurnLimit]),
            "unfinished" => log.chronicle.outcome().is_none(),
            "remnant" => {
                let own = log.end.units().filter(|(_, it)| it.side == self.side() && !it.is_general());
                own.filter(|(_, it)| !it.place.is_lost()).map(|(id, _)| id).eq(self.units("named"))
            }
            "takers_lost" => self.were_takers_lost(),
            "last_of_arm" => self.was_last_of_arm(),
            _ => true,
        };
        assert!(is_true, "{topic}");
    }

    /// Whether the square had the terrain in the fact's turn or, for a fact of no one turn, at any time.
    fn had(&self, square: Square, terrain: Terrain) -> bool {
        let has_it = |field: &Position| {
            field.ground(square).has(terrain) || (terrain == Terrain::Bridge && field.ground(square).is_bridge())
        };
        let turns = self.log.seen[self.fact.span.clone()].iter().map(|it| it.turn);
        let is_its =
            |turn| self.fact.span.is_empty() || terrain == Terrain::Ford || turns.clone().any(|its| its == turn);
        // An open square that a side must have is called an objective.
        terrain == Terrain::Objective
            || (self.fact.span.is_empty() && has_it(self.log.end))
            || course::turns(self.log.chronicle)
                .any(|it| is_its(it.turn.number) && (has_it(it.before) || has_it(&it.turn.end)))
    }

    pub fn check(&self) {
        let log = self.log;
        for (slot, value) in &self.fact.slots {
            match value {
                FactValue::Count(count) => self.figure(slot, *count),
                FactValue::Turn(turn) if *slot == "turn" && !self.fact.span.is_empty() => {
                    assert_eq!(*turn, log.seen[self.fact.span.start].turn)
                }
                FactValue::Chance(chance) => {
                    let mut readings = self.chances.readings.iter();
                    assert!(readings.any(|it| [it.draw(), it.wins[RED], it.wins[BLUE]].contains(chance)));
                }
                FactValue::Units(units) => {
                    assert!(!units.iter().any(|id| log.is_secret(*id)), "an ambush is given away")
                }
                FactValue::Average(average) => self.average(slot, *average),
                FactValue::Score(points) => self.points(slot, *points),
                FactValue::Place(spot) => assert!(spot.terrain.is_none_or(|terrain| self.had(spot.square, terrain))),
                _ => {}
            }
        }
        for (tag, winner) in [("won", Some(true)), ("beaten", Some(false))] {
            if self.has(tag) && self.fact.topic != "valediction" {
                assert_eq!(log.chronicle.outcome().unwrap().winner.map(|side| side == self.side()), winner);
            }
        }
        self.deed();
        self.comparisons();
        self.dice();
        self.directions();
        self.stakes();
    }
}
