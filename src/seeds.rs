//! Seeds and checks that are the same on every machine and in every release.

use unicode_normalization::UnicodeNormalization;

use crate::engine::rules::mix;

/// FNV-1a. Saved campaigns and batches depend on it.
pub fn hash(bytes: impl IntoIterator<Item = u8>) -> u64 {
    bytes.into_iter().fold(0xCBF2_9CE4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3))
}

/// The seed of the battle of this name. It is below 10^9, as drawn seeds are. Systems differ over the letter case
/// and accents of a file's name, so those are evened out.
pub fn for_battle(seed: u64, name: &str) -> u64 {
    let name: String = name.nfc().flat_map(char::to_lowercase).collect();
    mix(seed, hash(name.bytes())) % 1_000_000_000
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_gives_the_published_values() {
        assert_eq!([hash(*b"a"), hash(*b"foobar")], [0xAF63_DC4C_8601_EC8C, 0x8594_4171_F739_67E8]);
    }

    #[test]
    fn a_seed_follows_the_name_however_a_system_spells_it() {
        assert_eq!(for_battle(7, "Mu\u{308}hle"), for_battle(7, "MÜHLE"));
        assert_ne!(for_battle(7, "ford"), for_battle(7, "fort"));
        assert_ne!(for_battle(7, "ford"), for_battle(8, "ford"));
    }
}
