//! How a war on a map stands: as a post opens, and what is at stake as it closes.

use std::cmp::Reverse;

use super::{CampaignPicture, Chronicler, Instalment};
use crate::campaign::war::map::{MapPosition, MapWar, RealmHoldings, Theatre};
use crate::engine::battle::SideId;
use crate::report::story::fact::Fact;
use crate::report::story::saga::{Saga, listing, realm};
use crate::report::story::wording::Noun;
use crate::sorting::ColdSort;
use crate::words::listed;

/// The doings of any more are counted, and the map shows them.
const MOST_REALMS: usize = 8;
/// So many different counts of centres are given after the leader's.
const MOST_RIVAL_COUNTS: usize = 3;
const MOST_DANGERS: usize = 2;
/// The war's limit is spoken of when no more seasons than this are left.
const NEAR_THE_LIMIT: usize = 3;

#[derive(Clone, Copy)]
pub enum BalanceMoment {
    WarStart,
    SeasonStart,
    SeasonEnd,
    Now,
}

pub fn named(theatre: &Theatre, place: usize) -> Noun {
    realm(&theatre.realms[place].name)
}

pub fn are_friends(theatre: &Theatre, one: Option<usize>, other: usize) -> bool {
    one.is_some_and(|one| theatre.realms.are_friends(one, other))
}

pub fn is_at_war(held: RealmHoldings) -> bool {
    held.centres > 0 || held.armies > 0
}

/// Those whose doings are told, as the player lists them.
pub fn chief_realms(theatre: &Theatre, position: &MapPosition) -> Vec<usize> {
    let mut realms = theatre.realms.as_listed();
    let mut greatest = realms.clone();
    greatest.cold_sort_by_key(|realm| Reverse((position.holdings[*realm].centres, position.holdings[*realm].armies)));
    greatest.truncate(MOST_REALMS);
    realms.retain(|realm| greatest.contains(realm));
    realms
}

pub fn first_position(saga: &Saga, theatre: &Theatre, map: &MapWar) -> MapPosition {
    if map.seasons.is_empty() { theatre.position_now(&saga.campaign.state, map) } else { theatre.before_season(map, 1) }
}

/// Where the story leaves the map. `None` for a post that ends before a season does.
pub fn closing_position(saga: &Saga, post: Option<Instalment>) -> Option<MapPosition> {
    let (theatre, map) = saga.map()?;
    match post {
        Some(post) if !post.is_final(saga.campaign) => match post {
            Instalment::Season(number) if number <= map.finished() => Some(theatre.after_season(map, number)),
            _ => None,
        },
        _ => Some(theatre.position_now(&saga.campaign.state, map)),
    }
}

/// The realms that are still at war, by how many centres they have, the most first.
pub fn ranks(theatre: &Theatre, position: &MapPosition) -> Vec<(usize, Vec<usize>)> {
    let mut ranks: Vec<(usize, Vec<usize>)> = Vec::new();
    for realm in theatre.realms.as_listed().into_iter().filter(|realm| is_at_war(position.holdings[*realm])) {
        let centres = position.holdings[realm].centres as usize;
        match ranks.iter_mut().find(|(count, _)| *count == centres) {
            Some((_, realms)) => realms.push(realm),
            None => ranks.push((centres, vec![realm])),
        }
    }
    ranks.cold_sort_by_key(|(centres, _)| Reverse(*centres));
    ranks
}

pub fn sole_leader(theatre: &Theatre, position: &MapPosition) -> Option<usize> {
    match ranks(theatre, position).first()?.1[..] {
        [leader] => Some(leader),
        _ => None,
    }
}

pub fn realms(theatre: &Theatre, places: &[usize]) -> Noun {
    listing(places.iter().map(|place| named(theatre, *place)), "realm")
}

