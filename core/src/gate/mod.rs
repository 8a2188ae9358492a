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

mod benchmark;
mod case;
mod check;
mod report;

pub use benchmark::{Benchmark, Race, Timing, Turn};
pub use case::Case;
pub(crate) use check::Check;
pub use check::Scale;
pub use report::{Mismatch, Report, Signature};

pub use crate::all_gates::{Gate, Workspace, all, drop7_position, stacker_position};
