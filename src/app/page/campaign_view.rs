//! A campaign as its screen shows it.

use super::PageSession;
use super::course::{MapView, map};
use super::forms::{CounterView, counters};
use super::reading::{Diagnostic, Severity, diagnostic, refusal};
use super::war::{self, LandView, PoliticsView};
use crate::app::campaign::parties;
use crate::app::{Error, FileName, Instalment, MemoryStore, OpenCampaign, SideId, Store, WarKind, WarNews};
use crate::campaign::{ArmyStanding, Campaign, CampaignDraft, NoteSubject, WarLacks};
use crate::sorting::ColdSort;

const HALF_MADE: &str = "Still being made";

view! {
    #[derive(Default)]
    pub struct CampaignScreenView {
        pub title: String,
        pub standing: String,
        /// Empty while it is one that was only drawn.
        pub seed: String,
        /// While there is an error, nothing below is known.
        pub diagnostics: Vec<Diagnostic>,
        pub notices: Vec<String>,
        pub standings: Vec<ArmyStanding>,
        pub armies: Vec<RosterView>,
        pub fought: Vec<EngagementView>,
        pub waiting: Option<NextBattleView>,
        /// The next battle's name and who is to meet whom, and then the same for any rows below it.
        pub next: Option<[String; 2]>,
        pub to_come: Vec<[String; 2]>,
        pub is_over: bool,
        /// Nothing has happened yet, so the seed may be changed.
        pub is_fresh: bool,
        /// It is a war on a map, even if that cannot be drawn yet.
        pub has_map: bool,
        /// Sentences on what a half-made war has yet to be given.
        pub needs: Vec<String>,
        /// A war's score, with its headings.
        pub score: Vec<Vec<String>>,
        pub politics: Option<PoliticsView>,
        pub land: Option<LandView>,
        /// One for each season or battle, and then the whole chronicle.
        pub posts: Vec<InstalmentView>,
    }

    pub struct InstalmentView {
        pub name: String,
        /// What a note on it has under Battle.
        pub note_on: String,
        /// Each with its row of Notes.
        pub notes: Vec<(u32, String)>,
    }

    pub struct RosterView {
        pub army: String,
        /// Each unit's name, type, status and strength.
        pub units: Vec<[String; 4]>,
    }

    pub struct EngagementView {
        pub name: String,
        pub account: Vec<String>,
        /// Its workbook, if that is among the files.
        pub file: Option<String>,
    }

    pub struct NextBattleView {
        pub name: String,
        pub parties: String,
        /// The attacker and the defender.
        pub armies: [String; 2],
        pub map: Option<MapView>,
        pub units: Vec<CounterView>,
    }
}

/// For a campaign that cannot be opened.
pub fn of_mistakes(error: &Error, session: &PageSession) -> CampaignScreenView {
    let draft = session.campaign_draft().ok();
    let title = draft.as_ref().and_then(CampaignDraft::title).map(str::to_owned);
    let needs = draft.as_ref().and_then(CampaignDraft::map).map(|map| map.lacks().needs).unwrap_or_default();
    CampaignScreenView {
        title: title.or_else(|| error.file.as_ref().map(FileName::stem)).unwrap_or_default(),
        standing: if needs.is_empty() { "Its sheets have mistakes" } else { HALF_MADE }.to_owned(),
        diagnostics: refusal(error).problems,
        has_map: draft.is_some_and(|draft| draft.war == WarKind::Map),
        needs,
        ..CampaignScreenView::default()
    }
}

