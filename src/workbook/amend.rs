//! Changes that a player asks a front end to make in the workbook, just as they would have made them by hand.

use super::board::{self, Adoption};
use super::fill::{Amended, fill, find, typed};
use super::sheets::{
    self, Column, DropDownWords, EventsColumn, KeyHeading, NotesColumn, OrdersColumn, Row, RulesColumn, SidesColumn,
    Table, TableWriter, TerrainColumn, TroopsColumn, UnitsColumn,
};
use super::{HouseSheet, WorkbookBattle, WorkbookReading};
use crate::engine::battle::Setup;
use crate::problem::{Error, Problems};
use crate::words::same;
use crate::xlsx::{Book, Content, Edit, NewSheet};

impl WorkbookReading {
    fn blank<C: Column>(&self) -> NewSheet {
        sheets::blank::<C>(DropDownWords::of(&self.rules, &[]))
    }

    /// Says what each look of shape means. A look is its Shape, Colour and Size.
    pub fn with_meanings(&self, meanings: &[([String; 3], String)]) -> Amended {
        const LOOK: [KeyHeading; 3] = [KeyHeading::Shape, KeyHeading::Colour, KeyHeading::Size];
        let entry = |table: &Table<KeyHeading>, (look, means): &([String; 3], String)| {
            let row = table.rows().find(|row| LOOK.map(|column| row.text(column)) == *look).map(|row| row.number);
            let look = LOOK.into_iter().zip(look.iter().map(Content::from)).filter(|_| row.is_none());
            (row, look.chain([(KeyHeading::Means, means.into())]).collect())
        };
        fill(&self.book, || self.blank::<KeyHeading>(), |table| meanings.iter().map(|it| entry(table, it)).collect())
    }

    /// An empty value leaves the setting to the preset.
    pub fn with_settings(&self, settings: &[(&str, &str)]) -> Amended {
        let entry = |table: &Table<RulesColumn>, &(name, value): &(&str, &str)| {
            let row = table.rows().find(|row| same(&row.text(RulesColumn::Setting), name)).map(|row| row.number);
            let name = row.is_none().then(|| (RulesColumn::Setting, name.into()));
            (row, name.into_iter().chain([(RulesColumn::Value, typed(value))]).collect())
        };
        let blank = || sheets::rules_sheet(self.terms.preset, &self.terms.settings, &[]);
        fill(&self.book, blank, |table| settings.iter().map(|it| entry(table, it)).collect())
    }

    /// Rewrites the note with this place among the notes, or with none adds one. No text takes it out.
    pub fn with_note(&self, index: Option<usize>, turn: Option<u16>, text: &str) -> Amended {
        fill(
            &self.book,
            || self.blank::<NotesColumn>(),
            |table| {
                let mut notes = table.all_rows().filter(|row| !row.text(NotesColumn::Note).is_empty());
                let row = index.and_then(|index| notes.nth(index)).map(|row| row.number);
                let text = Some(text.trim()).filter(|text| !text.is_empty());
                vec![(row, vec![(NotesColumn::Turn, text.and(turn).into()), (NotesColumn::Note, text.into())])]
            },
        )
    }

    /// With these cells, by their headings, in a row of the sheet or else in a new one.
    pub fn with_row(&self, sheet: HouseSheet, row: Option<u32>, cells: &[(String, String)]) -> Amended {
        match sheet {
            HouseSheet::Troops => self.with_cells::<TroopsColumn>(sheet, row, cells),
            HouseSheet::Terrain => self.with_cells::<TerrainColumn>(sheet, row, cells),
            HouseSheet::Events => self.with_cells::<EventsColumn>(sheet, row, cells),
        }
    }

    fn with_cells<C: Column>(&self, sheet: HouseSheet, number: Option<u32>, cells: &[(String, String)]) -> Amended {
        let cell =
            |(heading, text): &(String, String)| Ok((C::read(heading).map_err(Error::new)?, text.trim().to_owned()));
        let cells: Vec<(C, String)> = cells.iter().map(cell).collect::<Result<_, Error>>()?;
        fill(
            &self.book,
            || sheet.as_it_stands(&self.rules),
            |table: &Table<C>| {
                let row = table.rows().find(|row| Some(row.number) == number);
                // A cell that is left as it was keeps its formula.
                let changed = cells.iter().filter(|(column, text)| row.is_none_or(|row| row.text(*column) != *text));
                vec![(row.map(|row| row.number), changed.map(|(column, text)| (*column, typed(text))).collect())]
            },
        )
    }

    /// Sides and Rules, with what was found on the board.
    pub fn adopted(&self) -> Amended {
        Ok(Adoption::of_sides(self)?.bytes)
    }

    /// The nation must have a row on Sides.
    pub fn with_side_cell(&self, nation: &str, column: SidesColumn, value: &str) -> Amended {
        fill(
            &self.book,
            || self.blank::<SidesColumn>(),
            |table| {
                let row = table.rows().find(|row| same(&row.text(SidesColumn::Side), nation));
                Vec::from_iter(row.map(|row| (Some(row.number), vec![(column, typed(value))])))
            },
        )
    }
}

impl WorkbookBattle {
    /// With its board showing this position, whose units keep the ids that they have in [`Battle::standing`].
    pub fn with_position(&self, setup: &Setup) -> Amended {
        self.redrawn(setup, Edit::new(&self.survey.book))
    }

    /// With a side or an ally under another name, in the tables and wherever its troops are typed.
    pub fn with_name(&self, old: &str, new: &str) -> Amended {
        fn rename<C: Column>(book: &Book, columns: &[C], [old, new]: [&str; 2], edit: &mut Edit) {
            let Some(table) = find::<C>(book) else { return };
            let mut filler = TableWriter::new(&table);
            let is_old = |(row, column): &(Row<C>, C)| same(&row.text(*column), old);
            let cells = table.rows().flat_map(|row| columns.iter().map(move |column| (row, *column)));
            cells.filter(is_old).for_each(|(row, column)| filler.set(row.number, column, new.into(), edit));
        }
        let book = &self.survey.book;
        let mut setup = self.standing().clone();
        let mut edit = Edit::new(&self.survey.book);
        rename(book, &[SidesColumn::Side, SidesColumn::AllyOf], [old, new], &mut edit);
        rename(book, &[UnitsColumn::Side], [old, new], &mut edit);
        rename(book, &[OrdersColumn::Side], [old, new], &mut edit);
        // A shape goes by its colour, and is left as it is.
        let shown = self.board.counters.iter().zip(&self.state.shown);
        let is_typed = |counter: &board::Counter| matches!(counter.place, crate::problem::Location::Cells { .. });
        for id in shown.filter(|(counter, _)| counter.nation == old && is_typed(counter)).filter_map(|(_, id)| *id) {
            new.clone_into(&mut setup.units[id.index()].nation);
        }
        self.redrawn(&setup, edit)
    }

    fn redrawn(&self, setup: &Setup, mut edit: Edit) -> Amended {
        let mut problems = Problems::default();
        let written = board::write(&self.board, setup, &self.state.shown, &mut edit, &mut problems)?;
        // No Log would quote it.
        for (cell, _) in written.formulas {
            problems.error(
                cell,
                "This square is worked out by a formula, which the change would replace. Change it in Excel.",
            );
        }
        if problems.errors.is_empty() { Ok(edit.to_bytes()?) } else { Err(problems.errors.into()) }
    }
}
