//! The chronicle of a campaign, from its books.

use super::fact::{Fact, FactValue};
use super::prose::Prose;
use super::quotation;
use super::saga::{CampaignSoFar, army, battle_name, remarked};
use super::voice::Register;
use super::wording::{Noun, general, regiment, tidy};
use crate::campaign::{
    ATTACKER, Annotations, ArmyStanding, Campaign, CampaignState, DEFENDER, FoughtBattle, FoughtBy, Remarks,
};
use crate::engine::battle::{Ending, Fate, PerSide, Quality, SideId};
use crate::report::document::{Block, Document, TextRow, TextTable};
use crate::report::war::WarPassages;
use crate::words::{Worded, listed};

/// More names than this in one breath are counted instead.
const MOST_NAMES: usize = 6;
const MOST_UNIT_NOTES: usize = 40;
/// A battle's result begins a new paragraph if what led up to it is longer than this.
const LONG_PARAGRAPH: usize = 45;
const MOST_TURNS_OF_QUICK_BATTLE: u16 = 6;
const LEAST_TURNS_OF_LONG_BATTLE: u16 = 16;

pub struct CampaignChapter<'c> {
    pub fought: &'c FoughtBattle,
    /// The fight in it that mattered most.
    pub crux: Option<Fact>,
    /// Its map and the link to its own write-up, if it has them.
    pub shown: Vec<Block>,
}

/// A campaign has no one commander, so its chronicle is never a dispatch.
pub fn story_of(
    campaign: &Campaign,
    annotations: &Annotations,
    register: Register,
    chapters: Vec<CampaignChapter>,
    mut passages: Option<WarPassages>,
) -> Document {
    let state = &campaign.state;
    let remaining = campaign.remaining();
    let is_war = state.war.is_some();
    let battles = chapters.len();
    let unit_names = state.units.iter().map(|unit| &*unit.name);
    let mut prose = Prose::new(None, state.seed, state.armies().into_iter().chain(unit_names).map(tidy));
    prose.register = if register == Register::Plain { register } else { Register::Historian };

    if !is_war {
        introduce(&mut prose, state, battles, remaining.len());
    }
    add_war_passage(&mut prose, &mut passages);
    prose.add(
        annotations
            .notes
            .iter()
            .filter(|note| !matches!(note.on, crate::campaign::NoteSubject::Battle(_)))
            .filter_map(|note| quotation(&note.text)),
    );

    for (index, CampaignChapter { fought, crux, shown }) in chapters.into_iter().enumerate() {
        let sides = PerSide::from_fn(|side| FactValue::Words(army(fought.meeting.army(side))));
        let so_far = CampaignSoFar { state, index, sides };
        let remarks = annotations.of_battle(&fought.meeting.name);
        let is_last = index + 1 == battles && remaining.is_empty() && !is_war;

        add_war_passage(&mut prose, &mut passages);
        prose.add([Block::Heading(format!("Battle {}: {}", index + 1, tidy(&fought.meeting.name)))]);
        tell_battle(&mut prose, &so_far, &remarks, crux, is_last);
        add_war_passage(&mut prose, &mut passages);
        prose.add(remarked(&remarks));
        prose.add(shown);
    }

    add_war_passage(&mut prose, &mut passages);
    if !state.battles.is_empty() && !is_war {
        let standings = state.standings();
        tell_standings(&mut prose, state, &standings, remaining.is_empty());
        tell_bill(&mut prose, state, &standings);
    }
    list_unit_notes(&mut prose, annotations);
    if !remaining.is_empty() {
        prose.heading(Fact::new("heading_to_come"));
        prose.add([Block::List(remaining.into_iter().map(tidy).collect())]);
    }
    let credit = prose.caption(Fact::new("campaign_credit"));
    prose.add([Block::Aside(credit)]);
    Document { title: tidy(&campaign.title), blocks: prose.finish() }
}

/// Adds the next of the war's own passages, if the campaign is a war.
fn add_war_passage(prose: &mut Prose, passages: &mut Option<WarPassages>) {
    if let Some(passage) = passages.as_mut().and_then(WarPassages::next) {
        prose.add(passage);
    }
}

/// Who fought, and how many battles.
fn introduce(prose: &mut Prose, state: &CampaignState, battles: usize, to_come: usize) {
    let armies: Vec<String> = state.armies().into_iter().map(|name| army(name).subject).collect();
    let mut lead = Fact::new("campaign_lead").with("count", armies.len()).tag("pair", armies.len() == 2);
    if armies.len() <= MOST_NAMES {
        lead = lead.with_required("armies", listed(&armies, "and"));
    }
    prose.say(lead);

    let mut length = Fact::new("campaign_length").with("battles", battles).tag("unbegun", battles == 0);
    if to_come > 0 {
        length = length.with("left", to_come);
    }
    prose.say(length);
}

