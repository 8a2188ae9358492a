//! Drop7: the rules of Hardcore and Classic, and three searches for Hardcore.
//!
//! A [`Game`] plays by the rules with some [`Luck`]. A [`Solver`] takes the game's [`Position`] and
//! gives a [`Decision`], by the [`Fair`], the [`Exact`] or the [`learned`] search. The rules and
//! the first two follow
//! keshavsaharia/drop7-bench to the last bit.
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
mod board;
mod cell;
pub mod d7p;
mod decision;
mod event;
mod exact;
mod fair;
mod game;
#[cfg(any(test, feature = "gates"))]
pub(crate) mod gates;
#[cfg(any(test, feature = "gates"))]
pub mod inspect;
mod kernel;
mod key;
mod leaf;
mod leaf_cache;
pub mod learned;
mod luck;
mod mode;
mod nibbles;
mod position;
#[cfg(any(test, feature = "gates"))]
mod probes;
#[cfg(any(test, feature = "gates"))]
pub mod reference;
mod settings;
mod solver;
mod square;
mod turn;
mod wave;

pub use board::{Board, FloatingDisc, ParseBoardError};
pub use cell::{Cell, Deal, Disc};
pub use decision::{Counters, Decision};
pub use event::{End, Event, Played, Wave};
pub use game::{Game, MoveError};
pub use kernel::Instructions;
pub use leaf::Profile;
pub use leaf_cache::LeafSlot;
pub use luck::{Luck, Origin, Reveal, Script, Seeded, Stream};
pub use mode::Mode;
pub use position::{Position, Rise};
pub use settings::{Engine, Exact, Fair, MAX_DEPTH, MAX_STRATA, Preset, SettingError};
pub use solver::Solver;
pub use square::{Column, Square, Squares};
