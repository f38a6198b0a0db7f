//! The Troops sheet, which changes a combat system's troop types and adds to them.

use super::{Column, DropDownWords, Row, Table, blank_with, name, owned, typed};
use crate::engine::battle::{Arm, Pace, Strength, TroopType, Troops, TypeId, Weapon};
use crate::engine::rules::settings::number;
use crate::engine::rules::{Combat, Ruleset};
use crate::problem::{Location, Problems};
use crate::words::{Worded, fold, same, worded};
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

impl Column for TroopsColumn {
    const SHEET: &'static str = "Troops";
    const OTHER_NAMES: &'static [&'static str] = &["Troop Types", "Unit Types", "Types", "Troop Stats", "Unit Stats"];
    const IS_COMMONPLACE: bool = true;
    const HELP: &'static str =
        "Change a type, or add your own and put its name on the board. An empty cell keeps the usual value.";
    const NEEDED: &'static [&'static [Self]] = &[
        &[Self::Type],
        &[
            Self::Strength,
            Self::Rating,
            Self::Move,
            Self::Range,
            Self::Fire,
            Self::CloseCombat,
            Self::Charge,
            Self::Weapon,
            Self::Pace,
            Self::Figure,
            Self::CountsAs,
            Self::Assault,
            Self::Shooting,
            Self::Save,
            Self::Hits,
        ],
    ];

    fn other_headings(self) -> &'static [&'static str] {
        match self {
            Self::Type => &["unit type", "unit"],
            Self::Strength => &["str"],
            Self::Move => &["speed"],
            Self::Fire => &["firing"],
            Self::CloseCombat => &["hand to hand"],
            Self::CountsAs => &["fights as", "treat as", "based on"],
            Self::Hits => &["hit points", "hp", "wounds"],
            _ => &[],
        }
    }

    fn choices(self, _: DropDownWords) -> Vec<String> {
        match self {
            Self::Weapon => owned(Weapon::words().chain([NONE])),
            Self::Pace => owned(Pace::words().chain([NONE])),
            Self::CountsAs => owned(Arm::words().filter(|word| *word != Arm::General.word())),
            _ => Vec::new(),
        }
    }

    fn width(self) -> f64 {
        if matches!(self, Self::Type | Self::CountsAs | Self::Figure) { 18.0 } else { 13.0 }
    }

    fn is_telltale(text: &str) -> bool {
        text.split_whitespace().any(|word| Arm::from_word(word).is_some())
    }
}

const NONE: &str = "none";

