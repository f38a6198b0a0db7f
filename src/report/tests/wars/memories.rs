//! What a campaign remembers of a battle that was really fought, and what it says of that in later ones.

use super::super::reader::check_style;
use super::super::{fought, sketch, subject, voiced};
use crate::engine::battle::{Fate, UnitId};
use crate::engine::rules::Preset;
use crate::report::ReportSubject;
use crate::report::chances::ChancesByTurn;
use crate::report::document::Document;
use crate::report::story::fact::FactValue;
use crate::report::story::prose::Prose;
use crate::report::story::saga::{CampaignContext, Feat};
use crate::report::story::{self, Story};
use crate::words::Worded;

#[test]
fn a_battle_is_remembered_for_what_its_log_shows() {
    let mut recalled = Vec::new();
    for (seed, preset) in (0..24).zip(Preset::ALL.iter().cycle()) {
        let mut sketch = sketch(*preset);
        for (number, unit) in (1..).zip(&mut sketch.setup.units) {
            unit.name = Some(format!("Regiment {number}"));
        }
        let chronicle = fought(&sketch, seed, None);
        let mut losses = chronicle.casualties();
        losses.retain(|loss| loss.fate != Fate::Damaged);
        let chances = &ChancesByTurn::default();
        let memory = story::tell(&subject(&chronicle, &[]), &voiced("historian"), None, chances).memory;

        if let Some(crux) = memory.crux {
            let (Some(FactValue::Turn(turn)), Some(FactValue::Count(count))) = (crux.get("turn"), crux.get("count"))
            else {
                panic!()
            };
            assert!((1..=losses.iter().filter(|loss| loss.turn == *turn).count()).contains(count));
            let mut prose = Prose::new(None, seed, std::iter::empty());
            prose.say(crux);
            check_style(&Document { title: String::new(), blocks: prose.finish() });
        }
        for (unit, feat) in &memory.feats {
            let side = sketch.setup.units.get(unit.index()).map(|unit| unit.side);
            if let Feat::Destroyed(score) = feat {
                assert!(*score <= losses.iter().filter(|loss| Some(loss.side) != side).count());
            }
        }

        let mut context = CampaignContext::default();
        context.pasts.insert(UnitId(0), (Feat::Returned, "Oxmoor".to_owned()));
        context.pasts.extend(memory.feats.into_iter().map(|(unit, feat)| (unit, (feat, "Oxmoor".to_owned()))));
        let again = ReportSubject { context: Some(context), ..subject(&chronicle, &[]) };
        for voice in ["historian", "plain", "Royalists"].map(voiced) {
            let Story { lines, .. } = story::tell(&again, &voice, again.writer(&voice.voice).unwrap(), chances);
            for line in lines.into_iter().filter(|line| ["veterans", "epitaph"].contains(&line.fact.topic)) {
                let Some(FactValue::Units(named)) = line.fact.get("named") else { panic!() };
                assert!(named.iter().all(|unit| again.context.as_ref().unwrap().pasts.contains_key(unit)));
                assert!(line.fact.topic == "veterans" || losses.iter().any(|loss| loss.id == named[0]));
                recalled.push(line.fact.topic);
            }
        }
    }
    assert!(recalled.contains(&"veterans") && recalled.contains(&"epitaph"));
}
