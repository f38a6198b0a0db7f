//! A season in words, for the front ends.

use super::orders::MapOrder;
use super::{LevyKind, MapWar, March, MarchOutcome, Season, Setback, Siege, Theatre};
use crate::campaign::rules::settings::CampaignSettings;
use crate::campaign::rules::state::CampaignState;
use crate::campaign::rules::war::with_article;
use crate::words::{capitalised, counted, listed, possessive};

impl March {
    /// Its setback as a sentence, unless that was the player's doing.
    fn setback_told(&self) -> Option<String> {
        let setback = self.setback?;
        let army = capitalised(&with_article(&self.army));
        let goal = self.goal();
        let end = self.end.as_deref().unwrap_or_default();
        Some(match setback {
            Setback::Destroyed => format!("{army} was no more."),
            Setback::Surrendered => format!("{army} had no way out of {goal}, and surrendered."),
            Setback::Recalled => return None,
            _ if end == self.from => format!("{army} went back to {end}."),
            _ => format!("{army} retreated to {end}."),
        })
    }
}

impl Season {
    /// As [`Season::marches_told`], and never empty.
    pub fn orders_told(&self) -> Vec<String> {
        let told = self.marches_told();
        if told.is_empty() { vec!["Every army held its ground.".to_owned()] } else { told }
    }

    /// A sentence for each realm that gave any order but to hold.
    pub fn marches_told(&self) -> Vec<String> {
        let mut realms: Vec<(&str, Vec<String>)> = Vec::new();
        for march in &self.marches {
            let army = with_article(&march.army);
            let from = &march.from;
            let to = &march.to;
            let deed = match (march.order, march.outcome) {
                (MapOrder::Hold, _) => continue,
                // One that was never called on is no news.
                (MapOrder::Support, outcome) if self.is_over && outcome != Some(MarchOutcome::Lent) => continue,
                (MapOrder::Support, _) => format!("{army} supported {}", with_article(to)),
                (MapOrder::Move, Some(MarchOutcome::Forestalled | MarchOutcome::Blocked)) => {
                    format!("{army} found a friend in its way to {to}")
                }
                (MapOrder::Move, Some(MarchOutcome::Met)) => format!("{army} was met in {from} as it set out for {to}"),
                (MapOrder::Move, _) => format!("{army} marched from {from} to {to}"),
            };
            match realms.iter_mut().find(|(realm, _)| *realm == march.realm) {
                Some((_, deeds)) => deeds.push(deed),
                None => realms.push((&march.realm, vec![deed])),
            }
        }
        realms.into_iter().map(|(realm, deeds)| format!("{realm}: {}.", deeds.join("; "))).collect()
    }

    fn tell_sieges(&self, last: Option<&Season>, told: &mut Vec<String>) {
        for siege in &self.sieges {
            let Siege { province, realm, roll, .. } = siege;
            let has_begun = last.is_some_and(|last| last.siege_of(province).is_some_and(|it| it.realm == *realm));
            match roll {
                Some(_) if siege.has_fallen() => told.push(format!("The fortress of {province} fell to {realm}.")),
                None if !has_begun => told.push(format!("{realm} laid siege to {province}.")),
                _ => told.push(format!("{province} held out against {realm}.")),
            }
        }
        for Siege { province, .. } in last.iter().flat_map(|last| &last.sieges).filter(|it| !it.has_fallen()) {
            if self.is_over && self.sieges.iter().all(|siege| siege.province != *province) {
                told.push(format!("The siege of {province} was raised."));
            }
        }
    }

    fn tell_conquests(&self, realm: &str, theatre: &Theatre, told: &mut Vec<String>) {
        let mut taken = Vec::new();
        let mut centres = Vec::new();
        for (province, _) in self.taken.iter().filter(|(_, owner)| owner == realm) {
            if self.sieges.iter().any(|siege| siege.province == *province) {
                continue;
            }
            if theatre.land.find(province).is_some_and(|place| theatre.land[place].is_centre) {
                centres.push(province);
            } else {
                taken.push(province.clone());
            }
        }
        if !centres.is_empty() {
            let noun = if centres.len() > 1 { "centres" } else { "centre" };
            taken.push(format!("the {noun} of {}", listed(&centres, "and")));
        }
        if !taken.is_empty() {
            told.push(format!("{realm} took {}.", listed(taken, "and")));
        }
    }