impl TroopsColumn {
    /// The columns that a combat system reads.
    pub fn under(combat: Combat) -> &'static [Self] {
        match combat {
            Combat::Viktory => &[Self::Type, Self::CountsAs, Self::Assault, Self::Shooting, Self::Save, Self::Hits],
            Combat::StrengthPoints => &[
                Self::Type,
                Self::Strength,
                Self::Move,
                Self::Range,
                Self::Fire,
                Self::CloseCombat,
                Self::Charge,
                Self::CountsAs,
            ],
            Combat::Rating => {
                &[Self::Type, Self::Rating, Self::Move, Self::Weapon, Self::Pace, Self::Figure, Self::CountsAs]
            }
        }
    }

    /// The column that holds this one's values. On a sheet that was not made for strength points, Strength can only
    /// mean the rating; on one that was not made for Francesia, Shooting can only mean Fire.
    pub fn source(self, table: &Table<Self>) -> Self {
        let lacks = |columns: &[Self]| columns.iter().all(|it| table.col(*it).is_none());
        match self {
            Self::Rating if lacks(&[Self::Rating, Self::Range, Self::Fire, Self::Shooting, Self::CloseCombat]) => {
                Self::Strength
            }
            Self::Fire if lacks(&[Self::Fire, Self::Assault, Self::Save, Self::Hits]) => Self::Shooting,
            _ => self,
        }
    }

    /// The column that does this one's job under another combat system, or else what there is to say.
    fn counterpart(self, combat: Combat) -> Result<Self, &'static str> {
        match (combat, self) {
            (Combat::Viktory, Self::Strength | Self::Rating | Self::Figure) => Ok(Self::Hits),
            (Combat::Viktory, Self::CloseCombat | Self::Charge | Self::Pace) => Ok(Self::Assault),
            (Combat::Viktory, Self::Fire) => Ok(Self::Shooting),
            (Combat::Viktory, Self::Move) => Err("All wings move alike, as wing_move on Rules says."),
            (Combat::Viktory, _) => {
                Err("Only types that count as artillery or light infantry shoot, as far as Rules says.")
            }
            (Combat::StrengthPoints, Self::Assault) => Ok(Self::CloseCombat),
            (Combat::StrengthPoints, Self::Shooting) => Ok(Self::Fire),
            (Combat::StrengthPoints, Self::Weapon) => Ok(Self::Range),
            (Combat::StrengthPoints, Self::Pace) => Ok(Self::Charge),
            (Combat::StrengthPoints, _) => Ok(Self::Strength),
            (Combat::Rating, Self::Range | Self::Fire | Self::Shooting) => Ok(Self::Weapon),
            (Combat::Rating, Self::Charge) => Ok(Self::Pace),
            (Combat::Rating, _) => Ok(Self::Rating),
        }
    }

    /// A type's value in this column, in a form that [`TroopsColumn::set`] reads.
    pub fn get(self, kind: &TroopType) -> String {
        match self {
            Self::Type => kind.name.clone(),
            Self::Strength | Self::Rating | Self::Hits => kind.strength.to_string(),
            Self::Assault => kind.assault.to_string(),
            Self::Shooting => kind.shooting.to_string(),
            Self::Save => kind.save.to_string(),
            Self::Move => kind.movement.to_string(),
            Self::Range => kind.range.to_string(),
            Self::Fire => kind.fire.to_string(),
            Self::CloseCombat => kind.close_combat.to_string(),
            Self::Charge => kind.charge.to_string(),
            Self::Weapon => kind.weapon.map_or(NONE, Worded::word).to_owned(),
            Self::Pace => kind.pace.map_or(NONE, Worded::word).to_owned(),
            Self::Figure => kind.figure.to_string(),
            Self::CountsAs => kind.arm.to_string(),
        }
    }

    /// The error is a sentence that says what would do.
    pub fn set(self, kind: &mut TroopType, text: &str) -> Result<(), String> {
        let is_none = matches!(fold(text).as_str(), NONE | "no");
        let number_or_none = |least, most| if is_none { Ok(0) } else { number(text, least, most) };
        let modifier = || if is_none { Ok(0) } else { number(text, -6, 6) };
        match self {
            Self::Type => kind.name = TroopType::plain(text, kind.arm).name,
            Self::Strength => kind.strength = Strength::points(number(text, 1, Strength::MOST.into())?),
            Self::Rating => kind.strength = read_rating(text)?,
            Self::Hits => kind.strength = Strength::points(number(text, 1, TroopType::MOST_HITS.into())?),
            Self::Assault => kind.assault = modifier()?,
            Self::Shooting => kind.shooting = modifier()?,
            Self::Save => kind.save = modifier()?,
            Self::Move => kind.movement = number_or_none(0, 25)?,
            Self::Range => kind.range = number_or_none(0, 50)?,
            Self::Fire => kind.fire = modifier()?,
            Self::CloseCombat => kind.close_combat = modifier()?,
            Self::Charge => kind.charge = modifier()?,
            Self::Weapon => kind.weapon = if is_none { None } else { Some(Weapon::read(text)?) },
            Self::Pace => kind.pace = if is_none { None } else { Some(Pace::read(text)?) },
            Self::Figure => kind.figure = number(text, 1, 99)?,
            Self::CountsAs => kind.arm = Arm::read(text)?,
        }
        Ok(())
    }
}

fn read_rating(text: &str) -> Result<Strength, String> {
    match Strength::parse(text) {
        Some(rating) if (1..=Strength::MOST).contains(&rating.total()) => Ok(rating),
        _ => Err(format!(
            "\"{text}\" is not a rating. Give 1 to 999 in all, as one number or as pikes and sleeves (23+12+12)."
        )),
    }
}

/// The combat system's own types, with the sheet's rows laid over them.
pub fn read_troops(table: Option<&Table<TroopsColumn>>, combat: Combat, problems: &mut Problems) -> Troops {
    let standard = combat.standard_troops();
    let mut troops = standard.clone();
    let mut seen = Vec::<(String, Location)>::new();
    let Some(table) = table else { return troops };
    for row in table.rows() {
        let Some(mut kind) = starting_type(&row, &standard, combat, problems) else { continue };
        for &column in &TroopsColumn::under(combat)[1..] {
            row.read(column.source(table), problems, |text| set_as_typed(column, &mut kind, text));
        }

        let place = row.place(TroopsColumn::Type);
        let name = kind.name.clone();
        if let Some((_, first)) = seen.iter().find(|(other, _)| same(other, &name)) {
            problems.error(&place, format!("The type {name} is listed already, at {first}. Delete one of the rows."));
        } else if kind.arm == Arm::General {
            let message = "Generals neither fight nor take hits, so they cannot be a troop type. Delete this row.";
            problems.error(&place, message);
        } else if !troops.put(kind) {
            problems.error(&place, "The limit is 250 troop types. Delete the rows from here down.");
            break;
        }
        seen.push((name, place));
    }
    troops
}

/// As [`TroopsColumn::set`]. The rules' own table writes a charge under Close combat, as "+1 if it moved into contact".
fn set_as_typed(column: TroopsColumn, kind: &mut TroopType, text: &str) -> Result<(), String> {
    match text.to_lowercase().split_once("if") {
        Some((bonus, when)) if column == TroopsColumn::CloseCombat && when.contains("moved") => {
            kind.close_combat = 0;
            TroopsColumn::Charge.set(kind, bonus)
        }
        _ => column.set(kind, text),
    }
}

