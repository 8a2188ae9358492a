//! Lines to and from another program, which may crash, hang or flood at any time.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::group::Group;
use super::{GLANCE, Heard, MAX_LINE_BYTES};
use crate::kit::error::{Context, Error, Result};
use crate::kit::input::{Line, Lines};
use crate::kit::output::{printable, quoted};
use crate::kit::run::Stop;

/// Lines of standard error that a failure quotes.
const LAST_WORDS: usize = 4;

pub(crate) struct Link {
    pub(crate) group: Group,
    name: String,
    timeout: Duration,
    farewell: &'static str,
    /// A thread writes, because a pipe that is not read blocks for ever.
    outgoing: Sender<String>,
    written: Receiver<()>,
    incoming: Receiver<String>,
    last_words: Arc<Mutex<VecDeque<String>>>,
    /// The latest line of its output that was no message.
    noise: Option<String>,
}

fn lines_of(pipe: Option<impl Read>) -> impl Iterator<Item = String> {
    let lines = pipe.into_iter().flat_map(|pipe| Lines::new(BufReader::new(pipe), MAX_LINE_BYTES));
    lines.map_while(Result::ok).map(|line| match line {
        Line::Text(text) => text,
        Line::TooLong => "(a line that is too long)".into(),
    })
}

fn in_background(work: impl FnOnce() + Send + 'static) -> Result {
    thread::Builder::new().spawn(work).map(drop).context("cannot start threads")
}

impl Link {
    /// `timeout` is the longest wait for any one message, and `farewell` asks the program to end.
    /// `usage` tells someone whose command cannot start what else they may have meant.
    pub(crate) fn open(
        command: &[String],
        timeout: Duration,
        [farewell, usage]: [&'static str; 2],
    ) -> Result<Self> {
        let name = quoted(&super::short_name(command));
        let (program, arguments) =
            command.split_first().ok_or("it is empty").context("a command")?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = Group::spawn(&mut command).map_err(|cause| {
            Error::check(format_args!("bot {} cannot start: {cause}; {usage}", quoted(program)))
        })?;

        let (stdin, stdout) = (group.leader.stdin.take(), group.leader.stdout.take());
        let stderr = group.leader.stderr.take();
        let (outgoing, to_write) = mpsc::channel::<String>();
        let (confirm, written) = mpsc::channel();
        in_background(move || {
            let Some(mut stdin) = stdin else { return };
            for text in to_write {
                if stdin.write_all(text.as_bytes()).is_err() || confirm.send(()).is_err() {
                    break;
                }
            }
        })?;
        // Bounded, so that a flood fills the program's pipe and not our memory.
        let (deliver, incoming) = mpsc::sync_channel(16);
        in_background(move || drop(lines_of(stdout).try_for_each(|line| deliver.send(line))))?;
        let last_words = Arc::new(Mutex::new(VecDeque::new()));
        let log = last_words.clone();
        in_background(move || {
            // The indented lines of a backtrace would push out its cause.
            for line in
                lines_of(stderr).filter(|line| line.starts_with(|c: char| !c.is_whitespace()))
            {
                let mut log = log.lock().unwrap_or_else(PoisonError::into_inner);
                log.push_back(printable(&line.chars().take(200).collect::<String>()));
                if log.len() > LAST_WORDS {
                    log.pop_front();
                }
            }
        })?;
        Ok(Self {
            group,
            name,
            timeout,
            farewell,
            outgoing,
            written,
            incoming,
            last_words,
            noise: None,
        })
    }

    /// Returns once the lines are in the program's pipe.
    pub(crate) fn write(&mut self, lines: String, stop: &Stop) -> Result {
        // If the writer has ended, the wait says so.
        let _ = self.outgoing.send(lines);
        match wait(&self.written, Instant::now() + self.timeout, stop)? {
            Ok(()) => Ok(()),
            Err(RecvTimeoutError::Timeout) => Err(self.failure("hung: it does not read its input")),
            Err(RecvTimeoutError::Disconnected) => Err(self.crash("while it was sent a message")),
        }
    }

    /// Forgets what it sent unasked, so that an old suggestion is not taken for a new one.
    pub(crate) fn discard_unread(&mut self) {
        self.incoming.try_iter().take(1000).for_each(drop);
    }

    /// Waits for the line that `hear` takes for a message of this `kind`.
    pub(crate) fn read<T>(
        &mut self,
        kind: &str,
        stop: &Stop,
        hear: impl Fn(&str) -> Heard<T>,
    ) -> Result<T> {
        let deadline = Instant::now() + self.timeout;
        loop {
            match wait(&self.incoming, deadline, stop)? {
                Ok(line) => match hear(&line) {
                    Some(Ok(message)) => return Ok(message),
                    Some(Err(reason)) => {
                        return Err(
                            self.failure(format_args!("refused to play: {}", quoted(&reason)))
                        );
                    }
                    None => self.noise = Some(line),
                },
                Err(RecvTimeoutError::Timeout) => {
                    return Err(
                        self.failure(format_args!("hung: no `{kind}` within {:?}", self.timeout))
                    );
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(self.crash(&format!("before it sent `{kind}`")));
                }
            }
        }
    }

    fn crash(&mut self, when: &str) -> Error {
        // Its pipes close a moment before its status and its last words can be read.
        self.group.wake();
        let deadline = Instant::now() + 10 * GLANCE;
        let status = loop {
            thread::sleep(GLANCE);
            match self.group.leader.try_wait() {
                Ok(Some(status)) => break status.to_string(),
                Ok(None) if Instant::now() < deadline => {}
                _ => break "it closed its input or output".into(),
            }
        };
        self.failure(format_args!("crashed {when} ({status})"))
    }

    pub(crate) fn failure(&self, what: impl Display) -> Error {
        let mut message = format!("bot {} {what}", self.name);
        if let Some(noise) = &self.noise {
            message += &format!("\n  its last other output: {}", quoted(noise));
        }
        for line in self.last_words.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            message += &format!("\n  its standard error: {line}");
        }
        Error::Check(message)
    }
}

impl Drop for Link {
    /// Gives a healthy program a moment to leave by itself, before its group is ended.
    fn drop(&mut self) {
        let _ = self.outgoing.send(self.farewell.into());
        self.group.wake();
        let deadline = Instant::now() + 4 * GLANCE;
        while let Some(left) = deadline.checked_duration_since(Instant::now())
            && self.incoming.recv_timeout(left).is_ok()
        {}
    }
}

fn wait<T>(
    channel: &Receiver<T>,
    deadline: Instant,
    stop: &Stop,
) -> Result<Result<T, RecvTimeoutError>> {
    while let Some(left) = deadline.checked_duration_since(Instant::now()) {
        stop.check()?;
        match channel.recv_timeout(left.min(GLANCE)) {
            Err(RecvTimeoutError::Timeout) => {}
            ended => return Ok(ended),
        }
    }
    Ok(Err(RecvTimeoutError::Timeout))
}
