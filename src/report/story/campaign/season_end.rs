//! What a season changed: sieges, conquests and levies.

use super::Chronicler;
use super::balance::{BalanceMoment, are_friends, chief_realms, first_position, is_at_war, named};
use crate::campaign::RosterUnit;
use crate::campaign::war::map::{Levy, LevyKind, MapPosition, MapWar, Season, Siege, Theatre};
use crate::report::story::fact::Fact;
use crate::report::story::saga::listing;
use crate::report::story::wording::{Noun, several};

const MOST_ARMIES_NAMED: usize = 2;
const MOST_REGIMENTS_NAMED: usize = 3;

/// A season that is over, with the map on either side of it.
struct SeasonEnd<'s> {
    theatre: &'s Theatre,
    season: &'s Season,
    /// Those before it.
    earlier: &'s [Season],
    before: MapPosition,
    after: MapPosition,
    capitals: Vec<Option<usize>>,
    first_owners: Vec<Option<usize>>,
}

impl SeasonEnd<'_> {
    /// How many seasons running have ended with an army of the besieger's side before the fortress.
    fn length_of(&self, siege: &Siege, realm: usize) -> usize {
        let is_friends = |other: &Siege| are_friends(self.theatre, self.theatre.realms.find(&other.realm), realm);
        let earlier = self.earlier.iter().rev();
        1 + earlier.take_while(|season| season.siege_of(&siege.province).is_some_and(is_friends)).count()
    }

    fn taken_by(&self, realm: usize) -> Vec<usize> {
        let own = self.season.taken.iter().filter(|(_, taker)| *taker == self.theatre.realms[realm].name);
        own.filter_map(|(province, _)| self.theatre.land.find(province)).collect()
    }

    fn levies(&self, realm: usize, kind: LevyKind) -> Vec<&Levy> {
        let name = &self.theatre.realms[realm].name;
        self.season.levies.iter().filter(|levy| levy.realm == *name && levy.kind == kind).collect()
    }
}

