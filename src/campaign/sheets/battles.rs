//! The Battles sheet, and which of its rows have been fought.

use std::collections::{HashMap, HashSet};

use super::cells::ListSheet;
use crate::campaign::rules::fault::{CampaignSubject, FixturePart};
use crate::campaign::rules::fixture::{Fixture, FixtureArmy, MOST_BATTLES, NamedField, OPEN_FIELD};
use crate::campaign::rules::names::{name_key, pick};
use crate::campaign::rules::settings::CampaignSettings;
use crate::campaign::rules::state::{ATTACKER, CampaignState, DEFENDER, Meeting};
use crate::campaign::rules::war::WarKind;
use crate::campaign::rules::war::politics::PoliticalAction;
use crate::engine::battle::{PerSide, SideId};
use crate::engine::rules::Preset;
use crate::engine::rules::settings::number;
use crate::problem::{Location, Problems};
use crate::sorting::ColdSort;
use crate::words::{Worded, suggestion, worded};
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
    use BattlesColumn as C;
    let mut rows = Vec::new();
    let mut seen = HashMap::new();
    let war = state.war_kind();
    let is_war = war != WarKind::Fixtures;
    let telling = [C::Battle, C::Attacker, C::Defender].into_iter().chain(is_war.then_some(C::Winner));
    let has_words = |row: &Row<C>| telling.clone().any(|it| !row.text(it).is_empty());
    for row in table.rows().filter(has_words) {
        let place = row.place(C::Battle);
        if rows.len() == if is_war { MOST_BATTLES } else { MOST_FIXTURES } {
            let limit = if is_war { "10,000 battles in a war" } else { "1,000 battles in a campaign" };
            problems.error(place, format!("The limit is {limit}. Delete the rows from here down."));
            break;
        }
        let Some(named) = row.need(C::Battle, "each battle a name of its own", problems, name) else { continue };
        if let Some(first) = seen.insert(name_key(&named), place.clone()) {
            problems
                .error(place, format!("{named} is listed already, at {first}. Give each battle a name of its own."));
            continue;
        }
        let winner = row.read(C::Winner, problems, name);
        let order = row.read(C::Order, problems, |text| number(text, 1, 999_999));
        let field =
            NamedField { name: String::new(), named_by: CampaignSubject::Fixture(rows.len(), FixturePart::Field) };
        let fixture = Fixture { listed: Some(rows.len()), winner, ..Fixture::new(named, field) };
        rows.push(BattleRow { row, fixture, order });
    }
    // Its losses and its action would be counted a second time.
    if is_war
        && state.meetings().next().is_none()
        && let Some(BattleRow { row, .. }) = rows.iter().find(|it| it.order.is_some())
    {
        let cause = "This battle has an Order fought, but the campaign's books have no battles.";
        let fix =
            "To go on from the armies and the score as they stand, delete the old rows here and on any Moves sheet.";
        problems.error(row.place(C::Order), format!("{cause} {fix}"));
    }
    follow_renames(&rows, state, problems);
    if let Some(dropped) = state.waiting.take_if(|waiting| !seen.contains_key(&name_key(&waiting.name))) {
        let fate = if is_war {
            "If the war still calls for it, it is set up afresh."
        } else {
            "It is called off, and costs nothing."
        };
        problems
            .warn(Location::sheet(&table.name), format!("{} was set up, but its row is gone. {fate}", dropped.name));
    }
    let armies = state.armies();
    let mut earlier = state.meetings().map(|it| it.name.clone()).collect::<Vec<_>>();
    let met: HashSet<&str> = state.meetings().map(|it| &*it.name).collect();
    let fought: HashSet<&str> = state.battles.iter().map(|it| &*it.meeting.name).collect();
    for BattleRow { row, fixture, .. } in &mut rows {
        // On a list of fixtures, such columns may be the player's own and look the figures up on Results.
        if is_war || !fought.contains(&*fixture.name) {
            read_result(row, fixture, war, problems);
        }
        if !fought.contains(&*fixture.name) {
            fixture.preset = row.read(C::Preset, problems, Preset::read);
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

/// What stands beside the Winner.
fn read_result(row: &Row<BattlesColumn>, fixture: &mut Fixture, war: WarKind, problems: &mut Problems) {
    use BattlesColumn as C;
    for side in SideId::BOTH {
        if war != WarKind::Fixtures || row.cell(C::LOST[side]).is_some_and(|cell| cell.formula.is_none()) {
            fixture.losses[side] = row.read(C::LOST[side], problems, |text| number(text, 0, 9999));
        }
    }
    if war == WarKind::Politics {
        fixture.action = row.read(C::Action, problems, PoliticalAction::read);
        fixture.roll = row.read(C::Roll, problems, |text| number(text, 1, 6));
    }
}

/// A battle is known by its name, or else by the number that we wrote in its row.
fn follow_renames(rows: &[BattleRow], state: &mut CampaignState, problems: &mut Problems) {
    let mut meetings: Vec<&mut Meeting> = state.meetings_mut().collect();
    let by_name: HashMap<String, usize> =
        meetings.iter().enumerate().map(|(at, it)| (name_key(&it.name), at)).collect();
    let (named, others): (Vec<_>, Vec<_>) =
        rows.iter().map(|it| (it, by_name.get(&name_key(&it.fixture.name)).copied())).partition(|(_, at)| at.is_some());
    let mut taken = HashMap::new();
    for (BattleRow { row, fixture, order }, index) in named.into_iter().chain(others) {
        let Some(index) = index.or(order.map(|order| order as usize - 1)) else { continue };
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

fn read_terms(
    row: &Row<BattlesColumn>,
    fixture: &mut Fixture,
    war: WarKind,
    settings: &CampaignSettings,
    names: &FixtureNames,
    problems: &mut Problems,
) {
    use BattlesColumn as C;
    match row.read(C::Field, problems, |text| Ok(text.to_owned())) {
        Some(typed) => fixture.field.name = typed,
        None if settings.usual_field != OPEN_FIELD => fixture.field = NamedField::usual(settings),
        None => {}
    }
    if fixture.winner.is_none()
        && let Some(side) = fixture.side_with_losses()
    {
        fixture.losses = PerSide::default();
        let place = row.place(C::LOST[side]);
        let why = "Losses are typed only for a battle fought on the table. Give its Winner too, or clear this.";
        // A list of fixtures may have had such a column of the player's own before it meant anything.
        if war == WarKind::Fixtures { problems.warn(place, why) } else { problems.error(place, why) }
    }
    let mut present = Vec::new();
    for (side, own, support) in
        [(ATTACKER, C::Attacker, C::AttackerSupport), (DEFENDER, C::Defender, C::DefenderSupport)]
    {
        if war == WarKind::Politics && row.is_empty(own) && row.is_empty(support) {
            continue;
        }
        let army = row.need(own, "an army, or \"winner of\" an earlier battle", problems, |text| names.party(text));
        let supports = row.read(support, problems, |text| names.parties(text)).unwrap_or_default();
        for (party, column) in army.map(|it| (it, own)).into_iter().chain(supports.into_iter().map(|it| (it, support)))
        {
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
        let army = pick(text, self.armies.iter().copied(), "one of the armies");
        let words: Vec<&str> =
            text.split(|c: char| c.is_whitespace() || c == ':').filter(|it| !it.is_empty()).collect();
        let is = |word: &str, any: &[&str]| any.iter().any(|it| word.eq_ignore_ascii_case(it));
        let words = if words.first().is_some_and(|word| is(word, &["the"])) { &words[1..] } else { &words };
        let (make, rest): (fn(String) -> FixtureArmy, _) = match words {
            [first, rest @ ..] if army.is_err() && is(first, &["winner", "winners", "victor"]) => {
                (FixtureArmy::WinnerOf, rest)
            }
            [first, rest @ ..] if army.is_err() && is(first, &["loser", "losers"]) => (FixtureArmy::LoserOf, rest),
            _ => return army.map(|index| FixtureArmy::Army(self.armies[index].to_owned())),
        };
        let rest = if rest.first().is_some_and(|word| is(word, &["of", "at", "in"])) { &rest[1..] } else { rest };
        let battle = rest.join(" ");
        let earlier = || self.earlier.iter().map(String::as_str);
        // "winner of battle 2", where the battles are simply numbered.
        let short =
            rest.split_first().filter(|(first, _)| is(first, &["battle", "the"])).map(|(_, rest)| rest.join(" "));
        let named = |battle: &String| earlier().find(|name| name_key(name) == name_key(battle));
        match named(&battle).or_else(|| named(short.as_ref()?)) {
            Some(battle) => Ok(make(battle.to_owned())),
            None if self.all.contains_key(&name_key(&battle)) => {
                Err(format!("{battle} is not fought before this battle. Move its row higher up."))
            }
            None => Err(format!("There is no earlier battle called \"{battle}\".{}", suggestion(&battle, earlier()))),
        }
    }

    /// A list of armies, whose own names may have a comma or an "and" in them.
    fn parties(&self, text: &str) -> Result<Vec<FixtureArmy>, String> {
        const LINKS: [&str; 7] = [",", ";", "\n", "&", "+", " and ", " AND "];
        let mut parties = Vec::new();
        let mut rest = text;
        while !name_key(rest).trim_matches([',', ';', ' ']).is_empty() && !["none", "no"].contains(&&*name_key(rest)) {
            let mut cuts: Vec<_> =
                LINKS.iter().flat_map(|link| rest.match_indices(link)).map(|(at, it)| (at, it.len())).collect();
            cuts.push((rest.len(), 0));
            cuts.cold_sort();
            cuts.truncate(8);
            let longest = cuts.iter().rev().find(|(at, _)| self.party(rest[..*at].trim()).is_ok());
            let &(at, link) = longest.or(cuts.first()).unwrap_or(&(rest.len(), 0));
            if !rest[..at].trim().is_empty() {
                parties.push(self.party(rest[..at].trim())?);
            }
            rest = &rest[at + link..];
        }
        Ok(parties)
    }
}
