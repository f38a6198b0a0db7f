//! Replies that are not taken. Each is named, and the good ones that came with it are not taken either.

use super::*;

const SEAL: &str = "Brief Seal";

#[track_caller]
fn assert_refused(error: Option<Error>, name: &str, words: &str) {
    let error = error.unwrap_or_else(|| panic!("{name} was taken")).to_string();
    assert!(error.starts_with(&format!("{name}: ")) && error.contains(words), "{words} is not in: {error}");
}

#[test]
fn a_war_refuses_each_bad_reply_by_name_and_nothing_changes() {
    let start = UmpiredWar::of(island(&["Grayrock", "Bluderia"]));
    let old = start.brief("Grayrock");
    start.take(&[], true).unwrap();
    let war = start;
    let briefs = war.open().briefs().unwrap();
    let [gray, blue] = ["Grayrock", "Bluderia"].map(|player| brief_in(&briefs, player));
    let of_other_war = |name, value| war.changed(|bytes| with_setting(bytes, name, value)).brief("Grayrock");
    let gone_another_way = war.changed(|bytes| beside(bytes, "Armies", "2nd Army of Grayrock", 2, "Slatefell"));

    let cases = [
        ("forged.xlsx", beside(&gray, SEAL, "player", 1, "Redgrave"), "has been altered"),
        ("redated.xlsx", beside(&old, SEAL, "stage", 1, "2"), "has been altered"),
        ("passwordless.xlsx", of_other_war("password", "swordfish"), "another password"),
        (
            "meddling.xlsx",
            with_rows(&gray, "Moves", MOVES, &["|1st Bluderian Army|hold"]),
            "Moves!B5: 1st Bluderian Army is not",
        ),
        ("early.xlsx", with_rows(&gray, "Moves", MOVES, &["3|1st Army of Grayrock|hold"]), "Moves!A5"),
        ("too far.xlsx", beside(&gray, "Moves", "1st Army of Grayrock", 2, "Claypit"), "Moves!D3"),
        ("old.xlsx", old.clone(), "an older brief, and the game has gone on to autumn 1757"),
        ("doubled.xlsx", blue.clone(), "second reply from Bluderia, after blue.xlsx"),
        ("foreign.xlsx", of_other_war("title", "Another War"), "another game"),
        ("twin.xlsx", gone_another_way.brief("Grayrock"), "another game"),
        ("battle.xlsx", open(&sample("grayrock")).briefs().unwrap().files.remove(1).2, "another game"),
        ("umpires.xlsx", war.bytes(), "no brief"),
        ("cut short.xlsx", gray[..gray.len() / 2].to_vec(), ""),
        ("letter.xlsx", b"Dear umpire".to_vec(), ""),
        ("unsealed.xlsx", beside(&gray, SEAL, "check", 0, "|"), "altered or damaged"),
        ("newer.xlsx", beside(&gray, SEAL, "boardless brief", 1, "2"), "newer Boardless"),
        ("headless.xlsx", beside(&gray, "Moves", "Season", 0, "||||"), "Moves"),
    ];
    let before = war.0.contents().clone();
    for (name, bytes, words) in &cases {
        assert_refused(war.take(&[("blue.xlsx", &blue), (name, bytes)], false).err(), name, words);
        assert!(*war.0.contents() == before, "{name}");
    }

    war.take(&[("blue.xlsx", &blue)], false).unwrap();
    assert_refused(war.take(&[("again.xlsx", &blue)], false).err(), "again.xlsx", "whose first has been taken");
}

#[test]
fn a_battle_refuses_orders_for_the_enemy_and_answers_to_what_has_gone_by() {
    let fresh = sample("grayrock");
    let before = brief_in(&open(&fresh).briefs().unwrap(), "Grayrock");
    let battle = open(&fought(&fresh, None));
    let brief = brief_in(&battle.briefs().unwrap(), "Grayrock");
    let giving = |row: &str| with_rows(&brief, "Orders", ORDERS, &[row]);
    let cases = [
        (giving("Bluderia|b1|b2"), "Orders!A3: This is an order for Bluderia"),
        (giving("|b1|b2"), "Orders!B3: The troops at b1 are Bluderia's"),
        (giving("Grayrock|c1|||free"), "Orders!B3"),
        (giving("|Blue Guards|||free"), "Orders!B3"),
        (giving("|b3|=HYPERLINK(\"x\")"), "Orders!C3"),
        (with_rows(&brief, "Orders", ORDERS, &["||||pass"; 1001]), "1,000 orders"),
        (before, "an older brief of turn 1"),
    ];
    for (bytes, words) in &cases {
        let taken = battle.with_replies(replies(&[("r.xlsx", bytes)]), &BattleOptions::default());
        assert_refused(taken.err(), "r.xlsx", words);
    }

    // A wing that takes the enemy's square may be ordered on from there, and a Status of the player's is not copied.
    let reply = with_rows(&brief, "Orders", &format!("{ORDERS}|Status"), &["|b3|b2|b1||under way in turn 1", "|b1|a1"]);
    let (typed, _) = battle.with_replies(replies(&[("r.xlsx", &reply)]), &BattleOptions::default()).unwrap();
    assert_eq!(typed.battle.orders().filter(|order| order.status.is_none()).count(), 2);
}
