//! A campaign's tables as an editor offers them: with the columns and the lists of a new workbook, and a line of help.

use super::super::armies::ArmiesColumn;
use super::super::battles::BattlesColumn;
use super::super::moves::MovesColumn;
use super::super::politics::PoliticsColumn;
use super::super::provinces::ProvincesColumn;
use super::super::read::quietly;
use super::super::realms::RealmsColumn;
use super::super::recruits::RecruitsColumn;
use super::super::remarks::CampaignNotesColumn;
use super::super::spare_names::SpareNamesColumn;
use super::super::starter;
use super::CampaignDraft;
use crate::campaign::rules::war::WarKind;
use crate::engine::battle::Arm;
use crate::engine::rules::{Ruleset, Settings};
use crate::problem::Error;
use crate::words::{Worded, same};
use crate::workbook::sheets::editing::TableForm;
use crate::workbook::sheets::{self, Column, DropDownWords, RulesColumn, SidesColumn, TroopsColumn, namesakes};
use crate::workbook::{HouseSheet, rules_from};
use crate::xlsx::{Book, CellRange, CellRef, ColumnDropDown, Edit, NewSheet};

/// How far down a list of names is offered, and how far down it reads.
const LISTED_ROWS: u32 = 500;
const KEPT_NUMBER: &str = "Written for you, so that a renamed row keeps its past. Leave it as it is.";
const FIELD: &str = "A built-in field, or the name of a workbook that you have added. If empty, usual_field on Rules.";

/// The names that the campaign has so far.
#[derive(Default)]
struct CampaignNames {
    armies: Vec<String>,
    nations: Vec<String>,
    provinces: Vec<String>,
    troop_types: Vec<String>,
}

fn form<C: Column>(blank: NewSheet, help: &'static str, tips: &[(C, &'static str)]) -> TableForm {
    let mut form = TableForm::of::<C>(blank);
    form.help = help;
    for (column, tip) in tips {
        if let Some(column) = form.column_mut(column.word()) {
            column.help = tip;
        }
    }
    form
}

fn offer(mut form: TableForm, heading: &str, choices: Vec<String>) -> TableForm {
    if let Some(column) = form.column_mut(heading) {
        column.choices = choices;
    }
    form
}

impl CampaignDraft {
    pub fn forms(&self) -> Vec<TableForm> {
        let names = self.names();
        let given = self.reading.as_ref().and_then(|reading| rules_from(&reading.workbook.terms.rules).ok());
        let rules = given.unwrap_or_else(|| Ruleset::new(Settings::default()));
        let words = DropDownWords::of(&rules, &[]);

        let mut forms = Vec::new();
        let mut realms_sheet = None;
        if self.war == WarKind::Map {
            let sides_sheet = namesakes(&self.book, SidesColumn::SHEET).first().map(|sheet| sheet.id);
            let realms = realms(&names).apart_from(sides_sheet);
            realms_sheet = realms.sheet_in(&self.book);
            forms.extend([
                realms,
                provinces(&names),
                armies(self.war, &names),
                moves(&names),
                battles(self.war, &names),
            ]);
        } else {
            forms.extend([battles(self.war, &names), armies(self.war, &names)]);
        }
        if self.war == WarKind::Politics && quietly::<PoliticsColumn>(&self.book).is_some() {
            let help = "The score. Tokens and Demoralisation count as you leave them.";
            forms.push(form::<PoliticsColumn>(sheets::blank::<PoliticsColumn>(words), help, &[]));
        }

        let help = "The campaign's own settings, and any of a battle's that are to hold for every battle.";
        forms.push(form::<RulesColumn>(starter::blank_rules_sheet(self.war), help, &[]));
        forms.extend([sides(self.war, &names).apart_from(realms_sheet), recruits(&names)]);
        let armies_sheet = quietly::<ArmiesColumn>(&self.book).map(|table| table.sheet);
        forms.push(spare_names(&names).apart_from(armies_sheet));
        for &sheet in HouseSheet::ALL {
            forms.push(TableForm::of_house_rules(sheet, words, &rules));
        }
        let help = if self.war == WarKind::Map {
            "Your own words, for the write-up. Under Battle give a battle, a season such as Season 3, or nothing for the whole war."
        } else {
            "Your own words, for the write-up. Leave Battle empty for a note on the whole campaign."
        };
        let mut notes = sheets::blank::<CampaignNotesColumn>(words);
        notes.widths = vec![24.0, 100.0];
        forms.push(form::<CampaignNotesColumn>(notes, help, &[]));
        forms
    }

