//! A handheld in rp2040js, operated through `js/emulator/main.js`.

use std::io::{BufRead, BufReader, Write};
use std::ops::Range;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::image::Image;
use crate::defmt::Decoder;
use crate::{project, tools};

/// The screen's width and height.
pub const SIDE: usize = 240;

/// Where in flash the saves are.
pub const SAVES: Range<usize> = 0x1f_0000..0x20_0000;

/// How long a press is held, and then how long the button is left alone.
const PRESS: Duration = Duration::from_millis(40);

/// A button of the handheld, in the order of the app's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    Up,
    Down,
    Left,
    Right,
    A,
    B,
    X,
    Y,
}

/// Part of the screen.
#[derive(Clone, Copy, Serialize)]
pub struct Area {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Area {
    pub const SCREEN: Self = Self { x: 0, y: 0, width: SIDE, height: SIDE };
}

/// A line that the firmware logged or sent.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Emulated time since power-up, late by at most a quarter of a millisecond.
    pub time: Duration,
    /// A log message, or `usb: ` and a line from the serial port.
    pub text: String,
}

/// Totals since power-up.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub struct Counters {
    pub hertz: u32,
    /// Each core's cycles awake.
    pub cycles: [u64; 2],
    /// Those of them that were spent waiting for flash.
    pub miss_cycles: u64,
    /// The lowest value that each core's stack pointer has had.
    pub lowest_stacks: [u32; 2],
}

/// What the parts that only the PicoSystem has have done since they were last asked.
#[derive(Deserialize)]
pub struct Extras {
    /// Each note's hertz and its pulse in microseconds. Silence is two zeros.
    pub notes: Vec<(u32, u32)>,
    /// The nanoseconds from each vsync to the first pixels after it.
    pub lags: Vec<u64>,
    /// The duty of red, green and blue now.
    pub light: [f64; 3],
}

/// The cycles of one instruction, estimated by sampling.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sample {
    pub address: u32,
    pub cycles: u64,
    pub miss_cycles: u64,
}

/// What the handheld tells a computer about itself.
#[derive(Debug, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    pub vendor: u16,
    pub product: u16,
    pub name: String,
    pub serial_number: String,
}

/// How the computer's next program comes by the serial port.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Handover {
    /// The last one closes it, which drops DTR.
    Reopen,
    /// The cable is plugged in again, which resets the bus.
    Replug,
}

/// A running handheld. Its time passes only when it is told to.
pub struct Emulator {
    process: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    decoder: Option<Decoder>,
    now: Duration,
    serial_line: Vec<u8>,
    lines: Vec<Line>,
    /// How many of `lines` have been gone through by [`Self::until`].
    seen: usize,
}

#[derive(Deserialize)]
struct Reply {
    now: u64,
    log: Vec<u8>,
    serial: Vec<u8>,
    #[serde(default)]
    value: Value,
    error: Option<String>,
}

