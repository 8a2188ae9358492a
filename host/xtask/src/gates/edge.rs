//! The edge-matching pass that needs 128 KiB, on a chip that has no more.

use anyhow::{Context, Result, ensure};
use pocketply_core::Budget;
use pocketply_core::edge::inspect::{self, POCKET_BYTES, POCKET_WIDTH};
use pocketply_core::edge::{FixedStorage, Potential, Settings};

use super::{Report, check_ram, figures, run_program};
use crate::cross::MEDIUM_CORTEX_M0;
use crate::table::grouped;

/// Fails unless the chip makes the desktop's board.
pub fn pass(report: &mut Report) -> Result<()> {
    let log = run_program(&MEDIUM_CORTEX_M0, "edge-pass")?;
    let (puzzle, potential) = (inspect::probe(), Potential::new());
    let mut storage = Box::new(FixedStorage::<POCKET_WIDTH>::new());
    let settings = Settings::new(&puzzle, &potential);
    let desktop = storage.solver().decide(&puzzle, &settings, 1, Budget::unlimited());
    let expected = format!("board {} {}", desktop.matched, desktop.board);
    ensure!(log.contains(&expected), "the chip's board is not the desktop's {expected}:\n{log:#?}");

    let (_, instructions) = figures(&log, "instructions").next().context("no count of the pass")?;
    report.text(format_args!(
        "A pass of width {POCKET_WIDTH} gives the desktop's board, of {} edges, in {} instructions.\n",
        desktop.matched,
        grouped(instructions)
    ))?;
    check_ram(report, "Edge-matching pass on Cortex-M0", &log, POCKET_BYTES as u64)
}
