//! What a campaign lends to one of its battles: what was at stake, what its units had done before, and what followed.

use std::collections::{BTreeMap, HashMap};

use super::deeds::{Act, Clash, ClashKind, Deed};
use super::fact::{Fact, FactValue};
use super::voice::Register;
use super::wording::{Noun, general, regiment, tidy};
use super::{Teller, quotation};
use crate::campaign::{self, ATTACKER, CampaignState, DEFENDER, FoughtBattle, Remarks};
use crate::engine::battle::{Fate, PerSide, Setup, SideId, UnitId};
use crate::report::document::Block;
use crate::words::listed;
use crate::workbook::sheets::name_key;

/// More names than this in one breath are counted instead.
const MOST_NAMES: usize = 3;
const MOST_VETERANS: usize = 2;

/// Something that a unit or a general is remembered for, the least first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feat {
    Returned,
    Escaped,
    /// So many units, by itself or with its wing.
    Destroyed(usize),
    /// So many attacks.
    Withstood(usize),
    Took(String),
}

/// What a campaign remembers of a battle.
#[derive(Default)]
pub struct BattleMemory {
    pub feats: Vec<(UnitId, Feat)>,
    /// The fight that mattered most, in words that need no cast.
    pub crux: Option<Fact>,
}

/// By roll number, each unit's best feat and the battle in which it was done.
#[derive(Default)]
pub struct Honours(HashMap<u32, (Feat, String)>);

/// One battle's place in its campaign.
#[derive(Default)]
pub struct CampaignContext {
    pub before: Vec<Fact>,
    pub after: Vec<Fact>,
    pub remarks: Remarks,
    pub pasts: BTreeMap<UnitId, (Feat, String)>,
}

/// The roll number of each of the battle's units that has one.
fn roll_numbers(fought: &FoughtBattle, setup: &Setup) -> BTreeMap<UnitId, u32> {
    let key = |nation: &str, name: &str| (nation.to_owned(), name_key(name));
    let parts: HashMap<_, u32> = fought.meeting.parts.iter().map(|it| (key(&it.flag, &it.name), it.unit)).collect();
    let units = (0..).map(UnitId).zip(&setup.units);
    units.filter_map(|(id, unit)| Some((id, *parts.get(&key(&unit.nation, unit.name.as_ref()?))?))).collect()
}

impl Honours {
    pub fn take_in(&mut self, fought: &FoughtBattle, battle: Option<(&Setup, Vec<(UnitId, Feat)>)>) {
        let (numbers, feats) = battle.map(|(setup, feats)| (roll_numbers(fought, setup), feats)).unwrap_or_default();
        let feats = feats.into_iter().filter_map(|(id, feat)| Some((*numbers.get(&id)?, feat)));
        let back = fought.meeting.parts.iter().filter(|part| fought.returned.contains(&part.unit));
        let back = back
            .map(|part| (part.unit, if part.fate == Some(Fate::Captured) { Feat::Escaped } else { Feat::Returned }));
        for (unit, feat) in feats.chain(back) {
            if self.0.get(&unit).is_none_or(|(best, _)| *best <= feat) {
                self.0.insert(unit, (feat, battle_name(fought)));
            }
        }
    }

    pub fn of(&self, fought: &FoughtBattle, setup: &Setup) -> BTreeMap<UnitId, (Feat, String)> {
        roll_numbers(fought, setup)
            .into_iter()
            .filter_map(|(id, unit)| Some((id, self.0.get(&unit)?.clone())))
            .collect()
    }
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
    fn fought(&self) -> &FoughtBattle {
        &self.state.battles[self.index]
    }

    fn about(&self, topic: &'static str, side: SideId) -> Fact {
        Fact::new(topic).with("side", self.sides[side].clone()).with("enemy", self.sides[side.enemy()].clone())
    }

    /// The army's battles among the first so many, the latest first, each with whether it won.
    fn record(&self, side: SideId, among: usize) -> Vec<(&FoughtBattle, Option<bool>)> {
        let name = self.fought().meeting.army(side);
        let battles = self.state.battles[..among].iter().rev().filter(|it| it.manner != campaign::FoughtBy::Walkover);
        let own = battles.filter_map(|it| {
            Some((it, SideId::BOTH.into_iter().find(|side| it.meeting.armies[*side].iter().any(|it| it == name))?))
        });
        own.map(|(battle, side)| (battle, battle.winner.map(|winner| winner == side))).collect()
    }

