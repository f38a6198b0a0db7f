//! The notes on dice and the sentences on luck, held against the dice in the log.

use std::collections::HashMap;
use std::ops::Range;

use super::claim::Claim;
use super::reader::words;
use super::witness::{Sighting, Witness};
use super::*;
use crate::engine::rules::settings::Reroll;
use crate::engine::rules::{Event, Throw};
use crate::report::story::fact::FactValue;

/// Rolls of one sort, through the whole battle.
#[derive(Default)]
struct SeenRolls {
    dice: u32,
    made: usize,
    par: f64,
}

impl SeenRolls {
    fn add(&mut self, dice: u16, made: u16, throw: Throw) {
        self.dice += u32::from(dice);
        self.made += usize::from(made);
        self.par += f64::from(dice) * (1..=6).filter(|face| throw.succeeds(*face)).count() as f64 / 6.0;
    }
}

fn lowest_face(throw: Throw) -> usize {
    (1..20).find(|face| throw.succeeds(*face)).unwrap().into()
}

fn faces(dice: &[u8]) -> String {
    dice.iter().map(u8::to_string).collect::<Vec<_>>().join(" ")
}

impl Witness<'_> {
    fn roller(&self, event: Event) -> Option<SideId> {
        use Event::*;
        match event {
            Initiative { side } | Command { side, .. } | Activation { side, .. } | Volley { side, .. } => Some(side),
            ArmyMorale { side, .. } | Fortune { side, .. } | Search { side, .. } => Some(side),
            Wade { side, .. } | Awaited { side, .. } => Some(side),
            Save { unit, .. } | Blow { unit, .. } | Nerve { unit, .. } | Salvo { unit, .. } => Some(self.side(unit)),
            Melee { unit, .. } | UnitMorale { unit, .. } | Flight { unit, .. } => Some(self.side(unit)),
            Rally { unit, .. } | Arrival { unit, .. } | Peril { general: unit, .. } => Some(self.side(unit)),
            _ => None,
        }
    }

    fn rolled_by(&self, side: SideId, span: Range<usize>) -> impl Iterator<Item = &Sighting<'_>> {
        self.seen[span].iter().filter(move |seen| self.roller(seen.event) == Some(side))
    }

    /// The side's rolls in a fight, but for volleys that were rolled again.
    fn standing(&self, side: SideId, span: &Range<usize>) -> Vec<&Sighting<'_>> {
        let mut standing = Vec::<&Sighting>::new();
        for seen in self.rolled_by(side, span.clone()) {
            if let Event::Volley { reroll: true, volley, throw, .. } = seen.event {
                let is_replaced = |it: &&Sighting| matches!(it.event, Event::Volley { volley: its, throw: was, .. } if (its, was) == (volley, throw));
                standing.remove(standing.iter().rposition(is_replaced).unwrap());
            }
            standing.push(seen);
        }
        standing
    }

    fn hits(&self, side: SideId, span: &Range<usize>) -> usize {
        let hits = |seen: &Sighting| if let Event::Volley { hits, .. } = seen.event { hits.into() } else { 0 };
        self.standing(side, span).into_iter().map(hits).sum()
    }

    /// Every die that the side rolled to hit, and to save.
    fn hits_and_saves(&self, side: SideId) -> [SeenRolls; 2] {
        let mut to_hit = SeenRolls::default();
        let mut to_save = SeenRolls::default();
        let mut last_hits = HashMap::new();
        for seen in self.rolled_by(side, 0..self.seen.len()) {
            match seen.event {
                Event::Volley { throw, hits, reroll, .. } => {
                    let before = last_hits.insert(throw.modifier, hits).unwrap_or(0);
                    match seen.run.scenario.rules.settings.reroll {
                        Reroll::Misses if reroll => to_hit.add(throw.dice - before, hits - before, throw),
                        Reroll::One if reroll => to_hit.add(1, hits - before, throw),
                        _ => to_hit.add(throw.dice, hits, throw),
                    }
                }
                Event::Blow { throw, hit, .. } => to_hit.add(1, hit.into(), throw),
                Event::Save { throw, saved: made, .. } | Event::Nerve { throw, held: made, .. } => {
                    to_save.add(1, made.into(), throw)
                }
                _ => {}
            }
        }
        [to_hit, to_save]
    }

    fn average_die(&self, side: SideId) -> f64 {
        let dice: Vec<u8> = self.rolled_by(side, 0..self.seen.len()).flat_map(|seen| seen.dice).copied().collect();
        dice.iter().map(|face| f64::from(*face)).sum::<f64>() / dice.len() as f64
    }

    /// The side's last roll for the initiative in a turn.
    fn initiative(&self, side: SideId, turn: u16) -> Option<u8> {
        let is_it = |seen: &&Sighting| seen.turn == turn && seen.event == Event::Initiative { side };
        self.seen.iter().rfind(is_it).map(|seen| seen.dice[0])
    }
}

