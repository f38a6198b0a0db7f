//! The Terrain sheet, which changes the built-in terrain and adds to it.

use super::{Column, DropDownWords, Table, blank, owned, typed};
use crate::engine::battle::{Ground, Terrain, TerrainType, Terrains, Troops};
use crate::engine::rules::settings::{number, yes_or_no};
use crate::engine::rules::{Combat, Ruleset};
use crate::problem::{Location, Problems};
use crate::words::{Worded, fold, listed, same, suggestion, worded};
use crate::xlsx::NewSheet;

worded! {
    pub enum TerrainColumn {
        Terrain = "Terrain" | "terrain type" | "type" | "name",
        CountsAs = "Counts as",
        Attack = "Attack",
        Fire = "Fire",
        Save = "Save",
        Pursuit = "Pursuit",
        EndsMove = "Ends move",
        BlocksSight = "Blocks sight" | "blocks line of sight",
        Passable = "Passable",
    }
}

use TerrainColumn as C;

const OPEN: &str = "open";
const LONGEST_NAME: usize = 40;

impl Column for TerrainColumn {
    const SHEET: &'static str = "Terrain";
    const HELP: &'static str = "Add a terrain and put its word in a square, or name a built-in one to change it. An empty cell keeps the value of what it counts as.";
    const NEEDED: &'static [&'static [Self]] = &[
        &[C::Terrain],
        &[C::CountsAs, C::Attack, C::Fire, C::Save, C::Pursuit, C::EndsMove, C::BlocksSight, C::Passable],
    ];

    fn choices(self, _: DropDownWords) -> Vec<String> {
        match self {
            C::CountsAs => owned([OPEN].into_iter().chain(Terrains::default().names())),
            C::Pursuit | C::EndsMove | C::BlocksSight | C::Passable => owned(["yes", "no"]),
            _ => Vec::new(),
        }
    }

    fn width(self) -> f64 {
        if matches!(self, C::Terrain | C::CountsAs) { 18.0 } else { 13.0 }
    }
}

impl TerrainColumn {
    /// A row's value in this column, in a form that [`TerrainColumn::set`] reads, or nothing.
    pub fn get(self, row: &TerrainType) -> String {
        let modifier = |value: Option<i8>| value.map(|it| it.to_string()).unwrap_or_default();
        let switch = |value: Option<bool>| value.map_or("", |it| if it { "yes" } else { "no" }).to_owned();
        match self {
            C::Terrain => row.name.clone(),
            C::CountsAs => row.counts_as.map_or(OPEN, Worded::word).to_owned(),
            C::Attack => modifier(row.attack),
            C::Fire => modifier(row.fire),
            C::Save => modifier(row.save),
            C::Pursuit => switch(row.pursuit),
            C::EndsMove => switch(row.ends_move),
            C::BlocksSight => switch(row.blocks_sight),
            C::Passable => switch(row.passable),
        }
    }

    /// The name comes first, since `marsh` counts as rough unless its row says otherwise. The error is a sentence that
    /// says what would do.
    pub fn set(self, row: &mut TerrainType, text: &str) -> Result<(), String> {
        let modifier = || number(text, -6, 6).map(Some);
        let switch = || yes_or_no(text).map(Some);
        match self {
            C::Terrain => (row.name, row.counts_as) = (name(text)?, Terrain::from_word(text)),
            C::CountsAs => {
                let like = counts_as(text)?;
                if row.changes().is_some_and(|own| Some(own) != like) {
                    let fix = "Empty this cell, or give the row a name of its own.";
                    return Err(format!("The terrain {} is built in, so it cannot count as another. {fix}", row.name));
                }
                row.counts_as = like;
            }
            C::Attack => row.attack = modifier()?,
            C::Fire => row.fire = modifier()?,
            C::Save => row.save = modifier()?,
            C::Pursuit => row.pursuit = switch()?,
            C::EndsMove => row.ends_move = switch()?,
            C::BlocksSight => row.blocks_sight = switch()?,
            C::Passable => row.passable = switch()?,
        }
        Ok(())
    }
}

