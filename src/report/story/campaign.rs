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
    mut annals: Option<WarPassages>,
) -> Document {
    let state = &campaign.state;
    let remaining = campaign.remaining();
    let names = state.armies().into_iter().chain(state.units.iter().map(|unit| &*unit.name)).map(tidy);
    let mut prose = Prose::new(None, state.seed, names);
    prose.register = if register == Register::Plain { register } else { Register::Historian };
    let mut of_war = |prose: &mut Prose| prose.add(annals.as_mut().and_then(WarPassages::next).unwrap_or_default());
    let armies = Vec::from_iter(state.armies().into_iter().map(|name| army(name).subject));
    let is_war = state.war.is_some();
    if !is_war {
        let fact = Fact::new("campaign_lead").with("count", armies.len()).tag("pair", armies.len() == 2);
        prose.say(
            fact.telling("armies", if armies.len() <= MOST_NAMES { listed(&armies, "and") } else { String::new() }),
        );
        let fact = Fact::new("campaign_length").with("battles", chapters.len()).tag("unbegun", chapters.is_empty());
        prose.say(fact.maybe("left", Some(remaining.len()).filter(|left| *left > 0)));
    }
    of_war(&mut prose);
    prose.add(annotations.notes.iter().filter_map(|note| quotation(note)));
    let count = chapters.len();
    for (index, CampaignChapter { fought, crux, shown }) in chapters.into_iter().enumerate() {
        of_war(&mut prose);
        prose.add([Block::Heading(format!("Battle {}: {}", index + 1, tidy(&fought.meeting.name)))]);
        let sides = PerSide::from_fn(|side| FactValue::Words(army(fought.meeting.army(side))));
        let saga = CampaignSoFar { state, index, sides };
        let remarks = annotations.of_battle(&fought.meeting.name);
        battle(&mut prose, &saga, &remarks, crux, index + 1 == count && remaining.is_empty() && !is_war);
        of_war(&mut prose);
        prose.add(remarked(&remarks).into_iter().chain(shown));
    }
    of_war(&mut prose);
    if !state.battles.is_empty() && !is_war {
        reckoning(&mut prose, state, remaining.is_empty());
    }
    if !annotations.units.is_empty() {
        let notes = annotations
            .units
            .iter()
            .take(MOST_UNIT_NOTES)
            .map(|(name, note)| format!("{}: {}", tidy(name), tidy(note)));
        prose.heading(Fact::new("heading_rolls"));
        prose.add([Block::List(notes.collect())]);
    }
    if !remaining.is_empty() {
        prose.heading(Fact::new("heading_to_come"));
        prose.add([Block::List(remaining.into_iter().map(tidy).collect())]);
    }
    let credit = prose.caption(Fact::new("campaign_credit"));
    prose.add([Block::Aside(credit)]);
    Document { title: tidy(&campaign.title), blocks: prose.finish() }
}

fn battle(prose: &mut Prose, saga: &CampaignSoFar, remarks: &Remarks, crux: Option<Fact>, is_last: bool) {
    let fought = &saga.state.battles[saga.index];
    let about = |topic, side: SideId| {
        Fact::new(topic).with("side", saga.sides[side].clone()).with("enemy", saga.sides[side.enemy()].clone())
    };
    if fought.manner == FoughtBy::Walkover {
        return prose.say(about("walkover", fought.winner.unwrap_or_default()).tag("nobody", fought.winner.is_none()));
    }
    let [ours, theirs] = SideId::BOTH.map(|side| fought.strength(side).start as usize);
    let help = |side| listed(fought.meeting.supports(side).iter().map(|it| army(it).subject), "and");
    let onset = saga.setting("campaign_onset", remarks).tag("opening", saga.index == 0);
    let onset = match ours + theirs {
        0 => onset,
        _ => onset.with("count", ours).with("other_count", theirs).tag("even", ours == theirs),
    };
    prose.say(onset.tag("stronger", ours > theirs).tag("weaker", ours < theirs));
    if !(help(ATTACKER) + &help(DEFENDER)).is_empty() {
        prose.break_off();
        prose.say(about("supports", ATTACKER).telling("help", help(ATTACKER)).telling("other_help", help(DEFENDER)));
    }
    // The chapter before has only just said how each came off.
    let is_news = |fact: &Fact| fact.topic != "form" || fact.get("run").is_some();
    for fact in saga.stakes(remarks, is_last).into_iter().filter(is_news) {
        prose.break_off();
        prose.say(Fact {
            tags: fact.tags.iter().copied().filter(|tag| !["second", "alike"].contains(tag)).collect(),
            ..fact
        });
    }
    prose.break_off();
    if let Some(crux) = crux.filter(|_| prose.register != Register::Plain) {
        prose.say(crux);
    }
    if prose.length() > 45 {
        prose.end_paragraph();
    }
    prose.break_off();
    let side = fought.winner.unwrap_or(ATTACKER);
    let [ours, theirs] = [side, side.enemy()].map(|side| fought.strength(side));
    let ending = Ending::from_word(&fought.reason);
    let fact = about("campaign_result", side).maybe("turns", (fought.turns > 0).then_some(usize::from(fought.turns)));
    prose.say(
        fact.tag("drawn", fought.winner.is_none())
            .tag("table", fought.manner == FoughtBy::OnTheTable)
            .tag("declared", fought.manner == FoughtBy::Declared)
            .tag("broke", ending == Some(Ending::Broken))
            .tag("destroyed", ending == Some(Ending::Destroyed))
            .tag("ground", matches!(ending, Some(Ending::Secured | Ending::TurnLimit | Ending::Lull)))
            .tag("quick", (1..=6).contains(&fought.turns))
            .tag("long", fought.turns >= 16)
            .tag("upset", ours.start * 5 <= theirs.start * 4 && ours.start > 0)
            .tag("defending", side == DEFENDER),
    );
    if ours.lost + theirs.lost > 0 {
        let fact =
            about("campaign_toll", side).with("lost", ours.lost as usize).with("other_lost", theirs.lost as usize);
        let fact = fact.tag("level", ours.lost == theirs.lost).tag("unscathed", ours.lost == 0);
        let is_won = fought.winner.is_some() && ours.lost != theirs.lost;
        prose.say(
            fact.tag("cheap", is_won && ours.lost * 3 <= theirs.lost)
                .tag("dear", is_won && ours.lost * 2 >= ours.start),
        );
    }
    for fact in fallen(saga.state, fought).into_iter().chain(saga.aftermath()) {
        prose.say(fact);
    }
}

