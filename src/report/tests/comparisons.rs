//! Words such as "only", "even" and "dear" are chosen by tags. Each must be true of the figures beside it, which are
//! themselves held against the log.

use super::claim::Claim;
use super::*;
use crate::report::story::fact::FactValue;

/// The figures that a fact may set against the enemy's.
const COMPARED: [&str; 5] = ["count", "lost", "hits", "score", "chance"];

impl Claim<'_> {
    pub fn number(&self, slot: &str) -> f64 {
        match self.fact.get(slot) {
            Some(FactValue::Count(count)) => *count as f64,
            Some(FactValue::Score(points)) => f64::from(*points),
            Some(FactValue::Chance(chance)) => *chance,
            _ => panic!("no {slot}"),
        }
    }

    /// Whether the party is one unit, and had lost half its strength before the fight.
    fn is_at_half_strength(&self, slot: &str) -> bool {
        let unit = self.party(slot).troops[0];
        let health = self.its_turn().before.unit(unit).health;
        self.party(slot).troops.len() == 1 && 2 * health.left.total() <= health.full
    }

    /// `None` if it is no comparison of the two sides' figures.
    fn is_true_of_both(&self, tag: &str) -> Option<bool> {
        let slot = COMPARED.iter().find(|slot| self.fact.get(&format!("other_{slot}")).is_some())?;
        let ours = self.number(slot);
        let theirs = self.number(&format!("other_{slot}"));
        Some(match tag {
            "even" | "level" => ours == theirs,
            "stronger" | "ahead" => ours > theirs,
            "weaker" => ours < theirs,
            "lopsided" => ours.max(theirs) >= 1.5 * ours.min(theirs),
            "uneven" => ours >= 2.0 * theirs,
            "unscathed" => ours == 0.0,
            "bloodless" => ours + theirs == 0.0,
            "cheap" => ours <= theirs / 3.0 && ours <= self.number("total") / 3.0,
            "dear" => ours >= self.number("total") / 2.0 && ours > theirs / 2.0,
            "close" => (ours - theirs).abs() < 0.15,
            "sure" => ours >= 0.75,
            "drawish" => self.number("draw") > ours.max(theirs),
            _ => return None,
        })
    }

    pub fn comparisons(&self) {
        let size = |slot| self.party(slot).troops.len();
        let end = self.log.end;
        for &tag in &self.fact.tags {
            let is_true = match (self.fact.topic, tag) {
                (_, "outnumbered") => 2 * size("who") <= size("whom"),
                (_, "weakened") => self.is_at_half_strength("who"),
                ("wiped", "worn") => self.is_at_half_strength("whom"),
                ("shattered", "worn") => self.is_at_half_strength("who"),
                ("moral", "all") => self.number("most") == self.number("lost"),
                ("odds_lowest", "desperate") => self.number("chance") < 0.25,
                ("swing", "tide") => self.number("now") > self.number("before"),
                ("swing", "fell") => self.number("now") < self.number("before"),
                ("teaser", "bloody") => SideId::BOTH.iter().all(|it| 2 * end.army(*it).lost >= end.army(*it).total()),
                ("quality", "most") => 2 * self.units("troops").len() > self.began_with(),
                ("quality", "all") => self.units("troops").len() == self.began_with(),
                _ => self.is_true_of_both(tag).unwrap_or(true),
            };
            assert!(is_true, "{tag}");
        }

        let chances_of = |side: SideId| self.chances.readings.iter().map(move |it| it.wins[side]);
        let is_true = match self.fact.topic {
            "odds_defied" => size("who") >= 2 * size("whom"),
            "odds_opening" => self.number("chance") == self.chances.readings[0].wins[self.side()],
            "odds_steady" => {
                chances_of(self.side()).zip(chances_of(self.side().enemy())).all(|(own, other)| own > other)
            }
            "odds_lowest" => chances_of(self.side()).all(|chance| chance >= self.number("chance")),
            "so_far" => self.number("lost") >= self.number("other_lost"),
            "moral" => 2.0 * self.number("most") > self.number("lost"),
            _ => true,
        };
        assert!(is_true, "{}", self.fact.topic);
    }

    fn began_with(&self) -> usize {
        let army = course::first_run(self.log.chronicle).opening.army(self.side());
        usize::from(army.total() - army.lost) - self.log.secret_troops(self.side())
    }
}
