//! What the commanders cost, each as a ratio to something else in the same run.

use std::time::Instant;

use crate::common::{Tried, quickest};
use crate::engine::battle::{PerSide, SideId, Square, UnitPlace};
use crate::engine::commander::Commander;
use crate::engine::commander::proving::{Contestant, fight};
use crate::engine::rules::testing::{RED, Sketch};
use crate::engine::rules::{Game, Preset};
use crate::words::Worded;

const GRAYROCK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/boards/grayrock-typed.xlsx");
const TURNS: u16 = 5;

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}

pub fn of_the_expert() -> Tried<()> {
    let each = |runs: u32, commander: &str| -> Tried<f64> {
        let runs_flag = format!("--runs={runs}");
        let commander = format!("--commander=Grayrock={commander}");
        let words = ["odds", GRAYROCK, "--jobs=1", "--seed=1", &runs_flag, &commander].map(String::from);
        Ok(quickest(2, &words)? / f64::from(runs))
    };
    // Battles differ so much in length that the mean of a few dozen is mostly luck.
    let expert = each(100, "expert")?;
    let scripted = each(300_000, "attack")?;
    let ratio = expert / scripted;
    let verdict = verdict(ratio <= 20_000.0);
    println!(
        "A Grayrock battle with an expert takes {expert:.2} s, or {ratio:.0} scripted ones. Goal 20,000: {verdict}"
    );
    Ok(())
}

pub fn of_great_armies() {
    for &preset in Preset::ALL.iter().filter(|preset| **preset != Preset::Francesia) {
        let small_battle = lines(preset, 11, 50);
        let great_battle = lines(preset, 26, 300);
        let mut small = f64::INFINITY;
        let mut great = f64::INFINITY;
        for _ in 0..15 {
            small = small.min(seconds_a_turn(&small_battle));
            great = great.min(seconds_a_turn(&great_battle));
        }
        let ratio = great / small;
        let verdict = verdict(ratio <= 10.0);
        println!(
            "{preset}: a turn of 600 units takes {:.1} ms, {ratio:.1} times that of 100. Goal 10: {verdict}",
            great * 1e3
        );
    }
}

/// Two armies in full ranks, with two empty rows between them.
fn lines(preset: Preset, width: usize, units: usize) -> Sketch {
    let rows = 2 * units.div_ceil(width) + 2;
    let mut sketch = Sketch::new(preset, &format!("{width}x{rows}"));
    for side in SideId::BOTH {
        for nth in 0..units {
            let row = if side == RED { rows - 1 - nth / width } else { nth / width };
            let square = Square::new((nth % width) as u8, row as u8);
            sketch.add(side, ["foot", "horse", "foot", "shot"][nth % 4], UnitPlace::At(square));
        }
    }
    sketch
}

fn seconds_a_turn(sketch: &Sketch) -> f64 {
    let (scenario, position) = sketch.build();
    let mut game = Game::new(&scenario, position);
    let start = Instant::now();
    fight(&mut game, PerSide([&Commander::Attack as &dyn Contestant; 2]), 1, TURNS);
    start.elapsed().as_secs_f64() / f64::from(game.position().turn)
}
