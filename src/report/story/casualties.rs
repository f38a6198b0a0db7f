//! The casualty table, and the named units and generals among the fallen.

use super::places::Spot;
use super::wording::{number, several};
use super::{Story, Teller};
use crate::engine::battle::{Arm, Fate, SideId};
use crate::engine::history::CasualtyRow;
use crate::engine::rules::{Combat, LossPhase};
use crate::report::document::{Block, Row, TextTable};
use crate::words::{Worded, capitalised};
use crate::workbook::export::{Strength, forces_by_nation, losses_by_type};

/// A longer list is left to `casualties.csv`.
const MOST_FALLEN: usize = 25;

impl Teller<'_> {
    pub(super) fn bill(&self, story: &mut Story) {
        let log = self.subject.chronicle.casualties();
        story.heading(match self.subject.chronicle.outcome() {
            None if log.is_empty() => "The muster",
            None => "The bill so far",
            Some(_) => "The bill",
        });
        story.add([Block::Table(self.table())]);
        let troops = |side| log.iter().filter(move |row| row.side == side && !self.cast.is_general(row.id));
        let [first, second] = SideId::BOTH
            .map(|side| (self.cast.side(side), troops(side).map(|row| usize::from(row.loss)).sum::<usize>()));
        if self.subject.chronicle.latest.scenario.rules.settings.combat != Combat::Viktory && first.1 + second.1 > 0 {
            let (ours, theirs) =
                (several(first.1, "point"), if second.1 == 0 { "none".to_owned() } else { number(second.1) });
            story.say(format!(
                "Counting the units that were only damaged, {} lost {ours} of strength in all, and {} {theirs}.",
                first.0, second.0
            ));
        }
        let fallen: Vec<String> =
            log.iter().filter(|row| row.fate != Fate::Damaged).filter_map(|row| self.epitaph(row)).collect();
        if (1..=MOST_FALLEN).contains(&fallen.len()) {
            story.say("The roll of honour:".to_owned());
            story.add([Block::List(fallen)]);
        }
    }

    fn table(&self) -> TextTable {
        let setup = &self.cast.setup;
        let (forces, (_, totals)) = (forces_by_nation(setup), losses_by_type(setup));
        let row = |nation: &str, kind: &str, strength: Strength, is_total| {
            let figures = [strength.start, strength.lost, strength.left()].map(|figure| figure.to_string());
            Row { cells: [nation.to_owned(), kind.to_owned()].into_iter().chain(figures).collect(), is_total }
        };
        let mut rows = Vec::new();
        for side in SideId::BOTH {
            // Generals count for nothing in an army's total, so they come after it.
            let (generals, troops): (Vec<_>, Vec<_>) =
                forces.iter().filter(|force| force.side == side).partition(|force| force.kind == Arm::General.word());
            rows.extend(troops.iter().map(|force| row(force.nation, &capitalised(force.kind), force.strength, false)));
            rows.push(row(&setup.sides[side].name, "All units", totals[side], true));
            rows.extend(generals.iter().map(|force| row(force.nation, "Generals", force.strength, false)));
        }
        TextTable { header: ["Army", "Troops", "Start", "Lost", "Left"].map(str::to_owned).into(), labels: 2, rows }
    }

    /// `Royal Guard (Bluderia, infantry): lost in the woods at b1 on turn 4`.
    fn epitaph(&self, row: &CasualtyRow) -> Option<String> {
        let (unit, turn) = (self.cast.unit(row.id), row.turn);
        let latest = &self.subject.chronicle.latest;
        let place = Spot::new(latest.position(), &latest.scenario.rules.terrains, row.square).within();
        let fate = match row.fate {
            _ if row.phase == LossPhase::Edit => format!("taken off by hand after turn {turn}"),
            Fate::Captured | Fate::Routed => format!("{} {place} on turn {turn}", row.fate),
            _ if self.cast.is_general(row.id) => format!("fell {place} on turn {turn}"),
            _ => format!("lost {place} on turn {turn}"),
        };
        Some(format!("{} ({}, {}): {fate}", unit.name.as_ref()?, unit.nation, unit.kind))
    }
}
