//! The part of a campaign that one post tells.

use crate::campaign::{Campaign, CampaignState};
use crate::report::story::saga::Saga;
use crate::words::{capitalised, counted, fold, pick, same};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instalment {
    /// Counted from 1.
    Season(usize),
    /// By its place in the books.
    Battle(usize),
}

fn asks_for_last(text: &str) -> bool {
    same(text, "last") || same(text, "latest")
}

impl Instalment {
    /// Reads `3`, `Spring 1757` or `last`. The error says what would do.
    pub fn season(campaign: &Campaign, text: &str) -> Result<Self, String> {
        let Some(map) = campaign.state.map() else {
            return Err("Only a war on a map has seasons. Ask for one of its battles.".to_owned());
        };
        let settings = &campaign.setup.settings;
        let begun = map.seasons.len();
        let number = if asks_for_last(text) { Some(begun) } else { settings.season_called(text) };
        match number {
            _ if begun == 0 => Err("No season of this war has begun yet.".to_owned()),
            Some(number) if number <= begun => Ok(Self::Season(number)),
            _ => {
                let seasons = counted(begun as u64, "season");
                Err(format!("\"{text}\" is not a season that has begun. The war has had {seasons}. {}", give(begun)))
            }
        }
    }

    /// Reads `3` in the order fought, a battle's name, or `last`. The error says what would do.
    pub fn battle(campaign: &Campaign, text: &str) -> Result<Self, String> {
        let battles = &campaign.state.battles;
        let fought = battles.len();
        if fought == 0 {
            return Err("No battle of this campaign has been fought yet.".to_owned());
        }
        if let Ok(number @ 1..) = fold(text).trim_start_matches("battle").parse::<usize>()
            && number <= fought
        {
            return Ok(Self::Battle(number - 1));
        }
        let names = battles.iter().map(|battle| battle.meeting.name.as_str());
        match pick(text, names, "a battle that has been fought") {
            Ok(index) => Ok(Self::Battle(index)),
            Err(_) if asks_for_last(text) => Ok(Self::Battle(fought - 1)),
            Err(why) => Err(format!("{why} {}", give(fought))),
        }
    }

    /// The posts that tell a campaign from its start, each with its name.
    #[cfg(any(test, feature = "page"))]
    pub fn all(campaign: &Campaign) -> Vec<(Self, String)> {
        let settings = &campaign.setup.settings;
        if let Some(map) = campaign.state.map() {
            return (1..=map.seasons.len())
                .map(|number| (Self::Season(number), settings.season_name(number)))
                .collect();
        }
        let battles = campaign.state.battles.iter().enumerate();
        battles.map(|(at, it)| (Self::Battle(at), format!("Battle {}: {}", at + 1, it.meeting.name))).collect()
    }

    /// `season-03`, for the name of a file or a folder.
    pub fn slug(self) -> String {
        match self {
            Self::Season(number) => format!("season-{number:02}"),
            Self::Battle(index) => format!("battle-{:02}", index + 1),
        }
    }

    pub(in crate::report) fn title(self, saga: &Saga) -> String {
        match self {
            Self::Season(number) => capitalised(&saga.date(number)),
            Self::Battle(index) => saga.battle_names[index].title.clone(),
        }
    }

    /// The places in the books of the battles that it tells.
    pub(in crate::report) fn battles(self, state: &CampaignState) -> Vec<usize> {
        match self {
            Self::Battle(index) => vec![index],
            Self::Season(number) => {
                let seasons = seasons_of_battles(state);
                (0..seasons.len()).filter(|index| seasons[*index] == number).collect()
            }
        }
    }

    pub(super) fn is_first(self, state: &CampaignState) -> bool {
        self == if state.map().is_some() { Self::Season(1) } else { Self::Battle(0) }
    }

    /// Whether it ends the campaign.
    pub(in crate::report) fn is_final(self, campaign: &Campaign) -> bool {
        let state = &campaign.state;
        let is_latest = match (self, state.map()) {
            (Self::Season(number), Some(map)) => number == map.seasons.len(),
            (Self::Battle(index), None) => index + 1 == state.battles.len(),
            _ => false,
        };
        is_latest && campaign.is_over()
    }
}

fn give(last: usize) -> String {
    if last == 1 { "Give 1.".to_owned() } else { format!("Give a number from 1 to {last}, or last.") }
}

/// The season that each battle is told with, or 0 while there is none. One that the player has listed belongs to no
/// season, and goes with the first that was not over when the battle before it was fought.
fn seasons_of_battles(state: &CampaignState) -> Vec<usize> {
    let begun = state.map().map_or(0, |map| map.seasons.len());
    let own = |index: usize| state.battles[index].meeting.site.as_ref().map(|site| usize::from(site.season));
    let mut seasons = Vec::new();
    let mut last = 0;
    for index in 0..state.battles.len() {
        let season = match own(index) {
            Some(season) => {
                last = season;
                season
            }
            None if (index..state.battles.len()).find_map(own) == Some(last) => last,
            None => last + 1,
        };
        seasons.push(season.min(begun));
    }
    seasons
}
