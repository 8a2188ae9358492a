//! A Raspberry Pi Pico or Pico 2 with the Waveshare Pico-LCD-1.3. Pins and panel settings are those
//! of waveshare/Pico_code.

#![no_std]
#![no_main]

use pocketply_pico::{Board, Buttons, ExtraPins, PanelSetup, entry};

static BOARD: Board = Board {
    name: "pocketply on Pico-LCD-1.3",
    panel: PanelSetup {
        clock: 10,
        data: 11,
        select: 9,
        command: 8,
        reset: 12,
        orientation: 0x70,
        gate_voltage: 0x35,
        common_voltage: 0x19,
        frame_rate: 0x0f,
    },
    backlight: 13,
    buttons: Buttons { up: 2, down: 18, left: 16, right: 20, a: 15, b: 17, x: 19, y: 21 },
    extras: ExtraPins::NONE,
}
.checked();

#[entry]
fn main() -> ! {
    pocketply_pico::run(&BOARD)
}
