//! A battle in its workbook: read, fought on, and written back.

use super::board::{Board, with_guesses};
use super::record::CommandSpell;
use super::resume::{self, ResumedBattle};
use super::sheets::Note;
use super::{BattleOptions, Illustrator, WorkbookReading, briefing, write};
use crate::engine::battle::{PerSide, Place, Setup};
use crate::engine::commander::Commander;
use crate::engine::commander::orders::{Order, Staff, StaffStop, TurnOptions};
use crate::engine::history::{Chronicle, EditRecord, Halt, Players, TurnRecord};
use crate::engine::rules::Preset;
use crate::file_name::{FileName, TURN};
use crate::problem::{Error, Problem, Problems};

pub struct WorkbookBattle {
    /// The `title` setting, or else the name of the file that the battle began in.
    pub title: String,
    /// Those of reading, then any of writing.
    pub warnings: Vec<Problem>,
    /// Whose rules to credit.
    pub preset: Preset,
    pub commanders: PerSide<Commander>,
    pub notes: Vec<Note>,
    pub turns_per_run: Option<u16>,
    pub reading: WorkbookReading,
    pub board: Board,
    pub(super) state: ResumedBattle,
    /// What a side may do, if the last fight stopped for its orders.
    pub turn_options: Option<Box<TurnOptions>>,
    /// The last fight was by a player's orders, so the Orders sheet is to say how things stand.
    pub(super) is_by_orders: bool,
    pub illustrator: Option<Illustrator>,
    pub strict: bool,
}

impl WorkbookBattle {
    /// The error has every problem that was found.
    pub fn open(bytes: Vec<u8>, name: &FileName, options: &BattleOptions) -> Result<Self, Error> {
        let reading = WorkbookReading::open(bytes, name, options)?;
        Self::from_reading(reading, options).map_err(|reading| reading.refusal(options.strict))
    }

    /// A reading that cannot be fought comes back, with every problem that was found.
    pub fn from_reading(mut reading: WorkbookReading, options: &BattleOptions) -> Result<Self, Box<WorkbookReading>> {
        let Some(board) = reading.board.take() else { return Err(Box::new(reading)) };
        let mut problems = std::mem::take(&mut reading.problems);
        let resumed = resume::open(&reading, &board, options, &mut problems);
        let is_sound = problems.errors.is_empty() && (problems.warnings.is_empty() || !options.strict);
        let mut state = match resumed {
            Some(state) if is_sound => state,
            _ => return Err(Box::new(WorkbookReading { board: Some(board), problems, ..reading })),
        };

        if state.record.name.is_empty() {
            state.record.name = reading.name.plain_stem(TURN);
        }
        Ok(Self {
            title: reading.terms.title.clone().unwrap_or_else(|| state.record.name.clone()),
            warnings: problems.warnings,
            preset: reading.terms.preset,
            commanders: state.commanders,
            notes: std::mem::take(&mut reading.notes),
            turns_per_run: reading.terms.turns_per_run,
            reading,
            board,
            state,
            turn_options: None,
            is_by_orders: false,
            illustrator: None,
            strict: options.strict,
        })
    }

    /// The battle so far. Its `latest` run has the scenario, and the position to go on from.
    pub fn chronicle(&self) -> &Chronicle {
        &self.state.chronicle
    }

