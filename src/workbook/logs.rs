//! The sheets that are written for the player: Result, Casualties and Log. Each is brought up to date from the
//! Record, and whatever the player has put on it stays.

use std::collections::HashMap;

use super::result::OldResult;
use super::sheets::{Column, EarlierRows, Table, WrittenColumn, free_name, rewrite};
use super::{WorkbookBattle, record, result};
use crate::engine::battle::Setup;
use crate::problem::{Location, Problems};
use crate::workbook::export::{self, CasualtyColumn, LogColumn};
use crate::xlsx::{self, Book, Content, Edit, NewCell, NewSheet, Rgb, Style};

pub const SHEETS: [&str; 3] = [result::SHEET, CasualtyColumn::SHEET, LogColumn::SHEET];
const TAB: Rgb = Rgb(0x0044_546A);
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

/// Gives the check of the sentences that it wrote.
pub fn write(battle: &WorkbookBattle, edit: &mut Edit, problems: &mut Problems) -> Result<String, xlsx::XlsxError> {
    let book = &battle.survey.book;
    let title = &battle.title;
    let chronicle = battle.chronicle();
    let old_result = OldResult::find(book);
    let has_record = record::find(book).is_some();
    // Before the first run, a sheet with our headings is one that the player keeps by hand.
    let has_run = has_record || old_result.is_some();
    let old_casualties = has_run.then(|| Table::<CasualtyColumn>::written(book)).flatten();
    let old_log = has_run.then(|| Table::<LogColumn>::written(book)).flatten();
    if let Some(old) = old_log.as_ref().filter(|old| !has_record && old.written_rows().next().is_some()) {
        let message = "The workbook has no Record sheet, so this is a new battle, and its rows replace those here.";
        problems.warn(Location::sheet(&old.name), message);
    }
    let names = battle.survey.record().map(|record| {
        let logged = old_log.iter().flat_map(Table::written_rows).take(1).map(|row| row.text(LogColumn::Battle));
        let titles = logged.chain([record.name.clone()]).map(|old| (old, title.clone()));
        let ends = record.end.iter().map(|end| (end, battle.setup()));
        titles.chain(ends.flat_map(|(end, now)| renamed(end, &now))).collect::<HashMap<_, _>>()
    });
    let earlier = names.as_ref().map_or(EarlierRows::Other, EarlierRows::Same);
    let sheet = NewSheet { tab_colour: Some(TAB), ..result::sheet(title, battle.preset, battle.seed(), chronicle) };
    result::write(book, old_result, sheet, earlier, edit, problems)?;
    write_table(book, old_casualties, export::casualties(title, chronicle), earlier, edit, problems)?;
    let log = export::log(title, chronicle);
    let wording = record::wording(&log, chronicle);
    write_table(book, old_log, log, earlier, edit, problems).map(|()| wording)
}

/// The sides and units that have other names now.
fn renamed(then: &Setup, now: &Setup) -> Vec<(String, String)> {
    let sides = then.sides.0.iter().zip(&now.sides.0).map(|(then, now)| (&then.name, &now.name));
    let units = then.units.iter().zip(&now.units).filter_map(|(then, now)| then.name.as_ref().zip(now.name.as_ref()));
    sides.chain(units).filter(|(then, now)| then != now).map(|(then, now)| (then.clone(), now.clone())).collect()
}

/// Writes a table of ours, whose rows have the columns of `C::ALL`: over the `old` one, or else on a new sheet.
pub fn write_table<C: WrittenColumn>(
    book: &Book,
    old: Option<Table<C>>,
    mut table: export::DataTable,
    earlier: EarlierRows,
    edit: &mut Edit,
    problems: &mut Problems,
) -> Result<(), xlsx::XlsxError> {
    if table.rows.len() > MOST_ROWS {
        table.rows.truncate(MOST_ROWS);
        problems.warn(
            Location::named(C::SHEET),
            "There are more rows than a sheet can hold, so the last are left off. The CSV files have them all.",
        );
    }
    let cell = |content| {
        if matches!(content, Content::Number(_)) { NewCell::new(content, Style::Left) } else { content.into() }
    };
    let rows = table.rows.into_iter().map(|row| row.into_iter().map(cell).collect());
    if let Some(old) = old {
        rewrite(&old, &rows.collect::<Vec<_>>(), earlier, edit, problems);
        return Ok(());
    }
    let widths = C::ALL.iter().map(|column| column.width()).collect();
    let mut sheet = NewSheet { widths, filter: true, tab_colour: Some(TAB), ..NewSheet::default() };
    sheet.push_header(C::words());
    sheet.rows.extend(rows);
    edit.add_sheet(&free_name(book, C::SHEET), sheet)
}
