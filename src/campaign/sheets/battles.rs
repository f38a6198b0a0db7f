//! The Battles sheet, and which of its rows have been fought.

use std::collections::{HashMap, HashSet};

use super::cells::ListSheet;
use crate::campaign::rules::fault::{CampaignSubject, FixturePart};
use crate::campaign::rules::fixture::{Fixture, FixtureArmy, MOST_BATTLES, NamedField, OPEN_FIELD};
use crate::campaign::rules::settings::CampaignSettings;
use crate::campaign::rules::state::{ATTACKER, CampaignState, DEFENDER, Meeting};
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
    pub const LOST: PerSide<Self> = PerSide([Self::AttackerLost, Self::DefenderLost]);

    pub fn of(part: FixturePart) -> Self {
        match part {
            FixturePart::Name => Self::Battle,
            FixturePart::Field => Self::Field,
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

    fn is_spent(row: &Row<Self>) -> bool {
        !row.text(Self::Winner).is_empty()
    }
}

/// A row that names a battle.
struct BattleRow<'t> {
    row: Row<'t, BattlesColumn>,
    fixture: Fixture,
    /// Its Order fought.
    order: Option<u32>,
}

/// Reads the rows, and gives the books' battles the names that they now have there.
pub fn take_in(
    table: Table<BattlesColumn>,
    settings: &CampaignSettings,
    state: &mut CampaignState,
    problems: &mut Problems,
) -> (ListSheet<BattlesColumn>, Vec<Fixture>) {
    let war = state.war_kind();
    let is_war = war != WarKind::Fixtures;
    let mut seen = HashMap::new();
    let mut rows = read_rows(&table, is_war, &mut seen, problems);
    if is_war && state.meetings().next().is_none() {
        refuse_old_rows(&rows, problems);
    }
    follow_renames(&rows, state, problems);
    if let Some(dropped) = state.waiting.take_if(|waiting| !seen.contains_key(&name_key(&waiting.name))) {
        let fate = if is_war {
            "If the war still calls for it, it is set up afresh."
        } else {
            "It is called off, and costs nothing."
        };
        let why = format!("{} was set up, but its row is gone. {fate}", dropped.name);
        problems.warn(Location::sheet(&table.name), why);
    }

    let armies = state.armies();
    let mut earlier: Vec<String> = state.meetings().map(|meeting| meeting.name.clone()).collect();
    let met: HashSet<&str> = state.meetings().map(|meeting| &*meeting.name).collect();
    let fought: HashSet<&str> = state.battles.iter().map(|battle| &*battle.meeting.name).collect();
    for BattleRow { row, fixture, .. } in &mut rows {
        let is_fought = fought.contains(&*fixture.name);
        // On a list of fixtures, such columns may be the player's own and look the figures up on Results.
        if is_war || !is_fought {
            read_result(row, fixture, war, problems);
        }
        if !is_fought {
            fixture.preset = row.read(BattlesColumn::Preset, problems, Preset::read);
        }
        if !met.contains(&*fixture.name) {
            let names = FixtureNames { armies: &armies, earlier: &earlier, all: &seen };
            read_terms(row, fixture, war, settings, &names, problems);
            earlier.push(fixture.name.clone());
        }
    }
    let (rows, fixtures) = rows.into_iter().map(|it| (it.row.number, it.fixture)).unzip();
    (ListSheet { table, rows }, fixtures)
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
        rows.push(BattleRow { row, fixture, order });
    }
    rows
}

/// For a war whose books are empty. An old row's losses and its action would be counted a second time.
fn refuse_old_rows(rows: &[BattleRow], problems: &mut Problems) {
    if let Some(BattleRow { row, .. }) = rows.iter().find(|row| row.order.is_some()) {
        let cause = "This battle has an Order fought, but the campaign's books have no battles.";
        let fix =
            "To go on from the armies and the score as they stand, delete the old rows here and on any Moves sheet.";
        problems.error(row.place(BattlesColumn::Order), format!("{cause} {fix}"));
    }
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

/// A battle is known by its name, or else by the number that we wrote in its row.
fn follow_renames(rows: &[BattleRow], state: &mut CampaignState, problems: &mut Problems) {
    let mut meetings: Vec<&mut Meeting> = state.meetings_mut().collect();
    let by_name: HashMap<String, usize> =
        meetings.iter().enumerate().map(|(at, it)| (name_key(&it.name), at)).collect();
    // Rows that are known by name have the first claim.
    let mut claims = Vec::new();
    let mut by_number = Vec::new();
    for row in rows {
        if let Some(&index) = by_name.get(&name_key(&row.fixture.name)) {
            claims.push((row, index));
        } else if let Some(order) = row.order {
            by_number.push((row, order as usize - 1));
        }
    }
    claims.append(&mut by_number);

    let mut taken = HashMap::new();
    for (BattleRow { row, fixture, .. }, index) in claims {
        let Some(meeting) = meetings.get_mut(index) else { continue };
        match taken.insert(index, row) {
            None => meeting.name.clone_from(&fixture.name),
            Some(first) => {
                let first = first.place(BattlesColumn::Battle);
                let fix = "If this is a new battle, clear its Winner and Order fought.";
                problems.error(
                    row.place(BattlesColumn::Battle),
                    format!("This row has the Order fought of the battle at {first}. {fix}"),
                );
            }
        }
    }
}

/// Where a battle that has not been set up is to be fought, and by whom.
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
    if fixture.winner.is_none()
        && let Some(side) = fixture.side_with_losses()
    {
        fixture.losses = PerSide::default();
        let place = row.place(BattlesColumn::LOST[side]);
        let why = "Losses are typed only for a battle fought on the table. Give its Winner too, or clear this.";
        // A list of fixtures may have had such a column of the player's own before it meant anything.
        if war == WarKind::Fixtures { problems.warn(place, why) } else { problems.error(place, why) }
    }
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
    for (side, own, support) in [
        (ATTACKER, BattlesColumn::Attacker, BattlesColumn::AttackerSupport),
        (DEFENDER, BattlesColumn::Defender, BattlesColumn::DefenderSupport),
    ] {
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
struct FixtureNames<'n> {
    armies: &'n [&'n str],
    earlier: &'n [String],
    /// Every row's battle, by its key.
    all: &'n HashMap<String, Location>,
}

impl FixtureNames<'_> {
    fn party(&self, text: &str) -> Result<FixtureArmy, String> {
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
    fn parties(&self, text: &str) -> Result<Vec<FixtureArmy>, String> {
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
