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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Charts {
    tables: Vec<Chart>,
    ranges: [[Tenths; 3]; 3],
    pub adjustments: Adjustments,
    letters: Vec<(i16, [char; 3])>,
    firing: Vec<u16>,
    casualties: Vec<(char, Vec<Tenths>)>,
    postures: [PostureEffect; 2],
    morale: Vec<(u16, u8)>,
}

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
        let stand_in = |(name, text): (ChartName, &str)| Chart {
            name,
            rows: text.split(';').map(|row| row.split('|').map(str::to_owned).collect()).collect(),
        };
        let tables =
            STAND_INS.map(|it| given.iter().find(|chart| chart.name == it.0).cloned().unwrap_or_else(|| stand_in(it)));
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
                faults.extend(charts.read_row(Cells { chart, row }).err());
            }
        }
        charts.letters.cold_sort();
        charts.morale.cold_sort();
        (charts, faults)
    }

    fn read_row(&mut self, cells: Cells) -> Result<(), ChartFault> {
        match (cells.chart.name, cells.row) {
            (ChartName::Casualties, 0) => {
                for column in 1..cells.chart.rows[0].len().max(2) {
                    let least = self.firing.last().map_or(0, |last| i64::from(*last) + 1);
                    self.firing.push(cells.read(column, |text| number(text, least, 9999))?);
                }
            }
            (_, 0) => {}
            (ChartName::Range, _) => self.ranges[cells.read(0, Weapon::read)? as usize] = cells.three(Tenths::read)?,
            (ChartName::Adjustments, _) => {
                *match cells.read(0, Adjustment::read)? {
                    Adjustment::FirstFire => &mut self.adjustments.first_fire,
                    Adjustment::NoReply => &mut self.adjustments.no_reply,
                    Adjustment::Moved => &mut self.adjustments.moved,
                    Adjustment::Cover => &mut self.adjustments.cover,
                } = cells.read(1, |text| number(text, -9, 9))?;
            }
            (ChartName::Letters, _) => {
                let known = |text: &str| match letter(text)? {
                    letter if self.casualties.iter().any(|(row, _)| *row == letter) => Ok(letter),
                    letter => Err(format!("The casualty chart has no row {letter}. Add one, or change this letter.")),
                };
                let row = (cells.read(0, |text| number(text, -99, 99))?, cells.three(known)?);
                self.letters.push(row);
            }
            (ChartName::Casualties, _) => {
                // The letter is kept even if a figure is wrong, so that one mistake gives one message.
                self.casualties.push((cells.read(0, letter)?, Vec::new()));
                let figures = (1..=self.firing.len()).map(|column| cells.read(column, Tenths::read));
                let figures = figures.collect::<Result<_, _>>()?;
                if let Some(row) = self.casualties.last_mut() {
                    row.1 = figures;
                }
            }
            (ChartName::Postures, _) => {
                let more = |column| cells.read(column, |text| percent(text, 0, 300));
                let effect = PostureEffect { fire_taken: more(1)?, against_horse: more(2)? };
                self.postures[cells.read(0, Posture::read)? as usize] = effect;
            }
            (ChartName::Morale, _) => {
                self.morale
                    .push((cells.read(0, |text| percent(text, 0, 100))?, cells.read(1, |text| number(text, 1, 7))?));
            }
        }
        Ok(())
    }

    /// The range at this many tenths of an inch, if the weapon carries so far.
    #[inline]
    pub fn band(&self, weapon: Weapon, tenths: u32) -> Option<RangeBand> {
        let mut bands = RangeBand::ALL.iter().zip(self.ranges[weapon as usize]);
        bands.find(|(_, reach)| tenths <= u32::from(reach.0)).map(|(band, _)| *band)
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
        let row = self.casualties.iter().find(|(row, _)| *row == letter);
        row.zip(column).and_then(|((_, figures), column)| figures.get(column).copied()).unwrap_or(Tenths(0))
    }

    pub fn posture(&self, posture: Posture) -> PostureEffect {
        self.postures[posture as usize]
    }

    pub fn morale_needed(&self, lost: u16, full: u16) -> u8 {
        let reached = |(percent, _): &&(u16, u8)| u32::from(lost) * 100 >= u32::from(*percent) * u32::from(full);
        self.morale.iter().rfind(reached).or(self.morale.first()).map_or(1, |(_, needed)| *needed)
    }
}

#[derive(Clone, Copy)]
struct Cells<'c> {
    chart: &'c Chart,
    row: usize,
}

impl Cells<'_> {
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
    fn three<T>(self, read: impl Fn(&str) -> Result<T, String>) -> Result<[T; 3], ChartFault> {
        Ok([self.read(1, &read)?, self.read(2, &read)?, self.read(3, &read)?])
    }
}

fn letter(text: &str) -> Result<char, String> {
    text.trim().to_uppercase().parse().map_err(|_| format!("\"{}\" is not a single letter.", text.trim()))
}
