//! The Battles sheet, and which of its rows have been fought.

use std::collections::HashMap;

use super::state::{ATTACKER, CampaignState, DEFENDER, Meeting};
use crate::engine::battle::{PerSide, SideId};
use crate::engine::rules::Preset;
use crate::engine::rules::settings::number;
use crate::problem::{Location, Problems};
use crate::words::{Worded, listed, suggestion, worded};
use crate::workbook::sheets::{Column, Row, Table, name, name_key, pick};

const MOST_BATTLES: usize = 1000;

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
        Order = "Order fought",
    }
}

impl Column for BattlesColumn {
    const SHEET: &'static str = "Battles";
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Attacker], &[Self::Defender]];

    fn is_spent(row: &Row<Self>) -> bool {
        !row.text(Self::Winner).is_empty()
    }
}

worded! {
    enum Verdict {
        Attacker = "attacker",
        Defender = "defender",
        Draw = "draw" | "drawn" | "a draw" | "tie" | "tied" | "nobody" | "none" | "neither",
    }
}

/// An army, as a row gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Party {
    Army(String),
    WinnerOf(String),
    LoserOf(String),
}

impl Party {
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

/// One row. Only its name and winner are read once it has been fought or set up.
#[derive(Clone, Debug)]
pub struct Fixture {
    pub row: u32,
    /// The cell of its name.
    pub place: Location,
    pub name: String,
    /// With its cell.
    pub field: (String, Location),
    /// Each side's own army, and then its supports.
    pub parties: PerSide<Vec<Party>>,
    pub preset: Option<Preset>,
    /// As typed, with its cell.
    pub winner: Option<(String, Location)>,
    order: Option<u32>,
}

/// Reads the rows, and gives the books' battles the names that they now have there.
pub fn take_in(table: &Table<BattlesColumn>, state: &mut CampaignState, problems: &mut Problems) -> Vec<Fixture> {
    use BattlesColumn as C;
    let (mut rows, mut seen) = (Vec::new(), HashMap::new());
    let has_words = |row: &Row<C>| [C::Battle, C::Attacker, C::Defender].iter().any(|it| !row.text(*it).is_empty());
    for row in table.rows().filter(has_words) {
        let place = row.place(C::Battle);
        if rows.len() == MOST_BATTLES {
            problems.error(place, "The limit is 1,000 battles in a campaign. Delete the rows from here down.");
            break;
        }
        let Some(named) = row.need(C::Battle, "each battle a name of its own", problems, name) else { continue };
        if let Some(first) = seen.insert(name_key(&named), place.clone()) {
            problems
                .error(place, format!("{named} is listed already, at {first}. Give each battle a name of its own."));
            continue;
        }
        let winner = row.read(C::Winner, problems, name).map(|winner| (winner, row.place(C::Winner)));
        let order = row.read(C::Order, problems, |text| number(text, 1, 999_999));
        let (field, parties) = ((String::new(), row.place(C::Field)), PerSide::default());
        rows.push((row, Fixture { row: row.number, place, name: named, field, parties, preset: None, winner, order }));
    }
    follow_renames(rows.iter().map(|(_, fixture)| fixture).collect(), state, problems);
    if let Some(dropped) = state.waiting.take_if(|waiting| !seen.contains_key(&name_key(&waiting.name))) {
        let message = format!("{} was set up, but its row is gone. It is called off, and costs nothing.", dropped.name);
        problems.warn(Location::sheet(&table.name), message);
    }
    let (armies, mut earlier) = (state.armies(), state.meetings().map(|it| it.name.clone()).collect::<Vec<_>>());
    for (row, fixture) in &mut rows {
        if state.meetings().all(|meeting| meeting.name != fixture.name) {
            let names = Names { armies: &armies, earlier: &earlier, all: &seen };
            read_terms(row, fixture, &names, problems);
            earlier.push(fixture.name.clone());
        }
    }
    rows.into_iter().map(|(_, fixture)| fixture).collect()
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

fn read_terms(row: &Row<BattlesColumn>, fixture: &mut Fixture, names: &Names, problems: &mut Problems) {
    use BattlesColumn as C;
    fixture.field.0 = row.read(C::Field, problems, |text| Ok(text.to_owned())).unwrap_or_default();
    fixture.preset = row.read(C::Preset, problems, Preset::read);
    let mut present = Vec::new();
    for (side, own, support) in
        [(ATTACKER, C::Attacker, C::AttackerSupport), (DEFENDER, C::Defender, C::DefenderSupport)]
    {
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
struct Names<'n> {
    armies: &'n [&'n str],
    earlier: &'n [String],
    /// Every row's battle, by its key.
    all: &'n HashMap<String, Location>,
}

impl Names<'_> {
    fn party(&self, text: &str) -> Result<Party, String> {
        let army = pick(text, self.armies.iter().copied(), "one of the armies");
        let words: Vec<&str> =
            text.split(|c: char| c.is_whitespace() || c == ':').filter(|it| !it.is_empty()).collect();
        let is = |word: &str, any: &[&str]| any.iter().any(|it| word.eq_ignore_ascii_case(it));
        let words = if words.first().is_some_and(|word| is(word, &["the"])) { &words[1..] } else { &words };
        let (make, rest): (fn(String) -> Party, _) = match words {
            [first, rest @ ..] if army.is_err() && is(first, &["winner", "winners", "victor"]) => {
                (Party::WinnerOf, rest)
            }
            [first, rest @ ..] if army.is_err() && is(first, &["loser", "losers"]) => (Party::LoserOf, rest),
            _ => return army.map(|index| Party::Army(self.armies[index].to_owned())),
        };
        let rest = if rest.first().is_some_and(|word| is(word, &["of", "at", "in"])) { &rest[1..] } else { rest };
        let (battle, earlier) = (rest.join(" "), || self.earlier.iter().map(String::as_str));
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
    fn parties(&self, text: &str) -> Result<Vec<Party>, String> {
        const LINKS: [&str; 7] = [",", ";", "\n", "&", "+", " and ", " AND "];
        let mut parties = Vec::new();
        let mut rest = text;
        while !name_key(rest).trim_matches([',', ';', ' ']).is_empty() && !["none", "no"].contains(&&*name_key(rest)) {
            let mut cuts: Vec<_> =
                LINKS.iter().flat_map(|link| rest.match_indices(link)).map(|(at, it)| (at, it.len())).collect();
            cuts.push((rest.len(), 0));
            cuts.sort_unstable();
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
    match Verdict::from_word(text) {
        Some(Verdict::Attacker) => Ok(Some(ATTACKER)),
        Some(Verdict::Defender) => Ok(Some(DEFENDER)),
        Some(Verdict::Draw) => Ok(None),
        None => {
            let words = [meeting.army(ATTACKER), meeting.army(DEFENDER), Verdict::Draw.word()];
            Err(format!(
                "\"{text}\" cannot have won {}. Give {}.{}",
                meeting.name,
                listed(words, "or"),
                suggestion(text, words)
            ))
        }
    }
}
