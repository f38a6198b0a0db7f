//! The charts of the combat-rating rules, and their form as tables of text.
//!
//! Only the cells of the one published example are the book's. All the others are our stand-ins.

use std::sync::LazyLock;

use super::settings::{Tenths, number, percent};
use crate::engine::battle::{Posture, Weapon};
use crate::sorting::ColdSort;
use crate::words::{Worded, worded};

worded! {
    pub enum RangeBand {
        Short = "short",
        Medium = "medium",
        Long = "long",
    }
}

worded! {
    pub enum ChartName {
        Range = "Range chart" | "range",
        Adjustments = "Die adjustments",
        Letters = "Effect letter chart" | "effect letter",
        Casualties = "Casualty chart",
        Postures = "Final adjustments" | "posture",
        Morale = "Morale chart" | "morale",
    }
}

worded! {
    enum Adjustment {
        FirstFire = "first fire",
        NoReply = "target not firing back",
        Moved = "firer moved",
        Cover = "target in cover",
    }
}

/// One chart as it stands on the Charts sheet: a row of headers, then rows that each begin with a label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chart {
    pub name: ChartName,
    pub rows: Vec<Vec<String>>,
}

/// A cell of a [`Chart`] that cannot be used, counted from its first header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChartFault {
    pub chart: ChartName,
    pub row: usize,
    pub column: usize,
    pub message: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Adjustments {
    pub first_fire: i8,
    pub no_reply: i8,
    pub moved: i8,
    pub cover: i8,
}

/// Percentages added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PostureEffect {
    pub fire_taken: u16,
    pub against_horse: u16,
}

/// A row of the casualty chart.
#[derive(Clone, Debug, PartialEq, Eq)]
struct CasualtyChartRow {
    letter: char,
    /// The figures hit, by column.
    figures: Vec<Tenths>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Charts {
    tables: Vec<Chart>,
    /// Inches, by weapon and then by band.
    ranges: [[Tenths; 3]; 3],
    pub adjustments: Adjustments,
    /// The least score of each row, and its letters by band. Lowest first.
    letters: Vec<(i16, [char; 3])>,
    /// The least rating firing for each column of the casualty chart.
    firing: Vec<u16>,
    casualties: Vec<CasualtyChartRow>,
    postures: [PostureEffect; 2],
    /// The least percentage lost for each row, and the score that it needs. Lowest first.
    morale: Vec<(u16, u8)>,
}

/// A semicolon ends a row, and a bar a cell.
const STAND_INS: [(ChartName, &str); 6] = [
    (ChartName::Range, "Inches up to|Short|Medium|Long;pistol|5.5|0|0;musket|5.5|11|16.5;cannon|11|22|33"),
    (ChartName::Adjustments, "When|Add;first fire|1;target not firing back|1;firer moved|-1;target in cover|-1"),
    (
        ChartName::Letters,
        "Adjusted die|Short|Medium|Long;1|C|A|A;2|D|B|A;3|E|C|A;4|F|D|B;5|G|E|C;6|H|F|D;7|I|G|E;8|I|H|F",
    ),
    (
        ChartName::Casualties,
        "Figures hit, by CR firing|1|3|6|9|12;A|0|0|0|0|0;B|0|0|0|0|0.5;C|0|0|0|0.5|1;D|0|0|0.5|1|1;E|0|0.5|1|1|1.5;\
         F|0|0.5|1|1.5|2;G|0.5|1|1.5|2|3;H|0.5|1|2|3|4;I|1|1.5|3|4|5",
    ),
    (ChartName::Postures, "Posture|Fire losses, % more|Melee against horse, % more;line|0|0;ring|50|50"),
    (ChartName::Morale, "CR lost, % or more|Score needed;0|3;25|4;50|5;75|6"),
];

impl ChartName {
    /// What the chart is for, and which of its cells are the book's.
    pub fn help(self) -> &'static str {
        match self {
            Self::Range => "The farthest that each range reaches. The book's: 11 inches is medium for muskets.",
            Self::Adjustments => "Added to the fire die. The book's: first fire, and a target not firing back.",
            Self::Letters => "A score past either end uses the nearest row. The book's: 6 at medium range is F.",
            Self::Casualties => "Use the last column that the CR firing reaches. The book's: F with 6 CR is 1.",
            Self::Postures => "The book's: a ring takes 50% more from fire.",
            Self::Morale => "The die that the loser of a melee needs to fight on. None of it is the book's.",
        }
    }
}

