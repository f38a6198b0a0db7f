//! A campaign's war on the desk: its picture, and the orders or the action that it waits for.

use super::campaign::plain;
use crate::app::war::{ArmyChoices, choices};
use crate::app::{Error, ImageFormat, OpenCampaign, Worded, counted};
use crate::campaign::Campaign;
use crate::campaign::war::map::{MapArmy, MapOrder, MapWar, RealmCommander, Theatre};
use crate::report::Picture;
use crate::report::war::{Atlas, Scene, tokens};

view! {
    pub struct PoliticsView {
        /// An SVG picture.
        pub chart: String,
        pub to_act: Option<ActionView>,
    }

    pub struct ActionView {
        pub question: String,
        /// Each action, and what it would bring.
        pub choices: Vec<(&'static str, String)>,
    }

    pub struct LandView {
        /// An SVG picture, and its width and height.
        pub svg: String,
        pub size: [f32; 2],
        pub provinces: Vec<ProvinceView>,
        pub realms: Vec<RealmView>,
        pub commanders: Vec<&'static str>,
        /// The seasons that are over, whose moves may be looked back on.
        pub seasons: usize,
        /// The name of the season that is under way or next.
        pub season: String,
        /// The armies that the player commands. `None` unless orders are what comes next.
        pub orders: Option<Vec<ArmyOrder>>,
        /// What is wrong with them.
        pub faults: Vec<String>,
        /// The next battle is of realms that the player does not command, though he commands some.
        pub is_others_battle: bool,
    }

    pub struct ProvinceView {
        pub name: String,
        /// An SVG path.
        pub outline: String,
        pub told: String,
        pub army: Option<String>,
    }

    pub struct RealmView {
        pub name: String,
        pub colour: String,
        pub commander: &'static str,
    }

    pub struct ArmyOrder {
        pub choices: ArmyChoices,
        pub order: &'static str,
        pub to: String,
    }
}

fn svg(picture: &Picture) -> String {
    String::from_utf8_lossy(&picture.bytes(ImageFormat::Svg).unwrap_or_default()).into_owned()
}

pub fn politics(campaign: &Campaign) -> Option<PoliticsView> {
    let politics = campaign.state.politics()?;
    let to_act = politics.to_act().filter(|_| !campaign.is_over()).zip(campaign.state.battles.last());
    let to_act = to_act.map(|(side, battle)| ActionView {
        question: format!("What does {} make of its victory at {}?", politics.sides[side], battle.meeting.name),
        choices: politics.choices(&campaign.setup.settings).into_iter().map(|(it, offer)| (it.word(), offer)).collect(),
    });
    Some(PoliticsView { chart: svg(&tokens::chart(campaign, politics)), to_act })
}

pub fn land(open: &OpenCampaign) -> Option<LandView> {
    let campaign = &open.campaign;
    let (theatre, map) = open.map()?;
    let atlas = Atlas::of(theatre);
    let scene = Scene::now(campaign, theatre, map);
    let province = |place: usize| {
        let own = &theatre.land[place];
        let force = scene.forces.iter().find(|force| force.at == place);
        let owner = scene.owners[place].map_or("nobody", |realm| &theatre.realms[realm].name);
        let army =
            force.map(|it| format!(" {} is here, with {}.", it.army, counted(it.units, "unit"))).unwrap_or_default();
        let told = format!("{}{}, held by {owner}.{army}", own.name, if own.is_centre { ", a centre" } else { "" });
        ProvinceView {
            name: own.name.clone(),
            outline: atlas.outline(place),
            told,
            army: force.map(|it| it.army.clone()),
        }
    };
    let realms = theatre.realms.as_listed().into_iter().map(|realm| &theatre.realms[realm]);
    let realms =
        realms.map(|it| RealmView { name: it.name.clone(), colour: it.colour.to_string(), commander: it.ruler.word() });
    Some(LandView {
        svg: svg(&atlas.draw(&scene)),
        size: atlas.size(),
        provinces: (0..theatre.land.provinces.len()).map(province).collect(),
        realms: realms.collect(),
        commanders: RealmCommander::words().collect(),
        seasons: map.finished(),
        season: campaign.setup.settings.season_name(map.finished() + 1),
        orders: open.between_seasons().map(|_| orders(theatre, map, &scene.forces)),
        faults: campaign.faults_in_orders().iter().map(plain).collect(),
        is_others_battle: is_others_battle(open),
    })
}

/// The picture of a season's moves.
pub fn season(open: &OpenCampaign, number: usize) -> Result<String, Error> {
    let (theatre, map) = open.map().ok_or_else(|| Error::new("This campaign has no map."))?;
    Ok(svg(&Atlas::of(theatre).draw(&Scene::of_season(&open.campaign, theatre, map, number))))
}

fn players<'f>(theatre: &Theatre, forces: &'f [MapArmy]) -> impl Iterator<Item = &'f MapArmy> {
    forces.iter().filter(|force| theatre.realms[force.realm].ruler == RealmCommander::Player)
}

fn orders(theatre: &Theatre, map: &MapWar, forces: &[MapArmy]) -> Vec<ArmyOrder> {
    let order = |force: &MapArmy| {
        let (order, to) =
            theatre.order_of(&force.army, map.seasons.len() + 1).unwrap_or((MapOrder::Hold, String::new()));
        ArmyOrder { choices: choices(theatre, force, forces), order: order.word(), to }
    };
    players(theatre, forces).map(order).collect()
}

/// An order to hold for each of the player's armies that has none.
pub fn holds(open: &OpenCampaign) -> Vec<(String, MapOrder, String)> {
    let Some((theatre, map)) = open.between_seasons() else { return Vec::new() };
    let forces = theatre.forces(&open.campaign.state);
    let idle = players(theatre, &forces).filter(|force| theatre.order_of(&force.army, map.seasons.len() + 1).is_none());
    idle.map(|force| (force.army.clone(), MapOrder::Hold, String::new())).collect()
}

pub fn is_others_battle(open: &OpenCampaign) -> bool {
    let Some(((theatre, _), meeting)) = open.map().zip(open.campaign.next_meeting()) else { return false };
    let forces = theatre.forces(&open.campaign.state);
    let own: Vec<&MapArmy> = players(theatre, &forces).collect();
    !own.is_empty() && own.iter().all(|force| meeting.armies.0.iter().all(|armies| !armies.contains(&force.army)))
}
