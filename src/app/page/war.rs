//! A campaign's war on the page: its picture, and the orders or the action that it waits for.

use crate::app::war::{ArmyChoices, choices, province_told};
use crate::app::{Error, ImageFormat, OpenCampaign, Worded};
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
        /// The realms that have an army to command.
        pub playable: Vec<String>,
        /// The dates of the seasons that are over, whose moves may be looked back on.
        pub seasons: Vec<String>,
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
    let mut to_act = None;
    if let Some(side) = politics.to_act()
        && let Some(battle) = campaign.state.battles.last()
        && !campaign.is_over()
    {
        let choices = politics.choices(&campaign.setup.settings).into_iter();
        to_act = Some(ActionView {
            question: format!("What does {} make of its victory at {}?", politics.sides[side], battle.meeting.name),
            choices: choices.map(|(action, offer)| (action.word(), offer)).collect(),
        });
    }
    Some(PoliticsView { chart: svg(&tokens::chart(campaign, politics)), to_act })
}

pub fn land(open: &OpenCampaign) -> Option<LandView> {
    let campaign = &open.campaign;
    let (theatre, map) = open.map()?;
    let atlas = Atlas::of(campaign, theatre);
    let scene = Scene::now(campaign, theatre, map);
    let provinces = (0..theatre.land.provinces.len()).map(|place| province(theatre, &atlas, &scene, place));
    let realms = theatre.realms.as_listed().into_iter().map(|index| {
        let realm = &theatre.realms[index];
        RealmView { name: realm.name.clone(), colour: realm.colour.to_string(), commander: realm.commander.word() }
    });
    let mut playable = theatre.realms.as_listed();
    playable.retain(|realm| scene.armies.iter().any(|map_army| map_army.realm == *realm));
    let wants_orders = open.between_seasons().is_some();
    Some(LandView {
        svg: svg(&atlas.draw(&scene)),
        size: atlas.size(),
        provinces: provinces.collect(),
        realms: realms.collect(),
        commanders: RealmCommander::words().collect(),
        playable: playable.into_iter().map(|realm| theatre.realms[realm].name.clone()).collect(),
        seasons: (1..=map.finished()).map(|number| campaign.setup.settings.date(number)).collect(),
        season: campaign.setup.settings.season_name(map.finished() + 1),
        orders: wants_orders.then(|| orders(theatre, map, &scene.armies)),
        faults: campaign.faults_in_orders().iter().map(|fault| fault.message.clone()).collect(),
        is_others_battle: is_others_battle(open),
    })
}

fn province(theatre: &Theatre, atlas: &Atlas, scene: &Scene, place: usize) -> ProvinceView {
    let province = &theatre.land[place];
    let map_army = scene.armies.iter().find(|map_army| map_army.at == place);
    ProvinceView {
        name: province.name.clone(),
        outline: atlas.outline(place),
        told: province_told(theatre, scene, place),
        army: map_army.map(|map_army| map_army.army.clone()),
    }
}

/// The picture of a season's moves.
pub fn season(open: &OpenCampaign, number: usize) -> Result<String, Error> {
    let (theatre, map) = open.map().ok_or_else(|| Error::new("This campaign has no map."))?;
    Ok(svg(&Atlas::of(&open.campaign, theatre).draw(&Scene::of_season(&open.campaign, theatre, map, number))))
}

fn players_armies<'f>(theatre: &Theatre, armies: &'f [MapArmy]) -> Vec<&'f MapArmy> {
    armies.iter().filter(|map_army| theatre.realms[map_army.realm].commander == RealmCommander::Player).collect()
}

fn orders(theatre: &Theatre, map: &MapWar, armies: &[MapArmy]) -> Vec<ArmyOrder> {
    let next_season = map.seasons.len() + 1;
    let mut orders = Vec::new();
    for map_army in players_armies(theatre, armies) {
        let (order, to) = theatre.order_of(&map_army.army, next_season).unwrap_or((MapOrder::Hold, String::new()));
        orders.push(ArmyOrder { choices: choices(theatre, map_army, armies), order: order.word(), to });
    }
    orders
}

/// An order to hold for each of the player's armies that has none.
pub fn holds(open: &OpenCampaign) -> Vec<(String, MapOrder, String)> {
    let Some((theatre, map)) = open.between_seasons() else { return Vec::new() };
    let next_season = map.seasons.len() + 1;
    let armies = theatre.armies(&open.campaign.state);
    let mut idle = players_armies(theatre, &armies);
    idle.retain(|map_army| theatre.order_of(&map_army.army, next_season).is_none());
    idle.iter().map(|map_army| (map_army.army.clone(), MapOrder::Hold, String::new())).collect()
}

/// The player has armies, and none of them is in the next battle.
pub fn is_others_battle(open: &OpenCampaign) -> bool {
    let Some((theatre, _)) = open.map() else { return false };
    let Some(meeting) = open.campaign.next_meeting() else { return false };
    let armies = theatre.armies(&open.campaign.state);
    let own = players_armies(theatre, &armies);
    let takes_part = |map_army: &&MapArmy| meeting.armies.0.iter().any(|armies| armies.contains(&map_army.army));
    !own.is_empty() && !own.iter().any(takes_part)
}
