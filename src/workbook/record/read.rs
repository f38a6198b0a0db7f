//! Finding and reading the Record.

use super::{
    CommandSpell, FORMAT, FORMAT_ENTRY, RecordValues, RunPlaces, SHEET, StoredRecord, check, old_formats, position,
    rows,
};
use crate::engine::battle::{Arm, PerSide, Setup, Square, TerrainType, TroopType, Troops};
use crate::engine::commander::Commander;
use crate::engine::history::{Die, EditRecord, RecordedRun, TurnRecord};
use crate::engine::rules::charts::{Chart, ChartName};
use crate::engine::rules::settings::Setting;
use crate::engine::rules::{
    Charts, Choice, EventTable, RandomEvent, RowCell, Ruleset, Settings, SpecialRule, VictoryRow,
};
use crate::problem::{Fix, Location, Problem};
use crate::words::Worded;
use crate::workbook::board::BoardMemory;
use crate::workbook::sheets::{Column, EventsColumn, Override, TerrainColumn, TroopsColumn, namesakes};
use crate::xlsx::{Book, Cell, CellRef, Sheet};

/// The values of a `troop type` row. Format 1 lacks the last three.
pub(super) const TROOP_VALUES: [TroopsColumn; 14] = {
    use TroopsColumn::*;
    [Type, CountsAs, Rating, Move, Range, Fire, CloseCombat, Charge, Weapon, Pace, Figure, Assault, Shooting, Save]
};
/// A damaged Record is known by an entry among so many of its cells.
const CELLS_SEARCHED: usize = 600;
/// So many characters of a row are quoted in a message.
const MOST_SHOWN: usize = 60;

/// Why a Record cannot be read.
pub struct UnreadableRecord {
    pub problem: Problem,
    /// It is whole, but comes from a later release. Otherwise it has been damaged.
    pub is_newer: bool,
}

impl UnreadableRecord {
    fn damaged(place: &Location, why: &str) -> Box<Self> {
        Box::new(Self { problem: Problem::at(place, why).or(Fix::EarlierCopy), is_newer: false })
    }

    /// `sign` is what shows that a later release wrote it.
    fn newer(place: Location, sign: &str) -> Box<Self> {
        let message = format!("A newer Boardless wrote this Record, {sign}. Install the newer one.");
        Box::new(Self { problem: Problem::at(place, message).or(Fix::Restart), is_newer: true })
    }
}

/// Our Record sheet, even a damaged one, and not a player's own of that name.
pub fn find(book: &Book) -> Option<&Sheet> {
    let is_ours = |text: String| [FORMAT_ENTRY, "board squares", "troop type", "last row"].contains(&text.as_str());
    let has_entry = |cells: &[Cell]| cells.iter().any(|cell| is_ours(cell.value.to_string()));
    namesakes(book, SHEET).into_iter().find(|sheet| {
        has_entry(book.top_cells(sheet.id))
            || book.first_cells(sheet.id, CELLS_SEARCHED).is_ok_and(|cells| has_entry(&cells))
    })
}

pub fn read(book: &Book, sheet: &Sheet) -> Result<StoredRecord, Box<UnreadableRecord>> {
    let place = |row| Location::cells(&sheet.name, CellRef::new(row, 0));
    let damaged = |why: &str| UnreadableRecord::damaged(&Location::sheet(&sheet.name), why);

    let rows = rows::scan(book, sheet).map_err(|error| damaged(&format!("{error}.")))?;
    let start = rows::place_of(FORMAT_ENTRY, &rows).ok_or_else(|| damaged("The Record has lost its first rows."))?;
    let (format_row, format_cells) = &rows[start];
    let format = RecordValues(format_cells).number(2).unwrap_or(FORMAT);
    if format > FORMAT {
        let sign = format!("in format {format}; this one reads up to format {FORMAT}");
        return Err(UnreadableRecord::newer(place(*format_row), &sign));
    }

    let mut reader = RecordReader::default();
    let end = rows::place_of("last row", &rows).map_or(rows.len(), |last| last + 1);
    reader.stored.format = format;
    reader.stored.strays = rows::strays(sheet, &rows, start..end);

    let mut check_before = String::new();
    for (number, mut row) in rows.into_iter().skip(start) {
        if row.iter().all(String::is_empty) {
            continue;
        }
        row.resize(row.len().max(2), String::new());
        let stored_check = row.remove(1);
        if stored_check != check(format, &check_before, &row) {
            let message =
                format!("This row of the Record (\"{}\") has been changed, or one above it taken out.", shown(&row));
            reader.stored.altered.push(Problem::at(place(number), message));
        }
        check_before = stored_check;

        if row[0] == "last row" {
            return reader.finish().ok_or_else(|| damaged("The Record has lost some rows."));
        }
        if reader.take(&row[0], RecordValues(&row[1..]), || place(number)).is_none() {
            return Err(reader.why_unreadable(&row, place(number)));
        }
    }
    Err(damaged("The Record has lost its last rows."))
}

