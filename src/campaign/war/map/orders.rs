//! The Moves sheet, and whether its orders can be carried out.

use std::collections::{HashMap, HashSet};

use super::{Land, MapArmy, MapWar, March, RealmCommander, Theatre};
use crate::engine::rules::settings::number;
use crate::problem::{Location, Problem, Problems};
use crate::words::{Worded, listed, suggestion, worded};
use crate::workbook::sheets::{Column, Table, name, name_key};
use crate::xlsx::{CellRange, CellRef, DropDown, NewSheet, Style};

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

    fn is_spent(row: &crate::workbook::sheets::Row<Self>) -> bool {
        !row.text(Self::Status).is_empty()
    }
}

worded! {
    pub enum MapOrder {
        Hold = "hold" | "stay" | "stand" | "defend" | "h",
        Move = "move" | "march" | "attack" | "go" | "move to" | "m",
        Support = "support" | "help" | "s",
    }
}

pub fn moves_sheet() -> NewSheet {
    let mut sheet = NewSheet { widths: MovesColumn::ALL.iter().map(|it| it.width()).collect(), ..NewSheet::default() };
    sheet.push_row(Style::Note, [MovesColumn::HELP]);
    sheet.push_header(MovesColumn::words());
    let col = MovesColumn::Order as u32;
    let cells = CellRange::new(CellRef::new(2, col), CellRef::new(2000, col));
    sheet.drop_downs.push(DropDown { cells, choices: MapOrder::words().map(str::to_owned).collect() });
    sheet
}

/// As it is typed. Its names are looked up when its season comes, since armies come and go.
#[derive(Clone, Debug)]
pub struct MoveRow {
    pub row: u32,
    /// From 1.
    pub season: usize,
    pub army: String,
    order: Option<MapOrder>,
    to: Option<String>,
    /// The cells of Army and To.
    places: [Location; 2],
}

/// An order that can be carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValidMove {
    Hold,
    /// To this province.
    Move(usize),
    /// This one of the forces.
    Support(usize),
}

pub(super) fn read(table: &Table<MovesColumn>, map: &MapWar, land: &Land, problems: &mut Problems) -> Vec<MoveRow> {
    use MovesColumn as C;
    let mut rows = Vec::new();
    let mut seen = HashMap::new();
    let next = map.seasons.len() + 1;
    let marches =
        (1..).zip(&map.seasons).flat_map(|(number, season)| season.marches.iter().map(move |it| (number, it)));
    let played: HashMap<_, _> = marches.map(|(number, march)| ((number, name_key(&march.army)), march)).collect();
    for row in table.rows().filter(|row| [C::Army, C::Order, C::To].iter().any(|it| !row.is_empty(*it))) {
        let season = row.read(C::Season, problems, |text| number(text, 1, 9999)).unwrap_or(next);
        let Some(army) = row.need(C::Army, "the army that has this order", problems, name) else { continue };
        let order = row.read(C::Order, problems, MapOrder::read);
        let to = row.read(C::To, problems, name);
        let key = (season, name_key(&army));
        let places = [C::Army, C::To].map(|it| row.place(it));
        if season < next {
            // It is history unless it says other than what the army did, as an old row does that has been typed over.
            let places = |march: &March| to.as_ref().and_then(|to| land.find(to)).zip(land.find(&march.to));
            let differs = |march: &&March| {
                order.is_some_and(|it| it != march.order)
                    || march.order == MapOrder::Move && places(march).is_some_and(|(typed, done)| typed != done)
            };
            if played.get(&key).map_or(row.is_empty(C::Status) && table.col(C::Status).is_some(), differs) {
                let fix = format!("Give {next} or later for a new order, or else delete the row.");
                problems.error(row.place(C::Season), format!("The orders of season {season} have been given. {fix}"));
            }
        } else if let Some(first) = seen.insert(key, places[0].clone()) {
            let twice = format!("{army} has an order for season {season} already, at {first}.");
            problems.error(&places[0], format!("{twice} Delete one of the rows."));
        } else if let Some((MapOrder::Move, Err(why))) = order.zip(to.as_ref().map(|to| land.read_one(to))) {
            problems.error(&places[1], why);
            continue;
        } else if to.is_none() && order.is_some_and(|order| order != MapOrder::Hold) {
            let wanted = if order == Some(MapOrder::Move) {
                "the province that it moves to"
            } else {
                "the army that it supports"
            };
            problems.error(&places[1], format!("This row has no To. Give {wanted}."));
            continue;
        }
        rows.push(MoveRow { row: row.number, season, army, order, to, places });
    }
    rows
}

impl Theatre {
    /// The orders that the player has given for a season, from the top, each with its place among the forces. Then
    /// what is wrong with the rest.
    pub fn typed_orders(&self, season: usize, forces: &[MapArmy]) -> (Vec<(usize, ValidMove)>, Vec<Problem>) {
        let rows: Vec<&MoveRow> = self.orders.iter().filter(|row| row.season == season).collect();
        if rows.is_empty() {
            return Default::default();
        }
        let by_name: HashMap<String, usize> = (0..).zip(forces).map(|(at, it)| (name_key(&it.army), at)).collect();
        let find = |name: &str| {
            by_name.get(&name_key(name)).copied().ok_or_else(|| {
                let near = suggestion(name, forces.iter().map(|it| &*it.army));
                format!("No army called \"{name}\" is on the map in season {season}.{near}")
            })
        };
        let mut orders = Vec::new();
        let mut faults = Vec::new();
        for row in rows {
            let own = find(&row.army).map_err(|why| Problem::at(&row.places[0], why));
            let intent = |own| self.intent(row, own, forces, &find).map_err(|why| Problem::at(&row.places[1], why));
            match own.and_then(|own| Ok((own, intent(own)?, row))) {
                Ok(order) => orders.push(order),
                Err(fault) => faults.push(fault),
            }
        }
        let intents: HashMap<usize, ValidMove> = orders.iter().map(|(own, intent, _)| (*own, *intent)).collect();
        orders.retain(|(own, intent, row)| {
            let ValidMove::Support(other) = *intent else { return true };
            let fault = self.fault_in_support(&forces[*own], &forces[other], intents.get(&other).copied());
            fault.map(|why| faults.push(Problem::at(&row.places[1], why))).is_none()
        });
        (orders.into_iter().map(|(own, intent, _)| (own, intent)).collect(), faults)
    }

