//! From a workbook that has been read to a battle that is ready to fight: the Record replayed, and the board laid over
//! it.

use super::board::Board;
use super::record::{Record, StoredRecord};
use super::sheets::{OrderNames, OrdersSheet, Override};
use super::shown_position::{ShownPosition, nations};
use super::{BattleOptions, WorkbookReading, changes, divided_field, logs, scenario_rows, warnings};
use crate::engine::battle::{PerSide, Setup, SideId, UnitId};
use crate::engine::commander::Commander;
use crate::engine::history::{Chronicle, Divergence, EditRecord, PlayedRun, RecordedRun, TurnRecord};
use crate::engine::rules::{FaultSubject, Scenario};
use crate::problem::{Asked, Fix, Location, Problem, Problems};
use crate::words::{Worded, pick};

/// What opening a battle finds, beyond its [`WorkbookReading`].
pub struct ResumedBattle {
    /// Without its last run.
    pub record: Record,
    pub run: RecordedRun,
    pub chronicle: Chronicle,
    pub commanders: PerSide<Commander>,
    pub orders: OrdersSheet,
    /// The position that the board shows.
    pub standing: Setup,
    /// The unit that each of the board's counters stands for.
    pub shown: Vec<Option<UnitId>>,
    /// The changes made by hand since the Record was written.
    pub edits: Vec<EditRecord>,
    pub was_finished: bool,
}

/// `None` comes with at least one error among the problems.
pub fn open(
    reading: &WorkbookReading,
    board: &Board,
    options: &BattleOptions,
    problems: &mut Problems,
) -> Option<ResumedBattle> {
    let (mut record, mut earlier) = battle_so_far(reading, problems);
    if !options.restart {
        logs::tell_of_lost_record(&reading.book, problems);
    }
    let end = record.end.take();
    let was_finished = end.as_ref().is_some_and(|end| end.progress.outcome.is_some());
    let had_errors = !problems.errors.is_empty();

    let mut position = ShownPosition::new(reading, board, &record.runs, end.as_ref(), problems)?;
    if let Some(before) = earlier.last()
        && let Some(counts) = before.scenario.counts_under(before.position(), &reading.rules, &position.setup)
    {
        position.setup.progress.script.counts = counts;
    }
    let standing = position.setup.clone();
    let commanders = appoint(&standing, reading, options, &mut record.appointments, problems);

    let nations = nations(&standing);
    let names = OrderNames {
        nations: &nations,
        own: only_player(commanders),
        setup: &standing,
        rules: &reading.rules,
        grid: &board.grid,
    };
    let mut orders = reading.orders.clone();
    orders.read(names, None, problems);
    // Standing orders know their wings by where they were saved, before any were moved by hand.
    let saved = earlier.last().zip(record.runs.last()).map(|(played, run)| played.last_seen(run));
    warnings::asking(reading, &standing, commanders, problems);

    let mut drags = Vec::new();
    let takes_drags = reading.terms.drag_orders && !was_finished;
    if takes_drags && let Some(before) = earlier.last() {
        for side in SideId::BOTH {
            if commanders[side] == Commander::Player {
                drags.extend(changes::take_drags(before, side, &mut position.setup));
            }
        }
    }

    let last_seed = record.runs.last().map(|run| run.seed);
    let seed = reading.terms.seed.or(last_seed).unwrap_or(options.fresh_seed);
    let mut run = RecordedRun::new(seed, reading.rules.clone(), position.setup.clone());
    let mut latest = match PlayedRun::replay(&run) {
        Ok(played) => played,
        Err(divergence) => {
            problems.errors.extend(opening_errors(divergence, &position, reading, board, had_errors));
            return None;
        }
    };
    // The gate has put every strength in its usual form. Whether the edits end the battle is for each replay to find.
    run.opening = latest.setup();
    run.opening.progress.outcome = standing.progress.outcome;

    if !was_finished {
        warnings::stacks(&position.setup, end.as_ref(), &reading.rules, board, problems);
        warnings::reinforcements(&latest, &position, problems);
        warnings::taken_off_at_exit(earlier.last(), &position.setup, board, problems);
        // The way across, or a unit that a row names, may be among the things that could not be read.
        if !had_errors {
            divided_field::check(&latest, earlier.last(), board, problems);
            let fought = record.runs.last().map(|run| &run.rules);
            scenario_rows::judge_doubts(&latest.scenario, fought, &position, reading, board, problems);
        }
    }

    let mut edits = Vec::new();
    if let (Some(mut end), Some(last), Some(before)) = (end, record.runs.last_mut(), earlier.last_mut()) {
        // Colours change nothing in the fight, and a new one holds for the maps of the whole battle.
        recolour(&mut end, &run.opening);
        recolour(&mut last.opening, &run.opening);
        recolour_scenario(&mut before.scenario, &last.opening);

        let is_unchanged = end == run.opening && last.rules == run.rules;
        if !was_finished {
            edits.extend(changes::new_seed(last.seed, seed));
        }
        if !is_unchanged {
            edits.extend(changes::edits(before, &end, &latest, &run.opening));
        }
        if was_finished && !edits.is_empty() {
            let message = "The battle is over, so changes made since then have no effect.";
            problems.warnings.push(Problem::general(message).or(Fix::Restart));
        }

        let last_run_goes_on = was_finished || (is_unchanged && last.seed == seed);
        if last_run_goes_on {
            run = record.runs.pop()?;
            latest = earlier.pop()?;
        } else {
            let turn = end.progress.turn + 1;
            keep_seen_dice(last, &mut run, turn, problems);
            let begun = last.unfinished.take();
            if is_unchanged {
                run.unfinished = begun;
            } else if let Some(begun) = begun {
                tell_of_dropped_turn(&begun, turn, problems);
                orders.read(names, Some(turn), &mut Problems::default());
            }
            run.edits.clone_from(&edits);
            latest.edits.clone_from(&edits);
        }
    }

    let begun_turn = run.unfinished.is_some().then(|| latest.position().turn + 1);
    orders.go_on_in(begun_turn, saved.as_ref());
    for drag in drags {
        orders.add_drag(drag);
    }
    record.overrides.clone_from(&reading.terms.overrides);
    Some(ResumedBattle {
        record,
        run,
        chronicle: Chronicle { earlier, latest },
        commanders,
        orders,
        standing,
        shown: position.shown,
        edits,
        was_finished,
    })
}

