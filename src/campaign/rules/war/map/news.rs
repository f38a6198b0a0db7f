//! A season in words, for the front ends and the chronicle.

use super::orders::MapOrder;
use super::{LevyKind, March, MarchOutcome, Season, Setback, Theatre};
use crate::campaign::rules::settings::CampaignSettings;
use crate::campaign::rules::war::with_article;
use crate::words::{capitalised, counted, listed, possessive};

impl CampaignSettings {
    /// `Season 3: spring of year 2`.
    pub fn season_name(&self, number: usize) -> String {
        let per_year = usize::from(self.seasons_per_year);
        let year = number.saturating_sub(1) / per_year + 1;
        let nth = number.saturating_sub(1) % per_year;
        let names: &[&str] = match per_year {
            2 => &["spring", "autumn"],
            3 | 4 => &["spring", "summer", "autumn", "winter"],
            _ => &[],
        };
        match names.get(nth) {
            Some(name) => format!("Season {number}: {name} of year {year}"),
            None => format!("Season {number}: year {year}"),
        }
    }
}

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
    /// A sentence for each realm that gave any order but to hold.
    pub fn orders_told(&self) -> Vec<String> {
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
        let told: Vec<_> = realms.into_iter().map(|(realm, deeds)| format!("{realm}: {}.", deeds.join("; "))).collect();
        if told.is_empty() { vec!["Every army held its ground.".to_owned()] } else { told }
    }

    /// Sentences for its retreats, conquests and levies.
    pub fn ending_told(&self, theatre: &Theatre) -> Vec<String> {
        let mut told = Vec::new();
        if self.is_over {
            told.extend(self.marches.iter().filter_map(March::setback_told));
        }
        let realms = theatre.realms.as_listed();
        for &realm in &realms {
            self.tell_conquests(&theatre.realms[realm].name, theatre, &mut told);
        }
        for &realm in &realms {
            self.tell_levies(&theatre.realms[realm].name, &mut told);
        }
        told
    }

    fn tell_conquests(&self, realm: &str, theatre: &Theatre, told: &mut Vec<String>) {
        let mut taken = Vec::new();
        let mut centres = Vec::new();
        for (province, _) in self.taken.iter().filter(|(_, owner)| owner == realm) {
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
