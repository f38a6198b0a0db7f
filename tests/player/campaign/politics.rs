//! A war for political tokens.

use serde_json::json;

use super::by_hand::set_up;
use super::*;

/// Two armies of twelve, and these rows on Battles if there are any.
pub fn politics(battles: &[&str], rules: &[&str]) -> Desk {
    let mut armies = vec!["Army|Name|Type|Status".to_owned()];
    for army in ["Grayrock", "Bluderia"] {
        armies.push(format!("{army}|Lord {army}|general"));
        armies.extend((1..=12).map(|number| format!("{army}|{army} No {number}|infantry")));
    }
    let armies = borrowed(&armies);
    let rules = [&["Setting|Value", "seed|11", "war|politics"], rules].concat();
    let schedule = [&["Battle|Attacker|Defender|Winner|Attacker lost|Defender lost|Action|Roll"], battles].concat();
    let mut sheets = vec![("Armies", &armies[..]), ("Rules", &rules[..])];
    if !battles.is_empty() {
        sheets.push(("Battles", &schedule));
    }
    let desk = Desk::new();
    desk.write(FILE, &sheets);
    desk
}

fn after_its_rows(desk: &Desk, rows: usize) -> Value {
    desk.json(&format!("{GO} --battles {rows}"))["war"].clone()
}

#[test]
fn the_authors_seven_battles_give_four_tokens_to_one() {
    let winners = ["Grayrock", "Bluderia", "Grayrock", "Grayrock", "Grayrock", "Bluderia", "Grayrock"];
    let actions = ["claim", "claim", "agitate", "claim", "agitate", "claim", "agitate"];
    // The program chooses as he did, when it is left to.
    for is_typed in [true, false] {
        let mut rows = Vec::new();
        for (nth, winner) in winners.iter().enumerate() {
            let action = if is_typed { actions[nth] } else { "" };
            rows.push(format!("Battle {nth}|||{winner}|||{action}|4"));
        }
        let desk = politics(&borrowed(&rows), &[]);
        let war = after_its_rows(&desk, 7);
        assert_eq!(war["tokens"], json!({"Grayrock": 4, "Bluderia": 1}));
        assert_eq!(war["over"], false);
        assert_eq!(column(&desk, FILE, "Battles", "Action"), actions);
        assert_eq!(column(&desk, FILE, "Battles", "Attacker")[1..], winners[..6]);
        assert_eq!(column(&desk, FILE, "War", "Tokens"), ["4", "1"]);
    }
}

/// The winner's and the loser's points after a battle with these losses, when both began with `before`.
fn demoralisation(before: u8, winner_lost: u8, loser_lost: u8) -> [u64; 2] {
    let desk = politics(&["First|||draw"], &[]);
    desk.ok(&format!("{GO} --battles 1"));
    desk.retype(FILE, "War", |rows| fill_column(&mut rows[1..], 2, &before.to_string()));
    let row = format!("Second|Bluderia|Grayrock|Grayrock|{loser_lost}|{winner_lost}");
    desk.retype(FILE, "Battles", |rows| rows.push(row.split('|').map(String::from).collect()));
    let war = after_its_rows(&desk, 1);
    ["Grayrock", "Bluderia"].map(|side| war["demoralisation"][side].as_u64().unwrap())
}

#[test]
fn a_victory_by_one_or_two_units_moves_each_side_a_point() {
    assert_eq!([demoralisation(4, 2, 3), demoralisation(4, 2, 4)], [[3, 5]; 2]);
}

#[test]
fn a_victory_by_three_or_four_takes_two_off_the_winner() {
    assert_eq!([demoralisation(4, 2, 5), demoralisation(4, 2, 6)], [[2, 5]; 2]);
}

#[test]
fn a_victory_by_five_or_more_moves_each_side_two_and_points_stop_at_nought() {
    assert_eq!([demoralisation(4, 2, 7), demoralisation(1, 0, 12)], [[2, 6], [0, 3]]);
}

#[test]
fn a_winner_who_lost_as_many_or_more_changes_nothing() {
    assert_eq!([demoralisation(4, 3, 3), demoralisation(4, 8, 3)], [[4, 4]; 2]);
}

