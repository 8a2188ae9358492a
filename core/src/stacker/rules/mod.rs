//! The rules: the board, pieces, their steps and what a lock sends.

pub(super) mod attack;
pub(super) mod board;
pub(super) mod falling;
pub(super) mod piece;
pub(super) mod placement;
pub(super) mod position;
pub(super) mod queue;

pub use attack::Lock;
pub use board::{Board, ParseBoardError};
pub use falling::{Falling, Step};
pub use piece::{Facing, Piece, PieceSet, Spin};
pub use placement::Placement;
pub use position::{IllegalMove, Position};
pub use queue::{Bag, ParseQueueError, Queue};
