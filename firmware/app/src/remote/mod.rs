//! D7P and TBP over a serial port, so that a program on a computer can use the handheld as its bot.

mod tbp;
mod view;

use core::fmt::{Display, Write};

use pocketply_core::drop7::d7p::{self, Reply, Request, Session};
use pocketply_core::drop7::{Engine, Position};
use pocketply_core::stacker::search::Skill;
use pocketply_core::stacker::{Board, Placement};

use self::tbp::{Remark, Suggestion, Wish};
pub use self::view::draw;
use crate::link::{Advice, Answer, Finding, Job, Lane};
use crate::{Event, Purpose, Stop};

/// The longest line of D7P in bytes. The longest command that means anything has 78.
const MAX_LINE: usize = 256;
/// That of TBP, whose `start` has about 2,700 with spaces.
const MAX_JSON: usize = 3_584;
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

/// The latest question, and its answer so far.
pub enum Asked {
    Drop7(Position, Option<Advice>),
    Stacker(Board, Option<Placement>),
}

/// What the USB screen shows.
#[derive(Default)]
pub struct Status {
    pub asked: Option<Asked>,
    pub searching: bool,
    pub moves: u32,
    pub errors: u32,
}

pub struct Remote<'a> {
    lane: &'a Lane,
    session: Session,
    stacker: tbp::Game,
    line: heapless::Vec<u8, MAX_JSON>,
    overflowed: bool,
    /// Whether the last tick took any bytes.
    has_read: bool,
    reply: Outbox,
    status: Status,
}

impl<'a> Remote<'a> {
    pub fn new(lane: &'a Lane) -> Self {
        let (stacker, line, reply, status) = Default::default();
        Self {
            lane,
            session: SESSION,
            stacker,
            line,
            overflowed: false,
            has_read: false,
            reply,
            status,
        }
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    /// Whether a line or its answer is on its way.
    pub fn is_busy(&self) -> bool {
        self.status.searching || self.has_read
    }

    /// Does at most one line's work, and returns whether the status may have changed.
    ///
    /// Nothing is read until the last line's reply has gone. So replies keep their order, and a
    /// harness that sends faster than we answer is held up by the port and loses nothing.
    pub fn serve(&mut self, serial: &mut impl Serial, log: &mut dyn FnMut(Event)) -> bool {
        self.has_read = false;
        let changed = if serial.take_hang_up() {
            self.forget(log);
            true
        } else if self.status.searching {
            self.lane.read().map(|answer| self.hear(answer, log)).is_some()
        } else if self.reply.text.is_empty() && self.read_line(serial) {
            match self.line.trim_ascii() {
                b"tbp" => self.reply.put(&tbp::INFO),
                [b'{', ..] => self.obey_tbp(log),
                _ => self.obey_d7p(log),
            }
            self.line.clear();
            self.overflowed = false;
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
        self.line.clear();
        (self.session, self.overflowed) = (SESSION, false);
        (self.stacker, self.reply, self.status) = Default::default();
    }

    /// Whether a whole line has arrived. A terminal ends its lines with a carriage return alone.
    fn read_line(&mut self, serial: &mut impl Serial) -> bool {
        for _ in 0..MAX_LINE {
            let mut byte = [0];
            let count = serial.read(&mut byte);
            self.has_read |= count > 0;
            match (count, byte[0]) {
                (0, _) => break,
                (_, b'\n' | b'\r') => return true,
                (_, byte) => self.overflowed |= self.line.push(byte).is_err(),
            }
        }
        false
    }

    fn ask(&mut self, asked: Asked, job: Job, log: &mut dyn FnMut(Event)) {
        (self.status.asked, self.status.searching) = (Some(asked), true);
        self.lane.replace(Some(job));
        log(Event::SearchStarted(Purpose::Remote));
    }

    fn obey_tbp(&mut self, log: &mut dyn FnMut(Event)) {
        let Self { stacker, reply, status, .. } = self;
        let line = self.line.trim_ascii();
        let mut refuse = |text: &dyn Display| {
            status.errors = status.errors.saturating_add(1);
            reply.put(&Remark(text));
        };
        if tbp::is_reply(line) {
            return;
        } else if self.overflowed {
            // It was most likely a `start`, and the last game's moves would now be wrong.
            stacker.follower.stop();
            return refuse(&format_args!("a line has at most {MAX_JSON} bytes"));
        }
        match tbp::hear(stacker, line) {
            Ok(Wish::Nothing) => {}
            Ok(Wish::Ready) => reply.put(&tbp::READY),
            Ok(Wish::Unsupported) => reply.put(&tbp::UNSUPPORTED),
            Ok(Wish::Quit) => *stacker = Default::default(),
            Ok(Wish::Suggestion) => match stacker.follower.ask() {
                Ok((position, bag)) => {
                    let asked = Asked::Stacker(position.board, None);
                    self.ask(asked, Job::Stacker(Purpose::Remote, Skill::Full, position, bag), log);
                }
                Err(cause) => {
                    refuse(&cause);
                    reply.put(&Suggestion(None));
                }
            },
            Err(cause) => refuse(&cause),
        }
    }

    fn obey_d7p(&mut self, log: &mut dyn FnMut(Event)) {
        let Self { session, reply, status, .. } = self;
        let too_long = self.line.len() > MAX_LINE;
        let mut refuse = |text: &dyn Display| {
            status.errors = status.errors.saturating_add(1);
            reply.put(text);
        };
        match str::from_utf8(&self.line) {
            // Our own reply may be too long for a line, or come back with bytes missing.
            text if (too_long || text.is_err()) && d7p::is_reply(&self.line) => {}
            _ if too_long => {
                refuse(&format_args!("info error a line has at most {MAX_LINE} bytes"));
            }
            Err(_) => refuse(&"info error a line must be UTF-8"),
            Ok(line) => match session.read(line) {
                Request::Reply(error @ (Reply::Error(_) | Reply::Unknown(_))) => refuse(&error),
                Request::Reply(answer) => reply.put(&answer),
                Request::Go(position) => {
                    self.ask(
                        Asked::Drop7(position, None),
                        Job::Drop7(Purpose::Remote, position),
                        log,
                    );
                }
                // The port stays open, so the next line starts a new session.
                Request::Quit => *session = SESSION,
                _ => {}
            },
        }
    }

    fn hear(&mut self, answer: Answer, log: &mut dyn FnMut(Event)) {
        let reply: &dyn Display = match (&mut self.status.asked, answer.finding) {
            (Some(Asked::Drop7(_, shown)), Finding::Advice(advice)) => {
                &Reply::BestMove(shown.insert(advice).column)
            }
            (Some(Asked::Stacker(_, shown)), Finding::Route(route)) => {
                *shown = route.map(|route| route.placement);
                &Suggestion(*shown)
            }
            _ => return,
        };
        if let Some(stop) = answer.stop {
            self.status.searching = false;
            self.status.moves = self.status.moves.saturating_add(1);
            self.reply.put(reply);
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
