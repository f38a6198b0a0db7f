//! One sort for all the code that is not in a hurry.
//!
//! The standard library's sorts are compiled afresh wherever they are called, at several kilobytes a time. These share
//! one copy, which sorts places in the list, and they are all stable.

use std::cmp::Ordering;

pub trait ColdSort<T> {
    fn cold_sort(&mut self)
    where
        T: Ord;

    fn cold_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Each item's key is worked out once, in the order of the list, unless there is nothing to sort.
    fn cold_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> ColdSort<T> for [T] {
    fn cold_sort(&mut self)
    where
        T: Ord,
    {
        self.cold_sort_by(T::cmp);
    }

    fn cold_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps_to_sort(self.len(), &|a, b| compare(&self[a], &self[b]));
        make_swaps(self, &swaps);
    }

    fn cold_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if self.len() < 2 {
            return;
        }
        let keys: Vec<K> = self.iter().map(key).collect();
        let swaps = swaps_to_sort(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
        make_swaps(self, &swaps);
    }
}

/// For each place in turn, the place to swap it with. It is empty if the list is in order already.
#[inline(never)]
fn swaps_to_sort(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..len).all(|place| compare(place - 1, place).is_le()) {
        return Vec::new();
    }
    let mut sources: Vec<usize> = (0..len).collect();
    sources.sort_by(|a, b| compare(*a, *b));
    for place in 0..len {
        // An item from an earlier place has been swapped away by now, so follow it.
        let mut source = sources[place];
        while source < place {
            source = sources[source];
        }
        sources[place] = source;
    }
    sources
}

fn make_swaps<T>(items: &mut [T], swaps: &[usize]) {
    for (place, source) in swaps.iter().enumerate() {
        items.swap(place, *source);
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::ColdSort;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for len in 0..200 {
            let list: Vec<(u8, usize)> = (0..len).map(|place| (random.random_range(0..20), place)).collect();
            let mut expected = list.clone();
            expected.sort_by_key(|(key, _)| *key);

            let mut by_key = list.clone();
            by_key.cold_sort_by_key(|(key, _)| *key);
            assert_eq!(by_key, expected);

            let mut by_comparison = list.clone();
            by_comparison.cold_sort_by(|a, b| a.0.cmp(&b.0));
            assert_eq!(by_comparison, expected);

            let mut whole = list;
            whole.cold_sort();
            assert_eq!(whole, expected);
        }
    }
}
