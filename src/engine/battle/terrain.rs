//! What a square is made of.

use std::fmt;

use crate::words::{Worded, worded};

worded! {
    pub enum Terrain {
        Woods = "woods" | "forest" | "tree" | "woodland" | "copse" | "orchard",
        Hill = "hill" | "ridge" | "heights" | "knoll",
        Camp = "camp" | "tent" | "encampment",
        Town = "town" | "village" | "house" | "building" | "hamlet" | "farm" | "church",
        Enclosure = "enclosure" | "fence" | "wall" | "hedge" | "field" | "hedgerow",
        Rough = "rough" | "rough ground" | "marsh" | "swamp" | "bog" | "scrub",
        River = "river" | "stream" | "brook" | "creek",
        Bridge = "bridge",
        Ford = "ford",
        Impassable = "impassable" | "impassible" | "lake" | "cliff",
        Objective = "objective" | "obj",
        /// A river square that has been searched in vain.
        NoFord = "no ford",
    }
}

/// All the terrain in one square. With none, the square is open.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Ground(u16);

impl Ground {
    pub const OPEN: Self = Self(0);

    pub const fn of(mut terrain: &[Terrain]) -> Self {
        let mut ground = Self::OPEN;
        while let [first, rest @ ..] = terrain {
            (ground, terrain) = (ground.with(*first), rest);
        }
        ground
    }

    #[must_use]
    pub const fn with(self, terrain: Terrain) -> Self {
        Self(self.0 | 1 << terrain as u16)
    }

    #[inline]
    pub fn has(self, terrain: Terrain) -> bool {
        self.0 & 1 << terrain as u16 != 0
    }

    #[inline]
    pub fn has_any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }

    /// A bit for each kind of terrain, for testing many squares at once.
    #[inline]
    pub fn bits(self) -> u16 {
        self.0
    }

    pub fn is_open(self) -> bool {
        self == Self::OPEN
    }

    /// A river with neither bridge nor ford.
    #[inline]
    pub fn is_deep_water(self) -> bool {
        self.has(Terrain::River) && !self.has_any(const { Self::of(&[Terrain::Bridge, Terrain::Ford]) })
    }

    pub fn iter(self) -> impl Iterator<Item = Terrain> {
        Terrain::ALL.iter().copied().filter(move |terrain| self.has(*terrain))
    }

    /// Reads a list such as `woods, hill`, or `open`.
    pub fn read(text: &str) -> Result<Self, String> {
        let text = text.to_lowercase().replace(" and ", ",");
        text.split([',', ';', '+', '&', '\n'])
            .filter(|word| !matches!(word.trim(), "" | "open" | "none"))
            .map(Terrain::read)
            .collect()
    }
}

impl FromIterator<Terrain> for Ground {
    fn from_iter<I: IntoIterator<Item = Terrain>>(terrain: I) -> Self {
        terrain.into_iter().fold(Self::OPEN, Self::with)
    }
}

impl fmt::Display for Ground {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_open() {
            return f.write_str("open");
        }
        f.write_str(&self.iter().map(Terrain::word).collect::<Vec<_>>().join(", "))
    }
}

impl fmt::Debug for Ground {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
