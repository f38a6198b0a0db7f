//! Which of a topic's phrases are true of a fact, and which of those reads best here.

use super::{DraftSentence, FilledPhrase, Prose};
use crate::engine::battle::Terrain;
use crate::engine::rules::mix;
use crate::report::story::fact::{Fact, FactValue};
use crate::report::story::phrasebook::{PHRASES, Phrase};
use crate::report::story::voice::Register;
use crate::sorting::ColdSort;
use crate::words::Worded;

/// A sentence that gives its own turn is a last resort where the lead has more than the turn to say.
const SPOILS_THE_LEAD: u32 = 100_000;

struct WornPhrase {
    phrase: &'static Phrase,
    wear: u32,
}

impl Prose<'_> {
    /// For what is no sentence of a paragraph.
    pub(super) fn best_phrase(&self, fact: &Fact) -> FilledPhrase {
        let mut awkward = None;
        for way in self.ways(fact, false) {
            let filled = self.fill(way.phrase, fact);
            if !filled.heard.has_awkward_possessive {
                return filled;
            }
            awkward.get_or_insert(filled);
        }
        awkward.unwrap_or_else(|| self.nothing())
    }

    /// The best that has not been said too often. If every way has been used up, the fact can still be told apart by
    /// when it happened, which `once_more` says. Failing that, it is the least worn of all.
    pub(super) fn best_sentence<'f>(
        &self,
        fact: &Fact,
        lead: Option<&'f Fact>,
        once_more: &'f Fact,
    ) -> DraftSentence<'f> {
        let mut ways = self.ways(fact, self.may_run_on);
        let is_only_the_turn = lead.is_some_and(|lead| lead.topic == "when" && !lead.tags.contains(&"last"));
        for way in &mut ways {
            if way.phrase.uses("turn") && !is_only_the_turn {
                way.wear += SPOILS_THE_LEAD;
            }
        }
        ways.cold_sort_by_key(|way| way.wear);

        let openings = self.openings(lead);
        let fresh = openings.iter().find_map(|opening| self.best_fresh(opening, &ways, fact));
        let fresh =
            fresh.or_else(|| self.openings(Some(once_more)).iter().find_map(|it| self.best_fresh(it, &ways, fact)));
        fresh.unwrap_or_else(|| match ways.first() {
            Some(way) => self.draft(&openings[0], way.phrase, fact),
            None => DraftSentence { lead: None, body: self.nothing(), text: String::new() },
        })
    }

    /// The ways to say when it happened, the best first. There is always one, though it may have no words.
    fn openings<'f>(&self, when: Option<&'f Fact>) -> Vec<Option<(&'f Fact, FilledPhrase)>> {
        let Some(when) = when else { return vec![None] };
        let mut openings: Vec<_> =
            self.ways(when, false).iter().map(|way| Some((when, self.fill(way.phrase, when)))).collect();
        if openings.is_empty() {
            openings.push(Some((when, self.nothing())));
        }
        openings
    }

    /// The least worn and clumsy. `ways` has the least worn first.
    fn best_fresh<'f>(
        &self,
        opening: &Option<(&'f Fact, FilledPhrase)>,
        ways: &[WornPhrase],
        fact: &Fact,
    ) -> Option<DraftSentence<'f>> {
        let mut best = None;
        let mut least_faults = u32::MAX;
        for way in ways {
            if way.wear >= least_faults {
                break;
            }
            let runs_on = way.phrase.runs_on();
            let sentence = self.draft(opening, way.phrase, fact);
            let faults = way.wear + self.ear.clumsiness(&sentence.body.heard, runs_on);
            if faults < least_faults && (runs_on || self.is_fresh(&sentence.text)) {
                least_faults = faults;
                best = Some(sentence);
            }
        }
        best
    }

    /// A phrase that gives its own turn does without the opening.
    fn draft<'f>(
        &self,
        opening: &Option<(&'f Fact, FilledPhrase)>,
        way: &'static Phrase,
        fact: &Fact,
    ) -> DraftSentence<'f> {
        let lead = if way.uses("turn") { None } else { opening.clone() };
        let body = self.fill(way, fact);
        let text = match &lead {
            Some((_, start)) if !start.text.is_empty() => format!("{} {}", start.text, body.text),
            _ => body.text.clone(),
        };
        DraftSentence { lead, body, text }
    }

    /// Whether a tag holds. Some go without saying: whose deed it is, and what kind of place it was done in.
    fn holds(&self, tag: &str, fact: &Fact) -> bool {
        let side = match fact.get("side").or(fact.get("who")) {
            Some(FactValue::Side(side)) => Some(*side),
            Some(FactValue::Party(party)) => Some(party.side),
            _ => None,
        };
        let spot = fact.place("place");
        match (tag, Terrain::ALL.iter().find(|terrain| terrain.word() == tag)) {
            ("ours", _) => side.is_some_and(|side| self.ours == Some(side)),
            ("theirs", _) => side.is_some_and(|side| self.ours == Some(side.enemy())),
            ("landmark", _) => spot.is_some_and(|spot| spot.is_landmark),
            (_, Some(terrain)) => spot.is_some_and(|spot| spot.terrain == Some(*terrain)),
            _ => fact.tags.contains(&tag) || fact.get(tag).is_some(),
        }
    }

    /// Whether the phrase is this voice's own, or one of the historian's that it may borrow.
    fn is_in_voice(&self, way: &Phrase) -> bool {
        match (way.register, self.register) {
            // A commander knows nothing of turns and points, so borrows no sentence that speaks of them.
            (Register::Historian, Register::Dispatch) => {
                !way.depends_on("game") && !way.uses("turn") && !way.uses("after")
            }
            (Register::Historian, _) => true,
            (its, ours) => its == ours,
        }
    }

    /// Whether the phrase is true of the fact, and says all of it that must be said.
    fn fits(&self, way: &Phrase, fact: &Fact) -> bool {
        way.needs.iter().all(|(tag, must)| tag == "game" || self.holds(tag, fact) == *must)
            && way.slots().all(|(slot, optional)| optional || fact.get(slot).is_some())
            && fact.required.iter().all(|slot| way.uses(slot))
    }

    /// The phrases that are true of the fact, each with how worn it is. The least worn come first, with an edge for the
    /// most particular.
    fn ways(&self, fact: &Fact, may_run_on: bool) -> Vec<WornPhrase> {
        let Some(all) = PHRASES.get(fact.topic) else { return Vec::new() };
        let mut ways = Vec::new();
        for (index, way) in all.iter().enumerate() {
            if self.is_in_voice(way) && self.fits(way, fact) && (may_run_on || !way.runs_on()) {
                ways.push((index as u64, way));
            }
        }

        let mut seed = self.seed ^ fact.span.start as u64;
        for letter in fact.topic.bytes() {
            seed = mix(seed, letter.into());
        }
        let takes_sides = |way: &Phrase| way.depends_on("ours") || way.depends_on("theirs");
        // How much more worn than the voice's own phrases the historian's are taken to be.
        let reluctance = match self.register {
            Register::Plain => 1000,
            _ if ways.iter().any(|(_, way)| way.register == self.register && takes_sides(way)) => 3,
            _ => 1,
        };
        let wear = |way: &Phrase| {
            let for_borrowing = if way.register == self.register { 0 } else { reluctance };
            self.wear(way, fact.topic) + for_borrowing
        };
        ways.cold_sort_by_key(|(index, way)| (wear(way), mix(seed, *index) % 1000 / (1 + 2 * way.particulars())));
        ways.into_iter().map(|(_, phrase)| WornPhrase { phrase, wear: wear(phrase) }).collect()
    }

    /// Two for each use of the phrase, and five more if it was the last used for its topic.
    fn wear(&self, way: &Phrase, topic: &str) -> u32 {
        let key = std::ptr::from_ref(way);
        let uses = self.uses.get(&key).copied().unwrap_or(0);
        if self.last_used.get(topic) == Some(&key) { 2 * uses + 5 } else { 2 * uses }
    }
}