#[test]
fn demoralisation_costs_command_or_else_makes_units_raw() {
    for (preset, sheet, heading, changed) in
        [("francesia", "Sides", "Command", "-1"), ("squared", "Units", "Quality", "raw")]
    {
        let rules = [&format!("preset|{preset}"), "loser_returns|100%", "experience|no"];
        let desk = politics(&["First|Grayrock|Bluderia|Grayrock|0|5"], &rules);
        desk.ok(&format!("{GO} --battles 1"));
        let cells = column(&desk, &set_up(&desk).unwrap(), sheet, heading);
        assert_eq!(cells.iter().filter(|cell| *cell == changed).count(), 1, "{cells:?}");
    }
}

#[test]
fn units_that_are_marked_on_armies_are_the_losses_and_both_armies_are_made_up() {
    let desk = politics(&["First|Grayrock|Bluderia|Grayrock"], &["loser_returns|0"]);
    desk.retype(FILE, "Armies", |rows| fill_column(&mut rows[15..18], 3, "lost"));
    let told = desk.json(&format!("{GO} --battles 1"));
    assert_eq!(told["battles"][0]["defender"]["lost"], 3);
    assert_eq!(told["war"]["demoralisation"]["Bluderia"], 1);
    assert!(told["standings"].as_array().unwrap().iter().all(|army| army["units_ready"] == 12));
    assert_eq!(column(&desk, FILE, "Armies", "Quality")[26..], ["raw"; 3]);
}

#[test]
fn a_war_ends_by_a_proclamation_or_the_last_token() {
    let end = |rows: &[&str]| {
        let war = after_its_rows(&politics(rows, &[]), rows.len());
        (war["winner"].clone(), war["tokens"]["Grayrock"].as_u64().unwrap())
    };
    assert_eq!(end(&["A|Grayrock||Grayrock|0|5|proclaim|2"]), ("Grayrock".into(), 2));
    assert_eq!(end(&["A|Grayrock||Grayrock|0|5|proclaim|3"]), (Value::Null, 1));
    assert_eq!(end(&["A|||Bluderia|||seize|2", "B|||Bluderia|||agitate|4"]), ("Bluderia".into(), 0));
}

#[test]
fn mistakes_are_refused_with_their_cells() {
    let desk = politics(&["A|||Grayrock|||claim", "B|||Grayrock|||claim", "C|||Grayrock|||claim"], &[]);
    assert!(desk.refused(GO).contains("Battles!G4: No token is uncontrolled"));
    let message = politics(&["A|||Grayrock|||bribe|7", "B||||2"], &["army_size|0"]).refused(GO);
    assert_says(&message, &["Battles!G2", "Battles!H2", "Battles!E3", "Rules!B4"]);
    assert!(war(2, &[], &["war|politics"]).refused(GO).contains("Armies!A8: A war of politics is between two armies"));
    desk.ok(&format!("{GO} --battles 1"));
    assert!(desk.refused(&format!("{GO} --set war=fixtures")).contains("began with war set to politics"));
    desk.retype(FILE, "War", |rows| rows[2][1] = "4".into());
    assert!(desk.refused(GO).contains("War!B3"));
    desk.retype(FILE, "Campaign Record", |rows| *rows = vec![vec!["Gone".into()]]);
    assert!(desk.refused(GO).contains("the campaign's books have no battles"));
}

#[test]
fn a_war_with_no_battles_sheet_is_the_same_at_one_go_or_in_steps() {
    let whole = politics(&[], &["battle_limit|3"]);
    let stepped = politics(&[], &["battle_limit|3"]);
    let told = whole.json(&format!("{GO} --strict --csv csv"));
    assert_eq!(told["war"]["over"], true);
    assert_eq!(told["finished"], true);
    while stepped.json(&format!("{GO} --battles 1 --strict"))["finished"] == false {}
    for sheet in ["Battles", "Armies", "War", "Service", "Campaign Record"] {
        assert_eq!(whole.sheet(FILE, sheet), stepped.sheet(FILE, sheet), "{sheet}");
    }
    assert_eq!(whole.csv("csv/war.csv")[1..], whole.sheet(FILE, "War")[1..]);
}
