//! The saves, and any other command to the flash chip.

#![expect(unsafe_code, reason = "the program's own flash is taken away for a moment")]

use embedded_storage::nor_flash::{self, ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};

use crate::chip::hal::rom_data;
use crate::places::{__saves, SAVES_BYTES};
use crate::{chip, second_core};

const MAPPED_AT: u32 = 0x1000_0000;
const PAGE: usize = 256;
const SECTOR: usize = 4_096;

const ERASE_SECTOR: u8 = 0x20;

/// Routines that are not in flash. They are found beforehand, by code that is.
pub struct Routines {
    pub connect: unsafe extern "C" fn(),
    pub stop_mapping: unsafe extern "C" fn(),
    erase: unsafe extern "C" fn(u32, usize, u32, u8),
    program: unsafe extern "C" fn(u32, *const u8, usize),
    /// Also hands the select pin back to the controller.
    pub flush_cache: unsafe extern "C" fn(),
    pub resume_mapping: unsafe extern "C" fn(),
}

/// Gives `command` the routines, with interrupts off and the second core parked. No DMA here reads
/// flash, so then only the command itself could.
pub fn alone(command: impl FnOnce(&Routines)) {
    // The boot ROM could only restore slow reads, so the boot loader runs again, from the stack.
    let loader = chip::flash_setup();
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
    critical_section::with(|_| second_core::parked(|| command(&routines)));
}

/// The last 64 KiB of the first 2 MiB.
pub struct Saves;

/// Counted from the start of flash, as the boot ROM counts.
fn saves_start() -> u32 {
    &raw const __saves as u32 - MAPPED_AT
}

impl ErrorType for Saves {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Saves {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), NorFlashErrorKind> {
        nor_flash::check_read(self, offset, bytes.len())?;
        let from = (&raw const __saves).cast::<u8>().wrapping_add(offset as usize);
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
            alone(|routines| unsafe { change(routines, saves_start() + sector, None) });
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
            let start = saves_start() + offset - within as u32;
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
/// Nothing may read flash until this returns, and the program must not lie there.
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
