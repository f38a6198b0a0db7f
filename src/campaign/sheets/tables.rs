//! What the books come to: results, standings, each unit's service and the casualty log.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::politics::PoliticsColumn;
use super::record::Way;
use super::write::CampaignWriter;
use super::{map_score, politics};
use crate::campaign::rules::state::{ATTACKER, DEFENDER, FoughtBattle, UnitService};
use crate::engine::battle::{Fate, SideId};
use crate::words::{Worded, listed, worded};
use crate::workbook::export::DataTable;
use crate::workbook::sheets::{Column, Row, WrittenColumn};
use crate::xlsx::Content;

worded! {
    pub enum ResultsColumn {
        Battle = "Battle",
        Field = "Field",
        Attacker = "Attacker",
        Defender = "Defender",
        Winner = "Winner",
        Fought = "Fought",
        Reason = "Reason",
        Turns = "Turns",
        AttackerStart = "Attacker start",
        AttackerLost = "Attacker lost",
        DefenderStart = "Defender start",
        DefenderLost = "Defender lost",
        Difference = "Difference",
        AttackerSupport = "Attacker support",
        DefenderSupport = "Defender support",
        File = "File",
    }
}

worded! {
    pub enum StandingsColumn {
        Army = "Army",
        Nation = "Nation",
        Battles = "Battles",
        Won = "Won",
        Drawn = "Drawn",
        Lost = "Lost",
        UnitsLost = "Units lost",
        UnitsReturned = "Units returned",
        UnitsReady = "Units ready",
        Difference = "Difference",
    }
}

worded! {
    pub enum ServiceColumn {
        Army = "Army",
        Nation = "Nation",
        Name = "Name",
        Type = "Type",
        Status = "Status",
        Strength = "Strength",
        Battles = "Battles",
        Victories = "Victories",
        TimesLost = "Times lost",
        Record = "Record",
    }
}

worded! {
    pub enum LossesColumn {
        Battle = "Battle",
        Turn = "Turn",
        Phase = "Phase",
        Side = "Side",
        Nation = "Nation",
        Unit = "Unit",
        Type = "Type",
        Square = "Square",
        Fate = "Fate",
        Loss = "Loss",
        Army = "Army",
        Afterwards = "Afterwards",
    }
}

/// Each sheet is known by headings that a player's own of that name would not have.
macro_rules! written {
    ($($column:ident: $sheet:literal by $($needed:ident),+;)+) => {$(
        impl Column for $column {
            const SHEET: &'static str = $sheet;
            const NEEDED: &'static [&'static [Self]] = &[$(&[Self::$needed]),+];

            fn width(self) -> f64 {
                0.0
            }
        }
    )+};
}
written! {
    ResultsColumn: "Results" by Battle, AttackerStart, DefenderStart, Fought;
    StandingsColumn: "Standings" by Army, UnitsReturned, UnitsReady;
    ServiceColumn: "Service" by Name, Victories, TimesLost;
    LossesColumn: "Casualties" by Battle, Phase, Fate, Afterwards;
}

impl WrittenColumn for ResultsColumn {
    const FILLED: &'static [Self] = &[Self::Battle, Self::Attacker, Self::Defender, Self::Fought, Self::AttackerStart];
    const KEYS: &'static [&'static [Self]] = &[&[Self::Battle]];
    const CHANGING: &'static [Self] = &[Self::File];
}

impl WrittenColumn for StandingsColumn {
    const FILLED: &'static [Self] = &[Self::Army, Self::Battles, Self::Won, Self::UnitsReturned, Self::UnitsReady];
    const KEYS: &'static [&'static [Self]] = &[&[Self::Army]];
    const CHANGING: &'static [Self] = Self::ALL.split_at(1).1;

    fn is_ranked(rows: &[Row<Self>]) -> bool {
        let rank =
            |row: &Row<Self>| [Self::Won, Self::Drawn, Self::Difference].map(|it| row.text(it).parse::<i64>().ok());
        rows.iter().map(rank).map(Reverse).is_sorted()
    }
}

impl WrittenColumn for ServiceColumn {
    const FILLED: &'static [Self] = &[Self::Army, Self::Name, Self::Status, Self::Victories, Self::TimesLost];
    const KEYS: &'static [&'static [Self]] = &[
        &[Self::Army, Self::Name],
        &[Self::Nation, Self::Name],
        &[Self::Name, Self::Record],
        &[Self::Name, Self::Type],
    ];
    const CHANGING: &'static [Self] = Self::ALL;
}

impl WrittenColumn for LossesColumn {
    const FILLED: &'static [Self] = &[Self::Battle, Self::Turn, Self::Phase, Self::Side, Self::Type, Self::Fate];
    const KEYS: &'static [&'static [Self]] =
        &[&[Self::Battle, Self::Turn, Self::Phase, Self::Nation, Self::Unit, Self::Square, Self::Fate, Self::Loss]];
}

/// Its headings are those of a CSV file.
pub fn table<C: Worded>(rows: impl Iterator<Item = Vec<Content>>) -> DataTable {
    DataTable { rows: rows.collect(), ..DataTable::new(C::words().map(|word| word.to_lowercase().replace(' ', "_"))) }
}

