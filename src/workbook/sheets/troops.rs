//! The Troops sheet, which changes a combat system's troop types and adds to them.

use super::table::{Row, name};
use super::{Column, DropDownWords, Table, blank_with, owned, typed};
use crate::engine::battle::{Arm, Pace, Strength, TroopType, Troops, TypeId, Weapon};
use crate::engine::rules::settings::number;
use crate::engine::rules::{Combat, Ruleset};
use crate::problem::{Location, Problems};
use crate::words::{Worded, fold, worded};
use crate::xlsx::{NewCell, NewSheet, Style};

worded! {
    pub enum TroopsColumn {
        Type = "Type" | "troop type" | "troops" | "name",
        Strength = "Strength" | "sp" | "strength points",
        Rating = "Rating" | "cr" | "combat rating",
        Move = "Move" | "movement",
        Range = "Range",
        Fire = "Fire",
        CloseCombat = "Close combat" | "melee" | "close",
        Charge = "Charge",
        Weapon = "Weapon",
        Pace = "Pace",
        Figure = "Points a figure" | "figure" | "point value",
        CountsAs = "Counts as" | "arm",
        Assault = "Assault",
        Shooting = "Shooting",
        Save = "Save" | "saving throw",
        Hits = "Hits",
    }
}

use TroopsColumn as C;

