//! The front end's lines, read ahead on a thread so that a search can learn that it should end.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::MAX_LINE_BYTES;
use crate::kit::input::{Line, Lines};

/// Reading pauses while this much waits, which is about 2,000 `start` messages.
const MAX_WAITING_BYTES: usize = 4 << 20;
/// Input that ends sooner than this after its last line is a script, which wants its answers in
/// full. Input that ends later is a front end that has gone.
const HANG_UP: Duration = Duration::from_millis(100);

/// The lines, up to `quit` or the end of input.
pub(super) struct Inbox(Arc<Shared>);

#[derive(Default)]
struct Shared {
    waiting: Mutex<Waiting>,
    changed: Condvar,
    /// Waiting entries that end a search. It is outside the lock because a search asks so often.
    endings: AtomicUsize,
    /// Those that may change the position, which is all but `suggest`.
    news: AtomicUsize,
}

#[derive(Default)]
struct Waiting {
    entries: VecDeque<Entry>,
    bytes: usize,
}

struct Entry {
    /// `None` is the end of input.
    line: Option<io::Result<Line>>,
    ends_search: bool,
    is_news: bool,
}

impl Entry {
    fn bytes(&self) -> usize {
        let text = if let Some(Ok(Line::Text(text))) = &self.line { text.capacity() } else { 0 };
        size_of::<Self>() + text
    }
}

impl Inbox {
    pub(super) fn open(input: impl Read + Send + 'static) -> io::Result<Self> {
        let shared = Arc::new(Shared::default());
        let inbox = Self(Arc::clone(&shared));
        thread::Builder::new().spawn(move || shared.fill(input))?;
        Ok(inbox)
    }

    /// Whether a `stop`, a `quit` or a hang-up is waiting.
    pub(super) fn has_ending(&self) -> bool {
        self.0.endings.load(Ordering::Relaxed) > 0
    }

    /// Whether anything but `suggest` is waiting.
    pub(super) fn has_news(&self) -> bool {
        self.0.news.load(Ordering::Relaxed) > 0
    }

    /// Waits for a line. `None` is the end of input, after which there is nothing to wait for.
    pub(super) fn next_line(&self) -> Option<io::Result<Line>> {
        let mut waiting = self.0.wait_while(|waiting| waiting.entries.is_empty());
        let entry = waiting.entries.pop_front()?;
        waiting.bytes -= entry.bytes();
        self.0.endings.fetch_sub(entry.ends_search.into(), Ordering::Relaxed);
        self.0.news.fetch_sub(entry.is_news.into(), Ordering::Relaxed);
        self.0.changed.notify_one();
        entry.line
    }
}

impl Shared {
    fn fill(&self, input: impl Read) {
        let mut lines = Lines::new(BufReader::new(input), MAX_LINE_BYTES);
        loop {
            let asked = Instant::now();
            let line = lines.next();
            let message: Value = match &line {
                Some(Ok(Line::Text(text))) => serde_json::from_str(text).unwrap_or_default(),
                _ => Value::Null,
            };
            let kind = message["type"].as_str();
            let (ends_search, is_last) = match &line {
                Some(Ok(Line::Text(_))) => {
                    (matches!(kind, Some("stop" | "quit")), kind == Some("quit"))
                }
                Some(Ok(Line::TooLong)) => (false, false),
                Some(Err(_)) => (true, true),
                None => (asked.elapsed() >= HANG_UP, true),
            };
            self.push(Entry { line, ends_search, is_news: kind != Some("suggest") });
            if is_last {
                return;
            }
        }
    }

    fn push(&self, entry: Entry) {
        let mut waiting = self.wait_while(|waiting| waiting.bytes >= MAX_WAITING_BYTES);
        waiting.bytes += entry.bytes();
        self.endings.fetch_add(entry.ends_search.into(), Ordering::Relaxed);
        self.news.fetch_add(entry.is_news.into(), Ordering::Relaxed);
        waiting.entries.push_back(entry);
        self.changed.notify_one();
    }

    fn wait_while(&self, blocked: impl FnMut(&mut Waiting) -> bool) -> MutexGuard<'_, Waiting> {
        let waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        self.changed.wait_while(waiting, blocked).unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ending_counts_until_it_is_read() {
        let script = "{\"type\":\"suggest\"}\n{\"type\":\"stop\"}\n\"stop\"\n[\"quit\"]\n";
        let inbox = Inbox::open(script.as_bytes()).unwrap();
        drop(inbox.0.wait_while(|waiting| waiting.entries.len() < 5));
        let seen = std::iter::from_fn(|| inbox.next_line().map(|_| inbox.has_ending()));
        assert_eq!(Vec::from_iter(seen), [true, false, false, false]);
    }

    #[test]
    fn endless_input_waits_in_bounded_memory() {
        let inbox = Inbox::open(io::repeat(b'\n')).unwrap();
        drop(inbox.0.wait_while(|waiting| waiting.bytes < MAX_WAITING_BYTES));
        thread::sleep(Duration::from_millis(50));
        let lines = inbox.0.waiting.lock().unwrap().entries.len();
        assert_eq!(lines, MAX_WAITING_BYTES.div_ceil(size_of::<Entry>()));
        assert!((0..=lines).all(|_| inbox.next_line().is_some()), "reading goes on");
    }
}
