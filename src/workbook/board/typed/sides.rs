//! Whose troops are that have no `Side:` before them: by a name without the colon, or by the colour of the words.

use std::borrow::Cow;

use super::split_brackets;
use super::text::SquareReader;
use crate::engine::battle::{Ground, NationColour, Quality};
use crate::words::{Worded, capitalised, same};
use crate::workbook::board::colour::difference;
use crate::workbook::board::nations::{KnownNation, NationId};
use crate::workbook::board::{Colour, Hue};

/// How far to go in finding a side for troops. Each step is taken only while the board lacks two armies, so that a
/// note on a board that has them never raises a third.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum SideSearch {
    /// Nations that are known by other means.
    #[default]
    Known,
    /// The name of a colour, or coloured words.
    Colours,
    /// Black words too, when the enemy's are coloured.
    Black,
    /// Any name.
    Names,
}

/// What a first reading of the board, with its shapes, has found.
#[derive(Clone, Debug, Default)]
pub struct Inference {
    pub reach: SideSearch,
    pub known: Vec<String>,
    /// The nations that had troops. Words in their colours are captions and notes.
    pub present: Vec<String>,
}

/// Troops, with the terrain that was typed before their side.
pub struct SidedTroops<'t> {
    pub lead: &'t str,
    pub ground: Ground,
    pub nation: NationId,
    pub list: Cow<'t, str>,
}

const DASHES: [char; 5] = ['-', '–', '—', '=', ' '];

impl SquareReader<'_> {
    /// Reads `Red 2 Inf`, `Blue - 2 Inf`, `2 Inf - Blue`, `Art (Blue)`, `2 Red Inf` and the like.
    pub(super) fn named_without_colon<'t>(&mut self, piece: &'t str) -> Option<SidedTroops<'t>> {
        let cut = |(at, mark): (usize, &str)| {
            let before = &piece[..at];
            let after = &piece[at + mark.len()..];
            (before.trim_end_matches(DASHES), after.trim_start_matches(DASHES), mark != " ")
        };
        let first =
            piece.match_indices(DASHES).take(8).map(cut).map(|(side, list, is_dashed)| {
                (side, list, is_dashed || list.starts_with(|c: char| c.is_ascii_digit()))
            });
        let last = piece.rmatch_indices(DASHES).take(8).map(cut).map(|(list, side, is_dashed)| (side, list, is_dashed));
        let (list, side) = split_brackets(piece);
        let bracketed = side.map(|side| (side.trim(), list, true));
        let at_an_end =
            bracketed.into_iter().chain(first).chain(last).map(|(side, list, it)| (side, Cow::from(list), it));
        let counted = piece.split(' ').nth(1).filter(|_| piece.starts_with(|c: char| c.is_ascii_digit()));
        let inside = counted.into_iter().map(|side| (side, piece.replace(&format!(" {side} "), " ").into(), false));
        at_an_end.chain(inside).find_map(|(side, list, is_apart)| {
            let known = self.known_side(side);
            // Only a side that is plainly set apart can be a new name: `Heavy Cav` has none.
            if (known.is_none() && !self.may_be_side(side, is_apart)) || !self.is_surely_troops(&list) {
                return None;
            }
            let new = || Some(("", Ground::OPEN, self.roll.find_or_add(&capitalised(side))?));
            let (lead, ground, nation) = known.or_else(new)?;
            Some(SidedTroops { lead, ground, nation, list })
        })
    }

    fn may_be_side(&self, name: &str, is_apart: bool) -> bool {
        let Inference { reach, known, .. } = self.inference;
        let is_name = || {
            name.starts_with(char::is_uppercase)
                && !name.contains(|c: char| c.is_ascii_digit() || c == ',')
                && name.split(' ').count() <= 3
                && Quality::from_word(name).is_none()
                && self.words.terrain(name).is_none()
                && !self.reads_as_troops(name)
        };
        known.iter().any(|known| same(known, name))
            || (*reach >= SideSearch::Colours && Hue::from_word(name).is_some())
            || (*reach == SideSearch::Names && is_apart && is_name())
    }

    /// `Red general wounded` is a remark, and not a general of that name.
    fn is_surely_troops(&self, list: &str) -> bool {
        let is_remark = |name: &str| !name.contains(char::is_uppercase);
        let items = self.words.list(list, None);
        let is_sure = |item: &Result<super::list::Item, _>| {
            item.as_ref()
                .is_ok_and(|(_, troop)| troop.listed.is_some() || !troop.name.as_deref().is_some_and(is_remark))
        };
        !items.is_empty() && items.iter().all(is_sure)
    }

    /// The nation whose troops are typed in this colour.
    pub(super) fn inked_in(&mut self, ink: NationColour, list: &str) -> Option<NationId> {
        let hue = Hue::of(ink);
        let Inference { reach, present, .. } = self.inference;
        let nearest = |colour: &dyn Fn(&KnownNation) -> Option<NationColour>| {
            let colours = self.roll.nations.iter().enumerate().filter_map(|(id, it)| Some((id, colour(it)?)));
            colours
                .filter(|(_, own)| Hue::of(*own) == hue)
                .min_by_key(|(_, own)| difference(*own, ink))
                .map(|(id, _)| id)
        };
        let is_absent = |nation: &KnownNation| !present.contains(&nation.name);
        let listed = |nation: &KnownNation| nation.colour.filter(|_| *reach > SideSearch::Known && is_absent(nation));
        let found = nearest(&|nation| nation.ink.or(listed(nation).map(Colour::rgb)));
        if let Some(id) = found.filter(|id| self.roll.nations[*id].ink.is_some()) {
            return Some(id);
        }
        let has_coloured_enemy = || self.roll.nations.iter().any(|nation| nation.ink.is_some());
        let is_telling = if hue == Hue::Black {
            *reach == SideSearch::Black && has_coloured_enemy()
        } else {
            *reach > SideSearch::Known
        };
        if !is_telling || !self.is_surely_troops(list) {
            return None;
        }
        let id = found.or_else(|| self.roll.find_or_add(&capitalised(hue.word())))?;
        let nation = Some(&mut self.roll.nations[id]).filter(|nation| is_absent(nation))?;
        nation.ink = Some(ink);
        nation.colour = nation.colour.filter(|colour| matches!(colour, Colour::Exact(_))).or(Some(Colour::Exact(ink)));
        Some(id)
    }
}
