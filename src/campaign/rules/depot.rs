//! Making up and raising armies: with their lost regiments if they have any, or else with recruits named in their
//! nation's manner.

use std::collections::{HashMap, HashSet};

use super::course::CampaignRules;
use super::departures::DepartureCause;
use super::dice::CampaignRoll;
use super::fault::{CampaignFault, CampaignSubject, FaultCause};
use super::recruits::{RecruitChance, Recruits, SpareNameKind, country, kind_key, numbered, usual_name};
use super::revivals::Revival;
use super::roster::{MOST_UNITS, RosterUnit, UnitStatus};
use super::state::CampaignState;
use super::war::with_article;
use crate::engine::battle::{Arm, Quality};
use crate::engine::rules::SeededDice;
use crate::sorting::ColdSort;
use crate::words::{Worded, name_key, ordinal};

/// How often a general's name is rolled before it is given one more surname.
const TRIES_PER_SURNAME: usize = 24;
/// For the campaigns that began with them.
#[rustfmt::skip]
const SURNAMES: [&str; 32] = [
    "Aldous", "Bellamy", "Brandt", "Carew", "Corvin", "Dacre", "Devereux", "Eckhart", "Fairlie", "Gaunt", "Harcourt",
    "Ingram", "Jessop", "Keppel", "Lacey", "Lorimer", "Maitland", "Mordaunt", "Norreys", "Orme", "Pelham", "Quennell",
    "Radcliffe", "Rooke", "Sackville", "Strand", "Tyrrell", "Urquhart", "Vane", "Wyndham", "Yelland", "Zouche",
];

/// Who has joined an army.
#[derive(Default)]
pub struct Intake {
    /// The roll numbers of those who are new to the roll.
    pub recruits: Vec<u32>,
    /// Whether any joined, new or raised again.
    pub has_any: bool,
}

/// Where recruits come from. No name that the campaign has known is given again.
pub struct Depot<'d> {
    recruits: &'d Recruits,
    state: &'d mut CampaignState,
    /// The season whose levies these are. Only those raise lost regiments again.
    season: Option<u16>,
    warnings: &'d mut Vec<CampaignFault>,
    dice: SeededDice,
    last_number: u32,
    /// How many more the roll can hold.
    room: usize,
    /// By the key of a series of units or armies.
    highest: HashMap<String, u32>,
    /// The series that each nation has for each type, and under `None` for its armies.
    series: HashMap<(String, Option<String>), String>,
    /// The keys of the names that are taken: every unit's if the player has put any by, or else only the generals'.
    names: HashSet<String>,
    nations_with_generals: HashSet<String>,
    /// The places on the roll of each army's units.
    members: HashMap<String, Vec<usize>>,
    /// Those of each nation's regiments that could be raised again, with the numbered last.
    lost: HashMap<String, Vec<usize>>,
}

impl CampaignRules<'_> {
    pub fn depot(&mut self, seed: u64, season: Option<u16>) -> Depot<'_> {
        let mut by_number: Vec<&RosterUnit> = self.state.units.iter().collect();
        by_number.cold_sort_by_key(|unit| unit.number);

        let mut highest = HashMap::<String, u32>::new();
        let mut series = HashMap::new();
        let mut names = HashSet::new();
        let mut nations_with_generals = HashSet::new();
        for unit in &by_number {
            for (name, is_army) in [(&unit.name, false), (&unit.army, true)] {
                let Some((number, its_series)) = numbered(name) else { continue };
                let highest = highest.entry(name_key(its_series)).or_default();
                *highest = number.max(*highest);
                let kind = if is_army { None } else { Some(kind_key(&unit.kind)) };
                series.entry((unit.nation.clone(), kind)).or_insert_with(|| its_series.to_owned());
            }
            if unit.is_general() || !self.setup.recruits.names.is_empty() {
                names.insert(name_key(&unit.name));
            }
            if unit.is_general() {
                nations_with_generals.insert(unit.nation.clone());
            }
        }

        let mut members = HashMap::<String, Vec<usize>>::new();
        for (place, unit) in self.state.units.iter().enumerate().filter(|(_, unit)| unit.is_on_roll) {
            members.entry(unit.army.clone()).or_default().push(place);
        }

        Depot {
            lost: lost_regiments(self.state),
            members,
            season,
            last_number: by_number.last().map_or(0, |unit| unit.number),
            room: MOST_UNITS.saturating_sub(by_number.iter().filter(|unit| unit.is_on_roll).count()),
            recruits: &self.setup.recruits,
            state: self.state,
            warnings: self.warnings,
            dice: CampaignRoll::Recruits.dice(seed),
            highest,
            series,
            names,
            nations_with_generals,
        }
    }
}

