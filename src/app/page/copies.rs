//! Several copies of one campaign's workbook. They are told apart by what has happened in them, never by their names.

use super::reading::in_one_line;
use super::requests::BattleHome;
use super::steps::{Confirmation, Consent, Interruption, Undoing, ask_first};
use super::{PageSession, ProgressListener, bundle};
use crate::app::{BattleOptions, Error, FileName, MemoryStore, OpenCampaign, Overwrite, Store, listed};

struct CampaignCopy {
    name: FileName,
    bytes: Vec<u8>,
    /// The error is why it cannot be opened.
    past: Result<CampaignPast, Error>,
}

#[derive(PartialEq)]
struct CampaignPast {
    title: String,
    standing: String,
    /// All that has happened, in order.
    news: Vec<String>,
    has_battle_waiting: bool,
}

impl CampaignCopy {
    fn read(files: &MemoryStore, name: &FileName) -> Result<Self, Error> {
        let past = OpenCampaign::open(files, name, &BattleOptions::default()).map(|open| CampaignPast {
            title: open.campaign.title.clone(),
            standing: open.standing(),
            news: open.news(false).into_iter().flat_map(|news| news.lines).collect(),
            has_battle_waiting: open.waiting_parties().is_some(),
        });
        Ok(Self { name: name.clone(), bytes: files.read(name)?, past })
    }

    /// Whether all that has happened in the other has happened in this one too.
    fn has_all_of(&self, other: &Self) -> bool {
        let (Ok(own), Ok(other)) = (&self.past, &other.past) else { return false };
        // Two campaigns that have yet to begin have only their titles to differ by.
        if other.news.is_empty() && own.title != other.title {
            return false;
        }
        if own.news == other.news {
            return own.has_battle_waiting || !other.has_battle_waiting;
        }
        own.news.starts_with(&other.news)
    }

    /// At the same point, either copy may have the edits that the player means.
    fn supersedes(&self, other: &Self) -> bool {
        self.bytes == other.bytes || (self.has_all_of(other) && !other.has_all_of(self))
    }

    fn standing(&self) -> &str {
        self.past.as_ref().map_or("Its sheets have mistakes", |past| &past.standing)
    }
}

/// The files that hold a campaign. A backup counts only where there is nothing else.
fn campaigns_among(files: &MemoryStore) -> Vec<FileName> {
    let mut names: Vec<FileName> = files.contents().keys().map(FileName::from).collect();
    names.retain(|name| !name.is_litter() && files.read(name).is_ok_and(OpenCampaign::is_campaign));
    if names.iter().any(FileName::is_workbook) {
        names.retain(FileName::is_workbook);
    }
    names
}

/// Finds the campaign to go on with, if there is any, and takes its rivals out so that no download has two.
pub fn settle_on_one(files: &MemoryStore, consent: Consent) -> Result<Option<FileName>, Interruption> {
    let mut names = campaigns_among(files);
    if names.len() < 2 {
        return Ok(names.pop());
    }

    let mut furthest: Vec<CampaignCopy> = Vec::new();
    for name in &names {
        let copy = CampaignCopy::read(files, name)?;
        if !furthest.iter().any(|other| other.supersedes(&copy)) {
            furthest.retain(|other| !copy.supersedes(other));
            furthest.push(copy);
        }
    }
    let chosen = if furthest.len() == 1 { furthest.first() } else { consent.and_then(|place| furthest.get(place)) };
    let Some(chosen) = chosen else {
        let question = "These workbooks each hold a campaign, and none simply goes on from the others. \
                        Which is the one to go on with?";
        let choices = furthest.iter().map(|copy| format!("{}: {}", copy.name, copy.standing())).collect();
        return Err(Interruption::Unconfirmed(Confirmation { question: question.to_owned(), choices }));
    };

    for rival in names.iter().filter(|name| **name != chosen.name) {
        files.contents().remove(&rival.to_string());
    }
    Ok(Some(chosen.name.clone()))
}

impl PageSession {
    /// Puts the files that were brought beside the campaign's workbook. A copy of that takes its place.
    pub(super) fn add_files(&mut self, consent: Consent, progress: ProgressListener) -> Result<Undoing, Interruption> {
        let (home, _) = self.home()?;
        bundle::unpack_all(&self.brought)?;
        let copy = settle_on_one(&self.brought, None).map_err(|interruption| match interruption {
            Interruption::Refused(error) => error,
            Interruption::Unconfirmed(_) => {
                Error::new("Several of those hold a campaign. Add only the one that you mean.")
            }
        })?;

        let mut losses = Vec::new();
        let mut new_home = home.clone();
        if let Some(copy) = &copy {
            let kept = CampaignCopy::read(&self.files, &home)?;
            losses.extend(what_is_lost(kept, CampaignCopy::read(&self.brought, copy)?)?);
            // It may have been given macros, and Excel refuses a workbook that has the wrong extension.
            new_home = home.beside(&format!("{}.{}", home.stem(), copy.extension()));
        }

        let their_folder = copy.as_ref().map_or(".".into(), FileName::folder);
        let names: Vec<FileName> = self.brought.contents().keys().map(FileName::from).collect();
        let mut staged = self.files.files();
        let mut replaced = Vec::new();
        for name in &names {
            let bytes = self.brought.read(name)?;
            let is_copy = Some(name) == copy.as_ref();
            let place = if is_copy {
                new_home.clone()
            } else {
                home.folder().within(&self.brought.relative(&their_folder, name))
            };
            if !is_copy && self.files.has(&place) && !self.files.holds(&place, &bytes) {
                replaced.push(place.last());
            }
            staged.add(&place, &bytes, Overwrite::Replace)?;
        }
        if !replaced.is_empty() {
            losses.push(format!("The campaign already has a different {}.", listed(replaced, "and")));
        }
        if !losses.is_empty() {
            let question = format!("{} Replace what is here with what you are adding?", losses.join(" "));
            ask_first(consent, question, "Replace it")?;
        }
        staged.commit()?;

        if copy.is_some() {
            self.bookmark.home = Some(BattleHome::Campaign { file: new_home.to_string(), seed: None });
        }
        if new_home != home {
            self.files.contents().remove(&home.to_string());
        }
        // The files stay even if the campaign cannot go on yet, since what it lacks may be added next.
        self.notices = vec![format!("Added {}.", listed(names.iter().map(FileName::last), "and"))];
        if let Err(error) = self.take_in(progress) {
            self.notices.extend(error.problems.iter().map(in_one_line));
        }
        Ok(Undoing::of_campaign("the files that were added"))
    }
}

/// A sentence on what the added copy lacks, if it lacks anything. One with mistakes may not replace a sound one.
fn what_is_lost(kept: CampaignCopy, added: CampaignCopy) -> Result<Option<String>, Error> {
    if kept.past.is_err() || added.has_all_of(&kept) {
        return Ok(None);
    }
    let how = if kept.has_all_of(&added) { "is an earlier copy of" } else { "has gone another way from" };
    let added_standing = added.past?.standing;
    Ok(Some(format!("{} ({added_standing}) {how} the campaign that is here ({}).", added.name.last(), kept.standing())))
}
