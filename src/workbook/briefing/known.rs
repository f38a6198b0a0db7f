//! A battle as it is known to whoever is briefed. A briefing, its map and its lists are made from this, and look no
//! further, so what is left out here cannot be told.

use crate::engine::battle::{Arm, Arrival, PerSide, Position, Setup, SideId, UnitId, UnitPlace, UnitSetup};
use crate::engine::commander::Commander;
use crate::engine::commander::orders::{Order, Staff, StaffStop, TurnOptions, WingOptions, wing_options};
use crate::engine::history::{DecisionPoint, Players, RolledEvent, Stop};
use crate::engine::rules::script::{ReadyRule, RuleId};
use crate::engine::rules::{Choice, Decision, DieRequest, Effect, Event, Game, Ruleset, Scenario};
use crate::words::{Worded, name_key};
use crate::workbook::known_to::RowSecrets;
use crate::workbook::stakes::{Audience, Stakes};
use crate::workbook::{WorkbookBattle, account};

pub struct KnownBattle<'b> {
    pub battle: &'b WorkbookBattle,
    /// The side whose brief it is for. With none it is for whoever has the workbook, and only an ambush is kept back.
    pub side: Option<SideId>,
    pub title: String,
    /// The field now, which may be in mid-turn.
    pub setup: Setup,
    pub rules: Ruleset,
    pub stakes: Stakes,
    /// What has happened so far in the turn, if one has been begun.
    pub so_far: Option<Vec<RolledEvent>>,
    /// The side whose orders the battle has stopped for.
    pub awaited: Option<SideId>,
    /// What that side may do, unless it is the enemy.
    pub asked: Option<Box<TurnOptions>>,
    /// What each wing may do: now if it is asked, and otherwise as things stand.
    pub wings: Vec<WingOptions>,
    /// The field with every unit in it, as events know them.
    whole: Setup,
    /// For each special rule, whether it is known.
    known_rules: Vec<bool>,
    /// The keys of the names of the random events that are not.
    unknown_events: Vec<String>,
}

/// Where the battle stands without another die or choice.
pub struct BattlePause {
    pub setup: Setup,
    so_far: Option<Vec<RolledEvent>>,
    pub options: Option<Box<TurnOptions>>,
}

/// Follows what is recorded of a turn, and stops it at the first thing that is not.
struct PauseFinder {
    staff: Staff,
    commanders: PerSide<Commander>,
    heard: Vec<RolledEvent>,
    setup: Option<Setup>,
}

impl Players for PauseFinder {
    fn decide(&mut self, game: &Game, decision: Decision, moment: DecisionPoint) -> Result<Choice, Stop> {
        if self.commanders[decision.side] == Commander::Player {
            self.staff.decide(game, decision, moment)?;
        }
        Err(Stop)
    }

    fn roll(&mut self, _: DieRequest) -> Result<Option<u8>, Stop> {
        Err(Stop)
    }

    fn begin_turn(&mut self, game: &Game) -> Result<(), Stop> {
        self.staff.begin_turn(game)
    }

    fn stop_at(&mut self, game: &Game) {
        self.setup = Some(game.scenario().describe(game.position()));
    }

    fn hear(&mut self, entry: &RolledEvent) {
        self.heard.push(entry.clone());
        self.staff.hear(entry);
    }
}

impl WorkbookBattle {
    /// As the Record leaves it. If that is between turns, the options are those of a side that the next turn would ask
    /// before it needed any die. A side is asked if none of the orders that `count` would do.
    pub fn pause(&self, count: fn(&Order) -> bool) -> BattlePause {
        let mut run = self.state.run.clone();
        let is_begun = run.unfinished.is_some();
        let staff = self.staff_with(self.orders().filter(|order| count(order)).cloned().collect());
        let mut finder = PauseFinder { staff, commanders: self.commanders, heard: Vec::new(), setup: None };
        self.chronicle().latest.clone().fight(&mut run, &mut finder, Some(1));

        let options = match finder.staff.stopped_by() {
            Some(StaffStop::NoOrders(options)) => Some(options.clone()),
            _ => None,
        };
        match finder.setup {
            Some(setup) if is_begun => BattlePause { setup, so_far: Some(finder.heard), options },
            _ => BattlePause { setup: self.setup(), so_far: None, options },
        }
    }
}

/// Whether a side knows of the unit.
pub fn is_seen(unit: &UnitSetup, by: SideId) -> bool {
    unit.side == by || !matches!(unit.place, UnitPlace::Coming(_))
}

