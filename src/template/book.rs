//! Putting a workbook together: the sheets first, then the armies, by the same code that brings a board up to date.

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Workbook, XlsxError};

use super::board_sheet::{self, Layout};
use super::legend::Legend;
use super::{Design, armies, rulebook};
use crate::battle::{Ally, Side, UnitSetup};
use crate::problem::{Error, Problems};
use crate::rules::Combat;
use crate::workbook::board::{self, Colour, Hints, ListedNation, ListedUnit, Medium};
use crate::xlsx::{Book, Edit};

impl Design {
    /// The bytes of the workbook, which are the same every time.
    pub fn workbook(&self, medium: Medium) -> Result<Vec<u8>, Error> {
        let layout = Layout::new(self, medium);
        let legend = (medium == Medium::Drawn).then(|| Legend::new(self, layout));
        let sheets = self.sheets(medium, layout, legend.as_ref());
        let book =
            Book::from_bytes(sheets.map_err(|why| Error::new(format!("The workbook could not be made: {why}")))?)?;

        let (mut edit, mut problems) = (Edit::new(&book), Problems::default());
        if let Some((legend, sheet)) = legend.zip(book.sheet_named(board_sheet::NAME)) {
            legend.draw(sheet.id, &book.look(sheet.id)?.geometry, &mut edit)?;
        }
        if let Some(mut board) = board::read(&book, &self.hints(), &mut problems) {
            board.medium = medium;
            board::write(&board, &self.setup, &[], &mut edit, &mut problems)?;
        }
        if problems.errors.is_empty() { Ok(edit.to_bytes()?) } else { Err(problems.errors.into()) }
    }

    fn sheets(&self, medium: Medium, layout: Layout, legend: Option<&Legend>) -> Result<Vec<u8>, XlsxError> {
        let mut board = board_sheet::sheet(self, medium, layout)?;
        legend.map(|legend| legend.make_room(&mut board)).transpose()?;
        let sheets = [
            Some(board),
            Some(armies::sides(self).sheet()?),
            Some(rulebook::rules(self)?),
            Some(armies::units(self).sheet()?),
            Some(armies::orders(self).sheet()?),
            Some(armies::notes(self).sheet()?),
            (medium == Medium::Drawn).then(|| armies::key(self).sheet()).transpose()?,
            rulebook::troops(self).map(|table| table.sheet()).transpose()?,
            (self.rules.settings.combat == Combat::CombatRating).then(|| rulebook::charts(self)).transpose()?,
        ];
        let mut workbook = Workbook::new();
        // Left alone it would be the time now, and no two builds would be alike.
        let made = ExcelDateTime::from_ymd(2000, 1, 1)?;
        workbook.set_properties(&DocProperties::new().set_creation_datetime(&made));
        sheets.into_iter().flatten().for_each(|sheet| workbook.push_worksheet(sheet));
        workbook.save_to_buffer()
    }

    /// What the Sides and Units sheets will say to a reader of the board.
    fn hints(&self) -> Hints {
        let (setup, troops) = (&self.setup, &self.rules.troops);
        let side = |side: &Side| ListedNation {
            name: side.name.clone(),
            colour: side.colour.map(Colour::Exact),
            edge: Some(side.edge),
            ally_of: None,
        };
        let ally = |ally: &Ally| ListedNation {
            name: ally.name.clone(),
            colour: ally.colour.map(Colour::Exact),
            edge: None,
            ally_of: Some(setup.sides[ally.side].name.clone()),
        };
        let unit = |unit: &UnitSetup| {
            let (name, kind) = (unit.name.clone()?, troops.find(&unit.kind)?);
            Some(ListedUnit { name, nation: Some(unit.nation.clone()), kind, condition: unit.condition })
        };
        Hints {
            sheet: Some(board_sheet::NAME.to_owned()),
            nations: setup.sides.0.iter().map(side).chain(setup.allies.iter().map(ally)).collect(),
            units: self.listed().filter_map(unit).collect(),
            ..Hints::new(troops.clone())
        }
    }
}
