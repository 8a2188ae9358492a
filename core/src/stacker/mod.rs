//! A Tetris-style stacker: its [`Rules`], a move generator and a beam search.
//!
//! A [`Bot`] takes a [`Position`] and gives a [`Plan`]. A [`Player`] deals and plays a seeded game, and a
//! [`Session`] runs one in real time. A [`LearnedBot`] is stronger, where there is room for its [`Network`].
//! The layers below have the finer types.
//!
//! ```
//! use pocketply_core::stacker::{Bot, Player, Preset};
//! use pocketply_core::stacker::search::HandheldStorage;
//!
//! // On firmware this is a `static`: it is too large for a small stack.
//! let mut memory = Box::new(HandheldStorage::new());
//! let mut player = Player::new(7);
//! let mut bot = Bot::default();
//! bot.bag.start_game(player.position());
//! for turn in 0..20 {
//!     bot.bag.observe(player.position(), turn > 0);
//!     let plan = bot.decide(player.position(), memory.storage(), Preset::Handheld.budget());
//!     player.play(plan.best().expect("a piece can spawn"))?;
//! }
//! assert!(player.top_out().is_none() && player.totals().lines > 0);
//! # Ok::<(), pocketply_core::stacker::rules::IllegalMove>(())
//! ```

pub mod learned;
pub mod movegen;
#[cfg(any(test, feature = "gates"))]
pub(crate) mod proof;
pub mod rules;
pub mod search;
pub mod session;

pub use learned::Network;
#[cfg(any(test, feature = "gates"))]
#[doc(hidden)] // For our own benchmarks and vectors.
pub use proof::inspect;
pub use rules::{Board, Piece, Placement, Position, Queue, Rules};
pub use search::{
    BagTracker, Bot, FixedStorage, LearnedBot, Plan, Preset, Settings, Thinker, Weight,
};
pub use session::{Player, Session};