impl Column for TroopsColumn {
    const SHEET: &'static str = "Troops";
    const HELP: &'static str =
        "Change a type, or add your own and put its name on the board. An empty cell keeps the usual value.";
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
            C::Assault,
            C::Shooting,
            C::Save,
            C::Hits,
        ],
    ];

    fn choices(self, _: DropDownWords) -> Vec<String> {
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
    pub fn under(combat: Combat) -> &'static [Self] {
        match combat {
            Combat::Viktory => &[C::Type, C::CountsAs, C::Assault, C::Shooting, C::Save, C::Hits],
            Combat::StrengthPoints => {
                &[C::Type, C::Strength, C::Move, C::Range, C::Fire, C::CloseCombat, C::Charge, C::CountsAs]
            }
            Combat::Rating => &[C::Type, C::Rating, C::Move, C::Weapon, C::Pace, C::Figure, C::CountsAs],
        }
    }

    /// The column that holds this one's values. On a sheet that was not made for strength points, Strength can only
    /// mean the rating; on one that was not made for Francesia, Shooting can only mean Fire.
    pub fn source(self, table: &Table<Self>) -> Self {
        let lacks = |columns: &[Self]| columns.iter().all(|it| table.col(*it).is_none());
        match self {
            C::Rating if lacks(&[C::Rating, C::Range, C::Fire, C::Shooting, C::CloseCombat]) => C::Strength,
            C::Fire if lacks(&[C::Fire, C::Assault, C::Save, C::Hits]) => C::Shooting,
            _ => self,
        }
    }

    /// The column that does this one's job under another combat system, or else what there is to say.
    fn counterpart(self, combat: Combat) -> Result<Self, &'static str> {
        match (combat, self) {
            (Combat::Viktory, C::Strength | C::Rating | C::Figure) => Ok(C::Hits),
            (Combat::Viktory, C::CloseCombat | C::Charge | C::Pace) => Ok(C::Assault),
            (Combat::Viktory, C::Fire) => Ok(C::Shooting),
            (Combat::Viktory, C::Move) => Err("All wings move alike, as wing_move on Rules says."),
            (Combat::Viktory, _) => {
                Err("Only types that count as artillery or light infantry shoot, as far as Rules says.")
            }
            (Combat::StrengthPoints, C::Assault) => Ok(C::CloseCombat),
            (Combat::StrengthPoints, C::Shooting) => Ok(C::Fire),
            (Combat::StrengthPoints, C::Weapon) => Ok(C::Range),
            (Combat::StrengthPoints, C::Pace) => Ok(C::Charge),
            (Combat::StrengthPoints, _) => Ok(C::Strength),
            (Combat::Rating, C::Range | C::Fire | C::Shooting) => Ok(C::Weapon),
            (Combat::Rating, C::Charge) => Ok(C::Pace),
            (Combat::Rating, _) => Ok(C::Rating),
        }
    }

    /// A type's value in this column, in a form that [`TroopsColumn::set`] reads.
    pub fn get(self, kind: &TroopType) -> String {
        match self {
            C::Type => kind.name.clone(),
            C::Strength | C::Rating | C::Hits => kind.strength.to_string(),
            C::Assault => kind.assault.to_string(),
            C::Shooting => kind.shooting.to_string(),
            C::Save => kind.save.to_string(),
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
            C::Hits => kind.strength = Strength::points(number(text, 1, TroopType::MOST_HITS.into())?),
            C::Assault => kind.assault = modifier()?,
            C::Shooting => kind.shooting = modifier()?,
            C::Save => kind.save = modifier()?,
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
    let mut troops = standard.clone();
    let mut seen = Vec::<(String, Location)>::new();
    let Some(table) = table else { return troops };
    for row in table.rows() {
        let Some(mut kind) = model(&row, &standard, combat, problems) else { continue };
        for &column in &C::under(combat)[1..] {
            row.read(column.source(table), problems, |text| match text.to_lowercase().split_once("if") {
                // The rules' own table writes a charge as "+1 if it moved into contact".
                Some((bonus, when)) if column == C::CloseCombat && when.contains("moved") => {
                    kind.close_combat = 0;
                    C::Charge.set(&mut kind, bonus)
                }
                _ => column.set(&mut kind, text),
            });
        }
        let place = row.place(C::Type);
        let name = kind.name.clone();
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

impl Table<TroopsColumn> {
    /// Warns of each unusual value that the combat system does not read, for the types that are `in_use`.
    pub fn warn_of_unread(&self, rules: &Ruleset, in_use: impl Fn(TypeId) -> bool, problems: &mut Problems) {
        let combat = rules.settings.combat;
        let read: Vec<C> = C::under(combat).iter().map(|column| column.source(self)).collect();
        for row in self.rows() {
            let Some(id) = rules.troops.find(&row.text(C::Type)).filter(|id| in_use(*id)) else { continue };
            let kind = &rules.troops[id];
            for &column in C::ALL.iter().filter(|column| !read.contains(column) && !row.text(**column).is_empty()) {
                let is_usual = |usual: &TroopType| {
                    let mut typed = usual.clone();
                    column.set(&mut typed, &row.text(column)).is_ok() && typed == *usual
                };
                let readers = Combat::ALL.iter().filter(|other| C::under(**other).contains(&column));
                let mut usual =
                    readers.filter_map(|it| model(&row, &it.standard_troops(), *it, &mut Problems::default()));
                let fix = match column.counterpart(combat) {
                    _ if is_usual(kind) || usual.any(|usual| is_usual(&usual)) => continue,
                    Ok(other) if !row.text(other.source(self)).is_empty() => continue,
                    Ok(other) => format!("Use a column headed {other}."),
                    Err(why) => why.to_owned(),
                };
                problems.warn(
                    row.place(column),
                    format!("Under {combat} combat, {column} does nothing for {}. {fix}", kind.name),
                );
            }
            let can_shoot = matches!(kind.arm, Arm::Artillery | Arm::LightInfantry);
            if combat == Combat::Viktory && kind.shooting != 0 && !can_shoot {
                let fix = "Have it count as light infantry or artillery, or use Assault.";
                problems.warn(
                    row.place(C::Shooting),
                    format!("As {}, {} never shoots, so Shooting does nothing. {fix}", kind.arm, kind.name),
                );
            }
        }
    }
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

/// The sheet for the rules' types, with the columns that their combat system reads. The five arms of Francesia have
/// nothing to show unless they are changed.
pub fn troops_sheet(rules: &Ruleset) -> NewSheet {
    let combat = rules.settings.combat;
    let plain = Combat::Viktory.standard_troops();
    let mut sheet = blank_with(C::under(combat), DropDownWords::of(rules, &[]));
    let credit = if combat == Combat::Rating { ", but for the ratings of foot and horse" } else { "" };
    sheet.rows[0] = vec![NewCell::new(format!("{} The figures are ours{credit}.", C::HELP), Style::Note)];
    let listed = rules.troops.iter().filter(|kind| combat != Combat::Viktory || plain.iter().all(|arm| arm != *kind));
    sheet.rows.extend(listed.map(|kind| C::under(combat).iter().map(|column| typed(column.get(kind))).collect()));
    sheet
}
