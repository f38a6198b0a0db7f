//! The Troops sheet, which changes a combat system's troop types and adds to them.

use super::table::{Row, name};
use super::{Column, Lists, Table, blank_with, owned, typed};
use crate::engine::battle::{Arm, Pace, Strength, TroopType, Troops, Weapon};
use crate::engine::rules::Combat;
use crate::engine::rules::settings::number;
use crate::problem::{Location, Problems};
use crate::words::{Worded, fold, worded};
use crate::xlsx::NewSheet;

worded! {
    pub enum TroopsColumn {
        Type = "Type" | "troop type" | "troops" | "name",
        Strength = "Strength" | "sp" | "strength points",
        Rating = "Rating" | "cr" | "combat rating",
        Move = "Move" | "movement",
        Range = "Range",
        Fire = "Fire" | "shooting",
        CloseCombat = "Close combat" | "melee" | "close",
        Charge = "Charge",
        Weapon = "Weapon",
        Pace = "Pace",
        Figure = "Points a figure" | "figure" | "point value",
        CountsAs = "Counts as" | "arm",
    }
}

use TroopsColumn as C;

impl Column for TroopsColumn {
    const SHEET: &'static str = "Troops";
    const HELP: &'static str = "Change these types, or add your own. An empty cell keeps the usual value. The figures are our stand-ins, but for the combat ratings of foot and horse.";
    const NEEDED: &'static [&'static [Self]] = &[
        &[C::Type],
        &[
            C::Strength,
            C::Rating,
            C::Move,
            C::Range,
            C::Fire,
            C::CloseCombat,
            C::Charge,
            C::Weapon,
            C::Pace,
            C::Figure,
            C::CountsAs,
        ],
    ];

    fn choices(self, _: Lists) -> Vec<String> {
        match self {
            C::Weapon => owned(Weapon::words().chain([NONE])),
            C::Pace => owned(Pace::words().chain([NONE])),
            C::CountsAs => owned(Arm::words().filter(|word| *word != Arm::General.word())),
            _ => Vec::new(),
        }
    }

    fn width(self) -> f64 {
        if matches!(self, C::Type | C::CountsAs | C::Figure) { 18.0 } else { 13.0 }
    }

    fn is_telltale(text: &str) -> bool {
        Arm::from_word(text).is_some()
    }
}

const NONE: &str = "none";

impl TroopsColumn {
    /// The columns that a combat system reads.
    fn under(combat: Combat) -> &'static [Self] {
        match combat {
            Combat::Viktory => &[C::Type, C::CountsAs],
            Combat::StrengthPoints => {
                &[C::Type, C::Strength, C::Move, C::Range, C::Fire, C::CloseCombat, C::Charge, C::CountsAs]
            }
            Combat::Rating => &[C::Type, C::Rating, C::Move, C::Weapon, C::Pace, C::Figure, C::CountsAs],
        }
    }

    /// A type's value in this column, in a form that [`TroopsColumn::set`] reads.
    pub fn get(self, kind: &TroopType) -> String {
        match self {
            C::Type => kind.name.clone(),
            C::Strength | C::Rating => kind.strength.to_string(),
            C::Move => kind.movement.to_string(),
            C::Range => kind.range.to_string(),
            C::Fire => kind.fire.to_string(),
            C::CloseCombat => kind.close_combat.to_string(),
            C::Charge => kind.charge.to_string(),
            C::Weapon => kind.weapon.map_or(NONE, Worded::word).to_owned(),
            C::Pace => kind.pace.map_or(NONE, Worded::word).to_owned(),
            C::Figure => kind.figure.to_string(),
            C::CountsAs => kind.arm.to_string(),
        }
    }

    /// The error is a sentence that says what would do.
    pub fn set(self, kind: &mut TroopType, text: &str) -> Result<(), String> {
        let is_none = matches!(fold(text).as_str(), NONE | "no");
        let modifier = || if is_none { Ok(0) } else { number(text, -6, 6) };
        match self {
            C::Type => kind.name = TroopType::plain(text, kind.arm).name,
            C::Strength => kind.strength = Strength::points(number(text, 1, Strength::MOST.into())?),
            C::Rating => {
                kind.strength = Strength::parse(text).filter(|it| (1..=Strength::MOST).contains(&it.total())).ok_or_else(|| {
                    format!("\"{text}\" is not a rating. Give 1 to 999 in all, as one number or as pikes and sleeves (23+12+12).")
                })?;
            }
            C::Move => kind.movement = if is_none { 0 } else { number(text, 0, 25)? },
            C::Range => kind.range = if is_none { 0 } else { number(text, 0, 50)? },
            C::Fire => kind.fire = modifier()?,
            C::CloseCombat => kind.close_combat = modifier()?,
            C::Charge => kind.charge = modifier()?,
            C::Weapon => kind.weapon = (!is_none).then(|| Weapon::read(text)).transpose()?,
            C::Pace => kind.pace = (!is_none).then(|| Pace::read(text)).transpose()?,
            C::Figure => kind.figure = number(text, 1, 99)?,
            C::CountsAs => kind.arm = Arm::read(text)?,
        }
        Ok(())
    }
}

