//! What a campaign lends to one of its battles: what was at stake, what its units had done before, and what followed.

mod honours;

use std::collections::BTreeMap;

pub use honours::{BattleMemory, Honours, PastFeat};

use super::fact::{Fact, FactValue};
use super::wording::{Noun, general, regiment, tidy};
use super::{Teller, quotation};
use crate::campaign::{ATTACKER, CampaignState, DEFENDER, FoughtBattle, FoughtBy, Remarks};
use crate::engine::battle::{Fate, PerSide, SideId, UnitId};
use crate::report::document::Block;
use crate::words::listed;

/// More names than this in one breath are counted instead.
const MOST_NAMES: usize = 3;
const DIGITS_IN_A_YEAR: usize = 4;

/// One battle's place in its campaign.
#[derive(Default)]
pub struct CampaignContext {
    pub before: Vec<Fact>,
    pub after: Vec<Fact>,
    pub remarks: Remarks,
    pub pasts: BTreeMap<UnitId, PastFeat>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ArmyResult {
    Won,
    Drawn,
    Beaten,
}

/// A battle in one army's record.
struct RecordEntry<'s> {
    battle: &'s FoughtBattle,
    result: ArmyResult,
}

impl RecordEntry<'_> {
    fn is_win(&self) -> bool {
        self.result == ArmyResult::Won
    }

    fn is_defeat(&self) -> bool {
        self.result == ArmyResult::Beaten
    }

    /// Whether the two armies were on opposite sides of one battle. Allies in a draw count too.
    fn is_against(&self, other: &Self) -> bool {
        let may_be_enemies = self.result != other.result || self.result == ArmyResult::Drawn;
        std::ptr::eq(self.battle, other.battle) && may_be_enemies
    }
}

/// How many of an army's latest battles have all had this result, if that is more than one.
fn run_of(result: ArmyResult, record: &[RecordEntry]) -> Option<usize> {
    let run = record.iter().take_while(|entry| entry.result == result).count();
    (run > 1).then_some(run)
}

fn was_on_side(army: &str, fought: &FoughtBattle, side: SideId) -> bool {
    fought.meeting.armies[side].iter().any(|name| name == army)
}

/// To follow "at": `Stony Ford`, `the Reckoning`.
pub fn battle_name(fought: &FoughtBattle) -> String {
    mid_sentence(&fought.meeting.name)
}

fn mid_sentence(title: &str) -> String {
    let title = tidy(title);
    match title.strip_prefix("The ") {
        Some(rest) => format!("the {rest}"),
        None if title.starts_with("Battle of ") => format!("the {title}"),
        None => title,
    }
}

pub fn army(name: &str) -> Noun {
    Noun::nation(&tidy(name))
}

/// A campaign as it stood before one of its battles. `sides` is what to call that battle's attacker and defender.
pub struct CampaignSoFar<'s> {
    pub state: &'s CampaignState,
    pub index: usize,
    pub sides: PerSide<FactValue>,
}

