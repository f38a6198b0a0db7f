//! Giving a player's own board the Sides, Rules and Key sheets that say what was found on it.

mod findings;

use findings::{KeyEntry, read_for_adoption};

use super::{Board, Nation};
use crate::problem::{Error, Problems};
use crate::words::{Worded, counted, same};
use crate::workbook::WorkbookReading;
use crate::workbook::sheets::{
    self, Column, DropDownWords, KeyHeading, RulesColumn, SidesColumn, Table, TableWriter, free_name,
};
use crate::xlsx::{self, Content, Edit, NewCell, Style};

/// The columns of the Key that say what a shape looks like.
const LOOK: [KeyHeading; 3] = [KeyHeading::Shape, KeyHeading::Colour, KeyHeading::Size];

pub struct Adoption {
    pub board: Board,
    /// What was added, as phrases: `a Key sheet`.
    pub changes: Vec<String>,
    /// The rows of the Key that the player must still fill in, or confirm if they have a guess.
    pub unknown: Vec<KeyEntry>,
    /// The new workbook.
    pub bytes: Vec<u8>,
}

struct Adopter<'a> {
    reading: &'a WorkbookReading,
    board: &'a Board,
    lists: DropDownWords<'a>,
    edit: Edit<'a>,
    changes: Vec<String>,
}

impl Adoption {
    /// Fails if there is no field. Other problems may be what the new sheets are needed for.
    pub fn of(reading: &WorkbookReading) -> Result<Self, Error> {
        Self::by(reading, |adopter| {
            adopter.sides()?;
            adopter.rules()?;
            adopter.key()
        })
    }

    /// Without a Key, for a front end that asks about the scenery itself.
    #[cfg(any(test, feature = "page"))]
    pub fn of_sides(reading: &WorkbookReading) -> Result<Self, Error> {
        Self::by(reading, |adopter| {
            adopter.sides()?;
            adopter.rules()
        })
    }

    fn by(reading: &WorkbookReading, add: fn(&mut Adopter) -> Result<(), xlsx::XlsxError>) -> Result<Self, Error> {
        let mut problems = Problems::default();
        let board = read_for_adoption(&reading.book, &reading.hints, &mut problems)
            .ok_or_else(|| reading.error(problems.errors))?;
        let nations: Vec<String> = board.nations.iter().map(|nation| nation.name.clone()).collect();
        let lists = DropDownWords::of(&reading.rules, &nations);
        let mut adopter =
            Adopter { reading, board: &board, lists, edit: Edit::new(&reading.book), changes: Vec::new() };
        let bytes = add(&mut adopter).and_then(|()| adopter.edit.to_bytes());
        let bytes = bytes.map_err(|error| Error::from(error).in_file(&reading.name))?;
        Ok(Self { changes: adopter.changes, unknown: board.unknown_shapes(), bytes, board })
    }
}

