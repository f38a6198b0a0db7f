//! New units, generals and armies, named in their nation's manner.

use std::collections::{HashMap, HashSet};

use super::course::CampaignRules;
use super::dice::CampaignRoll;
use super::fault::{CampaignFault, CampaignSubject};
use super::names::name_key;
use super::roster::{MOST_UNITS, RosterUnit, UnitStatus};
use crate::engine::battle::{Arm, Quality};
use crate::engine::rules::SeededDice;
use crate::sorting::ColdSort;
use crate::words::{Worded, capitalised, ordinal};

/// Each type with its weight, for a nation that is given none.
const USUAL: [(Arm, u16); 4] = [(Arm::Infantry, 5), (Arm::LightInfantry, 1), (Arm::Cavalry, 2), (Arm::Artillery, 1)];
#[rustfmt::skip]
const SURNAMES: [&str; 32] = [
    "Aldous", "Bellamy", "Brandt", "Carew", "Corvin", "Dacre", "Devereux", "Eckhart", "Fairlie", "Gaunt", "Harcourt",
    "Ingram", "Jessop", "Keppel", "Lacey", "Lorimer", "Maitland", "Mordaunt", "Norreys", "Orme", "Pelham", "Quennell",
    "Radcliffe", "Rooke", "Sackville", "Strand", "Tyrrell", "Urquhart", "Vane", "Wyndham", "Yelland", "Zouche",
];

#[derive(Clone, Debug)]
pub struct RecruitType {
    pub kind: String,
    pub weight: u16,
    /// The key of its nation's name. `None` for every nation that has no types of its own.
    pub nation: Option<String>,
    pub called: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Recruits(pub Vec<RecruitType>);

impl Recruits {
    /// A type, and what such units are called if the player has said.
    fn roll(&self, nation: &str, dice: &mut SeededDice) -> (&str, Option<&str>) {
        let rows_of = |nation: Option<String>| {
            let rows = self.0.iter().filter(|draft| draft.nation == nation);
            Some(Vec::from_iter(rows.map(|it| (&*it.kind, it.called.as_deref(), it.weight))))
                .filter(|it| !it.is_empty())
        };
        let usual = || USUAL.map(|(arm, weight)| (arm.word(), None, weight)).into();
        let rows = rows_of(Some(name_key(nation))).or_else(|| rows_of(None)).unwrap_or_else(usual);
        let mut score = dice.below(rows.iter().map(|(.., weight)| usize::from(*weight)).sum());
        let drawn =
            rows.into_iter().find(|(.., weight)| score.checked_sub((*weight).into()).map(|it| score = it).is_none());
        drawn.map_or((Arm::Infantry.word(), None), |(kind, called, _)| (kind, called))
    }
}

/// `5th Grayrock Foot` is the fifth of `Grayrock Foot`.
pub fn numbered(name: &str) -> Option<(u32, &str)> {
    let (first, series) = name.split_once(' ').filter(|_| name.starts_with(|c: char| c.is_ascii_digit()))?;
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| first.to_lowercase().strip_suffix(end)?.parse().ok());
    Some((digits.filter(|number| *number < 1_000_000)?, series))
}

/// The same for every spelling of an arm.
fn kind_key(kind: &str) -> String {
    Arm::from_word(kind).map_or_else(|| name_key(kind), |arm| arm.word().to_owned())
}

fn usual_name(kind: &str) -> String {
    match Arm::from_word(kind) {
        Some(Arm::Infantry) => "Foot".to_owned(),
        Some(Arm::Cavalry) => "Horse".to_owned(),
        Some(Arm::Artillery) => "Battery".to_owned(),
        Some(Arm::LightInfantry) => "Rifles".to_owned(),
        _ => kind.split(' ').map(capitalised).collect::<Vec<_>>().join(" "),
    }
}

/// Where recruits come from. No name that the campaign has known is given again.
pub struct Depot<'d> {
    table: &'d Recruits,
    units: &'d mut Vec<RosterUnit>,
    warnings: &'d mut Vec<CampaignFault>,
    dice: SeededDice,
    last_number: u32,
    /// How many more the roll can hold.
    room: usize,
    /// By the key of a series of units or armies.
    highest: HashMap<String, u32>,
    /// The series that each nation has for each type, and under `None` for its armies.
    manners: HashMap<(String, Option<String>), String>,
    generals: HashSet<String>,
    /// The nations that have had generals.
    led: HashSet<String>,
}

