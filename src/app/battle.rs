//! A battle that is open: fought on by its commanders and orders, shown, and saved.

use super::destination::add_workbook;
use super::{
    Asked, BattleOptions, BattleReading, ByName, Destination, Error, ExtraOutputs, FieldView, FileName, ImageFormat,
    Overwrite, Preset, Problem, SavedWorkbook, Store, TURN, Workers, account, counted, texts,
};
use crate::engine::commander::orders::{Staff, StaffStop, TurnInHand, TurnOptions};
use crate::engine::rules::Ruleset;
use crate::report;
use crate::store::StagedFiles;
use crate::workbook::stakes::{Audience, Stakes, without_ambushes};
use crate::workbook::{WorkbookBattle, export};

/// The most turns that are told one by one. The Log has them all.
const MOST_TOLD: usize = 40;

pub struct OpenBattle {
    pub(crate) battle: WorkbookBattle,
    /// The turns that were finished when it was opened.
    first_turn: u16,
    turn_in_hand: TurnInHand,
    /// Its file as that was read, if replies have since been typed in it.
    pub(super) before_replies: Option<Vec<u8>>,
}

view! {
    /// How the battle stands.
    pub struct ResultView {
        pub output: Option<String>,
        pub seed: u64,
        pub turns: u16,
        pub finished: bool,
        pub winner: Option<String>,
        pub reason: String,
        pub ending: Option<String>,
        #[cfg_attr(test, ts(type = "Record<string, number>"))]
        pub points: ByName<i32>,
        pub awaiting_orders: Option<String>,
        pub warnings: Vec<String>,
        /// Those of the warnings that tell of a guess.
        pub guesses: Vec<String>,
    }
}

/// The listed dice ran out.
pub struct DiceShortage {
    pub turn: u16,
    /// What the next die is for, and how many that throw still needs.
    pub purpose: String,
    pub dice: u16,
    /// Whole turns were fought before they did.
    pub is_after_a_turn: bool,
}

impl OpenBattle {
    /// The error has every problem that was found.
    pub fn open(bytes: Vec<u8>, name: &FileName, options: &BattleOptions) -> Result<Self, Error> {
        BattleReading::open(bytes, name, options)?.start()
    }

    /// As [`OpenBattle::open`], for a file of the store's.
    pub fn load(store: &dyn Store, name: &FileName, options: &BattleOptions) -> Result<Self, Error> {
        Self::open(store.read(name)?, name, &store.options_for(name, options))
    }

    pub(super) fn new(mut battle: WorkbookBattle) -> Self {
        battle.illustrator = Some(report::orders_map);
        Self { first_turn: battle.turn(), battle, turn_in_hand: TurnInHand::default(), before_replies: None }
    }

    pub(super) fn rules(&self) -> &Ruleset {
        &self.battle.chronicle().latest.scenario.rules
    }

    pub fn title(&self) -> &str {
        &self.battle.title
    }

    pub fn preset(&self) -> Preset {
        self.battle.preset
    }

    pub fn turns_per_run(&self) -> Option<u16> {
        self.battle.turns_per_run
    }

    /// Those of reading, then any of writing.
    pub fn warnings(&self) -> &[Problem] {
        &self.battle.warnings
    }

    /// Whether it was over before it was opened, so that there is nothing to save.
    pub fn was_finished(&self) -> bool {
        self.battle.was_finished()
    }

    /// Whether it has stopped for orders just where its workbook had.
    pub fn is_stuck(&self) -> bool {
        self.battle.turn_options.is_some() && self.battle.is_as_recorded() && self.before_replies.is_none()
    }

    /// How many changes were made by hand since the last run.
    pub fn changes_by_hand(&self) -> usize {
        self.battle.new_edits().len()
    }

    /// How many orders were waiting.
    pub fn orders_waiting(&self) -> usize {
        self.battle.orders().count()
    }

    /// How each side wins and how near it is, as far as the commanders know.
    pub fn stakes(&self) -> Stakes {
        self.battle.stakes(Audience::Commanders)
    }

