//! Wars by email. The page's tests play one to its end.

use super::*;

const FIRST_GRAY: &str = "1st Army of Grayrock";

#[test]
fn replies_are_taken_as_they_come_and_the_season_waits_for_the_last() {
    let war = UmpiredWar::of(island(&["Grayrock", "Bluderia"]));
    let gray = beside(&war.brief("Grayrock"), "Moves", FIRST_GRAY, 2, "northgate");
    let blue = beside(&war.brief("Bluderia"), "Moves", "1st Bluderian Army", 1, "March|Northgate");
    assert_eq!(war.take(&[("gray.xlsx", &gray)], false).unwrap(), ["Grayrock gives 2 orders, in gray.xlsx."]);
    assert_says(
        &text(&war.bytes(), "Moves"),
        &["1 | 1st Army of Grayrock | move | Northgate | 1 | 2nd Army of Grayrock | hold"],
    );
    let standing = |player: &MailedPlayer| (player.has_answered, player.is_awaited);
    assert_eq!(
        war.open().mail().unwrap().players.iter().map(standing).collect::<Vec<_>>(),
        [(true, false), (false, true)]
    );

    war.take(&[("blue.xlsx", &blue)], false).unwrap();
    let brief = war.brief("Grayrock");
    assert_says(&text(&brief, "Brief"), &["Autumn 1757 waits", "marched from Kingsmead to Northgate", "Units lost"]);
    let write_ups = contents(&brief).write_ups;
    assert_eq!(write_ups.len(), 1);
    assert!(write_ups[0].lines.len() > 3, "{write_ups:?}");
}

#[test]
fn a_new_brief_lets_a_player_change_his_orders() {
    let war = UmpiredWar::of(island(&["Grayrock", "Bluderia"]));
    let first = beside(&war.brief("Grayrock"), "Moves", FIRST_GRAY, 1, "move|Northgate");
    war.take(&[("first.xlsx", &first)], false).unwrap();
    let second = beside(&war.brief("Grayrock"), "Moves", "Northgate", 0, "Blackwood");
    assert_says(&war.take(&[("second.xlsx", &second)], false).unwrap()[0], &["in place of"]);
    let moves = text(&war.bytes(), "Moves");
    assert!(moves.contains("Blackwood") && !moves.contains("Northgate"), "{moves}");
}

#[test]
fn a_support_for_an_ally_who_goes_elsewhere_does_not_stop_the_war() {
    let war = UmpiredWar::of(beside(&island(&["Grayrock", "Bluderia"]), "Realms", "Grayrock", 3, "Bluderia"));
    let gray = beside(&war.brief("Grayrock"), "Moves", FIRST_GRAY, 1, "support|1st Bluderian Army");
    war.take(&[("gray.xlsx", &gray)], true).unwrap();
    assert_says(&text(&war.bytes(), "Moves"), &["stood by: 1st Bluderian Army fought no battle"]);
}

#[test]
fn a_fields_secrets_go_to_the_armies_that_fight_on_it() {
    let rows = ["attacker|holds a1|at the end|wins|attacker", "defender|otherwise||wins|"];
    let bytes = with_rows(&island(&["Grayrock"]), "Victory", "Side|If|When|Result|Known to", &rows);
    let orders = ["1|1st Army of Grayrock|move|Northgate", "1|1st Bluderian Army|move|Northgate"];
    let war = UmpiredWar::of(with_rows(&bytes, "Moves", MOVES, &orders));
    war.take(&[], false).unwrap();

    let open = war.open();
    let meeting = &open.campaign.state.battles.iter().find(|it| it.meeting.has_army(FIRST_GRAY)).unwrap().meeting;
    let battle = war.0.read(open.campaign.file_of(meeting).unwrap()).unwrap();
    assert_says(&text(&battle, "Victory"), &[&format!("wins | {} |", meeting.armies.0[0][0])]);
    assert!(contents(&war.brief("Grayrock")).write_ups[0].lines[0].starts_with("Turn 1. "));
}
