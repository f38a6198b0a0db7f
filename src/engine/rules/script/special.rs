//! Looking at the special rules when a turn begins, and carrying them out.

use smallvec::SmallVec;

use super::{ReadyRule, RuleId};
use crate::engine::battle::{Arrival, Fate, Ground, LandForm, SideId, Square, Terrain, Unit, UnitId, UnitPlace};
use crate::engine::rules::game::{GameContext, Step, StepResult, step_from};
use crate::engine::rules::options::events::EventPhase;
use crate::engine::rules::{Dice, Effect, Event, EventSink, EventSource, Game, Loss, LossPhase, Purpose};

#[derive(Clone, Copy, Debug)]
pub(in crate::engine::rules) enum RulePhase {
    /// At the rules from this one on.
    Look(RuleId),
    /// One row of a rule that has happened. The first of them tells of the die, if there was one.
    Apply { row: RuleId, is_first: bool },
}

step_from!(RulePhase => Step::Rule);

impl RulePhase {
    pub(in crate::engine::rules) const FIRST: Self = Self::Look(RuleId(0));

    #[inline(never)]
    pub(in crate::engine::rules) fn play<D: Dice, S: EventSink>(
        self,
        context: &mut GameContext<D, S>,
    ) -> StepResult<D> {
        match self {
            Self::Look(first) => return look(context, first),
            Self::Apply { row, is_first } => apply(context, row, is_first),
        }
        Ok(())
    }
}

impl Game<'_> {
    /// How many times the rule has happened.
    pub fn times_happened(&self, rule: RuleId) -> u16 {
        self.position.script.counts[self.scenario.script.tries_slot(rule) + 1]
    }

    /// How many times its die has failed since it last came up.
    pub fn tries(&self, rule: RuleId) -> u16 {
        self.position.script.counts[self.scenario.script.tries_slot(rule)]
    }

    /// How many more times the row may happen. `u16::MAX` if there is no limit, and 0 if its rule has done its work.
    pub fn times_left(&self, rule: RuleId) -> u16 {
        let ReadyRule { leader, times, .. } = self.scenario.script.rules[rule.index()];
        if self.is_done(leader) {
            return 0;
        }
        times.map_or(u16::MAX, |times| times.saturating_sub(self.times_happened(rule)))
    }

    /// Whether the rule is there to call units on or to change the ground, and has none of that left to do.
    fn is_done(&self, leader: RuleId) -> bool {
        let mut has_task = false;
        for row in self.scenario.script.rows_of(leader) {
            let is_changed = |square: &Square| self.position.ground(*square) == self.changed(*square, row);
            let has_work_left = match row.effect {
                Effect::Arrive => self.position.units().any(|(_, unit)| is_called_by(unit, row)),
                // Where commanders know nothing of an ambush, they know nothing of what goes with it.
                Effect::Becomes if !(row.is_secret && self.position.hides_ambushes()) => {
                    !row.place.squares.iter().all(is_changed)
                }
                _ => continue,
            };
            if has_work_left {
                return false;
            }
            has_task = true;
        }
        has_task
    }

    /// What the rule makes of the square. An objective is no part of the land, and stays.
    fn changed(&self, square: Square, rule: &ReadyRule) -> Ground {
        if self.position.ground(square).has(Terrain::Objective) {
            rule.ground.with(Terrain::Objective)
        } else {
            rule.ground
        }
    }

    /// Whether the sides have something to wait for after the turn just played, so that it was no lull.
    pub(in crate::engine::rules) fn has_reason_to_wait(&self) -> bool {
        let turn = self.position.turn;
        let is_on_the_way =
            |unit: &Unit| matches!(unit.place, UnitPlace::Coming(arrival) if arrival != Arrival::OnEvent);
        let is_awaited = |rule: &ReadyRule| {
            let is_live = !rule.when.has_passed(turn) && self.times_left(rule.id()) > 0;
            let changes_the_battle = matches!(rule.effect, Effect::Arrive | Effect::Becomes | Effect::Points);
            let is_met = rule.condition.as_ref().is_none_or(|(side, checks)| self.all_are_met(*side, checks));
            let will_be_lifted = rule.effect.is_restriction() && rule.when.last().is_some() && rule.when.includes(turn);
            is_live && is_met && (changes_the_battle || will_be_lifted)
        };
        self.position.units().any(|(_, unit)| is_on_the_way(unit)) || self.scenario.script.rules.iter().any(is_awaited)
    }
}

fn is_called_by(unit: &Unit, rule: &ReadyRule) -> bool {
    matches!(unit.place, UnitPlace::Coming(arrival) if arrival != Arrival::Due) && rule.units.contains(unit)
}

impl ReadyRule {
    pub fn id(&self) -> RuleId {
        RuleId(self.row as u8)
    }

