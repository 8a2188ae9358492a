//! What the menu opens, and what it may ask of the rest of the handheld.

use crate::device::buttons::Input;
use crate::device::settings::Settings;
use crate::device::sound::Sound;
use crate::link::{Finding, Job, Lane};
use crate::paint::Scene;
use crate::saves::Record;
use crate::{Event, Purpose, Screen, Stop};

/// A game or a tool. While a dialog covers it, it is drawn but not updated.
pub trait Activity {
    /// One tick. If the picture changes with no button and no answer, it sets [`Tick::redraw`].
    fn update(&mut self, tick: &mut Tick<'_, '_>);

    fn draw(&self, scene: &mut Scene);

    fn screen(&self) -> Screen;

    /// It can be paused only if it has some.
    fn help(&self) -> Option<Help> {
        None
    }

    /// Whether hints are on, if it has no button for them and leaves that to the pause menu.
    fn hints(&self) -> Option<bool> {
        None
    }

    fn set_hints(&mut self, _on: bool) {}

    /// Whether the game can be lost by doing nothing.
    fn runs_on(&self) -> bool {
        false
    }

    /// Set once the game is over.
    fn ending(&self) -> Option<Ending> {
        None
    }

    /// Whether there is something to watch with no button pressed.
    fn plays_itself(&self) -> bool {
        false
    }

    /// Whether there is a game to lose, and so to save.
    fn is_begun(&self) -> bool {
        false
    }

    fn save(&self, _to: &mut Record) {}

    /// Turns a new game into the one that was saved, if `_bytes` are one.
    fn restore(&mut self, _bytes: &[u8]) -> Option<()> {
        None
    }

    /// Whether nothing is falling, so that the chip may stop for an erase.
    fn is_still(&self) -> bool {
        true
    }

    /// Whether to save a change now, `_since_save` milliseconds after the last.
    fn is_save_due(&self, _since_save: u32) -> bool {
        self.is_still()
    }
}

/// How to play.
#[derive(Clone, Copy)]
pub enum Help {
    /// A line with a tab in it is a button and its action. An empty line is a small gap.
    Page(&'static [&'static str]),
    Lessons,
}

/// A game's result.
#[derive(Clone, Copy)]
pub struct Ending {
    pub title: &'static str,
    pub won: bool,
    pub unit: Unit,
    pub score: u64,
    pub standing: Standing,
    pub details: [(&'static str, u64); 2],
}

/// What a score counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Points,
    Lines,
    Millis,
}

/// Whether a score may be a record.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Earned,
    Helped,
    Unfinished,
}

impl Ending {
    /// A `record` of 0 is none.
    pub fn beats(&self, record: u64) -> bool {
        self.standing == Standing::Earned
            && match self.unit {
                Unit::Millis => record == 0 || self.score < record,
                Unit::Points | Unit::Lines => self.score > record,
            }
    }
}

/// One tick of the interface.
pub struct Tick<'a, 'link> {
    pub input: Input,
    /// Milliseconds since the last one.
    pub elapsed: u32,
    pub redraw: bool,
    /// Set when someone waits for that change, so that it is not held for the next frame.
    pub awaited: bool,
    /// Set when the last save is out of date.
    pub changed: bool,
    /// Set to go back to where it was opened.
    pub leave: bool,
    pub sound: Option<Sound>,
    /// A change to them is kept.
    pub settings: Settings,
    pub log: &'a mut dyn FnMut(Event),
    pub desk: &'a mut Desk<'link>,
}

impl Tick<'_, '_> {
    pub fn play(&mut self, sound: Sound) {
        self.sound = self.sound.max(Some(sound));
    }

    /// Posts `job` unless one is under way, and returns its news. Whoever changes what the job is
    /// about must [`cancel`](Self::cancel) first.
    pub fn ask(&mut self, job: impl FnOnce() -> Job) -> Option<(Finding, Option<Stop>)> {
        let Some(purpose) = self.desk.pending else {
            let job = job();
            self.desk.pending = Some(job.purpose());
            (self.log)(Event::SearchStarted(job.purpose()));
            self.desk.lane.replace(Some(job));
            return None;
        };
        let answer = self.desk.lane.read()?;
        self.redraw = true;
        self.awaited |= purpose == Purpose::Hint;
        if let Finding::Advice(advice) = &answer.finding {
            for depth in self.desk.depth + 1..=advice.depth {
                (self.log)(Event::DepthCompleted { depth });
            }
            self.desk.depth = advice.depth;
            if let (Some(column), Some(_)) = (advice.column, answer.stop) {
                (self.log)(Event::Advised { column });
            }
        }
        if let Some(stop) = answer.stop {
            self.finish(purpose, stop);
        }
        Some((answer.finding, answer.stop))
    }

    /// Ends the job under way, if there is one. Nothing more is heard of it.
    pub fn cancel(&mut self) {
        if let Some(purpose) = self.desk.pending {
            self.desk.lane.replace(None);
            self.finish(purpose, Stop::Cancelled);
        }
    }

    fn finish(&mut self, purpose: Purpose, stop: Stop) {
        (self.desk.pending, self.desk.depth) = (None, 0);
        (self.log)(Event::SearchFinished(purpose, stop));
    }
}

/// The interface's end of a [`Lane`].
pub struct Desk<'link> {
    lane: &'link Lane,
    pending: Option<Purpose>,
    /// The depth last logged.
    depth: u8,
}

impl<'link> Desk<'link> {
    pub fn new(lane: &'link Lane) -> Self {
        Self { lane, pending: None, depth: 0 }
    }
}
