//! The core as a static library for C and C++. `cargo xtask c` builds it, and writes its header from
//! these files' items and comments.

#![no_std]

pub mod drop7;
mod memory;
pub mod self_test;
pub mod slice;
pub mod stacker;
pub mod status;

/// cbindgen:ignore
mod c_library {
    unsafe extern "C" {
        pub(super) safe fn abort() -> !;
    }
}

/// No input should lead here.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    c_library::abort()
}
