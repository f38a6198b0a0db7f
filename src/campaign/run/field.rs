//! From a row's Field to a workbook with the two armies on it.

use super::scenario::{campaign_field, faults_in_scenario, has_scenario};
use super::{Campaign, place_names};
use crate::campaign::rules::fault::FixturePart;
use crate::campaign::rules::fixture::Fixture;
use crate::campaign::rules::ground;
use crate::campaign::rules::state::Meeting;
use crate::campaign::sheets::colours::paint;
use crate::campaign::sheets::starter::built_in_names;
use crate::engine::battle::{Setup, Side, UnitSetup};
use crate::engine::rules::settings::SETTINGS;
use crate::engine::rules::{EventTable, Preset};
use crate::file_name::FileName;
use crate::problem::{Error, Problem, Problems};
use crate::seeds;
use crate::words::{Worded, listed, name_key, same, slug, suggestion};
use crate::workbook::board::Medium;
use crate::workbook::sheets::{
    Column, RulesColumn, TableEdition, TableSearch, WorkbookSetting, restate_rules, rules_sheet,
};
use crate::workbook::template::{BATTLES, Design, FIELDS};
use crate::workbook::{BattleOptions, FieldOrigin, WorkbookBattle, WorkbookReading, put_sheet, rules_from};
use crate::xlsx::{Book, Edit};

/// A battle that is ready to fight, in a workbook that needs nothing from the campaign.
pub(super) struct BattleToFight {
    pub battle: WorkbookBattle,
    pub file_name: String,
    /// The workbook of its field.
    pub field: FileName,
}

