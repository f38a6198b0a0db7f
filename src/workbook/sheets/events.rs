//! The Events sheet, with random events that take the place of the source's, and a scenario's special rules.

use super::{Column, DropDownWords, Row, Table, TableSearch, blank, column_for, owned, typed};
use crate::engine::rules::script::{MOST_ROWS, RowCell, SpecialRule, When};
use crate::engine::rules::{Affects, Combat, Effect, EventTable, RandomEvent, Settings, Trigger};
use crate::problem::{Location, Problems};
use crate::words::{Worded, listed, worded};
use crate::xlsx::{CellRef, NewCell, NewSheet, Style};

worded! {
    pub enum EventsColumn {
        Dice = "Dice" | "roll" | "die" | "throw" | "score" | "d6" | "2d6",
        Event = "Event" | "name",
        Effect = "Effect",
        Amount = "Amount",
        Affects = "Affects",
        Sentence = "Sentence" | "text" | "words",
        When = "When",
        If = "If",
        Who = "Who",
        Place = "Place",
        Times = "Times",
        KnownTo = "Known to" | "known by",
    }
}

const LONGEST_NAME: usize = 60;
const LONGEST_SENTENCE: usize = 400;
const LONGEST_CELL: usize = 1000;

impl Column for EventsColumn {
    const SHEET: &'static str = "Events";
    const OTHER_NAMES: &'static [&'static str] = &["Random Events", "Event Table", "Chance Cards"];
    const IS_COMMONPLACE: bool = true;
    const HELP: &'static str = "Each side rolls two dice a turn. Dice is a total, such as 7 or 2-3, or a double, such as double 6, perhaps with one more die after \"then\". A row with a When or an If is a special rule: it is looked at as each turn begins, and its Dice, if any, are one die, such as 5+. A row with none of the three never comes up.";
    const NEEDED: &'static [&'static [Self]] =
        &[&[Self::Dice, Self::When, Self::If], &[Self::Event, Self::Effect], &[Self::Dice, Self::Effect, Self::If]];

    fn other_headings(self) -> &'static [&'static str] {
        match self {
            Self::Dice => &["dice roll", "die roll", "total", "1d6"],
            Self::Event => &["event name"],
            Self::Affects => &["applies to", "side", "target"],
            Self::If => &["condition"],
            _ => &[],
        }
    }

    fn choices(self, words: DropDownWords) -> Vec<String> {
        match self {
            Self::Effect => owned(Effect::words()),
            Self::Affects => [&owned(Affects::words()), words.nations].concat(),
            Self::KnownTo => [words.nations, &["both".to_owned()]].concat(),
            Self::When => When::RULE_EXAMPLES.iter().map(When::to_string).collect(),
            _ => Vec::new(),
        }
    }

    fn before_scenarios(self) -> Option<Self> {
        match self {
            Self::Who => Some(Self::Affects),
            Self::When | Self::If | Self::Place | Self::Times => None,
            _ => Some(self),
        }
    }

    fn width(self) -> f64 {
        match self {
            Self::Dice | Self::Event | Self::Effect => 20.0,
            Self::Amount | Self::Times => 9.0,
            Self::Affects | Self::When | Self::Who | Self::Place | Self::KnownTo => 13.0,
            Self::If => 26.0,
            Self::Sentence => 40.0,
        }
    }

    fn is_telltale(text: &str) -> bool {
        Effect::from_word(text).is_some()
    }
}

impl EventsColumn {
    /// An event's value in this column, as it would be typed.
    pub fn get(self, event: &RandomEvent) -> String {
        match self {
            Self::Dice => event.trigger.to_string(),
            Self::Event => event.name.clone(),
            Self::Effect => event.effect.to_string(),
            Self::Amount if event.amount == 0 => String::new(),
            Self::Amount => event.amount.to_string(),
            Self::Affects => event.affects.to_string(),
            Self::Sentence => event.sentence.clone(),
            Self::When | Self::If | Self::Who | Self::Place | Self::Times | Self::KnownTo => String::new(),
        }
    }

    /// The event whose values these are, in the order of the columns, if nothing is wrong with them.
    pub fn event<'t>(text: impl Fn(Self) -> &'t str, dice: u8) -> Option<RandomEvent> {
        let effect = Effect::from_word(text(Self::Effect))?;
        let (_, usual_amount) = effect.amounts();
        let amount = match text(Self::Amount) {
            "" => usual_amount?,
            typed => effect.read_amount(typed).ok()?,
        };
        Some(RandomEvent {
            trigger: Trigger::read(text(Self::Dice), dice).ok()?,
            name: text(Self::Event).to_owned(),
            effect,
            amount,
            affects: Affects::from_word(text(Self::Affects))?,
            sentence: text(Self::Sentence).to_owned(),
        })
    }
}

