//! The Battles sheet, and which of its rows have been fought.

use std::collections::HashMap;

use super::cells::ListSheet;
use super::history::{self, BattleEdits};
use crate::campaign::rules::fault::{CampaignSubject, FixturePart};
use crate::campaign::rules::fixture::{Fixture, FixtureArmy, MOST_BATTLES, NamedField, OPEN_FIELD};
use crate::campaign::rules::settings::CampaignSettings;
use crate::campaign::rules::state::CampaignState;
use crate::campaign::rules::war::WarKind;
use crate::campaign::rules::war::politics::PoliticalAction;
use crate::engine::battle::{PerSide, SideId};
use crate::engine::rules::Preset;
use crate::engine::rules::settings::number;
use crate::problem::{Location, Problems};
use crate::sorting::ColdSort;
use crate::words::{Worded, name_key, pick, suggestion, worded};
use crate::workbook::sheets::{Column, Row, Table, name};

const MOST_FIXTURES: usize = 1000;

worded! {
    pub enum BattlesColumn {
        Battle = "Battle" | "name" | "battle name",
        Field = "Field" | "battlefield" | "board" | "map",
        Attacker = "Attacker" | "attacking army",
        Defender = "Defender" | "defending army",
        AttackerSupport = "Attacker support" | "attacker's support" | "attacker ally",
        DefenderSupport = "Defender support" | "defender's support" | "defender ally",
        Preset = "Preset" | "rules",
        Winner = "Winner" | "victor" | "won by",
        AttackerLost = "Attacker lost" | "attacker losses" | "attacker's losses",
        DefenderLost = "Defender lost" | "defender losses" | "defender's losses",
        Action = "Action",
        Roll = "Roll" | "die",
        Order = "Order fought",
    }
}

impl BattlesColumn {
    pub const ARMY: PerSide<Self> = PerSide([Self::Attacker, Self::Defender]);
    pub const SUPPORT: PerSide<Self> = PerSide([Self::AttackerSupport, Self::DefenderSupport]);
    pub const LOST: PerSide<Self> = PerSide([Self::AttackerLost, Self::DefenderLost]);

    pub fn of(part: FixturePart) -> Self {
        match part {
            FixturePart::Name => Self::Battle,
            FixturePart::Field => Self::Field,
            FixturePart::Preset => Self::Preset,
            FixturePart::Winner => Self::Winner,
            FixturePart::Losses(side) => Self::LOST[side],
            FixturePart::Action => Self::Action,
            FixturePart::Roll => Self::Roll,
        }
    }
}

impl Column for BattlesColumn {
    const SHEET: &'static str = "Battles";
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Attacker], &[Self::Defender]];
    const OTHER_NAMES: &'static [&'static str] = &["Fixtures", "Schedule", "Engagements"];
    const IS_KEPT_UP: bool = true;

    fn other_headings(self) -> &'static [&'static str] {
        match self {
            Self::Battle => &["engagement", "fixture"],
            Self::AttackerSupport => &["attacking support", "attacker allies"],
            Self::DefenderSupport => &["defending support", "defender allies"],
            Self::Preset => &["ruleset"],
            Self::AttackerLost => &["attacker casualties"],
            Self::DefenderLost => &["defender casualties"],
            _ => &[],
        }
    }

    fn is_spent(row: &Row<Self>) -> bool {
        !row.text(Self::Winner).is_empty()
    }
}

/// A row that names a battle.
pub struct BattleRow<'t> {
    pub row: Row<'t, BattlesColumn>,
    pub fixture: Fixture,
    /// Its Order fought.
    pub order: Option<u32>,
    table: &'t Table<BattlesColumn>,
}

impl BattleRow<'_> {
    /// Whether the sheet has the column at all.
    pub fn has(&self, column: BattlesColumn) -> bool {
        self.table.col(column).is_some()
    }
}

pub struct BattlesReading {
    pub sheet: ListSheet<BattlesColumn>,
    pub fixtures: Vec<Fixture>,
    pub edits: BattleEdits,
}