    /// When and where, in the player's own columns.
    pub fn setting(&self, topic: &'static str, remarks: &Remarks) -> Fact {
        let is_bare = |text: &str| text.parse::<u16>().is_ok_and(|number| number < 100);
        let part = |(heading, text): &(String, String)| match is_bare(text) {
            true => format!("{} {text}", tidy(heading).to_lowercase()),
            false => tidy(text),
        };
        let date = remarks.when.iter().map(part).collect::<Vec<_>>().join(" ");
        let is_day = remarks.when.iter().any(|(heading, text)| {
            ["date", "day"].contains(&&*heading.to_lowercase()) && text.matches(char::is_numeric).count() != 4
        });
        let fact = self.about(topic, ATTACKER).telling("date", date).tag("day", is_day);
        fact.telling("province", remarks.place.as_deref().map(tidy).unwrap_or_default())
    }

    /// How the two armies came to it, and what hung on it.
    pub fn stakes(&self, remarks: &Remarks, is_last: bool) -> Vec<Fact> {
        let records = PerSide::from_fn(|side| self.record(side, self.index));
        let last = |side: SideId| records[side].first();
        let mut facts = Vec::new();
        match (last(ATTACKER), last(DEFENDER)) {
            (Some((ours, won)), Some((theirs, other)))
                if std::ptr::eq(*ours, *theirs) && (won != other || won.is_none()) =>
            {
                let loser = if *won == Some(true) { DEFENDER } else { ATTACKER };
                let fact = self.about("rematch", loser).with("battle", battle_name(ours));
                facts.push(fact.tag("drawn", won.is_none()).tag("attacking", loser == ATTACKER));
            }
            _ => {
                for side in SideId::BOTH {
                    let Some((battle, won)) = last(side) else { continue };
                    let run = records[side].iter().take_while(|(_, it)| it == won).count();
                    let fact = self
                        .about("form", side)
                        .with("battle", battle_name(battle))
                        .maybe("run", (run > 1).then_some(run));
                    let fact = fact
                        .tag("won", *won == Some(true))
                        .tag("beaten", *won == Some(false))
                        .tag("drawn", won.is_none());
                    let is_alike = !facts.is_empty() && last(ATTACKER).map(|it| it.1) == Some(*won);
                    facts.push(fact.tag("second", !facts.is_empty()).tag("alike", is_alike));
                }
            }
        }
        let wins = PerSide::from_fn(|side| records[side].iter().filter(|(_, won)| *won == Some(true)).count());
        let best = self.state.armies().into_iter().map(|army| self.victories(army, self.index)).max().unwrap_or(0);
        if let Some(stake) = &remarks.stake {
            // A capital may be a name's, or only that of the start of a cell.
            let stake = mid_sentence(stake);
            let is_clear = stake.starts_with(char::is_lowercase) || !stake.contains(' ');
            facts.push(Fact::new("stake").with("stake", stake).tag("clear", is_clear));
        } else if is_last && self.index > 0 && wins[ATTACKER] == wins[DEFENDER] && wins[ATTACKER] == best {
            facts.push(self.about("decider", ATTACKER).with("wins", best).tag("winless", best == 0));
        }
        facts
    }

    fn victories(&self, army: &str, among: usize) -> usize {
        let has_won =
            |it: &&FoughtBattle| it.winner.is_some_and(|side| it.meeting.armies[side].iter().any(|it| it == army));
        self.state.battles[..among].iter().filter(has_won).count()
    }

