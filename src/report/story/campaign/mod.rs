//! The story of a campaign, from its books: all of it as a chronicle, or one [`Instalment`] as a post.
//!
//! Either says how things stood, tells its seasons or battles, and says how they stand. A post is told as it would have
//! been at the time, so it stays true however the campaign goes on.

mod balance;
mod battle;
mod instalment;
mod marches;
mod peace;
mod scores;
mod season_end;

use std::collections::BTreeMap;

pub use balance::closing_position;
pub use battle::weight_of;
pub use instalment::Instalment;

use super::fact::Fact;
use super::prose::Prose;
use super::quotation;
use super::saga::Saga;
use super::voice::Register;
use super::wording::tidy;
use crate::campaign::NoteSubject;
use crate::engine::rules::mix;
use crate::report::WriteUpOptions;
use crate::report::document::{Block, CaptionedPicture, Document, TextRow, TextTable};

const MOST_UNIT_NOTES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CampaignPicture {
    /// Those of this season.
    Moves(usize),
    /// A war's map or its tokens, where the story leaves them.
    Close,
    /// As this battle left it.
    Field(usize),
}

/// What has been found in a battle's own workbook.
#[derive(Default)]
pub struct BattleMaterial {
    /// The fight in it that mattered most.
    pub crux: Option<Fact>,
    /// The player's, unless they are in a write-up of its own.
    pub notes: Vec<String>,
    /// The path of that write-up.
    pub link: Option<String>,
    /// Its whole story, to be told in place of a summary.
    pub in_full: Vec<Block>,
    /// Whose rules that story was fought under.
    pub credit: Option<Block>,
}

/// What the story has to work with besides the books. It does without whatever is not here.
#[derive(Default)]
pub struct CampaignMaterial {
    /// The path of each.
    pub pictures: BTreeMap<CampaignPicture, String>,
    pub battles: BTreeMap<usize, BattleMaterial>,
}

pub struct CampaignStory {
    pub document: Document,
    #[cfg(test)]
    pub lines: Vec<super::prose::ToldFact>,
}

struct Chronicler<'c> {
    saga: &'c Saga<'c>,
    /// `None` for the whole chronicle.
    post: Option<Instalment>,
    material: CampaignMaterial,
    dice_notes: bool,
    prose: Prose<'c>,
}

/// A campaign has no one commander, so only its battles are ever dispatches.
pub fn tell(
    saga: &Saga,
    post: Option<Instalment>,
    options: &WriteUpOptions,
    material: CampaignMaterial,
) -> CampaignStory {
    let state = &saga.campaign.state;
    // Each post has a seed of its own, so that a run of them does not begin in the same words.
    let seed = match post {
        Some(Instalment::Season(number) | Instalment::Battle(number)) => mix(state.seed, number as u64),
        None => state.seed,
    };
    let mut names = state.armies();
    names.extend(state.units.iter().flat_map(|unit| [&*unit.name, &*unit.nation]));
    let mut prose = Prose::new(None, seed, names.into_iter().map(tidy));
    if options.voice.register == Register::Plain {
        prose.register = Register::Plain;
    }

    let mut chronicler = Chronicler { saga, post, material, dice_notes: options.dice_notes, prose };
    chronicler.opening();
    chronicler.course();
    chronicler.close();
    chronicler.credits();

    let mut title = tidy(&saga.campaign.title);
    if let Some(post) = post {
        title = format!("{title}: {}", post.title(saga));
    }
    CampaignStory {
        document: Document { title, blocks: chronicler.prose.finish() },
        #[cfg(test)]
        lines: chronicler.prose.lines,
    }
}

