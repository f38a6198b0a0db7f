//! The campaign's armies as the two sides of one battle.

use std::collections::BTreeMap;

use super::deploy::deploy;
use super::fault::{CampaignFault, CampaignSubject};
use super::names::name_key;
use super::roster::RosterUnit;
use super::setup::CampaignSetup;
use super::state::{ATTACKER, CampaignState, DEFENDER, Meeting, UnitService};
use crate::engine::battle::{
    Ally, Condition, Edge, Grid, Ground, Health, PerSide, Quality, Setup, Side, SideId, Square, TroopType, TypeId,
    UnitPlace, UnitSetup,
};
use crate::engine::commander::Commander;
use crate::engine::rules::{Activation, Combat, Ruleset};
use crate::sorting::ColdSort;
use crate::words::suggestion;

/// What lining up needs to know of a field.
pub struct CampaignField {
    pub grid: Grid,
    pub ground: BTreeMap<Square, Ground>,
    /// The nations that the field gives an edge of their own, by name.
    pub edges: Vec<(String, Edge)>,
    /// The defender's, if neither army is among those.
    pub first_edge: Edge,
}

impl UnitService {
    pub fn of(unit: &RosterUnit, side: SideId) -> Self {
        let army = unit.army.clone();
        let name = unit.name.clone();
        let flag = unit.nation.clone();
        Self { unit: unit.number, side, army, name, flag, is_general: unit.is_general(), fate: None }
    }
}

impl CampaignSetup {
    /// Those who take the field for a side, among the units that are `present`. On a map a support lends only a few
    /// of its troops, the best first.
    pub fn fielded<'s>(
        &self,
        state: &'s CampaignState,
        armies: &[String],
        is_present: impl Fn(&RosterUnit) -> bool,
    ) -> Vec<&'s RosterUnit> {
        let mut all = Vec::new();
        for (index, army) in armies.iter().enumerate() {
            let mut units: Vec<_> = state.units.iter().filter(|unit| unit.army == *army && is_present(unit)).collect();
            if index > 0 && state.map().is_some() {
                units.retain(|unit| !unit.is_general());
                units.cold_sort_by_key(|unit| (unit.is_ready(), std::cmp::Reverse(unit.quality)));
                units.truncate(self.settings.support_units.into());
            }
            all.append(&mut units);
        }
        all
    }

    /// The opening position and the commanders. Fills in the meeting's parts. A nation may be left with no colour.
    pub fn line_up(
        &self,
        state: &CampaignState,
        meeting: &mut Meeting,
        field: &CampaignField,
        rules: &Ruleset,
    ) -> Result<(Setup, PerSide<Commander>), Vec<CampaignFault>> {
        let units = PerSide::from_fn(|side| self.fielded(state, &meeting.armies[side], RosterUnit::is_ready));
        // An army's own terms, or else its nation's.
        let terms =
            |side: SideId| self.terms_of(meeting.army(side)).or_else(|| self.terms_of(&units[side].first()?.nation));
        let edges = edges(field, meeting, &units);
        // In a war an army stands for its nation, and so is not told as having that nation for an ally.
        let own_nation = |side: SideId| units[side].first().map(|unit| &unit.nation).filter(|_| state.war.is_some());
        let side = |side: SideId| Side {
            name: meeting.army(side).to_owned(),
            colour: own_nation(side).and_then(|it| self.colour(meeting.army(side)).or_else(|| self.colour(it))),
            edge: edges[side],
            command: terms(side).map_or(0, |terms| terms.command),
        };
        let mut setup = Setup::new(field.grid, PerSide::from_fn(side));
        setup.ground = field.ground.clone();
        setup.reserves = PerSide::from_fn(|side| terms(side).map_or(0, |terms| terms.reserves));
        let mut parts = Vec::new();
        let mut errors = Vec::new();
        for side in SideId::BOTH {
            let mut known = Vec::new();
            for &unit in &units[side] {
                match rules.troops.find(&unit.kind) {
                    Some(kind) => known.push((unit, kind)),
                    None => errors.push(unknown_type(unit, meeting, rules)),
                }
            }
            let arms: Vec<_> = known.iter().map(|(unit, kind)| (rules.troops[*kind].arm, unit.wing)).collect();
            let places = deploy(&setup, edges[side], rules, &arms);
            let first = setup.units.len();
            for ((unit, kind), place) in known.into_iter().zip(places) {
                // A nation that is on both sides goes by the names of its armies.
                let is_split = meeting.armies[side.enemy()].contains(&unit.nation)
                    || units[side.enemy()].iter().any(|enemy| enemy.nation == unit.nation);
                let flag = match meeting.armies[side].first() {
                    Some(army) if own_nation(side) == Some(&unit.nation) => army,
                    _ if is_split => &unit.army,
                    _ => &unit.nation,
                };
                enlist(&mut setup, (unit, kind), (side, flag), place, rules);
                parts.push(UnitService { flag: flag.clone(), ..UnitService::of(unit, side) });
            }
            let mut command = i32::from(setup.sides[side].command) + self.veteran_generals(&units[side]);
            let gloom = state.politics().map_or(0, |politics| politics.gloom(meeting.army(side), &self.settings));
            if rules.settings.activation == Activation::Wings {
                command -= i32::from(gloom);
            } else {
                dishearten(&mut setup.units[first..], gloom.into());
            }
            setup.sides[side].command = command.clamp(-2, 2) as i8;
        }
        let commander = |side: SideId| {
            let usual = if side == ATTACKER { Commander::Attack } else { Commander::Defend };
            let of_realm = || self.commanders.get(&units[side].first()?.nation).filter(|_| state.map().is_some());
            let appointed = self.commanders.get(meeting.army(side)).or_else(of_realm);
            appointed.copied().or(terms(side).and_then(|terms| terms.commander)).unwrap_or(usual)
        };
        let commanders = PerSide::from_fn(commander);
        meeting.parts = parts;
        if errors.is_empty() { Ok((setup, commanders)) } else { Err(errors) }
    }
}