/// With the generals who were sent home. Any that the player has himself disbanded stay so.
fn lost_regiments(state: &CampaignState) -> HashMap<String, Vec<usize>> {
    let mut lost = HashMap::<String, Vec<usize>>::new();
    if !state.is_lasting() {
        return lost;
    }
    let by_player = state.departures.iter().filter(|it| it.cause == DepartureCause::Disbanded && it.season.is_none());
    let sent_home: HashSet<u32> = by_player.map(|departure| departure.unit).collect();
    for (place, unit) in state.units.iter().enumerate() {
        let stays_home = unit.is_disbanded && sent_home.contains(&unit.number);
        let can_come_back = if unit.is_general() { unit.is_disbanded } else { unit.is_gone() };
        if unit.is_on_roll && can_come_back && !stays_home {
            lost.entry(unit.nation.clone()).or_default().push(place);
        }
    }
    for places in lost.values_mut() {
        places.cold_sort_by_key(|place| (numbered(&state.units[*place].name).is_some(), state.units[*place].number));
    }
    lost
}

impl Depot<'_> {
    fn members_of(&self, army: &str) -> impl Iterator<Item = &RosterUnit> {
        self.members.get(army).into_iter().flatten().map(|place| &self.state.units[*place])
    }

    /// Whether none of an army's troops is left, ready or resting.
    fn is_no_more(&self, army: &str) -> bool {
        self.members_of(army).all(|unit| unit.is_gone() || unit.is_general())
    }

    /// Brings an army's ready troops up to this number, and replaces its last general if he has fallen.
    pub fn make_up(&mut self, army: &str, size: usize) -> Intake {
        let Some(nation) = self.members_of(army).next().map(|unit| unit.nation.clone()) else {
            return Intake::default();
        };
        let (generals, troops): (Vec<&RosterUnit>, Vec<&RosterUnit>) =
            self.members_of(army).partition(|unit| unit.is_general());
        let has_lost_all = !generals.is_empty() && generals.iter().all(|general| general.status == UnitStatus::Lost);
        let wanting = size.saturating_sub(troops.iter().filter(|unit| unit.is_ready()).count());
        self.enlist(army, &nation, has_lost_all, wanting)
    }

    /// Raises one of the nation's lost armies again, or else a new one. It has a general if its nation has had any.
    pub fn raise(&mut self, nation: &str, size: usize) -> (String, Intake) {
        let mut old_armies = self.lost.get(nation).into_iter().flatten().map(|place| &self.state.units[*place].army);
        let army = match old_armies.find(|army| self.is_no_more(army)) {
            Some(army) => army.clone(),
            None => self.name_army(nation),
        };
        let has_general = self.members_of(&army).any(|unit| unit.is_general() && unit.is_ready());
        let intake = self.enlist(&army, nation, !has_general && self.nations_with_generals.contains(nation), size);
        (army, intake)
    }

    fn name_army(&mut self, nation: &str) -> String {
        let series = self.series.get(&(nation.to_owned(), None)).cloned();
        self.next_of(&series.unwrap_or_else(|| format!("{} Army", country(nation))))
    }

    fn enlist(&mut self, army: &str, nation: &str, with_general: bool, troops: usize) -> Intake {
        let count = if with_general { troops + 1 } else { troops };
        if count > self.room {
            let warning = CampaignFault { subject: CampaignSubject::Roster, cause: FaultCause::RollIsFull };
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
            return Intake::default();
        }

        let first = self.last_number + 1;
        if with_general && !self.revive(army, nation, &|_, unit| unit.is_general()) {
            let name = self.name_general(army, nation);
            self.enrol(army, nation, name, Arm::General.word(), Quality::default());
        }
        for _ in 0..troops {
            // Its own come first, and then those that have no army to go back to.
            let has_revived = self.revive(army, nation, &|_, unit| !unit.is_general() && unit.army == army)
                || self.revive(army, nation, &|depot, unit| !unit.is_general() && depot.is_no_more(&unit.army));
            if has_revived {
                continue;
            }
            let recruit = self.recruits.roll(nation, &mut self.dice);
            if !self.revive(army, nation, &|_, unit| kind_key(&unit.kind) == kind_key(recruit.kind)) {
                let name = self.name_regiment(nation, recruit);
                self.enrol(army, nation, name, recruit.kind, Quality::Raw);
            }
        }
        Intake { recruits: (first..=self.last_number).collect(), has_any: count > 0 }
    }

    /// Raises the first of the nation's lost regiments that `will_do`, in this army. False if there is none.
    fn revive(&mut self, army: &str, nation: &str, will_do: &dyn Fn(&Self, &RosterUnit) -> bool) -> bool {
        let (Some(lost), Some(season)) = (self.lost.get(nation), self.season) else { return false };
        let Some(index) = lost.iter().position(|place| will_do(self, &self.state.units[*place])) else { return false };
        let Some(place) = self.lost.get_mut(nation).map(|lost| lost.remove(index)) else { return false };

        let after = self.state.battles.len();
        let unit = &mut self.state.units[place];
        let RosterUnit { number, status, is_disbanded, quality, .. } = *unit;
        let old_army = std::mem::replace(&mut unit.army, army.to_owned());
        unit.status = UnitStatus::Ready;
        if !unit.is_general() {
            unit.quality = Quality::Raw;
        }
        unit.is_disbanded = false;
        unit.is_marked = false;
        (unit.health, unit.measure) = (None, None);

        if let Some(old_comrades) = self.members.get_mut(&old_army) {
            old_comrades.retain(|other| *other != place);
        }
        self.members.entry(army.to_owned()).or_default().push(place);
        if let Some(departure) = self.state.departures.iter_mut().rfind(|departure| departure.unit == number) {
            departure.is_made_good = true;
        }
        self.state.revivals.push(Revival {
            unit: number,
            after,
            season,
            army: old_army,
            status,
            is_disbanded,
            quality,
        });
        true
    }

    fn enrol(&mut self, army: &str, nation: &str, name: String, kind: &str, quality: Quality) {
        self.last_number += 1;
        self.room -= 1;
        self.members.entry(army.to_owned()).or_default().push(self.state.units.len());
        self.state.units.push(RosterUnit {
            number: self.last_number,
            army: army.to_owned(),
            nation: nation.to_owned(),
            name,
            kind: kind.to_owned(),
            quality,
            is_on_roll: true,
            ..RosterUnit::default()
        });
    }

    fn name_regiment(&mut self, nation: &str, recruit: RecruitChance) -> String {
        let spare = self.spare_name(nation, SpareNameKind::Regiment);
        spare.unwrap_or_else(|| self.next_of(&self.series_for(nation, recruit)))
    }

    /// Takes the first that is free of those put by for the nation, or else for any.
    fn spare_name(&mut self, nation: &str, kind: SpareNameKind) -> Option<String> {
        let of_kind = || self.recruits.names.iter().filter(move |spare| spare.kind == kind);
        let own = of_kind().filter(|spare| spare.nation == Some(name_key(nation)));
        let mut spares = own.chain(of_kind().filter(|spare| spare.nation.is_none()));
        let spare = spares.find(|spare| !self.names.contains(&name_key(&spare.name)))?;
        self.names.insert(name_key(&spare.name));
        Some(spare.name.clone())
    }

    /// The one that the player has named, or else the one that the nation has for the type, or else a new one.
    fn series_for(&self, nation: &str, recruit: RecruitChance) -> String {
        if let Some(called) = recruit.called {
            return format!("{} {called}", country(nation));
        }
        match self.series.get(&(nation.to_owned(), Some(kind_key(recruit.kind)))) {
            Some(series) => series.clone(),
            None => format!("{} {}", country(nation), usual_name(recruit.kind)),
        }
    }

    fn next_of(&mut self, series: &str) -> String {
        let highest = self.highest.entry(name_key(series)).or_default();
        *highest += 1;
        format!("{} {series}", ordinal(*highest))
    }

    /// With no name put by for him, he goes by his office: `General of the 3rd Army`, then `2nd General of` it.
    fn name_general(&mut self, army: &str, nation: &str) -> String {
        if let Some(name) = self.spare_name(nation, SpareNameKind::General) {
            return name;
        }
        let mut tries = 0;
        loop {
            let name = match tries {
                _ if !self.state.is_lasting() => self.invented_general(tries),
                0 => format!("General of {}", with_article(army)),
                _ => format!("{} General of {}", ordinal(tries as u32 + 1), with_article(army)),
            };
            if self.names.insert(name_key(&name)) {
                return name;
            }
            tries += 1;
        }
    }

    /// Once the surnames have run out they are joined in twos, then threes.
    fn invented_general(&mut self, tries: usize) -> String {
        let count = 1 + tries / TRIES_PER_SURNAME;
        let surnames: Vec<_> = (0..count).map(|_| SURNAMES[self.dice.below(SURNAMES.len())]).collect();
        format!("General {}", surnames.join("-"))
    }
}

