//! The core as a wasm module, with no heap and no generated glue. `js/core.js` wraps it.
//!
//! An export takes numbers as arguments, and text through `request`. It answers with any number
//! of messages, which `reply` builds as JavaScript values.

#![cfg(target_arch = "wasm32")]
#![no_std]
#![expect(unsafe_code, reason = "exports need fixed names, and storage is static")]

mod bench;
mod drop7;
mod gates;
mod global;
mod host;
mod model;
mod reply;
mod request;
mod stacker;

/// Reaches JavaScript as a `WebAssembly.RuntimeError`.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}
