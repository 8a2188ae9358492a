//! The beam search.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use pocketply_core::stacker::search::{Candidate, Storage, Survivor, Theta};
use pocketply_core::stacker::{BagTracker, Bot, Preset, Thinker};

use super::position::{StackerPlacement, StackerPosition};
use crate::memory::{Arena, Handle, room_for};
use crate::slice::{Slice, within};
use crate::status::{Status, given, status};

/// The width of the `handheld` preset.
pub const POCKETPLY_STACKER_HANDHELD_WIDTH: u32 = 96;
/// Its work for a move.
pub const POCKETPLY_STACKER_HANDHELD_WORK: u64 = 10000;
/// Enough for `pocketply_stacker_bot_size` of that width.
pub const POCKETPLY_STACKER_HANDHELD_BYTES: usize = 25600;
/// The width of the `desktop` preset.
pub const POCKETPLY_STACKER_DESKTOP_WIDTH: u32 = 16384;
/// Its work for a move.
pub const POCKETPLY_STACKER_DESKTOP_WORK: u64 = 200000;

// The header can show only literals.
const _: () = {
    assert!(Preset::Handheld.width() == POCKETPLY_STACKER_HANDHELD_WIDTH as usize);
    assert!(Preset::Handheld.nodes() == POCKETPLY_STACKER_HANDHELD_WORK);
    assert!(Preset::Desktop.width() == POCKETPLY_STACKER_DESKTOP_WIDTH as usize);
    assert!(Preset::Desktop.nodes() == POCKETPLY_STACKER_DESKTOP_WORK);
    let needed = pocketply_stacker_bot_size(POCKETPLY_STACKER_HANDHELD_WIDTH);
    assert!(needed <= POCKETPLY_STACKER_HANDHELD_BYTES);
};

/// A beam with its storage, its picture of the bag, and the search in hand.
pub struct StackerBot {
    bot: Bot,
    thinker: &'static mut Thinker<'static>,
}

impl Handle for StackerBot {
    const KIND: usize = 0x7374_626f;
}

/// How a position follows the one that the bot saw last. It looks a piece further when it knows the bag.
#[repr(u8)]
pub enum StackerTurn {
    /// It does not, or the game deals no bags.
    Unrelated,
    /// It is a game's first, so a bag starts at its active piece.
    First,
    /// One piece has locked since.
    Next,
    /// No piece has locked since.
    Same,
}

/// What a search has found so far.
#[repr(C)]
pub struct StackerPlan {
    /// The move to play, and the placements planned after it.
    pub line: [StackerPlacement; 16],
    /// The length of the line. It is 0 for the first few steps, and if no move is legal.
    pub depth: u32,
    /// What the end of the line is worth.
    pub status: i32,
    /// The placements scored.
    pub work: u64,
}

/// The bytes of memory that a bot needs, or 0 unless `width` is from 1 to 65,536.
#[unsafe(no_mangle)]
pub const extern "C" fn pocketply_stacker_bot_size(width: u32) -> usize {
    if width == 0 || width as usize > Storage::MAX_WIDTH {
        return 0;
    }
    let len = Storage::len_for(width as usize);
    let beam = room_for::<Survivor>(len) + room_for::<Candidate>(len);
    beam + room_for::<Thinker<'_>>(1) + StackerBot::BYTES
}

/// Makes a bot in `memory` that keeps `width` boards at each depth.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocketply_stacker_bot_new(
    memory: *mut c_void,
    size: usize,
    width: u32,
    bot: Option<&mut MaybeUninit<*mut StackerBot>>,
) -> Status {
    status(|| {
        let (bot, needed) = (given(bot)?, pocketply_stacker_bot_size(width));
        if needed == 0 {
            return Err(Status::BadValue);
        }
        // SAFETY: the caller lends the memory for as long as the bot.
        let mut arena = unsafe { Arena::new(memory, size, needed) }?;
        let len = Storage::len_for(width as usize);
        let storage =
            Storage::new(arena.slots(Survivor::EMPTY, len), arena.slots(Candidate::EMPTY, len));
        let thinker = arena.value(|| Thinker::new(storage));
        bot.write(arena.handle(StackerBot { bot: Bot::default(), thinker }));
        Ok(Status::Ok)
    })
}

/// Drops any search in hand, and begins one that scores at most `max_work` placements. With 0, only
/// the width limits it. `turn` is a `pocketply_turn`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocketply_stacker_start(
    bot: *mut StackerBot,
    position: Option<&StackerPosition>,
    turn: u8,
    max_work: u64,
) -> Status {
    let start = |StackerBot { bot, thinker }: &mut _| {
        let position = &given(position)?.checked()?;
        let is = |kind: StackerTurn| turn == kind as u8;
        match turn {
            _ if position.queue.is_empty() => return Err(Status::BadValue),
            _ if is(StackerTurn::Unrelated) => bot.bag = BagTracker::new(),
            _ if is(StackerTurn::First) => bot.bag.start_game(position),
            _ if is(StackerTurn::Next) => bot.bag.observe(position, true),
            _ if is(StackerTurn::Same) => bot.bag.observe(position, false),
            _ => return Err(Status::BadValue),
        }
        bot.theta = Theta::under(&position.rules);
        thinker.start(bot, position, if max_work == 0 { u64::MAX } else { max_work });
        Ok(Status::Ok)
    };
    // SAFETY: the caller gives a handle or null.
    status(|| unsafe { Handle::with(bot, start) })
}

/// Searches on for one `slice`, or to the end if that is null. Either way it fills `plan`.
/// The status is `POCKETPLY_STATUS_THINKING` until the search ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocketply_stacker_think(
    bot: *mut StackerBot,
    slice: Option<&Slice>,
    plan: Option<&mut MaybeUninit<StackerPlan>>,
) -> Status {
    let think = |StackerBot { thinker, .. }: &mut _| {
        let plan = given(plan)?;
        let is_ready = within(slice, |slice| thinker.think(slice).is_ready());
        let found = thinker.plan();
        let placed = |depth| found.line().get(depth).copied().map(StackerPlacement::of);
        plan.write(StackerPlan {
            line: core::array::from_fn(|depth| placed(depth).unwrap_or_default()),
            depth: found.depth(),
            status: found.status,
            work: found.nodes,
        });
        Ok(if is_ready { Status::Ok } else { Status::Thinking })
    };
    // SAFETY: the caller gives a handle or null.
    status(|| unsafe { Handle::with(bot, think) })
}
