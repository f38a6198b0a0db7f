//! From a surveyed workbook to a battle that is ready to fight: the Record replayed, and the board laid over it.

use super::board::Board;
use super::record::{Record, StoredRecord};
use super::sheets::{OrderNames, OrdersSheet, Override, pick};
use super::shown_position::{ShownPosition, nations};
use super::{BattleOptions, WorkbookReading, changes, warnings};
use crate::engine::battle::{PerSide, Setup, SideId, UnitId};
use crate::engine::commander::Commander;
use crate::engine::history::{Chronicle, Divergence, EditRecord, PlayedRun, RecordedRun};
use crate::engine::rules::{FaultSubject, Scenario};
use crate::problem::{Asked, Fix, Location, Problem, Problems};
use crate::words::Worded;

/// What opening a battle finds, beyond its [`Survey`].
pub struct ResumedBattle {
    /// Without its last run.
    pub record: Record,
    pub run: RecordedRun,
    pub chronicle: Chronicle,
    pub commanders: PerSide<Commander>,
    pub orders: OrdersSheet,
    /// The position that the board shows.
    pub standing: Setup,
    pub shown: Vec<Option<UnitId>>,
    /// The changes made by hand since the Record was written.
    pub edits: Vec<EditRecord>,
    pub was_finished: bool,
}

/// `None` comes with at least one error among the problems.
pub fn open(
    survey: &WorkbookReading,
    board: &Board,
    options: &BattleOptions,
    problems: &mut Problems,
) -> Option<ResumedBattle> {
    let replayed = survey.stored.as_ref().map(|stored| replay(stored, survey));
    let replayed = replayed.transpose().map_err(|problem| problems.errors.push(problem));
    // With a Record that is no use, the board is still read for its own problems.
    let (mut record, mut stages) = replayed.ok().flatten().unwrap_or_default();
    let end = record.end.take();
    let had_errors = !problems.errors.is_empty();
    let mut muster = ShownPosition::new(survey, board, (&record.runs, end.as_ref()), problems)?;
    let commanders = appoint(&muster.setup, survey, options, &mut record.appointments, problems);
    let was_finished = end.as_ref().is_some_and(|end| end.progress.outcome.is_some());
    let standing = muster.setup.clone();
    let mut orders = survey.orders.clone();
    let nations = nations(&standing);
    let is_player = |side: &SideId| commanders[*side] == Commander::Player;
    let own = SideId::BOTH.into_iter().find(|side| is_player(side) && !is_player(&side.enemy()));
    let names = OrderNames { nations: &nations, own, grid: board.grid };
    orders.read(names, None, problems);
    warnings::asking(survey, &standing, commanders, problems);
    let mut dragged = Vec::new();
    if let Some(before) = stages.last().filter(|_| survey.terms.drag_orders && !was_finished) {
        let players = SideId::BOTH.into_iter().filter(is_player);
        players.for_each(|side| dragged.extend(changes::take_drags(before, side, &mut muster.setup)));
    }

    let seed = survey.terms.seed.or(record.runs.last().map(|run| run.seed)).unwrap_or(options.fresh_seed);
    let mut run = RecordedRun::new(seed, survey.rules.clone(), muster.setup.clone());
    let mut stage = match PlayedRun::replay(&run) {
        Ok(stage) => stage,
        Err(Divergence::Opening(faults)) => {
            // Troops that could not be read would make their side seem to have none.
            let faults =
                faults.into_iter().filter(|fault| !(had_errors && matches!(fault.subject, FaultSubject::Side(_))));
            problems.errors.extend(faults.map(|fault| muster.blame(fault, survey, board)));
            return None;
        }
        Err(Divergence::Turn { why, .. }) => return fail(Problem::general(why), problems),
    };
    // The gate has put every strength in its usual form. Whether the edits end the battle is for each replay to find.
    run.opening = stage.setup();
    run.opening.progress.outcome = standing.progress.outcome;

    if !was_finished {
        warnings::stacks(&muster.setup, end.as_ref(), &survey.rules, board, problems);
        warnings::reinforcements(&stage, &muster, problems);
    }

    let mut edits = Vec::new();
    if let (Some(mut end), Some(last), Some(before)) = (end, record.runs.last_mut(), stages.last_mut()) {
        // Colours change nothing in the fight, and a new one holds for the maps of the whole battle.
        recolour(&mut end, &run.opening);
        recolour(&mut last.opening, &run.opening);
        recolour_scenario(&mut before.scenario, &last.opening);
        let is_unchanged = end == run.opening && last.rules == run.rules;
        if !is_unchanged {
            edits = changes::edits((before, &end), (&stage, &run.opening));
        }
        edits.splice(..0, changes::new_seed(last.seed, seed).filter(|_| !was_finished));
        if was_finished && !edits.is_empty() {
            let message = "The battle is over, so changes made since then have no effect.";
            problems.warnings.push(Problem::general(message).or(Fix::Restart));
        }
        if was_finished || is_unchanged && last.seed == seed {
            (run, stage) = (record.runs.pop()?, stages.pop()?);
        } else {
            if let Some(begun) = last.unfinished.take() {
                let turn = end.progress.turn + 1;
                let message = format!(
                    "Turn {turn} had been begun, but the board or the rules have changed since. It starts again."
                );
                // The seed's dice will fall the same way again, so with nothing else in it nothing is lost.
                if !begun.choices.is_empty() || begun.dice.iter().any(|die| die.own) {
                    problems.warnings.push(Problem::general(message));
                }
                orders.read(names, Some(turn), &mut Problems::default());
            }
            (run.edits, stage.edits) = (edits.clone(), edits.clone());
        }
    }
    orders.go_on_in(run.unfinished.as_ref().map(|_| stage.position().turn + 1));
    dragged.into_iter().for_each(|drag| orders.add_drag(drag));
    record.overrides.clone_from(&survey.terms.overrides);
    let chronicle = Chronicle { earlier: stages, latest: stage };
    Some(ResumedBattle {
        record,
        run,
        chronicle,
        commanders,
        orders,
        standing,
        shown: muster.shown,
        edits,
        was_finished,
    })
}

