//! Parity gates: each compares a fast path with its plain reference.
//!
//! A gate is a numbered list of independent cases. A case folds everything it saw into a digest, and
//! digests add up to a [`Signature`], so cases may run in any order and on any number of threads. At
//! one [`Scale`] the signature is the same on every target.
//!
//! ```
//! use pocketply_core::gate::{self, Report, Scale, Workspace};
//!
//! // On firmware this is a `static`: it is too large for a small stack.
//! let mut workspace = Box::new(Workspace::new());
//! let mut total = Report::EMPTY;
//! for gate in gate::all() {
//!     total = total.merge(gate.run(Scale::SelfTest, &mut workspace));
//! }
//! assert_eq!(total.mismatches, 0);
//! ```

mod case;
mod report;

pub(crate) use case::Case;
pub use report::{Mismatch, Report, Signature};

/// Every gate, in a fixed order.
pub fn all() -> impl Iterator<Item = &'static Gate> + Clone {
    const GAMES: &[&[Gate]] =
        &[crate::drop7::gates::GATES, crate::stacker::gates::GATES, crate::edge::gates::GATES];
    GAMES.iter().copied().flatten()
}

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

/// The storage that gates lend to their searches. It holds nothing from one case to the next.
pub struct Workspace {
    pub(crate) drop7: crate::drop7::gates::Storage,
    shared: Shared,
}

/// Two games' gates take turns in one place, because the handheld has no RAM for both.
#[expect(clippy::large_enum_variant, reason = "there is no heap, and the two are of a size")]
enum Shared {
    Stacker(crate::stacker::gates::Storage),
    Edge(crate::edge::gates::Storage),
}

const _: () = assert!(
    size_of::<crate::edge::gates::Storage>() <= size_of::<crate::stacker::gates::Storage>()
);

impl Shared {
    // Constants are copied straight into place, where a constructor would go through the stack.
    const STACKER: Self = Self::Stacker(crate::stacker::gates::Storage::EMPTY);
    const EDGE: Self = Self::Edge(crate::edge::gates::Storage::EMPTY);
}

impl Workspace {
    /// All zero bytes, so that a `static` one takes no flash.
    #[expect(
        clippy::new_without_default,
        reason = "`Default` would invite building it on the stack"
    )]
    pub const fn new() -> Self {
        Self { drop7: crate::drop7::gates::Storage::EMPTY, shared: Shared::STACKER }
    }

    #[inline(never)]
    pub(crate) fn stacker(&mut self) -> &mut crate::stacker::gates::Storage {
        if !matches!(self.shared, Shared::Stacker(_)) {
            self.shared = Shared::STACKER;
        }
        let Shared::Stacker(storage) = &mut self.shared else { unreachable!() };
        storage
    }

    #[inline(never)]
    pub(crate) fn edge(&mut self) -> &mut crate::edge::gates::Storage {
        if !matches!(self.shared, Shared::Edge(_)) {
            self.shared = Shared::EDGE;
        }
        let Shared::Edge(storage) = &mut self.shared else { unreachable!() };
        storage
    }
}

/// One comparison of a fast path with its reference.
#[derive(Debug)]
pub struct Gate {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    /// The number of cases at each scale, smallest scale first.
    pub(crate) cases: [u32; 3],
    pub(crate) check: fn(&mut Case, &mut Workspace),
}

impl Gate {
    /// A name such as `drop7/fair-leaf`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it compares, in a few words.
    pub fn about(&self) -> &'static str {
        self.about
    }

    /// The number of cases at `scale`.
    pub fn cases(&self, scale: Scale) -> u32 {
        scale.pick(self.cases)
    }

    /// Runs every case.
    pub fn run(&self, scale: Scale, workspace: &mut Workspace) -> Report {
        (0..self.cases(scale)).fold(Report::EMPTY, |report, index| {
            report.merge(self.run_case(scale, index, workspace))
        })
    }

    /// Runs one case. Its result depends on the gate, `scale` and `index` alone.
    pub fn run_case(&self, scale: Scale, index: u32, workspace: &mut Workspace) -> Report {
        let mut case = Case::new(self.name, scale, index);
        (self.check)(&mut case, workspace);
        case.report()
    }
}
