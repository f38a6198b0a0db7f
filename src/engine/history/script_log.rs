//! The rows of the Log for what a battle's script brings: exits, returns, special rules, exhaustion and points.

use super::LogRow;
use super::log::{faces, needing};
use super::narrator::Narrator;
use crate::engine::rules::options::event_table::fill_in;
use crate::engine::rules::script::in_points;
use crate::engine::rules::{Effect, Event, EventSource, RuleId, ScoreCause, Throw};
use crate::words::capitalised;

impl Narrator<'_> {
    pub(super) fn script_row(&self, event: Event, dice: &[u8]) -> Option<LogRow> {
        Some(match event {
            Event::Exit { unit, square } => {
                self.about(unit, "exit", |it| format!("{it} left the field at {square}."))?.at(square).giving("exited")
            }
            Event::Drawn { unit } => {
                let say = |it: &str| format!("The dice ({}) picked {it} to come on.", faces(dice, 0));
                self.about(unit, "reinforcements", say)?.giving("picked")
            }
            Event::Returned { unit, .. } => {
                self.about(unit, "return", |it| format!("{it} returned as a fresh unit."))?.giving("returned")
            }
            Event::Rule { rule, throw, happened } => self.rule_row(rule, throw, happened, dice),
            Event::Ground { square, rule } => {
                let ground = self.scenario.rules.terrains.say(self.scenario.script.rules[rule.index()].ground);
                let text = format!("The ground at {square} became {ground}.");
                LogRow { phase: "terrain", text, ..LogRow::default() }.at(square).giving(ground)
            }
            Event::Exhausted { side } => {
                let text = "became exhausted, and could no longer assault or move nearer to the enemy";
                self.by_side(side, "exhausted", text).giving("exhausted")
            }
            Event::Score { side, points, change, causes } => {
                let did = if change < 0 { "lost" } else { "scored" };
                let causes: Vec<String> = causes.into_iter().flatten().map(|cause| self.cause(cause)).collect();
                let link = if causes.is_empty() { "" } else { ": " };
                let text =
                    format!("{did} {}, making {points}{link}{}", in_points(change.saturating_abs()), causes.join("; "));
                self.by_side(side, "points", &text).giving(points)
            }
            _ => return None,
        })
    }

    fn cause(&self, ScoreCause { goal, has_lapsed }: ScoreCause) -> String {
        let goal = &self.scenario.script.goals[usize::from(goal)];
        let worth = format!("{} for {}", goal.reward.points(), goal.earned_for());
        if has_lapsed { format!("the {worth} lapsed") } else { worth }
    }

    fn rule_row(&self, id: RuleId, throw: Option<Throw>, happened: bool, dice: &[u8]) -> LogRow {
        let scenario = self.scenario;
        let rule = &scenario.script.rules[id.index()];
        let name = scenario.name_of(EventSource::Rule(id));
        let side = rule.subject();
        let mut sentences = vec![match throw {
            Some(throw) if happened => format!("{name}: {}, and it happened.", needing(dice, throw)),
            Some(throw) => format!("{name}: {}, in vain.", needing(dice, throw)),
            None => format!("{}.", name.trim_end_matches('.')),
        }];

        if happened {
            let sentence = scenario.rules.special_rules[id.index()].sentence.trim();
            sentences.extend(fill_in(sentence, [self.side(side), self.side(side.enemy())]));
            let consequence = if rule.is_steady() {
                Some(format!("{}, {}", rule.turns(), rule.consequence(&scenario.rules, &scenario.sides)))
            } else if rule.effect.is_restriction() || rule.effect == Effect::Command {
                Some(format!("in this turn, {}", rule.consequence(&scenario.rules, &scenario.sides)))
            } else {
                rule.effect.consequence(rule.amount, rule.whom(&scenario.sides))
            };
            sentences.extend(consequence.map(|consequence| format!("{}.", capitalised(&consequence))));
        }

        let is_one_sided = rule.condition.is_some() || rule.sides[side] != rule.sides[side.enemy()];
        let row = LogRow {
            phase: "rule",
            side: is_one_sided.then_some(side),
            text: sentences.join(" "),
            is_secret: rule.is_secret && !happened,
            ..LogRow::default()
        };
        let row = row.giving(if happened { name } else { "none" });
        match throw {
            Some(throw) => row.modified(throw.modifier),
            None => row,
        }
    }
}
