//! A battle in its workbook: the one entry that every command uses.

use std::path::{Path, PathBuf};

use super::board::Board;
use super::destination::plain_stem;
use super::record::Record;
use super::resume::{self, Opened};
use super::sheets::Note;
use super::{Destination, Options, Saved, Survey, write};
use crate::engine::battle::{PerSide, Setup};
use crate::engine::commander::Commander;
use crate::engine::commander::orders::{Hitch, Order, Staff};
use crate::engine::history::{Chronicle, Edit, Halt, Players};
use crate::engine::rules::Preset;
use crate::problem::{Error, Problem, Problems};
use crate::xlsx::Overwrite;

pub struct Battle {
    /// The `title` setting, or else the name of the file that the battle began in.
    pub title: String,
    /// Those of reading, then any of writing.
    pub warnings: Vec<Problem>,
    /// Whose rules to credit.
    pub preset: Preset,
    pub commanders: PerSide<Commander>,
    pub notes: Vec<Note>,
    pub turns_per_run: Option<u16>,
    pub(super) survey: Survey,
    pub(super) board: Board,
    pub(super) state: Opened,
    /// The last fight stopped for want of orders, so the player needs a sheet to give them on.
    pub(super) awaits_orders: bool,
    strict: bool,
}

impl Battle {
    /// The error has every problem that was found.
    pub fn open(path: &Path, options: &Options) -> Result<Self, Error> {
        Self::from_survey(Survey::open(path, options)?, options)
    }

    /// `path` gives the battle its name, and its place for saving.
    pub fn from_bytes(bytes: Vec<u8>, path: &Path, options: &Options) -> Result<Self, Error> {
        Self::from_survey(Survey::from_bytes(bytes, path, options)?, options)
    }

    pub fn from_survey(mut survey: Survey, options: &Options) -> Result<Self, Error> {
        if crate::campaign::is_only_campaign(&survey.book) {
            let fix = "Fight it with `boardless campaign`, or give the workbook of one of its battles.";
            return Err(survey.error(vec![Problem::general(format!("This is a campaign, not a battle. {fix}"))]));
        }
        let (mut problems, board) = (std::mem::take(&mut survey.problems), survey.board.take());
        let state = board.as_ref().and_then(|board| resume::open(&survey, board, options, &mut problems));
        let Problems { mut errors, mut warnings } = problems;
        match board.zip(state) {
            Some((board, mut state)) if errors.is_empty() && (warnings.is_empty() || !options.strict) => {
                if state.record.name.is_empty() {
                    state.record.name = plain_stem(&survey.path);
                }
                Ok(Self {
                    title: survey.terms.title.clone().unwrap_or_else(|| state.record.name.clone()),
                    warnings,
                    preset: survey.terms.preset,
                    commanders: state.commanders,
                    notes: std::mem::take(&mut survey.notes),
                    turns_per_run: survey.terms.turns_per_run,
                    survey,
                    board,
                    state,
                    awaits_orders: false,
                    strict: options.strict,
                })
            }
            _ => {
                // A warning is often the cause of an error, so it is told along with them.
                for warning in warnings.iter_mut().filter(|_| !options.strict) {
                    warning.message.insert_str(0, "(warning) ");
                }
                errors.append(&mut warnings);
                errors.dedup();
                Err(survey.error(errors))
            }
        }
    }

    /// The battle so far. Its `latest` stage has the scenario, and the position to go on from.
    pub fn chronicle(&self) -> &Chronicle {
        &self.state.chronicle
    }

    /// The position now, in the player's words.
    pub fn setup(&self) -> Setup {
        self.chronicle().latest.setup()
    }

    /// What the board showed when the workbook was opened, even where that is not the battle's position: after the
    /// end, or with wings dragged as orders.
    pub fn standing(&self) -> &Setup {
        &self.state.standing
    }

    /// The changes that were made by hand after the workbook was last written.
    pub fn new_edits(&self) -> &[Edit] {
        &self.state.edits
    }

    /// The name of the field's sheet.
    pub fn board_sheet(&self) -> &str {
        &self.board.sheet
    }

