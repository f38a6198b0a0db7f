//! A fact of a campaign's story, and ways to read who and what it names.

use super::super::reader::{figure, words};
use super::{PlayedInstalment, WarWitness};
use crate::campaign::{Campaign, CampaignState, FoughtBattle};
use crate::report::story::fact::{Fact, FactValue};

/// These name nobody and give no figure, or give only what another fact has already.
const NOTHING_TO_CHECK: &str = "heading_marches heading_peace heading_stakes heading_cost heading_standings \
    heading_to_come campaign_credit war_credit politics_aim token_at_stake caption_tokens realm_marched once_more";

#[derive(Clone, Copy)]
pub struct WarClaim<'c> {
    pub fact: &'c Fact,
    /// At its end.
    pub campaign: &'c Campaign<'c>,
    pub witness: &'c WarWitness,
    /// The places of the instalment and the battle that are being told.
    pub instalment: usize,
    pub battle: usize,
}

impl<'c> WarClaim<'c> {
    /// The whole chronicle moves on by its headings.
    pub fn follow_heading(&mut self) {
        match self.fact.topic {
            "heading_season" => self.instalment = self.count("number") - 1,
            "heading_battle" => {
                self.battle = self.count("number") - 1;
                if self.campaign.state.map().is_none() {
                    self.instalment = self.battle;
                }
            }
            _ => {}
        }
    }

    pub fn check(&self) {
        let is_checked = NOTHING_TO_CHECK.split_whitespace().any(|topic| topic == self.fact.topic)
            || self.check_battle()
            || self.check_aftermath()
            || self.check_marches()
            || self.check_season_end()
            || self.check_balance()
            || self.check_politics()
            || self.check_fixtures();
        assert!(is_checked, "nothing holds this topic against what happened");
    }

    pub fn played(&self) -> &'c PlayedInstalment {
        &self.witness.instalments[self.instalment]
    }

    pub fn fought(&self) -> &'c FoughtBattle {
        &self.campaign.state.battles[self.battle]
    }

    pub fn has(&self, tag: &str) -> bool {
        self.fact.tags.contains(&tag) || self.fact.get(tag).is_some()
    }

    pub fn maybe_count(&self, slot: &str) -> Option<usize> {
        if let FactValue::Count(count) = self.fact.get(slot)? { Some(*count) } else { None }
    }

    pub fn count(&self, slot: &str) -> usize {
        self.maybe_count(slot).unwrap()
    }

    /// Empty if it is not given.
    pub fn text(&self, slot: &str) -> &'c str {
        if let Some(FactValue::Words(noun)) = self.fact.get(slot) { &noun.subject } else { "" }
    }

    /// Asserts that the slot has all these names and no others, or else their count.
    pub fn assert_names<N: AsRef<str>>(&self, slot: &str, names: impl IntoIterator<Item = N>) {
        let names: Vec<String> = names.into_iter().map(|name| name.as_ref().to_owned()).collect();
        let text = self.text(slot).replace("its own capital", self.text("realm"));
        if names.len() > 6 || text.ends_with(" armies") {
            assert_eq!(figure(&words(&text)[0]), Some(names.len()), "{names:?}");
            return;
        }
        let items = text.replace(" and ", ", ").split(", ").filter(|item| !item.is_empty()).count();
        assert!(items == names.len() && names.iter().all(|name| text.contains(name)), "{slot} is not {names:?}");
    }

    /// The army that the slot names.
    pub fn army(&self, slot: &str) -> &'c str {
        let armies = self.campaign.state.armies().into_iter();
        armies.filter(|army| self.text(slot).contains(army)).max_by_key(|army| army.len()).unwrap()
    }

    /// The names of the units of which something is true.
    pub fn units_where(&self, is_so: impl Fn(u32) -> bool) -> Vec<&'c str> {
        self.campaign.state.units.iter().filter(|unit| is_so(unit.number)).map(|unit| &*unit.name).collect()
    }

    /// Asserts that the slot has the date of this season.
    pub fn assert_date(&self, season: usize) {
        assert_eq!(self.text("date"), self.campaign.setup.settings.date(season));
    }

    /// Asserts that the slot names this battle: by its place, and by how many had been fought there.
    pub fn assert_battle(&self, index: usize) {
        let battles = &self.campaign.state.battles;
        let said = self.text("battle");
        let Some(site) = &battles[index].meeting.site else {
            assert_eq!(said, battles[index].meeting.name);
            return;
        };
        let is_there = |it: &&FoughtBattle| it.meeting.site.as_ref().is_some_and(|it| it.province == site.province);
        let nth = words(said).iter().find_map(|word| figure(word)).unwrap_or(1);
        assert!(said.ends_with(&site.province) && nth == battles[..=index].iter().filter(is_there).count());
    }
}

/// The troops of an army that can take the field.
pub fn troops_in(state: &CampaignState, army: &str) -> usize {
    state.ready(army).filter(|unit| !unit.is_general()).count()
}
