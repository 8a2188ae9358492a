//! Drop7: the rules of Hardcore and Classic, and three searches for Hardcore.
//!
//! A [`Game`] plays by the rules with some [`Luck`]. A [`Solver`] takes the game's [`Position`] and
//! gives a [`Decision`], by the [`Learned`], the [`Fair`] or the [`Exact`] search. The rules and
//! the last two follow keshavsaharia/drop7-bench to the last bit.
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

#[cfg(any(target_arch = "x86_64", all(target_arch = "wasm32", target_feature = "simd128")))]
mod avx2;
mod kernel;
mod leaf;
pub mod learned;
#[cfg(any(test, feature = "gates"))]
pub(crate) mod proof;
mod rules;
mod search;
mod session;

pub use kernel::Instructions;
pub use leaf::Profile;
#[cfg(any(test, feature = "gates"))]
pub use proof::{inspect, reference};
pub use rules::{
    Board, Cell, Chance, Column, Deal, Disc, End, Event, FloatingDisc, Game, Luck, Mode, MoveError,
    Origin, ParseBoardError, Played, Position, Reveal, Rise, Script, Seeded, Square, Squares,
    Stream, Wave, notation,
};
pub use search::{
    Counters, Decision, Engine, Exact, Fair, LeafSlot, Learned, MAX_DEPTH, MAX_STRATA, Preset,
    SettingError, Setup, Solver,
};
pub use session::{Input, Pilot, Request, Session, Stage, d7p};