    /// The usual ones, and then the player's own.
    pub fn troop_types(&self) -> Vec<String> {
        let mut types: Vec<String> = Arm::words().map(str::to_owned).collect();
        let own = self.reading.as_ref().and_then(|reading| reading.workbook.house_rules.troops.as_ref());
        for name in own.iter().flat_map(|table| table.rows()).map(|row| row.text(TroopsColumn::Type)) {
            if !name.is_empty() && !types.iter().any(|known| same(known, &name)) {
                types.push(name);
            }
        }
        types
    }

    fn names(&self) -> CampaignNames {
        let mut names = CampaignNames { troop_types: self.troop_types(), ..CampaignNames::default() };
        let Some(reading) = &self.reading else { return names };
        names.armies = reading.state.armies().into_iter().map(str::to_owned).collect();
        if let Some(theatre) = &reading.setup.theatre {
            let realms = &theatre.realms;
            names.nations = realms.as_listed().into_iter().map(|realm| realms[realm].name.clone()).collect();
            names.provinces = theatre.land.provinces.iter().map(|province| province.name.clone()).collect();
            return names;
        }
        for unit in &reading.state.units {
            if !names.nations.contains(&unit.nation) {
                names.nations.push(unit.nation.clone());
            }
        }
        names
    }
}

/// Where there is no such sheet each nation is a realm, so a new one lists them all.
fn realms(names: &CampaignNames) -> TableForm {
    let rows = names.nations.iter().map(|nation| vec![nation.clone()]).collect();
    let tips = [
        (RealmsColumn::Realm, "A new name is carried through the other tables, and through past seasons."),
        (RealmsColumn::Colour, "On the map and in its battles: a name, or a hex value such as #2F5597."),
        (
            RealmsColumn::Commander,
            "With player, you give its orders. Attack plays to win, rush makes for the nearest centre, hold never moves, and random wanders.",
        ),
        (RealmsColumn::AllyOf, "One realm or several. Allies support each other, and leave each other's land alone."),
        (RealmsColumn::Number, KEPT_NUMBER),
    ];
    form(starter::realms_sheet(rows, &names.nations), "The countries that are at war.", &tips)
}

fn provinces(names: &CampaignNames) -> TableForm {
    let tips = [
        (ProvincesColumn::Province, "A new name is carried through the other tables, and through past seasons."),
        (ProvincesColumn::Neighbours, "Names with commas between. One mention joins both."),
        (ProvincesColumn::Owner, "A realm, or empty. It is brought up to date after each season."),
        (ProvincesColumn::Centre, "A realm keeps an army for each centre that it owns."),
        (ProvincesColumn::Field, FIELD),
        (ProvincesColumn::X, "How far across the map it lies. If empty, it is laid out for you."),
        (ProvincesColumn::Y, "How far down the map it lies."),
        (ProvincesColumn::Capital, "Yes, or the realm whose capital it is. A realm that has lost it raises nothing."),
        (ProvincesColumn::Fortress, "It does not change hands until it has been besieged."),
        (
            ProvincesColumn::Places,
            "Its villages, rivers and hills, with commas between. They name its battles and fields.",
        ),
        (ProvincesColumn::Number, KEPT_NUMBER),
    ];
    form(starter::provinces_sheet(Vec::new(), &names.nations), "The land that is fought over.", &tips)
}

fn armies(war: WarKind, names: &CampaignNames) -> TableForm {
    let tips = [
        (ArmiesColumn::Army, "Change it to transfer the unit."),
        (ArmiesColumn::Nation, "If empty, the army's name. On a map, it is the army's realm."),
        (ArmiesColumn::Province, "Where the army stands. Any one of its rows is enough."),
        (ArmiesColumn::Name, "Its own, within its army and its nation."),
        (ArmiesColumn::Type, "A troop type, or general."),
        (ArmiesColumn::Quality, "Empty is trained."),
        (ArmiesColumn::Wing, "As the army itself sees them. If empty, one is chosen."),
        (ArmiesColumn::Rating, "For a general, -2 to +2. The senior general's is his army's command."),
        (ArmiesColumn::Status, "Empty is ready. Only the ready take the field."),
        (ArmiesColumn::Strength, "Under the Civil War rules, what is left: 2/4. Empty is full."),
        (ArmiesColumn::Number, KEPT_NUMBER),
    ];
    let blank = starter::armies_sheet(war, Vec::new(), &names.armies, &names.nations, &names.provinces);
    offer(form(blank, "A row for each unit and general.", &tips), ArmiesColumn::Type.word(), names.troop_types.clone())
}