/// The Record, and each of its runs played. Both are empty if the Record is no use, so that the board can still be read
/// for its own problems.
fn battle_so_far(reading: &WorkbookReading, problems: &mut Problems) -> (Record, Vec<PlayedRun>) {
    if let Some(stored) = &reading.stored {
        match replay(stored, reading) {
            Ok(played) => return (stored.record.clone(), played),
            Err(problem) => problems.errors.push(problem),
        }
    }
    (Record::default(), Vec::new())
}

/// Plays each run of the Record, if it is whole and the battle can go on from it.
fn replay(stored: &StoredRecord, reading: &WorkbookReading) -> Result<Vec<PlayedRun>, Problem> {
    if let Some(altered) = stored.altered.first() {
        return Err(altered.clone().or(Fix::EarlierCopy));
    }

    let mut played_runs = Vec::new();
    for (run, places) in stored.record.runs.iter().zip(&stored.places) {
        match PlayedRun::replay(run) {
            Ok(played) => played_runs.push(played),
            Err(Divergence::Opening(faults)) => {
                let why = faults.first().map_or("", |fault| &fault.message);
                return Err(unreplayable(&places.run, why));
            }
            Err(Divergence::Turn { played, why, .. }) => {
                let place = places.turns.get(played.turns.len()).unwrap_or(&places.run);
                return Err(unreplayable(place, &why));
            }
        }
    }
    if played_runs.last().map(PlayedRun::setup) != stored.record.end {
        let why = "The recorded turns do not lead to this position.";
        return Err(Problem { place: stored.end_place.clone(), ..Problem::general(why).or(Fix::EarlierCopy) });
    }

    let Some(last_run) = stored.record.runs.last() else { return Ok(played_runs) };
    let was = last_run.rules.settings.combat;
    let now = reading.rules.settings.combat;
    if was != now {
        let cause =
            format!("This battle was begun under {was} combat, and its losses cannot be carried over to {now}.");
        let problem = Problem::general(format!("{cause} Change it back.")).or(Fix::Restart);
        return Err(Problem { place: reading.terms.place_of("combat"), ..problem });
    }
    Ok(played_runs)
}

fn unreplayable(place: &Location, why: &str) -> Problem {
    Problem::at(place, format!("The battle cannot be replayed. {why}")).or(Fix::EarlierCopy)
}

