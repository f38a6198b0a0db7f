//! The Status of an order, as the Moves sheet and the log of moves give it.

use crate::campaign::rules::war::map::{MapOrder, March, MarchOutcome, Season, Setback};

pub const UNDER_WAY: &str = "under way";

/// What has come of the order so far.
pub fn status(march: &March, season: &Season) -> String {
    let mut told = Vec::new();
    told.extend(progress(march, season));
    if season.is_over {
        told.extend(misfortune(march));
    }
    told.join("; ")
}

/// `None` if there is only its setback to tell.
fn progress(march: &March, season: &Season) -> Option<String> {
    let from = &march.from;
    let to = &march.to;
    Some(match (march.order, march.outcome) {
        (_, Some(MarchOutcome::Forestalled)) => format!("cancelled: a friend higher on Moves was entering {to}"),
        (_, Some(MarchOutcome::Blocked)) => format!("cancelled: a friend stayed in {to}"),
        (_, Some(MarchOutcome::Met)) => format!("met by the enemy in {from}"),
        (_, Some(MarchOutcome::Cut)) => "attacked, so lent no units".to_owned(),
        (_, Some(MarchOutcome::Lent)) => "lent its units".to_owned(),
        _ if !season.is_over => UNDER_WAY.to_owned(),
        _ if march.setback.is_some() => return None,
        (MapOrder::Hold, _) => format!("held {from}"),
        (MapOrder::Move, _) => format!("entered {to}"),
        (MapOrder::Support, _) => format!("stood by: {to} fought no battle next to {from}"),
    })
}

fn misfortune(march: &March) -> Option<String> {
    let goal = march.goal();
    let end = march.end.as_deref().unwrap_or_default();
    Some(match march.setback? {
        Setback::Destroyed => "left with no troops".to_owned(),
        Setback::Surrendered => format!("beaten in {goal}, and surrendered"),
        Setback::Recalled => format!("moved by hand to {end}"),
        _ if end == march.from => format!("beaten in {goal}, and went back to {end}"),
        _ => format!("beaten in {goal}, and retreated to {end}"),
    })
}
