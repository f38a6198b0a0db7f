//! The wars of `tests/cases/wars`, each as a player left it under an earlier release.

use super::*;

/// With its workbook called war.xlsx.
fn case(name: &str) -> Desk {
    let desk = copy_of(&format!("tests/cases/wars/{name}"));
    let own = desk.path(&format!("{name}.xlsx"));
    if own.exists() {
        fs::rename(own, desk.path(FILE)).unwrap();
    }
    desk
}

fn station(told: &Value, army: &str) -> Value {
    let mut armies = told["war"]["armies"].as_array().unwrap().iter();
    armies.find(|it| it["army"] == army).map_or(Value::Null, |it| it["province"].clone())
}

fn chronicle(desk: &Desk) -> String {
    desk.ok("report war.xlsx -o story --runs 1 --format markdown");
    String::from_utf8(desk.bytes("story/report.md")).unwrap()
}

#[test]
fn a_beaten_attacker_does_not_retreat_forward() {
    let told = case("retreat-forward").json(&format!("{GO} --seasons 1 --strict"));
    assert_eq!(told["battles"][0]["winner"], "Host");
    assert_eq!(station(&told, "Van"), "Ash");
    assert_eq!(told["war"]["owners"]["Dale"], "South");
    assert_eq!(told["war"]["over"], false);
}

#[test]
fn units_that_surrender_are_losses() {
    let desk = case("surrender-uncounted");
    let told = desk.json(&format!("{GO} --seasons 1 --strict"));
    let surrendered = column(&desk, FILE, "Casualties", "Phase").iter().filter(|it| *it == "surrender").count();
    let host = told["standings"].as_array().unwrap().iter().find(|it| it["army"] == "Host").unwrap();
    assert!(surrendered >= 6);
    assert_eq!(host["units_lost"].as_u64().unwrap(), told["battles"][0]["defender"]["lost"].as_u64().unwrap() + 6);
    assert_losses_are_listed(&desk);
    assert_says(&chronicle(&desk), &["six surrendered"]);
}

#[test]
fn a_typed_result_is_counted_when_no_battle_is_asked_for() {
    let told = case("typed-result").json(&format!("{GO} --battles 0 --strict"));
    assert_eq!(told["battles"].as_array().unwrap().len(), 3);
    assert_eq!(told["battles"][2]["winner"], "Grayrock");
    assert_eq!(told["war"]["tokens"]["Bluderia"], 3);
}

#[test]
fn a_battle_whose_army_or_field_is_retyped_is_set_up_afresh() {
    let desk = case("army-swapped");
    let battle = &desk.json(&format!("{GO} --finish --strict"))["battles"][0];
    assert_eq!(battle["attacker"]["army"], "Guard");
    assert!(fielded(&desk, battle).contains(&"Lancers 1".to_owned()));

    let desk = case("field-retyped");
    let battle = &desk.json(&format!("{GO} --finish --battles 0 --strict"))["battles"][9];
    assert_eq!(column(&desk, FILE, "Results", "Field")[9], "town");
    assert!(desk.json(&format!("check {}", text(&battle["file"])))["terrain"].to_string().contains("town"));
}

#[test]
fn a_unit_that_is_borrowed_or_renamed_in_a_battle_reaches_the_roster() {
    let desk = case("unit-borrowed");
    desk.ok(&format!("{GO} --set winner_returns=0 --strict"));
    assert!(with_status(&desk, "lost").contains(&"Lancers 1".to_owned()));
    assert!(column(&desk, FILE, "Casualties", "Army").contains(&"Guard".to_owned()));

    let desk = case("unit-renamed");
    desk.ok(&format!("{GO} --strict"));
    assert_eq!(column(&desk, FILE, "Armies", "Name")[1], "The Stubborn");
    assert_eq!(column(&desk, FILE, "Service", "Name")[1], "The Stubborn");
    desk.ok(&format!("{GO} --strict"));
}

#[test]
fn a_renamed_realm_has_its_past() {
    let story = chronicle(&case("realm-renamed"));
    assert!(story.contains("Birch") && story.contains("| Empire | 1 | 2 |"), "{story}");
    assert!(!story.contains("North") && !story.contains("passed to"), "{story}");
}

