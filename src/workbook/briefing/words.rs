//! What a battle's briefing says. It follows from the battle alone, and not from where the last run began.

use super::{Briefing, KnownBattle, choices};
use crate::engine::battle::SideId;
use crate::engine::commander::orders::{Allowance, TurnOptions};
use crate::engine::history::PlayedTurn;
use crate::engine::rules::{Choice, Event};
use crate::workbook::account;
use crate::workbook::mail::contents::BriefingSection;
use crate::workbook::sheets::OrdersColumn;

/// Of those since a player last had a go.
const MOST_TURNS: usize = 6;
/// Of those since he was last told.
const MOST_TURNS_OWED: usize = 40;

impl Briefing {
    /// The next order goes in `row`, as the sheet numbers it. The news goes back at least to the turn `since`.
    pub fn of_battle(
        known: &KnownBattle,
        row: Option<u32>,
        since: Option<u32>,
        col_of: &dyn Fn(OrdersColumn) -> Option<u32>,
    ) -> Self {
        let mut briefing =
            Self { columns: choices::columns(known, col_of), lists: choices::lists(known), ..Self::default() };
        briefing.say_what_is_wanted(known, row);

        briefing.add_section("What has happened", known.news(known.first_turn_to_tell(since)));
        if known.battle.is_finished() {
            return briefing;
        }
        for side in SideId::BOTH.into_iter().filter(|side| known.is_own(*side)) {
            let title = format!("Standing orders of {}", known.setup.sides[side].name);
            briefing.add_section(&title, account::standing_orders(known.battle, side));
        }
        for (title, lines) in known.stakes.sections() {
            briefing.add_section(title, lines);
        }
        briefing.options = options(known);
        briefing
    }

    pub fn add_section(&mut self, title: &str, lines: Vec<String>) {
        if !lines.is_empty() {
            self.sections.push(BriefingSection::new(title, lines));
        }
    }

    fn say_what_is_wanted(&mut self, known: &KnownBattle, row: Option<u32>) {
        let battle = known.battle;
        if battle.is_finished() {
            self.heading = "The battle is over.".to_owned();
            self.facts = account::result_in(battle.chronicle(), &known.setup).lines().map(str::to_owned).collect();
            return;
        }

        let from_row = row.map(|row| format!("From row {row}, give")).unwrap_or("Give".to_owned());
        match known.asked.as_deref() {
            Some(asked) => {
                self.heading = format!("{}.", account::allowance(asked, &known.rules));
                if known.wants_answer() {
                    self.facts.extend(asked.so_far.last().map(|throw| throw.text.clone()));
                    self.facts.extend(account::options(asked));
                    let in_row = row.map(|row| format!("In row {row}, pick")).unwrap_or("Pick".to_owned());
                    self.steps.push(format!("{in_row} the Action re-roll or keep."));
                } else {
                    self.facts.extend(account::without_orders(asked));
                    self.steps = steps_for(asked, known, &from_row);
                }
            }
            None => {
                let turn = battle.turn() + 1;
                self.heading = match (known.side, known.awaited) {
                    (None, _) => format!("The run has stopped before turn {turn}."),
                    (_, Some(enemy)) => format!("Turn {turn} waits for {}.", known.setup.sides[enemy].name),
                    (_, None) if known.so_far.is_some() => format!("Turn {turn} has been begun."),
                    (_, None) => format!("Turn {turn} is next."),
                };
                if known.side.is_some() {
                    self.facts.push("Any orders that you give now will wait for your next go.".to_owned());
                }
                self.steps.push(format!("{from_row} any orders, a row for each."));
            }
        }

        if choices::may_stand(known) {
            self.steps.push(account::STANDING_ORDERS.to_owned());
        }
        self.steps.push(match known.side {
            Some(_) => "Then save this file, and send it back to the umpire.".to_owned(),
            None => "Then save this file, and give it to Boardless again.".to_owned(),
        });
    }
}