/// Why the rules refuse the position that is shown. `had_errors` is whether reading the workbook found any.
fn opening_errors(
    divergence: Divergence,
    position: &ShownPosition,
    reading: &WorkbookReading,
    board: &Board,
    had_errors: bool,
) -> Vec<Problem> {
    let faults = match divergence {
        Divergence::Opening(faults) => faults,
        Divergence::Turn { why, .. } => return vec![Problem::general(why)],
    };
    let mut errors = Vec::new();
    for fault in faults {
        // Troops that could not be read would make their side seem to have none.
        let may_be_false = had_errors && (fault.is_lack || matches!(fault.subject, FaultSubject::Side(_)));
        if !may_be_false {
            errors.push(position.blame(fault, reading, board));
        }
    }
    errors
}

/// A turn that has been begun keeps its seed, or a player could roll it again after seeing how it opens.
fn keep_seen_dice(last: &RecordedRun, run: &mut RecordedRun, turn: u16, problems: &mut Problems) {
    let seen = last.next_seed();
    let is_begun = last.unfinished.is_some() || seen != last.seed;
    if !is_begun || seen == run.seed {
        return;
    }
    run.begun_seed = Some(seen);
    if run.seed != last.seed {
        let cause = format!("Turn {turn} had been begun, so the dice of seed {seen} stand until it is over.");
        let message = format!("{cause} Seed {} is used from turn {}.", run.seed, turn + 1);
        problems.warnings.push(Problem::general(message).or(Fix::Restart).guessed());
    }
}

fn tell_of_dropped_turn(begun: &TurnRecord, turn: u16, problems: &mut Problems) {
    // The seed's dice will fall the same way again, so with nothing else in it nothing is lost.
    if !begun.choices.is_empty() || begun.dice.iter().any(|die| die.own) {
        let cause = format!("Turn {turn} had been begun, but starts again, since the board or the rules have changed.");
        let message = format!("{cause} To finish it as it was, take the change back.");
        problems.warnings.push(Problem::general(message).guessed());
    }
}

/// The side that the player commands, if that is only one.
fn only_player(commanders: PerSide<Commander>) -> Option<SideId> {
    let is_player = |side: SideId| commanders[side] == Commander::Player;
    SideId::BOTH.into_iter().find(|side| is_player(*side) && !is_player(side.enemy()))
}

/// Each side's commander: by the flag, else by an earlier run's flag while its cell is unchanged, else by the sheet.
fn appoint(
    setup: &Setup,
    reading: &WorkbookReading,
    options: &BattleOptions,
    kept: &mut Vec<Override>,
    problems: &mut Problems,
) -> PerSide<Commander> {
    let names = setup.sides.0.each_ref().map(|side| side.name.as_str());
    let on_sheet = |name: &str| reading.sides.row(name).and_then(|row| row.commander);
    let text_on_sheet = |name: &str| on_sheet(name).map(|it| it.to_string()).unwrap_or_default();

    kept.retain(|flag| names.contains(&flag.name.as_str()) && flag.sheet == text_on_sheet(&flag.name));
    for (side, commander) in &options.commanders {
        match pick(side, names.into_iter(), "one of the sides") {
            Ok(index) => {
                let name = names[index].to_owned();
                kept.retain(|it| it.name != name);
                kept.push(Override { value: commander.to_string(), sheet: text_on_sheet(&name), name });
            }
            Err(why) => problems.error(Location::given(Asked::Commander, side, commander), why),
        }
    }

    PerSide(names.map(|name| {
        let flag = kept.iter().find(|flag| flag.name == name);
        let by_flag = flag.and_then(|flag| Commander::from_word(&flag.value));
        by_flag.or(on_sheet(name)).unwrap_or_default()
    }))
}

/// Gives each nation the colour that it has in `like`, if it has one there.
fn recolour(setup: &mut Setup, like: &Setup) {
    for side in &mut setup.sides.0 {
        side.colour = like.colour_of(&side.name).or(side.colour);
    }
    for ally in &mut setup.allies {
        ally.colour = like.colour_of(&ally.name).or(ally.colour);
    }
}

fn recolour_scenario(scenario: &mut Scenario, opening: &Setup) {
    scenario.sides.clone_from(&opening.sides);
    scenario.allies.clone_from(&opening.allies);
}
