//! The position that odds are asked about: a workbook's, or two wings from the command line.

use std::path::{Path, PathBuf};

use super::Args;
use crate::engine::battle::{Ground, PerSide, Position, Setup, SideId, Square, Terrain, Troops, UnitSetup};
use crate::engine::commander::Commander;
use crate::engine::odds::{Clash, facing_wings};
use crate::engine::rules::{Combat, Ruleset, Scenario};
use crate::problem::{Error, Problem};
use crate::workbook::board::{Troop, read_list};
use crate::workbook::sheets::pick;
use crate::workbook::{self, Battle, Options};

/// Used where nothing gives a seed, so that asking twice gives the same figures.
const USUAL_SEED: u64 = 1;

#[derive(Clone)]
pub struct Case {
    pub file: Option<PathBuf>,
    pub title: String,
    pub scenario: Scenario,
    pub position: Position,
    pub commanders: PerSide<Commander>,
    pub seed: u64,
    pub orders_wait: bool,
    /// The attacker's square and the defender's, if one combat is asked about.
    pub attack: Option<[Square; 2]>,
    pub warnings: Vec<Problem>,
}

impl Case {
    pub fn open(args: &Args, options: &Options) -> Result<Self, Error> {
        match &args.file {
            Some(file) => Self::from_workbook(file, options, args.attack),
            None => Self::from_wings(args, options),
        }
    }

    fn from_workbook(file: &Path, options: &Options, attack: Option<[Square; 2]>) -> Result<Self, Error> {
        let battle = Battle::open(file, options)?;
        let stage = &battle.chronicle().latest;
        Ok(Self {
            file: Some(file.to_owned()),
            scenario: stage.scenario.clone(),
            position: stage.position().clone(),
            commanders: battle.commanders,
            seed: battle.stated_seed().unwrap_or(USUAL_SEED),
            orders_wait: battle.has_orders_waiting(),
            attack,
            title: battle.title,
            warnings: battle.warnings,
        })
    }

    fn from_wings(args: &Args, options: &Options) -> Result<Self, Error> {
        let (rules, mut problems) = (workbook::rules_from(&options.set)?, Vec::new());
        let wings = [("--attacker", &args.attacker), ("--defender", &args.defender)].map(|(flag, text)| {
            let wing = read_wing(text.as_deref().unwrap_or_default(), &rules);
            wing.map_err(|faults| problems.extend(faults.into_iter().map(|fault| Problem::at(flag, fault))))
        });
        let ground = read_ground(args.terrain.as_deref().unwrap_or_default());
        let ground = ground.map_err(|fault| problems.push(Problem::at("--terrain", fault)));
        let ([Ok(attacker), Ok(defender)], Ok(ground)) = (wings, ground) else { return Err(problems.into()) };
        let wings = PerSide([attacker, defender]);
        let field = facing_wings(ground, |side, nation, place| {
            let unit = |troop: &Troop| UnitSetup {
                name: troop.name.clone(),
                condition: troop.condition,
                ..UnitSetup::new(side, nation, &rules.troops[troop.kind].name, place)
            };
            wings[side].iter().map(unit).collect()
        });
        let (setup, squares) = field.ok_or_else(|| Error::new("The two wings could not be set out."))?;
        let (scenario, position) = deploy(rules, &setup)?;
        let mut commanders = PerSide::default();
        for (name, commander) in &options.commanders {
            commanders[side_named(&scenario, name).map_err(|why| Problem::at("--commander", why))?] = *commander;
        }
        Ok(Self {
            file: None,
            title: String::new(),
            scenario,
            position,
            commanders,
            seed: options.seed.unwrap_or(USUAL_SEED),
            orders_wait: false,
            attack: Some(squares),
            warnings: Vec::new(),
        })
    }

    /// `None` where the odds can be worked out exactly.
    pub fn usual_runs(&self) -> Option<u64> {
        match self.attack {
            Some(_) => (self.scenario.rules.settings.combat != Combat::Viktory).then_some(100_000),
            None if self.commanders.0.contains(&Commander::Expert) => Some(100),
            None => Some(20_000),
        }
    }

    /// The combat that is asked about, if one is.
    pub fn clash(&self, fire_only: bool) -> Result<Option<Clash<'_>>, Error> {
        let clash = self.attack.map(|squares| Clash::new(&self.scenario, &self.position, squares, fire_only));
        clash.transpose().map_err(|why| match &self.file {
            Some(file) => Error::from(Problem::at("--attack", why)).in_file(file),
            None if fire_only => Error::new("The attacker has nothing that may shoot. Leave out --fire to assault."),
            None => Error::new("The attacker may neither charge nor shoot. Choose other troops for --attacker."),
        })
    }

    pub fn name(&self, side: SideId) -> &str {
        &self.scenario.sides[side].name
    }
}

pub fn deploy(rules: Ruleset, setup: &Setup) -> Result<(Scenario, Position), Vec<Problem>> {
    Scenario::new(rules, setup).map_err(|faults| {
        let mut problems: Vec<Problem> = faults.into_iter().map(|fault| Problem::general(fault.message)).collect();
        problems.dedup();
        problems
    })
}

/// The error is a sentence.
pub fn side_named(scenario: &Scenario, name: &str) -> Result<SideId, String> {
    let names = scenario.sides.0.iter().map(|side| side.name.as_str());
    pick(name, names, "one of the sides").map(|place| SideId::BOTH[place])
}

fn read_wing(text: &str, rules: &Ruleset) -> Result<Vec<Troop>, Vec<String>> {
    let (wing, combat) = (read_list(text, &rules.troops)?, rules.settings.combat);
    match wing.iter().filter(|troop| troop.kind != Troops::GENERAL).count() {
        0 => Err(vec!["The wing has no troops. Give it some, such as \"3 inf, 1 cav\".".to_owned()]),
        count if count > 1 && combat != Combat::Viktory => {
            Err(vec![format!("That is {count} units, but in {combat} combat one unit fights one. Name just one.")])
        }
        _ => Ok(wing),
    }
}

fn read_ground(text: &str) -> Result<Ground, String> {
    let ground = Some(Ground::read(text)?).filter(|ground| !ground.has(Terrain::Impassable));
    ground.ok_or_else(|| "No troops can stand on impassable ground. Choose other terrain.".to_owned())
}