fn list_unit_notes(prose: &mut Prose, annotations: &Annotations) {
    if annotations.units.is_empty() {
        return;
    }
    let notes = annotations.units.iter().take(MOST_UNIT_NOTES);
    let items = notes.map(|(name, note)| format!("{}: {}", tidy(name), tidy(note))).collect();
    prose.heading(Fact::new("heading_rolls"));
    prose.add([Block::List(items)]);
}

fn tell_battle(prose: &mut Prose, so_far: &CampaignSoFar, remarks: &Remarks, crux: Option<Fact>, is_last: bool) {
    let fought = so_far.fought();
    if fought.fought_by == FoughtBy::Walkover {
        prose.say(so_far.about("walkover", fought.winner.unwrap_or_default()).tag("nobody", fought.winner.is_none()));
        return;
    }

    tell_onset(prose, so_far, remarks);
    tell_stakes(prose, so_far.stakes(remarks, is_last));
    prose.break_off();
    if let Some(crux) = crux
        && prose.register != Register::Plain
    {
        prose.say(crux);
    }

    if prose.length() > LONG_PARAGRAPH {
        prose.end_paragraph();
    }
    prose.break_off();
    // A draw is told from the attacker's side.
    let side = fought.winner.unwrap_or(ATTACKER);
    tell_result(prose, so_far, side);
    tell_toll(prose, so_far, side);
    tell_fallen(prose, so_far.state, fought);
    for fact in so_far.aftermath() {
        prose.say(fact);
    }
}

/// Who attacked whom, in what strength, and with whose help.
fn tell_onset(prose: &mut Prose, so_far: &CampaignSoFar, remarks: &Remarks) {
    let fought = so_far.fought();
    let attackers = fought.strength(ATTACKER).start as usize;
    let defenders = fought.strength(DEFENDER).start as usize;
    let mut onset = so_far.setting("campaign_onset", remarks).tag("opening", so_far.index == 0);
    if attackers + defenders > 0 {
        onset = onset.with("count", attackers).with("other_count", defenders).tag("even", attackers == defenders);
    }
    prose.say(onset.tag("stronger", attackers > defenders).tag("weaker", attackers < defenders));

    let supporters = |side| listed(fought.meeting.supports(side).iter().map(|name| army(name).subject), "and");
    let help = supporters(ATTACKER);
    let other_help = supporters(DEFENDER);
    if !help.is_empty() || !other_help.is_empty() {
        prose.break_off();
        prose.say(
            so_far.about("supports", ATTACKER).with_required("help", help).with_required("other_help", other_help),
        );
    }
}

fn tell_stakes(prose: &mut Prose, stakes: Vec<Fact>) {
    for mut fact in stakes {
        // The chapter before has only just said how each came off.
        if fact.topic == "form" && fact.get("run").is_none() {
            continue;
        }
        // These lean on the sentence before, which may have been left out.
        fact.tags.retain(|tag| !["second", "alike"].contains(tag));
        prose.break_off();
        prose.say(fact);
    }
}

fn tell_result(prose: &mut Prose, so_far: &CampaignSoFar, side: SideId) {
    let fought = so_far.fought();
    let ours = fought.strength(side);
    let theirs = fought.strength(side.enemy());
    let was_outnumbered = ours.start > 0 && ours.start * 5 <= theirs.start * 4;
    let ending = Ending::from_word(&fought.reason);

    let mut fact = so_far
        .about("campaign_result", side)
        .tag("drawn", fought.winner.is_none())
        .tag("table", fought.fought_by == FoughtBy::OnTheTable)
        .tag("declared", fought.fought_by == FoughtBy::Declared)
        .tag("broke", ending == Some(Ending::Broken))
        .tag("destroyed", ending == Some(Ending::Destroyed))
        .tag("ground", matches!(ending, Some(Ending::Secured | Ending::TurnLimit | Ending::Lull)))
        .tag("object", ending == Some(Ending::Victory))
        .tag("exhausted", ending == Some(Ending::Exhausted))
        .tag("quick", (1..=MOST_TURNS_OF_QUICK_BATTLE).contains(&fought.turns))
        .tag("long", fought.turns >= LEAST_TURNS_OF_LONG_BATTLE)
        .tag("upset", was_outnumbered)
        .tag("defending", side == DEFENDER);
    if fought.turns > 0 {
        fact = fact.with("turns", usize::from(fought.turns));
    }
    prose.say(fact);
}

