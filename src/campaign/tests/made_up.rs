//! Campaigns that are made up from a seed, and whose battles the dice decide without a fight.

use super::stored;
use crate::app::MemoryStore;
use crate::campaign::rules::course::{CampaignRules, RemainingPlan, RunLimits};
use crate::campaign::rules::state::UnitService;
use crate::campaign::war::WarKind;
use crate::campaign::{Campaign, CampaignState, FoughtBattle, FoughtBy, Meeting, UnitStatus};
use crate::engine::battle::{Ending, Fate, SideId};
use crate::engine::rules::SeededDice;
use crate::words::Worded;

/// No such name is part of another: `Shireabx`.
fn name(kind: &str, number: usize) -> String {
    let letters: String = [number / 26, number % 26].map(|n| char::from(b'a' + n as u8)).iter().collect();
    format!("{kind}{letters}x")
}

fn one_of<'o>(options: &[&'o str], dice: &mut SeededDice) -> &'o str {
    options[dice.below(options.len())]
}

fn army_rows(number: usize, nation: &str, province: &str, dice: &mut SeededDice) -> String {
    let start = format!("\n{}|{nation}|{province}", name("Host", number));
    let mut rows = format!("{start}|{}|general", name("Marshal", number));
    for unit in 0..2 + dice.below(5) {
        let quality = one_of(&["", "", "elite", "raw"], dice);
        rows += &format!("{start}|{}|infantry|{quality}", name("Guard", number * 8 + unit));
    }
    rows
}

pub fn workbook(kind: WarKind, dice: &mut SeededDice) -> MemoryStore {
    let mut rules = format!("Setting|Value\ntitle|The Long War\nwar|{kind}\nexperience|yes");
    let mut armies = "Army|Nation|Province|Name|Type|Quality".to_owned();
    let mut sheets = Vec::new();
    match kind {
        WarKind::Map => sheets.extend(map_sheets(&mut armies, &mut rules, dice)),
        WarKind::Politics => {
            rules +=
                &format!("\narmy_size|8\nbattle_limit|{}\ntokens_uncontrolled|{}", 2 + dice.below(9), dice.below(4));
            armies += &(army_rows(0, "", "", dice) + &army_rows(1, "", "", dice));
            sheets.push((
                "Battles",
                "Battle|Attacker|Defender|Action\nOpening\nAnswer\nBoast|||proclaim\nGrab|||seize".to_owned(),
            ));
        }
        WarKind::Fixtures => {
            let count = 2 + dice.below(3);
            armies.extend((0..count).map(|army| army_rows(army, "", "", dice)));
            let mut battles = "Battle|Attacker|Defender|Date|Province|Stake".to_owned();
            for battle in 0..2 + dice.below(6) {
                let attacker = dice.below(count);
                let defender = (attacker + 1 + dice.below(count - 1)) % count;
                battles += &format!("\n{}|{}|{}", name("Ford", battle), name("Host", attacker), name("Host", defender));
                for options in
                    [["", "Spring 1750", "3 May 1750"], ["", "", "Brenn"], ["", "the crown", "Tolls of Brenn"]]
                {
                    battles += &format!("|{}", one_of(&options, dice));
                }
            }
            sheets.push(("Battles", battles));
        }
    }
    sheets.extend([("Armies", armies), ("Rules", rules)]);
    stored(&sheets)
}

