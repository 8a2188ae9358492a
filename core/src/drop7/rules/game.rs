//! A whole game of any mode.

use core::fmt;

use super::mode::CLEAR_BONUS;
use super::turn::{Struck, Then, Turn};
use super::{
    Board, Column, Deal, End, Event, Luck, Mode, Origin, Played, Position, Reveal, Rise, Squares,
    Wave, nibbles,
};
use crate::simd::Portable;

/// A game in progress: the board, the score, and the [`Luck`] that deals and reveals.
///
/// ```
/// use pocketply_core::drop7::{Column, Game, Mode, Seeded};
/// use pocketply_core::drop7::rules::Event;
///
/// let mut game = Game::new(Mode::Hardcore, Seeded::new(7));
/// let mut popped = 0;
/// while let Some(column) = Column::ALL.into_iter().find(|&column| game.is_legal(column)) {
///     game.play_with(column, &mut |event| {
///         if let Event::Wave(wave) = event {
///             popped += wave.popped.len();
///         }
///     })?;
/// }
/// assert!(game.end().is_some() && popped > 0);
/// # Ok::<(), pocketply_core::drop7::rules::MoveError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Game<L> {
    pub(crate) mode: Mode,
    luck: L,
    pub(crate) board: Board,
    origins: Origins,
    pub(crate) next: Option<Deal>,
    pub(crate) rise: u8,
    pub(crate) level: u32,
    pub(crate) moves: u32,
    pub(crate) score: u64,
    pub(crate) end: Option<End>,
}

impl<L: Luck> Game<L> {
    /// A game at its opening.
    pub fn new(mode: Mode, mut luck: L) -> Self {
        let (board, origin) = match mode {
            Mode::Blitz => (luck.opening().unwrap_or(Board::EMPTY), Origin::Given),
            _ => (Board::OPENING, Origin::Floor(0)),
        };
        let (next, rise) = (luck.deal(mode, 0), mode.level_moves(1));
        let origins = Origins([[origin; 7]; 7]);
        Self { mode, luck, board, origins, next, rise, level: 1, moves: 0, score: 0, end: None }
    }

    /// A game that goes on from `position`, in its mode and level. It has no score and no moves,
    /// unless it is [given some](Self::with_progress).
    pub fn resume(position: &Position, luck: L) -> Self {
        let full = position.board.open_columns().next().is_none();
        let end = match position.rise.moves {
            0 => Some(End::BlockedRise),
            _ => (position.over || full).then_some(End::FullBoard),
        };
        Self {
            mode: position.rise.mode,
            luck,
            board: position.board,
            origins: Origins([[Origin::Given; 7]; 7]),
            next: Some(position.next),
            rise: position.rise.moves,
            level: position.rise.level.into(),
            moves: 0,
            score: 0,
            end,
        }
    }

    /// Drops the next disc in `column`.
    ///
    /// # Errors
    /// See [`MoveError`]. The game is then as it was, apart from what its luck has given out.
    pub fn play(&mut self, column: Column) -> Result<Played, MoveError> {
        self.play_with(column, &mut |_| {})
    }

    /// Drops the next disc in `column`, and reports each step as it happens.
    ///
    /// # Errors
    /// As [`Self::play`]. The steps before an unknown reveal have been reported.
    pub fn play_with(
        &mut self,
        column: Column,
        on_event: &mut dyn FnMut(&Event),
    ) -> Result<Played, MoveError> {
        if self.end.is_some() {
            return Err(MoveError::GameOver);
        }
        let square = self.board.landing(column).ok_or(MoveError::FullColumn(column))?;
        let mut board = self.board;
        board.set(square, self.next.ok_or(MoveError::UnknownDeal)?.cell());
        let mut origins = self.origins;
        origins.0[column.index()][square.row()] = Origin::Dropped(self.moves);
        on_event(&Event::Landed { square, board });

        let mut turn = Turn::new(board, self.coming_rise(), board.has_gaps());
        let mut played = Played::default();
        played.end = loop {
            while let Some(wave) = self.wave(&mut turn, &mut origins, played.revealed)? {
                played.popped += wave.popped.len() as u8;
                played.revealed += wave.revealed.len() as u8;
                on_event(&Event::Wave(wave));
            }
            if turn.is_cleared() {
                played.cleared = true;
                on_event(&Event::Cleared { points: CLEAR_BONUS });
            }
            if let Then::Finished(end) = turn.end_cascade() {
                break end;
            }
            origins.raise(self.level);
            on_event(&Event::Rose { board: turn.board, points: self.mode.rise_bonus() });
        };
        (played.points, played.waves, played.rose) = (turn.points, turn.waves, turn.rose);
        (self.board, self.origins) = (turn.board, origins);
        self.count(&played);
        Ok(played)
    }

