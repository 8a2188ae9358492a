//! The core as a wasm module: no imports, no heap and no glue. `js/` wraps its exports.
//!
//! Exports take and return numbers. Text is one `u64`: its length above its address.

#![cfg(target_arch = "wasm32")]
#![no_std]
#![expect(unsafe_code, reason = "exports need fixed names, and the gates' storage is a static")]

use pocketply_core::gate::{self, Report, Scale, Workspace};

static mut WORKSPACE: Workspace = Workspace::new();
static mut REPORT: Report = Report::EMPTY;

/// Text for JavaScript to read from our memory: its length above its address, or 0 for none.
fn text(text: Option<&'static str>) -> u64 {
    text.map_or(0, |text| (text.len() as u64) << 32 | text.as_ptr() as u64)
}

/// The name of a scale, or none past the last.
#[unsafe(no_mangle)]
pub extern "C" fn scale_name(scale: usize) -> u64 {
    text(Scale::ALL.get(scale).map(|scale| scale.name()))
}

/// The name of a gate, or none past the last.
#[unsafe(no_mangle)]
pub extern "C" fn gate_name(gate: usize) -> u64 {
    text(gate::all().nth(gate).map(|gate| gate.name()))
}

/// Runs a gate for the `report_` exports to read. One that does not exist runs no cases.
#[unsafe(no_mangle)]
pub extern "C" fn run_gate(gate: usize, scale: usize) {
    let workspace = &raw mut WORKSPACE;
    // SAFETY: the module has one thread and imports nothing, so no export is ever re-entered.
    unsafe {
        REPORT = match (gate::all().nth(gate), Scale::ALL.get(scale)) {
            (Some(gate), Some(&scale)) => gate.run(scale, &mut *workspace),
            _ => Report::EMPTY,
        };
    }
}

fn report() -> Report {
    // SAFETY: as in `run_gate`.
    unsafe { REPORT }
}

/// The cases that the last gate ran.
#[unsafe(no_mangle)]
pub extern "C" fn report_cases() -> u32 {
    report().cases
}

/// The cases of the last gate in which fast and reference differed.
#[unsafe(no_mangle)]
pub extern "C" fn report_mismatches() -> u32 {
    report().mismatches
}

/// The last gate's signature.
#[unsafe(no_mangle)]
pub extern "C" fn report_signature() -> u64 {
    report().signature.0
}

/// Reaches JavaScript as a `WebAssembly.RuntimeError`.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}
