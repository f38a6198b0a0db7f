//! The few colours that a picture is kept in. A byte for each pixel makes a file a third of the size.

use std::cmp::Reverse;
use std::collections::HashMap;

use color_quant::NeuQuant;
use resvg::tiny_skia::Pixmap;

use crate::sorting::ColdSort;

/// Red, green, blue and opacity.
type Pixel = [u8; 4];

/// Twice as many look no better, and weigh a twelfth more. A film keeps the 128th for itself.
pub const COLOURS: u8 = 127;
/// So many of the commonest colours are kept exactly: the paper, the ink, the ground and the counters.
const MOST_EXACT: usize = 32;
/// The rest are learnt from no more than so many pixels of each colour, so that a lone counter keeps its colour
/// against acres of paper.
const MOST_OF_A_COLOUR: usize = 24;
const LEARNS_FROM_ONE_IN: i32 = 2;
/// The network cannot settle on fewer pixels.
const FEWEST_TO_LEARN_FROM: usize = 20_000;

pub struct FewColours {
    exact: Vec<Pixel>,
    /// Its colours follow the exact ones.
    network: NeuQuant,
    /// The index of each colour that has been looked up.
    known: HashMap<Pixel, u8>,
}

/// Each stretch of pixels of one colour. A map is mostly long ones.
fn runs(picture: &Pixmap) -> impl Iterator<Item = &[Pixel]> {
    let (pixels, _) = picture.data().as_chunks();
    pixels.chunk_by(|a, b| u32::from_ne_bytes(*a) == u32::from_ne_bytes(*b))
}

impl FewColours {
    pub fn of(samples: &[Pixmap]) -> Self {
        let mut counts = HashMap::<Pixel, usize>::new();
        let mut training = Vec::<Pixel>::new();
        for run in samples.iter().flat_map(runs) {
            let count = counts.entry(run[0]).or_default();
            let wanted = MOST_OF_A_COLOUR.saturating_sub(*count);
            training.extend(&run[..run.len().min(wanted)]);
            *count += run.len();
        }
        let training = training.repeat(FEWEST_TO_LEARN_FROM.div_ceil(training.len().max(1)));

        let mut exact: Vec<Pixel> = counts.keys().copied().collect();
        exact.cold_sort_by_key(|colour| (Reverse(counts[colour]), *colour));
        exact.truncate(MOST_EXACT);
        let network = NeuQuant::new(LEARNS_FROM_ONE_IN, usize::from(COLOURS) - exact.len(), training.as_flattened());
        let known = exact.iter().copied().zip(0..).collect();
        Self { exact, network, known }
    }

    /// The red, green and blue of each in turn.
    pub fn table(&self) -> Vec<u8> {
        let mut table = Vec::new();
        for colour in &self.exact {
            table.extend(&colour[..3]);
        }
        table.extend(self.network.color_map_rgb());
        table
    }

    /// Each pixel's place in the table.
    pub fn indices(&mut self, picture: &Pixmap) -> Vec<u8> {
        let mut indices = Vec::with_capacity(picture.pixels().len());
        for run in runs(picture) {
            let nearest = || (self.exact.len() + self.network.index_of(&run[0])) as u8;
            let index = *self.known.entry(run[0]).or_insert_with(nearest);
            indices.resize(indices.len() + run.len(), index);
        }
        indices
    }
}