impl<'b> KnownBattle<'b> {
    /// For the Orders sheet of the battle's own workbook, when a run has stopped.
    pub fn to_its_keeper(battle: &'b WorkbookBattle) -> Self {
        let asked = battle.turn_options.clone();
        let setup = asked.as_ref().map_or_else(|| battle.setup(), |asked| asked.setup.clone());
        let rules = battle.chronicle().latest.scenario.rules.clone();
        let wings = match &asked {
            Some(asked) => asked.wings.clone(),
            None => players_wings(battle),
        };
        Self {
            battle,
            side: None,
            title: battle.title.clone(),
            whole: setup.clone(),
            setup,
            known_rules: vec![true; rules.special_rules.len()],
            unknown_events: Vec::new(),
            rules,
            stakes: battle.stakes(Audience::Commanders),
            so_far: asked.as_ref().map(|asked| asked.heard.clone()),
            awaited: asked.as_ref().map(|asked| asked.side),
            wings,
            asked,
        }
    }

    pub fn to_side(battle: &'b WorkbookBattle, side: SideId, pause: &BattlePause, secrets: &RowSecrets) -> Self {
        let mut whole = pause.setup.clone();
        let mut so_far = pause.so_far.clone();
        let mut asked = pause.options.clone().filter(|options| options.side == side);
        let mut awaited = pause.options.as_ref().map(|options| options.side);
        if so_far.is_none() {
            // The next turn is looked into only if this side's lack of orders would stop it there anyway. Whether the
            // enemy's would is the enemy's secret.
            if battle.orders().any(|order| order.side == side && order.is_waiting()) {
                asked = None;
            }
            awaited = asked.as_ref().map(|_| side);
            if let Some(asked) = &asked {
                whole.clone_from(&asked.setup);
                so_far = Some(asked.heard.clone());
            }
        }

        let latest = &battle.chronicle().latest;
        let now = Scenario::new(latest.scenario.rules.clone(), &whole).ok();
        let (scenario, position) = now.unwrap_or_else(|| (latest.scenario.clone(), latest.position().clone()));
        let game = Game::new(&scenario, position);
        let known_rules: Vec<bool> =
            scenario.script.rules.iter().map(|rule| is_rule_known(rule, side, &game, secrets)).collect();
        let is_row_known = |row: usize| secrets.victory.get(row).copied().flatten().is_none_or(|sides| sides[side]);

        let mut rules = scenario.rules.clone();
        rules.victory = kept(&rules.victory, &is_row_known);
        rules.special_rules = kept(&rules.special_rules, &|row| known_rules[row]);
        let mut setup = seen_by(&whole, side);
        // A position keeps only the names that its rows use, and those rows may be secret.
        setup.places.clone_from(&battle.standing().places);
        setup.progress.script.awarded = points_from_rules(&game, &known_rules);

        let model = model_of(&rules, &setup);
        let model = model.as_ref().map(|(scenario, position)| Game::new(scenario, position.clone()));
        let wings = match (&asked, &model) {
            (Some(asked), _) => asked.wings.clone(),
            (None, Some(model)) if !battle.is_finished() => wing_options(model, side, None),
            (None, _) => Vec::new(),
        };
        let stakes = known_stakes(&game, model.as_ref(), &is_row_known, &known_rules);

        // The name of the umpire's file may say too much.
        let [first, second] = &setup.sides.0;
        let title = battle.reading.terms.title.clone().unwrap_or(format!("{} against {}", first.name, second.name));
        let unknown_events = secrets.events.iter().filter(|(_, sides)| !sides[side]);
        Self {
            battle,
            side: Some(side),
            title,
            setup,
            rules,
            stakes,
            so_far,
            awaited,
            asked,
            wings,
            whole,
            known_rules,
            unknown_events: unknown_events.map(|(name, _)| name_key(name)).collect(),
        }
    }

    /// Whether the briefing is for this side's commander.
    pub fn is_own(&self, side: SideId) -> bool {
        match self.side {
            Some(own) => own == side,
            None => self.battle.commanders[side] == Commander::Player,
        }
    }

    /// Those that were waiting when the workbook was opened, with what has become of them.
    pub fn orders(&self) -> impl Iterator<Item = &Order> {
        self.battle.orders().filter(|order| self.side.is_none_or(|side| side == order.side))
    }

    /// The place in [`Self::setup`] of a unit that an event names.
    pub fn id_of(&self, unit: UnitId) -> UnitId {
        let Some(side) = self.side else { return unit };
        let earlier = self.whole.units.iter().take(unit.index());
        UnitId(earlier.filter(|unit| is_seen(unit, side)).count() as u16)
    }

    /// As much as may be told of some events, which came about under the rules `then`.
    pub(super) fn happenings(&self, entries: &[RolledEvent], then: &Ruleset) -> Option<String> {
        let mut entries = entries.to_vec();
        if self.side.is_some() {
            entries.retain(|entry| match entry.event {
                Event::Rule { rule, .. } => self.is_told_of(rule, then),
                Event::Fortune { event: Some(event), .. } => {
                    !self.unknown_events.contains(&name_key(&then.events[event].name))
                }
                // Some of the points may be for a secret. The stakes have those that are not.
                Event::Score { .. } => false,
                _ => true,
            });
        }
        account::happenings(&entries, &self.whole, then)
    }

