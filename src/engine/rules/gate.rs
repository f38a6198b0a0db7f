//! The one gate from an unchecked setup to a position that can be played. It reports every fault together.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::combat::combat_rating::can_form_ring;
use super::combat::viktory::DieFaces;
use super::scenario::UnitIdentity;
use super::{Combat, DiceBonuses, Ruleset, Scenario};
use crate::engine::battle::{
    Arm, EntryPoint, Health, LandForm, MOST_UNITS, PerSide, Position, Posture, Setup, SideId, Square, Strength,
    Terrain, TroopType, Unit, UnitId, UnitPlace, UnitSetup, UnitTraits,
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
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SetupFault {
    pub subject: FaultSubject,
    /// Whole sentences: the cause, then the fix.
    pub message: String,
}

#[derive(Default)]
struct Faults(Vec<SetupFault>);

impl Faults {
    fn add(&mut self, subject: FaultSubject, message: String) {
        self.0.push(SetupFault { subject, message });
    }
}

impl Scenario {
    pub fn new(rules: Ruleset, setup: &Setup) -> Result<(Self, Position), Vec<SetupFault>> {
        let mut faults = Faults::default();
        // Fallen generals are left out, since their replacements can take a full battle past the limit.
        let count = setup.units.iter().filter(|unit| !(unit.place.is_lost() && unit.kind == "general")).count();
        if count > MOST_UNITS || setup.units.len() > 4 * MOST_UNITS {
            let message = format!("The battle has {count} units, and the limit is 1,000. Take some off.");
            return Err(vec![SetupFault { subject: FaultSubject::Battle, message }]);
        }
        for (name, message) in rules.conflicts() {
            faults.add(FaultSubject::Setting(name), message);
        }
        let mut units = Vec::with_capacity(setup.units.len());
        for (id, unit) in (0..).map(UnitId).zip(&setup.units) {
            match muster(&rules, setup, unit) {
                Ok(unit) => units.push(unit),
                Err(message) => faults.add(FaultSubject::Unit(id), message),
            }
        }
        check_squares(&rules, setup, &units, &mut faults);
        check_sides(setup, &mut faults);
        if !faults.0.is_empty() {
            return Err(faults.0);
        }
        rank(&rules, setup, &mut units);
        let identity = |unit: &UnitSetup| UnitIdentity {
            nation: unit.nation.clone(),
            name: unit.name.clone(),
            listed: unit.listed,
        };
        let marching = PerSide::from_fn(|side| order_of_march(setup, &units, side));
        let position = deploy(&rules, setup, units);
        let is_plain = position.units().all(|(_, unit)| !unit.is(UnitTraits::DISTINCT))
            && rules.terrains.rows().all(|row| row.save.is_none() && row.fire.is_none());
        let scenario = Self {
            is_plain,
            chances: DieFaces::under(&rules.settings),
            sides: setup.sides.clone(),
            allies: setup.allies.clone(),
            identities: setup.units.iter().map(identity).collect(),
            marching,
            objectives: setup
                .ground
                .iter()
                .filter(|(_, ground)| rules.settings.objectives && ground.has(Terrain::Objective))
                .map(|(square, _)| *square)
                .collect(),
            lie: setup.ground.keys().map(|square| position.going(*square).lie).collect(),
            rules,
        };
        Ok((scenario, position))
    }
}

fn muster(rules: &Ruleset, setup: &Setup, unit: &UnitSetup) -> Result<Unit, String> {
    let word = &unit.kind;
    let condition = unit.condition;
    let combat = rules.settings.combat;
    let kind = rules.troops.find(word).ok_or_else(|| {
        format!("\"{word}\" is not a troop type under {combat} combat.{}", suggestion(word, rules.troops.names()))
    })?;
    if let UnitPlace::At(square) | UnitPlace::Coming(_, EntryPoint::At(square)) = unit.place {
        if !setup.grid.contains(square) {
            return Err(format!("Square {square} is off the field, which is {}. Choose one on it.", setup.grid));
        }
        if setup.ground.get(&square).is_some_and(|ground| rules.going(*ground).is(LandForm::IMPASSABLE)) {
            return Err(format!("Square {square} is impassable, so no troops can stand there. Move them."));
        }
    }
    let usual = rules.full_health(kind, condition.quality);
    let health = condition.health.map_or(usual, |health| shaped(health, usual.left, combat));
    if health.left.total() > health.full {
        return Err(format!("A strength of {health} is more than full. Lower the first number or raise the second."));
    }
    if health.left.total() == 0 && !unit.place.is_lost() {
        return Err(format!("This {word} has no strength left. Take it off the board, or give it some."));
    }
    let is_tough = combat == Combat::Viktory && rules.takes_damage(kind);
    if is_tough && health.full > TroopType::MOST_HITS {
        return Err(format!(
            "A unit can take {} hits at most, and this has {}. Give it fewer.",
            TroopType::MOST_HITS,
            health.full
        ));
    }
    let row = &rules.troops[kind];
    let order = &rules.settings.loss_order;
    let own_place = order.place_of_type(kind, &rules.troops);
    let mut mustered = Unit {
        side: unit.side,
        kind,
        arm: row.arm,
        quality: condition.quality,
        health,
        posture: condition.posture,
        fired: condition.fired,
        inspired: condition.inspired,
        traits: UnitTraits::empty(),
        tier: own_place.unwrap_or_else(|| order.place_of(row.arm)),
        rank: 0,
        place: unit.place,
    };
    let is_distinct = is_tough || own_place.is_some() || rules.prowess(&mustered) != DiceBonuses::default();
    mustered.traits.set(UnitTraits::DISTINCT, is_distinct);
    mustered.traits.set(UnitTraits::TOUGH, is_tough);
    match combat {
        Combat::Viktory => {}
        Combat::StrengthPoints => {
            mustered.traits.set(UnitTraits::HORSE, row.arm == Arm::Cavalry && !row.is_called(&["dragoon"]));
            mustered.traits.set(UnitTraits::PIKE, row.is_called(&["pike", "pikeman", "pikemen"]));
        }
        Combat::Rating => mustered.traits.set(UnitTraits::HORSE, row.pace.is_some()),
    }
    // A ring may have lost its last pike since it formed.
    let formable = combat == Combat::Rating && can_form_ring(&Unit { health: usual, ..mustered });
    if condition.posture == Posture::Ring && !formable && !unit.place.is_lost() {
        return Err("Only foot with pikes can form a ring, and only under combat-rating. Take out \"ring\".".to_owned());
    }
    Ok(mustered)
}

/// One number for a type with sleeves is shared among them; sleeves mean nothing outside combat ratings.
fn shaped(health: Health, usual: Strength, combat: Combat) -> Health {
    let left = match health.left.sleeves {
        None => usual.scaled_to(health.left.total()),
        Some(_) if combat == Combat::Rating => health.left,
        Some(_) => Strength::points(health.left.total()),
    };
    Health { left, ..health }
}

fn check_squares(rules: &Ruleset, setup: &Setup, units: &[Unit], faults: &mut Faults) {
    let mut squares: BTreeMap<Square, (PerSide<bool>, u16)> = BTreeMap::new();
    for unit in units {
        if let UnitPlace::At(square) = unit.place {
            let (sides, troops) = squares.entry(square).or_default();
            sides[unit.side] = true;
            *troops += u16::from(!unit.is_general());
        }
    }
    let [first, second] = &setup.sides.0;
    let combat = rules.settings.combat;
    for (square, (sides, troops)) in squares {
        if sides.0 == [true; 2] {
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

fn check_sides(setup: &Setup, faults: &mut Faults) {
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
            faults.add(FaultSubject::Side(id), format!("{name} has no troops. Put some on the board."));
        }
    }
    let [first, second] = &setup.sides.0;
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
        let DiceBonuses { save, assault, .. } = rules.prowess(unit);
        (unit.tier, save, assault, listing, ally, unit.kind, condition, named.listed)
    });
    for (rank, index) in (0..).zip(order) {
        let unit = &mut units[index];
        let named = &setup.units[index];
        // A side's own unnamed generals rank alike, whether they began the battle or came as replacements.
        let plain = named.name.is_none() && named.nation == setup.sides[unit.side].name;
        unit.rank = if unit.is_general() { Unit::UNNAMED_GENERAL + u16::from(!plain) * (rank + 1) } else { rank };
    }
}

