//! When the board rises.

use super::Mode;

/// The moves up to and including the one that raises the board, with the mode and the level, which
/// fix all later rises.
///
/// ```
/// use pocketply_core::drop7::{Mode, Rise};
///
/// let last_move = Rise::in_level(Mode::Normal, 3, 1).ok_or("no such rise")?;
/// assert_eq!((last_move.after_move().level(), last_move.after_move().moves()), (4, 27));
/// # Ok::<(), &str>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Rise {
    pub(crate) mode: Mode,
    /// At most the mode's last level.
    pub(crate) level: u8,
    /// 0 only inside the last position of a game that ended on a blocked rise.
    pub(crate) moves: u8,
}

impl Rise {
    /// Every rise of Hardcore, from the last move of a level to the first.
    pub const ALL: [Self; 5] = [
        Self::hardcore(1),
        Self::hardcore(2),
        Self::hardcore(3),
        Self::hardcore(4),
        Self::hardcore(5),
    ];

    pub(crate) const fn hardcore(moves: u8) -> Self {
        Self { mode: Mode::Hardcore, level: 1, moves }
    }

    /// A rise of Hardcore that is `moves` away, for `1..=5`.
    pub const fn new(moves: u8) -> Option<Self> {
        Self::in_level(Mode::Hardcore, 1, moves)
    }

    /// A rise that is `moves` away, if `level`, counted from 1, has that many.
    pub const fn in_level(mode: Mode, level: u32, moves: u8) -> Option<Self> {
        let first = Self::starting(mode, level);
        if level > 0 && moves > 0 && moves <= first.moves {
            Some(Self { moves, ..first })
        } else {
            None
        }
    }

    /// The rise as `level` starts. Level 0 counts as 1.
    pub const fn starting(mode: Mode, level: u32) -> Self {
        let level = match level {
            0 => 1,
            _ if level < mode.last_level() as u32 => level as u8,
            _ => mode.last_level(),
        };
        Self { mode, level, moves: mode.level_moves(level as u32) }
    }

    /// The rise after one more move that does not end the game.
    #[must_use]
    pub const fn after_move(self) -> Self {
        match self.moves {
            0 | 1 => Self::starting(self.mode, self.level as u32 + 1),
            moves => Self { moves: moves - 1, ..self },
        }
    }

    /// The number of moves, `1..=30`.
    pub const fn moves(self) -> u8 {
        self.moves
    }

    /// The rules in force.
    pub const fn mode(self) -> Mode {
        self.mode
    }

    /// The level. Those after the mode's [last](Mode::last_level) count as that one.
    pub const fn level(self) -> u8 {
        self.level
    }

    /// A number below 2¹⁰ that tells the rises of one mode apart.
    pub(crate) const fn code(self) -> u32 {
        (self.level as u32 - 1) << 5 | self.moves as u32
    }
}
