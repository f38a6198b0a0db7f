//! What followed from a battle: who was gone and who came back, and where the beaten army went.

use super::names::{mid_sentence, realm};
use super::{ArmyResult, CampaignSoFar, RecordEntry, run_of};
use crate::campaign::war::map::Setback;
use crate::campaign::{ATTACKER, DEFENDER, DepartureCause, FoughtBy};
use crate::engine::battle::{Fate, PerSide, Quality, SideId};
use crate::report::story::fact::Fact;

/// More regiments than this are counted, and not named.
const MOST_REGIMENTS_NAMED: usize = 3;
/// Fewer victories running are no news.
const SHORTEST_RUN: usize = 3;

impl CampaignSoFar<'_> {
    /// What a battle's own write-up ends with, if it stands alone.
    pub(super) fn sequel(&self) -> Vec<Fact> {
        let mut facts = self.after_full_story();
        let state = &self.saga.campaign.state;
        facts.extend(self.province_after());
        facts.extend(self.political_sequel());
        if state.war.is_none() {
            facts.extend(self.score());
            facts.extend(self.next());
        }
        facts
    }

    /// For a reader who has been told of every loss.
    pub fn after_full_story(&self) -> Vec<Fact> {
        let mut facts = Vec::new();
        facts.extend(self.generals_lost("general_returned", Fate::Captured, true));
        facts.extend(self.generals_lost("general_returned", Fate::Removed, true));
        facts.extend(self.prisoners_freed());
        facts.extend(self.troops_back());
        facts.extend(self.new_elite());
        facts.extend(self.retreat());
        facts.extend(self.winners_record());
        facts
    }

    /// For a reader who has been told only the result and the toll.
    pub fn after_summary(&self) -> Vec<Fact> {
        let mut facts = Vec::new();
        facts.extend(self.elite_lost());
        for fate in [Fate::Captured, Fate::Removed] {
            facts.extend(self.generals_lost("general_lost", fate, false));
            facts.extend(self.generals_lost("general_lost", fate, true));
        }
        facts.extend(self.prisoners_freed());
        facts.extend(self.retreat());
        // A war on a map has so many battles that it gives its armies' strengths by the season.
        if self.saga.map().is_none() {
            facts.extend(self.troops_back());
        }
        facts.extend(self.winners_record());
        facts
    }

    /// Those who were captured, or else lost in any other way; and who came back at once, or else did not.
    fn generals_lost(&self, topic: &'static str, fate: Fate, came_back: bool) -> Option<Fact> {
        let were_captives = fate == Fate::Captured;
        let mut generals = Vec::new();
        for part in self.fought.meeting.parts.iter().filter(|part| part.is_general && part.is_lost()) {
            let is_captive = part.fate == Some(Fate::Captured);
            if is_captive == were_captives && self.fought.returned.contains(&part.unit) == came_back {
                generals.push(part.unit);
            }
        }
        let fact = Fact::new(topic).with("names", self.saga.units(&generals, "general"));
        (!generals.is_empty()).then(|| fact.tag("captive", were_captives).tag("back", came_back))
    }

    /// The generals who had been prisoners since an earlier battle.
    fn prisoners_freed(&self) -> Option<Fact> {
        let mut freed = self.fought.returned.clone();
        freed.retain(|unit| self.fought.meeting.parts.iter().all(|part| part.unit != *unit));
        (!freed.is_empty()).then(|| Fact::new("prisoner_freed").with("names", self.saga.units(&freed, "general")))
    }

    fn troops_back(&self) -> Option<Fact> {
        let parts = self.fought.meeting.parts.iter().filter(|part| !part.is_general);
        let back: Vec<u32> = parts.map(|part| part.unit).filter(|unit| self.fought.returned.contains(unit)).collect();
        self.regiments("returned", &back)
    }

    fn new_elite(&self) -> Option<Fact> {
        let promoted = self.fought.promoted.iter().filter(|(_, quality)| *quality == Quality::Elite);
        self.regiments("new_elite", &promoted.map(|(unit, _)| *unit).collect::<Vec<_>>())
    }

    /// Those that did not come back from it.
    fn elite_lost(&self) -> Option<Fact> {
        let lost = self.fought.meeting.parts.iter().filter(|part| part.is_lost() && !part.is_general);
        let mut elite: Vec<u32> = lost.map(|part| part.unit).collect();
        elite.retain(|unit| !self.fought.returned.contains(unit) && self.was_elite(*unit));
        self.regiments("elite_lost", &elite)
    }

    /// For a unit that was lost in this battle. The roll has only what it is today.
    fn was_elite(&self, number: u32) -> bool {
        let state = &self.saga.campaign.state;
        let revival = state.revivals.iter().find(|revival| revival.unit == number && revival.after > self.index);
        let (quality, until) = match revival {
            Some(revival) => (Some(revival.quality), revival.after),
            None => (state.units.iter().find(|unit| unit.number == number).map(|unit| unit.quality), usize::MAX),
        };
        let mut later = state.battles.iter().take(until).skip(self.index);
        quality == Some(Quality::Elite) && !later.any(|fought| fought.promoted.contains(&(number, Quality::Elite)))
    }

    fn regiments(&self, topic: &'static str, numbers: &[u32]) -> Option<Fact> {
        let fact = Fact::new(topic).with("count", numbers.len());
        match numbers.len() {
            0 => None,
            1..=MOST_REGIMENTS_NAMED => Some(fact.with_required("names", self.saga.units(numbers, "unit"))),
            _ => Some(fact),
        }
    }

    /// On a map, what became of the army that had the worst of it. That is not known until the season is over.
    fn retreat(&self) -> Option<Fact> {
        let saga = self.saga;
        let meeting = &self.fought.meeting;
        let season = meeting.site.as_ref()?.season;
        let (_, map) = saga.map()?;
        if map.finished() < usize::from(season) {
            return None;
        }
        // A draw is the defender's.
        let side = self.fought.winner.unwrap_or(DEFENDER).enemy();
        let army = meeting.army(side);
        let march = saga.march_to(meeting, army)?;

        let fact = self.about("retreat", side).tag("drawn", self.fought.winner.is_none());
        let state = &saga.campaign.state;
        let mut prisoners = Vec::new();
        for departure in state.departures.iter().filter(|it| it.army == army && it.season == Some(season)) {
            let is_general = state.units.iter().any(|unit| unit.number == departure.unit && unit.is_general());
            if is_general && departure.cause == DepartureCause::Surrendered {
                prisoners.push(departure.unit);
            }
        }
        let fact = fact.with_required("names", saga.units(&prisoners, "general"));
        match (march.setback?, &march.end) {
            (Setback::Repulsed | Setback::Dislodged, Some(end)) => {
                Some(fact.with("province", saga.province(end, None)).tag("back", *end == march.from))
            }
            (Setback::Surrendered, _) => Some(fact.with("count", march.units[1] as usize).tag("surrendered", true)),
            // The player may have taken it off the map, or have sent its troops to rest.
            (Setback::Destroyed, _) if self.is_wiped_out(army) => Some(fact.tag("destroyed", true)),
            _ => None,
        }
    }

    fn is_wiped_out(&self, army: &str) -> bool {
        let mut troops = self.fought.meeting.parts.iter().filter(|part| part.army == army && !part.is_general);
        let has_fought = troops.clone().next().is_some();
        has_fought && troops.all(|part| part.is_lost() && !self.fought.returned.contains(&part.unit))
    }

    /// Who took the province that was fought for, or lay before it, when the season ended.
    fn province_after(&self) -> Option<Fact> {
        let site = self.fought.meeting.site.as_ref()?;
        let (theatre, map) = self.saga.map()?;
        let season = map.seasons.get(usize::from(site.season).checked_sub(1)?)?;
        let taker = season.taken.iter().find(|(province, _)| *province == site.province).map(|(_, taker)| taker);
        let name = taker.or(season.siege_of(&site.province).map(|siege| &siege.realm))?;
        let province = self.saga.province(&site.province, theatre.realms.find(name));
        Some(
            Fact::new("province_after")
                .with("realm", realm(name))
                .with("province", province)
                .tag("taken", taker.is_some()),
        )
    }

    /// `None` unless there is something to remark on.
    fn winners_record(&self) -> Option<Fact> {
        let winner = self.fought.winner.filter(|_| self.fought.fought_by != FoughtBy::Walkover)?;
        // The winner's record begins with this battle, and the loser's with the one before.
        let winners = self.record(winner, self.index + 1);
        let losers = self.record(winner.enemy(), self.index);
        let fact = self.about("record", winner);

        let run = run_of(ArmyResult::Won, &winners);
        if run >= SHORTEST_RUN {
            return Some(fact.with("run", run));
        }
        let is_overdue = winners.len() >= SHORTEST_RUN && !winners[1..].iter().any(RecordEntry::is_win);
        if is_overdue {
            return Some(fact.with("tries", winners.len()));
        }
        let was_unbeaten = losers.len() + 1 >= SHORTEST_RUN && !losers.iter().any(RecordEntry::is_defeat);
        if was_unbeaten {
            return Some(fact.with("battles", losers.len() + 1).tag("unbeaten", true));
        }
        let last = winners.get(1).filter(|ours| ours.is_defeat())?;
        last.is_against(losers.first()?).then(|| fact.with("battle", self.name_of(last)))
    }

    /// The two armies' victories after this battle, once they have more than one between them.
    fn score(&self) -> Option<Fact> {
        let wins = PerSide::from_fn(|side| self.victories(self.fought.meeting.army(side), self.index + 1));
        if wins[ATTACKER] + wins[DEFENDER] <= 1 {
            return None;
        }
        let leader: SideId = if wins[DEFENDER] > wins[ATTACKER] { DEFENDER } else { ATTACKER };
        let fact = self.about("score", leader).with("wins", wins[leader]).with("other_wins", wins[leader.enemy()]);
        Some(fact.tag("level", wins[ATTACKER] == wins[DEFENDER]))
    }

    /// In a list of fixtures.
    fn next(&self) -> Option<Fact> {
        let campaign = self.saga.campaign;
        if self.index + 1 < self.battles().len() {
            return Some(Fact::new("next").with("battle", self.saga.battle_names[self.index + 1].in_sentence.as_str()));
        }
        Some(match campaign.remaining().first() {
            Some(next) => Fact::new("next").with("battle", mid_sentence(next)).tag("to_come", true),
            None => Fact::new("campaign_over").maybe("army", campaign.state.leader().map(|it| self.saga.army(&it))),
        })
    }
}
