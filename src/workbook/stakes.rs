//! What a battle is fought for, in words: how each side wins, how near it is, and the special rules.

use super::WorkbookBattle;
use crate::engine::battle::{Arrival, PerSide, Setup, SideId, UnitPlace};
use crate::engine::rules::script::{RowCell, RuleId};
use crate::engine::rules::{Game, Scenario};
use crate::problem::Location;

/// Who is to be told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Whoever has made the scenario, and so may see all of it.
    Designer,
    /// Nobody who commands knows of an ambush until it is sprung.
    Commanders,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Stakes {
    pub ways: Vec<WayOfWinning>,
    /// What decides the battle if none of those does.
    pub otherwise: Vec<String>,
    /// The limits on each side, and then the special rules.
    pub special_rules: Vec<String>,
    /// `Red 2, Blue 0`, if either side can score.
    pub score: Option<String>,
    /// Whether the battle has a Victory sheet or any rule of its own.
    pub is_scenario: bool,
    #[serde(skip)]
    #[cfg_attr(test, ts(skip))]
    pub points: PerSide<i32>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WayOfWinning {
    pub side: String,
    pub text: String,
    /// `2 of 3 units are off; 4 turns are left.`
    pub standing: String,
    /// Whether its condition is true now.
    pub met: bool,
    /// Its cell on the Victory sheet, if the battle has one.
    pub cell: Option<String>,
}

impl WorkbookBattle {
    /// As they stand now, which is in mid-turn if the battle has stopped for orders.
    pub fn stakes(&self, audience: Audience) -> Stakes {
        match &self.turn_options {
            Some(options) => self.stakes_at(&options.setup, audience),
            None => self.stakes_at(&self.setup(), audience),
        }
    }

    /// As they stand in some position of this battle.
    pub fn stakes_at(&self, setup: &Setup, audience: Audience) -> Stakes {
        let latest = &self.chronicle().latest;
        let then = Scenario::new(latest.scenario.rules.clone(), setup).ok();
        let (scenario, position) = then.unwrap_or_else(|| (latest.scenario.clone(), latest.position().clone()));
        let mut game = Game::new(&scenario, position);
        let keeps_secrets = audience == Audience::Commanders && setup.progress.outcome.is_none();
        if keeps_secrets && let Some(known) = game.as_known() {
            game = known;
        }

        let mut stakes = Stakes::of(&game, &|row| self.reading.victory_cell(row, RowCell::If));
        for (id, rule) in (0..).map(RuleId).zip(&scenario.script.rules) {
            if !(keeps_secrets && rule.is_secret) {
                stakes.special_rules.push(scenario.say_rule(id));
            }
        }
        stakes.special_rules.dedup();
        stakes
    }
}

impl Stakes {
    /// Without the special rules, which are not for everybody. `cell_of` gives the cell of a row of Victory.
    pub(super) fn of(game: &Game, cell_of: &dyn Fn(usize) -> Option<Location>) -> Self {
        let scenario = game.scenario();
        let mut ways = Vec::new();
        for way in game.standings() {
            ways.push(WayOfWinning {
                side: scenario.sides[way.side].name.clone(),
                text: way.sentence,
                standing: if way.standing.is_empty() { way.standing } else { format!("{}.", way.standing) },
                met: way.is_met,
                cell: way.row.and_then(cell_of).map(|cell| cell.to_string()),
            });
        }

        let points = PerSide::from_fn(|side| game.points(side));
        let score = SideId::BOTH.map(|side| format!("{} {}", scenario.sides[side].name, points[side])).join(", ");
        Self {
            ways,
            otherwise: scenario.say_general_endings(),
            special_rules: SideId::BOTH.map(|side| scenario.say_limits(side)).concat(),
            score: (scenario.script.has_points() || points.0 != [0; 2]).then_some(score),
            is_scenario: !scenario.script.is_plain(),
            points,
        }
    }

    /// A line for each way of winning with how near it is, and one for the points.
    pub fn standings(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for way in &self.ways {
            lines.push(format!("{} {}", way.text, way.standing).trim_end().to_owned());
        }
        lines.extend(self.score.iter().map(|score| format!("Points: {score}.")));
        lines
    }

    /// All of it, as lines under their titles.
    pub fn sections(&self) -> Vec<(&'static str, Vec<String>)> {
        let mut sections = vec![("How it is won", [self.standings(), self.otherwise.clone()].concat())];
        if !self.special_rules.is_empty() {
            sections.push(("Special rules", self.special_rules.clone()));
        }
        sections
    }
}

/// The position without the units that lie in ambush, until the battle is over. It is for counting the armies: those
/// that are left do not keep their ids.
pub fn without_ambushes(setup: &Setup) -> Setup {
    let mut known = setup.clone();
    if setup.progress.outcome.is_none() {
        known.units.retain(|unit| unit.place != UnitPlace::Coming(Arrival::OnEvent));
    }
    known
}
