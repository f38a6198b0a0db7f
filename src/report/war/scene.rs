//! What one picture of the map shows.

use crate::campaign::war::map::{MapArmy, MapOrder, MapWar, March, MarchOutcome, Theatre, ValidMove};
use crate::campaign::{Campaign, CampaignState};
use crate::sorting::ColdSort;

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
    pub forces: Vec<MapArmy>,
    pub arrows: Vec<MarchArrow>,
    /// The provinces that are fought over.
    pub battles: Vec<usize>,
}

impl Scene {
    /// The armies where they stand, with the moves of a season that is under way or else the orders for the next.
    pub fn now(campaign: &Campaign, theatre: &Theatre, map: &MapWar) -> Self {
        let state = &campaign.state;
        let next = map.finished() + 1;
        let owners = theatre.owners(&map.owners);
        let forces = theatre.forces(state);
        if map.under_way().is_some() {
            return Self { owners, forces, ..Self::of_season(campaign, theatre, map, next) };
        }
        let orders = if campaign.is_over() { Vec::new() } else { theatre.typed_orders(next, &forces).0 };
        let goal = |army: usize| match orders.iter().find(|(own, _)| *own == army) {
            Some((_, ValidMove::Move(to))) => *to,
            _ => forces[army].at,
        };
        let arrows = orders.iter().filter_map(|&(own, intent)| {
            let (stroke, to) = match intent {
                ValidMove::Hold => return None,
                ValidMove::Move(to) => (MarchStroke::Move, to),
                ValidMove::Support(other) => (MarchStroke::Support, goal(other)),
            };
            Some(MarchArrow { stroke, realm: forces[own].realm, from: forces[own].at, to })
        });
        let title = if campaign.is_over() {
            "The end of the war".to_owned()
        } else {
            campaign.setup.settings.season_name(next)
        };
        Self { title, arrows: arrows.collect(), owners, forces, battles: Vec::new() }
    }

    /// As a season began, with its moves and its battles. It is counted from 1. Whatever the player has since taken
    /// off the sheets is left out.
    pub fn of_season(campaign: &Campaign, theatre: &Theatre, map: &MapWar, number: usize) -> Self {
        let land = &theatre.land;
        let mut owners = map.owners_after(number.saturating_sub(1));
        let season = map.seasons.get(number.wrapping_sub(1));
        season.iter().for_each(|season| season.cede(&mut owners));
        let marches = season.map_or(&[][..], |season| &season.marches);
        let force = |it: &March| {
            Some(MapArmy {
                army: it.army.clone(),
                realm: theatre.realms.find(&it.realm)?,
                at: land.find(&it.from)?,
                units: it.units[0],
            })
        };
        let arrow = |it: &March| {
            let (stroke, to) = match (it.order, it.outcome) {
                (MapOrder::Move, None) => (MarchStroke::Move, &*it.to),
                (MapOrder::Move, Some(_)) => (MarchStroke::Halted, &*it.to),
                // One that had no battle to go to would only clutter the map.
                (MapOrder::Support, outcome)
                    if outcome == Some(MarchOutcome::Lent) || outcome.is_none() && !season?.is_over =>
                {
                    (MarchStroke::Support, marches.iter().find(|other| other.army == it.to)?.goal())
                }
                _ => return None,
            };
            let MapArmy { realm, at: from, .. } = force(it)?;
            let to = land.find(to)?;
            land.are_neighbours(from, to).then_some(MarchArrow { stroke, realm, from, to })
        };
        let to_come = season.iter().flat_map(|season| &season.clashes).map(|clash| &*clash.province);
        let mut battles: Vec<usize> =
            sites(&campaign.state, number).chain(to_come).filter_map(|it| land.find(it)).collect();
        battles.cold_sort();
        battles.dedup();
        Self {
            title: campaign.setup.settings.season_name(number),
            owners: theatre.owners(&owners),
            forces: marches.iter().filter_map(force).collect(),
            arrows: marches.iter().filter_map(arrow).collect(),
            battles,
        }
    }
}

fn sites(state: &CampaignState, season: usize) -> impl Iterator<Item = &str> {
    let all = state.meetings().filter_map(|meeting| meeting.site.as_ref());
    all.filter(move |site| usize::from(site.season) == season).map(|site| &*site.province)
}