impl Campaign<'_> {
    /// The field, read under the battle's rules: its own, then the campaign's, the row's Preset and `--set`.
    /// The legend of a built-in field takes the colours of any `sides`.
    pub(super) fn read_field(&self, fixture: &Fixture, sides: &[Side]) -> Result<WorkbookReading, Vec<Problem>> {
        let field = fixture.field_name();
        let place = &self.sheets().place_of(&fixture.field.named_by);
        let options = self.options_for(fixture);
        let medium = self.workbook.terms.counters.unwrap_or(Medium::Typed);

        // A bare word is a built-in field first, so that a campaign means the same in any folder.
        let design = self.built_in_design(fixture, &options);
        let is_built_in = design.is_some();
        let (bytes, path) = if let Some(mut design) = design {
            design.title.clone_from(&fixture.name);
            for (own, side) in design.setup.sides.0.iter_mut().zip(sides.iter().rev()) {
                own.colour = side.colour;
            }
            (built_in(design, medium, &options), "field.xlsx".into())
        } else if let Some(path) = self.find_field(field) {
            (self.store.read(&path), path)
        } else {
            return Err(vec![Problem::at(place, no_such_field(field))]);
        };

        let options = if is_built_in { options } else { self.store.options_for(&path, &options) };
        let open = |bytes| WorkbookReading::open(bytes, &path, &options);
        let house_rules = &self.workbook.house_rules;
        let reading = match bytes {
            Ok(bytes) if house_rules.sheets().next().is_some() => {
                // The field's own rules say how the campaign's sheets are to be read.
                let settings = open(bytes.clone()).map(|reading| reading.terms.settings).unwrap_or_default();
                let mut found = Problems::default();
                house_rules.read(&settings, &mut found);
                if !found.errors.is_empty() {
                    return Err(found.errors);
                }
                house_rules.copy_into(bytes, &settings).and_then(open)
            }
            bytes => bytes.and_then(open),
        };

        let problems = match reading {
            Ok(mut reading) if reading.problems.errors.is_empty() => {
                if is_built_in && let Some(board) = &mut reading.board {
                    board.medium = medium;
                }
                let conflicts = reading.rules.conflicts();
                let mut faults: Vec<Problem> = conflicts.into_iter().map(|(_, why)| Problem::general(why)).collect();
                faults.append(&mut faults_in_scenario(&reading));
                if faults.is_empty() {
                    return Ok(reading);
                }
                faults
            }
            Ok(reading) => reading.problems.errors,
            Err(error) => error.problems,
        };
        Err(problems.iter().map(|problem| problem.told_at(place, &format!("In {field}, "))).collect())
    }

    /// Of two settings with one name, the later overrules the earlier.
    fn options_for(&self, fixture: &Fixture) -> BattleOptions {
        let terms = &self.workbook.terms;
        let mut set = terms.rules.clone();
        if let Some(preset) = fixture.preset {
            set.push((WorkbookSetting::Preset.to_string(), preset.to_string()));
        }
        set.extend_from_slice(&terms.flagged);
        let begun_under = Some(self.state.edition);
        let is_of_old_campaign = self.workbook.origin.is_old();
        BattleOptions { set, restart: true, begun_under, is_of_old_campaign, ..BattleOptions::default() }
    }

    /// `None` unless the fixture's field is a built-in one, or is to be rolled.
    fn built_in_design(&self, fixture: &Fixture, options: &BattleOptions) -> Option<Design> {
        if !fixture.has_random_field() {
            let field = fixture.field_name();
            return FIELDS.design(field).or_else(|_| BATTLES.design(field)).ok();
        }
        let is_spread = rules_from(&options.set).is_ok_and(|rules| rules.settings.stack_limit == 1);
        let seed = seeds::for_battle(self.state.seed, &name_key(&fixture.name));
        // With the rules of the field that has a river, since this one may.
        let mut design = FIELDS.design("river").ok()?;
        let grid = ground::grid(is_spread).unwrap_or_else(|| design.setup.grid.clone());
        let settings = rules_from(&options.set).map_or_else(|_| design.rules.settings.clone(), |rules| rules.settings);
        let own = self.workbook.house_rules.read(&settings, &mut Problems::default());
        let ground = ground::roll_for(&own, &grid, seed);
        if ground.values().any(|ground| *ground != ground.built_in()) {
            design.rules.terrains = own.terrains;
        }
        let names = place_names::letter(&ground, &self.places_at(fixture), &fixture.name);
        Some(design.with_ground(grid, ground).with_names(names))
    }

    /// The places in a battle's province, and then the province itself. None, unless the player has listed some.
    fn places_at(&self, fixture: &Fixture) -> Vec<&String> {
        let (Some(theatre), Some(site)) = (&self.setup.theatre, &fixture.site) else { return Vec::new() };
        match theatre.land.find(&site.province).map(|place| &theatre.land[place]) {
            Some(province) if !province.places.is_empty() => province.places.iter().chain([&province.name]).collect(),
            _ => Vec::new(),
        }
    }

    /// What a battle is fought for, so that its workbook can say so away from the campaign.
    fn prize_of(&self, fixture: &Fixture) -> Option<String> {
        if let (Some(theatre), Some(site)) = (&self.setup.theatre, &fixture.site) {
            let province = &theatre.land[theatre.land.find(&site.province)?];
            let name = province.name.strip_prefix("The ").map_or(province.name.clone(), |rest| format!("the {rest}"));
            let kind = if province.is_fortress { "fortress" } else { "province" };
            return Some(format!("the {kind} of {name}, in {}", self.setup.settings.date(site.season.into())));
        }
        let stake = fixture.listed.and_then(|_| self.annotations().of_battle(&fixture.name).stake);
        stake.or_else(|| self.state.politics().map(|_| "the goodwill of the country".to_owned()))
    }

    pub(super) fn find_field(&self, field: &str) -> Option<FileName> {
        let field = if cfg!(windows) { field.to_owned() } else { field.replace('\\', "/") };
        let names = ["", ".xlsx", ".xlsm"].map(|extension| format!("{field}{extension}"));
        let folders = [&self.path.folder(), &self.workbook.origin.home];
        let mut paths = folders.iter().flat_map(|folder| names.iter().map(|name| folder.within(name)));
        paths.find(|path| self.store.is_file(path)).or_else(|| self.moved(&field, &names))
    }

    /// A field that was named on another computer: in other letter case, or by a whole path that is not this one's.
    fn moved(&self, field: &str, names: &[String]) -> Option<FileName> {
        let is_whole = field.starts_with(['/', '\\']) || field.as_bytes().get(1) == Some(&b':');
        for name in names {
            let mut steps: Vec<&str> = name.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")).collect();
            if is_whole {
                // Only the file's own name means anything here.
                steps.drain(..steps.len().saturating_sub(1));
            }
            if let Some(path) = self.follow_in_any_case(&steps)
                && self.store.is_file(&path)
            {
                return Some(path);
            }
        }
        None
    }

    /// Where these steps lead from the campaign's folder. `None` if a folder on the way cannot be listed.
    fn follow_in_any_case(&self, steps: &[&str]) -> Option<FileName> {
        let mut path = self.path.folder();
        for step in steps {
            let entries = self.store.list(&path).ok()?;
            path = match entries.iter().find(|entry| entry.last().to_lowercase() == step.to_lowercase()) {
                Some(entry) => path.within(&entry.last()),
                None => path.within(step),
            };
        }
        Some(path)
    }

    /// Puts the armies on their field, and fills in the parts of the meeting.
    pub(super) fn set_up(&self, fixture: &Fixture, meeting: &mut Meeting) -> Result<BattleToFight, Error> {
        let read = |sides: &[Side]| self.read_field(fixture, sides).map_err(|problems| self.error(problems));
        let field = read(&[])?;
        let board = field.board.as_ref().ok_or_else(|| self.error(field.problems.errors.clone()))?;
        let ground = campaign_field(&field, board);
        let lined_up = self.setup.line_up(&self.state, meeting, &ground, &field.rules);
        let (mut setup, commanders) = lined_up.map_err(|faults| self.error(self.sheets().problems(faults)))?;
        paint(&mut setup, &self.setup, &self.state, board);
        let is_drawn = self.workbook.terms.counters == Some(Medium::Drawn);
        let reading = if is_drawn { read(&setup.sides.0)? } else { field };

        let is_built_in = built_in_names().any(|name| same(name, fixture.field_name()));
        let origin = if is_built_in { FieldOrigin::BuiltIn } else { FieldOrigin::Player };
        let file_name = format!("{}.{}", slug(&meeting.name, |_| true), reading.name.workbook_extension());
        let failed = |error: Error| self.cannot_set_up(fixture, &error.problems);
        let rules = ground.scenario.rules_for(&setup, &reading.rules);
        let side_meant = |name: &str| ground.scenario.side_meant(name, &setup);
        let bytes = reading.redeploy(&setup, &rules, &side_meant, commanders, origin).map_err(failed)?;
        let bytes = with_rules(bytes, &reading, meeting, self.prize_of(fixture), origin).map_err(failed)?;
        let options = BattleOptions { set: Vec::new(), restart: false, ..self.options_for(fixture) };
        let battle = WorkbookBattle::open(bytes, &(&file_name).into(), &options).map_err(failed)?;

        if let Some(why) = misreading(&setup, &battle.setup().units) {
            return Err(self.cannot_set_up(fixture, &[Problem::general(why)]));
        }
        Ok(BattleToFight { battle, file_name, field: reading.name })
    }

    fn cannot_set_up(&self, fixture: &Fixture, problems: &[Problem]) -> Error {
        let place = self.sheets().place_in(fixture, FixturePart::Name);
        let lead = format!("{} cannot be set up. ", fixture.name);
        self.error(problems.iter().map(|problem| problem.told_at(&place, &lead)).collect())
    }
}

