//! Measures how well the commanders play and what they cost, and trains them: `cargo bench --bench commanders -- JOB`.
//!
//! All the jobs but `tenfold`, which is slow, run if none is named. The seeds are fixed, so all figures but the times
//! are the same on any machine. `docs/contributing.md` tells of `tune` and `school`.

// The engine is no part of the library's interface, so it is compiled in, with its aids for tests.
#[path = "../../src/engine/mod.rs"]
#[allow(unused)]
mod engine;
#[path = "../../src/sorting.rs"]
#[allow(unused)]
mod sorting;
#[path = "../../src/words.rs"]
#[allow(unused)]
mod words;

#[path = "../common/mod.rs"]
mod common;
mod costs;
mod matches;
mod samples;
mod scenarios;
mod schooling;
mod sparring;
mod tuning;

use common::Tried;
use engine::commander::scripted::Doctrine;
use engine::rules::Preset;
use tuning::Syllabus;

const NETWORK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/engine/commander/expert/network.txt");
const USUAL_JOBS: [&str; 8] =
    ["scripted", "expert", "habits", "grids", "scenarios", "expert-scenarios", "samples", "costs"];

fn main() -> Tried<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    if !words.iter().any(|word| word == "--bench") {
        return Ok(());
    }
    let words: Vec<&str> = words.iter().map(String::as_str).filter(|word| *word != "--bench").collect();
    match &words[..] {
        [] => USUAL_JOBS.into_iter().try_for_each(measure),
        ["school", battles] => Ok(std::fs::write(NETWORK, schooling::school(battles.parse()?))?),
        ["tune", doctrine, game, battles] => tune(doctrine, game, Syllabus::Battles, battles.parse()?),
        ["tune-scenarios", game, battles] => tune("attack", game, Syllabus::Scenarios, battles.parse()?),
        jobs => jobs.iter().copied().try_for_each(measure),
    }
}

fn measure(job: &str) -> Tried<()> {
    match job {
        "scripted" => matches::scripted(),
        "expert" => matches::expert(),
        "habits" => matches::expert_against_habits(),
        "grids" => scenarios::grids(),
        "scenarios" => scenarios::scripted(),
        "expert-scenarios" => scenarios::expert(),
        "samples" => samples::balance()?,
        "tenfold" => matches::tenfold_expert(),
        "costs" => {
            costs::of_great_armies();
            costs::of_the_expert()?;
        }
        _ => return Err(format!("there is no job called {job}").into()),
    }
    Ok(())
}

fn tune(doctrine: &str, game: &str, syllabus: Syllabus, battles: u64) -> Tried<()> {
    let doctrine = match doctrine {
        "attack" => Doctrine::Attack,
        "defend" => Doctrine::Defend,
        "wary" => Doctrine::Wary,
        _ => return Err("tune attack, defend or wary".into()),
    };
    let presets: &[Preset] = match game {
        "francesia" => &[Preset::Francesia],
        "civil-war" => &[Preset::Squared, Preset::Squared, Preset::PortableEcw, Preset::CombatRating],
        "strength-points" => &[Preset::Squared, Preset::PortableEcw, Preset::PortableEcw],
        "combat-rating" => &[Preset::CombatRating],
        _ => return Err("tune for francesia, civil-war, strength-points or combat-rating".into()),
    };
    print!("{}", tuning::tune(doctrine, presets, syllabus, battles));
    Ok(())
}
