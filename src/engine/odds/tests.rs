//! The exact odds against known answers, and against sampled real combats.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::engine::battle::{
    Arm, Ground, Health, LandForm, PerSide, Position, Quality, Square, Strength, UnitPlace, UnitSetup,
};
use crate::engine::rules::settings::Setting;
use crate::engine::rules::testing::{BLUE, RED, Sketch, random_tables, square};
use crate::engine::rules::{Preset, Ruleset, Scenario, SeededDice, Settings};
use crate::words::Worded;

type TroopCounts<'a> = &'a [(usize, &'a str)];

struct CombatField {
    scenario: Scenario,
    position: Position,
    squares: [Square; 2],
}

impl CombatField {
    fn new(wings: [TroopCounts; 2], terrain: &str, house_rules: &[(&str, &str)]) -> Self {
        Self::under(Settings::default(), wings, terrain, house_rules, 1)
    }

    fn under(
        mut settings: Settings,
        wings: [TroopCounts; 2],
        terrain: &str,
        rules: &[(&str, &str)],
        range: u8,
    ) -> Self {
        for (name, value) in rules {
            Setting::named(name).unwrap().set(&mut settings, value).unwrap();
        }
        let from = Square::new(0, 1 + range);
        let (setup, [_, target]) = facing_wings(Ground::read(terrain).unwrap(), |side, name, place| {
            let place = [UnitPlace::At(from), place][side as usize];
            let kinds = wings[side as usize].iter().flat_map(|(count, kind)| std::iter::repeat_n(kind, *count));
            kinds.map(|kind| UnitSetup::new(side, name, kind, place)).collect()
        })
        .unwrap();
        let (scenario, mut position) = Scenario::new(Ruleset::new(settings), &setup).unwrap();
        position.reserves = PerSide([3, 3]);
        Self { scenario, position, squares: [from, target] }
    }

    fn combat(&self) -> SingleCombat<'_> {
        SingleCombat::new(&self.scenario, &self.position, self.squares, false).unwrap()
    }

    fn exact(&self, rounds: Rounds) -> CombatOdds {
        self.combat().exact(rounds).unwrap()
    }

    fn sample(&self, rounds: Rounds, runs: u64) -> CombatTally {
        self.combat().sample(rounds, PerSide::default(), Sampling::new(runs, 1))
    }
}

fn figures(odds: &CombatOdds) -> Vec<f64> {
    [&odds.winners[..], &odds.losses[0].0, &odds.losses[1].0].concat()
}

#[track_caller]
fn assert_close(found: &[f64], wanted: &[f64], within: f64) {
    assert_eq!(found.len(), wanted.len());
    assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() <= within), "{found:?} is not {wanted:?}");
}

#[test]
fn infantry_fought_to_the_end_agrees_with_other_calculators() {
    let odds = |attackers, defenders| {
        let odds = CombatField::new([&[(attackers, "inf")], &[(defenders, "inf")]], "", &[]).exact(Rounds::ToTheEnd);
        [CombatWinner::AttackerWins, CombatWinner::BothDestroyed].map(|winner| odds.chance(winner))
    };
    assert_close(&odds(6, 6), &[0.493071075943, 0.013857848114], 1e-12);
    assert_close(&odds(12, 10), &[0.808756303767, 0.004349985514], 1e-12);
    assert_close(&odds(30, 30), &[0.499099886598, 0.001800226803], 1e-12);
    assert_close(&odds(100, 100)[..1], &[0.4998057522], 1e-10);
}

#[test]
fn one_round_is_as_worked_out_by_hand() {
    // The gun kills with 1/3 x 2/3 and, failing that, with 1/3 x 2/3 against woods. The militia, if it is still
    // there, kills with 1/2 x 1/3 against a general.
    let odds =
        CombatField::new([&[(1, "gun"), (1, "general")], &[(1, "militia")]], "woods", &[]).exact(Rounds::AtMost(1));
    let kill = 2.0 / 9.0;
    let reply = 1.0 / 6.0;
    let assault = [kill * (1.0 - reply), (1.0 - kill) * reply, kill * reply, (1.0 - kill) * (1.0 - reply)];
    let mut wanted = assault.map(|chance| (1.0 - kill) * chance);
    wanted[0] += kill;
    assert_close(&odds.winners, &wanted, 1e-15);
}

#[test]
fn many_rounds_come_to_the_same_as_the_end_and_lose_no_chance() {
    let wing: TroopCounts = &[(25, "militia"), (6, "light"), (14, "inf"), (8, "cav"), (4, "gun")];
    let field = CombatField::new([wing, wing], "", &[("loss_order", "light, militia")]);
    let end = field.exact(Rounds::ToTheEnd);
    assert_close(&figures(&field.exact(Rounds::AtMost(1000))), &figures(&end), 1e-13);
    assert_close(&[end.winners.iter().sum(), end.chance(CombatWinner::AttackerWins)], &[1.0, end.winners[1]], 1e-13);
}

