//! One turn in words: a paragraph for each side's go.

use std::cmp::Reverse;

use super::actions::{self, Clash, Deed, Manner, March};
use super::places::on_flank;
use super::scene::Scene;
use super::wording::{number, several};
use crate::engine::battle::{Fate, SideId};
use crate::engine::rules::{Activation, Combat, Event, Loss};
use crate::words::counted;

/// In the short story, a side's go tells this many fights, and sums up the rest.
const MOST_CLASHES: usize = 4;
/// More marches than this are counted instead.
const MOST_MARCHES: usize = 3;

/// The side whose go the deed begins, if it does.
fn opener(deed: &Deed) -> Option<SideId> {
    let Deed::Other(entry) = deed else { return None };
    match entry.event {
        Event::Fortune { side, .. } | Event::ArmyMorale { side, .. } | Event::Activation { side, .. } => Some(side),
        _ => None,
    }
}

fn clashes<'d, 'c>(deeds: &'d [Deed<'c>]) -> impl Iterator<Item = &'d Clash<'c>> {
    deeds.iter().filter_map(|deed| if let Deed::Clash(clash) = deed { Some(clash) } else { None })
}

impl Scene<'_> {
    /// The first paragraph gives the turn, unless a heading has.
    pub fn tell(&self, has_heading: bool) -> Vec<String> {
        let deeds = actions::of(&self.step);
        let mut side = None;
        let same_go =
            |_: &Deed, next: &Deed| opener(next).is_none_or(|opens| side.replace(opens).is_none_or(|it| it == opens));
        let mut goes: Vec<Vec<String>> =
            deeds.chunk_by(same_go).map(|go| self.tell_go(go)).filter(|go| !go.is_empty()).collect();
        if goes.is_empty() {
            goes.push(vec![self.pick(["neither side stirred", "both armies stood their ground"]).to_owned()]);
        }
        // A quiet turn needs only one paragraph.
        if goes.iter().flatten().filter(|clause| !clause.starts_with('[')).count() <= 4 {
            goes = vec![goes.concat()];
        }
        if !has_heading {
            // A player's sentence has its own capital, which may be a name's, so it cannot follow a comma.
            let turn = self.step.turn.number;
            let when = match self.is_players_sentence(&goes[0][0]) {
                true => format!("turn {turn}: "),
                false => format!("on turn {turn}, "),
            };
            goes[0][0].insert_str(0, &when);
        }
        goes.into_iter().map(|go| self.teller.voice.paragraph(go)).collect()
    }

    fn tell_go(&self, deeds: &[Deed]) -> Vec<String> {
        let (cast, full) = (&self.teller.cast, self.teller.options.every_turn);
        let mut ranked: Vec<&Clash> = clashes(deeds).collect();
        ranked.sort_by_key(|clash| Reverse(clash.weight()));
        // A shot that missed is worth a sentence only when little else happened.
        let is_idle = |clash: &Clash| ranked.len() > 2 && clash.is_harmless() && clash.manner == Manner::Fire;
        let is_told = |clash: &Clash| {
            full || !is_idle(clash) && ranked.iter().take(MOST_CLASHES).any(|it| std::ptr::eq(*it, clash))
        };
        let marches = deeds.iter().filter(|deed| matches!(deed, Deed::March(_))).count();
        let mut clauses = Vec::new();
        let alike = |a: &Deed, b: &Deed| match (a, b) {
            (Deed::March(a), Deed::March(b)) => a.party.side == b.party.side,
            (Deed::Other(a), Deed::Other(b)) => {
                matches!((a.event, b.event), (Event::Arrival { .. }, Event::Arrival { .. }))
            }
            _ => false,
        };
        for run in deeds.chunk_by(alike) {
            match &run[0] {
                Deed::March(_) if full || marches <= MOST_MARCHES => clauses.extend(self.tell_marches(run)),
                Deed::Clash(clash) if is_told(clash) => clauses.extend(self.tell_clash(clash)),
                Deed::Posting { general, host } if full => {
                    let general = cast.generals(&[*general]);
                    clauses.push(format!(
                        "{general} {} {}",
                        self.pick(["rode over to", "went to join"]),
                        self.placed(host)
                    ));
                }
                Deed::March(_) | Deed::Clash(_) | Deed::Posting { .. } => {}
                Deed::Other(entry) => match entry.event {
                    Event::Command { side, .. } => clauses.extend(self.tell_command(side)),
                    Event::Arrival { .. } => {
                        let events = run
                            .iter()
                            .filter_map(|deed| if let Deed::Other(it) = deed { Some(it.event) } else { None });
                        clauses.extend(self.teller.arrivals(events));
                    }
                    _ => clauses.extend(self.tell_incident(entry)),
                },
            }
        }
        if !full && marches > MOST_MARCHES {
            clauses.extend(self.count_marches(deeds, clashes(deeds).any(is_told)));
        }
        let untold: Vec<&Clash> = clashes(deeds).filter(|clash| !is_told(clash)).collect();
        clauses.extend(self.sum_up(&untold, untold.len() < ranked.len()));
        clauses.retain(|clause| !clause.is_empty());
        let allowance = deeds.iter().find_map(|deed| match deed {
            Deed::Other(entry) => {
                if let Event::Activation { side, allowed, .. } = entry.event {
                    Some((side, allowed))
                } else {
                    None
                }
            }
            _ => None,
        });
        let is_rationed = self.step.stage.scenario.rules.settings.activation != Activation::Alternate;
        if let Some((side, allowed)) = allowance.filter(|_| full && is_rationed && !clauses.is_empty()) {
            clauses.extend(self.teller.noted(|| format!("{} had {}", cast.side(side), counted(allowed, "activation"))));
        }
        clauses
    }

    fn tell_command(&self, side: SideId) -> Vec<String> {
        let [attacker, other] = [side, side.enemy()].map(|side| self.teller.cast.side(side));
        let clause = match self.pick(["took", "lay", "won", "seized"]) {
            _ if self.step.events().any(|event| matches!(event, Event::Pass { .. })) => {
                format!("{other} held back, leaving the move to {attacker}")
            }
            "lay" => format!("the initiative lay with {attacker}"),
            verb => format!("{attacker} {verb} the initiative"),
        };
        [clause].into_iter().chain(self.teller.noted(|| self.dice_of_command(side))).collect()
    }

    /// Two to a sentence.
    fn tell_marches(&self, run: &[Deed]) -> Vec<String> {
        let marches = run.iter().filter_map(|deed| if let Deed::March(march) = deed { Some(march) } else { None });
        let tell = |(index, march): (usize, &March)| {
            // After the first, the reader knows whose they are.
            let (name, owner) = (self.name(&march.party), self.teller.cast.owning(march.party.side) + " ");
            let is_unnamed = march.party.members.iter().all(|id| self.teller.cast.unit(*id).name.is_none());
            match name.strip_prefix(&owner).filter(|_| index > 0 && is_unnamed) {
                Some(troops) => format!("the {troops} from {} {}", march.party.square, self.marched(march)),
                None => format!("{name} {}", self.marched(march)),
            }
        };
        let each: Vec<String> = marches.enumerate().map(tell).collect();
        each.chunks(2)
            .map(|pair| pair.join(if pair.len() > 1 { self.pick([", and ", ", while "]) } else { "" }))
            .collect()
    }

    fn count_marches(&self, deeds: &[Deed], besides: bool) -> Vec<String> {
        let noun = if self.combat() == Combat::Viktory { "wings" } else { "units" };
        let clause = |side: SideId| {
            let own = |deed: &Deed| matches!(deed, Deed::March(March { party, .. }) if party.side == side);
            let count = deeds.iter().filter(|deed| own(deed)).count();
            let (lead, owner) = (if besides { "meanwhile " } else { "" }, self.teller.cast.owning(side));
            (count > 1).then(|| {
                format!(
                    "{lead}{} of {owner} {noun} {}",
                    number(count),
                    self.pick(["were on the move", "took up new positions"])
                )
            })
        };
        SideId::BOTH.into_iter().filter_map(clause).collect()
    }

    /// The fights that were not told, in a sentence.
    fn sum_up(&self, untold: &[&Clash], besides: bool) -> Vec<String> {
        let losses: Vec<Loss> = untold.iter().flat_map(|clash| clash.losses()).collect();
        let only_fire = untold.iter().all(|clash| matches!(clash.manner, Manner::Fire | Manner::ApproachFire));
        match untold.first() {
            None => Vec::new(),
            Some(_) if !losses.is_empty() => self.teller.toll("in the other fighting ", &losses, self.combat()),
            Some(_) if besides && only_fire => vec![
                self.pick(["the rest of the shooting cost nobody anything", "other fire caused no loss"]).to_owned(),
            ],
            Some(_) if besides => vec!["the other fighting caused no loss".to_owned()],
            Some(first) => vec![format!(
                "{} fired {} without effect",
                self.teller.cast.side(first.attacker.side),
                several(untold.len(), "time")
            )],
        }
    }

    /// A few words for the turn's heading.
    pub fn headline(&self) -> String {
        let (cast, deeds) = (&self.teller.cast, actions::of(&self.step));
        let general = self.step.losses().find(|loss| cast.is_general(loss.unit) && cast.unit(loss.unit).name.is_some());
        let chief = clashes(&deeds).filter(|clash| !clash.is_harmless()).max_by_key(|clash| clash.weight());
        let happened = |wanted: fn(&Event) -> bool| self.step.events().any(|event| wanted(&event));
        let words = match (general, chief) {
            (Some(loss), _) => {
                format!("{} {}", cast.title(loss.unit), if loss.fate == Fate::Captured { "is taken" } else { "falls" })
            }
            _ if happened(|event| matches!(event, Event::ArmyMorale { passed: false, .. })) => {
                "an army gives way".to_owned()
            }
            (_, Some(Clash { manner, attacker, defender, .. })) => {
                let feature = self.spot(defender.square).feature();
                let flank = match self.flank(attacker.side, defender.square) {
                    "centre" => on_flank("centre"),
                    hand => format!("on {} {hand}", cast.owning(attacker.side)),
                };
                match (manner, feature) {
                    (Manner::Assault | Manner::Melee, Some(feature)) => {
                        format!("{} {feature}", self.pick(["the fight for", "the struggle for", "the contest for"]))
                    }
                    (Manner::Assault | Manner::Melee, None) => {
                        format!("{} {flank}", self.pick(["a clash", "close quarters", "hard fighting"]))
                    }
                    (_, Some(feature)) => format!("{feature} under fire"),
                    (_, None) => format!("{} {flank}", self.pick(["fire tells", "powder and shot"])),
                }
            }
            _ if happened(|event| matches!(event, Event::Arrival { .. })) => "reinforcements".to_owned(),
            _ if happened(|event| matches!(event, Event::Search { found: true, .. })) => "a ford is found".to_owned(),
            _ if happened(|event| matches!(event, Event::Move { .. })) => {
                self.pick(["manoeuvres", "jockeying for position"]).to_owned()
            }
            _ if clashes(&deeds).next().is_some() => "much noise, little harm".to_owned(),
            _ => "a lull".to_owned(),
        };
        self.teller.voice.capital(&words)
    }
}
