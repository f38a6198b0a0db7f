//! The Units sheet: details of named units, and those still to come.

use std::collections::HashMap;

use super::table::name;
use super::{Column, DropDownWords, Row, Table, WrittenColumn, blank, owned, typed};
use crate::engine::battle::{
    Arm, Arrival, Condition, EntryPoint, Health, MOST_UNITS, Quality, Setup, Troops, TypeId, UnitPlace,
};
use crate::engine::rules::{Combat, Ruleset};
use crate::problem::{Location, Problem, Problems};
use crate::sorting::ColdSort;
use crate::words::{Worded, fold, suggestion, worded};
use crate::xlsx::NewSheet;

worded! {
    pub enum UnitsColumn {
        Name = "Name" | "unit" | "unit name",
        Side = "Side" | "army" | "nation",
        Type = "Type" | "troop type" | "unit type",
        Quality = "Quality",
        Strength = "Strength" | "sp" | "strength points" | "cr" | "combat rating",
        Arrives = "Arrives" | "arrival",
        Enters = "Enters" | "entry",
    }
}

impl Column for UnitsColumn {
    const SHEET: &'static str = "Units";
    const HELP: &'static str = "Named units, and those still to come. Arrives is a turn, or a roll such as 5+ or 5+ from turn 3. Enters is a square, or random.";
    const NEEDED: &'static [&'static [Self]] =
        &[&[Self::Name, Self::Side], &[Self::Side, Self::Type], &[Self::Name, Self::Type]];

    fn choices(self, lists: DropDownWords) -> Vec<String> {
        match self {
            Self::Side => lists.nations.to_vec(),
            Self::Type => owned(lists.troops.names()),
            Self::Quality => owned(Quality::words()),
            Self::Enters => owned(["random"]),
            Self::Name | Self::Strength | Self::Arrives => Vec::new(),
        }
    }

    fn width(self) -> f64 {
        match self {
            Self::Name => 30.0,
            Self::Side | Self::Type => 18.0,
            _ => 12.0,
        }
    }

    fn is_telltale(text: &str) -> bool {
        Arm::from_word(text).is_some()
    }
}

impl WrittenColumn for UnitsColumn {
    const KEYS: &'static [&'static [Self]] = &[&[Self::Name, Self::Side]];
}

#[derive(Clone, Debug)]
pub struct UnitRow {
    /// The cell of its name, or of its type if it has none.
    pub place: Location,
    /// Its place among the rows.
    pub index: u16,
    pub name: Option<String>,
    /// As typed, with its cell.
    pub nation: Option<(String, Location)>,
    pub kind: TypeId,
    pub condition: Condition,
    /// When and where it comes, if it is not on the field from the start.
    pub coming: Option<UnitPlace>,
}

pub fn read_units(table: &Table<UnitsColumn>, troops: &Troops, problems: &mut Problems) -> Vec<UnitRow> {
    use UnitsColumn as C;
    let mut units = Vec::new();
    let mut seen = HashMap::new();
    for (count, row) in table.rows().enumerate() {
        let name = row.read(C::Name, problems, name);
        let place = row.place(if name.is_some() { C::Name } else { C::Type });
        if count == 2 * MOST_UNITS {
            problems.error(place, "This sheet lists far more than the limit of 1,000 units. Take some off.");
            break;
        }
        let nation = row.read(C::Side, problems, super::table::name).map(|nation| (nation, row.place(C::Side)));
        let kind = row.need(C::Type, "a troop type, such as infantry", problems, |text| {
            troops
                .find(text)
                .ok_or_else(|| format!("\"{text}\" is not a troop type.{}", suggestion(text, troops.names())))
        });
        let condition = Condition {
            quality: row.read(C::Quality, problems, Quality::read).unwrap_or_default(),
            health: row.read(C::Strength, problems, strength),
            ..Condition::default()
        };
        let arrival = row.read(C::Arrives, problems, |text| {
            Arrival::parse(text).ok_or_else(|| {
                format!("\"{text}\" is neither a turn, such as 3, nor a roll, such as 5+ or 5+ from turn 3.")
            })
        });
        let entry = row.read(C::Enters, problems, |text| {
            EntryPoint::parse(text)
                .ok_or_else(|| format!("\"{text}\" is neither a square, such as b1, nor \"random\"."))
        });
        if arrival.is_some() && nation.is_none() {
            problems.error(row.place(C::Side), "This unit is still to come, but has no Side. Say whose it is.");
        }
        if name.is_none() && row.text(C::Arrives).is_empty() && kind.is_some() {
            problems.warn(&place, "This row has neither a Name nor Arrives, so it has no effect. Give it one of them.");
        }
        let key = name.as_deref().map(|name| (name_key(name), nation.as_ref().map(|(nation, _)| fold(nation))));
        if let Some(first) = key.and_then(|key| seen.insert(key, place.clone())) {
            problems.error(&place, format!("This name is listed already, at {first}. Give each unit its own."));
            continue;
        }
        // A stand-in for a wrong type keeps the name known, so that the board does not report it as well.
        let kind = kind.or(troops.of_arm(Arm::Infantry)).unwrap_or(Troops::GENERAL);
        let coming = arrival.map(|arrival| UnitPlace::Coming(arrival, entry.unwrap_or(EntryPoint::Random)));
        units.push(UnitRow { place, index: units.len() as u16, name, nation, kind, condition, coming });
    }
    units
}

