//! What a shape's text, alt text and name say about it.

use crate::engine::battle::{Condition, Ground};
use crate::words::{Worded, capitalised, fold};
use crate::workbook::board::nations::{NationId, NationList};
use crate::workbook::board::typed::{Vocabulary, is_note, split_brackets, tidy};
use crate::workbook::board::{Hue, Meaning, Troop};
use crate::xlsx::Shape;

/// A longer text, in bytes, says nothing of what a shape is.
const LONGEST_LABEL: usize = 400;
/// How many spaces and colons are tried as the end of a side's name.
const MOST_BREAKS: usize = 6;
/// What may stand between a counter's words and its number.
const BEFORE_NUMBER: [char; 4] = [' ', '#', '_', '-'];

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
    /// Words that we cannot change give a state, which its name must overrule.
    pub has_fixed_condition: bool,
    pub name_has_condition: bool,
    pub fault: Option<String>,
    /// Its meaning is that of another copy of its image.
    pub is_lent: bool,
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
    pub fn of(shape: &Shape, words: &Vocabulary, nations: &mut NationList) -> Self {
        let text = read(&shape.text, LabelSource::Text, words, nations);
        let alt_text = read(&shape.alt_text, LabelSource::Alt, words, nations);
        let alt_title = read(&shape.alt_title, LabelSource::Alt, words, nations);
        let name = read(&shape.name, LabelSource::Name, words, nations);
        let (alt_words, alt) = if alt_text.says_something() {
            (Some(&shape.alt_text), alt_text)
        } else if alt_title.says_something() {
            (Some(&shape.alt_title), alt_title)
        } else {
            (None, Self::default())
        };

        let ranked = [&text, &alt, &name];
        let decisive = ranked.into_iter().find(|label| label.is_decisive()).cloned().unwrap_or_default();
        let is_overruled = text.meaning.is_some() && (alt.nation.is_none() || text.nation.is_some());
        let alt_counts = !is_overruled && alt.adds_to(&name);
        Self {
            nation: ranked.iter().find_map(|label| label.nation),
            // We write a picture's state in its name, and cannot leave older alt text or a linked cell to overrule it.
            condition: if shape.is_linked {
                name.condition.or(text.condition)
            } else {
                text.condition.or(name.condition)
            }
            .or(alt.condition),
            alt: if alt_counts { alt_words.cloned() } else { None },
            has_fixed_condition: alt.condition.is_some() || (shape.is_linked && text.condition.is_some()),
            name_has_condition: name.condition.is_some(),
            group: shape.group_labels.iter().find_map(|label| Some((words.terrain(label)?, label.clone()))),
            ..decisive
        }
    }

    /// What the words beside a picture say, as in `= Blue cavalry`.
    pub fn of_caption(text: &str, words: &Vocabulary, nations: &mut NationList) -> Self {
        read(text.trim_matches(['=', '-', '–', ':', ' ']), LabelSource::Text, words, nations)
    }

    /// Whether it settles what the shape is, so that lesser labels do not.
    fn is_decisive(&self) -> bool {
        self.meaning.is_some() || self.fault.is_some()
    }

    fn says_something(&self) -> bool {
        self.is_decisive() || self.nation.is_some()
    }

    /// Whether it gives a meaning or a nation that the other does not.
    fn adds_to(&self, other: &Self) -> bool {
        let adds_meaning = self.meaning.is_some() && (self.meaning != other.meaning || self.troop != other.troop);
        let adds_nation = self.nation.is_some() && self.nation != other.nation;
        adds_meaning || adds_nation
    }
}

/// The words of a text, and the state that ends them: `Cav (2/3)`, or just `2/3`.
pub fn split_condition(text: &str) -> (&str, Option<Condition>) {
    if let (head, Some(inside)) = split_brackets(text.trim())
        && let Some(condition) = read_condition(inside)
    {
        return (head, Some(condition));
    }
    let (head, last_line) = text.rsplit_once('\n').unwrap_or(("", text));
    if last_line.contains('/')
        && let Some(condition) = read_condition(last_line)
    {
        return (head.trim(), Some(condition));
    }
    (text.trim(), None)
}

fn read_condition(text: &str) -> Option<Condition> {
    if fold(text).is_empty() {
        return None;
    }
    Condition::parse(&tidy(text)).ok()
}