    pub fn seed(&self) -> u64 {
        self.state.run.seed
    }

    /// The seed, unless it has only now been drawn.
    pub fn stated_seed(&self) -> Option<u64> {
        (self.survey.terms.seed.is_some() || self.survey.record().is_some()).then(|| self.seed())
    }

    /// Finished turns.
    pub fn turn(&self) -> u16 {
        self.chronicle().latest.position().turn
    }

    pub fn is_finished(&self) -> bool {
        self.chronicle().outcome().is_some()
    }

    /// Whether the Record had the battle as over already, so that there is nothing to save.
    pub fn was_finished(&self) -> bool {
        self.state.was_finished
    }

    /// Whether saving would give the workbook nothing that it does not have.
    pub fn is_as_recorded(&self) -> bool {
        let Opened { record, run, orders, .. } = &self.state;
        let is_same = |old: &Record| {
            old.runs.split_last() == Some((run, &record.runs[..]))
                && (&old.overrides, &old.appointments) == (&record.overrides, &record.appointments)
        };
        self.survey.record().is_some_and(is_same)
            && orders.table.is_some()
            && orders.rows.iter().all(|row| row.order.status.is_none() && !row.dragged)
    }

    /// The name of the side that has won, if one has.
    pub fn winner(&self) -> Option<&str> {
        let chronicle = self.chronicle();
        Some(&chronicle.latest.scenario.sides[chronicle.outcome()?.winner?].name)
    }

    /// The orders that were waiting when the workbook was opened, with what has become of them.
    pub fn orders(&self) -> impl Iterator<Item = &Order> {
        self.state.orders.rows.iter().map(|row| &row.order)
    }

    pub fn has_orders_waiting(&self) -> bool {
        self.orders().any(|order| order.status.is_none())
    }

    /// The usual players: each side's orders, and then its commander.
    pub fn staff(&self) -> Staff {
        let sides = &self.chronicle().latest.scenario.sides;
        let policy = |side| self.survey.sides.row(&sides[side].name).map(|row| row.policy).unwrap_or_default();
        Staff::new(self.commanders, PerSide::from_fn(policy), self.orders().cloned().collect())
    }

    /// Fights on, for so many turns or to the end.
    pub fn fight(&mut self, players: &mut dyn Players, turns: Option<u16>) -> Halt {
        self.state.chronicle.latest.fight(&mut self.state.run, players, turns)
    }

    /// Takes note of the orders that the staff carried out, for the Orders sheet.
    pub fn debrief(&mut self, staff: &Staff) {
        for (row, order) in self.state.orders.rows.iter_mut().zip(staff.orders()) {
            row.order = order;
        }
        self.awaits_orders = matches!(staff.hitch(), Some(Hitch::NoOrders(_)));
    }

    /// The player's workbook, brought up to date. Take the log after this: it quotes any formula that is replaced.
    #[expect(clippy::wrong_self_convention, reason = "writing adds to the log and the warnings")]
    pub fn to_bytes(&mut self) -> Result<Vec<u8>, Error> {
        let mut problems = Problems::default();
        let bytes =
            write::workbook(self, &mut problems).map_err(|error| Error::from(error).in_file(&self.survey.path))?;
        if self.strict {
            problems.errors.append(&mut problems.warnings);
        }
        problems.warnings.retain(|warning| !self.warnings.contains(warning));
        self.warnings.append(&mut problems.warnings);
        if problems.errors.is_empty() { Ok(bytes) } else { Err(self.survey.error(problems.errors)) }
    }

    /// The file that [`Battle::save`] would write now. It fails early if that is bound to fail.
    pub fn target(&self, destination: &Destination) -> Result<(PathBuf, Overwrite), Error> {
        destination.settle(&self.survey.path, &self.label())
    }

    pub fn save(&mut self, destination: &Destination) -> Result<Saved, Error> {
        let bytes = self.to_bytes()?;
        destination.save(&self.survey.path, &self.label(), &bytes)
    }

    fn label(&self) -> String {
        format!("turn-{:02}", self.turn())
    }
}
