//! The story of a campaign, from its books.

use super::wording::{Voice, general, nation, number, regiment, several, tidy};
use crate::campaign::{ATTACKER, Campaign, CampaignState, DEFENDER, Fought, Manner, Standing};
use crate::engine::battle::{Ending, Fate, SideId};
use crate::report::document::{Block, Document, Row, TextTable};
use crate::words::{Worded, listed};

/// More names than this in one breath are counted instead.
const MOST_NAMES: usize = 6;

pub struct Chapter<'c> {
    pub fought: &'c Fought,
    /// Its map and the link to its own write-up, if it has them.
    pub shown: Vec<Block>,
}

fn army(name: &str) -> String {
    nation(&tidy(name))
}

pub fn story_of(campaign: &Campaign, chapters: Vec<Chapter>) -> Document {
    let (state, remaining) = (&campaign.state, campaign.remaining());
    let voice = Voice::new(0, state.armies().into_iter().chain(state.units.iter().map(|unit| &*unit.name)).map(tidy));
    let armies = listed(state.armies().into_iter().map(army), "and");
    let length = match (chapters.len(), remaining.len()) {
        (0, _) => "no battle has been fought yet".to_owned(),
        (fought, 0) => format!("it ran to {}", several(fought, "battle")),
        (fought, left) => {
            format!("so far it has run to {}, with {} still to come", several(fought, "battle"), number(left))
        }
    };
    let mut blocks = vec![Block::Paragraph(
        voice.paragraph([format!("this is the story of a campaign fought by {armies}"), length]),
    )];
    for (index, Chapter { fought, shown }) in (1..).zip(chapters) {
        blocks.push(Block::Heading(format!("Battle {index}: {}", tidy(&fought.meeting.name))));
        let clauses = [battle(&voice, fought), aftermath(state, fought)].concat();
        blocks.extend([Block::Paragraph(voice.paragraph(clauses))].into_iter().chain(shown));
    }
    if !state.battles.is_empty() {
        blocks.extend(reckoning(state, &voice, remaining.is_empty()));
    }
    if !remaining.is_empty() {
        blocks.extend([
            Block::Heading("Still to come".to_owned()),
            Block::List(remaining.into_iter().map(tidy).collect()),
        ]);
    }
    blocks.push(Block::Aside(
        "Fought and written up with boardless. Each battle's write-up credits its rules.".to_owned(),
    ));
    Document { title: tidy(&campaign.title), blocks }
}

fn battle(voice: &Voice, fought: &Fought) -> Vec<String> {
    let name = |side| army(fought.meeting.army(side));
    let party = |side| match fought.meeting.supports(side) {
        [] => name(side),
        supports => format!("{} (supported by {})", name(side), listed(supports.iter().map(|it| army(it)), "and")),
    };
    let (winner, turns) = (fought.winner.map(name), several(fought.turns, "turn"));
    let result = match (fought.manner, fought.winner.map(|side| name(side.enemy())).zip(winner.as_ref())) {
        (Manner::Walkover, Some((_, winner))) => {
            return vec![format!("there was nobody left to oppose {winner}, and no battle was fought")];
        }
        (Manner::Walkover, None) => return vec!["neither army had troops left, and no battle was fought".to_owned()],
        (Manner::Declared | Manner::OnTheTable, result) => {
            let how = if fought.manner == Manner::Declared { "settled off the board" } else { "fought on the table" };
            format!(
                "the battle was {how}, and {}",
                result.map_or("was a draw".to_owned(), |(_, winner)| format!("{winner} won"))
            )
        }
        (_, None) => format!("after {turns} it ended in a draw"),
        (_, Some((loser, winner))) => match Ending::from_word(&fought.reason) {
            Some(Ending::Broken) => format!(
                "after {turns} {loser} {} {winner}",
                voice.pick(["broke, and the day belonged to", "gave way, leaving the field to"])
            ),
            Some(Ending::Destroyed) => {
                format!("after {turns} {loser} had no troops left, and victory went to {winner}")
            }
            _ => format!("after {turns} {winner} won on objectives"),
        },
    };
    let onset =
        format!("{} {} {}", party(ATTACKER), voice.pick(["marched against", "attacked", "fell on"]), party(DEFENDER));
    if fought.manner == Manner::Declared {
        return vec![onset, result];
    }
    let [ours, theirs] = SideId::BOTH.map(|side| fought.strength(side));
    let lost = |count: u32| if count == 0 { "none".to_owned() } else { number(count) };
    vec![
        format!("{onset}, {} against {}", several(ours.start, "unit"), number(theirs.start)),
        result,
        format!("the attackers lost {}, and the defenders {}", several(ours.lost, "unit"), lost(theirs.lost)),
    ]
}

