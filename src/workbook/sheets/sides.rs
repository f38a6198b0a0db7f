//! The Sides sheet: the two sides and their allies.

use super::table::name;
use super::{Column, DropDownWords, Table, WrittenColumn, blank, owned};
use crate::engine::battle::{Edge, PerSide, Setup, SideId};
use crate::engine::commander::Commander;
use crate::engine::commander::orders::{FallBack, Policy, Rerolls};
use crate::engine::rules::Ruleset;
use crate::engine::rules::settings::number;
use crate::problem::{Location, Problems};
use crate::words::{Worded, fold, listed, same, suggestion, worded};
use crate::workbook::board::{Colour, Hue, ListedNation};
use crate::xlsx::{NewCell, NewSheet, Style};

worded! {
    pub enum SidesColumn {
        Side = "Side" | "army" | "nation" | "name",
        Colour = "Colour" | "color",
        Edge = "Edge" | "home edge",
        Command = "Command" | "command rating" | "cmd",
        Reserves = "Reserves" | "reserve points" | "res",
        Commander = "Commander",
        AllyOf = "Ally of" | "ally" | "allied to" | "allied with",
        Rerolls = "Re-rolls",
        FallBack = "Fall back" | "falling back",
    }
}

impl Column for SidesColumn {
    const SHEET: &'static str = "Sides";
    const HELP: &'static str = "The two sides, and any allies. Command is -2 to +2. With Commander set to player, you give that side's orders.";
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Side]];

    fn choices(self, lists: DropDownWords) -> Vec<String> {
        match self {
            Self::Side | Self::Reserves => Vec::new(),
            Self::Colour => owned(Hue::words()),
            Self::Edge => owned(Edge::words()),
            Self::Command => owned(["-2", "-1", "0", "1", "2"]),
            Self::Commander => owned(Commander::words()),
            Self::AllyOf => lists.nations.to_vec(),
            Self::Rerolls => owned(Rerolls::words()),
            Self::FallBack => owned(FallBack::words()),
        }
    }

    fn width(self) -> f64 {
        if matches!(self, Self::Side | Self::AllyOf) { 20.0 } else { 13.0 }
    }

    fn is_colour(self) -> bool {
        self == Self::Colour
    }

    fn is_telltale(text: &str) -> bool {
        Colour::read(text).is_ok() && text.parse::<f64>().is_err()
            || Edge::from_word(text).is_some()
            || Commander::from_word(text).is_some()
            || number::<i8>(text, -2, 2).is_ok()
    }
}

impl WrittenColumn for SidesColumn {
    const KEYS: &'static [&'static [Self]] = &[&[Self::Side]];
}

#[derive(Clone, Debug)]
pub struct SideRow {
    /// The cell of its name.
    pub place: Location,
    pub nation: ListedNation,
    pub command: i8,
    pub reserves: u16,
    pub row: u32,
    pub commander: Option<Commander>,
    pub policy: Policy,
}

#[derive(Clone, Debug, Default)]
pub struct SidesSheet {
    pub table: Option<Table<SidesColumn>>,
    pub rows: Vec<SideRow>,
}

impl SidesSheet {
    /// More than any battle has, and few enough to compare each with each.
    const MOST_ROWS: usize = 50;
    pub const MOST_RESERVES: u16 = 999;