/// Reads the rows, and holds those of the books' battles against the books. `is_old` is for books of an old format.
pub fn take_in(
    table: Table<BattlesColumn>,
    settings: &CampaignSettings,
    is_old: bool,
    state: &mut CampaignState,
    problems: &mut Problems,
) -> BattlesReading {
    let war = state.war_kind();
    let is_war = war != WarKind::Fixtures;
    let mut seen = HashMap::new();
    let mut rows = read_rows(&table, is_war, &mut seen, problems);
    let mut edits = BattleEdits::default();
    if let Some(dropped) = state.waiting.take_if(|waiting| !seen.contains_key(&name_key(&waiting.name))) {
        let fate = if is_war { "If the war still calls for it, it is set up afresh." } else { "It costs nothing." };
        let why = format!("{} is taken to be called off, since its row is gone. {fate}", dropped.name);
        problems.guess(Location::sheet(&table.name), why);
        edits.is_called_off = true;
    }
    let places = match_with_books(&rows, state, problems);

    let armies: Vec<String> = state.armies().into_iter().map(str::to_owned).collect();
    let armies: Vec<&str> = armies.iter().map(String::as_str).collect();
    let mut earlier: Vec<String> = state.meetings().map(|meeting| meeting.name.clone()).collect();
    for (row, place) in rows.iter_mut().zip(places) {
        let names = FixtureNames { armies: &armies, earlier: &earlier, all: &seen };
        let is_fought = place.is_some_and(|index| index < state.battles.len());
        // On a list of fixtures, a column of losses may be the player's own, with his own words in it.
        let mut unheeded = Problems::default();
        read_result(&row.row, &mut row.fixture, war, if is_fought && !is_war { &mut unheeded } else { problems });

        let Some(index) = place else {
            read_terms(&row.row, &mut row.fixture, war, settings, &names, problems);
            refuse_losses_without_winner(row, problems);
            earlier.push(row.fixture.name.clone());
            continue;
        };
        if is_old {
            history::learn_terms(row, index, &names, state);
        }
        if is_fought {
            history::check_fought(row, index, &names, state, &mut edits, problems);
        } else {
            read_terms(&row.row, &mut row.fixture, war, settings, &names, problems);
            history::check_waiting(row, &names, state, &mut edits, problems);
        }
    }
    let (rows, fixtures) = rows.into_iter().map(|it| (it.row.number, it.fixture)).unzip();
    BattlesReading { sheet: ListSheet::new(table, rows), fixtures, edits }
}

/// Reads each row's Battle, Winner and Order fought. `seen` gets the cell of each battle, by the key of its name.
fn read_rows<'t>(
    table: &'t Table<BattlesColumn>,
    is_war: bool,
    seen: &mut HashMap<String, Location>,
    problems: &mut Problems,
) -> Vec<BattleRow<'t>> {
    let most = if is_war { MOST_BATTLES } else { MOST_FIXTURES };
    let telling: &[BattlesColumn] = if is_war {
        &[BattlesColumn::Battle, BattlesColumn::Attacker, BattlesColumn::Defender, BattlesColumn::Winner]
    } else {
        &[BattlesColumn::Battle, BattlesColumn::Attacker, BattlesColumn::Defender]
    };
    let mut rows = Vec::new();
    for row in table.rows() {
        if telling.iter().all(|column| row.text(*column).is_empty()) {
            continue;
        }
        let place = row.place(BattlesColumn::Battle);
        if rows.len() == most {
            let limit = if is_war { "10,000 battles in a war" } else { "1,000 battles in a campaign" };
            problems.error(place, format!("The limit is {limit}. Delete the rows from here down."));
            break;
        }
        let Some(named) = row.need(BattlesColumn::Battle, "each battle a name of its own", problems, name) else {
            continue;
        };
        if let Some(first) = seen.insert(name_key(&named), place.clone()) {
            let why = format!("{named} is listed already, at {first}. Give each battle a name of its own.");
            problems.error(place, why);
            continue;
        }
        let winner = row.read(BattlesColumn::Winner, problems, name);
        let order = row.read(BattlesColumn::Order, problems, |text| number(text, 1, 999_999));
        let field =
            NamedField { name: String::new(), named_by: CampaignSubject::Fixture(rows.len(), FixturePart::Field) };
        let fixture = Fixture { listed: Some(rows.len()), winner, ..Fixture::new(named, field) };
        rows.push(BattleRow { row, fixture, order, table });
    }
    rows
}

