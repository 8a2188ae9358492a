//! The learned search.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use pocketply_core::TableSlot;
use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::{Bookmark, LeafSlot, Preset, Solver, Thinker};

use super::position::Drop7Position;
use crate::memory::{Arena, Handle, room_for};
use crate::slice::{Slice, within};
use crate::status::{Status, given, status};

/// What a Drop7 bot needs on top for a desktop's vectors.
#[cfg(target_pointer_width = "64")]
pub const POCKETPLY_DROP7_VECTOR_BYTES: usize = 45056;
/// A microcontroller has no vectors.
#[cfg(not(target_pointer_width = "64"))]
pub const POCKETPLY_DROP7_VECTOR_BYTES: usize = 0;
/// Enough for `pocketply_drop7_bot_size` of either tiny engine.
pub const POCKETPLY_DROP7_TINY_BYTES: usize = 23552 + POCKETPLY_DROP7_VECTOR_BYTES;
/// The same for either handheld engine.
pub const POCKETPLY_DROP7_HANDHELD_BYTES: usize = 33280 + POCKETPLY_DROP7_VECTOR_BYTES;

const _: () = assert!(bytes(Preset::TINY) <= POCKETPLY_DROP7_TINY_BYTES);
const _: () = assert!(bytes(Preset::HANDHELD) <= POCKETPLY_DROP7_HANDHELD_BYTES);

const fn bytes(preset: Preset) -> usize {
    let slots = room_for::<TableSlot>(preset.capacity) + room_for::<LeafSlot>(preset.leaf_slots);
    slots + room_for::<Bookmark>(1) + Drop7Bot::BYTES
}

/// A model and a size of search. A program links only the models of those that it names.
pub struct Drop7Engine(Preset, Model<'static>);

/// For Blitz and Hardcore, on a chip with 256 KiB of flash.
#[unsafe(no_mangle)]
pub extern "C" fn pocketply_drop7_tiny() -> &'static Drop7Engine {
    &const { Drop7Engine(Preset::TINY, Model::tiny()) }
}

/// The same for Normal and Classic.
#[unsafe(no_mangle)]
pub extern "C" fn pocketply_drop7_tiny_normal() -> &'static Drop7Engine {
    &const { Drop7Engine(Preset::TINY, Model::tiny_normal()) }
}

/// For Blitz and Hardcore, on a chip with 1 MiB of flash.
#[unsafe(no_mangle)]
pub extern "C" fn pocketply_drop7_handheld() -> &'static Drop7Engine {
    &const { Drop7Engine(Preset::HANDHELD, Model::handheld()) }
}

/// The same for Normal and Classic. It shares the tiny engine's model.
#[unsafe(no_mangle)]
pub extern "C" fn pocketply_drop7_handheld_normal() -> &'static Drop7Engine {
    &const { Drop7Engine(Preset::HANDHELD, Model::tiny_normal()) }
}

/// The strongest for Blitz and Hardcore.
#[unsafe(no_mangle)]
pub extern "C" fn pocketply_drop7_desktop() -> &'static Drop7Engine {
    &const { Drop7Engine(Preset::DESKTOP, Model::desktop()) }
}

/// The strongest for Normal and Classic.
#[unsafe(no_mangle)]
pub extern "C" fn pocketply_drop7_desktop_normal() -> &'static Drop7Engine {
    &const { Drop7Engine(Preset::DESKTOP, Model::desktop_normal()) }
}

/// An engine with its storage, and the search in hand.
pub struct Drop7Bot {
    engine: &'static Drop7Engine,
    thinker: Thinker<'static>,
}

impl Handle for Drop7Bot {
    const KIND: usize = 0x6437_626f;
}

/// What a search has found so far.
#[repr(C)]
pub struct Drop7Decision {
    /// The points that each column is expected to lead to, or NaN if it is full or has no value yet.
    pub values: [f64; 7],
    /// The moves played in the search.
    pub work: u64,
    /// The column to play, which is legal from the start. It is -1 if none is.
    pub column: i8,
    /// The moves ahead that it has looked.
    pub depth: u8,
    /// Whether that is as far as it meant to.
    pub complete: bool,
}

/// The bytes of memory that a bot needs, or 0 for a null `engine`.
#[unsafe(no_mangle)]
pub extern "C" fn pocketply_drop7_bot_size(engine: Option<&Drop7Engine>) -> usize {
    engine.map_or(0, |engine| bytes(engine.0))
}

/// Makes a bot in `memory`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocketply_drop7_bot_new(
    memory: *mut c_void,
    size: usize,
    engine: Option<&'static Drop7Engine>,
    bot: Option<&mut MaybeUninit<*mut Drop7Bot>>,
) -> Status {
    status(|| {
        let (engine @ &Drop7Engine(preset, _), bot) = (given(engine)?, given(bot)?);
        // SAFETY: the caller lends the memory for as long as the bot.
        let mut arena = unsafe { Arena::new(memory, size, bytes(preset)) }?;
        let table = arena.slots(TableSlot::EMPTY, preset.capacity);
        let solver = Solver::new(table, arena.slots(LeafSlot::EMPTY, preset.leaf_slots));
        let thinker = Thinker::new(solver, arena.value(Bookmark::new));
        bot.write(arena.handle(Drop7Bot { engine, thinker }));
        Ok(Status::Ok)
    })
}

/// Drops any search in hand, and begins one of at most `max_work`. With 0, that is the engine's own limit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocketply_drop7_start(
    bot: *mut Drop7Bot,
    position: Option<&Drop7Position>,
    max_work: u64,
) -> Status {
    let start = |Drop7Bot { engine: Drop7Engine(preset, model), thinker }: &mut _| {
        let max_work = if max_work == 0 { preset.max_work } else { max_work };
        let started = thinker.start(&given(position)?.checked()?, preset.learned(*model), max_work);
        started.map(|()| Status::Ok).map_err(|_| Status::WrongMode)
    };
    // SAFETY: the caller gives a handle or null.
    status(|| unsafe { Handle::with(bot, start) })
}

/// Searches on for one `slice`, or to the end if that is null. Either way it fills `decision`.
/// The status is `POCKETPLY_STATUS_THINKING` until the search ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocketply_drop7_think(
    bot: *mut Drop7Bot,
    slice: Option<&Slice>,
    decision: Option<&mut MaybeUninit<Drop7Decision>>,
) -> Status {
    let think = |Drop7Bot { thinker, .. }: &mut _| {
        let decision = given(decision)?;
        let is_ready = within(slice, |slice| thinker.think(slice).is_ready());
        let found = thinker.decision();
        decision.write(Drop7Decision {
            values: found.values.map(|value| value.unwrap_or(f64::NAN)),
            work: found.counters.work,
            column: found.column.map_or(-1, |column| column.index() as i8),
            depth: found.depth,
            complete: found.complete,
        });
        Ok(if is_ready { Status::Ok } else { Status::Thinking })
    };
    // SAFETY: the caller gives a handle or null.
    status(|| unsafe { Handle::with(bot, think) })
}
