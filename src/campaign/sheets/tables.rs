//! What the books come to: results, standings, each unit's service and the casualty log.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::politics::PoliticsColumn;
use super::record::Way;
use super::write::CampaignWriter;
use super::{map_score, politics};
use crate::campaign::rules::departures::{Departure, DepartureCause};
use crate::campaign::rules::roster::RosterUnit;
use crate::campaign::rules::state::{ATTACKER, CampaignCasualty, CampaignState, DEFENDER, FoughtBattle, UnitService};
use crate::engine::battle::Fate;
use crate::engine::rules::LossPhase;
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
}

impl WrittenColumn for StandingsColumn {
    const FILLED: &'static [Self] = &[Self::Army, Self::Battles, Self::Won, Self::UnitsReturned, Self::UnitsReady];
    const KEYS: &'static [&'static [Self]] = &[&[Self::Army]];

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
}

impl WrittenColumn for LossesColumn {
    const FILLED: &'static [Self] = &[Self::Battle, Self::Turn, Self::Phase, Self::Side, Self::Type, Self::Fate];
    const KEYS: &'static [&'static [Self]] =
        &[&[Self::Battle, Self::Turn, Self::Phase, Self::Nation, Self::Unit, Self::Square, Self::Fate, Self::Loss]];
}

/// Its headings are those of a CSV file.
pub fn table<C: Worded>(rows: Vec<Vec<Content>>) -> DataTable {
    let headings = C::words().map(|word| word.to_lowercase().replace(' ', "_"));
    DataTable { rows, ..DataTable::new(headings) }
}

impl CampaignWriter<'_> {
    /// Each table with the name of its CSV file.
    pub fn tables(&self, way_to: Way) -> Vec<(&'static str, DataTable)> {
        let mut tables = vec![
            ("results.csv", self.results(way_to)),
            ("standings.csv", standings(self.state)),
            ("units.csv", service(self.state)),
            ("casualties.csv", casualties(self.state)),
        ];
        if let Some(score) = self.score() {
            tables.push(("war.csv", score));
        }
        if let Some(theatre) = &self.setup.theatre {
            tables.extend(map_score::logs(theatre, self.state));
        }
        tables
    }

    /// For the War sheet.
    pub fn score(&self) -> Option<DataTable> {
        if let Some(war) = self.state.politics() {
            return Some(table::<PoliticsColumn>(politics::rows(war, &self.setup.settings)));
        }
        Some(map_score::score(self.setup.theatre.as_ref()?, self.state, self.setup.result(self.state)))
    }

    pub fn results(&self, way_to: Way) -> DataTable {
        results(self.state, &|index| self.workbook.files.get(&self.state.battles[index].meeting.name).map(way_to))
    }
}

/// `file` gives that of a battle, by its place in the books.
pub fn results(state: &CampaignState, file: &dyn Fn(usize) -> Option<String>) -> DataTable {
    let rows = state.battles.iter().enumerate().map(|(index, battle)| result_row(battle, file(index)));
    table::<ResultsColumn>(rows.collect())
}

pub fn casualties(state: &CampaignState) -> DataTable {
    let units: HashMap<u32, &RosterUnit> = state.units.iter().map(|unit| (unit.number, unit)).collect();
    let mut departures = state.departures.iter().peekable();
    let mut rows = Vec::new();
    for fought in 0..=state.battles.len() {
        while let Some(departure) = departures.next_if(|departure| departure.after <= fought) {
            if let Some(unit) = units.get(&departure.unit) {
                rows.push(departure_row(state, departure, unit));
            }
        }
        if let Some(battle) = state.battles.get(fought) {
            rows.extend(battle.casualties.iter().map(|casualty| casualty_row(battle, casualty)));
        }
    }
    table::<LossesColumn>(rows)
}

pub fn standings(state: &CampaignState) -> DataTable {
    let mut rows = Vec::new();
    for standing in state.standings() {
        rows.push(vec![
            standing.army.into(),
            standing.nation.into(),
            (standing.won + standing.drawn + standing.lost).into(),
            standing.won.into(),
            standing.drawn.into(),
            standing.lost.into(),
            standing.units_lost.into(),
            standing.units_returned.into(),
            standing.units_ready.into(),
            standing.difference.into(),
        ]);
    }
    table::<StandingsColumn>(rows)
}

pub fn service(state: &CampaignState) -> DataTable {
    let mut careers = HashMap::<u32, Vec<CareerStep>>::new();
    for battle in &state.battles {
        let parts = &battle.meeting.parts;
        for part in parts {
            careers.entry(part.unit).or_default().push(CareerStep { battle, part: Some(part) });
        }
        for unit in &battle.returned {
            if parts.iter().all(|part| part.unit != *unit) {
                careers.entry(*unit).or_default().push(CareerStep { battle, part: None });
            }
        }
    }

    let mut rows = Vec::new();
    for unit in &state.units {
        let career = careers.remove(&unit.number).unwrap_or_default();
        if unit.is_on_roll || !career.is_empty() {
            rows.push(service_row(unit, &career));
        }
    }
    table::<ServiceColumn>(rows)
}

/// A battle in a unit's past.
struct CareerStep<'b> {
    battle: &'b FoughtBattle,
    /// `None` for a prisoner that took no part, and escaped afterwards.
    part: Option<&'b UnitService>,
}

