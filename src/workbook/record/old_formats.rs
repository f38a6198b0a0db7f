//! What the Records of earlier releases lack or spell otherwise, for battles and campaigns alike.
//!
//! The readers ask here, and give the rest of the program today's values. Only the latest format is ever written.
//! What is on the other sheets cannot be upgraded so: see `BoardEdition` for old boards, and `verify` for old Results.

use crate::engine::rules::{Combat, RulesEdition, Settings};

/// The edition of a battle or campaign whose Record names none.
pub const UNNAMED_EDITION: RulesEdition = RulesEdition::First;

/// What a run of a battle had for each setting that its Record lacks: the rules as they were before it was added.
pub(super) fn unrecorded_settings() -> Settings {
    Settings::default().under(UNNAMED_EDITION)
}

/// The first release took a `flank_bonus` under Civil War combat, and never counted it. This takes such a one out of
/// a battle that names no edition, and tells whether there was one.
pub fn drop_idle_flank_bonus(settings: &mut Settings) -> bool {
    let is_idle = settings.edition == UNNAMED_EDITION && settings.combat != Combat::Viktory;
    if !is_idle || settings.flank_bonus == 0 {
        return false;
    }
    settings.flank_bonus = 0;
    true
}

/// Format 1's checks covered only ASCII letters, digits and a few `signs`.
pub(super) fn is_checked_in_format_1(letter: char, signs: &str) -> bool {
    letter.is_ascii_alphanumeric() || signs.contains(letter)
}