    /// The same, with nothing kept back.
    pub fn stakes_as_read(&self) -> Stakes {
        self.battle.stakes(Audience::Designer)
    }

    /// The field now, which is in mid-turn if the battle has stopped for orders. It shows no ambush.
    pub fn field(&self) -> FieldView {
        match &self.battle.turn_options {
            Some(options) => FieldView::of(&without_ambushes(&options.setup), self.rules()),
            None => FieldView::of(&without_ambushes(&self.battle.setup()), self.rules()),
        }
    }

    /// The field as the board showed it when it was opened.
    pub fn field_as_read(&self) -> FieldView {
        FieldView::of(self.battle.standing(), self.rules())
    }

    pub fn map_as_read(&self, format: ImageFormat) -> Result<Vec<u8>, Error> {
        let scenery = report::Scenery::of(&self.battle);
        report::board_map(self.title(), self.battle.standing(), self.rules(), &scenery).bytes(format)
    }

    /// Fights on for so many turns, to the end, or until a side that the player commands needs orders.
    pub fn fight(&mut self, turns: Option<u16>) {
        self.fight_by(self.battle.staff(), turns);
    }

    /// As [`OpenBattle::fight`], with every die from this list. After a shortage the battle should not be saved.
    pub fn fight_with_dice(&mut self, turns: Option<u16>, dice: &[u8]) -> Result<Option<DiceShortage>, Error> {
        let staff = self.fight_by(self.battle.staff().with_dice(dice), turns);
        if let Some(&StaffStop::NoDice { turn, roll }) = staff.stopped_by() {
            let purpose = account::purpose(roll, &self.battle.setup());
            return Ok(Some(DiceShortage {
                turn,
                purpose,
                dice: roll.dice,
                is_after_a_turn: turn > self.first_turn + 1,
            }));
        }
        if staff.unused_dice() > 0 {
            let given = dice.len();
            let used = dice.len() - staff.unused_dice();
            let spare = Problem::at(
                Asked::Dice,
                format!("Only {used} of the {given} dice were needed; the rest were not used."),
            );
            if self.battle.strict {
                return Err(spare.into());
            }
            self.battle.warnings.push(spare);
        }
        Ok(None)
    }

    /// Tells which turn is being fought, from another thread.
    pub fn watcher(&self) -> impl Fn() -> u16 + Clone + Send + Sync + use<> {
        let turn = self.turn_in_hand.clone();
        move || turn.get()
    }

    fn fight_by(&mut self, mut staff: Staff, turns: Option<u16>) -> Staff {
        staff.turn_in_hand = self.turn_in_hand.clone();
        self.battle.fight(staff, turns)
    }

    pub fn result(&self, saved: Option<&SavedWorkbook>) -> ResultView {
        let battle = &self.battle;
        let options = battle.turn_options.as_deref();
        let names = battle.chronicle().latest.scenario.sides.0.each_ref().map(|side| &side.name);
        let reason = match (battle.chronicle().reason(), options) {
            (Some(reason), _) => reason,
            (None, Some(options)) => account::allowance(options, self.rules()),
            (None, None) => "The battle goes on.".to_owned(),
        };
        ResultView {
            output: saved.map(|saved| saved.name.to_string()),
            seed: battle.seed(),
            turns: battle.turn(),
            finished: battle.is_finished(),
            winner: battle.winner().map(str::to_owned),
            reason,
            ending: battle.chronicle().outcome().map(|outcome| outcome.ending.to_string()),
            points: ByName::of(names.into_iter().zip(self.stakes().points.0)),
            awaiting_orders: options.map(|options| options.setup.sides[options.side].name.clone()),
            warnings: texts(&battle.warnings),
            guesses: battle.warnings.iter().filter(|warning| warning.is_guess).map(Problem::to_string).collect(),
        }
    }

    /// Who won and why, and each side's losses.
    pub fn verdict(&self) -> String {
        account::result(self.battle.chronicle())
    }

