//! Drop7's `tiny` preset on a chip that has no more than we promise it needs.

use anyhow::{Context, Result, ensure};
use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::{Game, Mode, Preset, Seeded, Solver};
use pocketply_core::{Budget, TableSlot};

use super::{Report, SMALL_RAM, build_program, check_ram, figures};
use crate::cross::{SMALL_CORTEX_M0, flash_bytes};
use crate::table::{Table, grouped};

const FLASH: u32 = 256 << 10;
/// For a move, on average.
const INSTRUCTIONS: u64 = 150_000_000;
/// The game that `firmware/gates/src/bin/tiny.rs` plays.
const SEED: u32 = 0x9a7e_0001;
const MOVES: u32 = 40;

pub fn play(report: &mut Report) -> Result<()> {
    let program = build_program(&SMALL_CORTEX_M0, "tiny")?;
    let flash = flash_bytes(&program)?;
    // First, because QEMU crashes on a program that does not fit.
    ensure!(flash <= FLASH, "the tiny preset needs {flash} bytes of flash, and may have {FLASH}");
    let log = SMALL_CORTEX_M0.run(&program)?;
    let (expected, work) = desktop_game()?;
    let moves = log.iter().filter(|line| line.starts_with("column "));
    ensure!(moves.eq(&expected), "the tiny chip played otherwise:\n{log:#?}");

    let total: u64 = figures(&log, "instructions").map(|(_, count)| count).sum();
    let mean = total / expected.len() as u64;
    let mut table = Table::new(["Drop7's tiny preset on a Cortex-M0", "Measured", "Limit"]);
    table.row(["Bytes of flash".into(), grouped(flash.into()), grouped(FLASH.into())]);
    table.row(["Instructions a move".into(), grouped(mean), grouped(INSTRUCTIONS)]);
    table.row(["Instructions a unit of work".into(), grouped(total / work), String::new()]);
    report.text(table)?;
    ensure!(mean <= INSTRUCTIONS, "the tiny preset takes too many instructions");
    check_ram(report, "The tiny preset on a Cortex-M0", &log, SMALL_RAM)
}

/// What the chip must log of each move, and the work of them all.
fn desktop_game() -> Result<(Vec<String>, u64)> {
    let mut table = vec![TableSlot::EMPTY; Preset::TINY.capacity];
    let mut solver = Solver::new(&mut table, &mut []);
    let (mut game, mut log, mut work) =
        (Game::new(Mode::Hardcore, Seeded::new(SEED)), Vec::new(), 0);
    while let Some(position) = game.position().filter(|it| !it.is_over() && game.moves() < MOVES) {
        let (player, budget) =
            (Preset::TINY.learned(Model::tiny()), Budget::work(Preset::TINY.max_work));
        let decision = solver.learned(&position, player, budget, &mut |_| {})?;
        let column = decision.column.context("a running game has a move")?;
        log.push(format!("column {column} work {}", decision.counters.work));
        work += decision.counters.work;
        game.play(column)?;
    }
    Ok((log, work))
}