/// What became of the generals, and who came back.
fn aftermath(state: &CampaignState, fought: &Fought) -> Vec<String> {
    let named = |fate| {
        let generals = fought.meeting.parts.iter().filter(|part| part.is_general && part.fate == Some(fate));
        generals.map(|part| general(&tidy(&part.name))).collect::<Vec<_>>()
    };
    let (captured, fallen) = (named(Fate::Captured), named(Fate::Removed));
    let returned = state.units.iter().filter(|unit| fought.returned.contains(&unit.number));
    let returned: Vec<String> =
        returned.map(|unit| if unit.is_general() { general } else { regiment }(&tidy(&unit.name))).collect();
    let mut clauses = Vec::new();
    if !captured.is_empty() {
        clauses.push(format!(
            "{} {} captured",
            listed(&captured, "and"),
            if captured.len() == 1 { "was" } else { "were" }
        ));
    }
    clauses.extend((!fallen.is_empty()).then(|| format!("{} fell", listed(&fallen, "and"))));
    clauses.extend(match returned.len() {
        0 => None,
        1..=MOST_NAMES => Some(format!("afterwards {} rejoined the colours", listed(returned, "and"))),
        many => Some(format!("afterwards {} of those lost rejoined the colours", number(many))),
    });
    clauses
}

/// The standings, and the bill.
fn reckoning(state: &CampaignState, voice: &Voice, is_over: bool) -> Vec<Block> {
    let standings = state.standings();
    let table = |header: &[&str], figures: fn(&Standing) -> [u32; 3]| {
        let row = |it: &Standing| Row {
            cells: [tidy(&it.army)].into_iter().chain(figures(it).map(|figure| figure.to_string())).collect(),
            is_total: false,
        };
        Block::Table(TextTable {
            header: header.iter().map(|it| (*it).to_owned()).collect(),
            labels: 1,
            rows: standings.iter().map(row).collect(),
        })
    };
    let verdict = match (state.leader().map(|it| army(&it)), is_over) {
        (Some(leader), true) => format!("{leader} came out on top"),
        (Some(leader), false) => format!("the lead is with {leader}"),
        (None, true) => "the campaign ended with honours even".to_owned(),
        (None, false) => "so far honours are even".to_owned(),
    };
    let toll = |fought: &&Fought| fought.strength(ATTACKER).lost + fought.strength(DEFENDER).lost;
    let total: u32 = state.battles.iter().map(|fought| toll(&fought)).sum();
    let worst = state
        .battles
        .iter()
        .max_by_key(toll)
        .filter(|worst| state.battles.iter().filter(|it| toll(it) == toll(worst)).count() == 1);
    let worst = worst
        .filter(|worst| toll(worst) < total)
        .map(|it| format!("the bloodiest battle was {}, with {}", tidy(&it.meeting.name), number(toll(&it))));
    vec![
        Block::Heading("The standings".to_owned()),
        Block::Paragraph(voice.paragraph([verdict])),
        table(&["Army", "Won", "Drawn", "Lost"], |it| [it.won, it.drawn, it.lost]),
        Block::Heading("The bill".to_owned()),
        Block::Paragraph(
            voice.paragraph([format!("the fighting cost {} in all", several(total, "unit"))].into_iter().chain(worst)),
        ),
        table(&["Army", "Units lost", "Came back", "Ready now"], |it| {
            [it.units_lost, it.units_returned, it.units_ready]
        }),
    ]
}
