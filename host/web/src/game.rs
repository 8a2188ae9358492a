//! Drop7 games that links and pasted texts describe. Replaying one takes microseconds.

use pocketply_core::drop7::notation::{self, Parts};
use pocketply_core::drop7::rules::{Chance, End, Square};
use pocketply_core::drop7::{Column, Game, Mode};

use crate::reply::{List, Refused, Text, Value, answer, record, refuse};
use crate::request;

/// Sends the state of the game that [`linked`] reads.
#[unsafe(no_mangle)]
pub extern "C" fn drop7_game(seed: u32, has_start: u32) {
    answer(|| linked(seed, has_start).map(|game| state(&game).put()));
}

/// Sends the state of a game at a pasted position. The request is the `mode`, `level`, `next` and
/// `rise` to take if the text has none, and then the text.
#[unsafe(no_mangle)]
pub extern "C" fn drop7_paste() {
    answer(|| {
        request::lines(|[mode, level, next, rise, text]| {
            let mut parts = Parts::find(text).map_err(refuse)?;
            (parts.next, parts.rise) = (parts.next.or(Some(next)), parts.rise.or(Some(rise)));
            parts.level = parts.level.or(Some(level).filter(|level| !level.is_empty()));
            let position = parts.position(named_mode(mode)?).map_err(refuse)?;
            state(&Game::resume(&position, Chance::Told)).put();
            Ok(())
        })
    });
}

/// Links that name no mode are of Hardcore.
fn named_mode(name: &str) -> Result<Mode, Refused> {
    let mode = if name.is_empty() { Some(Mode::Hardcore) } else { Mode::named(name) };
    mode.ok_or_else(|| refuse(notation::Error::Mode(name)))
}

/// A game. The request is its mode and its columns, and then the `level`, `next`, `rise` and `board`
/// from which it starts, unless that is the opening.
pub(crate) fn linked(seed: u32, has_start: u32) -> Result<Game<Chance>, Refused> {
    request::lines(|[mode, moves, level, next, rise, board]| {
        let (mode, level) = (named_mode(mode)?, Some(level).filter(|level| !level.is_empty()));
        let start =
            Parts { board: Some(board), next: Some(next), rise: Some(rise), level, mode: None };
        let mut game = match has_start {
            0 => Game::new(mode, Chance::Seeded(seed)),
            _ => Game::resume(&start.position(mode).map_err(refuse)?, Chance::Seeded(seed)),
        };
        for (number, digit) in (1..).zip(moves.chars()) {
            let column = digit.to_digit(10).and_then(column).ok_or_else(|| {
                refuse(format_args!("move {number} is \"{digit}\", not a column from 0 to 6"))
            })?;
            game.play(column).map_err(|cause| refuse(format_args!("at move {number}, {cause}")))?;
        }
        Ok(game)
    })
}

pub(crate) fn column(number: u32) -> Option<Column> {
    Column::new(number.try_into().ok()?)
}

/// The index of a square in a board's text.
pub(crate) fn place(square: Square) -> usize {
    7 * usize::from(7 - square.elevation()) + square.column().index()
}

pub(crate) fn state(game: &Game<Chance>) -> impl Value {
    let landing = |column| game.board().landing(column).filter(|_| game.is_legal(column));
    let floating = game.board().check_grounded().err();
    record! {
        board: Text(game.board()),
        picture: Text(notation::picture(game.board())),
        rules: game.mode().name(),
        hasLevels: game.mode().has_levels(),
        lastLevel: game.mode().last_level(),
        next: game.next().map(|deal| deal.code()),
        rise: game.rise(),
        level: game.level(),
        levelMoves: game.mode().level_moves(game.level()),
        moves: game.moves(),
        score: game.score(),
        landings: List(Column::ALL.map(|column| landing(column).map(place))),
        floating: floating.map(|disc| record! { place: place(disc.square), cause: Text(disc) }),
        end: game.end().map(|end| match end {
            End::BlockedRise => "blocked-rise",
            End::FullBoard => "full-board",
        }),
    }
}
