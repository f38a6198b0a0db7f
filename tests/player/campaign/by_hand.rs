//! A battle that is set up, fought by the player and taken in.

use super::*;

const TWO: [&str; 2] = ["First|open|Red|Blue", "Second|open|winner of First|Green"];
const NONE_RETURN: [&str; 2] = ["winner_returns|0", "loser_returns|0"];

pub fn set_up(desk: &Desk) -> Option<String> {
    desk.json(&format!("{GO} --set-up"))["waiting"]["file"].as_str().map(str::to_owned)
}

/// Deletes a unit from a typed board.
pub fn kill(desk: &Desk, file: &str, name: &str) {
    desk.retype(file, "Board", |rows| {
        for line in rows.iter_mut().flatten().filter(|cell| cell.contains(name)) {
            let (head, list) = line.rsplit_once(": ").unwrap();
            let left: Vec<_> = list.split(", ").filter(|item| !item.contains(name)).collect();
            *line = if left.is_empty() { String::new() } else { format!("{head}: {}", left.join(", ")) };
        }
    });
}

#[test]
fn a_battle_fought_with_boardless_is_found_and_counted_once() {
    let desk = war(6, &TWO, &[]);
    let unattended = war(6, &TWO, &[]);
    let file = set_up(&desk).unwrap();
    assert_eq!(desk.json(GO)["output"], Value::Null);
    let part_fought = desk.json(&format!("resolve {file} --turns 2"))["output"].clone();
    assert_eq!(desk.json(GO)["waiting"]["battle"], "First");
    desk.ok(&format!("resolve {}", text(&part_fought)));
    assert_eq!(desk.json(&format!("{GO} --battles 0"))["battles"][0]["fought"], "by hand");
    assert_eq!(desk.json(GO)["standings"], unattended.json(GO)["standings"]);
    assert_eq!(desk.json(GO)["output"], Value::Null);
    assert_eq!(desk.sheet(FILE, "Casualties"), unattended.sheet(FILE, "Casualties"));
}

#[test]
fn a_battle_on_the_table_costs_those_who_were_deleted() {
    let desk = war(6, &TWO, &NONE_RETURN);
    let file = set_up(&desk).unwrap();
    for name in ["Red No 2", "Red No 5", "Blue No 1", "Lord Blue"] {
        kill(&desk, &file, name);
    }
    desk.retype(FILE, "Battles", |rows| rows[1][7] = "Green".into());
    assert!(desk.refused(GO).contains("Battles!H2"));
    desk.retype(FILE, "Battles", |rows| rows[1][7] = "red".into());
    let battle = &desk.json(&format!("{GO} --battles 0"))["battles"][0];
    assert_eq!(battle["fought"], "on the table");
    assert_eq!(battle["winner"], "Red");
    assert_eq!(battle["difference"], 1);
    assert_eq!(with_status(&desk, "lost"), ["Red No 2", "Red No 5", "Blue No 1"]);
    assert_eq!(with_status(&desk, "captured"), ["Lord Blue"]);
    desk.retype(FILE, "Battles", |rows| rows[1][7] = "Blue".into());
    assert_eq!(desk.json(GO)["battles"][1]["attacker"]["army"], "Blue");
}

#[test]
fn of_two_results_the_player_must_choose() {
    let desk = war(6, &TWO, &[]);
    let file = set_up(&desk).unwrap();
    desk.ok(&format!("resolve {file} --seed 1"));
    let chosen = desk.json(&format!("resolve {file} --seed 2"));
    assert!(desk.refused(GO).contains("--result"));
    desk.ok("new other.xlsx");
    assert!(desk.refused(&format!("{GO} --result other.xlsx")).contains("This is not First"));
    let told = desk.json(&format!("{GO} --result {}", text(&chosen["output"])));
    assert_eq!(told["battles"][0]["turns"], chosen["turns"]);
}

#[test]
fn a_side_that_the_player_commands_makes_the_campaign_wait() {
    let desk = war(6, &TWO, &[]);
    let told = desk.json(&format!("{GO} --commander Green=player"));
    assert_eq!(told["battles"].as_array().unwrap().len(), 1);
    assert_eq!(told["waiting"]["battle"], "Second");
    assert_eq!(desk.json(&format!("{GO} --finish"))["finished"], true);
}
