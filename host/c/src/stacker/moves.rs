//! A position's legal moves, their keys and their cells.

use core::mem::MaybeUninit;

use pocketply_core::stacker::movegen::Key;
use pocketply_core::stacker::rules::Step;

use super::position::{StackerPlacement, StackerPosition};
use crate::memory::array;
use crate::status::{Result, Status, given, status};

/// One key press.
#[repr(u8)]
#[expect(missing_docs, reason = "they are the game's own words")]
pub enum StackerKey {
    Left,
    Right,
    /// One row.
    Down,
    Clockwise,
    Anticlockwise,
    Hold,
    HardDrop,
    HalfTurn,
    /// Left, held until the piece stops.
    LeftWall,
    /// Right, held until the piece stops.
    RightWall,
    /// Down, held until the piece rests.
    SoftDrop,
}

/// Counts the `items`, and copies them if they fit.
fn list<T, I: Iterator<Item = T>>(
    items: impl Fn() -> I,
    room: &mut [MaybeUninit<T>],
    count: &mut MaybeUninit<usize>,
) -> Result {
    let room = room.get_mut(..*count.write(items().count())).ok_or(Status::TooShort)?;
    room.iter_mut().zip(items()).for_each(|(place, item)| _ = place.write(item));
    Ok(Status::Ok)
}

/// Lists every legal move, with and without hold. `count` is set also when `capacity` is too small,
/// and `moves` may be null if that is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocketply_stacker_moves(
    position: Option<&StackerPosition>,
    moves: *mut StackerPlacement,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    status(|| {
        let position = given(position)?.checked()?;
        // SAFETY: the caller lends the array for this call.
        let room = unsafe { array(moves, capacity) }?;
        list(|| position.moves().map(StackerPlacement::of), room, given(count)?)
    })
}

/// Lists the `pocketply_key`s that a player would press for a move, with no gravity. `count` is as for the moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocketply_stacker_keys(
    position: Option<&StackerPosition>,
    placement: Option<&StackerPlacement>,
    keys: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    let code = |key: &Key| match key {
        Key::Step(Step::Left) => StackerKey::Left,
        Key::Step(Step::Right) => StackerKey::Right,
        Key::Step(Step::Down) => StackerKey::Down,
        Key::Step(Step::Clockwise) => StackerKey::Clockwise,
        Key::Step(Step::Anticlockwise) => StackerKey::Anticlockwise,
        Key::Step(Step::HalfTurn) => StackerKey::HalfTurn,
        Key::LeftWall => StackerKey::LeftWall,
        Key::RightWall => StackerKey::RightWall,
        Key::SoftDrop => StackerKey::SoftDrop,
        Key::Hold => StackerKey::Hold,
        _ => StackerKey::HardDrop,
    } as u8;
    status(|| {
        let found = given(position)?.checked()?.keys(given(placement)?.checked()?);
        let found = found.ok_or(Status::IllegalMove)?;
        // SAFETY: the caller lends the array for this call.
        list(|| found.iter().map(code), unsafe { array(keys, capacity) }?, given(count)?)
    })
}

/// Gives the cells of a placement, to draw it.
#[unsafe(no_mangle)]
pub extern "C" fn pocketply_stacker_placement_cells(
    placement: Option<&StackerPlacement>,
    cells: Option<&mut MaybeUninit<StackerCells>>,
) -> Status {
    status(|| {
        let found = given(placement)?.checked()?.cells();
        given(cells)?
            .write(StackerCells { x: found.map(|it| it.0 as u8), y: found.map(|it| it.1 as u8) });
        Ok(Status::Ok)
    })
}

/// The four cells of a piece.
#[repr(C)]
pub struct StackerCells {
    /// Their columns.
    pub x: [u8; 4],
    /// Their rows.
    pub y: [u8; 4],
}