#[test]
fn a_renamed_province_has_its_past() {
    let desk = case("province-renamed");
    let books = format!("{:?}", tables_of(&desk));
    assert!(books.contains("Second Quarry Dale Keep") && !books.contains("Quarrydale"), "{books}");
    assert!(!format!("{:?}", desk.sheet(FILE, "Campaign Record")).contains("Quarrydale"));
    desk.ok(&format!("{GO} --battles 0 --strict"));
}

#[test]
fn a_renamed_province_has_its_past_under_a_new_owner_too() {
    let desk = case("province-renamed");
    desk.retype(FILE, "Provinces", |rows| rows[4][2] = "Redgrave".into());
    assert_says(&desk.json(&format!("{GO} --battles 0"))["warnings"].to_string(), &["a new name of Quarrydale"]);
    assert!(!desk.sheet(FILE, "Moves").concat().concat().contains("Quarrydale"));
}

#[test]
fn a_renamed_army_is_renamed_everywhere_and_quietly() {
    let desk = case("army-renamed");
    desk.ok(&format!("{GO} --battles 1 --strict"));
    for sheet in ["Battles", "Moves", "War", "Results", "Standings", "Service", "Casualties"] {
        let cells = format!("{:?}", desk.sheet(FILE, sheet));
        assert!(cells.contains("Army of the Coast") && !cells.contains("1st Bluderian Army"), "{sheet}");
    }
}

#[test]
fn a_province_in_any_row_and_an_emptied_status_are_taken_in() {
    let told = case("province-in-dead-row").json("campaign war.xlsx --battles 0 --strict");
    assert_eq!(station(&told, "1st Army of Grayrock"), "Slatefell");

    let desk = case("cleared-status");
    desk.ok(&format!("{GO} --set-up --strict"));
    assert!(with_status(&desk, "ready").contains(&"1st Grayrock Foot".to_owned()));
}

#[test]
fn a_new_order_with_an_old_number_is_refused() {
    assert_says(&case("stale-order").refused(GO), &["Moves!A20: The orders of season 2 have been given"]);
}

#[test]
fn sheets_and_headings_are_read_under_their_plain_names() {
    let look = "campaign war.xlsx --seed 1 --battles 0 --strict";
    assert_eq!(case("owner-heading").json(look)["war"]["owners"]["Grayhold"], "Grayrock");
    assert_eq!(case("realms-misnamed").json(look)["orders_wanted"][0]["realm"], "Grayrock");
    assert_eq!(case("war-blank").json(look)["war"]["kind"], "map");

    let desk = case("orders-sheet");
    desk.ok(&format!("{GO} --seed 1 --set-up --strict"));
    let order = &desk.sheet(FILE, "Orders")[3];
    assert!(order[3] == "Slatefell" && ["under way", "entered Slatefell"].contains(&&*order[4]), "{order:?}");
    assert!(!desk.sheet_names(FILE).contains(&"Moves".to_owned()));
}

#[test]
fn a_side_that_is_spelt_otherwise_is_still_the_players() {
    let desk = case("sides-typo");
    let slip = twin_of(&desk);
    let stranger = twin_of(&desk);
    assert!(desk.json(&format!("{GO} --seed 1 --strict"))["waiting"].is_object());

    type_in(&slip, "Sides", "Greyrock", "Side", "Grayrok");
    assert_says(&slip.json(&format!("{GO} --seed 1 --battles 0"))["warnings"].to_string(), &["is taken for Grayrock"]);
    let cell = type_in(&stranger, "Sides", "Greyrock", "Side", "Mine");
    assert_says(&stranger.refused(GO), &[&cell]);
}

#[test]
fn house_rules_apply_in_any_of_their_words() {
    for (name, sheet, flags) in [
        ("troops-foot", "Troops", ""),
        ("terrain-words", "Terrain", ""),
        ("charts", "Charts", "--set preset=combat-rating"),
    ] {
        let with = case(name);
        let without = twin_of(&with);
        without.retype(FILE, sheet, Vec::clear);
        let run = format!("{GO} --seed 1 --battles 3 --set turn_limit=6 {flags}");
        let logs = [with, without].map(|desk| {
            let battles = desk.json(&run)["battles"].as_array().unwrap().clone();
            battles.iter().map(|battle| desk.sheet(text(&battle["file"]), "Log")).collect::<Vec<_>>()
        });
        assert!(logs[0] != logs[1], "{name}");
    }
}

