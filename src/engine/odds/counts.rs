//! Counted results. They stay whole numbers until they are shown, so the order of adding cannot change a figure.

/// How often each whole number came up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Histogram(Vec<u64>);

impl Histogram {
    #[inline]
    pub fn add(&mut self, value: usize) {
        self.make_room(value + 1);
        self.0[value] += 1;
    }

    pub fn merge(&mut self, other: &Self) {
        self.make_room(other.0.len());
        for (count, more) in self.0.iter_mut().zip(&other.0) {
            *count += more;
        }
    }

    #[inline]
    fn make_room(&mut self, values: usize) {
        if self.0.len() < values {
            self.0.resize(values, 0);
        }
    }

    /// The share of each value, from 0 to the greatest that was seen, or to `most` if that is more.
    pub fn spread(&self, most: usize) -> Spread {
        let total = self.0.iter().sum::<u64>().max(1) as f64;
        let mut chances: Vec<f64> = self.0.iter().map(|count| *count as f64 / total).collect();
        chances.resize(chances.len().max(most + 1), 0.0);
        Spread(chances)
    }
}

/// The chance of each whole number, from 0 up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spread(pub Vec<f64>);

impl Spread {
    pub fn mean(&self) -> f64 {
        self.0.iter().enumerate().map(|(value, chance)| value as f64 * chance).sum()
    }

    /// The least value that at least this share of results do not exceed. The share is above 0.
    pub fn quantile(&self, share: f64) -> usize {
        const ROUNDING: f64 = 1e-12;
        let mut so_far = 0.0;
        for (value, chance) in self.0.iter().enumerate() {
            so_far += chance;
            if so_far >= share - ROUNDING {
                return value;
            }
        }
        self.0.len().saturating_sub(1)
    }
}

/// So many of so many runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    pub count: u64,
    pub runs: u64,
}

impl Share {
    pub fn chance(self) -> f64 {
        self.count as f64 / self.runs.max(1) as f64
    }

    /// Wilson's 95% interval, which stays honest for few runs and for results that never or always came up.
    pub fn interval(self) -> [f64; 2] {
        const Z: f64 = 1.959_963_984_540_054;
        let chance = self.chance();
        let runs = self.runs.max(1) as f64;
        let pull = Z * Z / runs;
        let reach = Z * (chance * (1.0 - chance) / runs + pull / (4.0 * runs)).sqrt();
        let [low, high] = [-reach, reach].map(|reach| (chance + pull / 2.0 + reach) / (1.0 + pull));
        [low.clamp(0.0, chance), high.clamp(chance, 1.0)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_is_wilsons_even_when_nothing_came_up() {
        let rounded = |count, runs| Share { count, runs }.interval().map(|end| (end * 1e4).round() / 1e4);
        assert_eq!(rounded(50, 100), [0.4038, 0.5962]);
        assert_eq!(rounded(0, 20), [0.0, 0.1611]);
        assert_eq!(rounded(20, 20), [0.8389, 1.0]);
    }

    #[test]
    fn a_histogram_gives_its_mean_and_quantiles() {
        let mut seen = Histogram::default();
        for value in [1, 1, 2, 4] {
            seen.add(value);
        }
        let spread = seen.spread(5);
        assert_eq!(spread.0, [0.0, 0.5, 0.25, 0.0, 0.25, 0.0]);
        assert_eq!(spread.mean(), 2.0);
        assert_eq!([0.05, 0.5, 0.6, 1.0].map(|it| spread.quantile(it)), [1, 1, 2, 4]);
    }
}