fn moves(names: &CampaignNames) -> TableForm {
    let tips = [
        (MovesColumn::Season, "If empty, the next one."),
        (MovesColumn::To, "The province that it moves to, or the army that it supports."),
        (MovesColumn::Status, "Written for you."),
    ];
    let targets = [&names.provinces[..], &names.armies].concat();
    form(starter::moves_sheet_with(&names.armies, &targets), "Each army's order, season by season.", &tips)
}

fn battles(war: WarKind, names: &CampaignNames) -> TableForm {
    let army = "An army, or \"winner of\" or \"loser of\" an earlier battle.";
    let support = "More armies, with commas between.";
    let lost = "How many units it lost, in a battle on the table.";
    let tips = [
        (BattlesColumn::Field, FIELD),
        (BattlesColumn::Attacker, army),
        (BattlesColumn::Defender, army),
        (BattlesColumn::AttackerSupport, support),
        (BattlesColumn::DefenderSupport, support),
        (BattlesColumn::Preset, "If empty, the preset on Rules, or else the field's."),
        (BattlesColumn::Winner, "Written for you. Type it for a battle that you fought on the table."),
        (BattlesColumn::AttackerLost, lost),
        (BattlesColumn::DefenderLost, lost),
        (BattlesColumn::Order, KEPT_NUMBER),
    ];
    let help = match war {
        WarKind::Fixtures => "They are fought from the top.",
        WarKind::Politics | WarKind::Map => "The war adds a row for each battle. A row of your own is fought next.",
    };
    form(starter::battles_sheet(war, Vec::new(), &names.armies), help, &tips)
}

fn sides(war: WarKind, names: &CampaignNames) -> TableForm {
    let tips = [
        (SidesColumn::Side, "An army or a nation."),
        (SidesColumn::Reserves, "Francesia only: the re-rolls that it has in each battle."),
        (
            SidesColumn::Commander,
            "If empty, it attacks or defends as the battle has it. With player, its battles wait for you.",
        ),
    ];
    let form = form(starter::sides_sheet(war, Vec::new()), "How any army or nation fights its battles.", &tips);
    offer(form, SidesColumn::Side.word(), [&names.nations[..], &names.armies].concat())
}

fn recruits(names: &CampaignNames) -> TableForm {
    let tips = [
        (RecruitsColumn::Weight, "A type with twice the weight comes twice as often."),
        (RecruitsColumn::Nation, "If empty, any. A nation that has rows of its own uses only those."),
        (RecruitsColumn::Called, "A word for their names, such as Lancers."),
    ];
    let mut types = names.troop_types.clone();
    types.retain(|kind| kind != Arm::General.word());
    let form = form(starter::recruits_sheet(Vec::new(), &names.nations), "What recruits turn out to be.", &tips);
    offer(form, RecruitsColumn::Type.word(), types)
}

fn spare_names(names: &CampaignNames) -> TableForm {
    let tips = [(SpareNamesColumn::Nation, "If empty, any nation may use the name.")];
    let help = "Names for new generals and regiments, which are used from the top.";
    form(starter::spare_names_sheet(Vec::new(), &names.nations), help, &tips)
}

/// The cells of a column, from below its heading.
fn cells_under<C: Column>(book: &Book, column: C) -> Option<(&'static str, CellRange)> {
    let table = quietly::<C>(book)?;
    let col = table.col(column)?;
    Some((C::SHEET, CellRange::new(CellRef::new(table.header_row + 1, col), CellRef::new(LISTED_ROWS, col))))
}

/// A new workbook with drop-down lists that offer whatever realms and provinces it comes to have.
pub fn with_lists_of_names(bytes: Vec<u8>) -> Result<Vec<u8>, Error> {
    let book = &Book::from_bytes(bytes)?;
    let realms = cells_under(book, RealmsColumn::Realm);
    let provinces = cells_under(book, ProvincesColumn::Province);
    let lists = [
        (cells_under(book, RealmsColumn::AllyOf), realms),
        (cells_under(book, ProvincesColumn::Owner), realms),
        (cells_under(book, ArmiesColumn::Nation), realms),
        (cells_under(book, RecruitsColumn::Nation), realms),
        (cells_under(book, SpareNamesColumn::Nation), realms),
        (cells_under(book, ArmiesColumn::Province), provinces),
        (cells_under(book, MovesColumn::To), provinces),
    ];
    let mut edit = Edit::new(book);
    for list in lists {
        let (Some((name, cells)), Some((source, names))) = list else { continue };
        let Some(sheet) = book.sheet_named(name) else { continue };
        // Both lists of names are in column A.
        let formula = format!("{source}!$A${}:$A${}", names.first.row + 1, names.last.row + 1);
        edit.add_drop_down(sheet.id, ColumnDropDown { cells, formula });
    }
    Ok(edit.to_bytes()?)
}
