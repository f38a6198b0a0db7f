//! A battle that an earlier release began goes on as it read the tables.

use super::{FILE, copy_of, has_setting, recorded, remarks};
use crate::support::assert_says;

/// Saved in format 2, with a crossed-out unit, a House Rules sheet, a Leadership column, a Key with no headings and a
/// row of Troops for foot.
const OLD: &str = "tests/tables/begun-with-doubts.xlsx";

#[test]
fn it_goes_on_unchanged_and_is_told_what_a_new_battle_would_read() {
    let desk = copy_of(OLD);
    for _ in 0..2 {
        assert_says(&remarks(&desk), &["Units!A2", "still counts", "House Rules!A1", "Sides!B1", "Key!A1"]);
        desk.ok("resolve a.xlsx --turns 1 --in-place");
    }
    let record = desk.sheet(FILE, "Record");
    assert!(record.iter().all(|row| row[0] != "edit"));
    assert_eq!(record.iter().filter(|row| row[0] == "run").count(), 1);
}

#[test]
fn a_restart_reads_them_afresh() {
    let desk = copy_of(OLD);
    assert_says(&desk.refused("resolve a.xlsx --restart"), &["Key!A1"]);
    desk.retype(FILE, "Key", Vec::clear);
    desk.ok("resolve a.xlsx --restart --turns 1 --strict --in-place");
    assert!(has_setting(&desk, "break_at|30") && !recorded(&desk, "unit").concat().contains("Guard"));
}

#[test]
fn it_takes_up_the_new_reading_once_that_makes_no_difference() {
    let desk = copy_of("tests/frozen/format-1-typed.xlsx");
    assert_eq!(recorded(&desk, "table reading"), ["2"]);
    assert_eq!(recorded(&copy_of(OLD), "table reading"), ["1"]);
}
