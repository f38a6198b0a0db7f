//! Kinds of troops, and the table of them that a battle uses.

use std::ops::Index;

use super::Strength;
use crate::words::{Worded, fold, is_spelt, same, worded};

worded! {
    /// The Francesia troop types. Every other type has one too: it gives the counter its shape.
    pub enum Arm {
        Infantry = "infantry" | "inf" | "line infantry" | "infantryman" | "infantrymen",
        Militia = "militia" | "mil" | "militiamen",
        LightInfantry = "light infantry" | "light" | "lt inf" | "light inf" | "lt infantry" | "lt" | "skirmisher",
        Cavalry = "cavalry" | "cav",
        Artillery = "artillery" | "art" | "arty" | "gun" | "cannon" | "battery",
        General = "general" | "gen" | "commander",
    }
}

worded! {
    /// How horse comes on in a melee.
    pub enum Pace {
        Trot = "trot" | "trotter",
        Gallop = "gallop" | "galloper",
    }
}

worded! {
    /// A row of the combat-rating range chart.
    pub enum Weapon {
        Pistol = "pistol",
        Musket = "musket",
        Cannon = "cannon" | "gun",
    }
}

/// A row of the Troops sheet. Each combat system reads its own columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TroopType {
    /// In lower case, as the logs give it.
    pub name: String,
    pub arm: Arm,
    /// Its strength points, its combat rating or, in Francesia, the hits that remove it.
    pub strength: Strength,
    /// Francesia: added to its assault and pursuit dice.
    pub assault: i8,
    /// Francesia: added to its bombard and skirmish dice.
    pub shooting: i8,
    /// Francesia: added to its saves.
    pub save: i8,
    /// Squares in one move.
    pub movement: u8,
    /// Strength points: squares that it shoots, 0 for none.
    pub range: u8,
    /// Strength points: added to a shot.
    pub fire: i8,
    /// Strength points: added in close combat.
    pub close_combat: i8,
    /// Strength points: added in close combat if it moved into contact.
    pub charge: i8,
    /// Combat rating: what it shoots with.
    pub weapon: Option<Weapon>,
    /// Combat rating: `None` for troops that fight on foot.
    pub pace: Option<Pace>,
    /// Combat rating: the points in one figure of the body. A musketeer in a sleeve is always 1.
    pub figure: u8,
}

impl TroopType {
    /// The most hits that a Francesia unit may take.
    pub const MOST_HITS: u16 = 9;

    /// Whether one of these is a word of its name, as `pike` is of `cornish pikes`.
    pub fn is_called(&self, words: &[&str]) -> bool {
        self.name.split([' ', '-']).any(|own| words.iter().any(|word| same(word, own)))
    }

    /// A type of one strength point that moves one square and has no modifiers.
    pub fn plain(name: &str, arm: Arm) -> Self {
        Self {
            name: name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase(),
            arm,
            strength: Strength::points(1),
            assault: 0,
            shooting: 0,
            save: 0,
            movement: 1,
            range: 0,
            fire: 0,
            close_combat: 0,
            charge: 0,
            weapon: None,
            pace: None,
            figure: 1,
        }
    }
}

/// A type's place in its [`Troops`] table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(u8);

/// The Civil War types: other words for each, and what it fights as where the table lacks it.
const CIVIL_WAR: &[(&[&str], Arm)] = &[
    (&["foot"], Arm::Infantry),
    (&["shot", "musketeer", "musket"], Arm::LightInfantry),
    (&["pike", "pikeman", "pikemen"], Arm::Infantry),
    (&["horse", "galloper"], Arm::Cavalry),
    (&["pistol horse", "trotter", "pistoleer"], Arm::Cavalry),
    (&["dragoons", "drag"], Arm::Cavalry),
    (&["armoured horse", "armored horse"], Arm::Cavalry),
    (&["lobsters", "cuirassier"], Arm::Cavalry),
];

/// The troop types of one battle. It always has `general`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Troops {
    types: Vec<TroopType>,
}

impl Troops {
    pub const MOST_TYPES: usize = 250;
    pub const GENERAL: TypeId = TypeId(0);

    pub fn new(types: impl IntoIterator<Item = TroopType>) -> Self {
        let mut troops = Self { types: vec![TroopType::plain(Arm::General.word(), Arm::General)] };
        for kind in types {
            troops.put(kind);
        }
        troops
    }

    /// Adds a type, or replaces the one of that name. False if the table is full or the type is the general's.
    pub fn put(&mut self, kind: TroopType) -> bool {
        match self.named(&kind.name) {
            Some(Self::GENERAL) => return false,
            _ if kind.arm == Arm::General => return false,
            Some(TypeId(known)) => self.types[usize::from(known)] = kind,
            None if self.types.len() < Self::MOST_TYPES => self.types.push(kind),
            None => return false,
        }
        true
    }

    /// Every type but the general's.
    pub fn iter(&self) -> impl Iterator<Item = &TroopType> {
        self.types.iter().skip(1)
    }

    /// The type of this name, in any case, spacing or number.
    pub fn named(&self, name: &str) -> Option<TypeId> {
        if let Some(exact) = self.first_where(|kind| kind.name == name) {
            return Some(exact);
        }
        let name = fold(name);
        self.first_where(|kind| is_spelt(&kind.name, &name))
    }

    fn first_where(&self, test: impl Fn(&TroopType) -> bool) -> Option<TypeId> {
        self.types.iter().position(test).map(|index| TypeId(index as u8))
    }

    /// The type that a player's word means: a name, an abbreviation, or another period's word for the same arm,
    /// so that one board serves every combat system.
    pub fn find(&self, word: &str) -> Option<TypeId> {
        if let Some(kind) = self.named(word) {
            return Some(kind);
        }
        if let Some(arm) = Arm::from_word(word)
            && let Some(kind) = self.of_arm(arm)
        {
            return Some(kind);
        }

        let word = fold(word);
        let (names, arm) = CIVIL_WAR.iter().find(|(names, _)| names.iter().any(|name| is_spelt(name, &word)))?;
        self.named(names.first()?).or_else(|| self.of_arm(*arm))
    }

    /// The type that a bare counter of this shape stands for.
    pub fn of_arm(&self, arm: Arm) -> Option<TypeId> {
        let first_of = |arm| self.first_where(|kind| kind.arm == arm);
        self.named(arm.word()).or_else(|| first_of(arm)).or_else(|| first_of(Arm::Infantry))
    }

    /// The name of every type, for suggestions.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.types.iter().map(|kind| kind.name.as_str())
    }
}

impl Index<TypeId> for Troops {
    type Output = TroopType;

    #[inline]
    fn index(&self, id: TypeId) -> &TroopType {
        &self.types[usize::from(id.0)]
    }
}