    fn intent(
        &self,
        row: &MoveRow,
        own: usize,
        forces: &[MapArmy],
        find: &dyn Fn(&str) -> Result<usize, String>,
    ) -> Result<ValidMove, String> {
        let MapArmy { army, at, realm, .. } = &forces[own];
        let land = &self.land;
        let Some(to) = &row.to else { return Ok(ValidMove::Hold) };
        let here = &land[*at].name;
        let province = land.find(to);
        match self.kind_of(row) {
            MapOrder::Hold if province == Some(*at) => Ok(ValidMove::Hold),
            MapOrder::Hold => Err(format!("An army that holds stays in {here}. Clear this, or give another Order.")),
            MapOrder::Move => match land.read_one(to)? {
                to if land.are_neighbours(*at, to) => Ok(ValidMove::Move(to)),
                to if to == *at => Err(format!("{army} is in {here} already. Give it another province, or hold.")),
                to => {
                    let ways = listed(land.neighbours(*at).map(|it| &land[it].name), "or");
                    let ways =
                        if ways.is_empty() { "It cannot move.".to_owned() } else { format!("It may move to {ways}.") };
                    Err(format!("{army} is in {here}, which is not next to {}. {ways}", land[to].name))
                }
            },
            MapOrder::Support => {
                let other = find(to).or_else(|why| forces.iter().position(|it| Some(it.at) == province).ok_or(why))?;
                match &forces[other] {
                    _ if other == own => Err(format!("{army} cannot support itself. Name another army.")),
                    friend if self.realms.are_friends(*realm, friend.realm) => Ok(ValidMove::Support(other)),
                    enemy => Err(format!("{} is an enemy. Name an army of the same realm, or an ally's.", enemy.army)),
                }
            }
        }
    }

    /// A supporter must be next to the battle, which is where the other army is or where it goes.
    fn fault_in_support(&self, own: &MapArmy, other: &MapArmy, its_order: Option<ValidMove>) -> Option<String> {
        let could_reach = match its_order {
            Some(ValidMove::Move(to)) => self.land.are_neighbours(own.at, to),
            None if self.realms[other.realm].ruler != RealmCommander::Player => self.is_within_reach(own, other),
            _ => false,
        };
        let army = &own.army;
        let here = &self.land[own.at].name;
        (!could_reach && !self.land.are_neighbours(own.at, other.at)).then(|| {
            format!("{army} is in {here}, which is not next to where {} is or goes. A support must be.", other.army)
        })
    }

    /// Whether there is any order for the other army that would let this one support it.
    pub fn is_within_reach(&self, own: &MapArmy, other: &MapArmy) -> bool {
        let places = self.land.neighbours(other.at).chain([other.at]);
        own.at != other.at && { places }.any(|place| self.land.are_neighbours(own.at, place))
    }

    /// The realms that the player commands, and that have armies and no orders for the season.
    pub fn lacking_orders(&self, season: usize, forces: &[MapArmy]) -> Vec<usize> {
        let ordered: HashSet<String> =
            self.orders.iter().filter(|it| it.season == season).map(|it| name_key(&it.army)).collect();
        let lacks = |realm: &usize| {
            let mut own = forces.iter().filter(|force| force.realm == *realm).peekable();
            self.realms[*realm].ruler == RealmCommander::Player
                && own.peek().is_some()
                && own.all(|force| !ordered.contains(&name_key(&force.army)))
        };
        self.realms.as_listed().into_iter().filter(lacks).collect()
    }

    /// What an army's row for a season says, whether or not it can be carried out.
    #[cfg(any(test, feature = "page"))]
    pub fn order_of(&self, army: &str, season: usize) -> Option<(MapOrder, String)> {
        let row = self.orders.iter().find(|row| row.season == season && name_key(&row.army) == name_key(army))?;
        let to = row.to.as_ref().map(|to| self.land.find(to).map_or(to, |place| &self.land[place].name));
        Some((self.kind_of(row), to.cloned().unwrap_or_default()))
    }

    /// With no Order, its To says which is meant.
    fn kind_of(&self, row: &MoveRow) -> MapOrder {
        let by_target = |to: &String| if self.land.find(to).is_some() { MapOrder::Move } else { MapOrder::Support };
        row.order.or(row.to.as_ref().map(by_target)).unwrap_or(MapOrder::Hold)
    }

    /// The friends that an army might support.
    pub fn supportable<'f>(&self, own: &MapArmy, forces: &'f [MapArmy]) -> Vec<&'f MapArmy> {
        forces
            .iter()
            .filter(|it| self.realms.are_friends(own.realm, it.realm) && self.is_within_reach(own, it))
            .collect()
    }
}
