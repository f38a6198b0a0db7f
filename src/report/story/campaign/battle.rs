//! One battle of a campaign: in a paragraph or two from the books, or else by its own story.

use super::{BattleMaterial, CampaignPicture, Chronicler, Instalment};
use crate::campaign::{ATTACKER, DEFENDER, FoughtBattle, FoughtBy};
use crate::engine::battle::{Ending, SideId};
use crate::report::document::Block;
use crate::report::story::fact::Fact;
use crate::report::story::quotation;
use crate::report::story::saga::{CampaignSoFar, Saga, listing, remarked};
use crate::words::Worded;

/// What followed a battle begins a new paragraph if what came before has more words than this.
const LONG_PARAGRAPH: usize = 70;
const MOST_TURNS_OF_QUICK_BATTLE: u16 = 6;
const LEAST_TURNS_OF_LONG_BATTLE: u16 = 16;
// What each thing adds to a battle's weight, where a unit that was there adds one.
const WEIGHT_OF_A_LOSS: u32 = 2;
const WEIGHT_OF_A_GENERAL: u32 = 4;
const WEIGHT_OF_A_CENTRE: u32 = 4;
const WEIGHT_OF_A_CAPITAL: u32 = 8;

/// By both sides, counting those that came back.
pub fn units_lost(fought: &FoughtBattle) -> u32 {
    fought.strength(ATTACKER).lost + fought.strength(DEFENDER).lost
}

/// How much it mattered, by its size, its cost and its prize.
pub fn weight_of(saga: &Saga, fought: &FoughtBattle) -> u32 {
    let parts = &fought.meeting.parts;
    let generals_lost = parts.iter().filter(|part| part.is_general && part.is_lost()).count() as u32;
    let mut weight = parts.len() as u32 + WEIGHT_OF_A_LOSS * units_lost(fought) + WEIGHT_OF_A_GENERAL * generals_lost;
    if let (Some((theatre, _)), Some(site)) = (saga.map(), &fought.meeting.site)
        && let Some(place) = theatre.land.find(&site.province)
    {
        let province = &theatre.land[place];
        weight += WEIGHT_OF_A_CENTRE * u32::from(province.is_centre);
        weight += WEIGHT_OF_A_CAPITAL * u32::from(province.capital.is_some());
    }
    weight
}

impl Chronicler<'_> {
    pub(super) fn battle(&mut self, index: usize) {
        let saga = self.saga;
        let so_far = &saga.so_far(index, &saga.campaign.state.battles[index]);
        let name = &saga.battle_names[index];
        let material = self.material.battles.entry(index).or_default();
        let BattleMaterial { crux, notes, link, in_full, credit } = std::mem::take(material);
        material.credit = credit;

        let is_whole_post = self.post == Some(Instalment::Battle(index));
        if !is_whole_post {
            let heading = Fact::new("heading_battle").with("battle", name.title.as_str()).with("number", index + 1);
            self.heading_within(heading.tag("map", saga.map().is_some()));
        }
        if !in_full.is_empty() {
            self.battle_in_full(so_far, in_full, is_whole_post);
            return;
        }

        self.summary(so_far, crux);
        self.political_round(so_far);
        self.prose.add(remarked(&so_far.remarks));
        self.prose.add(notes.iter().filter_map(|note| quotation(note)));
        let is_board = so_far.fought.fought_by == FoughtBy::OnTheTable;
        let caption = Fact::new("caption_field").with("battle", name.title.as_str()).tag("table", is_board);
        self.show(CampaignPicture::Field(index), caption);
        if let Some(path) = link {
            let text = self.prose.title(Fact::new("full_story").with("battle", name.in_sentence.as_str()));
            self.prose.add([Block::Link { text, path }]);
        }
    }

    fn battle_in_full(&mut self, so_far: &CampaignSoFar, story: Vec<Block>, is_whole_post: bool) {
        for block in story {
            self.prose.add([match block {
                Block::Heading(text) if !is_whole_post => Block::Subheading(text),
                block => block,
            }]);
        }
        let facts = so_far.after_full_story();
        if !facts.is_empty() || so_far.action().is_some() {
            let text = self.prose.title(Fact::new("heading_sequel_campaign"));
            self.prose.add([if is_whole_post { Block::Heading(text) } else { Block::Subheading(text) }]);
        }
        self.say_all(facts);
        self.political_round(so_far);
    }

    fn summary(&mut self, so_far: &CampaignSoFar, crux: Option<Fact>) {
        let fought = so_far.fought;
        if fought.fought_by == FoughtBy::Walkover {
            let fact = so_far.about("walkover", fought.winner.unwrap_or_default());
            let is_alone = fought.meeting.army(ATTACKER) == fought.meeting.army(DEFENDER);
            self.prose.say(fact.tag("nobody", fought.winner.is_none()).tag("alone", is_alone));
            return;
        }

        self.onset(so_far);
        self.say_all(so_far.generals_put_back());
        self.say_all(so_far.stake());
        if !self.is_plain() {
            self.say_all(crux);
        }
        // A draw is told from the attacker's side.
        let side = fought.winner.unwrap_or(ATTACKER);
        self.prose.say(result(so_far, side));
        self.say_all(toll(so_far, side));

        let aftermath = so_far.after_summary();
        if self.prose.length() > LONG_PARAGRAPH && aftermath.len() > 1 {
            self.prose.end_paragraph();
        }
        self.say_all(aftermath);
    }

    /// Who attacked whom, under whose command, in what strength, and with whose help.
    fn onset(&mut self, so_far: &CampaignSoFar) {
        let fought = so_far.fought;
        let mut onset = so_far.about("campaign_onset", ATTACKER);
        let setting = so_far.with_setting(Fact::new("when_and_where"));
        if !setting.slots.is_empty() {
            onset = onset.with_required("setting", self.prose.phrase(setting));
        }
        for (slot, side) in [("led", ATTACKER), ("other_led", DEFENDER)] {
            if let Some(general) = commander(fought, side) {
                let under = Fact::new("under").with("names", self.saga.units(&[general], "general"));
                onset = onset.with_required(slot, self.prose.phrase(under));
            }
        }
        let attackers = fought.strength(ATTACKER).start as usize;
        let defenders = fought.strength(DEFENDER).start as usize;
        if attackers + defenders > 0 {
            onset = onset.with("count", attackers).with("other_count", defenders).tag("even", attackers == defenders);
        }
        self.prose.say(onset.tag("stronger", attackers > defenders).tag("weaker", attackers < defenders));

        let helpers = |side| listing(fought.meeting.supports(side).iter().map(|name| self.saga.army(name)), "army");
        let supports = so_far.about("supports", ATTACKER).with_required("help", helpers(ATTACKER));
        let supports = supports.with_required("other_help", helpers(DEFENDER));
        if !supports.required.is_empty() {
            self.prose.say(supports);
        }
    }

    /// What a battle did in a war of politics.
    fn political_round(&mut self, so_far: &CampaignSoFar) {
        let Some(action) = so_far.action() else { return };
        if self.prose.length() > LONG_PARAGRAPH / 2 {
            self.prose.end_paragraph();
        }
        self.prose.say(action);
        if let Some(die) = so_far.action_die().filter(|_| self.dice_notes) {
            self.prose.note(die);
        }
        // A post goes straight on to how things stand.
        if self.post.is_none() {
            self.say_all(so_far.tokens_after());
        }
        self.say_all(so_far.spirits());
    }
}

