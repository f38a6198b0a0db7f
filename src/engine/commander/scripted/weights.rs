//! What each commander cares for, as weights. A unit is worth 360.
//!
//! `benches/commanders/tuning.rs` finds most of them by self-play, and names those that are set by hand.

use super::stakes::must_seek_battle;
use crate::engine::battle::SideId;
use crate::engine::rules::{Combat, Game};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doctrine {
    Attack,
    Defend,
    /// The expert's habit.
    Wary,
}

/// Declares [`Weights`] from a table with a row for each weight: its values where wings fight, by doctrine; the same
/// where single units do; and its values for playing to a Victory sheet, by the kind of combat.
macro_rules! weights {
    ($($(#[doc = $help:literal])+ $name:ident: $wings:expr, $units:expr, $victory:expr;)+) => {
        #[derive(Clone, Debug)]
        pub struct Weights { $($(#[doc = $help])+ pub $name: i32,)+ }

        const fn of_wings(doctrine: usize) -> Weights {
            Weights { $($name: $wings[doctrine],)+ }
        }

        const fn of_units(doctrine: usize) -> Weights {
            Weights { $($name: $units[doctrine],)+ }
        }

        const fn for_victory(combat: usize) -> Weights {
            Weights { $($name: $victory[combat],)+ }
        }

        #[cfg(test)]
        impl Weights {
            /// Each weight with its name, for tuning.
            #[allow(dead_code, reason = "only the benchmark tunes")]
            pub fn by_name(&mut self) -> Vec<(&'static str, &mut i32)> {
                vec![$((stringify!($name), &mut self.$name),)+]
            }
        }
    };
}

static OF_WINGS: [Weights; 3] = [of_wings(0), of_wings(1), of_wings(2)];
static OF_UNITS: [Weights; 3] = [of_units(0), of_units(1), of_units(2)];
static FOR_VICTORY: [Weights; 3] = [for_victory(0), for_victory(1), for_victory(2)];

impl Doctrine {
    /// All but a defender play by a Victory sheet alone, unless the side has nothing left to try but a fight.
    #[inline]
    pub fn weights(self, game: &Game, side: SideId) -> &'static Weights {
        let combat = game.settings().combat;
        if game.scenario().script.has_victory_sheet() && self != Self::Defend && !must_seek_battle(game, side) {
            Weights::for_victory(combat)
        } else {
            self.usual_weights(combat)
        }
    }

    #[inline]
    pub fn usual_weights(self, combat: Combat) -> &'static Weights {
        let by_doctrine = if combat == Combat::Viktory { &OF_WINGS } else { &OF_UNITS };
        &by_doctrine[self as usize]
    }
}

impl Weights {
    pub fn for_victory(combat: Combat) -> &'static Self {
        match combat {
            Combat::Viktory => &FOR_VICTORY[0],
            Combat::StrengthPoints => &FOR_VICTORY[1],
            Combat::Rating => &FOR_VICTORY[2],
        }
    }
}

const UNUSED: [i32; 3] = [0; 3];

// Attack, defend and wary under Francesia combat, and then under Civil War combat. Last, for a Victory sheet under
// Francesia combat, strength points and combat ratings.
weights! {
    /// The urge to fight at the start. It is what a step nearer the enemy is worth.
    urge: [14, -40, 0], [8, -40, 2], [-45, -2, -15];
    /// Added for every four turns gone.
    impatience: [8, 0, 16], [6, 0, 10], [7, 4, 24];
    /// Added for each lull.
    restlessness: [120, 0, 132], [27, 0, 27], [138, 20, 5];
    /// Added for each sixteenth of the troops on the field by which it has the advantage.
    confidence: [3, 8, 28], [4, 17, 4], [19, 3, 14];
    /// Added while the enemy holds more objectives.
    chagrin: [-1, 40, -2], [-15, 5, -15], [-47, -7, -93];
    /// In place of all those while it holds more.
    contentment: [16, -40, 20], [15, -40, 15], [16, 15, 15];
    /// Added for each sixth of a unit that it loses on balance in a turn of shooting.
    sting: [91, 165, 62], [3, 19, 3], [18, 6, 7];
    /// Added too, for each unit that it has then lost more than the enemy.
    smart: [61, 17, 78], [6, 13, 6], [84, 13, 3];
    /// An army that began with no more than this share of the enemy's units, in 16ths, keeps its ground.
    resignation: [0, 9, 0], [0, 9, 0], UNUSED;
    /// How much more a loss dealt counts than a loss taken, in 64ths.
    keenness: [4, 33, 6], [69, 52, 40], [17, -94, -71];
    /// Added to that for every 64 of urge.
    zeal: [30, 40, 14], [151, 41, 100], [29, 22, 19];
    /// Added to that against troops in an objective.
    bounty: [16, 11, 24], [27, 44, 27], [16, 27, 27];
    /// Added to that for each unit in the enemy wing.
    giant_killing: [-1, -6, -4], UNUSED, [-10, 0, 0];
    /// The least gain for which it takes the turn, if the enemy could take it instead.
    denial: [0, 0, -60], [-5, 0, -5], [-139, -2, 53];
    /// The same, if he has passed.
    opportunity: [0, 0, 0], [13, 0, 13], [-63, -3, -2];
    /// Asked of every move, so that wings do not shuffle about.
    effort: [6, 5, 6], [10, 10, 10], [3, 3, 3];
    /// Asked too of a move away from the enemy.
    pride: [52, 12, 40], [43, 4, 20], [11, 83, 15];
    /// How much more a step counts near its goal, in 16ths. It makes one wing arrive before another sets out.
    focus: [8, 8, 8], [2, 2, 2], [4, 1, 3];
    /// How much more a step counts for each unit that takes it, in 64ths.
    bulk: [11, 35, 4], UNUSED, [13, 0, 0];
    /// For each step by which a wing is out of the battle, while there is any urge.
    lagging: [53, 119, 23], [24, 10, 14], [26, 2, 21];
    /// For the last step into touch with the enemy, in 16ths of the urge.
    contact: [7, 2, 10], [13, 4, 13], [8, 36, 9];
    /// For each step nearer an objective that it lacks, while the sides hold as many.
    hunger: [27, 63, 51], [13, 18, 13], [27, 13, 13];
    /// Added while the enemy holds more.
    need: [53, 4, 259], [12, 6, 12], [53, 12, 12];
    /// Added for each of the last eight turns that has come.
    haste: [12, 6, 65], [20, 45, 20], [12, 20, 20];
    /// For taking an objective.
    prize: [331, 413, 26], [71, 454, 71], [331, 71, 71];
    /// For standing in one that the enemy is near.
    garrison: [79, 600, 24], [17, 150, 17], [79, 17, 17];
    /// For each step beyond two from any objective, while it has no urge.
    muster: [133, 204, 116], [105, 21, 105], [133, 105, 105];
    /// For standing in cover, beyond what it saves against the enemy who is near now.
    cover: [12, 120, 22], [14, 80, 14], [14, 7, 5];
    /// The same, for each unit.
    shelter: [5, 25, 2], UNUSED, [13, 0, 0];
    /// Asked of a move out of cover, and more of a wing of over two units.
    roots: [41, 450, 23], [7, 120, 7], [40, 2, 7];
    /// Of what the enemy could gain by his best attack. This and the next six are in 16ths.
    threat: UNUSED, [11, 4, 11], [0, 2, 27];
    /// Of what all his wings could gain.
    threats: [29, 24, 18], [7, 7, 9], [24, 1, 20];
    /// Of what he could gain with one more move.
    far_threat: [10, 8, 8], UNUSED, [11, 0, 0];
    /// Of what he could gain by fire from where he is.
    galling: [62, 16, 28], [2, 3, 2], [40, 1, 1];
    /// Of what the wing could gain by its next attack.
    opening: [16, 6, 18], UNUSED, [11, 0, 0];
    /// Of what it could gain with one more move.
    far_opening: [4, 0, 10], UNUSED, [4, 0, 0];
    /// Of what it could gain by fire from where it is.
    field_of_fire: [15, 12, 36], [17, 20, 28], [21, 9, 207];
    /// For a joining, which leaves one wing to activate where there were two.
    joining: [315, 255, 210], UNUSED, [482, 0, 0];
    /// For each pair of units that a joining brings together.
    concentration: [118, 63, 92], UNUSED, [203, 0, 0];
    /// For each unit that it brings a general.
    leadership: [377, 190, 200], UNUSED, [453, 0, 0];
    /// For each unit that it brings to guns, times their hits in sixths.
    escort: [2, 11, 12], UNUSED, [7, 0, 0];
    /// Of what a joining would gain, in 64ths, for each step by which it is nearer than four.
    rally: [9, 8, 13], UNUSED, [1, 0, 0];
    /// For having a friend in the next square.
    line: UNUSED, [10, 10, 10], [0, 1, 6];
    /// For a search for a ford that would lead to the enemy, in 16ths of the urge.
    fording: [32, 0, 32], [48, 0, 48], [28, 4, 82];
    /// For standing in a slow river.
    wading: [59, 28, 152], [59, 203, 59], [5, 66, 225];
    /// Added for a unit's last strength point.
    last_point: UNUSED, [321, 487, 321], [0, 386, 0];
    /// Added for its last but one.
    frailty: UNUSED, [0; 3], [0, 199, 0];
    /// For the square that a unit is driven from.
    ground: UNUSED, [64, 62, 64], [0, 32, 0];
    /// What a point of combat rating is worth, in quarters, when it is lost to fire.
    rating: UNUSED, [29, 46, 29], [0, 0, 25];
    /// How much a lost melee counts, in 64ths.
    melee: UNUSED, [64; 3], [0, 0, 574];
    /// What horse loses of its pull towards the enemy, in 64ths, so that it waits for the foot.
    rein: UNUSED, [0; 3], [0, 31, 12];

    /// The rest count only in a scenario. This is the urge while the Victory sheet would give it the battle.
    biding: [0, -40, 0], [14, -40, 14], [-18, 18, 67];
    /// Added to the urge at other times.
    pressing: [-45; 3], [0; 3], [-101, -9, 10];
    /// What it loses of its caution by the last turn of a battle that it is losing, in 64ths.
    despair: [40; 3], [40; 3], [42, 36, 48];
    /// What it gains in caution while it is winning, and more for each sixteenth by which it is outnumbered.
    wariness: [13; 3], [4; 3], [20, 20, 28];
    /// That more.
    elusion: [8; 3], [10; 3], [13, 8, 4];
    /// What it would give to take the turn while it is winning, so that the enemy cannot.
    stalling: [200; 3], UNUSED, [316, 0, 0];
    /// For each step nearer a place, by the troops who must be there.
    duty: [286; 3], [12; 3], [551, 7, 15];
    /// The same for those who must leave the field.
    flight: [160; 3], [160; 3], [411, 59, 209];
    /// The same for each unit, where each that leaves earns points.
    plunder: [71; 3], [40; 3], [195, 12, 65];
    /// The same for those who hunt a general, or other troops whose loss decides.
    pursuit: [78; 3], [50; 3], [117, 18, 254];
    /// The share of those pulls, in 64ths, that is felt by troops who are to shut an exit.
    sentry: [64; 3], [64; 3], [23, 102, 30];
    /// Added to them for each unit by which the wing is more than three, in 128ths.
    heft: [0; 3], UNUSED, [73, 0, 0];
    /// How much more a lesser aim counts than its share of the battle. At 64, a half counts as three quarters.
    thoroughness: [0; 3], [0; 3], [35, 13, 95];
    /// The time that it allows for a march, in 16ths of what is likely.
    margin: [55; 3], [20; 3], [54, 29, 2];
    /// What it allows for turning the enemy out of a place, in sixths of a turn.
    storming: [31; 3], [5; 3], [2, 12, 3];
    /// The strides that a place seems farther off for each enemy in it, against each unit of the wing.
    deterrence: [16; 3], [13; 3], [12, 15, 44];
    /// The hurry, in 64ths, from which a wing that is bound for points will not stop to join another.
    parting: [61; 3], UNUSED, [108, 0, 0];
    /// What a joining loses of its worth in the last turn, in 64ths, and less in the turns before.
    lateness: [0; 3], UNUSED, [61, 0, 0];
    /// Added to the pull of a place as time runs out.
    dash: [800; 3], [100; 3], [165, 16, 10];
    /// For being in the place.
    tenure: [1024; 3], [100; 3], [580, 80, 51];
    /// Added in the turn in which that counts, and less in the turns before.
    reckoning: [2188; 3], [1101; 3], [3920, 825, 531];
    /// The share of those that the troops in support feel. This and the next three are in 64ths.
    leash: [31; 3], [52; 3], [42, 22, 30];
    /// What the troops who must be there keep of their pull towards the enemy, while there is time.
    distraction: [33; 3], [48; 3], [38, 2, 2];
    /// What their support keeps of it.
    support: [52; 3], [64; 3], [54, 62, 61];
    /// What they lose of their fear as time runs out.
    daring: [7; 3], [6; 3], [7, 24, 60];
    /// Added to their keenness against an enemy who stands in their way.
    resolve: [16; 3], [5; 3], [21, 17, 21];
    /// Added to that as time runs out.
    frenzy: [32; 3], [40; 3], [41, 8, 144];
    /// For each step by which it is not between the enemy and the place.
    screen: [22; 3], [6; 3], [20, 13, 44];
    /// The same, where he must be kept out of it.
    blocking: [40; 3], [24; 3], [45, 5, 100];
    /// Added to its keenness against troops who hold a place or run for an exit.
    quarry: [14; 3], [24; 3], [5, 54, 25];
    /// Added against those in a place in the last turn, and less in the turns before.
    eviction: [270; 3], [400; 3], [72, 401, 154];
    /// Added against those next to a place.
    outworks: [0; 3], [0; 3], [20, 59, 57];
    /// Added against those whose loss decides.
    price: [47; 3], [32; 3], [10, 32, 11];
    /// Taken off for troops who must leave the field.
    shyness: [78; 3], [16; 3], [46, 6, 8];
    /// Taken off while it is winning.
    restraint: [34; 3], [8; 3], [4, 23, 0];
    /// Added where losses dealt win the battle.
    bloodlust: [16; 3], [5; 3], [22, 17, 0];
    /// Taken off where losses taken lose it.
    thrift: [8; 3], [18; 3], [3, 12, 129];
    /// Taken off for a wing with a general, or other troops, whose loss decides.
    prudence: [56; 3], [48; 3], [8, 48, 48];
    /// What its last unit counts for while it is winning, in 64ths of such a general.
    survival: [400; 3], [400; 3], [649, 153, 341];
    /// The losses that it expects in each turn to come, in 16ths, and so keeps reserve points for. 0 if the end of the
    /// battle is no reason to spend them.
    hoarding: [0; 3], UNUSED, [4, 0, 0];
    /// For each enemy unit that could reach such a wing.
    care: [73; 3], [62; 3], [29, 62, 200];
}