fn shown(row: &[String]) -> String {
    row.join(" ").trim().chars().take(MOST_SHOWN).collect()
}

/// The rows of a run that come before its opening.
struct Preamble {
    seed: Option<u64>,
    settings: Settings,
    troops: Vec<TroopType>,
    terrains: Vec<TerrainType>,
    events: Vec<RandomEvent>,
    special_rules: Vec<SpecialRule>,
    victory: Vec<VictoryRow>,
    charts: Vec<Chart>,
    names_edition: bool,
    same_rules: bool,
}

#[derive(Default)]
struct RecordReader {
    stored: StoredRecord,
    memory: Vec<(String, String)>,
    preamble: Option<Preamble>,
}

impl RecordReader {
    /// `None` if the row cannot be read, or is out of its place.
    fn take(&mut self, entry: &str, values: RecordValues, place: impl Fn() -> Location) -> Option<()> {
        let record = &mut self.stored.record;
        let text = |index| values.text(index);
        let said = || Override { name: text(0).to_owned(), value: text(1).to_owned(), sheet: text(2).to_owned() };
        match entry {
            "name" => record.name = text(0).to_owned(),
            "wording" => record.wording = text(0).to_owned(),
            "ambush hidden" => record.secrets_until = Some(values.number(0)?),
            "set" => record.overrides.push(said()),
            "commander" => record.appointments.push(said()),
            "appointed" => record.appointed = Some(commanders(values)?),
            "commanded" => {
                record.spells.push(CommandSpell { commanders: commanders(values)?, from_turn: values.number(2)? })
            }
            "begun seed" => record.runs.last_mut()?.begun_seed = Some(values.number(0)?),
            "run" if self.preamble.is_none() => {
                self.preamble = Some(Preamble::new());
                self.stored.places.push(RunPlaces { run: place(), turns: Vec::new() });
            }
            "run" => return None,
            "seed" | "same rules" | "setting" | "troop type" | "terrain type" | "event" | "chart" | "special rule"
            | "victory" => self.preamble.as_mut()?.take(entry, values)?,
            "opening" => {
                let preamble = self.preamble.take()?;
                let seed = preamble.seed?;
                let rules = match record.runs.last() {
                    Some(last) if preamble.same_rules => last.rules.clone(),
                    _ => preamble.rules()?,
                };
                record.runs.push(RecordedRun::new(seed, rules, position::begin(values)?));
            }
            "end" => {
                record.end = Some(position::begin(values)?);
                self.stored.end_place = Some(place());
            }
            "edit" => {
                let run = record.runs.last_mut()?;
                run.edits.push(edit(values, &run.opening)?);
            }
            "turn" | "unfinished" | "more" => {
                take_turn(record.runs.last_mut()?, entry, values)?;
                let places = self.stored.places.last_mut()?;
                if entry != "more" {
                    places.turns.push(place());
                }
            }
            _ if position::ENTRIES.contains(&entry) => {
                let RecordedRun { opening, rules, .. } = record.runs.last_mut()?;
                position::take(record.end.as_mut().unwrap_or(opening), &rules.terrains, entry, values)?;
            }
            // The board passes over entries that are not its own, such as those of a later release.
            _ => self.memory.push((entry.to_owned(), text(0).to_owned())),
        }
        Some(())
    }

    /// A change further up is the likelier cause. With none, the row is as some release wrote it.
    fn why_unreadable(&self, row: &[String], place: Location) -> Box<UnreadableRecord> {
        match self.stored.altered.first().and_then(|first| first.place.as_ref()) {
            Some(first) => UnreadableRecord::damaged(first, "The Record has been changed here, and cannot be read."),
            None => UnreadableRecord::newer(place, &format!("with \"{}\", which this one does not know", shown(row))),
        }
    }

    fn finish(mut self) -> Option<StoredRecord> {
        let record = &mut self.stored.record;
        let memory_rows = self.memory.iter().map(|(entry, value)| (entry.as_str(), value.as_str()));
        record.memory = BoardMemory::from_rows(memory_rows).ok()?;

        let lacks_opening = self.preamble.is_some();
        let has_runs = !record.runs.is_empty();
        if lacks_opening || has_runs != record.end.is_some() {
            return None;
        }
        Some(self.stored)
    }
}

