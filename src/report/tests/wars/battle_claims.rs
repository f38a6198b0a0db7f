//! What is said of one battle of a campaign.

use super::claim::{WarClaim, troops_in};
use crate::campaign::{ATTACKER, CampaignState, DEFENDER, FoughtBy, RosterUnit, UnitStatus};
use crate::engine::battle::{Quality, SideId};

fn unit(state: &CampaignState, number: u32) -> Option<&RosterUnit> {
    state.units.iter().find(|unit| unit.number == number)
}

impl WarClaim<'_> {
    /// The side that the fact is about, whose enemy it must give too.
    fn side(&self) -> SideId {
        let meeting = &self.fought().meeting;
        let side = SideId::BOTH.into_iter().find(|side| meeting.army(*side) == self.army("side")).unwrap();
        assert_eq!(self.army("enemy"), meeting.army(side.enemy()));
        side
    }

    /// The one that the fact names. The General of an army is not its 2nd General.
    fn general_in<'s>(&self, state: &'s CampaignState) -> &'s RosterUnit {
        let named = state.units.iter().filter(|unit| self.text("names").contains(&unit.name));
        named.max_by_key(|unit| unit.name.len()).unwrap()
    }

    fn lost(&self, side: SideId) -> usize {
        self.fought().meeting.parts.iter().filter(|it| it.side == side && !it.is_general && it.fate.is_some()).count()
    }

    /// Each battle that a side's army had fought among the first so many, the latest first, and whether it won.
    fn record(&self, side: SideId, among: usize) -> Vec<(usize, Option<bool>)> {
        let army = self.fought().meeting.army(side).to_owned();
        let battles = self.campaign.state.battles[..among].iter().enumerate().rev();
        let own = battles.filter(|(_, it)| it.meeting.has_army(&army) && it.fought_by != FoughtBy::Walkover);
        own.map(|(at, it)| (at, it.winner.map(|side| it.meeting.armies[side].contains(&army)))).collect()
    }

    pub fn check_battle(&self) -> bool {
        let Some(states) = self.witness.battles.get(self.battle) else { return false };
        let fought = self.fought();
        let meeting = &fought.meeting;
        let remarks = || self.campaign.annotations().of_battle(&meeting.name);
        let strength = |side: SideId| meeting.armies[side].iter().map(|army| troops_in(&states.before, army)).sum();
        match self.fact.topic {
            "heading_battle" | "caption_field" | "full_story" => self.assert_battle(self.battle),
            "setting" | "when_and_where" => {
                assert!(self.maybe_count("number").is_none_or(|number| number == self.battle + 1));
                assert!(!self.has("closing") || self.battle + 1 == self.witness.battles.len());
                assert_eq!(self.text("province"), remarks().place.unwrap_or_default());
                match &meeting.site {
                    Some(_) => self.assert_date(self.instalment + 1),
                    None => assert_eq!(self.text("date"), remarks().when.first().map_or("", |(_, date)| date)),
                }
            }
            "stake" => assert_eq!(Some(self.text("stake")), remarks().stake.as_deref()),
            "under" => {
                let general = self.general_in(&states.before);
                assert!(general.is_ready() && meeting.has_army(&general.army));
            }
            "campaign_onset" => {
                assert_eq!(self.side(), ATTACKER);
                let (ours, theirs): (usize, usize) = (strength(ATTACKER), strength(DEFENDER));
                assert_eq!([self.count("count"), self.count("other_count")], [ours, theirs]);
                assert_eq!(
                    ["weaker", "even", "stronger"].map(|tag| self.has(tag)),
                    [ours < theirs, ours == theirs, ours > theirs]
                );
                for (slot, side) in [("led", ATTACKER), ("other_led", DEFENDER)] {
                    let mut own = states.before.ready(meeting.army(side));
                    assert!(!self.has(slot) || own.any(|unit| self.text(slot).contains(&unit.name)));
                }
            }
            "supports" => {
                self.assert_names("help", meeting.supports(ATTACKER));
                self.assert_names("other_help", meeting.supports(DEFENDER));
            }
            "campaign_result" => {
                let side = self.side();
                assert_eq!(fought.winner, (!self.has("drawn")).then_some(side));
                assert!(self.maybe_count("turns").is_none_or(|turns| turns == usize::from(fought.turns)));
                assert_eq!(self.has("table"), fought.fought_by == FoughtBy::OnTheTable);
                assert!(!self.has("upset") || strength(side) < strength(side.enemy()));
                assert_eq!(self.has("defending"), side == DEFENDER);
                for (tag, reason) in [
                    ("broke", "broken"),
                    ("destroyed", "destroyed"),
                    ("secured", "secured"),
                    ("exhausted", "exhausted"),
                ] {
                    assert!(!self.has(tag) || fought.reason == reason);
                }
            }
            "campaign_toll" => {
                let side = self.side();
                let [ours, theirs] = [side, side.enemy()].map(|side| self.lost(side));
                assert_eq!([self.count("lost"), self.count("other_lost")], [ours, theirs]);
                assert_eq!(side, fought.winner.unwrap_or(ATTACKER));
                assert_eq!([self.has("drawn"), self.has("level")], [fought.winner.is_none(), ours == theirs]);
                assert!(!self.has("dear") || ours > theirs);
                assert!(!self.has("cheap") || ours * 3 <= theirs);
                assert!(!self.has("unscathed") || ours == 0);
            }
            "walkover" => {
                assert_eq!(strength(self.side().enemy()), 0);
                assert_eq!(self.has("nobody"), strength(self.side()) == 0);
            }
            "rematch" => {
                let (last, has_won) = self.record(self.side(), self.battle)[0];
                assert_eq!(self.record(self.side().enemy(), self.battle)[0], (last, has_won.map(|won| !won)));
                assert_eq!(has_won, (!self.has("drawn")).then_some(false));
                assert_eq!(self.has("attacking"), self.side() == ATTACKER);
                self.assert_battle(last);
            }
            "form" => {
                let record = self.record(self.side(), self.battle);
                let result = (!self.has("drawn")).then_some(self.has("won"));
                assert_eq!(record.iter().take_while(|it| it.1 == result).count(), self.maybe_count("run").unwrap_or(1));
                assert!(!self.has("alike") || self.record(ATTACKER, self.battle)[0].1 == result);
                self.assert_battle(record[0].0);
            }
            "general_back" => {
                let general = self.general_in(&states.before);
                let status = if self.has("captive") { UnitStatus::Captured } else { UnitStatus::Lost };
                let earlier = &self.campaign.state.battles[..self.battle];
                let was_in = |at: &usize| earlier[*at].meeting.parts.iter().any(|part| part.unit == general.number);
                let had_status =
                    |state: &CampaignState| unit(state, general.number).is_some_and(|it| it.status == status);
                if self.has("battle") {
                    let last = (0..self.battle).rfind(was_in).unwrap();
                    self.assert_battle(last);
                    assert!(
                        had_status(&self.witness.battles[last].after)
                            || earlier[last].returned.contains(&general.number)
                    );
                } else {
                    assert!(self.witness.instalments[..self.instalment].iter().any(|it| had_status(&it.after)));
                }
                assert!(general.is_ready());
            }
            _ => return false,
        }
        true
    }

    pub fn check_aftermath(&self) -> bool {
        let Some(states) = self.witness.battles.get(self.battle) else { return false };
        let fought = self.fought();
        let part = |number: u32| fought.meeting.parts.iter().find(|part| part.unit == number);
        let was_lost =
            |number, is_general| part(number).is_some_and(|it| it.fate.is_some() && it.is_general == is_general);
        let is_ready = |state, number| unit(state, number).is_some_and(RosterUnit::is_ready);
        let is_elite = |state, number| unit(state, number).is_some_and(|it| it.quality == Quality::Elite);
        let assert_regiments = |names: Vec<&str>| {
            assert_eq!(self.count("count"), names.len());
            if self.has("names") {
                self.assert_names("names", names);
            }
        };
        match self.fact.topic {
            "general_lost" | "general_returned" => {
                let is_captive = |number| part(number).unwrap().fate == Some(crate::engine::battle::Fate::Captured);
                let is_so = |it| was_lost(it, true) && is_captive(it) == self.has("captive");
                self.assert_names(
                    "names",
                    self.units_where(|it| is_so(it) && is_ready(&states.after, it) == self.has("back")),
                );
            }
            "prisoner_freed" => {
                let was_captive = |it| unit(&states.before, it).is_some_and(|it| it.status == UnitStatus::Captured);
                self.assert_names("names", self.units_where(|it| was_captive(it) && is_ready(&states.after, it)));
            }
            "returned" => assert_regiments(self.units_where(|it| was_lost(it, false) && is_ready(&states.after, it))),
            "elite_lost" => {
                let is_gone = |it| was_lost(it, false) && !is_ready(&states.after, it);
                assert_regiments(self.units_where(|it| is_gone(it) && is_elite(&states.before, it)));
            }
            "new_elite" => {
                assert_regiments(self.units_where(|it| is_elite(&states.after, it) && !is_elite(&states.before, it)))
            }
            "record" => self.check_record(),
            "retreat" => {
                let army = fought.meeting.army(self.side());
                assert_eq!(self.side(), fought.winner.map_or(ATTACKER, SideId::enemy));
                let played = self.played();
                let [from, end] = [&played.before, &played.after].map(|state| state.map().unwrap().stations.get(army));
                let levies = &played.after.map().unwrap().seasons[self.instalment].levies;
                if self.has("province") {
                    let disbanded_in = levies.iter().find(|levy| levy.army == army).map(|levy| &levy.province);
                    let end = disbanded_in.or(end);
                    self.assert_names("province", end);
                    assert_eq!(self.has("back"), from == end);
                } else {
                    assert_eq!(self.maybe_count("count").unwrap_or(0), troops_in(&states.after, army));
                    self.assert_names(
                        "names",
                        states.after.ready(army).filter(|it| it.is_general()).map(|it| &it.name),
                    );
                    assert!(end.is_none() || levies.iter().any(|levy| levy.army == army));
                }
            }
            _ => return false,
        }
        true
    }

    fn check_record(&self) {
        let side = self.side();
        assert_eq!(self.fought().winner, Some(side));
        let ours = self.record(side, self.battle + 1);
        let theirs = self.record(side.enemy(), self.battle + 1);
        if let Some(run) = self.maybe_count("run") {
            assert_eq!(run, ours.iter().take_while(|it| it.1 == Some(true)).count());
        } else if let Some(tries) = self.maybe_count("tries") {
            assert!(tries == ours.len() && ours[1..].iter().all(|it| it.1 != Some(true)));
        } else if let Some(battles) = self.maybe_count("battles") {
            assert!(battles == theirs.len() && theirs[1..].iter().all(|it| it.1 != Some(false)));
        } else {
            assert_eq!([ours[1].1, theirs[1].1], [Some(false), Some(true)]);
            self.assert_battle(ours[1].0);
        }
    }
}
