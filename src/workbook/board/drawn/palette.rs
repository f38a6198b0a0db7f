//! Settling each nation's counter colour, and finding the sides of a board that names none.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::field_shape::FieldShape;
use super::lookalikes::is_like_a_plant;
use crate::engine::battle::{Arm, NationColour, Setup, Troops};
use crate::problem::{Fix, Location, Problem, Problems};
use crate::sorting::ColdSort;
use crate::words::{Worded, capitalised, listed};
use crate::workbook::board::colour::{difference, same_shade};
use crate::workbook::board::nations::{KnownNation, NationId, NationList};
use crate::workbook::board::{Board, BoardMemory, Colour, Hue, Meaning};

/// A colour with so many kinds of troop outline looks like an army.
const KINDS_IN_ARMY: usize = 3;
/// How many colours are searched for one that differs only by rounding.
const MOST_COMPARED: usize = 64;
/// How many colours a message names.
const MOST_NAMED: usize = 8;
/// The hues for a nation that asks for none, in the order that they are given out.
const SPARE_HUES: [Hue; 5] = [Hue::Blue, Hue::Red, Hue::Purple, Hue::Orange, Hue::Grey];
/// How many times a colour that is taken is nudged in search of a free one.
const MOST_NUDGES: u8 = 20;

/// The shapes on the field, of one exact colour, that could be troops.
#[derive(Clone, Debug)]
pub struct ColourGroup {
    pub rgb: NationColour,
    pub count: usize,
    pub kinds: BTreeSet<Arm>,
    /// How many are parts of huts, or green circles and triangles.
    like_scenery: usize,
    /// Nations that the words on these shapes name.
    named: BTreeSet<NationId>,
}

impl ColourGroup {
    /// Black and white circles are generals of the side that they stand with.
    fn is_only_generals(&self) -> bool {
        Hue::of(self.rgb).is_black_or_white() && self.kinds.iter().all(|arm| *arm == Arm::General)
    }

