//! A war's own pictures: each season's moves, and its map or its tokens where the story leaves them.

use crate::report::story::campaign::{CampaignPicture, Instalment, closing_position};
use crate::report::story::saga::Saga;
use crate::report::war::{Atlas, Scene, tokens};
use crate::report::{Picture, slug};

pub struct WarPictures<'w> {
    saga: &'w Saga<'w>,
    /// `None` for the whole chronicle.
    post: Option<Instalment>,
    atlas: Option<Atlas<'w>>,
}

impl<'w> WarPictures<'w> {
    pub fn of(saga: &'w Saga<'w>, post: Option<Instalment>) -> Self {
        let is_one_battle = matches!(post, Some(Instalment::Battle(_)));
        let atlas = saga.map().filter(|_| !is_one_battle).map(|(theatre, _)| Atlas::of(saga.campaign, theatre));
        Self { saga, post, atlas }
    }

    /// Those that the story has a place for.
    pub fn wanted(&self) -> Vec<CampaignPicture> {
        let seasons = match (self.post, self.saga.map()) {
            (Some(Instalment::Season(number)), _) => number..number + 1,
            (None, Some((_, map))) => 1..map.seasons.len() + 1,
            _ => 0..0,
        };
        seasons.map(CampaignPicture::Moves).chain([CampaignPicture::Close]).collect()
    }

    /// With the name of its file, but for the extension. A blog keeps all its pictures in one place, so each post's
    /// have names of their own.
    pub fn draw(&self, wanted: CampaignPicture) -> Option<(String, Picture)> {
        let campaign = self.saga.campaign;
        let war = slug(&campaign.title);
        let of_post = self.post.map_or(war.clone(), |post| format!("{war}-{}", post.slug()));
        let is_final = self.post.is_none_or(|post| post.is_final(campaign));
        if let Some(politics) = campaign.state.politics() {
            let told = if let Some(Instalment::Battle(index)) = self.post { Some(index + 1) } else { None };
            let chart = tokens::chart(campaign, &politics.as_of(told.filter(|_| !is_final)));
            return Some((format!("{of_post}-tokens"), chart));
        }

        let (theatre, map) = self.saga.map()?;
        let atlas = self.atlas.as_ref()?;
        if let CampaignPicture::Moves(number) = wanted {
            let moves = atlas.draw(&Scene::of_season(campaign, theatre, map, number));
            return Some((format!("{war}-{}", Instalment::Season(number).slug()), moves));
        }
        let position = closing_position(self.saga, self.post)?;
        let title = match self.post {
            _ if is_final && campaign.is_over() => "The end of the war".to_owned(),
            Some(Instalment::Season(number)) => format!("The end of {}", self.saga.date(number)),
            _ => campaign.setup.settings.season_name(map.finished() + 1),
        };
        // Orders that have yet to be carried out are not for the public.
        let scene = Scene {
            title,
            owners: position.owners,
            armies: position.armies,
            arrows: Vec::new(),
            battles: Vec::new(),
            sieges: position.sieges.iter().map(|siege| siege.province).collect(),
            ..Scene::now(campaign, theatre, map)
        };
        Some((format!("{of_post}-map"), atlas.draw(&scene)))
    }
}
