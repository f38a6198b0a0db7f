//! What a realm that plays to win does, whatever its dice.

use super::*;
use crate::campaign::tests::open;

const RED_PLAYS: Sheets =
    Sheets { provinces: "", realms: "Red|attack/Blue|hold/Green|hold", armies: "", moves: "", rules: "" };

/// The orders of Red's armies in the first season, under many seeds. Each different set is given once.
fn orders(sheets: Sheets) -> Vec<String> {
    let store = sheets.store();
    let mut all = std::collections::BTreeSet::new();
    for seed in 0..12 {
        let mut campaign = open(&store, seed);
        season(&mut campaign, |_| None);
        let marches = campaign.state.map().unwrap().seasons[0].marches.iter().filter(|march| march.realm == "Red");
        let told: Vec<_> = marches.map(|it| format!("{} {} {}", it.army, it.order, it.to).trim().to_owned()).collect();
        all.insert(told.join(", "));
    }
    all.into_iter().collect()
}

#[test]
fn it_does_not_leave_a_capital_or_a_last_centre_open_to_a_neighbour() {
    let armies = "X Red Home/Y Blue Foe";
    let orders_with = |provinces| orders(Sheets { provinces, armies, ..RED_PLAYS });
    // A garrison that marches on its only neighbour meets him, whichever way he comes.
    let keeps_him_out = |orders: &String| ["X hold", "X move Foe"].contains(&orders.as_str());
    assert!(orders_with("Home|Foe,Prize|Red|yes|yes/Foe||Blue/Prize|Far||yes/Far||Red|yes").iter().all(keeps_him_out));
    assert!(orders_with("Home|Foe,Prize|Red|yes/Foe||Blue/Prize|||yes").iter().all(keeps_him_out));
    assert_eq!(orders_with("Home|Gap,Prize|Red|yes/Gap|Foe/Foe||Blue/Prize|||yes"), ["X move Prize"]);
}

#[test]
fn a_garrison_marches_out_against_one_neighbour_but_not_with_another_at_its_back() {
    let provinces = "Home|Foe,Flank|Red|yes|yes/Foe|Far|Blue|yes/Flank|Far|Blue/Far||Blue|yes";
    let orders_with = |armies| orders(Sheets { provinces, armies, ..RED_PLAYS });
    assert_eq!(orders_with("X Red Home/Y Blue Foe 2"), ["X move Foe"]);
    assert_eq!(orders_with("X Red Home/Y Blue Foe 2/Z Blue Flank 2"), ["X hold"]);
}

#[test]
fn a_garrison_goes_for_a_prize_when_a_friend_can_relieve_it() {
    let provinces = "Home|Foe,Prize,Rear|Red|yes|yes/Foe||Blue/Prize|||yes/Rear||Red|yes";
    let armies = "W Red Rear/X Red Home/Y Blue Foe 2";
    assert_eq!(orders(Sheets { provinces, armies, ..RED_PLAYS }), ["W move Home, X move Prize"]);
}

#[test]
fn it_goes_back_to_a_capital_that_stands_empty_before_an_enemy() {
    let provinces = "Home|Foe,Camp|Red|yes|yes/Foe||Blue/Camp|Prize|Red|yes/Prize|||yes";
    assert_eq!(orders(Sheets { provinces, armies: "X Red Camp/Y Blue Foe", ..RED_PLAYS }), ["X move Home"]);
}

#[test]
fn it_does_not_sit_still_to_be_disbanded() {
    let provinces = "Camp|Town|Red/Town||Blue|yes";
    let store = Sheets {
        provinces,
        armies: "X Red Camp 2/Y Blue Town 9",
        rules: "seasons_per_year|3/seasons_to_hold|9",
        ..RED_PLAYS
    }
    .store();
    for seed in 0..6 {
        let mut campaign = open(&store, seed);
        let battles = [0; 3].map(|_| season(&mut campaign, |_| None).len());
        assert_eq!(battles[1..], [0, 1]);
    }
}

#[test]
fn it_turns_on_a_leader_who_is_near_to_winning() {
    let provinces = "Home|B1,G1,R2|Red|yes/R2||Red|yes/B1|B2|Blue|yes/B2|B3|Blue|yes/B3||Blue|yes/G1|G2|Green|yes|yes/G2||Green|yes";
    let sheets = Sheets { provinces, armies: "X Red Home/Y Blue B3/Z Green G2", ..RED_PLAYS };
    assert_eq!(orders(Sheets { rules: "centres_to_win|4", ..sheets }), ["X move B1"]);
    assert_eq!(orders(Sheets { rules: "centres_to_win|7", ..sheets }), ["X move G1"]);
}

#[test]
fn it_supports_its_attacks() {
    let provinces = "A|B,Town,Rear|Red|yes/B|Town|Red|yes/Town|Back|Blue|yes/Back||Blue/Rear||Red|yes";
    for orders in orders(Sheets { provinces, armies: "W Red A/X Red B/Y Blue Town", ..RED_PLAYS }) {
        assert!(["W move Town, X support W", "W support X, X move Town"].contains(&&*orders), "{orders}");
    }
}

#[test]
fn it_does_not_throw_one_army_at_one_place_season_after_season() {
    let provinces = "A|Town,Rear|Red|yes/Town||Blue|yes/Rear||Red|yes";
    let store =
        Sheets { provinces, armies: "X Red A/Y Blue Town", rules: "seasons_per_year|50/centres_to_win|3", ..RED_PLAYS }
            .store();
    for seed in 0..6 {
        let mut campaign = open(&store, seed);
        let battles: Vec<usize> = (0..12).map(|_| season(&mut campaign, |_| None).len()).collect();
        assert!(battles.contains(&1) && battles.windows(4).all(|run| run.iter().sum::<usize>() <= 1), "{battles:?}");
    }
}
