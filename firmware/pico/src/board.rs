//! What differs from one board to another.

use crate::pwm::slice_of;

/// The first of the four pins that the ADC reads.
pub(crate) const FIRST_ADC_PIN: u8 = 26;

/// A board with either chip, a 12 MHz crystal, a 240x240 ST7789 panel and eight buttons.
/// Pins are GPIO numbers.
pub struct Board {
    /// Shown to a computer as the USB product.
    pub name: &'static str,
    /// The panel's wiring and tuning.
    pub panel: PanelSetup,
    /// High lights the panel.
    pub backlight: u8,
    /// Each button shorts its pin to ground.
    pub buttons: Buttons,
    /// Whatever else it has.
    pub extras: ExtraPins,
}

/// The parts that a board may lack.
pub struct ExtraPins {
    /// A piezo.
    pub speaker: Option<u8>,
    /// An LED's red, green and blue. High is lit.
    pub light: Option<[u8; 3]>,
    /// One lithium cell.
    pub battery: Option<BatteryPins>,
    /// The panel's tearing-effect output.
    pub vsync: Option<u8>,
}

impl ExtraPins {
    /// For a board with none of them.
    pub const NONE: Self = Self { speaker: None, light: None, battery: None, vsync: None };
}

/// How a board senses its battery.
pub struct BatteryPins {
    /// A third of its voltage.
    pub level: u8,
    /// High while USB gives power.
    pub cable: u8,
}

/// How a board's ST7789 is wired, and the settings that its maker gives it.
pub struct PanelSetup {
    /// The SPI clock. The pin decides which of the two controllers is used.
    pub clock: u8,
    /// SPI data to the panel.
    pub data: u8,
    /// Chip select.
    pub select: u8,
    /// Low for a command, high for data.
    pub command: u8,
    /// Low resets the panel.
    pub reset: u8,
    /// MADCTL, which turns the picture upright.
    pub orientation: u8,
    /// GCTRL.
    pub gate_voltage: u8,
    /// VCOMS.
    pub common_voltage: u8,
    /// FRCTRL2.
    pub frame_rate: u8,
}

/// The pin of each button.
#[expect(missing_docs, reason = "each is named as on the case")]
pub struct Buttons {
    pub up: u8,
    pub down: u8,
    pub left: u8,
    pub right: u8,
    pub a: u8,
    pub b: u8,
    pub x: u8,
    pub y: u8,
}

impl Buttons {
    pub(crate) const fn pins(&self) -> [u8; 8] {
        [self.up, self.down, self.left, self.right, self.a, self.b, self.x, self.y]
    }
}

impl PanelSetup {
    /// The two controllers take turns at the pins, eight at a time.
    pub(crate) const fn controller(pin: u8) -> u8 {
        pin / 8 % 2
    }
}

impl Board {
    /// The same board. In a `static`, impossible wiring fails to compile.
    pub const fn checked(self) -> Self {
        let PanelSetup { clock, data, select, command, reset, .. } = self.panel;
        assert!(clock % 4 == 2, "the panel's clock must be on an SPI clock pin");
        assert!(data % 4 == 3, "the panel's data must be on an SPI transmit pin");
        assert!(
            PanelSetup::controller(clock) == PanelSetup::controller(data),
            "the panel's clock and data must belong to one SPI controller"
        );
        let mut used = claim(0, &[clock, data, select, command, reset, self.backlight]);
        assert!(used & 1 << 15 == 0, "USB borrows GPIO 15, which only a button or an LED can bear");
        let ExtraPins { speaker, light, battery, vsync } = &self.extras;
        let mut lamps = 1 << slice_of(self.backlight);
        if let Some(pins @ [red, green, blue]) = light {
            used = claim(used, pins);
            lamps |= 1 << slice_of(*red) | 1 << slice_of(*green) | 1 << slice_of(*blue);
        }
        if let Some(pin) = speaker {
            assert!(lamps & 1 << slice_of(*pin) == 0, "the speaker needs a PWM slice of its own");
        }
        if let Some(BatteryPins { level, cable }) = *battery {
            assert!(level >= FIRST_ADC_PIN, "the battery's level must be on an ADC pin");
            used = claim(used, &[level, cable]);
        }
        claim(claim(claim(used, speaker.as_slice()), vsync.as_slice()), &self.buttons.pins());
        self
    }
}

/// Adds `pins` to the set `used`.
const fn claim(mut used: u32, mut pins: &[u8]) -> u32 {
    while let [pin, rest @ ..] = pins {
        assert!(*pin < 30, "the chip's pins are 0 to 29");
        assert!(used & 1 << *pin == 0, "a pin is used twice");
        used |= 1 << *pin;
        pins = rest;
    }
    used
}