    /// The side that rolls for it, and that `{side}` stands for in its sentence.
    pub fn subject(&self) -> SideId {
        match self.condition {
            Some((side, _)) => side,
            None => SideId::BOTH.into_iter().find(|side| self.sides[*side]).unwrap_or_default(),
        }
    }
}

/// Goes on to the first rule that happens, and puts its rows and then the rest of the rules on the agenda.
fn look<D: Dice, S: EventSink>(context: &mut GameContext<D, S>, first: RuleId) -> StepResult<D> {
    let script = &context.scenario.script;
    let turn = context.position.turn + 1;
    for rule in &script.rules[first.index()..] {
        let id = rule.leader;
        if id != rule.id() || !rule.when.includes(turn) {
            continue;
        }
        let live = || script.rows_of(id).map(ReadyRule::id).filter(|row| context.times_left(*row) > 0);
        let Some(first) = live().next() else { continue };
        if rule.condition.as_ref().is_some_and(|(side, checks)| !context.all_are_met(*side, checks)) {
            continue;
        }
        let rows: SmallVec<[RuleId; 8]> = live().collect();

        let tries = script.tries_slot(id);
        if let Some(die) = rule.die {
            let throw = die.throw(context.tries(id));
            let purpose = if rule.is_secret { Purpose::Ambush } else { Purpose::Rule };
            let [face] = context.roll(rule.subject(), purpose, None)?;
            let happened = throw.succeeds(face);
            context.note(Event::Rule { rule: first, throw: Some(throw), happened }, &[face]);
            context.position.script.counts[tries] = if happened { 0 } else { context.tries(id).saturating_add(1) };
            if !happened {
                continue;
            }
        }
        context.position.script.counts[tries + 1] = context.times_happened(id).saturating_add(1);
        context.then(RulePhase::Look(RuleId(id.0 + 1)));
        for row in rows.into_iter().rev() {
            context.then(RulePhase::Apply { row, is_first: row == first });
        }
        break;
    }
    Ok(())
}

fn apply<D: Dice, S: EventSink>(context: &mut GameContext<D, S>, id: RuleId, is_first: bool) {
    let rule = &context.scenario.script.rules[id.index()];
    let is_told = (rule.die.is_some() && is_first) || (rule.is_steady() && context.times_happened(id) > 1);
    // The rows that follow show what these do, so a rule's later row has nothing to add but its own words.
    let has_own_words = !context.scenario.rules.special_rules[id.index()].sentence.trim().is_empty();
    let is_shown = matches!(rule.effect, Effect::Arrive | Effect::Becomes | Effect::Points);
    if !is_told && (is_first || has_own_words || !is_shown) {
        context.note(Event::Rule { rule: id, throw: None, happened: true }, &[]);
    }

    let sides = SideId::BOTH.into_iter().filter(|side| rule.sides[*side]);
    match rule.effect {
        Effect::Arrive => {
            let called: Vec<UnitId> =
                context.position.units().filter(|(_, it)| is_called_by(it, rule)).map(|(id, _)| id).collect();
            for unit in called {
                context.position.transfer(unit, UnitPlace::Coming(Arrival::Due));
            }
        }
        Effect::Stand | Effect::OneAtATime | Effect::Barred => context.turn.restrictions.insert(id),
        Effect::Becomes => {
            for &square in &rule.place.squares {
                change_ground(context, square, id);
            }
        }
        Effect::Points => {
            for side in sides {
                let awarded = &mut context.position.script.awarded[side];
                *awarded = awarded.saturating_add(rule.amount.into());
                let points = context.points(side);
                context.note(Event::Score { side, points, change: rule.amount.into(), causes: [None; 4] }, &[]);
            }
        }
        _ => {
            for side in sides.rev() {
                context.then(EventPhase::Begin(side, EventSource::Rule(id)));
            }
        }
    }
}

/// Whoever stands on ground that becomes impassable is lost with it.
fn change_ground<D: Dice, S: EventSink>(context: &mut GameContext<D, S>, square: Square, rule: RuleId) {
    let rules = &context.scenario.rules;
    let ground = context.changed(square, &context.scenario.script.rules[rule.index()]);
    if ground == context.position.ground(square) {
        return;
    }
    let going = rules.going(ground);
    context.position.set_ground(square, ground, going);
    context.note(Event::Ground { square, rule }, &[]);
    if !going.is(LandForm::IMPASSABLE) {
        return;
    }

    let members: Vec<UnitId> = context.position.members(square).collect();
    for unit in members {
        let Unit { kind, health, .. } = *context.position.unit(unit);
        let points = if rules.takes_damage(kind) { health.left.total() } else { 1 };
        context.position.lose(unit, Fate::Removed);
        context.note(Event::Loss(Loss { unit, square, phase: LossPhase::Event, fate: Fate::Removed, points }), &[]);
    }
}
