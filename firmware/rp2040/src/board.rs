//! What differs from one board to another.

/// A board with an RP2040, a 12 MHz crystal, a 240x240 ST7789 panel and eight buttons.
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
        let panel = claim(0, &[clock, data, select, command, reset, self.backlight]);
        assert!(panel & 1 << 15 == 0, "USB borrows GPIO 15, which only a button can bear");
        claim(panel, &self.buttons.pins());
        self
    }
}

/// Adds `pins` to the set `used`.
const fn claim(mut used: u32, mut pins: &[u8]) -> u32 {
    while let [pin, rest @ ..] = pins {
        assert!(*pin < 30, "the RP2040's pins are 0 to 29");
        assert!(used & 1 << *pin == 0, "a pin is used twice");
        used |= 1 << *pin;
        pins = rest;
    }
    used
}
