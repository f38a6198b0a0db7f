//! Whose troops are that have no `Side:` before them: by a name without the colon, or by the colour of the words or
//! of their cell.

use std::borrow::Cow;

use super::list::Item;
use super::text::SquareReader;
use super::{SquareText, split_brackets};
use crate::engine::battle::{Ground, NationColour, Quality};
use crate::words::{Worded, capitalised, same};
use crate::workbook::board::colour::difference;
use crate::workbook::board::nations::{KnownNation, NationId, SideFill};
use crate::workbook::board::{Colour, Hue};

/// How far to go in finding a side for troops. Each step is taken only while the board lacks two armies, so that a
/// note on a board that has them never raises a third.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SideSearch {
    /// Nations that are known by other means.
    Known,
    /// The name of a colour, or coloured words.
    Colours,
    /// Black words too, when the enemy's are coloured.
    Black,
    /// Any name.
    Names,
    /// The fill of the cell, whatever the colour of the words.
    Fills,
}

/// What a first reading of the board, with its shapes, has found.
#[derive(Clone, Debug)]
pub struct Inference {
    pub search: SideSearch,
    /// The names of all the nations.
    pub known: Vec<String>,
    /// The nations that had troops. Words in their colours are captions and notes.
    pub present: Vec<String>,
}

impl Inference {
    pub const NONE: Self = Self { search: SideSearch::Known, known: Vec::new(), present: Vec::new() };
}

/// The side of some troops, with the terrain that was typed before it.
pub struct TypedSide<'t> {
    /// The words for that terrain.
    pub lead: &'t str,
    pub ground: Ground,
    pub nation: NationId,
}

impl TypedSide<'_> {
    /// With no terrain before it.
    pub fn bare(nation: NationId) -> Self {
        Self { lead: "", ground: Ground::OPEN, nation }
    }
}

pub struct SidedTroops<'t> {
    pub side: TypedSide<'t>,
    pub list: Cow<'t, str>,
}

const DASHES: [char; 5] = ['-', '–', '—', '=', ' '];
/// How many dashes and spaces, from either end, are tried as the end of a side's name.
const MOST_CUTS: usize = 8;
const MOST_WORDS_IN_SIDE: usize = 3;

