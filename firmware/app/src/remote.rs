//! D7P over a serial port, so that a harness on a computer can use the handheld as its policy.

use core::fmt::{Display, Write};

use pocketply_core::drop7::d7p::{self, Reply, Request, Session};
use pocketply_core::drop7::{Engine, Position};

use crate::link::{Advice, Answer, Finding, Job, Lane};
use crate::{Event, Purpose, Stop};

/// The longest line in bytes. The longest command that means anything has 78.
const MAX_LINE: usize = 256;
/// A reply echoes less than one line, after at most 64 bytes of its own.
const MAX_REPLY: usize = MAX_LINE + 64;
const SESSION: Session = Session::new(Engine::Learned(crate::worker::PLAYER));

/// A stream of bytes that never blocks.
pub trait Serial {
    /// Takes bytes that have arrived, and returns how many.
    fn read(&mut self, bytes: &mut [u8]) -> usize;

    /// Sends as many of `bytes` as there is room for, and returns how many.
    fn write(&mut self, bytes: &[u8]) -> usize;

    /// Whether the program at the far end has changed since the last call. The port has then dropped
    /// the bytes that it held. A plain wire never knows.
    fn take_hang_up(&mut self) -> bool {
        false
    }
}

/// For a board with no serial port.
impl Serial for () {
    fn read(&mut self, _bytes: &mut [u8]) -> usize {
        0
    }

    fn write(&mut self, bytes: &[u8]) -> usize {
        bytes.len()
    }
}

/// What the USB screen shows.
#[derive(Default)]
pub struct Status {
    /// That of the latest `go`.
    pub position: Option<Position>,
    pub advice: Option<Advice>,
    pub searching: bool,
    pub moves: u32,
    pub errors: u32,
}

pub struct Remote<'a> {
    lane: &'a Lane,
    session: Session,
    line: heapless::Vec<u8, MAX_LINE>,
    overflowed: bool,
    reply: Outbox,
    status: Status,
}

impl<'a> Remote<'a> {
    pub fn new(lane: &'a Lane) -> Self {
        let (line, reply, status) = Default::default();
        Self { lane, session: SESSION, line, overflowed: false, reply, status }
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    /// Does at most one line's work, and returns whether the status may have changed.
    ///
    /// Nothing is read until the last line's reply has gone. So replies keep their order, and a
    /// harness that sends faster than we answer is held up by the port and loses nothing.
    pub fn serve(&mut self, serial: &mut impl Serial, log: &mut dyn FnMut(Event)) -> bool {
        let changed = if serial.take_hang_up() {
            self.forget(log);
            true
        } else if self.status.searching {
            self.lane.read().map(|answer| self.hear(answer, log)).is_some()
        } else if self.reply.text.is_empty() && self.read_line(serial) {
            self.obey(log);
            true
        } else {
            false
        };
        self.reply.send(serial);
        changed
    }

    /// Leaves nothing of this conversation for the next program to find.
    fn forget(&mut self, log: &mut dyn FnMut(Event)) {
        if self.status.searching {
            self.lane.replace(None);
            log(Event::SearchFinished(Purpose::Remote, Stop::Cancelled));
        }
        *self = Self::new(self.lane);
    }

    /// Whether a whole line has arrived. A terminal ends its lines with a carriage return alone.
    fn read_line(&mut self, serial: &mut impl Serial) -> bool {
        for _ in 0..MAX_LINE {
            let mut byte = [0];
            match (serial.read(&mut byte), byte[0]) {
                (0, _) => break,
                (_, b'\n' | b'\r') => return true,
                (_, byte) => self.overflowed |= self.line.push(byte).is_err(),
            }
        }
        false
    }

    fn obey(&mut self, log: &mut dyn FnMut(Event)) {
        let Self { session, reply, status, .. } = self;
        let mut refuse = |text: &dyn Display| {
            status.errors = status.errors.saturating_add(1);
            reply.put(text);
        };
        match str::from_utf8(&self.line) {
            // Our own reply may be too long for a line, or come back with bytes missing.
            text if (self.overflowed || text.is_err()) && d7p::is_reply(&self.line) => {}
            _ if self.overflowed => {
                refuse(&format_args!("info error a line has at most {MAX_LINE} bytes"));
            }
            Err(_) => refuse(&"info error a line must be UTF-8"),
            Ok(line) => match session.read(line) {
                Request::Reply(error @ (Reply::Error(_) | Reply::Unknown(_))) => refuse(&error),
                Request::Reply(answer) => reply.put(&answer),
                Request::Go(position) => {
                    (status.position, status.advice, status.searching) =
                        (Some(position), None, true);
                    self.lane.replace(Some(Job::Drop7(Purpose::Remote, position)));
                    log(Event::SearchStarted(Purpose::Remote));
                }
                // The port stays open, so the next line starts a new session.
                Request::Quit => *session = SESSION,
                _ => {}
            },
        }
        self.line.clear();
        self.overflowed = false;
    }

    fn hear(&mut self, answer: Answer, log: &mut dyn FnMut(Event)) {
        let Finding::Advice(advice) = answer.finding else { return };
        self.status.advice = Some(advice);
        if let Some(stop) = answer.stop {
            self.status.searching = false;
            self.status.moves = self.status.moves.saturating_add(1);
            self.reply.put(&Reply::BestMove(advice.column));
            log(Event::SearchFinished(Purpose::Remote, stop));
        }
    }
}

/// One reply on its way out.
#[derive(Default)]
struct Outbox {
    text: heapless::String<MAX_REPLY>,
    sent: usize,
}

impl Outbox {
    fn put(&mut self, reply: &dyn Display) {
        let fits = writeln!(self.text, "{reply}");
        debug_assert!(fits.is_ok(), "too long a reply: {reply}");
    }

    fn send(&mut self, serial: &mut impl Serial) {
        if !self.text.is_empty() {
            self.sent += serial.write(&self.text.as_bytes()[self.sent..]);
            if self.sent >= self.text.len() {
                self.text.clear();
                self.sent = 0;
            }
        }
    }
}