impl Table<TroopsColumn> {
    /// Warns of each unusual value that the combat system does not read, for the types that are `in_use`.
    pub fn warn_of_unread(&self, rules: &Ruleset, in_use: impl Fn(TypeId) -> bool, problems: &mut Problems) {
        let combat = rules.settings.combat;
        let read: Vec<TroopsColumn> = TroopsColumn::under(combat).iter().map(|column| column.source(self)).collect();
        for row in self.rows() {
            let Some(id) = rules.troops.find(&row.text(TroopsColumn::Type)).filter(|id| in_use(*id)) else { continue };
            let kind = &rules.troops[id];
            for &column in TroopsColumn::ALL {
                if read.contains(&column) || row.text(column).is_empty() || is_usual(&row, column, kind) {
                    continue;
                }
                let fix = match column.counterpart(combat) {
                    Ok(other) if !row.text(other.source(self)).is_empty() => continue,
                    Ok(other) => format!("Use a column headed {other}."),
                    Err(why) => why.to_owned(),
                };
                let message = format!("Under {combat} combat, {column} does nothing for {}. {fix}", kind.name);
                problems.warn(row.place(column), message);
            }

            let can_shoot = matches!(kind.arm, Arm::Artillery | Arm::LightInfantry);
            if combat == Combat::Viktory && kind.shooting != 0 && !can_shoot {
                let fix = "Have it count as light infantry or artillery, or use Assault.";
                let message = format!("As {}, {} never shoots, so Shooting does nothing. {fix}", kind.arm, kind.name);
                problems.warn(row.place(TroopsColumn::Shooting), message);
            }
        }
    }
}

/// Whether a cell says only what its type has anyway, now or under some combat system that reads the column.
fn is_usual(row: &Row<TroopsColumn>, column: TroopsColumn, kind: &TroopType) -> bool {
    let text = row.text(column);
    let changes_nothing = |usual: &TroopType| {
        let mut typed = usual.clone();
        column.set(&mut typed, &text).is_ok() && typed == *usual
    };
    if changes_nothing(kind) {
        return true;
    }
    Combat::ALL.iter().filter(|combat| TroopsColumn::under(**combat).contains(&column)).any(|&combat| {
        let usual = starting_type(row, &combat.standard_troops(), combat, &mut Problems::default());
        usual.is_some_and(|usual| changes_nothing(&usual))
    })
}

/// The type that a row starts from: the one that it names, or else one of the arm that it counts as.
fn starting_type(
    row: &Row<TroopsColumn>,
    standard: &Troops,
    combat: Combat,
    problems: &mut Problems,
) -> Option<TroopType> {
    let word = row.need(TroopsColumn::Type, "the name of the troop type", problems, name)?;
    let abbreviated = || standard.named(Arm::from_word(&word)?.word());
    if let Some(known) = standard.named(&word).or_else(abbreviated) {
        return Some(standard[known].clone());
    }

    let arm = Arm::from_word(&row.text(TroopsColumn::CountsAs)).or(Arm::from_word(&word));
    let by_arm = || standard.of_arm(arm?);
    let by_last_word = || standard.find(word.rsplit(' ').next()?);
    let like = standard.find(&word).or_else(by_arm).or_else(by_last_word);
    if like.is_none() && combat == Combat::Viktory && row.text(TroopsColumn::CountsAs).is_empty() {
        let fix = "Give infantry, militia, light infantry, cavalry or artillery in a column headed Counts as.";
        let message = format!("Under viktory combat, {word} must fight as one of the five arms. {fix}");
        problems.error(row.place(TroopsColumn::CountsAs), message);
    }

    let like = like.or(standard.of_arm(Arm::Infantry))?;
    let mut kind = standard[like].clone();
    kind.arm = arm.unwrap_or(kind.arm);
    TroopsColumn::Type.set(&mut kind, &word).ok()?;
    Some(kind)
}

/// The sheet for the rules' types, with the columns that their combat system reads. The five arms of Francesia have
/// nothing to show unless they are changed.
pub fn troops_sheet(rules: &Ruleset) -> NewSheet {
    let combat = rules.settings.combat;
    let columns = TroopsColumn::under(combat);
    let mut sheet = blank_with(columns, DropDownWords::of(rules, &[]));
    let credit = if combat == Combat::Rating { ", but for the ratings of foot and horse" } else { "" };
    sheet.rows[0] = vec![NewCell::new(format!("{} The figures are ours{credit}.", TroopsColumn::HELP), Style::Note)];

    let five_arms = Combat::Viktory.standard_troops();
    for kind in rules.troops.iter() {
        let is_plain_arm = combat == Combat::Viktory && five_arms.iter().any(|arm| arm == kind);
        if !is_plain_arm {
            sheet.rows.push(columns.iter().map(|column| typed(column.get(kind))).collect());
        }
    }
    sheet
}
