//! The casualty table, and the named units and generals among the fallen.

use super::Teller;
use super::fact::{Fact, FactValue};
use super::voice::Register;
use crate::engine::battle::{Arm, Fate, SideId};
use crate::engine::rules::{Combat, LossPhase};
use crate::report::document::{Block, TextRow, TextTable};
use crate::words::{Worded, capitalised};
use crate::workbook::export::{UnitCount, forces_by_nation, losses_by_type};

/// A longer list is left to `casualties.csv`.
const MOST_FALLEN: usize = 25;

impl Teller<'_> {
    pub(super) fn bill(&mut self) {
        let cast = self.cast;
        let chronicle = self.subject.chronicle;
        let log = chronicle.casualties();
        self.heading(
            Fact::new("heading_bill").tag("unfinished", chronicle.outcome().is_none()).tag("bloodless", log.is_empty()),
        );
        self.prose.add([Block::Table(self.table())]);
        let troops = |side| log.iter().filter(move |row| row.side == side && !cast.is_general(row.id));
        let [first, second] = SideId::BOTH.map(|side| troops(side).map(|row| usize::from(row.loss)).sum::<usize>());
        if chronicle.latest.scenario.rules.settings.combat != Combat::Viktory && first + second > 0 {
            let fact = Fact::new("points_in_all").with("side", SideId::First).with("enemy", SideId::Second);
            self.say(fact.with("points", first).with("other_points", second));
        }
        let fallen = self.fallen();
        // A story has told of them all, so only a long one needs them gathered.
        if (if self.is(Register::Plain) { 1 } else { 2 }..=MOST_FALLEN).contains(&fallen.len()) {
            self.prose.end_paragraph();
            self.say(Fact::new("roll_of_honour"));
            let items = fallen.into_iter().map(|fact| self.prose.title(fact)).collect();
            self.prose.add([Block::List(items)]);
        }
    }

    fn table(&self) -> TextTable {
        let setup = &self.cast.setup;
        let forces = forces_by_nation(setup);
        let (_, totals) = losses_by_type(setup);
        let row = |nation: &str, kind: &str, strength: UnitCount, is_total| {
            let figures = [strength.start, strength.lost, strength.left()].map(|figure| figure.to_string());
            TextRow { cells: [nation.to_owned(), kind.to_owned()].into_iter().chain(figures).collect(), is_total }
        };
        let mut rows = Vec::new();
        for side in SideId::BOTH {
            // Generals count for nothing in an army's total, so they come after it.
            let (generals, troops): (Vec<_>, Vec<_>) =
                forces.iter().filter(|force| force.side == side).partition(|force| force.kind == Arm::General.word());
            rows.extend(troops.iter().map(|force| row(force.nation, &capitalised(force.kind), force.strength, false)));
            rows.push(row(&setup.sides[side].name, "All units", totals[side], true));
            for force in generals {
                // A successor takes a general's place, and does not add to those that the army began with.
                let appointed =
                    self.cast.successors.iter().map(|id| self.cast.unit(*id)).filter(|it| it.nation == force.nation);
                let start = appointed.clone().count() as u32;
                let lost = appointed.filter(|it| it.place.is_lost()).count() as u32;
                let first = UnitCount { start: force.strength.start - start, lost: force.strength.lost - lost };
                rows.extend((first.start > 0).then(|| row(force.nation, "Generals", first, false)));
                if start > 0 {
                    rows.push(row(force.nation, "Successors", UnitCount { start, lost }, false));
                    rows.last_mut().into_iter().for_each(|row| row.cells[2] = "–".to_owned());
                }
            }
        }
        TextTable { header: ["Army", "Troops", "Start", "Lost", "Left"].map(str::to_owned).into(), labels: 2, rows }
    }

    /// Those with names, in the order in which they were lost.
    fn fallen(&self) -> Vec<Fact> {
        let stages = self.subject.chronicle.stages().enumerate();
        let losses = stages.flat_map(|stage| stage.1.losses().map(move |(turn, loss)| (stage, turn, loss)));
        let facts = losses.filter(|(.., loss)| loss.fate != Fate::Damaged).filter_map(|(stage, turn, loss)| {
            let unit = self.cast.unit(loss.unit);
            let fact = Fact::new("fallen")
                .with("name", unit.name.as_deref()?)
                .with("nation", &*unit.nation)
                .with("kind", &*unit.kind);
            let fate = match loss.fate {
                _ if loss.phase == LossPhase::Edit => "edited",
                Fate::Removed if self.cast.is_general(loss.unit) => "fell",
                fate => fate.word(),
            };
            Some(fact.with("turn", FactValue::Turn(turn)).with("place", self.spot(stage, loss.square)).tag(fate, true))
        });
        facts.collect()
    }
}