    fn is_told_of(&self, rule: RuleId, then: &Ruleset) -> bool {
        let now = &self.battle.chronicle().latest.scenario.rules.special_rules;
        let row = now.iter().position(|row| *row == then.special_rules[rule.index()]);
        row.is_some_and(|row| self.known_rules[row])
    }
}

/// Between turns.
fn players_wings(battle: &WorkbookBattle) -> Vec<WingOptions> {
    let latest = &battle.chronicle().latest;
    let game = Game::new(&latest.scenario, latest.position().clone());
    let is_commanded = |side: &SideId| battle.commanders[*side] == Commander::Player && !battle.is_finished();
    SideId::BOTH.into_iter().filter(is_commanded).flat_map(|side| wing_options(&game, side, None)).collect()
}

fn kept<T: Clone>(rows: &[T], is_known: &dyn Fn(usize) -> bool) -> Vec<T> {
    (0..rows.len()).filter(|row| is_known(*row)).map(|row| rows[row].clone()).collect()
}

/// By its Known to, or else once it has happened to the side. One row's Known to goes for the others of its rule.
fn is_rule_known(rule: &ReadyRule, side: SideId, game: &Game, secrets: &RowSecrets) -> bool {
    let known_to = |row: &ReadyRule| secrets.special_rules.get(row.row).copied().flatten();
    match known_to(rule).or_else(|| game.scenario().script.rows_of(rule.leader).find_map(known_to)) {
        Some(sides) => sides[side],
        None => {
            let befalls_it = rule.sides[side] || !rule.sides[side.enemy()];
            befalls_it && game.times_happened(rule.id()) > 0
        }
    }
}

fn points_from_rules(game: &Game, known_rules: &[bool]) -> PerSide<i16> {
    let mut points = PerSide([0_i16; 2]);
    for rule in &game.scenario().script.rules {
        for side in SideId::BOTH {
            if rule.effect == Effect::Points && rule.sides[side] && known_rules[rule.row] {
                let times = i16::try_from(game.times_happened(rule.id())).unwrap_or(i16::MAX);
                points[side] = points[side].saturating_add(times.saturating_mul(rule.amount.into()));
            }
        }
    }
    points
}

/// Without the enemy's units that are still to come, or any ally of his that has no others.
fn seen_by(whole: &Setup, side: SideId) -> Setup {
    let mut setup = whole.clone();
    setup.units.retain(|unit| is_seen(unit, side));
    setup.allies.retain(|ally| ally.side == side || setup.units.iter().any(|unit| unit.nation == ally.name));

    // These go by the ids that the units had.
    setup.progress.melees.clear();
    setup.progress.script.provoked.clear();
    for unit in &mut setup.units {
        unit.replaces = None;
    }
    setup
}

/// The battle that the side would take this for: no special rule, no ambush, and no row about units that it cannot see.
fn model_of(rules: &Ruleset, setup: &Setup) -> Option<(Scenario, Position)> {
    let mut setup = setup.clone();
    setup.units.retain(|unit| unit.place != UnitPlace::Coming(Arrival::OnEvent));
    for side in SideId::BOTH {
        // The gate wants troops on each side, and all of the enemy's may be still to come.
        if !setup.units.iter().any(|unit| unit.side == side && unit.kind != Arm::General.word()) {
            let kind = rules.troops.names().find(|name| *name != Arm::General.word())?;
            let nation = setup.sides[side].name.clone();
            setup.units.push(UnitSetup::new(side, &nation, kind, UnitPlace::Coming(Arrival::Turn(1))));
        }
    }

    let mut rules = rules.clone();
    rules.special_rules.clear();
    rules.victory = kept(&rules.victory, &|row| rules.victory[row].sentence(&rules, &setup).is_ok());
    Scenario::new(rules, &setup).ok()
}

/// How near each row stands is reckoned in the `model`. One that has no place there is told without that.
fn known_stakes(
    game: &Game,
    model: Option<&Game>,
    is_row_known: &dyn Fn(usize) -> bool,
    known_rules: &[bool],
) -> Stakes {
    let scenario = game.scenario();
    let mut stakes = model.map(|model| Stakes::of(model, &|_| None)).unwrap_or_default();
    let modelled = model.map(|model| &model.scenario().rules.victory[..]).unwrap_or_default();
    // With no rows the objectives would decide.
    if scenario.script.has_victory_sheet() && modelled.is_empty() {
        stakes.ways.clear();
    }
    for goal in &scenario.script.goals {
        let Some(row) = goal.row else { continue };
        if is_row_known(row) && !modelled.contains(&scenario.rules.victory[row]) {
            stakes.otherwise.insert(0, scenario.say_goal(goal));
        }
    }
    stakes.otherwise.push("This leaves out any secret of the umpire's, and any enemy units still to come.".to_owned());

    for rule in scenario.script.rules.iter().filter(|rule| known_rules[rule.row]) {
        stakes.special_rules.push(scenario.say_rule(rule.id()));
    }
    stakes.special_rules.dedup();
    stakes
}