fn no_such_field(field: &str) -> String {
    let fix = format!("Give a workbook's path from this one's folder, or {}.", listed(built_in_names(), "or"));
    format!("There is no field \"{field}\". {fix}{}", suggestion(field, built_in_names()))
}

/// Why the units that were `found` on a board are not those that were written there. A name that reads as something
/// else, or scenery in an army's colour, would put the books out.
fn misreading(written: &Setup, found: &[UnitSetup]) -> Option<String> {
    let is_found = |unit: &UnitSetup| found.iter().any(|other| other.name == unit.name && other.side == unit.side);
    if let Some(missing) = written.units.iter().find(|unit| !is_found(unit))
        && let Some(name) = &missing.name
    {
        return Some(format!("\"{name}\" is not understood on a board. Give it a plainer name."));
    }
    if found.len() != written.units.len() {
        let why = "Some of the field's scenery reads as troops. Give the armies other colours on a Sides sheet.";
        return Some(why.to_owned());
    }
    None
}

/// A sample battle's troops are left out, and its house rules are kept under any preset.
fn built_in(mut design: Design, medium: Medium, options: &BattleOptions) -> Result<Vec<u8>, Error> {
    let preset = options.set.iter().rev().find(|(name, _)| name == WorkbookSetting::Preset.word());
    let preset = preset.and_then(|(_, preset)| Preset::from_word(preset)).unwrap_or(design.preset);
    let usual = design.preset.settings();
    let mut settings = preset.settings();
    for setting in SETTINGS.iter().filter(|it| it.get(&design.rules.settings) != it.get(&usual)) {
        setting.set(&mut settings, &setting.get(&design.rules.settings)).map_err(Error::new)?;
    }
    if settings.combat != design.rules.settings.combat {
        design.rules.troops = settings.combat.standard_troops();
    }
    design.preset = preset;
    design.rules.settings = settings;
    design.about.clear();
    // The rows of its Units sheet are parts for the armies to fill.
    let is_scenario = has_scenario(&design.rules);
    design.setup.units.retain(|unit| is_scenario && unit.listed.is_some());
    design.workbook(medium)
}

