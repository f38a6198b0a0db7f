//! The Battles sheet, and which of its rows have been fought.

use std::collections::{HashMap, HashSet};

use super::settings::CampaignSettings;
use super::state::{ATTACKER, BattleSite, CampaignState, DEFENDER, Meeting};
use super::war::WarKind;
use super::war::politics::PoliticalAction;
use crate::engine::battle::{PerSide, SideId};
use crate::engine::rules::Preset;
use crate::engine::rules::settings::number;
use crate::problem::{Location, Problems};
use crate::sorting::ColdSort;
use crate::words::{Worded, listed, suggestion, worded};
use crate::workbook::sheets::{Column, Row, Table, name, name_key, pick};

const MOST_FIXTURES: usize = 1000;
/// A large map brings about far more than anyone would list.
pub const MOST_BATTLES: usize = 10_000;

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
}

impl Column for BattlesColumn {
    const SHEET: &'static str = "Battles";
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Attacker], &[Self::Defender]];

    fn is_spent(row: &Row<Self>) -> bool {
        !row.text(Self::Winner).is_empty()
    }
}

worded! {
    enum TypedWinner {
        Attacker = "attacker",
        Defender = "defender",
        Draw = "draw" | "drawn" | "a draw" | "tie" | "tied" | "nobody" | "none" | "neither",
    }
}

/// An army, as a row gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FixtureArmy {
    Army(String),
    WinnerOf(String),
    LoserOf(String),
}

impl FixtureArmy {
    /// After a draw the defender holds the field, and so goes on as the winner.
    pub fn army<'b>(&'b self, state: &'b CampaignState) -> Option<&'b str> {
        let (battle, has_won) = match self {
            Self::Army(army) => return Some(army),
            Self::WinnerOf(battle) => (state.battle(battle)?, true),
            Self::LoserOf(battle) => (state.battle(battle)?, false),
        };
        let winner = battle.winner.unwrap_or(DEFENDER);
        Some(battle.meeting.army(if has_won { winner } else { winner.enemy() }))
    }
}

/// What the player has typed, with its cell.
pub type TypedValue<T> = Option<(T, Location)>;

/// One row, or a battle that the war has brought about. Its terms are not read once it has been fought or set up.
#[derive(Clone, Debug)]
pub struct Fixture {
    /// `None` for one of the war's.
    pub row: Option<u32>,
    /// The cell of its name.
    pub place: Location,
    pub name: String,
    /// With its cell.
    pub field: (String, Location),
    /// Each side's own army, and then its supports. A war of politics fills in a side that has none.
    pub parties: PerSide<Vec<FixtureArmy>>,
    pub preset: Option<Preset>,
    pub winner: TypedValue<String>,
    /// In units.
    pub losses: PerSide<TypedValue<usize>>,
    pub action: TypedValue<PoliticalAction>,
    pub roll: TypedValue<u8>,
    pub site: Option<BattleSite>,
    order: Option<u32>,
}

impl Fixture {
    /// With no row, no armies and nothing typed.
    pub fn new(name: String, field: (String, Location)) -> Self {
        let (row, parties, preset, winner, losses, action, roll, site, order) = Default::default();
        let place = Location::named(&name);
        Self { row, place, name, field, parties, preset, winner, losses, action, roll, site, order }
    }
}

/// Reads the rows, and gives the books' battles the names that they now have there.
pub fn take_in(
    table: &Table<BattlesColumn>,
    settings: &CampaignSettings,
    state: &mut CampaignState,
    problems: &mut Problems,
) -> Vec<Fixture> {
    use BattlesColumn as C;
    let mut rows = Vec::new();
    let mut seen = HashMap::new();
    let is_war = settings.war != WarKind::Fixtures;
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
        let winner = typed(&row, C::Winner, problems, name);
        let order = row.read(C::Order, problems, |text| number(text, 1, 999_999));
        let fixture = Fixture::new(named, (String::new(), row.place(C::Field)));
        rows.push((row, Fixture { row: Some(row.number), place, winner, order, ..fixture }));
    }
    // Its losses and its action would be counted a second time.
    if let Some((row, _)) =
        rows.iter().find(|(_, it)| is_war && it.order.is_some() && state.meetings().next().is_none())
    {
        let cause = "This battle has an Order fought, but the campaign's books have no battles.";
        let fix =
            "To go on from the armies and the score as they stand, delete the old rows here and on any Moves sheet.";
        problems.error(row.place(C::Order), format!("{cause} {fix}"));
    }
    follow_renames(rows.iter().map(|(_, fixture)| fixture).collect(), state, problems);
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
    for (row, fixture) in &mut rows {
        // On a list of fixtures, such columns may be the player's own and look the figures up on Results.
        if is_war || !fought.contains(&*fixture.name) {
            read_result(row, fixture, settings.war, problems);
        }
        if !fought.contains(&*fixture.name) {
            fixture.preset = row.read(C::Preset, problems, Preset::read);
        }
        if !met.contains(&*fixture.name) {
            let names = FixtureNames { armies: &armies, earlier: &earlier, all: &seen };
            read_terms(row, fixture, settings, &names, problems);
            earlier.push(fixture.name.clone());
        }
    }
    rows.into_iter().map(|(_, fixture)| fixture).collect()
}

