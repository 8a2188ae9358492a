//! The rules: a seeded game, or one move on the caller's position.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use pocketply_core::stacker::Player;
use pocketply_core::stacker::rules::{IllegalMove, Lock};

use super::position::{StackerPlacement, StackerPosition, StackerRules};
use crate::memory::{Arena, Handle};
use crate::status::{Status, given, status};

/// Enough for `pocketply_stacker_game_size`.
pub const POCKETPLY_STACKER_GAME_BYTES: usize = 512;
const _: () = assert!(StackerGame::BYTES <= POCKETPLY_STACKER_GAME_BYTES);

/// A seeded game of the stacker, with bags of seven and five previews.
pub struct StackerGame(Player);

impl Handle for StackerGame {
    const KIND: usize = 0x7374_6761;
}

/// What a placement did.
#[repr(C)]
pub struct StackerLock {
    /// Bit y is set if row y was full, before the rows above it moved down.
    pub cleared_rows: u64,
    /// Rows cleared.
    pub lines: u32,
    /// Rows of attack, before cancelling.
    pub attack: u32,
    /// What cancelling left of them, for the opponent.
    pub sent: u32,
    /// Whether the piece came by way of the hold.
    pub used_hold: bool,
    /// Whether it emptied the board.
    pub perfect_clear: bool,
    /// Whether it lost the game.
    pub is_over: bool,
}

impl StackerLock {
    fn of(lock: Lock, sent: u32, is_over: bool) -> Self {
        let Lock { cleared_rows, lines, attack, used_hold, perfect_clear, .. } = lock;
        Self { cleared_rows, lines, attack, sent, used_hold, perfect_clear, is_over }
    }
}

fn refusal(error: IllegalMove) -> Status {
    if error == IllegalMove::GameOver { Status::GameOver } else { Status::IllegalMove }
}

/// The bytes of memory that a game needs.
#[unsafe(no_mangle)]
pub extern "C" fn pocketply_stacker_game_size() -> usize {
    StackerGame::BYTES
}

/// Starts a game in `memory`. With null for `rules`, they are the guideline's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocketply_stacker_game_new(
    memory: *mut c_void,
    size: usize,
    rules: Option<&StackerRules>,
    seed: u64,
    game: Option<&mut MaybeUninit<*mut StackerGame>>,
) -> Status {
    status(|| {
        let (game, rules) = (given(game)?, rules.copied().unwrap_or_default().checked()?);
        // SAFETY: the caller lends the memory for as long as the game.
        let mut arena = unsafe { Arena::new(memory, size, StackerGame::BYTES) }?;
        game.write(arena.handle(StackerGame(Player::under(rules, seed))));
        Ok(Status::Ok)
    })
}

/// Gives the game's position. It does so also when the game is over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocketply_stacker_game_position(
    game: *mut StackerGame,
    position: Option<&mut MaybeUninit<StackerPosition>>,
) -> Status {
    let show = |StackerGame(player): &mut _| {
        given(position)?.write(StackerPosition::of(player.position()));
        Ok(if player.top_out().is_some() { Status::GameOver } else { Status::Ok })
    };
    // SAFETY: the caller gives a handle or null.
    status(|| unsafe { Handle::with(game, show) })
}

/// Plays a move, holding first if need be. Then garbage rises and a piece is dealt. `lock` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocketply_stacker_game_play(
    game: *mut StackerGame,
    placement: Option<&StackerPlacement>,
    lock: Option<&mut MaybeUninit<StackerLock>>,
) -> Status {
    let play = |StackerGame(player): &mut _| {
        let turn = player.play(given(placement)?.checked()?).map_err(refusal)?;
        _ = lock.map(|it| it.write(StackerLock::of(turn.lock, turn.sent, turn.top_out.is_some())));
        Ok(Status::Ok)
    };
    // SAFETY: the caller gives a handle or null.
    status(|| unsafe { Handle::with(game, play) })
}

/// Adds a pending packet of garbage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocketply_stacker_game_receive(
    game: *mut StackerGame,
    rows: u16,
) -> Status {
    let receive = |StackerGame(player): &mut _| {
        player.receive(rows.into());
        Ok(Status::Ok)
    };
    // SAFETY: the caller gives a handle or null.
    status(|| unsafe { Handle::with(game, receive) })
}

/// Plays one move on `position`. Dealing pieces and raising garbage are left to you. `lock` is optional.
#[unsafe(no_mangle)]
pub extern "C" fn pocketply_stacker_play(
    position: Option<&mut StackerPosition>,
    placement: Option<&StackerPlacement>,
    lock: Option<&mut MaybeUninit<StackerLock>>,
) -> Status {
    status(|| {
        let (position, placement) = (given(position)?, given(placement)?.checked()?);
        let mut after = position.checked()?;
        let locked = after.play(placement).map_err(refusal)?;
        let sent = locked.attack.saturating_sub(position.incoming);
        *position = StackerPosition::of(&after);
        _ = lock.map(|lock| lock.write(StackerLock::of(locked, sent, after.locks_out(placement))));
        Ok(Status::Ok)
    })
}
