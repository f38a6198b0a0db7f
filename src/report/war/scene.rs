//! What one picture of the map shows.

use crate::campaign::war::map::{MapArmy, MapOrder, MapWar, March, MarchOutcome, Season, Theatre, ValidOrder};
use crate::campaign::{Campaign, CampaignState};
use crate::sorting::ColdSort;
use crate::words::counted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarchStroke {
    Move,
    /// A move that did not happen.
    Halted,
    Support,
}

pub struct MarchArrow {
    pub stroke: MarchStroke,
    pub realm: usize,
    pub from: usize,
    pub to: usize,
}

/// Provinces and realms are places in the theatre's lists.
pub struct Scene {
    pub title: String,
    pub owners: Vec<Option<usize>>,
    pub armies: Vec<MapArmy>,
    pub arrows: Vec<MarchArrow>,
    /// The provinces that are fought over.
    pub battles: Vec<usize>,
    /// For each province, the realm whose capital it is.
    pub capitals: Vec<Option<usize>>,
    /// The fortresses that are besieged.
    pub sieges: Vec<usize>,
    /// In fog, the realm whose view it is. The sizes of all others' armies are rough.
    pub rough_but_for: Option<usize>,
    /// The provinces that the fog covers.
    pub unseen: Vec<usize>,
}

impl Scene {
    /// The armies where they stand, with the moves of a season that is under way or else the orders for the next.
    pub fn now(campaign: &Campaign, theatre: &Theatre, map: &MapWar) -> Self {
        let state = &campaign.state;
        let next = map.finished() + 1;
        let owners = theatre.owners(&map.owners);
        let armies = theatre.armies(state);
        if map.under_way().is_some() {
            return Self { owners, armies, ..Self::of_season(campaign, theatre, map, next) };
        }

        let (title, arrows) = if campaign.is_over() {
            ("The end of the war".to_owned(), Vec::new())
        } else {
            let (orders, _) = theatre.typed_orders(next, &campaign.setup.settings, &armies);
            (campaign.setup.settings.season_name(next), arrows_of_orders(&orders, &armies))
        };
        Self {
            title,
            owners,
            armies,
            arrows,
            battles: Vec::new(),
            capitals: theatre.capitals(map),
            sieges: besieged(theatre, map, next),
            rough_but_for: None,
            unseen: Vec::new(),
        }
    }

    /// As a season began, with its moves and its battles. It is counted from 1. Whatever the player has since taken
    /// off the sheets is left out.
    pub fn of_season(campaign: &Campaign, theatre: &Theatre, map: &MapWar, number: usize) -> Self {
        let season = map.seasons.get(number.wrapping_sub(1));
        let mut owners = map.owners_after(number.saturating_sub(1));
        let mut armies = Vec::new();
        let mut arrows = Vec::new();
        if let Some(season) = season {
            season.cede(&mut owners);
            armies = season.marches.iter().filter_map(|march| army_before(theatre, march)).collect();
            arrows = season.marches.iter().filter_map(|march| arrow_of_march(theatre, season, march)).collect();
        }

        Self {
            title: campaign.setup.settings.season_name(number),
            owners: theatre.owners(&owners),
            armies,
            arrows,
            battles: fought_over(&campaign.state, theatre, number, season),
            capitals: theatre.capitals(map),
            sieges: besieged(theatre, map, number),
            rough_but_for: None,
            unseen: Vec::new(),
        }
    }

    pub(super) fn is_rough(&self, army: &MapArmy) -> bool {
        self.rough_but_for.is_some_and(|realm| realm != army.realm)
    }

    /// `6 units`, or `about 6 units`.
    pub fn size_told(&self, army: &MapArmy) -> String {
        format!("{}{}", if self.is_rough(army) { "about " } else { "" }, counted(army.units, "unit"))
    }

    pub(super) fn has_army_in(&self, province: usize) -> bool {
        self.armies.iter().any(|map_army| map_army.at == province)
    }
}

/// The fortresses that are under siege as this season begins.
fn besieged(theatre: &Theatre, map: &MapWar, number: usize) -> Vec<usize> {
    let Some(last) = map.seasons.get(number.wrapping_sub(2)) else { return Vec::new() };
    let sieges = last.sieges.iter().filter(|siege| !siege.has_fallen());
    sieges.filter_map(|siege| theatre.land.find(&siege.province)).collect()
}

/// Each order comes with its army's place in `armies`.
fn arrows_of_orders(orders: &[(usize, ValidOrder)], armies: &[MapArmy]) -> Vec<MarchArrow> {
    let goal = |army: usize| match orders.iter().find(|(own, _)| *own == army) {
        Some((_, ValidOrder::Move(to))) => *to,
        _ => armies[army].at,
    };
    let mut arrows = Vec::new();
    for &(own, order) in orders {
        let (stroke, to) = match order {
            ValidOrder::Hold => continue,
            ValidOrder::Move(to) => (MarchStroke::Move, to),
            ValidOrder::Support(other) => (MarchStroke::Support, goal(other)),
        };
        arrows.push(MarchArrow { stroke, realm: armies[own].realm, from: armies[own].at, to });
    }
    arrows
}

/// The army as it stood before it marched.
fn army_before(theatre: &Theatre, march: &March) -> Option<MapArmy> {
    let realm = theatre.realms.find(&march.realm)?;
    let at = theatre.land.find(&march.from)?;
    Some(MapArmy { might: 0, army: march.army.clone(), realm, at, units: march.units[0] })
}

fn arrow_of_march(theatre: &Theatre, season: &Season, march: &March) -> Option<MarchArrow> {
    // Support that had no battle to go to would only clutter the map.
    let may_yet_be_lent = march.outcome.is_none() && !season.is_over;
    let is_support_shown = march.outcome == Some(MarchOutcome::Lent) || may_yet_be_lent;
    let (stroke, goal) = match march.order {
        MapOrder::Move if march.outcome.is_none() => (MarchStroke::Move, &*march.to),
        MapOrder::Move => (MarchStroke::Halted, &*march.to),
        MapOrder::Support if is_support_shown => {
            let supported = season.marches.iter().find(|other| other.army == march.to)?;
            (MarchStroke::Support, supported.goal())
        }
        _ => return None,
    };

    let MapArmy { realm, at: from, .. } = army_before(theatre, march)?;
    let to = theatre.land.find(goal)?;
    theatre.land.are_neighbours(from, to).then_some(MarchArrow { stroke, realm, from, to })
}

/// The provinces where the season's battles have been fought or are still to be, each once.
fn fought_over(state: &CampaignState, theatre: &Theatre, number: usize, season: Option<&Season>) -> Vec<usize> {
    let sites = state.meetings().filter_map(|meeting| meeting.site.as_ref());
    let mut names: Vec<&str> =
        sites.filter(|site| usize::from(site.season) == number).map(|site| &*site.province).collect();
    if let Some(season) = season {
        names.extend(season.contests.iter().map(|contest| &*contest.province));
    }

    let mut provinces: Vec<usize> = names.into_iter().filter_map(|name| theatre.land.find(name)).collect();
    provinces.cold_sort();
    provinces.dedup();
    provinces
}
