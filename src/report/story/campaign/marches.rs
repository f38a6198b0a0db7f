//! What each realm tried to do in a season.

use super::Chronicler;
use super::balance::{are_friends, chief_realms, first_position, named};
use crate::campaign::war::map::{MapOrder, MapPosition, MapWar, March, MarchOutcome, Season, Theatre};
use crate::report::story::fact::Fact;
use crate::report::story::saga::listing;
use crate::sorting::ColdSort;

/// A realm's other marches are counted, and the map shows them.
const MOST_MARCHES: usize = 3;
const LONG_PARAGRAPH: usize = 55;

/// What a march was for, as far as the map shows. Those that matter most come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MarchAim {
    /// A friend's fortress that was besieged.
    Relieve,
    /// The capital of the enemy who had it.
    Strike,
    /// An enemy's province that was the realm's own when the war began.
    Regain,
    Invade,
    /// A friend's province that an enemy was making for too.
    Defend,
    /// A fortress that a friend was besieging already.
    Besiege,
    /// A centre that was nobody's.
    Claim,
    Move,
}

impl MarchAim {
    fn tag(self) -> &'static str {
        match self {
            Self::Relieve => "relieve",
            Self::Strike => "strike",
            Self::Regain => "regain",
            Self::Invade => "invade",
            Self::Defend => "defend",
            Self::Besiege => "besiege",
            Self::Claim => "claim",
            Self::Move => "move",
        }
    }
}

/// The map as a season began, and its orders.
struct SeasonStart<'s> {
    theatre: &'s Theatre,
    season: &'s Season,
    position: MapPosition,
    capitals: Vec<Option<usize>>,
    first_owners: Vec<Option<usize>>,
}

impl SeasonStart<'_> {
    fn owner_of_goal(&self, march: &March) -> Option<usize> {
        self.position.owners[self.theatre.land.find(&march.to)?]
    }

    fn aim_of(&self, march: &March, realm: usize) -> MarchAim {
        let theatre = self.theatre;
        let Some(goal) = theatre.land.find(&march.to) else { return MarchAim::Move };
        let is_enemy = |other: usize| !theatre.realms.are_friends(other, realm);
        let owner = self.position.owners[goal];
        if are_friends(theatre, owner, realm) {
            let is_threat =
                |other: &March| other.goal() == march.to && theatre.realms.find(&other.realm).is_some_and(is_enemy);
            if self.position.sieges.iter().any(|siege| siege.province == goal) {
                return MarchAim::Relieve;
            }
            return if self.season.marches.iter().any(is_threat) { MarchAim::Defend } else { MarchAim::Move };
        }
        match owner {
            _ if self.position.sieges.iter().any(|it| it.province == goal && !is_enemy(it.realm)) => MarchAim::Besiege,
            None if theatre.land[goal].is_centre => MarchAim::Claim,
            None => MarchAim::Move,
            _ if self.first_owners[goal] == Some(realm) => MarchAim::Regain,
            _ if self.capitals[goal] == owner => MarchAim::Strike,
            _ => MarchAim::Invade,
        }
    }
}

fn is_held_up(march: &March) -> bool {
    matches!(march.outcome, Some(MarchOutcome::Forestalled | MarchOutcome::Blocked))
}

