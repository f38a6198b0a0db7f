//! A battle by email: each player's brief, and the orders of his reply.

use super::contents::BriefTable;
use super::{Addressee, AdmittedReply, Brief, Correspondence, MailedGame, OrderForm, ReplyFile, TypedReplies, offers};
use crate::engine::battle::{Quality, SideId, Square, UnitPlace};
use crate::engine::commander::Commander;
use crate::engine::commander::orders::Order;
use crate::problem::{Error, Location, Problem, Problems};
use crate::sorting::ColdSort;
use crate::words::{Worded, counted, possessive};
use crate::workbook::briefing::{BattlePause, Briefing, KnownBattle, is_seen};
use crate::workbook::sheets::{
    Column, DropDownWords, OrderNames, OrderRow, OrdersColumn, OrdersSheet, Table, TableWriter, blank, cell_text,
};
use crate::workbook::{WorkbookBattle, nations, put_sheet};
use crate::xlsx::{Book, Content, Edit, Style};

/// The columns that make an order, as a new sheet has them.
pub const ORDER_COLUMNS: [OrdersColumn; 5] =
    [OrdersColumn::Side, OrdersColumn::Wing, OrdersColumn::MoveTo, OrdersColumn::Target, OrdersColumn::Action];
const CANCELLED: &str = "cancelled by a reply";

pub struct BattleMail<'b> {
    battle: &'b WorkbookBattle,
    pause: BattlePause,
    /// The side of each of the correspondence's players.
    pub sides: Vec<SideId>,
    pub correspondence: Correspondence,
}

/// What a reply does to the umpire's Orders sheet.
#[derive(Default)]
struct OrderChanges {
    /// The rows of the waiting orders that it has dropped.
    cancelled: Vec<u32>,
    added: Vec<Order>,
}

impl<'b> BattleMail<'b> {
    pub fn of(battle: &'b WorkbookBattle) -> Self {
        let pause = battle.pause(Order::is_in_force);
        let setup = &pause.setup;
        let mut sides = SideId::BOTH.to_vec();
        sides.retain(|side| battle.commanders[*side] == Commander::Player);

        let terms = &battle.reading.terms;
        let mut identity = vec!["battle".to_owned(), terms.title.clone().unwrap_or_default(), setup.grid.to_string()];
        identity.extend(setup.sides.0.iter().map(|side| side.name.clone()));
        let turn = battle.turn() + 1;
        let addressee = |side: &SideId| Addressee::new(&setup.sides[*side].name, &moment(battle, &pause, *side));
        let game = MailedGame {
            identity,
            password: terms.password.clone(),
            players: sides.iter().map(addressee).collect(),
            stage: turn.into(),
            when: format!("turn {turn}"),
            closed: battle.is_finished().then(|| "The battle is over".to_owned()),
        };
        Self { battle, pause, sides, correspondence: Correspondence::new(game, &battle.reading.book) }
    }

    /// The side that the battle cannot go on without.
    pub fn awaited(&self) -> Option<SideId> {
        self.battle.pause(|_| true).options.map(|options| options.side)
    }