impl CampaignSoFar<'_> {
    pub(super) fn fought(&self) -> &FoughtBattle {
        &self.state.battles[self.index]
    }

    pub(super) fn about(&self, topic: &'static str, side: SideId) -> Fact {
        Fact::new(topic).with("side", self.sides[side].clone()).with("enemy", self.sides[side.enemy()].clone())
    }

    /// The battles of this side's army among the first so many, the latest first.
    fn record(&self, side: SideId, among: usize) -> Vec<RecordEntry<'_>> {
        let army = self.fought().meeting.army(side);
        let mut record = Vec::new();
        for battle in self.state.battles[..among].iter().rev() {
            if battle.fought_by == FoughtBy::Walkover {
                continue;
            }
            let Some(own) = SideId::BOTH.into_iter().find(|side| was_on_side(army, battle, *side)) else { continue };
            let result = match battle.winner {
                None => ArmyResult::Drawn,
                Some(winner) if winner == own => ArmyResult::Won,
                Some(_) => ArmyResult::Beaten,
            };
            record.push(RecordEntry { battle, result });
        }
        record
    }

    /// Among the first so many battles. Unlike a record, this counts walkovers.
    fn victories(&self, army: &str, among: usize) -> usize {
        let has_won = |fought: &&FoughtBattle| fought.winner.is_some_and(|side| was_on_side(army, fought, side));
        self.state.battles[..among].iter().filter(has_won).count()
    }

    /// When and where, in the player's own columns.
    pub fn setting(&self, topic: &'static str, remarks: &Remarks) -> Fact {
        let date: Vec<String> = remarks.when.iter().map(|(heading, text)| part_of_date(heading, text)).collect();
        let is_day = remarks.when.iter().any(|(heading, text)| names_a_day(heading, text));
        let province = remarks.place.as_deref().map(tidy).unwrap_or_default();
        self.about(topic, ATTACKER)
            .with_required("date", date.join(" "))
            .tag("day", is_day)
            .with_required("province", province)
    }

    /// How the two armies came to it, and what hung on it.
    pub fn stakes(&self, remarks: &Remarks, is_last: bool) -> Vec<Fact> {
        let records = PerSide::from_fn(|side| self.record(side, self.index));
        let mut facts = match (records[ATTACKER].first(), records[DEFENDER].first()) {
            (Some(attackers), Some(defenders)) if attackers.is_against(defenders) => vec![self.rematch(attackers)],
            _ => self.form(&records),
        };

        if let Some(stake) = &remarks.stake {
            // A capital may be a name's, or only that of the start of a cell.
            let stake = mid_sentence(stake);
            let is_clear = stake.starts_with(char::is_lowercase) || !stake.contains(' ');
            facts.push(Fact::new("stake").with("stake", stake).tag("clear", is_clear));
        } else if is_last && let Some(decider) = self.decider(&records) {
            facts.push(decider);
        }
        facts
    }

    /// The two armies' last battle was with each other. `last` is from the attacker's record.
    fn rematch(&self, last: &RecordEntry) -> Fact {
        let loser = if last.is_win() { DEFENDER } else { ATTACKER };
        self.about("rematch", loser)
            .with("battle", battle_name(last.battle))
            .tag("drawn", last.result == ArmyResult::Drawn)
            .tag("attacking", loser == ATTACKER)
    }

    /// How each army has fared of late.
    fn form(&self, records: &PerSide<Vec<RecordEntry>>) -> Vec<Fact> {
        let mut facts = Vec::new();
        let mut result_told = None;
        for side in SideId::BOTH {
            let Some(last) = records[side].first() else { continue };
            let fact = self
                .about("form", side)
                .with("battle", battle_name(last.battle))
                .maybe("run", run_of(last.result, &records[side]))
                .tag("won", last.is_win())
                .tag("beaten", last.is_defeat())
                .tag("drawn", last.result == ArmyResult::Drawn)
                .tag("second", result_told.is_some())
                .tag("alike", result_told == Some(last.result));
            facts.push(fact);
            result_told = Some(last.result);
        }
        facts
    }

    /// The last battle decides the campaign if both its armies share the lead.
    fn decider(&self, records: &PerSide<Vec<RecordEntry>>) -> Option<Fact> {
        let best = self.state.armies().into_iter().map(|army| self.victories(army, self.index)).max().unwrap_or(0);
        let is_in_lead = |side: SideId| records[side].iter().filter(|entry| entry.is_win()).count() == best;
        if self.index == 0 || !SideId::BOTH.into_iter().all(is_in_lead) {
            return None;
        }
        Some(self.about("decider", ATTACKER).with("wins", best).tag("winless", best == 0))
    }

    /// What it made of the winner's record, and who came back.
    pub fn aftermath(&self) -> Vec<Fact> {
        let facts = [self.winners_record(), self.generals_back(true), self.generals_back(false), self.troops_back()];
        facts.into_iter().flatten().collect()
    }

    /// `None` unless there is something to remark on.
    fn winners_record(&self) -> Option<Fact> {
        let winner = self.fought().winner?;
        if self.fought().fought_by == FoughtBy::Walkover {
            return None;
        }
        // The winner's record begins with this battle, and the loser's with the one before.
        let winners = self.record(winner, self.index + 1);
        let losers = self.record(winner.enemy(), self.index);

        let run = run_of(ArmyResult::Won, &winners);
        let is_first = winners.len() > 1 && !winners[1..].iter().any(RecordEntry::is_win);
        let was_unbeaten = losers.len() > 1 && !losers.iter().any(RecordEntry::is_defeat);
        let avenged = match (winners.get(1), losers.first()) {
            (Some(ours), Some(theirs)) if ours.is_defeat() && ours.is_against(theirs) => Some(battle_name(ours.battle)),
            _ => None,
        };
        let is_remarkable = run.is_some() || is_first || was_unbeaten || avenged.is_some();
        if !is_remarkable {
            return None;
        }

        let fact = self
            .about("record", winner)
            .maybe("run", run)
            .maybe("battle", avenged)
            .tag("first", is_first)
            .tag("overdue", is_first && winners.len() > 2)
            .tag("unbeaten", was_unbeaten);
        Some(fact)
    }

    /// The generals who came back after being captured, or else those who did after being lost in another way.
    fn generals_back(&self, were_captives: bool) -> Option<Fact> {
        let fought = self.fought();
        let mut names = Vec::new();
        for part in &fought.meeting.parts {
            let is_general_back = part.is_general && fought.returned.contains(&part.unit);
            let was_captive = part.fate == Some(Fate::Captured);
            if is_general_back && was_captive == were_captives {
                names.push(general(&tidy(&part.name)));
            }
        }
        if names.is_empty() {
            return None;
        }
        let names = Noun::new(listed(&names, "and"), names.len() > 1);
        Some(Fact::new("escaped").tag("captive", were_captives).with("names", names))
    }

    fn troops_back(&self) -> Option<Fact> {
        let fought = self.fought();
        let back = fought.meeting.parts.iter().filter(|part| !part.is_general && fought.returned.contains(&part.unit));
        let names: Vec<String> = back.map(|part| regiment(&tidy(&part.name))).collect();
        if names.is_empty() {
            return None;
        }
        let fact = Fact::new("returned").with("count", names.len());
        Some(if names.len() <= MOST_NAMES { fact.with_required("names", listed(&names, "and")) } else { fact })
    }

    /// For a battle's own write-up, which cannot lean on the chronicle round it.
    pub fn context(&self, title: &str, remarks: Remarks, to_come: &[&str]) -> CampaignContext {
        let next = self.state.battles.get(self.index + 1);
        // A war ends by its own rules, which its chronicle tells, and not when its rows run out.
        let is_last = next.is_none() && to_come.is_empty() && self.state.war.is_none();

        let setting = self
            .setting("setting", &remarks)
            .with("number", self.index + 1)
            .with("campaign", mid_sentence(title))
            .tag("opening", self.index == 0)
            .tag("closing", is_last && self.index > 0);
        let mut before = vec![setting];
        before.extend(self.stakes(&remarks, is_last));

        let mut after = self.aftermath();
        if let Some(score) = self.score() {
            after.push(score);
        }
        if let Some(next) = next {
            after.push(Fact::new("next").with("battle", battle_name(next)));
        } else if let Some(next) = to_come.first() {
            after.push(Fact::new("next").with("battle", mid_sentence(next)).tag("to_come", true));
        } else if is_last {
            after.push(Fact::new("campaign_over").maybe("army", self.state.leader().map(|leader| army(&leader))));
        }
        CampaignContext { before, after, remarks, pasts: BTreeMap::new() }
    }

    /// The two armies' victories after this battle, once they have more than one between them.
    fn score(&self) -> Option<Fact> {
        let wins = PerSide::from_fn(|side| self.victories(self.fought().meeting.army(side), self.index + 1));
        if wins[ATTACKER] + wins[DEFENDER] <= 1 {
            return None;
        }
        let leader = if wins[DEFENDER] > wins[ATTACKER] { DEFENDER } else { ATTACKER };
        let fact = self
            .about("score", leader)
            .with("wins", wins[leader])
            .with("other_wins", wins[leader.enemy()])
            .tag("level", wins[ATTACKER] == wins[DEFENDER]);
        Some(fact)
    }
}

/// A small number says nothing without its heading: `season 3`.
fn part_of_date(heading: &str, text: &str) -> String {
    let is_small_number = text.parse::<u16>().is_ok_and(|number| number < 100);
    if is_small_number { format!("{} {text}", tidy(heading).to_lowercase()) } else { tidy(text) }
}

/// A date with only a year's digits is a year, a month or a season.
fn names_a_day(heading: &str, text: &str) -> bool {
    let is_date = matches!(heading.to_lowercase().as_str(), "date" | "day");
    is_date && text.matches(char::is_numeric).count() != DIGITS_IN_A_YEAR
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
    }

    pub(super) fn remarks(&mut self) {
        if let Some(context) = &self.subject.context {
            self.prose.add(remarked(&context.remarks));
        }
    }

    pub(super) fn sequel(&mut self) {
        let Some(context) = &self.subject.context else { return };
        self.heading(Fact::new("heading_sequel_campaign"));
        for fact in &context.after {
            self.say(fact.clone());
        }
    }
}
