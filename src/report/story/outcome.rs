//! How the chances swung, and how the battle ended or how it stands.

use super::places::Spot;
use super::wording::{number, percent, several};
use super::{Story, Teller};
use crate::engine::battle::{Ending, Outcome, PerSide, SideId};
use crate::engine::commander::Commander;
use crate::engine::rules::{Event, Game};
use crate::report::chances::{Reading, Swing};
use crate::report::course;
use crate::report::document::Block;
use crate::report::illustrations::Illustration;
use crate::words::{listed, possessive};

impl Teller<'_> {
    pub(super) fn swing(&self, swing: Swing) -> String {
        let Swing { before, after, .. } = swing;
        let [first, second] = SideId::BOTH.map(|side| swing.gain(side));
        let gainer = if first > second { SideId::First } else { SideId::Second };
        // With draws about, one side's fall may be far more than the other's rise.
        let side = if swing.gain(gainer) * 2.0 >= -swing.gain(gainer.enemy()) { gainer } else { gainer.enemy() };
        let (owner, [from, to]) = (possessive(&self.cast.side(side)), [before, after].map(|it| percent(it.wins[side])));
        let stretch = match after.turn - before.turn {
            1 => String::new(),
            _ => format!("between turns {} and {} ", before.turn + 1, after.turn),
        };
        let verb = if side == gainer { self.voice.pick(["rose", "climbed", "jumped"]) } else { "fell" };
        let tide = before.wins[gainer] < before.wins[gainer.enemy()] && after.wins[gainer] > after.wins[gainer.enemy()];
        let clause = match after.is_final {
            true if !stretch.is_empty() => {
                format!("after turn {} {owner} chance of winning had stood at {from}", before.turn)
            }
            true if side == gainer && before.wins[side] < 0.5 => {
                format!("that settled it, though {owner} chance of winning had been only {from} when the turn began")
            }
            true => format!("that settled it: {owner} chance of winning had stood at {from} when the turn began"),
            false if tide => {
                let lead = self.voice.pick([
                    "the tide had turned",
                    "the advantage had changed hands",
                    "the boot was on the other foot",
                ]);
                format!("{lead}: {stretch}{owner} chance of winning {verb} from {from} to {to}")
            }
            false if stretch.is_empty() && self.voice.pick(["took", "went"]) == "took" => {
                format!("the turn took {owner} chance of winning from {from} to {to}")
            }
            false => format!("{stretch}{owner} chance of winning {verb} from {from} to {to}"),
        };
        self.voice.paragraph([clause])
    }

    pub(super) fn outcome(&self, story: &mut Story) {
        let (outcome, turn) = (self.subject.chronicle.outcome(), self.last_turn());
        story.heading(if outcome.is_some() { "The outcome" } else { "How things stand" });
        let mut clauses = outcome.map_or_else(|| self.standing(), |outcome| self.verdict(outcome));
        clauses.extend(self.objectives());
        story.say(self.voice.paragraph(clauses));
        story.add(self.notes(|of| of.is_some_and(|of| of > turn)));
        let chronicle = self.subject.chronicle;
        if turn > 0 || chronicle.stages().any(|stage| !stage.edits.is_empty()) {
            let caption = if outcome.is_some() {
                "The field at the end".to_owned()
            } else {
                format!("The field after turn {turn}")
            };
            let has_fallen = SideId::BOTH.into_iter().any(|side| chronicle.latest.position().army(side).lost > 0);
            self.show(
                story,
                Illustration::End,
                caption + if has_fallen { ", with each lost unit marked where it fell." } else { "." },
            );
        }
        self.chart(story);
    }

    fn lost(&self, side: SideId) -> String {
        let army = self.subject.chronicle.latest.position().army(side);
        let lost = if army.lost == 0 { "none".to_owned() } else { number(army.lost) };
        format!("{lost} of {}", several(army.total(), "unit"))
    }

    fn tally(&self, first: SideId) -> String {
        let [one, other] = [first, first.enemy()].map(|side| (self.cast.side(side), self.lost(side)));
        format!("{} had lost {}, and {} {}", one.0, one.1, other.0, other.1)
    }

    fn verdict(&self, Outcome { winner, ending }: Outcome) -> Vec<String> {
        let (stage, turn) = (&self.subject.chronicle.latest, self.last_turn());
        let stopped = match ending {
            Ending::Lull => format!(
                "after {} in which neither side would act, the battle petered out",
                several(stage.position().lulls, "turn")
            ),
            _ => format!("time ran out after turn {turn}"),
        };
        let Some(winner) = winner else {
            return match ending {
                Ending::Destroyed => vec!["neither army had a unit left, and the battle was a draw".to_owned()],
                Ending::Broken => {
                    vec!["both armies broke together, and the battle was a draw".to_owned(), self.tally(SideId::First)]
                }
                Ending::TurnLimit | Ending::Lull | Ending::Secured => {
                    vec![stopped, "it was a draw".to_owned(), self.tally(SideId::First)]
                }
            };
        };
        let [victor, loser] = [winner, winner.enemy()].map(|side| self.cast.side(side));
        let withdrew = stage.entries().any(|(_, entry)| matches!(entry.event, Event::ArmyMorale { passed: false, .. }));
        let both_broke = Game::new(&stage.scenario, stage.position().clone()).losses_to_break(winner) == Some(0);
        let won = format!(
            "{} {victor}",
            self.voice.pick(["the day belonged to", "victory went to", "the field was left to"])
        );
        let end = match ending {
            Ending::Destroyed => format!("{loser} had no troops left, and {won}"),
            Ending::Secured => format!("the ground was secure, with no enemy near enough to dispute it, and {won}"),
            Ending::Broken if withdrew => format!("{loser} withdrew, and {won}"),
            Ending::Broken if both_broke => {
                format!("both armies broke, but victory went to {victor} for losing the smaller share")
            }
            Ending::Broken => format!("{loser} broke, and {won}"),
            Ending::TurnLimit | Ending::Lull => format!("{stopped}, and {victor} won on objectives"),
        };
        vec![end, self.tally(winner.enemy())]
    }

    fn standing(&self) -> Vec<String> {
        let state = match self.last_turn() {
            0 => vec!["no turn has been played yet".to_owned()],
            turn => vec![
                format!("the game was broken off after turn {turn}, with the issue still open"),
                self.tally(SideId::First),
            ],
        };
        state
            .into_iter()
            .chain(self.chances.readings.last().map(|reading| format!("from here {}", self.prospects(*reading, "are"))))
            .collect()
    }

    /// `the chances were 41% for Bluderia and 52% for Grayrock, with 7% for a draw`.
    fn prospects(&self, reading: Reading, verb: &str) -> String {
        let [first, second] =
            SideId::BOTH.map(|side| format!("{} for {}", percent(reading.wins[side]), self.cast.side(side)));
        let draw = if reading.draw() >= 0.015 {
            format!(", with {} for a draw", percent(reading.draw()))
        } else {
            String::new()
        };
        format!("the chances of winning {verb} {first} and {second}{draw}")
    }

    fn objectives(&self) -> Vec<String> {
        let stage = &self.subject.chronicle.latest;
        let field = stage.position();
        // An army that has fled holds nothing, whatever the last square it stood in.
        let fled = field.outcome.filter(|it| matches!(it.ending, Ending::Broken | Ending::Destroyed));
        let counts =
            |side: &SideId| stage.scenario.rules.settings.objectives && fled.is_none_or(|it| it.winner == Some(*side));
        let held = |side: SideId| {
            let squares: Vec<_> = field.grid().squares().filter(|square| field.holder(*square) == Some(side)).collect();
            let places = match squares.len() {
                0 => return None,
                1..=3 => listed(
                    squares.iter().map(|square| Spot::new(field, &stage.scenario.rules.terrains, *square).name()),
                    "and",
                ),
                many => several(many, "objective"),
            };
            Some(format!("{} held {places}", self.cast.side(side)))
        };
        SideId::BOTH.into_iter().filter(counts).filter_map(held).collect()
    }

    fn chart(&self, story: &mut Story) {
        let readings = &self.chances.readings;
        let (Some(first), true) =
            (readings.first(), self.last_turn() > course::first_stage(self.subject.chronicle).opening.turn)
        else {
            story.add(readings.first().filter(|it| !it.is_final).map(|_| Block::Aside(self.method())));
            return;
        };
        story.heading("How the odds moved");
        let mut clauses = vec![format!("at the start {}", self.prospects(*first, "were"))];
        if let Some(winner) = self.subject.chronicle.outcome().and_then(|outcome| outcome.winner) {
            let lowest = readings.iter().min_by(|a, b| a.wins[winner].total_cmp(&b.wins[winner])).unwrap_or(first);
            if readings.iter().all(|it| it.wins[winner] > it.wins[winner.enemy()]) {
                clauses.push(format!("the odds favoured {} throughout", self.cast.side(winner)));
            } else if lowest.turn > first.turn {
                let (owner, low) = (possessive(&self.cast.side(winner)), percent(lowest.wins[winner]));
                clauses.push(format!("{owner} fortunes were at their lowest after turn {}, at {low}", lowest.turn));
            }
        }
        let turns: Vec<String> = self.turning_points.iter().map(|swing| swing.turn.to_string()).collect();
        clauses.push(match &turns[..] {
            [] => "no one turn stands out as the turning point".to_owned(),
            [only] => format!("the biggest swing came on turn {only}"),
            _ => format!("the biggest swings came on turns {}", listed(turns, "and")),
        });
        story.say(self.voice.paragraph(clauses));
        self.show(story, Illustration::Chances, "Each side's chance of winning, turn by turn.".to_owned());
        story.add([Block::Aside(self.method())]);
    }

    fn method(&self) -> String {
        let PerSide(played) = self.subject.commanders;
        let stood_in = match [Commander::Expert, Commander::Player].map(|it| played.contains(&it)) {
            [false, false] => "",
            [true, false] => ", one standing in for the expert that really played",
            [false, true] => ", one standing in for the player",
            [true, true] => " standing in for the player and the expert",
        };
        let stood_in = if played[0] == played[1] { stood_in.replace(", one", "") } else { stood_in.to_owned() };
        format!(
            "Each chance comes from fighting the position out {} times, with scripted commanders{stood_in}.",
            self.chances.runs
        )
    }
}
