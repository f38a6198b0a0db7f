//! One fight: who went for whom, and what came of it.

use super::Teller;
use super::deeds::{Act, Clash, ClashKind, Deed};
use super::fact::{Fact, FactValue};
use super::labels::UnitLabel;
use super::wings::Party;
use crate::engine::battle::{Arm, Ending, Fate, LandForm, Outcome, SideId, UnitId};
use crate::engine::rules::{Event, Movement, Volley};

impl Teller<'_> {
    pub(super) fn clash(&mut self, at: usize, clash: &Clash) {
        let deed = &self.deeds[at];
        self.say(self.onset(at, clash));
        let results = self.result(at, clash);
        let sequels = || self.deeds[at + 1..].iter().take_while(|next| next.cause == Some(at));
        // To say who drew first blood, or that a general fell, is to say that the defenders were hurt.
        let has_fall = self.plot.in_full.is_empty() && sequels().any(|next| matches!(next.act, Act::Fall { .. }));
        let is_said = (self.opens_with_first_blood(at) || has_fall)
            && matches!(&results[..], [only] if only.topic == "hurt" && only.get("own_points").is_none());
        let is_said = is_said || self.plot.stands.contains_key(&at) && results.iter().all(|it| it.topic == "harmless");
        results.into_iter().filter(|_| !is_said).for_each(|fact| self.say(fact));
        self.epitaph(deed);
        let place = self.spot(deed.stage, clash.defender.square);
        let advanced = clash.moved(&clash.attacker, Movement::Advance).is_some() && self.cast.by_wings;
        if advanced && place.is_landmark && !sequels().any(|next| matches!(next.act, Act::Seizure { .. })) {
            self.say(self.about("advance", deed, clash));
        }
        if let Some(&(first, attacks)) = self.plot.stands.get(&at) {
            let mut later =
                self.deeds[at + 1..].iter().take_while(|it| it.turn <= deed.turn + 1).filter_map(Deed::clash);
            let is_doomed = later.any(|it| it.defender.wing == clash.defender.wing && !it.is_withstood());
            let fact = self.about("stand", deed, clash).telling("attacks", attacks).tag("doomed", is_doomed);
            self.say(Fact { span: self.deeds[first].span.start..deed.span.end, ..fact });
        } else if self.plot.defiance == Some(at) {
            let [ours, theirs] = [&clash.attacker, &clash.defender].map(|party| party.troops.len());
            self.say(self.about("odds_defied", deed, clash).with("attackers", ours).with("defenders", theirs));
        }
        if !self.plot.in_full.is_empty() {
            self.noted(self.dice_of(deed, clash));
        } else if self.plot.climax == Some(at) {
            self.remark_on_dice(self.dice_in_brief(deed, clash));
        }
    }

    pub(super) fn opens_with_first_blood(&self, at: usize) -> bool {
        self.plot.first_blood == Some(at) && self.plot.in_full.is_empty()
    }

    /// Whether the fight has the same attackers as the last one told, and the same defenders, or has them reversed. Only
    /// a fight that the reader has only just been told of counts.
    pub(super) fn echoes(&self, at: usize) -> ([bool; 2], bool) {
        let last =
            self.last_clash.filter(|last| self.deeds[*last].turn + 2 >= self.deeds[at].turn && self.prose.length() > 0);
        let Some((last, clash)) = last.and_then(|last| Some((&self.deeds[last], self.deeds[at].clash()?))) else {
            return Default::default();
        };
        let [struck, suffered] = last.clash().map_or([None; 2], |last| [last.attacker.wing, last.defender.wing]);
        let [attacker, defender] = [clash.attacker.wing, clash.defender.wing];
        let is_alike =
            last.clash().is_some_and(|last| (last.manner == ClashKind::Fire) == (clash.manner == ClashKind::Fire));
        let is_at_once = last.turn == self.deeds[at].turn;
        let same = [struck == attacker, suffered == defender && (is_at_once || struck == attacker)];
        (if is_alike { same } else { [false; 2] }, [suffered, struck] == [attacker, defender])
    }

    /// Whether the reader would know the party by its name.
    pub(super) fn is_known(&self, party: &Party) -> bool {
        self.cast.label(party).is_some_and(|label| *label != UnitLabel::Nameless)
    }

    pub(super) fn with_parties(&self, fact: Fact, Clash { attacker, defender, manner, .. }: &Clash) -> Fact {
        let fact = fact.with("who", attacker).with("whom", defender).with("side", attacker.side);
        let is_charge = *manner != ClashKind::Fire && self.cast.is_all(&attacker.troops, Arm::Cavalry);
        fact.with("enemy", defender.side)
            .tag("horse", is_charge)
            .tag("known_who", self.is_known(attacker))
            .tag("known_whom", self.is_known(defender))
    }

    fn about(&self, topic: &'static str, deed: &Deed, clash: &Clash) -> Fact {
        let fact = self.with_parties(Fact::of(topic, &deed.span), clash).tag("fire", clash.manner == ClashKind::Fire);
        fact.with("place", self.spot(deed.stage, clash.defender.square))
    }

    fn onset(&self, at: usize, clash @ Clash { attacker, defender, .. }: &Clash) -> Fact {
        let deed = &self.deeds[at];
        let topic = match clash.manner {
            ClashKind::Assault => "assault",
            ClashKind::Melee => "melee",
            ClashKind::Fire => "fire",
        };
        let bombards =
            |event| matches!(event, Event::Volley { volley: Volley::Bombard, side, .. } if side == attacker.side);
        let is_battery = self.cast.is_all(&attacker.troops, Arm::Artillery);
        let (same, is_counter) = self.echoes(at);
        let is_uneven = attacker.troops.len() >= 2 * defender.troops.len().max(2) && self.plot.defiance != Some(at);
        let is_alike = |it: &&Clash| {
            (it.manner, it.attacker.wing, it.defender.wing) == (clash.manner, attacker.wing, defender.wing)
        };
        let tries = self.deeds[..=at].iter().filter_map(Deed::clash).filter(is_alike).count();
        let counts_tries = clash.manner == ClashKind::Assault && tries > 1 && !self.plot.stands.contains_key(&at);
        let from = clash.came_from.map(|it| self.spot(deed.stage, it));
        let stance = self.spot(deed.stage, attacker.square);
        let target = self.spot(deed.stage, defender.square);
        let from = from.filter(|it| it.is_landmark && it.name != stance.name && it.name != target.name);
        let left_cover = from.as_ref().is_some_and(|it| deed.stage.1.opening.going(it.square).is(LandForm::COVER));
        let is_led = |general: &&UnitId| {
            self.cast.is_named(**general) && self.cast.label(attacker) != Some(&UnitLabel::Led(**general))
        };
        let fact = self.about(topic, deed, clash).with("turn", FactValue::Turn(deed.turn));
        fact.maybe("tries", counts_tries.then_some(tries))
            .maybe("from", from)
            .maybe("stance", Some(stance).filter(|it| it.is_landmark && it.name != target.name))
            .maybe("general", attacker.generals.last().filter(is_led).copied())
            .tag("battery", is_battery)
            .tag("guns", !is_battery && clash.events().any(bombards))
            .tag("skirmish", self.cast.by_wings && !clash.events().any(bombards))
            .tag("volley", !self.cast.by_wings && !is_battery)
            .tag("moved", clash.came_from.is_some())
            .tag("sally", left_cover)
            .tag(
                "remnant",
                defender.wing.is_some_and(|it| self.cast.wings[it.0].troops.len() >= 3 * defender.troops.len()),
            )
            .maybe("attackers", is_uneven.then_some(attacker.troops.len()))
            .maybe("defenders", is_uneven.then_some(defender.troops.len()))
            .tag("outnumbered", attacker.troops.len() * 2 <= defender.troops.len())
            .tag("again", same == [true, true])
            .tag("switch", same == [true, false])
            .tag("joins", same == [false, true])
            .tag("counter", is_counter)
    }

    /// Whether a deed's losses were the last of an army that broke by them.
    fn is_fatal(&self, at: usize, side: SideId) -> bool {
        let has_broken =
            self.cast.position.outcome == Some(Outcome { winner: Some(side.enemy()), ending: Ending::Broken });
        let mut later = self.deeds[at + 1..].iter().flat_map(Deed::gone);
        has_broken && self.deeds[at].turn == self.last_turn() && later.all(|unit| self.cast.unit(unit).side != side)
    }

    /// Whether it had lost strength in earlier fights, or in panics.
    fn is_worn(&self, at: usize, party: &Party) -> bool {
        let losses = self.deeds[..at].iter().flat_map(Deed::losses);
        losses.filter(|loss| party.troops.contains(&loss.unit)).count() > 1 && !self.cast.by_wings
    }

    fn result(&self, at: usize, clash @ Clash { attacker, defender, .. }: &Clash) -> Vec<Fact> {
        let deed = &self.deeds[at];
        let [paid, dealt] = [attacker, defender].map(|party| clash.gone(party));
        let [bled, hurt] = [attacker, defender].map(|party| {
            clash.losses_of(party).filter(|it| it.fate == Fate::Damaged).map(|it| usize::from(it.points)).sum::<usize>()
        });
        let about = |topic| {
            let fact = self.about(topic, deed, clash).maybe("points", (hurt > 0).then_some(hurt));
            fact.maybe("own_points", (bled > 0).then_some(bled))
        };
        // Where the party is the unit, to say that it was destroyed says all.
        let ended = |topic, party: &Party, slot, gone: &Vec<UnitId>| {
            let is_single = !self.cast.by_wings && gone.len() == 1
                || matches!(self.cast.label(party), Some(UnitLabel::Unit(it)) if *gone == [*it]);
            let routed = clash.losses_of(party).any(|loss| loss.fate == Fate::Routed);
            let fact = about(topic).tag("single", is_single).tag("routed", routed).tag("worn", self.is_worn(at, party));
            if is_single { fact.with(slot, gone.clone()) } else { fact.telling(slot, gone.clone()) }
        };
        let [recoiled, driven] = [attacker, defender].map(|party| clash.moved(party, Movement::FallBack));
        let back = |square| {
            Some(self.spot(deed.stage, square))
                .filter(|it| it.is_landmark && it.name != self.spot(deed.stage, defender.square).name)
        };
        let is_heavy = |party: &Party, points: usize| {
            3 * points >= self.cast.position.unit(party.troops[0]).health.full.into() && points > 1
        };
        let fact = match (clash.wipes_out(attacker), clash.wipes_out(defender)) {
            (true, true) => {
                let wiped = ended("wiped", defender, "dealt", &dealt);
                return vec![wiped, ended("shattered", attacker, "paid", &paid).tag("too", true)];
            }
            (false, true) => {
                let price = (!paid.is_empty())
                    .then(|| about("price").telling("paid", paid).tag("fatal", self.is_fatal(at, attacker.side)));
                return [ended("wiped", defender, "dealt", &dealt)].into_iter().chain(price).collect();
            }
            (true, false) => {
                let gain = (!dealt.is_empty()).then(|| about("consolation").telling("dealt", dealt));
                return [ended("shattered", attacker, "paid", &paid)].into_iter().chain(gain).collect();
            }
            _ if !paid.is_empty() && !dealt.is_empty() => {
                let fact =
                    about("traded").tag("better", dealt.len() > paid.len()).tag("worse", dealt.len() < paid.len());
                match self.are_alike(&paid, &dealt) {
                    true => fact.tag("alike", true).telling("each", dealt),
                    false => fact.telling("paid", paid).telling("dealt", dealt),
                }
            }
            _ if !dealt.is_empty() => about("dealt").telling("dealt", dealt),
            _ if !paid.is_empty() => about("paid").telling("paid", paid),
            _ => match (recoiled, driven) {
                (Some(_), Some(_)) => about("parted"),
                (None, Some(to)) => about("driven").maybe("back", back(to)),
                (Some(to), None) => about("recoiled").maybe("back", back(to)),
                (None, None) if bled + hurt == 0 => about("harmless"),
                (None, None) => {
                    about("hurt").tag("heavy", is_heavy(defender, hurt)).tag("costly", is_heavy(attacker, bled))
                }
            },
        };
        vec![fact]
    }

    /// Whether two sides' losses would be told in the same words.
    pub(super) fn are_alike(&self, ours: &[UnitId], theirs: &[UnitId]) -> bool {
        let kinds = |units: &[UnitId]| {
            let kinds = self.cast.by_kind(units).into_iter().map(|same| (&self.cast.unit(same[0]).kind, same.len()));
            units.iter().all(|id| self.cast.is_plain(*id)).then(|| kinds.collect::<Vec<_>>())
        };
        kinds(ours).is_some() && kinds(ours) == kinds(theirs)
    }
}
