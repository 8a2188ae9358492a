//! A flash as sequential-storage wants it, which erases only when that is needed and allowed.

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashError, NorFlashErrorKind};
use embedded_storage_async::nor_flash as asynchronous;

use super::Erasing;

type Result<T = ()> = core::result::Result<T, NorFlashErrorKind>;

/// A multiple of any flash's unit of reading that the log can use.
const CHUNK: usize = 32;

pub struct Guarded<F> {
    pub inner: F,
    /// To the log, a refused erase is no worse than a power cut.
    pub erasing: Erasing,
    pub has_erased: bool,
    last_written: usize,
}

impl<F: NorFlash> Guarded<F> {
    pub fn new(inner: F) -> Self {
        Self { inner, erasing: Erasing::Allowed, has_erased: false, last_written: 0 }
    }

    /// The sector that was last written to, and the bytes of it that follow that write.
    pub fn place(&self) -> (usize, usize) {
        (self.last_written / F::ERASE_SIZE, F::ERASE_SIZE - 1 - self.last_written % F::ERASE_SIZE)
    }

    /// Each sector that the log has begun starts with a word of zeros. Any other must be blank, which
    /// a cut erase or another program may have left untrue.
    pub fn erase_strays(&mut self) {
        for start in (0..self.inner.capacity() as u32).step_by(F::ERASE_SIZE) {
            let mut chunk = [0; CHUNK];
            let mark = ..F::WRITE_SIZE.max(F::READ_SIZE);
            if self.inner.read(start, &mut chunk).is_ok() && chunk[mark].iter().any(|&it| it != 0) {
                // A failure shows again at the first save there.
                let _ = self.erase_sector(start);
            }
        }
    }

    fn is_blank(&mut self, start: u32) -> bool {
        let mut chunk = [0; CHUNK];
        let mut offsets = (start..start + F::ERASE_SIZE as u32).step_by(CHUNK);
        offsets.all(|at| self.inner.read(at, &mut chunk).is_ok() && chunk == [0xff; CHUNK])
    }

    fn erase_sector(&mut self, start: u32) -> Result {
        if self.is_blank(start) {
            return Ok(());
        }
        if self.erasing == Erasing::Forbidden {
            return Err(NorFlashErrorKind::Other);
        }
        self.has_erased = true;
        self.inner.erase(start, start + F::ERASE_SIZE as u32).map_err(|error| error.kind())
    }
}

impl<F> ErrorType for Guarded<F> {
    type Error = NorFlashErrorKind;
}

impl<F: NorFlash> asynchronous::ReadNorFlash for Guarded<F> {
    const READ_SIZE: usize = F::READ_SIZE;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result {
        self.inner.read(offset, bytes).map_err(|error| error.kind())
    }

    fn capacity(&self) -> usize {
        self.inner.capacity()
    }
}

impl<F: NorFlash> asynchronous::NorFlash for Guarded<F> {
    const WRITE_SIZE: usize = F::WRITE_SIZE;
    const ERASE_SIZE: usize = F::ERASE_SIZE;

    async fn erase(&mut self, from: u32, to: u32) -> Result {
        (from..to).step_by(F::ERASE_SIZE).try_for_each(|start| self.erase_sector(start))
    }

    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result {
        self.last_written = (offset as usize + bytes.len()).saturating_sub(1);
        self.inner.write(offset, bytes).map_err(|error| error.kind())
    }
}
