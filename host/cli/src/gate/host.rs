//! The gates that only a desktop can run.

use pocketply_core::gate::{self, Gate, Scale};

use crate::kit::check::{
    Check, Setup, Tally, allocates_nothing, run_gate, same_on_any_threads, workspace,
};
use crate::kit::error::Result;

pub(super) const CHECKS: &[Check] = &[
    Check::new("host/threads", "every core gate on 1 thread against 4", threads),
    Check::new("host/allocations", "every core gate under a counting allocator", allocations),
];

/// These gates run all the others three more times, so they do it one scale down.
fn scale_below(scale: Scale) -> Scale {
    if scale == Scale::Full { Scale::Small } else { Scale::SelfTest }
}

fn threads(setup: &Setup<'_>) -> Result<Tally> {
    let scale = scale_below(setup.scale);
    gate::all()
        .map(|gate| {
            same_on_any_threads(gate.name(), |threads| {
                run_gate(&gate, scale, threads).map(|report| report.signature.to_string())
            })
        })
        .sum()
}

fn allocations(setup: &Setup<'_>) -> Result<Tally> {
    let scale = scale_below(setup.scale);
    let gates: Vec<Gate> = gate::all().collect();
    setup.each(&gates, workspace, |workspace, gate| {
        allocates_nothing(gate.name(), || gate.run(scale, workspace).signature.0)
    })
}