impl Preamble {
    fn new() -> Self {
        Self {
            seed: None,
            settings: old_formats::unrecorded_settings(),
            troops: Vec::new(),
            terrains: Vec::new(),
            events: Vec::new(),
            special_rules: Vec::new(),
            victory: Vec::new(),
            charts: Vec::new(),
            names_edition: false,
            same_rules: false,
        }
    }

    fn rules(mut self) -> Option<Ruleset> {
        if !self.names_edition {
            old_formats::drop_idle_flank_bonus(&mut self.settings);
        }
        let troops = Troops::new(self.troops);
        let events = EventTable::new(self.events);
        let mut rules = Ruleset { troops, events, ..Ruleset::new(self.settings) };
        rules.special_rules = self.special_rules;
        rules.victory = self.victory;
        if !self.charts.is_empty() {
            rules.charts = Charts::from_tables(&self.charts).ok()?;
        }
        for row in self.terrains {
            let had_room = rules.terrains.put(row);
            if !had_room {
                return None;
            }
        }
        Some(rules)
    }

    fn take(&mut self, entry: &str, values: RecordValues) -> Option<()> {
        match entry {
            "seed" => self.seed = Some(values.number(0)?),
            "setting" => {
                Setting::named(values.text(0))?.set(&mut self.settings, values.text(1)).ok()?;
                self.names_edition |= values.text(0) == "edition";
            }
            "troop type" => {
                let mut kind = TroopType::plain("", Arm::Infantry);
                for (column, text) in filled(values, &TROOP_VALUES) {
                    column.set(&mut kind, text).ok()?;
                }
                self.troops.push(kind);
            }
            "terrain type" => {
                let mut row = TerrainType::default();
                for (column, text) in filled(values, TerrainColumn::ALL) {
                    column.set(&mut row, text).ok()?;
                }
                self.terrains.push(row);
            }
            "event" => {
                let event = EventsColumn::event(|column| values.text(column.index()), self.settings.event_dice)?;
                self.events.push(event);
            }
            "special rule" => self.special_rules.push(SpecialRule::from_cells(in_order(values, SpecialRule::CELLS))),
            "victory" => self.victory.push(VictoryRow::from_cells(in_order(values, VictoryRow::CELLS))),
            "chart" => {
                let name = ChartName::from_word(values.text(0))?;
                if self.charts.last().is_none_or(|chart| chart.name != name) {
                    self.charts.push(Chart { name, rows: Vec::new() });
                }
                self.charts.last_mut()?.rows.push(values.0[1..].to_vec());
            }
            _ => self.same_rules = true,
        }
        Some(())
    }
}

/// The text of each cell of a row whose values are these `cells`.
fn in_order(values: RecordValues, cells: &[RowCell]) -> impl Fn(RowCell) -> String {
    move |cell| cells.iter().position(|other| *other == cell).map_or("", |index| values.text(index)).to_owned()
}

/// Each column that has a value, with its text.
fn filled<'v, C: Copy>(values: RecordValues<'v>, columns: &[C]) -> impl Iterator<Item = (C, &'v str)> {
    columns.iter().copied().zip(values.0.iter().map(String::as_str)).filter(|(_, text)| !text.is_empty())
}

fn commanders(values: RecordValues) -> Option<PerSide<Commander>> {
    Some(PerSide([Commander::from_word(values.text(0))?, Commander::from_word(values.text(1))?]))
}

fn edit(values: RecordValues, opening: &Setup) -> Option<EditRecord> {
    if values.text(0) == "remark" {
        return Some(EditRecord::Remark(values.text(1).to_owned()));
    }
    let unit = position::unit(values.text(1)).filter(|unit| unit.index() < opening.units.len())?;
    let square = Square::parse(values.text(2))?;
    Some(match values.text(0) {
        "removed" => EditRecord::Removed { unit, square, points: values.number(3)? },
        "damaged" => EditRecord::Damaged { unit, square, points: values.number(3)? },
        "moved" => EditRecord::Moved { unit, from: square, to: Square::parse(values.text(3))? },
        "added" => EditRecord::Added { unit, square },
        _ => return None,
    })
}

fn take_turn(run: &mut RecordedRun, entry: &str, values: RecordValues) -> Option<()> {
    match entry {
        "more" => {}
        _ if run.unfinished.is_some() => return None,
        "turn" => run.turns.push(TurnRecord::default()),
        _ => run.unfinished = Some(TurnRecord::default()),
    }
    let turn = run.unfinished.as_mut().or(run.turns.last_mut())?;
    for die in values.text(1).split_whitespace() {
        turn.dice.push(Die { face: die.trim_end_matches('*').parse().ok()?, own: die.ends_with('*') });
    }
    for choice in values.text(2).split(',').filter(|choice| !choice.trim().is_empty()) {
        turn.choices.push(Choice::parse(choice)?);
    }
    Some(())
}
