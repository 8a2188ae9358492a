//! A gate as its game defines it.

use super::{Case, Report};

/// How many cases a gate runs, and how hard they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Scale {
    /// A few seconds in all on a 125 MHz Cortex-M0+.
    SelfTest,
    /// Under a minute in all on an emulated microcontroller.
    Small,
    /// Some seconds in all on a desktop.
    Full,
}

impl Scale {
    /// Every scale, smallest first.
    pub const ALL: &'static [Self] = &[Self::SelfTest, Self::Small, Self::Full];

    /// The name used on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::SelfTest => "self-test",
            Self::Small => "small",
            Self::Full => "full",
        }
    }

    /// Chooses among one value a scale, smallest scale first.
    pub(crate) const fn pick<T: Copy>(self, values: [T; 3]) -> T {
        values[self as usize]
    }
}

/// One comparison of a fast path with its reference. `S` is the storage that its game's gates share.
pub(crate) struct Check<S> {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    /// The number of cases at each scale, smallest scale first.
    pub(crate) cases: [u32; 3],
    pub(crate) check: fn(&mut Case, &mut S),
}

impl<S> Check<S> {
    pub(crate) fn run_case(&self, scale: Scale, index: u32, storage: &mut S) -> Report {
        let mut case = Case::new(self.name, scale, index);
        (self.check)(&mut case, storage);
        case.report()
    }
}
