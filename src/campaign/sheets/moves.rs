//! The Moves sheet.

use std::collections::HashMap;

use super::cells::ListSheet;
use super::provinces::province_named;
use crate::campaign::rules::war::map::{Land, MapOrder, MapWar, March, TypedOrder};
use crate::engine::rules::settings::number;
use crate::problem::Problems;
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

/// `provinces` is the name of the sheet that the land was read from.
pub fn read(
    table: Table<MovesColumn>,
    map: &MapWar,
    land: &Land,
    provinces: &str,
    problems: &mut Problems,
) -> (ListSheet<MovesColumn>, Vec<TypedOrder>) {
    let mut rows = Vec::new();
    let mut orders = Vec::new();
    let mut seen = HashMap::new();
    let next = map.seasons.len() + 1;
    let mut played = HashMap::new();
    for (number, season) in (1..).zip(&map.seasons) {
        for march in &season.marches {
            played.insert((number, name_key(&march.army)), march);
        }
    }

    for row in table.rows() {
        if [MovesColumn::Army, MovesColumn::Order, MovesColumn::To].iter().all(|column| row.is_empty(*column)) {
            continue;
        }
        let season = row.read(MovesColumn::Season, problems, |text| number(text, 1, 9999)).unwrap_or(next);
        let Some(army) = row.need(MovesColumn::Army, "the army that has this order", problems, name) else { continue };
        let order = row.read(MovesColumn::Order, problems, MapOrder::read);
        let to = row.read(MovesColumn::To, problems, name);
        let key = (season, name_key(&army));
        let army_cell = row.place(MovesColumn::Army);
        let unknown_province = match (order, &to) {
            (Some(MapOrder::Move), Some(to)) if season >= next => province_named(to, land, provinces).err(),
            _ => None,
        };
        if season < next {
            // It is history unless it says other than what the army did, as an old row does that has been typed over.
            let is_new_order = match played.get(&key) {
                Some(march) => differs_from(march, order, to.as_deref(), land),
                None => row.is_empty(MovesColumn::Status) && table.col(MovesColumn::Status).is_some(),
            };
            if is_new_order {
                let fix = format!("Give {next} or later for a new order, or else delete the row.");
                problems.error(
                    row.place(MovesColumn::Season),
                    format!("The orders of season {season} have been given. {fix}"),
                );
            }
        } else if let Some(first) = seen.insert(key, army_cell.clone()) {
            let twice = format!("{army} has an order for season {season} already, at {first}.");
            problems.error(army_cell, format!("{twice} Delete one of the rows."));
        } else if let Some(why) = &unknown_province {
            problems.error(row.place(MovesColumn::To), why);
            continue;
        } else if to.is_none() && order.is_some_and(|order| order != MapOrder::Hold) {
            let wanted = if order == Some(MapOrder::Move) {
                "the province that it moves to"
            } else {
                "the army that it supports"
            };
            problems.error(row.place(MovesColumn::To), format!("This row has no To. Give {wanted}."));
            continue;
        }
        rows.push(row.number);
        orders.push(TypedOrder { season, army, order, to, unknown_province });
    }
    (ListSheet { table, rows }, orders)
}

/// Whether what is typed in a row says other than what the army did.
fn differs_from(march: &March, order: Option<MapOrder>, to: Option<&str>, land: &Land) -> bool {
    if order.is_some_and(|order| order != march.order) {
        return true;
    }
    if march.order != MapOrder::Move {
        return false;
    }
    match (to.and_then(|to| land.find(to)), land.find(&march.to)) {
        (Some(typed), Some(done)) => typed != done,
        _ => false,
    }
}
