//! Settling each nation's counter colour, and finding the sides of a board that names none.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::figure::FieldShape;
use crate::engine::battle::{Arm, NationColour, Setup, Troops};
use crate::problem::{Fix, Location, Problem, Problems};
use crate::sorting::ColdSort;
use crate::words::{Worded, capitalised, listed};
use crate::workbook::board::colour::{difference, same_shade};
use crate::workbook::board::nations::{NationId, NationList};
use crate::workbook::board::{Board, BoardMemory, Colour, Hue, Meaning};

/// The shapes on the field, of one exact colour, that could be troops.
#[derive(Clone, Debug)]
pub struct ColourGroup {
    pub rgb: NationColour,
    pub count: usize,
    pub kinds: BTreeSet<Arm>,
    /// Nations that the words on these shapes name.
    named: BTreeSet<NationId>,
}

impl ColourGroup {
    /// Black and white circles are generals of the side that they stand with.
    fn is_only_generals(&self) -> bool {
        Hue::of(self.rgb).is_black_or_white() && self.kinds.iter().all(|arm| *arm == Arm::General)
    }

    fn rank(&self) -> Reverse<(usize, usize)> {
        Reverse((self.kinds.len(), self.count))
    }

    fn describe(&self) -> String {
        format!("{} ({})", Hue::of(self.rgb), self.rgb)
    }
}

/// Gives each dashed line the colour of the counters that it all but matches. A theme draws its lines a touch darker
/// than its fills, and LibreOffice saves that as the line's own colour.
pub fn match_lines(figures: &mut [FieldShape], roll: &NationList) {
    const TOUCH: u8 = 8;
    let is_line = |figure: &FieldShape| figure.arm == Some(Arm::LightInfantry);
    let listed = roll
        .nations
        .iter()
        .filter_map(|nation| if let Some(Colour::Exact(rgb)) = nation.colour { Some(rgb) } else { None });
    let filled = figures
        .iter()
        .filter(|figure| figure.arm.is_some() && !is_line(figure))
        .filter_map(|figure| figure.look.colour);
    let fills: BTreeSet<NationColour> = listed.chain(filled).collect();
    for line in
        figures.iter_mut().filter(|figure| is_line(figure) && figure.rows.iter().all(|row| row.colour.is_none()))
    {
        let Some(own) = line.look.colour else { continue };
        let nearest = fills.iter().copied().min_by_key(|fill| difference(*fill, own));
        line.look.colour = nearest.filter(|fill| difference(*fill, own) <= TOUCH).or(Some(own));
    }
}

/// Those with the most kinds of troop outline first.
pub fn shades(figures: &[FieldShape], troops: &Troops) -> Vec<ColourGroup> {
    let mut shades = BTreeMap::<NationColour, ColourGroup>::new();
    for figure in figures.iter().filter(|figure| figure.square.is_some()) {
        let arm = match figure.label.meaning.or(figure.rows.first().map(|row| row.means)) {
            Some(Meaning::Unit(kind)) => Some(troops[kind].arm).filter(|_| figure.could_be_counter),
            Some(_) => None,
            None => figure.arm.filter(|_| figure.label.group.is_none()),
        };
        let (Some(arm), Some(rgb)) = (arm, figure.look.colour) else { continue };
        let near = || shades.keys().take(64).copied().find(|known| same_shade(*known, rgb));
        let rgb = if shades.contains_key(&rgb) { rgb } else { near().unwrap_or(rgb) };
        let shade = shades.entry(rgb).or_insert_with(|| ColourGroup {
            rgb,
            count: 0,
            kinds: BTreeSet::new(),
            named: BTreeSet::new(),
        });
        shade.count += 1;
        shade.kinds.insert(arm);
        shade.named.extend(figure.label.nation.filter(|_| figure.label.troop.is_some()));
    }
    let mut shades: Vec<ColourGroup> = shades.into_values().collect();
    shades.cold_sort_by_key(ColourGroup::rank);
    shades
}

/// The nation whose counters are of this colour.
pub fn nation_of(rgb: NationColour, roll: &NationList) -> Option<NationId> {
    let is = |test: fn(NationColour, NationColour) -> bool| {
        roll.nations.iter().position(|nation| matches!(nation.colour, Some(Colour::Exact(own)) if test(own, rgb)))
    };
    is(|own, rgb| own == rgb).or_else(|| is(same_shade))
}