impl CampaignWriter<'_> {
    /// Each table with the name of its CSV file.
    pub fn tables(&self, way_to: Way) -> Vec<(&'static str, DataTable)> {
        let mut tables = vec![
            ("results.csv", self.results(way_to)),
            ("standings.csv", self.standings()),
            ("units.csv", self.service()),
            ("casualties.csv", self.casualties()),
        ];
        tables.extend(self.score().map(|score| ("war.csv", score)));
        tables.extend(self.setup.theatre.iter().flat_map(|theatre| map_score::logs(theatre, self.state)));
        tables
    }

    /// For the War sheet.
    pub fn score(&self) -> Option<DataTable> {
        if let Some(war) = self.state.politics() {
            return Some(table::<PoliticsColumn>(politics::rows(war, &self.setup.settings).into_iter()));
        }
        Some(map_score::score(self.setup.theatre.as_ref()?, self.state, self.setup.verdict(self.state)))
    }

    pub fn results(&self, way_to: Way) -> DataTable {
        let row = |battle: &FoughtBattle| result_row(battle, self.workbook.files.get(&battle.meeting.name).map(way_to));
        table::<ResultsColumn>(self.state.battles.iter().map(row))
    }

    pub fn casualties(&self) -> DataTable {
        table::<LossesColumn>(self.state.battles.iter().flat_map(casualty_rows))
    }

    pub fn standings(&self) -> DataTable {
        let standings = self.state.standings().into_iter().map(|it| {
            let counts = [
                it.won + it.drawn + it.lost,
                it.won,
                it.drawn,
                it.lost,
                it.units_lost,
                it.units_returned,
                it.units_ready,
            ];
            [it.army, it.nation]
                .map(Content::from)
                .into_iter()
                .chain(counts.map(Content::from))
                .chain([it.difference.into()])
                .collect()
        });
        table::<StandingsColumn>(standings)
    }

    pub fn service(&self) -> DataTable {
        let mut careers = HashMap::<u32, Vec<(&FoughtBattle, Option<&UnitService>)>>::new();
        for battle in &self.state.battles {
            let parts = &battle.meeting.parts;
            parts.iter().for_each(|part| careers.entry(part.unit).or_default().push((battle, Some(part))));
            let escaped = battle.returned.iter().filter(|unit| parts.iter().all(|part| part.unit != **unit));
            escaped.for_each(|unit| careers.entry(*unit).or_default().push((battle, None)));
        }
        table::<ServiceColumn>(self.state.units.iter().filter_map(|unit| {
            let career = careers.remove(&unit.number).or(unit.is_on_roll.then(Vec::new))?;
            let count = |counts: fn(&FoughtBattle, &UnitService) -> bool| {
                Content::from(career.iter().filter(|(battle, part)| part.is_some_and(|it| counts(battle, it))).count())
            };
            // A cell holds only so much, and the latest battles matter most.
            let told = career[career.len().saturating_sub(100)..].iter().map(|(battle, part)| deeds(battle, *part));
            let status = if unit.is_on_roll { unit.status_word() } else { "struck off" };
            let words =
                [&*unit.army, &unit.nation, &unit.name, &unit.kind, status, &unit.strength().replace('/', " of ")];
            let counts = [
                count(|_, _| true),
                count(|battle, part| battle.winner == Some(part.side)),
                count(|_, part| part.is_lost()),
            ];
            Some(
                words
                    .map(Content::from)
                    .into_iter()
                    .chain(counts)
                    .chain([told.collect::<Vec<_>>().join("; ").into()])
                    .collect(),
            )
        }))
    }
}

fn result_row(battle: &FoughtBattle, file: Option<String>) -> Vec<Content> {
    let meeting = &battle.meeting;
    let words = [&*meeting.name, &meeting.field, meeting.army(ATTACKER), meeting.army(DEFENDER), battle.winner_word()];
    let mut row: Vec<Content> =
        words.into_iter().chain([battle.manner.word(), &battle.reason]).map(Content::from).collect();
    row.push(battle.turns.into());
    row.extend(
        SideId::BOTH.map(|side| battle.strength(side)).into_iter().flat_map(|it| [it.start.into(), it.lost.into()]),
    );
    row.push(battle.difference().into());
    row.extend(SideId::BOTH.map(|side| listed(meeting.supports(side), "and").into()));
    row.push(file.into());
    row
}

fn casualty_rows(battle: &FoughtBattle) -> impl Iterator<Item = Vec<Content>> {
    battle.casualties.iter().map(|it| {
        let part = battle.meeting.parts.iter().find(|part| Some(part.unit) == it.unit);
        let words =
            [&*it.phase, battle.meeting.army(it.side), &it.nation, &it.name, &it.kind, &it.square, it.fate.word()];
        let afterwards = part.filter(|_| it.fate != Fate::Damaged).and_then(|part| afterwards(battle, part));
        let last = [it.loss.into(), part.map(|part| &part.army).into(), afterwards.into()];
        [(&battle.meeting.name).into(), it.turn.into()]
            .into_iter()
            .chain(words.map(Content::from))
            .chain(last)
            .collect()
    })
}

fn afterwards(battle: &FoughtBattle, part: &UnitService) -> Option<&'static str> {
    battle.returned.contains(&part.unit).then_some(if part.fate == Some(Fate::Captured) {
        "escaped"
    } else {
        "returned"
    })
}

/// `Stony Ford (victory, removed, returned)`.
fn deeds(battle: &FoughtBattle, part: Option<&UnitService>) -> String {
    let name = &battle.meeting.name;
    let Some(part) = part else { return format!("escaped after {name}") };
    let result = battle.winner.map_or("draw", |winner| if winner == part.side { "victory" } else { "defeat" });
    let promotion = battle.promoted.iter().find(|(unit, _)| *unit == part.unit).map(|(_, now)| format!("now {now}"));
    let words = [Some(result), part.fate.map(Worded::word), afterwards(battle, part), promotion.as_deref()];
    format!("{name} ({})", words.into_iter().flatten().collect::<Vec<_>>().join(", "))
}
