//! Battles for tests: sketched in a few words, or made up from a seed.

use std::collections::VecDeque;

use super::settings::Setting;
use super::{
    Activation, Affects, Choice, Combat, Dice, DieRequest, Effect, Event, EventTable, Game, Pause, Preset, RandomEvent,
    Ruleset, Scenario, SeededDice, Settings, Trigger,
};
use crate::engine::battle::{
    Arm, Arrival, Condition, Edge, EntryPoint as Enters, Grid, LandForm, PerSide, Position, Quality, Setup, Side,
    SideId, Square, Strength, Terrain, TerrainType, TroopType, UnitPlace, UnitSetup,
};
use crate::engine::history::RolledEvent;
use crate::words::Worded;

pub const RED: SideId = SideId::First;
pub const BLUE: SideId = SideId::Second;

pub fn square(name: &str) -> Square {
    Square::parse(name).unwrap()
}

/// Red is the first side and has the bottom edge; Blue has the top.
#[derive(Clone, Debug)]
pub struct Sketch {
    pub rules: Ruleset,
    pub setup: Setup,
}

impl Sketch {
    pub fn new(preset: Preset, grid: &str) -> Self {
        let side = |name: &str, edge| Side { name: name.to_owned(), colour: None, edge, command: 0 };
        let sides = PerSide([side("Red", Edge::Bottom), side("Blue", Edge::Top)]);
        Self { rules: Ruleset::new(preset.settings()), setup: Setup::new(Grid::parse(grid).unwrap(), sides) }
    }

    /// The sample Francesia battle, with Red as Grayrock.
    pub fn grayrock() -> Self {
        let mut sketch = Self::new(Preset::Francesia, "5x3")
            .ground("b1 woods; c1 camp; d1 hill")
            .blue("b1 2 inf, light; c1 2 inf, 2 art, gen; d1 inf, 2 cav")
            .red("b3 inf, 2 militia, light; c3 3 inf, art, 2 gen; d3 inf, militia, 2 cav")
            .reserves(3, 2);
        sketch.setup.sides[RED].command = 1;
        sketch
    }

    /// `break_at=50; diagonals=yes`.
    pub fn set(mut self, settings: &str) -> Self {
        for (name, value) in settings.split(';').map(|pair| pair.split_once('=').unwrap()) {
            Setting::named(name).unwrap().set(&mut self.rules.settings, value).unwrap();
            if name.trim() == "edition" {
                self.rules.settings = self.rules.settings.clone().under(self.rules.settings.edition);
            }
        }
        self.rules = Ruleset::new(self.rules.settings);
        self
    }

    /// `b1 woods, hill; c1 camp`.
    pub fn ground(mut self, squares: &str) -> Self {
        for (at, words) in squares.split(';').map(|part| part.trim().split_once(' ').unwrap()) {
            self.setup.ground.insert(square(at), self.rules.terrains.read(words).unwrap());
        }
        self
    }

    /// Adds a Francesia type with its Assault, Shooting, Save and Hits. Like the other tables, it goes after `set`.
    pub fn troop_type(mut self, name: &str, arm: Arm, [assault, shooting, save, hits]: [i8; 4]) -> Self {
        let strength = Strength::points(hits as u16);
        assert!(self.rules.troops.put(TroopType { assault, shooting, save, strength, ..TroopType::plain(name, arm) }));
        self
    }

    pub fn terrain_type(mut self, name: &str, row: TerrainType) -> Self {
        assert!(self.rules.terrains.put(TerrainType { name: name.to_owned(), ..row }));
        self
    }

    /// Turns events on, with this one for a 6 on one die.
    pub fn event(mut self, effect: Effect, amount: i8, affects: Affects) -> Self {
        (self.rules.settings.events, self.rules.settings.event_dice) = (true, 1);
        let trigger = Trigger::read("6", 1).unwrap();
        let name = "Chance".to_owned();
        self.rules.events =
            EventTable::new(vec![RandomEvent { trigger, name, effect, amount, affects, sentence: String::new() }]);
        self
    }

    pub fn reserves(mut self, red: u16, blue: u16) -> Self {
        self.setup.reserves = PerSide([red, blue]);
        self
    }

    /// `b2 2 inf, gen; c2 foot (elite 2/4)`.
    pub fn red(self, wings: &str) -> Self {
        self.troops(RED, wings)
    }

    pub fn blue(self, wings: &str) -> Self {
        self.troops(BLUE, wings)
    }

    fn troops(mut self, side: SideId, wings: &str) -> Self {
        for (at, items) in wings.split(';').map(|part| part.trim().split_once(' ').unwrap()) {
            for item in items.split(',').map(str::trim) {
                let (item, tags) = item.trim_end_matches(')').split_once('(').unwrap_or((item, ""));
                let counted = item.split_once(' ').and_then(|(count, kind)| Some((count.parse().ok()?, kind)));
                let (count, kind) = counted.unwrap_or((1, item));
                for _ in 0..count {
                    self.add(side, kind, UnitPlace::At(square(at))).condition =
                        Condition::parse(&tags.replace(' ', ",")).unwrap();
                }
            }
        }
        self
    }

