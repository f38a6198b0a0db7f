//! Whatever a player may not know can be changed, and his brief stays the same, byte for byte.

use super::*;
use crate::app::SideId;
use crate::engine::rules::SeededDice;
use crate::workbook::mail::BattleMail;
use crate::xlsx::tests::repair;

/// Only the one side's, since drawing is slow.
fn brief_of(bytes: &[u8], file: &str, side: SideId) -> Vec<u8> {
    let open = OpenBattle::open(bytes.to_vec(), &file.into(), &BattleOptions::default()).unwrap();
    let mail = BattleMail::of(&open.battle);
    super::super::battle::brief(&mail, side as usize).unwrap()
}

#[track_caller]
fn assert_same(ours: &[u8], theirs: &[u8], case: &str) {
    assert_eq!(contents(ours), contents(theirs), "{case}");
    assert!(ours == theirs, "{case}");
}

fn with_umpires_own(bytes: &[u8], dice: &mut SeededDice) -> Vec<u8> {
    let bytes = with_setting(bytes, "seed", &dice.below(1_000_000).to_string());
    with_rows(&bytes, "My plans", "Idea|For whom", &[&format!("Treachery {}|everybody", dice.below(100))])
}

fn with_enemys_orders(bytes: &[u8], enemy: &str, dice: &mut SeededDice) -> Vec<u8> {
    let order = [format!("{enemy}|all|a1||take"), format!("{enemy}||||pass"), format!("{enemy}|all|||free")];
    let bytes = with_rows(bytes, "Orders", ORDERS, &[&order[dice.below(order.len())]]);
    with_rows(&bytes, "Notes", "Turn|Note", &["1|He has no idea."])
}

/// More units to come, an ambush, a rule that has yet to happen, and a way of winning that only the enemy knows.
fn with_enemys_surprises(bytes: &[u8], enemy: &str, kind: &str, dice: &mut SeededDice) -> Vec<u8> {
    let mut units = vec![format!("Lurkers|{enemy}|{kind}|on event")];
    for number in 0..=dice.below(3) {
        units.push(format!("Latecomers {number}|{enemy}|{kind}|{}", 7 + dice.below(3)));
    }
    let units: Vec<&str> = units.iter().map(String::as_str).collect();
    let mut bytes = with_rows(bytes, "Units", "Name|Side|Type|Arrives", &units);
    let rules = ["Out of the mist|turn 7|arrive|Lurkers||", "Flood|turn 7|becomes||a1|marsh"];
    bytes = with_rows(&bytes, "Events", "Event|When|Effect|Who|Place|Amount", &rules);
    if !open(&bytes).battle.reading.rules.victory.is_empty() {
        let row = format!("{enemy}|occupies b1|at the end|{} points|{enemy}", 2 + dice.below(5));
        bytes = with_rows(&bytes, "Victory", "Side|If|When|Result|Known to", &[&row]);
    }
    bytes
}

#[test]
fn a_battles_brief_tells_nothing_secret() {
    let all: Vec<&str> = BATTLES.names().collect();
    let cases = std::env::var("BOARDLESS_SEEDS").map_or(6, |count| count.parse().unwrap());
    for case in 0..cases {
        let dice = &mut SeededDice::new(case as u64);
        let name = all[(case * 3) % all.len()];
        let side = SideId::BOTH[dice.below(2)];
        let fresh = sample(name);
        let setup = open(&fresh).battle.setup();
        let own = &setup.sides[side].name;
        let enemy = &setup.sides[side.enemy()].name;
        let kind = &setup.units.iter().find(|unit| unit.kind != "general").unwrap().kind;

        let (plain, surprising) = match case % 3 {
            // Before the battle.
            0 => (fresh.clone(), with_enemys_surprises(&fresh, enemy, kind, dice)),
            // In mid-turn, where it has stopped for orders.
            1 => (fought(&fresh, None), fought(&with_enemys_surprises(&fresh, enemy, kind, dice), None)),
            // Between turns.
            _ => {
                let free = [format!("{own}|all|||free"), format!("{enemy}|all|||free")];
                let under_way = fought(&with_rows(&fresh, "Orders", ORDERS, &[&free[0], &free[1]]), Some(2));
                (under_way.clone(), with_enemys_surprises(&under_way, enemy, kind, dice))
            }
        };
        let surprising = with_enemys_orders(&with_umpires_own(&surprising, dice), enemy, dice);
        let brief = brief_of(&plain, "battle.xlsx", side);
        assert_same(&brief, &brief_of(&surprising, "trap for them.xlsx", side), &format!("{name}, case {case}"));
        assert_eq!(repair::faults(&brief), [""; 0], "{name}");

        // The enemy's own brief has his surprises, so they are no idle changes.
        if case < 3 {
            assert_says(&text(&brief_of(&surprising, "battle.xlsx", side.enemy()), "Forces"), &["Lurkers"]);
        }
    }
}

