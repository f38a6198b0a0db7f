//! All that the player lays down for a campaign, apart from how its units and its war now stand.

use std::collections::{HashMap, HashSet};

use super::fixture::{Fixture, NamedField};
use super::recruits::Recruits;
use super::settings::CampaignSettings;
use super::state::CampaignState;
use super::war::map::Theatre;
use crate::engine::battle::NationColour;
use crate::engine::commander::Commander;
use crate::words::name_key;

#[derive(Clone)]
pub struct CampaignSetup {
    pub settings: CampaignSettings,
    /// In the order in which they are to be fought.
    pub fixtures: Vec<Fixture>,
    pub sides: Vec<SideTerms>,
    /// For this run's battles, by the name of an army or a realm.
    pub commanders: HashMap<String, Commander>,
    pub recruits: Recruits,
    /// The provinces, realms and orders that a war on a map is played with.
    pub theatre: Option<Theatre>,
}

/// How an army or a nation fights its battles.
#[derive(Clone)]
pub struct SideTerms {
    pub name: String,
    pub colour: Option<NationColour>,
    pub command: i8,
    pub reserves: u16,
    pub commander: Option<Commander>,
}

impl CampaignSetup {
    /// The fixture of a battle, if the player's list has it.
    pub fn fixture(&self, name: &str) -> Option<&Fixture> {
        self.fixtures.iter().find(|fixture| fixture.name == name)
    }

    /// The fixtures that have been neither fought nor set up, in order.
    pub fn to_come<'c>(&'c self, state: &'c CampaignState) -> impl Iterator<Item = &'c Fixture> {
        let done: HashSet<&str> = state.meetings().map(|it| it.name.as_str()).collect();
        self.fixtures.iter().filter(move |fixture| !done.contains(fixture.name.as_str()))
    }

    /// The fields of the battles that the war may bring about.
    pub fn fields_of_war(&self, state: &CampaignState) -> Vec<NamedField> {
        let provinces = self.theatre.iter().flat_map(|theatre| &theatre.land.provinces);
        let mut fields: Vec<_> = provinces.filter_map(|province| province.field.clone()).collect();
        if state.war.is_some() {
            fields.push(NamedField::usual(&self.settings));
        }
        fields
    }

    /// Those of an army or a nation, if it has any.
    pub fn terms_of(&self, name: &str) -> Option<&SideTerms> {
        let key = name_key(name);
        self.sides.iter().find(|side| name_key(&side.name) == key)
    }

    /// That of an army or a nation, if its terms or its realm give one.
    pub fn colour(&self, name: &str) -> Option<NationColour> {
        if let Some(colour) = self.terms_of(name).and_then(|terms| terms.colour) {
            return Some(colour);
        }
        let realms = &self.theatre.as_ref()?.realms;
        Some(realms[realms.find(name)?].colour)
    }
}