/// What stands beside the Winner.
fn read_result(row: &Row<BattlesColumn>, fixture: &mut Fixture, war: WarKind, problems: &mut Problems) {
    for side in SideId::BOTH {
        if war != WarKind::Fixtures || row.cell(BattlesColumn::LOST[side]).is_some_and(|cell| cell.formula.is_none()) {
            fixture.losses[side] = row.read(BattlesColumn::LOST[side], problems, |text| number(text, 0, 9999));
        }
    }
    if war == WarKind::Politics {
        fixture.action = row.read(BattlesColumn::Action, problems, PoliticalAction::read);
        fixture.roll = row.read(BattlesColumn::Roll, problems, |text| number(text, 1, 6));
    }
}

/// Each row's place among the books' meetings, which take the rows' spelling. Renames have been followed already, so
/// any other row with an Order fought is a mistake.
fn match_with_books(rows: &[BattleRow], state: &mut CampaignState, problems: &mut Problems) -> Vec<Option<usize>> {
    let is_war = state.war.is_some();
    let mut meetings: Vec<_> = state.meetings_mut().collect();
    let by_name: HashMap<String, usize> = (0..).zip(&meetings).map(|(at, it)| (name_key(&it.name), at)).collect();
    let mut places = Vec::new();
    let mut is_told = false;
    for BattleRow { row, fixture, order, .. } in rows {
        let place = by_name.get(&name_key(&fixture.name)).copied();
        places.push(place);
        if let Some(index) = place {
            meetings[index].name.clone_from(&fixture.name);
        }
        let Some(order) = *order else { continue };
        let why = match (place, meetings.get(order as usize - 1)) {
            (Some(index), _) if index + 1 == order as usize => continue,
            (Some(index), _) => format!("{} is number {} in the books. Put that back.", fixture.name, index + 1),
            (None, Some(other)) => {
                format!(
                    "This is the Order fought of {}. If this is a new battle, clear its Winner and this.",
                    other.name
                )
            }
            // A list of fixtures whose books are deleted goes on from its Winners. A war's losses would count twice.
            (None, None) if meetings.is_empty() && (!is_war || is_told) => continue,
            (None, None) if meetings.is_empty() => {
                is_told = true;
                "This battle has an Order fought, but the campaign's books have no battles. To go on from the armies \
                 and the score as they stand, delete the old rows here and on any Moves sheet."
                    .to_owned()
            }
            (None, None) => "Order fought is filled in for you. Clear it: battles are fought from the top.".to_owned(),
        };
        problems.error(row.place(BattlesColumn::Order), why);
    }
    places
}

fn refuse_losses_without_winner(BattleRow { row, fixture, .. }: &BattleRow, problems: &mut Problems) {
    if fixture.winner.is_none()
        && let Some(side) = fixture.side_with_losses()
    {
        let why = "Losses are typed only for a battle fought on the table. Give its Winner too, or clear this.";
        problems.error(row.place(BattlesColumn::LOST[side]), why);
    }
}

/// Where a battle is to be fought, how, and by whom.
fn read_terms(
    row: &Row<BattlesColumn>,
    fixture: &mut Fixture,
    war: WarKind,
    settings: &CampaignSettings,
    names: &FixtureNames,
    problems: &mut Problems,
) {
    match row.read(BattlesColumn::Field, problems, |text| Ok(text.to_owned())) {
        Some(typed) => fixture.field.name = typed,
        None if settings.usual_field != OPEN_FIELD => fixture.field = NamedField::usual(settings),
        None => {}
    }
    fixture.preset = row.read(BattlesColumn::Preset, problems, Preset::read);
    read_armies(row, fixture, war, names, problems);
}

fn read_armies(
    row: &Row<BattlesColumn>,
    fixture: &mut Fixture,
    war: WarKind,
    names: &FixtureNames,
    problems: &mut Problems,
) {
    let mut present = Vec::new();
    for side in SideId::BOTH {
        let own = BattlesColumn::ARMY[side];
        let support = BattlesColumn::SUPPORT[side];
        if war == WarKind::Politics && row.is_empty(own) && row.is_empty(support) {
            continue;
        }
        let army = row.need(own, "an army, or \"winner of\" an earlier battle", problems, |text| names.party(text));
        let supports = row.read(support, problems, |text| names.parties(text)).unwrap_or_default();
        let mut parties = Vec::new();
        if let Some(army) = army {
            parties.push((army, own));
        }
        parties.extend(supports.into_iter().map(|party| (party, support)));
        for (party, column) in parties {
            if present.contains(&party) {
                problems.error(row.place(column), "This army is in the battle already. Name each army once.");
            }
            present.push(party.clone());
            fixture.parties[side].push(party);
        }
    }
}

