//! Battles by email.

use super::*;
use crate::app::Verification;

fn briefs(bytes: &[u8]) -> [Vec<u8>; 2] {
    let briefs = open(bytes).briefs().unwrap();
    [0, 1].map(|player| briefs.files[player].2.clone())
}

fn with_replies(bytes: &[u8], files: &[(&str, &[u8])]) -> OpenBattle {
    open(bytes).with_replies(replies(files), &BattleOptions::default()).unwrap().0
}

#[test]
fn grayrock_is_finished_in_three_exchanges() {
    let exchanges: [[&[&str]; 2]; 3] = [
        [&["|all|||guard"], &["|c3|camp||take", "|b3|Blackwood||take", "|d3|||guard"]],
        [&[], &["|all|camp||take"]],
        [&["|all|||free"], &["|all|||free"]],
    ];
    let mut by_email = with_setting(&sample("grayrock"), "turns_per_run", "3");
    let mut typed = by_email.clone();
    for (exchange, orders) in exchanges.into_iter().enumerate() {
        // The last orders are for the rest of the battle.
        let turns = (exchange < 2).then_some(3);
        let sent = briefs(&by_email);
        if exchange == 1 {
            assert_says(&text(&sent[1], "Brief"), &["Turn 1. ", "Turn 3. ", "Standing orders of Grayrock", "take"]);
            assert!(!text(&sent[0], "Brief").contains("take"));
        }
        let [blue, gray] = [0, 1].map(|side| with_rows(&sent[side], "Orders", ORDERS, orders[side]));
        let mut battle = with_replies(&by_email, &[("gray.xlsx", &gray), ("blue.xlsx", &blue)]);
        assert!(battle.mail().players.iter().all(|player| player.has_answered && !player.is_awaited));
        battle.fight(turns);
        by_email = battle.workbook().unwrap();

        for (name, rows) in ["Bluderia", "Grayrock"].into_iter().zip(orders) {
            for row in rows {
                typed = with_rows(&typed, "Orders", ORDERS, &[&format!("{name}{row}")]);
            }
        }
        typed = fought(&typed, turns);
    }
    assert!(open(&by_email).was_finished());
    assert_eq!(text(&by_email, "Log"), text(&typed, "Log"));
    assert!(Verification::of(by_email.clone(), &"battle.xlsx".into()).unwrap().verified);

    let last = &briefs(&by_email)[0];
    assert_says(&text(last, "Brief"), &["The battle is over.", "Units lost"]);
    assert!(contents(last).takers.is_empty());
}

#[test]
fn the_first_order_that_a_brief_offers_is_carried_out_under_any_rules() {
    for name in ["grayrock", "millers-ford", "hemlock-ridge", "salt-road"] {
        let mut bytes = fought(&sample(name), None);
        for _ in 0..2 {
            let battle = open(&bytes);
            let awaited = battle.mail().players.into_iter().find(|player| player.is_awaited).unwrap().name;
            let brief = brief_in(&battle.briefs().unwrap(), &awaited);
            let offer = contents(&brief).takers[0].kinds[0].offers[0].cells.join("|");
            let mut battle = with_replies(&bytes, &[("reply.xlsx", &with_rows(&brief, "Orders", ORDERS, &[&offer]))]);
            battle.fight(None);
            assert_says(&battle.account().join("\n"), &["): done in turn"]);
            bytes = battle.workbook().unwrap();
        }
    }
}

#[test]
fn a_reply_keeps_or_calls_off_the_orders_that_wait_and_a_lapse_is_told() {
    let waiting = ["Grayrock|b3|b2", "Bluderia|b1|a1", "Grayrock|d3|d2", "Grayrock|c3|c2"];
    let bytes = with_rows(&sample("grayrock"), "Orders", ORDERS, &waiting);
    let [_, brief] = briefs(&bytes);
    let reply = with_rows(&beside(&brief, "Orders", "d3", 0, "a3|a2"), "Orders", ORDERS, &["|b2|a2"]);
    let (mut battle, told) =
        open(&bytes).with_replies(replies(&[("r.xlsx", &reply)]), &BattleOptions::default()).unwrap();
    assert_eq!(told, ["Grayrock gives 3 new orders and calls off 2, in r.xlsx."]);
    let orders: Vec<String> = battle.battle.orders().map(ToString::to_string).collect();
    assert_eq!(orders, ["b3 to b2", "b1 to a1", "a3 to a2", "c3 to c2", "b2 to a2"]);

    battle.fight_without_replies(Some(3));
    let [blue, gray] = briefs(&battle.workbook().unwrap()).map(|brief| text(&brief, "Brief"));
    assert_says(&gray, &["Your order (a3, a2): lapsed in turn", "had no wing at a3"]);
    assert!(!blue.contains("had no wing"), "{blue}");
}

#[test]
fn the_umpire_may_go_on_without_a_player_for_a_turn() {
    let bytes = sample("grayrock");
    let reply = with_rows(&briefs(&bytes)[1], "Orders", ORDERS, &["|all|camp||take"]);
    let mut battle = with_replies(&bytes, &[("r.xlsx", &reply)]);
    let told = battle.fight_without_replies(None);
    assert_says(&told.concat(), &["Bluderia has given no orders, so its general plays turn"]);
    assert_eq!(battle.result(None).awaiting_orders.as_deref(), Some("Bluderia"));
    assert!(battle.battle.turn() > 0);
    let bytes = battle.workbook().unwrap();
    assert!(open(&bytes).mail().players[0].is_awaited);

    let mut battle = with_replies(&bytes, &[("unsaved.xlsx", &briefs(&bytes)[0])]);
    assert_says(&battle.fight_without_replies(None).concat(), &["Bluderia has given no orders"]);
    assert!(Verification::of(bytes, &"battle.xlsx".into()).unwrap().verified);
}

#[test]
fn known_to_says_whose_brief_a_row_is_in() {
    let victory = ["Grayrock|holds d1|at the end|wins|grayrock", "Bluderia|holds b1|at the end|wins|"];
    let mut bytes = with_rows(&sample("grayrock"), "Victory", "Side|If|When|Result|Known to", &victory);
    let rules = [
        "Dawn mist|turn 1|stand|Grayrock|",
        "Spy's report|turn 1|words only|Bluderia|Grayrock",
        "Market day|turn 9|words only||both",
        "Mutiny|turn 9|stand|Bluderia|",
    ];
    bytes = with_rows(&bytes, "Events", "Event|When|Effect|Affects|Known to", &rules);
    let [blue, gray] = briefs(&fought(&bytes, None)).map(|brief| text(&brief, "Brief"));
    let has =
        |told: &str| ["holding d1", "holding b1", "Dawn mist", "Spy's", "Market", "Mutiny"].map(|it| told.contains(it));
    assert_eq!(has(&gray), [true, true, true, true, true, false], "{gray}");
    assert_eq!(has(&blue), [false, true, false, false, true, false], "{blue}");

    let misspelt = beside(&bytes, "Victory", "grayrock", 0, "Grayrok");
    assert_says(&open(&misspelt).briefs().err().unwrap().to_string(), &["Victory!E", "Did you mean \"Grayrock\""]);
}