    /// Calls a side or an ally by another name, for a write-up. The battle is not to be saved afterwards.
    pub fn tell_nation_as(&mut self, was: &str, now: &str) {
        let Chronicle { earlier, latest } = &mut self.state.chronicle;
        for run in earlier.iter_mut().chain([latest]) {
            run.scenario.rename_nation(was, now);
        }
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
    pub fn new_edits(&self) -> &[EditRecord] {
        &self.state.edits
    }

    pub fn seed(&self) -> u64 {
        self.state.run.seed
    }

    /// The seed, unless it has only now been drawn.
    pub fn stated_seed(&self) -> Option<u64> {
        let is_stated = self.reading.terms.seed.is_some() || self.reading.record().is_some();
        is_stated.then(|| self.seed())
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
        let ResumedBattle { record, run, orders, .. } = &self.state;
        let Some(stored) = self.reading.record() else { return false };
        let has_same_runs = stored.runs.split_last() == Some((run, &record.runs[..]));
        let has_same_flags = stored.overrides == record.overrides && stored.appointments == record.appointments;
        let has_our_sheets = orders.table.is_some() && briefing::lists_sheet(&self.reading.book).is_some();
        let are_orders_untouched = orders.rows.iter().all(|row| row.order.is_waiting() && !row.dragged);
        has_same_runs && has_same_flags && has_our_sheets && are_orders_untouched
    }

    /// The name of the side that has won, if one has.
    pub fn winner(&self) -> Option<&str> {
        let chronicle = self.chronicle();
        let winner = chronicle.outcome()?.winner?;
        Some(&chronicle.latest.scenario.sides[winner].name)
    }

    /// The orders that were waiting when the workbook was opened, with what has become of them.
    pub fn orders(&self) -> impl Iterator<Item = &Order> {
        self.state.orders.rows.iter().map(|row| &row.order)
    }

    pub fn has_orders_waiting(&self) -> bool {
        self.orders().any(Order::is_waiting)
    }

    /// The turns to fight before a side that is left to its standing orders is to hear how they went.
    pub fn turns_between_reports(&self) -> Option<u16> {
        let is_standing = |order: &Order| order.action.is_standing() && order.is_waiting();
        self.turns_per_run.filter(|_| self.orders().any(is_standing))
    }

    /// What a standing order may call its place, besides squares: the names on the board, and its terrains.
    pub fn places(&self) -> Vec<String> {
        let standing = self.standing();
        let rules = &self.chronicle().latest.scenario.rules;
        let is_on_field = |name: &&str| Place::read(name).is_ok_and(|it| rules.squares_of(&it, standing, None).is_ok());
        let terrains = rules.terrains.names().filter(is_on_field).map(str::to_owned);
        standing.places.keys().cloned().chain(terrains).collect()
    }

    /// The usual players: each side's orders, and then its commander.
    pub fn staff(&self) -> Staff {
        self.staff_with(self.orders().cloned().collect())
    }

    pub(super) fn staff_with(&self, orders: Vec<Order>) -> Staff {
        let sides = &self.chronicle().latest.scenario.sides;
        let policy = |side| self.reading.sides.row(&sides[side].name).map(|row| row.policy).unwrap_or_default();
        Staff::new(self.commanders, PerSide::from_fn(policy), orders)
    }

    /// Lets the staff fight on, for so many turns, to the end, or until they lack something. Gives them back.
    pub fn fight(&mut self, mut staff: Staff, turns: Option<u16>) -> Staff {
        self.note_commanders(self.commanders);
        self.fight_with(&mut staff, turns);
        self.note_orders(&staff);
        self.is_by_orders = self.commanders.0.contains(&Commander::Player);
        staff
    }

    /// Takes note, for the Record, of who commands from here on.
    pub fn note_commanders(&mut self, commanders: PerSide<Commander>) {
        let is_news = self.state.record.spells.last().is_none_or(|last| last.commanders != commanders);
        if is_news && !self.is_finished() {
            let from_turn = self.turn() + 1;
            self.state.record.spells.push(CommandSpell { from_turn, commanders });
        }
    }

    /// The turn that has been begun and not finished.
    pub fn begun(&mut self) -> &mut Option<TurnRecord> {
        &mut self.state.run.unfinished
    }

    pub fn fight_with(&mut self, players: &mut dyn Players, turns: Option<u16>) -> Halt {
        self.state.chronicle.latest.fight(&mut self.state.run, players, turns)
    }

    /// Takes note of the orders that the staff carried out, for the Orders sheet.
    pub fn note_orders(&mut self, staff: &Staff) {
        let orders = staff.orders(self.state.run.unfinished.is_some());
        for (row, order) in self.state.orders.rows.iter_mut().zip(orders) {
            row.order = order;
        }
        if self.orders().any(Order::is_in_force) {
            let position = self.state.chronicle.latest.last_seen(&self.state.run);
            let turn = self.turn() + u16::from(self.state.run.unfinished.is_some());
            for row in &mut self.state.orders.rows {
                row.order.keep_up(&position, turn);
            }
        }
        self.turn_options = match staff.stopped_by() {
            Some(StaffStop::NoOrders(options)) => Some(options.clone()),
            _ => None,
        };
        self.is_by_orders = false;
    }

    /// The player's workbook, brought up to date. Take the log after this: it quotes any formula that is replaced.
    #[expect(clippy::wrong_self_convention, reason = "writing adds to the log and the warnings")]
    pub fn to_bytes(&mut self) -> Result<Vec<u8>, Error> {
        let mut problems = Problems::default();
        let bytes = write::workbook(self, &mut problems).map_err(|why| Error::from(why).in_file(&self.reading.name))?;
        let bytes = with_guesses(bytes, &self.reading, &self.board).map_err(|why| why.in_file(&self.reading.name))?;
        let bytes = briefing::renew(self, bytes).map_err(|why| why.in_file(&self.reading.name))?;

        if self.strict {
            problems.errors.append(&mut problems.warnings);
        }
        problems.warnings.retain(|warning| !self.warnings.contains(warning));
        self.warnings.append(&mut problems.warnings);
        if problems.errors.is_empty() { Ok(bytes) } else { Err(self.reading.error(problems.errors)) }
    }
}