impl Chronicler<'_> {
    fn opening(&mut self) {
        let state = &self.saga.campaign.state;
        let is_first = self.post.is_none_or(|post| post.is_first(state));
        if let Some((theatre, map)) = self.saga.map() {
            self.map_opening(theatre, map, is_first);
        } else if let Some(politics) = state.politics() {
            self.political_opening(politics, is_first);
        } else {
            self.fixtures_opening(is_first);
        }
        self.prose.end_paragraph();

        if is_first {
            self.notes_on(&NoteSubject::Campaign);
        }
        match self.post {
            Some(Instalment::Season(number)) => self.notes_on(&NoteSubject::Season(number)),
            Some(Instalment::Battle(_)) => {}
            None => self.notes_with_no_place(),
        }
    }

    fn course(&mut self) {
        let state = &self.saga.campaign.state;
        let seasons = state.map().map_or(0, |map| map.seasons.len());
        match self.post {
            Some(Instalment::Season(number)) => self.season(number),
            Some(Instalment::Battle(index)) => self.battle(index),
            None if seasons > 0 => (1..=seasons).for_each(|number| self.season(number)),
            None => (0..state.battles.len()).for_each(|index| self.battle(index)),
        }
    }

    fn season(&mut self, number: usize) {
        let Some((theatre, map)) = self.saga.map() else { return };
        let date = self.saga.date(number);
        if self.post.is_some() {
            self.prose.heading(Fact::new("heading_marches"));
        } else {
            let name = tidy(&self.saga.campaign.setup.settings.season_name(number));
            self.prose.heading(Fact::new("heading_season").with("season", name).with("number", number));
            self.notes_on(&NoteSubject::Season(number));
            self.cessions(theatre, map, number);
        }
        self.marches(theatre, map, number);
        self.show(CampaignPicture::Moves(number), Fact::new("caption_moves").with("date", date.as_str()));

        for index in Instalment::Season(number).battles(&self.saga.campaign.state) {
            self.battle(index);
        }
        if map.seasons[number - 1].is_over {
            self.heading_within(Fact::new("heading_season_end").with("date", date));
            self.season_end(theatre, map, number);
        }
    }

    fn close(&mut self) {
        let campaign = self.saga.campaign;
        let has_ended = match self.post {
            Some(post) => post.is_final(campaign),
            None => campaign.is_over(),
        };
        if let Some((theatre, map)) = self.saga.map() {
            self.map_close(theatre, map, has_ended);
        } else if let Some(politics) = campaign.state.politics() {
            self.political_close(politics, has_ended);
        } else {
            self.fixtures_close(has_ended);
        }
        if has_ended || self.post.is_none() {
            self.bill(has_ended);
            self.unit_notes();
        }
        if self.post.is_none() {
            self.battles_to_come();
        }
    }

    fn unit_notes(&mut self) {
        let notes = self.saga.annotations.units.iter().take(MOST_UNIT_NOTES);
        let items: Vec<String> = notes.map(|(name, note)| format!("{}: {}", tidy(name), tidy(note))).collect();
        if !items.is_empty() {
            self.prose.heading(Fact::new("heading_rolls"));
            self.prose.add([Block::List(items)]);
        }
    }

    fn battles_to_come(&mut self) {
        let saga = self.saga;
        let remaining = saga.campaign.remaining();
        let mut names: Vec<String> = remaining.into_iter().map(tidy).collect();
        if saga.campaign.state.waiting.is_some()
            && let Some(waiting) = saga.battle_names.last()
        {
            names[0].clone_from(&waiting.title);
        }
        let has_made_peace = saga.campaign.result().is_some();
        if !names.is_empty() && !has_made_peace {
            self.prose.heading(Fact::new("heading_to_come"));
            self.prose.add([Block::List(names)]);
        }
    }

    /// A battle that is told in full credits Boardless along with its rules.
    fn credits(&mut self) {
        let state = &self.saga.campaign.state;
        if state.war.is_some() {
            let credit = self.prose.caption(Fact::new("war_credit").tag("map", state.map().is_some()));
            self.prose.add([Block::Aside(credit)]);
        }
        let of_battle = self.material.battles.values_mut().find_map(|battle| battle.credit.take());
        let credit = of_battle.unwrap_or_else(|| {
            Block::Aside(self.prose.caption(Fact::new("campaign_credit").tag("whole", self.post.is_none())))
        });
        self.prose.add([credit]);
    }

    fn notes_on(&mut self, subject: &NoteSubject) {
        let notes = self.saga.annotations.notes.iter().filter(|note| note.on == *subject);
        self.prose.add(notes.filter_map(|note| quotation(&note.text)));
    }

    /// The chronicle has every note, even one on something that it does not tell.
    fn notes_with_no_place(&mut self) {
        let saga = self.saga;
        let seasons = saga.map().map_or(0, |(_, map)| map.seasons.len());
        for note in &saga.annotations.notes {
            let about = match &note.on {
                NoteSubject::Season(number) if *number > seasons => saga.campaign.setup.settings.season_name(*number),
                NoteSubject::BattleToCome(about) | NoteSubject::Unknown(about) => about.clone(),
                _ => continue,
            };
            self.prose.add(quotation(&format!("{about}: {}", note.text)));
        }
    }

    fn say_all(&mut self, facts: impl IntoIterator<Item = Fact>) {
        for fact in facts {
            self.prose.say(fact);
        }
    }

    fn is_plain(&self) -> bool {
        self.prose.register == Register::Plain
    }

    /// The heading of a part of a season, which in the chronicle comes under that season's own.
    fn heading_within(&mut self, fact: Fact) {
        let has_seasons = self.saga.map().is_some_and(|(_, map)| !map.seasons.is_empty());
        self.prose.end_paragraph();
        if self.post.is_none() {
            self.prose.forget_sentences();
        }
        let text = self.prose.title(fact);
        self.prose.add([if has_seasons && self.post.is_none() {
            Block::Subheading(text)
        } else {
            Block::Heading(text)
        }]);
    }

    fn show(&mut self, picture: CampaignPicture, caption: Fact) {
        if let Some(path) = self.material.pictures.remove(&picture) {
            let caption = self.prose.caption(caption);
            self.prose.add([Block::Figure(CaptionedPicture { path, caption })]);
        }
    }

    /// Each row is a name and its figures.
    fn table(&mut self, header: &[&str], figures: Vec<(&str, Vec<u32>)>) {
        let mut rows = Vec::new();
        for (name, figures) in figures {
            let mut cells = vec![tidy(name)];
            cells.extend(figures.iter().map(u32::to_string));
            rows.push(TextRow { cells, is_total: false });
        }
        let header = header.iter().map(|heading| (*heading).to_owned()).collect();
        self.prose.add([Block::Table(TextTable { header, labels: 1, rows })]);
    }
}
