//! A search on a thread of its own, so that the screen never waits for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::error::{Context, Result};

/// Works on one question at a time. Questions are numbered, and only the latest one counts.
#[derive(Debug)]
pub(crate) struct Thinker<Q, A> {
    latest: Arc<AtomicU64>,
    questions: Sender<(u64, Q)>,
    answers: Receiver<(u64, A)>,
}

impl<Q: Send + 'static, A: Send + 'static> Thinker<Q, A> {
    /// `think` gets a question, a way to ask if that is cancelled, and a way to give any number of
    /// answers.
    pub(crate) fn start(
        mut think: impl FnMut(Q, &dyn Fn() -> bool, &dyn Fn(A)) + Send + 'static,
    ) -> Result<Self> {
        let (questions, asked) = mpsc::channel();
        let (answer, answers) = mpsc::channel();
        let thinker = Self { latest: Arc::default(), questions, answers };
        let latest = Arc::clone(&thinker.latest);
        let work = move || {
            for (number, question) in asked {
                // Sending fails only once the game has closed, and then the questions end too.
                let tell = |found| drop(answer.send((number, found)));
                think(question, &|| latest.load(Ordering::Relaxed) != number, &tell);
            }
        };
        thread::Builder::new().spawn(work).context("cannot start the search's thread")?;
        Ok(thinker)
    }

    /// Cancels the present search, and starts on `question` if there is one.
    pub(crate) fn ask(&self, question: Option<Q>) {
        let number = self.latest.fetch_add(1, Ordering::Relaxed) + 1;
        if let Some(question) = question {
            let _ = self.questions.send((number, question));
        }
    }

    /// The newest answer to the present question since the last call. It never waits.
    pub(crate) fn news(&self) -> Option<A> {
        let latest = self.latest.load(Ordering::Relaxed);
        let fresh = self.answers.try_iter().filter(|&(number, _)| number == latest);
        fresh.last().map(|(_, answer)| answer)
    }
}

impl<Q, A> Drop for Thinker<Q, A> {
    fn drop(&mut self) {
        self.latest.fetch_add(1, Ordering::Relaxed);
    }
}
