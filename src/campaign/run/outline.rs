//! What a front end needs to know of a campaign beyond its books.

use super::Campaign;
use crate::campaign::rules::fixture::FixtureArmy;
use crate::campaign::rules::state::FoughtBattle;
use crate::campaign::rules::war::WarResult;
use crate::campaign::sheets::colours::hue_in;
use crate::campaign::sheets::headings::TableHeadings;
use crate::campaign::sheets::map_picture::MapPicture;
use crate::campaign::sheets::remarks::Annotations;
use crate::engine::battle::{NationColour, SideId};
use crate::file_name::FileName;
use crate::words::listed;
use crate::workbook::WorkbookBattle;
use crate::workbook::board::Hue;
use crate::xlsx::Book;

impl Campaign<'_> {
    /// The workbooks that it reads beside its own: its fields, and its battles with any copies that have got further.
    pub fn linked_workbooks(&self) -> Vec<FileName> {
        let mut named: Vec<_> = self.setup.fixtures.iter().map(|fixture| fixture.field.clone()).collect();
        named.extend(self.setup.fields_of_war(&self.state));
        let fields = named.iter().filter_map(|field| self.find_field(field.name.trim_matches('"')));
        let mut files: Vec<FileName> = fields.collect();
        files.extend(self.state.meetings().filter_map(|meeting| self.file_of(meeting)).cloned());
        if let Some(waiting) = &self.state.waiting
            && let Some(file) = self.file_of(waiting)
        {
            files.extend(self.store.workbooks_in(&file.folder()));
        }
        files.retain(|file| self.store.is_file(file));
        files
    }

    /// Has a battle's workbook tell of any army or nation that has since been renamed by its new name. The result that
    /// comes back has those names for its flags.
    pub fn under_todays_names(&self, fought: &FoughtBattle, battle: &mut WorkbookBattle) -> FoughtBattle {
        let units = &self.state.units;
        let sides = battle.chronicle().latest.scenario.sides.clone();
        let mut fought = fought.clone();
        for index in 0..fought.meeting.parts.len() {
            let part = &fought.meeting.parts[index];
            let was = part.flag.clone();
            let Some(unit) = units.iter().find(|unit| unit.number == part.unit) else { continue };
            let is_side = sides.0.iter().any(|side| side.name == was);
            let now = if is_side { fought.meeting.army(part.side).to_owned() } else { unit.nation.clone() };
            let is_current = fought.meeting.has_army(&was) || (!is_side && units.iter().any(|it| it.nation == was));
            if is_current || fought.meeting.parts.iter().any(|part| part.flag == now) {
                continue;
            }
            battle.tell_nation_as(&was, &now);
            for part in fought.meeting.parts.iter_mut().filter(|part| part.flag == was) {
                part.flag.clone_from(&now);
            }
        }
        fought
    }

    /// The player's own map of a war, with the workbook that has its image.
    pub fn picture(&self) -> Option<(&MapPicture, &Book)> {
        Some((self.workbook.picture.as_ref()?, self.workbook.book()))
    }

    /// Sentences on whether a Map sheet is the war's map, and on what else is written on it.
    pub fn notes_on_picture(&self) -> Vec<String> {
        let Some(theatre) = &self.setup.theatre else { return Vec::new() };
        let Some((picture, book)) = self.picture() else {
            let unused =
                "The Map sheet is not used, since it has no picture with a province's name on it in a text box.";
            return self.workbook.book().sheet_named("Map").map(|_| unused.to_owned()).into_iter().collect();
        };
        let mut notes = vec!["The picture on the Map sheet is the war's map.".to_owned()];
        notes.extend(picture.other_labels(book, &theatre.land));
        notes
    }

    /// The `title` setting.
    pub fn stated_title(&self) -> Option<&str> {
        self.workbook.terms.title.as_deref()
    }

    pub fn headings(&self) -> Vec<TableHeadings> {
        self.workbook.headings(self.state.is_lasting())
    }

    /// What the player has written in the workbook for its own sake.
    pub fn annotations(&self) -> Annotations {
        self.workbook.annotations(&self.setup, &self.state)
    }

    /// Each battle that has not been set up: its name, and who is to meet whom.
    pub fn fixtures_to_come(&self) -> Vec<[String; 2]> {
        let named = |party: &FixtureArmy| match (party.army(&self.state), party) {
            (Some(army), _) => army.to_owned(),
            (_, FixtureArmy::WinnerOf(battle)) => format!("the winner of {battle}"),
            (_, FixtureArmy::LoserOf(battle) | FixtureArmy::Army(battle)) => format!("the loser of {battle}"),
        };
        let mut fixtures = Vec::new();
        for fixture in self.setup.to_come(&self.state) {
            let [attacker, defender] = SideId::BOTH.map(|side| listed(fixture.parties[side].iter().map(named), "and"));
            let is_left_open = attacker.is_empty() || defender.is_empty();
            let pairing = if is_left_open { String::new() } else { format!("{attacker} against {defender}") };
            fixtures.push([fixture.name.clone(), pairing]);
        }
        fixtures
    }

    /// The names of the battles that have a row and no result yet.
    pub fn remaining(&self) -> Vec<&str> {
        let mut names = Vec::new();
        if let Some(waiting) = &self.state.waiting {
            names.push(waiting.name.as_str());
        }
        names.extend(self.setup.to_come(&self.state).map(|fixture| fixture.name.as_str()));
        names
    }

    /// `None` while a war goes on, and for a list of fixtures.
    pub fn result(&self) -> Option<WarResult> {
        self.setup.result(&self.state)
    }

    pub fn is_over(&self) -> bool {
        if self.state.war.is_some() { self.result().is_some() } else { self.remaining().is_empty() }
    }

    /// A colour for each of two armies, as their battles give them.
    pub fn colours(&self, armies: &[String; 2]) -> [NationColour; 2] {
        let first = self.own_colour(&armies[0]).unwrap_or(Hue::Blue.rgb());
        let second = match self.own_colour(&armies[1]) {
            Some(own) if own != first => own,
            _ if first == Hue::Red.rgb() => Hue::Blue.rgb(),
            _ => Hue::Red.rgb(),
        };
        [first, second]
    }

    /// As on Sides, for the army or else its nation, or else the one that its nation's name begins with.
    fn own_colour(&self, army: &str) -> Option<NationColour> {
        let nation = self.state.units.iter().find(|unit| unit.army == army).map_or(army, |unit| &unit.nation);
        let chosen = self.setup.colour(army).or_else(|| self.setup.colour(nation));
        chosen.or_else(|| hue_in(nation).map(Hue::rgb))
    }

    /// The battle that waits, or else the one that is next unless orders or an action come first.
    #[cfg(any(test, feature = "page"))]
    pub fn next_meeting(&self) -> Option<crate::campaign::rules::state::Meeting> {
        use crate::campaign::rules::course::{CampaignRules, RemainingPlan, RunLimits};
        let is_between_seasons = self.state.map().is_some_and(|map| map.under_way().is_none());
        if self.state.waiting.is_some() {
            return self.state.waiting.clone();
        }
        if is_between_seasons && self.remaining().is_empty() {
            return None;
        }

        let setup = &self.setup;
        let state = &mut self.state.clone();
        let limits = RunLimits { seasons: Some(1), ask_action: true, ..RunLimits::default() };
        let mut plan = RemainingPlan::new(&limits, setup, state);
        let mut rules = CampaignRules { setup, state, warnings: &mut Vec::new(), is_trial: false };
        let fixture = rules.next(&mut plan).ok()??;
        Some(rules.meet(&fixture))
    }
}