#[cfg(any(test, feature = "page"))]
impl Depot<'_> {
    /// A new army with a general, and with each type as near to its share as whole units allow.
    pub fn muster(&mut self, nation: &str, size: u16) {
        let mut chances = self.recruits.chances(nation);
        chances.cold_sort_by_key(|chance| std::cmp::Reverse(chance.weight));
        let mut counts = vec![0_u16; chances.len()];
        for _ in 0..size {
            // As seats are shared out by the Sainte-Laguë method.
            let claim = |index: usize| f32::from(chances[index].weight) / f32::from(2 * counts[index] + 1);
            if let Some(index) = (0..chances.len()).max_by(|a, b| claim(*a).total_cmp(&claim(*b))) {
                counts[index] += 1;
            }
        }

        let army = self.name_army(nation);
        self.add(&army, nation, Arm::General.word());
        for (chance, count) in chances.into_iter().zip(counts) {
            for _ in 0..count {
                self.add(&army, nation, chance.kind);
            }
        }
    }

    /// One more unit, or a general.
    pub fn add(&mut self, army: &str, nation: &str, kind: &str) {
        let name = if Arm::from_word(kind) == Some(Arm::General) {
            self.name_general(army, nation)
        } else {
            let listed = self.recruits.chances(nation).into_iter().find(|it| kind_key(it.kind) == kind_key(kind));
            self.name_regiment(nation, listed.unwrap_or(RecruitChance { kind, called: None, weight: 0 }))
        };
        self.enrol(army, nation, name, kind, Quality::default());
    }
}
