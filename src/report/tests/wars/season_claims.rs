//! What is said of a war on a map. It is held against the owners and stations that the war really had at the time.

use super::claim::{WarClaim, troops_in};
use crate::campaign::war::map::{MapOrder, MapWar, MarchOutcome, RealmHoldings, Season, Theatre, WarAim};
use crate::campaign::{ATTACKER, CampaignState, DEFENDER};
use crate::report::document::{Block, Document};

fn map(state: &CampaignState) -> &MapWar {
    state.map().unwrap()
}

impl<'c> WarClaim<'c> {
    fn theatre(&self) -> &'c Theatre {
        self.campaign.setup.theatre.as_ref().unwrap()
    }

    fn season(&self) -> &'c Season {
        &map(&self.played().after).seasons[self.instalment]
    }

    fn aim(&self) -> WarAim {
        self.theatre().aim(&self.campaign.state, &self.campaign.setup.settings)
    }

    fn realms(&self, slot: &str) -> Vec<&'c str> {
        self.theatre().realms.all.iter().map(|it| &*it.name).filter(|name| self.text(slot).contains(name)).collect()
    }

    fn realm(&self, slot: &str) -> &'c str {
        self.realms(slot)[0]
    }

    fn provinces(&self, slot: &str) -> Vec<&'c str> {
        let text = self.text(slot).split(", the capital of").next().unwrap();
        let text = text.replace("its own capital, ", "").replace("its own capital", self.text("realm"));
        let named: Vec<&str> =
            self.theatre().land.provinces.iter().map(|it| &*it.name).filter(|it| text.contains(it)).collect();
        assert!(!named.is_empty() || text.ends_with("provinces"));
        named
    }

    fn held(&self, state: &CampaignState, realm: &str) -> RealmHoldings {
        self.theatre().holdings(state)[self.theatre().realms.find(realm).unwrap()]
    }

    fn is_friend(&self, one: Option<&String>, other: &str) -> bool {
        let realms = &self.theatre().realms;
        one.is_some_and(|one| realms.are_friends(realms.find(one).unwrap(), realms.find(other).unwrap()))
    }

    fn is_centre(&self, province: &str) -> bool {
        self.theatre().land[self.theatre().land.find(province).unwrap()].is_centre
    }

    fn capital(&self, realm: &str) -> Option<&'c str> {
        let theatre = self.theatre();
        let place =
            theatre.capitals(map(&self.campaign.state)).iter().position(|it| *it == theatre.realms.find(realm))?;
        Some(&theatre.land[place].name)
    }

    /// The realm of any army that is before a fortress which is not a friend's.
    fn besieger(&self, state: &CampaignState, province: &str) -> Option<String> {
        let theatre = self.theatre();
        let army = theatre.armies(state).into_iter().find(|army| theatre.land[army.at].name == province)?;
        let realm = theatre.realms[army.realm].name.clone();
        (theatre.land[army.at].is_fortress && !self.is_friend(map(state).owners.get(province), &realm)).then_some(realm)
    }

    fn first_owner(&self, province: &str) -> Option<&'c str> {
        map(&self.witness.instalments[0].before).owners.get(province).map(String::as_str)
    }

    pub fn check_marches(&self) -> bool {
        let before = &self.played().before;
        let Some(MapWar { owners, .. }) = before.map() else { return false };
        let march = |army: &str| self.season().marches.iter().find(|march| march.army == army).unwrap();
        let moves = |realm: &str| {
            self.season().marches.iter().filter(|it| it.realm == realm && it.order == MapOrder::Move).count()
        };
        match self.fact.topic {
            "heading_season" => {
                assert_eq!(self.text("season"), self.campaign.setup.settings.season_name(self.instalment + 1))
            }
            "caption_moves" | "heading_season_end" => self.assert_date(self.instalment + 1),
            "march" => {
                let realm = self.realm("realm");
                let goal = self.provinces("province")[0];
                let march = march(self.army("army"));
                assert_eq!((march.order, &*march.realm, &*march.to), (MapOrder::Move, realm, goal));
                let owner = owners.get(goal);
                let is_hostile = ["strike", "regain", "invade"].iter().any(|tag| self.has(tag));
                assert!(!self.has("besiege") || self.is_friend(self.besieger(before, goal).as_ref(), realm));
                assert_eq!(is_hostile, !self.has("besiege") && owner.is_some() && !self.is_friend(owner, realm));
                assert!(!self.has("owner") || owner.unwrap() == self.realm("owner"));
                assert!(!self.has("strike") || self.capital(owner.unwrap()) == Some(goal));
                assert!(!self.has("regain") || self.first_owner(goal) == Some(realm));
                assert!(
                    !self.has("relieve") || (self.besieger(before, goal).is_some() && self.is_friend(owner, realm))
                );
                assert!(!self.has("defend") || self.is_friend(owner, realm));
                assert!(!self.has("claim") || (owner.is_none() && self.is_centre(goal)));
            }
            "march_stopped" => {
                let outcome = march(self.army("armies")).outcome.unwrap();
                assert_eq!(self.has("enemy"), outcome == MarchOutcome::Met);
            }
            "realm_supported" => {
                let march = march(self.army("army"));
                assert_eq!(
                    (march.order, &*march.to, moves(&march.realm)),
                    (MapOrder::Support, self.army("other_army"), 0)
                );
            }
            "other_marches" => assert_eq!(self.count("count") + 3, moves(self.realm("realm"))),
            "other_realms_marched" => {
                let marched = self.theatre().realms.all.iter().filter(|realm| moves(&realm.name) > 0).count();
                assert!((self.count("count")..=self.count("count") + 8).contains(&marched));
            }
            "realm_idle" => assert!(self.realms("realm").into_iter().all(|realm| moves(realm) == 0)),
            "siege_kept_up" | "besieging" => {
                let realm = self.realm("realm");
                assert!(self.provinces("provinces").iter().all(|it| self.besieger(before, it).unwrap() == realm));
                assert!(self.fact.topic == "besieging" || moves(realm) == 0);
            }
            "without_capital" => {
                assert!(
                    self.realms("realm").iter().all(|it| !self.is_friend(owners.get(self.capital(it).unwrap()), it))
                );
            }
            "ceded" => {
                let last = &map(&self.witness.instalments[self.instalment - 1].after).owners;
                self.assert_names("provinces", owners.keys().filter(|it| owners.get(*it) != last.get(*it)));
                assert_eq!(owners[self.provinces("provinces")[0]], self.realm("realm"));
            }
            "errand" | "worth" | "province_after" => self.check_prize(),
            _ => return false,
        }
        true
    }

    /// A province is called a realm's capital only if it is.
    fn check_capital(&self, province: &str) {
        let said = self.text("province");
        if let Some((_, realm)) = said.split_once("the capital of ") {
            assert_eq!(self.capital(realm), Some(province));
        }
        assert!(!said.contains("own capital") || self.capital(self.realm("realm")) == Some(province));
    }

    fn check_prize(&self) {
        let meeting = &self.fought().meeting;
        let province = &*meeting.site.as_ref().unwrap().province;
        let before = &self.played().before;
        let owner = map(before).owners.get(province);
        if self.has("province") {
            assert_eq!(self.provinces("province"), [province]);
            self.check_capital(province);
        }
        match self.fact.topic {
            "worth" if self.has("owner") => assert_eq!(self.capital(self.realm("owner")), Some(province)),
            "worth" => assert!(self.is_centre(province) && self.count("total") == self.theatre().land.centres()),
            "province_after" if self.has("taken") => {
                assert_eq!(map(&self.played().after).owners[province], self.realm("realm"))
            }
            "province_after" => assert_eq!(self.season().siege_of(province).unwrap().realm, self.realm("realm")),
            _ => {
                for (side, army, realm) in [(ATTACKER, "army", "realm"), (DEFENDER, "other_army", "foe")] {
                    assert_eq!(self.army(army), meeting.army(side));
                    assert_eq!(before.ready(meeting.army(side)).next().unwrap().nation, self.realm(realm));
                }
                assert_eq!(self.has("invasion"), self.is_friend(owner, self.realm("foe")));
                assert_eq!(self.has("rescue"), self.is_friend(owner, self.realm("realm")));
                assert!(!self.has("owner") || owner.unwrap() == self.realm("owner"));
                assert!(
                    !self.has("relief") || self.is_friend(self.besieger(before, province).as_ref(), self.realm("foe"))
                );
            }
        }
    }

    pub fn check_season_end(&self) -> bool {
        let before = &self.played().before;
        let after = &self.played().after;
        let (Some(was), Some(now)) = (before.map(), after.map()) else { return false };
        let changed = now.owners.iter().filter(|(it, owner)| was.owners.get(*it) != Some(owner)).count();
        // As its last battle left it.
        let fought =
            self.witness.battles[before.battles.len()..after.battles.len()].last().map_or(before, |it| &it.after);
        match self.fact.topic {
            "years_end" => assert_eq!(now.seasons.len() % 2, 0),
            "no_conquest" => assert_eq!(changed, 0),
            "other_conquests" => assert!(self.count("count") <= changed),
            "conquest" => {
                let provinces = self.provinces("provinces");
                for &province in &provinces {
                    assert_eq!(now.owners[province], self.realm("realm"));
                    assert_eq!(was.owners.get(province).map(String::as_str), self.realms("foe").pop());
                    assert!(!self.has("regained") || self.first_owner(province) == Some(self.realm("realm")));
                }
                assert_eq!(
                    self.maybe_count("centres").unwrap_or(0),
                    provinces.iter().filter(|it| self.is_centre(it)).count()
                );
            }
            "stronghold_taken" => {
                let province = self.provinces("province")[0];
                let realm = self.realm("realm");
                assert!(now.owners[province] == realm && !self.is_friend(was.owners.get(province), realm));
                assert!(!self.has("foe") || was.owners[province] == self.realm("foe"));
                self.check_capital(province);
                assert_eq!(self.has("own"), self.capital(realm) == Some(province));
                let earlier = self.witness.instalments[..self.instalment].iter().rev();
                let was_besieged = |state| {
                    self.is_friend(map(state).seasons.last().unwrap().siege_of(province).map(|it| &it.realm), realm)
                };
                let length = 1 + earlier.take_while(|it| was_besieged(&it.after)).count();
                assert!(self.maybe_count("seasons").is_none_or(|seasons| seasons == length));
            }
            "siege_die" => assert!(self.count("die") >= self.count("needed")),
            "siege" => {
                let realm = self.realm("realm");
                for province in self.provinces("provinces") {
                    let goes_on = self.season().siege_of(province).is_some_and(|siege| siege.realm == realm);
                    assert_eq!(goes_on, self.has("begun") || self.has("held"));
                    assert!(goes_on || self.besieger(before, province).unwrap() == realm);
                    let is_there =
                        |it: &crate::campaign::FoughtBattle| it.meeting.site.as_ref().unwrap().province == province;
                    assert!(!self.has("broken") || after.battles[before.battles.len()..].iter().any(is_there));
                }
            }
            "disbanded" => {
                let army = self.army("armies");
                assert!(was.stations.contains_key(army) && troops_in(fought, army) > 0);
                let held = self.held(after, self.realm("realm"));
                assert!(!now.stations.contains_key(army) && held.armies == held.centres);
            }
            "levy_withheld" => {
                let realm = self.realm("realm");
                assert!(!self.is_friend(now.owners.get(self.capital(realm).unwrap()), realm));
            }
            "levy" => {
                let realm = self.realm("realm");
                let own = now.stations.keys().filter(|army| after.ready(army).any(|unit| unit.nation == realm));
                let has_stayed =
                    |army: &&String| self.season().marches.iter().any(|it| it.army == **army && it.end.is_some());
                let (old, new): (Vec<&String>, Vec<&String>) = own.partition(has_stayed);
                let joined: usize = old.iter().map(|army| troops_in(after, army) - troops_in(fought, army)).sum();
                assert_eq!(self.maybe_count("count").unwrap_or(0), joined);
                assert!(!self.has("again") || new.iter().all(|army| before.armies().contains(&army.as_str())));
                self.assert_names("armies", new);
            }
            "revived" | "recalled" => {
                let named = after.units.iter().filter(|unit| self.text("names").contains(&unit.name));
                let is_revived = |number| after.revivals[before.revivals.len()..].iter().any(|it| it.unit == number);
                assert!(named.into_iter().any(|unit| unit.is_ready() && is_revived(unit.number)));
                assert!(self.maybe_count("count").unwrap_or(0) <= after.revivals.len() - before.revivals.len());
            }
            "realm_beaten" => {
                let is_beaten = |held: RealmHoldings| held.centres + held.armies == 0;
                assert!(
                    self.realms("realm")
                        .iter()
                        .all(|it| is_beaten(self.held(after, it)) && !is_beaten(self.held(before, it)))
                );
            }
            _ => return false,
        }
        true
    }

    /// The realms in the slot have so many centres. Leaders have no fewer than any other.
    fn check_centres(&self, state: &CampaignState) {
        let count = self.count("count") as u32;
        assert!(self.realms("realm").iter().all(|realm| self.held(state, realm).centres == count));
        assert!(self.theatre().holdings(state).iter().all(|held| held.centres <= count));
        assert_eq!(self.count("total"), self.theatre().land.centres());
        let has_count = |it: &&str| self.held(state, it).centres == count && count + self.held(state, it).armies > 0;
        self.assert_names("realm", self.theatre().realms.all.iter().map(|it| &*it.name).filter(has_count));
        // Each rival's count stands before its name.
        let mut last_count = None;
        for word in super::words(self.text("rivals")) {
            match self.theatre().realms.find(&word) {
                Some(realm) => assert_eq!(Some(self.theatre().holdings(state)[realm].centres as usize), last_count),
                None => last_count = super::figure(&word).or(last_count),
            }
        }
    }

    pub fn check_balance(&self) -> bool {
        let before = &self.played().before;
        let after = &self.played().after;
        let Some(now) = after.map() else { return false };
        let settings = &self.campaign.setup.settings;
        let result = self.campaign.setup.result(after);
        let theatre = self.theatre();
        match self.fact.topic {
            "war_lead" => {
                self.assert_names("realm", theatre.realms.all.iter().map(|realm| &realm.name));
                assert_eq!(self.count("count"), theatre.land.provinces.len());
            }
            "alliance" => assert!(
                self.realms("realm").iter().all(|it| self.is_friend(Some(&(*it).to_owned()), self.realm("realm")))
            ),
            "wealth" => assert_eq!(self.count("total"), theatre.land.centres()),
            "war_aim" => {
                let said =
                    WarAim { centres: self.count("needed") as u32, seasons: self.maybe_count("seasons").unwrap_or(1) };
                assert_eq!(said, self.aim());
                assert!(self.realms("realm").iter().all(|it| self.held(after, it).centres + 1 == said.centres));
            }
            // It is checked as part of its sentence.
            "rival" => assert!(self.has("realm")),
            "balance" => {
                self.check_centres(if self.has("start") || self.has("opening") { before } else { after });
                self.assert_date(self.instalment + 1);
            }
            "hold" => {
                let state = if self.has("then") { before } else { after };
                let held =
                    theatre.seasons_held(map(state), theatre.realms.find(self.realm("realm")).unwrap(), self.aim());
                assert_eq!(
                    (held + self.count("seasons"), self.count("needed") as u32),
                    (self.aim().seasons, self.aim().centres)
                );
            }
            "season_limit" => assert_eq!(self.count("seasons") + now.seasons.len(), usize::from(settings.season_limit)),
            "capital_in_danger" => {
                let capital = self.capital(self.realm("realm")).unwrap();
                assert_eq!(now.owners[capital], self.realm("realm"));
                if self.has("army") {
                    let [one, other] =
                        [capital, &now.stations[self.army("army")]].map(|it| theatre.land.find(it).unwrap());
                    assert!(theatre.land.are_neighbours(one, other) && now.stations.values().all(|it| it != capital));
                } else {
                    assert!(self.besieger(after, capital).is_some());
                }
            }
            "overstretched" => {
                let held = self.held(after, self.realm("realm"));
                assert_eq!([self.count("count"), self.count("centres")], [held.armies as usize, held.centres as usize]);
                assert!(held.armies > held.centres && now.seasons.len() % 2 == 1);
            }
            "caption_land" => assert_eq!(self.has("peace"), result.is_some()),
            "peace" => assert!(result.is_some() && self.count("seasons") == now.seasons.len()),
            "victor" => {
                self.check_centres(after);
                assert_eq!(result.unwrap().winner, (!self.has("shared")).then(|| self.realm("realm").to_owned()));
            }
            "held_long_enough" => {
                let mut last = self.witness.instalments.iter().rev().take(self.count("seasons"));
                assert!(
                    last.all(|it| self.held(&it.after, self.realm("realm")).centres as usize >= self.count("needed"))
                );
            }
            "comeback" | "long_lead" => {
                let realm = self.realm("realm");
                let since = (1..).find(|season| settings.date(*season) == self.text("date")).unwrap();
                let states: Vec<&CampaignState> =
                    self.witness.instalments[since - 1..].iter().map(|it| &it.after).collect();
                let most = |state| theatre.holdings(state).iter().map(|held| held.centres as usize).max().unwrap();
                let own = |state| self.held(state, realm).centres as usize;
                match self.maybe_count("count") {
                    Some(count) => assert_eq!([count, self.count("other_count")], [own(states[0]), most(states[0])]),
                    None => assert!(states.into_iter().all(|state| own(state) == most(state))),
                }
            }
            "terms" => {
                let realm = self.realm("realm");
                let provinces = || theatre.land.provinces.iter().map(|province| &*province.name);
                let has = |province: &str| now.owners.get(province).is_some_and(|owner| owner == realm);
                self.assert_names("gains", provinces().filter(|it| has(it) && self.first_owner(it) != Some(realm)));
                self.assert_names("losses", provinces().filter(|it| !has(it) && self.first_owner(it) == Some(realm)));
            }
            "landless" => assert!(self.realms("realm").iter().all(|realm| self.held(after, realm).provinces == 0)),
            _ => return false,
        }
        true
    }

    pub fn check_table(&self, document: &Document) {
        let after = &self.played().after;
        let table =
            document.blocks.iter().find_map(|block| if let Block::Table(table) = block { Some(table) } else { None });
        for row in &table.unwrap().rows {
            let name = &*row.cells[0];
            let is_own = |army: &str| army == name || after.units.iter().any(|it| it.army == army && it.nation == name);
            let won = after.battles.iter().filter(|it| it.winner_name().is_some_and(is_own)).count().to_string();
            if after.map().is_some() {
                let RealmHoldings { centres, provinces, armies, units } = self.held(after, name);
                assert_eq!(row.cells[1..5], [centres, provinces, armies, units].map(|count| count.to_string()));
            } else {
                assert_eq!(row.cells[1], won);
            }
        }
    }
}
