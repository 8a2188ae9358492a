//! The search on a thread of its own, so that the screen never waits for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use pocketply_core::drop7::{Decision, Position};

use crate::drop7::bot::Storage;
use crate::drop7::engine::Search;
use crate::kit::error::{Context, Result};

/// A completed depth, or the search's last word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Thought {
    pub(super) decision: Decision,
    pub(super) is_final: bool,
}

/// Thinks about one position at a time. Questions are numbered, and only the latest one counts.
#[derive(Debug)]
pub(super) struct Thinker {
    latest: Arc<AtomicU64>,
    questions: Sender<(u64, Position)>,
    thoughts: Receiver<(u64, Thought)>,
}

impl Thinker {
    pub(super) fn start(search: Search) -> Result<Self> {
        let mut storage = Storage::new(search)?;
        let (questions, asked) = mpsc::channel();
        let (answers, thoughts) = mpsc::channel();
        let thinker = Self { latest: Arc::default(), questions, thoughts };
        let latest = Arc::clone(&thinker.latest);
        let think = move || {
            let mut bot = storage.bot();
            for (number, position) in asked {
                let cancelled = || latest.load(Ordering::Relaxed) != number;
                // Sending fails only once the game has closed, and then the questions end too.
                let tell = |decision, is_final| {
                    let _ = answers.send((number, Thought { decision, is_final }));
                };
                let mut on_depth = |decision: &Decision| tell(*decision, false);
                // A search refuses only floating discs, which no game has.
                if let Ok(decision) = bot.decide_with(&position, Some(&cancelled), &mut on_depth) {
                    tell(decision, true);
                }
            }
        };
        thread::Builder::new().spawn(think).context("cannot start the search's thread")?;
        Ok(thinker)
    }

    /// Cancels the present search, and starts on `position` if there is one.
    pub(super) fn ask(&self, position: Option<Position>) {
        let number = self.latest.fetch_add(1, Ordering::Relaxed) + 1;
        if let Some(position) = position {
            let _ = self.questions.send((number, position));
        }
    }

    /// The newest thought on the present position since the last call.
    pub(super) fn news(&self) -> Option<Thought> {
        let latest = self.latest.load(Ordering::Relaxed);
        self.thoughts
            .try_iter()
            .filter(|&(number, _)| number == latest)
            .last()
            .map(|(_, thought)| thought)
    }
}

impl Drop for Thinker {
    fn drop(&mut self) {
        self.ask(None);
    }
}
