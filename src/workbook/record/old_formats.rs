//! What the Records of earlier releases lack or spell otherwise, for battles and campaigns alike.
//!
//! The readers ask here, and give the rest of the program today's values. Only the latest format is ever written.

use crate::engine::rules::{RulesEdition, Settings};

/// The edition of a battle or campaign whose Record names none.
pub const UNNAMED_EDITION: RulesEdition = RulesEdition::First;

/// What a run of a battle had for each setting that its Record lacks: the rules as they were before it was added.
pub(super) fn unrecorded_settings() -> Settings {
    Settings::default().under(UNNAMED_EDITION)
}

/// Mends the settings of a run that was recorded before there were editions.
pub(super) fn upgrade_settings(settings: &mut Settings) {
    settings.drop_idle_flank_bonus();
}

/// Format 1's checks covered only ASCII letters, digits and a few `signs`.
pub(super) fn is_checked_in_format_1(letter: char, signs: &str) -> bool {
    letter.is_ascii_alphanumeric() || signs.contains(letter)
}
