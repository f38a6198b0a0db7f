//! What a campaign lends to one of its battles: what it was fought for, what its units had done before, and what
//! followed. The same facts serve the battle's own write-up and the campaign's.

mod aftermath;
mod honours;
mod names;
mod occasion;
mod politics;

use std::collections::BTreeMap;

pub use honours::{BattleMemory, Feat, Honours, PastFeat};
pub use names::{listing, mid_sentence, realm};
pub use occasion::stake_fact;
pub use politics::tokens_held;

use super::fact::{Fact, FactValue};
use super::wording::tidy;
use super::{Teller, quotation};
use crate::campaign::war::map::{MapWar, March, Theatre};
use crate::campaign::{Annotations, Campaign, FoughtBattle, FoughtBy, Meeting, Remarks};
use crate::engine::battle::{PerSide, SideId, UnitId};
use crate::report::document::Block;
use names::BattleName;

/// A campaign, with what every write-up of it needs.
pub struct Saga<'c> {
    pub campaign: &'c Campaign<'c>,
    pub annotations: Annotations,
    /// For each battle in the books, and then for any that waits.
    pub battle_names: Vec<BattleName>,
}

/// What a battle's own write-up has round it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Framing {
    Alone,
    /// It is alone, and the campaign has not counted it as it stands.
    Uncounted,
    /// A post on the battle, which says how things stood and what followed.
    InPost,
    /// A post on its season, which has said what each realm wanted too.
    InSeason,
}

/// One battle's place in its campaign.
#[derive(Default)]
pub struct CampaignContext {
    pub before: Vec<Fact>,
    pub after: Vec<Fact>,
    pub remarks: Remarks,
    pub pasts: BTreeMap<UnitId, PastFeat>,
}

impl CampaignContext {
    /// For a battle that knows only what it was fought for.
    pub fn of_prize(prize: &str) -> Self {
        Self { before: vec![stake_fact("fought_for", prize.trim_end_matches('.'))], ..Self::default() }
    }
}

impl<'c> Saga<'c> {
    pub fn of(campaign: &'c Campaign<'c>) -> Self {
        Self { campaign, annotations: campaign.annotations(), battle_names: names::of_battles(campaign) }
    }

    /// `None` unless it is a war on a map.
    pub fn map(&self) -> Option<(&'c Theatre, &'c MapWar)> {
        Some((self.campaign.setup.theatre.as_ref()?, self.campaign.state.map()?))
    }

    pub fn date(&self, season: usize) -> String {
        tidy(&self.campaign.setup.settings.date(season))
    }

    /// An army's part in the season that brought a battle about.
    fn march_to(&self, meeting: &Meeting, army: &str) -> Option<&'c March> {
        let (_, map) = self.map()?;
        let season = map.seasons.get(usize::from(meeting.site.as_ref()?.season).checked_sub(1)?)?;
        season.marches.iter().find(|march| march.army == army)
    }

    /// The place among the realms of the one that an army fought a battle for.
    pub fn realm_in(&self, meeting: &Meeting, army: &str) -> Option<usize> {
        let (theatre, _) = self.map()?;
        match self.march_to(meeting, army) {
            Some(march) => theatre.realms.find(&march.realm),
            None => theatre.realms.find(&self.campaign.state.units.iter().find(|unit| unit.army == army)?.nation),
        }
    }

    /// The battle at this place in the books, with each side called by its army's name.
    pub fn so_far<'s>(&'s self, index: usize, fought: &'s FoughtBattle) -> CampaignSoFar<'s> {
        let sides = PerSide::from_fn(|side| self.army(fought.meeting.army(side)).into());
        CampaignSoFar { saga: self, index, fought, remarks: self.annotations.of_battle(&fought.meeting.name), sides }
    }
}

/// A campaign as it stood at one of its battles.
pub struct CampaignSoFar<'s> {
    pub saga: &'s Saga<'s>,
    /// How many battles came before it.
    pub index: usize,
    pub fought: &'s FoughtBattle,
    pub remarks: Remarks,
    /// What to call the attacker and the defender.
    pub sides: PerSide<FactValue>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ArmyResult {
    Won,
    Drawn,
    Beaten,
}