    pub fn read(table: Option<Table<SidesColumn>>, problems: &mut Problems) -> Self {
        use SidesColumn as C;
        let mut rows = Vec::<SideRow>::new();
        let mut alliances = Vec::new();
        for row in table.iter().flat_map(Table::rows) {
            let place = row.place(C::Side);
            if rows.len() == Self::MOST_ROWS {
                problems.error(place, "The limit is 50 sides and allies. Delete the rows from here down.");
                break;
            }
            let named = row.need(C::Side, "the name that its troops have on the board", problems, name);
            let colour = row.read(C::Colour, problems, Colour::read);
            let edge = row.read(C::Edge, problems, Edge::read);
            let read = SideRow {
                place,
                nation: ListedNation { name: named.unwrap_or_default(), colour, edge, ally_of: None },
                command: row.read(C::Command, problems, |text| number(text, -2, 2)).unwrap_or_default(),
                reserves: row.read(C::Reserves, problems, |it| number(it, 0, Self::MOST_RESERVES.into())).unwrap_or(0),
                row: row.number,
                commander: row.read(C::Commander, problems, Commander::read),
                policy: Policy {
                    rerolls: row.read(C::Rerolls, problems, Rerolls::read).unwrap_or_default(),
                    fall_back: row.read(C::FallBack, problems, FallBack::read).unwrap_or_default(),
                },
            };
            let key = |name: &str| Some(fold(name)).filter(|key| !key.is_empty()).unwrap_or_else(|| name.to_owned());
            if let Some(first) = rows.iter().find(|other| key(&other.nation.name) == key(&read.nation.name)) {
                let twice = format!("{} is listed already, at {}.", read.nation.name, first.place);
                problems.error(&read.place, format!("{twice} Delete one of the rows."));
            } else if !read.nation.name.is_empty() {
                alliances
                    .extend(row.read(C::AllyOf, problems, name).map(|side| (rows.len(), side, row.place(C::AllyOf))));
                rows.push(read);
            }
        }
        let is_side = |index: &usize| alliances.iter().all(|(ally, ..)| ally != index);
        let sides: Vec<String> = (0..rows.len()).filter(is_side).map(|index| rows[index].nation.name.clone()).collect();
        for (ally, side, place) in alliances {
            let found = pick(&side, sides.iter().map(String::as_str), "one of the sides");
            // A stand-in keeps one mistake from being reported again as a third side.
            let found = found.map_err(|why| problems.error(place, why)).unwrap_or_default();
            rows[ally].nation.ally_of = sides.get(found).cloned();
        }
        Self { table, rows }
    }

    pub fn row(&self, nation: &str) -> Option<&SideRow> {
        self.rows.iter().find(|row| row.nation.name == nation)
    }
}

/// The place among `names` of the one that the player means. `Red` will do for `Reds`, unless both are there.
pub fn pick<'a>(name: &str, names: impl Iterator<Item = &'a str> + Clone, what: &str) -> Result<usize, String> {
    let folded = fold(name).replace("gray", "grey");
    let exact = |other: &str| other == name || !folded.is_empty() && fold(other).replace("gray", "grey") == folded;
    names.clone().position(exact).or_else(|| names.clone().position(|other| same(other, name))).ok_or_else(|| {
        format!("\"{name}\" is not {what}, which are {}.{}", listed(names.clone(), "and"), suggestion(name, names))
    })
}

/// The sheet for a battle's sides and allies.
pub fn sides_sheet(setup: &Setup, commanders: PerSide<Commander>, rules: &Ruleset) -> NewSheet {
    let nations = setup.sides.0.each_ref().map(|side| side.name.clone());
    let mut sheet = blank::<SidesColumn>(DropDownWords::of(rules, &nations));
    // A name is easier to read, and serves where it stands for that very shade.
    let colour = |name: &str| {
        let text = |rgb| if Hue::of(rgb).rgb() == rgb { Hue::of(rgb).to_string() } else { rgb.to_string() };
        NewCell::from(setup.colour_of(name).map(text))
    };
    for id in SideId::BOTH {
        let side = &setup.sides[id];
        sheet.rows.push(vec![
            (&side.name).into(),
            colour(&side.name),
            side.edge.word().into(),
            NewCell::new(side.command, Style::Left),
            NewCell::new(setup.reserves[id], Style::Left),
            commanders[id].word().into(),
        ]);
    }
    for ally in &setup.allies {
        let mut row = vec![(&ally.name).into(), colour(&ally.name)];
        row.resize(SidesColumn::AllyOf as usize, NewCell::default());
        row.push((&setup.sides[ally.side].name).into());
        sheet.rows.push(row);
    }
    sheet
}
