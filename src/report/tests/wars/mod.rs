//! Holds every sentence of a campaign's posts and chronicle against what happened, in each voice.
//!
//! The story is told from the books, long afterwards. The test keeps the whole state of the campaign as it was round each
//! battle and season, and each fact is a [`WarClaim`] to be held against those.

mod battle_claims;
mod claim;
mod memories;
mod score_claims;
mod season_claims;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::reader::{check_style, figure, words};
use super::voiced;
use crate::campaign::tests::made_up::{self, BattleStates};
use crate::campaign::tests::open;
use crate::campaign::war::WarKind;
use crate::campaign::{Campaign, CampaignState};
use crate::engine::rules::SeededDice;
use crate::report::Format;
use crate::report::document::{Block, Document};
use crate::report::story::campaign::{self as chronicle, CampaignMaterial, CampaignPicture, CampaignStory, Instalment};
use crate::report::story::fact::FactValue;
use crate::report::story::prose::{Prose, ToldFact};
use crate::report::story::saga::{Framing, Saga};
use crate::report::story::voice::Register;
use claim::WarClaim;

/// Enough for every topic to be told.
const SEEDS: u64 = 16;

/// The books on either side of what one post tells.
pub struct PlayedInstalment {
    post: Instalment,
    before: CampaignState,
    after: CampaignState,
}

#[derive(Default)]
pub struct WarWitness {
    instalments: Vec<PlayedInstalment>,
    battles: Vec<BattleStates>,
}

/// With every picture and link, though none is drawn.
fn tell(campaign: &Campaign, post: Option<Instalment>, voice: &str) -> CampaignStory {
    let mut material = CampaignMaterial::default();
    let battles = campaign.state.battles.len();
    let pictures = (0..battles).map(CampaignPicture::Field).chain((1..=20).map(CampaignPicture::Moves));
    material.pictures = pictures.chain([CampaignPicture::Close]).map(|it| (it, String::new())).collect();
    if post.is_none() {
        material.battles.entry(0).or_default().link = Some(String::new());
    }
    chronicle::tell(&Saga::of(campaign), post, &voiced(voice), material)
}

/// Each sentence has its fact's figures and names.
fn read_back(line: &ToldFact, text: &str) {
    assert!(text.contains(&line.text.to_lowercase()), "it is not in the text");
    for filled in &line.filled {
        match line.fact.get(filled.slot).unwrap() {
            _ if ["was", "they", "them", "their"].contains(&filled.form) => {}
            FactValue::Count(count) => assert_eq!(figure(&words(&filled.words)[0]), Some(*count)),
            FactValue::Words(noun) => assert!(filled.words.eq_ignore_ascii_case(&noun.subject)),
            value => panic!("{value:?} needs a battle's cast"),
        }
    }
}

/// The `claim` says which season and battle the lines are about, until a heading says otherwise.
fn check_lines<'c>(mut claim: WarClaim<'c>, lines: &'c [ToldFact], document: &Document) {
    let text = Format::BbCode.render(document, None).to_lowercase().replace("&quot;", "\"");
    for line in lines {
        claim.fact = &line.fact;
        claim.follow_heading();
        let checked = catch_unwind(AssertUnwindSafe(|| {
            read_back(line, &text);
            claim.check();
        }));
        assert!(checked.is_ok(), "battle {}, instalment {}: {line:?}", claim.battle, claim.instalment);
    }
}

/// What a battle's own write-up would say of the campaign, in each voice.
fn check_alone(saga: &Saga, witness: &WarWitness, index: usize, framing: Framing, topics: &mut BTreeSet<&'static str>) {
    let campaign = saga.campaign;
    let context = saga.so_far(index, &campaign.state.battles[index]).context(framing, BTreeMap::new());
    let instalment = witness.instalments.iter().position(|it| it.after.battles.len() > index).unwrap();
    for register in [Register::Historian, Register::Plain, Register::Dispatch] {
        let mut prose = Prose::new(None, index as u64, std::iter::empty());
        prose.register = register;
        for fact in context.before.iter().chain(&context.after) {
            prose.say(fact.clone());
        }
        let document = Document { title: String::new(), blocks: prose.finish() };
        let Some(fact) = context.before.first() else { return };
        check_lines(WarClaim { fact, campaign, witness, instalment, battle: index }, &prose.lines, &document);
        check_style(&document);
        topics.extend(prose.lines.iter().map(|line| line.fact.topic));
    }
}

/// Nobody whom the reader last heard of as lost is in command, with no word of his coming back.
fn check_generals(campaign: &Campaign, lines: &[ToldFact]) {
    let generals: Vec<&str> =
        campaign.state.units.iter().map(|it| &*it.name).filter(|it| it.starts_with("Marshal")).collect();
    let mut gone = BTreeSet::new();
    let mut in_command = Vec::new();
    for ToldFact { fact, text, .. } in lines {
        let named = generals.iter().copied().filter(|name| text.contains(name));
        match fact.topic {
            "under" => in_command.extend(named),
            "general_back" | "prisoner_freed" => gone.retain(|name: &&str| !text.contains(name)),
            "campaign_result" => assert!(in_command.drain(..).all(|name| !gone.contains(name)), "{gone:?}"),
            "general_lost" | "retreat" if !fact.tags.contains(&"back") => gone.extend(named),
            _ => {}
        }
    }
}