/// The workbook with a Rules sheet that says all that the battle is fought under.
fn with_rules(
    bytes: Vec<u8>,
    reading: &WorkbookReading,
    meeting: &Meeting,
    prize: Option<String>,
    origin: FieldOrigin,
) -> Result<Vec<u8>, Error> {
    let book = Book::from_bytes(bytes)?;
    let terms = &reading.terms;
    let extras = [
        (WorkbookSetting::Title, Some(meeting.name.clone())),
        (WorkbookSetting::FoughtFor, prize),
        (WorkbookSetting::Seed, Some(meeting.seed.to_string())),
        (WorkbookSetting::TurnsPerRun, terms.turns_per_run.map(|turns| turns.to_string())),
        (WorkbookSetting::DragOrders, terms.drag_orders.then(|| "yes".to_owned())),
        (WorkbookSetting::Password, Some(terms.password.clone()).filter(|password| !password.is_empty())),
        (WorkbookSetting::Board, terms.board.clone()),
        (WorkbookSetting::Grid, terms.grid.map(|grid| grid.to_string())),
        (WorkbookSetting::Cells, terms.cells.map(|cells| cells.to_string())),
    ];
    let mut extras: Vec<_> = extras.into_iter().filter_map(|(extra, value)| Some((extra.word(), value?))).collect();
    if reading.rules.events != EventTable::default() {
        // Left empty, it would be turned on by the Events sheet.
        extras.push(("events", String::new()));
    }

    let edition = if reading.hints.is_of_old_campaign { TableEdition::First } else { TableEdition::default() };
    let old = TableSearch::under(&book, edition).find::<RulesColumn>(&mut Problems::default());
    let mut edit = Edit::new(&book);
    let sheet = rules_sheet(terms.preset, &reading.rules.settings, &extras);
    match old {
        Some(old) if origin == FieldOrigin::Player => restate_rules(&old, &sheet, &mut edit),
        _ => put_sheet(&book, old.map(|table| table.sheet), RulesColumn::SHEET, sheet, &mut edit)?,
    }
    Ok(edit.to_bytes()?)
}
