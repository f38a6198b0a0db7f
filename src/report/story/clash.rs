//! One engagement in words. Whoever suffers a loss is always the last to be named before it.

use super::actions::{Clash, Manner, March, Party};
use super::scene::Scene;
use super::wording::{number, several};
use crate::engine::battle::{Arm, Fate, Position, Posture, SideId};
use crate::engine::rules::{Combat, Event, Loss, MeleeResult, Movement, Volley};
use crate::words::listed;

impl Scene<'_> {
    pub fn tell_clash(&self, clash: &Clash) -> Vec<String> {
        let mut clauses =
            if self.combat() == Combat::Viktory { self.between_wings(clash) } else { self.between_units(clash) };
        clauses.extend(self.teller.cast.fates_of_generals(&clash.losses()));
        clauses.extend(self.teller.noted(|| self.dice_of(clash)));
        clauses
    }

    /// `Rupert's Horse rode up to c3 and charged Parliament's foot on the hill at c2`.
    fn onset(&self, clash: &Clash) -> String {
        let Clash { attacker, defender, .. } = clash;
        let has_guns = self.is_all(attacker, Arm::Artillery)
            || clash.events().any(
                |event| matches!(event, Event::Volley { volley: Volley::Bombard, side, .. } if side == attacker.side),
            );
        let in_ring = |field: &Position| {
            self.teller.cast.troops(&defender.members).iter().any(|id| field.unit(*id).posture == Posture::Ring)
        };
        let ring = if in_ring(self.step.before) && in_ring(&self.step.turn.end) { "the ring of " } else { "" };
        let target = format!("{ring}{}", self.placed(defender));
        let verb = match clash.manner {
            Manner::Melee => {
                let went_on = self.pick(["fought on against", "kept up the struggle with", "stayed locked with"]);
                return format!("{} {} {target}", self.name(attacker), went_on);
            }
            Manner::ApproachFire => {
                let (owner, from) = (self.teller.cast.owning(attacker.side), self.mention(attacker.square).within());
                let verb = self.pick(["opened on", "played on", "took aim at"]);
                return format!("{owner} guns {from} {verb} {target}");
            }
            Manner::Fire if has_guns => self.pick(["bombarded", "opened up on", "cannonaded"]),
            Manner::Fire if self.combat() == Combat::Viktory => self.pick(["skirmished with", "sniped at"]),
            Manner::Fire => self.pick(["fired on", "shot at", "opened fire on", "loosed a volley at"]),
            Manner::Assault if self.is_all(attacker, Arm::Cavalry) => self.pick(["charged", "bore down on", "fell on"]),
            Manner::Assault => self.pick(["attacked", "went in against", "assaulted", "closed with"]),
        };
        match clash.came_from {
            Some(square) => {
                let march = March { party: Party { square, ..attacker.clone() }, to: attacker.square, joined: false };
                format!("{} {} and {verb} {target}", self.name(&march.party), self.marched(&march))
            }
            None if self.pick(["placed", "from"]) == "from" => {
                format!("from {}, {} {verb} {target}", self.mention(attacker.square).name(), self.name(attacker))
            }
            None => format!("{} {verb} {target}", self.placed(attacker)),
        }
    }

    fn is_wiped_out(&self, party: &Party, losses: &[Loss]) -> bool {
        let is_gone = |id| losses.iter().any(|loss| loss.unit == id && loss.fate != Fate::Damaged);
        self.teller.cast.troops(&party.members).into_iter().all(is_gone)
    }

    /// Francesia: whole units are lost, and the square is held or cleared.
    fn between_wings(&self, clash: &Clash) -> Vec<String> {
        let (cast, losses, onset) = (&self.teller.cast, clash.losses(), self.onset(clash));
        let sides = [clash.attacker.side, clash.defender.side];
        if losses.is_empty() {
            let nothing = match clash.events().any(|event| matches!(event, Event::Save { .. })) {
                true => self.pick([", but every hit was shaken off", ", though no hit did lasting harm"]),
                false if clash.manner == Manner::Assault => self.pick([", but nobody landed a blow", ", to no effect"]),
                false => self.pick([", without effect", ", but hit nothing", ", to no purpose"]),
            };
            return vec![onset + nothing];
        }
        let [attacker, defender] = sides.map(|side| cast.side(side));
        let fight =
            if clash.manner == Manner::Assault { self.pick(["the fight", "the struggle"]) } else { "the firing" };
        let bill = match (sides.map(|side| cast.bill(side, &losses, false)), self.pick(["lost", "cost"])) {
            ([Some(paid), Some(dealt)], "lost") => format!("{defender} lost {dealt}, while {attacker} lost {paid}"),
            ([Some(paid), Some(dealt)], _) => format!("{fight} cost {defender} {dealt}, and {attacker} {paid}"),
            ([None, Some(dealt)], "lost") => format!("{defender} lost {dealt}"),
            ([None, Some(dealt)], _) => format!("{fight} cost {defender} {dealt}"),
            ([Some(paid), None], "lost") => format!("it went badly: {attacker} lost {paid}"),
            ([paid, _], _) => format!("the only result was to cost {attacker} {}", paid.unwrap_or_default()),
        };
        let (spot, advanced) = (self.spot(clash.defender.square), clash.moved(sides[0], Movement::Advance).is_some());
        let ground = spot.feature().unwrap_or_else(|| "the ground".to_owned());
        let result = match [&clash.attacker, &clash.defender].map(|party| self.is_wiped_out(party, &losses)) {
            [true, true] => "nothing was left of either wing".to_owned(),
            [true, false] => {
                self.pick(["nothing was left of the attackers", "that was the end of the attacking wing"]).to_owned()
            }
            [false, true] if advanced => format!(
                "{} {ground}",
                self.pick([
                    "with the defenders gone, the attackers took",
                    "that cleared the way, and the victors occupied"
                ])
            ),
            [false, true] => self.pick(["that finished the defenders", "the defenders were wiped out"]).to_owned(),
            [false, false] if clash.manner == Manner::Assault && cast.bill(sides[1], &losses, false).is_some() => {
                match self.pick(["held", "", "kept", ""]) {
                    "held" => format!("the defenders held {ground}"),
                    "kept" => "the attack got no further".to_owned(),
                    _ => String::new(),
                }
            }
            [false, false] => String::new(),
        };
        [onset].into_iter().chain(self.reserves(clash)).chain([bill, result]).collect()
    }

    fn reserves(&self, clash: &Clash) -> Option<String> {
        let spent = |by: SideId| clash.events().filter(|event| event.spender() == Some(by)).count();
        let (side, count) = match SideId::BOTH.map(spent) {
            [0, 0] => return None,
            [count, 0] => (SideId::First, count),
            [0, count] => (SideId::Second, count),
            _ => return Some(self.pick(["both sides threw in reserves", "each side drew on the reserves"]).to_owned()),
        };
        let reserves = if count == 1 { "a reserve".to_owned() } else { format!("{} reserves", number(count)) };
        Some(format!("{} {} {reserves}", self.teller.cast.side(side), self.pick(["threw in", "spent", "called on"])))
    }

    /// The Civil War rules: one unit against another, losing points and ground.
    fn between_units(&self, clash: &Clash) -> Vec<String> {
        let onset = self.onset(clash);
        let [attackers, defenders] =
            [&clash.attacker, &clash.defender].map(|party| self.what_befell(clash, party.side));
        let tied = clash.events().any(|event| matches!(event, Event::Melee { result: MeleeResult::Tied, .. }));
        let onset = match &defenders {
            Some(fate) => format!("{onset}, who {fate}"),
            None if attackers.is_some() => onset,
            None if tied => onset + ", but neither could gain the upper hand",
            None if clash.manner == Manner::Fire => onset + self.pick([", without effect", ", but did no harm"]),
            None => onset + self.pick([", but neither side could make an impression", "; neither gave an inch"]),
        };
        let lead = if defenders.is_none() {
            self.pick(["it was the attackers who", "the attackers had the worst of it, and"])
        } else {
            "the attackers"
        };
        vec![onset, attackers.map(|fate| format!("{lead} {fate}")).unwrap_or_default()]
    }

    /// `lost two points and fell back to c1`.
    fn what_befell(&self, clash: &Clash, side: SideId) -> Option<String> {
        let cast = &self.teller.cast;
        let mut parts = Vec::new();
        for event in clash.events() {
            match event {
                Event::Melee { unit, result: MeleeResult::Won, .. } if cast.unit(unit).side == side => {
                    parts.push(self.pick(["won the round", "had the better of it"]).to_owned());
                }
                Event::Loss(Loss { unit, fate, points, .. })
                    if cast.unit(unit).side == side && !cast.is_general(unit) =>
                {
                    let (last, points) = if points == 1 {
                        ("point".to_owned(), "a point".to_owned())
                    } else {
                        (several(points, "point"), several(points, "point"))
                    };
                    match (fate, parts.last_mut()) {
                        (Fate::Damaged, Some(won)) => *won += &format!(" at a cost of {points}"),
                        (Fate::Damaged, None) => parts.push(format!("lost {points}")),
                        (Fate::Routed, _) => parts.push(format!("routed, taking their last {last} with them")),
                        _ => parts.extend([format!("lost their last {last}"), "were destroyed".to_owned()]),
                    }
                }
                Event::UnitMorale { unit, passed: true, .. } if cast.unit(unit).side == side => {
                    parts.push(self.pick(["stood their ground", "kept their nerve"]).to_owned());
                }
                Event::Move { side: mover, kind, to, .. } if mover == side => parts.push(match kind {
                    Movement::Advance => format!("{} {to}", self.pick(["followed up to", "pressed on to"])),
                    _ => format!(
                        "{} {}",
                        self.pick(["fell back", "gave ground, retiring", "recoiled"]),
                        self.mention(to).entered()
                    ),
                }),
                _ => {}
            }
        }
        let link = if parts.last().is_some_and(|last| last.ends_with("ground") || last.ends_with("nerve")) {
            "but"
        } else {
            "and"
        };
        (!parts.is_empty()).then(|| listed(parts, link))
    }
}