    /// Fails if a Known to cannot be read.
    pub fn known_to(&self, side: SideId) -> Result<KnownBattle<'b>, Error> {
        let mut problems = Problems::default();
        let secrets = self.battle.reading.house_rules.secrets(&nations(&self.pause.setup), &mut problems);
        if !problems.errors.is_empty() {
            return Err(self.battle.reading.error(problems.errors));
        }
        Ok(KnownBattle::to_side(self.battle, side, &self.pause, &secrets))
    }

    pub fn brief(&self, player: usize, known: &KnownBattle) -> Brief {
        let side = self.sides[player];
        let since = self.correspondence.last_answered(player);
        let mut briefing = Briefing::of_battle(known, None, since, &|column| Some(column as u32));
        let mishaps = self.mishaps(side, known.first_turn_to_tell(since));
        if let Some(news) = briefing.sections.first_mut() {
            news.lines.extend(mishaps);
        }

        let mut sheet = blank::<OrdersColumn>(DropDownWords::of(&known.rules, &[]));
        for OrderRow { order, .. } in self.open_orders(side) {
            sheet.push_row(Style::Plain, self.cells_of(order).map(|(_, content)| content));
        }
        if self.open_orders(side).next().is_some() && !self.battle.is_finished() {
            let kept = "The orders that are filled in are still waiting. Take out any that you no longer want.";
            briefing.facts.push(kept.to_owned());
        }

        Brief {
            seal: self.correspondence.seal(player),
            title: format!("{}, under {} rules", known.title, self.battle.preset),
            briefing,
            form: OrderForm { name: OrdersColumn::SHEET, sheet, takers: offers::takers(known, side), key_column: None },
            tables: vec![forces(known, side)],
            write_ups: Vec::new(),
        }
    }

    /// The side's orders that have a row and have not been taken up, and so may still be called off.
    fn open_orders(&self, side: SideId) -> impl Iterator<Item = &OrderRow> {
        let is_open = move |row: &&OrderRow| row.order.side == side && row.order.status.is_none() && row.row.is_some();
        self.battle.state.orders.rows.iter().filter(is_open)
    }

    fn cells_of(&self, order: &Order) -> [(OrdersColumn, Content); 5] {
        let names = self.pause.setup.sides.0.each_ref().map(|side| side.name.clone());
        ORDER_COLUMNS.map(|column| (column, cell_text(order, column, &names).into()))
    }

    /// A line for each of the side's orders that has lapsed, or was done only in part, from this turn on.
    fn mishaps(&self, side: SideId, first_turn: u32) -> Vec<String> {
        let nations = nations(&self.pause.setup);
        let mut lines = Vec::new();
        for row in self.battle.state.orders.table.iter().flat_map(Table::rows) {
            let whose = row.text(OrdersColumn::Side);
            let is_own = match crate::words::pick(&whose, nations.iter().map(|(name, _)| name.as_str()), "") {
                Ok(place) => nations[place].1 == side,
                Err(_) => whose.is_empty() && self.sides == [side],
            };
            let mut statuses = [OrdersColumn::Status, OrdersColumn::InWords].map(|column| row.text(column)).into_iter();
            if let Some(status) = statuses.find(|status| turn_of_mishap(status).is_some_and(|turn| turn >= first_turn))
                && is_own
            {
                let cells: Vec<String> = ORDER_COLUMNS[1..].iter().map(|column| row.text(*column)).collect();
                let order: Vec<&str> = cells.iter().map(String::as_str).filter(|cell| !cell.is_empty()).collect();
                lines.push(format!("Your order ({}): {status}.", order.join(", ")));
            }
        }
        lines
    }

    /// Every reply is taken, or else none. The error has all that is wrong with them.
    pub fn with_replies(&self, files: Vec<ReplyFile>) -> Result<TypedReplies, Error> {
        let mut problems = Problems::default();
        let replies = self.correspondence.admit(files, &mut problems);
        let mut all_changes = Vec::new();
        let mut taken = Vec::new();
        for reply in &replies {
            let mut found = Problems::default();
            let changes = self.read_reply(reply, &mut found)?;
            reply.tell_of(found, &mut problems);

            let name = &self.correspondence.game.players[reply.player].name;
            let mut line = format!("{name} gives {}", counted(changes.added.len() as u64, "new order"));
            if !changes.cancelled.is_empty() {
                line += &format!(" and calls off {}", changes.cancelled.len());
            }
            taken.push(format!("{line}, in {}.", reply.file));
            all_changes.push(changes);
        }
        if !problems.errors.is_empty() {
            return Err(problems.errors.into());
        }
        let bytes = self.correspondence.with_log(self.typed(&all_changes)?, &replies)?;
        Ok(TypedReplies { bytes, taken, warnings: problems.warnings })
    }

    fn read_reply(&self, reply: &AdmittedReply, problems: &mut Problems) -> Result<OrderChanges, Error> {
        let side = self.sides[reply.player];
        let known = self.known_to(side)?;
        let Some(table) = reply.table::<OrdersColumn>(problems) else { return Ok(OrderChanges::default()) };
        let mut sheet = OrdersSheet::new(Some(table.clone()), problems);
        let setup = &known.setup;
        let names =
            OrderNames { nations: &nations(setup), own: Some(side), setup, rules: &known.rules, grid: &setup.grid };
        sheet.read(names, None, problems);

        // The orders that wait are kept as far as the reply has them in the same order.
        let mut changes = OrderChanges::default();
        let mut given = sheet.rows.iter().peekable();
        let mut reached: Vec<Square> = Vec::new();
        for waiting in self.open_orders(side) {
            match given.next_if(|row| self.cells_of(&row.order) == self.cells_of(&waiting.order)) {
                Some(_) => reached.extend([waiting.order.move_to, waiting.order.target].into_iter().flatten()),
                None => changes.cancelled.extend(waiting.row),
            }
        }

        for OrderRow { order, row, .. } in given {
            if let Some((column, why)) = trespass(order, side, &known, &reached) {
                let row = table.rows().find(|it| Some(it.number) == *row);
                problems.error(row.map_or(Location::sheet(&table.name), |row| row.place(column)), why);
            }
            reached.extend([order.move_to, order.target].into_iter().flatten());
            changes.added.push(Order { status: None, ..order.clone() });
        }

        let has_none = sheet.rows.is_empty() && !known.orders().any(Order::is_in_force);
        if has_none && problems.errors.is_empty() {
            let why = "It has no orders. If its player meant to give some, he may have sent it back unsaved.";
            problems.warnings.push(Problem::general(why).guessed());
        }
        Ok(changes)
    }

    /// The umpire's workbook, with an Orders sheet if it lacked one.
    fn typed(&self, all_changes: &[OrderChanges]) -> Result<Vec<u8>, Error> {
        let reading = &self.battle.reading;
        if let Some(table) = &self.battle.state.orders.table {
            return self.typed_in(&reading.book, table, all_changes);
        }
        let names: Vec<String> = nations(&self.pause.setup).into_iter().map(|(name, _)| name).collect();
        let mut sheet = blank::<OrdersColumn>(DropDownWords::of(&reading.rules, &names));
        for order in all_changes.iter().flat_map(|changes| &changes.added) {
            sheet.push_row(Style::Plain, self.cells_of(order).map(|(_, content)| content));
        }
        let mut edit = Edit::new(&reading.book);
        put_sheet(&reading.book, None, OrdersColumn::SHEET, sheet, &mut edit)?;
        Ok(edit.to_bytes()?)
    }

    fn typed_in(&self, book: &Book, table: &Table<OrdersColumn>, all: &[OrderChanges]) -> Result<Vec<u8>, Error> {
        let mut edit = Edit::new(book);
        let mut writer = TableWriter::new(table);
        for changes in all {
            for row in &changes.cancelled {
                writer.set(*row, OrdersColumn::Status, CANCELLED.into(), &mut edit);
            }
            for order in &changes.added {
                writer.append(self.cells_of(order), &mut edit);
            }
        }
        Ok(edit.to_bytes()?)
    }
}