/// A battle in one army's record.
struct RecordEntry {
    /// Its place in the books.
    battle: usize,
    side: SideId,
    result: ArmyResult,
}

impl RecordEntry {
    fn is_win(&self) -> bool {
        self.result == ArmyResult::Won
    }

    fn is_defeat(&self) -> bool {
        self.result == ArmyResult::Beaten
    }

    fn is_against(&self, other: &Self) -> bool {
        self.battle == other.battle && self.side != other.side
    }
}

/// How many of an army's latest battles have all had this result.
fn run_of(result: ArmyResult, record: &[RecordEntry]) -> usize {
    record.iter().take_while(|entry| entry.result == result).count()
}

fn was_on_side(army: &str, fought: &FoughtBattle, side: SideId) -> bool {
    fought.meeting.armies[side].iter().any(|name| name == army)
}

impl CampaignSoFar<'_> {
    pub fn about(&self, topic: &'static str, side: SideId) -> Fact {
        Fact::new(topic).with("side", self.sides[side].clone()).with("enemy", self.sides[side.enemy()].clone())
    }

    fn battles(&self) -> &[FoughtBattle] {
        &self.saga.campaign.state.battles
    }

    /// The battles of this side's army among the first so many, the latest first.
    fn record(&self, side: SideId, among: usize) -> Vec<RecordEntry> {
        let army = self.fought.meeting.army(side);
        let mut record = Vec::new();
        for (battle, fought) in self.battles()[..among].iter().enumerate().rev() {
            if fought.fought_by == FoughtBy::Walkover {
                continue;
            }
            let Some(side) = SideId::BOTH.into_iter().find(|side| was_on_side(army, fought, *side)) else { continue };
            let result = match fought.winner {
                None => ArmyResult::Drawn,
                Some(winner) if winner == side => ArmyResult::Won,
                Some(_) => ArmyResult::Beaten,
            };
            record.push(RecordEntry { battle, side, result });
        }
        record
    }

    /// Among the first so many battles. Unlike a record, this counts walkovers.
    fn victories(&self, army: &str, among: usize) -> usize {
        let has_won = |fought: &&FoughtBattle| fought.winner.is_some_and(|side| was_on_side(army, fought, side));
        self.battles()[..among].iter().filter(has_won).count()
    }

    /// A war ends by its own rules, which its chronicle tells, and not when its rows run out.
    pub fn is_last_fixture(&self) -> bool {
        let campaign = self.saga.campaign;
        campaign.state.war.is_none() && self.index + 1 == self.battles().len() + campaign.remaining().len()
    }

    /// For the battle's own write-up.
    pub fn context(&self, framing: Framing, pasts: BTreeMap<UnitId, PastFeat>) -> CampaignContext {
        let after = if framing == Framing::Alone { self.sequel() } else { Vec::new() };
        CampaignContext { before: self.occasion(framing), after, remarks: self.remarks.clone(), pasts }
    }
}

/// The player's notes on a battle, and its other columns in small print.
pub fn remarked(remarks: &Remarks) -> Vec<Block> {
    let mut blocks: Vec<Block> = remarks.notes.iter().filter_map(|note| quotation(note)).collect();
    let mut sentences = Vec::new();
    for (heading, text) in &remarks.particulars {
        sentences.push(format!("{}: {}.", tidy(heading), tidy(text).trim_end_matches('.')));
    }
    if !sentences.is_empty() {
        blocks.push(Block::Aside(sentences.join(" ")));
    }
    blocks
}

impl Teller<'_> {
    pub(super) fn stakes(&mut self) {
        let Some(context) = &self.subject.context else { return };
        for fact in &context.before {
            self.say(fact.clone());
        }
        if context.before.len() > 1 {
            self.prose.end_paragraph();
        }
    }

    pub(super) fn remarks(&mut self) {
        if let Some(context) = &self.subject.context {
            self.prose.add(remarked(&context.remarks));
        }
    }

    pub(super) fn sequel(&mut self) {
        let Some(context) = self.subject.context.as_ref().filter(|context| !context.after.is_empty()) else { return };
        self.heading(Fact::new("heading_sequel_campaign"));
        for fact in &context.after {
            self.say(fact.clone());
        }
    }
}
