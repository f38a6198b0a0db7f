//! How a battle came about, and what it was fought for.

use super::names::{campaign_name, mid_sentence, realm};
use super::{ArmyResult, CampaignSoFar, Framing, RecordEntry, run_of};
use crate::campaign::{ATTACKER, DEFENDER, DepartureCause};
use crate::engine::battle::{Fate, PerSide, SideId};
use crate::report::story::fact::Fact;
use crate::report::story::wording::tidy;

const DIGITS_IN_A_YEAR: usize = 4;

/// Why a general had been away from his army.
struct Absence {
    /// The place in the books of the battle that he was lost in. `None` if he surrendered with his army.
    battle: Option<usize>,
    was_captive: bool,
    /// The books say when he came back. Otherwise the player put him back on the roll.
    has_known_end: bool,
}

impl CampaignSoFar<'_> {
    /// What a battle's own write-up begins with.
    pub(super) fn occasion(&self, framing: Framing) -> Vec<Fact> {
        let mut facts = Vec::new();
        let has_own_setting = !self.remarks.when.is_empty() || self.remarks.place.is_some();
        if framing != Framing::InSeason || has_own_setting {
            facts.push(self.setting());
        }
        match framing {
            Framing::Alone | Framing::Uncounted => {
                facts.extend(self.errand().into_iter().chain(self.tokens_at_stake()))
            }
            Framing::InPost => facts.extend(self.errand()),
            Framing::InSeason => {}
        }
        facts.extend(self.worth(framing));
        facts.extend(self.stake());
        facts.extend(self.form());
        facts.extend(self.generals_back(|_| true));
        facts
    }

    fn setting(&self) -> Fact {
        let mut fact = self.with_setting(Fact::new("setting"));
        if let Some(site) = &self.fought.meeting.site
            && self.remarks.when.is_empty()
        {
            fact = fact.with_required("date", self.saga.date(site.season.into()));
        }
        fact.with("number", self.index + 1)
            .with("campaign", campaign_name(&self.saga.campaign.title))
            .tag("closing", self.is_last_fixture() && self.index > 0)
    }

    /// When and where, in the player's own columns.
    pub fn with_setting(&self, fact: Fact) -> Fact {
        let when = &self.remarks.when;
        let date: Vec<String> = when.iter().map(|(heading, text)| part_of_date(heading, text)).collect();
        fact.with_required("date", date.join(" "))
            .tag("day", when.iter().any(|(heading, text)| names_a_day(heading, text)))
            .with_required("province", self.remarks.place.as_deref().map(mid_sentence).unwrap_or_default())
    }

    /// On a map, who wanted the province and why.
    fn errand(&self) -> Option<Fact> {
        let saga = self.saga;
        let meeting = &self.fought.meeting;
        let (theatre, map) = saga.map()?;
        let site = meeting.site.as_ref()?;
        let province = theatre.land.find(&site.province)?;
        let attacker = saga.realm_in(meeting, meeting.army(ATTACKER))?;
        let defender = saga.realm_in(meeting, meeting.army(DEFENDER))?;

        let position = theatre.before_season(map, site.season.into());
        let owner = position.owners[province];
        let capital_of = theatre.capitals(map)[province];
        let is_friend = |one: Option<usize>, other| one.is_some_and(|one| theatre.realms.are_friends(one, other));
        let besieger = position.sieges.iter().find(|siege| siege.province == province).map(|siege| siege.realm);
        let named = |place: usize| realm(&theatre.realms[place].name);
        let is_invasion = is_friend(owner, defender);
        let is_rescue = is_friend(owner, attacker);

        let fact = Fact::new("errand")
            .with("realm", named(attacker))
            .with("foe", named(defender))
            .with("army", saga.army(meeting.army(ATTACKER)))
            .with("other_army", saga.army(meeting.army(DEFENDER)))
            .with("province", saga.province_in_full(&site.province, Some(attacker)))
            .maybe("owner", owner.filter(|_| is_invasion && capital_of.is_none()).map(named))
            .tag("own", capital_of == Some(attacker))
            .tag("foes", capital_of == Some(defender))
            .tag("invasion", is_invasion)
            .tag("rescue", is_rescue)
            .tag("relief", is_rescue && is_friend(besieger, defender));
        Some(fact)
    }

    /// On a map, that the province was a centre; or a capital, where no errand says so.
    fn worth(&self, framing: Framing) -> Option<Fact> {
        let (theatre, map) = self.saga.map()?;
        let province = theatre.land.find(&self.fought.meeting.site.as_ref()?.province)?;
        let fact = Fact::new("worth").with("total", theatre.land.centres());
        match theatre.capitals(map)[province] {
            _ if self.remarks.stake.is_some() => None,
            Some(owner) => {
                (framing == Framing::InSeason).then(|| fact.with("owner", realm(&theatre.realms[owner].name)))
            }
            None => theatre.land[province].is_centre.then_some(fact),
        }
    }

    /// In the player's words, or else that the whole campaign hung on it.
    pub fn stake(&self) -> Option<Fact> {
        let Some(stake) = &self.remarks.stake else { return self.decider() };
        Some(stake_fact("stake", stake))
    }

    /// The last battle decides the campaign if its two armies share the lead.
    fn decider(&self) -> Option<Fact> {
        if self.index == 0 || !self.is_last_fixture() {
            return None;
        }
        let meeting = &self.fought.meeting;
        let armies = self.saga.campaign.state.armies();
        let best = armies.iter().map(|army| self.victories(army, self.index)).max()?;
        let is_in_lead = |side| self.victories(meeting.army(side), self.index) == best;
        let fact = self.about("decider", ATTACKER).with("wins", best).tag("winless", best == 0);
        SideId::BOTH.into_iter().all(is_in_lead).then_some(fact)
    }

    /// How the two armies had last fared: against each other, or else each by itself.
    fn form(&self) -> Vec<Fact> {
        let records = PerSide::from_fn(|side| self.record(side, self.index));
        if let (Some(attackers), Some(defenders)) = (records[ATTACKER].first(), records[DEFENDER].first())
            && attackers.is_against(defenders)
        {
            let loser = if attackers.is_win() { DEFENDER } else { ATTACKER };
            let fact = self.about("rematch", loser).with("battle", self.name_of(attackers));
            return vec![fact.tag("drawn", attackers.result == ArmyResult::Drawn).tag("attacking", loser == ATTACKER)];
        }

        let mut facts = Vec::new();
        let mut result_told = None;
        for side in SideId::BOTH {
            let Some(last) = records[side].first() else { continue };
            let run = run_of(last.result, &records[side]);
            let fact = self
                .about("form", side)
                .with("battle", self.name_of(last))
                .maybe("run", (run > 1).then_some(run))
                .tag("won", last.is_win())
                .tag("beaten", last.is_defeat())
                .tag("drawn", last.result == ArmyResult::Drawn)
                .tag("alike", result_told == Some(last.result));
            facts.push(fact);
            result_told = Some(last.result);
        }
        facts
    }

    pub(super) fn name_of(&self, entry: &RecordEntry) -> &str {
        &self.saga.battle_names[entry.battle].in_sentence
    }

    /// The generals whom the player has put back on the roll, so that the books have no word of their coming back.
    pub fn generals_put_back(&self) -> Vec<Fact> {
        self.generals_back(|absence| !absence.has_known_end)
    }

    /// Those who were lost when they last took the field.
    fn generals_back(&self, is_told: fn(&Absence) -> bool) -> Vec<Fact> {
        let mut facts = Vec::new();
        for part in self.fought.meeting.parts.iter().filter(|part| part.is_general) {
            let Some(absence) = self.absence_of(part.unit).filter(is_told) else { continue };
            let fact = Fact::new("general_back")
                .with("names", self.saga.units(&[part.unit], "general"))
                .maybe("battle", absence.battle.map(|battle| self.saga.battle_names[battle].in_sentence.as_str()))
                .tag("captive", absence.was_captive);
            facts.push(fact);
        }
        facts
    }

    fn absence_of(&self, general: u32) -> Option<Absence> {
        let departures = &self.saga.campaign.state.departures;
        let mut has_known_end = false;
        for (battle, fought) in self.battles()[..self.index].iter().enumerate().rev() {
            let mut since = departures.iter().filter(|it| it.unit == general && it.after == battle + 1);
            if since.any(|departure| departure.cause == DepartureCause::Surrendered) {
                return Some(Absence { battle: None, was_captive: true, has_known_end });
            }
            has_known_end |= fought.returned.contains(&general);
            if let Some(part) = fought.meeting.parts.iter().find(|part| part.unit == general) {
                let was_captive = part.fate == Some(Fate::Captured);
                return part.is_lost().then_some(Absence { battle: Some(battle), was_captive, has_known_end });
            }
        }
        None
    }
}

/// What the player has typed as a battle's stake.
pub fn stake_fact(topic: &'static str, typed: &str) -> Fact {
    // A capital may be a name's, or only that of the start of a cell.
    let stake = mid_sentence(typed);
    let is_clear = stake.starts_with(char::is_lowercase) || !stake.contains(' ');
    Fact::new(topic).with_required("stake", stake).tag("clear", is_clear)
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
