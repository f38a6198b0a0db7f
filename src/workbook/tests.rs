//! Random battles under every mix of rules, through saved workbooks.

use super::board::square_text;
use super::export::{self, Luck};
use super::sheets::{self, DropDownWords, OrdersColumn, SidesColumn, Table, TableWriter};
use super::{BattleOptions, FieldOrigin, WorkbookBattle, WorkbookReading};
use crate::engine::battle::{Fate, PerSide, Posture, Setup, UnitPlace};
use crate::engine::commander::Commander;
use crate::engine::commander::orders::{Allowance, Order, OrderAction, OrderStatus, Staff, StaffStop, TurnOptions};
use crate::engine::history::{RolledEvent, TurnRecord};
use crate::engine::rules::testing::Sketch;
use crate::engine::rules::{Choice, Combat, Event, Preset, SeededDice};
use crate::problem::{Problem, Problems};
use crate::xlsx::{Book, Content, Edit};

/// Two of each pairing of activation and combat.
const SKETCHES: u64 = 24;

/// The sketch as a typed workbook with every input sheet. Every third unit has a name.
fn workbook(Sketch { rules, mut setup }: Sketch, commanders: PerSide<Commander>) -> Vec<u8> {
    for (number, unit) in (0..).zip(&mut setup.units) {
        unit.listed = Some(number);
        unit.name = (number % 3 == 0).then(|| format!("Regiment No{number}"));
    }
    let rules = &rules;
    let mut plain = rust_xlsxwriter::Workbook::new();
    let sheet = plain.add_worksheet().set_name("Board").unwrap();
    for square in setup.grid.squares() {
        let row = u32::from(square.row) + 1;
        let col = u16::from(square.column) + 1;
        let units = setup.units.iter().filter(|unit| unit.place == UnitPlace::At(square));
        let text = square_text(setup.ground.get(&square).copied().unwrap_or_default(), units, rules);
        sheet.write(0, col, square.letter().to_string()).unwrap();
        sheet.write(row, 0, row).unwrap();
        sheet.write(row, col, text).unwrap();
    }
    let book = Book::from_bytes(plain.save_to_buffer().unwrap()).unwrap();
    let mut edit = Edit::new(&book);
    for (name, sheet) in [
        ("Sides", sheets::sides_sheet(&setup, commanders, rules)),
        ("Rules", sheets::rules_sheet(Preset::Francesia, &rules.settings, &[("seed", "11".to_owned())])),
        ("Units", sheets::units_sheet(&setup, rules)),
        ("Troops", sheets::troops_sheet(rules)),
        ("Terrain", sheets::terrain_sheet(rules)),
        ("Events", sheets::events_sheet(sheets::DropDownWords::of(rules, &[]), rules.events.rows(), &[])),
        ("Charts", sheets::charts_sheet(&rules.charts)),
        ("Orders", sheets::blank::<OrdersColumn>(DropDownWords::of(rules, &[]))),
    ] {
        edit.add_sheet(name, sheet).unwrap();
    }
    edit.to_bytes().unwrap()
}

#[track_caller]
fn open(bytes: Vec<u8>, seed: u64) -> WorkbookBattle {
    let battle = WorkbookBattle::open(bytes, &"sketch.xlsx".into(), &BattleOptions::default());
    let battle = battle.unwrap_or_else(|error| panic!("sketch {seed}: {error}"));
    // Random tables and qualities have values that their rules do not read.
    let is_due =
        |warning: &&Problem| ["does nothing", "fight as trained ones"].iter().any(|it| warning.message.contains(it));
    assert_eq!(battle.warnings.iter().find(|warning| !is_due(warning)), None, "sketch {seed}");
    battle
}

fn fight(battle: &mut WorkbookBattle, turns: Option<u16>) -> Staff {
    battle.fight(battle.staff(), turns)
}

#[test]
fn a_turn_at_a_time_through_saved_files_is_the_same_battle_as_at_one_go() {
    for seed in 0..SKETCHES {
        let sketch = Sketch::random(seed);
        let bytes = workbook(sketch.clone(), PerSide([Commander::Attack, Commander::Random]));
        let mut whole = open(bytes.clone(), seed);
        let mut stepped = open(bytes, seed);
        assert_eq!(whole.chronicle().latest.scenario.rules, sketch.rules, "sketch {seed}");
        assert_eq!(whole.setup().units.len(), sketch.setup.units.len(), "sketch {seed}");
        fight(&mut whole, None);
        assert!(whole.is_finished(), "sketch {seed}");
        while !stepped.is_finished() {
            fight(&mut stepped, Some(1));
            stepped = open(stepped.to_bytes().unwrap(), seed);
            assert_eq!(stepped.new_edits(), [], "sketch {seed}");
            assert_eq!(stepped.chronicle().earlier.len(), 0, "sketch {seed}");
        }
        assert_eq!(export::tables("", stepped.chronicle()), export::tables("", whole.chronicle()), "sketch {seed}");
        assert_eq!(stepped.state.run, whole.state.run, "sketch {seed}");
    }
}

