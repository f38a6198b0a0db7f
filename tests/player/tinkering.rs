//! Random things that an Excel user does to our sheets between runs. None may be lost, moved from its row, or change
//! the result.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use crate::excel::{At, Cell, Sheet, block, name};
use crate::repair;
use crate::support::{Desk, borrowed};

const FILE: &str = "mine.xlsx";

/// A table to work on.
#[derive(Clone, Copy)]
struct Target {
    sheet: &'static str,
    /// The headings that tell its rows apart. Each row of the table has the first two, or the only one.
    key: &'static [&'static str],
    /// The order of its rows means nothing to the game.
    may_be_sorted: bool,
}

const fn target(sheet: &'static str, key: &'static [&'static str], may_be_sorted: bool) -> Target {
    Target { sheet, key, may_be_sorted }
}

const BATTLE: [Target; 4] = [
    target("Orders", &["Wing", "Move to"], false),
    target("Casualties", &["Turn", "Phase", "Side", "Type", "Square"], true),
    target("Log", &["Turn", "Phase", "Text"], true),
    target("Sides", &["Side"], false),
];
const CAMPAIGN: [Target; 6] = [
    target("Armies", &["Name", "Army"], true),
    target("Battles", &["Attacker", "Battle"], false),
    target("Results", &["Attacker", "Battle"], true),
    target("Standings", &["Nation", "Army"], true),
    target("Service", &["Name", "Army"], true),
    target("Casualties", &["Turn", "Unit", "Battle"], true),
];

/// Something of the player's, which must still be so after every run.
#[derive(Debug)]
enum Work {
    /// A cell's text, comment or format, on the row with this key.
    Remark(String, Vec<String>),
    Comment(String, Vec<String>),
    Highlight(usize, Vec<String>),
    /// A formula about one cell, on the row with this key, in the cell that follows this label.
    Pointer(String, Vec<String>),
    Title(String),
    NoteBelow(String),
    /// A count of all the rows, in the cell that follows this label.
    Sum(String),
    /// A drop-down list with this one choice, on the row with this key.
    DropDown(String, Vec<String>),
}

/// Where a table is now.
struct Extent {
    top: u32,
    bottom: u32,
    right: u16,
    keys: Vec<u16>,
}

/// The column of a heading in this row.
fn find_heading(sheet: &Sheet, row: u32, heading: &str) -> Option<u16> {
    (0..40).find(|col| sheet.text((row, *col)) == heading)
}

/// Whether a cell in a key column makes its row one of the table's, and not a note or a Total Row.
fn is_key(text: &str) -> bool {
    let is_players = text.starts_with("mine") || text.starts_with("Tota");
    !text.is_empty() && !is_players
}

impl Extent {
    fn of(sheet: &Sheet, target: Target) -> Self {
        let has_headings = |row| target.key.iter().all(|heading| find_heading(sheet, row, heading).is_some());
        let top = (0..20).find(|row| has_headings(*row)).unwrap();
        let keys: Vec<u16> = target.key.iter().map(|heading| find_heading(sheet, top, heading).unwrap()).collect();

        let mut bottom = top;
        while keys.iter().take(2).all(|col| is_key(sheet.text((bottom + 1, *col)))) {
            bottom += 1;
        }
        let mut right = 0;
        while !sheet.text((top, right + 1)).is_empty() {
            right += 1;
        }
        Self { top, bottom, right, keys }
    }

    fn key(&self, sheet: &Sheet, row: u32) -> Vec<String> {
        self.keys.iter().map(|col| sheet.text((row, *col)).to_owned()).collect()
    }

    fn block(&self) -> [At; 2] {
        [(self.top, 0), (self.bottom, self.right)]
    }
}

/// Does one thing at random to a table. Gives it back if it must be looked for after a run.
fn tinker(sheet: &mut Sheet, target: Target, tag: String, dice: &mut Xoshiro256PlusPlus) -> Option<Work> {
    let mut extent = Extent::of(sheet, target);
    let Extent { top, bottom, right, .. } = extent;
    if bottom == top {
        return None;
    }
    let row = dice.random_range(top + 1..=bottom);
    let key = extent.key(sheet, row);
    let cell = (row, dice.random_range(0..=right));
    let filled = sheet.cells.iter().filter(|(_, it)| !it.text.is_empty() || it.formula.is_some());
    let lowest = filled.map(|(at, _)| at.0).max()?;
    let below = (lowest + *[1, 1, 2, 9].choose(dice)?, 0);
    let has_total_row = sheet.table().is_some_and(|(_, has_total_row)| has_total_row);
    // Nothing but the cells and the filter would have to be moved.
    let is_bare =
        sheet.table().is_none() && sheet.drop_downs().is_empty() && sheet.cells.values().all(|it| it.formula.is_none());
    let may_be_pointed_at = target.may_be_sorted && target.sheet != "Armies";

    match dice.random_range(0..14) {
        10 if is_bare => {
            let col = dice.random_range(1..=right);
            sheet.shift(|at| if at.1 >= col { (at.0, at.1 + 1) } else { at });
            sheet.type_in((top, col), &format!("Heading of {tag}"));
            sheet.type_in((row, col), &tag);
            return Some(Work::Remark(tag, key));
        }
        11 if is_bare => {
            sheet.shift(|at| (at.0 + 2, at.1));
            sheet.type_in((0, 0), &tag);
            return Some(Work::Title(tag));
        }
        12 if sheet.drop_downs().iter().all(|(at, _)| *at != cell) => {
            sheet.add_drop_down(cell, &tag);
            return Some(Work::DropDown(tag, key));
        }
        0 | 1 => {
            sheet.type_in((top, right + 1), &format!("Heading of {tag}"));
            sheet.type_in((row, right + 1), &tag);
            extent.right += 1;
            if sheet.table().is_some() {
                sheet.set_table(extent.block(), has_total_row);
            }
            return Some(Work::Remark(tag, key));
        }
        2 | 3 if target.may_be_sorted => {
            let mut order: Vec<u32> = (top + 1..=bottom).collect();
            order.shuffle(dice);
            // Excel sorts what the Table holds and no more. It leaves behind formulas that point at the rows, and drop-down lists.
            let right = sheet.table().map_or(right, |([_, last], _)| last.1);
            if sheet.drop_downs().is_empty() && !sheet.cells.values().any(|it| it.text.ends_with("points")) {
                sheet.sort([(top + 1, 0), (bottom, right)], &order);
            }
        }
        4 => {
            let has_room_below = lowest == bottom;
            let gets_total_row = has_total_row || (has_room_below && dice.random());
            sheet.set_table(extent.block(), gets_total_row);
        }
        5 if sheet.table().is_none() => sheet.set_filter(Some(extent.block())),
        6 if sheet.cells.get(&cell).is_none_or(|it| it.comment.is_none()) => {
            sheet.cells.entry(cell).or_default().comment = Some(tag.clone());
            return Some(Work::Comment(tag, key));
        }
        7 => return Some(Work::Highlight(sheet.highlight(cell), key)),
        8 if target.sheet != "Battles" && target.sheet != "Sides" => {
            let tag = format!("{tag}, a sentence by itself in the first column");
            sheet.type_in(below, &tag);
            return Some(Work::NoteBelow(tag));
        }
        9 if may_be_pointed_at && dice.random_ratio(1, 3) => {
            let tag = format!("{tag} points");
            sheet.type_in(below, &tag);
            sheet.type_in((below.0, 1), &format!("={}", name((row, 0))));
            return Some(Work::Pointer(tag, key));
        }
        _ => {
            sheet.type_in(below, &tag);
            sheet.type_in((below.0, 1), &format!("=COUNTA({}:{})", name((top, 0)), name((bottom, 0))));
            return Some(Work::Sum(tag));
        }
    }
    None
}

fn check(sheet: &Sheet, target: Target, work: &[Work], story: &str) {
    let extent = Extent::of(sheet, target);
    let key_where = |is_it: &dyn Fn(&Cell) -> bool| {
        sheet.cells.iter().filter(|(_, cell)| is_it(cell)).map(|(at, _)| extent.key(sheet, at.0)).collect::<Vec<_>>()
    };
    let formula = |tag: &str| sheet.cells[&(sheet.find(tag).0, 1)].formula.clone().unwrap();
    for work in work {
        let story = format!("{story}, {}: {work:?}", target.sheet);
        match work {
            Work::Remark(tag, key) => assert_eq!(key_where(&|it| it.text == *tag), [&key[..]], "{story}"),
            Work::Comment(tag, key) => {
                assert_eq!(key_where(&|it| it.comment.as_ref() == Some(tag)), [&key[..]], "{story}")
            }
            Work::Highlight(format, key) => assert!(key_where(&|it| it.format == *format).contains(key), "{story}"),
            Work::Pointer(tag, key) => assert_eq!(extent.key(sheet, block(&formula(tag))[0].0), *key, "{story}"),
            Work::DropDown(tag, key) => {
                let rows = sheet.drop_downs().into_iter().filter(|(_, choice)| choice == tag);
                let keys: Vec<_> = rows.map(|(at, _)| extent.key(sheet, at.0)).collect();
                assert_eq!(keys, [&key[..]], "{story}");
            }
            Work::Title(tag) => assert!(sheet.find(tag).0 < extent.top, "{story}"),
            Work::NoteBelow(tag) => assert!(sheet.find(tag).0 > extent.bottom, "{story}"),
            Work::Sum(tag) => {
                assert_eq!(formula(tag), format!("COUNTA(A{}:A{})", extent.top + 1, extent.bottom + 1), "{story}");
            }
        }
    }
    if let Some((held, has_total_row)) = sheet.table() {
        let last_row = if has_total_row { extent.bottom + 1 } else { extent.bottom };
        assert_eq!(held, [(extent.top, 0), (last_row, extent.right)], "{story}, {}", target.sheet);
    }
    assert!(sheet.filter().is_none_or(|[_, last]| last.0 == extent.bottom), "{story}, {}", target.sheet);
}

/// Makes each of the `runs` after some tinkering, and the last with its CSV files.
fn play(desk: &Desk, targets: &[Target], runs: &[&str], seed: u64) {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut work: Vec<Vec<Work>> = targets.iter().map(|_| Vec::new()).collect();
    for (round, run) in runs.iter().enumerate() {
        let story = format!("seed {seed}, round {round}");
        let names = desk.sheet_names(FILE);
        let is_there = |target: &Target| names.iter().any(|name| name == target.sheet);
        for (&target, work) in targets.iter().zip(&mut work).filter(|(target, _)| is_there(target)) {
            let mut sheet = Sheet::open(desk, FILE, target.sheet);
            // The first order of a roster is the order in which its armies deploy.
            let target = Target { may_be_sorted: target.may_be_sorted && round > 0, ..target };
            for step in 0..3 {
                if let Some(done) = tinker(&mut sheet, target, format!("mine {round}.{step}"), &mut dice) {
                    work.push(done);
                }
            }
            // A highlight may have been painted over by a later one.
            work.retain(|done| match done {
                Work::Highlight(format, _) => sheet.cells.values().any(|cell| cell.format == *format),
                _ => true,
            });
            sheet.save();
        }
        let ran = desk.run(&format!("{run} {FILE} --in-place --strict --csv round-{round}"));
        assert_eq!(ran.code, 0, "{story}: {}", ran.err);
        assert_eq!(repair::faults(&desk.bytes(FILE)), [""; 0], "{story}");
        for (&target, work) in targets.iter().zip(&work).filter(|(target, _)| is_there(target)) {
            check(&Sheet::open(desk, FILE, target.sheet), target, work, &story);
        }
    }
}

/// More seeds are tried if `BOARDLESS_SEEDS` says how many.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("BOARDLESS_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

#[test]
fn whatever_is_done_to_a_battles_sheets_is_kept_and_changes_nothing() {
    let board = ["|Red: 4 Inf, Art, Gen|Red: 3 Inf, 2 Cav", "|Woods|", "|Blue: 4 Inf, Art, Gen|Blue: 3 Inf, 2 Cav"];
    let sides = ["Side|Command|Reserves", "Red|1|2", "Blue|1|2"];
    let orders = ["Side|Wing|Move to", "Red|b1|b2", "Blue|c3|c2"];
    for seed in seeds(8) {
        let desk = Desk::new();
        desk.write(FILE, &[("Board", &board), ("Sides", &sides), ("Orders", &orders)]);
        // No army can break, so the battle lasts all its turns.
        let first = format!("resolve --seed {seed} --set break_at=100");
        desk.ok(&format!("{first} {FILE} --turns 4 -o untouched.xlsx --csv untouched"));
        play(&desk, &BATTLE, &[&format!("{first} --turns 2"), "resolve --turns 1", "resolve --turns 1"], seed);
        for table in ["log", "casualties", "board"] {
            let untouched = desk.csv(&format!("untouched/{table}.csv"));
            assert_eq!(desk.csv(&format!("round-2/{table}.csv")), untouched, "seed {seed}");
        }
        assert_eq!(desk.sheet(FILE, "Result"), desk.sheet("untouched.xlsx", "Result"), "seed {seed}");
        desk.ok(&format!("verify {FILE}"));
    }
}

#[test]
fn whatever_is_done_to_a_campaigns_sheets_is_kept_and_changes_nothing() {
    let mut armies = vec!["Army|Name|Type".to_owned()];
    for army in ["Ash", "Elm", "Oak"] {
        for kind in ["infantry", "cavalry", "artillery", "militia"] {
            armies.push(format!("{army}|{army} {kind}|{kind}"));
        }
    }
    let battles = ["Battle|Attacker|Defender", "First|Ash|Elm", "Second|Oak|Ash", "Third|Elm|Oak"];
    for seed in seeds(4) {
        let untouched = Desk::new();
        let desk = Desk::new();
        for desk in [&untouched, &desk] {
            desk.write(FILE, &[("Battles", &battles), ("Armies", &borrowed(&armies))]);
        }
        let run = format!("campaign --seed {seed} --set turn_limit=8");
        untouched.ok(&format!("{run} {FILE} --csv round-2"));
        play(&desk, &CAMPAIGN, &[format!("{run} --battles 1").as_str(); 3], seed);
        for table in ["results", "standings", "units", "casualties"].map(|it| format!("round-2/{it}.csv")) {
            assert_eq!(desk.csv(&table), untouched.csv(&table), "seed {seed}");
        }
        desk.ok("verify mine-battles/03-third.xlsx");
    }
}
