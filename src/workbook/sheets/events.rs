//! The Events sheet, whose rows take the place of the source's random events.

use super::{Column, DropDownWords, Row, Table, blank, owned, typed};
use crate::engine::rules::settings::number;
use crate::engine::rules::{Affects, Combat, Effect, EventTable, RandomEvent, Ruleset, Settings, Trigger};
use crate::problem::{Location, Problems};
use crate::words::{Worded, listed, worded};
use crate::xlsx::{CellRef, NewCell, NewSheet, Style};

worded! {
    pub enum EventsColumn {
        Dice = "Dice" | "roll" | "die" | "throw" | "score" | "d6" | "2d6",
        Event = "Event" | "name",
        Effect = "Effect",
        Amount = "Amount",
        Affects = "Affects" | "who",
        Sentence = "Sentence" | "text" | "words",
    }
}

use EventsColumn as C;

const LONGEST_NAME: usize = 60;
const LONGEST_SENTENCE: usize = 400;

impl Column for EventsColumn {
    const SHEET: &'static str = "Events";
    const HELP: &'static str = "Each side rolls two dice a turn. Dice is a total, such as 7 or 2-3, or a double, such as double 6, perhaps with one more die after \"then\". A row with no Dice never comes up.";
    const NEEDED: &'static [&'static [Self]] = &[&[C::Dice], &[C::Event, C::Effect]];

    fn choices(self, _: DropDownWords) -> Vec<String> {
        match self {
            C::Effect => owned(Effect::words()),
            C::Affects => owned(Affects::words()),
            _ => Vec::new(),
        }
    }

    fn width(self) -> f64 {
        match self {
            C::Dice | C::Event | C::Effect => 23.0,
            C::Amount => 9.0,
            C::Affects => 12.0,
            C::Sentence => 56.0,
        }
    }
}

impl EventsColumn {
    /// An event's value in this column, as it would be typed.
    pub fn get(self, event: &RandomEvent) -> String {
        match self {
            C::Dice => event.trigger.to_string(),
            C::Event => event.name.clone(),
            C::Effect => event.effect.to_string(),
            C::Amount if event.amount == 0 => String::new(),
            C::Amount => event.amount.to_string(),
            C::Affects => event.affects.to_string(),
            C::Sentence => event.sentence.clone(),
        }
    }

    /// The event whose values these are, in the order of the columns, if nothing is wrong with them.
    pub fn event<'t>(text: impl Fn(Self) -> &'t str, dice: u8) -> Option<RandomEvent> {
        let effect = Effect::from_word(text(C::Effect))?;
        Some(RandomEvent {
            trigger: Trigger::read(text(C::Dice), dice).ok()?,
            name: text(C::Event).to_owned(),
            effect,
            amount: if text(C::Amount).is_empty() {
                effect.amounts().1?
            } else {
                amount(text(C::Amount), effect).ok()?
            },
            affects: Affects::from_word(text(C::Affects))?,
            sentence: text(C::Sentence).to_owned(),
        })
    }
}

fn amount(text: &str, effect: Effect) -> Result<i8, String> {
    let (least, most) = effect.amounts().0.into_inner();
    match number(text, least.into(), most.into()) {
        Err(_) if least == most => Err(format!("The effect {effect} has no Amount to choose. Empty this cell.")),
        Ok(0) if least != most => {
            Err(format!("An Amount of 0 does nothing. Give another, or the effect {}.", Effect::WordsOnly))
        }
        read => read,
    }
}

fn words(most: usize) -> impl Fn(&str) -> Result<String, String> {
    move |text| {
        let words = super::name(text)?;
        if words.chars().count() > most {
            Err(format!("This may have {most} letters at most. Shorten it."))
        } else {
            Ok(words)
        }
    }
}

impl Table<EventsColumn> {
    /// Those that have dice to bring them.
    pub fn live_rows(&self) -> impl Iterator<Item = Row<'_, C>> {
        self.rows().filter(|row| !row.is_empty(C::Dice))
    }

    /// The table, unless it is one for a person to read, with our headings and effects in the player's own words.
    pub fn if_readable(self, problems: &mut Problems) -> Option<Self> {
        let has_our_columns = [C::Amount, C::Affects].into_iter().any(|column| self.col(column).is_some());
        if has_our_columns
            || self.rows().next().is_none()
            || self.rows().any(|row| Effect::from_word(&row.text(C::Effect)).is_some())
        {
            return Some(self);
        }
        let at = CellRef::new(self.header_row, self.col(C::Effect).or(self.col(C::Dice)).unwrap_or_default());
        let fix =
            format!("If it is meant for the battle, give each row an Effect of {}.", listed(Effect::words(), "or"));
        problems.warn(
            Location::cells(&self.name, at),
            format!("This sheet has no effect that the rules know, so it is not read. {fix}"),
        );
        None
    }

    /// Warns of each effect that has nothing to work on under these settings.
    pub fn warn_of_unread(&self, settings: &Settings, problems: &mut Problems) {
        for row in self.live_rows().filter(|_| settings.events) {
            let why = match Effect::from_word(&row.text(C::Effect)) {
                Some(Effect::Reserves) if settings.combat != Combat::Viktory => {
                    "Only viktory combat has reserve points"
                }
                Some(Effect::Morale) if !settings.morale => "No army tests morale unless morale is yes on Rules",
                _ => continue,
            };
            problems.warn(row.place(C::Effect), format!("{why}, so this event does nothing. Choose another effect."));
        }
    }
}

/// For a table that is rolled on so many dice.
pub fn read_events(table: &Table<EventsColumn>, dice: u8, problems: &mut Problems) -> EventTable {
    let mut events = Vec::<(RandomEvent, Location)>::new();
    for (count, row) in table.live_rows().enumerate() {
        let place = row.place(C::Dice);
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

fn read_event(row: &Row<C>, dice: u8, problems: &mut Problems) -> Option<RandomEvent> {
    let trigger = row.read(C::Dice, problems, |text| Trigger::read(text, dice));
    let name = row.need(C::Event, "it a name", problems, words(LONGEST_NAME));
    let affects = row.read(C::Affects, problems, Affects::read).unwrap_or_default();
    let sentence = row.read(C::Sentence, problems, words(LONGEST_SENTENCE)).unwrap_or_default();
    let effect = row.need(C::Effect, "one from the list, such as \"words only\"", problems, Effect::read)?;
    let amount = match effect.amounts().1 {
        Some(usual) => row.read(C::Amount, problems, |text| amount(text, effect)).unwrap_or(usual),
        None => row.need(C::Amount, "a number, such as 1 or -1", problems, |text| amount(text, effect))?,
    };
    Some(RandomEvent { trigger: trigger?, name: name?, effect, amount, affects, sentence })
}

/// With a row for each of these events.
pub fn events_sheet(rules: &Ruleset, events: &[RandomEvent]) -> NewSheet {
    let mut sheet = blank::<C>(DropDownWords::of(rules, &[]));
    if events == EventTable::default().rows() {
        let credit = "These eight are from \"More ECW Portable Wargame Activation\" (hordesofthethings.blogspot.com).";
        sheet.rows[0] = vec![NewCell::new(format!("{} {credit}", C::HELP), Style::Note)];
    }
    sheet.rows.extend(events.iter().map(|event| C::ALL.iter().map(|column| typed(column.get(event))).collect()));
    sheet
}