/// As on the Units sheet, but generals last, so that they have troops to join.
fn order_of_march(setup: &Setup, units: &[Unit], side: SideId) -> Vec<UnitId> {
    let coming =
        |id: &UnitId| units[id.index()].side == side && matches!(units[id.index()].place, UnitPlace::Coming(..));
    let mut order: Vec<UnitId> = (0..units.len() as u16).map(UnitId).filter(coming).collect();
    order.cold_sort_by_key(|id| {
        (units[id.index()].is_general(), setup.units[id.index()].listed, units[id.index()].rank)
    });
    order
}

fn deploy(rules: &Ruleset, setup: &Setup, units: Vec<Unit>) -> Position {
    let mut position = Position::new(setup.grid);
    let progress = &setup.progress;
    for (square, ground) in &setup.ground {
        position.set_ground(*square, *ground, rules.going(*ground));
    }
    for (square, side) in progress.holders.iter().filter(|(square, _)| setup.grid.contains(**square)) {
        position.set_holder(*square, *side);
    }
    let fighter = |id: UnitId| {
        units.get(id.index()).filter(|it| !it.is_general()).and_then(|it| Some((it.side, it.place.square()?)))
    };
    let locked =
        |(a, b): ((SideId, Square), (SideId, Square))| a.0 != b.0 && a.1.distance(b.1, rules.settings.diagonals) == 1;
    if rules.settings.combat == Combat::Rating {
        let melees = progress.melees.iter().copied();
        position.melees =
            melees.filter(|it| fighter(it.attacker).zip(fighter(it.defender)).is_some_and(locked)).collect();
    }
    for unit in units {
        position.enlist(unit);
    }
    (position.reserves, position.delays) = (setup.reserves, progress.delays);
    (position.turn, position.lulls) = (progress.turn, progress.lulls);
    (position.leader, position.outcome) = (progress.leader, progress.outcome);
    position
}
