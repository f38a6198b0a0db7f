//! The rows of Battles that the books know. What is retyped in one is taken in or refused, so the two never disagree.

use std::collections::BTreeSet;

use super::battles::{BattleRow, BattlesColumn, FixtureNames};
use super::written::put_back;
use crate::campaign::rules::fixture::{OPEN_FIELD, read_winner};
use crate::campaign::rules::recount::Correction;
use crate::campaign::rules::state::{CampaignState, FoughtBattle, FoughtBy, Meeting};
use crate::engine::battle::{PerSide, SideId};
use crate::engine::rules::Preset;
use crate::problem::{Location, Problems};
use crate::words::{Worded, name_key};
use crate::workbook::record::rows::or_empty;

/// What the player has changed in those rows, for the run to act on.
#[derive(Default)]
pub struct BattleEdits {
    /// The last result, with the first cell that is retyped.
    pub correction: Option<(Correction, Location)>,
    /// The first cell that is retyped in the row of the battle that waits, and what it was.
    pub new_terms: Option<(Location, String)>,
    /// The row of the battle that waited is gone.
    pub is_called_off: bool,
}

/// A column, and what the books have for it.
type BookedValue = (BattlesColumn, String);

fn is_same_field(one: &str, other: &str) -> bool {
    let key = |field: &str| name_key(if field.is_empty() { OPEN_FIELD } else { field });
    key(one) == key(other)
}

/// `None` if the cell names anything but armies.
fn armies_in(text: &str, names: &FixtureNames, state: &CampaignState) -> Option<BTreeSet<String>> {
    names.parties(text).ok()?.iter().map(|party| party.army(state).map(str::to_owned)).collect()
}

/// Books of an old format do not have a battle's Preset, or the supports that could not come. Its row does.
pub fn learn_terms(BattleRow { row, .. }: &BattleRow, index: usize, names: &FixtureNames, state: &mut CampaignState) {
    let is_fought = index < state.battles.len();
    let Some(meeting) = state.meetings().nth(index) else { return };
    let absent = PerSide::from_fn(|side| {
        let named = armies_in(&row.text(BattlesColumn::SUPPORT[side]), names, state).unwrap_or_default();
        let could_come = |army: &String| !is_fought && state.can_fight(army) && !meeting.has_army(army);
        named.into_iter().filter(|army| !meeting.supports(side).contains(army) && !could_come(army)).collect()
    });
    if let Some(meeting) = state.meetings_mut().nth(index) {
        meeting.preset = Preset::from_word(&row.text(BattlesColumn::Preset));
        meeting.absent = absent;
    }
}

/// In who fought, and under which rules.
fn other_terms(
    battle_row: &BattleRow,
    meeting: &Meeting,
    names: &FixtureNames,
    state: &CampaignState,
) -> Vec<BookedValue> {
    let row = battle_row.row;
    let mut differences = Vec::new();
    for side in SideId::BOTH {
        let party = names.party(&row.text(BattlesColumn::ARMY[side]));
        if party.as_ref().ok().and_then(|party| party.army(state)) != Some(meeting.army(side)) {
            differences.push((BattlesColumn::ARMY[side], meeting.army(side).to_owned()));
        }
        let supports = [meeting.supports(side), &meeting.absent[side]].concat();
        let column = BattlesColumn::SUPPORT[side];
        if armies_in(&row.text(column), names, state) != Some(supports.iter().cloned().collect()) {
            differences.push((column, supports.join(", ")));
        }
    }
    let preset = row.text(BattlesColumn::Preset);
    if Preset::from_word(&preset) != meeting.preset || (meeting.preset.is_none() && !preset.is_empty()) {
        differences.push((BattlesColumn::Preset, or_empty(meeting.preset)));
    }
    differences.retain(|(column, _)| battle_row.has(*column));
    differences
}

pub fn check_waiting(
    battle_row: &mut BattleRow,
    names: &FixtureNames,
    state: &CampaignState,
    edits: &mut BattleEdits,
    problems: &mut Problems,
) {
    let Some(meeting) = &state.waiting else { return };
    let mut differences = other_terms(battle_row, meeting, names, state);
    let has_fields = battle_row.has(BattlesColumn::Field);
    let BattleRow { row, fixture, .. } = battle_row;
    fixture.site.clone_from(&meeting.site);
    if !has_fields {
        fixture.field.name.clone_from(&meeting.field);
    } else if !is_same_field(&fixture.field.name, &meeting.field) {
        differences.push((BattlesColumn::Field, meeting.field.clone()));
    }

    for (column, ours) in differences {
        if let Some(site) = &meeting.site
            && BattlesColumn::ARMY.0.contains(&column)
        {
            let cause = format!("The season's moves have decided who fights for {}.", site.province);
            problems.error(row.place(column), format!("{cause} {}. An army is renamed on Armies.", put_back(&ours)));
        } else {
            edits.new_terms.get_or_insert((row.place(column), ours));
        }
    }
}

