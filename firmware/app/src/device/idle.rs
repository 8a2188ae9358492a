//! How long the handheld has been left alone, and how deeply it rests for that.

const DIM_AFTER_MS: u32 = 30_000;
/// A bot that nobody touches for this long is taken to have no audience.
const UNWATCHED_AFTER_MS: u32 = 30 * 60_000;
/// A computer that asks nothing for this long has finished.
const QUIET_AFTER_MS: u32 = 10_000;

/// How much of the handheld is resting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Rest {
    /// None of it.
    Awake,
    /// The backlight is low, and no piece falls.
    Dim,
    /// The game is paused and saved, and the backlight is off. The display may sleep.
    Dark,
    /// Nor is a computer using it. No tick is needed until a button or the serial port stirs.
    Asleep,
}

/// Milliseconds since each kind of use.
#[derive(Default)]
pub struct Idle {
    since_press: u32,
    since_show: u32,
    since_serial: u32,
}

impl Idle {
    pub fn pass(&mut self, elapsed: u32) {
        for since in [&mut self.since_press, &mut self.since_show, &mut self.since_serial] {
            *since = since.saturating_add(elapsed);
        }
    }

    pub fn note_press(&mut self) {
        (self.since_press, self.since_show) = (0, 0);
    }

    /// The screen has something to watch.
    pub fn note_show(&mut self) {
        if self.since_press < UNWATCHED_AFTER_MS {
            self.since_show = 0;
        }
    }

    pub fn note_serial(&mut self) {
        self.since_serial = 0;
    }

    pub fn rest(&self, dark_after_ms: u32) -> Rest {
        match self.since_show {
            ..DIM_AFTER_MS => Rest::Awake,
            since if since < dark_after_ms => Rest::Dim,
            _ if self.since_serial < QUIET_AFTER_MS => Rest::Dark,
            _ => Rest::Asleep,
        }
    }
}
