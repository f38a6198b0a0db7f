//! A war's entries in the Campaign Record. They come after the battles.

use std::collections::VecDeque;

use crate::campaign::rules::war::War;
use crate::campaign::rules::war::map::{Levy, MapWar, March, ProvinceContest, Season};
use crate::campaign::rules::war::politics::{ActionTaken, PoliticalRound, PoliticalScore, Politics};
use crate::words::Worded;
use crate::workbook::record::rows::{RecordRows, RecordValues, or_empty};

pub fn add(rows: &mut RecordRows, war: &War) {
    match war {
        War::Politics(politics) => add_politics(rows, politics),
        War::Map(map) => add_map(rows, map),
    }
}

fn add_politics(rows: &mut RecordRows, Politics { sides, score, rounds }: &Politics) {
    let figures =
        |score: &PoliticalScore| score.tokens.into_iter().chain(score.demoralisation).map(|it| it.to_string());
    rows.add_all("politics", figures(score).chain(sides.clone()));
    for PoliticalRound { battle, winner, deed, score } in rounds {
        let [die, needed] = [0, 1].map(|index| or_empty(deed.and_then(|deed| deed.roll).map(|roll| roll[index])));
        let rest = [battle.to_string(), or_empty(*winner), or_empty(deed.map(|deed| deed.action)), die, needed];
        rows.add_all("round", figures(score).chain(rest));
    }
}

fn add_map(rows: &mut RecordRows, MapWar { owners, stations, seasons }: &MapWar) {
    rows.add("map", &[]);
    owners.iter().for_each(|(province, realm)| rows.add("owner", &[province, realm]));
    stations.iter().for_each(|(army, province)| rows.add("station", &[army, province]));
    for (number, Season { ceded, marches, clashes, is_over, taken, levies }) in (1..).zip(seasons) {
        rows.add("season", &[&number, &if *is_over { "over" } else { "under way" }]);
        ceded.iter().for_each(|(province, realm)| rows.add("ceded", &[province, &or_empty(realm.as_ref())]));
        for March { army, realm, from, order, to, outcome, setback, end, units: [before, after] } in marches {
            let outcome = or_empty(*outcome);
            let setback = or_empty(*setback);
            let end = or_empty(end.as_ref());
            rows.add("march", &[army, realm, from, order, to, &outcome, &setback, &end, before, after]);
        }
        for ProvinceContest { province, holder, attackers } in clashes {
            rows.add("clash", &[province, holder]);
            attackers.iter().for_each(|army| rows.add("attacker", &[army]));
        }
        taken.iter().for_each(|(province, realm)| rows.add("taken", &[province, realm]));
        for Levy { kind, army, realm, province, units } in levies {
            rows.add("levy", &[kind, army, realm, province, units]);
        }
    }
}

/// `None` if the entry is a war's and cannot be read. `battles` is how many the books have.
pub fn take(war: &mut Option<War>, entry: &str, row: RecordValues, battles: usize) -> Option<()> {
    let text = |col: usize| row.text(col).to_owned();
    let filled = |col: usize| Some(text(col)).filter(|it| !it.is_empty());
    let score = || {
        Some(PoliticalScore {
            tokens: [row.number(0)?, row.number(1)?],
            demoralisation: [row.number(2)?, row.number(3)?],
        })
    };
    match (entry, war) {
        ("politics", war) => {
            *war = Some(War::Politics(Politics { sides: [text(4), text(5)], score: score()?, rounds: Vec::new() }))
        }
        ("round", Some(War::Politics(politics))) => politics.rounds.push(PoliticalRound {
            battle: row.number(4).filter(|battle| *battle < battles)?,
            winner: row.maybe(5, |side| side.parse().ok().filter(|side| *side < 2))?,
            deed: row
                .maybe(6, Worded::from_word)?
                .map(|action| ActionTaken { action, roll: row.number(7).zip(row.number(8)).map(Into::into) }),
            score: score()?,
        }),
        ("map", war) => *war = Some(War::Map(MapWar::default())),
        ("owner", Some(War::Map(map))) => drop(map.owners.insert(text(0), text(1))),
        ("station", Some(War::Map(map))) => drop(map.stations.insert(text(0), text(1))),
        ("season", Some(War::Map(map))) => {
            map.seasons.push(Season { is_over: row.text(1) == "over", ..Season::default() })
        }
        ("ceded", Some(War::Map(map))) => map.seasons.last_mut()?.ceded.push((text(0), filled(1))),
        ("march", Some(War::Map(map))) => map.seasons.last_mut()?.marches.push(March {
            army: text(0),
            realm: text(1),
            from: text(2),
            order: Worded::from_word(row.text(3))?,
            to: text(4),
            outcome: row.maybe(5, Worded::from_word)?,
            setback: row.maybe(6, Worded::from_word)?,
            end: filled(7),
            units: [row.number(8)?, row.number(9)?],
        }),
        ("clash", Some(War::Map(map))) => {
            map.seasons.last_mut()?.clashes.push_back(ProvinceContest {
                province: text(0),
                holder: text(1),
                attackers: VecDeque::new(),
            });
        }
        ("attacker", Some(War::Map(map))) => map.seasons.last_mut()?.clashes.back_mut()?.attackers.push_back(text(0)),
        ("taken", Some(War::Map(map))) => map.seasons.last_mut()?.taken.push((text(0), text(1))),
        ("levy", Some(War::Map(map))) => map.seasons.last_mut()?.levies.push(Levy {
            kind: Worded::from_word(row.text(0))?,
            army: text(1),
            realm: text(2),
            province: text(3),
            units: row.number(4)?,
        }),
        _ => {}
    }
    Some(())
}