pub fn check_fought(
    battle_row: &mut BattleRow,
    index: usize,
    names: &FixtureNames,
    state: &CampaignState,
    edits: &mut BattleEdits,
    problems: &mut Problems,
) {
    let row = battle_row.row;
    let fought = &state.battles[index];
    let name = &fought.meeting.name;
    // A row that was deleted, and has been given again only for an Action, says nothing by its empty cells.
    let is_bare = battle_row.order.is_none() && BattlesColumn::ARMY.0.iter().all(|column| row.is_empty(*column));
    let is_said = |(column, _): &BookedValue| !is_bare || !row.is_empty(*column);

    let mut terms = other_terms(battle_row, &fought.meeting, names, state);
    if !row.is_empty(BattlesColumn::Field) && !is_same_field(&row.text(BattlesColumn::Field), &fought.meeting.field) {
        terms.push((BattlesColumn::Field, fought.meeting.field.clone()));
    }
    for (column, ours) in terms.into_iter().filter(is_said) {
        let hint = if BattlesColumn::ARMY.0.contains(&column) { " An army is renamed on Armies." } else { "" };
        let why = format!("{name} has been fought, so its {column} stands. {}.{hint}", put_back(&ours));
        problems.error(row.place(column), why);
    }

    let mut retyped = Vec::new();
    for (column, ours) in other_result(battle_row, index, state).into_iter().filter(is_said) {
        let cause = format!("{name} is in the books with the {column} {ours}");
        if let Some(later) = rests_on(index, state) {
            let fix = "or go back to an earlier copy of the workbook";
            let why = format!("{cause}, and {later} rests on it. Only the last result can be put right.");
            problems.error(row.place(column), format!("{why} {}, {fix}.", put_back(&ours)));
        } else if row.is_empty(column) {
            problems.error(row.place(column), format!("{cause}. Put that back, or type another to put it right."));
        } else {
            retyped.push(column);
        }
    }
    if let Some(first) = retyped.first()
        && let Some(correction) = correction(battle_row, &retyped, fought, state, problems)
    {
        edits.correction = Some((correction, row.place(*first)));
    }
}

/// What has been played since a battle, if anything.
fn rests_on(index: usize, state: &CampaignState) -> Option<String> {
    if let Some(next) = state.battles.get(index + 1) {
        return Some(next.meeting.name.clone());
    }
    let season = usize::from(state.battles[index].meeting.site.as_ref()?.season);
    (state.map()?.finished() > season).then(|| format!("season {}", season + 1))
}

/// In who won, at what cost, and what he made of it.
fn other_result(battle_row: &BattleRow, index: usize, state: &CampaignState) -> Vec<BookedValue> {
    let BattleRow { row, fixture, .. } = battle_row;
    let fought = &state.battles[index];
    let mut differences = Vec::new();
    if !fixture.winner.as_deref().is_some_and(|text| fought.is_won_by(text, state)) {
        differences.push((BattlesColumn::Winner, fought.winner_word().to_owned()));
    }
    for side in SideId::BOTH {
        let column = BattlesColumn::LOST[side];
        let lost = fought.strength(side).lost as usize;
        let was_filled =
            fought.picked[side].is_some() || (state.war.is_some() && fought.fought_by != FoughtBy::Walkover);
        if fixture.losses[side].is_some_and(|typed| typed != lost) || (was_filled && row.is_empty(column)) {
            differences.push((column, lost.to_string()));
        }
    }
    if let Some(taken) = state.politics().and_then(|politics| politics.round_of(index)?.action_taken) {
        if fixture.action.is_some_and(|typed| typed != taken.action) || row.is_empty(BattlesColumn::Action) {
            differences.push((BattlesColumn::Action, taken.action.to_string()));
        }
        if let Some(roll) = taken.roll
            && (fixture.roll.is_some_and(|typed| typed != roll.die) || row.is_empty(BattlesColumn::Roll))
        {
            differences.push((BattlesColumn::Roll, roll.die.to_string()));
        }
    }
    differences.retain(|(column, _)| battle_row.has(*column));
    differences
}

/// The last result as the `retyped` columns give it.
fn correction(
    BattleRow { row, fixture, .. }: &mut BattleRow,
    retyped: &[BattlesColumn],
    fought: &FoughtBattle,
    state: &CampaignState,
    problems: &mut Problems,
) -> Option<Correction> {
    let mut winner = fought.winner;
    if retyped.contains(&BattlesColumn::Winner) {
        winner = row.read(BattlesColumn::Winner, problems, |text| read_winner(text, &fought.meeting, state))?;
        // What the program chose for one winner is not the other's choice.
        let round = state.politics().and_then(|politics| politics.rounds.last());
        if round.is_some_and(|round| round.is_our_choice) && !retyped.contains(&BattlesColumn::Action) {
            fixture.action = None;
            let our_die = round.and_then(|round| round.action_taken?.roll).map(|roll| roll.die);
            if fixture.roll == our_die {
                fixture.roll = None;
            }
        }
    }
    let is_retyped = |side: SideId| retyped.contains(&BattlesColumn::LOST[side]);
    let losses = PerSide::from_fn(|side| if is_retyped(side) { fixture.losses[side] } else { None });
    Some(Correction { winner, losses })
}
