//! A war that is played a step at a time, through saved files and with battles fought by hand, keeps the same books as
//! one played at one go.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::by_hand::set_up;
use super::*;

const SEASONS: usize = 4;

/// A province's owner, whether it has an army, whether it is a centre, and two earlier provinces that it touches.
type Province = (usize, bool, bool, [usize; 2]);

#[derive(Clone, Copy, Debug)]
enum Step {
    Season,
    Battle,
    ByHand,
    /// Turns Provinces, Realms and Armies upside down.
    Sort,
}

fn random_war(seed: u32, provinces: &[Province], rulers: &[&str], first_moves: &[usize]) -> Desk {
    let [mut land, mut armies, mut moves] =
        ["Province|Neighbours|Owner|Centre", "Army|Nation|Province|Name|Type", "Season|Army|Order|To"]
            .map(|it| vec![it.to_owned()]);
    for (place, (owner, has_army, is_centre, touches)) in provinces.iter().enumerate() {
        let realm = if place < 3 { place } else { *owner };
        let touches = touches.map(|it| format!("P{}", it % place.max(1)));
        let neighbours = if place == 0 { String::new() } else { touches.join(", ") };
        let centre = *is_centre || place < 3;
        land.push(format!("P{place}|{neighbours}|R{realm}|{}", if centre { "yes" } else { "" }));
        if *has_army || place < 3 {
            let kinds = ["general", "infantry", "infantry", "cavalry"].into_iter().enumerate();
            armies.extend(kinds.map(|(unit, kind)| format!("A{place}|R{realm}|P{place}|Unit {place}x{unit}|{kind}")));
            moves.extend(
                first_moves.get(place).filter(|_| place > 0).map(|way| format!("1|A{place}|move|{}", touches[*way])),
            );
        }
    }
    let realms =
        ["Realm|Commander".to_owned()].into_iter().chain((0..).zip(rulers).map(|(nth, it)| format!("R{nth}|{it}")));
    let rules = format!("Setting|Value/war|map/seed|{seed}/season_limit|{SEASONS}/army_size|3/centres_to_win|99");
    let sheets = [land, armies, moves, realms.collect(), rules.split('/').map(String::from).collect()];
    let [land, armies, moves, realms, rules] =
        sheets.each_ref().map(|rows| Vec::from_iter(rows.iter().map(String::as_str)));
    let desk = Desk::new();
    desk.write(
        FILE,
        &[("Provinces", &land), ("Armies", &armies), ("Moves", &moves), ("Realms", &realms), ("Rules", &rules)],
    );
    desk
}

/// Without how each battle came to be fought, and in which file.
fn books(desk: &Desk) -> Vec<Vec<String>> {
    let told = desk.json(&format!("{GO} --csv csv --strict"));
    assert_eq!(told["war"]["over"], true);
    let mut results = desk.csv("csv/results.csv");
    results.iter_mut().for_each(|row| drop((row.pop(), row.remove(5))));
    let mut rest = ["units", "casualties", "standings", "war", "provinces", "moves"]
        .map(|name| desk.csv(&format!("csv/{name}.csv")));
    rest[3].sort();
    let mut armies = desk.sheet(FILE, "Armies");
    // Columns are added as they are first needed.
    armies.iter_mut().for_each(|row| row.sort());
    armies.sort();
    [results, armies, desk.sheet(FILE, "Moves"), rest.concat()].concat()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 4, ..ProptestConfig::default()
    })]

    #[test]
    fn a_war_in_steps_keeps_the_same_books_as_one_at_one_go(
        seed in 0..1000_u32,
        provinces in prop::collection::vec((0..3_usize, any::<bool>(), any::<bool>(), [0..99_usize, 0..99_usize]), 4..9),
        rulers in prop::collection::vec(prop::sample::select(&["attack", "random"][..]), 3),
        first_moves in prop::collection::vec(0..2_usize, 0..9),
        steps in prop::collection::vec(prop::sample::select(&[Step::Season, Step::Battle, Step::ByHand, Step::ByHand, Step::Sort][..]), 3..7),
    ) {
        let [whole, stepped] = [(); 2].map(|()| random_war(seed, &provinces, &rulers, &first_moves));
        for step in [Step::ByHand].into_iter().chain(steps).chain([Step::Season; SEASONS]) {
            match step {
                Step::Season => drop(stepped.ok(&format!("{GO} --seasons 1 --strict"))),
                Step::Battle => drop(stepped.ok(&format!("{GO} --battles 1 --strict"))),
                Step::ByHand => if let Some(file) = set_up(&stepped) {
                    stepped.ok(&format!("resolve {file}"));
                    stepped.ok(&format!("{GO} --battles 0 --strict"));
                },
                Step::Sort => for sheet in ["Provinces", "Realms", "Armies"] {
                    stepped.retype(FILE, sheet, |rows| rows[1..].reverse());
                },
            }
        }
        prop_assert_eq!(books(&whole), books(&stepped));
    }
}
