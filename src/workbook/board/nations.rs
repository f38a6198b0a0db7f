//! The nations on a board, as they come to light, and the edge of each.

use super::hints::position_of;
use super::{Colour, Hints, Hue, Nation};
use crate::engine::battle::{Edge, Grid, NationColour, Square};
use crate::sorting::ColdSort;
use crate::words::{Worded, fold, listed, suggestion};

/// A nation's place in the [`Roll`].
pub type NationId = usize;

#[derive(Clone, Debug)]
pub struct KnownNation {
    pub name: String,
    /// Exact once its counter colour is settled.
    pub colour: Option<Colour>,
    pub edge: Option<Edge>,
    pub ally_of: Option<NationId>,
    pub had_stars: bool,
    pub ink: Option<NationColour>,
}

/// The nations of the Sides sheet, or else those of the last run and those that the board names.
#[derive(Clone, Debug)]
pub struct NationList {
    pub nations: Vec<KnownNation>,
    /// There is a Sides sheet, so the board may name no others.
    pub is_closed: bool,
    /// An earlier run settled who the sides are.
    pub is_settled: bool,
}

impl NationList {
    pub fn new(hints: &Hints) -> Self {
        let remembered = hints.memory.as_ref().map_or(&[][..], |memory| &memory.nations);
        let mut roll =
            Self { nations: Vec::new(), is_closed: !hints.nations.is_empty(), is_settled: remembered.len() >= 2 };
        for listed in &hints.nations {
            let names = hints.nations.iter().map(|nation| nation.name.as_str());
            let ally_of = listed.ally_of.as_deref().and_then(|side| position_of(side, names));
            roll.nations.push(KnownNation {
                name: listed.name.clone(),
                colour: listed.colour,
                edge: listed.edge,
                ally_of,
                had_stars: false,
                ink: None,
            });
        }
        for known in remembered {
            let Some(id) = roll.find_or_add(&known.name) else { continue };
            let nation = &mut roll.nations[id];
            let still_holds = |rgb: &_| {
                !roll.is_closed
                    || nation.colour.is_none_or(|colour| matches!(colour, Colour::Named(_)) && colour.covers(*rgb))
            };
            nation.colour = known.colour.filter(still_holds).map(Colour::Exact).or(nation.colour);
            nation.edge = nation.edge.or(Some(known.edge).filter(|_| !hints.restart));
            nation.had_stars = known.has_stars;
            nation.ink = known.ink;
        }
        for nation in &mut roll.nations {
            nation.colour = nation.colour.or(Hue::from_word(&nation.name).map(Colour::Named));
        }
        roll
    }

    pub fn find(&self, name: &str) -> Option<NationId> {
        let exact = self.nations.iter().position(|nation| nation.name.trim() == name.trim());
        let same_hue = || {
            self.nations.iter().position(|nation| {
                Hue::from_word(&nation.name).is_some_and(|hue| hue == Hue::Grey && Hue::from_word(name) == Some(hue))
            })
        };
        exact.or_else(|| position_of(name, self.names())).or_else(same_hue)
    }

    /// `None` if the Sides sheet lacks it, or the board names more nations than any battle has.
    pub fn find_or_add(&mut self, name: &str) -> Option<NationId> {
        const MOST: usize = 50;
        self.find(name).or_else(|| {
            (!self.is_closed && self.nations.len() < MOST).then(|| {
                let colour = Hue::from_word(name).map(Colour::Named);
                self.nations.push(KnownNation {
                    name: name.trim().to_owned(),
                    colour,
                    edge: None,
                    ally_of: None,
                    had_stars: false,
                    ink: None,
                });
                self.nations.len() - 1
            })
        })
    }

