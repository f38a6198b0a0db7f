//! The Provinces sheet.

use std::collections::{BTreeMap, HashMap};
use std::ops::Index;

use super::realms::Realms;
use crate::campaign::schedule::TypedValue;
use crate::engine::rules::settings::yes_or_no;
use crate::problem::{Location, Problems};
use crate::sorting::ColdSort;
use crate::words::{same, suggestion, worded};
use crate::workbook::sheets::{Column, Row, Table, name, name_key};

const MOST_PROVINCES: usize = 500;
/// Words for a province that has no owner, or no neighbours.
const NONE: [&str; 6] = ["none", "nobody", "no one", "neutral", "unowned", "uncontrolled"];

worded! {
    pub enum ProvincesColumn {
        Province = "Province" | "name" | "region",
        Neighbours = "Neighbours" | "neighbors" | "borders" | "adjacent",
        Owner = "Owner" | "owned by" | "held by",
        Centre = "Centre" | "center" | "resource centre" | "resource center" | "supply centre" | "supply center",
        Field = "Field" | "battlefield",
        X = "X",
        Y = "Y",
    }
}

impl Column for ProvincesColumn {
    const SHEET: &'static str = "Provinces";
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Province], &[Self::Neighbours]];
}

#[derive(Clone, Debug)]
pub struct Province {
    pub name: String,
    pub row: u32,
    /// In order.
    pub neighbours: Vec<usize>,
    pub is_centre: bool,
    pub field: TypedValue<String>,
    /// Across and down, in any units.
    pub at: Option<[f32; 2]>,
}

#[derive(Clone, Debug)]
pub struct Land {
    pub table: Table<ProvincesColumn>,
    /// In the order of their names, so that sorting the sheet changes nothing.
    pub provinces: Vec<Province>,
    /// By each name, and by its key.
    places: HashMap<String, usize>,
}

impl Index<usize> for Land {
    type Output = Province;

    fn index(&self, place: usize) -> &Province {
        &self.provinces[place]
    }
}

impl Land {
    /// Gives the owners too, unless the sheet has no column for them.
    pub fn read(
        table: Table<ProvincesColumn>,
        realms: &Realms,
        problems: &mut Problems,
    ) -> (Self, Option<BTreeMap<String, String>>) {
        use ProvincesColumn as C;
        let mut rows = BTreeMap::<String, (Row<C>, Province)>::new();
        let mut owners = BTreeMap::new();
        for row in table.rows() {
            let place = row.place(C::Province);
            if rows.len() == MOST_PROVINCES {
                problems.error(place, "The limit is 500 provinces. Delete the rows from here down.");
                break;
            }
            let Some(province) = read_province(&row, problems) else { continue };
            let owner =
                |text: &str| realms.read(text).map(Some).or_else(|why| is_none(text).then_some(None).ok_or(why));
            let owner = row.read(C::Owner, problems, owner).flatten();
            owners.extend(owner.map(|realm| (province.name.clone(), realms[realm].name.clone())));
            if let Some((first, twin)) = rows.insert(name_key(&province.name), (row, province)) {
                let twice = format!("{} is listed already, at {}.", twin.name, first.place(C::Province));
                problems.error(place, format!("{twice} Give each province one row, and a name of its own."));
            }
        }
        let names = (0..).zip(&rows).flat_map(|(at, (key, (_, it)))| [(key.clone(), at), (it.name.clone(), at)]);
        let places = names.collect();
        let (rows, provinces): (Vec<_>, _) = rows.into_values().unzip();
        let mut land = Self { table: table.clone(), provinces, places };
        land.join(&rows, problems);
        if !land.provinces.iter().any(|province| province.is_centre) {
            let why =
                "No province is a resource centre, so no realm could keep an army. Put yes under Centre for some.";
            problems.error(Location::sheet(&table.name), why);
        }
        (land, table.col(C::Owner).map(|_| owners))
    }

