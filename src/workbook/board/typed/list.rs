//! Lists of troops, read and written: `3 Inf, Cav x2, Gen Hatch, Foot (elite, 2/4)`.

use std::collections::HashMap;

use super::{read_terrain, top_level};
use crate::battle::{Arm, Condition, Health, MOST_UNITS, Quality, Strength, Troops, TypeId};
use crate::words::{Worded, capitalised, closest, fold, same, suggestion};
use crate::workbook::board::ListedUnit;

/// A name on Units may hold this many commas and "and"s.
const MOST_JOINS: usize = 5;
const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/// What the board says of one unit, apart from whose it is and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Troop {
    pub kind: TypeId,
    pub name: Option<String>,
    /// Its place in [`crate::workbook::board::Hints::units`].
    pub listed: Option<usize>,
    /// What its brackets say, and otherwise what Units says.
    pub condition: Condition,
}

/// One item of a list: so many of a troop.
pub type Item = (usize, Troop);

/// The words that a list may use: the troop types and the names on Units.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    pub troops: Troops,
    pub units: Vec<ListedUnit>,
    by_name: HashMap<String, Vec<usize>>,
}

impl Vocabulary {
    pub fn new(troops: &Troops, units: &[ListedUnit]) -> Self {
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, unit) in units.iter().enumerate() {
            let short = after_rank(&unit.name).filter(|_| unit.kind == Troops::GENERAL);
            for name in [Some(unit.name.as_str()), short].into_iter().flatten().map(name_key) {
                by_name.entry(name).or_default().push(index);
            }
        }
        by_name.remove("");
        Self { troops: troops.clone(), units: units.to_vec(), by_name }
    }

    /// Reads a list. Each error is a sentence about one item.
    pub fn list(&self, text: &str, nation: Option<&str>) -> Vec<Result<Item, String>> {
        let parts = split_items(text);
        let mut items = Vec::new();
        let mut next = 0;
        while let Some(part) = parts.get(next) {
            let joined = |last: usize| &text[part.start..parts[last].end];
            let is_name = |last: &usize| self.listed(joined(*last), nation).is_some();
            let is_whole =
                |last: &usize| is_name(last) || self.listed(split_brackets(joined(*last)).0, nation).is_some();
            let last = (next + 1..parts.len().min(next + MOST_JOINS + 1)).rev().find(is_whole).unwrap_or(next);
            items.push(self.item(joined(last), nation));
            next = last + 1;
        }
        items
    }

    /// Whether the text is a name on Units.
    pub fn lists(&self, text: &str) -> bool {
        self.by_name.contains_key(&name_key(text))
    }

    /// The row of Units with this name, or for a general his name after `Gen`: the nation's own, if there is one.
    fn listed(&self, name: &str, nation: Option<&str>) -> Option<usize> {
        let general = |row: &&usize| self.units[**row].kind == Troops::GENERAL;
        let rows: Vec<&usize> = match self.by_name.get(&name_key(name)) {
            Some(rows) => rows.iter().collect(),
            None => self.by_name.get(&name_key(after_rank(name)?))?.iter().filter(general).collect(),
        };
        let own = rows.iter().find(|row| self.belongs(***row, nation));
        // Another nation's unit may be called `Militia`, and any nation may have a general called Smith.
        let is_free = self.troops.find(name).is_some() || after_rank(name).is_some();
        own.or(rows.first().filter(|_| !is_free)).map(|row| **row)
    }

    fn belongs(&self, row: usize, nation: Option<&str>) -> bool {
        nation.zip(self.units[row].nation.as_deref()).is_none_or(|(nation, owner)| same(nation, owner))
    }

    pub fn item(&self, text: &str, nation: Option<&str>) -> Result<Item, String> {
        let text = text.trim();
        if let Some(row) = self.listed(text, nation) {
            return Ok((1, self.named(row, Condition::default(), nation)?));
        }
        let (head, brackets) = split_brackets(text);
        let condition = match brackets.map(Condition::parse).transpose() {
            Ok(condition) => condition.unwrap_or_default(),
            Err(part) => {
                let near = suggestion(&part, Quality::words());
                return Err(format!(
                    "In \"{text}\", \"{part}\" is not a quality, a strength such as 2/4 or another state.{near} \
                     A remark of your own goes on a line by itself."
                ));
            }
        };
        if let Some(row) = self.listed(head, nation) {
            return Ok((1, self.named(row, condition, nation)?));
        }
        let counted = split_count(head).and_then(|(count, rest)| Some((count, self.troop(rest, condition, nation)?)));
        let whole = self.troops.find(head).map(|kind| (1, Troop { kind, name: None, listed: None, condition }));
        match whole.or(counted).or_else(|| Some((1, self.troop(head, condition, nation)?))) {
            Some((count, _)) if count > MOST_UNITS => {
                Err(format!("\"{text}\" is over the limit of 1,000 units in a battle."))
            }
            Some((count, Troop { name: Some(name), .. })) if count != 1 => {
                Err(format!("In \"{text}\", only one unit can be called {name}. Give each its own item."))
            }
            Some(item) => Ok(item),
            None => Err(self.complaint(text, split_count(head).map_or(head, |(_, rest)| rest))),
        }
    }

    fn named(&self, row: usize, shown: Condition, nation: Option<&str>) -> Result<Troop, String> {
        let unit = &self.units[row];
        match (&unit.nation, nation) {
            (Some(owner), Some(nation)) if !same(owner, nation) => Err(format!(
                "The Units sheet gives {} to {owner}, but it stands here with {nation}. Change one or the other.",
                unit.name
            )),
            _ => Ok(self.with_condition(Troop {
                kind: unit.kind,
                name: Some(unit.name.clone()),
                listed: Some(row),
                condition: shown,
            })),
        }
    }

    /// Fills in from Units what the brackets left unsaid.
    pub fn with_condition(&self, mut troop: Troop) -> Troop {
        if let Some(unit) = troop.listed.and_then(|row| self.units.get(row)) {
            troop.condition.health = troop.condition.health.or(unit.condition.health);
            if troop.condition.quality == Quality::default() {
                troop.condition.quality = unit.condition.quality;
            }
        }
        troop
    }

    /// An item without its count or brackets: `Inf`, `elite foot`, `Gen Hatch`, `Inf "Old Guard"`.
    fn troop(&self, text: &str, mut condition: Condition, nation: Option<&str>) -> Option<Troop> {
        let plain = |kind, name: Option<&str>, condition| Troop {
            kind,
            name: name.map(str::to_owned),
            listed: None,
            condition,
        };
        let unit = |text: &str| {
            let units = text.rsplit_once(' ').filter(|(_, last)| same(last, "unit")).map(|(kind, _)| kind);
            self.troops.find(text).or_else(|| self.troops.find(units?))
        };
        if let Some(kind) =
            unit(text).filter(|_| !text.contains(|c: char| c.is_ascii_digit() && !self.troops.named(text).is_some()))
        {
            return Some(plain(kind, None, condition));
        }
        if let Some(row) = self.listed(text, nation) {
            return self.named(row, condition, nation).ok();
        }
        if let Some((kind, name)) =
            text.split_once('"').and_then(|(kind, name)| Some((unit(kind)?, name.strip_suffix('"')?)))
        {
            let name = name.replace("\"\"", "\"");
            let row =
                self.listed(&name, nation).filter(|row| self.units[*row].kind == kind && self.belongs(*row, nation));
            return row
                .map_or(Some(plain(kind, Some(&name), condition)), |row| self.named(row, condition, nation).ok());
        }
        if let Some(name) = after_rank(text) {
            // `Gen Hatch 2 Inf` has lost a comma, and must not pass for one man's name.
            let words: Vec<&str> = name.split(' ').collect();
            let runs_on =
                words.windows(2).any(|pair| pair[0].parse::<u16>().is_ok() && self.troops.find(pair[1]).is_some());
            return (!runs_on).then(|| plain(Troops::GENERAL, Some(name), condition));
        }
        let (quality, rest) = text.split_once(' ')?;
        condition.quality = Quality::from_word(quality)?;
        Some(plain(unit(rest)?, None, condition))
    }

    fn known_words(&self) -> impl Iterator<Item = &str> {
        let short = Arm::ALL.iter().flat_map(|arm| arm.spellings().iter().map(|word| -> &str { word }));
        self.troops.names().chain(short).chain(self.units.iter().map(|unit| unit.name.as_str()))
    }

    /// The troop type or listed name that the text is most likely a slip for.
    pub fn slip_for(&self, text: &str) -> Option<&str> {
        let word = split_count(text).map_or(text, |(_, rest)| rest);
        closest(word, self.known_words()).filter(|(_, likeness)| *likeness >= 0.75).map(|(word, _)| word)
    }

    fn complaint(&self, text: &str, word: &str) -> String {
        let shown: String = text.chars().take(60).collect();
        if read_terrain(text).is_some() {
            return format!("\"{shown}\" is terrain, not troops. Put it on a line of its own, or after a semicolon.");
        }
        let fix = match suggestion(word, self.known_words()) {
            near if near.is_empty() => {
                " Write items such as \"2 Inf\" or \"Gen Hatch\", with commas between them.".to_owned()
            }
            near => near,
        };
        format!("\"{shown}\" is not a troop type, a general or a name from the Units sheet.{fix}")
    }

    /// The brackets that follow a unit, with their leading space, or nothing.
    pub fn brackets(&self, troop: &Troop, nation: &str) -> String {
        let row = troop.name.as_deref().and_then(|name| self.listed(name, Some(nation)));
        let listed = row.map(|row| self.units[row].condition).unwrap_or_default();
        let mut shown = troop.condition;
        shown.health = match (shown.health, listed.health) {
            (Some(own), Some(listed)) if own == listed || (own.full == listed.full && own.damage() + listed.damage() == 0) => None,
            // Units tells of damage that has since been made good.
            (None, Some(listed)) if listed.damage() > 0 => Some(Health::whole(Strength::points(listed.full))),
            (own, _) => own,
        };
        if shown.quality == listed.quality {
            shown.quality = Quality::default();
        }
        if shown == Condition::default() { String::new() } else { format!(" ({shown})") }
    }

    /// The shortest text that reads back as this one unit, without its brackets.
    pub fn title(&self, troop: &Troop, nation: &str) -> String {
        let kind = self.type_word(troop.kind);
        let Some(name) = &troop.name else { return kind };
        let name = super::tidy(name).replace('\n', " ");
        let reads_back = |text: &String| {
            let read = self.list(text, Some(nation));
            let is_it =
                |read: &Troop| read.kind == troop.kind && read.name.as_deref().map(name_key) == Some(name_key(&name));
            !text.contains([';', ':']) && matches!(&read[..], [Ok((1, read))] if is_it(read))
        };
        let ranked = (troop.kind == Troops::GENERAL && after_rank(&name).is_none()).then(|| format!("{kind} {name}"));
        let mut plain = ranked.into_iter().chain([name.clone()]);
        plain.find(reads_back).unwrap_or_else(|| format!("{kind} \"{}\"", name.replace('"', "\"\"")))
    }

    /// As [`Vocabulary::title`], but with a count of 1 where Units has a name that is also the type's.
    pub fn alone(&self, troop: &Troop, nation: &str) -> String {
        let title = self.title(troop, nation);
        if troop.name.is_none() && self.listed(&title, Some(nation)).is_some() { format!("1 {title}") } else { title }
    }

    fn type_word(&self, kind: TypeId) -> String {
        let name = &self.troops[kind].name;
        let short = match name.as_str() {
            "infantry" => "Inf",
            "light infantry" => "Light",
            "cavalry" => "Cav",
            "artillery" => "Art",
            "general" => "Gen",
            _ => "",
        };
        if self.troops.find(short) == Some(kind) { short.to_owned() } else { capitalised(name) }
    }

    /// The items of a wing: like units counted together, generals last.
    pub fn items(&self, wing: &[&Troop], nation: &str) -> Vec<String> {
        let mut wing = wing.to_vec();
        wing.sort_by_key(|troop| {
            (self.troops[troop.kind].arm, troop.kind, troop.name.clone(), troop.condition.to_string())
        });
        let is_alone = wing.iter().filter(|troop| troop.kind != Troops::GENERAL).count() == 1;
        wing.chunk_by(|a, b| a.name.is_none() && a == b)
            .map(|alike| {
                let (troop, brackets) = (alike[0], self.brackets(alike[0], nation));
                let needs_no_count = alike.len() == 1 && (is_alone || troop.kind == Troops::GENERAL);
                match troop.name.is_some() || needs_no_count {
                    true => format!("{}{brackets}", self.alone(troop, nation)),
                    false => format!("{} {}{brackets}", alike.len(), self.title(troop, nation)),
                }
            })
            .collect()
    }
}

