//! A simulated flash, whose power can be cut.

use std::vec::Vec;

use embedded_storage::nor_flash::{self, ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};

type Result = core::result::Result<(), NorFlashErrorKind>;

/// A flash with sectors of `SECTOR` bytes.
pub struct Flash<const SECTOR: usize = 4_096> {
    /// What it holds.
    pub bytes: Vec<u8>,
    /// Once this many more are written or erased, nothing else is.
    pub bytes_until_cut: Option<usize>,
    /// The sectors that have been erased.
    pub erases: usize,
}

impl<const SECTOR: usize> Flash<SECTOR> {
    /// As it is found at power-up.
    pub fn holding(bytes: Vec<u8>) -> Self {
        Self { bytes, bytes_until_cut: None, erases: 0 }
    }

    fn set(&mut self, at: usize, byte: u8) -> Result {
        if let Some(left) = &mut self.bytes_until_cut {
            *left = left.checked_sub(1).ok_or(NorFlashErrorKind::Other)?;
        }
        self.bytes[at] = byte;
        Ok(())
    }
}

impl<const SECTOR: usize> ErrorType for Flash<SECTOR> {
    type Error = NorFlashErrorKind;
}

impl<const SECTOR: usize> ReadNorFlash for Flash<SECTOR> {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result {
        nor_flash::check_read(self, offset, bytes.len())?;
        bytes.copy_from_slice(&self.bytes[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.bytes.len()
    }
}

impl<const SECTOR: usize> NorFlash for Flash<SECTOR> {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = SECTOR;

    fn erase(&mut self, from: u32, to: u32) -> Result {
        nor_flash::check_erase(self, from, to)?;
        self.erases += (to - from) as usize / SECTOR;
        (from..to).try_for_each(|at| self.set(at as usize, 0xff))
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result {
        nor_flash::check_write(self, offset, bytes.len())?;
        (offset as usize..)
            .zip(bytes)
            .try_for_each(|(at, byte)| self.set(at, self.bytes[at] & byte))
    }
}
