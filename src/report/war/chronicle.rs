//! What a war adds to its campaign's chronicle: seasons and maps, or actions and tokens, and its ending.

use super::{Atlas, Scene, tokens};
use crate::campaign::war::map::{MapWar, Theatre};
use crate::campaign::war::politics::Politics;
use crate::campaign::{ATTACKER, Campaign, CampaignState, DEFENDER, FoughtBattle};
use crate::engine::battle::SideId;
use crate::problem::Error;
use crate::report::document::{Block, CaptionedPicture, TextRow, TextTable};
use crate::report::picture::{ImageFormat, Picture};
use crate::report::story::wording::{number, several};
use crate::report::{FileSink, slug};
use crate::words::listed;

const POLITICS_CREDIT: &str = "The political game is after Kaptain Kobold's \"The Campaign for Alto Peru\" and \
                               \"Proclamations\" (hordesofthethings.blogspot.com).";
const MAP_CREDIT: &str =
    "The map game is after \"Welcome to Francesia\" (warwellwg.blogspot.com), which adapts Diplomacy.";

/// The passages that go round the battles' own: the opening; one before each battle and one after it; and the close.
pub type WarPassages = std::vec::IntoIter<Vec<Block>>;

struct Chronicler<'c, 's> {
    campaign: &'c Campaign<'s>,
    passages: Vec<Vec<Block>>,
    /// The passage that is being written.
    blocks: Vec<Block>,
    add: FileSink<'c>,
}

/// Adds the war's own pictures. `None` for a list of fixtures.
pub fn annals(campaign: &Campaign, add: FileSink) -> Result<Option<WarPassages>, Error> {
    let mut chronicler = Chronicler { campaign, passages: Vec::new(), blocks: Vec::new(), add };
    let credit = match (campaign.state.politics(), campaign.setup.theatre.as_ref().zip(campaign.state.map())) {
        (Some(politics), _) => chronicler.politics(politics).map(|()| POLITICS_CREDIT)?,
        (_, Some((theatre, map))) => chronicler.map(theatre, map).map(|()| MAP_CREDIT)?,
        _ => return Ok(None),
    };
    chronicler.honours();
    chronicler.blocks.push(Block::Aside(credit.to_owned()));
    chronicler.end_passage();
    Ok(Some(chronicler.passages.into_iter()))
}

fn table(header: &[&str], labels: usize, rows: impl Iterator<Item = Vec<String>>) -> Block {
    let rows = rows.map(|cells| TextRow { cells, is_total: false }).collect();
    Block::Table(TextTable { header: header.iter().map(|it| (*it).to_owned()).collect(), labels, rows })
}

impl Chronicler<'_, '_> {
    fn say(&mut self, sentences: impl IntoIterator<Item = String>) {
        let paragraph = Vec::from_iter(sentences).join(" ");
        self.blocks.extend((!paragraph.is_empty()).then_some(Block::Paragraph(paragraph)));
    }

    fn show(&mut self, picture: &Picture, name: &str, caption: String) -> Result<(), Error> {
        let path = |format: ImageFormat| format!("{}-{name}.{format}", slug(&self.campaign.title));
        [ImageFormat::Png, ImageFormat::Svg]
            .into_iter()
            .try_for_each(|it| (self.add)(&path(it), &picture.bytes(it)?))?;
        self.blocks.push(Block::Figure(CaptionedPicture { path: path(ImageFormat::Png), caption }));
        Ok(())
    }

    /// The last heading, and how the war ended or that it has not.
    fn verdict(&mut self) {
        let told = self.campaign.verdict().map(|verdict| verdict.told);
        self.blocks.push(Block::Heading(if told.is_some() { "The peace" } else { "How things stand" }.to_owned()));
        self.say([told.unwrap_or_else(|| "The war goes on.".to_owned())]);
    }

    fn end_passage(&mut self) {
        self.passages.push(std::mem::take(&mut self.blocks));
    }

    /// Leaves room for the next battle, and says what followed from it.
    fn battle(&mut self, after: impl IntoIterator<Item = String>) {
        self.end_passage();
        self.say(after);
        self.end_passage();
    }

    fn politics(&mut self, politics: &Politics) -> Result<(), Error> {
        let campaign = self.campaign;
        let [first, second] = &politics.sides;
        self.say([
            format!("This is the story of the war between {first} and {second}."),
            "It was fought for the country's goodwill: each victory let its winner bid for one of the political tokens, \
             and a side that had none left would be finished."
                .to_owned(),
        ]);
        self.end_passage();
        for index in 0..campaign.state.battles.len() {
            self.battle(politics.round_of(index).and_then(|round| politics.told(round)).into_iter().flatten());
        }
        self.verdict();
        self.show(
            &tokens::chart(campaign, politics),
            "tokens",
            "Who held the political tokens after each battle.".to_owned(),
        )?;
        let row = |(side, name): (usize, &String)| {
            let won = politics.rounds.iter().filter(|round| round.winner == Some(side)).count() as u16;
            let figures = [won, politics.score.tokens[side], politics.score.demoralisation[side]];
            [name.clone()].into_iter().chain(figures.map(|it| it.to_string())).collect()
        };
        self.blocks.push(table(
            &["Side", "Battles won", "Tokens", "Demoralisation"],
            1,
            politics.sides.iter().enumerate().map(row),
        ));
        Ok(())
    }

