//! What unlabelled scenery most likely stands for. A guess is only ever offered: the Key says what counts.

use super::Unknown;
use crate::engine::battle::Terrain;
use crate::workbook::board::key::{Form, Size};
use crate::workbook::board::{Hue, Look};

/// `None` for what looks like mere decoration, such as a road or an arrow.
pub fn guess(group: &Unknown, all: &[Unknown]) -> Option<Terrain> {
    let look = &group.look;
    let (hue, is_large) = (look.colour.map(Hue::of)?, look.size == Size::Large);
    let is_strip = matches!(look.form, Some(Form::Thin | Form::Solid | Form::Dashed));
    let is_patch = ["oval", "freeform", "cloud", "rounded rectangle"].iter().any(|name| look.outline.is(name));
    let stands_with = |is: fn(&Look) -> bool| {
        all.iter().any(|other| is(&other.look) && other.squares.iter().any(|square| group.squares.contains(square)))
    };
    // Roofs on walls are a village, unless there is a fence round them. Roofs alone are tents.
    let dwellings = || if stands_with(is_fence) || !stands_with(is_walls) { Terrain::Camp } else { Terrain::Town };
    Some(match hue {
        Hue::Blue if is_large && (is_strip || look.outline.is("freeform")) => Terrain::River,
        Hue::Blue if is_large && is_patch => Terrain::Impassable,
        Hue::Green if is_strip => Terrain::Enclosure,
        Hue::Green if !look.outline.is("arrow") => Terrain::Woods,
        Hue::Brown | Hue::Orange | Hue::Yellow if is_large && is_patch => Terrain::Hill,
        _ if is_roof(look) || is_walls(look) => dwellings(),
        _ if is_fence(look) && (stands_with(is_roof) || stands_with(is_walls)) => dwellings(),
        Hue::Brown if is_fence(look) && !is_large => Terrain::Enclosure,
        _ => return None,
    })
}

fn is_green(look: &Look) -> bool {
    look.colour.map(Hue::of) == Some(Hue::Green)
}

fn is_roof(look: &Look) -> bool {
    !is_green(look) && ["triangle", "pentagon", "regular pentagon"].iter().any(|name| look.outline.is(name))
}

fn is_walls(look: &Look) -> bool {
    !is_green(look) && look.form == Some(Form::Fat) && look.size == Size::Small
}

fn is_fence(look: &Look) -> bool {
    look.form == Some(Form::Solid) && look.colour.map(Hue::of) != Some(Hue::Blue)
}
