//! The Provinces sheet.

use std::collections::BTreeMap;

use super::cells::ListSheet;
use crate::campaign::rules::fault::CampaignSubject;
use crate::campaign::rules::fixture::NamedField;
use crate::campaign::rules::names::name_key;
use crate::campaign::rules::war::map::{Land, Province, Realms};
use crate::engine::rules::settings::yes_or_no;
use crate::problem::{Location, Problems};
use crate::sorting::ColdSort;
use crate::words::{same, suggestion, worded};
use crate::workbook::sheets::{Column, Row, Table, name};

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

pub struct ProvincesReading {
    pub sheet: ListSheet<ProvincesColumn>,
    pub land: Land,
    /// The realm of each province that has one. `None` if the sheet has no column for them.
    pub owners: Option<BTreeMap<String, String>>,
}

pub fn read(table: Table<ProvincesColumn>, realms: &Realms, problems: &mut Problems) -> ProvincesReading {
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
        let owner = |text: &str| realms.read(text).map(Some).or_else(|why| is_none(text).then_some(None).ok_or(why));
        let owner = row.read(C::Owner, problems, owner).flatten();
        owners.extend(owner.map(|realm| (province.name.clone(), realms[realm].name.clone())));
        if let Some((first, twin)) = rows.insert(name_key(&province.name), (row, province)) {
            let twice = format!("{} is listed already, at {}.", twin.name, first.place(C::Province));
            problems.error(place, format!("{twice} Give each province one row, and a name of its own."));
        }
    }
    let (rows, mut provinces): (Vec<_>, Vec<_>) = rows.into_values().unzip();
    // A province's place in the list is known only now that they are in order.
    for (place, province) in provinces.iter_mut().enumerate() {
        if let Some(field) = &mut province.field {
            field.named_by = CampaignSubject::ProvinceField(place);
        }
    }
    let mut land = Land::new(provinces);
    join(&mut land, &rows, &table.name, problems);
    if !land.provinces.iter().any(|province| province.is_centre) {
        let why = "No province is a resource centre, so no realm could keep an army. Put yes under Centre for some.";
        problems.error(Location::sheet(&table.name), why);
    }
    let owners = table.col(C::Owner).is_some().then_some(owners);
    let rows = rows.iter().map(|row| row.number).collect();
    ProvincesReading { sheet: ListSheet { table, rows }, land, owners }
}

/// One mention joins both.
fn join(land: &mut Land, rows: &[Row<ProvincesColumn>], sheet: &str, problems: &mut Problems) {
    let column = ProvincesColumn::Neighbours;
    for (own, row) in rows.iter().enumerate() {
        for other in row.read(column, problems, |text| read_list(text, land, sheet)).unwrap_or_default() {
            if other == own {
                let why = format!("{} cannot be its own neighbour. Take it off this list.", land[own].name);
                problems.error(row.place(column), why);
            }
            land.provinces[own].neighbours.push(other);
            land.provinces[other].neighbours.push(own);
        }
    }
    for (province, row) in land.provinces.iter_mut().zip(rows) {
        province.neighbours.cold_sort();
        province.neighbours.dedup();
        if province.neighbours.is_empty() && row.is_empty(column) && rows.len() > 1 {
            let why = format!("{} has no neighbours, so no army can enter or leave it.", province.name);
            problems.warn(row.place(column), format!("{why} Name some here, or put none."));
        }
    }
}

fn read_list(text: &str, land: &Land, sheet: &str) -> Result<Vec<usize>, String> {
    let mut places = Vec::new();
    for piece in text.split([',', ';', '\n']).map(str::trim).filter(|piece| !piece.is_empty()) {
        match land.find(piece) {
            Some(place) => places.push(place),
            None if is_none(piece) => {}
            None => {
                let names = piece.strip_prefix("and ").unwrap_or(piece).split(" and ").flat_map(|it| it.split('&'));
                places
                    .extend(names.map(|name| province_named(name.trim(), land, sheet)).collect::<Result<Vec<_>, _>>()?);
            }
        }
    }
    Ok(places)
}

/// Its place in the land, which was read from `sheet`. The error is a sentence.
pub fn province_named(text: &str, land: &Land, sheet: &str) -> Result<usize, String> {
    land.find(text).ok_or_else(|| {
        let near = suggestion(text, land.provinces.iter().map(|it| &*it.name));
        format!("There is no province called \"{text}\" on {sheet}.{near}")
    })
}

fn is_none(text: &str) -> bool {
    NONE.iter().any(|word| same(word, text))
}

/// It has no neighbours yet, and its field is not yet told which province names it.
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
        neighbours: Vec::new(),
        is_centre: row.read(C::Centre, problems, yes_or_no).unwrap_or(false),
        field: row.read(C::Field, problems, |text| {
            Ok(NamedField { name: text.to_owned(), named_by: CampaignSubject::ProvinceField(0) })
        }),
        at: x.zip(y).map(<[f32; 2]>::from),
        name: named?,
    })
}