fn tell_toll(prose: &mut Prose, so_far: &CampaignSoFar, side: SideId) {
    let fought = so_far.fought();
    let ours = fought.strength(side);
    let theirs = fought.strength(side.enemy());
    if ours.lost + theirs.lost == 0 {
        return;
    }

    let is_uneven_victory = fought.winner.is_some() && ours.lost != theirs.lost;
    let fact = so_far
        .about("campaign_toll", side)
        .with("lost", ours.lost as usize)
        .with("other_lost", theirs.lost as usize)
        .tag("level", ours.lost == theirs.lost)
        .tag("unscathed", ours.lost == 0)
        .tag("cheap", is_uneven_victory && ours.lost * 3 <= theirs.lost)
        .tag("dear", is_uneven_victory && ours.lost * 2 >= ours.start);
    prose.say(fact);
}

/// The generals who were lost, and any elite troops that were lost for good.
fn tell_fallen(prose: &mut Prose, state: &CampaignState, fought: &FoughtBattle) {
    let parts = &fought.meeting.parts;
    for (topic, fate) in [("generals_taken", Fate::Captured), ("generals_fell", Fate::Removed)] {
        let generals = parts.iter().filter(|part| part.is_general && part.fate == Some(fate));
        let names: Vec<String> = generals.map(|part| general(&tidy(&part.name))).collect();
        if !names.is_empty() {
            prose.say(Fact::new(topic).with("names", Noun::new(listed(&names, "and"), names.len() > 1)));
        }
    }

    let is_elite = |number| state.units.iter().any(|unit| unit.number == number && unit.quality == Quality::Elite);
    let lost_for_good = parts.iter().filter(|part| part.is_lost() && !fought.returned.contains(&part.unit));
    let elite = lost_for_good.filter(|part| !part.is_general && is_elite(part.unit));
    let names: Vec<String> = elite.take(MOST_NAMES).map(|part| regiment(&tidy(&part.name))).collect();
    if !names.is_empty() {
        prose.say(Fact::new("elite_lost").with("names", Noun::new(listed(&names, "and"), true)));
    }
}

fn tell_standings(prose: &mut Prose, state: &CampaignState, standings: &[ArmyStanding], is_over: bool) {
    prose.heading(Fact::new("heading_standings"));
    let mut verdict = Fact::new("standings").tag("over", is_over);
    if let Some(first) = standings.first()
        && state.leader().is_some()
    {
        let battles = (first.won + first.drawn + first.lost) as usize;
        verdict = verdict
            .with("side", army(&first.army))
            .with("wins", first.won as usize)
            .with("battles", battles)
            .tag("unbeaten", first.lost == 0 && battles > 1)
            .tag("winless", first.won == 0);
    }
    prose.say(verdict);

    let mut rows = Vec::new();
    for standing in standings {
        rows.push(row_of_figures(tidy(&standing.army), &[standing.won, standing.drawn, standing.lost]));
    }
    prose.add([table_of_figures(&["Army", "Won", "Drawn", "Lost"], rows)]);
}

/// What the campaign cost.
fn tell_bill(prose: &mut Prose, state: &CampaignState, standings: &[ArmyStanding]) {
    let total: u32 = state.battles.iter().map(units_lost).sum();
    prose.heading(Fact::new("heading_bill"));
    prose.say(Fact::new("campaign_bill").with("count", total as usize));

    if let Some(worst) = state.battles.iter().max_by_key(|fought| units_lost(fought)) {
        let toll = units_lost(worst);
        let is_tied = state.battles.iter().filter(|fought| units_lost(fought) == toll).count() > 1;
        if !is_tied && toll < total {
            prose.say(Fact::new("bloodiest").with("battle", battle_name(worst)).with("count", toll as usize));
        }
    }

    let mut rows = Vec::new();
    for standing in standings {
        let figures = [standing.units_lost, standing.units_returned, standing.units_ready];
        rows.push(row_of_figures(tidy(&standing.army), &figures));
    }
    prose.add([table_of_figures(&["Army", "Units lost", "Came back", "Ready now"], rows)]);
}

/// By both sides, counting those that came back.
pub fn units_lost(fought: &FoughtBattle) -> u32 {
    fought.strength(ATTACKER).lost + fought.strength(DEFENDER).lost
}

pub fn row_of_figures(name: String, figures: &[u32]) -> TextRow {
    let mut cells = vec![name];
    cells.extend(figures.iter().map(u32::to_string));
    TextRow { cells, is_total: false }
}

pub fn table_of_figures(header: &[&str], rows: Vec<TextRow>) -> Block {
    let header = header.iter().map(|heading| (*heading).to_owned()).collect();
    Block::Table(TextTable { header, labels: 1, rows })
}
