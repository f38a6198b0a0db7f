//! A war that is played a step at a time, through saved files and with battles fought by hand, keeps the same books as
//! one played at one go.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::by_hand::set_up;
use super::*;

const SEASONS: usize = 4;
/// The first provinces go one to each realm, and each is a centre with an army.
const REALMS: usize = 3;

#[derive(Clone, Copy, Debug)]
struct Province {
    owner: usize,
    has_army: bool,
    is_centre: bool,
    /// Numbers that pick two earlier provinces as its neighbours.
    touches: [usize; 2],
}

fn province() -> impl Strategy<Value = Province> {
    (0..REALMS, any::<bool>(), any::<bool>(), [0..99_usize, 0..99_usize])
        .prop_map(|(owner, has_army, is_centre, touches)| Province { owner, has_army, is_centre, touches })
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Season,
    Battle,
    ByHand,
    /// Turns Provinces, Realms and Armies upside down.
    Sort,
}

fn random_war(seed: u32, provinces: &[Province], commanders: &[&str], first_moves: &[usize]) -> Desk {
    let mut land = vec!["Province|Neighbours|Owner|Centre".to_owned()];
    let mut armies = vec!["Army|Nation|Province|Name|Type".to_owned()];
    let mut moves = vec!["Season|Army|Order|To".to_owned()];
    for (place, province) in provinces.iter().enumerate() {
        let is_capital = place < REALMS;
        let realm = if is_capital { place } else { province.owner };
        let touches = province.touches.map(|pick| format!("P{}", pick % place.max(1)));
        let neighbours = if place == 0 { String::new() } else { touches.join(", ") };
        let centre = if province.is_centre || is_capital { "yes" } else { "" };
        land.push(format!("P{place}|{neighbours}|R{realm}|{centre}"));

        if province.has_army || is_capital {
            for (unit, kind) in ["general", "infantry", "infantry", "cavalry"].into_iter().enumerate() {
                armies.push(format!("A{place}|R{realm}|P{place}|Unit {place}x{unit}|{kind}"));
            }
            if place > 0
                && let Some(&way) = first_moves.get(place)
            {
                moves.push(format!("1|A{place}|move|{}", touches[way]));
            }
        }
    }

    let mut realms = vec!["Realm|Commander".to_owned()];
    for (realm, commander) in commanders.iter().enumerate() {
        realms.push(format!("R{realm}|{commander}"));
    }
    let seed = format!("seed|{seed}");
    let season_limit = format!("season_limit|{SEASONS}");
    let all_centres = format!("centres_to_win|{}", land.iter().filter(|row| row.ends_with("|yes")).count());
    let rules = ["Setting|Value", "war|map", &seed, &season_limit, "army_size|3", &all_centres];

    let desk = Desk::new();
    desk.write(
        FILE,
        &[
            ("Provinces", &borrowed(&land)),
            ("Armies", &borrowed(&armies)),
            ("Moves", &borrowed(&moves)),
            ("Realms", &borrowed(&realms)),
            ("Rules", &rules),
        ],
    );
    desk
}

/// Without how each battle came to be fought, and in which file.
fn books(desk: &Desk) -> Rows {
    let told = desk.json(&format!("{GO} --csv csv --strict"));
    assert_eq!(told["war"]["over"], true);
    let mut books = desk.csv("csv/results.csv");
    for row in &mut books {
        row.pop();
        row.remove(5);
    }

    let mut armies = desk.sheet(FILE, "Armies");
    // Columns are added as they are first needed.
    for row in &mut armies {
        row.sort();
    }
    armies.sort();
    books.extend(armies);
    books.extend(desk.sheet(FILE, "Moves"));

    for table in ["units", "casualties", "standings", "war", "provinces", "moves"] {
        let mut rows = desk.csv(&format!("csv/{table}.csv"));
        if table == "war" {
            rows.sort();
        }
        books.extend(rows);
    }
    books
}

fn take(desk: &Desk, step: Step) {
    match step {
        Step::Season => {
            desk.ok(&format!("{GO} --seasons 1 --strict"));
        }
        Step::Battle => {
            desk.ok(&format!("{GO} --battles 1 --strict"));
        }
        Step::ByHand => {
            let Some(file) = set_up(desk) else { return };
            desk.ok(&format!("resolve {file}"));
            desk.ok(&format!("{GO} --battles 0 --strict"));
        }
        Step::Sort => {
            for sheet in ["Provinces", "Realms", "Armies"] {
                desk.retype(FILE, sheet, |rows| rows[1..].reverse());
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 4, ..ProptestConfig::default()
    })]

    #[test]
    fn a_war_in_steps_keeps_the_same_books_as_one_at_one_go(
        seed in 0..1000_u32,
        provinces in prop::collection::vec(province(), 4..9),
        commanders in prop::collection::vec(prop::sample::select(&["attack", "random"][..]), REALMS),
        first_moves in prop::collection::vec(0..2_usize, 0..9),
        steps in prop::collection::vec(prop::sample::select(&[Step::Season, Step::Battle, Step::ByHand, Step::ByHand, Step::Sort][..]), 3..7),
    ) {
        let whole = random_war(seed, &provinces, &commanders, &first_moves);
        let stepped = random_war(seed, &provinces, &commanders, &first_moves);
        for step in [Step::ByHand].into_iter().chain(steps).chain([Step::Season; SEASONS]) {
            take(&stepped, step);
        }
        prop_assert_eq!(books(&whole), books(&stepped));
    }
}
