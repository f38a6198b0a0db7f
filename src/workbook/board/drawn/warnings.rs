//! Warnings about shapes that mean nothing known, and Key rows that may not do what was meant.

use std::collections::{BTreeMap, BTreeSet};

use super::UnknownLook;
use super::figure::FieldShape;
use crate::engine::battle::{Arm, Terrain, Terrains, TypeId};
use crate::problem::{Fix, Problem, Problems};
use crate::sorting::ColdSort;
use crate::words::{Worded, listed};
use crate::workbook::board::nations::NationList;
use crate::workbook::board::page::BoardSheet;
use crate::workbook::board::typed::{Vocabulary, feature, terrain_like};
use crate::workbook::board::{Colour, Hue, KeyRow, ShapeLook};
use crate::xlsx::Shape;

/// One warning for each look of shape, with the Key row that would settle it.
pub fn unknown(
    page: &BoardSheet,
    figures: &[&FieldShape],
    words: &Vocabulary,
    roll: &NationList,
    problems: &mut Problems,
) -> Vec<UnknownLook> {
    let mut looks = BTreeMap::<&ShapeLook, Vec<&FieldShape>>::new();
    figures.iter().for_each(|figure| looks.entry(&figure.look).or_default().push(figure));
    let mut unknown = Vec::new();
    for (look, alike) in looks {
        let first = alike[0];
        let (squares, shapes) = alike.iter().filter_map(|figure| Some((figure.square?, figure.shape.id))).unzip();
        let group = UnknownLook {
            look: look.clone(),
            squares,
            shapes,
            hint: alike.iter().find_map(|it| hint(it.shape, &words.terrains)),
        };
        let what = match alike.len() {
            1 => format!("This {look} in {}", group.whereabouts()),
            count => format!("This {look}, one of {count} in {},", group.whereabouts()),
        };
        let text: String = first.shape.text.replace('\n', " ").chars().take(40).collect();
        let hint = match terrain_like(&text, &words.terrains).or_else(|| words.slip_for(&text)) {
            _ if first.label.troop.is_some() => {
                format!(" Its words say \"{text}\", but not whose: write \"Side: {text}\".")
            }
            Some(near) => format!(" Its text is \"{text}\": did you mean \"{near}\"?"),
            None => why_not_troops(first, roll).unwrap_or_default(),
        };
        let warning = Problem::at(page.place_of(first.shape), format!("{what} means nothing known.{hint}"));
        problems.warnings.push(warning.or(Fix::Key(look.cells())));
        unknown.push(group);
    }
    unknown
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
fn why_not_troops(figure: &FieldShape, roll: &NationList) -> Option<String> {
    let hue = Hue::of(figure.look.colour.filter(|_| !figure.is_tree)?);
    if figure.arm? == Arm::General && hue.is_black_or_white() {
        return Some(" It would be a general if it stood with a side's troops.".to_owned());
    }
    roll.nations.iter().find_map(|nation| match nation.colour {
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
        let more = (squares.len() > MOST).then(|| format!("{} more squares", squares.len() - MOST));
        listed(squares.iter().take(MOST).map(ToString::to_string).chain(more), "and")
    }
}

/// The warning for a counter whose text may have been meant to overrule its outline.
pub fn text_on_counter(text: &str, kind: TypeId, words: &Vocabulary) -> Option<String> {
    let last = text.split_whitespace().next_back().filter(|word| word.len() > 2)?;
    let meant = words.slip_for(text).or_else(|| words.slip_for(last));
    let meant = meant.filter(|meant| {
        words.troops.find(meant).is_none_or(|meant| words.troops[meant].arm != words.troops[kind].arm)
    })?;
    let text = text.replace('\n', " ");
    let kind = &words.troops[kind].name;
    Some(format!(
        "This counter says \"{text}\", which is no troop type or name on Units, so it is {kind} by its outline. Did you mean \"{meant}\"?"
    ))
}

pub fn key(rows: &[KeyRow], figures: &[FieldShape], problems: &mut Problems) {
    let mut clashes = BTreeSet::new();
    for figure in figures.iter().filter(|figure| figure.square.is_some() && figure.label.meaning.is_none()) {
        if let [best, next, ..] = figure.rows[..]
            && best.exactness() == next.exactness()
            && best.means != next.means
            && clashes.insert((&best.place, &next.place))
        {
            let other = &best.place;
            let look = &figure.look;
            let fix = "The upper row is used. Fill in more of Shape, Colour and Size on the one that should win.";
            problems.warn(&next.place, format!("This row and {other} fit a {look} equally well, and disagree. {fix}"));
        }
    }
    for row in rows {
        let Some((outline, near)) = row.outline.as_ref().and_then(|outline| Some((outline, outline.doubt()?))) else {
            continue;
        };
        if !figures.iter().any(|figure| outline.matches(&figure.look.outline)) {
            problems.warn(
                &row.place,
                format!("No shape on the board is called \"{outline}\", so this row does nothing.{near}"),
            );
        }
    }
}
