//! Conditional formats: their rules, and the fills that they give.

mod expression;
mod painter;
mod value;

pub use painter::{ConditionalPainter, UnknownRule};

use super::address::{CellRange, CellRef};
use super::colour::Rgb;
use super::formula::{Term, terms};
use super::layout::areas;
use super::xml::Element;

/// The functions that a formula for stripes or chequers is made of. It has one of the first three.
const BANDING: [&str; 13] =
    ["MOD", "ISEVEN", "ISODD", "ROW", "COLUMN", "INT", "EVEN", "ODD", "CEILING", "FLOOR", "AND", "OR", "NOT"];

/// One rule.
#[derive(Debug, Clone, PartialEq)]
pub struct ConditionalFormat {
    pub ranges: Vec<CellRange>,
    /// The lowest is tried first.
    pub(super) priority: u32,
    stops_if_true: bool,
    formulas: Vec<String>,
    test: RuleTest,
    fill: Option<Rgb>,
    /// It draws a line through the words.
    pub strikes: bool,
}

#[derive(Debug, Clone, PartialEq)]
enum RuleTest {
    /// As it reads in the rule's first cell.
    Formula(String),
    /// The highest numbers or the lowest: so many of them, or so many in a hundred.
    Rank {
        count: f64,
        is_percent: bool,
        is_bottom: bool,
    },
    Average {
        is_above: bool,
        allows_equal: bool,
    },
    Repeated,
    Unique,
    Scale(Vec<ScaleStop>),
    Unknown,
}

/// One of the two or three colours of a scale, and where it lies.
#[derive(Debug, Clone, PartialEq)]
struct ScaleStop {
    place: StopPlace,
    formula: String,
    colour: Rgb,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum StopPlace {
    Lowest,
    Highest,
    Number,
    Percent,
    Percentile,
}

/// How a workbook's rules spell their colours.
pub(super) struct RuleStyles<'a> {
    /// The formats that rules refer to by number.
    pub formats: &'a [Element],
    pub colour: &'a dyn Fn(&Element) -> Option<Rgb>,
}

impl super::Book {
    /// Whether any of its formats for rules crosses words out. This is much quicker than a look at a sheet's rules.
    pub fn has_striking_rules(&self) -> bool {
        let formats = self.styles_root().map(|root| root.list("dxfs")).unwrap_or_default();
        formats.iter().filter_map(|format| format.child("font")).any(super::ink::is_struck)
    }
}

impl ConditionalFormat {
    /// The rules in a section of a sheet. Newer kinds, and those that look at other sheets, are in its `extLst`.
    pub(super) fn all_in(section: &Element, styles: &RuleStyles) -> Vec<Self> {
        let mut rules = Vec::new();
        section.walk(&mut |block| {
            if block.is("conditionalFormatting")
                && let Some(ranges) = areas(block)
            {
                // Bars and icons leave the fill alone.
                let filling =
                    block.all("cfRule").filter(|rule| !rule.has("type", "dataBar") && !rule.has("type", "iconSet"));
                rules.extend(filling.map(|rule| Self::read(rule, ranges.clone(), styles)));
            }
        });
        rules
    }

    fn read(rule: &Element, ranges: Vec<CellRange>, styles: &RuleStyles) -> Self {
        let formulas = rule.all("formula").chain(rule.all("f"));
        let format = rule.child("dxf").or_else(|| styles.formats.get(rule.number::<usize>("dxfId")?));
        let mut read = Self {
            ranges,
            priority: rule.number("priority").unwrap_or(u32::MAX),
            stops_if_true: rule.flag("stopIfTrue"),
            formulas: formulas.map(|formula| formula.text().trim().trim_start_matches('=').to_owned()).collect(),
            test: RuleTest::Unknown,
            fill: format.and_then(|format| fill_of(format, styles)),
            strikes: format.and_then(|format| format.child("font")).is_some_and(super::ink::is_struck),
        };
        read.test = read.read_test(rule, styles).unwrap_or(RuleTest::Unknown);
        read
    }

    fn read_test(&self, rule: &Element, styles: &RuleStyles) -> Option<RuleTest> {
        let cell = self.first_cell();
        let kind = rule.get("type")?;
        let text = rule.get("text").map(|text| format!("\"{}\"", text.replace('"', "\"\"")));
        let formula = match (&*kind, text) {
            ("colorScale", _) => return Some(RuleTest::Scale(scale_stops(rule.child("colorScale")?, styles)?)),
            ("top10", _) => {
                let count = rule.real("rank")?;
                return Some(RuleTest::Rank {
                    count,
                    is_percent: rule.flag("percent"),
                    is_bottom: rule.flag("bottom"),
                });
            }
            ("aboveAverage", _) if rule.real("stdDev").is_none_or(|deviations| deviations == 0.0) => {
                let is_above = rule.get("aboveAverage").is_none() || rule.flag("aboveAverage");
                return Some(RuleTest::Average { is_above, allows_equal: rule.flag("equalAverage") });
            }
            ("duplicateValues", _) => return Some(RuleTest::Repeated),
            ("uniqueValues", _) => return Some(RuleTest::Unique),
            ("cellIs", _) => comparison(cell, &rule.get("operator")?, &self.formulas)?,
            ("containsText", Some(text)) => format!("ISNUMBER(SEARCH({text},{cell}))"),
            ("notContainsText", Some(text)) => format!("ISERROR(SEARCH({text},{cell}))"),
            ("beginsWith", Some(text)) => format!("LEFT({cell},LEN({text}))={text}"),
            ("endsWith", Some(text)) => format!("RIGHT({cell},LEN({text}))={text}"),
            ("containsBlanks", _) => format!("LEN(TRIM({cell}))=0"),
            ("notContainsBlanks", _) => format!("LEN(TRIM({cell}))>0"),
            ("containsErrors", _) => format!("ISERROR({cell})"),
            ("notContainsErrors", _) => format!("NOT(ISERROR({cell}))"),
            _ => self.formulas.first()?.clone(),
        };
        Some(RuleTest::Formula(formula))
    }