/// The war after so many seasons of the program's orders, with fog, and with Grayrock then played by email.
fn foggy_war(seed: usize, seasons: usize) -> UmpiredWar {
    let war = UmpiredWar::of(with_setting(&with_setting(&island(&[]), "fog", "yes"), "seed", &seed.to_string()));
    let plan = CampaignPlan { seasons: Some(seasons), ..CampaignPlan::default() };
    war.open().advance(&plan, &Destination::InPlace, &ExtraOutputs::default()).unwrap();
    war.changed(|bytes| beside(bytes, "Realms", "Grayrock", 2, "player"))
}

#[test]
fn a_wars_brief_tells_nothing_that_the_fog_hides() {
    let cases = std::env::var("BOARDLESS_SEEDS").map_or(2, |count| count.parse().unwrap());
    for case in 0..cases {
        let dice = &mut SeededDice::new(case as u64);
        let war = foggy_war(case, case % 4);
        let open = war.open();
        let (theatre, _) = open.map().unwrap();
        let state = &open.campaign.state;
        let sight = theatre.sight(theatre.realms.find("Grayrock").unwrap(), state, &open.campaign.setup.settings);
        let armies = theatre.armies(state);
        let hidden: Vec<_> = armies.iter().filter(|army| !sight.seen[army.at]).collect();
        let army = hidden[dice.below(hidden.len())];
        let realm = &theatre.realms[army.realm].name;
        let is_free = |place: &usize| !sight.seen[*place] && armies.iter().all(|other| other.at != *place);
        let elsewhere = &theatre.land[(0..sight.seen.len()).find(is_free).unwrap()].name;

        let surprising = war.changed(|bytes| {
            let bytes = beside(bytes, "Armies", &army.army, 2, elsewhere);
            let recruit = format!("{}|{realm}|{elsewhere}|Secret Guard|infantry", army.army);
            let bytes = with_rows(&bytes, "Armies", "Army|Nation|Province|Name|Type", &[&recruit]);
            let bytes = with_rows(&bytes, "Moves", MOVES, &[&format!("|{}|hold", army.army)]);
            with_umpires_own(&bytes, dice)
        });
        let brief = war.brief("Grayrock");
        assert_same(&brief, &surprising.brief("Grayrock"), &format!("case {case}"));
        assert_eq!(repair::faults(&brief), [""; 0]);

        let in_the_clear = surprising.changed(|bytes| with_setting(bytes, "fog", "no")).brief("Grayrock");
        assert_says(
            &text(&in_the_clear, "Brief"),
            &[&format!("{} in {elsewhere} ({} units)", army.army, army.units + 1)],
        );
    }
}

#[test]
fn marches_in_the_fog_leave_no_trace_and_an_army_in_sight_has_only_a_rough_size() {
    let war = UmpiredWar::of(with_setting(&island(&["Grayrock"]), "fog", "yes"));
    let others = ["1st Greenglade Host", "2nd Greenglade Host", "2nd Bluderian Army", "2nd Redgrave Corps"];
    let brief_after = |red_order: &str, recruits: &[&str]| {
        let war = war.changed(|bytes| {
            let mut bytes = with_rows(bytes, "Armies", "Army|Nation|Province|Name|Type", recruits);
            for army in others {
                bytes = with_rows(&bytes, "Moves", MOVES, &[&format!("1|{army}|hold")]);
            }
            with_rows(&bytes, "Moves", MOVES, &["1|1st Bluderian Army|move|Northgate", red_order])
        });
        war.take(&[], true).unwrap();
        war.brief("Grayrock")
    };
    let brief = brief_after("1|1st Redgrave Corps|hold", &[]);
    let recruit = "1st Bluderian Army|Bluderia|Kingsmead|Secret Guard|infantry";
    assert_same(&brief, &brief_after("1|1st Redgrave Corps|move|Claypit", &[recruit]), "a hidden march");
    let told = text(&brief, "Brief");
    assert_says(&told, &["1st Bluderian Army in Northgate (about 6 units)", "Bluderia took the centre of Northgate"]);
    assert!(!told.contains("Kingsmead") && !told.contains("Redgrave Corps"), "{told}");
}
