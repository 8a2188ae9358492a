//! The rules: a seeded game, or one move with the caller's luck.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use pocketply_core::drop7::rules::{MoveError, Reveal};
use pocketply_core::drop7::{Column, Deal, Disc, Game, Luck, Mode, Seeded};

use super::position::{Drop7Position, MODES};
use crate::memory::{Arena, Handle};
use crate::status::{Result, Status, given, one_of, status};

/// Enough for `pocketply_drop7_game_size`.
pub const POCKETPLY_DROP7_GAME_BYTES: usize = 512;
const _: () = assert!(Drop7Game::BYTES <= POCKETPLY_DROP7_GAME_BYTES);

/// A seeded game of Drop7.
pub struct Drop7Game(Game<Seeded>);

impl Handle for Drop7Game {
    const KIND: usize = 0x6437_6761;
}

/// What a move did.
#[repr(C)]
pub struct Drop7Played {
    /// Its points, bonuses included.
    pub points: u32,
    /// The length of its chain.
    pub waves: u8,
    /// Discs popped.
    pub popped: u8,
    /// Covers revealed.
    pub revealed: u8,
    /// Whether the board rose.
    pub rose: bool,
    /// Whether it emptied the board.
    pub cleared: bool,
    /// Whether it ended the game.
    pub is_over: bool,
}

fn play(game: &mut Game<impl Luck>, column: u8) -> Result<Drop7Played> {
    let played = game.play(Column::new(column).ok_or(Status::IllegalMove)?);
    let played = played.map_err(|error| match error {
        MoveError::GameOver => Status::GameOver,
        MoveError::FullColumn(_) => Status::IllegalMove,
        _ => Status::BadValue,
    })?;
    Ok(Drop7Played {
        points: played.points,
        waves: played.waves,
        popped: played.popped,
        revealed: played.revealed,
        rose: played.rose,
        cleared: played.cleared,
        is_over: played.end.is_some(),
    })
}

/// The bytes of memory that a game needs.
#[unsafe(no_mangle)]
pub extern "C" fn pocketply_drop7_game_size() -> usize {
    Drop7Game::BYTES
}

/// Starts a game of a `pocketply_drop7_mode` in `memory`. Its luck is that of the command line's `seed`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocketply_drop7_game_new(
    memory: *mut c_void,
    size: usize,
    mode: u8,
    seed: u32,
    game: Option<&mut MaybeUninit<*mut Drop7Game>>,
) -> Status {
    status(|| {
        let (game, mode) = (given(game)?, one_of(&MODES, mode)?);
        // SAFETY: the caller lends the memory for as long as the game.
        let mut arena = unsafe { Arena::new(memory, size, Drop7Game::BYTES) }?;
        game.write(arena.handle(Drop7Game(Game::new(mode, Seeded::new(seed)))));
        Ok(Status::Ok)
    })
}

/// Gives the game's position and, optionally, its score. It does so also when the game is over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocketply_drop7_game_position(
    game: *mut Drop7Game,
    position: Option<&mut MaybeUninit<Drop7Position>>,
    score: Option<&mut MaybeUninit<u64>>,
) -> Status {
    let show = |Drop7Game(game): &mut _| {
        given(position)?.write(Drop7Position::of(game));
        _ = score.map(|score| score.write(game.score()));
        Ok(if game.end().is_some() { Status::GameOver } else { Status::Ok })
    };
    // SAFETY: the caller gives a handle or null.
    status(|| unsafe { Handle::with(game, show) })
}

/// Drops the next disc in `column`, from 0 at the left. `played` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocketply_drop7_game_play(
    game: *mut Drop7Game,
    column: u8,
    played: Option<&mut MaybeUninit<Drop7Played>>,
) -> Status {
    let drop = |Drop7Game(game): &mut _| {
        let result = play(game, column)?;
        _ = played.map(|played| played.write(result));
        Ok(Status::Ok)
    };
    // SAFETY: the caller gives a handle or null.
    status(|| unsafe { Handle::with(game, drop) })
}

/// The caller's answers.
struct Asked<F>(F);

impl<F: FnMut(Reveal) -> u8> Luck for Asked<F> {
    fn deal(&mut self, _: Mode, _: u32) -> Option<Deal> {
        None
    }

    fn reveal(&mut self, reveal: Reveal) -> Option<Disc> {
        Disc::new(self.0(reveal))
    }
}

/// Plays one move on `position`, with luck of your own. `reveal` gives the number, 1 to 7, under the
/// cover at an index into the cells. Set `next` again afterwards. `played` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocketply_drop7_play(
    position: Option<&mut Drop7Position>,
    column: u8,
    reveal: Option<unsafe extern "C" fn(context: *mut c_void, cell: u8) -> u8>,
    context: *mut c_void,
    played: Option<&mut MaybeUninit<Drop7Played>>,
) -> Status {
    status(|| {
        let (position, reveal) = (given(position)?, given(reveal)?);
        let luck = Asked(|Reveal { square, .. }| {
            let cell = 7 * (7 - square.elevation()) + square.column().index() as u8;
            // SAFETY: the caller gave the function and its context together.
            unsafe { reveal(context, cell) }
        });
        let mut game = Game::resume(&position.checked()?, luck).with_progress(0, position.level, 0);
        let result = play(&mut game, column)?;
        *position = Drop7Position::of(&game);
        _ = played.map(|played| played.write(result));
        Ok(Status::Ok)
    })
}
