//! What an activated wing does: it moves, then it engages. This is all that joins activation to combat.

use super::game::{GameContext, Slot, Step, StepResult, step_from};
use super::options::rivers;
use super::settings::RiverRule;
use super::{Choice, Combat, Dice, Event, EventSink, Game, Movement, Question, combat};
use crate::engine::battle::{SideId, Square, WingMarks};

#[derive(Clone, Copy, Debug)]
pub(super) enum ActPhase {
    /// Leaves the wing's place in `turn.acting`. If it `must` do something and has no target, it cannot stay.
    Move {
        wing: Square,
        must: bool,
    },
    Moving {
        wing: Square,
    },
    /// Engages with the wing that has just moved.
    FollowThrough,
    Engage {
        slot: Slot,
        must: bool,
    },
    Engaging {
        wing: Square,
    },
    /// Offers the wing the square that its enemy has left.
    Advance {
        wing: Square,
        to: Square,
    },
    Advancing {
        wing: Square,
        to: Square,
    },
}

step_from!(ActPhase => Step::Act);

impl Game<'_> {
    /// Whether the wing may be given an activation.
    #[inline]
    pub fn is_free_to_act(&self, square: Square) -> bool {
        let wing = self.position.wing(square);
        !wing.is(WingMarks::ACTIVATED | WingMarks::ASSIGNED)
            && wing.front().map_or(!self.settings().commanders, |unit| !self.position.is_in_melee(unit))
    }

    /// Whether an activation would be of any use to the wing now.
    #[inline]
    pub fn can_act(&self, square: Square) -> bool {
        self.is_free_to_act(square)
            && (self.can_move(square) || self.has_target(square) || self.other_work(square).next().is_some())
    }

    #[inline]
    pub fn has_target(&self, wing: Square) -> bool {
        let mut any = false;
        self.each_attack(wing, wing, |_| any = true);
        any
    }

    /// What a wing may spend its whole activation on.
    #[inline]
    pub fn other_work(&self, wing: Square) -> impl Iterator<Item = Choice> {
        let postures = combat::other_posture(self, wing).map(Choice::Form);
        postures.into_iter().chain(rivers::unsearched(self, wing).map(Choice::Search))
    }

    /// Puts a whole activation on the agenda: the wing moves and engages before any other does.
    pub(super) fn activate(&mut self, wing: Square) {
        self.then(ActPhase::FollowThrough);
        self.then(ActPhase::Move { wing, must: false });
    }

    #[inline]
    pub fn owner(&self, wing: Square) -> SideId {
        self.position.wing(wing).owner()
    }

    #[inline]
    fn chooser(&self, wing: Square) -> SideId {
        if self.turn.puppet { self.owner(wing).enemy() } else { self.owner(wing) }
    }
}

impl ActPhase {
    #[inline]
    pub(super) fn play<D: Dice, S: EventSink>(self, table: &mut GameContext<D, S>) -> StepResult<D> {
        match self {
            Self::Move { wing, must } => offer_moves(table, wing, must),
            Self::Moving { wing } => return make_move(table, wing),
            Self::FollowThrough => return offer_attacks(table, table.turn.acting, false),
            Self::Engage { slot, must } => return offer_attacks(table, slot, must),
            Self::Engaging { wing } => {
                let attack = table.answer;
                let Some(target) = attack.square() else { return combat::approach_fire(table, wing) };
                table.turn.busy = true;
                table.position.unmark(wing, WingMarks::EXPOSED);
                let side = table.owner(wing);
                let close = matches!(attack, Choice::Assault(_));
                table.note(Event::Attack { side, from: wing, target, close }, &[]);
                return combat::engage(table, wing, attack);
            }
            Self::Advance { wing, to } => {
                let troops = table.position.wing(wing);
                if troops.troops() > 0 && table.position.wing(to).troops() == 0 && table.may_enter(troops, to) {
                    let side = table.chooser(wing);
                    table.offer([Choice::Advance, Choice::Stay]);
                    table.ask(side, Question::Advance { wing, to }, Self::Advancing { wing, to });
                }
            }
            Self::Advancing { wing, to } => {
                if table.answer == Choice::Advance {
                    table.shift(wing, to, Movement::Advance);
                }
            }
        }
        Ok(())
    }
}

fn offer_moves(game: &mut Game, wing: Square, must: bool) {
    game.position.mark(wing, WingMarks::ACTIVATED);
    game.offer_with(|game, choices| {
        if !must || game.has_target(wing) {
            choices.push(Choice::Stay);
        }
        choices.extend(game.reach(wing).destinations().map(Choice::Move));
        if game.settings().rivers == RiverRule::Fords || game.settings().combat == Combat::Rating {
            choices.extend(game.other_work(wing));
        }
    });
    game.ask(game.chooser(wing), Question::Move { wing }, ActPhase::Moving { wing });
}

fn make_move<D: Dice, S: EventSink>(table: &mut GameContext<D, S>, wing: Square) -> StepResult<D> {
    let answer = table.answer;
    table.turn.busy |= answer != Choice::Stay;
    table.turn.acting = Slot { square: wing, may_attack: answer == Choice::Stay };
    match answer {
        Choice::Move(to) => {
            let wades = table.must_wade(wing);
            if wades && !rivers::wade(table, wing, to)? {
                return Ok(());
            }
            let alone = table.position.wing(wing).troops() == 0;
            let joins = table.position.wing(to).troops() > 0;
            table.shift(wing, to, Movement::March);
            table.position.mark(to, WingMarks::EXPOSED | if joins { WingMarks::JOINED } else { WingMarks::empty() });
            if !joins {
                table.position.mark_move(wing, to);
            }
            table.turn.acting = Slot { square: to, may_attack: !joins && !alone && !wades };
        }
        Choice::Form(posture) => {
            if let Some(unit) = table.position.wing(wing).front() {
                table.position.unit_mut(unit).posture = posture;
                table.note(Event::Posture { unit, square: wing, posture }, &[]);
            }
        }
        Choice::Search(river) => return rivers::search(table, wing, river),
        _ => {}
    }
    Ok(())
}

fn offer_attacks<D: Dice, S: EventSink>(table: &mut GameContext<D, S>, slot: Slot, must: bool) -> StepResult<D> {
    let wing = slot.square;
    if !slot.may_attack {
        return combat::approach_fire(table, wing);
    }
    table.offer_with(|game, choices| {
        game.each_attack(wing, wing, |attack| choices.push(attack));
        if !must || choices.is_empty() {
            choices.push(Choice::NoAttack);
        }
    });
    let side = table.chooser(wing);
    table.ask(side, Question::Engage { wing }, ActPhase::Engaging { wing });
    Ok(())
}
