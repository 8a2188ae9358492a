//! The rules: boards, moves, scoring and luck. They know nothing of evaluation.

pub(super) mod board;
pub(super) mod cell;
pub(super) mod event;
pub(super) mod game;
mod kernel;
pub(super) mod luck;
pub(super) mod mode;
pub(super) mod nibbles;
pub mod notation;
mod opening;
pub(super) mod position;
mod rise;
pub(super) mod square;
pub(super) mod turn;
pub(super) mod vector;
pub(super) mod wave;

pub use board::{Board, FloatingDisc, ParseBoardError};
pub use cell::{Cell, Deal, Disc};
pub use event::{End, Event, Played, Wave};
pub use game::{Game, MoveError};
pub(crate) use kernel::RulesKernel;
pub use luck::{Chance, Luck, Origin, Reveal, Script, Seeded, Stream};
pub use mode::Mode;
pub use position::Position;
pub use rise::Rise;
pub use square::{Column, Square, Squares};
