//! The matches on made-up scenarios, and on other grids than squares.

use crate::engine::commander::Commander::{Attack, Defend, Expert, Random};
use crate::engine::commander::proving::{Blind, FieldLayout, ForceRatio, MatchRecord, ScenarioKind, field_of};
use crate::engine::rules::Preset;
use crate::matches::{Seated, battles, gather, print, seat};
use crate::words::Worded;

/// Nothing was tuned on scenarios with seeds from here to `FIRST_PRACTICE_FIELD`.
const FIRST_SCENARIO: u64 = 200_000;

/// Each scenario is fought twice, with the seats changed. With no enemy named, it is `attack` made blind.
fn contest(preset: Preset, kind: ScenarioKind, ours: Seated, theirs: Option<Seated>, scenarios: u64) -> MatchRecord {
    gather(2 * scenarios, |nth, record| {
        let seed = FIRST_SCENARIO + nth / 2;
        let sketch = kind.made_up(preset, seed);
        let blind = Blind::to(&sketch);
        record.add(&sketch, seat(nth), [ours, theirs.unwrap_or(&blind)], seed..=seed);
    })
}

fn of_every_kind(preset: Preset, ours: Seated, theirs: Option<Seated>, each: u64) -> MatchRecord {
    let mut all = MatchRecord::default();
    for &kind in ScenarioKind::ALL {
        all.merge(contest(preset, kind, ours, theirs, each));
    }
    all
}

pub fn scripted() {
    for &preset in Preset::ALL {
        println!("{preset}, in scenarios");
        let each = battles(preset, 600, 150);
        let mut all = MatchRecord::default();
        for &kind in ScenarioKind::ALL {
            let record = contest(preset, kind, &Attack, None, each);
            print(&format!("  {kind}"), &record, "", |_| true);
            all.merge(record);
        }
        print("attack v attack made blind", &all, "65% won", |shares| shares.won >= 65.0);
        println!("    an army broke or was destroyed in {}% of those", 100 * all.fought_out as usize / all.turns.len());
        let record = of_every_kind(preset, &Attack, Some(&Random), each / 3);
        print("attack v random", &record, "80% won", |shares| shares.won >= 80.0);
        print("defend v attack made blind", &of_every_kind(preset, &Defend, None, each / 3), "", |_| true);
    }
}

pub fn expert() {
    println!("expert v attack, in scenarios");
    for &preset in Preset::ALL {
        print(preset.word(), &of_every_kind(preset, &Expert, Some(&Attack), battles(preset, 4, 2)), "", |_| true);
    }
}

/// The seeds, and so the armies and the sizes of the fields, are the same on each grid.
pub fn grids() {
    for &preset in Preset::ALL {
        println!("{preset}, attack v random");
        let [squares, hexes, reserves] =
            [FieldLayout::Squares, FieldLayout::Hexes, FieldLayout::Reserves].map(|layout| {
                gather(battles(preset, 10_000, 400), |nth, record| {
                    let seed = FIRST_SCENARIO + nth;
                    let sketch = field_of(layout, preset, seed, ForceRatio::Even);
                    record.add(&sketch, seat(nth), [&Attack, &Random], seed..=seed);
                })
            });
        print("on squares", &squares, "", |_| true);
        print("on hexes", &hexes, "within 5 of squares", |shares| (shares.won - squares.shares().won).abs() <= 5.0);
        print("with reserve areas", &reserves, "", |_| true);
    }
}