    fn map(&mut self, theatre: &Theatre, map: &MapWar) -> Result<(), Error> {
        let campaign = self.campaign;
        let atlas = Atlas::of(theatre);
        let realms = theatre.realms.as_listed();
        let state = &campaign.state;
        let settings = &campaign.setup.settings;
        let land = &theatre.land;
        let names = listed(realms.iter().map(|realm| &theatre.realms[*realm].name), "and");
        let provinces = several(land.provinces.len(), "province");
        let needed = theatre.centres_to_win(settings);
        self.say([
            format!("This is the story of the war of {names}, for a land of {provinces}."),
            format!(
                "Its wealth lay in {}, each of which could keep one army in the field.",
                several(land.centres(), "centre")
            ),
            format!("The first realm to hold {} would be master of it all.", number(needed)),
        ]);
        self.end_passage();
        let mut battles = (0..state.battles.len()).peekable();
        for (number, season) in (1..).zip(&map.seasons) {
            self.blocks.push(Block::Heading(settings.season_name(number)));
            let scene = Scene::of_season(campaign, theatre, map, number);
            self.show(&atlas.draw(&scene), &format!("season-{number:02}"), format!("The moves of season {number}."))?;
            self.blocks.push(Block::List(season.orders_told()));
            // A battle that the player has listed belongs to no season, and is told with the next.
            let is_due = |index: &usize| {
                state.battles[*index].meeting.site.as_ref().is_none_or(|it| usize::from(it.season) <= number)
            };
            while battles.next_if(is_due).is_some() {
                self.battle(None);
            }
            let ending = season.ending_told(theatre);
            self.blocks.extend((!ending.is_empty()).then(|| Block::Heading(format!("The end of season {number}"))));
            self.say(ending);
        }
        battles.for_each(|_| self.battle(None));
        self.verdict();
        let caption = if campaign.is_over() { "The land at the peace." } else { "The land as it stands." };
        self.show(&atlas.draw(&Scene::now(campaign, theatre, map)), "map", caption.to_owned())?;
        let powers = theatre.powers(state);
        let mut results = vec![[0; 2]; realms.len()];
        for (fought, side) in state.battles.iter().flat_map(|fought| SideId::BOTH.map(|side| (fought, side))) {
            let realm = nation(state, fought.meeting.army(side)).and_then(|nation| theatre.realms.find(nation));
            realm
                .zip(fought.winner)
                .into_iter()
                .for_each(|(realm, winner)| results[realm][usize::from(winner != side)] += 1);
        }
        let row = |realm: usize| {
            let it = powers[realm];
            let [won, lost] = results[realm];
            let figures = [it.centres, it.provinces, it.armies, it.units, won, lost];
            [theatre.realms[realm].name.clone()].into_iter().chain(figures.map(|it| it.to_string())).collect()
        };
        let header = ["Realm", "Centres", "Provinces", "Armies", "Units", "Battles won", "Battles lost"];
        self.blocks.push(table(&header, 1, realms.into_iter().map(row)));
        Ok(())
    }

    /// The cost, and who came out of it best.
    fn honours(&mut self) {
        let state = &self.campaign.state;
        let toll = |fought: &FoughtBattle| fought.strength(ATTACKER).lost + fought.strength(DEFENDER).lost;
        let total: u32 = state.battles.iter().map(toll).sum();
        let Some(worst) = state.battles.iter().rev().max_by_key(|it| toll(it)).filter(|_| total > 0) else { return };
        let battles = several(state.battles.len(), "battle");
        let mut sentences =
            vec![format!("In {battles} the armies lost {}, counting those that came back.", several(total, "unit"))];
        sentences.extend(
            (toll(worst) < total)
                .then(|| format!("None was bloodier than {}, with {}.", worst.meeting.name, number(toll(worst)))),
        );
        let best = state.units.iter().rev().max_by_key(|unit| unit.victories).filter(|unit| unit.victories > 1);
        sentences.extend(best.map(|it| {
            format!(
                "No general won more often than {} of {}, with {}.",
                it.name,
                it.nation,
                several(it.victories, "victory")
            )
        }));
        self.blocks.push(Block::Heading("The bill".to_owned()));
        self.say(sentences);
    }
}

fn nation<'s>(state: &'s CampaignState, army: &str) -> Option<&'s str> {
    state.units.iter().find(|unit| unit.army == army).map(|unit| &*unit.nation)
}