impl Chronicler<'_> {
    /// `subject` is the realm that the sentence is about.
    pub(super) fn provinces(&self, theatre: &Theatre, places: &[usize], subject: Option<usize>) -> Noun {
        let mut names: Vec<&str> = places.iter().map(|place| theatre.land[*place].name.as_str()).collect();
        // "The capital of Ashby and Brill" would be one place.
        names.cold_sort_by_key(|name| theatre.realms.find(name).is_some());
        listing(names.into_iter().map(|name| self.saga.province(name, subject)), "province")
    }

    pub(super) fn fortresses(&self, theatre: &Theatre, places: &[usize], besieger: usize) -> Noun {
        listing(places.iter().map(|place| self.saga.fortress(&theatre.land[*place].name, besieger)), "province")
    }

    pub(super) fn map_opening(&mut self, theatre: &Theatre, map: &MapWar, is_first: bool) {
        if is_first {
            self.introduce_war(theatre, map);
            return;
        }
        let number = match self.post {
            Some(Instalment::Season(number)) => number,
            Some(Instalment::Battle(index)) => {
                let Some(site) = &self.saga.campaign.state.battles[index].meeting.site else { return };
                usize::from(site.season)
            }
            None => return,
        };
        let position = theatre.before_season(map, number);
        self.balance(theatre, &position, BalanceMoment::SeasonStart, number);
        self.say_all(self.hold(theatre, map, &position, number - 1).map(|fact| fact.tag("then", true)));
        self.cessions(theatre, map, number);

        let chief = chief_realms(theatre, &position);
        for &realm in &chief {
            let sieges = position.sieges.iter().filter(|siege| siege.realm == realm);
            let fortresses: Vec<usize> = sieges.map(|siege| siege.province).collect();
            if !fortresses.is_empty() {
                let provinces = self.fortresses(theatre, &fortresses, realm);
                self.prose
                    .say(Fact::new("besieging").with("realm", named(theatre, realm)).with("provinces", provinces));
            }
        }
        let without_capitals = theatre.without_capitals(&theatre.capitals(map), &position.owners);
        let mut exiles = chief;
        exiles.retain(|realm| without_capitals[*realm] && is_at_war(position.holdings[*realm]));
        if !exiles.is_empty() {
            self.prose.say(
                Fact::new("without_capital").with("realm", realms(theatre, &exiles)).tag("sole", exiles.len() == 1),
            );
        }
    }

    fn introduce_war(&mut self, theatre: &Theatre, map: &MapWar) {
        let campaign = self.saga.campaign;
        let position = first_position(self.saga, theatre, map);
        let mut at_war = theatre.realms.as_listed();
        at_war.retain(|realm| is_at_war(position.holdings[*realm]));
        let has_calendar = campaign.setup.settings.start_year.is_some();
        if !at_war.is_empty() {
            let fact = Fact::new("war_lead")
                .with("realm", realms(theatre, &at_war))
                .with("count", theatre.land.provinces.len());
            self.prose.say(fact.maybe("date", has_calendar.then(|| self.saga.date(1))));
        }
        self.prose.say(Fact::new("wealth").with("total", theatre.land.centres()));
        self.prose.say(self.aim(theatre).tag("then", true));
        self.balance(theatre, &position, BalanceMoment::WarStart, 1);

        for &realm in &at_war {
            let mut allies = at_war.clone();
            allies.retain(|other| theatre.realms.are_friends(*other, realm));
            if allies.len() > 1 && allies[0] == realm {
                self.prose.say(Fact::new("alliance").with("realm", realms(theatre, &allies)));
            }
        }
    }

    /// The provinces to which the player gave new owners before a season.
    pub(super) fn cessions(&mut self, theatre: &Theatre, map: &MapWar, number: usize) {
        if number == 1 {
            return;
        }
        let mut by_owner: Vec<(Option<usize>, Vec<usize>)> = Vec::new();
        // Old books have a renamed realm's provinces as ceded to it.
        let earlier = map.owners_after(number - 1);
        let ceded = map.seasons[number - 1].ceded.iter();
        for (province, owner) in ceded.filter(|(province, owner)| earlier.get(province) != owner.as_ref()) {
            let Some(province) = theatre.land.find(province) else { continue };
            let owner = owner.as_ref().and_then(|owner| theatre.realms.find(owner));
            match by_owner.iter_mut().find(|(other, _)| *other == owner) {
                Some((_, provinces)) => provinces.push(province),
                None => by_owner.push((owner, vec![province])),
            }
        }
        for (owner, provinces) in by_owner {
            let fact = Fact::new("ceded").with("provinces", self.provinces(theatre, &provinces, None));
            self.prose.say(fact.maybe("realm", owner.map(|owner| named(theatre, owner))));
        }
    }

    /// Who has how many centres.
    pub(super) fn balance(&mut self, theatre: &Theatre, position: &MapPosition, moment: BalanceMoment, number: usize) {
        let ranks = ranks(theatre, position);
        let Some(((most, leaders), rivals)) = ranks.split_first() else { return };
        let tag = match moment {
            BalanceMoment::WarStart => "start",
            BalanceMoment::SeasonStart => "opening",
            BalanceMoment::SeasonEnd => "closing",
            BalanceMoment::Now => "now",
        };
        let had_lead = |leader| {
            let map = self.saga.map().map(|(_, map)| map).filter(|map| number <= map.seasons.len());
            map.is_some_and(|map| sole_leader(theatre, &theatre.before_season(map, number)) == Some(leader))
        };
        let is_kept = sole_leader(theatre, position).is_some_and(had_lead);
        let fact = Fact::new("balance")
            .with("realm", realms(theatre, leaders))
            .with("count", *most)
            .with("total", theatre.land.centres())
            .with("date", self.saga.date(number))
            .with_required("rivals", self.rivals(theatre, rivals))
            .tag("kept", is_kept)
            .tag("shared", leaders.len() > 1);
        self.prose.say(fact.tag(tag, true));
    }

    /// `two for Ashby and one each for Brill and Corve`.
    pub(super) fn rivals(&mut self, theatre: &Theatre, ranks: &[(usize, Vec<usize>)]) -> String {
        let mut clauses = Vec::new();
        for (centres, places) in ranks.iter().take(MOST_RIVAL_COUNTS) {
            let fact = Fact::new("rival").with("realm", realms(theatre, places)).with("count", *centres);
            clauses.push(self.prose.phrase(fact.tag("shared", places.len() > 1 && *centres > 0)));
        }
        match clauses.split_last() {
            Some((last, others @ [_, ..])) if clauses.iter().any(|clause| clause.contains(" and ")) => {
                format!("{}, and {last}", others.join(", "))
            }
            _ => listed(clauses, "and"),
        }
    }

    /// What wins the war.
    fn aim(&self, theatre: &Theatre) -> Fact {
        let campaign = self.saga.campaign;
        let aim = theatre.aim(&campaign.state, &campaign.setup.settings);
        let fact = Fact::new("war_aim").with("needed", aim.centres as usize);
        if aim.seasons > 1 { fact.with_required("seasons", aim.seasons) } else { fact }
    }

    /// A leader that has the centres that win, and after this season had yet to hold them for long enough.
    fn hold(&self, theatre: &Theatre, map: &MapWar, position: &MapPosition, number: usize) -> Option<Fact> {
        let campaign = self.saga.campaign;
        let aim = theatre.aim(&campaign.state, &campaign.setup.settings);
        let leader = sole_leader(theatre, position).filter(|it| position.holdings[*it].centres >= aim.centres)?;
        let held = theatre.seasons_held_after(map, number, leader, aim);
        let wanting = aim.seasons - held;
        let is_in_time = number + wanting <= campaign.setup.settings.season_limit.into();
        let fact = Fact::new("hold").with("realm", named(theatre, leader)).with("needed", aim.centres as usize);
        (held > 0 && wanting > 0 && is_in_time).then(|| fact.with("seasons", wanting).tag("last", wanting == 1))
    }

    pub(super) fn map_close(&mut self, theatre: &Theatre, map: &MapWar, has_ended: bool) {
        let number = match self.post {
            Some(Instalment::Season(number)) => number.min(map.finished()),
            Some(Instalment::Battle(_)) => return,
            None => map.finished(),
        };
        let position = closing_position(self.saga, self.post);
        if has_ended && let Some(position) = &position {
            self.map_peace(theatre, map, position);
        } else {
            self.prose.heading(Fact::new("heading_stakes").tag("whole", self.post.is_none()));
            let is_under_way = map.under_way().is_some() && (self.post.is_none() || position.is_none());
            let fact = Fact::new("war_goes_on").tag("unbegun", map.seasons.is_empty());
            if is_under_way {
                self.prose.say(fact.with("date", self.saga.date(map.seasons.len())));
            } else if self.post.is_none() {
                self.prose.say(fact);
            }
            if let Some(position) = position.as_ref().filter(|_| !is_under_way && number > 0) {
                self.stakes(theatre, map, position, number);
            }
        }

        let Some(position) = position else { return };
        let date = self.post.map(|_| self.saga.date(number));
        self.show(CampaignPicture::Close, Fact::new("caption_land").maybe("date", date).tag("peace", has_ended));
        self.realms_table(theatre, &position, number);
    }

    /// After this season.
    fn stakes(&mut self, theatre: &Theatre, map: &MapWar, position: &MapPosition, number: usize) {
        let settings = &self.saga.campaign.setup.settings;
        self.balance(theatre, position, BalanceMoment::Now, number);
        let left = usize::from(settings.season_limit).saturating_sub(number);
        let is_near_limit = (1..=NEAR_THE_LIMIT).contains(&left);
        match self.hold(theatre, map, position, number) {
            Some(hold) => self.prose.say(hold),
            // The first post has only just said so.
            None if is_near_limit || self.post.is_none() || number == 1 => {}
            None => {
                let aim = theatre.aim(&self.saga.campaign.state, settings);
                let is_near = |leader: &usize| position.holdings[*leader].centres + 1 == aim.centres;
                let near = sole_leader(theatre, position).filter(is_near).map(|leader| named(theatre, leader));
                self.prose.say(self.aim(theatre).maybe("realm", near));
            }
        }
        if is_near_limit {
            self.prose.say(Fact::new("season_limit").with("seasons", left).tag("last", left == 1));
        }

        let mut dangers = self.capitals_in_danger(theatre, map, position);
        let is_years_end_next = (number + 1).is_multiple_of(settings.seasons_per_year.into());
        for realm in chief_realms(theatre, position) {
            let RealmHoldings { centres, armies, .. } = position.holdings[realm];
            if is_years_end_next && armies > centres {
                let fact = Fact::new("overstretched").with("realm", named(theatre, realm));
                dangers.push(fact.with("count", armies as usize).with("centres", centres as usize));
            }
        }
        self.say_all(dangers.into_iter().take(MOST_DANGERS));
    }

    /// Those that their realms still have, and that are besieged or have an enemy's army next to them.
    fn capitals_in_danger(&self, theatre: &Theatre, map: &MapWar, position: &MapPosition) -> Vec<Fact> {
        let mut besieged = Vec::new();
        let mut threatened = Vec::new();
        for (province, capital_of) in theatre.capitals(map).into_iter().enumerate() {
            let Some(realm) = capital_of.filter(|realm| position.owners[province] == Some(*realm)) else { continue };
            let fact = Fact::new("capital_in_danger").with("realm", named(theatre, realm));
            if position.sieges.iter().any(|siege| siege.province == province) {
                besieged.push(fact);
                continue;
            }
            let mut near = position.armies.iter().filter(|army| theatre.land.are_neighbours(army.at, province));
            let is_open = position.armies.iter().all(|army| army.at != province);
            if let Some(enemy) = near.find(|army| !theatre.realms.are_friends(army.realm, realm))
                && is_open
            {
                threatened.push(fact.with("army", self.saga.army(&enemy.army)));
            }
        }
        besieged.into_iter().chain(threatened).collect()
    }

    /// With the battles of the seasons up to this one.
    fn realms_table(&mut self, theatre: &Theatre, position: &MapPosition, number: usize) {
        let state = &self.saga.campaign.state;
        let mut told = state.battles.len();
        if self.post.is_some() {
            let last = (1..=number).rev().find_map(|season| Instalment::Season(season).battles(state).pop());
            told = last.map_or(0, |last| last + 1);
        }
        let mut won = vec![0; theatre.realms.all.len()];
        let mut lost = won.clone();
        for fought in &state.battles[..told] {
            let Some(winner) = fought.winner else { continue };
            for side in SideId::BOTH {
                if let Some(realm) = self.saga.realm_in(&fought.meeting, fought.meeting.army(side)) {
                    let count = if side == winner { &mut won[realm] } else { &mut lost[realm] };
                    *count += 1;
                }
            }
        }

        let mut rows = Vec::new();
        for realm in theatre.realms.as_listed() {
            let RealmHoldings { centres, provinces, armies, units } = position.holdings[realm];
            rows.push((&*theatre.realms[realm].name, vec![centres, provinces, armies, units, won[realm], lost[realm]]));
        }
        self.table(&["Realm", "Centres", "Provinces", "Armies", "Units", "Battles won", "Battles lost"], rows);
    }
}