fn read_words(text: &str, most_letters: usize) -> Result<String, String> {
    let words = super::name(text)?;
    if words.chars().count() > most_letters {
        return Err(format!("This may have {most_letters} letters at most. Shorten it."));
    }
    Ok(words)
}

/// A cell of a row that goes to the rules as text.
pub(super) fn read_cell<C: Column>(row: &Row<C>, cell: RowCell, problems: &mut Problems) -> String {
    let most_letters = match cell {
        RowCell::Event => LONGEST_NAME,
        RowCell::Sentence => LONGEST_SENTENCE,
        _ => LONGEST_CELL,
    };
    let read = |column| row.read(column, problems, |text| read_words(text, most_letters));
    column_for(cell).and_then(read).unwrap_or_default()
}

/// A table with no sign of special rules may have a Who, a Place or Times that are not theirs.
pub fn find_events(search: TableSearch, problems: &mut Problems) -> Option<Table<EventsColumn>> {
    let mut found = Problems::default();
    let mut table = search.find::<EventsColumn>(&mut found);
    let has_signs = table.as_ref().is_some_and(|table| {
        let has_column = table.col(EventsColumn::When).or(table.col(EventsColumn::If)).is_some();
        has_column || table.special_rows().next().is_some()
    });
    let is_absent = table.is_none() && found.errors.is_empty() && found.warnings.is_empty();
    if has_signs || is_absent {
        problems.take_in(found);
    } else {
        table = search.before_scenarios().find(problems);
    }
    table?.if_readable(problems)
}

impl Table<EventsColumn> {
    /// The row's effect, if it is one that this table may have.
    fn effect_of(&self, row: &Row<EventsColumn>) -> Option<Effect> {
        Effect::from_word(&row.text(EventsColumn::Effect)).filter(|effect| self.has_scenarios() || !effect.is_special())
    }

    fn is_special(&self, row: &Row<EventsColumn>) -> bool {
        !row.is_empty(EventsColumn::When)
            || !row.is_empty(EventsColumn::If)
            || self.effect_of(row).is_some_and(Effect::is_special)
    }

    pub fn special_rows(&self) -> impl Iterator<Item = Row<'_, EventsColumn>> {
        self.rows().filter(|row| self.is_special(row))
    }

    /// The random events that have dice to bring them.
    pub fn live_rows(&self) -> impl Iterator<Item = Row<'_, EventsColumn>> {
        self.rows().filter(|row| !row.is_empty(EventsColumn::Dice) && !self.is_special(row))
    }

    /// The table, unless it is one for a person to read, with our headings and effects in the player's own words.
    pub fn if_readable(self, problems: &mut Problems) -> Option<Self> {
        let has_our_columns = [EventsColumn::Amount, EventsColumn::Affects, EventsColumn::If]
            .into_iter()
            .any(|column| self.col(column).is_some());
        let is_empty = self.rows().next().is_none();
        let has_known_effect = |row: Row<EventsColumn>| self.effect_of(&row).is_some();
        if has_our_columns || is_empty || self.rows().any(has_known_effect) {
            return Some(self);
        }
        let col = self.col(EventsColumn::Effect).or(self.col(EventsColumn::Dice)).unwrap_or_default();
        let at = CellRef::new(self.header_row, col);
        let fix =
            format!("If it is meant for the battle, give each row an Effect of {}.", listed(Effect::words(), "or"));
        problems.guess(
            Location::cells(&self.name, at),
            format!("This table has no effect that the rules know, so it is taken for your own, and not read. {fix}"),
        );
        None
    }

    /// Warns of each effect that has nothing to work on under these settings.
    pub fn warn_of_unread(&self, settings: &Settings, problems: &mut Problems) {
        for row in self.live_rows().filter(|_| settings.events).chain(self.special_rows()) {
            let why = match Effect::from_word(&row.text(EventsColumn::Effect)) {
                Some(Effect::Reserves) if settings.combat != Combat::Viktory => {
                    "Only viktory combat has reserve points"
                }
                Some(Effect::Morale) if !settings.morale => "No army tests morale unless morale is yes on Rules",
                _ => continue,
            };
            problems.warn(
                row.place(EventsColumn::Effect),
                format!("{why}, so this event does nothing. Choose another effect."),
            );
        }
    }
}