    fn tell_levies(&self, realm: &str, told: &mut Vec<String>) {
        let mut disbanded = Vec::new();
        let mut raised = Vec::new();
        let mut recruits: u32 = 0;
        for levy in self.levies.iter().filter(|levy| levy.realm == realm) {
            match levy.kind {
                LevyKind::Disbanded => disbanded.push(with_article(&levy.army)),
                LevyKind::Raised => raised.push(format!("{} in {}", with_article(&levy.army), levy.province)),
                LevyKind::MadeUp => recruits += levy.units,
                LevyKind::Withheld => told.push(format!("Without its capital, {realm} could raise nothing.")),
            }
        }

        let disbanded = listed(disbanded, "and");
        if !disbanded.is_empty() {
            told.push(format!("For want of centres, {realm} disbanded {disbanded}."));
        }
        let raised = listed(raised, "and");
        if !raised.is_empty() {
            told.push(format!("{realm} raised {raised}."));
        }
        if recruits > 0 {
            let joined = format!("{} armies were made up with {}.", possessive(realm), counted(recruits, "new unit"));
            told.push(capitalised(&joined));
        }
    }
}

impl Theatre {
    /// Sentences for the retreats, sieges, conquests and levies of a season, which is counted from 1.
    pub fn ending_told(&self, state: &CampaignState, settings: &CampaignSettings, number: usize) -> Vec<String> {
        let mut told = Vec::new();
        let Some(map) = state.map() else { return told };
        let Some((season, earlier)) = map.seasons.get(..number).and_then(<[Season]>::split_last) else { return told };
        if season.is_over {
            told.extend(season.marches.iter().filter_map(March::setback_told));
        }
        season.tell_sieges(earlier.last(), &mut told);
        let realms = self.realms.as_listed();
        for &realm in &realms {
            season.tell_conquests(&self.realms[realm].name, self, &mut told);
        }
        told.extend(self.capitals_told(map, number));
        for &realm in &realms {
            season.tell_levies(&self.realms[realm].name, &mut told);
        }
        told.extend(state.revivals_told(number));
        if season.is_over {
            told.extend(self.lead_told(state, settings, number));
        }
        told
    }

    /// The capitals that fell in a season, or were won back.
    fn capitals_told(&self, map: &MapWar, number: usize) -> Vec<String> {
        let capitals = self.capitals(map);
        let season = &map.seasons[number - 1];
        let mut before = map.owners_after(number - 1);
        season.cede(&mut before);
        let mut told = Vec::new();
        for (province, taker) in &season.taken {
            let Some(realm) = self.land.find(province).and_then(|place| capitals[place]) else { continue };
            let is_friend =
                |other: &String| self.realms.find(other).is_some_and(|it| self.realms.are_friends(it, realm));
            let realm = &self.realms[realm].name;
            if is_friend(taker) {
                told.push(format!("{realm} had its capital again."));
            } else if before.get(province).is_some_and(is_friend) {
                told.push(format!("With {province}, {realm} had lost its capital."));
            }
        }
        told
    }

    /// Any realm that ended a season with the centres that win, and had yet to hold them for long enough.
    fn lead_told(&self, state: &CampaignState, settings: &CampaignSettings, number: usize) -> Option<String> {
        let aim = self.aim(state, settings);
        let map = state.map().filter(|_| aim.seasons > 1)?;
        let then =
            MapWar { owners: map.owners_after(number), seasons: map.seasons[..number].to_vec(), ..MapWar::default() };
        let leader = self.near_to_winning(&self.holdings_of(&self.owners(&then.owners), &[]), aim)?;
        let held = self.seasons_held(&then, leader, aim);
        if held == 0 || held == aim.seasons || number >= settings.season_limit.into() {
            return None;
        }
        let more = counted((aim.seasons - held) as u64, "more season");
        Some(format!(
            "{} would win by keeping {} for {more}.",
            self.realms[leader].name,
            counted(aim.centres, "centre")
        ))
    }
}