#[test]
fn a_house_rule_that_nothing_uses_is_named() {
    let desk = Desk::new();
    let armies = ["Army|Name|Type", "Red|Guards|grenadiers", "Blue|Marines|inf"];
    let troops = ["Type|Arm|Assault", "grenadiers|infantry|1", "zouaves|infantry|1", "militia||-1"];
    let terrain = ["Terrain|Counts as", "woods", "vineyard|woods"];
    let battles = ["Battle|Attacker|Defender", "First|Red|Blue"];
    desk.write(FILE, &[("Armies", &armies), ("Battles", &battles), ("Troops", &troops), ("Terrain", &terrain)]);
    let warnings = &desk.json(&format!("{GO} --battles 0"))["warnings"];
    assert_says(&warnings.to_string(), &["Troops!A3", "Terrain!A3"]);
    assert_eq!(warnings.as_array().unwrap().len(), 2, "{warnings}");
}

#[test]
fn what_a_campaign_cannot_use_is_not_passed_over() {
    let desk = Desk::new();
    let armies = ["Army|Name|Type", "Red|Guards|inf", "Blue|Marines|inf", "Green|Rangers|inf"];
    let battles = ["Battle|Attacker|Defender", "First|Red|Blue"];
    let sides = ["Side|Ally of", "Red", "Green|Red"];
    let recruits = ["Type|Weight", "cavalry|1"];
    desk.write(FILE, &[("Armies", &armies), ("Battles", &battles), ("Sides", &sides), ("Recruits", &recruits)]);
    let warnings = desk.json(&format!("{GO} --battles 0"))["warnings"].to_string();
    assert_says(&warnings, &["Sides!B3", "army_size is not set"]);
}

#[test]
fn the_last_result_of_an_old_war_is_put_right_with_its_levies() {
    let desk = case("cleared-status");
    type_in(&desk, "Battles", "Second Quarrydale", "Winner", "2nd Bluderian Army");
    let told = desk.json(&format!("{GO} --battles 0 --strict"));
    assert_eq!(told["war"]["owners"]["Quarrydale"], "Bluderia");
    let armies = told["war"]["armies"].as_array().unwrap();
    assert_eq!(armies.iter().filter(|army| army["realm"] == "Bluderia" && army["units"] == 6).count(), 6);
    assert!(with_status(&desk, "ready").contains(&"1st Grayrock Foot".to_owned()));
    assert_losses_are_listed(&desk);
}

#[test]
fn a_first_war_uses_its_ratings_capitals_and_fortresses_and_keeps_its_regiments() {
    let desk = case("three-bridges");
    let named = column(&desk, FILE, "Armies", "Name");
    let odds = desk.json("odds war.xlsx --runs 20 --seed 1");
    let short: f64 = (0..4).filter_map(|seasons| odds["seasons"][seasons].as_f64()).sum();
    assert!(short <= 0.1, "{odds}");

    // A season at a time, so that sieges and lost regiments go through the books.
    let mut printed = String::new();
    for _ in 0..6 {
        printed += &desk.ok(&format!("{GO} --seasons 1")).out;
    }
    assert_says(&printed, &["laid siege to", "Raised again: "]);
    let whole = case("three-bridges");
    whole.ok(&format!("{GO} --seasons 6"));
    for heading in ["Name", "Army", "Status", "Quality", "Province"] {
        assert_eq!(column(&desk, FILE, "Armies", heading), column(&whole, FILE, "Armies", heading));
    }
    assert_eq!(column(&desk, FILE, "Armies", "Name")[..named.len()], named);

    let mut commands = std::collections::BTreeSet::new();
    for file in desk.tree().iter().filter(|file| file.starts_with("war-battles/")) {
        for side in desk.json(&format!("check {file}"))["sides"].as_array().unwrap() {
            if side["name"] == "The Ducal Army" {
                commands.insert(side["command"].as_i64().unwrap());
            }
        }
    }
    assert!(commands.contains(&2), "{commands:?}");
}

#[test]
fn a_rating_or_a_capital_that_cannot_be_read_is_refused_with_its_cell() {
    for (sheet, col, text, facts) in [
        ("Armies", 6, "5", ["Armies!G2", "-2"]),
        ("Provinces", 7, "Pumpernickel Stadt", ["Provinces!H2", "whose capital"]),
        ("Provinces", 8, "Vauban", ["Provinces!I2", "another heading"]),
    ] {
        let desk = case("three-bridges");
        desk.retype(FILE, sheet, |rows| rows[1][col] = text.to_owned());
        assert_says(&desk.refused(GO), &facts);
    }
}
