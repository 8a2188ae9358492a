//! The rules: the board, pieces, their steps, what a lock sends and how garbage rises.

pub(super) mod attack;
pub(super) mod board;
mod entry;
pub(super) mod falling;
pub mod fumen;
pub(super) mod garbage;
pub(super) mod movement;
pub(super) mod piece;
pub(super) mod placement;
pub(super) mod position;
pub(super) mod queue;
mod rule_set;

pub use attack::{Lock, Packets};
pub use board::{Board, ParseBoardError};
pub use entry::{Form, Values};
pub use falling::{Falling, Step};
pub use movement::Movement;
pub use piece::{Facing, Piece, PieceSet, Spin};
pub use placement::Placement;
pub use position::{IllegalMove, Position};
pub use queue::{Bag, ParseQueueError, Queue};
pub use rule_set::{Drops, HalfTurns, Kicks, PerfectClear, Rule, Rules, TSpins};
