//! A campaign's own settings: the name, type and default of each, the wars that read it, and a line of help.

use super::fixture::{OPEN_FIELD, RANDOM_FIELD};
use super::war::WarKind;
use crate::engine::rules::settings::{Setting, settings};

/// Its scope is the one kind of war that reads it, unless all do.
pub type CampaignSetting = Setting<CampaignSettings, Option<WarKind>, ()>;

settings! {
    /// The default is that of a list of fixtures.
    pub struct CampaignSettings;
    /// In the order that a player is shown them.
    pub static CAMPAIGN_SETTINGS: &[CampaignSetting];

    None => {
        winner_returns | "winner_recovers": u16 = 50, percent(0, 100),
            "The share of the winner's losses that comes back after a battle.";
        loser_returns | "loser_recovers": u16 = 25, percent(0, 100),
            "The same for the loser. 100% for both restores the armies.";
        draw_returns | "draw_recovers": Option<u16> = None, percent(0, 100) or "as loser_returns",
            "The same for both sides after a draw.";
        escape_chance | "escape": Option<u16> = None, percent(0, 100) or "his side's share",
            "A captured general's chance after each of his army's battles.";
        usual_field: String = OPEN_FIELD.to_owned(), any, "The field of a battle that is given no other.";
        army_size: Option<u16> = None, number(1, 100) or "no recruits",
            "The units that armies are made up to after a battle.";
        experience: bool = false, any, "Whether victories improve units and generals.";
        trained_on: u16 = 4, number(1, 7), "A raw unit that survives a victory becomes trained on this score or more.";
        elite_on: u16 = 6, number(1, 7), "The same for a trained unit to become elite.";
        general_victories: u16 = 3, number(1, 50), "A general with this many victories adds 1 to his army's command.";
    }
    Some(WarKind::Politics) => {
        tokens_each: u16 = 2, number(1, 50), "The political tokens that each side begins with.";
        tokens_uncontrolled: u16 = 2, number(0, 100), "The tokens that begin uncontrolled.";
        agitate_on: u8 = 4, number(0, 6), "Agitating makes an enemy token uncontrolled on this score or less.";
        seize_on: u8 = 2, number(0, 6), "Seizing takes an enemy token on this score or less.";
        clear_defeat: u16 = 3, number(1, 100),
            "A loser who lost this many more units takes 2 points off the winner, not 1.";
        heavy_defeat: u16 = 5, number(1, 100), "A loser who lost this many more units gains 2 points, not 1.";
        points_per_command: u16 = 2, number(1, 50), "The demoralisation points that take 1 from an army's command.";
        battle_limit: u16 = 30, number(1, 1000), "After this many battles the side with more tokens wins.";
    }
    Some(WarKind::Map) => {
        support_units: u16 = 3, number(0, 100), "The units that a supporting army lends to a battle.";
        seasons_per_year: u16 = 2, number(1, 50), "Armies are raised, made up and disbanded after this many seasons.";
        centres_to_win | "centers_to_win": Option<u16> = None, number(1, 500) or "by the map",
            "The centres that win the war. If empty, a sixth of them all beyond a fair share.";
        seasons_to_hold: Option<u16> = None, number(1, 50) or "3, or 1 with centres_to_win",
            "A realm must end this many seasons running with those centres.";
        siege_on: u8 = 4, number(1, 7), "A besieged fortress falls on this score or more, and on 1 less at each try.";
        start_year: Option<u16> = None, number(1, 9999) or "no dates", "The year of the first season, such as 1757.";
        season_names: String = String::new(), any, "The names of a year's seasons, with commas between.";
        coast: bool = false, any, "Whether a map with no picture of yours is drawn as an island.";
        fog: bool = false, any, "Whether a player's brief shows only the armies near his own land and troops.";
        season_limit: u16 = 20, number(1, 1000), "After this many seasons the realm with the most centres wins.";
    }
}

impl CampaignSettings {
    /// What those that are not given have in this kind of war.
    pub fn usual(war: WarKind) -> Self {
        let army_size = match war {
            WarKind::Fixtures => return Self::default(),
            WarKind::Politics => 12,
            WarKind::Map => 6,
        };
        Self { usual_field: RANDOM_FIELD.to_owned(), army_size: Some(army_size), experience: true, ..Self::default() }
    }

    /// The share of a side's losses that returns, in hundredths. `has_won` is `None` after a draw.
    pub fn returning(&self, has_won: Option<bool>) -> u16 {
        match has_won {
            Some(true) => self.winner_returns,
            Some(false) => self.loser_returns,
            None => self.draw_returns.unwrap_or(self.loser_returns),
        }
    }
}