    /// Who came back, and what it made of the winner's record.
    pub fn aftermath(&self) -> Vec<Fact> {
        let fought = self.fought();
        let mut facts = Vec::new();
        if let Some(side) = fought.winner.filter(|_| fought.manner != campaign::FoughtBy::Walkover) {
            let record = self.record(side, self.index + 1);
            let run = record.iter().take_while(|(_, won)| *won == Some(true)).count();
            let is_first = record.len() > 1 && record[1..].iter().all(|(_, won)| *won != Some(true));
            let theirs = self.record(side.enemy(), self.index);
            let was_unbeaten = theirs.len() > 1 && theirs.iter().all(|(_, won)| *won != Some(false));
            let is_revenge = record.get(1).zip(theirs.first()).is_some_and(|(ours, theirs)| {
                std::ptr::eq(ours.0, theirs.0) && (ours.1, theirs.1) == (Some(false), Some(true))
            });
            let fact = self
                .about("record", side)
                .maybe("run", (run > 1).then_some(run))
                .tag("first", is_first)
                .tag("overdue", is_first && record.len() > 2)
                .tag("unbeaten", was_unbeaten);
            let fact = fact.maybe("battle", record.get(1).filter(|_| is_revenge).map(|(it, _)| battle_name(it)));
            facts.extend((run > 1 || is_first || was_unbeaten || is_revenge).then_some(fact));
        }
        let back = || fought.meeting.parts.iter().filter(|part| fought.returned.contains(&part.unit));
        let generals = Vec::from_iter(back().filter(|part| part.is_general));
        for is_captive in [true, false] {
            let names = Vec::from_iter(
                generals
                    .iter()
                    .filter(|it| (it.fate == Some(Fate::Captured)) == is_captive)
                    .map(|it| general(&tidy(&it.name))),
            );
            facts.extend((!names.is_empty()).then(|| {
                Fact::new("escaped")
                    .tag("captive", is_captive)
                    .with("names", Noun::new(listed(&names, "and"), names.len() > 1))
            }));
        }
        let names = Vec::from_iter(back().filter(|part| !part.is_general).map(|part| regiment(&tidy(&part.name))));
        let fact = Fact::new("returned").with("count", names.len());
        facts.extend((!names.is_empty()).then(|| {
            fact.telling("names", if names.len() <= MOST_NAMES { listed(&names, "and") } else { String::new() })
        }));
        facts
    }

    /// For a battle's own write-up, which cannot lean on the chronicle round it.
    pub fn context(&self, title: &str, remarks: Remarks, to_come: &[&str]) -> CampaignContext {
        let next = self.state.battles.get(self.index + 1);
        // A war ends by its own rules, which its chronicle tells, and not when its rows run out.
        let is_last = next.is_none() && to_come.is_empty() && self.state.war.is_none();
        let setting =
            self.setting("setting", &remarks).with("number", self.index + 1).with("campaign", mid_sentence(title));
        let setting = setting.tag("opening", self.index == 0).tag("closing", is_last && self.index > 0);
        let mut after = self.aftermath();
        let [ours, theirs] = SideId::BOTH.map(|side| self.victories(self.fought().meeting.army(side), self.index + 1));
        let side = if theirs > ours { DEFENDER } else { ATTACKER };
        if ours + theirs > 1 {
            let fact = self.about("score", side).with("wins", ours.max(theirs)).with("other_wins", ours.min(theirs));
            after.push(fact.tag("level", ours == theirs));
        }
        after.extend(match (next, to_come.first()) {
            (Some(next), _) => Some(Fact::new("next").with("battle", battle_name(next))),
            (None, Some(next)) => Some(Fact::new("next").with("battle", mid_sentence(next)).tag("to_come", true)),
            _ => is_last.then(|| Fact::new("campaign_over").maybe("army", self.state.leader().map(|it| army(&it)))),
        });
        let before = [setting].into_iter().chain(self.stakes(&remarks, is_last)).collect();
        CampaignContext { before, after, remarks, pasts: BTreeMap::new() }
    }
}

/// The player's notes on a battle, and its other columns in small print.
pub fn remarked(remarks: &Remarks) -> Vec<Block> {
    let particulars = remarks
        .particulars
        .iter()
        .map(|(heading, text)| format!("{}: {}", tidy(heading), tidy(text).trim_end_matches('.')));
    let particulars = Vec::from_iter(particulars).join(". ");
    let notes = remarks.notes.iter().filter_map(|note| quotation(note));
    notes.chain((!particulars.is_empty()).then(|| Block::Aside(particulars + "."))).collect()
}

