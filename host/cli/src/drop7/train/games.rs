//! The games that training plays, and where they start.

use pocketply_core::drop7::search::Learned;
use pocketply_core::drop7::{Board, Column, Disc, Mode, Position, Rise, Solver, inspect};
use pocketply_core::random::SplitMix64;
use pocketply_core::{Budget, Instructions};
use rand_core::RngCore;

use crate::kit::error::{Error, Result};

/// A game between two moves, before its disc is dealt.
pub(super) type Game = (Board, Rise);

/// What a move gave.
pub(super) struct Played {
    /// The points that the search expected from it on.
    pub(super) expected: u32,
    pub(super) points: u32,
    /// The game, if it goes on.
    pub(super) after: Option<Game>,
}

/// The source of everything that is random in some games.
pub(super) struct Dealer(pub(super) SplitMix64);

impl Dealer {
    pub(super) fn below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.0.next_u32()) * u64::from(bound)) >> 32) as u32
    }

    pub(super) fn opening(&mut self, mode: Mode) -> Game {
        let board = match mode {
            Mode::Blitz => Board::scattered(|| self.0.next_u32()),
            _ => Board::OPENING,
        };
        (board, Rise::starting(mode, 1))
    }

    /// Any move of any level. Games that all began at the first would stay in step for long.
    pub(super) fn any_rise(&mut self, mode: Mode) -> Rise {
        let first = Rise::starting(mode, 1 + self.below(mode.last_level().into()));
        (0..self.below(first.moves().into())).fold(first, |rise, _| rise.after_move())
    }

    /// A board that people bring, and that good play seldom meets: an empty or sparse one, or the
    /// mess that careless moves make of an opening or of the game `nearby`.
    pub(super) fn unusual(&mut self, mode: Mode, nearby: Game) -> Game {
        let rise = self.any_rise(mode);
        let (start, most_moves) = match self.below(4) {
            0 => ((Board::EMPTY, rise), 6),
            1 => ((self.opening(Mode::Blitz).0, rise), 1),
            2 => ((Board::OPENING, rise), 30),
            _ => (nearby, 10),
        };
        (0..self.below(most_moves)).fold(start, |game, _| self.careless(game).unwrap_or(game))
    }

    /// The game after a random move, if that is legal and does not lose.
    pub(super) fn careless(&mut self, game: Game) -> Option<Game> {
        let (position, column) = (self.deal(game)?, Column::ALL[self.below(7) as usize]);
        self.play(&position, column)?.1
    }

    /// Deals, and plays the best column.
    pub(super) fn play_best(&mut self, game: Game, player: Learned<'_>) -> Result<Played> {
        let mut played = Played { expected: 0, points: 0, after: None };
        let Some(position) = self.deal(game) else { return Ok(played) };
        let decision = Solver::new(&mut [], &mut [])
            .learned(&position, player, Budget::unlimited(), &mut |_| {})
            .map_err(Error::input)?;
        if let Some(column) = decision.column {
            played.expected = decision.values[column.index()].unwrap_or(0.0) as u32;
            (played.points, played.after) = self.play(&position, column).unwrap_or_default();
        }
        Ok(played)
    }

    fn deal(&mut self, (board, rise): Game) -> Option<Position> {
        Position::dealt(board, rise.mode().deal(self.0.next_u32()), rise)
    }

    fn play(&mut self, position: &Position, column: Column) -> Option<(u32, Option<Game>)> {
        let mut draw = || Disc::from_word(self.0.next_u32());
        let (points, after) = inspect::play(position, column, &mut draw, Instructions::Detected)?;
        let rise = after.coming_rise().filter(|_| !after.is_over());
        Some((points, rise.map(|rise| (*after.board(), rise))))
    }
}