#[test]
fn every_unit_is_a_survivor_or_a_casualty_and_every_die_is_counted() {
    for seed in 0..3 * SKETCHES {
        let mut battle = open(workbook(Sketch::random(seed), PerSide::default()), seed);
        fight(&mut battle, None);
        let setup = battle.setup();
        let casualties = battle.chronicle().casualties();
        for force in export::forces_by_nation(&setup) {
            let gone = casualties.iter().filter(|row| row.fate != Fate::Damaged);
            let gone = gone.filter(|row| row.nation == force.nation && row.kind == force.kind);
            assert_eq!(gone.count(), force.strength.lost as usize, "sketch {seed}");
        }
        let mut faces = [0; 6];
        for die in battle.state.run.turns.iter().flat_map(|turn| &turn.dice) {
            faces[usize::from(die.face) - 1] += 1;
        }
        let [first, second] = Luck::of(battle.chronicle()).0;
        assert_eq!(std::array::from_fn(|face| first.faces[face] + second.faces[face]), faces, "sketch {seed}");
    }
}

/// One of the things that a player has just been told the side may do.
fn any_order(options: &TurnOptions, dice: &mut SeededDice) -> Order {
    let pass = Order::new(options.side, OrderAction::Pass);
    let mut orders = Vec::new();
    for wing in &options.wings {
        let order = |move_to, choice: Option<Choice>| {
            let action = match choice {
                Some(Choice::Fire(_)) => OrderAction::Fire,
                Some(Choice::Search(_)) => OrderAction::Search,
                Some(Choice::Form(Posture::Ring)) => OrderAction::Ring,
                Some(Choice::Form(_)) => OrderAction::Line,
                _ => OrderAction::Assault,
            };
            Order { wing: Some(wing.square), move_to, target: choice.and_then(Choice::square), action, ..pass.clone() }
        };
        orders.extend(wing.here.iter().map(|choice| order(None, Some(*choice))));
        for (to, attacks) in &wing.moves {
            orders.extend(attacks.iter().map(|attack| order(Some(*to), Some(*attack))));
            orders.push(order(Some(*to), None));
        }
    }
    if orders.is_empty() { pass } else { orders.swap_remove(dice.below(orders.len())) }
}

#[test]
fn whatever_a_player_is_told_the_side_may_do_is_done_when_ordered() {
    let mut given = 0;
    let commanders = PerSide([Commander::Player, Commander::Attack]);
    for seed in 0..3 * SKETCHES {
        let mut battle = open(workbook(Sketch::random(seed), commanders), seed);
        let mut dice = SeededDice::new(seed);
        let mut staff = fight(&mut battle, None);
        while let Some(StaffStop::NoOrders(options)) = staff.stopped_by().cloned() {
            let order = any_order(&options, &mut dice);
            staff = Staff::new(commanders, PerSide::default(), vec![order.clone()]);
            battle.fight_with(&mut staff, None);
            let done = OrderStatus::Done { turn: options.turn, shortfall: None };
            // An order waits while the die forbids its wading, or an event leaves the side no wings.
            let is_stuck = |(turn, entry): (u16, &RolledEvent)| {
                turn == options.turn
                    && match entry.event {
                        Event::Wade { from, across: false, .. } => Some(from) == order.wing,
                        event => matches!(event, Event::Command { side, wings: 0, .. } if side == order.side),
                    }
            };
            if !battle.chronicle().latest.entries().any(is_stuck) {
                assert_eq!(staff.orders(false)[0].status, Some(done), "sketch {seed}: {order}");
            }
            assert!(battle.turn() >= options.turn, "sketch {seed}: {order}");
            given += 1;
        }
        assert!(battle.is_finished(), "sketch {seed}");
    }
    assert!(given > 200, "only {given} orders were tried");
}

#[test]
fn a_field_with_other_armies_on_it_reads_back_as_those_armies() {
    for name in ["grayrock-typed", "grayrock-drawn", "drawn-bare"] {
        let path = format!("tests/boards/{name}.xlsx");
        let mut fought =
            WorkbookBattle::open(std::fs::read(&path).unwrap(), &(&path).into(), &BattleOptions::default()).unwrap();
        fight(&mut fought, Some(1));
        let field = WorkbookReading::open(fought.to_bytes().unwrap(), &path.into(), &BattleOptions::default()).unwrap();
        let mut setup =
            Sketch::new(Preset::Francesia, "5x3").red("a3 2 inf, gen").blue("e1 cav, guns").reserves(1, 0).setup;
        setup.ground.clone_from(&fought.setup().ground);
        setup.units[0].name = Some("Old Guard".to_owned());
        let read =
            open(field.redeploy(&setup, &field.rules, &|_| None, PerSide::default(), FieldOrigin::Player).unwrap(), 0)
                .setup();
        let armies = |setup: &Setup| {
            let mut units = Vec::new();
            for unit in &setup.units {
                units.push((unit.side, unit.nation.clone(), unit.kind.clone(), unit.name.clone(), unit.place.square()));
            }
            units.sort();
            (units, setup.reserves, setup.progress.turn)
        };
        assert_eq!(armies(&read), armies(&setup), "{name}");
    }
}