    pub fn add(&mut self, side: SideId, kind: &str, place: UnitPlace) -> &mut UnitSetup {
        let kind = &self.rules.troops[self.rules.troops.find(kind).unwrap()].name;
        self.setup.units.push(UnitSetup::new(side, &self.setup.sides[side].name, kind, place));
        self.setup.units.last_mut().unwrap()
    }

    pub fn build(&self) -> (Scenario, Position) {
        Scenario::new(self.rules.clone(), &self.setup).unwrap()
    }

    /// Plays whole turns with exactly these dice and choices (`"attack, stay, assault b1"`), and no others.
    pub fn play(&self, turns: u16, dice: &[u8], choices: &str) -> Played {
        let (scenario, position) = self.build();
        let mut game = Game::new(&scenario, position);
        let mut entries = Vec::<RolledEvent>::new();
        let mut dice = Given(dice.iter().copied().collect());
        let mut choices = choices.split(',').filter(|it| !it.trim().is_empty()).map(|it| Choice::parse(it).unwrap());
        let last = game.position().turn + turns;
        let mut offered = Vec::new();
        while game.position().turn < last && game.position().outcome.is_none() {
            match game.advance(&mut dice, &mut entries) {
                Err(roll) => panic!("no die for {roll:?} after {entries:#?}"),
                Ok(Pause::Decision) => {
                    let decision = game.decision().unwrap();
                    let asked = format!("{decision:?}");
                    let choice = choices.next();
                    offered.push((decision.side, decision.choices.to_vec()));
                    assert!(choice.is_some_and(|choice| game.choose(choice)), "{choice:?} does not answer {asked}");
                }
                Ok(_) => {}
            }
        }
        assert_eq!((dice.0, choices.next()), (VecDeque::new(), None), "left over after {entries:#?}");
        Played { end: scenario.describe(game.position()), events: entries.iter().map(|it| it.event).collect(), offered }
    }

    /// A battle under any allowed mix of rules, with every kind of terrain, generals and reinforcements. Half have
    /// house rules in all three tables.
    pub fn random(seed: u64) -> Self {
        let mut dice = SeededDice::new(seed);
        let mut sketch = Self::new(Preset::Francesia, &format!("{}x{}", 3 + dice.below(5), 2 + dice.below(5)));
        let activation = Activation::ALL[seed as usize % Activation::ALL.len()];
        let combat = Combat::ALL[seed as usize / Activation::ALL.len() % Combat::ALL.len()];
        sketch.rules = Ruleset::new(random_settings(&mut dice, activation, combat));
        if dice.die() <= 3 {
            random_tables(&mut dice, &mut sketch.rules);
        }
        let is_plain = combat == Combat::Viktory && dice.die() <= 3;
        if dice.die() == 1 {
            (sketch.setup.sides[RED].edge, sketch.setup.sides[BLUE].edge) = (Edge::Left, Edge::Right);
        }
        let mut free: Vec<Square> = sketch.setup.grid.squares().collect();
        for side in SideId::BOTH {
            sketch.setup.sides[side].command = dice.below(5) as i8 - 2;
            sketch.setup.reserves[side] = dice.below(4) as u16;
            for wing in 0..=dice.below(free.len().min(10) / 2) {
                let place = match (free.swap_remove(dice.below(free.len())), dice.die()) {
                    (at, 1) if wing > 0 => UnitPlace::Coming(Arrival::Turn(dice.die().into()), Enters::At(at)),
                    (_, 2) if wing > 0 => UnitPlace::Coming(
                        Arrival::Roll { score: dice.die(), from: dice.die().div_ceil(2).into() },
                        Enters::Random,
                    ),
                    (at, _) => UnitPlace::At(at),
                };
                let troops = if wing > 0 && dice.die() == 1 {
                    0
                } else {
                    1 + dice.below(sketch.rules.settings.stack_limit.into())
                };
                for _ in 0..troops {
                    let kinds: Vec<String> = sketch.rules.troops.iter().map(|kind| kind.name.clone()).collect();
                    let unit = sketch.add(side, &kinds[dice.below(kinds.len())], place);
                    unit.condition.quality = if is_plain { Quality::Trained } else { Quality::ALL[dice.below(3)] };
                }
                if troops == 0 || dice.die() <= 2 {
                    sketch.add(side, "general", place);
                }
            }
        }
        let terrains: Vec<_> =
            sketch.rules.terrains.names().map(|name| sketch.rules.terrains.read(name).unwrap()).collect();
        for at in sketch.setup.grid.squares() {
            let ground = [terrains[dice.below(terrains.len())], Terrain::River.into()][dice.below(5) / 4];
            if dice.die() <= 2 && (!sketch.rules.going(ground).is(LandForm::IMPASSABLE) || free.contains(&at)) {
                sketch.setup.ground.insert(at, ground);
            }
        }
        sketch
    }
}