/// Warns of the first value in each column that the rules in force do not read.
pub fn warn_of_unread(table: &Table<UnitsColumn>, rules: &Ruleset, problems: &mut Problems) {
    use UnitsColumn as C;
    let settings = &rules.settings;
    let combat = rules.settings.combat;
    let troops = || {
        table
            .rows()
            .filter_map(|row| Some((row, rules.troops.find(&row.text(C::Type)).filter(|it| *it != Troops::GENERAL)?)))
    };
    let has_strength = |row: &Row<C>| Health::parse(&row.text(C::Strength)).is_some_and(|it| it.full > 1);
    if let Some((row, _)) = troops().find(|(row, kind)| has_strength(row) && !rules.takes_damage(*kind)) {
        let fix = "To make a unit tougher, give it a type of its own on the Troops sheet, with Hits.";
        problems.warn(
            row.place(C::Strength),
            format!("Under {combat} combat one hit removes this type, so Strength does nothing. {fix}"),
        );
    }
    let unread = |row: Row<C>| {
        let quality = Quality::from_word(&row.text(C::Quality))?;
        let fix = match (combat, quality) {
            (Combat::Viktory, Quality::Elite) if (settings.elite_assault, settings.elite_save) == (0, 0) => {
                "Set elite_assault or elite_save on Rules."
            }
            (Combat::Viktory, Quality::Raw) if (settings.raw_assault, settings.raw_save) == (0, 0) => {
                "Set raw_assault or raw_save on Rules."
            }
            (Combat::Rating, Quality::Raw) if row.text(C::Strength).is_empty() => {
                "To weaken a unit, give it a lower rating under Strength."
            }
            _ => return None,
        };
        Some(Problem::at(
            row.place(C::Quality),
            format!("Under these rules {quality} troops fight as trained ones do. {fix}"),
        ))
    };
    problems.warnings.extend(troops().find_map(|(row, _)| unread(row)));
}

/// The form in which the names of units are compared.
pub fn name_key(name: &str) -> String {
    Some(fold(name)).filter(|key| !key.is_empty()).unwrap_or_else(|| name.to_owned())
}

fn strength(text: &str) -> Result<Health, String> {
    match Health::parse(text) {
        Some(health) if health.left.total() > 0 && health.left.total() <= health.full => Ok(health),
        _ => Err(format!(
            "\"{text}\" is not a strength. Give 1 to 999, what is left of it (2/4), or pikes and sleeves (23+12+12)."
        )),
    }
}

/// The sheet for a battle's named units and those still to come, in the order of their `listed`.
pub fn units_sheet(setup: &Setup, rules: &Ruleset) -> NewSheet {
    let names = setup.sides.0.iter().map(|side| &side.name).chain(setup.allies.iter().map(|ally| &ally.name));
    let mut sheet = blank::<UnitsColumn>(DropDownWords::of(rules, &names.cloned().collect::<Vec<_>>()));
    let mut units: Vec<_> = setup.units.iter().filter(|unit| !unit.place.is_lost()).collect();
    units.cold_sort_by_key(|unit| unit.listed);
    for unit in units.into_iter().filter(|unit| unit.name.is_some() || unit.place.square().is_none()) {
        let Condition { quality, health, .. } = unit.condition;
        let health = health.map(|it| if it.damage() == 0 { it.left.to_string() } else { it.to_string() });
        let mut row = vec![
            unit.name.clone().into(),
            (&unit.nation).into(),
            (&unit.kind).into(),
            (quality != Quality::default()).then(|| quality.word()).into(),
            typed(health.unwrap_or_default()),
        ];
        if let UnitPlace::Coming(arrival, entry) = unit.place {
            row.extend([typed(arrival.to_string()), entry.to_string().into()]);
        }
        sheet.rows.push(row);
    }
    sheet
}