    fn wave(
        &mut self,
        turn: &mut Turn,
        origins: &mut Origins,
        earlier_draws: u8,
    ) -> Result<Option<Wave>, MoveError> {
        let (before, points_before) = (turn.board, turn.points);
        let Some(wave @ Struck { pops, revealed }) = turn.strike(Portable) else {
            return Ok(None);
        };
        for (draw, square) in (earlier_draws.into()..).zip(revealed.iter()) {
            let origin = origins.0[square.column().index()][square.row()];
            let reveal = Reveal { move_index: self.moves, draw, square, origin };
            turn.put(
                Portable,
                square,
                self.luck.reveal(reveal).ok_or(MoveError::UnknownReveal(reveal))?,
            );
        }
        let struck = turn.board;
        origins.fall(&struck);
        turn.fall(Portable, &wave);
        let cracked = core::array::from_fn(|row| {
            nibbles::covers(struck.rows[row]) & (struck.rows[row] ^ before.rows[row])
        });
        Ok(Some(Wave {
            number: turn.waves,
            points: turn.points - points_before,
            popped: Squares::from_flags(&pops),
            cracked: Squares::from_flags(&cracked),
            revealed,
            before,
            struck,
            after: turn.board,
        }))
    }

    fn count(&mut self, played: &Played) {
        self.score = self.score.saturating_add(played.points.into());
        self.moves = self.moves.saturating_add(1);
        self.end = played.end;
        self.rise -= 1;
        if played.rose {
            self.level = self.level.saturating_add(1);
            self.rise = self.mode.level_moves(self.level);
        }
        if self.end.is_none() {
            self.next = self.luck.deal(self.mode, self.moves);
        }
    }
}

impl<L> Game<L> {
    /// The same game with this score, in this level, after this many moves. Its rise is brought
    /// forward if the level is shorter than that.
    #[must_use]
    pub fn with_progress(self, score: u64, level: u32, moves: u32) -> Self {
        let level = level.max(1);
        Self { score, level, moves, rise: self.rise.min(self.mode.level_moves(level)), ..self }
    }

    pub(crate) fn with_luck<M>(&self, luck: M) -> Game<M> {
        let Self { mode, board, origins, next, rise, level, moves, score, end, .. } = *self;
        Game { mode, luck, board, origins, next, rise, level, moves, score, end }
    }

    /// What a search may see. There is none when the luck has dealt nothing.
    pub fn position(&self) -> Option<Position> {
        let (board, rise) = (self.board, self.coming_rise());
        Some(Position { board, next: self.next?, rise, over: self.end.is_some() })
    }

    fn coming_rise(&self) -> Rise {
        Rise { moves: self.rise, ..Rise::starting(self.mode, self.level) }
    }

    /// Whether `column` may be played.
    pub fn is_legal(&self, column: Column) -> bool {
        self.end.is_none() && self.board.is_open(column)
    }

    /// The rules in force.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The cells.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// What the next move drops, if the luck has dealt it. After the end, what the last one dropped.
    pub fn next(&self) -> Option<Deal> {
        self.next
    }

    /// The moves up to and including the one that raises the board, or 0 after a blocked rise.
    pub fn rise(&self) -> u8 {
        self.rise
    }

    /// One more than the number of rises.
    pub fn level(&self) -> u32 {
        self.level
    }

    /// The moves played.
    pub fn moves(&self) -> u32 {
        self.moves
    }

    /// The sum of all moves' points.
    pub fn score(&self) -> u64 {
        self.score
    }

    /// How the game ended, if it has.
    pub fn end(&self) -> Option<End> {
        self.end
    }

    /// The source of chance.
    pub fn luck(&self) -> &L {
        &self.luck
    }
}

/// Where each cell's cover came from, by column and row. Entries for other cells mean nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Origins([[Origin; 7]; 7]);

impl Origins {
    /// Follows the fall of the cells that are left on `struck`.
    fn fall(&mut self, struck: &Board) {
        for (c, column) in self.0.iter_mut().enumerate() {
            let kept = (0..7).filter(|&row| nibbles::at(struck.rows[row], c) != 0);
            for (to, from) in kept.enumerate() {
                column[to] = column[from];
            }
        }
    }

    fn raise(&mut self, rises: u32) {
        for column in &mut self.0 {
            column.copy_within(..6, 1);
            column[0] = Origin::Floor(rises);
        }
    }
}

/// Why a move could not be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum MoveError {
    /// The game has ended.
    GameOver,
    /// The column's top cell is occupied.
    FullColumn(Column),
    /// The luck has no disc for this move.
    UnknownDeal,
    /// The luck has no number for this cover.
    UnknownReveal(Reveal),
}

impl fmt::Display for MoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GameOver => f.write_str("the game is over"),
            Self::FullColumn(column) => write!(f, "column {column} is full"),
            Self::UnknownDeal => f.write_str("no disc is given for this move"),
            Self::UnknownReveal(Reveal { square, .. }) => {
                write!(f, "no number is given for the cover revealed in column {}", square.column())
            }
        }
    }
}

impl core::error::Error for MoveError {}
