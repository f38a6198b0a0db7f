//! What unlabelled scenery and paint most likely stand for. A guess is only ever offered: the Key says what counts.

use super::Unknown;
use crate::engine::battle::Terrain;
use crate::workbook::board::key::{Form, Size};
use crate::workbook::board::{Hue, Look};

/// `None` for what looks like mere decoration, such as a road or an arrow.
pub fn guess(group: &Unknown, all: &[Unknown]) -> Option<Terrain> {
    group.hint.or_else(|| if group.look.is_cell() { of_paint(group) } else { of_shapes(group, all) })
}

fn of_paint(group: &Unknown) -> Option<Terrain> {
    Some(match hue(&group.look)? {
        Hue::Blue if group.squares.len() < 3 => Terrain::Impassable,
        Hue::Blue => Terrain::River,
        Hue::Green => Terrain::Woods,
        Hue::Brown | Hue::Orange | Hue::Yellow => Terrain::Hill,
        Hue::Grey | Hue::Red => Terrain::Town,
        Hue::Black => Terrain::Impassable,
        Hue::Purple | Hue::Pink | Hue::White => return None,
    })
}

fn of_shapes(group: &Unknown, all: &[Unknown]) -> Option<Terrain> {
    let look = &group.look;
    let (hue, is_large) = (hue(look)?, look.size == Size::Large);
    let is_patch = is_one_of(look, &["oval", "freeform", "cloud", "rounded rectangle", "chord"]);
    // Each of them must, since the Key's row will hold for them all.
    let stands_with = |is: fn(&Look) -> bool| {
        group.squares.iter().all(|square| all.iter().any(|other| is(&other.look) && other.squares.contains(square)))
    };
    // Roofs on walls are a village, unless there is a fence round them. Roofs alone are tents.
    let dwellings = || if stands_with(is_fence) || !stands_with(is_walls) { Terrain::Camp } else { Terrain::Town };
    Some(match hue {
        _ if is_one_of(look, &["arrow", "text box", "object"]) => return None,
        _ if is_water(look) => Terrain::River,
        Hue::Blue if is_large && is_patch => Terrain::Impassable,
        Hue::Green if is_strip(look) => Terrain::Enclosure,
        Hue::Green => Terrain::Woods,
        Hue::Brown if !is_large && look.outline.is("rectangle") && stands_with(is_tree) => Terrain::Woods,
        Hue::Brown | Hue::Grey if !is_large && look.outline.is("rectangle") && stands_with(is_water) => Terrain::Bridge,
        Hue::Brown | Hue::Orange | Hue::Yellow if is_large && is_patch => Terrain::Hill,
        Hue::Brown | Hue::Grey if !is_large && is_patch && group.squares.len() >= 3 => Terrain::Rough,
        _ if is_roof(look) || is_walls(look) => dwellings(),
        _ if is_fence(look) && (stands_with(is_roof) || stands_with(is_walls)) => dwellings(),
        Hue::Brown if is_fence(look) && !is_large => Terrain::Enclosure,
        _ => return None,
    })
}

fn hue(look: &Look) -> Option<Hue> {
    look.colour.map(Hue::of)
}

fn is_one_of(look: &Look, outlines: &[&str]) -> bool {
    outlines.iter().any(|name| look.outline.is(name))
}

fn is_strip(look: &Look) -> bool {
    matches!(look.form, Some(Form::Thin | Form::Solid | Form::Dashed))
}

fn is_water(look: &Look) -> bool {
    let is_long = is_strip(look) || is_one_of(look, &["freeform", "wave", "doubleWave"]);
    hue(look) == Some(Hue::Blue) && look.size == Size::Large && is_long && look.form != Some(Form::Dashed)
}

fn is_tree(look: &Look) -> bool {
    hue(look) == Some(Hue::Green) && !is_strip(look) && !look.is_cell()
}

fn is_roof(look: &Look) -> bool {
    !is_tree(look) && is_one_of(look, &["triangle", "pentagon", "regular pentagon"])
}

fn is_walls(look: &Look) -> bool {
    !is_tree(look) && look.form == Some(Form::Fat) && look.size == Size::Small
}

fn is_fence(look: &Look) -> bool {
    look.form == Some(Form::Solid) && hue(look) != Some(Hue::Blue)
}
