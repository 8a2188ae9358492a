//! Running the core's gates on a desktop, and the gates that only a desktop can run.

use std::fmt::Debug;

use pocketply_core::gate::{self, Gate, Report, Scale, Workspace};

use super::{Case, Check, Setup, Tally};
use crate::allocations;
use crate::error::{Error, Result};
use crate::run::{Threads, map_in_parallel};

pub(super) const CHECKS: &[Check] = &[
    Check::new("host/threads", "every core gate on 1 thread against 4", threads),
    Check::new("host/allocations", "every core gate under a counting allocator", allocations),
];

/// Runs the given cases of a core gate.
pub(super) fn run_cases(
    gate: &Gate,
    scale: Scale,
    cases: &[u32],
    threads: Threads,
) -> Result<Report> {
    let run =
        |workspace: &mut Box<Workspace>, &case: &u32| Ok(gate.run_case(scale, case, workspace));
    let reports = map_in_parallel(threads, cases, workspace, run)?;
    Ok(reports.into_iter().fold(Report::EMPTY, Report::merge))
}

/// Runs every case of a core gate.
pub(crate) fn run_gate(gate: &Gate, scale: Scale, threads: Threads) -> Result<Report> {
    run_cases(gate, scale, &Vec::from_iter(0..gate.cases(scale)), threads)
}

fn workspace() -> Result<Box<Workspace>> {
    Ok(Box::new(Workspace::new()))
}

/// These gates run all the others three more times, so they do it one scale down.
fn scale_below(scale: Scale) -> Scale {
    if scale == Scale::Full { Scale::Small } else { Scale::SelfTest }
}

fn threads(setup: &Setup<'_>) -> Result<Tally> {
    let scale = scale_below(setup.scale);
    gate::all()
        .map(|gate| {
            same_on_any_threads(gate.name(), |threads| {
                run_gate(gate, scale, threads).map(|report| report.signature.to_string())
            })
        })
        .sum()
}

fn allocations(setup: &Setup<'_>) -> Result<Tally> {
    let scale = scale_below(setup.scale);
    let gates: Vec<&Gate> = gate::all().collect();
    setup.each(&gates, workspace, |workspace, gate| {
        allocates_nothing(gate.name(), || gate.run(scale, workspace).signature.0)
    })
}

/// One case: `work` gives the same on one thread as on four.
pub(crate) fn same_on_any_threads<T: PartialEq + Debug>(
    place: &str,
    work: impl Fn(Threads) -> Result<T>,
) -> Result<Tally> {
    let mut case = Case::at(place);
    case.compare("the result on 4 threads", work(Threads::exactly(4))?, work(Threads::exactly(1))?);
    Ok(case.tally())
}

/// One case: `work` allocates nothing. Its result joins the signature, to show that it ran.
pub(crate) fn allocates_nothing(place: &str, work: impl FnOnce() -> u64) -> Result<Tally> {
    if !allocations::are_counted() {
        return Err(Error::check("allocations cannot be counted without `CountingAllocator`"));
    }
    let (result, count) = allocations::count(work);
    let mut case = Case::at(place);
    case.fold(result);
    case.compare("the number of allocations", count, 0);
    Ok(case.tally())
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use super::*;

    #[test]
    fn the_thread_gate_catches_work_that_is_divided_by_thread() {
        let mismatches = |work: fn(u64) -> u64| {
            let run = |threads| {
                map_in_parallel(threads, &[1, 2, 3, 4], || Ok(()), |(), &item| Ok(work(item)))
            };
            same_on_any_threads("test", run).unwrap().mismatches
        };
        assert_eq!(mismatches(|item| item * 7), 0);
        assert_eq!(mismatches(|item| item * rayon::current_num_threads() as u64), 1);
    }

    #[test]
    fn the_allocation_gate_catches_one_allocation() {
        assert_eq!(allocates_nothing("test", || 7).unwrap().mismatches, 0);
        let tally = allocates_nothing("test", || *black_box(Box::new(7))).unwrap();
        assert_eq!(tally.first_mismatch.unwrap(), "test: the number of allocations is 1, not 0");
    }
}
