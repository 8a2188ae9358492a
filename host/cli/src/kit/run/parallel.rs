//! Numbered jobs on many threads, each with storage of its own.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc;

use crate::kit::error::{Context, Error, Result};
use crate::kit::{interrupt, units};

/// The `--threads` flag.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub(crate) struct Threads {
    /// Threads to use; results do not depend on it [default: one a core]
    #[arg(long, value_name = "N", value_parser = units::count_in::<usize>(1, 1024))]
    threads: Option<usize>,
}

impl Threads {
    pub(crate) const fn exactly(threads: usize) -> Self {
        Self { threads: Some(threads) }
    }

    pub(crate) fn count(self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    pub(crate) fn pool(self) -> Result<rayon::ThreadPool> {
        // Unoptimised builds copy a gate's workspace through the stack.
        const STACK_BYTES: usize = 16 << 20;
        let builder = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES);
        builder.num_threads(self.count()).build().context("cannot start threads")
    }
}

/// Tells a game in flight that its result is no longer wanted.
#[derive(Debug, Default)]
pub(crate) struct Stop(AtomicBool);

impl Stop {
    pub(crate) fn requested(&self) -> bool {
        self.0.load(Ordering::Relaxed) || interrupt::requested()
    }

    /// For `stop.check()?` between moves.
    pub(crate) fn check(&self) -> Result {
        if self.requested() {
            Err(Error::Interrupted("a game was abandoned".into()))
        } else {
            Ok(())
        }
    }

    /// Ends the run, and throws away the games in flight.
    pub(crate) fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Starts games in the order of `indices`, and hands each result to `finish` on this thread.
pub(super) fn play_in_parallel<W, R: Send>(
    threads: Threads,
    indices: &[u64],
    prepare: impl Fn() -> Result<W> + Sync,
    play: impl Fn(&mut W, u64, &Stop) -> Result<R> + Sync,
    mut finish: impl FnMut(u64, R) -> Result,
) -> Result {
    if indices.is_empty() {
        return Ok(());
    }
    let (stop, started) = (Stop::default(), AtomicUsize::new(0));
    let work = |results: &mpsc::SyncSender<Result<(u64, R)>>| {
        let mut storage = prepare()?;
        while let Some(&index) = indices.get(started.fetch_add(1, Ordering::Relaxed)) {
            let record = play(&mut storage, index, &stop)?;
            if stop.requested() || results.send(Ok((index, record))).is_err() {
                break;
            }
        }
        Ok(())
    };
    let workers = threads.count().min(indices.len());
    Threads::exactly(workers).pool()?.in_place_scope(|scope| {
        // A short queue, so that few finished games are ever unsaved.
        let (sender, results) = mpsc::sync_channel(workers);
        for sender in std::iter::repeat_n(sender, workers) {
            let (work, stop) = (&work, &stop);
            scope.spawn(move |_| {
                if let Err(error) = work(&sender)
                    && !stop.requested()
                {
                    // If nobody is listening, the run has already failed.
                    let _ = sender.send(Err(error));
                }
            });
        }
        let saved = results.into_iter().try_for_each(|result| {
            let (index, record) = result?;
            finish(index, record)
        });
        stop.request();
        saved
    })
}

/// The results of `work` on each item, in the items' order. Each thread calls `prepare` once.
pub(crate) fn map_in_parallel<T: Sync, W, R: Send>(
    threads: Threads,
    items: &[T],
    prepare: impl Fn() -> Result<W> + Sync,
    work: impl Fn(&mut W, &T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let indices: Vec<u64> = (0..items.len() as u64).collect();
    let mut results = BTreeMap::new();
    let work = |storage: &mut W, index, _: &Stop| work(storage, &items[index as usize]);
    play_in_parallel(threads, &indices, prepare, work, |index, result| {
        results.insert(index, result);
        Ok(())
    })?;
    if results.len() < items.len() {
        return Err(Error::Interrupted("the work was not finished".into()));
    }
    Ok(results.into_values().collect())
}
