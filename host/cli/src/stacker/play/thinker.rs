//! An engine on a thread of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use pocketply_core::stacker::{BagTracker, Position};

use crate::kit::error::{Context, Result};
use crate::stacker::engine::{Engine, Thought};

/// Works on the latest question only.
pub(super) struct Thinker {
    /// Whether its search uses a deduced piece.
    pub(super) deduces: bool,
    questions: Sender<(u64, Position, BagTracker)>,
    answers: Receiver<(u64, Thought)>,
    latest: Arc<AtomicU64>,
}

impl Thinker {
    pub(super) fn start(mut engine: Engine) -> Result<Self> {
        let (questions, asked) = mpsc::channel();
        let (answer, answers) = mpsc::channel();
        let latest = Arc::new(AtomicU64::new(0));
        let (deduces, wanted) = (engine.bot.settings.deduction, latest.clone());
        let work = move || {
            for (number, position, bag) in asked {
                engine.bot.bag = bag;
                let thought = engine.think(&position, || wanted.load(Ordering::Relaxed) != number);
                // If nobody listens, no more questions come either.
                let _ = answer.send((number, thought));
            }
        };
        thread::Builder::new().spawn(work).context("cannot start threads")?;
        Ok(Self { deduces, questions, answers, latest })
    }

    /// Cancels any search, and returns the number of the next.
    pub(super) fn cancel(&self) -> u64 {
        self.latest.fetch_add(1, Ordering::Relaxed) + 1
    }

    pub(super) fn ask(&self, position: &Position, bag: &BagTracker) {
        // The thread lives as long as this sender.
        let _ = self.questions.send((self.cancel(), position.clone(), bag.clone()));
    }

    /// The answer to the latest question, once. It never waits.
    pub(super) fn answer(&self) -> Option<Thought> {
        let latest = self.latest.load(Ordering::Relaxed);
        self.answers.try_iter().find(|(number, _)| *number == latest).map(|(_, thought)| thought)
    }
}

impl Drop for Thinker {
    fn drop(&mut self) {
        self.cancel();
    }
}