/// Three troop types, four terrains and, if events are on, a table in which nearly every throw brings one.
pub fn random_tables(dice: &mut SeededDice, rules: &mut Ruleset) {
    let modifier = |dice: &mut SeededDice| [-2, -1, 0, 0, 1, 3][dice.below(6)];
    let usual: Vec<TroopType> = rules.troops.iter().cloned().collect();
    for name in ["guards", "levy", "rangers"] {
        let mut kind = TroopType { name: name.to_owned(), ..usual[dice.below(usual.len())].clone() };
        match rules.settings.combat {
            Combat::Viktory => {
                (kind.assault, kind.shooting, kind.save) = (modifier(dice), modifier(dice), modifier(dice));
                kind.strength = Strength::points([1, 1, 2, 3][dice.below(4)]);
            }
            _ => kind.movement = dice.below(4) as u8,
        }
        rules.troops.put(kind);
    }
    let order = ["militia", "guards, guns", "cav, levy, inf, rangers"][dice.below(3)];
    Setting::named("loss_order").unwrap().set(&mut rules.settings, order).unwrap();
    for name in ["abbey", "dunes", "sunken road", "woods"] {
        let counts_as = Some(Terrain::ALL[dice.below(Terrain::ALL.len())]).filter(|it| *it != Terrain::NoFord);
        let [attack, fire, save] = [(); 3].map(|()| (dice.die() > 2).then(|| modifier(dice)));
        let [pursuit, ends_move, blocks_sight, passable] = [(); 4].map(|()| (dice.die() > 4).then(|| dice.die() > 2));
        let name = name.to_owned();
        rules.terrains.put(TerrainType {
            name,
            counts_as,
            attack,
            fire,
            save,
            pursuit,
            ends_move,
            blocks_sight,
            passable,
        });
    }
    if rules.settings.events {
        rules.settings.event_dice = dice.die().div_ceil(3);
        let throws = [["1", "2, then 4+", "3", "4", "5-6"], ["2-4", "5, then 1-3", "7", "double 3-4", "9+"]];
        let row = |throw: &str| {
            let effect = Effect::ALL[dice.below(Effect::ALL.len())];
            let amount = Some(modifier(dice)).filter(|it| *it != 0 && effect.amounts().0.contains(it));
            RandomEvent {
                trigger: Trigger::read(throw, rules.settings.event_dice).unwrap(),
                name: format!("Event {throw}"),
                effect,
                amount: amount.or(effect.amounts().1).unwrap_or(1),
                affects: Affects::ALL[dice.below(3)],
                sentence: "So it went for {side}.".to_owned(),
            }
        };
        rules.events = EventTable::new(throws[usize::from(rules.settings.event_dice) - 1].map(row).into());
    }
}

fn random_settings(dice: &mut SeededDice, activation: Activation, combat: Combat) -> Settings {
    let mut settings = Settings::default();
    for setting in super::settings::SETTINGS {
        let choices = setting.choices();
        if !choices.is_empty() && dice.die() <= 4 {
            setting.set(&mut settings, choices[dice.below(choices.len())]).unwrap();
        }
    }
    let points = combat == Combat::StrengthPoints;
    Settings {
        activation,
        combat,
        stack_limit: if combat == Combat::Viktory { dice.die().into() } else { 1 },
        events: settings.events || dice.die() <= 2,
        wade_on: [0, 4][dice.below(2)],
        secure_from: [0, 0, 3][dice.below(3)],
        commanders: settings.commanders && points,
        flank_bonus: dice.below(2) as i8,
        wing_move: 1 + dice.below(5) as u8 / 4,
        turn_limit: 5 + dice.below(20) as u16,
        break_at: 50 + dice.below(51) as u16,
        ..settings
    }
}

pub struct Played {
    pub end: Setup,
    pub events: Vec<Event>,
    /// Each decision that was asked: whose it was, and its choices.
    pub offered: Vec<(SideId, Vec<Choice>)>,
}

impl Played {
    /// What stands in a square: `foot (3/4), general`.
    pub fn at(&self, name: &str) -> String {
        let there = self.end.units.iter().filter(|unit| unit.place == UnitPlace::At(square(name)));
        let say = |unit: &UnitSetup| format!("{} ({})", unit.kind, unit.condition).replace(" ()", "");
        there.map(say).collect::<Vec<_>>().join(", ")
    }
}

pub struct Given(pub VecDeque<u8>);

impl Dice for Given {
    type Stop = DieRequest;

    fn roll(&mut self, roll: DieRequest) -> Result<u8, DieRequest> {
        self.0.pop_front().ok_or(roll)
    }
}
