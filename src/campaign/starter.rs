//! The workbook of `new --campaign`: the Grayrock Revolution, from `battles/src/grayrock-campaign.toml`.

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Workbook, XlsxError};
use serde::Deserialize;

use super::roster::{ArmiesColumn, Status, Wing};
use super::schedule::BattlesColumn;
use super::settings::Own;
use crate::battle::{Arm, Quality};
use crate::commander::Commander;
use crate::problem::Error;
use crate::rules::Preset;
use crate::template::table::{Column, Offer, Table};
use crate::template::{BATTLES, FIELDS};
use crate::words::Worded;
use crate::workbook::board::Hue;
use crate::workbook::sheets::{Column as _, RulesColumn, SidesColumn};

const SOURCE: &str = include_str!("../../battles/src/grayrock-campaign.toml");

/// Each table's rows, with their cells in the order of its columns.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Source {
    title: String,
    sides: Vec<Vec<String>>,
    armies: Vec<Vec<String>>,
    battles: Vec<Vec<String>>,
}

/// The bytes of the workbook, which are the same every time.
pub fn starter() -> Result<Vec<u8>, Error> {
    let failed = |why: &dyn std::fmt::Display| Error::new(format!("The workbook could not be made: {why}"));
    build(toml::from_str(SOURCE).map_err(|why| failed(&why))?).map_err(|why| failed(&why))
}

fn build(Source { title, sides, armies, battles }: Source) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    for table in [battles_table(battles), armies_table(armies), sides_table(sides), rules_table(&title)] {
        workbook.push_worksheet(table.sheet()?);
    }
    workbook.save_to_buffer()
}

fn armies_on_sides() -> Offer {
    Offer::Range(format!("={}!$A${}:$A$40", SidesColumn::SHEET, Table::FIRST_ROW + 1))
}

fn battles_table(rows: Vec<Vec<String>>) -> Table {
    use BattlesColumn as C;
    let army = |column: C, tip| Column::new(column, 26, tip).offering(armies_on_sides());
    let (own, support) = ("An army, or: winner of, loser of an earlier battle.", "Any armies that fight on its side.");
    let columns = vec![
        Column::new(C::Battle, 22, "A name of its own."),
        Column::new(C::Field, 16, "A built-in field, or a workbook's path from this one's folder.")
            .offering(Offer::words(FIELDS.names().chain(BATTLES.names()))),
        army(C::Attacker, own),
        army(C::Defender, own),
        army(C::AttackerSupport, support),
        army(C::DefenderSupport, support),
        Column::new(C::Preset, 14, "Empty follows the Rules sheet, or else the field.").offering(Offer::words(Preset::words())),
        Column::new(C::Winner, 14, "Filled in for you. After a battle on the table, type the army, or draw.").offering(armies_on_sides()),
        Column::new(C::Order, 13, "Filled in for you. Leave it empty in a new row."),
    ];
    let help = "Fought from the top by: boardless campaign FILE. Add --battles 1 for one at a time, or --set-up to fight \
                the next yourself. After a draw the defender goes on as the winner. Add rows whenever you like.";
    Table { name: C::SHEET, help: help.to_owned(), columns, rows, spare: 6 }
}

fn armies_table(rows: Vec<Vec<String>>) -> Table {
    use ArmiesColumn as C;
    let columns = vec![
        Column::new(C::Army, 18, "").offering(armies_on_sides()),
        Column::new(C::Nation, 16, "If empty, the army's name."),
        Column::new(C::Name, 28, "A name of its own."),
        Column::new(C::Type, 16, "Civil War types, such as foot and horse, will do too.").offering(Offer::words(Arm::words())),
        Column::new(C::Quality, 11, "It counts under the Civil War presets.").offering(Offer::words(Quality::words())),
        Column::new(C::Wing, 11, "As the army sees it. If empty, one is chosen.").offering(Offer::words(Wing::words())),
        Column::new(C::Status, 12, "Only the ready take the field. Empty means ready.").offering(Offer::words(Status::words())),
        Column::new(C::Strength, 12, "Under the Civil War presets: what is left, such as 2/4. Empty is full.").as_text(),
        Column::new(C::Number, 12, "Filled in for you. Leave it empty for a recruit."),
    ];
    let help = "A row for each unit and general. Status and Strength are brought up to date after each battle, and you \
                may change them. Add recruits at any time; move a unit by changing its Army.";
    Table { name: C::SHEET, help: help.to_owned(), columns, rows, spare: 12 }
}

fn sides_table(rows: Vec<Vec<String>>) -> Table {
    use SidesColumn as C;
    let columns = vec![
        Column::new(C::Side, 22, "An army or a nation."),
        Column::new(C::Colour, 14, "A name, or a hex value.").offering(Offer::words(Hue::words())).as_text(),
        Column::new(C::Command, 14, "From -2 to +2."),
        Column::new(C::Reserves, 14, "Points for each battle."),
        Column::new(C::Commander, 14, "With player, its battles wait for you.").offering(Offer::words(Commander::words())),
    ];
    let help = "How each army is led in the battles that are its own. With no Commander, it attacks or defends as its row on Battles says.";
    Table { name: C::SHEET, help: help.to_owned(), columns, rows, spare: 4 }
}

fn rules_table(title: &str) -> Table {
    let own = Own::ALL.iter().map(|own| {
        let (usual, help) = own.help();
        [own.word(), if *own == Own::Title { title } else { "" }, usual, help]
    });
    let preset = ["preset", "", "the field's own", "The rules for each battle that has no Preset."];
    let columns = [("Setting", 20), ("Value", 26), ("If left empty", 18), ("Help", 70)];
    let help = "Any setting of a battle's Rules sheet, such as break_at, may be added below. It then holds for every battle.";
    Table {
        name: RulesColumn::SHEET,
        help: help.to_owned(),
        columns: columns.map(|(header, width)| Column::new(header, width, "")).into(),
        rows: own.chain([preset]).map(|row| row.map(str::to_owned).into()).collect(),
        spare: 6,
    }
}