/// How to answer when wings are to act, or units to come on.
fn steps_for(asked: &TurnOptions, known: &KnownBattle, give: &str) -> Vec<String> {
    let must_name_side = SideId::BOTH.into_iter().all(|side| known.is_own(side));
    if !asked.entries.is_empty() {
        let side = if must_name_side { "its Side, " } else { "" };
        return vec![
            format!("{give} each a row with the Action enter."),
            format!("Pick {side}the unit under Wing, and its square under Move to."),
            "With no square, your general chooses.".to_owned(),
        ];
    }

    let noun = account::noun(&known.rules.settings);
    let or_pass = if asked.may_pass { ", or pick the Action pass" } else { "" };
    let side = if must_name_side { "its Side and " } else { "" };
    let mut steps = vec![
        format!("{give} a row to each {noun} that is to act{or_pass}."),
        format!("Pick {side}its Wing, and then a Move to, a Target or both."),
    ];
    if asked.wings.iter().any(|wing| wing.here.contains(&Choice::Exit)) {
        steps.push("To leave the field, pick only its Wing and the Action exit.".to_owned());
    }
    if asked.allowance == Allowance::Unrolled {
        steps.push(account::ROLLING_FOR_COMMAND.to_owned());
    }
    steps
}

fn options(known: &KnownBattle) -> Option<BriefingSection> {
    let noun = account::noun(&known.rules.settings);
    let (title, lines) = match known.asked.as_deref() {
        Some(_) if known.wants_answer() => return None,
        Some(asked) if !asked.entries.is_empty() => ("What each unit may do".to_owned(), account::options(asked)),
        Some(asked) => (format!("What each {noun} may do"), account::options(asked)),
        None => {
            let lines = known.wings.iter().map(account::options_of).collect();
            (format!("What each {noun} could do as things stand"), lines)
        }
    };
    (!lines.is_empty()).then(|| BriefingSection::new(title, lines))
}

impl KnownBattle<'_> {
    /// Whether it is asked about a throw, and not for orders.
    pub fn wants_answer(&self) -> bool {
        self.asked.as_ref().is_some_and(|asked| matches!(asked.allowance, Allowance::Reroll(_)))
    }

    /// The last turn in which its side had a go, or an earlier one if standing orders have been at work since.
    pub fn first_turn_to_tell(&self, since: Option<u32>) -> u32 {
        let turns = self.battle.chronicle().runs().flat_map(|run| &run.turns);
        let last_own = turns.filter(|turn| self.has_go_in(turn)).last().map_or(0, |turn| turn.number);
        let next = usize::from(self.battle.turn()) + 1;
        let mut first = usize::from(last_own).max(next.saturating_sub(MOST_TURNS));

        if let Some(since) = since {
            first = first.min(since as usize);
        } else if self.orders().any(|order| order.action.is_standing()) {
            first = first.min(next.saturating_sub(self.battle.turns_per_run.map_or(usize::MAX, usize::from)));
        }
        first.max(next.saturating_sub(MOST_TURNS_OWED)) as u32
    }

    fn has_go_in(&self, turn: &PlayedTurn) -> bool {
        turn.entries.iter().any(|entry| match entry.event {
            Event::Command { side, .. } | Event::Activation { side, .. } | Event::Pass { side } => self.is_own(side),
            _ => false,
        })
    }

    /// A line for each turn from this one, and for what there has been of the turn in hand.
    pub fn news(&self, first: u32) -> Vec<String> {
        let mut news = Vec::new();
        let chronicle = self.battle.chronicle();
        for run in chronicle.runs() {
            for turn in run.turns.iter().filter(|turn| u32::from(turn.number) >= first) {
                let happenings = self.happenings(&turn.entries, &run.scenario.rules);
                news.push(format!("Turn {}. {}", turn.number, happenings.as_deref().unwrap_or(account::NOTHING)));
            }
        }

        if let Some(so_far) = &self.so_far
            && let Some(happenings) = self.happenings(so_far, &chronicle.latest.scenario.rules)
        {
            let unshown = if self.side.is_none() { ", which only the map shows yet" } else { "" };
            news.push(format!("Turn {} so far{unshown}. {happenings}", self.battle.turn() + 1));
        }
        news
    }
}