impl Default for Charts {
    fn default() -> Self {
        static STANDARD: LazyLock<Charts> = LazyLock::new(|| Charts::read(&[]).0);
        STANDARD.clone()
    }
}

impl Charts {
    /// Reads the charts that a player typed, with our stand-ins for any that are not given.
    pub fn from_tables(given: &[Chart]) -> Result<Self, Vec<ChartFault>> {
        let (charts, faults) = Self::read(given);
        if faults.is_empty() { Ok(charts) } else { Err(faults) }
    }

    /// All six, in the order of the fire procedure.
    pub fn tables(&self) -> &[Chart] {
        &self.tables
    }

    fn read(given: &[Chart]) -> (Self, Vec<ChartFault>) {
        let tables = STAND_INS.map(|(name, text)| match given.iter().find(|chart| chart.name == name) {
            Some(chart) => chart.clone(),
            None => stand_in(name, text),
        });
        let mut charts = Self {
            tables: tables.to_vec(),
            ranges: [[Tenths(0); 3]; 3],
            adjustments: Adjustments::default(),
            letters: Vec::new(),
            firing: Vec::new(),
            casualties: Vec::new(),
            postures: Default::default(),
            morale: Vec::new(),
        };

        let mut faults = Vec::new();
        // The casualty chart comes before the letters, which are checked against it.
        for chart in tables.iter().rev() {
            if chart.rows.len() < 2 {
                let message = "This chart has no rows. Type some in, or delete its title to use ours.".to_owned();
                faults.push(ChartFault { chart: chart.name, row: 0, column: 0, message });
            }
            for row in 0..chart.rows.len() {
                if let Err(fault) = charts.read_row(ChartCells { chart, row }) {
                    faults.push(fault);
                }
            }
        }
        charts.letters.cold_sort();
        charts.morale.cold_sort();
        (charts, faults)
    }

    fn read_row(&mut self, cells: ChartCells) -> Result<(), ChartFault> {
        match cells.chart.name {
            ChartName::Casualties if cells.row == 0 => self.read_casualty_headers(cells)?,
            _ if cells.row == 0 => {}
            ChartName::Range => {
                let ranges = cells.by_band(Tenths::read)?;
                let weapon = cells.read(0, Weapon::read)?;
                self.ranges[weapon as usize] = ranges;
            }
            ChartName::Adjustments => {
                let amount = cells.read(1, |text| number(text, -9, 9))?;
                match cells.read(0, Adjustment::read)? {
                    Adjustment::FirstFire => self.adjustments.first_fire = amount,
                    Adjustment::NoReply => self.adjustments.no_reply = amount,
                    Adjustment::Moved => self.adjustments.moved = amount,
                    Adjustment::Cover => self.adjustments.cover = amount,
                }
            }
            ChartName::Letters => {
                let score = cells.read(0, |text| number(text, -99, 99))?;
                let letters = cells.by_band(|text| self.read_known_letter(text))?;
                self.letters.push((score, letters));
            }
            ChartName::Casualties => self.read_casualties(cells)?,
            ChartName::Postures => {
                let more = |column| cells.read(column, |text| percent(text, 0, 300));
                let effect = PostureEffect { fire_taken: more(1)?, against_horse: more(2)? };
                let posture = cells.read(0, Posture::read)?;
                self.postures[posture as usize] = effect;
            }
            ChartName::Morale => {
                let lost = cells.read(0, |text| percent(text, 0, 100))?;
                let needed = cells.read(1, |text| number(text, 1, 7))?;
                self.morale.push((lost, needed));
            }
        }
        Ok(())
    }

    /// There must be at least one, and each must be more than the last.
    fn read_casualty_headers(&mut self, cells: ChartCells) -> Result<(), ChartFault> {
        for column in 1..cells.chart.rows[0].len().max(2) {
            let least = self.firing.last().map_or(0, |last| i64::from(*last) + 1);
            self.firing.push(cells.read(column, |text| number(text, least, 9999))?);
        }
        Ok(())
    }

