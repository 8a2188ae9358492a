//! A guideline stacker: its rules, a move generator and a beam search.
//!
//! | Layer | Types |
//! |---|---|
//! | Cells and pieces | [`Board`], [`Piece`], [`Placement`], [`Placements`] |
//! | A piece under a player's hands | [`Falling`], [`Key`], [`Keys`] |
//! | What a player sees | [`Position`], [`Queue`], [`Lock`] |
//! | Seeded games | [`Player`], [`Versus`] |
//! | A game in real time | [`Session`], [`Input`], [`Event`], [`Request`], [`Well`] |
//! | The bot | [`Bot`], [`Theta`], [`Settings`], [`Preset`], [`Storage`], [`Plan`], [`BagTracker`] |
//!
//! ```
//! use pocketply_core::stacker::{Bot, HandheldStorage, Player, Preset};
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
//! # Ok::<(), pocketply_core::stacker::IllegalMove>(())
//! ```

mod movegen;
#[cfg(any(test, feature = "gates"))]
pub(crate) mod proof;
mod rules;
mod search;
mod session;

pub use movegen::{Key, Keys, MAX_PERFT_DEPTH, Placements, QueueTooLong, Spins, perft};
#[cfg(any(test, feature = "gates"))]
pub use proof::inspect;
pub use rules::{
    Bag, Board, Facing, Falling, IllegalMove, Lock, ParseBoardError, ParseQueueError, Piece,
    PieceSet, Placement, Position, Queue, Spin, Step,
};
pub use search::{
    BagTracker, Bot, Candidate, FixedStorage, HandheldStorage, Plan, Preset, Refinement, Settings,
    Storage, Survivor, Theta, Variant, Weight, WeightOutOfRange,
};
pub use session::{
    Event, Input, Outcome, Player, Request, Seat, Session, Tile, TopOut, Totals, Turn, Versus,
    Well, seed_pair,
};