impl Adopter<'_> {
    fn table<C: Column>(&self) -> Option<Table<C>> {
        Table::find(&self.reading.book, &mut Problems::default())
    }

    fn add<C: Column>(&mut self, sheet: xlsx::NewSheet) -> Result<(), xlsx::XlsxError> {
        let name = free_name(&self.reading.book, C::SHEET);
        self.changes.push(format!("a {name} sheet"));
        self.edit.add_sheet(&name, sheet)
    }

    fn sides(&mut self) -> Result<(), xlsx::XlsxError> {
        let Some(table) = self.table::<SidesColumn>() else {
            let mut sheet = sheets::blank::<SidesColumn>(self.lists);
            for nation in &self.board.nations {
                sheet.push_row(Style::Left, SidesColumn::ALL.iter().map(|column| sides_cell(nation, *column)));
            }
            return self.add::<SidesColumn>(sheet);
        };
        let mut writer = TableWriter::new(&table);
        for nation in &self.board.nations {
            match table.rows().find(|row| same(&row.text(SidesColumn::Side), &nation.name)) {
                Some(row) if nation.colour.is_some() && row.text(SidesColumn::Colour).is_empty() => {
                    writer.set(
                        row.number,
                        SidesColumn::Colour,
                        sides_cell(nation, SidesColumn::Colour),
                        &mut self.edit,
                    );
                    self.changes.push(format!("a colour for {}", nation.name));
                }
                None if self.reading.sides.row(&nation.name).is_none() => {
                    let cells = SidesColumn::ALL.iter().map(|column| (*column, sides_cell(nation, *column)));
                    writer.append(cells, &mut self.edit);
                    self.changes.push(format!("a row for {}", nation.name));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The field is written down only if flags were needed to find it: a range in a cell would not follow
    /// inserted rows.
    fn field_settings(&self) -> Vec<(&'static str, String)> {
        let hints = &self.reading.hints;
        let terms = &self.reading.terms;
        let sheet = self.board.sheet.replace('\'', "''");
        let range = self.board.source.field.range;
        let range = if hints.sheet.is_some() { Some(format!("'{sheet}'!{range}")) } else { hints.range.clone() };

        let mut settings = Vec::new();
        if range != terms.board
            && let Some(range) = range
        {
            settings.push(("board", range));
        }
        if hints.grid != terms.grid
            && let Some(grid) = hints.grid
        {
            settings.push(("grid", grid.to_string()));
        }
        settings
    }

    fn rules(&mut self) -> Result<(), xlsx::XlsxError> {
        let terms = &self.reading.terms;
        let found = self.field_settings();
        let Some(table) = self.table::<RulesColumn>() else {
            return self.add::<RulesColumn>(sheets::rules_sheet(terms.preset, &terms.settings, &found));
        };
        let mut writer = TableWriter::new(&table);
        for (name, value) in found {
            match table.rows().find(|row| same(&row.text(RulesColumn::Setting), name)) {
                Some(row) => writer.set(row.number, RulesColumn::Value, value.into(), &mut self.edit),
                None => writer
                    .append([(RulesColumn::Setting, name.into()), (RulesColumn::Value, value.into())], &mut self.edit),
            }
            self.changes.push(format!("the {name} setting"));
        }
        Ok(())
    }

    fn key(&mut self) -> Result<(), xlsx::XlsxError> {
        let mut unknown = self.board.unknown_shapes();
        let Some(table) = self.table::<KeyHeading>() else {
            let mut sheet = sheets::blank::<KeyHeading>(self.lists);
            if let Some(header) = sheet.rows.last_mut() {
                header.push(NewCell::new("Found on the board", Style::Header));
            }
            sheet.widths.push(40.0);
            for KeyEntry { cells, means, found } in unknown.into_iter().chain(self.board.known_shapes()) {
                sheet.push_row(Style::Plain, cells.into_iter().chain([means.unwrap_or_default(), found]));
            }
            return self.add::<KeyHeading>(sheet);
        };
        let row_of = |entry: &KeyEntry| table.rows().find(|row| LOOK.map(|column| row.text(column)) == entry.cells);
        let mut writer = TableWriter::new(&table);
        for entry in &unknown {
            let means = Content::from(entry.means.as_ref());
            match row_of(entry) {
                Some(row) if entry.means.is_some() && row.text(KeyHeading::Means).is_empty() => {
                    writer.set(row.number, KeyHeading::Means, means, &mut self.edit);
                    self.changes.push(format!("a guess to row {} of the Key", row.number + 1));
                }
                Some(_) => {}
                None => {
                    let look = LOOK.into_iter().zip(entry.cells.iter().map(Content::from));
                    writer.append(look.chain([(KeyHeading::Means, means)]), &mut self.edit);
                }
            }
        }
        unknown.retain(|entry| row_of(entry).is_none());
        if !unknown.is_empty() {
            self.changes.push(format!("{} to the Key", counted(unknown.len() as u64, "row")));
        }
        Ok(())
    }
}

/// What a nation's row of the Sides sheet has in a column.
fn sides_cell(nation: &Nation, column: SidesColumn) -> Content {
    let is_side = nation.ally_of.is_none();
    match column {
        SidesColumn::Side => (&nation.name).into(),
        SidesColumn::Colour => nation.colour.map(|rgb| rgb.to_string()).into(),
        SidesColumn::AllyOf => nation.ally_of.as_ref().into(),
        SidesColumn::Edge if is_side => nation.edge.word().into(),
        SidesColumn::Command if is_side => 0.into(),
        SidesColumn::Reserves if is_side => nation.stars.unwrap_or_default().into(),
        _ => Content::Empty,
    }
}
