//! The Moves sheet.

use std::collections::{HashMap, HashSet};

use super::cells::ListSheet;
use super::march_status;
use super::provinces::province_named;
use super::renames::Renames;
use super::written::put_back;
use crate::campaign::rules::war::map::{Land, MapOrder, MapWar, March, Season, TypedOrder};
use crate::engine::rules::settings::number;
use crate::problem::{Location, Problems};
use crate::words::{Worded, name_key, worded};
use crate::workbook::sheets::{Column, Row, Table, name};
use crate::xlsx::{CellRange, CellRef, DropDown, NewSheet, Style};

/// The lowest row that offers the list of orders.
const LAST_ROW_WITH_CHOICES: u32 = 2000;

worded! {
    pub enum MovesColumn {
        Season = "Season",
        Army = "Army",
        Order = "Order",
        To = "To" | "target" | "destination",
        Status = "Status",
    }
}

impl Column for MovesColumn {
    const SHEET: &'static str = "Moves";
    const HELP: &'static str = "Add a row for each army that you give an order to. To is the province that it moves to, or the army \
        that it supports. An empty Season is the next one. Status is filled in for you, and so are the other armies' rows.";
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Army], &[Self::Order, Self::To]];
    const OTHER_NAMES: &'static [&'static str] = &["Orders", "Marches", "Movement"];
    const IS_KEPT_UP: bool = true;

    fn other_headings(self) -> &'static [&'static str] {
        match self {
            Self::Season => &["turn"],
            Self::Order => &["action"],
            Self::To => &["move to", "where"],
            Self::Army | Self::Status => &[],
        }
    }

    fn width(self) -> f64 {
        match self {
            Self::Season | Self::Order => 10.0,
            Self::Army | Self::To => 24.0,
            Self::Status => 64.0,
        }
    }

    fn is_spent(row: &Row<Self>) -> bool {
        !row.text(Self::Status).is_empty()
    }
}

pub fn moves_sheet() -> NewSheet {
    let mut sheet = NewSheet { widths: MovesColumn::ALL.iter().map(|it| it.width()).collect(), ..NewSheet::default() };
    sheet.push_row(Style::Note, [MovesColumn::HELP]);
    sheet.push_header(MovesColumn::words());
    let col = MovesColumn::Order as u32;
    let cells = CellRange::new(CellRef::new(2, col), CellRef::new(LAST_ROW_WITH_CHOICES, col));
    sheet.drop_downs.push(DropDown { cells, choices: MapOrder::words().map(str::to_owned).collect() });
    sheet
}

pub struct MovesReader<'m> {
    pub map: &'m MapWar,
    pub land: &'m Land,
    /// The name of the sheet that the land was read from.
    pub provinces: &'m str,
    pub renames: &'m Renames,
    /// The last run was an old release's, which left alone whatever was typed under Status.
    pub is_old: bool,
}

