//! A bot plays Drop7 in one Embassy task, while another task draws a frame every 5 ms.
//!
//! `cargo xtask test --only embedding` runs it on an emulated Cortex-M0.

#![no_std]
#![no_main]

mod clock;

use defmt_semihosting as _;
use embassy_executor::Spawner;
use embassy_futures::yield_now;
use embassy_time::{Duration, Instant, Timer};
use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::{Bookmark, Game, LeafSlot, Mode, Preset, Seeded, Solver, Thinker};
use pocketply_core::{Slice, TableSlot};
use portable_atomic::{AtomicU32, Ordering::Relaxed};
use static_cell::ConstStaticCell;

const PRESET: Preset = Preset::TINY;
const FRAME: Duration = Duration::from_millis(5);

static FRAMES: AtomicU32 = AtomicU32::new(0);
static MISSED: AtomicU32 = AtomicU32::new(0);

/// A frame is missed if it has not begun when the next is due.
#[embassy_executor::task]
async fn draw() {
    let mut due = Instant::now();
    loop {
        due += FRAME;
        Timer::at(due).await;
        let missed = (due.elapsed().as_ticks() / FRAME.as_ticks()) as u32;
        due += FRAME * missed;
        FRAMES.add(1 + missed, Relaxed);
        MISSED.add(missed, Relaxed);
    }
}

/// Plays the first moves of a game, and lets other tasks run after each `slice` of thought.
async fn play(thinker: &mut Thinker<'_>, slice: Duration) {
    let mut game = Game::new(Mode::Blitz, Seeded::new(7));
    while let Some(position) = game.position().filter(|_| game.moves() < 5) {
        thinker.start(&position, PRESET.learned(Model::tiny()), PRESET.max_work).unwrap();
        loop {
            yield_now().await;
            let deadline = Instant::now() + slice;
            if thinker.think(Slice::until(&mut || Instant::now() >= deadline)).is_ready() {
                break;
            }
        }
        game.play(thinker.decision().column.unwrap()).unwrap();
    }
    // The other task counts what it missed.
    Timer::after(FRAME).await;
    let (frames, missed) = (FRAMES.swap(0, Relaxed), MISSED.swap(0, Relaxed));
    let (slice, score) = (slice.as_micros(), game.score());
    defmt::info!("slices of {} us: score {}, missed {} of {} frames", slice, score, missed, frames);
}

#[embassy_executor::main]
async fn main(spawner: Spawner) {
    type Storage = ([TableSlot; PRESET.capacity], [LeafSlot; PRESET.leaf_slots], Bookmark);
    static STORAGE: ConstStaticCell<Storage> =
        ConstStaticCell::new(([TableSlot::EMPTY; _], [LeafSlot::EMPTY; _], Bookmark::new()));
    let (table, leaves, bookmark) = STORAGE.take();
    let mut thinker = Thinker::new(Solver::new(table, leaves), bookmark);

    clock::start();
    spawner.spawn(draw().unwrap());
    play(&mut thinker, Duration::from_micros(700)).await;
    // For contrast, a search that never pauses.
    play(&mut thinker, Duration::from_secs(60)).await;
    semihosting::process::exit(0)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    semihosting::process::exit(1)
}