    /// Whether it is a village or a wood, and no army.
    fn is_scenery(&self) -> bool {
        let has_other_troops = self.kinds.contains(&Arm::Militia) || self.kinds.contains(&Arm::LightInfantry);
        let is_mostly_scenery = self.like_scenery >= 2 && self.like_scenery * 3 >= self.count * 2;
        self.like_scenery == self.count || (is_mostly_scenery && !has_other_troops)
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
pub fn match_lines(shapes: &mut [FieldShape], nations: &NationList) {
    const TOUCH: u8 = 8;
    let is_line = |shape: &FieldShape| shape.arm == Some(Arm::LightInfantry);
    let listed = nations.all.iter().filter_map(KnownNation::exact_colour);
    let blocks = shapes.iter().filter(|shape| shape.arm.is_some() && !is_line(shape));
    let filled = blocks.filter_map(|shape| shape.look.colour);
    let fills: BTreeSet<NationColour> = listed.chain(filled).collect();
    for line in shapes.iter_mut().filter(|shape| is_line(shape) && shape.rows.iter().all(|row| row.colour.is_none())) {
        let Some(own) = line.look.colour else { continue };
        let nearest = fills.iter().copied().min_by_key(|fill| difference(*fill, own));
        if let Some(fill) = nearest
            && difference(fill, own) <= TOUCH
        {
            line.look.colour = Some(fill);
        }
    }
}

/// Those with the most kinds of troop outline first.
pub fn groups(shapes: &[FieldShape], troops: &Troops) -> Vec<ColourGroup> {
    let mut groups = BTreeMap::<NationColour, ColourGroup>::new();
    for shape in shapes.iter().filter(|shape| shape.square.is_some()) {
        let arm = match shape.label.meaning.or(shape.rows.first().map(|row| row.means)) {
            Some(Meaning::Unit(kind)) if shape.could_be_counter => Some(troops[kind].arm),
            None if shape.label.group.is_none() => shape.arm,
            _ => None,
        };
        let (Some(arm), Some(rgb)) = (arm, shape.look.colour) else { continue };
        let near = || groups.keys().take(MOST_COMPARED).copied().find(|known| same_shade(*known, rgb));
        let rgb = if groups.contains_key(&rgb) { rgb } else { near().unwrap_or(rgb) };
        let group = groups.entry(rgb).or_insert_with(|| ColourGroup {
            rgb,
            count: 0,
            kinds: BTreeSet::new(),
            like_scenery: 0,
            named: BTreeSet::new(),
        });
        group.count += 1;
        group.kinds.insert(arm);
        if shape.label.meaning.is_none() && (shape.is_hut || is_like_a_plant(shape.arm, shape.look.colour)) {
            group.like_scenery += 1;
        }
        if shape.label.troop.is_some()
            && let Some(nation) = shape.label.nation
        {
            group.named.insert(nation);
        }
    }
    let mut groups: Vec<ColourGroup> = groups.into_values().collect();
    groups.cold_sort_by_key(ColourGroup::rank);
    groups
}

/// The nation whose counters are of this colour.
pub fn nation_of(rgb: NationColour, nations: &NationList) -> Option<NationId> {
    let colours = || nations.all.iter().map(KnownNation::exact_colour);
    let exact = colours().position(|own| own == Some(rgb));
    exact.or_else(|| colours().position(|own| own.is_some_and(|own| same_shade(own, rgb))))
}

/// Makes exact the colour of every nation that has counters. `present` are those known to have troops already.
/// While it `awaits_pictures`, which may be the armies, a few shapes make no side. Gives the groups that look like
/// armies but are nobody's.
pub fn settle(
    mut groups: Vec<ColourGroup>,
    present: &BTreeSet<NationId>,
    awaits_pictures: bool,
    nations: &mut NationList,
    place: &Location,
    problems: &mut Problems,
) -> Vec<ColourGroup> {
    groups.retain(|group| nation_of(group.rgb, nations).is_none());
    claim_colours(&mut groups, nations, place, problems);
    groups.retain(|group| !group.is_only_generals() && !group.is_scenery());
    if !nations.is_settled {
        if awaits_pictures {
            groups.retain(|group| group.kinds.len() >= KINDS_IN_ARMY);
        }
        if nations.is_closed {
            report_missing_colours(&groups, present, nations, place, problems);
        } else {
            name_by_colour(&mut groups, nations, place, problems);
        }
    }
    groups.retain(|group| group.kinds.len() >= KINDS_IN_ARMY);
    groups
}

/// Gives each nation the largest group that is of its hue, or that bears its name if it has no hue.
fn claim_colours(groups: &mut Vec<ColourGroup>, nations: &mut NationList, place: &Location, problems: &mut Problems) {
    let listed_colours = nations.clone();
    for (id, nation) in nations.all.iter_mut().enumerate() {
        let is_own = |group: &ColourGroup| match nation.colour {
            Some(Colour::Named(hue)) => Hue::of(group.rgb) == hue,
            Some(Colour::Exact(_)) => false,
            None => group.named.iter().eq([&id]) && !Hue::of(group.rgb).is_black_or_white(),
        };
        let own = groups.iter().enumerate().filter(|(_, group)| is_own(group));
        let Some((index, _)) = own.min_by_key(|(_, group)| Reverse((group.count, group.kinds.len()))) else { continue };
        let rival =
            listed_colours.all[id + 1..].iter().find(|other| other.colour.is_some() && other.colour == nation.colour);
        if let Some(rival) = rival {
            let one = &nation.name;
            let other = &rival.name;
            let hex = groups[index].rgb;
            let fix = format!("Give each its exact colour on the Sides sheet, such as {hex}.");
            problems.error(
                place,
                format!("{one} and {other} are both {}, so their counters cannot be told apart. {fix}", Hue::of(hex)),
            );
        }
        nation.colour = Some(Colour::Exact(groups.remove(index).rgb));
    }
}

/// Complains if there are counters that are nobody's, and sides on the Sides sheet with neither colour nor troops.
fn report_missing_colours(
    groups: &[ColourGroup],
    present: &BTreeSet<NationId>,
    nations: &NationList,
    place: &Location,
    problems: &mut Problems,
) {
    let unplaced = nations.sides().filter(|id| nations.all[*id].colour.is_none() && !present.contains(id));
    let unplaced: Vec<&str> = unplaced.map(|id| nations.name(id)).collect();
    if unplaced.is_empty() || groups.is_empty() {
        return;
    }
    let found = listed(groups.iter().take(unplaced.len()).map(ColourGroup::describe), "and");
    let who = listed(&unplaced, "or");
    let message = format!("There are {found} counters, but the Sides sheet gives no colour for {who}.");
    problems.errors.push(Problem::at(place, message).or(Fix::Sides));
}

/// Makes sides of the likeliest groups until there are two, and names them after their colours.
fn name_by_colour(groups: &mut Vec<ColourGroup>, nations: &mut NationList, place: &Location, problems: &mut Problems) {
    let wanted = 2_usize.saturating_sub(nations.all.len()).min(groups.len());
    let Some(last) = wanted.checked_sub(1) else { return };
    let is_rival = |group: &&ColourGroup| group.kinds.len() >= KINDS_IN_ARMY || group.rank() == groups[last].rank();
    let rivals = groups[wanted..].iter().filter(is_rival).count();
    if rivals > 0 {
        let found = listed(groups.iter().take((wanted + rivals).min(MOST_NAMED)).map(ColourGroup::describe), "and");
        let message = format!("There are shapes like troops in {found}, and a battle has two sides.");
        problems.errors.push(Problem::at(place, message).or(Fix::Sides));
    }
    let sides: Vec<ColourGroup> = groups.drain(..wanted).collect();
    for side in &sides {
        let others = sides.iter().map(|other| other.rgb).filter(|other| *other != side.rgb);
        if let Some(id) = nations.find_or_add(&colour_name(side.rgb, others)) {
            nations.all[id].colour = Some(Colour::Exact(side.rgb));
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

    let wanted = wanted_colour(nation, board, setup, memory);
    let worn = memory.nations.iter().filter_map(|known| known.colour);
    let taken = worn.chain(board.source.drawing.taken.iter().copied());
    let is_free = |rgb: &NationColour| !taken.clone().any(|other| same_shade(other, *rgb));
    let colour = (0..MOST_NUDGES).map(|steps| nudged(wanted, steps)).find(is_free).unwrap_or(wanted);
    if let Some(index) = index {
        memory.nations[index].colour = Some(colour);
    }
    colour
}

/// The colour that the battle or the board gives a nation, else that of its name, else a hue that no other has.
fn wanted_colour(nation: &str, board: &Board, setup: &Setup, memory: &BoardMemory) -> NationColour {
    if let Some(colour) = setup.colour_of(nation) {
        return colour;
    }
    let nations = &board.source.nations;
    if let Some(id) = nations.find(nation)
        && let Some(colour) = nations.all[id].colour
    {
        return colour.rgb();
    }

    let is_spare = |hue: &Hue| {
        let mut used = memory.nations.iter().flat_map(|known| [setup.colour_of(&known.name), known.colour]).flatten();
        used.all(|rgb| Hue::of(rgb) != *hue)
    };
    let spare = SPARE_HUES.into_iter().find(is_spare).unwrap_or(Hue::Pink);
    Hue::from_word(nation).unwrap_or(spare).rgb()
}

/// The colour moved a little towards grey.
fn nudged(NationColour(rgb): NationColour, steps: u8) -> NationColour {
    NationColour(rgb.map(|part| if part < 128 { part + 5 * steps } else { part - 5 * steps }))
}
