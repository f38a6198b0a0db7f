//! The odds: exact for a Francesia combat, sampled for anything else.
