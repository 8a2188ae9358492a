//! A fast path and its reference, to be timed on any target.

use core::hint::black_box;

use super::Signature;

/// What one side of a benchmark did in one turn. Both sides must do the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Turn {
    items: u64,
    digest: u64,
}

impl Turn {
    /// Counts `items` whose answer was `bits`.
    #[inline]
    pub fn add(&mut self, items: u64, bits: u64) {
        self.items += items;
        self.digest = (self.digest.rotate_left(23) ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    /// One item for each of `inputs`, which the optimiser cannot see through.
    #[inline]
    pub fn over<T>(inputs: &[T], mut answer: impl FnMut(&T) -> u64) -> Self {
        let mut turn = Self::default();
        inputs.iter().for_each(|input| turn.add(1, answer(black_box(input))));
        turn
    }

    /// The items counted.
    pub fn items(&self) -> u64 {
        self.items
    }

    /// A digest of their answers.
    pub fn signature(&self) -> Signature {
        Signature(self.digest)
    }
}

/// Times a fast side and then its reference, each for any number of turns.
pub type Race<'a> = &'a mut dyn FnMut(&mut dyn FnMut() -> Turn, &mut dyn FnMut() -> Turn);

/// A row of your own for `pocketply bench`, which a chip can also [time](Self::time).
///
/// ```
/// use pocketply_core::gate::{Benchmark, Turn};
///
/// const ONES: Benchmark = Benchmark::new("mine/ones", "words", |race| {
///     let words: [u32; 1000] = core::array::from_fn(|n| n as u32 * 77_777);
///     race(
///         &mut || Turn::over(&words, |word| word.count_ones().into()),
///         &mut || Turn::over(&words, |word| (0..32).map(|bit| u64::from(word >> bit & 1)).sum()),
///     );
/// });
///
/// let start = std::time::Instant::now();
/// let timing = ONES.time(&mut || start.elapsed().as_nanos() as u64).unwrap();
/// assert_eq!(timing.items, 1000);
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Benchmark {
    /// Such as `mine/leaf`.
    pub name: &'static str,
    /// What it counts, in the plural.
    pub unit: &'static str,
    /// Prepares its inputs, which is not timed, and then calls the race once.
    pub enter: fn(Race<'_>),
}

/// One turn of each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Timing {
    /// What each side counted.
    pub items: u64,
    /// The fast side's ticks.
    pub fast: u64,
    /// The reference's ticks.
    pub reference: u64,
}

impl Benchmark {
    /// See the fields.
    pub const fn new(name: &'static str, unit: &'static str, enter: fn(Race<'_>)) -> Self {
        Self { name, unit, enter }
    }

    /// Times one turn of each side by `ticks`, such as a cycle counter. It is `None` if their
    /// answers differ, or if they did not race.
    pub fn time(&self, ticks: &mut dyn FnMut() -> u64) -> Option<Timing> {
        let mut timing = None;
        (self.enter)(&mut |fast, reference| {
            let (start, turn, between, answer, end) =
                (ticks(), fast(), ticks(), reference(), ticks());
            let (fast, reference) = (between.wrapping_sub(start), end.wrapping_sub(between));
            timing = (turn == answer).then_some(Timing { items: turn.items, fast, reference });
        });
        timing
    }
}