fn typed<T>(
    row: &Row<BattlesColumn>,
    column: BattlesColumn,
    problems: &mut Problems,
    read: impl FnMut(&str) -> Result<T, String>,
) -> TypedValue<T> {
    row.read(column, problems, read).map(|value| (value, row.place(column)))
}

/// What stands beside the Winner.
fn read_result(row: &Row<BattlesColumn>, fixture: &mut Fixture, war: WarKind, problems: &mut Problems) {
    use BattlesColumn as C;
    for side in SideId::BOTH {
        if war != WarKind::Fixtures || row.cell(C::LOST[side]).is_some_and(|cell| cell.formula.is_none()) {
            fixture.losses[side] = typed(row, C::LOST[side], problems, |text| number(text, 0, 9999));
        }
    }
    if war == WarKind::Politics {
        fixture.action = typed(row, C::Action, problems, PoliticalAction::read);
        fixture.roll = typed(row, C::Roll, problems, |text| number(text, 1, 6));
    }
}

/// A battle is known by its name, or else by the number that we wrote in its row.
fn follow_renames(fixtures: Vec<&Fixture>, state: &mut CampaignState, problems: &mut Problems) {
    let mut meetings: Vec<&mut Meeting> = state.meetings_mut().collect();
    let by_name: HashMap<String, usize> =
        meetings.iter().enumerate().map(|(at, it)| (name_key(&it.name), at)).collect();
    let (named, others): (Vec<_>, Vec<_>) = fixtures
        .into_iter()
        .map(|it| (it, by_name.get(&name_key(&it.name)).copied()))
        .partition(|(_, at)| at.is_some());
    let mut taken = HashMap::new();
    for (fixture, index) in named.into_iter().chain(others) {
        let Some(index) = index.or(fixture.order.map(|order| order as usize - 1)) else { continue };
        let Some(meeting) = meetings.get_mut(index) else { continue };
        match taken.insert(index, &fixture.place) {
            None => meeting.name.clone_from(&fixture.name),
            Some(first) => {
                let fix = "If this is a new battle, clear its Winner and Order fought.";
                problems
                    .error(&fixture.place, format!("This row has the Order fought of the battle at {first}. {fix}"));
            }
        }
    }
}

fn read_terms(
    row: &Row<BattlesColumn>,
    fixture: &mut Fixture,
    settings: &CampaignSettings,
    names: &FixtureNames,
    problems: &mut Problems,
) {
    use BattlesColumn as C;
    let usual = || Some(settings.usual_field()).filter(|(field, _)| field != super::field::USUAL);
    if let Some(field) = typed(row, C::Field, problems, |text| Ok(text.to_owned())).or_else(usual) {
        fixture.field = field;
    }
    if fixture.winner.is_none()
        && let Some((_, place)) = std::mem::take(&mut fixture.losses).0.into_iter().flatten().next()
    {
        let why = "Losses are typed only for a battle fought on the table. Give its Winner too, or clear this.";
        // A list of fixtures may have had such a column of the player's own before it meant anything.
        if settings.war == WarKind::Fixtures { problems.warn(place, why) } else { problems.error(place, why) }
    }
    let mut present = Vec::new();
    for (side, own, support) in
        [(ATTACKER, C::Attacker, C::AttackerSupport), (DEFENDER, C::Defender, C::DefenderSupport)]
    {
        if settings.war == WarKind::Politics && row.is_empty(own) && row.is_empty(support) {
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

/// The side that a typed Winner means: by any of its armies, or by a nation that is on that side alone.
pub fn read_winner(text: &str, meeting: &Meeting, state: &CampaignState) -> Result<Option<SideId>, String> {
    let has_army = |side: &SideId| pick(text, meeting.armies[*side].iter().map(String::as_str), "").is_ok();
    let is_exact = |side: &SideId| meeting.armies[*side].iter().any(|army| name_key(army) == name_key(text));
    let has_nation = |side: &SideId| {
        let units = state.units.iter().filter(|unit| meeting.armies[*side].contains(&unit.army));
        units.into_iter().any(|unit| crate::words::same(&unit.nation, text))
    };
    for is_meant in [&is_exact as &dyn Fn(&SideId) -> bool, &has_army, &has_nation] {
        if let [side] = SideId::BOTH.into_iter().filter(is_meant).collect::<Vec<_>>()[..] {
            return Ok(Some(side));
        }
    }
    match TypedWinner::from_word(text) {
        Some(TypedWinner::Attacker) => Ok(Some(ATTACKER)),
        Some(TypedWinner::Defender) => Ok(Some(DEFENDER)),
        Some(TypedWinner::Draw) => Ok(None),
        None => {
            let words = [meeting.army(ATTACKER), meeting.army(DEFENDER), TypedWinner::Draw.word()];
            Err(format!(
                "\"{text}\" cannot have won {}. Give {}.{}",
                meeting.name,
                listed(words, "or"),
                suggestion(text, words)
            ))
        }
    }
}