/// What a row may speak of.
pub struct FixtureNames<'n> {
    pub armies: &'n [&'n str],
    pub earlier: &'n [String],
    /// Every row's battle, by its key.
    pub all: &'n HashMap<String, Location>,
}

impl FixtureNames<'_> {
    pub fn party(&self, text: &str) -> Result<FixtureArmy, String> {
        let not_an_army = match pick(text, self.armies.iter().copied(), "one of the armies") {
            Ok(index) => return Ok(FixtureArmy::Army(self.armies[index].to_owned())),
            Err(why) => why,
        };
        let words: Vec<&str> =
            text.split(|c: char| c.is_whitespace() || c == ':').filter(|word| !word.is_empty()).collect();
        let words = after_any(&words, &["the"]).unwrap_or(&words);
        if let Some(rest) = after_any(words, &["winner", "winners", "victor"]) {
            self.earlier_battle(rest).map(FixtureArmy::WinnerOf)
        } else if let Some(rest) = after_any(words, &["loser", "losers"]) {
            self.earlier_battle(rest).map(FixtureArmy::LoserOf)
        } else {
            Err(not_an_army)
        }
    }

    /// The name of the battle that is meant by the words after "winner" or "loser".
    fn earlier_battle(&self, words: &[&str]) -> Result<String, String> {
        let words = after_any(words, &["of", "at", "in"]).unwrap_or(words);
        let battle = words.join(" ");
        let find = |typed: &str| self.earlier.iter().find(|name| name_key(name) == name_key(typed));
        if let Some(name) = find(&battle) {
            return Ok(name.clone());
        }
        // "winner of battle 2", where the battles are simply numbered.
        if let Some(rest) = after_any(words, &["battle", "the"])
            && let Some(name) = find(&rest.join(" "))
        {
            return Ok(name.clone());
        }
        if self.all.contains_key(&name_key(&battle)) {
            return Err(format!("{battle} is not fought before this battle. Move its row higher up."));
        }
        let near = suggestion(&battle, self.earlier.iter().map(String::as_str));
        Err(format!("There is no earlier battle called \"{battle}\".{near}"))
    }

    /// A list of armies, whose own names may have a comma or an "and" in them.
    pub fn parties(&self, text: &str) -> Result<Vec<FixtureArmy>, String> {
        let mut parties = Vec::new();
        let mut rest = text;
        while !names_nobody(rest) {
            let (name, after) = self.split_first_party(rest);
            if !name.is_empty() {
                parties.push(self.party(name)?);
            }
            rest = after;
        }
        Ok(parties)
    }

    /// Cuts a list after the longest beginning that names an army, or else at its first link.
    fn split_first_party<'t>(&self, list: &'t str) -> (&'t str, &'t str) {
        const LINKS: [&str; 7] = [",", ";", "\n", "&", "+", " and ", " AND "];
        const MOST_CUTS_TRIED: usize = 8;

        // Where each link begins, and its length.
        let mut cuts = Vec::new();
        for link in LINKS {
            cuts.extend(list.match_indices(link).map(|(at, _)| (at, link.len())));
        }
        cuts.push((list.len(), 0));
        cuts.cold_sort();
        cuts.truncate(MOST_CUTS_TRIED);
        let longest = cuts.iter().rev().find(|(at, _)| self.party(list[..*at].trim()).is_ok());
        let &(at, length) = longest.unwrap_or(&cuts[0]);
        (list[..at].trim(), &list[at + length..])
    }
}

/// The words after the first, if that is one of `firsts`.
fn after_any<'w>(words: &'w [&'w str], firsts: &[&str]) -> Option<&'w [&'w str]> {
    let (first, rest) = words.split_first()?;
    firsts.iter().any(|word| first.eq_ignore_ascii_case(word)).then_some(rest)
}

fn names_nobody(list: &str) -> bool {
    let key = name_key(list);
    key.trim_matches([',', ';', ' ']).is_empty() || key == "none" || key == "no"
}
