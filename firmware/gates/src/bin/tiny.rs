//! Plays Drop7 with the `tiny` preset on a Cortex-M with 256 KiB of flash and 32 KiB of RAM, and
//! measures what that takes.

#![no_std]
#![no_main]

use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::{Game, LeafSlot, Mode, Preset, Seeded, Solver};
use pocketply_core::{Budget, TableSlot};
use pocketply_gates::{Counter, entry, exit, measure_ram};

const PRESET: Preset = Preset::TINY;
/// `cargo xtask gates` plays the same game on the desktop.
const SEED: u32 = 0x9a7e_0001;
const MOVES: u32 = 40;

#[entry]
fn main() -> ! {
    static mut TABLE: [TableSlot; PRESET.capacity] = [TableSlot::EMPTY; _];
    static mut LEAVES: [LeafSlot; PRESET.leaf_slots] = [LeafSlot::EMPTY; _];

    measure_ram("table, leaf cache and log", || {
        let (counter, mut solver) = (Counter::start(), Solver::new(TABLE, LEAVES));
        let mut game = Game::new(Mode::Hardcore, Seeded::new(SEED));
        while let Some(position) =
            game.position().filter(|it| !it.is_over() && game.moves() < MOVES)
        {
            let (player, mut decision) = (PRESET.learned(Model::tiny()), None);
            let instructions = counter.instructions(|| {
                let budget = Budget::work(PRESET.max_work);
                decision = solver.learned(&position, player, budget, &mut |_| {}).ok();
            });
            let Some((column, work)) = decision.and_then(|it| Some((it.column?, it.counters.work)))
            else {
                exit(1)
            };
            defmt::info!("column {=u8} work {=u64}", column.index() as u8, work);
            defmt::info!("instructions {=u64} for a move", instructions);
            if game.play(column).is_err() {
                exit(1)
            }
        }
    });
    exit(0)
}
