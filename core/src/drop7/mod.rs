//! Drop7: the rules of four modes, a learned search for all of them, and two more for Hardcore and Blitz.
//!
//! A [`Solver`] takes a [`Position`] and an [`Engine`], and gives a [`Decision`]. A [`Game`] plays by the
//! rules, and a [`Session`] runs one in real time. The layers below have the finer types. The rules
//! and the fair and exact searches follow keshavsaharia/drop7-bench to the last bit.
//!
//! ```
//! use pocketply_core::drop7::{Fair, Game, Mode, Seeded, Solver};
//! use pocketply_core::Budget;
//!
//! let mut game = Game::new(Mode::Hardcore, Seeded::new(0x3e9c_0007));
//! let mut solver = Solver::new(&mut [], &mut []);
//! let fair = Fair::new(3, 5)?;
//! while let Some(position) = game.position() {
//!     let decision = solver.fair(&position, fair, Budget::unlimited(), &mut |_| {})?;
//!     let Some(column) = decision.column else { break };
//!     game.play(column)?;
//! }
//! assert_eq!((game.score(), game.moves()), (140_047, 45));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod leaf;
pub mod learned;
#[cfg(any(test, feature = "gates"))]
pub(crate) mod proof;
pub mod rules;
pub mod search;
pub mod session;

#[cfg(any(test, feature = "gates"))]
#[doc(hidden)] // For our own benchmarks and vectors.
pub use proof::{inspect, reference};
pub use rules::{
    Board, Column, Deal, Disc, Game, Luck, Mode, Position, Rise, Script, Seeded, Stream, notation,
};
pub use search::{
    Bookmark, Decision, Engine, Fair, LeafSlot, Preset, SearchError, Solver, Thinker,
};
pub use session::{Session, d7p};
