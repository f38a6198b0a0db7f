//! Lines of play that meet the same trials, and drop out as it becomes clear that they are no better than the leader.

use super::outlook::WIN;
use crate::engine::rules::Choice;
use crate::sorting::ColdSort;

/// A line that could at best beat the leader by this much a trial is not worth more trials.
const TRIFLE: i64 = WIN * 2 / 1000;
/// Lines that have not differed yet may do so in the next trial, by about this much.
const SURPRISE: i64 = WIN / 10;

/// A choice, and perhaps the side's next one.
pub struct LineOfPlay {
    pub choices: [Option<Choice>; 2],
    /// It is what the expert would do without thinking.
    usual: bool,
    scores: Vec<i64>,
}

impl LineOfPlay {
    pub fn new(choices: [Option<Choice>; 2], usual: bool) -> Self {
        Self { choices, usual, scores: Vec::new() }
    }

    /// Notes how it came out in one more trial.
    pub fn add_score(&mut self, score: i64) {
        self.scores.push(score);
    }

    /// The sum of its leads over the other line, and the variance of that sum.
    fn lead_over(&self, other: &Self) -> (i64, i64) {
        let mut sum = 0;
        let mut squares = 0;
        for (ours, theirs) in self.scores.iter().zip(&other.scores) {
            let lead = ours - theirs;
            sum += lead;
            squares += lead * lead;
        }
        (sum, squares - sum * sum / self.scores.len().max(1) as i64)
    }
}

/// The lines that are still in the running. There is always one.
pub struct Trials {
    lines: Vec<LineOfPlay>,
}

impl Trials {
    pub fn new(mut lines: Vec<LineOfPlay>) -> Self {
        lines.cold_sort_by_key(|line| !line.usual);
        Self { lines }
    }

    pub fn trials(&self) -> u64 {
        self.lines[0].scores.len() as u64
    }

    pub fn runners(&self) -> usize {
        self.lines.len()
    }

    /// Whether all that are left begin with the same choice.
    pub fn is_over(&self) -> bool {
        self.lines.iter().all(|line| line.choices[0] == self.lines[0].choices[0])
    }

    /// In each trial every one of them must be given a score.
    pub fn lines_mut(&mut self) -> &mut [LineOfPlay] {
        &mut self.lines
    }

    /// Drops the lines that two standard errors would not put clearly ahead, and any beyond the best `most`. The
    /// usual line is spared the latter, since the winner must be measured against it.
    pub fn thin_to(&mut self, most: usize) {
        self.lines.cold_sort_by_key(|line| (-line.scores.iter().sum::<i64>(), !line.usual));
        let mut rest = self.lines.split_off(1);
        rest.retain(|line| {
            let (lead, variance) = line.lead_over(&self.lines[0]);
            lead + 2 * (variance + SURPRISE * SURPRISE).isqrt() > TRIFLE * self.trials() as i64
        });
        for (place, line) in (1..).zip(rest) {
            if line.usual || place < most {
                self.lines.push(line);
            }
        }
    }

    /// The leader's first choice, unless its lead over the usual line is as likely noise as insight.
    pub fn winner(&self) -> Option<Choice> {
        let leader = self.lines.first()?;
        let holds_on = |line: &&LineOfPlay| {
            let (lead, variance) = leader.lead_over(line);
            line.usual && lead <= variance.isqrt() / 2
        };
        self.lines.iter().find(holds_on).unwrap_or(leader).choices[0]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Passing is the usual line. Each trial gives what passing and attacking score.
    fn raced(trials: impl IntoIterator<Item = [i64; 2]>) -> Trials {
        let line = |choice| LineOfPlay::new([Some(choice), None], choice == Choice::Pass);
        let mut race = Trials::new(vec![line(Choice::Attack), line(Choice::Pass)]);
        for [passing, attacking] in trials {
            for line in race.lines_mut() {
                line.add_score(if line.usual { passing } else { attacking });
            }
        }
        race.thin_to(2);
        race
    }

    #[test]
    fn a_line_that_is_clearly_better_ends_the_race() {
        let race = raced([[2000, 5000]; 24]);
        assert!(race.is_over());
        assert_eq!(race.winner(), Some(Choice::Attack));
    }

    #[test]
    fn a_lead_within_the_noise_leaves_the_usual_line_ahead() {
        let race = raced([[WIN, -WIN], [-WIN, WIN]].repeat(12).into_iter().chain([[0, WIN]]));
        assert!(!race.is_over());
        assert_eq!(race.winner(), Some(Choice::Pass));
    }

    #[test]
    fn lines_that_never_differ_are_given_up_only_after_many_trials() {
        assert!(!raced([[WIN, WIN]; 24]).is_over());
        let race = raced([[WIN, WIN]; 200]);
        assert!(race.is_over());
        assert_eq!(race.winner(), Some(Choice::Pass));
    }
}
