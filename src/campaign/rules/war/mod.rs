//! Campaigns that make their own battles, and end: a war of [`politics`], or one on a [`map`].
//!
//! The player may change a war's score, owners and positions between runs, so whether it is over is worked out from
//! those, and never stored.

pub mod map;
pub mod politics;

use super::setup::CampaignSetup;
use super::state::CampaignState;
use crate::words::worded;
use map::MapWar;
use politics::Politics;

worded! {
    #[derive(Default)]
    pub enum WarKind {
        #[default]
        Fixtures = "fixtures" | "list" | "none" | "no",
        Politics = "politics" | "political" | "tokens",
        Map = "map" | "provinces",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum War {
    Politics(Politics),
    Map(MapWar),
}

/// How a war has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WarResult {
    /// A side or a realm. `None` for a stalemate.
    pub winner: Option<String>,
    pub ending: WarEnding,
    /// Who won and why, as a sentence.
    pub sentence: String,
}

worded! {
    pub enum WarEnding {
        NoTokens = "no tokens left",
        Proclamation = "proclamation",
        BattleLimit = "battle limit",
        Centres = "enough centres",
        NoEnemy = "no enemy left",
        SeasonLimit = "season limit",
    }
}

impl WarResult {
    /// How it went for one side.
    pub fn word_for(&self, side: &str) -> &'static str {
        match &self.winner {
            None => "stalemate",
            Some(winner) if winner == side => "won",
            Some(_) => "lost",
        }
    }
}

/// A name as it stands within a sentence: `the 2nd Army`, but `Grayrock`.
pub fn with_article(name: &str) -> String {
    let is_numbered = name.starts_with(|c: char| c.is_ascii_digit());
    if is_numbered || name.starts_with("Army of ") { format!("the {name}") } else { name.to_owned() }
}

impl CampaignState {
    pub fn war_kind(&self) -> WarKind {
        match self.war {
            None => WarKind::Fixtures,
            Some(War::Politics(_)) => WarKind::Politics,
            Some(War::Map(_)) => WarKind::Map,
        }
    }

    pub fn politics(&self) -> Option<&Politics> {
        if let Some(War::Politics(politics)) = &self.war { Some(politics) } else { None }
    }

    pub fn politics_mut(&mut self) -> Option<&mut Politics> {
        if let Some(War::Politics(politics)) = &mut self.war { Some(politics) } else { None }
    }

    pub fn map(&self) -> Option<&MapWar> {
        if let Some(War::Map(map)) = &self.war { Some(map) } else { None }
    }

    pub fn map_mut(&mut self) -> Option<&mut MapWar> {
        if let Some(War::Map(map)) = &mut self.war { Some(map) } else { None }
    }
}

impl CampaignSetup {
    /// `None` while the war goes on, and for a list of fixtures.
    pub fn result(&self, state: &CampaignState) -> Option<WarResult> {
        if state.waiting.is_some() {
            return None;
        }
        match state.war.as_ref()? {
            War::Politics(politics) => politics.result(&self.settings),
            War::Map(_) => self.theatre.as_ref()?.result(state, &self.settings),
        }
    }
}
