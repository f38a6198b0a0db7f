//! A battle's workbook as far as it could be read, whether or not it can be fought.

use super::{BattleOptions, Error, FieldView, FileName, Hue, OpenBattle, Problem, counted, listed};
use crate::campaign::is_only_campaign;
use crate::problem::Fix;
use crate::workbook::board::Adoption;
use crate::workbook::{WorkbookBattle, WorkbookReading, signature_warning};

pub struct BattleReading {
    pub(super) read: Result<WorkbookBattle, Box<WorkbookReading>>,
    options: BattleOptions,
}

/// The workbook with Sides, Rules and Key sheets that say what was found on its board.
pub struct Adopted {
    pub bytes: Vec<u8>,
    /// What was found and added, a line for each thing.
    pub account: Vec<String>,
    pub has_unknown_shapes: bool,
    /// The errors that are still to be mended, beyond the questions on the Key.
    pub left: Vec<Problem>,
    /// About the saving itself.
    pub warning: Option<Problem>,
}

impl BattleReading {
    /// Fails only if the bytes are no workbook, or a campaign's.
    pub fn open(bytes: Vec<u8>, name: &FileName, options: &BattleOptions) -> Result<Self, Error> {
        let reading = read_as_battle(bytes, name, options)?;
        Ok(Self { read: WorkbookBattle::from_reading(reading, options), options: options.clone() })
    }

    /// As much of the field as could be read of a battle that cannot be fought.
    pub fn partial_field(&self) -> Option<FieldView> {
        let reading = self.read.as_ref().err()?;
        Some(FieldView::of(&reading.partial_position()?, &reading.rules))
    }

    /// The error has every problem that was found.
    pub fn start(self) -> Result<OpenBattle, Error> {
        match self.read {
            Ok(battle) => Ok(OpenBattle::new(battle)),
            Err(reading) => Err(reading.refusal(self.options.strict)),
        }
    }

    /// Fails if there is no field. Other problems may be what the new sheets are needed for.
    pub fn adopt(bytes: Vec<u8>, name: &FileName, options: &BattleOptions) -> Result<Adopted, Error> {
        let reading = WorkbookReading::open(bytes, name, options)?;
        let adoption = Adoption::of(&reading, reading.board.as_ref())?;
        let left = WorkbookReading::open(adoption.bytes.clone(), name, options)?.problems;
        let has_problems = !left.errors.is_empty() || !left.warnings.is_empty();
        if options.strict && has_problems {
            return Err(reading.error([left.errors, left.warnings].concat()));
        }
        Ok(Adopted {
            account: adoption_account(&adoption),
            has_unknown_shapes: !adoption.unknown.is_empty(),
            bytes: adoption.bytes,
            left: left.errors.into_iter().filter(|error| !is_asked_on_key(error)).collect(),
            warning: signature_warning(&reading.book),
        })
    }
}

fn is_asked_on_key(problem: &Problem) -> bool {
    problem.fixes.iter().any(|fix| matches!(fix, Fix::Key(_)))
}

fn adoption_account(adoption: &Adoption) -> Vec<String> {
    let board = &adoption.board;
    let columns = board.grid.columns();
    let rows = board.grid.rows();
    let mut lines = vec![format!("Found {columns} by {rows} squares on sheet \"{}\".", board.sheet)];

    for nation in &board.nations {
        let units = board.counters.iter().filter(|counter| counter.nation == nation.name).count();
        let colour = nation.colour.map(|rgb| format!(" in {} ({rgb})", Hue::of(rgb))).unwrap_or_default();
        let stand = match &nation.ally_of {
            Some(side) => format!("taken for an ally of {side}"),
            None => format!("at the {}", nation.edge),
        };
        lines.push(format!("  {}: {}{colour}, {stand}", nation.name, counted(units as u64, "counter")));
    }

    lines.push(match &adoption.changes[..] {
        [] => "Sides, Rules and Key were there already, and needed nothing.".to_owned(),
        changes => format!("Added {}.", listed(changes, "and")),
    });

    for entry in &adoption.unknown {
        let look: Vec<_> = entry.cells.iter().filter(|cell| !cell.is_empty()).cloned().collect();
        let guess = entry.means.as_ref().map(|guess| format!(": {guess}")).unwrap_or_default();
        lines.push(format!("  Unknown: {} ({}){guess}", look.join(" "), entry.found));
    }
    lines
}

/// Refuses a campaign's workbook.
fn read_as_battle(bytes: Vec<u8>, name: &FileName, options: &BattleOptions) -> Result<WorkbookReading, Error> {
    let reading = WorkbookReading::open(bytes, name, options)?;
    if is_only_campaign(&reading.book) {
        return Err(reading.error(vec![Problem::general("This is a campaign, not a battle.").or(Fix::AsCampaign)]));
    }
    Ok(reading)
}