    /// A line for the changes that were made by hand, if any were.
    pub fn changes(&self) -> Option<String> {
        let count = self.battle.new_edits().len() as u64;
        if count == 0 {
            return None;
        }
        Some(format!("{} by hand since the last run, now in the Log.", counted(count, "change")))
    }

    /// What has happened since it was opened: a line for each turn and each order.
    pub fn account(&self) -> Vec<String> {
        let battle = &self.battle;
        let setup = self.battle.setup();
        let mut lines = Vec::new();
        if let Some(changes) = self.changes() {
            lines.push(changes);
        }

        let turns = &battle.chronicle().latest.turns;
        let fought: Vec<_> = turns.iter().filter(|turn| turn.number > self.first_turn).collect();
        let (untold, told) = fought.split_at(fought.len().saturating_sub(MOST_TOLD));
        if let Some(last) = untold.last() {
            lines.push(format!("The Log has the turns up to {}.", last.number));
        }
        lines.extend(told.iter().map(|turn| account::turn(turn, &setup, self.rules())));

        for order in battle.orders() {
            let status = order.status.as_ref().map_or("waiting".to_owned(), ToString::to_string);
            lines.push(format!("Order for {} ({order}): {status}.", setup.sides[order.side].name));
        }
        if let Some(TurnOptions { turn, so_far, .. }) = battle.turn_options.as_deref()
            && !so_far.is_empty()
        {
            lines.push(format!("Turn {turn} so far, which the workbook will show once the turn is over:"));
            lines.extend(so_far.iter().map(|row| format!("  {}", row.text)));
        }
        lines
    }

    /// If it has stopped for orders: a line for what each wing may do, and an example of a row of Orders.
    pub fn orders_wanted(&self) -> Option<(Vec<String>, String)> {
        let options = self.battle.turn_options.as_deref()?;
        Some((account::options(options), account::example(options)))
    }

    /// The player's workbook, brought up to date.
    pub fn workbook(&mut self) -> Result<Vec<u8>, Error> {
        self.battle.to_bytes()
    }

    /// The name that it is saved under beside its input.
    pub fn usual_name(&self) -> FileName {
        self.battle.reading.name.labelled(TURN, self.battle.turn().into())
    }

    /// The file that would be written now. It fails early if that is bound to fail.
    pub fn target(&self, store: &dyn Store, destination: &Destination) -> Result<(FileName, Overwrite), Error> {
        destination.settle(store, &self.battle.reading.name, &self.usual_name())
    }

    pub fn save(&mut self, store: &dyn Store, destination: &Destination) -> Result<SavedWorkbook, Error> {
        let bytes = self.workbook()?;
        destination.save(store, &self.battle.reading.name, &self.usual_name(), &bytes)
    }

    /// The destination, or else beside the input if that would be replaced and has changed since it was read.
    pub fn safe_destination(&self, store: &dyn Store, destination: &Destination) -> Destination {
        let reading = &self.battle.reading;
        let bytes = reading.book.bytes();
        destination.unless_changed(store, &reading.name, self.before_replies.as_deref().unwrap_or(bytes.as_ref()))
    }

    /// Adds the bytes of [`OpenBattle::workbook`] to files that are written together. Gives their name.
    pub fn add_workbook(
        &self,
        bytes: &[u8],
        store: &dyn Store,
        destination: &Destination,
        files: &mut dyn StagedFiles,
    ) -> Result<FileName, Error> {
        let (name, overwrite) = self.target(store, &self.safe_destination(store, destination))?;
        add_workbook(files, &self.battle.reading.name, &name, overwrite, bytes)?;
        Ok(name)
    }

    /// Adds the CSV files and the write-up to files that are written together.
    pub fn add_outputs(
        &self,
        outputs: &ExtraOutputs,
        store: &dyn Store,
        workers: &dyn Workers,
        files: &mut dyn StagedFiles,
    ) -> Result<(), Error> {
        if let Some(write_up) = outputs.write_up() {
            write_up.add_battle(&self.battle, store, workers, files)?;
        }
        outputs.add_csv(store, files, || {
            export::TABLES.into_iter().zip(export::tables(self.title(), self.battle.chronicle()))
        })
    }
}
