//! Where everything stands. Every change goes through here, so the counts always agree with the units.

use super::{
    ArmyCounts, Arrival, Fate, Going, Grid, Ground, Melee, Outcome, PerSide, ScriptState, SideId, Square, Squares,
    Terrain, Unit, UnitId, UnitPlace, UnitTraits, Wing, WingMarks,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct SquareState {
    wing: Wing,
    ground: Ground,
    going: Going,
    holder: Option<SideId>,
}

/// A wing is a chain through the units in their loss order, so that moving or thinning one allocates nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct LinkedUnit {
    unit: Unit,
    next: Option<UnitId>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Position {
    grid: Grid,
    /// By slot.
    squares: Vec<SquareState>,
    units: Vec<LinkedUnit>,
    /// The squares with troops or generals of each side, in reading order.
    occupied: PerSide<Vec<Square>>,
    /// Those of them that have troops, for finding the ones that are near.
    footprints: PerSide<Squares>,
    armies: PerSide<ArmyCounts>,
    /// Units and generals still to come.
    awaited: u16,
    /// This is the position as commanders know it, without the units that wait for an event.
    hides_ambushes: bool,
    pub reserves: PerSide<u16>,
    /// As in [`super::BattleProgress::delays`].
    pub delays: PerSide<i8>,
    /// Finished turns.
    pub turn: u16,
    pub lulls: u16,
    /// Who acted first last turn, where the activation system cares.
    pub leader: Option<SideId>,
    pub melees: Vec<Melee>,
    pub script: ScriptState,
    pub outcome: Option<Outcome>,
}

impl Clone for Position {
    fn clone(&self) -> Self {
        Self {
            grid: self.grid.clone(),
            squares: self.squares.clone(),
            units: self.units.clone(),
            occupied: self.occupied.clone(),
            melees: self.melees.clone(),
            script: self.script.clone(),
            ..*self
        }
    }

    /// Keeps the buffers: sampling resets one position millions of times.
    fn clone_from(&mut self, source: &Self) {
        let Self {
            grid,
            squares,
            units,
            occupied,
            footprints,
            armies,
            awaited,
            hides_ambushes,
            reserves,
            delays,
            turn,
            lulls,
            leader,
            melees,
            script,
            outcome,
        } = source;
        self.grid.copy_from(grid);
        self.squares.clone_from(squares);
        self.units.clone_from(units);
        self.occupied.0.clone_from(&occupied.0);
        self.footprints = *footprints;
        self.armies = *armies;
        self.awaited = *awaited;
        self.hides_ambushes = *hides_ambushes;
        self.reserves = *reserves;
        self.delays = *delays;
        self.turn = *turn;
        self.lulls = *lulls;
        self.leader = *leader;
        self.melees.clone_from(melees);
        self.script.copy_from(script);
        self.outcome = *outcome;
    }
}

impl Position {
    /// An open, empty field.
    pub fn new(grid: Grid) -> Self {
        Self {
            squares: vec![SquareState::default(); grid.slots()],
            grid,
            units: Vec::new(),
            occupied: PerSide::default(),
            footprints: PerSide::default(),
            armies: PerSide::default(),
            awaited: 0,
            hides_ambushes: false,
            reserves: PerSide::default(),
            delays: PerSide::default(),
            turn: 0,
            lulls: 0,
            leader: None,
            melees: Vec::new(),
            script: ScriptState::default(),
            outcome: None,
        }
    }

    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    #[inline]
    fn state(&self, square: Square) -> &SquareState {
        &self.squares[self.grid.slot(square)]
    }

    #[inline]
    fn state_mut(&mut self, square: Square) -> &mut SquareState {
        &mut self.squares[self.grid.slot(square)]
    }

    #[inline]
    pub fn ground(&self, square: Square) -> Ground {
        self.state(square).ground
    }

    #[inline]
    pub fn going(&self, square: Square) -> Going {
        self.state(square).going
    }

    #[inline]
    pub fn wing(&self, square: Square) -> &Wing {
        &self.state(square).wing
    }

    /// The side that last had troops in the square, if it is an objective.
    #[inline]
    pub fn holder(&self, square: Square) -> Option<SideId> {
        let state = self.state(square);
        if state.ground.has(Terrain::Objective) { state.holder } else { None }
    }

    /// The same for any square. A setup keeps it only where some row asks.
    #[inline]
    pub fn last_in(&self, square: Square) -> Option<SideId> {
        self.state(square).holder
    }

    /// The squares with troops or generals of the side, in reading order.
    #[inline]
    pub fn wings(&self, side: SideId) -> &[Square] {
        &self.occupied[side]
    }

    /// The squares with troops of the side.
    #[inline]
    pub fn footprint(&self, side: SideId) -> &Squares {
        &self.footprints[side]
    }

    /// The squares with troops of the side, in reading order.
    #[inline]
    pub fn troop_squares(&self, side: SideId) -> impl Iterator<Item = Square> {
        self.wings(side).iter().copied().filter(|square| self.wing(*square).troops > 0)
    }

    #[inline]
    pub fn army(&self, side: SideId) -> ArmyCounts {
        self.armies[side]
    }

    #[inline]
    pub fn awaits_reinforcements(&self) -> bool {
        self.awaited > 0
    }

    #[inline]
    pub fn unit(&self, id: UnitId) -> &Unit {
        &self.units[id.index()].unit
    }

    /// For a unit's health, posture and flags. Its place changes only by the methods here.
    #[inline]
    pub fn unit_mut(&mut self, id: UnitId) -> &mut Unit {
        &mut self.units[id.index()].unit
    }

    /// Every unit and general: present, to come and gone.
    pub fn units(&self) -> impl Iterator<Item = (UnitId, &Unit)> {
        let all = (0..).map(UnitId).zip(self.units.iter().map(|link| &link.unit));
        all.filter(|(_, unit)| !self.hides_ambushes || unit.place != UnitPlace::Coming(Arrival::OnEvent))
    }

    pub fn hides_ambushes(&self) -> bool {
        self.hides_ambushes
    }

    /// Leaves out of every list and count the units that wait for an event.
    pub fn forget_ambushes(&mut self) {
        for link in &self.units {
            if !self.hides_ambushes && link.unit.place == UnitPlace::Coming(Arrival::OnEvent) {
                self.armies[link.unit.side].coming -= troop_count(&link.unit);
                self.awaited -= 1;
            }
        }
        self.hides_ambushes = true;
    }

    /// The units in a square in the order in which they take hits, then its generals.
    #[inline]
    pub fn members(&self, square: Square) -> impl Iterator<Item = UnitId> {
        self.members_of(self.wing(square))
    }

    #[inline]
    pub fn members_of(&self, wing: &Wing) -> impl Iterator<Item = UnitId> + use<'_> {
        std::iter::successors(wing.first, |id| self.behind(*id))
    }

    /// The units in a square without its generals, in the order in which they take hits.
    #[inline]
    pub fn troops_in(&self, square: Square) -> impl Iterator<Item = &Unit> {
        self.members(square).take(self.wing(square).troops.into()).map(|id| self.unit(id))
    }

    /// Gives every unit in the square a speech's bonus, or takes it away.
    pub fn inspire(&mut self, square: Square, inspired: bool) {
        let mut member = self.wing(square).front();
        while let Some(id) = member
            && !self.unit(id).is_general()
        {
            self.unit_mut(id).inspired = inspired;
            member = self.behind(id);
        }
    }

    /// The next member of the unit's wing.
    #[inline]
    pub fn behind(&self, id: UnitId) -> Option<UnitId> {
        self.units[id.index()].next
    }

    pub fn is_in_melee(&self, id: UnitId) -> bool {
        self.melees.iter().any(|melee| melee.attacker == id || melee.defender == id)
    }

    pub fn set_ground(&mut self, square: Square, ground: Ground, going: Going) {
        let state = self.state_mut(square);
        state.ground = ground;
        state.going = going;
    }

    pub fn set_holder(&mut self, square: Square, side: SideId) {
        self.state_mut(square).holder = Some(side);
    }

    #[inline]
    pub fn mark(&mut self, square: Square, marks: WingMarks) {
        self.state_mut(square).wing.marks |= marks;
    }

    /// Marks the wing as one that has moved here by itself.
    #[inline]
    pub fn mark_move(&mut self, from: Square, to: Square) {
        let wing = &mut self.state_mut(to).wing;
        wing.marks |= WingMarks::MOVED;
        wing.came_from = from;
    }

    #[inline]
    pub fn unmark(&mut self, square: Square, marks: WingMarks) {
        self.state_mut(square).wing.marks -= marks;
    }

    #[inline]
    pub fn clear_marks(&mut self) {
        for square in self.occupied.0.iter().flatten() {
            let wing = &mut self.squares[self.grid.slot(*square)].wing;
            wing.marks = WingMarks::empty();
            wing.came_from = Square::default();
        }
    }

    /// Adds a unit to its army. If it is on the field, its square must be free of the enemy.
    pub fn enlist(&mut self, unit: Unit) -> UnitId {
        let id = UnitId(self.units.len() as u16);
        self.units.push(LinkedUnit { unit, next: None });
        self.put(id, unit.place);
        if unit.is(UnitTraits::FRESH) {
            self.armies[unit.side].returned += troop_count(&unit);
        }
        id
    }

    /// Takes a unit from wherever it is to another place, which must be free of the enemy.
    pub fn transfer(&mut self, id: UnitId, to: UnitPlace) {
        self.lift(id);
        self.put(id, to);
    }

    /// Takes a unit out of the battle.
    #[inline]
    pub fn lose(&mut self, id: UnitId, fate: Fate) {
        self.lift(id);
        let unit = &mut self.units[id.index()].unit;
        unit.place = UnitPlace::Lost(fate);
        self.armies[unit.side].lost += troop_count(unit);
        if !self.melees.is_empty() {
            self.end_melees(id);
        }
    }

    /// Removes units from the front of a plain wing until it has only the troops that `left` counts.
    #[inline]
    pub fn thin_to(&mut self, square: Square, left: &Wing) {
        let wing = &mut self.squares[self.grid.slot(square)].wing;
        let lost = wing.troops - left.troops;
        if lost == 0 {
            return;
        }

        for _ in 0..lost {
            let Some(link) = wing.first.and_then(|id| self.units.get_mut(id.index())) else { break };
            link.unit.place = UnitPlace::Lost(Fate::Removed);
            wing.first = link.next.take();
        }
        wing.troops = left.troops;
        wing.arms = left.arms;

        let side = wing.side;
        self.armies[side].present -= lost;
        self.armies[side].lost += lost;
        if wing.troops == 0 {
            self.footprints[side].remove(square);
        }
        if wing.first.is_none() {
            *wing = Wing::default();
            self.vacate(side, square);
        }
    }

    pub fn end_melees(&mut self, id: UnitId) {
        self.melees.retain(|melee| melee.attacker != id && melee.defender != id);
    }

    /// Moves a whole wing into a square that is free of the enemy. Joining a wing, it takes on that wing's marks.
    pub fn move_wing(&mut self, from: Square, to: Square) {
        let wing = *self.wing(from);
        if self.wing(to).first.is_some() {
            while let Some(id) = self.wing(from).first {
                self.transfer(id, UnitPlace::At(to));
            }
            return;
        }

        let mut member = wing.first;
        while let Some(id) = member {
            let link = &mut self.units[id.index()];
            link.unit.place = UnitPlace::At(to);
            member = link.next;
        }

        self.state_mut(from).wing = Wing::default();
        let state = self.state_mut(to);
        state.wing = wing;
        if wing.troops > 0 {
            state.holder = Some(wing.side);
            self.footprints[wing.side].remove(from);
            self.footprints[wing.side].insert(to);
        }
        self.vacate(wing.side, from);
        self.occupy(wing.side, to);
    }

    fn occupy(&mut self, side: SideId, square: Square) {
        let squares = &mut self.occupied[side];
        squares.insert(squares.partition_point(|other| *other < square), square);
    }

    fn vacate(&mut self, side: SideId, square: Square) {
        self.occupied[side].retain(|other| *other != square);
    }

    /// Gives a place to a unit that is new, or has just been lifted, and counts it there.
    fn put(&mut self, id: UnitId, place: UnitPlace) {
        let unit = self.unit_mut(id);
        unit.place = place;
        let Unit { side, arm, .. } = *unit;
        let precedence = unit.precedence();
        let troops = troop_count(unit);
        let distinct = distinct_count(unit);
        match place {
            UnitPlace::Lost(_) => self.armies[side].lost += troops,
            UnitPlace::Exited(_) => self.armies[side].exited += troops,
            UnitPlace::Coming(..) => {
                self.armies[side].coming += troops;
                self.awaited += 1;
            }
            UnitPlace::At(square) => {
                self.armies[side].present += troops;
                if self.wing(square).first.is_none() {
                    self.occupy(side, square);
                }

                let falls_sooner = |other: &UnitId| (self.unit(*other).precedence(), *other) < (precedence, id);
                let ahead = self.members(square).take_while(falls_sooner).last();
                let state = &mut self.squares[self.grid.slot(square)];
                let next = match ahead {
                    Some(ahead) => self.units[ahead.index()].next.replace(id),
                    None => state.wing.first.replace(id),
                };
                self.units[id.index()].next = next;

                state.wing.side = side;
                state.wing.troops += troops;
                state.wing.arms[arm as usize] += 1;
                state.wing.distinct += distinct;
                if troops > 0 {
                    state.holder = Some(side);
                    self.footprints[side].insert(square);
                }
            }
        }
    }

    /// Takes a unit out of its wing and out of the counts. The caller must then give it a place.
    #[inline]
    fn lift(&mut self, id: UnitId) {
        let link = &mut self.units[id.index()];
        let next = link.next.take();
        let troops = troop_count(&link.unit);
        let distinct = distinct_count(&link.unit);
        let Unit { side, arm, place, .. } = link.unit;
        match place {
            UnitPlace::Lost(_) => self.armies[side].lost -= troops,
            UnitPlace::Exited(_) => self.armies[side].exited -= troops,
            UnitPlace::Coming(..) => {
                self.armies[side].coming -= troops;
                self.awaited -= 1;
            }
            UnitPlace::At(square) => {
                self.armies[side].present -= troops;
                if self.wing(square).first == Some(id) {
                    self.state_mut(square).wing.first = next;
                } else if let Some(ahead) = self.members(square).filter(|it| self.behind(*it) == Some(id)).last() {
                    self.units[ahead.index()].next = next;
                }

                let wing = &mut self.squares[self.grid.slot(square)].wing;
                wing.troops -= troops;
                if wing.troops == 0 {
                    self.footprints[side].remove(square);
                }
                wing.arms[arm as usize] -= 1;
                wing.distinct -= distinct;
                if wing.first.is_none() {
                    *wing = Wing::default();
                    self.vacate(side, square);
                }
            }
        }
    }
}

/// What the unit adds to a count of troops: 1, or 0 for a general.
#[inline]
fn troop_count(unit: &Unit) -> u16 {
    if unit.is_general() { 0 } else { 1 }
}

/// What it adds to its wing's count of distinct units.
#[inline]
fn distinct_count(unit: &Unit) -> u16 {
    if unit.is(UnitTraits::DISTINCT) { 1 } else { 0 }
}