/// The generals who were lost, and any elite troops that were lost for good.
fn fallen(state: &CampaignState, fought: &FoughtBattle) -> Vec<Fact> {
    let parts = || fought.meeting.parts.iter();
    let generals = |fate| {
        Vec::from_iter(parts().filter(|it| it.is_general && it.fate == Some(fate)).map(|it| general(&tidy(&it.name))))
    };
    let is_elite = |number| state.units.iter().any(|unit| unit.number == number && unit.quality == Quality::Elite);
    let elite =
        parts().filter(|it| !it.is_general && it.is_lost() && is_elite(it.unit) && !fought.returned.contains(&it.unit));
    let elite = Vec::from_iter(elite.take(MOST_NAMES).map(|part| regiment(&tidy(&part.name))));
    let lists = [
        ("generals_taken", generals(Fate::Captured)),
        ("generals_fell", generals(Fate::Removed)),
        ("elite_lost", elite),
    ];
    let fact = |(topic, names): (&'static str, Vec<String>)| {
        let is_plural = names.len() > 1 || topic == "elite_lost";
        (!names.is_empty()).then(|| Fact::new(topic).with("names", Noun::new(listed(&names, "and"), is_plural)))
    };
    lists.into_iter().filter_map(fact).collect()
}

/// The standings, and the bill.
fn reckoning(prose: &mut Prose, state: &CampaignState, is_over: bool) {
    let standings = state.standings();
    let table = |header: &[&str], figures: fn(&ArmyStanding) -> [u32; 3]| {
        let row = |it: &ArmyStanding| TextRow {
            cells: [tidy(&it.army)].into_iter().chain(figures(it).map(|figure| figure.to_string())).collect(),
            is_total: false,
        };
        Block::Table(TextTable {
            header: header.iter().map(|it| (*it).to_owned()).collect(),
            labels: 1,
            rows: standings.iter().map(row).collect(),
        })
    };
    prose.heading(Fact::new("heading_standings"));
    let mut verdict = Fact::new("standings").tag("over", is_over);
    if let Some(first) = standings.first().filter(|_| state.leader().is_some()) {
        let battles = (first.won + first.drawn + first.lost) as usize;
        verdict = verdict.with("side", army(&first.army)).with("wins", first.won as usize).with("battles", battles);
        verdict = verdict.tag("unbeaten", first.lost == 0 && battles > 1).tag("winless", first.won == 0);
    }
    prose.say(verdict);
    prose.add([table(&["Army", "Won", "Drawn", "Lost"], |it| [it.won, it.drawn, it.lost])]);
    prose.heading(Fact::new("heading_bill"));
    let toll = |fought: &&FoughtBattle| (fought.strength(ATTACKER).lost + fought.strength(DEFENDER).lost) as usize;
    let total: usize = state.battles.iter().map(|fought| toll(&fought)).sum();
    prose.say(Fact::new("campaign_bill").with("count", total));
    let is_worst = |worst: &&FoughtBattle| {
        state.battles.iter().filter(|it| toll(it) == toll(worst)).count() == 1 && toll(worst) < total
    };
    if let Some(worst) = state.battles.iter().max_by_key(toll).filter(is_worst) {
        prose.say(Fact::new("bloodiest").with("battle", battle_name(worst)).with("count", toll(&worst)));
    }
    prose.add([table(&["Army", "Units lost", "Came back", "Ready now"], |it| {
        [it.units_lost, it.units_returned, it.units_ready]
    })]);
}
