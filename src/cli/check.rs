//! The `check` command: the board as it was read, and every problem at once.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::flags::{Csv, Fighting, Json};
use super::{Done, account, console, field, resolve};
use crate::engine::battle::{Place, SideId, UnitSetup};
use crate::report;
use crate::words::{Worded, counted};
use crate::workbook::export::Files;
use crate::workbook::{Battle, Survey};
use crate::xlsx::Overwrite;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The workbook
    file: PathBuf,
    /// Draw the board as it was read, in a .png or .svg file
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Write the battle so far as four CSV files in this folder
    #[arg(long, value_name = "DIR")]
    csv: Option<PathBuf>,
    /// Replace files that exist already
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    separator: Csv,
    #[command(flatten)]
    json: Json,
    #[command(flatten)]
    fighting: Fighting,
}

pub fn run(args: Args) -> Done {
    let options = args.fighting.options();
    let survey = Survey::open(&args.file, &options)?;
    let glimpse = (!args.json.json).then(|| Some(field::draw(&survey.glimpse()?, &survey.rules.troops))).flatten();
    let battle = Battle::from_survey(survey, &options).inspect_err(|_| {
        glimpse.into_iter().for_each(|field| console::show(format_args!("What could be read:\n{field}")));
    })?;
    let (setup, rules) = (battle.standing(), &battle.chronicle().latest.scenario.rules);
    console::warn(&battle.warnings);
    let (mut files, overwrite) = (Files::default(), if args.force { Overwrite::Replace } else { Overwrite::Never });
    if let Some(folder) = &args.csv {
        resolve::stage_csv(&battle, folder, (args.separator, overwrite), &mut files)?;
    }
    if let Some(path) = &args.map {
        let format = report::ImageFormat::of(path)?;
        files.add(path, &report::board_map(&battle.title, setup, rules).bytes(format)?, overwrite)?;
    }
    files.commit()?;
    if args.json.json {
        console::json(&as_json(&battle));
        return Ok(());
    }
    let (grid, sheet) = (setup.grid, battle.board_sheet());
    console::say(format_args!(
        "{}: {} by {} squares on sheet \"{sheet}\", under {} rules",
        battle.title,
        grid.columns(),
        grid.rows(),
        battle.preset
    ));
    console::show(format_args!("{}\n{}", field::forces(setup), field::draw(setup, &rules.troops)));
    if battle.turn() > 0 {
        console::say(account::result(battle.chronicle(), &battle.setup()));
    }
    let changes = battle.new_edits().len();
    let facts = [(changes, "change", "by hand since the last run"), (battle.orders().count(), "order", "waiting")];
    for (count, noun, what) in facts.into_iter().filter(|(count, ..)| *count > 0) {
        console::say(format_args!("{} {what}.", counted(count as u64, noun)));
    }
    for path in [&args.map, &args.csv].into_iter().flatten() {
        console::say(format_args!("Wrote {}", path.display()));
    }
    match battle.warnings.len() {
        0 => console::say("No problems found."),
        count => console::say(format_args!("No errors, and {}.", counted(count as u64, "warning"))),
    }
    Ok(())
}

fn as_json(battle: &Battle) -> Value {
    let (setup, rules) = (battle.standing(), &battle.chronicle().latest.scenario.rules);
    let side = |id: SideId| {
        let side = &setup.sides[id];
        let allies: Vec<&str> = setup.allies.iter().filter(|ally| ally.side == id).map(|ally| &*ally.name).collect();
        json!({"name": side.name, "command": side.command, "reserves": setup.reserves[id], "edge": side.edge.word(),
               "commander": battle.commanders[id].word(), "allies": allies})
    };
    let unit = |unit: &UnitSetup| {
        let mut value = json!({"side": setup.sides[unit.side].name, "type": unit.kind});
        match unit.place {
            Place::At(square) => value["square"] = square.to_string().into(),
            Place::Coming(arrival, entry) => {
                (value["arrives"], value["enters"]) = (arrival.to_string().into(), entry.to_string().into())
            }
            Place::Lost(_) => {}
        }
        let full = rules.troops.find(&unit.kind).map(|kind| rules.full_health(kind, unit.condition.quality));
        let has_points = rules.settings.combat != crate::engine::rules::Combat::Viktory
            && unit.kind != crate::engine::battle::Arm::General.word();
        let health = unit.condition.health.or(full).filter(|_| has_points);
        let extras = [
            ("name", unit.name.as_ref().map(|name| json!(name))),
            ("nation", (unit.nation != setup.sides[unit.side].name).then(|| json!(unit.nation))),
            ("strength", health.map(|health| json!(health.left.total()))),
            ("full_strength", health.map(|health| json!(health.full))),
            ("condition", Some(unit.condition.to_string()).filter(|it| !it.is_empty()).map(Value::from)),
        ];
        for (key, extra) in extras.into_iter().filter_map(|(key, extra)| Some((key, extra?))) {
            value[key] = extra;
        }
        value
    };
    let mut present: Vec<&UnitSetup> = setup.units.iter().filter(|unit| unit.place.square().is_some()).collect();
    present.sort_by_key(|unit| unit.place.square());
    let coming = setup.units.iter().filter(|unit| matches!(unit.place, Place::Coming(..)));
    let terrain =
        setup.ground.iter().map(|(square, ground)| (square.to_string(), ground.iter().map(Worded::word).collect()));
    json!({
        "columns": setup.grid.columns(),
        "rows": setup.grid.rows(),
        "turn": battle.turn(),
        "sides": SideId::BOTH.map(side),
        "terrain": terrain.collect::<Map<String, Value>>(),
        "units": present.into_iter().map(unit).collect::<Vec<_>>(),
        "warnings": battle.warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "coming": coming.map(unit).collect::<Vec<_>>(),
        "title": battle.title,
        "sheet": battle.board_sheet(),
        "preset": battle.preset.word(),
        "finished": battle.is_finished(),
    })
}
