//! Measures how well the commanders play, and what the expert costs: `cargo bench --bench commanders`.
//!
//! Every match is fought half from each seat, and a draw counts as not won. The seeds are fixed, so all figures but the
//! times are the same on any machine. `BATTLES` and `CIVIL_WAR_BATTLES` change the number of battles.

#[path = "../common/mod.rs"]
mod common;
mod fields;

use std::path::{Path, PathBuf};
use std::process::Command;

use common::{PROGRAM, Tried, quickest, run};
use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

struct Field {
    name: String,
    workbook: PathBuf,
    sides: [&'static str; 2],
}

/// Battles won by the first commander, and the number of battles of each length.
#[derive(Default)]
struct Score {
    won: u64,
    lengths: Vec<u64>,
}

impl Score {
    fn add(&mut self, won: u64, lengths: impl IntoIterator<Item = u64>) {
        self.won += won;
        for (turns, battles) in lengths.into_iter().enumerate() {
            self.lengths.resize(self.lengths.len().max(turns + 1), 0);
            self.lengths[turns] += battles;
        }
    }

    fn battles(&self) -> u64 {
        self.lengths.iter().sum()
    }

    fn print(&self, name: &str, goal: Option<f64>) {
        let (battles, mut shorter) = (self.battles(), 0);
        let median = self.lengths.iter().position(|count| {
            shorter += count;
            2 * shorter >= battles
        });
        let (share, median) = (self.won as f64 / battles as f64, median.unwrap_or(0));
        let margin = 196.0 * (share * (1.0 - share) / battles as f64).sqrt();
        let verdict = |goal: f64| if 100.0 * share >= goal && median < 15 { "met" } else { "MISSED" };
        let goal = goal.map(|goal| format!("  goal {goal}% in under 15 turns: {}", verdict(goal))).unwrap_or_default();
        println!("  {name:<16}{:>6.1}% ±{margin:>4.1} of {battles:>4}, median {median:>2} turns{goal}", 100.0 * share);
    }
}

fn main() -> Tried<()> {
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    if !std::env::args().any(|word| word == "--bench") {
        return Ok(());
    }
    let number = |name: &str, usual: u64| std::env::var(name).map_or(Ok(usual), |text| text.parse());
    let (battles, civil_war_battles) = (number("BATTLES", 1000)?, number("CIVIL_WAR_BATTLES", 200)?);
    let folder = tempfile::tempdir()?;
    let mirrored = fields::write_all(folder.path())?;
    let templates = ["squared", "portable-ecw", "combat-rating"].map(|preset| Field {
        name: preset.to_owned(),
        workbook: Path::new(ROOT).join(format!("templates/{preset}.xlsx")),
        sides: ["Royalists", "Parliament"],
    });
    for (commanders, goal) in
        [(["attack", "attack"], None), (["attack", "random"], Some(75.0)), (["expert", "attack"], Some(60.0))]
    {
        println!("{} against {}", commanders[0], commanders[1]);
        let mut all = Score::default();
        for (nth, field) in mirrored.iter().enumerate() {
            let score = contest(field, commanders, battles.div_ceil(mirrored.len() as u64), 2 * nth)?;
            score.print(&field.name, None);
            all.add(score.won, score.lengths);
        }
        all.print("all Francesia", goal);
        for field in templates.iter().filter(|_| civil_war_battles > 0) {
            contest(field, commanders, civil_war_battles, 0)?.print(&field.name, None);
        }
    }
    cost()
}

/// Uses the two seeds after `seeds_used`. Fields that shared their dice would share their luck, and the margin of their
/// sum would be wider than it says.
fn contest(field: &Field, commanders: [&str; 2], battles: u64, seeds_used: usize) -> Tried<Score> {
    let (mut score, runs) = (Score::default(), battles.div_ceil(2));
    for seat in 0..2 {
        let seated = [field.sides[seat], field.sides[1 - seat]];
        let mut odds = Command::new(PROGRAM);
        odds.arg("odds").arg(&field.workbook).args([
            "--json",
            &format!("--runs={runs}"),
            &format!("--seed={}", seeds_used + seat + 1),
        ]);
        odds.args([0, 1].map(|nth| format!("--commander={}={}", seated[nth], commanders[nth])));
        let answer: Value = serde_json::from_str(&run(&mut odds)?[0])?;
        let share = answer["wins"][seated[0]].as_f64().ok_or("the odds name no such side")?;
        let lengths = answer["turns"].as_array().ok_or("the odds give no lengths")?.iter();
        score.add(
            (share * runs as f64).round() as u64,
            lengths.map(|share| (share.as_f64().unwrap_or(0.0) * runs as f64).round() as u64),
        );
    }
    Ok(score)
}

fn cost() -> Tried<()> {
    let each = |runs: u32, commander: &str| -> Tried<f64> {
        let (workbook, commander) =
            (format!("{ROOT}/tests/boards/grayrock-typed.xlsx"), format!("--commander=Grayrock={commander}"));
        let words =
            ["odds", &workbook, "--jobs=1", "--seed=1", &format!("--runs={runs}"), &commander].map(String::from);
        Ok(quickest(2, &words)? / f64::from(runs))
    };
    // Battles differ so much in length that the mean of a few dozen is mostly luck.
    let (expert, scripted) = (each(200, "expert")?, each(1_000_000, "attack")?);
    let verdict = if expert / scripted <= 20_000.0 { "met" } else { "MISSED" };
    println!(
        "A Grayrock battle with an expert takes {expert:.2} s, or {:.0} scripted ones. Goal 20,000: {verdict}",
        expert / scripted
    );
    Ok(())
}
