//! A move in progress. Games and searches all step through this, and differ only in how they reveal.

use super::mode::{CLEAR_BONUS, WAVE_POINTS};
use super::nibbles::{self, ALL, Rows};
use super::{Board, Disc, End, Mode, Position, Rise, RulesKernel, Square, Squares, wave};

/// The state of a move between two steps. A search copies it to try each number of a cover.
#[derive(Clone, Copy)]
pub(crate) struct Turn {
    pub(crate) board: Board,
    pub(crate) points: u32,
    pub(crate) waves: u8,
    /// The moves left in the level, this one included.
    rise: u8,
    mode: Mode,
    pub(crate) rose: bool,
    /// Only a caller's board can have gaps, and the first wave closes them.
    gaps: bool,
}

/// A wave that has popped its discs, and waits for its revealed numbers and its fall.
#[derive(Clone, Copy)]
pub(crate) struct Struck {
    pub(crate) pops: Rows,
    pub(crate) revealed: Squares,
}

/// What follows a cascade.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Then {
    /// The board rose, and the second cascade starts.
    SecondCascade,
    /// The move is finished, and perhaps the game.
    Finished(Option<End>),
}

impl Turn {
    /// A move whose disc has just landed on `board`.
    #[inline(always)]
    pub(crate) fn new(board: Board, rise: Rise, gaps: bool) -> Self {
        Self { board, points: 0, waves: 0, rise: rise.moves, mode: rise.mode, rose: false, gaps }
    }

    /// Drops `position`'s disc on `landing`.
    #[inline(always)]
    pub(crate) fn land(position: &Position, landing: Square, gaps: bool) -> Self {
        let mut turn = Self::new(position.board, position.rise, gaps);
        turn.board.rows[landing.row()] |=
            u32::from(position.next.code()) << landing.column().shift();
        turn
    }

    /// Fills an empty cell.
    #[inline(always)]
    pub(crate) fn put(&mut self, kernel: impl RulesKernel, square: Square, disc: Disc) {
        kernel.put(
            &mut self.board,
            square.row(),
            u32::from(disc.number()) << square.column().shift(),
        );
    }

    /// Starts the next wave, if any disc pops.
    #[inline(always)]
    pub(crate) fn strike(&mut self, kernel: impl RulesKernel) -> Option<Struck> {
        let pops = match self.gaps {
            true => wave::pops_with_gaps(self.board),
            false => kernel.pops(&self.board),
        };
        if kernel.same(&pops, &[0; 8]) {
            return None;
        }
        self.waves += 1;
        self.points +=
            kernel.count(&pops) * WAVE_POINTS[usize::from(self.waves) % WAVE_POINTS.len()];
        let revealed = kernel.strike(&mut self.board, &pops);
        let none = kernel.same(&revealed, &[0; 8]);
        Some(Struck {
            pops,
            revealed: if none { Squares::default() } else { kernel.squares(&revealed) },
        })
    }

    /// Ends a wave whose revealed cells have been [filled](Self::put).
    #[inline(always)]
    pub(crate) fn fall(&mut self, kernel: impl RulesKernel, struck: &Struck) {
        if core::mem::take(&mut self.gaps) {
            self.board = wave::fall_with_gaps(self.board);
        } else {
            kernel.fall(&mut self.board, &struck.pops);
        }
    }

    /// Whether the cascade that has just ended left nothing.
    #[inline(always)]
    pub(crate) fn is_cleared(&self) -> bool {
        self.board.rows[0] == 0 && !self.gaps
    }

    /// Pays the bonuses, and raises the board if that is due. Call it when nothing pops.
    #[inline(always)]
    pub(crate) fn end_cascade(&mut self) -> Then {
        if self.is_cleared() {
            self.points += CLEAR_BONUS;
        }
        let top = self.board.rows[6];
        if self.rise > 1 || self.rose {
            return Then::Finished((nibbles::occupied(top) == ALL).then_some(End::FullBoard));
        }
        if top != 0 {
            return Then::Finished(Some(End::BlockedRise));
        }
        self.board = self.board.raised();
        self.points += self.mode.rise_bonus();
        self.rose = true;
        Then::SecondCascade
    }

    /// Plays the move on until it is finished, or until a wave reveals a cover.
    #[inline(always)]
    pub(crate) fn play_to_reveal(
        &mut self,
        kernel: impl RulesKernel,
    ) -> Result<Option<End>, Struck> {
        loop {
            match self.strike(kernel) {
                Some(struck) if struck.revealed.is_empty() => self.fall(kernel, &struck),
                Some(struck) => return Err(struck),
                None => match self.end_cascade() {
                    Then::SecondCascade => {}
                    Then::Finished(end) => return Ok(end),
                },
            }
        }
    }

    /// Finishes the move that waits at `struck`, giving each revealed cover the next `draw`.
    #[inline(always)]
    pub(crate) fn play_from_reveal(
        &mut self,
        kernel: impl RulesKernel,
        mut struck: Struck,
        mut draw: impl FnMut() -> Disc,
    ) -> Option<End> {
        loop {
            while let Some(square) = struck.revealed.pop_first() {
                self.put(kernel, square, draw());
            }
            self.fall(kernel, &struck);
            match self.play_to_reveal(kernel) {
                Ok(end) => return end,
                Err(later) => struck = later,
            }
        }
    }

    /// In a mode whose levels are all alike, the rise once the move is finished.
    #[inline(always)]
    pub(crate) fn rise_after(&self) -> Rise {
        let moves = if self.rose { Mode::Hardcore.level_moves(1) } else { self.rise - 1 };
        Rise { mode: self.mode, level: 1, moves }
    }

    pub(crate) fn has_gaps(&self) -> bool {
        self.gaps
    }
}