impl CareerStep<'_> {
    fn is_victory(&self) -> bool {
        self.part.is_some_and(|part| self.battle.winner == Some(part.side))
    }

    fn is_loss(&self) -> bool {
        self.part.is_some_and(|part| part.is_lost())
    }

    /// `Stony Ford (victory, removed, returned)`.
    fn told(&self) -> String {
        let battle = self.battle;
        let name = &battle.meeting.name;
        let Some(part) = self.part else { return format!("escaped after {name}") };
        let result = match battle.winner {
            None => "draw",
            Some(winner) if winner == part.side => "victory",
            Some(_) => "defeat",
        };
        let promoted = battle.promoted.iter().find(|(unit, _)| *unit == part.unit);
        let promotion = promoted.map(|(_, quality)| format!("now {quality}"));
        let words = [Some(result), part.fate.map(Worded::word), afterwards(battle, part), promotion.as_deref()];
        let words: Vec<&str> = words.into_iter().flatten().collect();
        format!("{name} ({})", words.join(", "))
    }
}

fn service_row(unit: &RosterUnit, career: &[CareerStep]) -> Vec<Content> {
    /// A cell holds only so much, and the latest battles matter most.
    const MOST_TOLD: usize = 100;
    let latest = &career[career.len().saturating_sub(MOST_TOLD)..];
    let told: Vec<String> = latest.iter().map(CareerStep::told).collect();
    let status = if unit.is_on_roll { unit.status_word() } else { "struck off" };
    vec![
        unit.army.as_str().into(),
        unit.nation.as_str().into(),
        unit.name.as_str().into(),
        unit.kind.as_str().into(),
        status.into(),
        unit.strength().replace('/', " of ").into(),
        career.iter().filter(|step| step.part.is_some()).count().into(),
        career.iter().filter(|step| step.is_victory()).count().into(),
        career.iter().filter(|step| step.is_loss()).count().into(),
        told.join("; ").into(),
    ]
}

fn result_row(battle: &FoughtBattle, file: Option<String>) -> Vec<Content> {
    let meeting = &battle.meeting;
    let attacker = battle.strength(ATTACKER);
    let defender = battle.strength(DEFENDER);
    vec![
        meeting.name.as_str().into(),
        meeting.field.as_str().into(),
        meeting.army(ATTACKER).into(),
        meeting.army(DEFENDER).into(),
        battle.winner_word().into(),
        battle.fought_by.word().into(),
        battle.reason.as_str().into(),
        battle.turns.into(),
        attacker.start.into(),
        attacker.lost.into(),
        defender.start.into(),
        defender.lost.into(),
        battle.difference().into(),
        listed(meeting.supports(ATTACKER), "and").into(),
        listed(meeting.supports(DEFENDER), "and").into(),
        file.into(),
    ]
}

fn casualty_row(battle: &FoughtBattle, casualty: &CampaignCasualty) -> Vec<Content> {
    let part = battle.meeting.parts.iter().find(|part| Some(part.unit) == casualty.unit);
    let afterwards = match part {
        Some(part) if casualty.fate != Fate::Damaged => afterwards(battle, part),
        _ => None,
    };
    vec![
        battle.meeting.name.as_str().into(),
        casualty.turn.into(),
        casualty.phase.as_str().into(),
        battle.meeting.army(casualty.side).into(),
        casualty.nation.as_str().into(),
        casualty.name.as_str().into(),
        casualty.kind.as_str().into(),
        casualty.square.as_str().into(),
        casualty.fate.word().into(),
        casualty.loss.into(),
        part.map(|part| &part.army).into(),
        afterwards.into(),
    ]
}

/// A surrender is listed under the defeat that led to it.
fn departure_row(state: &CampaignState, departure: &Departure, unit: &RosterUnit) -> Vec<Content> {
    let before = departure.after.checked_sub(1).and_then(|index| state.battles.get(index));
    let when = match (state.defeat_before(departure), departure.season, before) {
        (Some(defeat), ..) => defeat.meeting.name.clone(),
        (None, Some(season), _) => format!("End of season {season}"),
        (None, None, Some(before)) => format!("After {}", before.meeting.name),
        (None, None, None) => "At the start".to_owned(),
    };
    let phase = match (departure.cause, departure.season) {
        (DepartureCause::Surrendered, _) => "surrender",
        (_, Some(_)) => "levy",
        (_, None) => LossPhase::Edit.word(),
    };
    let fate = match departure.cause {
        DepartureCause::Surrendered | DepartureCause::Captured => Fate::Captured.word(),
        DepartureCause::Lost => Fate::Removed.word(),
        DepartureCause::Disbanded | DepartureCause::StruckOff => departure.cause.word(),
    };
    let later = state.battles.get(departure.after..).unwrap_or_default();
    let has_escaped = unit.is_general() && later.iter().any(|battle| battle.returned.contains(&unit.number));
    vec![
        when.into(),
        0_u16.into(),
        phase.into(),
        departure.army.as_str().into(),
        unit.nation.as_str().into(),
        unit.name.as_str().into(),
        unit.kind.to_lowercase().into(),
        Content::Empty,
        fate.into(),
        1_u16.into(),
        departure.army.as_str().into(),
        has_escaped.then_some("escaped").into(),
    ]
}

fn afterwards(battle: &FoughtBattle, part: &UnitService) -> Option<&'static str> {
    if !battle.returned.contains(&part.unit) {
        return None;
    }
    Some(if part.fate == Some(Fate::Captured) { "escaped" } else { "returned" })
}
