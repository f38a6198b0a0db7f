//! Scenery that has the outline and the colour of troops, and other readings that are too odd to take on trust.

use std::collections::BTreeMap;

use super::field_shape::FieldShape;
use super::{DrawnCounter, Token};
use crate::engine::battle::{Arm, NationColour, Troops};
use crate::problem::Problems;
use crate::workbook::board::nations::NationList;
use crate::workbook::board::sheet::BoardSheet;
use crate::workbook::board::{Hue, Meaning};
use crate::xlsx::Emu;

/// So many green circles in one square are a wood.
const WOOD: usize = 3;
/// So many generals are a crowd.
const CROWD: usize = 4;

pub fn is_like_a_tree(arm: Option<Arm>, colour: Option<NationColour>) -> bool {
    arm == Some(Arm::General) && colour.map(Hue::of) == Some(Hue::Green)
}

/// Takes away the meaning of round trees, even if an army wears their green.
pub fn find_trees(shapes: &mut [FieldShape]) {
    let mut clumps = BTreeMap::<_, Vec<&mut FieldShape>>::new();
    for shape in shapes {
        let is_told = shape.label.meaning.is_some() || shape.rows.iter().any(|row| row.colour.is_some());
        if is_like_a_tree(shape.arm, shape.look.colour) && !is_told {
            clumps.entry((shape.square, shape.look.colour)).or_default().push(shape);
        }
    }
    for tree in clumps.into_values().filter(|clump| clump.len() >= WOOD).flatten() {
        tree.is_tree = true;
        tree.rows.retain(|row| !matches!(row.means, Meaning::Unit(_)));
    }
}

/// Warns of crowds of generals, forests of guns and specks of counters, where only their outlines say so.
pub fn warn(
    counters: &[DrawnCounter],
    sheet: &BoardSheet,
    troops: &Troops,
    nations: &NationList,
    problems: &mut Problems,
) {
    let mut doubt = |token: &Token, what: String| {
        let fix = "If they are scenery, recolour them or say what they are on the Key sheet. If not, type \
            their troop type on them.";
        problems.warn(sheet.place_of(&token.shape), format!("{what} {fix}"));
    };
    for (id, nation) in nations.names().enumerate() {
        let army: Vec<&DrawnCounter> = counters.iter().filter(|counter| counter.nation == id).collect();
        for (arm, name) in [(Arm::General, "generals"), (Arm::Artillery, "guns")] {
            let suspects: Vec<_> =
                army.iter().copied().filter(|counter| may_be_scenery(counter, arm, troops)).collect();
            if let Some(DrawnCounter { token, .. }) = first_of_too_many(&suspects, army.len()) {
                doubt(
                    token,
                    format!("This {} and others like it give {nation} {} {name}.", token.look, suspects.len()),
                );
            }
        }
        if let Some(DrawnCounter { troop, square, token, .. }) = first_speck(&army) {
            let kind = &troops[troop.kind].name;
            let what = format!(
                "Shapes as tiny as this in {square} are each read as a unit of {nation}'s {kind}. \
                 Three to six in a row would be one of light infantry."
            );
            doubt(token, what);
        }
    }
}

/// Whether only its outline says that it is a counter.
fn is_bare(token: &Token) -> bool {
    token.label.meaning.is_none() && token.dots.is_empty()
}

/// Whether it is of this arm, and like scenery: a circle of any colour, or a green triangle.
fn may_be_scenery(counter: &DrawnCounter, arm: Arm, troops: &Troops) -> bool {
    if !is_bare(&counter.token) || troops[counter.troop.kind].arm != arm {
        return false;
    }
    arm == Arm::General || counter.token.look.colour.map(Hue::of) == Some(Hue::Green)
}

/// The first suspect that stands in a crowd, or the first of all if they are most of their army.
fn first_of_too_many<'c>(suspects: &[&'c DrawnCounter], army_size: usize) -> Option<&'c DrawnCounter> {
    for suspect in suspects {
        if suspects.iter().filter(|other| other.square == suspect.square).count() >= CROWD {
            return Some(suspect);
        }
    }
    let are_most_of_army = suspects.len() >= CROWD && suspects.len() * 2 > army_size;
    if are_most_of_army { suspects.first().copied() } else { None }
}

/// The first counter, other than a general, that is tiny beside the largest of its army.
fn first_speck<'c>(army: &[&'c DrawnCounter]) -> Option<&'c DrawnCounter> {
    let longest = army.iter().map(|counter| length(&counter.token)).max().unwrap_or_default();
    army.iter().copied().find(|DrawnCounter { troop, token, .. }| {
        let is_tiny = token.is_speck && length(token) * 6 <= longest;
        is_tiny && is_bare(token) && troop.kind != Troops::GENERAL
    })
}

fn length(token: &Token) -> Emu {
    token.shape.size.width.max(token.shape.size.height)
}
