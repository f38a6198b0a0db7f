//! One fight: who went for whom, and what came of it.

use super::Teller;
use super::deeds::{Clash, ClashKind, Deed, damage};
use super::fact::Fact;
use super::labels::UnitLabel;
use super::voice::Register;
use super::wings::Party;
use crate::engine::battle::{Arm, Ending, Fate, Outcome, SideId, Square, UnitId};
use crate::engine::rules::{Event, Movement, Volley};

/// The reader keeps a fight in mind for so many turns.
const TURNS_IN_MIND: u16 = 2;

/// What a fight has in common with the last one told.
#[derive(Clone, Copy, Default)]
pub struct Echo {
    same_attacker: bool,
    same_defender: bool,
    /// The attackers and the defenders have changed places.
    is_reversed: bool,
}

impl Echo {
    pub fn is_any(self) -> bool {
        self.same_attacker || self.same_defender || self.is_reversed
    }
}

impl<'t> Teller<'t> {
    pub(super) fn clash(&mut self, at: usize, clash: &Clash) {
        let deed = &self.deeds[at];
        self.say(self.onset(at, clash));
        let results = self.results(at, clash);
        if !self.goes_without_saying(at, &results) {
            for fact in results {
                self.say(fact);
            }
        }
        self.epitaph(deed);

        let has_advanced = self.cast.by_wings && clash.moved(&clash.attacker, Movement::Advance).is_some();
        let is_seizure = self.consequences(at).any(|next| next.seized().is_some());
        let is_landmark = self.spot(deed.run, clash.defender.square).is_landmark;
        if has_advanced && !is_seizure && is_landmark && self.is(Register::Plain) {
            self.say(self.about("advance", deed, clash));
        }
        if let Some(fact) = self.aftermath_of(at, clash) {
            self.prose.break_off();
            self.say(fact);
        }
        self.end_of_last_clash = self.prose.length();

        if self.is_blow_by_blow() {
            self.remark_on_dice(self.dice_of(deed, clash));
        } else if self.plot.climax == Some(at)
            && let Some(fact) = self.dice_in_brief(deed, clash)
        {
            self.remark_on_dice(fact);
        }
    }

