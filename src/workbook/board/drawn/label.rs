//! What a shape's text, alt text and name say about it.

use crate::engine::battle::{Condition, Ground};
use crate::words::{Worded, fold};
use crate::workbook::board::nations::{NationId, NationList};
use crate::workbook::board::typed::{Vocabulary, is_note, split_brackets, tidy};
use crate::workbook::board::{Hue, Meaning, Troop};
use crate::xlsx::Shape;

/// All that the words on a shape say, the text overruling the alt text and that the name.
#[derive(Clone, Debug, Default)]
pub struct ShapeLabel {
    pub meaning: Option<Meaning>,
    /// If the meaning is a unit.
    pub troop: Option<Troop>,
    pub nation: Option<NationId>,
    pub condition: Option<Condition>,
    /// Alt text that counted. LibreOffice drops it, so it goes into the name when the board is written.
    pub alt: Option<String>,
    pub alt_has_condition: bool,
    pub name_has_condition: bool,
    pub fault: Option<String>,
    /// The terrain that a group round it is called, and the words for it.
    pub group: Option<(Ground, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LabelSource {
    Text,
    Alt,
    Name,
}

impl ShapeLabel {
    pub fn of(shape: &Shape, words: &Vocabulary, roll: &mut NationList) -> Self {
        let text = read(&shape.text, LabelSource::Text, words, roll);
        let alts = [&shape.alt_text, &shape.alt_title].map(|alt| (alt, read(alt, LabelSource::Alt, words, roll)));
        let alt =
            alts.into_iter().find(|(_, alt)| alt.meaning.is_some() || alt.nation.is_some() || alt.fault.is_some());
        let (alt_words, alt) = alt.map_or((None, Self::default()), |(words, alt)| (Some(words), alt));
        let name = read(&shape.name, LabelSource::Name, words, roll);
        let ranked = [&text, &alt, &name];
        let decisive = ranked
            .into_iter()
            .find(|label| label.meaning.is_some() || label.fault.is_some())
            .cloned()
            .unwrap_or_default();
        let adds = |alt: &Self, other: &Self| {
            (alt.meaning.is_some() && (alt.meaning, &alt.troop) != (other.meaning, &other.troop))
                || (alt.nation.is_some() && alt.nation != other.nation)
        };
        let is_overruled = text.meaning.is_some() && (alt.nation.is_none() || text.nation.is_some());
        Self {
            nation: ranked.iter().find_map(|label| label.nation),
            // We write a picture's state in its name, and cannot leave older alt text to overrule it.
            condition: text.condition.or(name.condition).or(alt.condition),
            alt: alt_words.filter(|_| !is_overruled && adds(&alt, &name)).cloned(),
            alt_has_condition: alt.condition.is_some(),
            name_has_condition: name.condition.is_some(),
            group: shape.group_labels.iter().find_map(|label| Some((words.terrain(label)?, label.clone()))),
            ..decisive
        }
    }
}

/// The words of a text, and the state that ends them: `Cav (2/3)`, or just `2/3`.
pub fn split_condition(text: &str) -> (&str, Option<Condition>) {
    let parse = |text: &str| Condition::parse(&tidy(text)).ok().filter(|_| !fold(text).is_empty());
    let last_line = text.rsplit_once('\n').unwrap_or(("", text));
    match split_brackets(text.trim()) {
        (head, Some(inside)) if parse(inside).is_some() => (head, parse(inside)),
        _ if last_line.1.contains('/') && parse(last_line.1).is_some() => (last_line.0.trim(), parse(last_line.1)),
        _ => (text.trim(), None),
    }
}

fn read(text: &str, source: LabelSource, words: &Vocabulary, roll: &mut NationList) -> ShapeLabel {
    if text.is_empty() || text.len() > 400 {
        return ShapeLabel::default();
    }
    let text = tidy(text);
    let (head, condition) = if words.lists(&text) { (text.trim(), None) } else { split_condition(&text) };
    let mut label = ShapeLabel { condition, ..ShapeLabel::default() };
    let line = head.replace('\n', " ");
    let mut rest = line.as_str();
    if let Some((nation, after)) = side_before(&line, words, roll) {
        (label.nation, rest) = (Some(nation), after);
    } else if let Some((side, after)) = line.split_once(':').filter(|_| !words.lists(&line)) {
        if is_note(side) {
            label.meaning = Some(Meaning::Ignore);
            return label;
        }
        if words.item(after, None).is_ok() && !fold(side).is_empty() {
            (label.nation, rest) = (roll.find_or_add(side), after);
            label.fault = label.nation.is_none().then(|| roll.stranger(side.trim()));
        }
    }
    let rest = rest.trim();
    // The 2 of `Cav 2` numbers the counter, as Excel numbers its shapes.
    let unnumbered = rest.trim_end_matches(|c: char| c.is_ascii_digit());
    let unnumbered = if unnumbered.ends_with([' ', '#', '_', '-']) || source == LabelSource::Name {
        unnumbered.trim_end_matches([' ', '#', '_', '-'])
    } else {
        rest
    };
    let nation = label.nation.map(|nation| roll.name(nation).to_owned());
    let item = |text: &str| words.item(text, nation.as_deref()).ok().filter(|_| words.terrains.find(text).is_none());
    match item(rest).filter(|(count, _)| *count == 1).or_else(|| item(unnumbered)) {
        Some((1, troop)) => {
            let owner = troop.listed.and_then(|row| words.units[row].nation.as_deref());
            label.nation = label.nation.or_else(|| roll.find_or_add(owner?));
            (label.meaning, label.troop) = (Some(Meaning::Unit(troop.kind)), Some(troop));
        }
        _ if is_several(rest, words) => {
            let fix = "A shape stands for one unit: copy it once for each, or type the list in a cell.";
            label.fault = Some(format!("\"{}\" is not one unit. {fix}", rest.chars().take(60).collect::<String>()));
        }
        _ => {
            let ground = head.split(['\n', ';']).map(|line| words.terrain(line)).collect::<Option<Ground>>();
            let word = |text: &str| {
                Meaning::from_word(text, &words.troops, &words.terrains)
                    .filter(|meaning| !matches!(meaning, Meaning::Unit(_)))
            };
            label.meaning = ground.map(Meaning::Ground).or_else(|| word(rest)).or_else(|| word(unnumbered));
        }
    }
    label
}

fn is_several(text: &str, words: &Vocabulary) -> bool {
    let items = words.list(text, None);
    !items.is_empty()
        && items.iter().all(Result::is_ok)
        && items.iter().flatten().map(|(count, _)| count).sum::<usize>() > 1
}

/// The nation in `Bluderia: Cav`, `Bluderia cavalry` or `Bluderia`, and the rest.
fn side_before<'t>(text: &'t str, words: &Vocabulary, roll: &mut NationList) -> Option<(NationId, &'t str)> {
    if words.lists(text) {
        return None;
    }
    let breaks = text.match_indices([':', ' ']).take(6).map(|(at, mark)| (&text[..at], mark, &text[at + 1..]));
    breaks.chain([(text, ":", "")]).find_map(|(side, mark, rest)| {
        let is_unit = || words.item(rest, None).is_ok();
        let known = roll.find(side).filter(|_| {
            mark == ":"
                || is_unit()
                || Meaning::from_word(rest, &words.troops, &words.terrains) == Some(Meaning::Reserve)
        });
        let by_colour = || {
            (Hue::from_word(side).is_some() && !roll.is_settled && is_unit())
                .then(|| roll.find_or_add(&crate::words::capitalised(side)))?
        };
        Some((known.or_else(by_colour)?, rest))
    })
}
