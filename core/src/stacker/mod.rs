//! A guideline stacker: its rules, a move generator and a beam search.
//!
//! | Layer | Types |
//! |---|---|
//! | Cells and pieces | [`Board`], [`Piece`], [`Placement`], [`Placements`] |
//! | A piece under a player's hands | [`Falling`], [`Key`], [`Keys`], [`Paint`] |
//! | What a player sees | [`Position`], [`Queue`], [`Lock`] |
//! | Seeded games | [`Player`], [`Versus`] |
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
//!     let plan = bot.search(player.position(), memory.storage(), Preset::Handheld.budget());
//!     player.play(plan.best().expect("a piece can spawn"))?;
//! }
//! assert!(player.top_out().is_none() && player.totals().lines > 0);
//! # Ok::<(), pocketply_core::stacker::IllegalMove>(())
//! ```

mod attack;
mod board;
mod deduction;
mod falling;
#[cfg(any(test, feature = "gates"))]
pub(crate) mod gates;
mod generator;
#[cfg(any(test, feature = "gates"))]
pub mod inspect;
mod kernel;
mod keys;
mod paint;
mod perft;
mod piece;
mod placement;
mod player;
mod position;
mod queue;
#[cfg(any(test, feature = "gates"))]
mod reference;
mod search;
mod theta;
mod versus;

pub use attack::Lock;
pub use board::{Board, ParseBoardError};
pub use deduction::BagTracker;
pub use falling::{Falling, Step};
pub use generator::Placements;
pub use keys::{Key, Keys};
pub use paint::{Paint, Tile};
pub use perft::{MAX_PERFT_DEPTH, QueueTooLong, Spins, perft};
pub use piece::{Facing, Piece, PieceSet, Spin};
pub use placement::Placement;
pub use player::{Player, TopOut, Totals, Turn};
pub use position::{IllegalMove, Position};
pub use queue::{Bag, ParseQueueError, Queue};
pub use search::{
    Bot, Candidate, FixedStorage, HandheldStorage, Plan, Preset, Refinement, Settings, Storage,
    Survivor, Variant,
};
pub use theta::{Theta, Weight, WeightOutOfRange};
pub use versus::{Outcome, Seat, Versus, seed_pair};
