//! A write-up on its way into a folder.

use super::instalments::campaign_of;
use super::posting::{self, PostingSteps};
use super::{Error, FileName, OpenBattle, OpenCampaign, Overwrite, Problem, Store, Voice, Workers, WriteUpOptions};
use crate::report::{self, Document, FileSink, Instalment, ReportSubject, WrittenReport};
use crate::store::StagedFiles;
use crate::workbook::WorkbookBattle;

#[derive(Clone, Debug)]
pub struct WriteUp {
    pub folder: FileName,
    pub options: WriteUpOptions,
    pub overwrite: Overwrite,
}

view! {
    pub struct SavedWriteUp {
        pub output: String,
        /// The pictures that it shows, by their paths from it.
        pub pictures: Vec<String>,
        /// If it is a post for some outlet.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub posting: Option<PostingSteps>,
        #[serde(skip)]
        pub document: Document,
        #[serde(skip)]
        pub warnings: Vec<Problem>,
        /// Each voice that it could have been written in: what to ask for, and what that is.
        #[serde(skip)]
        pub voices: Vec<(String, String)>,
    }
}

impl OpenCampaign<'_> {
    /// Whether anything has happened that a write-up could tell. A war's seasons may pass without a battle.
    pub fn has_story(&self) -> bool {
        let state = &self.campaign.state;
        !state.battles.is_empty() || state.map().is_some_and(|map| !map.seasons.is_empty())
    }
}

impl WriteUp {
    /// The file of the write-up itself.
    pub fn name(&self) -> FileName {
        self.folder.join(match self.options.outlet {
            Some(outlet) => outlet.file_name(),
            None => self.options.format.file_name(),
        })
    }

    pub fn of_battle(
        &self,
        battle: &OpenBattle,
        store: &dyn Store,
        workers: &dyn Workers,
    ) -> Result<SavedWriteUp, Error> {
        let mut files = store.files();
        let written = self.add_battle(&battle.battle, store, workers, &mut *files)?;
        files.commit()?;
        Ok(written)
    }

    /// It reads the battles' workbooks, so the campaign must have been saved. With `strict`, a warning is an error.
    pub fn of_campaign(&self, open: &OpenCampaign, workers: &dyn Workers, strict: bool) -> Result<SavedWriteUp, Error> {
        self.of_instalment(open, None, workers, strict)
    }

    /// The post on one season or battle of a campaign, or with `None` its whole chronicle.
    pub fn of_instalment(
        &self,
        open: &OpenCampaign,
        instalment: Option<Instalment>,
        workers: &dyn Workers,
        strict: bool,
    ) -> Result<SavedWriteUp, Error> {
        let campaign = &open.campaign;
        let mut files = open.campaign.store.files();
        let write = |sink: FileSink| match instalment {
            Some(instalment) => report::write_instalment(campaign, instalment, &self.options, workers, sink),
            None => report::write_campaign(campaign, &self.folder, &self.options, workers, sink),
        };
        let written = self.add(campaign.store, &mut *files, write)?;
        if strict && !written.warnings.is_empty() {
            return Err(Error::from(written.warnings).in_file(&campaign.path));
        }
        files.commit()?;
        Ok(SavedWriteUp { voices: Voice::choices(report::dispatch_writers(campaign)), ..written })
    }

    pub(super) fn add_battle(
        &self,
        battle: &WorkbookBattle,
        store: &dyn Store,
        workers: &dyn Workers,
        files: &mut dyn StagedFiles,
    ) -> Result<SavedWriteUp, Error> {
        let write = |sink: FileSink| match campaign_of(battle, store) {
            Some((campaign, index)) => report::write_alone(&campaign, index, battle, &self.options, workers, sink),
            None => report::write(&ReportSubject::of(battle), &self.options, workers, sink),
        };
        let written = self.add(store, files, write)?;
        let sides = battle.chronicle().latest.scenario.sides.0.iter().map(|side| side.name.as_str());
        Ok(SavedWriteUp { voices: Voice::choices(sides), ..written })
    }

    fn add(
        &self,
        store: &dyn Store,
        files: &mut dyn StagedFiles,
        write: impl FnOnce(FileSink) -> Result<WrittenReport, Error>,
    ) -> Result<SavedWriteUp, Error> {
        files.folder(&self.folder)?;
        if store.is_folder(&self.folder) {
            store.check(&self.name(), self.overwrite)?;
        }
        let add = &mut |name: &str, bytes: &[u8]| {
            let name = self.folder.join(name);
            files.folder(&name.folder())?;
            // The maps are there already when a battle is written up in a second format.
            if store.holds(&name, bytes) { Ok(()) } else { files.add(&name, bytes, self.overwrite) }
        };
        let (WrittenReport { document, pictures, warnings }, posting) = match self.options.outlet {
            Some(outlet) => {
                let (written, steps) = posting::write_post(write, outlet, self.options.image_base.as_deref(), add)?;
                (written, Some(steps))
            }
            None => (write(add)?, None),
        };
        Ok(SavedWriteUp { output: self.name().to_string(), pictures, posting, document, warnings, voices: Vec::new() })
    }
}
