//! A battle that is yet to be fought: one of the player's list, or one that a war brings about.

use super::fault::{CampaignFault, CampaignSubject, FixturePart};
use super::settings::CampaignSettings;
use super::state::{ATTACKER, BattleSite, CampaignState, DEFENDER, FoughtBattle, Meeting};
use super::war::politics::PoliticalAction;
use crate::engine::battle::{PerSide, SideId};
use crate::engine::rules::Preset;
use crate::words::{Worded, listed, name_key, pick, same, suggestion, worded};

/// A large map brings about far more than anyone would list.
pub const MOST_BATTLES: usize = 10_000;

/// The field of a battle that names none.
pub const OPEN_FIELD: &str = "open";
/// The field whose ground is rolled for each battle.
pub const RANDOM_FIELD: &str = "random";

worded! {
    enum TypedWinner {
        Attacker = "attacker",
        Defender = "defender",
        Draw = "draw" | "drawn" | "a draw" | "tie" | "tied" | "nobody" | "none" | "neither",
    }
}

/// An army, as a fixture gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FixtureArmy {
    Army(String),
    WinnerOf(String),
    LoserOf(String),
}

impl FixtureArmy {
    /// After a draw the defender holds the field, and so goes on as the winner.
    pub fn army<'b>(&'b self, state: &'b CampaignState) -> Option<&'b str> {
        let (battle, has_won) = match self {
            Self::Army(army) => return Some(army),
            Self::WinnerOf(battle) => (state.battle(battle)?, true),
            Self::LoserOf(battle) => (state.battle(battle)?, false),
        };
        let winner = battle.winner.unwrap_or(DEFENDER);
        Some(battle.meeting.army(if has_won { winner } else { winner.enemy() }))
    }
}

/// A field, by the name that the player gave.
#[derive(Clone, Debug)]
pub struct NamedField {
    /// As typed. It may be empty.
    pub name: String,
    /// What is to blame for any fault of the field.
    pub named_by: CampaignSubject,
}

impl NamedField {
    /// That of a battle that is given no other.
    pub fn usual(settings: &CampaignSettings) -> Self {
        Self { name: settings.usual_field.clone(), named_by: CampaignSubject::UsualField }
    }
}

/// Its armies and its field are left empty once it has been fought or set up.
#[derive(Clone, Debug)]
pub struct Fixture {
    /// Its place in the player's list. `None` for one of the war's.
    pub listed: Option<usize>,
    pub name: String,
    pub field: NamedField,
    /// Each side's own army, and then its supports. A war of politics fills in a side that has none.
    pub parties: PerSide<Vec<FixtureArmy>>,
    pub preset: Option<Preset>,
    /// As typed, since it may name an army that is not known until the battle comes.
    pub winner: Option<String>,
    /// In units.
    pub losses: PerSide<Option<usize>>,
    pub action: Option<PoliticalAction>,
    pub roll: Option<u8>,
    pub site: Option<BattleSite>,
}

impl Fixture {
    /// On no list, with no armies and nothing typed.
    pub fn new(name: String, field: NamedField) -> Self {
        Self {
            listed: None,
            name,
            field,
            parties: PerSide::default(),
            preset: None,
            winner: None,
            losses: PerSide::default(),
            action: None,
            roll: None,
            site: None,
        }
    }

    pub fn subject(&self, part: FixturePart) -> CampaignSubject {
        match self.listed {
            Some(place) => CampaignSubject::Fixture(place, part),
            None => CampaignSubject::Battle(self.name.clone()),
        }
    }

    pub fn fault(&self, part: FixturePart, message: impl Into<String>) -> CampaignFault {
        CampaignFault::new(self.subject(part), message)
    }

    /// The first side whose losses the player has typed.
    pub fn side_with_losses(&self) -> Option<SideId> {
        SideId::BOTH.into_iter().find(|side| self.losses[*side].is_some())
    }

    pub fn field_name(&self) -> &str {
        if self.field.name.is_empty() { OPEN_FIELD } else { self.field.name.trim_matches('"') }
    }

    pub fn has_random_field(&self) -> bool {
        same(self.field_name(), RANDOM_FIELD)
    }
}

impl FoughtBattle {
    /// Whether a typed winner means the one that it has.
    pub fn is_won_by(&self, text: &str, state: &CampaignState) -> bool {
        text == self.winner_word() || read_winner(text, &self.meeting, state) == Ok(self.winner)
    }
}

/// The side that passes a test, if the other does not.
fn only_side(passes: &dyn Fn(SideId) -> bool) -> Option<SideId> {
    match (passes(ATTACKER), passes(DEFENDER)) {
        (true, false) => Some(ATTACKER),
        (false, true) => Some(DEFENDER),
        _ => None,
    }
}

/// The side that a typed winner means: by any of its armies, or by a nation that is on that side alone.
pub fn read_winner(text: &str, meeting: &Meeting, state: &CampaignState) -> Result<Option<SideId>, String> {
    let has_exact_army = |side: SideId| meeting.armies[side].iter().any(|army| name_key(army) == name_key(text));
    let has_like_army = |side: SideId| pick(text, meeting.armies[side].iter().map(String::as_str), "").is_ok();
    let has_nation = |side: SideId| {
        state.units.iter().any(|unit| meeting.armies[side].contains(&unit.army) && same(&unit.nation, text))
    };
    let tests: [&dyn Fn(SideId) -> bool; 3] = [&has_exact_army, &has_like_army, &has_nation];
    if let Some(side) = tests.into_iter().find_map(only_side) {
        return Ok(Some(side));
    }

    match TypedWinner::from_word(text) {
        Some(TypedWinner::Attacker) => Ok(Some(ATTACKER)),
        Some(TypedWinner::Defender) => Ok(Some(DEFENDER)),
        Some(TypedWinner::Draw) => Ok(None),
        None => {
            let words = [meeting.army(ATTACKER), meeting.army(DEFENDER), TypedWinner::Draw.word()];
            Err(format!(
                "\"{text}\" cannot have won {}. Give {}.{}",
                meeting.name,
                listed(words, "or"),
                suggestion(text, words)
            ))
        }
    }
}