/// How things stand, as far as the side can see.
fn moment(battle: &WorkbookBattle, pause: &BattlePause, side: SideId) -> Vec<String> {
    let setup = &pause.setup;
    let mut facts = Vec::new();
    for unit in setup.units.iter().filter(|unit| is_seen(unit, side)) {
        let square = unit.place.square().map(|square| square.to_string()).unwrap_or_default();
        let health = unit.condition.health.map(|health| health.to_string()).unwrap_or_default();
        facts.push(format!("{} {} {square} {health}", unit.nation, unit.kind));
    }
    let terrains = &battle.reading.rules.terrains;
    facts.extend(setup.ground.iter().map(|(square, ground)| format!("{square} {}", terrains.say(*ground))));
    facts.cold_sort();

    // Each answer within a turn adds a choice, and all can see what the choices were.
    let choices = battle.state.run.unfinished.as_ref().map(|turn| turn.choices.len().to_string());
    facts.extend(choices);
    facts
}

/// The turn that a Status names, if it says that its order lapsed or fell short.
fn turn_of_mishap(status: &str) -> Option<u32> {
    let (turn, _) = match status.strip_prefix("lapsed in turn ") {
        Some(rest) => rest.split_once(": ")?,
        None => status.strip_prefix("done in turn ")?.split_once("; ")?,
    };
    turn.parse().ok()
}

/// The column to blame and what to say, if an order is for the enemy's troops. A wing may yet come to stand in the
/// squares that earlier orders have `reached`.
fn trespass(order: &Order, side: SideId, known: &KnownBattle, reached: &[Square]) -> Option<(OrdersColumn, String)> {
    let own = &known.setup.sides[side].name;
    let enemy = &known.setup.sides[side.enemy()].name;
    let fix = format!("Only the orders of {own} are taken from its brief, so this row must go.");
    if order.side != side {
        return Some((OrdersColumn::Side, format!("This is an order for {enemy}. {fix}")));
    }
    let wing = order.wing.filter(|wing| !reached.contains(wing))?;
    let is_enemys = known.setup.units.iter().any(|unit| unit.side != side && unit.place == UnitPlace::At(wing));
    is_enemys.then(|| (OrdersColumn::Wing, format!("The troops at {wing} are {}. {fix}", possessive(enemy))))
}

/// Those on the field, then those to come, and then the rest.
fn forces(known: &KnownBattle, side: SideId) -> BriefTable {
    let headings = ["Unit", "Name", "Nation", "Quality", "Strength", "Group", "Where it is"];
    let mut table = BriefTable::new("Forces", &headings);
    let mut units: Vec<_> = known.setup.units.iter().filter(|unit| unit.side == side).collect();
    units.cold_sort_by_key(|unit| (unit.place.is_gone(), unit.place.square().is_none(), unit.place.square()));
    for unit in units {
        let quality = unit.condition.quality;
        let full = known.rules.troops.find(&unit.kind).map(|kind| known.rules.full_health(kind, quality));
        let health = unit.condition.health.or(full).filter(|health| health.full > 1 && !unit.place.is_lost());
        table.rows.push(vec![
            unit.kind.clone(),
            unit.name.clone().unwrap_or_default(),
            if unit.nation == known.setup.sides[side].name { String::new() } else { unit.nation.clone() },
            if quality == Quality::default() { String::new() } else { quality.word().to_owned() },
            health.map(|health| health.to_string()).unwrap_or_default(),
            unit.group.clone().unwrap_or_default(),
            match unit.place {
                UnitPlace::At(square) => square.to_string(),
                UnitPlace::Coming(arrival) => format!("to come (arrives: {arrival}; enters: {})", unit.enters),
                UnitPlace::Lost(fate) => fate.to_string(),
                UnitPlace::Exited(square) => format!("left the field at {square}"),
            },
        ]);
    }
    table.trimmed()
}
