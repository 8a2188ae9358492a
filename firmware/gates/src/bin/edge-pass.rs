//! Fills a 16 by 16 edge-matching board on a Cortex-M with 128 KiB of RAM, and measures what it used.

#![no_std]
#![no_main]

use pocketply_core::Budget;
use pocketply_core::edge::inspect::{self, POCKET_WIDTH};
use pocketply_core::edge::{FixedStorage, Potential, Settings, verify};
use pocketply_gates::{Counter, entry, exit, measure_ram};

#[entry]
fn main() -> ! {
    static mut STORAGE: FixedStorage<POCKET_WIDTH> = FixedStorage::new();

    measure_ram("beam, tables and log", || {
        let instructions = Counter::start().instructions(|| {
            let (puzzle, potential) = (inspect::probe(), Potential::new());
            let settings = Settings::new(&puzzle, &potential);
            let outcome = STORAGE.solver().decide(&puzzle, &settings, 1, Budget::unlimited());
            let score = verify(&puzzle, &outcome.board).expect("the search's boards are legal");
            defmt::info!("board {=u16} {}", score.matched, defmt::Display2Format(&outcome.board));
        });
        defmt::info!("instructions {=u64} edge-matching pass", instructions);
    });
    exit(0)
}