fn fail<T>(problem: Problem, problems: &mut Problems) -> Option<T> {
    problems.errors.push(problem);
    None
}

/// The Record with each of its runs played, if it is whole and the battle can go on from it.
fn replay(stored: &StoredRecord, survey: &WorkbookReading) -> Result<(Record, Vec<PlayedRun>), Problem> {
    if let Some(altered) = stored.altered.first() {
        return Err(altered.clone().or(Fix::EarlierCopy));
    }
    let mut stages = Vec::new();
    for (run, places) in stored.record.runs.iter().zip(&stored.places) {
        stages.push(PlayedRun::replay(run).map_err(|divergence| {
            let (place, why) = match divergence {
                Divergence::Opening(faults) => {
                    (None, faults.into_iter().next().map(|it| it.message).unwrap_or_default())
                }
                Divergence::Turn { stage, why, .. } => (places.turns.get(stage.turns.len()), why),
            };
            Problem::at(place.unwrap_or(&places.run), format!("The battle cannot be replayed. {why}"))
                .or(Fix::EarlierCopy)
        })?);
    }
    if stages.last().map(PlayedRun::setup) != stored.record.end {
        let why = "The recorded turns do not lead to this position.";
        return Err(Problem { place: stored.end_place.clone(), ..Problem::general(why).or(Fix::EarlierCopy) });
    }
    let was = stored.record.runs.last().map(|run| run.rules.settings.combat);
    let now = survey.rules.settings.combat;
    if let Some(was) = was.filter(|was| *was != now) {
        let cause =
            format!("This battle was begun under {was} combat, and its losses cannot be carried over to {now}.");
        let problem = Problem::general(format!("{cause} Change it back.")).or(Fix::Restart);
        return Err(Problem { place: survey.terms.place_of("combat"), ..problem });
    }
    Ok((stored.record.clone(), stages))
}

/// Each side's commander: by the flag, else by an earlier run's flag while its cell is unchanged, else by the sheet.
fn appoint(
    setup: &Setup,
    survey: &WorkbookReading,
    options: &BattleOptions,
    kept: &mut Vec<Override>,
    problems: &mut Problems,
) -> PerSide<Commander> {
    let names = setup.sides.0.each_ref().map(|side| side.name.as_str());
    let on_sheet = |name: &str| survey.sides.row(name).and_then(|row| row.commander);
    let text_on_sheet = |name: &str| on_sheet(name).map(|it| it.to_string()).unwrap_or_default();
    kept.retain(|it| names.contains(&it.name.as_str()) && it.sheet == text_on_sheet(&it.name));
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
        let flag = kept.iter().find(|it| it.name == name).and_then(|it| Commander::from_word(&it.value));
        flag.or(on_sheet(name)).unwrap_or_default()
    }))
}

fn recolour(setup: &mut Setup, like: &Setup) {
    let sides = setup.sides.0.iter_mut().map(|side| (&side.name, &mut side.colour));
    for (name, colour) in sides.chain(setup.allies.iter_mut().map(|ally| (&ally.name, &mut ally.colour))) {
        *colour = like.colour_of(name).or(*colour);
    }
}

fn recolour_scenario(scenario: &mut Scenario, opening: &Setup) {
    scenario.sides.clone_from(&opening.sides);
    scenario.allies.clone_from(&opening.allies);
}
