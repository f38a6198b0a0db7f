//! Standing orders, given in the Orders table.

use super::tables::{cell, change, set_rule, table};
use super::*;
use crate::workbook::sheets::editing::RowEdit;

#[test]
fn they_are_fought_by_until_the_next_report() {
    let mut session = with_board("grayrock-typed");
    set_rule(&mut session, "turns_per_run", "2");
    let order = [("Side", "Grayrock"), ("Wing", "all"), ("Action", "guard")];
    change(&mut session, "Orders", RowEdit::of_new_row(&order));
    for standing in ["Undecided after 2 turns", "Undecided after 4 turns"] {
        let view = ask(&mut session, Request::Battle { step: BattleStep::Fight { turns: None } });
        assert_eq!(view.battle.unwrap().standing, standing);
    }
    assert_eq!(cell(&table(&session, "Orders"), "Grayrock", "Status").text, "standing since turn 3");
}