impl Chronicler<'_> {
    pub(super) fn marches(&mut self, theatre: &Theatre, map: &MapWar, number: usize) {
        let start = SeasonStart {
            theatre,
            season: &map.seasons[number - 1],
            position: theatre.before_season(map, number),
            capitals: theatre.capitals(map),
            first_owners: first_position(self.saga, theatre, map).owners,
        };
        let chief = chief_realms(theatre, &start.position);
        let mut idle = Vec::new();
        let mut unsung = 0_usize;
        let mut is_first = true;
        for realm in theatre.realms.as_listed() {
            let own = start.season.marches.iter().filter(|march| march.realm == theatre.realms[realm].name);
            let moves: Vec<&March> = own.filter(|march| march.order == MapOrder::Move).collect();
            if !chief.contains(&realm) {
                unsung += usize::from(!moves.is_empty());
            } else if !moves.is_empty() {
                self.marches_of(&start, realm, moves, is_first);
                is_first = false;
            } else if start.position.holdings[realm].armies > 0 {
                idle.push(realm);
            }
        }
        if unsung > 0 {
            self.prose.say(Fact::new("other_realms_marched").with("count", unsung));
        }
        self.realms_at_rest(&start, idle);
        self.prose.end_paragraph();
    }

    fn marches_of(&mut self, start: &SeasonStart, realm: usize, mut moves: Vec<&March>, is_first: bool) {
        let saga = self.saga;
        if self.prose.length() > LONG_PARAGRAPH {
            self.prose.end_paragraph();
        }
        moves.cold_sort_by_key(|march| (is_held_up(march), start.aim_of(march, realm)));
        let untold = moves.split_off(moves.len().min(MOST_MARCHES));

        let mut clauses = Vec::new();
        let mut enemy_named = None;
        for march in &moves {
            let aim = start.aim_of(march, realm);
            let owner = start.owner_of_goal(march);
            let is_named_for_owner = owner.is_some() && start.theatre.realms.find(&march.to) == owner;
            let names_owner = match aim {
                _ if is_named_for_owner => false,
                MarchAim::Strike => true,
                MarchAim::Regain | MarchAim::Invade => owner != enemy_named,
                _ => false,
            };
            if aim <= MarchAim::Invade {
                enemy_named = owner;
            }
            let province = match aim {
                MarchAim::Besiege | MarchAim::Relieve => saga.fortress(&march.to, realm),
                _ => saga.province(&march.to, Some(realm)),
            };
            let fact = Fact::new("march")
                .with("realm", named(start.theatre, realm))
                .with("army", saga.army_of(&march.army, &march.realm))
                .with("province", province)
                .maybe("owner", owner.filter(|_| names_owner).map(|owner| named(start.theatre, owner)));
            clauses.push(self.prose.phrase(fact.tag(aim.tag(), true)));
        }

        // A clause may have a comma of its own, so even the last has one before it.
        let last = clauses.pop().unwrap_or_default();
        let marches = if clauses.is_empty() { last } else { format!("{}, and {last}", clauses.join(", ")) };
        let fact = Fact::new("realm_marched").with("realm", named(start.theatre, realm)).with("marches", marches);
        self.prose.say(fact.tag("opening", is_first));

        let (held_up, others): (Vec<&March>, Vec<&March>) = moves.iter().partition(|march| is_held_up(march));
        let met = others.into_iter().filter(|march| march.outcome == Some(MarchOutcome::Met)).collect();
        for (stopped, tag) in [(met, "enemy"), (held_up, "friend")] {
            if !stopped.is_empty() {
                let armies = listing(stopped.iter().map(|march| saga.army(&march.army)), "army");
                let fact = Fact::new("march_stopped").with("armies", armies).tag(tag, true);
                self.prose.say(fact.tag("all", stopped.len() == moves.len()).tag("sole", stopped.len() == 1));
            }
        }
        if !untold.is_empty() {
            let fact = Fact::new("other_marches").with("realm", named(start.theatre, realm));
            self.prose.say(fact.with("count", untold.len()));
        }
    }

    /// Those with armies, none of which was ordered to move.
    fn realms_at_rest(&mut self, start: &SeasonStart, realms: Vec<usize>) {
        let theatre = start.theatre;
        let mut idle = Vec::new();
        for realm in realms {
            let sieges = start.position.sieges.iter().filter(|siege| siege.realm == realm);
            let fortresses: Vec<usize> = sieges.map(|siege| siege.province).collect();
            let is_lender =
                |it: &&March| it.realm == theatre.realms[realm].name && it.outcome == Some(MarchOutcome::Lent);
            let about = |topic| Fact::new(topic).with("realm", named(theatre, realm));
            if !fortresses.is_empty() {
                self.prose.say(about("siege_kept_up").with("provinces", self.fortresses(theatre, &fortresses, realm)));
            } else if let Some(march) = start.season.marches.iter().find(is_lender) {
                let fact = about("realm_supported").with("army", self.saga.army_of(&march.army, &march.realm));
                self.prose.say(fact.with("other_army", self.saga.army(&march.to)));
            } else {
                idle.push(named(theatre, realm));
            }
        }
        if !idle.is_empty() {
            self.prose.say(Fact::new("realm_idle").with("realm", listing(idle, "realm")));
        }
    }
}
