//! Scenery that has the outline and the colour of troops, and other readings that are too odd to take on trust.

use std::collections::BTreeMap;

use super::Token;
use super::figure::FieldShape;
use crate::engine::battle::{Arm, NationColour, Square, Troops};
use crate::problem::Problems;
use crate::workbook::board::nations::{NationId, NationList};
use crate::workbook::board::page::BoardSheet;
use crate::workbook::board::{Hue, Meaning, Troop};

/// So many green circles in one square are a wood.
const WOOD: usize = 3;
/// So many generals are a crowd.
const CROWD: usize = 4;

pub fn is_like_a_tree(arm: Option<Arm>, colour: Option<NationColour>) -> bool {
    arm == Some(Arm::General) && colour.map(Hue::of) == Some(Hue::Green)
}

/// Takes away the meaning of round trees, even if an army wears their green.
pub fn find_trees(figures: &mut [FieldShape]) {
    let mut clumps = BTreeMap::<_, Vec<&mut FieldShape>>::new();
    for figure in figures {
        let is_told = figure.label.meaning.is_some() || figure.rows.iter().any(|row| row.colour.is_some());
        if is_like_a_tree(figure.arm, figure.look.colour) && !is_told {
            clumps.entry((figure.square, figure.look.colour)).or_default().push(figure);
        }
    }
    for tree in clumps.into_values().filter(|clump| clump.len() >= WOOD).flatten() {
        tree.is_tree = true;
        tree.rows.retain(|row| !matches!(row.means, Meaning::Unit(_)));
    }
}

/// Warns of crowds of generals, forests of guns and specks of counters, where only their outlines say so.
pub fn warn(
    counters: &[(NationId, Troop, Square, Token)],
    (page, troops): (&BoardSheet, &Troops),
    roll: &NationList,
    problems: &mut Problems,
) {
    let length = |token: &Token| token.shape.size.width.max(token.shape.size.height);
    for (id, nation) in roll.names().enumerate() {
        let own: Vec<_> = counters.iter().filter(|(nation, ..)| *nation == id).collect();
        let bare = || own.iter().filter(|(.., token)| token.label.meaning.is_none() && token.dots.is_empty());
        let mut doubt = |token: &Token, what: String| {
            let fix = "If they are scenery, recolour them or say what they are on the Key sheet. If not, type their troop type on them.";
            problems.warn(page.place_of(&token.shape), format!("{what} {fix}"));
        };
        let is_green = |token: &Token| token.look.colour.map(Hue::of) == Some(Hue::Green);
        for (arm, name) in [(Arm::General, "generals"), (Arm::Artillery, "guns")] {
            let is_suspect = |token: &Token| arm == Arm::General || is_green(token);
            let alike: Vec<_> =
                bare().filter(|(_, troop, _, it)| troops[troop.kind].arm == arm && is_suspect(it)).collect();
            let with = |square: &Square| alike.iter().filter(|(_, _, other, _)| other == square).count();
            let crowded = alike.iter().find(|(_, _, square, _)| with(square) >= CROWD);
            let outnumber = alike.first().filter(|_| alike.len() >= CROWD && alike.len() * 2 > own.len());
            if let Some((.., token)) = crowded.or(outnumber) {
                doubt(token, format!("This {} and others like it give {nation} {} {name}.", token.look, alike.len()));
            }
        }
        let longest = own.iter().map(|(.., token)| length(token)).max().unwrap_or_default();
        let mut specks = bare().filter(|(_, troop, _, token)| {
            token.is_speck && troop.kind != Troops::GENERAL && length(token) * 6 <= longest
        });
        if let Some((_, troop, square, token)) = specks.next() {
            let kind = &troops[troop.kind].name;
            doubt(
                token,
                format!(
                    "Shapes as tiny as this in {square} are each read as a unit of {nation}'s {kind}. Three to six in a row would be one of light infantry."
                ),
            );
        }
    }
}