    fn read_casualties(&mut self, cells: ChartCells) -> Result<(), ChartFault> {
        // The letter is kept even if a figure is wrong, so that one mistake gives one message.
        let row = self.casualties.len();
        self.casualties.push(CasualtyChartRow { letter: cells.read(0, read_letter)?, figures: Vec::new() });
        for column in 1..=self.firing.len() {
            self.casualties[row].figures.push(cells.read(column, Tenths::read)?);
        }
        Ok(())
    }

    /// Reads a letter that has a row in the casualty chart.
    fn read_known_letter(&self, text: &str) -> Result<char, String> {
        let letter = read_letter(text)?;
        if !self.casualties.iter().any(|row| row.letter == letter) {
            return Err(format!("The casualty chart has no row {letter}. Add one, or change this letter."));
        }
        Ok(letter)
    }

    /// The range at this many tenths of an inch, if the weapon carries so far.
    #[inline]
    pub fn band(&self, weapon: Weapon, tenths: u32) -> Option<RangeBand> {
        for (band, reach) in RangeBand::ALL.iter().zip(self.ranges[weapon as usize]) {
            if tenths <= u32::from(reach.0) {
                return Some(*band);
            }
        }
        None
    }

    #[inline]
    pub fn longest_range(&self, weapon: Weapon) -> Tenths {
        Tenths(self.ranges[weapon as usize].iter().map(|reach| reach.0).max().unwrap_or(0))
    }

    #[inline]
    pub fn letter(&self, score: i16, band: RangeBand) -> char {
        let row = self.letters.iter().rfind(|(least, _)| *least <= score).or(self.letters.first());
        row.map_or('-', |(_, letters)| letters[band as usize])
    }

    /// The column of the casualty chart for this rating firing, if it reaches any.
    #[inline]
    pub fn column(&self, firing: u16) -> Option<usize> {
        self.firing.iter().rposition(|least| *least <= firing)
    }

    #[inline]
    pub fn figures(&self, letter: char, column: Option<usize>) -> Tenths {
        if let Some(row) = self.casualties.iter().find(|row| row.letter == letter)
            && let Some(column) = column
            && let Some(figures) = row.figures.get(column)
        {
            return *figures;
        }
        Tenths(0)
    }

    pub fn posture(&self, posture: Posture) -> PostureEffect {
        self.postures[posture as usize]
    }

    pub fn morale_needed(&self, lost: u16, full: u16) -> u8 {
        let is_reached = |percent: u16| u32::from(lost) * 100 >= u32::from(percent) * u32::from(full);
        let row = self.morale.iter().rfind(|(percent, _)| is_reached(*percent)).or(self.morale.first());
        row.map_or(1, |(_, needed)| *needed)
    }
}

fn stand_in(name: ChartName, text: &str) -> Chart {
    let rows = text.split(';').map(|row| row.split('|').map(str::to_owned).collect());
    Chart { name, rows: rows.collect() }
}

/// One row of a chart, as it was typed.
#[derive(Clone, Copy)]
struct ChartCells<'c> {
    chart: &'c Chart,
    row: usize,
}

impl ChartCells<'_> {
    fn read<T>(self, column: usize, read: impl Fn(&str) -> Result<T, String>) -> Result<T, ChartFault> {
        let text = self.chart.rows[self.row].get(column).map_or("", String::as_str);
        let value = if text.trim().is_empty() {
            Err("This cell of the chart is empty. Fill it in.".to_owned())
        } else {
            read(text)
        };
        value.map_err(|message| ChartFault { chart: self.chart.name, row: self.row, column, message })
    }

    /// The short, medium and long columns.
    fn by_band<T>(self, read: impl Fn(&str) -> Result<T, String>) -> Result<[T; 3], ChartFault> {
        Ok([self.read(1, &read)?, self.read(2, &read)?, self.read(3, &read)?])
    }
}

fn read_letter(text: &str) -> Result<char, String> {
    text.trim().to_uppercase().parse().map_err(|_| format!("\"{}\" is not a single letter.", text.trim()))
}
