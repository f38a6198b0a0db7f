//! The War sheet of a war of politics. It is written after each run, and read before the next.

use super::WAR_SHEET;
use super::armies::{ArmiesColumn, ArmiesSheet};
use super::renames::Renames;
use crate::campaign::rules::names::NameKind;
use crate::campaign::rules::roster::RosterUnit;
use crate::campaign::rules::settings::CampaignSettings;
use crate::campaign::rules::state::CampaignState;
use crate::campaign::rules::war::War;
use crate::campaign::rules::war::politics::{PoliticalScore, Politics};
use crate::engine::rules::settings::number;
use crate::problem::{Location, Problems};
use crate::words::{listed, pick, worded};
use crate::workbook::sheets::{Column, Table, WrittenColumn};
use crate::xlsx::{Book, Content};

worded! {
    pub enum PoliticsColumn {
        Side = "Side" | "army",
        Tokens = "Tokens",
        Demoralisation = "Demoralisation" | "demoralization" | "demoralisation points" | "demoralization points",
        Uncontrolled = "Uncontrolled",
        Result = "Result",
    }
}

impl Column for PoliticsColumn {
    const SHEET: &'static str = WAR_SHEET;
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Side], &[Self::Tokens, Self::Demoralisation]];
    const IS_KEPT_UP: bool = true;

    fn width(self) -> f64 {
        0.0
    }
}

impl WrittenColumn for PoliticsColumn {
    const KEYS: &'static [&'static [Self]] = &[&[Self::Side]];
}

/// Begins the war unless it has begun, and lays the sheet's score over the books'.
pub fn take_in(
    book: &Book,
    armies: &ArmiesSheet,
    renames: &Renames,
    settings: &CampaignSettings,
    state: &mut CampaignState,
    problems: &mut Problems,
) {
    let firsts = first_of_each_army(&state.units);
    let mut politics = match (state.politics(), &firsts[..]) {
        (Some(politics), _) => politics.clone(),
        (None, [first, second, ..]) => Politics::begin([first.army.clone(), second.army.clone()], settings),
        (None, _) => {
            problems.error(
                Location::sheet(&armies.table.name),
                "A war of politics needs two armies. List the units of both.",
            );
            // With no sides, so that the other sheets are still checked as a war's.
            state.war = Some(War::Politics(Politics::begin(Default::default(), settings)));
            return;
        }
    };

    let between = format!("A war of politics is between two armies, here {}.", listed(&politics.sides, "and"));
    for stranger in firsts.iter().filter(|first| !politics.sides.contains(&first.army)) {
        let fix = format!("Put the units of {} into one of them: they keep their Nation.", stranger.army);
        problems.error(armies.cell(stranger.number, ArmiesColumn::Army), format!("{between} {fix}"));
    }
    for side in &politics.sides {
        let is_gone = firsts.len() < 2 && firsts.iter().all(|first| first.army != *side);
        if is_gone {
            problems.error(Location::sheet(&armies.table.name), format!("{between} Give {side} at least one unit."));
        }
    }

    if let Some(table) = Table::find(book, problems) {
        read_score(&mut politics, &table, renames, settings, problems);
    }
    state.war = Some(War::Politics(politics));
}

/// The first unit of each of the first few armies, which are enough to show that there are too many.
fn first_of_each_army(units: &[RosterUnit]) -> Vec<&RosterUnit> {
    const MOST_ARMIES: usize = 4;
    let mut firsts: Vec<&RosterUnit> = Vec::new();
    for unit in units.iter().filter(|unit| unit.is_on_roll) {
        if firsts.len() < MOST_ARMIES && firsts.iter().all(|first| first.army != unit.army) {
            firsts.push(unit);
        }
    }
    firsts
}

fn read_score(
    politics: &mut Politics,
    table: &Table<PoliticsColumn>,
    renames: &Renames,
    settings: &CampaignSettings,
    problems: &mut Problems,
) {
    let all = PoliticalScore::default().uncontrolled(settings);
    let before = politics.score;
    let mut seen = [None, None];
    // The last cell that gives a side more tokens than it had.
    let mut raised = None;
    for row in table
        .rows()
        .filter(|row| !row.is_empty(PoliticsColumn::Tokens) || !row.is_empty(PoliticsColumn::Demoralisation))
    {
        let side = row.need(PoliticsColumn::Side, "one of the two armies", problems, |text| {
            pick(renames.now(NameKind::Army, text), politics.sides.iter().map(String::as_str), "one of the sides")
        });
        let Some(side) = side else { continue };
        if let Some(first) = seen[side].replace(row.place(PoliticsColumn::Side)) {
            let twice = format!("{} is listed already, at {first}.", politics.sides[side]);
            problems.error(row.place(PoliticsColumn::Side), format!("{twice} Delete one of the rows."));
        }
        let tokens = row.read(PoliticsColumn::Tokens, problems, |text| number(text, 0, 9999));
        let points = row.read(PoliticsColumn::Demoralisation, problems, |text| number(text, 0, 9999));
        politics.score.tokens[side] = tokens.unwrap_or(before.tokens[side]);
        politics.score.demoralisation[side] = points.unwrap_or(before.demoralisation[side]);
        if politics.score.tokens[side] > before.tokens[side] {
            raised = Some(row.place(PoliticsColumn::Tokens));
        }
    }

    let held = politics.score.tokens[0] + politics.score.tokens[1];
    if held > all
        && let Some(place) = raised
    {
        let fix = "Give fewer, or raise tokens_uncontrolled on Rules.";
        problems.error(place, format!("The two sides would have {held} tokens, and there are only {all}. {fix}"));
    }
}

/// With the columns of [`PoliticsColumn`].
pub fn rows(politics: &Politics, settings: &CampaignSettings) -> Vec<Vec<Content>> {
    let score = politics.score;
    let result = politics.result(settings);
    let mut rows = Vec::new();
    for (side, name) in politics.sides.iter().enumerate() {
        rows.push(vec![
            name.into(),
            score.tokens[side].into(),
            score.demoralisation[side].into(),
            score.uncontrolled(settings).into(),
            result.as_ref().map(|result| result.word_for(name)).into(),
        ]);
    }
    rows
}
