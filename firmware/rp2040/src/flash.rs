//! Asks the flash chip for its unique id, as the RP2040 has none of its own.

#![expect(unsafe_code, reason = "the program's own flash is taken away for a moment")]

use rp2040_hal::{pac, rom_data};

use crate::BOOT_LOADER;

const READ_UNIQUE_ID: u8 = 0x4b;
/// The command and four idle bytes come before the id.
const ID_OFFSET: usize = 5;

/// Routines that are not in flash. They are found beforehand, by code that is.
struct Routines {
    connect: unsafe extern "C" fn(),
    stop_mapping: unsafe extern "C" fn(),
    /// Also hands the select pin back to the controller.
    flush_cache: unsafe extern "C" fn(),
    resume_mapping: unsafe extern "C" fn(),
}

/// The 64 bits that the flash chip was given at its factory. Taking `DMA` shows that none is running.
pub fn unique_id(_idle: &mut pac::DMA) -> u64 {
    // The boot ROM could only restore slow reads, so our boot loader runs again, from the stack.
    let words = BOOT_LOADER.as_chunks().0;
    let loader: [u32; 64] = core::array::from_fn(|index| u32::from_le_bytes(words[index]));
    let entry = core::hint::black_box(&loader).as_ptr().cast::<u8>().wrapping_add(1); // Thumb.
    let routines = Routines {
        connect: rom_data::connect_internal_flash::ptr(),
        stop_mapping: rom_data::flash_exit_xip::ptr(),
        flush_cache: rom_data::flash_flush_cache::ptr(),
        // SAFETY: the boot loader runs at any word-aligned address, and returns if it was called.
        resume_mapping: unsafe { core::mem::transmute::<*const u8, unsafe extern "C" fn()>(entry) },
    };
    let mut bytes = [0; ID_OFFSET + 8];
    bytes[0] = READ_UNIQUE_ID;
    // SAFETY: interrupts are off, no DMA runs, and the second core is never started.
    critical_section::with(|_| unsafe { exchange(&routines, &mut bytes) });
    bytes[ID_OFFSET..].iter().fold(0, |id, &byte| id << 8 | u64::from(byte))
}

/// Sends `bytes` as one command, and replaces them with what the flash sends meanwhile.
///
/// # Safety
/// Nothing may read flash until this returns. That goes for its own callees too, so they are all
/// inlined. The emulator fails a run in which one is not.
#[unsafe(link_section = ".data.flash_exchange")]
#[inline(never)]
unsafe fn exchange(routines: &Routines, bytes: &mut [u8; ID_OFFSET + 8]) {
    // SAFETY: nothing else uses the flash's controller or its pins.
    let (controller, pins) = unsafe { (&*pac::XIP_SSI::PTR, &*pac::IO_QSPI::PTR) };
    // SAFETY: the caller keeps away from flash, and these are the boot ROM's steps in their order.
    unsafe {
        (routines.connect)();
        (routines.stop_mapping)();
        // Left alone, the controller would end the command whenever it ran out of bytes.
        let select = pins.gpio_qspiss().gpio_ctrl();
        select.write(|pin| pin.outover().low());
        for byte in bytes {
            controller.dr0().write(|data| data.bits(u32::from(*byte)));
            while controller.sr().read().rfne().bit_is_clear() {}
            *byte = controller.dr0().read().bits() as u8;
        }
        select.write(|pin| pin.outover().high());
        (routines.flush_cache)();
        (routines.resume_mapping)();
    }
}