/// A post tells each of its battles and, unless there are too many realms to name, each conquest.
fn check_nothing_is_left_out(played: &PlayedInstalment, campaign: &Campaign, lines: &[ToldFact]) {
    let count = |topics: &[&str]| lines.iter().filter(|line| topics.contains(&line.fact.topic)).count();
    assert_eq!(count(&["campaign_result", "walkover"]), played.after.battles.len() - played.before.battles.len());
    let (Some(before), Some(after)) = (played.before.map(), played.after.map()) else { return };
    if campaign.setup.theatre.as_ref().unwrap().realms.all.len() > 8 {
        return;
    }
    let conquests = lines.iter().filter(|line| ["conquest", "stronghold_taken"].contains(&line.fact.topic));
    let text: String = conquests.map(|line| line.text.as_str()).collect();
    for (province, owner) in after.owners.iter().filter(|(it, owner)| before.owners.get(*it) != Some(owner)) {
        assert!(text.contains(province) && text.contains(owner), "{province} is not in: {text}");
    }
}

/// Gives the topics that were told.
fn check(kind: WarKind, seed: u64) -> BTreeSet<&'static str> {
    let dice = &mut SeededDice::new(seed);
    let store = made_up::workbook(kind, dice);
    let mut campaign = open(&store, seed);
    let mut witness = WarWitness::default();
    let mut at_the_time = Vec::new();
    let mut topics = BTreeSet::new();
    topics.extend(tell(&campaign, None, "historian").lines.iter().map(|line| line.fact.topic));
    while !campaign.is_over() {
        let untouched = campaign.state.clone();
        made_up::meddle(&mut campaign, dice);
        if campaign.is_over() {
            campaign.state = untouched;
        }
        let before = campaign.state.clone();
        witness.battles.extend(made_up::play_on(&mut campaign, dice));
        let (post, _) = Instalment::all(&campaign).pop().unwrap();
        witness.instalments.push(PlayedInstalment { post, before, after: campaign.state.clone() });
        at_the_time.push(tell(&campaign, Some(post), "historian").document);
    }

    let campaign = &campaign;
    let witness = &witness;
    // Only a battle is ever a dispatch.
    for voice in ["historian", "plain"] {
        let mut all_lines = Vec::new();
        for (instalment, played) in witness.instalments.iter().enumerate() {
            let CampaignStory { document, lines } = tell(campaign, Some(played.post), voice);
            let claim =
                WarClaim { fact: &lines[0].fact, campaign, witness, instalment, battle: played.before.battles.len() };
            check_lines(claim, &lines, &document);
            check_nothing_is_left_out(played, campaign, &lines);
            claim.check_table(&document);
            check_style(&document);
            if voice == "historian" {
                assert_eq!(document, at_the_time[instalment], "a later season has changed the post");
            }
            all_lines.extend(lines);
        }
        let has_peace = all_lines.iter().filter(|line| line.fact.topic == "heading_peace").count();
        assert_eq!(has_peace, usize::from(kind != WarKind::Fixtures));
        check_generals(campaign, &all_lines);

        let CampaignStory { document, lines } = tell(campaign, None, voice);
        check_lines(WarClaim { fact: &lines[0].fact, campaign, witness, instalment: 0, battle: 0 }, &lines, &document);
        check_generals(campaign, &lines);
        assert!(document.blocks.iter().all(|block| *block != Block::Heading(String::new())));
        topics.extend(all_lines.iter().chain(&lines).map(|line| line.fact.topic));
    }
    let saga = &Saga::of(campaign);
    for index in 0..campaign.state.battles.len() {
        for framing in [Framing::Alone, Framing::InSeason] {
            check_alone(saga, witness, index, framing, &mut topics);
        }
    }
    topics
}

/// `BOARDLESS_SEEDS=1000` tries more.
#[test]
fn each_voice_tells_the_truth_of_any_campaign() {
    let seeds = std::env::var("BOARDLESS_SEEDS").map_or(SEEDS, |seeds| seeds.parse().unwrap());
    let mut told = BTreeSet::new();
    let mut untrue = Vec::new();
    for seed in 0..seeds {
        for kind in [WarKind::Map, WarKind::Politics, WarKind::Fixtures] {
            match catch_unwind(|| check(kind, seed)) {
                Ok(topics) => told.extend(topics),
                Err(_) => untrue.push(format!("{kind} with seed {seed}")),
            }
        }
    }
    assert!(untrue.is_empty(), "{untrue:?}");

    // These need a battle that was really fought, and are checked with its memories.
    told.extend(["crux", "veterans", "epitaph"]);
    // These only bring in the player's own words or a battle's story, and the program's tests have them.
    told.extend(["fought_for", "heading_rolls", "heading_sequel_campaign"]);
    for file in [include_str!("../../story/phrases/campaign.toml"), include_str!("../../story/phrases/war.toml")] {
        let phrases: BTreeMap<String, Vec<String>> = toml::from_str(file).unwrap();
        let untold: Vec<&String> = phrases.keys().filter(|topic| !told.contains(topic.as_str())).collect();
        assert!(untold.is_empty(), "{untold:?}");
    }
}