impl CampaignRules<'_> {
    pub fn depot(&mut self, seed: u64) -> Depot<'_> {
        let (mut highest, mut manners, mut generals, mut led) =
            <(HashMap<_, u32>, HashMap<_, _>, HashSet<_>, HashSet<_>)>::default();
        let mut by_number: Vec<&RosterUnit> = self.state.units.iter().collect();
        by_number.cold_sort_by_key(|unit| unit.number);
        for unit in &by_number {
            for (name, is_army) in [(&unit.name, false), (&unit.army, true)] {
                let Some((number, series)) = numbered(name) else { continue };
                highest.entry(name_key(series)).and_modify(|it| *it = number.max(*it)).or_insert(number);
                let sort = (!is_army).then(|| kind_key(&unit.kind));
                manners.entry((unit.nation.clone(), sort)).or_insert_with(|| series.to_owned());
            }
            if unit.is_general() {
                generals.insert(name_key(&unit.name));
                led.insert(unit.nation.clone());
            }
        }
        Depot {
            last_number: by_number.last().map_or(0, |unit| unit.number),
            room: MOST_UNITS.saturating_sub(by_number.iter().filter(|unit| unit.is_on_roll).count()),
            table: &self.setup.recruits,
            units: &mut self.state.units,
            warnings: self.warnings,
            dice: CampaignRoll::Recruits.dice(seed),
            highest,
            manners,
            generals,
            led,
        }
    }
}

impl Depot<'_> {
    /// Brings an army's ready troops up to this number, and replaces its last general if he has fallen. Gives the
    /// roll numbers of those who join.
    pub fn make_up(&mut self, army: &str, size: usize) -> Vec<u32> {
        let own: Vec<&RosterUnit> = self.units.iter().filter(|unit| unit.army == army && unit.is_on_roll).collect();
        let Some(nation) = own.first().map(|unit| unit.nation.clone()) else { return Vec::new() };
        let (generals, troops): (Vec<&RosterUnit>, Vec<&RosterUnit>) =
            own.into_iter().partition(|unit| unit.is_general());
        let has_lost_all = !generals.is_empty() && generals.iter().all(|general| general.status == UnitStatus::Lost);
        let wanting = size.saturating_sub(troops.iter().filter(|unit| unit.is_ready()).count());
        self.enlist(army, &nation, has_lost_all, wanting)
    }

    /// A new army's name, and the roll numbers of its units. It has a general if its nation has had any.
    pub fn raise(&mut self, nation: &str, size: usize) -> (String, Vec<u32>) {
        let series = self.manners.get(&(nation.to_owned(), None)).cloned();
        let army = self.next_of(&series.unwrap_or_else(|| format!("{nation} Army")));
        let units = self.enlist(&army, nation, self.led.contains(nation), size);
        (army, units)
    }

    fn enlist(&mut self, army: &str, nation: &str, with_general: bool, troops: usize) -> Vec<u32> {
        let first = self.last_number + 1;
        let count = troops + usize::from(with_general);
        if count > self.room {
            let why = "The limit of 20,000 units leaves no room for recruits. Delete the rows of some of the lost.";
            let warning = CampaignFault::new(CampaignSubject::Roster, why);
            self.warnings.extend((!self.warnings.contains(&warning)).then_some(warning));
            return Vec::new();
        }
        for is_general in (0..count).map(|index| with_general && index == 0) {
            let (name, kind, quality) = if is_general {
                (self.general(), Arm::General.word(), Quality::default())
            } else {
                let (kind, called) = self.table.roll(nation, &mut self.dice);
                let own = || self.manners.get(&(nation.to_owned(), Some(kind_key(kind)))).cloned();
                let series = called.map(|called| format!("{nation} {called}")).or_else(own);
                (self.next_of(&series.unwrap_or_else(|| format!("{nation} {}", usual_name(kind)))), kind, Quality::Raw)
            };
            (self.last_number, self.room) = (self.last_number + 1, self.room - 1);
            let army = army.to_owned();
            let nation = nation.to_owned();
            let kind = kind.to_owned();
            self.units.push(RosterUnit {
                number: self.last_number,
                army,
                nation,
                name,
                kind,
                quality,
                is_on_roll: true,
                ..RosterUnit::default()
            });
        }
        (first..=self.last_number).collect()
    }

    fn next_of(&mut self, series: &str) -> String {
        let highest = self.highest.entry(name_key(series)).or_default();
        *highest += 1;
        format!("{} {series}", ordinal(*highest))
    }

    /// Once the surnames have run out they are joined in twos, then threes.
    fn general(&mut self) -> String {
        let names = (0..).map(|tried: usize| {
            let parts: Vec<_> = (0..=tried / 24).map(|_| SURNAMES[self.dice.below(SURNAMES.len())]).collect();
            format!("General {}", parts.join("-"))
        });
        { names }.find(|name| self.generals.insert(name_key(name))).unwrap_or_default()
    }
}
