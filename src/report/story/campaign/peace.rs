//! How a war on a map ended, and what any campaign has cost.

use std::cmp::Reverse;

use super::Chronicler;
use super::balance::{chief_realms, first_position, named, ranks, realms, sole_leader};
use super::battle::units_lost;
use crate::campaign::war::WarEnding;
use crate::campaign::war::map::{MapPosition, MapWar, Theatre};
use crate::campaign::{FoughtBy, UnitStatus};
use crate::report::story::fact::Fact;
use crate::sorting::ColdSort;

/// A winner that was ever so many centres behind has come from behind.
const FAR_BEHIND: u32 = 2;

/// The one that has more than any other, with its place among them.
fn greatest(amounts: impl Iterator<Item = u32>) -> Option<(usize, u32)> {
    let amounts: Vec<u32> = amounts.collect();
    let (place, most) = amounts.iter().copied().enumerate().max_by_key(|(_, amount)| *amount)?;
    (amounts.iter().filter(|amount| **amount == most).count() == 1).then_some((place, most))
}

impl Chronicler<'_> {
    pub(super) fn map_peace(&mut self, theatre: &Theatre, map: &MapWar, position: &MapPosition) {
        let campaign = self.saga.campaign;
        let Some(result) = campaign.result() else { return };
        let seasons = map.finished();
        let has_calendar = campaign.setup.settings.start_year.is_some();
        self.prose.heading(Fact::new("heading_peace"));
        let fact =
            Fact::new("peace").with("seasons", seasons).maybe("date", has_calendar.then(|| self.saga.date(seasons)));
        self.prose.say(fact.tag("limit", result.ending == WarEnding::SeasonLimit));

        let ranks = ranks(theatre, position);
        if let Some(((most, leaders), rivals)) = ranks.split_first() {
            let aim = theatre.aim(&campaign.state, &campaign.setup.settings);
            let has_held = result.ending == WarEnding::Centres && aim.seasons > 1;
            let fact = Fact::new("victor")
                .with("realm", realms(theatre, leaders))
                .with("count", *most)
                .with("total", theatre.land.centres())
                .with_required("rivals", self.rivals(theatre, rivals))
                .tag("shared", result.winner.is_none())
                .tag("unopposed", result.ending == WarEnding::NoEnemy);
            self.prose.say(fact);
            if has_held {
                let fact = Fact::new("held_long_enough").with("realm", realms(theatre, leaders));
                self.prose.say(fact.with("needed", aim.centres as usize).with("seasons", aim.seasons));
            }
        }
        if let Some(winner) = sole_leader(theatre, position).filter(|_| result.winner.is_some()) {
            self.say_all(self.road_to_victory(theatre, map, winner));
        }

        self.prose.end_paragraph();
        let first = first_position(self.saga, theatre, map);
        let mut told = chief_realms(theatre, position);
        told.retain(|realm| first.holdings[*realm].provinces + position.holdings[*realm].provinces > 0);
        told.cold_sort_by_key(|realm| Reverse(position.holdings[*realm].centres));
        let (landless, others): (Vec<usize>, _) = told.iter().partition(|it| position.holdings[**it].provinces == 0);
        for realm in others {
            self.prose.say(self.terms(theatre, &first, position, realm));
        }
        if !landless.is_empty() {
            self.prose.say(Fact::new("landless").with("realm", realms(theatre, &landless)));
        }
    }

    /// How far the winner was once behind, or else how long it had led.
    fn road_to_victory(&self, theatre: &Theatre, map: &MapWar, winner: usize) -> Option<Fact> {
        let mut worst: Option<(u32, Fact)> = None;
        let mut lead_since = None;
        for number in 1..map.finished() {
            let position = theatre.after_season(map, number);
            let own = position.holdings[winner].centres;
            let most = position.holdings.iter().map(|held| held.centres).max().unwrap_or(own);
            if most - own >= worst.as_ref().map_or(FAR_BEHIND, |(gap, _)| *gap) {
                let fact = Fact::new("comeback").with("date", self.saga.date(number)).with("count", own as usize);
                worst = Some((most - own, fact.with("other_count", most as usize)));
            }
            lead_since =
                if sole_leader(theatre, &position) == Some(winner) { lead_since.or(Some(number)) } else { None };
        }

        let campaign = self.saga.campaign;
        let hold = theatre.aim(&campaign.state, &campaign.setup.settings).seasons;
        let fact = match (worst, lead_since) {
            (Some((_, comeback)), _) => comeback,
            // To have led only while it held the centres that won is no news.
            (None, Some(number)) if number + hold <= map.finished() => {
                Fact::new("long_lead").with("date", self.saga.date(number))
            }
            _ => return None,
        };
        Some(fact.with("realm", named(theatre, winner)))
    }

    /// What a realm has gained and lost by the war.
    fn terms(&self, theatre: &Theatre, first: &MapPosition, last: &MapPosition, realm: usize) -> Fact {
        let only_in = |one: &MapPosition, other: &MapPosition| {
            let is_only_in_one =
                |place: &usize| one.owners[*place] == Some(realm) && other.owners[*place] != Some(realm);
            let places: Vec<usize> = (0..one.owners.len()).filter(is_only_in_one).collect();
            self.provinces(theatre, &places, Some(realm))
        };
        let fact = Fact::new("terms").with("realm", named(theatre, realm));
        fact.with_required("gains", only_in(last, first)).with_required("losses", only_in(first, last))
    }

    /// The cost, and who came out of it best and worst.
    pub(super) fn bill(&mut self, has_ended: bool) {
        let saga = self.saga;
        let state = &saga.campaign.state;
        let surrendered = state.units_surrendered();
        let total = state.battles.iter().map(units_lost).sum::<u32>() + surrendered;
        if total == 0 {
            return;
        }
        self.prose.heading(Fact::new("heading_cost").tag("over", has_ended));
        let battles = state.battles.iter().filter(|fought| fought.fought_by != FoughtBy::Walkover).count();
        self.prose.say(
            Fact::new("campaign_bill").with("battles", battles).with("count", total as usize).tag("over", has_ended),
        );
        if surrendered > 0 {
            self.prose.say(Fact::new("surrenders").with("count", surrendered as usize));
        }
        if let Some((index, toll)) = greatest(state.battles.iter().map(units_lost))
            && toll < total - surrendered
        {
            let battle = saga.battle_names[index].in_sentence.as_str();
            self.prose.say(Fact::new("bloodiest").with("battle", battle).with("count", toll as usize));
        }
        if let Some((place, victories @ 2..)) = greatest(state.units.iter().map(|unit| unit.victories.into())) {
            let general = saga.units(&[state.units[place].number], "general");
            self.prose.say(Fact::new("best_general").with("names", general).with("wins", victories as usize));
        }

        for (tag, status) in [("fallen", UnitStatus::Lost), ("captive", UnitStatus::Captured)] {
            let gone =
                state.units.iter().filter(|unit| unit.is_general() && unit.status == status && !unit.is_disbanded);
            let generals: Vec<u32> = gone.map(|unit| unit.number).collect();
            if has_ended && !generals.is_empty() {
                self.prose
                    .say(Fact::new("generals_gone").with("names", saga.units(&generals, "general")).tag(tag, true));
            }
        }

        if state.war.is_none() {
            let standings = state.standings();
            let rows = standings.iter().map(|it| (&*it.army, vec![it.units_lost, it.units_returned, it.units_ready]));
            self.table(&["Army", "Units lost", "Came back", "Ready now"], rows.collect());
        }
    }
}