fn unknown_type(unit: &RosterUnit, meeting: &Meeting, rules: &Ruleset) -> CampaignFault {
    let kind = &unit.kind;
    let near = suggestion(&unit.kind, rules.troops.names());
    let fix = "Add it to a Troops sheet, here or in that field, or choose another.";
    let why = format!("\"{kind}\" is not a troop type at {}. {fix}{near}", meeting.name);
    CampaignFault::new(CampaignSubject::UnitType(unit.number), why)
}

/// Makes so many units raw for this battle: the last of the trained, and then of the elite.
fn dishearten(units: &mut [UnitSetup], count: usize) {
    let is_open_to_it = |unit: &&mut UnitSetup| unit.kind != "general" && unit.condition.quality != Quality::Raw;
    let mut troops: Vec<_> = units.iter_mut().rev().filter(is_open_to_it).collect();
    troops.cold_sort_by_key(|unit| unit.condition.quality);
    troops.into_iter().take(count).for_each(|unit| unit.condition.quality = Quality::Raw);
}

fn enlist(
    setup: &mut Setup,
    (unit, kind): (&RosterUnit, TypeId),
    (side, flag): (SideId, &str),
    place: UnitPlace,
    rules: &Ruleset,
) {
    if flag != setup.sides[side].name && setup.allies.iter().all(|ally| ally.name != flag) {
        setup.allies.push(Ally { name: flag.to_owned(), colour: None, side });
    }
    setup.units.push(UnitSetup {
        name: Some(unit.name.clone()),
        listed: u16::try_from(setup.units.len()).ok(),
        condition: Condition { quality: unit.quality, health: health_under(unit, kind, rules), ..Condition::default() },
        ..UnitSetup::new(side, flag, &rules.troops[kind].name, place)
    });
}

/// The unit's strength in these rules' points. Damage from another system's battle carries over as a share.
pub fn health_under(unit: &RosterUnit, kind: TypeId, rules: &Ruleset) -> Option<Health> {
    let combat = rules.settings.combat;
    let health = unit.health.filter(|_| rules.takes_damage(kind))?;
    // A strength that was typed for a Civil War battle may be far more than any unit's hits.
    if unit
        .measure
        .map_or(combat != Combat::Viktory || health.full <= TroopType::MOST_HITS, |measure| measure == combat)
    {
        return Some(health);
    }
    let usual = rules.full_health(kind, unit.quality);
    let [left, full, whole] = [health.left.total(), health.full.max(1), usual.full].map(u32::from);
    let left = ((left * whole + full / 2) / full).clamp(1, whole.max(1)) as u16;
    Some(Health { left: usual.left.scaled_to(left), ..usual }).filter(|health| *health != usual)
}

/// An army keeps the edge that the field gives its name. Otherwise the defender takes that of the field's first side.
fn edges(field: &CampaignField, meeting: &Meeting, units: &PerSide<Vec<&RosterUnit>>) -> PerSide<Edge> {
    let own = |side: SideId| {
        let names = [meeting.army(side)].into_iter().chain(units[side].first().map(|unit| &*unit.nation));
        names
            .into_iter()
            .find_map(|name| field.edges.iter().find(|(nation, _)| name_key(nation) == name_key(name)))
            .map(|(_, edge)| *edge)
    };
    let defender = own(DEFENDER).or(own(ATTACKER).map(Edge::opposite)).unwrap_or(field.first_edge);
    PerSide::from_fn(|side| if side == DEFENDER { defender } else { defender.opposite() })
}
