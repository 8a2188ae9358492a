//! The flash chip's unique id, as the RP2040 has none of its own.

use rp2040_hal::pac;

use crate::flash::{Routines, alone};

const READ_UNIQUE_ID: u8 = 0x4b;
/// The command and four idle bytes come before the id.
const ID_OFFSET: usize = 5;

/// The 64 bits that the flash chip was given at its factory.
pub fn unique_id() -> u64 {
    let mut bytes = [0; ID_OFFSET + 8];
    bytes[0] = READ_UNIQUE_ID;
    // SAFETY: nothing else runs.
    alone(|routines| unsafe { exchange(routines, &mut bytes) });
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