impl Claim<'_> {
    pub fn is_about_dice(&self) -> bool {
        self.fact.topic.starts_with("dice_") || self.fact.topic.starts_with("luck")
    }

    fn whose(&self, slot: &str) -> SideId {
        if slot.starts_with("other") { self.side().enemy() } else { self.side() }
    }

    fn rolls_of_its_sort(&self, side: SideId) -> SeenRolls {
        let [to_hit, to_save] = self.log.hits_and_saves(side);
        if self.fact.topic == "luck_hits" { to_hit } else { to_save }
    }

    /// The one roll that a note is about.
    fn roll(&self) -> &Sighting<'_> {
        let span = self.fact.span.clone();
        match self.fact.topic {
            "dice_shot" => {
                let mut rolls = self.log.rolled_by(self.side(), span);
                rolls.find(|seen| matches!(seen.event, Event::Blow { hit: true, .. })).unwrap()
            }
            "dice_peril" => {
                let fallen = self.event().loss().unwrap().unit;
                let is_it = |seen: &&Sighting| matches!(seen.event, Event::Peril { general, fell: true, .. } if general == fallen);
                self.log.seen.iter().find(is_it).unwrap()
            }
            _ => &self.log.seen[span.start],
        }
    }

    pub fn dice_figure(&self, slot: &str) -> usize {
        let log = self.log;
        let span = &self.fact.span;
        let own_events = || log.rolled_by(self.whose(slot), span.clone()).map(|seen| seen.event);
        match (slot.trim_start_matches("other_"), log.seen.get(span.start)) {
            ("hits", _) => log.hits(self.whose(slot), span),
            ("failed", _) => own_events().filter(|it| matches!(it, Event::Save { saved: false, .. })).count(),
            ("melee", _) => {
                own_events().map(|it| if let Event::Melee { score, .. } = it { score as usize } else { 0 }).sum()
            }
            ("needed", _) => match self.roll().event {
                Event::Blow { throw, .. } | Event::ArmyMorale { throw, .. } | Event::Wade { throw, .. } => {
                    lowest_face(throw)
                }
                _ => self.roll().run.scenario.rules.settings.commander_falls_on.into(),
            },
            ("initiative", Some(seen)) => log.initiative(self.whose(slot), seen.turn).unwrap().into(),
            ("wings", Some(Sighting { event: Event::Command { wings, .. }, .. })) => (*wings).into(),
            ("made", _) => self.rolls_of_its_sort(self.whose(slot)).made,
            ("moves", _) => {
                let side = self.whose(slot);
                (1..=log.end.turn)
                    .filter(|turn| log.initiative(side, *turn) > log.initiative(side.enemy(), *turn))
                    .count()
            }
            _ => panic!("nothing checks {slot}"),
        }
    }

    pub fn average(&self, slot: &str, said: f64) {
        let side = self.whose(slot);
        let logged = if slot.ends_with("par") { self.rolls_of_its_sort(side).par } else { self.log.average_die(side) };
        assert!((said - logged).abs() < 0.001, "{slot} is {logged}");
    }

    /// Whether a note has each handful that the side rolled and no other, and the hits that they scored.
    fn are_rolls_as_told(&self, slot: &str) -> bool {
        let side = self.whose(slot);
        let said = self.words(slot);
        let mut handfuls = Vec::new();
        for seen in self.log.standing(side, &self.fact.span) {
            let is_noted =
                !matches!(seen.event, Event::Save { .. } | Event::Flight { .. } | Event::Peril { fell: false, .. });
            if is_noted {
                handfuls.push(if seen.dice.len() > 12 { seen.dice.len().to_string() } else { faces(seen.dice) });
            }
        }
        let mut told = Vec::new();
        for clause in said.split(", ").map(|clause| words(clause.trim_start_matches("then "))) {
            let figures: Vec<String> = clause.into_iter().take_while(|word| word.parse::<u16>().is_ok()).collect();
            told.extend((!figures.is_empty()).then(|| figures.join(" ")));
        }
        handfuls.sort();
        told.sort();

        let hits = said.rsplit_once(", for ").map_or(0, |(_, hits)| words(hits)[0].parse().unwrap_or(0));
        told == handfuls && hits == self.log.hits(side, &self.fact.span)
    }

    /// The luckier side is the further above par, by less than the spread of the dice if the luck was even.
    fn is_luck_as_told(&self) -> bool {
        let side = self.side();
        if self.has("faces") {
            let lead = self.log.average_die(side) - self.log.average_die(side.enemy());
            return lead > 0.0 || (lead == 0.0 && self.has("even"));
        }
        let mut lead = 0.0;
        let mut dice = 0;
        for (whose, sign) in [(side, 1.0), (side.enemy(), -1.0)] {
            for rolls in self.log.hits_and_saves(whose) {
                lead += sign * (rolls.made as f64 - rolls.par);
                dice += rolls.dice;
            }
        }
        let spreads = lead / (f64::from(dice).sqrt() / 2.0);
        match (self.has("even"), self.has("marked")) {
            (true, _) => (-0.001..1.0).contains(&spreads),
            (_, true) => spreads > 1.5,
            _ => (0.5..2.0).contains(&spreads),
        }
    }

    pub fn dice(&self) {
        if self.fact.get("dice").is_some() {
            assert_eq!(self.words("dice").split(['+', '-']).next(), Some(&*faces(self.roll().dice)));
        }
        let is_true = match self.fact.topic {
            "dice_throws" => self.are_rolls_as_told("rolls") && self.are_rolls_as_told("other_rolls"),
            "dice_fight" => self.has("ahead") || self.number("other_failed") > self.number("failed"),
            "dice_melee" => self.number("melee") > self.number("other_melee"),
            "dice_shot" | "dice_peril" => {
                self.has("exact") == matches!(self.fact.get("needed"), Some(FactValue::Count(6)))
            }
            "luck_faces" if self.has("alike") => (self.log.average_die(RED) - self.log.average_die(BLUE)).abs() < 0.1,
            "luck" => self.is_luck_as_told(),
            _ => true,
        };
        assert!(is_true, "{}", self.fact.topic);
    }
}
