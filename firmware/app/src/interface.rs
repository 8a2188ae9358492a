//! The timer interrupt's half: pins in, pixels out.

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use embedded_hal::digital::InputPin;
use embedded_hal::pwm::SetDutyCycle;
use embedded_storage::nor_flash::NorFlash;

use crate::activity::{Desk, Tick};
use crate::app::App;
use crate::device::battery::{Gauge, News};
use crate::device::buttons::Debouncer;
use crate::device::idle::Idle;
use crate::device::sound::{Sound, Speaker};
use crate::remote::Remote;
use crate::saves::{Log, Notes};
use crate::{Button, Event, Extras, FrameMemory, Link, Rest, Screen, Serial, Tone};

/// How often to call [`Interface::tick`].
pub const TICK_MICROS: u32 = 5_000;
/// Animations are drawn no oftener than this, which leaves the time to the search. A button's
/// effect and a hint are drawn at once.
const FRAME_MS: u32 = 25;
/// After a longer gap between ticks, games lose time rather than leap.
const LONGEST_TICK_MICROS: u64 = 100_000;
/// A display that gives no vsync for this long is taken to have none.
const VSYNC_LOST_MS: u32 = 60;
/// A dim backlight has this part of its brightness.
const DIM_DIVISOR: u8 = 4;

/// The hardware.
pub struct Parts<B, D, L, S, X> {
    /// In the order of [`Button::ALL`]. Low is pressed.
    pub buttons: [B; 8],
    /// 240x240. It is only given `fill_contiguous`, with areas of at most 240x16 that lie on it.
    pub display: D,
    /// Lit once the first picture has been drawn.
    pub backlight: L,
    /// Speaks D7P and TBP.
    pub serial: S,
    /// Any speaker, battery and light.
    pub extras: X,
}

/// Everything but the searches.
pub struct Interface<'a, B, D, L, S, X, F: NorFlash> {
    parts: Parts<B, D, L, S, X>,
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
    /// Milliseconds since the display's last vsync, and whether that came since the last tick.
    vsync: (u32, bool),
    is_turned: bool,
    idle: Idle,
    rest: Rest,
    speaker: Speaker,
    gauge: Gauge,
    /// What the hardware was last given.
    brightness: u8,
    tone: Option<Tone>,
    light: [u8; 3],
}

