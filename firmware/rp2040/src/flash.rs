//! Commands to the flash chip: its unique id, as the RP2040 has none of its own, and the saves.

#![expect(unsafe_code, reason = "the program's own flash is taken away for a moment")]

use embedded_storage::nor_flash::{self, ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use rp2040_hal::{pac, rom_data};

use crate::BOOT_LOADER;

/// Where flash is mapped, and the part of it that `chip.x` keeps for saves.
const MAPPED_AT: usize = 0x1000_0000;
const SAVES_START: u32 = 0x1f_0000;
const SAVES_BYTES: usize = 64 << 10;
const PAGE: usize = 256;
const SECTOR: usize = 4_096;

const ERASE_SECTOR: u8 = 0x20;
const READ_UNIQUE_ID: u8 = 0x4b;
/// The command and four idle bytes come before the id.
const ID_OFFSET: usize = 5;

/// Routines that are not in flash. They are found beforehand, by code that is.
struct Routines {
    connect: unsafe extern "C" fn(),
    stop_mapping: unsafe extern "C" fn(),
    erase: unsafe extern "C" fn(u32, usize, u32, u8),
    program: unsafe extern "C" fn(u32, *const u8, usize),
    /// Also hands the select pin back to the controller.
    flush_cache: unsafe extern "C" fn(),
    resume_mapping: unsafe extern "C" fn(),
}

/// Gives `command` the routines, with interrupts off. No DMA here reads flash, and the second core
/// is never started, so then only the command itself could.
fn alone(command: impl FnOnce(&Routines)) {
    // The boot ROM could only restore slow reads, so our boot loader runs again, from the stack.
    let words = BOOT_LOADER.as_chunks().0;
    let loader: [u32; 64] = core::array::from_fn(|index| u32::from_le_bytes(words[index]));
    let entry = core::hint::black_box(&loader).as_ptr().cast::<u8>().wrapping_add(1); // Thumb.
    let routines = Routines {
        connect: rom_data::connect_internal_flash::ptr(),
        stop_mapping: rom_data::flash_exit_xip::ptr(),
        erase: rom_data::flash_range_erase::ptr(),
        program: rom_data::flash_range_program::ptr(),
        flush_cache: rom_data::flash_flush_cache::ptr(),
        // SAFETY: the boot loader runs at any word-aligned address, and returns if it was called.
        resume_mapping: unsafe { core::mem::transmute::<*const u8, unsafe extern "C" fn()>(entry) },
    };
    critical_section::with(|_| command(&routines));
}

/// The 64 bits that the flash chip was given at its factory.
pub fn unique_id() -> u64 {
    let mut bytes = [0; ID_OFFSET + 8];
    bytes[0] = READ_UNIQUE_ID;
    // SAFETY: nothing else runs.
    alone(|routines| unsafe { exchange(routines, &mut bytes) });
    bytes[ID_OFFSET..].iter().fold(0, |id, &byte| id << 8 | u64::from(byte))
}

/// The last 64 KiB of the first 2 MiB.
pub struct Saves;

impl ErrorType for Saves {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Saves {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), NorFlashErrorKind> {
        nor_flash::check_read(self, offset, bytes.len())?;
        let from: *const u8 =
            core::ptr::with_exposed_provenance(MAPPED_AT + (SAVES_START + offset) as usize);
        // SAFETY: these bytes are mapped, and change only within a call that borrows `self`.
        unsafe { from.copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) };
        Ok(())
    }

    fn capacity(&self) -> usize {
        SAVES_BYTES
    }
}

impl NorFlash for Saves {
    /// The log's layout depends on this, so a change would lose every save.
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = SECTOR;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), NorFlashErrorKind> {
        nor_flash::check_erase(self, from, to)?;
        for sector in (from..to).step_by(SECTOR) {
            // SAFETY: nothing else runs, and no code lies among the saves.
            alone(|routines| unsafe { change(routines, SAVES_START + sector, None) });
        }
        Ok(())
    }

    fn write(&mut self, mut offset: u32, mut bytes: &[u8]) -> Result<(), NorFlashErrorKind> {
        nor_flash::check_write(self, offset, bytes.len())?;
        while !bytes.is_empty() {
            // The boot ROM writes whole pages, and ones change nothing.
            let (mut page, within) = ([0xff; PAGE], offset as usize % PAGE);
            let (part, rest) = bytes.split_at(bytes.len().min(PAGE - within));
            page[within..][..part.len()].copy_from_slice(part);
            let start = SAVES_START + offset - within as u32;
            // SAFETY: nothing else runs, no code lies among the saves, and the page is in RAM.
            alone(|routines| unsafe { change(routines, start, Some(&page)) });
            (offset, bytes) = (offset + part.len() as u32, rest);
        }
        Ok(())
    }
}

/// Writes a page at `offset`, or with none erases the sector there.
///
/// # Safety
/// As for [`exchange`], and the program must not lie there.
#[unsafe(link_section = ".data.flash_change")]
#[inline(never)]
unsafe fn change(routines: &Routines, offset: u32, page: Option<&[u8; PAGE]>) {
    // SAFETY: the caller keeps away from flash, and these are the boot ROM's steps in their order.
    unsafe {
        (routines.connect)();
        (routines.stop_mapping)();
        match page {
            Some(page) => (routines.program)(offset, page.as_ptr(), PAGE),
            None => (routines.erase)(offset, SECTOR, SECTOR as u32, ERASE_SECTOR),
        }
        (routines.flush_cache)();
        (routines.resume_mapping)();
    }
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
