//! A season in words, for the log of moves, the front ends and the chronicle.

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
        format!("Season {number}: {}year {year}", names.get(nth).map(|name| format!("{name} of ")).unwrap_or_default())
    }
}

impl March {
    /// What has come of the order so far.
    pub fn status(&self, season: &Season) -> String {
        let from = &self.from;
        let to = &self.to;
        let done = match (self.order, self.outcome) {
            (_, Some(MarchOutcome::Forestalled)) => {
                Some(format!("cancelled: a friend higher on Moves was entering {to}"))
            }
            (_, Some(MarchOutcome::Blocked)) => Some(format!("cancelled: a friend stayed in {to}")),
            (_, Some(MarchOutcome::Met)) => Some(format!("met by the enemy in {from}")),
            (_, Some(MarchOutcome::Cut)) => Some("attacked, so lent no units".to_owned()),
            (_, Some(MarchOutcome::Lent)) => Some("lent its units".to_owned()),
            _ if !season.is_over => Some("under way".to_owned()),
            _ if self.setback.is_some() => None,
            (MapOrder::Hold, _) => Some(format!("held {from}")),
            (MapOrder::Move, _) => Some(format!("entered {to}")),
            (MapOrder::Support, _) => Some(format!("stood by: {to} fought no battle next to {from}")),
        };
        done.into_iter().chain(self.misfortune().filter(|_| season.is_over)).collect::<Vec<_>>().join("; ")
    }

    fn misfortune(&self) -> Option<String> {
        let goal = self.goal();
        let end = self.end.as_deref().unwrap_or_default();
        Some(match self.setback? {
            Setback::Destroyed => "left with no troops".to_owned(),
            Setback::Surrendered => format!("beaten in {goal}, and surrendered"),
            Setback::Recalled => format!("moved by hand to {end}"),
            _ if end == self.from => format!("beaten in {goal}, and went back to {end}"),
            _ => format!("beaten in {goal}, and retreated to {end}"),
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
        let beaten = self.marches.iter().filter(|_| self.is_over).filter_map(|march| {
            let army = capitalised(&with_article(&march.army));
            let goal = march.goal();
            let end = march.end.as_deref().unwrap_or_default();
            Some(match march.setback? {
                Setback::Destroyed => format!("{army} was no more."),
                Setback::Surrendered => format!("{army} had no way out of {goal}, and surrendered."),
                Setback::Recalled => return None,
                _ if end == march.from => format!("{army} went back to {end}."),
                _ => format!("{army} retreated to {end}."),
            })
        });
        let mut told: Vec<String> = beaten.collect();
        let realms = || theatre.realms.as_listed().into_iter().map(|realm| &theatre.realms[realm].name);
        for realm in realms() {
            let is_centre = |name: &str| theatre.land.find(name).is_some_and(|place| theatre.land[place].is_centre);
            let taken = self.taken.iter().filter(|(_, owner)| owner == realm).map(|(province, _)| province);
            let (centres, others): (Vec<_>, Vec<_>) = taken.partition(|it| is_centre(it));
            let centres = (!centres.is_empty()).then(|| {
                format!("the centre{} of {}", if centres.len() > 1 { "s" } else { "" }, listed(&centres, "and"))
            });
            let taken: Vec<String> = others.into_iter().cloned().chain(centres).collect();
            told.extend((!taken.is_empty()).then(|| format!("{realm} took {}.", listed(taken, "and"))));
        }
        for realm in realms() {
            let of = |kind| self.levies.iter().filter(move |levy| levy.realm == *realm && levy.kind == kind);
            let disbanded = listed(of(LevyKind::Disbanded).map(|it| with_article(&it.army)), "and");
            let raised =
                listed(of(LevyKind::Raised).map(|it| format!("{} in {}", with_article(&it.army), it.province)), "and");
            let recruits: u32 = of(LevyKind::MadeUp).map(|levy| levy.units).sum();
            told.extend(
                (!disbanded.is_empty()).then(|| format!("For want of centres, {realm} disbanded {disbanded}.")),
            );
            told.extend((!raised.is_empty()).then(|| format!("{realm} raised {raised}.")));
            let joined = format!("{} armies were made up with {}.", possessive(realm), counted(recruits, "new unit"));
            told.extend((recruits > 0).then(|| capitalised(&joined)));
        }
        told
    }
}
