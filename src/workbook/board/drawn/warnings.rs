//! Warnings about shapes that mean nothing known, and Key rows that may not do what was meant.

use std::collections::{BTreeMap, BTreeSet};

use super::UnknownLook;
use super::field_shape::FieldShape;
use crate::engine::battle::{Arm, Terrain, Terrains, TypeId};
use crate::problem::{Fix, Problem, Problems};
use crate::sorting::ColdSort;
use crate::words::{Worded, listed};
use crate::workbook::board::nations::NationList;
use crate::workbook::board::sheet::BoardSheet;
use crate::workbook::board::typed::{Vocabulary, feature, terrain_like};
use crate::workbook::board::{Colour, Hue, KeyRow, ShapeLook};
use crate::xlsx::Shape;

/// One warning for each look of shape, with the Key row that would settle it.
pub fn unknown(
    sheet: &BoardSheet,
    shapes: &[&FieldShape],
    words: &Vocabulary,
    nations: &NationList,
    problems: &mut Problems,
) -> Vec<UnknownLook> {
    let mut looks = BTreeMap::<&ShapeLook, Vec<&FieldShape>>::new();
    for shape in shapes {
        looks.entry(&shape.look).or_default().push(shape);
    }

    let mut unknown = Vec::new();
    for (look, alike) in looks {
        let first = alike[0];
        let (squares, shapes) = alike.iter().filter_map(|shape| Some((shape.square?, shape.drawn.id))).unzip();
        let group = UnknownLook {
            look: look.clone(),
            squares,
            shapes,
            hint: alike.iter().find_map(|shape| hint(shape.drawn, &words.terrains)),
        };
        let what = match alike.len() {
            1 => format!("This {look} in {}", group.whereabouts()),
            count => format!("This {look}, one of {count} in {},", group.whereabouts()),
        };
        let hint = advice(first, words, nations);
        let warning = Problem::at(sheet.place_of(first.drawn), format!("{what} means nothing known.{hint}"));
        problems.warnings.push(warning.or(Fix::Key(look.cells())));
        unknown.push(group);
    }
    unknown
}

/// What the player may have meant by a shape, as a sentence with a leading space, or nothing.
fn advice(shape: &FieldShape, words: &Vocabulary, nations: &NationList) -> String {
    let text: String = shape.drawn.text.replace('\n', " ").chars().take(40).collect();
    if shape.label.troop.is_some() {
        return format!(" Its words say \"{text}\", but not whose: write \"Side: {text}\".");
    }
    match terrain_like(&text, &words.terrains).or_else(|| words.slip_for(&text)) {
        Some(near) => format!(" Its text is \"{text}\": did you mean \"{near}\"?"),
        None => why_not_troops(shape, nations).unwrap_or_default(),
    }
}

/// The terrain that is most like what a shape's words say.
fn hint(shape: &Shape, terrains: &Terrains) -> Option<Terrain> {
    let like = |words: &String| feature(words, terrains).or_else(|| Terrain::from_word(terrain_like(words, terrains)?));
    [&shape.text, &shape.alt_text].into_iter().find_map(like).or_else(|| feature(&shape.name, terrains))
}

/// One warning for all the rows of the Key that are in use and are still only guesses.
pub fn guesses(mut rows: Vec<&KeyRow>, problems: &mut Problems) {
    rows.cold_sort_by_key(|row| &row.place);
    rows.dedup();
    let what = match rows.len() {
        0 => return,
        1 => "The meaning in this row is only a guess".to_owned(),
        count => format!("The meanings in {count} rows of the Key, from this one on, are only guesses"),
    };
    problems
        .warn(&rows[0].place, format!("{what}. Put right any that is wrong, and take the question mark off the rest."));
}

/// Why a shape that comes close to being a counter is not one.
fn why_not_troops(shape: &FieldShape, nations: &NationList) -> Option<String> {
    if shape.is_tree {
        return None;
    }
    let hue = Hue::of(shape.look.colour?);
    if shape.arm? == Arm::General && hue.is_black_or_white() {
        return Some(" It would be a general if it stood with a side's troops.".to_owned());
    }
    nations.all.iter().find_map(|nation| match nation.colour {
        Some(Colour::Exact(own)) if Hue::of(own) == hue => {
            Some(format!(" To be one of {}'s counters it must be {own}.", nation.name))
        }
        _ => None,
    })
}

impl UnknownLook {
    /// `a2 and b2`.
    pub fn whereabouts(&self) -> String {
        const MOST: usize = 12;
        let squares: BTreeSet<_> = self.squares.iter().collect();
        let mut names: Vec<String> = squares.iter().take(MOST).map(ToString::to_string).collect();
        if squares.len() > MOST {
            names.push(format!("{} more squares", squares.len() - MOST));
        }
        listed(names, "and")
    }
}

/// The warning for a counter whose text may have been meant to overrule its outline.
pub fn text_on_counter(text: &str, kind: TypeId, words: &Vocabulary) -> Option<String> {
    let last = text.split_whitespace().next_back().filter(|word| word.len() > 2)?;
    let meant = words.slip_for(text).or_else(|| words.slip_for(last))?;
    let is_same_arm = words.troops.find(meant).is_some_and(|meant| words.troops[meant].arm == words.troops[kind].arm);
    if is_same_arm {
        return None;
    }
    let text = text.replace('\n', " ");
    let kind = &words.troops[kind].name;
    Some(format!(
        "This counter says \"{text}\", which is no troop type or name on Units, so it is {kind} by its \
         outline. Did you mean \"{meant}\"?"
    ))
}

/// Warns of rows of the Key that disagree, and of those that name an outline that nothing has.
pub fn key(rows: &[KeyRow], shapes: &[FieldShape], problems: &mut Problems) {
    let mut clashes = BTreeSet::new();
    for shape in shapes.iter().filter(|shape| shape.square.is_some() && shape.label.meaning.is_none()) {
        let [best, next, ..] = shape.rows[..] else { continue };
        if best.exactness() != next.exactness() || best.means == next.means {
            continue;
        }
        let is_new = clashes.insert((&best.place, &next.place));
        if is_new {
            let other = &best.place;
            let look = &shape.look;
            let fix = "The upper row is used. Fill in more of Shape, Colour and Size on the one that should win.";
            problems.warn(&next.place, format!("This row and {other} fit a {look} equally well, and disagree. {fix}"));
        }
    }

    for row in rows {
        let Some(outline) = &row.outline else { continue };
        let Some(near) = outline.doubt() else { continue };
        if !shapes.iter().any(|shape| outline.matches(&shape.look.outline)) {
            problems.warn(
                &row.place,
                format!("No shape on the board is called \"{outline}\", so this row does nothing.{near}"),
            );
        }
    }
}
