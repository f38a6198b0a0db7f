use super::*;
use crate::campaign::rules::war::WarKind;

fn settings() -> CampaignSettings {
    CampaignSettings::usual(WarKind::Politics)
}

fn war(tokens: [u16; 2], demoralisation: [u16; 2]) -> Politics {
    let score = PoliticalScore { tokens, demoralisation };
    let rounds = vec![PoliticalRound { battle: 0, winner: Some(0), score, ..PoliticalRound::default() }];
    Politics { sides: ["Grayrock", "Bluderia"].map(str::to_owned), score, rounds }
}

#[test]
fn the_authors_proclamation_needed_five_or_less() {
    let offer = |tokens, points| {
        let choices = war(tokens, points).choices(&settings());
        let (_, offer) = choices.into_iter().find(|(action, _)| *action == PoliticalAction::Proclaim)?;
        Some(offer)
    };
    assert!(offer([4, 1], [1, 3]).unwrap().starts_with("On 5 or less"));
    assert!(offer([5, 1], [0, 9]).unwrap().starts_with("On 5 or less"));
    assert!(offer([3, 2], [1, 2]).unwrap().starts_with("On 2 or less"));
    assert_eq!(offer([3, 2], [2, 0]), None);
}

#[test]
fn each_action_moves_the_tokens_that_it_should() {
    let after = |action, roll| war([3, 2], [0, 0]).score.after(0, ActionTaken { action, roll }).tokens;
    assert_eq!(after(PoliticalAction::Claim, None), [4, 2]);
    assert_eq!(after(PoliticalAction::Agitate, Some(ActionRoll { die: 4, needed: 4 })), [3, 1]);
    assert_eq!(after(PoliticalAction::Agitate, Some(ActionRoll { die: 5, needed: 4 })), [3, 2]);
    assert_eq!(after(PoliticalAction::Seize, Some(ActionRoll { die: 2, needed: 2 })), [4, 1]);
    assert_eq!(after(PoliticalAction::Seize, Some(ActionRoll { die: 3, needed: 2 })), [3, 2]);
    assert_eq!(after(PoliticalAction::Proclaim, Some(ActionRoll { die: 1, needed: 1 })), [3, 2]);
    assert_eq!(after(PoliticalAction::Proclaim, Some(ActionRoll { die: 2, needed: 1 })), [2, 2]);
}

#[test]
fn every_two_points_take_one_from_command() {
    let penalty = |points| war([2, 2], [0, points]).command_penalty("Bluderia", &settings());
    assert_eq!([0, 1, 2, 3, 4].map(penalty), [0, 0, 1, 1, 2]);
}