/// The roll number of the senior general of a side's own army, unless he is known only by that army's name.
fn commander(fought: &FoughtBattle, side: SideId) -> Option<u32> {
    let army = fought.meeting.army(side);
    let general = fought.meeting.parts.iter().find(|part| part.is_general && part.army == army)?;
    (!general.name.contains("General of ")).then_some(general.unit)
}

fn result(so_far: &CampaignSoFar, side: SideId) -> Fact {
    let fought = so_far.fought;
    let ours = fought.strength(side);
    let theirs = fought.strength(side.enemy());
    let was_outnumbered = ours.start > 0 && ours.start * 5 <= theirs.start * 4;
    let was_fought_out = matches!(fought.fought_by, FoughtBy::Resolved | FoughtBy::ByHand) && fought.turns > 0;
    let ending = Ending::from_word(&fought.reason).filter(|_| was_fought_out);

    so_far
        .about("campaign_result", side)
        .maybe("turns", was_fought_out.then_some(usize::from(fought.turns)))
        .tag("drawn", fought.winner.is_none())
        .tag("table", fought.fought_by == FoughtBy::OnTheTable)
        .tag("broke", ending == Some(Ending::Broken))
        .tag("destroyed", ending == Some(Ending::Destroyed))
        .tag("secured", ending == Some(Ending::Secured))
        .tag("exhausted", ending == Some(Ending::Exhausted))
        .tag("quick", fought.turns <= MOST_TURNS_OF_QUICK_BATTLE)
        .tag("long", fought.turns >= LEAST_TURNS_OF_LONG_BATTLE)
        .tag("upset", was_outnumbered)
        .tag("defending", side == DEFENDER)
}

fn toll(so_far: &CampaignSoFar, side: SideId) -> Option<Fact> {
    let fought = so_far.fought;
    let ours = fought.strength(side).lost as usize;
    let theirs = fought.strength(side.enemy()).lost as usize;
    let is_drawn = fought.winner.is_none();
    let fact = so_far
        .about("campaign_toll", side)
        .with("lost", ours)
        .with("other_lost", theirs)
        .tag("drawn", is_drawn)
        .tag("level", ours == theirs)
        .tag("unscathed", !is_drawn && ours == 0)
        .tag("cheap", !is_drawn && ours > 0 && ours * 3 <= theirs)
        .tag("dear", !is_drawn && ours > theirs);
    (ours + theirs > 0).then_some(fact)
}