    /// The deeds that one brought about.
    pub(super) fn consequences(&self, at: usize) -> impl Iterator<Item = &'t Deed<'t>> + use<'t> {
        self.deeds[at + 1..].iter().take_while(move |next| next.cause == Some(at))
    }

    /// Whether the sentences round a fight's results already imply them.
    fn goes_without_saying(&self, at: usize, results: &[Fact]) -> bool {
        if self.plot.stands.contains_key(&at) && results.iter().all(|it| it.topic == "harmless") {
            return true;
        }
        // To say who drew first blood, or that a general fell, is to say that the defenders were hurt.
        let has_fall = !self.is_blow_by_blow() && self.consequences(at).any(|next| next.fall().is_some());
        let are_only_hurt = matches!(results, [only] if only.topic == "hurt" && only.get("own_points").is_none());
        are_only_hurt && (self.opens_with_first_blood(at) || has_fall)
    }

    pub(super) fn opens_with_first_blood(&self, at: usize) -> bool {
        self.plot.first_blood == Some(at) && !self.is_blow_by_blow() && self.deeds[at].firing().is_none()
    }

    /// Only a fight that the reader has only just been told of can be echoed.
    pub(super) fn echo(&self, at: usize) -> Echo {
        let Some(last_at) = self.last_clash else { return Echo::default() };
        let last_deed = &self.deeds[last_at];
        let deed = &self.deeds[at];
        if last_deed.turn + TURNS_IN_MIND < deed.turn || self.prose.length() == 0 {
            return Echo::default();
        }
        let (Some(last), Some(clash)) = (last_deed.clash(), deed.clash()) else { return Echo::default() };

        let is_alike = (last.kind == ClashKind::Fire) == (clash.kind == ClashKind::Fire);
        let same_attacker = is_alike && last.attacker.wing == clash.attacker.wing;
        let follows_on = same_attacker || last_deed.turn == deed.turn;
        Echo {
            same_attacker,
            same_defender: is_alike && follows_on && last.defender.wing == clash.defender.wing,
            is_reversed: last.defender.wing == clash.attacker.wing && last.attacker.wing == clash.defender.wing,
        }
    }

    pub(super) fn with_parties(&self, fact: Fact, Clash { attacker, defender, kind, .. }: &Clash) -> Fact {
        let is_charge = *kind != ClashKind::Fire && self.cast.is_all(&attacker.troops, Arm::Cavalry);
        fact.with("who", attacker)
            .with("whom", defender)
            .with_sides(attacker.side)
            .tag("horse", is_charge)
            .tag("known_who", self.cast.is_known(attacker))
            .tag("known_whom", self.cast.is_known(defender))
    }

    pub(super) fn about(&self, topic: &'static str, deed: &Deed, clash: &Clash) -> Fact {
        self.with_parties(Fact::of(topic, &deed.span), clash)
            .tag("fire", clash.kind == ClashKind::Fire)
            .with("place", self.spot(deed.run, clash.defender.square))
    }

    /// How the fight began.
    fn onset(&self, at: usize, clash: &Clash) -> Fact {
        let deed = &self.deeds[at];
        let topic = match clash.kind {
            ClashKind::Assault => "assault",
            ClashKind::Melee => "melee",
            ClashKind::Fire => "fire",
        };
        let echo = self.echo(at);
        let fact = self
            .about(topic, deed, clash)
            .with_turn("turn", deed.turn)
            .maybe("tries", self.tries(at, clash))
            .maybe("general", self.leader_to_name(&clash.attacker))
            .tag("again", echo.same_attacker && echo.same_defender)
            .tag("switch", echo.same_attacker && !echo.same_defender)
            .tag("joins", !echo.same_attacker && echo.same_defender)
            .tag("counter", echo.is_reversed)
            .tag("straight_on", echo.is_any() && self.end_of_last_clash == self.prose.length())
            .tag("prize", deed.run.is_objective(clash.defender.square) && !echo.is_any())
            .tag("weakened", self.is_worn(at, &clash.attacker));
        let fact = self.with_approach(fact, deed, clash);
        let fact = self.with_weapons(fact, clash);
        self.with_numbers(fact, at, clash)
    }

    /// How often these attackers have assaulted these defenders, if that is worth saying.
    fn tries(&self, at: usize, clash: &Clash) -> Option<usize> {
        if clash.kind != ClashKind::Assault || self.plot.stands.contains_key(&at) {
            return None;
        }
        let likeness = |it: &Clash| (it.kind, it.attacker.wing, it.defender.wing);
        let is_alike = |earlier: &usize| self.deeds[*earlier].clash().is_some_and(|it| likeness(it) == likeness(clash));
        match (0..at).filter(is_alike).collect::<Vec<_>>()[..] {
            [] => None,
            // "The second time" would send the reader looking for the first.
            [first] if !self.plot.told.contains(&first) => None,
            ref earlier => Some(earlier.len() + 1),
        }
    }

    /// The party's senior general, if that is a name which the party does not go by already.
    fn leader_to_name(&self, party: &Party) -> Option<UnitId> {
        let general = *party.generals.last()?;
        let is_its_label = self.cast.label(party) == Some(&UnitLabel::Led(general));
        (self.cast.is_named(general) && !is_its_label).then_some(general)
    }

    /// The landmarks that the attackers came from and stood in.
    fn with_approach(&self, mut fact: Fact, deed: &Deed, clash: &Clash) -> Fact {
        let stance = self.spot(deed.run, clash.attacker.square);
        let target = self.spot(deed.run, clash.defender.square);
        if let Some(square) = clash.came_from {
            fact = fact.tag("moved", true);
            let from = self.spot(deed.run, square);
            let is_elsewhere = from.name != stance.name && from.name != target.name;
            if from.is_landmark && is_elsewhere {
                fact = fact.with("from", from).tag("sally", deed.run.is_cover(square));
            }
        }
        if stance.is_landmark && stance.name != target.name {
            fact = fact.with("stance", stance);
        }
        fact
    }

    fn with_weapons(&self, fact: Fact, clash: &Clash) -> Fact {
        let attacker = &clash.attacker;
        let is_battery = self.cast.is_all(&attacker.troops, Arm::Artillery);
        let has_bombarded = clash
            .events()
            .any(|event| matches!(event, Event::Volley { volley: Volley::Bombard, side, .. } if side == attacker.side));
        fact.tag("battery", is_battery)
            .tag("guns", !is_battery && has_bombarded)
            .tag("skirmish", self.cast.by_wings && !has_bombarded)
            .tag("volley", !self.cast.by_wings && !is_battery)
    }

    fn with_numbers(&self, mut fact: Fact, at: usize, clash: &Clash) -> Fact {
        let attackers = clash.attacker.troops.len();
        let defenders = clash.defender.troops.len();
        // Where the odds were defied, the numbers come afterwards.
        if attackers >= 2 * defenders.max(2) && self.plot.defiance != Some(at) {
            fact = fact.with("attackers", attackers).with("defenders", defenders);
        }
        let is_remnant = clash.defender.wing.is_some_and(|wing| self.cast.wings[wing.0].troops.len() >= 3 * defenders);
        fact.tag("remnant", is_remnant).tag("outnumbered", attackers * 2 <= defenders)
    }

    /// Whether a deed's losses were the last of an army that broke by them.
    fn is_fatal(&self, at: usize, side: SideId) -> bool {
        let has_broken =
            self.cast.position.outcome == Some(Outcome { winner: Some(side.enemy()), ending: Ending::Broken });
        let mut later = self.deeds[at + 1..].iter().flat_map(Deed::gone);
        has_broken && self.deeds[at].turn == self.last_turn() && later.all(|unit| self.cast.unit(unit).side != side)
    }

    /// Whether it is one unit, and had lost half its strength when the turn began.
    fn is_worn(&self, at: usize, party: &Party) -> bool {
        let [unit] = party.troops[..] else { return false };
        let before = self.reported_turn(self.deeds[at].turn).map(|reported| reported.before);
        let Some((_, unit)) = before.and_then(|position| position.units().nth(unit.index())) else { return false };
        !self.cast.by_wings && 2 * unit.health.damage() >= unit.health.full
    }

    /// What came of it. The attackers' lost units are what they `paid`, and the defenders' what they `dealt`.
    fn results(&self, at: usize, clash: &Clash) -> Vec<Fact> {
        let Clash { attacker, defender, .. } = clash;
        let deed = &self.deeds[at];
        let paid = clash.gone(attacker);
        let dealt = clash.gone(defender);
        let about = |topic| self.about_result(topic, deed, clash);
        let wiped = || self.with_end_of(about("wiped"), "dealt", at, clash, defender);
        let shattered =
            || self.with_end_of(about("shattered"), "paid", at, clash, attacker).tag("stood", clash.is_withstood());

        match (clash.wipes_out(attacker), clash.wipes_out(defender)) {
            (true, true) => vec![wiped(), shattered().tag("too", true)],
            (false, true) if paid.is_empty() => vec![wiped()],
            (false, true) => {
                vec![wiped(), about("price").with_required("paid", paid).tag("fatal", self.is_fatal(at, attacker.side))]
            }
            (true, false) if dealt.is_empty() && clash.fell_back(defender) => vec![shattered(), about("yielded")],
            (true, false) if dealt.is_empty() => vec![shattered()],
            (true, false) => vec![shattered(), about("consolation").with_required("dealt", dealt)],
            (false, false) => vec![match (paid.is_empty(), dealt.is_empty()) {
                (false, false) => self.with_trade(about("traded"), paid, dealt),
                (true, false) => about("dealt").with_required("dealt", dealt),
                (false, true) => about("paid").with_required("paid", paid),
                (true, true) => self.result_with_no_unit_lost(deed, clash),
            }],
        }
    }

    /// A fact about the fight, with the points that each party's surviving units lost.
    fn about_result(&self, topic: &'static str, deed: &Deed, clash: &Clash) -> Fact {
        let mut fact = self.about(topic, deed, clash);
        for (slot, party) in [("points", &clash.defender), ("own_points", &clash.attacker)] {
            let points = damage(clash.losses_of(party));
            if points > 0 {
                fact = fact.with(slot, points);
            }
        }
        fact
    }

    /// Gives the units of a party that was wiped out, in a slot.
    fn with_end_of(&self, fact: Fact, slot: &'static str, at: usize, clash: &Clash, party: &Party) -> Fact {
        let gone = clash.gone(party);
        let is_its_label = matches!(self.cast.label(party), Some(UnitLabel::Unit(unit)) if gone == [*unit]);
        let is_single = is_its_label || (!self.cast.by_wings && gone.len() == 1);
        let routed = clash.losses_of(party).any(|loss| loss.fate == Fate::Routed);
        let fact = fact.tag("single", is_single).tag("routed", routed).tag("worn", self.is_worn(at, party));
        // Where the party is the unit, to say that it was destroyed says all.
        if is_single { fact.with(slot, gone) } else { fact.with_required(slot, gone) }
    }

    fn with_trade(&self, fact: Fact, paid: Vec<UnitId>, dealt: Vec<UnitId>) -> Fact {
        let fact = fact.tag("better", dealt.len() > paid.len()).tag("worse", dealt.len() < paid.len());
        if self.are_alike(&paid, &dealt) {
            fact.tag("alike", true).with_required("each", dealt)
        } else {
            fact.with_required("paid", paid).with_required("dealt", dealt)
        }
    }

    fn result_with_no_unit_lost(&self, deed: &Deed, clash: &Clash) -> Fact {
        let Clash { attacker, defender, .. } = clash;
        let about = |topic| self.about_result(topic, deed, clash);
        let landmark_behind = |square: Square| {
            let spot = self.spot(deed.run, square);
            (spot.is_landmark && spot.name != self.spot(deed.run, defender.square).name).then_some(spot)
        };
        let own_points = damage(clash.losses_of(attacker));
        let points = damage(clash.losses_of(defender));
        match (clash.moved(attacker, Movement::FallBack), clash.moved(defender, Movement::FallBack)) {
            (Some(_), Some(_)) => about("parted"),
            (None, Some(to)) => about("driven").maybe("back", landmark_behind(to)),
            (Some(to), None) => about("recoiled").maybe("back", landmark_behind(to)),
            (None, None) if own_points + points == 0 => about("harmless"),
            (None, None) => about("hurt")
                .tag("heavy", self.is_heavy(defender, points))
                .tag("costly", self.is_heavy(attacker, own_points)),
        }
    }

    /// Whether the points are more than one, and a third of a unit's full strength.
    fn is_heavy(&self, party: &Party, points: usize) -> bool {
        3 * points >= self.cast.position.unit(party.troops[0]).health.full.into() && points > 1
    }

    /// Whether two sides' losses would be told in the same words.
    pub(super) fn are_alike(&self, ours: &[UnitId], theirs: &[UnitId]) -> bool {
        let are_plain = ours.iter().chain(theirs).all(|id| self.cast.is_plain(*id));
        are_plain && self.cast.count_kinds(ours) == self.cast.count_kinds(theirs)
    }
}
