//! Measures how well the commanders play and what they cost, and trains them: `cargo bench --bench commanders -- JOB`.
//!
//! The jobs `scripted`, `expert`, `habits` and `costs` run if none is named; `tenfold` is slow. The seeds are fixed, so
//! all figures but the times are the same on any machine. `docs/contributing.md` tells of `tune` and `school`.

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
mod schooling;
mod sparring;
mod tuning;

use common::Tried;
use engine::commander::scripted::Doctrine;
use engine::rules::Preset;

const NETWORK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/engine/commander/expert/network.txt");

fn main() -> Tried<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    if !words.iter().any(|word| word == "--bench") {
        return Ok(());
    }
    let words: Vec<&str> = words.iter().map(String::as_str).filter(|word| *word != "--bench").collect();
    match &words[..] {
        [] => ["scripted", "expert", "habits", "costs"].into_iter().try_for_each(measure),
        ["school", battles] => Ok(std::fs::write(NETWORK, schooling::school(battles.parse()?))?),
        ["tune", doctrine, game, battles] => tune(doctrine, game, battles.parse()?),
        jobs => jobs.iter().copied().try_for_each(measure),
    }
}

fn measure(job: &str) -> Tried<()> {
    match job {
        "scripted" => matches::scripted(),
        "expert" => matches::expert(),
        "habits" => matches::expert_against_habits(),
        "tenfold" => matches::tenfold_expert(),
        "costs" => {
            costs::of_great_armies();
            costs::of_the_expert()?;
        }
        _ => return Err(format!("there is no job called {job}").into()),
    }
    Ok(())
}

fn tune(doctrine: &str, game: &str, battles: u64) -> Tried<()> {
    let doctrine = match doctrine {
        "attack" => Doctrine::Attack,
        "defend" => Doctrine::Defend,
        "wary" => Doctrine::Wary,
        _ => return Err("tune attack, defend or wary".into()),
    };
    let presets: &[Preset] = match game {
        "francesia" => &[Preset::Francesia],
        "civil-war" => &[Preset::Squared, Preset::Squared, Preset::PortableEcw, Preset::CombatRating],
        _ => return Err("tune for francesia or civil-war".into()),
    };
    print!("{}", tuning::tune(doctrine, presets, battles));
    Ok(())
}
