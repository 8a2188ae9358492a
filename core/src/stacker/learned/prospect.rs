//! What the network is told.

use crate::stacker::movegen::kernel::Columns;
use crate::stacker::rules::{Piece, PieceSet};

/// Where a planned line ends, as the network sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Prospect {
    /// At most 27 rows, none of them full.
    pub(crate) columns: Columns<u32>,
    /// Rows of garbage under those, whose holes are not known.
    pub(crate) risen: u8,
    /// Rows that an attack could still cancel.
    pub(crate) pending: u8,
    /// How many of the lowest rows pay a bonus for being dug.
    pub(crate) garbage_rows: u8,
    pub(crate) combo: u8,
    /// The hard clears in a row.
    pub(crate) chain: u8,
    /// The piece in hold, if it is known.
    pub(crate) spare: Option<Piece>,
    /// The weights' score of the board.
    pub(crate) weighed: i32,
    /// The greatest height of the spawn columns at a placement of the line that lets garbage rise.
    pub(crate) peak: u8,
    /// The line's attack.
    pub(crate) attack: u8,
    pub(crate) outlook: Outlook,
}

/// What all lines of one depth have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Outlook {
    /// The known pieces besides the spare.
    pub(crate) next: [Option<Piece>; 7],
    /// What the bag has left after them. Empty if any piece may come.
    pub(crate) bag: PieceSet,
    pub(crate) sees_garbage: bool,
    /// For how many turns the opponent will have attacked without the search knowing.
    pub(crate) blind: u8,
}

impl Outlook {
    pub(crate) fn new(next: &[Piece], bag: PieceSet, sees_garbage: bool, blind: u32) -> Self {
        Self {
            next: core::array::from_fn(|place| next.get(place).copied()),
            bag: if matches!(bag.len(), 2..7) { bag } else { PieceSet::EMPTY },
            sees_garbage,
            blind: blind.min(15) as u8,
        }
    }
}

impl Prospect {
    /// Whether garbage that it does not show may have come on the way.
    pub fn is_planned(&self) -> bool {
        self.outlook.blind > 0
    }

    /// The same in a mirror, which plays almost alike and so doubles a trainer's lessons.
    #[must_use]
    pub fn mirrored(mut self) -> Self {
        let mirror = |piece| match piece {
            Piece::L => Piece::J,
            Piece::J => Piece::L,
            Piece::S => Piece::Z,
            Piece::Z => Piece::S,
            same => same,
        };
        self.columns.reverse();
        self.spare = self.spare.map(mirror);
        self.outlook.next = self.outlook.next.map(|piece| piece.map(mirror));
        self.outlook.bag = self.outlook.bag.iter().map(mirror).collect();
        self
    }

    /// Shows `visit` each row of the first layer that it selects, perhaps twice.
    pub fn each_row(&self, mut visit: impl FnMut(usize)) {
        self.outlook.select(&mut visit);
        self.select(&mut visit);
    }

    /// The weights' score as the last layer takes it, in which 512 stands for 1.
    pub fn weighed_input(&self) -> i16 {
        (self.weighed.clamp(-12_000, 4_000) >> 1) as i16
    }
}
