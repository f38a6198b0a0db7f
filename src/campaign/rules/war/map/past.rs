//! The map as it stood when any season began or ended. It is worked out from the books, so no later edit changes it.

use super::{LevyKind, MapArmy, MapWar, RealmHoldings, Season, Theatre, WarAim};
use crate::campaign::rules::state::CampaignState;

/// Provinces and realms are places in the theatre's lists. Whatever has since been taken off the sheets is left out.
pub struct MapPosition {
    pub owners: Vec<Option<usize>>,
    /// The books do not keep their might.
    pub armies: Vec<MapArmy>,
    pub holdings: Vec<RealmHoldings>,
    pub sieges: Vec<StandingSiege>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StandingSiege {
    pub province: usize,
    /// The besieger's.
    pub realm: usize,
}

impl Theatre {
    /// Seasons are counted from 1, and this one must have begun.
    pub fn before_season(&self, map: &MapWar, number: usize) -> MapPosition {
        let season = &map.seasons[number - 1];
        let mut owners = map.owners_after(number - 1);
        season.cede(&mut owners);
        let mut armies = Vec::new();
        for march in &season.marches {
            armies.extend(self.army_at(&march.army, &march.realm, &march.from, march.units[0]));
        }
        self.position(self.owners(&owners), armies, map.seasons[..number - 1].last())
    }

    /// After its levies too. The season must be over.
    pub fn after_season(&self, map: &MapWar, number: usize) -> MapPosition {
        let season = &map.seasons[number - 1];
        let mut armies = Vec::new();
        for march in &season.marches {
            let Some(end) = &march.end else { continue };
            armies.extend(self.army_at(&march.army, &march.realm, end, march.units[1]));
        }
        for levy in &season.levies {
            match levy.kind {
                LevyKind::Disbanded => armies.retain(|it| it.army != levy.army),
                LevyKind::Raised => armies.extend(self.army_at(&levy.army, &levy.realm, &levy.province, levy.units)),
                LevyKind::MadeUp => {
                    if let Some(army) = armies.iter_mut().find(|it| it.army == levy.army) {
                        army.units += levy.units;
                    }
                }
                LevyKind::Withheld => {}
            }
        }
        self.position(self.owners(&map.owners_after(number)), armies, Some(season))
    }

    /// With whatever the player has changed since the last season.
    pub fn position_now(&self, state: &CampaignState, map: &MapWar) -> MapPosition {
        self.position(self.owners(&map.owners), self.armies(state), map.seasons[..map.finished()].last())
    }

    /// How many seasons running, up to this one, the realm had ended with the centres that win.
    pub fn seasons_held_after(&self, map: &MapWar, number: usize, realm: usize, aim: WarAim) -> usize {
        let had_enough = |season: &usize| self.after_season(map, *season).holdings[realm].centres >= aim.centres;
        (1..=number).rev().take(aim.seasons).take_while(had_enough).count()
    }

    fn army_at(&self, army: &str, realm: &str, province: &str, units: u32) -> Option<MapArmy> {
        let realm = self.realms.find(realm)?;
        let at = self.land.find(province)?;
        Some(MapArmy { army: army.to_owned(), realm, at, units, might: 0 })
    }

    /// A siege that the `last` season left goes on only while its army is there, and the fortress is not a friend's.
    fn position(&self, owners: Vec<Option<usize>>, armies: Vec<MapArmy>, last: Option<&Season>) -> MapPosition {
        let mut sieges = Vec::new();
        for army in &armies {
            let is_foreign = owners[army.at].is_none_or(|owner| !self.realms.are_friends(owner, army.realm));
            let siege = last.and_then(|season| season.siege_of(&self.land[army.at].name));
            if is_foreign && siege.is_some_and(|siege| siege.realm == self.realms[army.realm].name) {
                sieges.push(StandingSiege { province: army.at, realm: army.realm });
            }
        }
        MapPosition { holdings: self.holdings_of(&owners, &armies), owners, armies, sieges }
    }
}
