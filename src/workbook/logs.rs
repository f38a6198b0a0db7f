//! The sheets that are written for the player: Result, Casualties and Log. Each is brought up to date from the
//! Record, and whatever the player has put on it stays.

use std::collections::HashMap;

use super::WorkbookBattle;
use super::export::{self, CasualtyColumn, LogColumn};
use super::record::{self, Record};
use super::result::{self, OldResult};
use super::sheets::{Column, EarlierRows, Table, WrittenColumn, free_name, rewrite};
use super::stakes::Audience;
use crate::problem::{Location, Problems};
use crate::xlsx::{Book, Content, Edit, NewCell, NewSheet, Rgb, Style, XlsxError};

pub const SHEETS: [&str; 3] = [result::SHEET, CasualtyColumn::SHEET, LogColumn::SHEET];
const TAB_COLOUR: Rgb = Rgb(0x0044_546A);
/// Leaves room for a player's rows above the headings.
const MOST_ROWS: usize = 1_048_000;

impl Column for CasualtyColumn {
    const SHEET: &'static str = "Casualties";
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Turn], &[Self::Phase], &[Self::Fate, Self::Loss]];

    fn width(self) -> f64 {
        0.0
    }
}

impl Column for LogColumn {
    const SHEET: &'static str = "Log";
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Turn], &[Self::Phase], &[Self::Dice, Self::Modifier]];

    fn width(self) -> f64 {
        match self {
            Self::Text => 95.0,
            Self::Dice => 16.0,
            _ => 0.0,
        }
    }
}

impl WrittenColumn for CasualtyColumn {
    const FILLED: &'static [Self] = &[Self::Battle, Self::Turn, Self::Phase, Self::Side, Self::Type, Self::Fate];
    const KEYS: &'static [&'static [Self]] =
        &[&[Self::Turn, Self::Phase, Self::Side, Self::Unit, Self::Type, Self::Square, Self::Fate, Self::Loss]];
    const CHANGING: &'static [Self] = &[Self::Battle];
}

impl WrittenColumn for LogColumn {
    const FILLED: &'static [Self] = &[Self::Battle, Self::Turn, Self::Phase, Self::Text];
    const KEYS: &'static [&'static [Self]] = &[
        &[Self::Turn, Self::Phase, Self::Side, Self::Text],
        &[
            Self::Turn,
            Self::Phase,
            Self::Side,
            Self::Square,
            Self::Target,
            Self::Unit,
            Self::Type,
            Self::Dice,
            Self::Outcome,
        ],
    ];
    const CHANGING: &'static [Self] = &[Self::Battle];
}

/// Tells of a battle that has been fought in this workbook, and whose Record has been deleted.
pub fn tell_of_lost_record(book: &Book, problems: &mut Problems) {
    if record::find(book).is_none()
        && OldResult::find(book).is_some()
        && let Some(log) = Table::<LogColumn>::written(book)
        && log.written_rows().next().is_some()
    {
        let message = "The workbook has no Record sheet, so this is taken to be a new battle, and its rows replace \
                       those here. To go on with the old one, use a copy that still has its Record.";
        problems.guess(Location::sheet(&log.name), message);
    }
}

/// While an ambush waits, the last turn whose secret dice the Log has. Any that it has once shown stay, since the player
/// may have written beside them.
pub fn secrets_until(battle: &WorkbookBattle) -> Option<u16> {
    let shown = |record: &Record| record.secrets_until.or(record.end.as_ref().map(|end| end.progress.turn));
    battle.chronicle().has_secrets().then(|| battle.reading.record().and_then(shown).unwrap_or(0))
}

/// Gives the check of the sentences that it wrote.
pub fn write(battle: &WorkbookBattle, edit: &mut Edit, problems: &mut Problems) -> Result<String, XlsxError> {
    let book = &battle.reading.book;
    let title = &battle.title;
    let chronicle = battle.chronicle();

    let old_result = OldResult::find(book);
    // Before the first run, a sheet with our headings is one that the player keeps by hand.
    let has_run = record::find(book).is_some() || old_result.is_some();
    let old_casualties = if has_run { Table::<CasualtyColumn>::written(book) } else { None };
    let old_log = if has_run { Table::<LogColumn>::written(book) } else { None };

    let new_names = battle.reading.record().map(|record| new_names(battle, record, old_log.as_ref()));
    let earlier = new_names.as_ref().map_or(EarlierRows::Other, EarlierRows::Same);
    let guessed = result::guessed(&battle.warnings, old_result.as_ref());
    let mut sheet = result::sheet(title, battle.preset, battle.seed(), chronicle, Audience::Commanders, guessed);
    sheet.tab_colour = Some(TAB_COLOUR);
    result::write(book, old_result, sheet, earlier, edit, problems)?;
    write_table(book, old_casualties, export::casualties(title, chronicle), earlier, edit, problems)?;
    let log = export::log_of(title, chronicle, chronicle.log_with_secrets_until(secrets_until(battle)));
    let wording = record::wording(&log, chronicle);
    write_table(book, old_log, log, earlier, edit, problems)?;
    Ok(wording)
}

/// What the battle, and any side or unit that has been renamed, is called now, by its name in the earlier rows.
fn new_names(battle: &WorkbookBattle, record: &Record, old_log: Option<&Table<LogColumn>>) -> HashMap<String, String> {
    let mut names = HashMap::new();
    if let Some(row) = old_log.and_then(|log| log.written_rows().next()) {
        names.insert(row.text(LogColumn::Battle), battle.title.clone());
    }
    names.insert(record.name.clone(), battle.title.clone());

    let Some(then) = &record.end else { return names };
    let now = battle.setup();
    for (was, side) in then.sides.0.iter().zip(&now.sides.0) {
        if was.name != side.name {
            names.insert(was.name.clone(), side.name.clone());
        }
    }
    for (was, unit) in then.units.iter().zip(&now.units) {
        if let (Some(old), Some(new)) = (&was.name, &unit.name)
            && old != new
        {
            names.insert(old.clone(), new.clone());
        }
    }
    names
}

/// Writes a table of ours, whose rows have the columns of `C::ALL`: over the `old` one, or else on a new sheet.
pub fn write_table<C: WrittenColumn>(
    book: &Book,
    old: Option<Table<C>>,
    mut table: export::DataTable,
    earlier: EarlierRows,
    edit: &mut Edit,
    problems: &mut Problems,
) -> Result<(), XlsxError> {
    if table.rows.len() > MOST_ROWS {
        table.rows.truncate(MOST_ROWS);
        problems.warn(
            Location::named(C::SHEET),
            "There are more rows than a sheet can hold, so the last are left off. The CSV files have them all.",
        );
    }
    let rows = table.rows.into_iter().map(|row| row.into_iter().map(new_cell).collect());
    if let Some(old) = old {
        rewrite(&old, &rows.collect::<Vec<_>>(), earlier, edit, problems);
        return Ok(());
    }

    let widths = C::ALL.iter().map(|column| column.width()).collect();
    let mut sheet = NewSheet { widths, filter: true, tab_colour: Some(TAB_COLOUR), ..NewSheet::default() };
    sheet.push_header(C::words());
    sheet.rows.extend(rows);
    edit.add_sheet(&free_name(book, C::SHEET), sheet)
}

/// Numbers are set to the left, like the text beside them.
fn new_cell(content: Content) -> NewCell {
    if matches!(content, Content::Number(_)) { NewCell::new(content, Style::Left) } else { content.into() }
}