impl Teller<'_> {
    pub(super) fn stakes(&mut self) {
        self.subject.context.iter().flat_map(|it| &it.before).for_each(|fact| self.say(fact.clone()));
    }

    pub(super) fn remarks(&mut self) {
        self.prose.add(self.subject.context.iter().flat_map(|it| remarked(&it.remarks)));
    }

    pub(super) fn sequel(&mut self) {
        if let Some(context) = &self.subject.context {
            self.heading(Fact::new("heading_sequel_campaign"));
            context.after.iter().for_each(|fact| self.say(fact.clone()));
        }
    }

    fn past(&self, topic: &'static str, units: Vec<UnitId>, (feat, battle): &(Feat, String)) -> Fact {
        let is_general = self.cast.is_general(units[0]);
        let fact = Fact::new(topic).with("named", units).with("battle", &**battle).tag("general", is_general);
        match feat {
            Feat::Returned => fact.tag("returned", true),
            Feat::Escaped => fact.tag("escaped", true),
            Feat::Destroyed(score) => fact.with("score", *score),
            Feat::Withstood(attacks) => fact.with("attacks", *attacks),
            Feat::Took(place) => fact.with("prize", &**place),
        }
    }

    /// The units of a side that have most to their names.
    pub(super) fn veterans(&mut self, side: SideId) {
        let mut pasts = BTreeMap::<(&(Feat, String), bool), Vec<UnitId>>::new();
        for (id, past) in
            self.subject.context.iter().flat_map(|it| &it.pasts).filter(|(id, _)| self.cast.unit(**id).side == side)
        {
            pasts.entry((past, !self.cast.is_general(*id))).or_default().push(*id);
        }
        let mut told = Vec::new();
        let is_theirs = self.prose.ours == Some(side.enemy());
        for ((past, _), mut units) in pasts.into_iter().rev() {
            if told.len() < if is_theirs { 1 } else { MOST_VETERANS }
                && !told.contains(&past)
                && (told.is_empty() || past.0 != Feat::Returned)
            {
                units.truncate(MOST_VETERANS);
                self.prose.break_off();
                self.say(self.past("veterans", units, past));
                told.push(past);
            }
        }
    }

    /// Recalls what one of the units that a deed destroyed had done before.
    pub(super) fn epitaph(&mut self, deed: &Deed) {
        let pasts = deed.gone().filter_map(|id| Some((self.subject.context.as_ref()?.pasts.get(&id)?, id)));
        let best = pasts.filter(|(past, _)| !self.mourned.contains(past)).max();
        if let Some((past, unit)) = best.filter(|_| !self.is(Register::Plain) && self.mourned.len() < MOST_VETERANS) {
            self.mourned.push(past);
            self.prose.break_off();
            self.say(self.past("epitaph", vec![unit], past).tag("sole", deed.gone().count() == 1));
        }
    }

    pub(super) fn legacy(&self) -> BattleMemory {
        let mut feats = Vec::new();
        let mut honour = |party: &super::wings::Party, feat: Feat| {
            let all = party.troops.iter().chain(&party.generals);
            feats.extend(all.filter(|id| self.cast.is_named(**id)).map(|id| (*id, feat.clone())));
        };
        for (party, score) in self.scores().into_iter().filter(|(_, score)| *score > 1) {
            honour(party, Feat::Destroyed(score));
        }
        for (at, deed) in self.deeds.iter().enumerate() {
            match (&deed.act, self.plot.stands.get(&at)) {
                (Act::Seizure { party, was_held: true }, _) => {
                    honour(party, Feat::Took(self.spot(deed.stage, party.square).name))
                }
                (Act::Clash(clash), Some((_, attacks))) => honour(&clash.defender, Feat::Withstood(*attacks)),
                _ => {}
            }
        }
        let winner = self.subject.chronicle.outcome().and_then(|outcome| outcome.winner);
        let is_telling = |clash: &Clash| winner.is_none_or(|winner| clash.favours() == Some(winner));
        let chief =
            self.plot.chief(self.deeds, |_, deed| deed.clash().is_some_and(is_telling) && deed.gone().next().is_some());
        let crux = chief.map(|at| &self.deeds[at]).and_then(|deed| {
            let clash = deed.clash()?;
            let mut mentions = Default::default();
            let mut noun =
                |value: FactValue, form| self.cast.noun(&value, ("", form), (Register::Historian, None), &mut mentions);
            let [paid, dealt] = [&clash.attacker, &clash.defender].map(|party| clash.gone(party));
            let fact = Fact::new("crux")
                .with("who", noun((&clash.attacker).into(), ""))
                .with("whom", noun((&clash.defender).into(), "obj"));
            let fact = fact
                .with("place", self.spot(deed.stage, clash.defender.square))
                .with("turn", FactValue::Turn(deed.turn));
            let fact = fact.tag("fire", clash.manner == ClashKind::Fire).tag("wiped", clash.wipes_out(&clash.defender));
            let fact = fact
                .tag("shattered", clash.wipes_out(&clash.attacker))
                .tag("repulsed", clash.is_withstood() && paid.len() > dealt.len());
            Some(fact.with("count", paid.len() + dealt.len()).tag("last", deed.turn == self.last_turn()))
        });
        BattleMemory { feats, crux }
    }
}