fn read(text: &str, source: LabelSource, words: &Vocabulary, nations: &mut NationList) -> ShapeLabel {
    if text.is_empty() || text.len() > LONGEST_LABEL {
        return ShapeLabel::default();
    }
    let text = tidy(text);
    let (head, condition) = if words.lists(&text) { (text.trim(), None) } else { split_condition(&text) };
    let mut label = ShapeLabel { condition, ..ShapeLabel::default() };

    let line = head.replace('\n', " ");
    let mut rest = line.as_str();
    if let Some((nation, after)) = side_before(&line, words, nations) {
        label.nation = Some(nation);
        rest = after;
    } else if let Some((side, after)) = line.split_once(':')
        && !words.lists(&line)
    {
        if is_note(side) {
            label.meaning = Some(Meaning::Ignore);
            return label;
        }
        if words.item(after, None).is_ok() && !fold(side).is_empty() {
            label.nation = nations.find_or_add(side);
            if label.nation.is_none() {
                label.fault = Some(nations.stranger(side.trim()));
            }
            rest = after;
        }
    }

    let rest = rest.trim();
    let unnumbered = without_number(rest, source);
    let nation = label.nation.map(|nation| nations.name(nation));
    if let Some(troop) = one_unit(rest, nation, words).or_else(|| one_unit(unnumbered, nation, words)) {
        if label.nation.is_none()
            && let Some(row) = troop.listed
            && let Some(owner) = &words.units[row].nation
        {
            label.nation = nations.find_or_add(owner);
        }
        label.meaning = Some(Meaning::Unit(troop.kind));
        label.troop = Some(troop);
    } else if is_several(rest, words) {
        let fix = "A shape stands for one unit: copy it once for each, or type the list in a cell.";
        label.fault = Some(format!("\"{}\" is not one unit. {fix}", rest.chars().take(60).collect::<String>()));
    } else if let Some(ground) = head.split(['\n', ';']).map(|line| words.terrain(line)).collect() {
        label.meaning = Some(Meaning::Ground(ground));
    } else {
        label.meaning = other_meaning(rest, words).or_else(|| other_meaning(unnumbered, words));
    }
    label
}

/// The 2 of `Cav 2` numbers the counter, as Excel numbers its shapes.
fn without_number(text: &str, source: LabelSource) -> &str {
    let head = text.trim_end_matches(|c: char| c.is_ascii_digit());
    if head.ends_with(BEFORE_NUMBER) || source == LabelSource::Name {
        head.trim_end_matches(BEFORE_NUMBER)
    } else {
        text
    }
}

/// The troop, if the text is one unit and not also a terrain.
fn one_unit(text: &str, nation: Option<&str>, words: &Vocabulary) -> Option<Troop> {
    match words.item(text, nation) {
        Ok((1, troop)) if words.terrains.find(text).is_none() => Some(troop),
        _ => None,
    }
}

/// What the text means, unless that is a unit.
fn other_meaning(text: &str, words: &Vocabulary) -> Option<Meaning> {
    Meaning::from_word(text, &words.troops, &words.terrains).filter(|meaning| !matches!(meaning, Meaning::Unit(_)))
}

fn is_several(text: &str, words: &Vocabulary) -> bool {
    let items = words.list(text, None);
    !items.is_empty()
        && items.iter().all(Result::is_ok)
        && items.iter().flatten().map(|(count, _)| count).sum::<usize>() > 1
}

/// The nation in `Bluderia: Cav`, `Bluderia cavalry` or `Bluderia`, and the rest.
fn side_before<'t>(text: &'t str, words: &Vocabulary, nations: &mut NationList) -> Option<(NationId, &'t str)> {
    if words.lists(text) {
        return None;
    }
    let breaks =
        text.match_indices([':', ' ']).take(MOST_BREAKS).map(|(at, mark)| (&text[..at], mark, &text[at + 1..]));
    // The whole text may be a side, as if a colon ended it.
    for (side, mark, rest) in breaks.chain([(text, ":", "")]) {
        let is_unit = || words.item(rest, None).is_ok();
        let is_reserve = || Meaning::from_word(rest, &words.troops, &words.terrains) == Some(Meaning::Reserve);
        if let Some(nation) = nations.find(side)
            && (mark == ":" || is_unit() || is_reserve())
        {
            return Some((nation, rest));
        }
        let is_named_by_colour = Hue::from_word(side).is_some() && !nations.is_settled && is_unit();
        if is_named_by_colour && let Some(nation) = nations.find_or_add(&capitalised(side)) {
            return Some((nation, rest));
        }
    }
    None
}
