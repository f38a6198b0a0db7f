//! Seeds and checks that are the same on every machine and in every release.

use unicode_normalization::UnicodeNormalization;

use crate::engine::rules::mix;

/// The seeds that we usually make are below this, because spreadsheets round long numbers.
pub const SEED_LIMIT: u64 = 1_000_000_000;

/// For a game by email, out of two fresh seeds. A player could try every one of nine digits against the results that he
/// has seen. This has 15, which is as many as a spreadsheet keeps.
pub fn long_seed([first, second]: [u64; 2]) -> u64 {
    const LEAST: u64 = 100_000_000_000_000;
    LEAST + (first % SEED_LIMIT * SEED_LIMIT + second % SEED_LIMIT) % (9 * LEAST)
}

/// FNV-1a. Saved campaigns and batches depend on it.
pub fn hash(bytes: impl IntoIterator<Item = u8>) -> u64 {
    const OFFSET_BASIS: u64 = 0xCBF2_9CE4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01B3;
    bytes.into_iter().fold(OFFSET_BASIS, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME))
}

/// The seed of the battle of this name. Systems differ over the letter case and accents of a file's name, so those are
/// evened out.
pub fn for_battle(seed: u64, name: &str) -> u64 {
    let name: String = name.nfc().flat_map(char::to_lowercase).collect();
    mix(seed, hash(name.bytes())) % SEED_LIMIT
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
