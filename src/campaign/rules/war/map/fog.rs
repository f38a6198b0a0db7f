//! What one realm may know of a war. Who owns each province is known to all, with fog or without.

use super::{MapArmy, MapOrder, MapWar, March, Season, Theatre};
use crate::campaign::rules::settings::CampaignSettings;
use crate::campaign::rules::state::{CampaignState, Meeting};
use crate::campaign::rules::war::War;

/// A rough size is a multiple of half an army, and of no fewer units than this.
const LEAST_STEP: u32 = 3;

pub struct RealmSight<'t> {
    theatre: &'t Theatre,
    pub realm: usize,
    pub is_foggy: bool,
    /// For each province, whether an army there is seen.
    pub seen: Vec<bool>,
    /// Those that are seen, in the order of their names. In fog another realm's has only its rough size.
    pub armies: Vec<MapArmy>,
}

impl Theatre {
    pub fn sight(&self, realm: usize, state: &CampaignState, settings: &CampaignSettings) -> RealmSight<'_> {
        let mut armies = self.armies(state);
        let mut seen = vec![!settings.fog; self.land.provinces.len()];
        let is_friend = |other: usize| self.realms.are_friends(realm, other);
        let owners = state.map().map(|map| self.owners(&map.owners)).unwrap_or_default();
        let owned = (0..owners.len()).filter(|province| owners[*province].is_some_and(is_friend));
        let stood_in = armies.iter().filter(|army| is_friend(army.realm)).map(|army| army.at);
        for province in owned.chain(stood_in) {
            for place in self.land.neighbours(province).chain([province]) {
                seen[place] = true;
            }
        }

        let step = (u32::from(settings.army_size.unwrap_or_default()) / 2).max(LEAST_STEP);
        armies.retain(|army| seen[army.at]);
        for army in armies.iter_mut().filter(|army| army.realm != realm) {
            army.might = 0;
            if settings.fog {
                army.units = ((army.units + step / 2) / step).max(1) * step;
            }
        }
        RealmSight { theatre: self, realm, is_foggy: settings.fog, seen, armies }
    }
}

impl RealmSight<'_> {
    pub fn own_armies(&self) -> impl Iterator<Item = &MapArmy> {
        self.armies.iter().filter(|army| army.realm == self.realm)
    }

    pub fn is_own(&self, realm: &str) -> bool {
        self.theatre.realms.find(realm) == Some(self.realm)
    }

    pub fn sees(&self, province: &str) -> bool {
        !self.is_foggy || self.theatre.land.find(province).is_some_and(|place| self.seen[place])
    }

    /// Whether any army of the realm's was in the battle.
    pub fn took_part_in(&self, meeting: &Meeting, state: &CampaignState) -> bool {
        let marches = state.map().into_iter().flat_map(|map| &map.seasons).flat_map(|season| &season.marches);
        let marched = marches.map(|march| (&march.army, &march.realm));
        let enrolled = state.units.iter().map(|unit| (&unit.army, &unit.nation));
        marched.chain(enrolled).any(|(army, realm)| meeting.has_army(army) && self.is_own(realm))
    }

    /// The books as the realm would keep them. They have no seed. In fog they have only its own units, and of the
    /// other realms' doings only what it could see of the last season.
    pub fn known_state(&self, state: &CampaignState) -> CampaignState {
        let mut known = CampaignState { seed: 0, ..state.clone() };
        let Some(map) = state.map().filter(|_| self.is_foggy) else { return known };
        known.units.retain(|unit| self.is_own(&unit.nation));
        known.departures.clear();

        let is_known = |meeting: &Meeting| {
            let site = meeting.site.as_ref().filter(|site| usize::from(site.season) == map.seasons.len());
            site.is_some_and(|site| self.sees(&site.province)) || self.took_part_in(meeting, state)
        };
        known.battles.retain(|battle| is_known(&battle.meeting));
        known.waiting.take_if(|meeting| !is_known(meeting));

        let mut seasons = Vec::new();
        for (number, season) in (1..).zip(&map.seasons) {
            seasons.push(self.known_season(season, number == map.seasons.len()));
        }
        let mut stations = map.stations.clone();
        stations.retain(|_, province| self.sees(province));
        known.war = Some(War::Map(MapWar { owners: map.owners.clone(), stations, seasons }));
        known
    }

    fn known_season(&self, season: &Season, is_last: bool) -> Season {
        let is_in_sight = |march: &March| {
            let goal = (march.order == MapOrder::Move).then_some(&march.to);
            [Some(&march.from), goal, march.end.as_ref()].into_iter().flatten().all(|province| self.sees(province))
        };
        let is_known = |march: &March| self.is_own(&march.realm) || (is_last && is_in_sight(march));
        let supports_the_unseen = |march: &March| {
            let is_supported = |other: &March| other.army == march.to && is_known(other);
            march.order == MapOrder::Support && !self.is_own(&march.realm) && !season.marches.iter().any(is_supported)
        };

        let mut known = season.clone();
        known.marches.retain(|march| is_known(march) && !supports_the_unseen(march));
        known.contests.retain(|contest| self.sees(&contest.province));
        known.sieges.retain(|siege| self.sees(&siege.province) || self.is_own(&siege.realm));
        known.levies.retain(|levy| self.is_own(&levy.realm));
        known
    }
}
