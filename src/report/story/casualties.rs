//! The casualty table, and the named units and generals among the fallen.

use super::Teller;
use super::deeds::Era;
use super::fact::Fact;
use super::voice::Register;
use super::wording::general;
use crate::engine::battle::{Arm, ArmyCounts, Fate, SideId};
use crate::engine::rules::{Combat, LossPhase};
use crate::report::document::{Block, TextRow, TextTable};
use crate::words::{Worded, capitalised};
use crate::workbook::export::{UnitCount, forces_by_nation, losses_by_type};
use crate::workbook::stakes::without_ambushes;

/// A longer list is left to `casualties.csv`.
const MOST_FALLEN: usize = 25;

/// The table's column for how many there were at the start.
const START_COLUMN: usize = 2;

fn row(nation: &str, kind: &str, strength: UnitCount) -> TextRow {
    let mut cells = vec![nation.to_owned(), kind.to_owned()];
    cells.extend([strength.start, strength.lost, strength.left()].map(|figure| figure.to_string()));
    TextRow { cells, is_total: false }
}

impl Teller<'_> {
    pub(super) fn casualties(&mut self) {
        let cast = self.cast;
        let chronicle = self.subject.chronicle;
        let log = chronicle.casualties();
        self.heading(
            Fact::new("heading_bill").tag("unfinished", chronicle.outcome().is_none()).tag("bloodless", log.is_empty()),
        );
        self.prose.add([Block::Table(self.table())]);
        for side in SideId::BOTH {
            let ArmyCounts { exited, returned, .. } = cast.position.army(side);
            if exited > 0 {
                self.say(Fact::new("exits_in_all").with("side", side).with("exited", usize::from(exited)));
            }
            if returned > 0 {
                self.say(Fact::new("returns_in_all").with("side", side).with("fresh", usize::from(returned)));
            }
        }
        let troops = |side| log.iter().filter(move |row| row.side == side && !cast.is_general(row.id));
        let [first, second] = SideId::BOTH.map(|side| troops(side).map(|row| usize::from(row.loss)).sum::<usize>());
        let has_strength_points = chronicle.latest.scenario.rules.settings.combat != Combat::Viktory;
        if has_strength_points && first + second > 0 && self.is(Register::Plain) {
            let fact = Fact::new("points_in_all").with_sides(SideId::First);
            self.say(fact.with("points", first).with("other_points", second));
        }

        let fallen = self.fallen();
        // A story has told of them all, so only a long one needs them gathered.
        let fewest = if self.is(Register::Plain) { 1 } else { 2 };
        if (fewest..=MOST_FALLEN).contains(&fallen.len()) {
            self.prose.end_paragraph();
            self.say(Fact::new("roll_of_honour"));
            let items = fallen.into_iter().map(|fact| self.prose.title(fact)).collect();
            self.prose.add([Block::List(items)]);
        }
    }

    fn table(&self) -> TextTable {
        let setup = &without_ambushes(&self.cast.setup);
        let forces = forces_by_nation(setup);
        let (_, totals) = losses_by_type(setup);
        let mut rows = Vec::new();
        for side in SideId::BOTH {
            // Generals count for nothing in an army's total, so they come after it.
            let (generals, troops): (Vec<_>, Vec<_>) =
                forces.iter().filter(|force| force.side == side).partition(|force| force.kind == Arm::General.word());
            rows.extend(troops.iter().map(|force| row(force.nation, &capitalised(force.kind), force.strength)));
            rows.push(TextRow { is_total: true, ..row(&setup.sides[side].name, "All units", totals[side]) });
            for force in generals {
                self.add_generals(&mut rows, force.nation, force.strength);
            }
        }
        TextTable { header: ["Army", "Troops", "Start", "Lost", "Left"].map(str::to_owned).into(), labels: 2, rows }
    }

    /// A successor takes a general's place, and does not add to those that the army began with.
    fn add_generals(&self, rows: &mut Vec<TextRow>, nation: &str, all: UnitCount) {
        let appointed = || self.cast.successors.iter().map(|id| self.cast.unit(*id)).filter(|it| it.nation == nation);
        let successors = UnitCount {
            start: appointed().count() as u32,
            lost: appointed().filter(|it| it.place.is_lost()).count() as u32,
        };
        let first = UnitCount { start: all.start - successors.start, lost: all.lost - successors.lost };
        if first.start > 0 {
            rows.push(row(nation, "Generals", first));
        }
        if successors.start > 0 {
            let mut row = row(nation, "Successors", successors);
            row.cells[START_COLUMN] = "–".to_owned();
            rows.push(row);
        }
    }

    /// Those with names, in the order in which they were lost.
    fn fallen(&self) -> Vec<Fact> {
        let mut facts = Vec::new();
        for (index, played) in self.subject.chronicle.runs().enumerate() {
            for (turn, loss) in played.losses().filter(|(_, loss)| loss.fate != Fate::Damaged) {
                let unit = self.cast.unit(loss.unit);
                let Some(name) = unit.name.as_deref() else { continue };
                let fate = match loss.fate {
                    _ if loss.phase == LossPhase::Edit => "edited",
                    Fate::Removed if self.cast.is_general(loss.unit) => "fell",
                    fate => fate.word(),
                };
                let name = if self.cast.is_general(loss.unit) { general(name) } else { name.to_owned() };
                let fact = Fact::new("fallen")
                    .with("name", name)
                    .with("nation", unit.nation.as_str())
                    .with("kind", unit.kind.as_str())
                    .with_turn("turn", turn)
                    .with("place", self.spot(Era::run_in(self.eras, index, turn), loss.square))
                    .tag(fate, true);
                facts.push(fact);
            }
        }
        facts
    }
}
