//! Runs the fair search at depth 3 on a Cortex-M with 32 KiB of RAM, and measures what it used.

#![no_std]
#![no_main]

use pocketply_core::Budget;
use pocketply_core::drop7::{Position, Preset, Solver};
use pocketply_gates::{Storage, entry, exit, measure_ram};

#[entry]
fn main() -> ! {
    static mut STORAGE: Storage = Storage::EMPTY;

    measure_ram("table, leaf cache and log", || {
        let fair = |solver: &mut Solver<'_>, probe: &Position| {
            solver.fair(probe, Preset::HANDHELD.fair, Budget::unlimited(), &mut |_| {})
        };
        STORAGE.search_probes(&fair, |search| {
            let decision = search();
            let column = decision.column.map_or(0, |column| column.index() as u8);
            let work = decision.counters.work;
            defmt::info!("depth {=u8} column {=u8} work {=u64}", decision.depth, column, work);
        });
    });
    exit(0)
}