pub fn view(open: &OpenCampaign, session: &PageSession) -> CampaignScreenView {
    let files = &session.files;
    let summary = open.view(None);
    let campaign = &open.campaign;
    let state = &campaign.state;

    let next = campaign.next_meeting();
    let mut to_come = open.to_come();
    if let Some(next) = &next {
        to_come.retain(|[name, _]| *name != next.name);
    }

    // On a map, the armies that can still fight come first.
    let mut armies = state.armies();
    armies.cold_sort_by_key(|army| state.map().is_some() && !state.can_fight(army));

    let is_drawn = summary.seed == u64::from(session.bookmark.fresh_seed);
    let needs = WarLacks::of(&campaign.setup, state).needs;
    CampaignScreenView {
        standing: if needs.is_empty() { open.standing() } else { HALF_MADE.to_owned() },
        title: summary.title.clone(),
        seed: if is_drawn { String::new() } else { summary.seed.to_string() },
        diagnostics: campaign.warnings.iter().map(|warning| diagnostic(warning, Severity::Warning)).collect(),
        notices: session.notices.clone(),
        standings: summary.standings.clone(),
        armies: armies.into_iter().map(|army| roster(campaign, army)).collect(),
        fought: open.news(false).into_iter().map(|news| engagement(news, files)).collect(),
        waiting: waiting_battle(open, files),
        next: next.map(|next| [next.name.clone(), parties(&next)]),
        to_come,
        is_over: summary.finished,
        is_fresh: state.meetings().next().is_none() && state.map().is_none_or(|map| map.seasons.is_empty()),
        has_map: state.map().is_some(),
        needs,
        score: open.score_table(),
        politics: war::politics(campaign),
        land: war::land(open),
        posts: posts(campaign),
    }
}

fn posts(campaign: &Campaign) -> Vec<InstalmentView> {
    let notes = campaign.annotations().notes;
    let view = |name: String, note_on: String, subject: NoteSubject| {
        let own = notes.iter().filter(|note| note.on == subject);
        InstalmentView { name, note_on, notes: own.filter_map(|note| Some((note.row?, note.text.clone()))).collect() }
    };
    let mut posts = Vec::new();
    for (instalment, name) in Instalment::all(campaign) {
        posts.push(match instalment {
            Instalment::Season(number) => view(name, format!("Season {number}"), NoteSubject::Season(number)),
            Instalment::Battle(index) => {
                view(name, campaign.state.battles[index].meeting.name.clone(), NoteSubject::Battle(index))
            }
        });
    }
    posts.push(view("The whole story so far".to_owned(), String::new(), NoteSubject::Campaign));
    posts
}

fn engagement(news: WarNews, files: &MemoryStore) -> EngagementView {
    let WarNews { name, mut lines, file, .. } = news;
    lines.retain(|line| *line != name);
    EngagementView { name, account: lines, file: file.filter(|file| files.has(&file.into())) }
}

fn roster(campaign: &Campaign, army: &str) -> RosterView {
    let mut units = Vec::new();
    for unit in campaign.state.units.iter().filter(|unit| unit.army == army && unit.is_on_roll) {
        let is_ordinary = unit.quality == Default::default();
        let kind = if is_ordinary { unit.kind.clone() } else { format!("{} {}", unit.quality, unit.kind) };
        units.push([unit.name.clone(), kind, unit.status_word().to_owned(), unit.strength()]);
    }
    RosterView { army: army.to_owned(), units }
}

/// It has a map and units only if its workbook is among the files, and can be read.
fn waiting_battle(open: &OpenCampaign, files: &MemoryStore) -> Option<NextBattleView> {
    let meeting = open.campaign.state.waiting.as_ref()?;
    let mut view = NextBattleView {
        name: meeting.name.clone(),
        parties: open.waiting_parties().unwrap_or_default(),
        armies: SideId::BOTH.map(|side| meeting.army(side).to_owned()),
        map: None,
        units: Vec::new(),
    };
    if let Some(file) = open.campaign.waiting_file()
        && let Ok(battle) = files.battle(&file)
    {
        let setup = battle.standing();
        view.map = Some(map(&meeting.name, setup, &battle.chronicle().latest.scenario.rules));
        view.units = counters(setup);
    }
    Some(view)
}
