//! Puts [`crate::float`] in the place of the compiler's routines. `build.rs` has the linker do so.

#![expect(unsafe_code, reason = "the linker finds these by name")]

use crate::float;

unsafe extern "C" {
    safe fn __real___aeabi_dadd(a: u64, b: u64) -> u64;
    safe fn __real___aeabi_dmul(a: u64, b: u64) -> u64;
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn __wrap___aeabi_dadd(a: u64, b: u64) -> u64 {
    float::add(a, b).unwrap_or_else(|| __real___aeabi_dadd(a, b))
}

#[unsafe(no_mangle)]
extern "C" fn __wrap___aeabi_dsub(a: u64, b: u64) -> u64 {
    __wrap___aeabi_dadd(a, b ^ 1 << 63)
}

#[unsafe(no_mangle)]
extern "C" fn __wrap___aeabi_dmul(a: u64, b: u64) -> u64 {
    float::multiply(a, b).unwrap_or_else(|| __real___aeabi_dmul(a, b))
}