fn name_key(name: &str) -> String {
    fold(&name.replace('&', "and"))
}

/// `Hatch`, from `Gen. Hatch`.
fn after_rank(text: &str) -> Option<&str> {
    let (rank, name) = text.trim().split_once([' ', '.'])?;
    let name = name.trim_start_matches(['.', ' ']);
    (Arm::from_word(rank) == Some(Arm::General) && !fold(name).is_empty()).then_some(name)
}

/// The text before the brackets that end it, and what is in them.
pub fn split_brackets(text: &str) -> (&str, Option<&str>) {
    let split = text.trim_end_matches(['.', ' ']).strip_suffix(')').and_then(|text| text.rsplit_once('('));
    split.map_or((text.trim(), None), |(head, inside)| (head.trim(), Some(inside)))
}

/// The count in `2 Inf`, `2x Inf`, `two guns`, `Inf x2` or `Inf 2`, and the rest.
fn split_count(text: &str) -> Option<(usize, &str)> {
    let number = |digits: &str| (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX));
    let is_digit = |c: char| c.is_ascii_digit();
    let rest = text.trim_start_matches(is_digit);
    if let Some(count) = number(&text[..text.len() - rest.len()]) {
        let rest = rest.trim_start();
        let rest = rest.strip_prefix(['x', 'X', '×', '*']).unwrap_or(rest).trim_start();
        return rest.starts_with(char::is_alphanumeric).then_some((count, rest));
    }
    let rest = text.trim_end_matches('.').trim_end_matches(is_digit);
    if let Some(count) = number(text[rest.len()..].trim_end_matches('.')) {
        let rest = rest.trim_end();
        let times = rest.strip_suffix(['x', 'X', '×', '*']).map(str::trim_end);
        return times
            .or(Some(rest).filter(|rest| after_rank(rest).is_none() && !rest.ends_with('-')))
            .map(|rest| (count, rest));
    }
    let (word, rest) = text.split_once(' ')?;
    NUMBERS.iter().position(|number| number.eq_ignore_ascii_case(word)).map(|index| (index + 1, rest))
}

/// Where the items lie: between commas, "and", "&" and "+".
fn split_items(text: &str) -> Vec<std::ops::Range<usize>> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (at, letter) in top_level(text) {
        let is_and = || text.get(at..at + 5).is_some_and(|word| word.eq_ignore_ascii_case(" and "));
        let width = match letter {
            ',' | '&' | '+' => 1,
            ' ' if is_and() => 4,
            _ => continue,
        };
        parts.push(start.min(at)..at);
        start = at + width;
    }
    parts.push(start..text.len());
    parts.retain(|part| text[part.clone()].contains(char::is_alphanumeric));
    parts
}