impl<'a, B, D, L, S, X, F> Interface<'a, B, D, L, S, X, F>
where
    B: InputPin,
    D: DrawTarget<Color = Rgb565>,
    L: SetDutyCycle,
    S: Serial,
    X: Extras,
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
        parts: Parts<B, D, L, S, X>,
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
            vsync: (VSYNC_LOST_MS, false),
            is_turned: false,
            idle: Idle::default(),
            rest: Rest::Awake,
            speaker: Speaker::default(),
            gauge: Gauge::default(),
            brightness: 0,
            tone: None,
            light: [0; 3],
        }
    }

    /// Reads the buttons and the serial port, moves the game on to the time `micros`, and draws what
    /// has changed. Call it every [`TICK_MICROS`]. Being late does no harm, nor does an extra call,
    /// which shows a press sooner.
    ///
    /// A button that cannot be read counts as up. A failed display or backlight is tried again.
    pub fn tick(&mut self, micros: u64, log: &mut dyn FnMut(Event)) {
        let (elapsed, settings) = (self.advance(micros), self.app.settings());
        let contacts = contacts(&mut self.parts.buttons);
        let mut input = self.debouncer.update(contacts, elapsed, settings.cursor_repeat());
        self.idle.pass(elapsed);
        if input.is_active() {
            self.idle.note_press();
        }
        if self.rest > Rest::Awake && input.any_pressed() {
            // Someone who wakes the screen has not yet seen what the button would do.
            input = self.debouncer.mute();
        } else if settings.is_turned() {
            input = input.turned();
        }
        let rest = self.idle.rest(settings.sleep_after_ms());
        if core::mem::replace(&mut self.rest, rest) != rest {
            log(Event::Rested(rest));
        }

        let (redraw, awaited, changed, leave, sound) = Default::default();
        let desk = &mut self.desk;
        let mut tick =
            Tick { input, elapsed, redraw, awaited, changed, leave, sound, settings, log, desk };
        self.app.update(&mut tick, rest, &mut self.saves);
        let news = self.gauge.update(&mut self.parts.extras, elapsed);
        if news == Some(News::RanLow) {
            tick.play(Sound::LowBattery);
            (tick.log)(Event::BatteryLow);
        }
        self.speaker.update(tick.sound.filter(|_| rest < Rest::Dark), elapsed);
        self.stale |= tick.redraw || input.is_active() || news.is_some();
        let at_once = tick.awaited || input.is_active();
        let screen = self.app.screen();
        if self.screen.replace(screen) != Some(screen) {
            log(Event::Entered(screen));
            self.stale = true;
        }
        let served = self.remote.serve(&mut self.parts.serial, log) && screen == Screen::Usb;
        self.stale |= served;
        if served || self.app.plays_itself() {
            self.idle.note_show();
        }
        if self.remote.is_busy() {
            self.idle.note_serial();
        }

        self.sound_and_light();
        if (self.is_frame_due(elapsed) || at_once) && self.stale && rest < Rest::Dark {
            self.draw();
        }
        self.app.save(&mut self.saves);
        if self.saves.take_erased() {
            // No game is played on for the time that the chip stood still.
            self.micros = None;
        }
        self.set_backlight();
    }

    /// Says that the display is beginning a frame. Tick at once, and animations keep in step with it.
    pub fn vsync(&mut self) {
        self.vsync = (0, true);
    }

    /// How much of the board may rest until the next tick.
    pub fn rest(&self) -> Rest {
        // A computer's line may have come in this very tick.
        self.rest.min(self.idle.rest(self.app.settings().sleep_after_ms()))
    }

    fn is_frame_due(&mut self, elapsed: u32) -> bool {
        self.since_frame = self.since_frame.saturating_add(elapsed);
        let (since_vsync, is_fresh) = self.vsync;
        self.vsync = (since_vsync.saturating_add(elapsed), false);
        match since_vsync < VSYNC_LOST_MS {
            // A little less, so that a display at just that rate has every frame.
            true => is_fresh && self.since_frame >= FRAME_MS - 5,
            false => self.since_frame >= FRAME_MS,
        }
    }

    fn sound_and_light(&mut self) {
        let tone = self.speaker.tone(self.app.settings().volume_percent());
        if core::mem::replace(&mut self.tone, tone) != tone {
            self.parts.extras.sound(tone);
        }
        let light = self.speaker.light().unwrap_or(self.gauge.light(self.rest >= Rest::Dark));
        if core::mem::replace(&mut self.light, light) != light {
            self.parts.extras.light(light);
        }
    }

    fn set_backlight(&mut self) {
        let brightness = match self.rest {
            Rest::Awake => self.app.settings().brightness_percent(),
            Rest::Dim => self.app.settings().brightness_percent() / DIM_DIVISOR,
            Rest::Dark | Rest::Asleep => 0,
        };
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
    pub fn parts(&mut self) -> &mut Parts<B, D, L, S, X> {
        &mut self.parts
    }

    /// The flash of the saves.
    pub fn flash(&mut self) -> &mut F {
        self.saves.flash()
    }

    /// Whole milliseconds since the last tick. The rest is carried over.
    fn advance(&mut self, micros: u64) -> u32 {
        let gap = micros.saturating_sub(self.micros.unwrap_or(micros));
        // Asleep there is no game, and the battery is still to be read.
        let longest = LONGEST_TICK_MICROS * if self.rest == Rest::Asleep { 10 } else { 1 };
        let gap = gap.min(longest) as u32;
        let elapsed = gap / 1000;
        self.micros = Some(micros - u64::from(gap - elapsed * 1000));
        elapsed
    }

    /// A press cuts the frame short, so that its effect never waits for two whole frames.
    fn draw(&mut self) {
        let Self { frame, parts, app, remote, debouncer, saves, gauge, .. } = self;
        let is_turned = app.settings().is_turned();
        if core::mem::replace(&mut self.is_turned, is_turned) != is_turned {
            frame.forget();
        }
        let describe = |scene: &mut _| {
            app.draw(scene, remote.status(), saves);
            gauge.draw(
                scene,
                matches!(app.screen(), Screen::Menu | Screen::Pause | Screen::Settings),
            );
        };
        let pressed = || debouncer.would_press(contacts(&mut parts.buttons));
        self.stale = !frame.show(&mut parts.display, is_turned, describe, pressed);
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