struct CommandedBattle {
    turns: Vec<TurnRecord>,
    /// The Status of each order, other than those to re-roll.
    statuses: Vec<String>,
    /// How often the player was asked about a reserve.
    questions: usize,
}

/// A workbook in which a player commands one side or both, with five reserves and this in the Re-rolls column.
fn workbook_for_player(seed: u64, rerolls: &str) -> Vec<u8> {
    let mut sketch = Sketch::random(seed);
    sketch.setup.reserves = PerSide([5; 2]);
    let enemy = if seed.is_multiple_of(2) { Commander::Attack } else { Commander::Player };
    let battle = open(workbook(sketch, PerSide([Commander::Player, enemy])), seed);
    let sides = battle.reading.sides.table.as_ref().unwrap();
    let mut edit = Edit::new(&battle.reading.book);
    for row in battle.reading.sides.rows.iter().filter(|row| row.commander == Some(Commander::Player)) {
        TableWriter::new(sides).set(row.row, SidesColumn::Rerolls, rerolls.into(), &mut edit);
    }
    edit.to_bytes().unwrap()
}

/// The cells, but for Side, of the more warlike of two orders, so that there are dice to be asked about.
fn warlike_order(options: &TurnOptions, dice: &mut SeededDice) -> Vec<(OrdersColumn, Content)> {
    let first = any_order(options, dice);
    let second = any_order(options, dice);
    let Order { wing, move_to, target, action, .. } = if first.target.is_some() { first } else { second };
    let action = if action == OrderAction::Assault && dice.die() > 4 { OrderAction::Hold } else { action };

    let mut cells = vec![(OrdersColumn::Action, action.to_string().into())];
    for (column, square) in
        [(OrdersColumn::Wing, wing), (OrdersColumn::MoveTo, move_to), (OrdersColumn::Target, target)]
    {
        cells.push((column, square.map(|square| square.to_string()).into()));
    }
    cells
}

/// Fights by orders, stopping and reopening the workbook each time. Every question about a reserve is answered yes.
fn commanded(seed: u64, rerolls: &str) -> CommandedBattle {
    let mut bytes = workbook_for_player(seed, rerolls);
    let mut dice = SeededDice::new(seed);
    let mut questions = 0;
    loop {
        let mut battle = open(bytes, seed);
        fight(&mut battle, None);
        let book = Book::from_bytes(battle.to_bytes().unwrap()).unwrap();
        let table = Table::<OrdersColumn>::find(&book, &mut Problems::default()).unwrap();
        let Some(options) = battle.turn_options.as_deref() else {
            let orders = table.rows().filter(|row| row.text(OrdersColumn::Action) != "re-roll");
            let statuses = orders.map(|row| row.text(OrdersColumn::Status)).collect();
            return CommandedBattle { turns: battle.state.run.turns.clone(), statuses, questions };
        };

        let mut writer = TableWriter::new(&table);
        let mut edit = Edit::new(&book);
        let side = (OrdersColumn::Side, Content::from(&options.setup.sides[options.side].name));
        if let Allowance::Reroll(_) = options.allowance {
            writer.append([side, (OrdersColumn::Action, "re-roll".into())], &mut edit);
            questions += 1;
        } else {
            for _ in 0..3 {
                let mut cells = vec![side.clone()];
                cells.extend(warlike_order(options, &mut dice));
                writer.append(cells, &mut edit);
            }
        }
        bytes = edit.to_bytes().unwrap();
    }
}

#[test]
fn being_asked_about_each_reserve_and_agreeing_changes_nothing() {
    let mut questions = 0;
    for seed in (0..2 * SKETCHES).filter(|seed| Sketch::random(*seed).rules.settings.combat == Combat::Viktory) {
        let unasked = commanded(seed, "auto");
        let asked = commanded(seed, "ask");
        assert_eq!(unasked.turns, asked.turns, "sketch {seed}");
        assert_eq!(unasked.statuses, asked.statuses, "sketch {seed}");
        assert_eq!(unasked.questions, 0, "sketch {seed}");
        questions += asked.questions;
    }
    assert!(questions > 30, "only {questions} questions were asked");
}
