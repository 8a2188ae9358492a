//! The gates, and the leaf's speed.

use core::hint::black_box;

use pocketply_core::Instructions;
use pocketply_core::drop7::{self, inspect};
use pocketply_core::gate::{self, Report, Scale};

use super::{Clock, PLAYER, Worker};
use crate::Stop;
use crate::link::{Finding, Lane, Tested};

/// How long the leaf is timed for.
const TIMING_MICROS: u64 = 250_000;

impl Worker<'_> {
    #[inline(never)]
    pub(super) fn self_test(&mut self, lane: &Lane, micros: Clock) {
        let mut tested = Tested { report: Report::EMPTY, gate: "", leaves_a_second: None };
        for gate in gate::all() {
            for case in 0..gate.cases(Scale::SelfTest) {
                if tested.report.mismatches == 0 {
                    tested.gate = gate.name();
                }
                lane.answer(Finding::Tested(tested), None);
                micros();
                if lane.is_cancelled() {
                    return;
                }
                let report = gate.run_case(Scale::SelfTest, case, self.memory.gates());
                tested.report = tested.report.merge(report);
            }
        }
        lane.answer(Finding::Tested(tested), None);
        tested.leaves_a_second =
            Some(leaves_a_second(lane, &mut self.memory.drop7().weights, micros));
        lane.answer(Finding::Tested(tested), Some(Stop::Complete));
    }
}

/// The learned leaf's speed on the probe positions, which share few rows of weights, so that it shows
/// how fast flash is. Interrupts count against it.
#[inline(never)]
fn leaves_a_second(lane: &Lane, room: &mut [u32], micros: Clock) -> u32 {
    let probes: heapless::Vec<drop7::Position, 12> = inspect::probes().take(12).collect();
    let mut leaf =
        inspect::LearnedLeaf::new(&PLAYER.model().copied_to(room), Instructions::Detected);
    let (start, mut leaves) = (micros(), 0);
    loop {
        for probe in &probes {
            black_box(leaf.value(black_box(probe)));
        }
        leaves += probes.len() as u64;
        let elapsed = micros().saturating_sub(start);
        if elapsed >= TIMING_MICROS || lane.is_cancelled() {
            return (leaves * 1_000_000 / elapsed.max(1)).try_into().unwrap_or(u32::MAX);
        }
    }
}