/// For a table that is rolled on so many dice.
pub fn read_events(table: &Table<EventsColumn>, dice: u8, problems: &mut Problems) -> EventTable {
    let mut events = Vec::<(RandomEvent, Location)>::new();
    for (count, row) in table.live_rows().enumerate() {
        let place = row.place(EventsColumn::Dice);
        if count == EventTable::MOST_ROWS {
            problems.error(place, format!("The limit is {count} events. Delete the rows from here down."));
            break;
        }
        let Some(event) = read_event(&row, dice, problems) else { continue };
        match events.iter().find(|(other, _)| other.trigger.overlaps(event.trigger, dice)) {
            Some((other, at)) => {
                problems.error(
                    place,
                    format!("Some of these dice bring {} already, at {at}. Give each throw one event.", other.name),
                );
            }
            None => events.push((event, place)),
        }
    }
    EventTable::new(events.into_iter().map(|(event, _)| event).collect())
}

pub fn read_special_rules(table: &Table<EventsColumn>, problems: &mut Problems) -> Vec<SpecialRule> {
    let mut rules = Vec::new();
    for row in table.special_rows() {
        if rules.len() == MOST_ROWS {
            let message = format!("The limit is {MOST_ROWS} special rules. Delete the rows from here down.");
            problems.error(row.place(EventsColumn::Effect), message);
            break;
        }
        rules.push(SpecialRule::from_cells(|cell| read_cell(&row, cell, problems)));
    }
    rules
}

/// Whom a random event befalls. Stops for a cell that only a special rule can have.
fn read_affects(row: &Row<EventsColumn>, problems: &mut Problems) -> Affects {
    let under_who = Affects::from_word(&row.text(EventsColumn::Who)).filter(|_| row.is_empty(EventsColumn::Affects));
    for column in [EventsColumn::Who, EventsColumn::Place, EventsColumn::Times] {
        let is_read = column == EventsColumn::Who && under_who.is_some();
        if !row.is_empty(column) && !is_read {
            let fix = "Empty this cell, or give the row a When, such as any turn, and one die, such as 5+.";
            problems.error(
                row.place(column),
                format!("Only a special rule has {column}, and this is a random event. {fix}"),
            );
        }
    }
    row.read(EventsColumn::Affects, problems, Affects::read).or(under_who).unwrap_or_default()
}

fn read_event(row: &Row<EventsColumn>, dice: u8, problems: &mut Problems) -> Option<RandomEvent> {
    let trigger = row.read(EventsColumn::Dice, problems, |text| Trigger::read(text, dice));
    let name = row.need(EventsColumn::Event, "it a name", problems, |text| read_words(text, LONGEST_NAME));
    let affects = read_affects(row, problems);
    let sentence =
        row.read(EventsColumn::Sentence, problems, |text| read_words(text, LONGEST_SENTENCE)).unwrap_or_default();
    let effect = row.need(EventsColumn::Effect, "one from the list, such as \"words only\"", problems, Effect::read)?;
    if effect.is_special() {
        let fix = "Choose another, or set edition to 4 on Rules.";
        problems.error(row.place(EventsColumn::Effect), format!("Only a special rule can have this effect. {fix}"));
        return None;
    }
    let (_, usual_amount) = effect.amounts();
    let read = |text: &str| effect.read_amount(text);
    let amount = match usual_amount {
        Some(usual) => row.read(EventsColumn::Amount, problems, read).unwrap_or(usual),
        None => row.need(EventsColumn::Amount, "a number, such as 1 or -1", problems, read)?,
    };
    Some(RandomEvent { trigger: trigger?, name: name?, effect, amount, affects, sentence })
}

/// With a row for each of these.
pub fn events_sheet(words: DropDownWords, events: &[RandomEvent], special_rules: &[SpecialRule]) -> NewSheet {
    let mut sheet = blank::<EventsColumn>(words);
    if events == EventTable::default().rows() {
        let credit = "These eight are from \"More ECW Portable Wargame Activation\" (hordesofthethings.blogspot.com).";
        sheet.rows[0] = vec![NewCell::new(format!("{} {credit}", EventsColumn::HELP), Style::Note)];
    }
    for event in events {
        sheet.rows.push(EventsColumn::ALL.iter().map(|column| typed(column.get(event))).collect());
    }
    for rule in special_rules {
        let text = |column: &EventsColumn| RowCell::from_word(column.word()).map_or("", |cell| rule.cell(cell));
        sheet.rows.push(EventsColumn::ALL.iter().map(|column| typed(text(column).to_owned())).collect());
    }
    sheet
}