/// The combat system's own types, with the sheet's rows laid over them.
pub fn read_troops(table: Option<&Table<TroopsColumn>>, combat: Combat, problems: &mut Problems) -> Troops {
    let standard = combat.standard_troops();
    let (mut troops, mut seen) = (standard.clone(), Vec::<(String, Location)>::new());
    let Some(table) = table else { return troops };
    // On a sheet that was not made for strength points, Strength can only mean the rating.
    let has_ratings = [C::Rating, C::Range, C::Fire, C::CloseCombat].into_iter().any(|it| table.col(it).is_some());
    for row in table.rows() {
        let Some(mut kind) = model(&row, &standard, combat, problems) else { continue };
        for &column in &C::under(combat)[1..] {
            let cell = if column == C::Rating && !has_ratings { C::Strength } else { column };
            row.read(cell, problems, |text| match text.to_lowercase().split_once("if") {
                // The rules' own table writes a charge as "+1 if it moved into contact".
                Some((bonus, when)) if column == C::CloseCombat && when.contains("moved") => {
                    kind.close_combat = 0;
                    C::Charge.set(&mut kind, bonus)
                }
                _ => column.set(&mut kind, text),
            });
        }
        let (place, name) = (row.place(C::Type), kind.name.clone());
        if let Some((_, first)) = seen.iter().find(|(other, _)| crate::words::same(other, &name)) {
            problems.error(&place, format!("The type {name} is listed already, at {first}. Delete one of the rows."));
        } else if kind.arm == Arm::General {
            problems.error(
                &place,
                "Generals neither fight nor take hits, so they cannot be a troop type. Delete this row.",
            );
        } else if !troops.put(kind) {
            problems.error(&place, "The limit is 250 troop types. Delete the rows from here down.");
            break;
        }
        seen.push((name, place));
    }
    troops
}

/// The type that a row starts from: the one that it names, or else one of the arm that it counts as.
fn model(row: &Row<C>, standard: &Troops, combat: Combat, problems: &mut Problems) -> Option<TroopType> {
    let word = row.need(C::Type, "the name of the troop type", problems, name)?;
    let abbreviated = || standard.named(Arm::from_word(&word)?.word());
    if let Some(known) = standard.named(&word).or_else(abbreviated) {
        return Some(standard[known].clone());
    }
    let arm = Arm::from_word(&row.text(C::CountsAs)).or(Arm::from_word(&word));
    let like = standard.find(&word).or_else(|| standard.of_arm(arm?));
    let like = like.or_else(|| standard.find(word.rsplit(' ').next()?));
    if like.is_none() && combat == Combat::Viktory && row.text(C::CountsAs).is_empty() {
        let fix = "Give infantry, militia, light infantry, cavalry or artillery in a column headed Counts as.";
        problems.error(
            row.place(C::CountsAs),
            format!("Under viktory combat, {word} must fight as one of the five arms. {fix}"),
        );
    }
    let mut kind = standard[like.or(standard.of_arm(Arm::Infantry))?].clone();
    kind.arm = arm.unwrap_or(kind.arm);
    C::Type.set(&mut kind, &word).ok()?;
    Some(kind)
}

/// The sheet for these types, with the columns that the combat system reads.
pub fn troops_sheet(troops: &Troops, combat: Combat) -> NewSheet {
    let columns = C::under(combat);
    let mut sheet = blank_with(columns, Lists { troops, nations: &[] });
    sheet.rows.extend(troops.iter().map(|kind| columns.iter().map(|column| typed(column.get(kind))).collect()));
    sheet
}