impl Emulator {
    /// Flashes and powers up. `noise` seeds the chip's randomness, so a run repeats exactly,
    /// and is part of its flash's unique id. The log is read only if the image has its ELF file.
    pub fn start(image: &Image, noise: u32) -> Result<Self> {
        let elf = image.elf();
        let decoder = elf.exists().then(|| Decoder::start(&elf)).transpose()?;
        let mut process = tools::node::script("emulator/main.js")?
            .arg(image.board.to_string())
            .arg(&image.uf2)
            .arg(noise.to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let mut emulator = Self {
            requests: process.stdin.take().context("no pipe to the emulator")?,
            replies: BufReader::new(process.stdout.take().context("no pipe from the emulator")?),
            process,
            decoder,
            now: Duration::ZERO,
            serial_line: Vec::new(),
            lines: Vec::new(),
            seen: 0,
        };
        let started = emulator.run(Duration::ZERO);
        started.with_context(|| format!("cannot flash {}", image.uf2.display()))?;
        Ok(emulator)
    }

    /// Emulated time since power-up.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// Everything that the firmware has logged or sent.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// Lets time pass.
    pub fn wait(&mut self, duration: Duration) -> Result<()> {
        let end = self.now + duration;
        while self.now < end {
            self.run(end - self.now)?;
        }
        Ok(())
    }

    /// Goes on through the lines, letting time pass, to the next that starts with one of `starts`.
    pub fn until(&mut self, starts: &[&str], limit: Duration) -> Result<Line> {
        let end = self.now + limit;
        loop {
            while let Some(line) = self.lines.get(self.seen) {
                self.seen += 1;
                if starts.iter().any(|start| line.text.starts_with(start)) {
                    return Ok(line.clone());
                }
            }
            if self.now >= end {
                bail!("no line began with {starts:?} within {limit:?}{}", self.last_lines());
            }
            self.run(end - self.now)?;
        }
    }

    /// Runs until the tick that is under way has ended and its pixels have been sent.
    pub fn finish_tick(&mut self) -> Result<()> {
        self.ask(json!({ "do": "finishTick", "later": 0 }))
    }

    /// The same, for the first tick that begins from now on.
    pub fn finish_next_tick(&mut self) -> Result<()> {
        self.ask(json!({ "do": "finishTick", "later": 1 }))
    }

    /// The same, for the first tick that begins after a button has changed.
    pub fn finish_press(&mut self) -> Result<()> {
        self.ask(json!({ "do": "finishPress" }))
    }

    /// Leaves every instruction to rp2040js itself, without our fast path.
    pub fn step_only(&mut self) -> Result<()> {
        self.ask(json!({ "do": "stepOnly" }))
    }

    /// Holds a button down, or lets it go.
    pub fn set(&mut self, button: Button, down: bool) -> Result<()> {
        self.ask(json!({ "do": "button", "name": button, "down": down }))
    }

    /// Presses and releases each button in turn, as a quick player would.
    pub fn press(&mut self, buttons: &[Button]) -> Result<()> {
        buttons.iter().try_for_each(|&button| self.hold(button, PRESS))
    }

    /// Holds a button down for a while, and releases it.
    pub fn hold(&mut self, button: Button, duration: Duration) -> Result<()> {
        self.set(button, true)?;
        self.wait(duration)?;
        self.set(button, false)?;
        self.wait(PRESS)
    }

    /// Writes to the USB serial port.
    pub fn send(&mut self, bytes: &[u8]) -> Result<()> {
        self.ask(json!({ "do": "send", "bytes": bytes }))
    }

    /// Gives the serial port to a new program, which may raise DTR, and waits until that has it open.
    pub fn hand_over(&mut self, how: Handover, dtr: bool) -> Result<()> {
        self.ask::<()>(json!({ "do": how, "dtr": dtr }))?;
        self.serial_line.clear();
        self.identity().map(drop)
    }

    /// Has the program send back all that it reads, as a terminal does by default.
    pub fn echo(&mut self) -> Result<()> {
        self.ask(json!({ "do": "echo" }))
    }

    /// Has the program read no more, so that replies pile up in the handheld.
    pub fn stop_reading(&mut self) -> Result<()> {
        self.ask(json!({ "do": "stopReading" }))
    }

    /// Waits until the serial port is open, and returns what the computer has learnt of the device.
    pub fn identity(&mut self) -> Result<Identity> {
        for _ in 0..1_000 {
            if let Some(identity) = self.ask(json!({ "do": "identity" }))? {
                return Ok(identity);
            }
            self.wait(Duration::from_millis(1))?;
        }
        bail!("the serial port did not open within a second{}", self.last_lines())
    }

    /// Raises a hard fault, as a wild pointer would.
    pub fn fault(&mut self) -> Result<()> {
        self.ask(json!({ "do": "fault" }))
    }

    /// Has a core call itself until its stack overflows.
    pub fn recurse(&mut self, core: usize) -> Result<()> {
        self.ask(json!({ "do": "recurse", "core": core }))
    }

    pub fn set_battery(&mut self, millivolts: u32, cable: bool) -> Result<()> {
        self.ask(json!({ "do": "battery", "millivolts": millivolts, "cable": cable }))
    }

    /// `None` on a board that has none.
    pub fn take_extras(&mut self) -> Result<Option<Extras>> {
        self.ask(json!({ "do": "takeExtras" }))
    }

    pub fn saves(&mut self) -> Result<Vec<u8>> {
        self.ask(json!({ "do": "flash", "from": SAVES.start, "to": SAVES.end }))
    }

    /// Before any time has passed, this is what an earlier run left.
    pub fn set_saves(&mut self, bytes: &[u8]) -> Result<()> {
        self.ask(json!({ "do": "setFlash", "from": SAVES.start, "bytes": bytes }))
    }

    /// Has the flash lose its power once this many more of its bytes have changed.
    pub fn cut_after(&mut self, bytes: usize) -> Result<()> {
        self.ask(json!({ "do": "cutAfter", "bytes": bytes }))
    }

    /// The screen as RGB565, row by row.
    pub fn picture(&mut self) -> Result<Vec<u16>> {
        self.ask(json!({ "do": "picture" }))
    }

    /// The backlight, from 0 to 1.
    pub fn brightness(&mut self) -> Result<f64> {
        self.ask(json!({ "do": "brightness" }))
    }

    /// When a pixel in `area` last changed its colour.
    pub fn last_change(&mut self, area: Area) -> Result<Duration> {
        self.ask(json!({ "do": "lastChange", "area": area })).map(Duration::from_nanos)
    }

    /// Writes the screen to a PNG file.
    pub fn screenshot(&mut self, path: &Path) -> Result<()> {
        let png: Vec<u8> = self.ask(json!({ "do": "screenshot" }))?;
        project::write(path, png)
    }

    pub fn counters(&mut self) -> Result<Counters> {
        self.ask(json!({ "do": "counters" }))
    }

    /// Where the cycles have gone since the last call.
    pub fn take_profile(&mut self) -> Result<Vec<Sample>> {
        self.ask(json!({ "do": "takeProfile" }))
    }

    /// Runs for at most `limit`, and less if the firmware says something.
    fn run(&mut self, limit: Duration) -> Result<()> {
        self.ask(json!({ "do": "run", "nanoseconds": limit.as_nanos() as u64 }))
    }

    fn ask<T: DeserializeOwned>(&mut self, request: Value) -> Result<T> {
        let mut reply = String::new();
        self.requests
            .write_all(format!("{request}\n").as_bytes())
            .and_then(|()| self.replies.read_line(&mut reply))
            .context("the emulator has ended")?;
        let reply: Reply = serde_json::from_str(&reply).context("the emulator has ended")?;
        self.now = Duration::from_nanos(reply.now);

        let log = self.decoder.as_mut().map(|decoder| decoder.feed(&reply.log));
        let mut texts = log.transpose()?.unwrap_or_default();
        for byte in reply.serial {
            self.serial_line.push(byte);
            if byte == b'\n' {
                texts.push(format!(
                    "usb: {}",
                    String::from_utf8_lossy(&self.serial_line).trim_end()
                ));
                self.serial_line.clear();
            }
        }
        self.lines.extend(texts.into_iter().map(|text| Line { time: self.now, text }));

        if let Some(error) = reply.error {
            bail!("{error}{}", self.last_lines());
        }
        Ok(serde_json::from_value(reply.value)?)
    }

    fn last_lines(&self) -> String {
        let last = &self.lines[self.lines.len().saturating_sub(8)..];
        last.iter().map(|line| format!("\n{line}")).collect()
    }
}

impl Drop for Emulator {
    fn drop(&mut self) {
        // Either fails only if the process has ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl std::fmt::Display for Line {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:9.4} {}", self.time.as_secs_f64(), self.text)
    }
}