impl MovesReader<'_> {
    pub fn read(
        &self,
        table: Table<MovesColumn>,
        problems: &mut Problems,
    ) -> (ListSheet<MovesColumn>, Vec<TypedOrder>) {
        let next = self.map.seasons.len() + 1;
        let mut played = HashMap::new();
        let mut statuses = HashSet::from([march_status::UNDER_WAY.to_owned(), String::new()]);
        for (number, season) in (1..).zip(&self.map.seasons) {
            for march in &season.marches {
                played.insert((number, name_key(&march.army)), march);
                statuses.insert(march_status::status(march, season));
            }
        }

        let mut rows = Vec::new();
        let mut orders = Vec::new();
        let mut seen = HashMap::new();
        for row in table.rows() {
            let Some(typed) = self.read_row(&row, next, problems) else { continue };
            let key = (typed.season, name_key(&typed.army));
            if typed.season < next {
                let has_statuses = table.col(MovesColumn::Status).is_some();
                // A row that has been accounted for is taken out, so that a second for its army is found to be new.
                if self.is_history(&row, &typed, played.get(&key).copied(), has_statuses, problems) {
                    played.remove(&key);
                }
            } else if !is_sound(&row, &typed, seen.insert(key, row.place(MovesColumn::Army)), problems) {
                continue;
            } else if typed.season == next && !statuses.contains(&row.text(MovesColumn::Status)) {
                warn_of_status(&row, problems);
            }
            rows.push(row.number);
            orders.push(typed);
        }
        (ListSheet::new(table, rows), orders)
    }

    fn read_row(&self, row: &Row<MovesColumn>, next: usize, problems: &mut Problems) -> Option<TypedOrder> {
        if [MovesColumn::Army, MovesColumn::Order, MovesColumn::To].iter().all(|column| row.is_empty(*column)) {
            return None;
        }
        let season = row.read(MovesColumn::Season, problems, |text| number(text, 1, 9999)).unwrap_or(next);
        let army = row.need(MovesColumn::Army, "the army that has this order", problems, name)?;
        let order = row.read(MovesColumn::Order, problems, MapOrder::read);
        let to = row.read(MovesColumn::To, problems, name);
        let unknown_province = match (order, &to) {
            (Some(MapOrder::Move), Some(to)) if season >= next => province_named(to, self.land, self.provinces).err(),
            _ => None,
        };
        Some(TypedOrder { season, army, order, to, unknown_province })
    }

    /// Whether a row of a season that has begun says what its army did. If not, it is refused.
    fn is_history(
        &self,
        row: &Row<MovesColumn>,
        typed: &TypedOrder,
        march: Option<&March>,
        has_statuses: bool,
        problems: &mut Problems,
    ) -> bool {
        let season = &self.map.seasons[typed.season - 1];
        let status = row.text(MovesColumn::Status);
        let undo = |column: MovesColumn, ours: &str| {
            format!("If it is the old one, mend {}. {}.", row.place(column), put_back(ours))
        };
        let way_back = match march {
            None if status.is_empty() => "Or else delete the row.".to_owned(),
            None => format!("Or else delete the row, or put back the Army at {}.", row.place(MovesColumn::Army)),
            Some(march) if has_statuses && status.is_empty() => {
                undo(MovesColumn::Status, &march_status::status(march, season))
            }
            Some(march) if typed.order.is_some_and(|order| order != march.order) => {
                undo(MovesColumn::Order, march.order.word())
            }
            Some(march) if !has_target(march, typed.to.as_deref(), season) => undo(MovesColumn::To, &march.to),
            Some(march) => {
                self.check_status(row, &march_status::status(march, season), problems);
                return true;
            }
        };
        let cause = format!("The orders of season {} have been given.", typed.season);
        let fix = format!("Give {} or later for a new order.", self.map.seasons.len() + 1);
        problems.error(row.place(MovesColumn::Season), format!("{cause} {fix} {way_back}"));
        false
    }

    fn check_status(&self, row: &Row<MovesColumn>, ours: &str, problems: &mut Problems) {
        let status = row.text(MovesColumn::Status);
        if status.is_empty() || self.renames.disregarded(&status) == self.renames.disregarded(ours) {
            return;
        }
        if self.is_old {
            warn_of_status(row, problems);
        } else {
            let cause = "Status tells what came of the order, and would be written over.";
            let fix = "An army is moved on Armies. Keep notes in a column of your own.";
            problems.error(row.place(MovesColumn::Status), format!("{cause} {}. {fix}", put_back(ours)));
        }
    }
}

fn warn_of_status(row: &Row<MovesColumn>, problems: &mut Problems) {
    let cause = format!("Status is filled in for you, so \"{}\" will be replaced.", row.text(MovesColumn::Status));
    problems.guess(
        row.place(MovesColumn::Status),
        format!("{cause} To call an order off, delete its row. Keep notes in a column of your own."),
    );
}

/// For an order that is yet to be carried out. `first` is the cell of any other that its army has for the season.
fn is_sound(row: &Row<MovesColumn>, typed: &TypedOrder, first: Option<Location>, problems: &mut Problems) -> bool {
    if let Some(first) = first {
        let twice = format!("{} has an order for season {} already, at {first}.", typed.army, typed.season);
        problems.error(row.place(MovesColumn::Army), format!("{twice} Delete one of the rows."));
        return false;
    }
    let why = match (&typed.unknown_province, typed.order, &typed.to) {
        (Some(why), ..) => why,
        (None, Some(MapOrder::Move), None) => "This row has no To. Give the province that it moves to.",
        (None, Some(MapOrder::Support), None) => "This row has no To. Give the army that it supports.",
        _ => return true,
    };
    problems.error(row.place(MovesColumn::To), why);
    false
}

/// Whether a To is a way of giving the march's. A hold may name its own province, and a support its friend's.
fn has_target(march: &March, to: Option<&str>, season: &Season) -> bool {
    let key = name_key(to.unwrap_or_default());
    let province = match march.order {
        MapOrder::Move => None,
        MapOrder::Hold => Some(&march.from),
        MapOrder::Support => season.marches.iter().find(|other| other.army == march.to).map(|other| &other.from),
    };
    key == name_key(&march.to) || province.is_some_and(|province| key == name_key(province))
}