impl SquareReader<'_> {
    /// Reads `Red 2 Inf`, `Blue - 2 Inf`, `2 Inf - Blue`, `Art (Blue)`, `2 Red Inf` and the like.
    pub(super) fn named_without_colon<'t>(&mut self, piece: &'t str) -> Option<SidedTroops<'t>> {
        // The side is in brackets.
        if let (list, Some(side)) = split_brackets(piece)
            && let Some(troops) = self.sided(side.trim(), list.into(), true)
        {
            return Some(troops);
        }
        // The side comes first.
        for (at, mark) in piece.match_indices(DASHES).take(MOST_CUTS) {
            let (side, list) = cut(piece, at, mark);
            let is_apart = mark != " " || starts_with_digit(list);
            if let Some(troops) = self.sided(side, list.into(), is_apart) {
                return Some(troops);
            }
        }
        // The side comes last.
        for (at, mark) in piece.rmatch_indices(DASHES).take(MOST_CUTS) {
            let (list, side) = cut(piece, at, mark);
            if let Some(troops) = self.sided(side, list.into(), mark != " ") {
                return Some(troops);
            }
        }
        // The side comes after the count.
        if !starts_with_digit(piece) {
            return None;
        }
        let side = piece.split(' ').nth(1)?;
        self.sided(side, piece.replace(&format!(" {side} "), " ").into(), false)
    }

    /// `Woods Bluderia: 2 Inf` passes for a side of its own until a later square shows that Bluderia is one.
    pub(super) fn forget_sides_with_terrain(&mut self) {
        if self.nations.is_closed || self.nations.is_settled || self.nations.all.len() <= 2 {
            return;
        }
        let has_terrain = |name: &String| {
            let mut cuts = name.match_indices(' ').map(|(at, _)| name.split_at(at));
            cuts.any(|(lead, rest)| self.nations.find(rest).is_some() && self.terrain(lead).is_some())
        };
        let false_sides: Vec<String> = self.nations.names().map(str::to_owned).filter(has_terrain).collect();
        self.nations.all.retain(|nation| !false_sides.contains(&nation.name));
    }

    /// The troops, if `name` can be a side and `list` is surely troops.
    fn sided<'t>(&mut self, name: &'t str, list: Cow<'t, str>, is_apart: bool) -> Option<SidedTroops<'t>> {
        let known = self.known_side(name);
        let is_side = known.is_some() || self.may_be_side(name, is_apart);
        if !is_side || !self.is_surely_troops(&list) {
            return None;
        }
        let side = match known {
            Some(side) => side,
            None => TypedSide::bare(self.nations.find_or_add(&capitalised(name))?),
        };
        Some(SidedTroops { side, list })
    }

    fn may_be_side(&self, name: &str, is_apart: bool) -> bool {
        let Inference { search, known, .. } = self.inference;
        if known.iter().any(|known| same(known, name)) {
            return true;
        }
        if *search >= SideSearch::Colours && Hue::from_word(name).is_some() {
            return true;
        }
        // Only a side that is plainly set apart can be a new name: `Heavy Cav` has none.
        *search == SideSearch::Names && is_apart && self.looks_like_a_name(name)
    }

    fn looks_like_a_name(&self, name: &str) -> bool {
        name.starts_with(char::is_uppercase)
            && !name.contains(|c: char| c.is_ascii_digit() || c == ',')
            && name.split(' ').count() <= MOST_WORDS_IN_SIDE
            && Quality::from_word(name).is_none()
            && self.words.terrain(name).is_none()
            && !self.words.reads_as_troops(name)
    }

    /// `Red general wounded` is a remark, and not a general of that name.
    pub(super) fn is_surely_troops(&self, list: &str) -> bool {
        let is_sure = |(_, troop): &Item| {
            troop.listed.is_some() || troop.name.as_deref().is_none_or(|name| name.contains(char::is_uppercase))
        };
        let items = self.words.list(list, None);
        !items.is_empty() && items.iter().all(|item| item.as_ref().is_ok_and(is_sure))
    }

    /// The nation that the colour of these words, or of their cell, stands for.
    pub(super) fn side_by_look(
        &mut self,
        list: &str,
        ink: Option<NationColour>,
        text: &mut SquareText,
    ) -> Option<NationId> {
        if self.inference.search != SideSearch::Fills
            && let Some(nation) = ink.and_then(|ink| self.inked_in(ink, list))
        {
            return Some(nation);
        }
        // In a cell that names a side, the fill is only ornament.
        if !text.troops.is_empty() && !text.goes_by_fill {
            return None;
        }
        let nation = self.filled_with(self.fill?, list)?;
        text.goes_by_fill = true;
        Some(nation)
    }

    /// The nation whose troops stand in cells of this colour.
    fn filled_with(&mut self, fill: NationColour, list: &str) -> Option<NationId> {
        let is_searching = self.inference.search == SideSearch::Fills;
        let hue = Hue::of_uniform(fill);
        let mut alike = Vec::new();
        for (id, nation) in self.nations.all.iter().enumerate() {
            let own = match nation.livery {
                Some(livery) if livery.tells_side => Some(livery.fill),
                _ if is_searching => nation.colour.map(Colour::rgb),
                _ => None,
            };
            if let Some(own) = own.filter(|own| Hue::of_uniform(*own) == hue) {
                alike.push((difference(own, fill), id));
            }
        }
        let nearest = alike.into_iter().min().map(|(_, id)| id);
        if nearest.is_some_and(|id| self.nations.all[id].livery.is_some_and(|livery| livery.tells_side)) {
            return nearest;
        }
        if !is_searching || !self.is_surely_troops(list) {
            return None;
        }

        let id = nearest.or_else(|| self.nations.find_or_add(&capitalised(hue.word())))?;
        let nation = &mut self.nations.all[id];
        nation.livery = Some(SideFill { fill, tells_side: true });
        if nation.exact_colour().is_none() {
            nation.colour = Some(Colour::Exact(fill));
        }
        Some(id)
    }

    /// The nation whose troops are typed in this colour.
    fn inked_in(&mut self, ink: NationColour, list: &str) -> Option<NationId> {
        let nearest = self.nearest_in_ink(ink);
        if let Some(id) = nearest
            && self.nations.all[id].ink.is_some()
        {
            return Some(id);
        }

        let hue = Hue::of(ink);
        if !self.may_tell_side(hue) || !self.is_surely_troops(list) {
            return None;
        }
        let id = nearest.or_else(|| self.nations.find_or_add(&capitalised(hue.word())))?;
        let nation = &mut self.nations.all[id];
        if self.inference.present.contains(&nation.name) {
            return None;
        }
        nation.ink = Some(ink);
        if nation.exact_colour().is_none() {
            nation.colour = Some(Colour::Exact(ink));
        }
        Some(id)
    }

    /// Of the nations that write in this hue, the one with the nearest shade.
    fn nearest_in_ink(&self, ink: NationColour) -> Option<NationId> {
        let hue = Hue::of(ink);
        let inks = self.nations.all.iter().enumerate().filter_map(|(id, nation)| Some((id, self.ink_of(nation)?)));
        let (id, _) = inks.filter(|(_, own)| Hue::of(*own) == hue).min_by_key(|(_, own)| difference(*own, ink))?;
        Some(id)
    }

    /// The colour that a nation writes in. One that has no troops yet is supposed to write in that of its counters.
    fn ink_of(&self, nation: &KnownNation) -> Option<NationColour> {
        let may_suppose = self.inference.search > SideSearch::Known && !self.inference.present.contains(&nation.name);
        if nation.ink.is_none() && may_suppose { nation.colour.map(Colour::rgb) } else { nation.ink }
    }

    /// Whether the search has gone far enough for words of this hue to say whose they are.
    fn may_tell_side(&self, hue: Hue) -> bool {
        if hue != Hue::Black {
            return self.inference.search > SideSearch::Known;
        }
        // White words are white so as to show on a dark fill.
        let mut inks = self.nations.all.iter().filter_map(|nation| nation.ink);
        let has_coloured_enemy = inks.any(|ink| Hue::of(ink) != Hue::White);
        self.inference.search == SideSearch::Black && has_coloured_enemy
    }
}

/// The text on either side of a dash or space, without any others that touch it.
fn cut<'t>(piece: &'t str, at: usize, mark: &str) -> (&'t str, &'t str) {
    (piece[..at].trim_end_matches(DASHES), piece[at + mark.len()..].trim_start_matches(DASHES))
}

pub(super) fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}