/// The first realm's capital has the realm's name.
fn map_sheets(armies: &mut String, rules: &mut String, dice: &mut SeededDice) -> [(&'static str, String); 2] {
    let realms = if dice.below(6) == 0 { 11 } else { 2 + dice.below(3) };
    let province = |place: usize| if place == 0 { name("Realm", 0) } else { name("Shire", place) };
    let mut land = "Province|Neighbours|Owner|Centre|Capital|Fortress".to_owned();
    for place in 0..realms + 2 + dice.below(9) {
        let neighbours: Vec<String> = (0..place.min(2)).map(|_| province(dice.below(place))).collect();
        let is_capital = place < realms;
        let owner = if is_capital || dice.below(3) > 0 { name("Realm", place % realms) } else { String::new() };
        let centre = if is_capital { "yes" } else { one_of(&["yes", ""], dice) };
        let capital = if is_capital { "yes" } else { "" };
        let fortress = one_of(&["yes", "", ""], dice);
        land += &format!("\n{}|{}|{owner}|{centre}|{capital}|{fortress}", province(place), neighbours.join(","));
        if is_capital || (!owner.is_empty() && dice.below(3) > 0) {
            *armies += &army_rows(place, &owner, &province(place), dice);
        }
    }

    let mut commanders = "Realm|Commander|Ally of".to_owned();
    for realm in 0..realms {
        let ally = if realm == 2 && dice.below(2) == 0 { name("Realm", 0) } else { String::new() };
        commanders += &format!(
            "\n{}|{}|{ally}",
            name("Realm", realm),
            one_of(&["attack", "rush", "rush", "random", "random"], dice)
        );
    }
    *rules += &format!("\narmy_size|4\nseason_limit|{}\nstart_year|{}", 4 + dice.below(7), one_of(&["", "1757"], dice));
    [("Provinces", land), ("Realms", commanders)]
}

/// The books on either side of a battle.
pub struct BattleStates {
    pub before: CampaignState,
    pub after: CampaignState,
}

/// Plays the next season of a war on a map, or the next battle of any other campaign.
pub fn play_on(campaign: &mut Campaign, dice: &mut SeededDice) -> Vec<BattleStates> {
    let has_map = campaign.state.map().is_some();
    let limits = RunLimits { seasons: has_map.then_some(1), ..RunLimits::default() };
    let mut plan = RemainingPlan::new(&limits, &campaign.setup, &campaign.state);
    let warnings = &mut Vec::new();
    let mut rules = CampaignRules { setup: &campaign.setup, state: &mut campaign.state, warnings, is_trial: false };
    let mut battles = Vec::new();
    while let Some(fixture) = rules.next(&mut plan).unwrap() {
        let before = rules.state.clone();
        let meeting = rules.meet(&fixture);
        if let Some(meeting) = rules.settle_unfought(meeting).unwrap() {
            let mut fought = decided(meeting, rules.state, dice);
            rules.recover(&mut fought);
            rules.enter(fought);
        }
        battles.push(BattleStates { before, after: rules.state.clone() });
        if !has_map {
            plan.battles = 0;
        }
    }
    battles
}

fn decided(mut meeting: Meeting, state: &mut CampaignState, dice: &mut SeededDice) -> FoughtBattle {
    let winner = (dice.below(8) > 0).then(|| SideId::BOTH[dice.below(2)]);
    for side in SideId::BOTH {
        for unit in state.units.iter_mut().filter(|unit| unit.is_ready() && meeting.armies[side].contains(&unit.army)) {
            if unit.is_general() && unit.army != meeting.armies[side][0] {
                continue;
            }
            let mut part = UnitService::of(unit, side);
            if dice.below(6) < if winner == Some(side) { 1 } else { 3 } {
                let is_captured = unit.is_general() && dice.below(2) == 0;
                part.fate = Some(if is_captured { Fate::Captured } else { Fate::Removed });
                unit.status = if is_captured { UnitStatus::Captured } else { UnitStatus::Lost };
            }
            meeting.parts.push(part);
        }
    }
    let fought_by =
        [FoughtBy::OnTheTable, FoughtBy::Declared, FoughtBy::ByHand, FoughtBy::Resolved][dice.below(9).min(3)];
    let reason = Ending::ALL[dice.below(2 * Ending::ALL.len()).saturating_sub(Ending::ALL.len())].to_string();
    FoughtBattle { turns: 1 + dice.below(20) as u16, ..FoughtBattle::bloodless(meeting, fought_by, winner, reason) }
}

/// Now and then the player puts a lost general back on the roll, or gives a province to another realm.
pub fn meddle(campaign: &mut Campaign, dice: &mut SeededDice) {
    let state = &mut campaign.state;
    if let Some(general) = state.units.iter_mut().find(|unit| unit.is_general() && unit.is_gone() && !unit.is_disbanded)
        && dice.below(4) == 0
    {
        general.status = UnitStatus::Ready;
    }
    if let (Some(theatre), Some(map)) = (&campaign.setup.theatre, state.map_mut())
        && !map.seasons.is_empty()
        && dice.below(6) == 0
    {
        let province = &theatre.land[dice.below(theatre.land.provinces.len())];
        map.owners.insert(province.name.clone(), theatre.realms[dice.below(2)].name.clone());
    }
}
