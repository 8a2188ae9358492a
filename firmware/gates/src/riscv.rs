//! RISC-V: `minstret` is the timer.

#![expect(unsafe_code, reason = "a loop of known length needs assembly; a fault needs a handler")]

use riscv::register::{mepc, minstret};
pub use riscv_rt::entry;

pub fn start_timer() {}

pub fn ticks() -> u64 {
    minstret::read64()
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let pointer;
    // SAFETY: it only reads a register.
    unsafe { core::arch::asm!("mv {}, sp", out(reg) pointer) };
    pointer
}

/// Runs this even number of instructions.
pub fn spin(instructions: u32) {
    // SAFETY: the loop touches only its own register.
    unsafe {
        core::arch::asm!("2: addi {0}, {0}, -2", "bnez {0}, 2b", inout(reg) instructions => _)
    }
}

#[unsafe(export_name = "ExceptionHandler")]
extern "C" fn fault(_: &riscv_rt::TrapFrame) -> ! {
    panic!("fault at {:#010x}", mepc::read())
}