    /// One mention joins both.
    fn join(&mut self, rows: &[Row<ProvincesColumn>], problems: &mut Problems) {
        let column = ProvincesColumn::Neighbours;
        for (own, row) in rows.iter().enumerate() {
            for other in row.read(column, problems, |text| self.read_list(text)).unwrap_or_default() {
                if other == own {
                    let why = format!("{} cannot be its own neighbour. Take it off this list.", self[own].name);
                    problems.error(row.place(column), why);
                }
                self.provinces[own].neighbours.push(other);
                self.provinces[other].neighbours.push(own);
            }
        }
        for (province, row) in self.provinces.iter_mut().zip(rows) {
            province.neighbours.cold_sort();
            province.neighbours.dedup();
            if province.neighbours.is_empty() && row.is_empty(column) && rows.len() > 1 {
                let why = format!("{} has no neighbours, so no army can enter or leave it.", province.name);
                problems.warn(row.place(column), format!("{why} Name some here, or put none."));
            }
        }
    }

    fn read_list(&self, text: &str) -> Result<Vec<usize>, String> {
        let mut places = Vec::new();
        for piece in text.split([',', ';', '\n']).map(str::trim).filter(|piece| !piece.is_empty()) {
            match self.find(piece) {
                Some(place) => places.push(place),
                None if is_none(piece) => {}
                None => {
                    let names = piece.strip_prefix("and ").unwrap_or(piece).split(" and ").flat_map(|it| it.split('&'));
                    places.extend(names.map(|name| self.read_one(name.trim())).collect::<Result<Vec<_>, _>>()?);
                }
            }
        }
        Ok(places)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.places.get(name).or_else(|| self.places.get(&name_key(name))).copied()
    }

    /// The error is a sentence.
    pub fn read_one(&self, text: &str) -> Result<usize, String> {
        self.find(text).ok_or_else(|| {
            let near = suggestion(text, self.provinces.iter().map(|it| &*it.name));
            format!("There is no province called \"{text}\" on {}.{near}", self.table.name)
        })
    }

    pub fn are_neighbours(&self, one: usize, other: usize) -> bool {
        self[one].neighbours.binary_search(&other).is_ok()
    }

    pub fn neighbours(&self, place: usize) -> impl Iterator<Item = usize> + Clone {
        self[place].neighbours.iter().copied()
    }

    pub fn centres(&self) -> usize {
        self.provinces.iter().filter(|province| province.is_centre).count()
    }
}

fn is_none(text: &str) -> bool {
    NONE.iter().any(|word| same(word, text))
}

fn read_province(row: &Row<ProvincesColumn>, problems: &mut Problems) -> Option<Province> {
    use ProvincesColumn as C;
    let named =
        row.need(C::Province, "each province a name of its own", problems, |text| match text.contains([',', ';']) {
            true => {
                Err("Commas part the names under Neighbours, so a province cannot have one. Leave it out.".to_owned())
            }
            false => name(text),
        });
    let [x, y] = [C::X, C::Y].map(|column| {
        row.read(column, problems, |text| {
            let number = text.replace(',', ".").replace('−', "-").parse::<f32>().ok().filter(|it| it.abs() <= 1e7);
            number.ok_or_else(|| format!("\"{text}\" is not a place on the map. Give a number, or leave it empty."))
        })
    });
    if row.is_empty(C::X) != row.is_empty(C::Y) {
        problems.error(row.place(if x.is_some() { C::Y } else { C::X }), "Give both X and Y, or neither.");
    }
    Some(Province {
        row: row.number,
        neighbours: Vec::new(),
        is_centre: row.read(C::Centre, problems, yes_or_no).unwrap_or(false),
        field: row.read(C::Field, problems, |text| Ok((text.to_owned(), row.place(C::Field)))),
        at: x.zip(y).map(<[f32; 2]>::from),
        name: named?,
    })
}
