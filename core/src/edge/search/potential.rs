//! The colour potential, which rewards using some colours up early.
//!
//! The last pieces then share few colours, and fit more often. For a colour, `left` is its sides on
//! pieces not yet laid, and `spare` is `left` less its sides on laid pieces that face an empty cell.

use super::EDGE;

/// Edges that one unit of potential is worth.
const WEIGHT: f32 = 0.15;
/// How much `spare` counts beside `left`.
const SPARE_FACTOR: f32 = 0.3;

/// The potential's logarithms in fixed point. Build it once, and lend it to every search.
#[derive(Clone, Debug)]
pub struct Potential {
    /// What is lost when `left` falls from the index.
    pub(crate) loss: [u16; 256],
    /// What is gained when `spare` falls from the index, which is an `i8`.
    pub(crate) gain: [i16; 256],
}

impl Potential {
    /// A puzzle that has more sides of one colour is not short of fits, and is searched without it.
    pub(crate) const MAX_SIDES: usize = i8::MAX as usize;
    /// It fades to nothing over this many last cells.
    pub(crate) const FADE: usize = 16;
    /// For storage that is filled before it is read.
    pub(crate) const UNSET: Self = Self { loss: [0; _], gain: [0; _] };

    /// Computes the table, with the same bits on every target.
    pub fn new() -> Self {
        let mut potential = Self::UNSET;
        potential.fill();
        potential
    }

    pub(crate) fn fill(&mut self) {
        let fixed = |factor: f32, of: f32| factor * WEIGHT * EDGE as f32 * libm::logf(of);
        self.gain.fill(fixed(SPARE_FACTOR, 0.5) as i16);
        for count in -1..=i8::MAX {
            let index = usize::from(count as u8);
            self.loss[index] = fixed(1.0, f32::from(count) + 2.0) as u16;
            self.gain[index] = fixed(SPARE_FACTOR, f32::from(count) + 2.5) as i16;
        }
    }
}

impl Default for Potential {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_holds_the_logarithms() {
        let table = Potential::new();
        for count in i8::MIN..=i8::MAX {
            let (index, n) = (usize::from(count as u8), f64::from(count));
            let gain = 0.15 * 0.3 * (n + 2.5).max(0.5).ln() * 65536.0;
            assert!((f64::from(table.gain[index]) - gain).abs() < 1.1, "{count}");
            let loss = 0.15 * (n + 2.0).ln() * 65536.0;
            assert!(count < 0 || (f64::from(table.loss[index]) - loss).abs() < 1.1, "{count}");
        }
    }
}
