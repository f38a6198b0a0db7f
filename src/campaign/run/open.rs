//! Opening a campaign: reading its workbook, and finding the files and commanders that go with it.

use std::collections::HashMap;

use super::Campaign;
use super::amend::Amendments;
use crate::campaign::rules::experience::count_victories;
use crate::campaign::rules::state::CampaignState;
use crate::campaign::rules::war::map::{RealmCommander, Theatre};
use crate::campaign::sheets::CampaignWorkbook;
use crate::campaign::sheets::read::{CampaignReading, read_campaign};
use crate::engine::commander::Commander;
use crate::file_name::FileName;
use crate::problem::{Asked, Error, Location, Problem, Problems};
use crate::store::Store;
use crate::words::{Worded, pick};
use crate::workbook::BattleOptions;
use crate::xlsx::Book;

impl<'s> Campaign<'s> {
    /// Writes nothing. The error has every problem that was found.
    pub fn open(store: &'s dyn Store, path: &FileName, options: &BattleOptions) -> Result<Self, Error> {
        Self::of_bytes(store, path, store.read(path)?, options)
    }

    /// As if the file had these bytes.
    pub fn of_bytes(
        store: &'s dyn Store,
        path: &FileName,
        bytes: Vec<u8>,
        options: &BattleOptions,
    ) -> Result<Self, Error> {
        let book = Book::from_bytes(bytes.clone()).map_err(|error| Error::from(error).in_file(path))?;
        let mut problems = Problems::default();
        problems.warnings.extend(store.caution(path));
        let reading = read_campaign(book, path, options, &mut problems).map_err(|error| error.in_file(path))?;

        let CampaignReading { mut workbook, mut setup, mut state, edits } = reading;
        count_victories(&mut state);
        find_moved_battles(&mut workbook, store, &path.folder());
        setup.commanders = appoint(options, &state, setup.theatre.as_mut(), &mut problems);
        let mut campaign = Self {
            store,
            title: workbook.terms.title.clone().unwrap_or_else(|| workbook.origin.name.clone()),
            state,
            setup,
            warnings: problems.warnings,
            amendments: Amendments::default(),
            path: path.clone(),
            bytes,
            workbook,
            made: Vec::new(),
            illustrator: None,
            strict: options.strict,
        };
        if !problems.errors.is_empty() {
            return Err(campaign.with_faults_ahead(problems.errors));
        }
        campaign.take_in_edits(edits)?;
        Ok(campaign)
    }

    /// An error for these problems, and for any that the battles still to come would meet.
    fn with_faults_ahead(mut self, mut errors: Vec<Problem>) -> Error {
        errors.append(&mut self.look_ahead());
        self.error(errors)
    }
}

/// A battle's workbook that is not where the books have it may have come along to another computer, where its old
/// folder or drive means nothing.
fn find_moved_battles(workbook: &mut CampaignWorkbook, store: &dyn Store, folder: &FileName) {
    let folders = [folder.within(&workbook.origin.battles_folder()), folder.clone()];
    for file in workbook.files.values_mut().filter(|file| !store.is_file(file)) {
        let last = file.last();
        let name = last.rsplit('\\').next().unwrap_or_default().to_owned();
        if let Some(found) = folders.iter().map(|folder| folder.within(&name)).find(|it| store.is_file(it)) {
            *file = found;
        }
    }
}

/// On a map, `--commander` for a realm says who gives its orders, or else how its battles are fought.
fn appoint(
    options: &BattleOptions,
    state: &CampaignState,
    mut theatre: Option<&mut Theatre>,
    problems: &mut Problems,
) -> HashMap<String, Commander> {
    let names = state.armies();
    let mut commanders = HashMap::new();
    for (name, commander) in &options.commanders {
        if let Some(theatre) = &mut theatre
            && let Some(place) = theatre.realms.find(name)
        {
            let realm = &mut theatre.realms.all[place];
            let realm_commander = RealmCommander::from_word(commander.word());
            realm.commander = realm_commander.unwrap_or_default();
            if realm_commander.is_none() {
                commanders.insert(realm.name.clone(), *commander);
            }
            continue;
        }
        match pick(name, names.iter().copied(), "one of the armies") {
            Ok(index) => {
                commanders.insert(names[index].to_owned(), *commander);
            }
            Err(not_an_army) => {
                let not_a_realm = theatre.as_ref().and_then(|theatre| theatre.realms.read(name).err());
                problems.error(Location::given(Asked::Commander, name, commander), not_a_realm.unwrap_or(not_an_army));
            }
        }
    }
    commanders
}