/// A name that can be told from its neighbours in a square.
fn name(text: &str) -> Result<String, String> {
    let name = super::name(text)?.to_lowercase();
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, ' ' | '-' | '\'' | '’' | '.');
    if matches!(fold(&name).as_str(), OPEN | "none") {
        Err("Open ground is the lack of terrain, so it cannot be changed. Give the row a name of its own.".to_owned())
    } else if !name.contains(char::is_alphabetic)
        || !name.chars().all(is_plain)
        || name.contains(" and ")
        || name.contains(" with ")
    {
        let shown: String = name.chars().take(LONGEST_NAME).collect();
        Err(format!(
            "\"{shown}\" would not read as one terrain in a square. Use plain words, without \"and\", \"with\" or punctuation."
        ))
    } else if name.chars().count() > LONGEST_NAME {
        Err(format!("The name of a terrain may have {LONGEST_NAME} letters at most. Shorten it."))
    } else {
        Ok(name)
    }
}

fn counts_as(text: &str) -> Result<Option<Terrain>, String> {
    match Terrain::from_word(text).filter(|it| *it != Terrain::NoFord) {
        None if !matches!(fold(text).as_str(), OPEN | "openground" | "none" | "clear") => {
            let usual = Terrains::default();
            let all = listed([OPEN].into_iter().chain(usual.names()), "or");
            let near = suggestion(text, usual.names());
            Err(format!("\"{text}\" is not one of {all}.{near}"))
        }
        like => Ok(like),
    }
}

/// Lays the sheet's rows over the edition's terrain.
pub fn read_terrains(table: &Table<TerrainColumn>, terrains: &mut Terrains, troops: &Troops, problems: &mut Problems) {
    let mut seen = Vec::<(String, Location)>::new();
    for row in table.rows() {
        let mut kind = TerrainType::default();
        let place = row.place(C::Terrain);
        if row.need(C::Terrain, "the word for it on the board", problems, |it| C::Terrain.set(&mut kind, it)).is_none()
        {
            continue;
        }
        for &column in &C::ALL[1..] {
            row.read(column, problems, |text| column.set(&mut kind, text));
        }
        let name = kind.name.clone();
        if let Some((_, first)) = seen.iter().find(|(other, _)| same(other, &name)) {
            problems
                .error(&place, format!("The terrain {name} is listed already, at {first}. Delete one of the rows."));
        } else if troops.find(&name).is_some() {
            problems.error(&place, format!("On a board, \"{name}\" means troops. Give the terrain another name."));
        } else if !terrains.put(kind) {
            let most = Terrains::MOST_OWN;
            return problems
                .error(&place, format!("The limit is {most} terrains of your own. Delete the rows from here down."));
        }
        seen.push((name, place));
    }
}

impl Table<TerrainColumn> {
    /// Warns of each unusual value that the rules in force do not read, for the terrain that the field has.
    pub fn warn_of_unread(&self, rules: &Ruleset, field: Ground, problems: &mut Problems) {
        let settings = &rules.settings;
        let by_wings = rules.settings.combat == Combat::Viktory;
        for row in self.rows() {
            let word = row.text(C::Terrain);
            let mut kinds = rules.terrains.rows();
            let is_there = rules.terrains.find(&word).is_some_and(|ground| field.includes(ground));
            let Some(kind) = kinds.find(|kind| is_there && same(&kind.name, &word)) else { continue };
            let usual = rules.usual_terrain(kind.counts_as);
            let unread = [
                (C::Save, !by_wings && kind.save != Some(0), "Only viktory combat has saves. Use Attack and Fire."),
                (C::Pursuit, !by_wings, "Only viktory combat has pursuit. To stop a charge, use Ends move or Attack."),
                (C::BlocksSight, !settings.line_of_sight, "To have it count, set line_of_sight to yes on Rules."),
            ];
            for (column, _, fix) in unread.into_iter().filter(|(_, is_unread, _)| *is_unread) {
                if ![String::new(), column.get(&usual)].contains(&column.get(kind)) {
                    problems.warn(
                        row.place(column),
                        format!("Under these rules, {column} does nothing for {}. {fix}", kind.name),
                    );
                }
            }
        }
    }
}

pub fn terrain_sheet(rules: &Ruleset) -> NewSheet {
    let mut sheet = blank::<C>(DropDownWords::of(rules, &[]));
    sheet.rows.extend(rules.terrains.rows().map(|row| C::ALL.iter().map(|column| typed(column.get(row))).collect()));
    sheet
}
