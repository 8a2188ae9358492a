//! The Pimoroni PicoSystem. Pins and panel settings are those of pimoroni/picosystem.

#![no_std]
#![no_main]

use pocketply_pico::{BatteryPins, Board, Buttons, ExtraPins, PanelSetup, entry};

static BOARD: Board = Board {
    name: "pocketply on PicoSystem",
    panel: PanelSetup {
        clock: 6,
        data: 7,
        select: 5,
        command: 9,
        reset: 4,
        orientation: 0x04,
        gate_voltage: 0x14,
        common_voltage: 0x25,
        frame_rate: 0x1e,
    },
    backlight: 12,
    buttons: Buttons { up: 23, down: 20, left: 22, right: 21, a: 18, b: 19, x: 17, y: 16 },
    extras: ExtraPins {
        speaker: Some(11),
        light: Some([14, 13, 15]),
        battery: Some(BatteryPins { level: 26, cable: 2 }),
        vsync: Some(8),
    },
}
.checked();

#[entry]
fn main() -> ! {
    pocketply_pico::run(&BOARD)
}
