//! What is said of a war of politics, of a list of fixtures, and of any campaign's cost.

use super::claim::WarClaim;
use crate::campaign::war::WarEnding;
use crate::campaign::{CampaignState, DepartureCause, FoughtBattle, FoughtBy, UnitStatus};

fn victories(state: &CampaignState, army: &str) -> usize {
    state.battles.iter().filter(|fought| fought.winner_name() == Some(army)).count()
}

fn toll(fought: &FoughtBattle) -> usize {
    fought.meeting.parts.iter().filter(|part| !part.is_general && part.fate.is_some()).count()
}

impl WarClaim<'_> {
    pub fn check_politics(&self) -> bool {
        let played = self.played();
        let (Some(before), Some(after)) = (played.before.politics(), played.after.politics()) else { return false };
        let settings = &self.campaign.setup.settings;
        let side = || after.sides.iter().position(|side| side == self.army("side")).unwrap();
        let change = |side: usize| i32::from(after.score.tokens[side]) - i32::from(before.score.tokens[side]);
        let result = self.campaign.setup.result(&played.after);
        match self.fact.topic {
            "politics_lead" => assert_eq!([self.army("side"), self.army("enemy")], after.sides),
            "tokens_before" | "tokens_after" | "tokens_now" | "tokens_at_peace" => {
                let score = if self.fact.topic == "tokens_before" { before.score } else { after.score };
                let [ours, theirs] = [side(), 1 - side()].map(|side| usize::from(score.tokens[side]));
                assert_eq!([self.count("count"), self.count("other_count")], [ours, theirs]);
                assert!(ours >= theirs && self.has("level") == (ours == theirs));
                assert_eq!(self.maybe_count("free").unwrap_or(0), usize::from(score.uncontrolled(settings)));
            }
            "action" => {
                assert_eq!(self.fought().winner_name(), (!self.has("drawn")).then(|| self.army("side")));
                let tags = ["claim", "agitate", "seize", "proclaim"].map(|tag| self.has(tag));
                let expected = match (tags, self.has("failed")) {
                    ([true, ..], _) => [1, 0],
                    ([_, true, ..], false) => [0, -1],
                    ([_, _, true, _], false) => [1, -1],
                    ([.., true], true) => [-1, 0],
                    _ => [0, 0],
                };
                assert_eq!([change(side()), change(1 - side())], expected);
                let is_proclaimed = result.is_some_and(|result| result.ending == WarEnding::Proclamation);
                assert_eq!(is_proclaimed, self.has("proclaim") && !self.has("failed"));
            }
            "action_die" => {
                let taken = after.rounds.last().unwrap().action_taken.unwrap();
                assert_eq!(self.count("die") <= self.count("needed"), taken.succeeds());
            }
            "spirits" => {
                let [was, now] = [before, after].map(|politics| politics.command_penalty(self.army("side"), settings));
                assert!(was != now && self.has("worse") == (now > was) && self.has("deeper") == (was.min(now) > 0));
                assert_eq!(self.fought().winner_name() == Some(self.army("side")), !self.has("worse"));
            }
            "last_token" => {
                self.assert_names("side", (0..2).filter(|it| after.score.tokens[*it] == 1).map(|it| &after.sides[it]))
            }
            "battle_limit" => {
                assert_eq!(self.count("battles") + played.after.battles.len(), usize::from(settings.battle_limit))
            }
            "political_peace" => {
                let result = result.unwrap();
                assert_eq!(result.winner.as_deref(), (!self.has("drawn")).then(|| self.army("side")));
                assert_eq!(self.count("battles"), played.after.battles.len());
                assert!(self.has("proclaimed") || self.has("limit") || after.score.tokens[1 - side()] == 0);
            }
            "battles_won" => {
                let wins = [side(), 1 - side()].map(|side| victories(&played.after, &after.sides[side]));
                assert_eq!([self.count("wins"), self.count("other_wins")], wins);
            }
            _ => return false,
        }
        true
    }

    pub fn check_fixtures(&self) -> bool {
        let played = self.played();
        let end = &self.campaign.state;
        let is_last = self.instalment + 1 == self.witness.instalments.len();
        let surrendered = end.departures.iter().filter(|it| it.cause == DepartureCause::Surrendered);
        let surrendered =
            surrendered.filter(|it| end.units.iter().any(|unit| unit.number == it.unit && !unit.is_general())).count();
        match self.fact.topic {
            "campaign_lead" => self.assert_names("armies", end.armies()),
            "campaign_length" => assert_eq!(self.count("battles"), end.battles.len()),
            "standings" => {
                let state = if self.has("then") { &played.before } else { &played.after };
                assert_eq!(state.leader().as_deref(), self.has("side").then(|| self.army("side")));
                assert_eq!(self.has("over"), is_last && !self.has("then"));
                assert!(self.maybe_count("fought").is_none_or(|fought| fought == state.battles.len()));
                if let Some(wins) = self.maybe_count("wins") {
                    let as_many = state.armies().into_iter().filter(|army| victories(state, army) == wins).count();
                    assert!(wins == victories(state, self.army("side")) && self.has("narrow") == (as_many > 1));
                }
            }
            "decider" => {
                assert!(
                    is_last && end.armies().iter().all(|army| victories(&played.before, army) <= self.count("wins"))
                );
                assert_eq!(
                    ["side", "enemy"].map(|it| victories(&played.before, self.army(it))),
                    [self.count("wins"); 2]
                );
            }
            "score" => {
                let wins = ["side", "enemy"].map(|it| victories(&played.after, self.army(it)));
                assert_eq!([self.count("wins"), self.count("other_wins")], wins);
            }
            "next" => {
                self.assert_battle(self.battle + 1);
                assert!(!self.has("last") || self.battle + 2 == end.battles.len());
            }
            "next_stake" => {
                let next = self.campaign.annotations().of_battle(&end.battles[self.battle + 1].meeting.name);
                assert_eq!(next.stake.unwrap(), self.text("stake"));
            }
            "campaign_over" => {
                assert!(is_last && end.leader().as_deref() == self.has("army").then(|| self.army("army")))
            }
            "campaign_bill" => {
                assert_eq!(self.count("count"), end.battles.iter().map(toll).sum::<usize>() + surrendered);
                assert_eq!(
                    self.count("battles"),
                    end.battles.iter().filter(|it| it.fought_by != FoughtBy::Walkover).count()
                );
            }
            "surrenders" => assert_eq!(self.count("count"), surrendered),
            "bloodiest" => {
                let mut as_bloody = (0..end.battles.len()).filter(|at| toll(&end.battles[*at]) >= self.count("count"));
                self.assert_battle(as_bloody.next().unwrap());
                assert_eq!(as_bloody.next(), None);
            }
            "best_general" => {
                let as_good = end.units.iter().filter(|unit| usize::from(unit.victories) >= self.count("wins"));
                self.assert_names("names", as_good.map(|unit| &unit.name));
            }
            "generals_gone" => {
                let status = if self.has("captive") { UnitStatus::Captured } else { UnitStatus::Lost };
                let gone = end.units.iter().filter(|it| it.is_general() && it.status == status && !it.is_disbanded);
                self.assert_names("names", gone.map(|unit| &unit.name));
            }
            _ => return false,
        }
        true
    }
}