impl Chronicler<'_> {
    pub(super) fn season_end(&mut self, theatre: &Theatre, map: &MapWar, number: usize) {
        let end = &SeasonEnd {
            theatre,
            season: &map.seasons[number - 1],
            earlier: &map.seasons[..number - 1],
            before: theatre.before_season(map, number),
            after: theatre.after_season(map, number),
            capitals: theatre.capitals(map),
            first_owners: first_position(self.saga, theatre, map).owners,
        };
        let realms = chief_realms(theatre, &end.after);
        if end.season.taken.is_empty() {
            self.prose.say(Fact::new("no_conquest"));
        }
        for &realm in &realms {
            self.conquests(end, realm);
        }
        let by_others = end.season.taken.len() - realms.iter().map(|realm| end.taken_by(*realm).len()).sum::<usize>();
        if by_others > 0 {
            self.prose.say(Fact::new("other_conquests").with("count", by_others));
        }
        for &realm in &realms {
            self.sieges_ended(end, realm);
        }
        for &realm in &realms {
            self.sieges_going_on(end, realm);
        }

        self.prose.end_paragraph();
        if end.season.levies.iter().any(|levy| matches!(levy.kind, LevyKind::Raised | LevyKind::MadeUp)) {
            self.prose.say(Fact::new("years_end"));
        }
        for &realm in &realms {
            self.levies(end, realm, number);
        }
        let mut withheld = realms;
        withheld.retain(|realm| !end.levies(*realm, LevyKind::Withheld).is_empty());
        if !withheld.is_empty() {
            let names = listing(withheld.iter().map(|realm| named(theatre, *realm)), "realm");
            self.prose.say(Fact::new("levy_withheld").with("realm", names).tag("sole", withheld.len() == 1));
        }
        let mut beaten = theatre.realms.as_listed();
        beaten.retain(|realm| is_at_war(end.before.holdings[*realm]) && !is_at_war(end.after.holdings[*realm]));
        if !beaten.is_empty() {
            let realms = listing(beaten.into_iter().map(|realm| named(theatre, realm)), "realm");
            self.prose.say(Fact::new("realm_beaten").with("realm", realms));
        }

        // A post goes straight on to how things stand, and so does the chronicle after its last season.
        let centres = |position: &MapPosition| position.holdings.iter().map(|held| held.centres).collect::<Vec<_>>();
        if self.post.is_none() && number < map.seasons.len() && centres(&end.before) != centres(&end.after) {
            self.prose.end_paragraph();
            self.balance(theatre, &end.after, BalanceMoment::SeasonEnd, number);
        }
    }

    /// Each capital and fortress has a sentence, and the rest have one for each realm that they were taken from.
    fn conquests(&mut self, end: &SeasonEnd, realm: usize) {
        let theatre = end.theatre;
        let mut by_loser: Vec<(Option<usize>, Vec<usize>)> = Vec::new();
        for province in end.taken_by(realm) {
            let siege = end.season.sieges.iter().find(|siege| siege.province == theatre.land[province].name);
            let loser = end.before.owners[province];
            if siege.is_some() || end.capitals[province].is_some() {
                self.stronghold_taken(end, realm, province, siege);
            } else if let Some((_, provinces)) = by_loser.iter_mut().find(|(other, _)| *other == loser) {
                provinces.push(province);
            } else {
                by_loser.push((loser, vec![province]));
            }
        }

        for (loser, provinces) in by_loser {
            let centres = provinces.iter().filter(|province| theatre.land[**province].is_centre).count();
            let fact = Fact::new("conquest")
                .with("realm", named(theatre, realm))
                .with("provinces", self.provinces(theatre, &provinces, Some(realm)))
                .maybe("foe", loser.map(|loser| named(theatre, loser)))
                .maybe("centres", (centres > 0).then_some(centres))
                .tag("sole", provinces.len() == 1)
                .tag("regained", provinces.iter().all(|province| end.first_owners[*province] == Some(realm)));
            self.prose.say(fact);
        }
    }

    fn stronghold_taken(&mut self, end: &SeasonEnd, realm: usize, province: usize, siege: Option<&Siege>) {
        let theatre = end.theatre;
        let name = &theatre.land[province].name;
        let capital_of = end.capitals[province];
        let is_freed = are_friends(theatre, capital_of, realm);
        let loser = end.before.owners[province];
        let is_from_own = capital_of.is_some_and(|capital_of| are_friends(theatre, loser, capital_of));
        // Whose capital it is matters only if that realm has lost it or got it back.
        let tells_capital = is_freed || is_from_own;
        let province = if tells_capital {
            self.saga.province_in_full(name, Some(realm))
        } else {
            self.saga.province(name, Some(realm))
        };
        let fact = Fact::new("stronghold_taken")
            .with("realm", named(theatre, realm))
            .with("province", province)
            .maybe("foe", loser.filter(|_| !tells_capital).map(|loser| named(theatre, loser)))
            .maybe("seasons", siege.map(|siege| end.length_of(siege, realm)))
            .tag("capital", tells_capital)
            .tag("own", capital_of == Some(realm))
            .tag("freed", is_freed);
        self.prose.say(fact);
        self.siege_die(siege);
    }

    fn siege_die(&mut self, siege: Option<&Siege>) {
        if let Some(roll) = siege.and_then(|siege| siege.roll)
            && self.dice_notes
            && self.is_plain()
        {
            let fact = Fact::new("siege_die").with("die", usize::from(roll.die));
            self.prose.note(fact.with("needed", usize::from(roll.needed)));
        }
    }

    fn sieges_going_on(&mut self, end: &SeasonEnd, realm: usize) {
        let theatre = end.theatre;
        let mut begun = Vec::new();
        let mut going_on = Vec::new();
        for siege in end.season.sieges.iter().filter(|it| it.realm == theatre.realms[realm].name && !it.has_fallen()) {
            let list = if end.length_of(siege, realm) == 1 { &mut begun } else { &mut going_on };
            list.extend(theatre.land.find(&siege.province));
        }
        self.sieges(theatre, realm, "held", &going_on);
        self.sieges(theatre, realm, "begun", &begun);
    }

    /// Those that a realm was driven from, or gave up.
    fn sieges_ended(&mut self, end: &SeasonEnd, realm: usize) {
        let theatre = end.theatre;
        let mut broken = Vec::new();
        let mut given_up = Vec::new();
        for siege in end.before.sieges.iter().filter(|siege| siege.realm == realm) {
            let province = &theatre.land[siege.province].name;
            let is_friends = |it: &Siege| are_friends(theatre, theatre.realms.find(&it.realm), realm);
            if end.season.sieges.iter().any(|it| it.province == *province && is_friends(it)) {
                continue;
            }
            let besieger = end.season.marches.iter().find(|march| march.from == *province);
            if besieger.is_some_and(|march| march.goal() == province && march.setback.is_some()) {
                broken.push(siege.province);
            } else {
                given_up.push(siege.province);
            }
        }
        self.sieges(theatre, realm, "broken", &broken);
        self.sieges(theatre, realm, "ended", &given_up);
    }

    fn sieges(&mut self, theatre: &Theatre, realm: usize, tag: &'static str, provinces: &[usize]) {
        if provinces.is_empty() {
            return;
        }
        let fact = Fact::new("siege").with("realm", named(theatre, realm)).tag(tag, true);
        self.prose.say(fact.with("provinces", self.fortresses(theatre, provinces, realm)));
    }

    fn levies(&mut self, end: &SeasonEnd, realm: usize, number: usize) {
        let saga = self.saga;
        let about = |topic| Fact::new(topic).with("realm", named(end.theatre, realm));
        let armies = |levies: &[&Levy]| listing(levies.iter().map(|levy| saga.army(&levy.army)), "army");

        let disbanded = end.levies(realm, LevyKind::Disbanded);
        if !disbanded.is_empty() {
            self.prose.say(about("disbanded").with("armies", armies(&disbanded)));
        }

        let raised = end.levies(realm, LevyKind::Raised);
        let recruits: u32 = end.levies(realm, LevyKind::MadeUp).iter().map(|levy| levy.units).sum();
        if raised.is_empty() && recruits == 0 {
            return;
        }
        let has_marched = |levy: &&Levy| {
            let mut seasons = end.earlier.iter().chain([end.season]);
            seasons.any(|season| season.marches.iter().any(|march| march.army == levy.army))
        };
        let new_armies = match raised.len() {
            ..=MOST_ARMIES_NAMED => armies(&raised),
            count => Noun::new(several(count, "army"), true),
        };
        let mut fact = about("levy").with_required("armies", new_armies);
        if recruits > 0 {
            fact = fact.with_required("count", recruits as usize);
        }
        self.prose.say(fact.tag("again", raised.iter().all(has_marched)));
        self.revivals(&end.theatre.realms[realm].name, number);
    }

    /// The regiments that a realm raised again, and the generals whom it recalled.
    fn revivals(&mut self, realm: &str, number: usize) {
        let state = &self.saga.campaign.state;
        let revivals = state.revivals.iter().filter(|revival| usize::from(revival.season) == number);
        let revived: Vec<u32> = revivals.map(|revival| revival.unit).collect();
        let own = state.units.iter().filter(|unit| unit.nation == realm && revived.contains(&unit.number));
        let (generals, regiments): (Vec<&RosterUnit>, Vec<&RosterUnit>) = own.partition(|unit| unit.is_general());

        if !regiments.is_empty() {
            let named: Vec<u32> = regiments.iter().take(MOST_REGIMENTS_NAMED).map(|unit| unit.number).collect();
            let fact =
                Fact::new("revived").with("names", self.saga.units(&named, "unit")).with("count", regiments.len());
            self.prose.say(fact.tag("some", named.len() < regiments.len()));
        }
        if !generals.is_empty() {
            let generals: Vec<u32> = generals.iter().map(|unit| unit.number).collect();
            self.prose.say(Fact::new("recalled").with("names", self.saga.units(&generals, "general")));
        }
    }
}
