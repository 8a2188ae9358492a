//! Running the core's gates on a desktop, and the frame of the gates that need one.

mod tally;

use std::fmt::Debug;
use std::path::Path;

use pocketply_core::gate::{Gate, Report, Scale, Workspace};
pub(crate) use tally::{Case, Tally};

use super::allocations;
use super::error::{Error, Result};
use super::run::{Threads, map_in_parallel};

/// A gate that runs outside the core.
#[derive(Debug)]
pub(crate) struct Check {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) long: bool,
    pub(crate) run: fn(&Setup<'_>) -> Result<Tally>,
}

impl Check {
    pub(crate) const fn new(
        name: &'static str,
        about: &'static str,
        run: fn(&Setup<'_>) -> Result<Tally>,
    ) -> Self {
        Self { name, about, long: false, run }
    }

    /// It takes minutes, so it runs only with `--long` or when named in full.
    pub(crate) const fn long(self) -> Self {
        Self { long: true, ..self }
    }
}

/// What a [`Check`] runs with.
#[derive(Debug)]
pub(crate) struct Setup<'a> {
    pub(crate) scale: Scale,
    pub(crate) threads: Threads,
    /// For a check of vectors, the folder of its game's files.
    pub(crate) folder: &'a Path,
}

impl Setup<'_> {
    /// Checks items in parallel. Each thread makes its storage once with `prepare`.
    pub(crate) fn each<T: Sync, W>(
        &self,
        items: &[T],
        prepare: impl Fn() -> Result<W> + Sync,
        check: impl Fn(&mut W, &T) -> Result<Tally> + Sync,
    ) -> Result<Tally> {
        Ok(map_in_parallel(self.threads, items, prepare, check)?.into_iter().sum())
    }
}

/// One game's checks against results from elsewhere.
#[derive(Debug)]
pub(crate) struct Vectors {
    /// Its files are in `<game>/<folder>`.
    pub(crate) game: &'static str,
    pub(crate) folder: &'static str,
    /// A file that only this game has.
    pub(crate) landmark: &'static str,
    pub(crate) checks: &'static [Check],
}

/// Runs the given cases of a core gate.
pub(crate) fn run_cases(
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

pub(crate) fn workspace() -> Result<Box<Workspace>> {
    Ok(Box::new(Workspace::new()))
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