#[test]
fn a_large_mixed_combat_agrees_with_real_ones() {
    let wings: [TroopCounts; 2] =
        [&[(45, "militia"), (20, "inf"), (9, "gun")], &[(30, "militia"), (30, "cav"), (1, "gen")]];
    let field = CombatField::new(wings, "", &[]);
    assert_agree(&field.exact(Rounds::ToTheEnd), &field.sample(Rounds::ToTheEnd, 3000));
}

#[test]
fn a_combat_in_which_nobody_can_be_hurt_is_undecided() {
    for rule in [("assault_hit", "7"), ("save_on", "1")] {
        let field = CombatField::new([&[(3, "inf")], &[(2, "inf")]], "", &[rule]);
        assert_eq!(field.exact(Rounds::ToTheEnd).winners, [0.0, 0.0, 0.0, 1.0]);
        assert_eq!(field.sample(Rounds::ToTheEnd, 10).odds().winners, [0.0, 0.0, 0.0, 1.0]);
    }
}

#[test]
fn a_bombardment_stops_when_the_attackers_guns_are_lost() {
    let wings: [TroopCounts; 2] = [&[(1, "gun"), (1, "inf")], &[(1, "gun")]];
    let odds = CombatField::under(Settings::default(), wings, "", &[("loss_order", "guns")], 2).exact(Rounds::ToTheEnd);
    // Each gun kills one time in six, so the defender outlives the duel in 5 of the 11 ways that it can end.
    assert_close(&odds.winners, &[6.0 / 11.0, 0.0, 0.0, 5.0 / 11.0], 1e-15);
}

#[test]
fn a_strength_points_shot_costs_a_point_or_a_square() {
    let field = CombatField::under(Preset::Squared.settings(), [&[(1, "foot")], &[(1, "pike")]], "", &[], 2);
    let tally = field.sample(Rounds::AtMost(1), 20_000);
    let hurt = tally.damage[1].spread(1).0[1];
    let fell_back = tally.gave_ground()[1].chance();
    // Standing still it hits on 4+, and a trained unit then has no choice half the time.
    assert_close(&[hurt + fell_back], &[0.5], 0.015);
    assert!(hurt > 0.235);
    assert_eq!(tally.ended_in(CombatWinner::Undecided).count, 20_000);
    assert_eq!(field.combat().exact(Rounds::AtMost(1)), None);
}

#[test]
fn a_melee_goes_on_until_a_unit_is_gone_or_retires() {
    let field = CombatField::under(Preset::CombatRating.settings(), [&[(1, "lobsters")], &[(1, "horse")]], "", &[], 1);
    let tally = field.sample(Rounds::ToTheEnd, 2000);
    let [attacker, defender] = tally.gave_ground().map(|share| share.count);
    assert!(defender > attacker);
    assert!(tally.ended_in(CombatWinner::AttackerWins).chance() > 0.4);
    assert!(tally.ended_in(CombatWinner::Undecided).count <= attacker + defender);
}

/// Every figure must be within five standard errors, with a little slack for the very rare.
#[track_caller]
fn assert_agree(exact: &CombatOdds, tally: &CombatTally) {
    let runs = tally.runs as f64;
    let sampled = figures(&tally.odds());
    assert_eq!(sampled.len(), figures(exact).len());
    for (index, (exact, sampled)) in figures(exact).into_iter().zip(sampled).enumerate() {
        let allowed = if exact == 0.0 { 0.0 } else { 5.0 * (exact * (1.0 - exact) / runs).sqrt() + 3.0 / runs };
        assert!((exact - sampled).abs() <= allowed, "figure {index} is {exact} exactly but {sampled} sampled");
    }
}

#[test]
fn a_unit_of_several_hits_counts_once_when_it_is_removed() {
    let sketch =
        Sketch::new(Preset::Francesia, "1x2").set("return_fire=no").troop_type("guards", Arm::Infantry, [0, 0, 0, 2]);
    let (scenario, position) = sketch.red("a2 2 inf").blue("a1 guards").build();
    let combat = SingleCombat::new(&scenario, &position, ["a2", "a1"].map(square), false).unwrap();
    let odds = combat.exact(Rounds::AtMost(1)).unwrap();
    // Both dice must hit and both saves fail.
    assert_close(&odds.losses[1].0, &[15.0 / 16.0, 1.0 / 16.0], 1e-15);
}