/// Makes exact the colour of every nation that has counters. `present` are those known to have troops already.
/// Gives the shades that look like armies but are nobody's.
pub fn settle(
    mut shades: Vec<ColourGroup>,
    present: &BTreeSet<NationId>,
    roll: &mut NationList,
    place: &Location,
    problems: &mut Problems,
) -> Vec<ColourGroup> {
    shades.retain(|shade| nation_of(shade.rgb, roll).is_none());
    let listed_colours = roll.clone();
    for (id, nation) in roll.nations.iter_mut().enumerate() {
        let is_own = |shade: &ColourGroup| match nation.colour {
            Some(Colour::Named(hue)) => Hue::of(shade.rgb) == hue,
            Some(Colour::Exact(_)) => false,
            None => shade.named.iter().eq([&id]) && !Hue::of(shade.rgb).is_black_or_white(),
        };
        let own = shades.iter().enumerate().filter(|(_, shade)| is_own(shade));
        let Some((index, _)) = own.min_by_key(|(_, shade)| Reverse((shade.count, shade.kinds.len()))) else { continue };
        let rival = listed_colours.nations[id + 1..]
            .iter()
            .find(|other| other.colour.is_some() && other.colour == nation.colour);
        if let Some(rival) = rival {
            let one = &nation.name;
            let other = &rival.name;
            let hex = shades[index].rgb;
            let fix = format!("Give each its exact colour on the Sides sheet, such as {hex}.");
            problems.error(
                place,
                format!("{one} and {other} are both {}, so their counters cannot be told apart. {fix}", Hue::of(hex)),
            );
        }
        nation.colour = Some(Colour::Exact(shades.remove(index).rgb));
    }
    shades.retain(|shade| !shade.is_only_generals());
    if roll.is_closed && !roll.is_settled {
        let unplaced = roll.sides().filter(|id| roll.nations[*id].colour.is_none() && !present.contains(id));
        let unplaced: Vec<&str> = unplaced.map(|id| roll.name(id)).collect();
        if !unplaced.is_empty() && !shades.is_empty() {
            let found = listed(shades.iter().take(unplaced.len()).map(ColourGroup::describe), "and");
            let who = listed(&unplaced, "or");
            let fix = "Put each side's colour in the Colour column there.";
            problems.error(
                place,
                format!("There are {found} counters, but the Sides sheet gives no colour for {who}. {fix}"),
            );
        }
    } else if !roll.is_settled {
        name_by_colour(&mut shades, roll, place, problems);
    }
    shades.retain(|shade| shade.kinds.len() >= 3);
    shades
}

fn name_by_colour(shades: &mut Vec<ColourGroup>, roll: &mut NationList, place: &Location, problems: &mut Problems) {
    let wanted = 2_usize.saturating_sub(roll.nations.len()).min(shades.len());
    let Some(last) = wanted.checked_sub(1) else { return };
    let rivals = shades[wanted..].iter().filter(|shade| shade.kinds.len() >= 3 || shade.rank() == shades[last].rank());
    let rivals = rivals.count();
    if rivals > 0 {
        let found = listed(shades.iter().take((wanted + rivals).min(8)).map(ColourGroup::describe), "and");
        let message = format!("There are shapes like troops in {found}, and a battle has two sides.");
        problems.errors.push(Problem::at(place, message).or(Fix::Sides));
    }
    let sides: Vec<ColourGroup> = shades.drain(..wanted).collect();
    for side in &sides {
        let others = sides.iter().map(|other| other.rgb).filter(|other| *other != side.rgb);
        if let Some(id) = roll.find_or_add(&colour_name(side.rgb, others)) {
            roll.nations[id].colour = Some(Colour::Exact(side.rgb));
        }
    }
}

/// `Blue`, or `Dark blue` where another side is a lighter blue.
pub fn colour_name(rgb: NationColour, mut others: impl Iterator<Item = NationColour>) -> String {
    let hue = Hue::of(rgb);
    let lightness = |rgb: NationColour| (rgb.0.iter().map(|part| u32::from(*part)).sum::<u32>(), rgb);
    match others.find(|other| Hue::of(*other) == hue) {
        Some(other) if lightness(other) > lightness(rgb) => format!("Dark {hue}"),
        Some(_) => format!("Light {hue}"),
        None => capitalised(&hue.to_string()),
    }
}

/// The colour for a nation's new shapes. One that has had none gets a shade that nothing else on the field has.
pub fn colour_for(nation: &str, board: &Board, setup: &Setup, memory: &mut BoardMemory) -> NationColour {
    let index = memory.nations.iter().position(|known| known.name == nation);
    if let Some(colour) = index.and_then(|index| memory.nations[index].colour) {
        return colour;
    }
    let worn = || memory.nations.iter().filter_map(|known| known.colour);
    let listed = board.source.roll.find(nation).and_then(|id| board.source.roll.nations[id].colour).map(Colour::rgb);
    let others = || memory.nations.iter().filter_map(|known| setup.colour_of(&known.name)).chain(worn());
    let spare = [Hue::Blue, Hue::Red, Hue::Purple, Hue::Orange, Hue::Grey]
        .into_iter()
        .find(|hue| others().all(|rgb| Hue::of(rgb) != *hue));
    let wanted =
        setup.colour_of(nation).or(listed).unwrap_or(Hue::from_word(nation).or(spare).unwrap_or(Hue::Pink).rgb());
    let nudged =
        |step: u8| NationColour(wanted.0.map(|part| if part < 128 { part + 5 * step } else { part - 5 * step }));
    let is_free = |rgb: &NationColour| {
        !worn().chain(board.source.drawing.taken.iter().copied()).any(|other| same_shade(other, *rgb))
    };
    let colour = (0..20).map(nudged).find(is_free).unwrap_or(wanted);
    if let Some(index) = index {
        memory.nations[index].colour = Some(colour);
    }
    colour
}
