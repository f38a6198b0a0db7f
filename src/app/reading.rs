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
    /// The errors that are still to be mended.
    pub left: Vec<Problem>,
    /// About the saving itself.
    pub warning: Option<Problem>,
}

impl BattleReading {
    /// Fails only if the bytes are no workbook, or a campaign's.
    pub fn open(bytes: Vec<u8>, name: &FileName, options: &BattleOptions) -> Result<Self, Error> {
        Ok(Self { read: WorkbookBattle::from_survey(survey(bytes, name, options)?, options), options: options.clone() })
    }

    /// As much of the field as could be read of a battle that cannot be fought.
    pub fn glimpse(&self) -> Option<FieldView> {
        let survey = self.read.as_ref().err()?;
        Some(FieldView::of(&survey.glimpse()?, &survey.rules))
    }

    /// The error has every problem that was found.
    pub fn start(self) -> Result<OpenBattle, Error> {
        self.read.map(OpenBattle::new).map_err(|survey| survey.refusal(self.options.strict))
    }

    /// Fails if there is no field. Other problems may be what the new sheets are needed for.
    pub fn adopt(bytes: Vec<u8>, name: &FileName, options: &BattleOptions) -> Result<Adopted, Error> {
        let survey = WorkbookReading::open(bytes, name, options)?;
        let Adoption { board, changes, unknown, bytes } = Adoption::of(&survey)?;
        let left = WorkbookReading::open(bytes.clone(), name, options)?.problems;
        if options.strict && left.errors.len() + left.warnings.len() > 0 {
            return Err(survey.error([left.errors, left.warnings].concat()));
        }
        let columns = board.grid.columns();
        let rows = board.grid.rows();
        let mut account = vec![format!("Found {columns} by {rows} squares on sheet \"{}\".", board.sheet)];
        for nation in &board.nations {
            let units = board.counters.iter().filter(|counter| counter.nation == nation.name).count();
            let colour = nation.colour.map(|rgb| format!(" in {} ({rgb})", Hue::of(rgb))).unwrap_or_default();
            let ally = nation.ally_of.as_ref().map(|side| format!("taken for an ally of {side}"));
            let stand = ally.unwrap_or_else(|| format!("at the {}", nation.edge));
            account.push(format!("  {}: {}{colour}, {stand}", nation.name, counted(units as u64, "counter")));
        }
        account.push(match &changes[..] {
            [] => "Sides, Rules and Key were there already, and needed nothing.".to_owned(),
            changes => format!("Added {}.", listed(changes, "and")),
        });
        account.extend(unknown.iter().map(|entry| {
            let look = entry.cells.iter().filter(|cell| !cell.is_empty()).cloned().collect::<Vec<_>>().join(" ");
            let guess = entry.means.as_ref().map(|guess| format!(": {guess}")).unwrap_or_default();
            format!("  Unknown: {look} ({}){guess}", entry.found)
        }));
        let warning = signature_warning(&survey.book);
        Ok(Adopted { bytes, account, has_unknown_shapes: !unknown.is_empty(), left: left.errors, warning })
    }
}

pub(super) fn survey(bytes: Vec<u8>, name: &FileName, options: &BattleOptions) -> Result<WorkbookReading, Error> {
    let survey = WorkbookReading::open(bytes, name, options)?;
    if is_only_campaign(&survey.book) {
        return Err(survey.error(vec![Problem::general("This is a campaign, not a battle.").or(Fix::AsCampaign)]));
    }
    Ok(survey)
}