    /// The cell that its formulas are written for. Programs differ on that if it has several ranges, so a corner that
    /// they name is preferred to the corner of the whole.
    fn first_cell(&self) -> CellRef {
        let whole = self.ranges.iter().copied().reduce(CellRange::union).map(|whole| whole.first);
        let is_named = |corner: &CellRef| {
            let mut all = self.formulas.iter().flat_map(|formula| terms(formula));
            all.any(|(_, term)| matches!(term, Term::Cells(None, cells) if cells.block().first == *corner))
        };
        let mut corners = whole.into_iter().chain(self.ranges.iter().map(|range| range.first));
        corners.find(is_named).or(whole).unwrap_or_default()
    }

    /// The words that it has in quotes.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.formulas.iter().flat_map(|formula| formula.split('"').skip(1).step_by(2))
    }

    /// Whether it names any cell outside its own ranges.
    pub fn looks_beyond(&self) -> bool {
        let block = self.ranges.iter().copied().reduce(CellRange::union);
        let is_beyond = |term: Term| match term {
            Term::Cells(sheet, cells) => {
                sheet.is_some() || block.is_none_or(|block| cells.block().union(block) != block)
            }
            Term::Name(name) => !is_constant(name),
            Term::Column => true,
            Term::Function(_) => false,
        };
        self.formulas.iter().flat_map(|formula| terms(formula)).any(|(_, term)| is_beyond(term))
    }

    /// Whether it only shades rows or columns by turns, or the one with the cursor, whatever is in them.
    pub fn is_banding(&self) -> bool {
        let RuleTest::Formula(formula) = &self.test else { return false };
        let formula = formula.to_ascii_uppercase();
        if formula.contains("CELL(\"ROW\")") || formula.contains("CELL(\"COL\")") {
            return true;
        }
        let mut alternates = false;
        for (span, term) in terms(&formula) {
            let before = &formula[..span.start];
            match term {
                Term::Function(name) if BANDING.contains(&name) => alternates |= BANDING[..3].contains(&name),
                Term::Cells(..) if before.ends_with("ROW(") || before.ends_with("COLUMN(") => {}
                Term::Name(name) if is_constant(name) => {}
                _ => return false,
            }
        }
        alternates
    }
}

fn is_constant(name: &str) -> bool {
    ["TRUE", "FALSE"].contains(&name) || name.parse::<f64>().is_ok()
}

/// Unlike a cell's own plain fill, a rule's has its colour in the background.
fn fill_of(format: &Element, styles: &RuleStyles) -> Option<Rgb> {
    let fill = format.child("fill")?;
    let Some(pattern) = fill.child("patternFill") else { return (styles.colour)(fill.find("stop")?.child("color")?) };
    if pattern.has("patternType", "none") {
        return None;
    }
    // 64 and 65 are the system's own colours, which stand for no colour at all.
    let layers = ["bgColor", "fgColor"].into_iter().filter_map(|name| pattern.child(name));
    layers.filter(|layer| !layer.has("indexed", "64") && !layer.has("indexed", "65")).find_map(styles.colour)
}

/// The formula for a rule such as "Cell Value, greater than".
fn comparison(cell: CellRef, operator: &str, formulas: &[String]) -> Option<String> {
    let first = formulas.first()?;
    let sign = match operator {
        "equal" => "=",
        "notEqual" => "<>",
        "greaterThan" => ">",
        "greaterThanOrEqual" => ">=",
        "lessThan" => "<",
        "lessThanOrEqual" => "<=",
        "between" | "notBetween" => {
            let second = formulas.get(1)?;
            let within = |low: &str, high: &str| format!("AND({cell}>=({low}),{cell}<=({high}))");
            let between = format!("OR({},{})", within(first, second), within(second, first));
            return Some(if operator == "between" { between } else { format!("NOT({between})") });
        }
        _ => return None,
    };
    Some(format!("{cell}{sign}({first})"))
}

fn scale_stops(scale: &Element, styles: &RuleStyles) -> Option<Vec<ScaleStop>> {
    let mut stops = Vec::new();
    for (stop, colour) in scale.all("cfvo").zip(scale.all("color")) {
        let place = match &*stop.get("type")? {
            "min" | "autoMin" => StopPlace::Lowest,
            "max" | "autoMax" => StopPlace::Highest,
            "percent" => StopPlace::Percent,
            "percentile" => StopPlace::Percentile,
            _ => StopPlace::Number,
        };
        let formula = stop.get("val").or_else(|| Some(stop.child("f")?.text())).unwrap_or_default().into_owned();
        stops.push(ScaleStop { place, formula, colour: (styles.colour)(colour)? });
    }
    Some(stops)
}