    /// With no Sides sheet to say how a name is spelt, `Bluderia` is preferred to `BLUDERIA` and `bluderia`.
    pub fn respell(&mut self, id: NationId, name: &str) {
        let is_proper = |name: &str| name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        let known = &mut self.nations[id].name;
        let name = name.trim();
        if !self.is_closed && !self.is_settled && is_proper(name) && !is_proper(known) && fold(name) == fold(known) {
            *known = name.to_owned();
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.nations.iter().map(|nation| nation.name.as_str())
    }

    pub fn name(&self, id: NationId) -> &str {
        &self.nations[id].name
    }

    /// The side that a nation fights for.
    pub fn side(&self, id: NationId) -> NationId {
        self.nations[id].ally_of.unwrap_or(id)
    }

    pub fn sides(&self) -> impl Iterator<Item = NationId> {
        (0..self.nations.len()).filter(|id| self.side(*id) == *id)
    }

    /// Why troops of this name cannot be on the board.
    pub fn stranger(&self, name: &str) -> String {
        if !self.is_closed {
            return format!(
                "\"{name}\" is one side too many. A battle has two; list them and any allies on a Sides sheet."
            );
        }
        let all = listed(self.names(), "and");
        let near = suggestion(name, self.names());
        format!(
            "\"{name}\" is not on the Sides sheet, which has {all}.{near} Mend the name, or add a row for it there."
        )
    }

    /// Gives an edge to each nation that has none, by where the troops stand.
    pub fn settle_edges(&mut self, grid: Grid, troops: &[(NationId, Square)]) {
        let sides: Vec<NationId> = self.sides().collect();
        for (index, &side) in sides.iter().enumerate() {
            let enemy = sides.get(usize::from(index == 0)).copied();
            let squares = |side| {
                troops
                    .iter()
                    .filter(|(nation, _)| Some(self.side(*nation)) == side)
                    .map(|(_, square)| *square)
                    .collect::<Vec<_>>()
            };
            let opposite = enemy.and_then(|enemy| self.nations[enemy].edge).map(Edge::opposite);
            let edge = self.nations[side]
                .edge
                .or(opposite)
                .unwrap_or_else(|| home_edge(grid, &squares(Some(side)), &squares(enemy)));
            self.nations[side].edge = Some(edge);
        }
        for id in 0..self.nations.len() {
            self.nations[id].edge = self.nations[self.side(id)].edge;
        }
    }

    pub fn edge(&self, id: NationId) -> Edge {
        self.nations[id].edge.unwrap_or(Edge::Top)
    }

    /// The nations for the [`super::Board`], given the number of stars that each has.
    pub fn finish(&self, stars: impl Fn(NationId) -> usize) -> Vec<Nation> {
        let nation = |(id, entry): (NationId, &KnownNation)| Nation {
            name: entry.name.clone(),
            colour: if let Some(Colour::Exact(rgb)) = entry.colour { Some(rgb) } else { None },
            ink: entry.ink,
            edge: self.edge(id),
            ally_of: entry.ally_of.map(|side| self.name(side).to_owned()),
            stars: Some(u16::try_from(stars(id)).unwrap_or(u16::MAX)).filter(|stars| *stars > 0 || entry.had_stars),
        };
        let mut nations: Vec<Nation> = self.nations.iter().enumerate().map(nation).collect();
        if !self.is_closed && !self.is_settled {
            nations.cold_sort_by_key(|nation| matches!(nation.edge, Edge::Bottom | Edge::Right));
        }
        nations
    }
}

/// The edge behind an army, as seen from its enemy.
fn home_edge(grid: Grid, own: &[Square], enemy: &[Square]) -> Edge {
    let lead = |edge: Edge| {
        let span =
            f64::from(grid.depth(Square::default(), edge).max(grid.depth(Square::default(), edge.opposite())).max(1));
        let depths = |army: &[Square]| army.iter().map(|square| grid.depth(*square, edge)).collect::<Vec<u8>>();
        let mean = |depths: &[u8]| match depths.len() {
            0 => 0.5,
            count => depths.iter().map(|depth| f64::from(*depth)).sum::<f64>() / count as f64 / span,
        };
        let own = depths(own);
        let enemy = depths(enemy);
        let is_clear = own.iter().max().zip(enemy.iter().min()).is_some_and(|(front, enemy)| front < enemy);
        (is_clear, mean(&enemy) - mean(&own))
    };
    Edge::ALL
        .iter()
        .copied()
        .reduce(|best, edge| if lead(edge) > lead(best) { edge } else { best })
        .unwrap_or(Edge::Top)
}