/// Two wings of any types, quality and damage on any ground, under random Troops and Terrain tables.
fn with_random_tables(seed: u64, rules: &[(&str, &str)], from: Square) -> (Scenario, Position) {
    let mut sketch = Sketch::new(Preset::Francesia, "1x3");
    let mut dice = SeededDice::new(seed);
    random_tables(&mut dice, &mut sketch.rules);
    for (name, value) in rules {
        Setting::named(name).unwrap().set(&mut sketch.rules.settings, value).unwrap();
    }
    let Ruleset { troops, terrains, .. } = &sketch.rules.clone();
    // The player's own come last in both tables, and are drawn oftenest.
    let mut favouring_the_last = |count: usize| dice.below(count).max(dice.below(count));
    let kinds: Vec<_> = troops.iter().collect();
    let grounds: Vec<_> = terrains.all().map(|(ground, _)| ground).collect();
    for (side, at) in [(RED, from), (BLUE, square("a1"))] {
        let parts = (0..favouring_the_last(3)).map(|_| grounds[favouring_the_last(grounds.len())]).collect::<Vec<_>>();
        let ground = parts.into_iter().filter(|it| !sketch.rules.going(*it).is(LandForm::IMPASSABLE)).collect();
        sketch.setup.ground.insert(at, ground);
        for _ in 0..=favouring_the_last(5) {
            let kind = kinds[favouring_the_last(kinds.len())];
            let full = kind.strength.total();
            let unit = sketch.add(side, &kind.name, UnitPlace::At(at));
            unit.condition.quality = Quality::ALL[favouring_the_last(9) % 3];
            unit.condition.health =
                Some(Health { left: Strength::points(1 + favouring_the_last(full.into()) as u16), full });
        }
        if favouring_the_last(2) == 0 {
            sketch.add(side, "general", UnitPlace::At(at));
        }
    }
    sketch.build()
}

const SCORES: &[&str] = &["2", "3", "4", "5", "6", "7"];
const MODIFIERS: &[&str] = &["-2", "-1", "0", "1", "3"];
const SWITCH: &[&str] = &["yes", "no"];
const HOUSE_RULES: &[(&str, &[&str])] = &[
    ("bombard_hit", SCORES),
    ("skirmish_hit", SCORES),
    ("assault_hit", SCORES),
    ("pursuit_hit", SCORES),
    ("save_on", SCORES),
    ("general_save", MODIFIERS),
    ("militia_save", MODIFIERS),
    ("cover_modifier", MODIFIERS),
    ("river_modifier", MODIFIERS),
    ("return_fire", SWITCH),
    ("guns_assault", SWITCH),
    ("lights_assault", SWITCH),
    ("cover_against_fire", SWITCH),
    ("rivers", &["slow"]),
    ("skirmish_range", &["2"]),
    ("pursuit", &["attacker"]),
    ("loss_order", &["guns, cav", "inf, militia, guns", "cav, light, guns, inf"]),
];

fn house_rules() -> impl Strategy<Value = Vec<(&'static str, &'static str)>> {
    let rule = select(HOUSE_RULES).prop_flat_map(|(name, values)| (Just(name), select(values)));
    prop::collection::vec(rule, 0..8)
}

fn wing() -> impl Strategy<Value = Vec<(usize, &'static str)>> {
    let counts = prop::array::uniform6(select(&[0usize, 0, 1, 2][..]));
    counts
        .prop_filter("no troops", |counts| counts[..5] != [0; 5])
        .prop_map(|it| it.into_iter().zip(Arm::words()).collect())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn exact_odds_agree_with_sampled_real_combats(
        (attacker, defender, rules) in (wing(), wing(), house_rules()),
        terrain in select(&["", "", "woods", "rough", "river"][..]),
        (range, fire_only) in select(&[(1, false), (1, false), (1, false), (1, true), (2, false)][..]),
        rounds in select(&[Rounds::AtMost(1), Rounds::AtMost(3), Rounds::ToTheEnd][..]),
    ) {
        let field = CombatField::under(Settings::default(), [&attacker, &defender], terrain, &rules, range);
        let combat = SingleCombat::new(&field.scenario, &field.position, field.squares, fire_only);
        prop_assume!(combat.is_ok());
        let combat = combat.unwrap();
        let sampled = combat.sample(rounds, PerSide::default(), Sampling::new(2000, 9));
        assert_agree(&combat.exact(rounds).unwrap(), &sampled);
    }

    #[test]
    fn exact_odds_agree_with_sampled_real_combats_under_random_tables(
        (seed, rules) in (any::<u64>(), house_rules()),
        (from, fire_only) in select(&[("a2", false), ("a2", false), ("a2", false), ("a2", true), ("a3", false)][..]),
        rounds in select(&[Rounds::AtMost(1), Rounds::AtMost(3), Rounds::ToTheEnd][..]),
    ) {
        let (scenario, position) = with_random_tables(seed, &rules, square(from));
        let combat = SingleCombat::new(&scenario, &position, [from, "a1"].map(square), fire_only);
        prop_assume!(combat.is_ok());
        let combat = combat.unwrap();
        let sampled = combat.sample(rounds, PerSide::default(), Sampling::new(1500, 9));
        assert_agree(&combat.exact(rounds).unwrap(), &sampled);
    }
}
