//! The one gate from an unchecked setup to a position that can be played. It reports every fault together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::combat::combat_rating::can_form_ring;
use super::combat::viktory::DieFaces;
use super::scenario::UnitIdentity;
use super::script::objective_squares;
use super::{Combat, DiceBonuses, RowCell, Ruleset, Scenario, Script};
use crate::engine::battle::{
    Arm, EntryPoint, Grid, Health, LandForm, MOST_LISTED, MOST_UNITS, Melee, PerSide, Position, Posture, Setup, SideId,
    Square, Strength, TroopType, TypeId, Unit, UnitId, UnitPlace, UnitSetup, UnitTraits,
};
use crate::sorting::ColdSort;
use crate::words::suggestion;

/// What a fault is about, so that the workbook can name its cell or shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultSubject {
    Battle,
    Setting(&'static str),
    Side(SideId),
    Square(Square),
    Unit(UnitId),
    /// A unit's Arrives, and its Enters.
    Arrival(UnitId),
    Entry(UnitId),
    /// A cell of a Victory row, and of a special rule, by the row's place in the ruleset.
    Victory(usize, RowCell),
    Rule(usize, RowCell),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SetupFault {
    pub subject: FaultSubject,
    /// Whole sentences: the cause, then the fix.
    pub message: String,
    /// Something is not there, as a half-made battle may well have it. Nothing that is there is wrong.
    pub is_lack: bool,
}

impl SetupFault {
    pub fn new(subject: FaultSubject, message: String) -> Self {
        Self { subject, message, is_lack: false }
    }
}

#[derive(Default)]
struct SetupFaults(Vec<SetupFault>);

impl SetupFaults {
    fn add(&mut self, subject: FaultSubject, message: String) {
        self.0.push(SetupFault::new(subject, message));
    }
}

impl Scenario {
    pub fn new(rules: Ruleset, setup: &Setup) -> Result<(Self, Position), Vec<SetupFault>> {
        let (mut units, (script, doubts)) = match (check(&rules, setup), Script::new(&rules, setup)) {
            (Ok(units), Ok(script)) => (units, script),
            (units, script) => return Err(units.err().into_iter().chain(script.err()).flatten().collect()),
        };
        rank(&rules, setup, &mut units);
        let marching = PerSide::from_fn(|side| order_of_march(setup, &units, side));
        let mut position = deploy(&rules, setup, units);
        position.script = script.state(setup);
        let grounds = setup.ground.keys().map(|square| position.going(*square));
        let goings = grounds.chain(script.other_grounds().map(|ground| rules.going(ground)));
        let is_plain = position.units().all(|(_, unit)| !unit.is(UnitTraits::DISTINCT))
            && rules.terrains.rows().all(|row| row.save.is_none() && row.fire.is_none());
        let scenario = Self {
            is_plain,
            die_faces: DieFaces::under(&rules.settings),
            sides: setup.sides.clone(),
            allies: setup.allies.clone(),
            adjacency: setup.grid.adjacency(rules.settings.diagonals).clone(),
            identities: setup.units.iter().map(identity).collect(),
            marching,
            objectives: objective_squares(&rules, setup),
            land_form: goings.map(|going| going.land_form).collect(),
            has_events: rules.settings.events || script.rules.iter().any(|rule| !rule.effect.is_special()),
            script,
            doubts,
            rules,
        };
        Ok((scenario, position))
    }
}

fn identity(unit: &UnitSetup) -> UnitIdentity {
    let UnitSetup { nation, name, listed, enters, group, returns, .. } = unit.clone();
    UnitIdentity { nation, name, listed, enters, group, returns }
}

/// The setup's units, not yet ranked, or else all its faults.
fn check(rules: &Ruleset, setup: &Setup) -> Result<Vec<Unit>, Vec<SetupFault>> {
    // Replacements, of generals and of units that return, can take a full battle past the limit.
    let is_counted = |unit: &&UnitSetup| unit.replaces.is_none() && !(unit.place.is_lost() && unit.kind == "general");
    let count = setup.units.iter().filter(is_counted).count();
    if count > MOST_UNITS || setup.units.len() > MOST_LISTED {
        let message = format!("The battle has {count} units, and the limit is 1,000. Take some off.");
        return Err(vec![SetupFault::new(FaultSubject::Battle, message)]);
    }

    let mut faults = SetupFaults::default();
    for (name, message) in rules.conflicts() {
        faults.add(FaultSubject::Setting(name), message);
    }
    if rules.settings.diagonals && !setup.grid.is_plain() {
        let message = format!("diagonals is for plain grids, and this field is {}. Set it to no.", setup.grid);
        faults.add(FaultSubject::Setting("diagonals"), message);
    }
    let replaced: BTreeSet<UnitId> = setup.units.iter().filter_map(|unit| unit.replaces).collect();
    let mut units = Vec::with_capacity(setup.units.len());
    for (id, unit) in (0..).map(UnitId).zip(&setup.units) {
        match muster(rules, setup, id, unit, replaced.contains(&id)) {
            Ok(unit) => units.push(unit),
            Err(message) => faults.add(FaultSubject::Unit(id), message),
        }
    }
    check_squares(rules, setup, &units, &mut faults);
    check_sides(setup, &mut faults);
    if faults.0.is_empty() { Ok(units) } else { Err(faults.0) }
}

/// Makes a unit ready for play. The error is its first fault.
fn muster(rules: &Ruleset, setup: &Setup, id: UnitId, unit: &UnitSetup, is_replaced: bool) -> Result<Unit, String> {
    let word = &unit.kind;
    let condition = unit.condition;
    let combat = rules.settings.combat;
    let Some(kind) = rules.troops.find(word) else {
        let hint = suggestion(word, rules.troops.names());
        return Err(format!("\"{word}\" is not a troop type under {combat} combat.{hint}"));
    };
    check_place(rules, setup, unit)?;

    let usual = rules.full_health(kind, condition.quality);
    let health = condition.health.map_or(usual, |health| shaped_like(health, usual.left, combat));
    check_health(unit, health, is_tough(rules, kind))?;

    let arm = rules.troops[kind].arm;
    let order = &rules.settings.loss_order;
    let own_tier = order.place_of_type(kind, &rules.troops);
    let mut mustered = Unit {
        side: unit.side,
        kind,
        arm,
        quality: condition.quality,
        health,
        posture: condition.posture,
        fired: condition.fired,
        inspired: condition.inspired,
        traits: UnitTraits::empty(),
        tier: own_tier.unwrap_or_else(|| order.place_of(arm)),
        rank: 0,
        origin: id,
        place: unit.place,
    };
    mustered.traits = traits(rules, &mustered, own_tier.is_some());
    mustered.traits.set(UnitTraits::RETURNS, unit.returns && !is_replaced);
    mustered.traits.set(UnitTraits::FRESH, unit.replaces.is_some());
    mustered.traits.set(UnitTraits::PROVOKED, setup.progress.script.provoked.contains(&id));

    // A ring may have lost its last pike since it formed.
    let formable = combat == Combat::Rating && can_form_ring(&Unit { health: usual, ..mustered });
    let is_in_ring = condition.posture == Posture::Ring && !unit.place.is_gone();
    if is_in_ring && !formable {
        return Err("Only foot with pikes can form a ring, and only under combat-rating. Take out \"ring\".".to_owned());
    }
    Ok(mustered)
}

fn check_place(rules: &Ruleset, setup: &Setup, unit: &UnitSetup) -> Result<(), String> {
    if let UnitPlace::At(square) = unit.place {
        check_square(rules, setup, square)?;
    }
    match unit.enters {
        // If a special rule has shut the square, the unit comes on by its own edge.
        EntryPoint::At(square) if unit.may_come_on() && !setup.progress.script.former_ground.contains_key(&square) => {
            check_square(rules, setup, square)
        }
        _ => Ok(()),
    }
}

fn check_square(rules: &Ruleset, setup: &Setup, square: Square) -> Result<(), String> {
    if !setup.grid.contains(square) {
        return Err(format!("Square {square} is off the field, which is {}. Choose one on it.", setup.grid));
    }
    if setup.ground.get(&square).is_some_and(|ground| rules.going(*ground).is(LandForm::IMPASSABLE)) {
        return Err(format!("Square {square} is impassable, so no troops can stand there. Move them."));
    }
    Ok(())
}

fn check_health(unit: &UnitSetup, health: Health, is_tough: bool) -> Result<(), String> {
    if health.left.total() > health.full {
        return Err(format!("A strength of {health} is more than full. Lower the first number or raise the second."));
    }
    if health.left.total() == 0 && !unit.place.is_lost() {
        return Err(format!("This {} has no strength left. Take it off the board, or give it some.", unit.kind));
    }
    if is_tough && health.full > TroopType::MOST_HITS {
        return Err(format!(
            "A unit can take {} hits at most, and this has {}. Give it fewer.",
            TroopType::MOST_HITS,
            health.full
        ));
    }
    Ok(())
}

/// Whether it is a Francesia type that takes more than one hit.
fn is_tough(rules: &Ruleset, kind: TypeId) -> bool {
    rules.settings.combat == Combat::Viktory && rules.takes_damage(kind)
}

/// `has_own_tier` if the loss order names the unit's type.
fn traits(rules: &Ruleset, unit: &Unit, has_own_tier: bool) -> UnitTraits {
    let is_tough = is_tough(rules, unit.kind);
    let is_distinct = is_tough || has_own_tier || rules.dice_bonuses(unit) != DiceBonuses::default();
    let mut traits = UnitTraits::empty();
    traits.set(UnitTraits::DISTINCT, is_distinct);
    traits.set(UnitTraits::TOUGH, is_tough);

    let row = &rules.troops[unit.kind];
    match rules.settings.combat {
        Combat::Viktory => {}
        Combat::StrengthPoints => {
            traits.set(UnitTraits::HORSE, row.arm == Arm::Cavalry && !row.is_called(&["dragoon"]));
            traits.set(UnitTraits::PIKE, row.is_called(&["pike", "pikeman", "pikemen"]));
        }
        Combat::Rating => traits.set(UnitTraits::HORSE, row.pace.is_some()),
    }
    traits
}

/// One number for a type with sleeves is shared among them; sleeves mean nothing outside combat ratings.
fn shaped_like(health: Health, usual: Strength, combat: Combat) -> Health {
    let left = match health.left.sleeves {
        None => usual.scaled_to(health.left.total()),
        Some(_) if combat == Combat::Rating => health.left,
        Some(_) => Strength::points(health.left.total()),
    };
    Health { left, ..health }
}

/// Who a setup puts in one square.
#[derive(Default)]
struct SquareOccupants {
    sides: PerSide<bool>,
    troops: u16,
}

fn check_squares(rules: &Ruleset, setup: &Setup, units: &[Unit], faults: &mut SetupFaults) {
    let mut squares: BTreeMap<Square, SquareOccupants> = BTreeMap::new();
    for unit in units {
        if let UnitPlace::At(square) = unit.place {
            let occupants = squares.entry(square).or_default();
            occupants.sides[unit.side] = true;
            if !unit.is_general() {
                occupants.troops += 1;
            }
        }
    }

    let [first, second] = &setup.sides.0;
    let combat = rules.settings.combat;
    for (square, SquareOccupants { sides, troops }) in squares {
        if sides[SideId::First] && sides[SideId::Second] {
            let both = format!("Square {square} has both {} and {} in it.", first.name, second.name);
            faults.add(FaultSubject::Square(square), format!("{both} A square holds one side: move one of them."));
        } else if troops > 1 && combat != Combat::Viktory {
            let rule = format!("{combat} combat allows one a square");
            faults.add(
                FaultSubject::Square(square),
                format!("Square {square} has {troops} units, but {rule}. Spread them out."),
            );
        }
    }

    for square in setup.ground.keys().filter(|square| !setup.grid.contains(**square)) {
        faults.add(FaultSubject::Battle, format!("There is terrain at {square}, which is off the field. Take it out."));
    }
}

fn check_sides(setup: &Setup, faults: &mut SetupFaults) {
    for id in SideId::BOTH {
        let name = &setup.sides[id].name;
        let command = setup.sides[id].command;
        if !(-2..=2).contains(&command) {
            faults.add(
                FaultSubject::Side(id),
                format!("{name} has a command rating of {command}. Give it one from -2 to +2."),
            );
        }
        let is_troops = |unit: &UnitSetup| unit.side == id && unit.kind != Arm::General.to_string();
        if !setup.units.iter().any(is_troops) {
            let message = format!("{name} has no troops. Put some on the board.");
            faults.0.push(SetupFault { subject: FaultSubject::Side(id), message, is_lack: true });
        }
    }

    let [first, second] = &setup.sides.0;
    if first.limits.goes_first && second.limits.goes_first {
        let both = format!("{} and {} cannot both go first.", first.name, second.name);
        faults.add(FaultSubject::Side(SideId::Second), format!("{both} Empty the Goes first of one of them on Sides."));
    }
    if first.edge == second.edge {
        let both = format!("{} and {} both have the {} edge.", first.name, second.name, first.edge);
        faults.add(
            FaultSubject::Side(SideId::Second),
            format!("{both} Give one of them another in the Edge column of Sides."),
        );
    }
}

/// Puts the units in loss order, by what they are and never by id, so that the order of shapes cannot affect play.
fn rank(rules: &Ruleset, setup: &Setup, units: &mut [Unit]) {
    let mut order: Vec<usize> = (0..units.len()).collect();
    order.cold_sort_by_key(|&index| {
        let unit = &units[index];
        let named = &setup.units[index];
        let ally = setup.allies.iter().position(|ally| ally.name == named.nation);
        let listing = named.name.as_ref().map(|name| (named.listed.map(Reverse), Reverse(name)));
        let condition = (unit.quality, unit.health.full);
        let DiceBonuses { save, assault, .. } = rules.dice_bonuses(unit);
        (unit.tier, save, assault, listing, ally, unit.kind, condition, named.listed, &named.group, named.returns)
    });

    for (rank, index) in (0..).zip(order) {
        let unit = &mut units[index];
        let named = &setup.units[index];
        // A side's own unnamed generals rank alike, whether they began the battle or came as replacements.
        let is_anonymous = named.name.is_none() && named.nation == setup.sides[unit.side].name;
        unit.rank = if !unit.is_general() {
            rank
        } else if is_anonymous {
            Unit::UNNAMED_GENERAL
        } else {
            Unit::UNNAMED_GENERAL + rank + 1
        };
    }
}

/// As on the Units sheet, but generals last, so that they have troops to join.
fn order_of_march(setup: &Setup, units: &[Unit], side: SideId) -> Vec<UnitId> {
    let mut order = Vec::new();
    for (id, unit) in (0..).map(UnitId).zip(units) {
        if unit.side == side && matches!(unit.place, UnitPlace::Coming(..)) {
            order.push(id);
        }
    }
    order.cold_sort_by_key(|id| {
        let unit = &units[id.index()];
        (unit.is_general(), setup.units[id.index()].listed, unit.rank)
    });
    order
}

fn deploy(rules: &Ruleset, setup: &Setup, units: Vec<Unit>) -> Position {
    let mut position = Position::new(setup.grid.clone());
    let progress = &setup.progress;
    for (square, ground) in &setup.ground {
        position.set_ground(*square, *ground, rules.going(*ground));
    }
    for (square, side) in progress.holders.iter().filter(|(square, _)| setup.grid.contains(**square)) {
        position.set_holder(*square, *side);
    }
    if rules.settings.combat == Combat::Rating {
        position.melees =
            progress.melees.iter().copied().filter(|melee| still_holds(rules, &setup.grid, &units, *melee)).collect();
    }
    for unit in units {
        position.enlist(unit);
    }

    position.reserves = setup.reserves;
    position.delays = progress.delays;
    position.turn = progress.turn;
    position.lulls = progress.lulls;
    position.leader = progress.leader;
    position.outcome = progress.outcome;
    position
}

/// Whether the melee is between enemy troops who stand next to each other.
fn still_holds(rules: &Ruleset, grid: &Grid, units: &[Unit], melee: Melee) -> bool {
    let Some(attacker) = units.get(melee.attacker.index()) else { return false };
    let Some(defender) = units.get(melee.defender.index()) else { return false };
    let UnitPlace::At(from) = attacker.place else { return false };
    let UnitPlace::At(target) = defender.place else { return false };
    let are_troops = !attacker.is_general() && !defender.is_general();
    are_troops && attacker.side != defender.side && grid.distance(from, target, rules.settings.diagonals) == 1
}
