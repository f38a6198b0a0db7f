//! What comes between the turns that are told in full: stretches of other turns, and the player's hand edits.

use std::collections::BTreeMap;

use super::places::Spot;
use super::wording::{several, tidy};
use super::{Story, Teller};
use crate::engine::battle::{SideId, Square, UnitId};
use crate::engine::history::{Edit, Stage};
use crate::engine::rules::{Combat, Event, Loss, LossPhase};
use crate::report::course::Step;
use crate::words::listed;

impl Teller<'_> {
    /// Sums up the turns that have been passed over, and empties the list.
    pub(super) fn interlude(&self, story: &mut Story, untold: &mut Vec<Step>) {
        let steps = std::mem::take(untold);
        let (Some(first), Some(last)) = (steps.first(), steps.last()) else { return };
        let (from, to) = (first.turn.number, last.turn.number);
        let turns = match to - from {
            0 => format!("turn {from}"),
            1 => format!("turns {from} and {to}"),
            _ => format!("turns {from} to {to}"),
        };
        let events = || steps.iter().flat_map(Step::events);
        let losses: Vec<Loss> = events().filter_map(Event::loss).collect();
        let mut fought_over = BTreeMap::<Square, usize>::new();
        for event in events() {
            if let Event::Attack { target, .. } | Event::ApproachFire { target, .. } = event {
                *fought_over.entry(target).or_default() += 1;
            }
        }
        let fights: usize = fought_over.values().sum();
        let hottest = fought_over.iter().find(|(_, count)| **count * 2 > fights).map(|(square, _)| *square);
        let lead = match (
            fights,
            hottest.map(|square| Spot::new(&last.turn.end, &last.stage.scenario.rules.terrains, square).name()),
        ) {
            (0, _) if events().any(|event| matches!(event, Event::Move { .. })) => {
                format!("{turns} {}", self.voice.pick(["went in manoeuvre", "saw marching but no fighting"]))
            }
            (0, _) => format!("{turns} passed without a fight"),
            _ if losses.is_empty() => format!(
                "{turns} {}",
                self.voice.pick(["brought fighting but no losses", "passed without loss to either side"])
            ),
            (_, Some(place)) => {
                format!("on {turns} the fighting {} {place}", self.voice.pick(["centred on", "gathered round"]))
            }
            (_, None) => {
                format!("{} {turns}", self.voice.pick(["the fighting went on through", "the armies traded blows on"]))
            }
        };
        let fords = events().filter_map(|event| match event {
            Event::Search { side, river, found: true, .. } => {
                Some(format!("{} found a ford at {river}", self.cast.side(side)))
            }
            _ => None,
        });
        let toll = self.toll("", &losses, last.stage.scenario.rules.settings.combat);
        let taken = SideId::BOTH.into_iter().filter_map(|side| self.objectives_taken(side, first, last));
        story.say(
            self.voice
                .paragraph([lead].into_iter().chain(self.arrivals(events())).chain(fords).chain(taken).chain(toll)),
        );
    }

    fn objectives_taken(&self, side: SideId, first: &Step, last: &Step) -> Option<String> {
        let (before, after) = (first.before, &last.turn.end);
        let is_taken = |square: &Square| after.holder(*square) == Some(side) && before.holder(*square) != Some(side);
        // A hand edit that leaves no trace in the story may still lie between the two.
        let counts = last.stage.scenario.rules.settings.objectives && before.grid() == after.grid();
        let taken = after.grid().squares().filter(|square| counts && is_taken(square));
        let places = match &taken
            .map(|square| Spot::new(after, &last.stage.scenario.rules.terrains, square).name())
            .collect::<Vec<_>>()[..]
        {
            [] => return None,
            few if few.len() <= 3 => listed(few, "and"),
            _ => "several objectives".to_owned(),
        };
        Some(format!("{} took {places}", self.cast.side(side)))
    }

    /// What each side lost, after some opening words.
    pub(super) fn toll(&self, opening: &str, losses: &[Loss], combat: Combat) -> Vec<String> {
        let bill = |side| {
            Some(format!("{} lost {}", self.cast.side(side), self.cast.bill(side, losses, combat != Combat::Viktory)?))
        };
        let bills: Vec<String> = SideId::BOTH.into_iter().filter_map(bill).collect();
        let is_simple = bills.iter().all(|bill| !bill.contains(',') && !bill.contains(" and "));
        let bills =
            (!bills.is_empty()).then(|| format!("{opening}{}", bills.join(if is_simple { ", and " } else { "; " })));
        bills.into_iter().chain(self.cast.fates_of_generals(losses)).collect()
    }

    /// What the player changed before a stage, or nothing.
    pub(super) fn edits(&self, stage: &Stage) -> String {
        // Other remarks are about the workbook, not the battle.
        let changed = |text: &str| text.strip_prefix("By hand: ").filter(|it| !it.starts_with("the seed")).map(tidy);
        if stage.edits.iter().all(|edit| matches!(edit, Edit::Remark(text) if changed(text).is_none())) {
            return String::new();
        }
        let (cast, mut moved, mut added, mut remarks) = (&self.cast, Vec::new(), Vec::<UnitId>::new(), Vec::new());
        for edit in &stage.edits {
            match edit {
                Edit::Moved { unit, from, to } => moved.push((*unit, *from, *to)),
                Edit::Added { unit, .. } => added.push(*unit),
                Edit::Remark(text) => remarks.extend(changed(text)),
                Edit::Removed { .. } | Edit::Damaged { .. } => {}
            }
        }
        let mut clauses = vec![match stage.opening.turn {
            0 => "before the first turn there were changes by hand".to_owned(),
            turn => format!("after turn {turn} there were changes by hand"),
        }];
        moved.sort_by_key(|(_, from, to)| (*from, *to));
        let parties: Vec<_> = moved.chunk_by(|a, b| (a.1, a.2) == (b.1, b.2)).collect();
        if parties.len() > 4 {
            clauses.push(format!("{} took up new places", several(moved.len(), "counter")));
        } else {
            for party in parties {
                let (units, (_, from, to)) = (party.iter().map(|(unit, ..)| *unit).collect::<Vec<_>>(), party[0]);
                clauses.push(format!(
                    "{} went from {from} {}",
                    cast.wing(&units, "troops"),
                    Spot::new(&stage.opening, &stage.scenario.rules.terrains, to).entered()
                ));
            }
        }
        let losses: Vec<Loss> =
            stage.losses().map(|(_, loss)| loss).filter(|loss| loss.phase == LossPhase::Edit).collect();
        let (generals, losses): (Vec<Loss>, Vec<Loss>) = losses.iter().partition(|loss| cast.is_general(loss.unit));
        clauses.extend(self.toll("", &losses, stage.scenario.rules.settings.combat));
        for side in SideId::BOTH {
            let gone: Vec<UnitId> =
                generals.iter().map(|loss| loss.unit).filter(|id| cast.unit(*id).side == side).collect();
            clauses.extend((!gone.is_empty()).then(|| format!("{} left the field", cast.generals(&gone))));
            let (leaders, troops): (Vec<UnitId>, Vec<UnitId>) =
                added.iter().filter(|id| cast.unit(**id).side == side).partition(|id| cast.is_general(**id));
            let newcomers: Vec<String> =
                [cast.roll_call(&troops), cast.generals(&leaders)].into_iter().filter(|it| !it.is_empty()).collect();
            clauses.extend(
                (!newcomers.is_empty()).then(|| format!("{} gained {}", cast.side(side), listed(newcomers, "and"))),
            );
        }
        self.voice.paragraph(clauses.into_iter().chain(remarks))
    }
}
