//! The timer interrupt's half: pins in, pixels out.

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use embedded_hal::digital::InputPin;
use embedded_hal::pwm::SetDutyCycle;
use embedded_storage::nor_flash::NorFlash;

use crate::activity::{Desk, Tick};
use crate::app::App;
use crate::buttons::Debouncer;
use crate::remote::Remote;
use crate::saves::{Log, Notes};
use crate::{Button, Event, FrameMemory, Link, Screen, Serial};

/// How often to call [`Interface::tick`].
pub const TICK_MICROS: u32 = 5_000;
/// Animations are drawn no oftener than this, which leaves the time to the search. A button's
/// effect and a hint are drawn at once.
const FRAME_MS: u32 = 25;
/// After a longer gap between ticks, games lose time rather than leap.
const LONGEST_TICK_MICROS: u64 = 100_000;
const DIM_AFTER_MS: u32 = 30_000;
const DIM_PERCENT: u8 = 15;

/// The hardware.
pub struct Parts<B, D, L, S> {
    /// In the order of [`Button::ALL`]. Low is pressed.
    pub buttons: [B; 8],
    /// 240x240. It is only given `fill_contiguous`, with areas of at most 240x16 that lie on it.
    pub display: D,
    /// Lit once the first picture has been drawn.
    pub backlight: L,
    /// Speaks D7P.
    pub serial: S,
}

/// Everything but the searches.
pub struct Interface<'a, B, D, L, S, F: NorFlash> {
    parts: Parts<B, D, L, S>,
    saves: Log<F>,
    frame: &'a mut FrameMemory,
    desk: Desk<'a>,
    remote: Remote<'a>,
    app: App,
    debouncer: Debouncer,
    /// The time up to which the games have been played.
    micros: Option<u64>,
    screen: Option<Screen>,
    stale: bool,
    since_frame: u32,
    idle: u32,
    brightness: u8,
}

impl<'a, B, D, L, S, F> Interface<'a, B, D, L, S, F>
where
    B: InputPin,
    D: DrawTarget<Color = Rgb565>,
    L: SetDutyCycle,
    S: Serial,
    F: NorFlash,
{
    /// Starts at the menu, or at the last game if that is unfinished. All games' seeds follow from
    /// `entropy`, so it should differ each time.
    ///
    /// It keeps its saves in the whole of `flash`, and wipes anything else that it finds there.
    ///
    /// # Panics
    /// If `flash` has fewer than two sectors. It should have at least 16 KiB, in sectors of 2 KiB or more.
    pub fn new(
        parts: Parts<B, D, L, S>,
        flash: F,
        link: &'a Link,
        frame: &'a mut FrameMemory,
        entropy: u64,
    ) -> Self {
        frame.forget();
        let mut saves = Log::open(flash);
        let notes = Notes::load(&mut saves);
        Self {
            parts,
            saves,
            frame,
            desk: Desk::new(&link.screen),
            remote: Remote::new(&link.remote),
            app: App::new(entropy, notes),
            debouncer: Debouncer::default(),
            micros: None,
            screen: None,
            stale: true,
            since_frame: FRAME_MS,
            idle: 0,
            brightness: 0,
        }
    }

    /// Reads the buttons and the serial port, moves the game on to the time `micros`, and draws what
    /// has changed. Call it every [`TICK_MICROS`]; being late does no harm.
    ///
    /// A button that cannot be read counts as up. A failed display or backlight is tried again.
    pub fn tick(&mut self, micros: u64, log: &mut dyn FnMut(Event)) {
        let elapsed = self.advance(micros);
        let contacts = contacts(&mut self.parts.buttons);
        let mut input = self.debouncer.update(contacts, elapsed);
        if self.idle >= DIM_AFTER_MS && input.any_pressed() {
            // Someone who wakes the screen has not yet seen what the button would do.
            (self.idle, input) = (0, self.debouncer.mute());
        }

        let (redraw, awaited, changed, leave) = (false, false, false, false);
        let mut tick =
            Tick { input, elapsed, redraw, awaited, changed, leave, log, desk: &mut self.desk };
        self.app.update(&mut tick, &mut self.saves);
        self.stale |= tick.redraw || input.is_active();
        let at_once = tick.awaited || input.is_active();
        let screen = self.app.screen();
        if self.screen.replace(screen) != Some(screen) {
            log(Event::Entered(screen));
            self.stale = true;
        }
        let served = self.remote.serve(&mut self.parts.serial, log) && screen == Screen::Usb;
        self.stale |= served;

        self.since_frame = self.since_frame.saturating_add(elapsed);
        if self.stale && (at_once || self.since_frame >= FRAME_MS) {
            self.draw();
        }
        self.app.save(&mut self.saves);
        if self.saves.take_erased() {
            // No game is played on for the time that the chip stood still.
            self.micros = None;
        }
        let watched = input.is_active() || served || self.app.plays_itself();
        self.idle = if watched { 0 } else { self.idle.saturating_add(elapsed) };
        let brightness = if self.idle < DIM_AFTER_MS { 100 } else { DIM_PERCENT };
        if brightness != self.brightness
            && self.parts.backlight.set_duty_cycle_percent(brightness).is_ok()
        {
            self.brightness = brightness;
        }
    }

    /// Draws the whole picture again, as a display needs after it has lost power.
    pub fn repaint(&mut self) {
        self.frame.forget();
        self.draw();
    }

    /// The hardware, to tend between ticks.
    pub fn parts(&mut self) -> &mut Parts<B, D, L, S> {
        &mut self.parts
    }

    /// The flash of the saves.
    pub fn flash(&mut self) -> &mut F {
        self.saves.flash()
    }

    /// Whole milliseconds since the last tick. The rest is carried over.
    fn advance(&mut self, micros: u64) -> u32 {
        let gap = micros.saturating_sub(self.micros.unwrap_or(micros));
        let gap = gap.min(LONGEST_TICK_MICROS) as u32;
        let elapsed = gap / 1000;
        self.micros = Some(micros - u64::from(gap - elapsed * 1000));
        elapsed
    }

    /// A press cuts the frame short, so that its effect never waits for two whole frames.
    fn draw(&mut self) {
        let Self { frame, parts, app, remote, debouncer, saves, .. } = self;
        let pressed = || debouncer.would_press(contacts(&mut parts.buttons));
        self.stale = !frame.show(
            &mut parts.display,
            |scene| app.draw(scene, remote.status(), saves),
            pressed,
        );
        self.since_frame = 0;
    }
}

/// The set of buttons whose pins read as pressed.
fn contacts(pins: &mut [impl InputPin; 8]) -> u8 {
    pins.iter_mut().zip(Button::ALL).fold(0, |contacts, (pin, button)| match pin.is_low() {
        Ok(true) => contacts | button.bit(),
        _ => contacts,
    })
}
